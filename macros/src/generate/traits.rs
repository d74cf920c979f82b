//! The standard traits of generated types.
//!
//! rustc's time for a crate of shaders goes by the items and bodies that it is given, and a derive
//! makes more of both than these impls do.

use proc_macro2::Ident;

use super::Generator;
use crate::code::{Code, code};

impl Generator<'_> {
    /// `Clone`, `Copy` and `Debug` for a struct with these fields, or for a type that has none.
    /// `arguments` follow its name.
    pub fn plain_traits(&self, name: &Ident, arguments: Option<Code>, fields: &[Ident]) -> Code {
        let debug = self.debug(name, arguments.as_ref(), fields);
        code! {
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
