//! How one module reaches another, in any order and across crates.
//!
//! A macro cannot look into another module. So each module has a `macro_rules!`, which calls back
//! the macro that it is given, with the module's binary and the list of its Rust types appended.
//! An importer expands to a call of it, once for each import.

use inslang_compiler::module_identity;
use inslang_options::Import;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::code::{Code, code};
use crate::generate::unlisted;
use crate::input::library::{Binary, Library};
use crate::input::{Invocation, ModuleInput};
use crate::provenance::twin_number;

/// Asks for the next import, from inside the importer. `received` are the answers so far.
pub fn request(invocation: &Invocation, module: &ModuleInput, import: &Import) -> TokenStream {
    let Invocation { runtime, siblings, received, .. } = invocation;
    let (tokens, path) = (&module.tokens, &import.path);
    let name = quote_spanned!(import.span=> ::__shader_module);
    let may_need_siblings = module.options.imports.iter().any(Import::may_be_sibling);
    let siblings = if may_need_siblings { &siblings[..] } else { &[] };
    quote! {
        #path #name! { [#runtime::__private::expand] #runtime; [#(#siblings)*] @ #tokens #received }
    }
}

/// A [`Library`] without its error, in a form that the cache can keep.
pub struct Answer {
    pub binary: Binary,
    /// The layouts of its blocks and the names of its types, as Rust source.
    pub types: Code,
}

impl Library {
    pub fn into_answer(self) -> Answer {
        let block_layouts = Literal::byte_string(&self.block_layouts.encode());
        let types = self.types.iter().map(|(hidden, name)| code!(#hidden #name));
        Answer { types: code!(#block_layouts #(#types)*), binary: self.binary }
    }
}

/// The macro that answers a [`request`]. `error` is the module's first.
pub fn offer(module: &ModuleInput, answer: &Answer, error: Option<&TokenStream>) -> TokenStream {
    let (binary, hash) = match &answer.binary {
        Binary::Bytes(bytes) => {
            (Literal::byte_string(bytes), module_identity(bytes).unwrap_or_default())
        }
        Binary::Refused(reason) => (Literal::string(reason), 0),
    };
    // Exported macros share one namespace in a crate, which may hold equal modules.
    let twin = twin_number(module, hash);
    let name = format_ident!("__shader_{hash:016x}_{twin}");
    let (export, visibility) = if module.is_public() {
        (quote!(#[allow(non_local_definitions)] #[macro_export]), quote!(pub))
    } else {
        (TokenStream::new(), quote!(pub(crate)))
    };
    let (error, types) = (error.map(|error| quote!({ #error })), answer.types.tokenize());
    let unlisted = unlisted().tokenize();
    quote! {
        #unlisted
        #export
        macro_rules! #name {
            ([$($callback:tt)*] $($state:tt)*) => {
                $($callback)*! { $($state)* (#binary #error #types) }
            };
        }
        #[doc(hidden)]
        #visibility use #name as __shader_module;
    }
}
