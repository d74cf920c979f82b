//! One Rust type for a library's struct, enum or parameter block, in every module that meets it.
//!
//! Each has a hidden name, made from where it is declared and how it is laid out. A module that
//! finds this name among those of its imports uses their type, and generates none.

use std::collections::BTreeMap;

use inslang_compiler::reflect::{self, Declaration};
use inslang_compiler::{Location, Origin};
use proc_macro2::Ident;
use quote::format_ident;

use super::bindings::{FieldSet, FieldType, HostBinding};
use super::types::{HostType, Types};
use crate::link::{Library, fingerprint};

#[derive(Default)]
pub struct Sharing {
    /// By hidden name. A module passes on all that it has, for the importers of its importers.
    pub types: BTreeMap<Ident, SharedType>,
}

pub struct SharedType {
    /// In the module that generates it.
    pub name: Ident,
    /// The index of the import that has it; `None` if it is generated here.
    pub import: Option<usize>,
    /// Whether this module's own items mention it.
    pub is_used: bool,
}

/// What tells a type from all others.
pub struct Identity {
    hidden: Ident,
    may_be_imported: bool,
}

impl Sharing {
    pub fn new(libraries: &[Library]) -> Self {
        let mut types = BTreeMap::new();
        for (import, library) in libraries.iter().enumerate() {
            for (hidden, name) in library.types.iter().cloned() {
                types.entry(hidden).or_insert(SharedType {
                    name,
                    import: Some(import),
                    is_used: false,
                });
            }
        }
        Self { types }
    }

    /// The hidden name of an import's type, or else the one that `declare` gives to a new one.
    pub fn name(&mut self, identity: Identity, declare: impl FnOnce() -> Ident) -> Ident {
        let known = self.types.get_mut(&identity.hidden);
        if let Some(known) = known.filter(|it| identity.may_be_imported && it.import.is_some()) {
            known.is_used = true;
            return identity.hidden;
        }
        let name = declare();
        self.types.entry(identity.hidden).or_insert(SharedType {
            name: name.clone(),
            import: None,
            is_used: true,
        });
        name
    }

    /// Takes what [`Self::name`] gave.
    pub fn is_imported(&self, name: &Ident) -> bool {
        self.types.contains_key(name)
    }
}

impl Identity {
    fn new(location: Option<&Location>, shape: &str) -> Self {
        // A binary module has relative paths.
        let place = location.map(|at| (at.file.file_name(), at.line));
        let hidden = format_ident!("__Type{:016x}", fingerprint(&(place, shape)));
        Self { hidden, may_be_imported: location.is_none_or(|at| at.origin == Origin::Module) }
    }

    pub fn of_enum(it: &reflect::Enum) -> Self {
        let cases: Vec<_> = it.cases.iter().map(|(case, value)| (&case.name, value)).collect();
        let Declaration { name, location, .. } = &it.declaration;
        Self::new(location.as_ref(), &format!("{name} {:?} {cases:?}", it.scalar))
    }
}

pub struct Shapes<'a> {
    module: &'a reflect::Module,
    /// The hidden name of each struct so far. One only holds those before it.
    structs: Vec<Ident>,
}

impl<'a> Shapes<'a> {
    /// Also gives the identity of each struct.
    pub fn new(module: &'a reflect::Module, types: &Types) -> (Self, Vec<Identity>) {
        let (mut shapes, mut identities) = (Self { module, structs: Vec::new() }, Vec::new());
        for it in &types.structs {
            let mut text = format!("{} {}", it.full_name, it.size);
            let fields =
                it.fields.iter().map(|field| (&*field.declaration.name, field.offset, &field.ty));
            let tail = it.tail.iter().map(|(element, offset)| ("", *offset, element));
            let alternatives = it.alternatives.iter().flatten().map(|(id, ty)| ("|", *id, ty));
            for (name, number, ty) in fields.chain(tail).chain(alternatives) {
                text += &format!(" {name} {number} {}", shapes.of_type(ty));
            }
            // Only its fields say where a struct of vertex inputs comes from.
            let declaration = it.fields.first().map_or(&it.declaration, |field| &field.declaration);
            let identity = identities.push_mut(Identity::new(declaration.location.as_ref(), &text));
            shapes.structs.push(identity.hidden.clone());
        }
        (shapes, identities)
    }

    pub fn of_block(
        &self,
        block: &reflect::Block,
        members: &FieldSet,
        bindings: &[HostBinding],
    ) -> Identity {
        let mut text = format!("{:?}", block.path);
        for &index in &block.bindings {
            let reflect::Binding { binding, kind, visibility, .. } = &self.module.bindings[index];
            text += &format!(
                " {} {binding} {:?} {visibility:?}",
                bindings[index].name, bindings[index].count
            );
            match kind {
                reflect::BindingKind::Uniform(_) => {}
                reflect::BindingKind::Storage { writable, .. } => text += &writable.to_string(),
                other => text += &format!("{other:?}"),
            }
        }
        for member in &members.fields {
            use FieldType::{Buffer, TailBuffer, Uniform, Value};
            if let Uniform(ty) | Buffer(ty) | TailBuffer(ty) | Value(ty) = &member.ty {
                text += &self.of_type(ty);
            }
        }
        Identity::new(block.declaration.location.as_ref(), &text)
    }

    fn of_type(&self, ty: &HostType) -> String {
        match ty {
            HostType::Struct(index) => self.structs[*index].to_string(),
            HostType::Enum(index, _) => {
                Identity::of_enum(&self.module.enums[*index]).hidden.to_string()
            }
            HostType::Array(element, len) => format!("[{}; {len}]", self.of_type(element)),
            HostType::PaddedArray { element, len, padding } => {
                format!("[{} {padding}; {len}]", self.of_type(element))
            }
            plain => format!("{plain:?}"),
        }
    }
}
