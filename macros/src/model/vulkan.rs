//! The interface of a module with `#[target(vulkan)]`, in Rust's terms.

use std::collections::BTreeMap;

use inslang_compiler::reflect::{
    self, Contents, Count, DescriptorType, RayStorage, Role, Shape, Stages,
};
use inslang_compiler::{Scalar, Stage};
use inslang_options::Options;
use proc_macro2::Ident;

use super::bindings::{FieldType, has_tail, storage_type};
use super::names::{Scope, camel_case, screaming_case, snake_case};
use super::types::{HostType, Types};
use crate::report::Reporter;

#[derive(Default)]
pub struct Interface {
    pub bindings: Vec<Binding>,
    /// For each binding of the reflection, its index in `bindings`.
    places: Vec<usize>,
    /// For each entry point, the names by which its module offers types.
    pub aliases: Vec<Vec<(&'static str, HostType)>>,
    /// By index, what the pointers and handles lead to. A `void*` and a texture lead to no type.
    pub referents: BTreeMap<usize, HostType>,
}

pub struct Binding {
    pub name: String,
    pub constant: Ident,
    /// An index into the reflection's bindings.
    pub source: usize,
    pub count: Option<u32>,
    pub stages: Stages,
}

impl Interface {
    pub fn new(
        module: &reflect::Module,
        options: &Options,
        types: &mut Types,
        reporter: &mut Reporter,
    ) -> Self {
        let mut interface = Self::default();
        interface.add_bindings(module, options);
        let mut builder = Builder { module, types, reporter, gathered: Vec::new() };
        for binding in module.bindings.iter().filter(|binding| binding.role != Role::EntryUniforms)
        {
            builder.contents_of(binding, "Global");
        }
        for constant in module.push_constants.iter().chain(&module.shader_records) {
            if constant.role == Role::Declared {
                builder.value(&constant.ty, constant.role, "");
            }
        }
        interface.aliases =
            module.entry_points.iter().map(|entry| builder.aliases(entry)).collect();
        interface.referents = builder.referents();
        builder.name_gathered_structs();
        interface
    }

    fn add_bindings(&mut self, module: &reflect::Module, options: &Options) {
        let mut scope = Scope::default();
        for (source, binding) in module.bindings.iter().enumerate() {
            // Textures of all shapes share a heap.
            let name = name_of(module, binding);
            let is_same_heap = |known: &Binding| binding.role == Role::Heap && known.name == name;
            let place = self.bindings.iter().position(is_same_heap).unwrap_or_else(|| {
                let count = match binding.count {
                    Count::One => Some(1),
                    Count::Fixed(len) => Some(len),
                    Count::Unbounded => options.array_len(&binding.declaration.name),
                };
                let constant = screaming_case(&name);
                let constant = scope
                    .invent(&constant, &format!("{constant}_{}_{}", binding.set, binding.binding));
                self.bindings.push(Binding {
                    name: name.clone(),
                    constant,
                    source,
                    count,
                    stages: Stages::NONE,
                });
                self.bindings.len() - 1
            });
            self.bindings[place].stages = self.bindings[place].stages.union(binding.visibility);
            self.places.push(place);
        }
    }

    /// What an entry point uses, with all that shares a block or a heap's set with it. Those sets then
    /// have one layout for all entry points.
    pub fn bindings_of(
        &self,
        module: &reflect::Module,
        entry: &reflect::EntryPoint,
    ) -> Vec<&Binding> {
        let is_used = |binding: &&Binding| {
            let own = &module.bindings[binding.source];
            entry.bindings.iter().any(|&index| {
                let used = &module.bindings[index];
                let is_heap_beside =
                    (used.role, own.role, used.set) == (Role::Heap, Role::Heap, own.set);
                self.bindings[self.places[index]].source == binding.source
                    || used.block.is_some() && used.block == own.block
                    || is_heap_beside
            })
        };
        self.bindings.iter().filter(is_used).collect()
    }
}

fn name_of(module: &reflect::Module, binding: &reflect::Binding) -> String {
    let own = match binding.role {
        Role::LooseUniforms => "global_uniforms".into(),
        Role::EntryUniforms => "uniforms".into(),
        Role::Heap => {
            let owner = binding.path.join(".");
            let owner = owner.strip_prefix("descriptor_").unwrap_or(&owner);
            format!("{}_{owner}", snake_case(binding.descriptor.identifier()))
        }
        _ => binding.path.join("."),
    };
    match binding.entry_point {
        Some(index) => format!("{}.{own}", module.entry_points[index].declaration.name),
        None => own,
    }
}

/// Adds the structs of all that crosses to the host.
struct Builder<'a, 'r> {
    module: &'a reflect::Module,
    types: &'a mut Types,
    reporter: &'a mut Reporter<'r>,
    /// The structs in which the compiler has gathered uniforms, with the names of their owners.
    gathered: Vec<(usize, String)>,
}

impl Builder<'_, '_> {
    fn value(&mut self, ty: &reflect::Type, role: Role, owner: &str) -> HostType {
        let host = self.types.host_type(ty, self.reporter);
        if let (Role::LooseUniforms | Role::EntryUniforms, &HostType::Struct(index)) = (role, &host)
        {
            self.gathered.push((index, camel_case(owner)));
        }
        host
    }

    fn contents_of(&mut self, binding: &reflect::Binding, owner: &str) -> Option<HostType> {
        match binding.contents.as_ref()? {
            Contents::Whole(ty) if binding.descriptor == DescriptorType::UniformBuffer => {
                Some(self.value(ty, binding.role, owner))
            }
            contents => self.element(contents),
        }
    }

    /// What a buffer, or the memory behind a pointer, is an array of.
    fn element(&mut self, contents: &Contents) -> Option<HostType> {
        let whole = contents.ty().filter(|ty| has_tail(ty)).cloned().map(Contents::Whole);
        match storage_type(whole.as_ref().unwrap_or(contents), self.types, self.reporter) {
            FieldType::Buffer(ty) | FieldType::TailBuffer(ty) => Some(ty),
            _ => None,
        }
    }

    fn aliases(&mut self, entry: &reflect::EntryPoint) -> Vec<(&'static str, HostType)> {
        let (module, name, mut aliases) = (self.module, &entry.declaration.name, Vec::new());
        let values = [
            ("PushConstants", entry.push_constant.map(|index| &module.push_constants[index])),
            ("ShaderRecord", entry.shader_record.map(|index| &module.shader_records[index])),
        ];
        for (alias, value) in values {
            aliases.extend(value.map(|value| (alias, self.value(&value.ty, value.role, name))));
        }
        for binding in entry.bindings.iter().map(|&index| &module.bindings[index]) {
            if binding.role == Role::EntryUniforms {
                aliases.extend(self.contents_of(binding, name).map(|ty| ("Uniforms", ty)));
            }
        }
        for data in &entry.ray_data {
            let Some(ty) = &data.ty else { continue };
            match data.storage {
                RayStorage::IncomingPayload | RayStorage::IncomingCallable => {
                    aliases.push(("Payload", self.value(ty, Role::Declared, name)));
                }
                RayStorage::Payload | RayStorage::Callable => {
                    drop(self.value(ty, Role::Declared, name))
                }
                RayStorage::Attributes => {}
            }
        }
        let is_wide = |input: &&reflect::Varying| matches!(input.scalar, Scalar::I64 | Scalar::U64);
        for input in entry.inputs.iter().filter(is_wide).filter(|_| entry.stage == Stage::Vertex) {
            let message =
                "no vertex format has 64-bit integers; take a `uint2`, and join its halves";
            self.reporter.error(input.declaration.location.as_ref(), message.into(), None);
        }
        aliases
    }

    /// Each referent may bring further ones.
    fn referents(&mut self) -> BTreeMap<usize, HostType> {
        let (mut seen, mut referents) = (Vec::new(), BTreeMap::new());
        while let Some(&index) = self.types.referents.iter().find(|index| !seen.contains(*index)) {
            seen.push(index);
            let referent = &self.module.referents[index];
            let ty = match &referent.contents {
                Some(Contents::Whole(ty))
                    if referent.descriptor == Some(DescriptorType::UniformBuffer) =>
                {
                    Some(self.types.host_type(ty, self.reporter))
                }
                Some(contents) => self.element(contents),
                None => None,
            };
            referents.extend(ty.map(|ty| (index, ty)));
        }
        referents
    }

    /// The shader's own structs keep their names.
    fn name_gathered_structs(self) {
        let structs = &mut self.types.structs;
        for (index, owner) in self.gathered {
            let mut name = format!("{owner}Uniforms");
            while structs
                .iter()
                .enumerate()
                .any(|(at, other)| at != index && camel_case(&other.full_name) == name)
            {
                name.insert_str(0, "Loose");
            }
            structs[index].declaration.name = name.clone();
            structs[index].full_name = name;
        }
    }
}

/// The scalars of a type in their order, such as `3 float, 1 uint`.
pub fn contents_of(ty: Option<&reflect::Type>) -> String {
    let mut runs = Vec::new();
    ty.into_iter().for_each(|ty| add_runs(ty, &mut runs));
    Vec::from_iter(runs.iter().map(|(count, what)| format!("{count} {what}"))).join(", ")
}

fn add_runs(ty: &reflect::Type, runs: &mut Vec<(u32, String)>) {
    let (count, what) = match ty.shape {
        Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => (1, scalar.name().into()),
        Shape::Vector(scalar, len) => (len, scalar.name().into()),
        Shape::Matrix { scalar, rows, columns, .. } => (rows * columns, scalar.name().into()),
        Shape::Array { ref element, len, .. } => {
            let mut inner = Vec::new();
            add_runs(element, &mut inner);
            match &inner[..] {
                [(count, what)] => (count * len.unwrap_or(0), what.clone()),
                _ => (len.unwrap_or(0), format!("({})", contents_of(Some(element)))),
            }
        }
        Shape::Struct(ref structure) => {
            return structure.fields.iter().for_each(|field| add_runs(&field.ty, runs));
        }
        Shape::Pointer(_) => (1, "pointer".into()),
        _ => (ty.size / 4, "uint".into()),
    };
    match runs.last_mut() {
        Some((total, last)) if *last == what => *total += count,
        _ => runs.push((count, what)),
    }
}
