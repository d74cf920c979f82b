//! The items of a generated module.
//!
//! They use absolute paths, since a shader may declare a `Default` or a `Result` of its own. Their
//! spans are the macro's, so that rustc does not lint them.

mod aliases;
mod attributes;
mod bindings;
mod callable;
mod definitions;
mod derives;
mod entry;
mod fields;
mod generic;
mod mesh;
mod permutations;
mod prose;
mod shared_vertex;
mod sharing;
mod structs;
mod table;
mod traits;
mod types;
mod values;
mod varyings;
mod vulkan;

use inslang_compiler::reflect::Declaration;
use inslang_options::Options;
use proc_macro2::Ident;

use crate::blobs::Blobs;
use crate::code::{Code, ToCode, code};
use crate::editor::is_editor;
use crate::host::Host;
use crate::model::Model;
use aliases::Aliases;
pub use definitions::{place_names, unlisted};
use derives::Derive;
pub use derives::insert_derives;
pub use prose::as_prose;
pub use sharing::import_alias;

struct Generator<'a> {
    /// The path of the `inslang` crate.
    rt: &'a Code,
    host: Host,
    blobs: &'a Blobs,
    model: Model<'a>,
    derives: Vec<Derive>,
    attribute_types: Vec<attributes::AttributeType>,
    /// There are none where something reads types as they are written: an editor, or a derive.
    aliases: Option<Aliases>,
}

/// Where an item stands, which decides how it names the module's types.
#[derive(Clone, Copy)]
enum Place {
    Module,
    /// The module of an entry point or of a block.
    Inner,
}

/// The name of the `inslang` crate in every generated module. `$crate` would not survive as text.
pub const RUNTIME: &str = "__inslang";

/// Generates a module's items. It also gives the hidden and the ordinary name of each type that
/// importers reuse.
pub fn module<'a>(
    rt: &'a Code,
    host: Host,
    blobs: &'a Blobs,
    mut model: Model<'a>,
    options: &'a Options,
) -> (Code, Vec<(Ident, Ident)>) {
    let table_name = model.value_scope.invent("BINDINGS", "MODULE_BINDINGS");
    let derives = Derive::all(&options.derives);
    let aliases = if is_editor() || !derives.is_empty() { None } else { Some(Aliases::default()) };
    let mut generator =
        Generator { rt, host, blobs, model, derives, attribute_types: Vec::new(), aliases };

    let module = generator.model.module;
    let mut items = Code::default();
    items.extend((0..module.enums.len()).map(|index| generator.enumeration(index)));
    items.extend((0..generator.model.structs.len()).map(|index| generator.structure(index)));
    items.push(generator.size_check());
    items.extend((0..module.constants.len()).map(|index| generator.constant(index)));
    if options.is_for_vulkan() {
        items.push(generator.vulkan_items(&table_name));
    } else {
        items.push(generator.wgpu_items(&table_name));
    }
    items.push(generator.shared_vertices());
    items.push(generator.generics());
    if cfg!(feature = "cpu") {
        items.extend((0..module.callables.len()).map(|index| generator.callable(index)));
    }
    items.push(generator.specialization_constants());
    items.push(generator.module_attributes());
    items.push(generator.attribute_structs());

    let (shared, types) = generator.shared_types();
    items.push(shared);
    items.extend(generator.aliases.map(Aliases::definitions));
    (items, types)
}

impl Generator<'_> {
    /// The blocks, the entry points and their bindings. `table_name` is that of the global ones.
    fn wgpu_items(&mut self, table_name: &Ident) -> Code {
        let (rt, module, mut items) = (self.rt, self.model.module, self.binding_rows());
        items.extend((0..module.blocks.len()).map(|index| self.block(index)));
        items.extend((0..self.model.entry_points.len()).map(|index| self.entry_point(index)));
        items.push(self.key());
        items.push(self.module_bindings());
        // Each permutation numbers the bindings in its own way.
        if self.model.permuted.is_none() {
            let globals = (0..module.bindings.len())
                .filter(|&index| module.bindings[index].entry_point.is_none());
            let table = self.bindings_table(globals, None, Place::Module);
            items.push(code! {
                /// Every global binding, visible to the stages that use it.
                pub const #table_name: &[#rt::table::Binding] = #table;
            });
        }
        items
    }

    /// Keeps these items only if `inslang` has its runtime.
    fn with_runtime(&self, items: Code) -> Code {
        if self.host.has_runtime { items } else { Code::default() }
    }
}

/// The shader's doc comment, or else `fallback`.
fn doc(declaration: &Declaration, fallback: impl FnOnce() -> String) -> Code {
    let text = declaration.doc.as_deref().map_or_else(fallback, as_prose);
    code!(#[doc = #text])
}

/// An integer without a suffix, which fits whatever type is wanted.
fn number(value: impl Into<u64>) -> Code {
    Code::token(value.into())
}

/// An `Option` as an expression.
pub fn optional(value: Option<impl ToCode>) -> Code {
    match value {
        Some(value) => code!(::core::option::Option::Some(#value)),
        None => code!(::core::option::Option::None),
    }
}

/// A type, or an `Option` of it.
fn optional_type(ty: Code, is_optional: bool) -> Code {
    if is_optional { code!(::core::option::Option<#ty>) } else { ty }
}
