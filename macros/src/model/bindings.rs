//! The fields of `Bindings` structs, and where each goes.

use std::collections::BTreeMap;

use inslang_compiler::Scalar;
use inslang_compiler::reflect::{
    self, Binding, BindingKind, Channel, Contents, Count, Declaration, Dimension, Role, SampleType,
    SamplerKind, Shape,
};
use inslang_options::{Options, limits};
use proc_macro2::Ident;

use super::names::{Scope, snake_case};
use super::shaped::{self, ShapedArray};
use super::types::{HostType, Types};
use crate::report::Reporter;

/// What a field of `Bindings` holds.
#[derive(Clone, PartialEq)]
pub enum FieldType {
    Uniform(HostType),
    Buffer(HostType),
    TailBuffer(HostType),
    /// An `Array2D` or the like, with its number of axes.
    Shaped(HostType, u32),
    /// Any float texture is `SampleType::Float { filterable: true }` here.
    Texture(Dimension, SampleType),
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
    Array(Box<FieldType>, u32),
    /// An array that has no length in the shader, and this one in its layout.
    Slice(Box<FieldType>, u32),
    /// An index into the module's blocks.
    Block(usize),
    Value(HostType),
}

#[derive(Clone)]
pub struct Field {
    /// Its name is the whole path, with dots.
    pub declaration: Declaration,
    pub ty: FieldType,
    /// Whether it is a parameter of an entry point, and not global.
    pub is_parameter: bool,
    /// Whether only some permutations use it.
    pub is_optional: bool,
}

impl Field {
    fn new(declaration: Declaration, ty: FieldType, is_parameter: bool) -> Self {
        Self { declaration, ty, is_parameter, is_optional: false }
    }
}

/// One call that a generated `bind` makes. Fields are indices into [`FieldSet::fields`].
pub enum Step {
    Resource {
        set: u32,
        binding: u32,
        field: usize,
        /// For an array whose elements have a binding each.
        element: Option<usize>,
    },
    /// The counts and strides of a shaped array, whose elements are a `Resource`.
    Shape {
        set: u32,
        binding: u32,
        field: usize,
    },
    Block {
        set: u32,
        field: usize,
    },
    /// Fields at their offsets: for a uniform buffer, or with no slot, for the push constants.
    Values {
        slot: Option<(u32, u32)>,
        size: u32,
        fields: Vec<(u32, usize)>,
    },
}

/// All that an entry point or a block is given.
#[derive(Default)]
pub struct FieldSet {
    pub fields: Vec<Field>,
    pub steps: Vec<Step>,
}

/// A binding of the module, as the host sees it.
pub struct HostBinding {
    pub name: String,
    pub count: Option<u32>,
    form: Form,
}

enum Form {
    Resource(FieldType),
    /// Uniforms that are declared one by one, and given so.
    Values(Vec<(u32, Field)>, u32),
}

impl HostBinding {
    pub fn new(
        binding: &Binding,
        options: &Options,
        types: &mut Types,
        reporter: &mut Reporter,
    ) -> Self {
        let name = match binding.role {
            Role::LooseUniforms => "global uniforms".into(),
            Role::EntryUniforms => "entry point uniforms".into(),
            _ => binding.path.join("."),
        };
        let chosen = options.array_len(&binding.declaration.name);
        let count = match binding.count {
            Count::One => None,
            Count::Fixed(len) => Some(len),
            Count::Unbounded => Some(chosen.unwrap_or(limits::SLICE_LEN)),
        };
        shaped::refuse_arrays(binding, reporter);
        let form = match (binding.kind, &binding.contents) {
            (BindingKind::Uniform { size }, Some(Contents::Whole(ty)))
                if binding.path.is_empty() =>
            {
                let fields = loose_fields(ty, binding.role == Role::EntryUniforms, types, reporter);
                Form::Values(fields, size as u32)
            }
            _ => {
                let ty = resource_type(binding, types, reporter);
                Form::Resource(match count {
                    None => ty,
                    Some(len) if binding.count == Count::Unbounded && chosen.is_none() => {
                        FieldType::Slice(Box::new(ty), len)
                    }
                    Some(len) => FieldType::Array(Box::new(ty), len),
                })
            }
        };
        Self { name, count, form }
    }

    pub fn holds_values(&self) -> bool {
        matches!(self.form, Form::Values(..))
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn resource_type(binding: &Binding, types: &mut Types, reporter: &mut Reporter) -> FieldType {
    let float = SampleType::Float { filterable: true };
    let contents = || binding.contents.as_ref().expect("a buffer has contents");
    match binding.kind {
        BindingKind::Uniform { .. } => {
            let ty = contents().ty().expect("a uniform buffer holds one value");
            FieldType::Uniform(types.host_type(ty, reporter))
        }
        BindingKind::Storage { .. } => storage_type(contents(), types, reporter),
        BindingKind::Texture { dimension, sample_type: SampleType::Float { .. }, .. } => {
            FieldType::Texture(dimension, float)
        }
        BindingKind::Texture { dimension, sample_type, .. } => {
            FieldType::Texture(dimension, sample_type)
        }
        BindingKind::StorageTexture { dimension, format, .. } => {
            let sample_type = match format.channel() {
                Channel::Uint => SampleType::Uint,
                Channel::Sint => SampleType::Sint,
                Channel::Unorm | Channel::Srgb | Channel::Snorm | Channel::Float => float,
            };
            FieldType::Texture(dimension, sample_type)
        }
        BindingKind::Sampler(SamplerKind::Comparison) => FieldType::ComparisonSampler,
        BindingKind::Sampler(_) => FieldType::Sampler,
        BindingKind::AccelerationStructure => FieldType::AccelerationStructure,
        _ => unreachable!("every kind is listed"),
    }
}

pub fn storage_type(contents: &Contents, types: &mut Types, reporter: &mut Reporter) -> FieldType {
    #[warn(clippy::wildcard_enum_match_arm)]
    let (element, stride) = match contents {
        Contents::Bytes => return FieldType::Buffer(HostType::Scalar(Scalar::U32)),
        Contents::Elements { element, stride } => (element, *stride),
        Contents::Whole(ty) => {
            if let Shape::Array { element, len: None, stride } = &ty.shape {
                (&**element, *stride)
            } else if has_tail(ty) {
                return FieldType::TailBuffer(types.host_type(ty, reporter));
            } else {
                (ty, ty.size.next_multiple_of(ty.alignment))
            }
        }
        _ => unreachable!("every kind of contents is listed"),
    };
    FieldType::Buffer(types.element(element, stride, reporter))
}

/// The fields of the struct in which the compiler has gathered loose uniforms.
fn loose_fields(
    ty: &reflect::Type,
    is_parameter: bool,
    types: &mut Types,
    reporter: &mut Reporter,
) -> Vec<(u32, Field)> {
    let Shape::Struct(gathered) = &ty.shape else { return Vec::new() };
    let fields = gathered.fields.iter().map(|field| {
        let ty = FieldType::Value(types.host_type(&field.ty, reporter));
        (field.offset, Field::new(field.declaration.clone(), ty, is_parameter))
    });
    fields.collect()
}

/// Whether a type ends in an array of no fixed length.
pub fn has_tail(ty: &reflect::Type) -> bool {
    match &ty.shape {
        Shape::Array { len, .. } => len.is_none(),
        Shape::Struct(structure) => structure.fields.last().is_some_and(|last| has_tail(&last.ty)),
        _ => false,
    }
}

pub fn push_constant_size(ty: &reflect::Type) -> u32 {
    ty.size.next_multiple_of(ty.alignment.max(4))
}

impl FieldSet {
    pub fn of_entry(
        entry: &reflect::EntryPoint,
        module: &reflect::Module,
        hosts: &[HostBinding],
        types: &mut Types,
        reporter: &mut Reporter,
    ) -> Self {
        let mut set = Self::default();
        for &index in &entry.bindings {
            let binding = &module.bindings[index];
            match binding.block {
                Some(block) => set.add_block(block, &module.blocks[block], binding),
                None => set.add_binding(module, index, hosts, names(&binding.path)),
            }
        }
        if let Some(push) = entry.push_constant.map(|index| &module.push_constants[index]) {
            let fields = if push.role == Role::EntryUniforms {
                loose_fields(&push.ty, true, types, reporter)
            } else {
                let ty = FieldType::Value(types.host_type(&push.ty, reporter));
                vec![(0, Field::new(push.declaration.clone(), ty, false))]
            };
            set.add_values(None, push_constant_size(&push.ty), &fields);
        }
        // The runtime expects the order of the entry point's table.
        set.steps.sort_by_key(|step| match *step {
            Step::Resource { set, binding, .. } | Step::Shape { set, binding, .. } => {
                (set, binding)
            }
            Step::Block { set, .. } => (set, 0),
            Step::Values { slot, .. } => slot.unwrap_or((u32::MAX, 0)),
        });
        set
    }

    pub fn of_block(
        block: &reflect::Block,
        module: &reflect::Module,
        hosts: &[HostBinding],
    ) -> Self {
        let mut set = Self::default();
        for &index in &block.bindings {
            let binding = &module.bindings[index];
            let name = match binding.path.get(block.path.len()..) {
                None | Some([]) => {
                    let members =
                        block.bindings.iter().map(|&other| module.bindings[other].path.last());
                    let is_taken = members.flatten().any(|member| member == "data");
                    if is_taken { "plain_data" } else { "data" }.into()
                }
                Some(within) => names(within),
            };
            set.add_binding(module, index, hosts, name);
        }
        set
    }

    fn add_binding(
        &mut self,
        module: &reflect::Module,
        index: usize,
        hosts: &[HostBinding],
        name: String,
    ) {
        let source = &module.bindings[index];
        let (set, binding) = (source.set, source.binding);
        match &hosts[index].form {
            _ if let Some(array) = ShapedArray::around(module, index) => {
                let Form::Resource(FieldType::Buffer(element)) = &hosts[array.elements].form else {
                    return;
                };
                let is_shape = index != array.elements;
                let name = if is_shape {
                    name.rsplit_once('.').map_or("data", |(own, _)| own)
                } else {
                    &name
                };
                let field = self.shaped_field(Field::new(
                    source.declaration.renamed(name),
                    FieldType::Shaped(element.clone(), array.axes),
                    source.entry_point.is_some(),
                ));
                self.steps.push(if is_shape {
                    Step::Shape { set, binding, field }
                } else {
                    Step::Resource { set, binding, field, element: None }
                });
            }
            Form::Values(fields, size) => self.add_values(Some((set, binding)), *size, fields),
            Form::Resource(ty) => {
                let declaration = source.declaration.renamed(name);
                let is_parameter = source.entry_point.is_some();
                let (element, len) = place_in_split_array(module, index).unzip();
                let ty = len.map_or(ty.clone(), |len| FieldType::Array(Box::new(ty.clone()), len));
                let is_same = |known: &Field| {
                    (&known.declaration.name, &known.ty, known.is_parameter)
                        == (&declaration.name, &ty, is_parameter)
                };
                let known = element.and_then(|_| self.fields.iter().position(is_same));
                let field =
                    known.unwrap_or_else(|| self.add(Field::new(declaration, ty, is_parameter)));
                self.steps.push(Step::Resource { set, binding, field, element });
            }
        }
    }

    /// The one field that both bindings of a shaped array have.
    fn shaped_field(&mut self, field: Field) -> usize {
        let known = self.fields.iter().position(|known| {
            (&known.declaration.name, &known.ty, known.is_parameter)
                == (&field.declaration.name, &field.ty, field.is_parameter)
        });
        known.unwrap_or_else(|| self.add(field))
    }

    fn add_block(&mut self, index: usize, block: &reflect::Block, member: &Binding) {
        let (ty, is_parameter) = (FieldType::Block(index), member.entry_point.is_some());
        if !self.fields.iter().any(|field| field.ty == ty) {
            let declaration = block.declaration.renamed(block.path.join("."));
            let field = self.add(Field::new(declaration, ty, is_parameter));
            self.steps.push(Step::Block { set: member.set, field });
        }
    }

    fn add_values(&mut self, slot: Option<(u32, u32)>, size: u32, fields: &[(u32, Field)]) {
        let fields =
            fields.iter().map(|(offset, field)| (*offset, self.add(field.clone()))).collect();
        self.steps.push(Step::Values { slot, size, fields });
    }

    fn add(&mut self, field: Field) -> usize {
        self.fields.push(field);
        self.fields.len() - 1
    }
}

/// A path without its indices.
fn names(path: &[String]) -> String {
    let names: Vec<_> = path.iter().filter(|step| !is_index(step)).map(String::as_str).collect();
    names.join(".")
}

fn is_index(step: &str) -> bool {
    step.starts_with(|first: char| first.is_ascii_digit())
}

/// Which element a binding is, and of how many, if the compiler has given each its own.
fn place_in_split_array(module: &reflect::Module, index: usize) -> Option<(usize, u32)> {
    let own =
        Some(&module.bindings[index]).filter(|own| own.path.iter().any(|step| is_index(step)))?;
    let name = names(&own.path);
    let is_element =
        |other: &&Binding| other.entry_point == own.entry_point && names(&other.path) == name;
    // Permutations may give one element several numbers.
    let mut paths = Vec::new();
    for element in module.bindings.iter().filter(is_element) {
        if !paths.contains(&&element.path) {
            paths.push(&element.path);
        }
    }
    Some((paths.iter().position(|path| **path == own.path)?, paths.len() as u32))
}

/// The Rust names of these fields.
pub fn name_fields(fields: &[Field], reporter: &mut Reporter) -> Vec<Ident> {
    let mut scope = Scope::default();
    let names =
        fields.iter().map(|Field { declaration: Declaration { name, location, .. }, .. }| {
            scope.declare(&snake_case(name), name, location.as_ref(), reporter)
        });
    names.collect()
}

/// The fields of the module's own `Bindings`, and for each entry point, where its fields went.
///
/// Entry points share a field that has one name and one type for all. Where they disagree, the
/// field of each is prefixed with its name.
pub fn unite(entries: &[(&str, &FieldSet)]) -> (Vec<Field>, Vec<Vec<usize>>) {
    let mut namesakes = BTreeMap::<String, Vec<&Field>>::new();
    for field in entries.iter().flat_map(|(_, set)| &set.fields) {
        namesakes.entry(snake_case(&field.declaration.name)).or_default().push(field);
    }
    let mut united = Vec::<Field>::new();
    let places = entries.iter().map(|(entry, set)| {
        let places = set.fields.iter().map(|field| {
            let name = snake_case(&field.declaration.name);
            let is_contested = namesakes[&name].iter().any(|other| {
                let is_rival = field.is_parameter || !other.is_parameter;
                let differs = other.ty != field.ty || other.is_parameter != field.is_parameter;
                is_rival && differs
            });
            let mut field = field.clone();
            if is_contested {
                field.declaration.name = format!("{entry}.{}", field.declaration.name);
            }
            let same =
                united.iter().position(|known| known.declaration.name == field.declaration.name);
            if let Some(place) = same {
                united[place].is_optional &= field.is_optional;
            }
            same.unwrap_or_else(|| {
                united.push(field);
                united.len() - 1
            })
        });
        places.collect()
    });
    let places = places.collect();
    (united, places)
}
