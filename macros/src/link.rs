//! How one module reaches another, in any order and across crates.
//!
//! A macro cannot look into another module. So each module has a `macro_rules!`, which calls back
//! the macro that it is given, with the module's binary and the list of its Rust types appended.
//! An importer expands to a call of it, once for each import.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use inslang_options::Import;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::code::{Code, code, substitute};
use crate::input::library::{Binary, Library};
use crate::input::{Invocation, ModuleInput};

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

/// A [`Library`] as Rust source.
pub struct Answer {
    pub code: Code,
    /// The fingerprint of the module's binary.
    pub hash: u64,
}

/// Stands in an [`Answer`] for the library's error, whose spans would not survive as text.
const ERROR: &str = "__shader_error";

impl Library {
    pub fn answer(&self) -> Answer {
        let (binary, hash) = match &self.binary {
            Binary::Bytes(bytes) => (Code::token(Literal::byte_string(bytes)), fingerprint(bytes)),
            Binary::Refused(reason) => (code!(#reason), 0),
        };
        let block_layouts = Literal::byte_string(&self.block_layouts.encode());
        let types = self.types.iter().map(|(hidden, name)| code!(#hidden #name));
        let error = self.error.as_ref().map(|_| Code::token(format!("{{ {ERROR} }}")));
        Answer { code: code!((#block_layouts #binary #error #(#types)*)), hash }
    }
}

/// The macro that answers a [`request`]. Exported macros share one namespace in a crate, which may
/// hold equal modules, so `twin` tells those apart.
pub fn offer(Answer { code: answer, hash }: &Answer, twin: u64, is_public: bool) -> Code {
    let name = Code::token(format!("__shader_{hash:016x}_{twin}"));
    let (export, visibility) = if is_public {
        (code!(#[allow(non_local_definitions)] #[macro_export]), code!(pub))
    } else {
        (Code::default(), code!(pub(crate)))
    };
    code! {
        #[doc(hidden)]
        #export
        macro_rules! #name {
            ([$($callback:tt)*] $($state:tt)*) => { $($callback)*! { $($state)* #answer } };
        }
        #[doc(hidden)]
        #visibility use #name as __shader_module;
    }
}

/// Completes the [`offer`] of a library that has an error.
pub fn insert_error(items: TokenStream, error: &TokenStream) -> TokenStream {
    substitute(items, &|word| if word == ERROR { Some(error.clone()) } else { None })
}

/// A hash that is the same in every crate of a build.
pub fn fingerprint(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
