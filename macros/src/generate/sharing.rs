//! The hidden names under which modules pass their types on.

use proc_macro2::Ident;
use quote::format_ident;

use super::Generator;
use crate::code::{Code, code};
use crate::model::sharing::SharedType;

/// What a module calls its import with this index. The user's path would not survive as text.
pub fn import_alias(index: usize) -> Ident {
    format_ident!("__import{index}")
}

impl Generator<'_> {
    /// An imported type that is used here also gets its ordinary name, if that is free.
    pub fn shared_types(&mut self) -> (Code, Vec<(Ident, Ident)>) {
        let (types, mut items) = (&self.model.sharing.types, Code::default());
        for (hidden, SharedType { name, import, is_used }) in types {
            let Some(alias) = import.map(import_alias) else {
                items.push(code!(#[doc(hidden)] pub use self::#name as #hidden;));
                continue;
            };
            items.push(code!(#[doc(hidden)] pub use self::#alias::#hidden;));
            if *is_used
                && self.model.type_scope.try_take(name)
                && self.model.value_scope.try_take(name)
            {
                items.push(code!(pub use self::#alias::#hidden as #name;));
            }
        }
        (
            items,
            types.iter().map(|(hidden, shared)| (hidden.clone(), shared.name.clone())).collect(),
        )
    }
}
