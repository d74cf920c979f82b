//! What it takes to compile a module again while the program runs.
//!
//! Its paths are relative to the crate, so that a program does not show where it was built.

use std::path::{Path, PathBuf};
use std::{env, fs};

use inslang_compiler::reflect::BlockLayouts;
use inslang_compiler::{
    BindingShift, BufferLayout, Disk, EntryRequest, FileSystem, FloatMode, Instance, Language,
    LanguageVersion, MatrixOrder, Options, Profile, Provenance, RegisterClass, Source, Target,
};
use inslang_options::{Import, Permutation, Permutations};
use proc_macro2::{Ident, Literal};

use crate::code::{Code, code};
use crate::generate::{import_alias, optional, unlisted};
use crate::input::{ModuleInput, in_crate};
use crate::model::Model;
use crate::model::names::ident;

/// The static `__RECIPE`, and the function `variant`. The build has read `files`, and has `asked`
/// about these and other paths.
pub fn items(
    rt: &Code,
    input: &ModuleInput,
    options: &Options,
    model: &mut Model,
    files: &[PathBuf],
    asked: &[PathBuf],
) -> Code {
    let variant = model.value_scope.invent("variant", "module_variant");
    #[warn(clippy::wildcard_enum_match_arm)]
    let (path, inline) = match input.source() {
        Source::File(path) => (relative(&path), code!(::core::option::Option::None)),
        Source::Text { path, text: source } => {
            (relative(&path), code!(::core::option::Option::Some(#source)))
        }
        _ => unreachable!("every kind of source is listed"),
    };
    let aliases = aliases(input, files, asked);
    let files = files.iter().map(|file| {
        let (path, on_disk) = (relative(file), text(file));
        code!((#path, ::core::include_bytes!(#on_disk)))
    });
    let folder = text(&in_crate(""));
    let package =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|name| env::var(name).unwrap_or_default());
    let package = package.join("-");
    let (name, options) = (input.name.to_string(), self::options(rt, options));
    let imports = input.options.imports.iter().enumerate().map(|(index, Import { name, .. })| {
        let alias = import_alias(index);
        code!((#name, &#alias::__RECIPE))
    });
    let variant = match (&input.options.permutations, &model.key) {
        (Some(permutations), Some(key)) => permuted(rt, permutations, &key.name, &variant),
        _ => code! {
            /// Starts to compile this module again, with other macros or further modules.
            pub fn #variant() -> #rt::Variant {
                __RECIPE.variant()
            }
        },
    };
    let unlisted = unlisted();
    code! {
        #unlisted
        pub static __RECIPE: #rt::__private::Recipe = #rt::__private::Recipe {
            name: #name,
            folder: #rt::__watched_folder!(#folder),
            package: #package,
            path: #path,
            text: #inline,
            files: &[#(#files),*],
            aliases: &[#(#aliases),*],
            imports: &[#(#imports),*],
            options: || #options,
            switches: #rt::__private::Switches::NONE,
        };
        #variant
    }
}

/// A recipe for each permutation, so that hot reload compiles only those in use.
fn permuted(rt: &Code, permutations: &Permutations, key: &Ident, variant: &Ident) -> Code {
    let recipes = permutations.all.iter().map(|Permutation { label, defines, exports, .. }| {
        let defines = defines.iter().map(|(name, value)| code!((#name, #value)));
        code!(__RECIPE.permuted(#label, &[#(#defines),*], #exports))
    });
    let count = permutations.all.len();
    code! {
        static __RECIPES: [#rt::__private::Recipe; #count] = [#(#recipes),*];

        /// Starts to compile a permutation again, with other macros or further modules. It gives
        /// `None` for one that the module leaves out.
        pub fn #variant(permutation: #key) -> ::core::option::Option<#rt::Variant> {
            permutation.index().map(|index| __RECIPES[index].variant())
        }
    }
}

/// The further paths that lead to one of `files`, as through a link, each with that file's index.
fn aliases(input: &ModuleInput, files: &[PathBuf], asked: &[PathBuf]) -> Vec<Code> {
    // Source that spells out the crate's folder may ask for its files by their absolute paths.
    let folder = text(&in_crate("")).replace('\\', "/");
    let spells_folder = |source: &str| source.replace('\\', "/").contains(&folder);
    let is_spelled = input.inline().is_some_and(|inline| spells_folder(inline.text()))
        || files.iter().flat_map(fs::read_to_string).any(|source| spells_folder(&source));

    let identities = Vec::from_iter(files.iter().map(|file| Disk.identity(file)));
    let mut aliases = Vec::new();
    for path in asked {
        let identity = Disk.identity(path);
        let Some(index) = identities.iter().position(|known| *known == identity) else { continue };
        let mut add = |alias: String| aliases.push(code!((#alias, #index)));
        if *path != files[index] {
            add(relative(path));
        }
        if is_spelled {
            add(text(path));
        }
    }
    aliases
}

/// A path from the crate's folder, unless the user has written an absolute one that lies elsewhere.
/// It has slashes, since a page that is built on Windows knows no other separator.
fn relative(path: &Path) -> String {
    let path = path.strip_prefix(in_crate("")).unwrap_or(path);
    text(path).replace(std::path::MAIN_SEPARATOR, "/")
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// An expression for a variant of one of the compiler's enums. Clippy reports one that is not listed.
macro_rules! variant {
    ($compiler:ident, $value:expr, $kind:ident::{$($variant:ident),*}) => {{
        #[warn(clippy::wildcard_enum_match_arm)]
        let name = match $value {
            $($kind::$variant => stringify!($variant),)*
            _ => unreachable!("every variant is listed"),
        };
        let (compiler, kind, name) = (&$compiler, ident(stringify!($kind)), ident(name));
        code!(#compiler::#kind::#name)
    }};
}

/// An expression for the options. It sets those that attributes and imports have changed.
fn options(rt: &Code, options: &Options) -> Code {
    let compiler = code!(#rt::compiler);
    let mut built = code!(<#compiler::Options as ::core::default::Default>::default());

    let strings = |all: &[String]| Vec::from_iter(all.iter().map(|text| code!(#text.into())));
    let targets = options.targets.iter();
    let targets = targets.map(|target| variant!(compiler, target, Target::{Spirv, Wgsl, Bytecode}));
    let entry_points = options.entry_points.iter().map(|EntryRequest { name, stage, .. }| {
        let stage = stage.map(|stage| ident(stage.identifier()));
        let stage = optional(stage.map(|stage| code!(#compiler::Stage::#stage)));
        code!(#compiler::EntryRequest::new(#name, #stage))
    });
    let instances =
        options.instances.iter().map(|Instance { entry_point, name, arguments, .. }| {
            let arguments = strings(arguments);
            code!(#compiler::Instance::new(#name, #entry_point, ::std::vec![#(#arguments),*]))
        });
    let defines = options.defines.iter().map(|(name, value)| code!((#name.into(), #value.into())));
    let include_dirs = Vec::from_iter(options.include_dirs.iter().map(|folder| relative(folder)));
    let shifts =
        options.binding_shifts.iter().map(|&BindingShift { class, shift, space, .. }| {
            let class = variant!(compiler, class, RegisterClass::{Writable, ConstantBuffer, ReadOnly, Sampler, Constant});
            let space = optional(space.map(|space| code!(#space)));
            code!(#compiler::BindingShift::new(#class, #shift, #space))
        });
    let lists = [
        (code!(with_binding_shifts), shifts.collect()),
        (code!(with_targets), targets.collect()),
        (code!(with_entry_points), entry_points.collect()),
        (code!(with_instances), instances.collect()),
        (code!(with_defines), defines.collect()),
        (code!(with_optional_macros), strings(&options.optional_macros)),
        (code!(with_include_dirs), strings(&include_dirs)),
        (code!(with_listed_types), strings(&options.listed_types)),
        (code!(with_conformances), strings(&options.conformances)),
        (code!(with_type_arguments), strings(&options.type_arguments)),
        (code!(with_disabled_warnings), strings(&options.disabled_warnings)),
        (code!(with_denied_warnings), strings(&options.denied_warnings)),
    ];
    for (setter, items) in lists {
        if !items.is_empty() {
            built.push(code!(.#setter(::std::vec![#(#items),*])));
        }
    }

    if options.profile == Profile::WebGpu {
        built.push(code!(.with_profile(#compiler::Profile::WebGpu)));
    }
    if options.scalar_layout {
        built.push(code!(.with_scalar_layout(true)));
    }
    if options.buffer_layout != BufferLayout::default() {
        let layout =
            variant!(compiler, options.buffer_layout, BufferLayout::{Vulkan, OpenGl, Direct3d, C});
        built.push(code!(.with_buffer_layout(#layout)));
    }
    if options.add_logging_code {
        built.push(code!(.with_add_logging_code(true)));
    }
    if options.mark_finite_loops {
        built.push(code!(.with_mark_finite_loops(true)));
    }
    if options.invert_y {
        built.push(code!(.with_invert_y(true)));
    }
    if options.disable_short_circuit {
        built.push(code!(.with_disable_short_circuit(true)));
    }
    if let Some(language) = options.language {
        let language = variant!(compiler, language, Language::{Slang, Hlsl});
        built.push(code!(.with_language(::core::option::Option::Some(#language))));
    }
    if let Some(version) = options.language_version {
        let version =
            variant!(compiler, version, LanguageVersion::{Slang2018, Slang2025, Slang2026});
        built.push(code!(.with_language_version(::core::option::Option::Some(#version))));
    }
    if options.float_mode == FloatMode::Precise {
        built.push(code!(.with_float_mode(#compiler::FloatMode::Precise)));
    }
    if options.matrix_order == MatrixOrder::RowMajor {
        built.push(code!(.with_matrix_order(#compiler::MatrixOrder::RowMajor)));
    }
    if let Some(Provenance { package, main_key, .. }) = &options.provenance {
        let provenance = code!(#compiler::Provenance::new(#package, #main_key));
        built.push(code!(.with_provenance(::core::option::Option::Some(#provenance))));
    }
    if options.block_layouts != BlockLayouts::default() {
        let bytes = Literal::byte_string(&options.block_layouts.encode());
        let layouts = code!(#compiler::reflect::BlockLayouts::decode(#bytes));
        built.push(code!(.with_block_layouts(#layouts.expect("the macro wrote the bytes"))));
    }
    built
}
