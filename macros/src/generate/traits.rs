//! The standard traits of generated types.
//!
//! rustc's time for a crate of shaders goes by the items and bodies that it is given, and a derive
//! makes more of both than these impls do.

use proc_macro2::Ident;

use super::Generator;
use crate::code::{Code, code};
use crate::editor::is_editor;

impl Generator<'_> {
    /// The `definition` of a type with `Clone`, `Copy` and `Debug`. `arguments` follow its name.
    pub fn with_plain_traits(
        &self,
        definition: Code,
        name: &Ident,
        arguments: Option<Code>,
        fields: &[Ident],
    ) -> Code {
        // rust-analyzer checks no derive. It would find false errors in the impls of a module that
        // stands in a function, where it takes `super` for the module around the function.
        if is_editor() {
            return code!(#[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)] #definition);
        }
        let debug = self.debug(name, arguments.as_ref(), fields);
        code! {
            #definition
            impl ::core::clone::Clone for #name #arguments {
                fn clone(&self) -> Self { *self }
            }
            impl ::core::marker::Copy for #name #arguments {}
            #debug
        }
    }

    /// A `Debug` that shows just these fields.
    pub fn debug(&self, name: &Ident, arguments: Option<&Code>, fields: &[Ident]) -> Code {
        let (rt, mut labels) = (self.rt, name.to_string());
        for field in fields {
            labels.push(' ');
            labels.push_str(field.to_string().trim_start_matches("r#"));
        }
        let body = match fields {
            [] => code!(f.write_str(#labels)),
            _ => code!(#rt::__private::debug_struct(f, #labels, &[#(&self.#fields),*])),
        };
        code! {
            impl ::core::fmt::Debug for #name #arguments {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body }
            }
        }
    }
}
