//! The procedural macro behind `inslang::shader!`.
//!
//! For each module: `input` reads the options and turns Rust tokens back into Slang text, the
//! compiler gives reflection, `model` decides on Rust types and names, and `generate` writes
//! the items. `report` puts every mistake on the user's tokens, `link` connects modules, and
//! `cache` spares all of that for a module that has not changed. `outline` keeps the items of a module
//! with a mistake, and `editor` has what differs under rust-analyzer.

mod blobs;
mod cache;
mod code;
mod editor;
mod fingerprint;
mod generate;
mod host;
mod input;
mod link;
mod model;
mod module;
mod outline;
mod permute;
mod provenance;
mod recipe;
mod report;

use inslang_options::Conditional;
use proc_macro2::TokenStream;
use quote::quote;

use host::Host;
use input::inline::InlineSource;
use input::{Invocation, ModuleInput};

#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_for(Host { is_web: false, has_runtime: true }, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_without_runtime(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_for(Host { is_web: false, has_runtime: false }, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_for_web(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_for(Host { is_web: true, has_runtime: true }, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_for_web_without_runtime(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_for(Host { is_web: true, has_runtime: false }, input)
}

fn expand_for(host: Host, input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match syn::parse::<Invocation>(input) {
        Ok(mut invocation) => {
            invocation.host = host;
            for module in &mut invocation.modules {
                module.options.compiler.add_logging_code = host.has_runtime;
                module.options.compiler.mark_finite_loops = host.bounds_loops();
                if host.is_web {
                    module.options.build_for_web();
                }
                // An importer is expanded once for each import, and compiled only the last time.
                if module.conditional.is_none()
                    && module.options.imports.len() == invocation.libraries.len()
                {
                    module.options.compiler.provenance = Some(provenance::provenance(module));
                }
            }
            invocation.modules.iter().map(|module| expand_module(&invocation, module)).collect()
        }
        Err(error) => error.into_compile_error(),
    }
    .into()
}

fn expand_module(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    if let Some((index, conditional)) = &input.conditional {
        return expand_both_ways(invocation, input, *index, conditional);
    }
    let items = match input.options.imports.get(invocation.libraries.len()) {
        Some(import) if input.errors.is_empty() => link::request(invocation, input, import),
        _ => module::items(invocation, input),
    };
    if !invocation.libraries.is_empty() {
        return items;
    }
    let (ModuleInput { attributes, visibility, name, .. }, doc) =
        (input, inner_doc(input).into_iter());
    // Some of clippy's lints look inside macros, and a user could do nothing about them.
    quote! {
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #(#attributes)*
        #(#[doc = #doc])*
        #visibility mod #name { #items }
    }
}

/// A macro cannot evaluate a `cfg`. So it calls itself with and without the attributes of a
/// `#[cfg_attr]`, and rustc keeps one of the calls.
fn expand_both_ways(
    Invocation { runtime, siblings, .. }: &Invocation,
    input: &ModuleInput,
    index: usize,
    Conditional { predicate, attributes }: &Conditional,
) -> TokenStream {
    // Each attribute is a `#` and its brackets.
    let trees = Vec::from_iter(input.tokens.clone());
    let (before, after) = (&trees[..2 * index], &trees[2 * index + 2..]);
    let call = |attributes: &[TokenStream]| {
        quote! {
            #runtime::__private::expand! {
                #runtime; [#(#siblings)*] #(#before)* #(#[#attributes])* #(#after)*
            }
        }
    };
    let (with, without) = (call(attributes), call(&[]));
    quote!(#[cfg(#predicate)] #with #[cfg(not(#predicate))] #without)
}

/// The body's `//!` comments, or a stand-in if the module has no documentation.
fn inner_doc(input: &ModuleInput) -> Option<String> {
    match input.inline().map_or(&[][..], InlineSource::doc) {
        [] if input.options.has_doc => None,
        [] => Some(format!("The shader module `{}`.", input.name)),
        lines => Some(generate::as_prose(&lines.join("\n"))),
    }
}
