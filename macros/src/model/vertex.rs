//! Groups a vertex shader's inputs into buffers.

use inslang_compiler::Scalar;
use inslang_compiler::reflect::{Declaration, EntryPoint, Varying};
use inslang_options::VertexBufferOption;

use inslang_types::{Channel, VertexFormat};

use super::names::camel_case;
use super::shared_vertex::{Form, SharedVertices};
use super::sharing::Sharing;
use super::types::{HostField, HostType, Types};
use crate::report::Reporter;

#[derive(Clone)]
pub struct VertexBuffer {
    pub name: String,
    /// The parameter that it fills, if it is a struct of the shader.
    pub parameter: Option<String>,
    pub element: Element,
    pub stride: u32,
    pub per_instance: bool,
    /// A permutation that does not read the buffer has none.
    pub attributes: Vec<Attribute>,
}

/// The Rust type of a buffer's elements.
#[derive(Clone, PartialEq)]
pub enum Element {
    Own(HostType),
    /// An index into [`SharedVertices::aliases`].
    Shared(usize),
}

#[derive(Clone)]
pub struct Attribute {
    pub location: u32,
    pub offset: u32,
    pub format: VertexFormat,
}

/// A field or parameter, which takes several locations if it is a matrix or an array.
struct Input<'a> {
    name: String,
    parts: &'a [Varying],
    format: VertexFormat,
    /// Whether an attribute has named the format.
    is_chosen: bool,
}

/// The buffers of an entry point, by their first location. `applied` notes the options that it
/// uses.
pub fn buffers(
    entry: &EntryPoint,
    options: &[VertexBufferOption],
    applied: &mut [bool],
    from: &mut Sources,
    reporter: &mut Reporter,
) -> Vec<VertexBuffer> {
    let mut inputs: Vec<_> =
        entry.inputs.chunk_by(|a, b| a.path == b.path).map(Input::new).collect();
    let mut buffers = Vec::new();
    for (option, applied) in options.iter().zip(applied) {
        if let Some(members) = take_declared(&mut inputs, option, reporter) {
            *applied = true;
            buffers.push(pack(option.name.to_string(), members, option.per_instance, from));
        }
    }
    // The rest: one buffer for each struct parameter, and one for all other parameters.
    while let Some(first) = inputs.first() {
        let (parameter, struct_name) = (first.parts[0].path.first(), &first.parts[0].struct_name);
        let belongs = |input: &mut Input| match struct_name {
            Some(_) => input.parts[0].path.first() == parameter,
            None => input.parts[0].struct_name.is_none(),
        };
        let name = struct_name.clone().unwrap_or(camel_case(&entry.declaration.name) + "Input");
        buffers.push(pack(name, inputs.extract_if(.., belongs).collect(), false, from));
    }
    buffers
        .sort_by_key(|buffer| buffer.attributes.iter().map(|attribute| attribute.location).min());
    buffers
}

/// Takes the inputs that an option names, if the entry point has all of them.
fn take_declared<'a>(
    inputs: &mut Vec<Input<'a>>,
    option: &VertexBufferOption,
    reporter: &mut Reporter,
) -> Option<Vec<Input<'a>>> {
    let is_candidate = |input: &Input| {
        !option.is_struct
            || input.parts[0].struct_name.as_ref().is_some_and(|name| option.name == name)
    };
    let listed = |input: &Input| option.inputs.iter().position(|(name, _)| *name == input.name);
    let has = |name| inputs.iter().any(|input| is_candidate(input) && name == &input.name);
    if !inputs.iter().any(is_candidate) || !option.inputs.iter().all(|(name, _)| has(name)) {
        return None;
    }

    let belongs =
        |input: &mut Input| is_candidate(input) && (option.is_struct || listed(input).is_some());
    let mut members: Vec<_> = inputs.extract_if(.., belongs).collect();
    if !option.is_struct {
        members.sort_by_key(listed);
    }
    for member in &mut members {
        let Some(format) = listed(member).and_then(|at| option.inputs[at].1.as_ref()) else {
            continue;
        };
        match named_format(&format.to_string(), member.parts[0].scalar) {
            Ok(named) => (member.format, member.is_chosen) = (named, true),
            Err(problem) => reporter.error_at(format.span(), problem),
        }
    }
    Some(members)
}

/// Where the types of vertex buffers come from.
pub struct Sources<'s, 'a> {
    pub types: &'s mut Types,
    pub shared: &'s mut SharedVertices<'a>,
    pub sharing: &'s Sharing,
}

/// The places of a buffer's inputs.
struct Arrangement {
    fields: Vec<HostField>,
    attributes: Vec<Attribute>,
    stride: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Tight,
    Std430,
}

fn pack(name: String, members: Vec<Input>, per_instance: bool, from: &mut Sources) -> VertexBuffer {
    let first = &members[0].parts[0];
    let is_declared = first.struct_name.as_ref() == Some(&name);
    let scopes = if is_declared { &first.struct_scopes[..] } else { &[] };
    let parameter = if is_declared { first.path.first().cloned() } else { None };
    let finish = |Arrangement { attributes, stride, .. }, element| {
        let (name, parameter) = (name.clone(), parameter.clone());
        VertexBuffer { name, parameter, element, stride, per_instance, attributes }
    };

    if is_declared && members.iter().all(Input::is_stored_as_declared) {
        let spaced = arrange(&members, Spacing::Std430);
        let form = Form { name: &name, scopes, fields: &spaced.fields, size: spaced.stride };
        if let Some(alias) = from.shared.plain(&form, from.sharing) {
            return finish(spaced, Element::Shared(alias));
        }
    }
    let tight = arrange(&members, Spacing::Tight);
    let form = Form { name: &name, scopes, fields: &tight.fields, size: tight.stride };
    if is_declared
        && members.iter().all(Input::is_whole_words)
        && let Some(alias) = from.shared.packed(&form, from.sharing)
    {
        return finish(tight, Element::Shared(alias));
    }
    let mut inputs = members.iter().flat_map(|member| member.parts).zip(&tight.attributes);
    let default = inputs.try_fold(Vec::new(), |bytes, (input, attribute)| {
        with_default(bytes, attribute.offset, input, attribute.format)
    });
    let (declaration, fields) = (Declaration::named(&name), tight.fields.clone());
    let element = from.types.vertex(declaration, scopes.into(), fields, tight.stride, default);
    finish(tight, Element::Own(element))
}

fn arrange(members: &[Input], spacing: Spacing) -> Arrangement {
    let (mut fields, mut attributes) = (Vec::new(), Vec::new());
    let (mut end, mut most_alignment) = (0u32, 4);
    for &Input { ref name, parts, format, .. } in members {
        let (scalar, len) = (stored_scalar(format), format.scalar_count());
        let mut size = scalar.size() * len;
        let mut alignment = size.min(4).max(scalar.size());
        if spacing == Spacing::Std430 {
            alignment = size.next_power_of_two();
            most_alignment = most_alignment.max(alignment);
            // No format has three halves, and the next field may lie where the fourth is read.
            size = if parts[0].part.is_some() {
                alignment
            } else {
                scalar.size() * parts[0].components
            };
        }
        let offset = end.next_multiple_of(alignment);
        end = offset;
        for part in parts {
            attributes.push(Attribute { location: part.location, offset: end, format });
            end += size;
        }
        let mut ty = match len {
            1 => HostType::Scalar(scalar),
            len => HostType::Vector(scalar, len),
        };
        if parts[0].part.is_some() {
            ty = HostType::Array(Box::new(ty), parts.len() as u32);
        }
        fields.push(HostField { declaration: parts[0].declaration.renamed(name), offset, ty });
    }
    Arrangement { fields, attributes, stride: end.next_multiple_of(most_alignment) }
}

/// Adds an input's default to those before it. Only zero means the same in every format.
fn with_default(
    mut bytes: Vec<u8>,
    offset: u32,
    input: &Varying,
    format: VertexFormat,
) -> Option<Vec<u8>> {
    let own = input.default.as_ref()?;
    if own.is_empty() {
        return Some(bytes);
    }
    if format != natural_format(input.scalar, input.components)
        || stored_scalar(format) != input.scalar
    {
        return None;
    }
    bytes.resize(offset as usize, 0);
    bytes.extend(own);
    Some(bytes)
}

impl<'a> Input<'a> {
    fn new(parts: &'a [Varying]) -> Self {
        let Varying { path, struct_name, scalar, components, .. } = &parts[0];
        let name = path[usize::from(struct_name.is_some())..].join("_");
        Self { name, parts, format: natural_format(*scalar, *components), is_chosen: false }
    }

    /// Whether a storage buffer holds the input in the same scalars.
    fn is_stored_as_declared(&self) -> bool {
        let scalar = self.parts[0].scalar;
        !self.is_chosen && (stored_scalar(self.format) == scalar || scalar == Scalar::Bool)
    }

    /// Whether the input leaves no gap in a packed struct, whatever stands around it.
    fn is_whole_words(&self) -> bool {
        let size = stored_scalar(self.format).size();
        size <= 4 && (size * self.format.scalar_count()).is_multiple_of(4)
    }
}

/// The channel that a shader sees an input of this type as.
#[warn(clippy::wildcard_enum_match_arm)]
fn channel_of(scalar: Scalar) -> Channel {
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => Channel::Float,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Channel::Sint,
        Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Channel::Uint,
        _ => unreachable!("every scalar is listed"),
    }
}

/// The format that holds an input as it is.
fn natural_format(scalar: Scalar, components: u32) -> VertexFormat {
    let channel = channel_of(scalar);
    let size = if channel == Channel::Float { scalar.size() } else { 4 };
    // No format has three halves.
    let count = if scalar == Scalar::F16 && components == 3 { 4 } else { components };
    let fits = |format: &VertexFormat| {
        (format.channel(), format.scalar_size(), format.scalar_count()) == (channel, size, count)
    };
    VertexFormat::ALL.iter().copied().find(fits).expect("an input has one to four components")
}

/// The format of this name, if it can feed an input of the type `target`.
fn named_format(name: &str, target: Scalar) -> Result<VertexFormat, String> {
    let Some(&format) = VertexFormat::ALL.iter().find(|format| format.identifier() == name) else {
        return Err(format!("`{name}` is not a `wgpu::VertexFormat`, such as `Unorm8x4`"));
    };
    let gives = match format.channel() {
        Channel::Unorm | Channel::Srgb | Channel::Snorm => Channel::Float,
        other => other,
    };
    if gives != channel_of(target) {
        return Err(format!("`{name}` cannot feed an input of `{}`s", target.name()));
    }
    Ok(format)
}

/// The type of the numbers that Rust stores for a format.
fn stored_scalar(format: VertexFormat) -> Scalar {
    match (format.channel(), format.scalar_size()) {
        (Channel::Float, 2) => Scalar::F16,
        (Channel::Float, 4) => Scalar::F32,
        (Channel::Float, _) => Scalar::F64,
        (Channel::Snorm | Channel::Sint, 1) => Scalar::I8,
        (Channel::Snorm | Channel::Sint, 2) => Scalar::I16,
        (Channel::Sint, _) => Scalar::I32,
        (_, 1) => Scalar::U8,
        (_, 2) => Scalar::U16,
        // This includes the formats that pack four channels into one word.
        _ => Scalar::U32,
    }
}
