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
mod recipe;
mod report;

use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Compilation, Disk, Severity, Source, Target, compile, precompile};
use proc_macro2::TokenStream;
use quote::quote;

use input::options::Options;
use input::{Invocation, ModuleInput};
use link::{Binary, Library};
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
/// there need be no generated item.
fn module_items(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let (mut reporter, mut options) = (Reporter::new(input), input.options.compiler.clone());
    for (import, library) in input.options.imports.iter().zip(&invocation.libraries) {
        options.block_layouts += &library.block_layouts;
        match &library.binary {
            Binary::Bytes(bytes) => options.modules.push((import.name.clone(), bytes.clone())),
            Binary::Refused(reason) => {
                reporter.error_at(import.span, format!("this module cannot be imported: {reason}"))
            }
            Binary::Broken(error) => reporter.repeat(error.clone()),
        }
    }
    // The web has no CPU back end.
    if cfg!(feature = "cpu") && !options.webgpu {
        if options.targets.is_empty() {
            options.targets.push(Target::Spirv);
        }
        options.targets.push(Target::Bytecode);
    }
    let (mut items, mut library) = (TokenStream::new(), None);
    // A wrong option could make the compiler see mistakes that are not there.
    if !reporter.has_errors() {
        let (mut compilation, binary) = compile_both_ways(&input.source(), &options);
        compilation.module.iter_mut().for_each(places::make_relative);
        compilation.diagnostics.iter().for_each(|diagnostic| reporter.diagnostic(diagnostic));
        items.extend(watch(&compilation.files));
        let model = compilation
            .module
            .as_ref()
            .map(|module| Model::new(module, &input.options, &invocation.libraries, &mut reporter));
        if let Some(model) = model.filter(|_| !reporter.has_errors()) {
            if cfg!(feature = "compiler") {
                items.extend(recipe::items(
                    &invocation.runtime,
                    input,
                    &options,
                    model.module,
                    &compilation.files,
                ));
            }
            let block_layouts = model.module.block_layouts.clone();
            let (generated, types) = generate::module(&invocation.runtime, model, &input.options);
            items.extend(generated);
            library = Some(Library { binary, block_layouts, types });
        }
    }
    let broken = || Library {
        binary: Binary::Broken(reporter.first_error()),
        block_layouts: String::new(),
        types: Vec::new(),
    };
    items.extend([
        link::offer(&library.unwrap_or_else(broken), input.is_public()),
        reporter.finish(),
    ]);
    items
}

/// For the host and for importers, side by side.
fn compile_both_ways(
    source: &Source,
    options: &inslang_compiler::Options,
) -> (Compilation, Binary) {
    let (program, library) = std::thread::scope(|scope| {
        let library = scope.spawn(|| precompile(source, options, Arc::new(Disk)));
        (compile(source, options, Arc::new(Disk)), library.join().unwrap_or_default())
    });
    let mut errors = library.diagnostics.into_iter().filter(|it| it.severity == Severity::Error);
    match library.binary {
        Some(bytes) => (program, Binary::Bytes(bytes.into())),
        None => (program, Binary::Refused(errors.next().map(|it| it.message).unwrap_or_default())),
    }
}

/// Makes cargo rebuild the crate when one of these files changes.
fn watch(files: &[PathBuf]) -> TokenStream {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.filter_map(|path| path.into_os_string().into_string().ok());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}
