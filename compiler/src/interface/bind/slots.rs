//! Decides what the host binds for each leaf, where slangc's answer would not work in wgpu.

use super::blocks::settle_blocks;
use super::displace::{move_entry_uniforms, separate_classes, spare_set};
use super::infer::Inference;
use super::{Bindings, ImageFormatChoice, Leaf, Site, Slot, Step, Usage};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::{BindingKind, Count, SampleType, SamplerKind};
use crate::base::session::Session;
use crate::base::{Map, Set};
use crate::ir::layout::Layouts;
use crate::ir::{AddressSpace, Global, Module, Resource, SlotId, Storage, Symbol, Term, Ty};

/// Makes the slots of every leaf, and a global for each.
pub(crate) fn make_slots(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &mut Bindings,
    usages: &[Usage],
) {
    assert_eq!(usages.len(), bindings.leaves.len(), "each leaf has its usage");
    assert_eq!(bindings.slots.len(), 0, "slots are made once");
    if session.options.is_for_vulkan() {
        return super::vulkan::make_slots(session, module, layouts, bindings, usages);
    }
    move_entry_uniforms(session, module, layouts, bindings, usages);
    let leaves = &bindings.leaves;
    let mut inference = Inference { session, module, layouts, leaves, usages };
    let (mut kinds, contents): (Vec<_>, Vec<_>) =
        (0..leaves.len()).map(|index| inference.kind(index)).unzip();
    bindings.block_layouts =
        settle_blocks(session, module, &mut bindings.leaves, &mut kinds, usages);
    separate_classes(&mut bindings.leaves, &kinds);
    let (leaves, spare_set) = (&bindings.leaves, spare_set(&bindings.leaves));

    let mut next_extra: Map<u32, u32> = Map::default();
    let mut sets_with_uniforms = Set::default();
    for (leaf, kind) in leaves.iter().zip(&kinds) {
        if let Site::Binding { set, binding } = leaf.site {
            let next = next_extra.entry(set).or_default();
            *next = binding.saturating_add(1).max(*next);
        }
        if let (Some(set), BindingKind::Uniform { .. }) = (leaf.site.set(), kind) {
            sets_with_uniforms.insert(set);
        }
    }

    for (index, (leaf, &kind)) in bindings.leaves.iter_mut().zip(&kinds).enumerate() {
        let beside_uniforms = leaf.site.set().is_some_and(|set| sets_with_uniforms.contains(&set));
        let obstacle = obstacle_to_array(kind, &usages[index]);
        let (elements, count) = match (leaf.count, obstacle) {
            (Count::One | Count::Fixed(0), _) => (None, Count::One),
            (Count::Fixed(len @ ..=limits::SPLIT_ARRAY_LENGTH), _)
                if obstacle.is_some() || beside_uniforms =>
            {
                (Some(len), Count::One)
            }
            (count, None) => (None, count),
            // What nothing uses only has to take its number.
            _ if usages[index].entry_points.is_empty()
                && (contents[index].is_some() || kind == BindingKind::AccelerationStructure) =>
            {
                (None, Count::One)
            }
            // WGSL has what the SPIR-V reader lacks.
            (count, _)
                if !matches!(
                    kind,
                    BindingKind::Uniform { .. } | BindingKind::AccelerationStructure
                ) =>
            {
                (None, count)
            }

            (count, Some(obstacle)) => {
                let name = &session.names[leaf.name];
                let message =
                    format!("`{name}` needs a length of at most {}", limits::SPLIT_ARRAY_LENGTH);
                session
                    .report(Code::Unsupported, leaf.span, message)
                    .note(format!("each element gets a binding, because wgpu {obstacle}"));
                (None, count)
            }
        };
        // wgpu allows no array in the set of a uniform buffer. A block cannot be taken apart.
        if count != Count::One && beside_uniforms && leaf.block.is_none() {
            leaf.site = Site::Extra { set: spare_set };
        }
        for element in 0..elements.unwrap_or(1) {
            let site = match leaf.site {
                Site::Binding { .. } if element == 0 => leaf.site,
                Site::Binding { set, .. } | Site::Extra { set } => {
                    let next = next_extra.entry(set).or_default();
                    let binding = module.first_extra_binding.max(*next);
                    *next = binding.saturating_add(1);
                    Site::Binding { set, binding }
                }
                other => other,
            };
            let id = SlotId(bindings.slots.len() as u32);
            let element = elements.map(|_| element);
            let contents = contents[index];
            let one = match contents {
                Some(contents) => layouts[contents].ty,
                None => module.terms.intern(Term::Resource(Resource::Bound)),
            };
            let ty = array_of(module, one, count);
            let path = leaf.path_to(session, element).join("_");
            let name = if path.is_empty() { leaf.name } else { session.names.intern(&path) };
            let symbol = Symbol { name, mangled: name, span: leaf.span };
            let space = match kind {
                BindingKind::Uniform { .. } if site == Site::PushConstant => {
                    AddressSpace::PushConstant
                }
                BindingKind::Uniform { .. } => AddressSpace::Uniform,
                BindingKind::Storage { .. } => AddressSpace::Storage,
                _ => AddressSpace::Handle,
            };
            let global = module.globals.push(Global::new(symbol, ty, Storage::Bound(id, space)));
            leaf.slots.push(bindings.slots.push(Slot {
                leaf: index,
                element,
                site,
                count,
                kind,
                contents,
                global,
                descriptor: leaf.descriptor,
                format: ImageFormatChoice::Unknown,
                layout: None,
                is_mutable: false,
            }));
        }
    }
}

/// The type of a binding with so many resources of one type.
pub(crate) fn array_of(module: &mut Module, ty: Ty, count: Count) -> Ty {
    match count {
        Count::One => ty,
        Count::Fixed(len) => module.terms.array(ty, len),
        Count::Unbounded => module.terms.intern(Term::RuntimeArray(ty)),
    }
}

/// Why an array of these cannot be one binding.
fn obstacle_to_array(kind: BindingKind, usage: &Usage) -> Option<&'static str> {
    match kind {
        BindingKind::Uniform { .. } => Some("allows no uniform buffer in a set that has an array"),
        BindingKind::Storage { .. } => Some("reads no buffer arrays from SPIR-V"),
        BindingKind::AccelerationStructure => Some("has arrays of these on few devices"),
        BindingKind::Sampler(SamplerKind::Comparison)
        | BindingKind::Texture { sample_type: SampleType::Depth, .. } => {
            Some("cannot compare through an array that it reads from SPIR-V")
        }
        _ if usage.fetched.is_some() || matches!(kind, BindingKind::StorageTexture { .. }) => {
            Some("cannot load or store through an array that it reads from SPIR-V")
        }
        _ => None,
    }
}

impl Slot {
    /// Whether it is one binding that holds several storage buffers.
    pub fn is_buffer_array(&self) -> bool {
        self.count != Count::One && self.contents.is_some()
    }
}

impl Site {
    pub fn set(self) -> Option<u32> {
        match self {
            Site::Binding { set, .. } | Site::Extra { set } => Some(set),
            Site::PushConstant | Site::ShaderRecord | Site::Nowhere => None,
        }
    }
}

impl Leaf {
    /// Its names, and the indices of an element if one is given.
    pub fn path_to(&self, session: &Session, mut element: Option<u32>) -> Vec<String> {
        let mut path = Vec::new();
        for &step in self.path.iter().rev() {
            match (step, element) {
                (Step::Name(name), _) => path.push(session.names[name].to_owned()),
                (Step::Index(len), Some(rest)) => {
                    path.push((rest % len).to_string());
                    element = Some(rest / len);
                }
                (Step::Index(_), None) => {}
            }
        }
        path.reverse();
        path
    }
}
