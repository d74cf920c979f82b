//! The part of verification that concerns terms .

use super::{Module, Resource, Term, Ty};
use crate::base::Handle;

impl Module {
    pub(super) fn is_type(&self, ty: Ty) -> bool {
        !matches!(
            self.terms[ty],
            Term::Number(..)
                | Term::Composite(..)
                | Term::Zero(_)
                | Term::Text(_)
                | Term::Layout(_)
        )
    }

    /// Whether types are made of types, and constants of constants of the right types.
    pub(super) fn has_valid_terms(&mut self) -> bool {
        let fields = self.structs.iter().flat_map(|it| &it.1.fields).map(|field| field.ty);
        let globals = self.globals.iter().map(|it| it.1.ty);
        let signatures = self.functions.iter().flat_map(|(_, function)| {
            function.params.iter().map(|param| param.ty).chain([function.result])
        });
        fields.chain(globals).chain(signatures).all(|ty| self.is_type(ty))
            && (0..self.terms.len()).all(|at| self.is_valid(Ty::new(at)))
    }

    /// Whether the functions that no instruction calls have the signatures that they are used with.
    pub(super) fn has_valid_roots(&self) -> bool {
        let functions = &self.functions;
        let mut entries = self.entry_points.iter().chain(&self.callables);
        entries.all(|it| it.params.len() == functions[it.function].params.len())
            && self.constants.iter().all(|it| functions[it.value].params.is_empty())
            && self.globals.iter().all(|(_, global)| {
                let initializer = global.initializer.map(|id| &functions[id]);
                initializer.is_none_or(|it| it.params.is_empty() && it.result == global.ty)
            })
    }

    fn is_valid(&mut self, term: Ty) -> bool {
        match self.terms[term] {
            Term::Array(ty, _)
            | Term::RuntimeArray(ty)
            | Term::Pointer(ty)
            | Term::Atomic(ty)
            | Term::Zero(ty) => self.is_type(ty),
            Term::Resource(
                Resource::Buffer { contents: ty, .. } | Resource::Texture { element: ty, .. },
            ) => self.is_type(ty),
            Term::Number(scalar, bits) => {
                scalar.is_float() || scalar.wrap(bits as i64) as u64 == bits
            }
            Term::Composite(ty, parts) => {
                let parts = self.terms[parts].clone();
                self.part_count(ty) == Some(parts.len() as u32)
                    && parts.iter().zip(0..).all(|(&part, index)| {
                        self.terms.type_of_constant(part) == self.part_type(ty, index)
                    })
            }
            _ => true,
        }
    }
}
