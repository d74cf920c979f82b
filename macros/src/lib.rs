//! The procedural macro behind `inslang::shader!`.
//!
//! For each module: `input` reads the options and turns Rust tokens back into Slang text, the
//! compiler gives reflection, `model` decides on Rust types and names, and `generate` writes
//! the items. `report` puts every mistake on the user's tokens.

mod generate;
mod input;
mod model;
mod report;

use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Disk, compile};
use proc_macro2::TokenStream;
use quote::quote;

use input::options::Options;
use input::{Invocation, ModuleInput};
use model::Model;
use report::Reporter;

#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_with(input, |_| {})
}

/// A macro cannot tell what its output is built for, so the runtime chooses between these two.
#[doc(hidden)]
#[proc_macro]
pub fn expand_for_web(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_with(input, Options::build_for_web)
}

fn expand_with(
    input: proc_macro::TokenStream,
    adjust: fn(&mut Options),
) -> proc_macro::TokenStream {
    match syn::parse::<Invocation>(input) {
        Ok(Invocation { runtime, mut modules }) => {
            modules.iter_mut().for_each(|module| adjust(&mut module.options));
            modules.iter().map(|module| expand_module(&runtime, module)).collect()
        }
        Err(error) => error.into_compile_error(),
    }
    .into()
}

fn expand_module(runtime: &TokenStream, input: &ModuleInput) -> TokenStream {
    let mut reporter = Reporter::new(input);
    let (mut items, mut files) = (TokenStream::new(), Vec::new());
    // A wrong option could make the compiler see mistakes that are not there.
    if input.errors.is_empty() {
        let compilation = compile(&input.source(), &input.options.compiler, Arc::new(Disk));
        compilation.diagnostics.iter().for_each(|diagnostic| reporter.diagnostic(diagnostic));
        files = compilation.files;
        if let Some(module) = &compilation.module {
            let model = Model::new(module, &input.options, &mut reporter);
            if !reporter.has_errors() {
                items = generate::module(runtime, model, &input.options);
            }
        }
    }

    let ModuleInput { attributes, visibility, name, .. } = input;
    let (doc, messages, files) = (input.inner_doc().into_iter(), reporter.finish(), watch(&files));
    // rustc reports no unresolved path into a module that holds a `compile_error!`.
    quote! {
        #(#attributes)*
        #(#[doc = #doc])*
        #visibility mod #name {
            #messages
            #files
            #items
        }
    }
}

/// Makes cargo rebuild the crate when one of these files changes.
fn watch(files: &[PathBuf]) -> TokenStream {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.filter_map(|path| path.into_os_string().into_string().ok());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}
