//! Side tables that all functions of a module share.

use super::sharing::Copies;
use crate::base::Handle;
use crate::ir::{GlobalId, Module, Storage, Term, Ty, Value};

#[derive(Default)]
pub(super) struct Tables {
    /// By type.
    contents: Vec<Option<Contents>>,
    /// By term: its instruction in the function with this serial number.
    pub constants: Vec<(u32, Value)>,
    pub serial: u32,
    /// Instructions visited so far, against the limit.
    pub steps: usize,
    /// The result is to be differentiated, and is no entry point.
    pub is_flattening: bool,
    pub copies: Copies,
}

/// What a type is or holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    /// A resource or a string, which memory cannot hold.
    pub opaque: bool,
    pub array: bool,
    pub float: bool,
    pub interface_value: bool,
    /// The most array elements that a value has along any path.
    pub elements: u32,
}

/// The longest array whose elements are followed one by one.
pub(super) const SMALL_ARRAY: u32 = 64;

impl Tables {
    #[inline(always)]
    pub fn contents(&mut self, module: &Module, ty: Ty) -> Contents {
        match self.contents.as_slice().get(ty.index()) {
            Some(&Some(known)) => known,
            _ => self.learn(module, ty),
        }
    }

    fn learn(&mut self, module: &Module, ty: Ty) -> Contents {
        let mut contents = Contents { elements: 1, ..Contents::default() };
        match module.terms[ty] {
            Term::Resource(_) | Term::String => contents.opaque = true,
            Term::RuntimeArray(element) => {
                contents =
                    Contents { array: true, elements: u32::MAX, ..self.contents(module, element) };
            }
            Term::Array(element, len) => {
                contents = self.contents(module, element);
                contents.array |= len > 0;
                contents.elements = contents.elements.saturating_mul(len);
            }
            Term::Struct(id, _) => {
                contents.interface_value = module.structs[id].is_interface_value;
                for field in &module.structs[id].fields {
                    let field = self.contents(module, field.ty);
                    contents.opaque |= field.opaque;
                    contents.array |= field.array;
                    contents.float |= field.float;
                    contents.interface_value |= field.interface_value;
                    contents.elements = contents.elements.max(field.elements);
                }
            }
            _ => {
                contents.float = module.terms.scalar_of(ty).is_some_and(|scalar| scalar.is_float())
            }
        }
        if self.contents.len() <= ty.index() {
            self.contents.resize(module.terms.len(), None);
        }
        self.contents[ty.index()] = Some(contents);
        contents
    }

    /// A `static` variable that holds a resource becomes a local of the entry point.
    pub fn is_promoted(&mut self, module: &Module, id: GlobalId) -> bool {
        let global = &module.globals[id];
        !self.is_flattening
            && matches!(global.storage, Storage::Private)
            && self.contents(module, global.ty).opaque
    }
}
