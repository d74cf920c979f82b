//! The inside of one module, once its imports have answered.

use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Compilation, Options, Profile, Target, compile_and_precompile};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::cache::{Expansion, Recorder, Slot};
use crate::code::{Code, code, tokenize};
use crate::input::library::{Binary, Library};
use crate::input::{Invocation, ModuleInput};
use crate::model::Model;
use crate::report::Reporter;
use crate::{generate, link, recipe};

/// The items of a module, with its errors and warnings.
///
/// rustc reports no unresolved path into a module that holds a `compile_error!`, so after an error
/// there need be no generated item.
pub fn items(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let mut reporter = Reporter::new(input);
    let Expansion { items, answer } = expand_or_reuse(invocation, input, &mut reporter);
    let items = generate::insert_derives(items, &input.options.derives);
    let (runtime, alias) = (&invocation.runtime, format_ident!("{}", generate::RUNTIME));
    let answered = input.options.imports.iter().take(invocation.libraries.len());
    let imports = answered.enumerate().map(|(index, import)| {
        let (path, alias) = (&import.path, generate::import_alias(index));
        quote!(#[allow(unused_imports)] use #path as #alias;)
    });
    let (offer, messages) = (link::offer(&answer, input.is_public()), reporter.finish());
    quote!(use #runtime as #alias; #(#imports)* #items #offer #messages)
}

fn expand_or_reuse(
    invocation: &Invocation,
    input: &ModuleInput,
    reporter: &mut Reporter,
) -> Expansion {
    let slot = Slot::of(invocation, input);
    if let Some(kept) = slot.as_ref().and_then(Slot::load) {
        return kept;
    }
    let (files, mut items) = (Arc::default(), Code::default());
    let library = expand(invocation, input, &files, &mut items, reporter).unwrap_or_else(|| {
        let binary = Binary::Broken(reporter.first_error());
        Library { binary, block_layouts: Default::default(), types: Vec::new() }
    });
    let answer = library.answer();
    // The cache has no spans, so it cannot hold errors or warnings.
    if let Some(slot) = slot
        && reporter.is_silent()
    {
        slot.store(&items, &answer, &files);
    }
    Expansion { items: tokenize(items.as_str()).expect("the generated text is Rust"), answer }
}

/// Compiles a module and adds its items. It gives what importers get, or `None` after an error.
fn expand(
    invocation: &Invocation,
    input: &ModuleInput,
    files: &Arc<Recorder>,
    items: &mut Code,
    reporter: &mut Reporter,
) -> Option<Library> {
    let options = compiler_options(invocation, input, reporter);
    // A wrong option could make the compiler see mistakes that are not there.
    if reporter.has_errors() {
        return None;
    }
    let mut compilation = compile_and_precompile(&input.source(), &options, files.clone());
    for diagnostic in &compilation.diagnostics {
        reporter.diagnostic(diagnostic);
    }
    items.push(watch(&compilation.files));
    let identity = compilation.binary.as_deref().and_then(inslang_compiler::module_identity);
    let binary = take_binary(&mut compilation);
    let module = compilation.module.as_ref()?;
    let mut model = Model::new(module, identity, &input.options, &invocation.libraries, reporter);
    if reporter.has_errors() {
        return None;
    }

    let rt = Code::token(generate::RUNTIME);
    if cfg!(feature = "compiler") {
        items.push(recipe::items(&rt, input, &options, &mut model, &compilation.files));
    }
    let (generated, types) = generate::module(&rt, model, &input.options);
    items.push(generated);
    Some(Library { binary, block_layouts: module.block_layouts.clone(), types })
}

fn compiler_options(
    invocation: &Invocation,
    input: &ModuleInput,
    reporter: &mut Reporter,
) -> Options {
    let mut options = input.options.compiler.clone();
    for (import, library) in input.options.imports.iter().zip(&invocation.libraries) {
        options.block_layouts.extend(&library.block_layouts);
        match &library.binary {
            Binary::Bytes(bytes) => options.modules.push((import.name.clone(), bytes.clone())),
            Binary::Refused(reason) => {
                reporter.error_at(import.span, format!("this module cannot be imported: {reason}"))
            }
            Binary::Broken(error) => reporter.repeat(error.clone()),
        }
    }
    // The web has no CPU back end.
    if cfg!(feature = "cpu") && options.profile != Profile::WebGpu {
        if options.targets.is_empty() {
            options.targets.push(Target::Spirv);
        }
        options.targets.push(Target::Bytecode);
    }
    options
}

/// What importers get of a module that has compiled.
fn take_binary(compilation: &mut Compilation) -> Binary {
    if let Some(bytes) = compilation.binary.take() {
        return Binary::Bytes(bytes.into());
    }
    Binary::Refused(compilation.binary_error.take().map(|error| error.message).unwrap_or_default())
}

/// Makes cargo rebuild the crate when one of these files changes.
fn watch(files: &[PathBuf]) -> Code {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.filter_map(|path| path.into_os_string().into_string().ok());
    code!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}
