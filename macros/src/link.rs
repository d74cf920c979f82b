//! How one module reaches another, in any order and across crates.
//!
//! A macro cannot look into another module. So each module has a `macro_rules!`, which calls back
//! the macro that it is given, with the module's binary and the list of its Rust types appended.
//! An importer expands to a call of it, once for each import.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Mutex, PoisonError};

use inslang_options::Import;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use crate::input::library::{Binary, Library};
use crate::input::{Invocation, ModuleInput};

/// Asks for the next import, from inside the importer. `received` are the answers so far.
pub fn request(invocation: &Invocation, module: &ModuleInput, import: &Import) -> TokenStream {
    let Invocation { runtime, header, received, .. } = invocation;
    let (tokens, path) = (&module.tokens, &import.path);
    let name = quote_spanned!(import.span=> ::__shader_module);
    quote!(#path #name! { [#runtime::__private::expand] #header @ #tokens #received })
}

/// A [`Library`] as tokens.
pub struct Answer {
    pub tokens: TokenStream,
    /// The fingerprint of the module's binary.
    pub hash: u64,
}

impl Library {
    pub fn answer(&self) -> Answer {
        let (binary, hash) = match &self.binary {
            Binary::Bytes(bytes) => {
                (Literal::byte_string(bytes).into_token_stream(), fingerprint(bytes))
            }
            Binary::Refused(reason) => (quote!(#reason), 0),
            Binary::Broken(error) => (error.clone(), 0),
        };
        let block_layouts = Literal::byte_string(&self.block_layouts.encode());
        let types = self.types.iter().map(|(hidden, name)| quote!(#hidden #name));
        Answer { tokens: quote!((#block_layouts #binary #(#types)*)), hash }
    }
}

/// The macro that answers a [`request`].
pub fn offer(Answer { tokens, hash }: &Answer, is_public: bool) -> TokenStream {
    let name = unique_name(*hash);
    let (export, visibility) = if is_public {
        (quote!(#[allow(non_local_definitions)] #[macro_export]), quote!(pub))
    } else {
        (quote!(), quote!(pub(crate)))
    };
    quote! {
        #[doc(hidden)]
        #export
        macro_rules! #name {
            ([$($callback:tt)*] $($state:tt)*) => { $($callback)*! { $($state)* #tokens } };
        }
        #[doc(hidden)]
        #visibility use #name as __shader_module;
    }
}

/// Exported macros share one namespace in a crate, which may hold equal modules.
fn unique_name(contents: u64) -> Ident {
    static SEEN: Mutex<BTreeMap<u64, u32>> = Mutex::new(BTreeMap::new());
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    let count = seen.entry(contents).and_modify(|count| *count += 1).or_default();
    format_ident!("__shader_{contents:016x}_{count}")
}

/// A hash that is the same in every crate of a build.
pub fn fingerprint(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
