//! The inside of one module, once its imports have answered.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Compilation, Options, Profile, Target, compile_and_precompile};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::blobs::Blobs;
use crate::cache::{Expansion, Recorder, Slot};
use crate::code::{Code, code};
use crate::input::library::{Binary, Library};
use crate::input::{Invocation, ModuleInput};
use crate::model::Model;
use crate::report::Reporter;
use crate::{generate, link, outline, permute, recipe};

/// The items of a module, with its errors and warnings.
///
/// After an error the items are those of the module's [`outline`]. Without one there are none, and
/// rustc reports no unresolved path into a module that holds a `compile_error!`.
pub fn items(invocation: &Invocation, input: &ModuleInput) -> TokenStream {
    let mut reporter = Reporter::new(input);
    let Expansion { items, mut blobs, answer } = expand_or_reuse(invocation, input, &mut reporter);
    let items = generate::place_names(items.tokenize(), input);
    let items = generate::insert_derives(items, &input.options.derives);
    let (runtime, alias) = (&invocation.runtime, format_ident!("{}", generate::RUNTIME));
    let (blobs, offer) =
        (blobs.constant(&alias), link::offer(input, &answer, reporter.first_error()));

    let answered = input.options.imports.iter().take(invocation.libraries.len());
    let imports = answered.enumerate().map(|(index, import)| {
        let (path, alias) = (&import.path, generate::import_alias(index));
        quote!(#[allow(unused_imports)] use #path as #alias;)
    });
    let messages = reporter.finish();
    quote!(use #runtime as #alias; #(#imports)* #items #blobs #offer #messages)
}

fn expand_or_reuse<'a>(
    invocation: &Invocation,
    input: &'a ModuleInput,
    reporter: &mut Reporter<'a>,
) -> Expansion {
    let slot = Slot::of(invocation, input);
    if let Some((kept, warnings)) = slot.as_ref().and_then(Slot::load) {
        for warning in warnings {
            reporter.warn(warning);
        }
        return kept;
    }
    let (files, mut items, blobs) = (Arc::default(), Code::default(), Blobs::default());
    let library = expand(invocation, input, &files, &mut items, &blobs, reporter);
    let library = library.unwrap_or(Library {
        binary: Binary::Refused(String::new()),
        error: None,
        block_layouts: Default::default(),
        types: Vec::new(),
    });
    let mut expansion = Expansion { items, blobs, answer: library.into_answer() };
    // Errors have spans, which the cache cannot hold.
    if let Some(slot) = slot
        && !reporter.has_errors()
    {
        slot.store(&mut expansion, reporter.warnings(), &files);
    }
    expansion
}

/// Compiles a module and adds its items. It gives what importers get, or `None` if an error leaves
/// the module without items.
fn expand<'a>(
    invocation: &Invocation,
    input: &'a ModuleInput,
    files: &Arc<Recorder>,
    items: &mut Code,
    blobs: &Blobs,
    reporter: &mut Reporter<'a>,
) -> Option<Library> {
    // A wrong option could make the compiler see mistakes that are not there.
    let options = compiler_options(invocation, input, reporter)?;
    let (source, imports_outline) = (input.source(), reporter.has_errors());
    let permutations = input.options.permutations.as_ref();
    let mut compilations = match permutations {
        Some(permutations) => permute::compile(permutations, &source, &options, files.clone()),
        None => vec![compile_and_precompile(&source, &options, files.clone())],
    };
    // So could the outline of a library.
    if !imports_outline {
        for diagnostic in permute::diagnostics(permutations, &compilations) {
            reporter.diagnostic(&diagnostic);
        }
    }
    let read = permute::files(&compilations);
    items.push(watch(&read));
    // Nothing is reported about an outline, which is not what the user wrote.
    let (mut unheard, is_outline) = (Reporter::new(input), reporter.has_errors());
    let reporter = if is_outline { &mut unheard } else { reporter };
    for (index, compilation) in compilations.iter_mut().enumerate() {
        if is_outline && (compilation.module.is_none() || imports_outline) {
            let own = permutations.map(|permutations| permutations.all[index].apply(&options));
            let (options, failed) = (own.as_ref().unwrap_or(&options), mem::take(compilation));
            *compilation = outline::compile(&source, options, failed, imports_outline)?;
        }
    }

    let (module, permuted, binary) = match permutations {
        Some(permutations) => {
            let (module, permuted) = permute::merge(permutations, compilations, reporter)?;
            if !options.disabled_warnings.iter().any(|code| code == "all") {
                permuted.warn_of_idle_switches(reporter);
            }
            let reason = "it has permutations; move what it shares to a module that has none";
            (module, Some(permuted), Binary::Refused(reason.into()))
        }
        None => (compilations[0].module.take()?, None, take_binary(&mut compilations[0])),
    };
    let identity = match &binary {
        Binary::Bytes(bytes) => inslang_compiler::module_identity(bytes),
        Binary::Refused(_) => None,
    };
    let libraries = &invocation.libraries;
    let mut model = Model::new(&module, permuted, identity, &input.options, libraries, reporter);
    if reporter.has_errors() {
        return None;
    }

    let rt = Code::token(generate::RUNTIME);
    if cfg!(feature = "compiler") && !input.options.is_for_vulkan() {
        items.push(recipe::items(&rt, input, &options, &mut model, &read, &files.paths()));
    }
    let (generated, types) = generate::module(&rt, invocation.host, blobs, model, &input.options);
    items.push(generated);
    Some(Library { binary, error: None, block_layouts: module.block_layouts, types })
}

/// `None` if an option is wrong, or an import has not even an outline.
fn compiler_options(
    invocation: &Invocation,
    input: &ModuleInput,
    reporter: &mut Reporter,
) -> Option<Options> {
    let (mut options, mut is_complete) = (input.options.compiler.clone(), !reporter.has_errors());
    for (import, library) in input.options.imports.iter().zip(&invocation.libraries) {
        options.block_layouts.extend(&library.block_layouts);
        if let Some(error) = &library.error {
            reporter.repeat(error.clone());
        }
        match &library.binary {
            Binary::Bytes(bytes) => options.modules.push((import.name.clone(), bytes.clone())),
            Binary::Refused(reason) => {
                is_complete = false;
                if library.error.is_none() {
                    let message = format!("this module cannot be imported: {reason}");
                    reporter.error_at(import.span, message);
                }
            }
        }
    }
    if !is_complete {
        return None;
    }
    // The web has no CPU back end.
    if cfg!(feature = "cpu") && options.profile != Profile::WebGpu {
        if options.targets.is_empty() {
            options.targets.push(Target::Spirv);
        }
        options.targets.push(Target::Bytecode);
    }
    Some(options)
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
    if files.is_empty() {
        return Code::default();
    }
    code!(const _: &[&[u8]] = &[#(::core::include_bytes!(#paths)),*];)
}
