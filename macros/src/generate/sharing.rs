//! The hidden names under which modules pass their types on.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Generator;
use crate::input::imports::Import;
use crate::model::sharing::SharedType;

impl Generator<'_> {
    /// An imported type that is used here also gets its ordinary name, if that is free.
    pub fn shared_types(&mut self, imports: &[Import]) -> (TokenStream, Vec<(Ident, Ident)>) {
        let (types, mut items) = (&self.model.sharing.types, TokenStream::new());
        let alias = |import: usize| format_ident!("__import{import}");
        for (index, Import { path, .. }) in imports.iter().enumerate() {
            if types.values().any(|shared| shared.import == Some(index)) {
                let alias = alias(index);
                items.extend(quote!(use #path as #alias;));
            }
        }
        for (hidden, SharedType { name, import, is_used }) in types {
            let Some(alias) = import.map(alias) else {
                items.extend(quote!(#[doc(hidden)] pub use self::#name as #hidden;));
                continue;
            };
            items.extend(quote!(#[doc(hidden)] pub use self::#alias::#hidden;));
            if *is_used
                && self.model.type_scope.try_take(name)
                && self.model.value_scope.try_take(name)
            {
                items.extend(quote!(pub use self::#alias::#hidden as #name;));
            }
        }
        (
            items,
            types.iter().map(|(hidden, shared)| (hidden.clone(), shared.name.clone())).collect(),
        )
    }
}
