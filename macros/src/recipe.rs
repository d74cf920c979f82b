//! What it takes to compile a module again while the program runs.

use std::path::{Path, PathBuf};

use inslang_compiler::{EntryRequest, Instance, Options, Source};
use proc_macro2::TokenStream;
use quote::quote;

use crate::generate::{optional, variant};
use crate::input::ModuleInput;
use crate::input::imports::Import;
use crate::model::Model;

/// The static `__RECIPE`, and the function `variant`.
pub fn items(
    rt: &TokenStream,
    input: &ModuleInput,
    options: &Options,
    model: &mut Model,
    files: &[PathBuf],
) -> TokenStream {
    let (module, variant) = (model.module, model.value_scope.invent("variant", "module_variant"));
    let (path, inline) = match input.source() {
        Source::File(path) => (text(&path), quote!(::core::option::Option::None)),
        Source::Text { path, text: source } => {
            (text(&path), quote!(::core::option::Option::Some(#source)))
        }
    };
    let files: Vec<_> = files.iter().map(|file| text(file)).collect();
    let (name, options) = (input.name.to_string(), self::options(rt, options));
    let imports = input
        .options
        .imports
        .iter()
        .map(|Import { name, path, .. }| quote!((#name, &#path::__RECIPE)));
    let contracts = module.entry_points.iter().map(|entry| {
        let (name, contract) = (&entry.declaration.name, module.contract(entry));
        quote!((#name, #contract))
    });
    quote! {
        #[doc(hidden)]
        pub static __RECIPE: #rt::__private::Recipe = #rt::__private::Recipe {
            name: #name,
            path: #path,
            text: #inline,
            files: &[#((#files, ::core::include_bytes!(#files))),*],
            imports: &[#(#imports),*],
            options: || #options,
            contracts: &[#(#contracts),*],
        };

        /// Starts to compile this module again, with other macros or further modules.
        pub fn #variant() -> #rt::Variant {
            __RECIPE.variant()
        }
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Just those that attributes can set.
fn options(rt: &TokenStream, options: &Options) -> TokenStream {
    let Options { webgpu, scalar_layout, block_layouts, .. } = options;
    let compiler = quote!(#rt::compiler);
    let strings = |all: &[String]| quote!(::std::vec![#(::core::convert::From::from(#all)),*]);
    let (names, values): (Vec<_>, Vec<_>) = options.defines.iter().cloned().unzip();
    let include_dirs =
        strings(&options.include_dirs.iter().map(|dir| text(dir)).collect::<Vec<_>>());
    let [conformances, type_arguments, disabled_warnings, denied_warnings] = [
        &options.conformances,
        &options.type_arguments,
        &options.disabled_warnings,
        &options.denied_warnings,
    ]
    .map(|all| strings(all));
    let instances = options.instances.iter().map(|Instance { entry_point, name, arguments }| {
        let arguments = strings(arguments);
        quote!(#compiler::Instance { entry_point: #entry_point.into(), name: #name.into(), arguments: #arguments })
    });
    let entry_points = options.entry_points.iter().map(|EntryRequest { name, stage }| {
        let stage = optional(stage.map(variant).map(|stage| quote!(#compiler::Stage::#stage)));
        quote!(#compiler::EntryRequest { name: #name.into(), stage: #stage })
    });
    let (targets, matrix_order) =
        (options.targets.iter().map(variant), variant(options.matrix_order));
    let float_mode = variant(options.float_mode);
    quote! {
        #compiler::Options {
            targets: ::std::vec![#(#compiler::Target::#targets),*],
            webgpu: #webgpu,
            float_mode: #compiler::FloatMode::#float_mode,
            entry_points: ::std::vec![#(#entry_points),*],
            block_layouts: #block_layouts.into(),
            defines: ::std::vec![#((#names.into(), #values.into())),*],
            include_dirs: #include_dirs,
            matrix_order: #compiler::MatrixOrder::#matrix_order,
            scalar_layout: #scalar_layout,
            conformances: #conformances,
            type_arguments: #type_arguments,
            instances: ::std::vec![#(#instances),*],
            disabled_warnings: #disabled_warnings,
            denied_warnings: #denied_warnings,
            ..::core::default::Default::default()
        }
    }
}
