//! One `Bindings` and one list of vertex buffers for all permutations of an entry point.

use super::bindings::{Field, FieldSet, Step};
use super::vertex::VertexBuffer;
use crate::permute::{Permuted, differs};
use crate::report::Reporter;

/// Gives each version of an entry point the fields of all. Those that some lack are optional.
pub fn unite_fields(permuted: &Permuted, sets: &mut [FieldSet], reporter: &mut Reporter) {
    for versions in distinct_versions(permuted) {
        let (mut united, mut uses) = (Vec::<Field>::new(), Vec::new());
        for &version in &versions {
            let places = Vec::from_iter(sets[version].fields.iter().map(|field| {
                let name = &field.declaration.name;
                let is_same = |known: &Field| {
                    (&known.declaration.name, known.is_parameter) == (name, field.is_parameter)
                };
                let place = united.iter().position(is_same).unwrap_or_else(|| {
                    united.push(field.clone());
                    uses.push(0);
                    united.len() - 1
                });
                if united[place].ty != field.ty {
                    let advice = "`Bindings` has one field for it, so give each type its own name";
                    let what = format!("the type of `{name}`");
                    let message = differs(&what, permuted.label_of(version), advice);
                    reporter.error(field.declaration.location.as_ref(), message, None);
                }
                uses[place] += 1;
                place
            }));
            for step in &mut sets[version].steps {
                match step {
                    Step::Resource { field, .. }
                    | Step::Shape { field, .. }
                    | Step::Block { field, .. } => *field = places[*field],
                    Step::Values { fields, .. } => {
                        fields.iter_mut().for_each(|(_, field)| *field = places[*field])
                    }
                }
            }
        }
        for (field, uses) in united.iter_mut().zip(uses) {
            field.is_optional = uses < versions.len();
        }
        for version in versions {
            sets[version].fields.clone_from(&united);
        }
    }
}

/// Gives each version of an entry point the slots of all. Where it reads none, the buffer has no
/// attributes.
pub fn unite_buffers(permuted: &Permuted, all: &mut [Vec<VertexBuffer>], reporter: &mut Reporter) {
    for versions in distinct_versions(permuted) {
        let mut slots = Vec::<VertexBuffer>::new();
        for &version in &versions {
            for buffer in &all[version] {
                match slots.iter().find(|slot| is_same_slot(slot, buffer)) {
                    Some(slot) if slot.element == buffer.element => {}
                    Some(_) => {
                        let advice = "give the inputs that only some have a parameter of their own, \
                                      or a buffer, as in `#[vertex_buffer(Skin { joints, weights })]`";
                        let what = format!("the vertex buffer `{}`", buffer.name);
                        let message = differs(&what, permuted.label_of(version), advice);
                        return reporter.error(None, message, None);
                    }
                    None => slots.push(VertexBuffer { attributes: Vec::new(), ..buffer.clone() }),
                }
            }
        }
        for version in versions {
            let filled = slots.iter().map(|slot| {
                all[version].iter().find(|buffer| is_same_slot(slot, buffer)).unwrap_or(slot)
            });
            all[version] = filled.cloned().collect();
        }
    }
}

fn is_same_slot(a: &VertexBuffer, b: &VertexBuffer) -> bool {
    (&a.name, &a.parameter) == (&b.name, &b.parameter)
}

fn distinct_versions(permuted: &Permuted) -> impl Iterator<Item = Vec<usize>> {
    (0..permuted.versions.len()).map(|entry| permuted.distinct_versions(entry))
}
