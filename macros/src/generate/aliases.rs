//! Private names for the types that hold numbers, such as `[f32; 3]`.
//!
//! To rustc each number in a type is a constant with a body of its own, which it checks as it does a
//! function's. With an alias it does that once for a module. Its messages and rustdoc show the type.

use std::cell::RefCell;

use crate::code::{Code, code};

#[derive(Default)]
pub struct Aliases(RefCell<Vec<Code>>);

impl Aliases {
    /// The name of a type, which is given as the top of the module would write it.
    pub fn name(&self, ty: Code) -> Code {
        let mut types = self.0.borrow_mut();
        let index = types.iter().position(|known| *known == ty).unwrap_or(types.len());
        if index == types.len() {
            types.push(ty);
        }
        name(index)
    }

    pub fn definitions(self) -> Code {
        let types = self.0.into_inner();
        let names = (0..types.len()).map(name);
        code!(#(#[doc(hidden)] type #names = #types;)*)
    }
}

fn name(index: usize) -> Code {
    Code::token(format_args!("__Alias{index}"))
}
