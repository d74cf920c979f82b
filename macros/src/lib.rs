//! The procedural macro behind `inslang::shader!`.
//!
//! For each module: `input` reads the options and turns Rust tokens back into Slang text, the
//! compiler gives reflection, `model` decides on Rust types and names, and `generate` writes
//! the items. `report` puts every mistake on the user's tokens, and `link` connects modules.

mod generate;
mod input;
mod link;
mod model;
mod places;
mod report;

use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Compilation, Disk, Severity, Source, Target, compile, precompile};
use proc_macro2::TokenStream;
use quote::quote;

use input::options::Options;
use input::{Invocation, ModuleInput};
use link::Library;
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
        Ok(mut invocation) => {
            invocation.modules.iter_mut().for_each(|module| adjust(&mut module.options));
            invocation.modules.iter().map(|module| expand_module(&invocation, module)).collect()
        }
        Err(error) => error.into_compile_error(),
    }
    .into()
}

fn expand_module(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let items = match input.options.imports.get(invocation.libraries.len()) {
        Some(import) if input.errors.is_empty() => link::request(invocation, input, import),
        _ => module_items(invocation, input),
    };
    if !invocation.libraries.is_empty() {
        return items;
    }
    let (ModuleInput { attributes, visibility, name, .. }, doc) =
        (input, input.inner_doc().into_iter());
    // Some of clippy's lints look inside macros, and a user could do nothing about them.
    quote! {
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #(#attributes)*
        #(#[doc = #doc])*
        #visibility mod #name { #items }
    }
}

/// rustc reports no unresolved path into a module that holds a `compile_error!`, so after an error
/// there need be nothing else.
fn module_items(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let (mut reporter, mut options) = (Reporter::new(input), input.options.compiler.clone());
    for (import, library) in input.options.imports.iter().zip(&invocation.libraries) {
        options.block_layouts += &library.block_layouts;
        match &library.binary {
            Ok(binary) => options.modules.push((import.name.clone(), binary.clone())),
            Err(reason) => {
                reporter.error_at(import.span, format!("this module cannot be imported: {reason}"))
            }
        }
    }
    // A wrong option could make the compiler see mistakes that are not there.
    if reporter.has_errors() {
        return reporter.finish();
    }

    // The web has no CPU back end.
    if cfg!(feature = "cpu") && !options.webgpu {
        if options.targets.is_empty() {
            options.targets.push(Target::Spirv);
        }
        options.targets.push(Target::Bytecode);
    }
    let source = input.source();
    let (mut compilation, binary) = std::thread::scope(|scope| {
        let binary = scope.spawn(|| library_binary(&source, &options));
        (
            compile(&source, &options, Arc::new(Disk)),
            binary.join().expect("the compiler does not panic"),
        )
    });
    compilation.diagnostics.iter().for_each(|diagnostic| reporter.diagnostic(diagnostic));
    let mut items = watch(&compilation.files);
    if let Some(module) = &mut compilation.module {
        places::make_relative(module);
        let model = Model::new(module, &input.options, &invocation.libraries, &mut reporter);
        if !reporter.has_errors() {
            let (generated, types) = generate::module(&invocation.runtime, model, &input.options);
            let library = Library { binary, block_layouts: module.block_layouts.clone(), types };
            items.extend([generated, link::offer(&library, input.is_public())]);
        }
    }
    TokenStream::from_iter([reporter.finish(), items])
}

fn library_binary(
    source: &Source,
    options: &inslang_compiler::Options,
) -> Result<Arc<[u8]>, String> {
    let Compilation { binary, diagnostics, .. } = precompile(source, options, Arc::new(Disk));
    let mut errors = diagnostics.into_iter().filter(|it| it.severity == Severity::Error);
    binary.map(Arc::from).ok_or_else(|| errors.next().map(|it| it.message).unwrap_or_default())
}

/// Makes cargo rebuild the crate when one of these files changes.
fn watch(files: &[PathBuf]) -> TokenStream {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.filter_map(|path| path.into_os_string().into_string().ok());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}
