//! Reflection as Rust types and names. Whatever Rust cannot express is reported here, so that
//! generating the items cannot fail.

pub mod bindings;
pub mod generic;
pub mod glam;
pub mod key;
pub mod names;
mod shaped;
pub mod shared_vertex;
pub mod sharing;
pub mod types;
mod versions;
pub mod vertex;
pub mod vulkan;

use inslang_compiler::Stage;
use inslang_compiler::reflect::{self, Declaration, Layout, Shape};
use inslang_options::Options;
use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;

use crate::fingerprint::fingerprint;
use crate::input::library::Library;
use crate::permute::Permuted;
use crate::report::Reporter;
use bindings::{Field, FieldSet, HostBinding, name_fields};
use generic::Generics;
use key::Key;
use names::{Qualifier, Scope, camel_case, screaming_case, snake_case};
use shared_vertex::SharedVertices;
use sharing::{Shapes, Sharing, TypeName};
use types::{HostType, StructNames, Types};
use vertex::VertexBuffer;

/// A module in Rust's terms. Each list is parallel to the reflection's list of that name.
pub struct Model<'a> {
    pub module: &'a reflect::Module,
    /// With permutations, the reflection has every version of each entry point.
    pub permuted: Option<Permuted<'a>>,
    pub key: Option<Key>,
    pub types: Types,
    pub structs: Vec<StructNames>,
    pub enums: Vec<Enum>,
    pub bindings: Vec<HostBinding>,
    pub blocks: Vec<Block>,
    /// One for each Rust module, which the first entry points of the reflection have.
    pub entry_points: Vec<EntryPoint>,
    /// One for each entry point of the reflection.
    pub versions: Vec<Version>,
    /// The entry points that stay generic in Rust, if `#[types]` lists any types.
    pub generics: Option<Generics>,
    pub callables: Vec<Callable>,
    /// The fields of the `Constants` struct.
    pub specialization_constants: Vec<Ident>,
    pub constants: Vec<Constant>,
    /// The fields of the module's own `Bindings`.
    pub shared_fields: Vec<Field>,
    pub shared_names: Vec<Ident>,
    /// The name of that struct.
    pub shared_bindings: Ident,
    /// The name of the struct of specialization constants, if there are any.
    pub constants_struct: Option<Ident>,
    /// Types and modules share one namespace in Rust, and constants have another.
    pub type_scope: Scope,
    pub value_scope: Scope,
    pub sharing: Sharing,
    pub vertices: SharedVertices<'a>,
    /// Under the Vulkan profile, this takes the place of `bindings` and `blocks`.
    pub vulkan: Option<vulkan::Interface>,
}

pub struct Enum {
    pub name: TypeName,
    pub cases: Vec<Ident>,
}

pub struct Constant {
    pub name: Ident,
    /// `None` for a string.
    pub ty: Option<HostType>,
}

pub struct Callable {
    pub name: Ident,
    pub params: Vec<(Ident, HostType)>,
    pub result: Option<HostType>,
}

pub struct Block {
    /// An imported block too has a module of its own here, since the group index may differ.
    pub name: TypeName,
    /// What tells the block from all others at run time, unless it is imported.
    pub id: u64,
    pub members: FieldSet,
    pub member_names: Vec<Ident>,
}

pub struct EntryPoint {
    pub name: Ident,
    pub field_names: Vec<Ident>,
    /// For each field, its index in [`Model::shared_fields`].
    pub shared_places: Vec<usize>,
}

/// What an entry point is given. All of its versions have the same fields and slots.
pub struct Version {
    pub bindings: FieldSet,
    pub vertex_buffers: Vec<VertexBuffer>,
}

impl<'a> Model<'a> {
    /// Decides on the types and names of a module. `binary` is the identity of the module's own
    /// binary form.
    pub fn new(
        module: &'a reflect::Module,
        permuted: Option<Permuted<'a>>,
        binary: Option<u64>,
        options: &Options,
        libraries: &[Library],
        reporter: &mut Reporter,
    ) -> Self {
        let mut types = Types::new(options.glam);
        let vertices =
            SharedVertices::new(Shapes::new(module, binary, &types), options.compiler.matrix_order);
        let is_for_wgpu = !options.is_for_vulkan();
        let bindings = module
            .bindings
            .iter()
            .filter(|_| is_for_wgpu)
            .map(|binding| HostBinding::new(binding, options, &mut types, reporter));
        let mut model = Self {
            module,
            permuted,
            key: None,
            bindings: bindings.collect(),
            types,
            structs: Vec::new(),
            enums: Vec::new(),
            blocks: Vec::new(),
            entry_points: Vec::new(),
            versions: Vec::new(),
            generics: None,
            callables: Vec::new(),
            specialization_constants: Vec::new(),
            constants: Vec::new(),
            shared_fields: Vec::new(),
            shared_names: Vec::new(),
            shared_bindings: names::ident("Bindings"),
            constants_struct: None,
            type_scope: Scope::default(),
            value_scope: Scope::default(),
            sharing: Sharing::new(libraries),
            vertices,
            vulkan: None,
        };
        for public in &module.public_structs {
            if let HostType::Struct(index) = model.types.structure(public, reporter)
                && public.layout == Layout::Std430
            {
                model.vertices.offer(index, &model.types.structs[index]);
            }
        }
        model.add_entry_points(options, reporter);
        // Types that differ between permutations would also clash by name.
        if model.permuted.is_some() && reporter.has_errors() {
            return model;
        }
        model.add_callables(reporter);
        model.add_constants(reporter);
        if !is_for_wgpu {
            model.vulkan =
                Some(vulkan::Interface::new(module, options, &mut model.types, reporter));
        }
        let shapes = Shapes::new(module, binary, &model.types);
        if is_for_wgpu {
            model.add_blocks(&shapes, reporter);
        }
        model.name_types(shapes, reporter);
        model.shared_bindings = model.type_scope.invent("Bindings", "ModuleBindings");
        if !model.specialization_constants.is_empty() {
            let name = model.type_scope.invent("Constants", "SpecializationConstants");
            model.constants_struct = Some(name);
        }
        model.generics = Generics::new(&mut model, options, reporter);
        model.name_imported_types();
        model.name_shared_vertices();
        if let Some(permutations) = &options.permutations {
            model.key = Some(model.name_key(&permutations.switches, reporter));
        }
        check_array_lens(module, options, reporter);
        model
    }

    /// The number of entry points that have a Rust module. Any others are further versions of them.
    fn entry_point_count(&self) -> usize {
        self.permuted.as_ref().map_or(self.module.entry_points.len(), |all| all.versions.len())
    }

    /// The distinct versions of an entry point, of which it is the first itself.
    pub fn versions_of(&self, entry: usize) -> Vec<usize> {
        self.permuted.as_ref().map_or(vec![entry], |permuted| permuted.distinct_versions(entry))
    }

    fn add_entry_points(&mut self, options: &Options, reporter: &mut Reporter) {
        let count = self.entry_point_count();
        let (module, types) = (self.module, &mut self.types);
        let sets = module.entry_points.iter();
        let mut sets: Vec<_> = sets
            .map(|entry| match options.is_for_vulkan() {
                true => FieldSet::default(),
                false => FieldSet::of_entry(entry, module, &self.bindings, types, reporter),
            })
            .collect();
        let mut applied = vec![false; options.vertex_buffers.len()];
        let from =
            &mut vertex::Sources { types, shared: &mut self.vertices, sharing: &self.sharing };
        let mut buffers =
            Vec::from_iter(module.entry_points.iter().map(|entry| match entry.stage {
                Stage::Vertex => {
                    vertex::buffers(entry, &options.vertex_buffers, &mut applied, from, reporter)
                }
                _ => Vec::new(),
            }));
        if let Some(permuted) = &self.permuted {
            versions::unite_fields(permuted, &mut sets, reporter);
            versions::unite_buffers(permuted, &mut buffers, reporter);
        }
        // The instances for listed types take only their generic `Bindings`.
        let (first, nothing) = (module.entry_points[..count].iter(), FieldSet::default());
        let shared = first.zip(&sets).map(|(entry, set)| {
            (&*entry.declaration.name, if entry.listed.is_some() { &nothing } else { set })
        });
        let (shared_fields, places) = bindings::unite(&shared.collect::<Vec<_>>());

        for ((entry, bindings), shared_places) in module.entry_points.iter().zip(&sets).zip(places)
        {
            if entry.stage.traces_rays() && self.permuted.is_some() {
                let message =
                    "a ray-tracing pipeline has no permutations; move it to another module";
                reporter.error(entry.declaration.location.as_ref(), message.into(), None);
            }
            let name = match entry.listed {
                Some(_) => format_ident!("__instance{}", self.entry_points.len()),
                None => declare(&mut self.type_scope, snake_case, &entry.declaration, reporter),
            };
            let field_names = name_fields(&bindings.fields, reporter);
            self.entry_points.push(EntryPoint { name, field_names, shared_places });
        }
        let inputs = sets.into_iter().zip(buffers);
        self.versions
            .extend(inputs.map(|(bindings, vertex_buffers)| Version { bindings, vertex_buffers }));
        for (option, _) in
            options.vertex_buffers.iter().zip(applied).filter(|(_, applied)| !applied)
        {
            let name = &option.name;
            let message = match (option.is_struct, option.inputs.is_empty()) {
                (true, true) => format!("no vertex shader takes a struct named `{name}`"),
                (true, false) => format!("no vertex shader takes a `{name}` with these fields"),
                (false, _) => format!("no vertex shader has all the inputs of `{name}`"),
            };
            reporter.error_at(name.span(), message);
        }
        // A clash within one entry point would be reported a second time here.
        if !reporter.has_errors() {
            self.shared_names = name_fields(&shared_fields, reporter);
        }
        self.shared_fields = shared_fields;
    }

    fn add_callables(&mut self, reporter: &mut Reporter) {
        let qualifier =
            Qualifier::new(self.module.callables.iter().map(|callable| &callable.declaration));
        for callable in &self.module.callables {
            let (declaration, mut scope) =
                (qualifier.qualify(&callable.declaration), Scope::default());
            let name = declare(&mut self.value_scope, snake_case, &declaration, reporter);
            let params = callable.params.iter().map(|reflect::Parameter { field, .. }| {
                let name = declare(&mut scope, snake_case, &field.declaration, reporter);
                (name, self.types.host_type(&field.ty, reporter))
            });
            let params = params.collect();
            let result =
                callable.result.as_ref().map(|field| self.types.host_type(&field.ty, reporter));
            self.callables.push(Callable { name, params, result });
        }
    }

    fn add_blocks(&mut self, shapes: &Shapes, reporter: &mut Reporter) {
        for block in &self.module.blocks {
            let members = FieldSet::of_block(block, self.module, &self.bindings);
            let mut path = block.path.clone();
            // Entry points may each have a parameter of this name.
            let owner =
                block.bindings.first().and_then(|&index| self.module.bindings[index].entry_point);
            if let Some(owner) = owner {
                path.insert(0, self.module.entry_points[owner].declaration.name.clone());
            }
            let declaration = block.declaration.renamed(path.join("."));
            let identity = shapes.of_block(block, &members, &self.bindings);
            let id = fingerprint(&(&identity.hidden, &declaration.name));
            let name = self.sharing.name(identity, || {
                declare(&mut self.type_scope, snake_case, &declaration, reporter)
            });
            let member_names = name_fields(&members.fields, reporter);
            self.blocks.push(Block { name, id, members, member_names });
        }
    }

    fn name_types(&mut self, shapes: Shapes, reporter: &mut Reporter) {
        let enums = self.module.enums.iter().map(|enumeration| &enumeration.declaration);
        let qualifier = Qualifier::new(
            self.types.structs.iter().map(|structure| &structure.declaration).chain(enums),
        );
        for enumeration in &self.module.enums {
            let declaration = qualifier.qualify(&enumeration.declaration);
            let name = self.sharing.name(shapes.of_enum(enumeration), || {
                // The constructor of a tuple struct is a value too.
                declare(&mut self.value_scope, camel_case, &declaration, reporter);
                declare(&mut self.type_scope, camel_case, &declaration, reporter)
            });
            let mut scope = Scope::default();
            let cases = enumeration
                .cases
                .iter()
                .map(|(case, _)| declare(&mut scope, screaming_case, case, reporter));
            self.enums.push(Enum { name, cases: cases.collect() });
        }
        self.structs = self.types.name_all(
            &qualifier,
            &mut self.type_scope,
            (&mut self.sharing, shapes.structs),
            reporter,
        );
    }

    /// Takes a name for each type of an import that the items mention, once all others are taken. It
    /// is the type's own if that is free.
    fn name_imported_types(&mut self) {
        let (types, values) = (&mut self.type_scope, &mut self.value_scope);
        for TypeName { ident, imported } in self.blocks.iter_mut().map(|block| &mut block.name) {
            if imported.is_some() {
                let name = ident.unraw().to_string();
                *ident = types.invent(&name, &format!("imported_{name}"));
            }
        }
        let structs = self.structs.iter_mut().map(|structure| (&mut structure.name, false));
        let enums = self.enums.iter_mut().map(|enumeration| (&mut enumeration.name, true));
        let mut all =
            Vec::from_iter(structs.chain(enums).filter(|(name, _)| name.imported.is_some()));
        all.sort_by_key(|(name, _)| name.imported.clone());
        for (TypeName { ident, .. }, has_constructor) in all {
            let (name, otherwise) = (ident.to_string(), format!("Imported{ident}"));
            let is_free = !has_constructor || values.try_take(ident);
            *ident = types.invent(if is_free { &name } else { &otherwise }, &otherwise);
        }
    }

    fn add_constants(&mut self, reporter: &mut Reporter) {
        let mut scope = Scope::default();
        for constant in &self.module.specialization_constants {
            self.specialization_constants.push(declare(
                &mut scope,
                snake_case,
                &constant.declaration,
                reporter,
            ));
        }

        let qualifier =
            Qualifier::new(self.module.constants.iter().map(|constant| &constant.declaration));
        for constant in &self.module.constants {
            let declaration = qualifier.qualify(&constant.declaration);
            self.constants.push(Constant {
                name: declare(&mut self.value_scope, screaming_case, &declaration, reporter),
                ty: constant.ty.as_ref().map(|ty| constant_type(ty, &mut self.types, reporter)),
            });
        }
    }
}

fn declare(
    scope: &mut Scope,
    case: fn(&str) -> String,
    declaration: &Declaration,
    reporter: &mut Reporter,
) -> Ident {
    scope.declare(
        &case(&declaration.name),
        &declaration.name,
        declaration.location.as_ref(),
        reporter,
    )
}

/// A constant lies in no buffer, so its arrays need no padding.
fn constant_type(ty: &reflect::Type, types: &mut Types, reporter: &mut Reporter) -> HostType {
    match &ty.shape {
        Shape::Array { element, len, .. } => {
            HostType::Array(Box::new(constant_type(element, types, reporter)), len.unwrap_or(0))
        }
        Shape::Struct(structure) => {
            types.existing(structure).unwrap_or_else(|| types.structure(structure, reporter))
        }
        _ => types.host_type(ty, reporter),
    }
}

fn check_array_lens(module: &reflect::Module, options: &Options, reporter: &mut Reporter) {
    let unbounded =
        module.bindings.iter().filter(|binding| binding.count == reflect::Count::Unbounded);
    for (name, _) in &options.array_lens {
        if !unbounded.clone().any(|binding| *name == binding.declaration.name) {
            reporter
                .error_at(name.span(), format!("the module has no unbounded array named `{name}`"));
        }
    }
}
