//! The hidden names under which modules pass their types on.

use proc_macro2::Ident;
use quote::format_ident;

use super::{Generator, unlisted};
use crate::code::{Code, code};
use crate::model::sharing::SharedType;

/// What a module calls its import with this index. The user's path would not survive as text.
pub fn import_alias(index: usize) -> Ident {
    format_ident!("__import{index}")
}

impl Generator<'_> {
    /// Passes every type on under its hidden name, and names those of imports that are used here.
    pub fn shared_types(&self) -> (Code, Vec<(Ident, Ident)>) {
        let (model, mut items) = (&self.model, Code::default());
        let types = &model.sharing.types;
        if !types.is_empty() {
            let uses = types.iter().map(|(hidden, SharedType { name, import })| {
                match import.map(import_alias) {
                    Some(alias) => code!(pub use super::#alias::__types::#hidden;),
                    None => code!(pub use super::#name as #hidden;),
                }
            });
            let unlisted = unlisted();
            items.push(code! {
                #unlisted
                pub mod __types { #(#uses)* }
            });
            // Only an import's types and the shared vertices go by their hidden names here.
            let has_imported = types.values().any(|shared| shared.import.is_some());
            if has_imported || !model.vertices.aliases.is_empty() {
                items.push(code!(
                    #[allow(unused_imports)]
                    use self::__types::*;
                ));
            }
        }
        let structs = model.structs.iter().map(|structure| &structure.name);
        for name in structs.chain(model.enums.iter().map(|enumeration| &enumeration.name)) {
            if let Some(hidden) = &name.imported {
                items.push(code!(#[doc(inline)] pub use self::__types::#hidden as #name;));
            }
        }
        (
            items,
            types.iter().map(|(hidden, shared)| (hidden.clone(), shared.name.clone())).collect(),
        )
    }
}
