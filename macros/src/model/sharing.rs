//! One Rust type for a library's struct, enum or parameter block, in every module that meets it.
//!
//! Each has a hidden name, made from its library, its whole path and how it is laid out. A module
//! that finds this name among those of its imports uses their type, and generates none.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use inslang_compiler::Origin;
use inslang_compiler::reflect::{self, Declaration};
use proc_macro2::Ident;
use quote::format_ident;

use super::bindings::{FieldSet, FieldType, HostBinding};
use super::types::{HostType, Types};
use crate::code::ToCode;
use crate::fingerprint::fingerprint;
use crate::input::library::Library;

#[derive(Default)]
pub struct Sharing {
    /// The types, by their hidden names. A module passes on all that it has, for the importers of
    /// its importers.
    pub types: BTreeMap<Ident, SharedType>,
}

pub struct SharedType {
    /// The type's name in the module that generates it.
    pub name: Ident,
    /// The index of the import that has it; `None` if it is generated here.
    pub import: Option<usize>,
}

/// What a module calls a struct, an enum or a block.
pub struct TypeName {
    pub ident: Ident,
    /// The hidden name, if the type is an import's.
    pub imported: Option<Ident>,
}

impl ToCode for TypeName {
    fn write(&self, text: &mut String) {
        self.ident.write(text);
    }
}

/// What tells a type from all others.
#[derive(Clone)]
pub struct Identity {
    pub hidden: Ident,
    /// The hidden name, made without the identities of binary modules.
    unbound: Ident,
    /// Whether a part comes from a further file. That may be a module of its own, whose identity
    /// only importers learn.
    has_other_file: bool,
    may_be_imported: bool,
}

impl Identity {
    /// The identity of the same struct, where it is aligned for glam's SIMD types.
    pub fn aligned(&self) -> Self {
        let [hidden, unbound] = [&self.hidden, &self.unbound].map(|name| format_ident!("{name}A"));
        Self { hidden, unbound, ..*self }
    }
}

impl Sharing {
    pub fn new(libraries: &[Library]) -> Self {
        let mut types = BTreeMap::new();
        for (import, library) in libraries.iter().enumerate() {
            for (hidden, name) in library.types.iter().cloned() {
                types.entry(hidden).or_insert(SharedType { name, import: Some(import) });
            }
        }
        Self { types }
    }

    /// The name of the type, if an import has it.
    pub fn find(&self, identity: &Identity) -> Option<TypeName> {
        for candidate in [&identity.hidden, &identity.unbound] {
            if let Some(known) = self.types.get(candidate)
                && identity.may_be_imported
                && known.import.is_some()
            {
                let imported = Some(candidate.clone());
                return Some(TypeName { ident: known.name.clone(), imported });
            }
        }
        None
    }

    /// The name of an import's type, or else the one that `declare` gives to a new one.
    pub fn name(&mut self, identity: Identity, declare: impl FnOnce() -> Ident) -> TypeName {
        if let Some(imported) = self.find(&identity) {
            return imported;
        }
        let (name, Identity { hidden, unbound, has_other_file, .. }) = (declare(), identity);
        let hidden_names = if has_other_file { vec![hidden, unbound] } else { vec![hidden] };
        for hidden in hidden_names {
            let own = SharedType { name: name.clone(), import: None };
            self.types.entry(hidden).or_insert(own);
        }
        TypeName { ident: name, imported: None }
    }
}

pub struct Shapes<'a> {
    module: &'a reflect::Module,
    /// The identity of the module's own binary, by which importers know its declarations.
    binary: Option<u64>,
    /// The identity of each struct so far. A struct holds only those before it.
    pub structs: Vec<Identity>,
}

/// A hash of the shape of a type, and the structs and enums that it holds.
#[derive(Default)]
struct Description {
    hasher: DefaultHasher,
    parts: Vec<Identity>,
}

impl Description {
    fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }
}

/// The place that a type has in the struct that holds it.
#[derive(Hash)]
enum Member<'a> {
    Field { name: &'a str, offset: u32 },
    Tail { offset: u32 },
    Alternative { id: u32 },
}

impl<'a> Shapes<'a> {
    pub fn new(module: &'a reflect::Module, binary: Option<u64>, types: &Types) -> Self {
        let mut shapes = Self { module, binary, structs: Vec::new() };
        for structure in &types.structs {
            let mut shape = Description::default();
            shape.add((
                &structure.scopes,
                &structure.full_name,
                structure.size,
                &structure.default,
            ));
            for field in &structure.fields {
                shape.add(Member::Field { name: &field.declaration.name, offset: field.offset });
                shapes.describe(&field.ty, &mut shape);
            }
            if let Some((element, offset)) = &structure.tail {
                shape.add(Member::Tail { offset: *offset });
                shapes.describe(element, &mut shape);
            }
            for (id, ty) in structure.alternatives.iter().flatten() {
                shape.add(Member::Alternative { id: *id });
                shapes.describe(ty, &mut shape);
            }
            // Only its fields say where a struct of vertex inputs comes from.
            let mut declarations = structure.fields.iter().map(|field| &field.declaration);
            let declared = declarations.find(|field| field.location.is_some());
            let declaration = declared.unwrap_or(&structure.declaration);
            shapes.structs.push(shapes.identity(declaration, shape));
        }
        shapes
    }

    fn identity(&self, declaration: &Declaration, shape: Description) -> Identity {
        let (location, Description { hasher, parts }) = (declaration.location.as_ref(), shape);
        let origin = location.map(|at| at.origin);
        // A binary module has relative paths.
        let place = location.map(|at| (at.file.file_name(), at.line));
        let unbound = fingerprint(&(place, hasher.finish()));
        let binary = location.and(declaration.binary.or(self.binary));
        let hidden_parts = Vec::from_iter(parts.iter().map(|part| &part.hidden));
        Identity {
            hidden: format_ident!("__Type{:016x}", fingerprint(&(unbound, binary, hidden_parts))),
            unbound: format_ident!("__Type{unbound:016x}"),
            has_other_file: origin == Some(Origin::File)
                || parts.iter().any(|part| part.has_other_file),
            may_be_imported: matches!(origin, None | Some(Origin::Module)),
        }
    }

    /// The identity of a struct of vertex inputs, from its first field and all that tells its form.
    pub fn of_vertex(&self, first: &Declaration, form: impl Hash) -> Identity {
        let mut shape = Description::default();
        shape.add(form);
        self.identity(first, shape)
    }

    pub fn of_enum(&self, enumeration: &reflect::Enum) -> Identity {
        let cases: Vec<_> =
            enumeration.cases.iter().map(|(case, value)| (&case.name, value)).collect();
        let Declaration { name, scopes, .. } = &enumeration.declaration;
        let mut shape = Description::default();
        shape.add((scopes, name, enumeration.scalar, cases));
        self.identity(&enumeration.declaration, shape)
    }

    pub fn of_block(
        &self,
        block: &reflect::Block,
        members: &FieldSet,
        bindings: &[HostBinding],
    ) -> Identity {
        let mut shape = Description::default();
        shape.add(&block.path);
        for &index in &block.bindings {
            let reflect::Binding { binding, kind, visibility, .. } = &self.module.bindings[index];
            shape.add((&bindings[index].name, binding, bindings[index].count, visibility));
            // What a buffer holds is described below, with the members.
            shape.add(discriminant(kind));
            match kind {
                reflect::BindingKind::Uniform { .. } => {}
                reflect::BindingKind::Storage { writable, .. } => shape.add(writable),
                other => shape.add(other),
            }
        }
        for member in &members.fields {
            use FieldType::{Buffer, Shaped, TailBuffer, Uniform, Value};
            if let Uniform(ty) | Buffer(ty) | TailBuffer(ty) | Shaped(ty, _) | Value(ty) =
                &member.ty
            {
                self.describe(ty, &mut shape);
            }
        }
        self.identity(&block.declaration, shape)
    }

    fn describe(&self, ty: &HostType, shape: &mut Description) {
        shape.add(discriminant(ty));
        // An index means nothing in another module, so a struct or an enum counts by its identity.
        let part = match ty {
            HostType::Struct(index) => self.structs[*index].clone(),
            HostType::Enum(index, _) => self.of_enum(&self.module.enums[*index]),
            HostType::Array(element, len) => {
                shape.add(len);
                return self.describe(element, shape);
            }
            HostType::PaddedArray { element, len, padding } => {
                shape.add((len, padding));
                return self.describe(element, shape);
            }
            // What it leads to may be the struct that holds it.
            HostType::Pointer(_) | HostType::Handle(_) => return,
            plain => return shape.add(plain),
        };
        shape.add(&part.unbound);
        shape.parts.push(part);
    }
}
