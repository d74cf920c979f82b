//! The inside of one module, once its imports have answered.

use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Compilation, Options, Target, compile_and_precompile};
use proc_macro2::TokenStream;
use quote::quote;

use crate::cache::{Expansion, Recorder, Slot};
use crate::input::{Invocation, ModuleInput, in_crate};
use crate::link::{self, Binary, Library};
use crate::model::Model;
use crate::report::{NO_FORWARD_DERIVATIVE, Reporter};
use crate::{generate, recipe};

/// rustc reports no unresolved path into a module that holds a `compile_error!`, so after an error
/// there need be no generated item.
pub fn items(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let (mut reporter, slot) = (Reporter::new(input), Slot::of(invocation, input));
    let Expansion { items, answer } =
        slot.as_ref().and_then(|slot| slot.load(input)).unwrap_or_else(|| {
            let files = Arc::default();
            let expansion = expand(invocation, input, &files, &mut reporter);
            if let Some(slot) = slot.filter(|_| reporter.is_silent()) {
                slot.store(&expansion, &files);
            }
            expansion
        });
    let (runtime, alias) = (&invocation.runtime, generate::runtime());
    let (offer, messages) = (link::offer(&answer, input.is_public()), reporter.finish());
    quote!(use #runtime as #alias; #items #offer #messages)
}

fn expand(
    invocation: &Invocation,
    input: &ModuleInput,
    files: &Arc<Recorder>,
    reporter: &mut Reporter,
) -> Expansion {
    let (options, mut items) = (compiler_options(invocation, input, reporter), TokenStream::new());
    // A wrong option could make the compiler see mistakes that are not there.
    if !reporter.has_errors() {
        let mut compilation = compile_and_precompile(&input.source(), &options, files.clone());
        let binary = take_binary(&mut compilation);
        compilation.diagnostics.iter().for_each(|diagnostic| reporter.diagnostic(diagnostic));
        items.extend(watch(&compilation.files));
        let module = compilation.module.as_ref();
        let identity = match &binary {
            Binary::Bytes(bytes) => inslang_compiler::module_identity(bytes),
            _ => None,
        };
        let model = module
            .map(|it| Model::new(it, identity, &input.options, &invocation.libraries, reporter));
        if let Some(mut model) = model.filter(|_| !reporter.has_errors()) {
            let (rt, block_layouts) = (generate::runtime(), model.module.block_layouts.clone());
            if cfg!(feature = "compiler") {
                items.extend(recipe::items(&rt, input, &options, &mut model, &compilation.files));
            }
            let (generated, types) = generate::module(&rt, model, &input.options);
            items.extend([generated]);
            return Expansion { items, answer: Library { binary, block_layouts, types }.answer() };
        }
    }
    let binary = Binary::Broken(reporter.first_error());
    let broken = Library { binary, block_layouts: Default::default(), types: Vec::new() };
    Expansion { items, answer: broken.answer() }
}

fn compiler_options(
    invocation: &Invocation,
    input: &ModuleInput,
    reporter: &mut Reporter,
) -> Options {
    let mut options = input.options.compiler.clone();
    options.source_root = Some(in_crate(""));
    options.denied_warnings.push(NO_FORWARD_DERIVATIVE.into());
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
    if cfg!(feature = "cpu") && !options.webgpu {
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
fn watch(files: &[PathBuf]) -> TokenStream {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.filter_map(|path| path.into_os_string().into_string().ok());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}
