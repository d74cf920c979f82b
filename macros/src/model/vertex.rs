//! Groups a vertex shader's inputs into tightly packed buffers.

use inslang_compiler::Scalar;
use inslang_compiler::reflect::{Declaration, EntryPoint, Varying};
use inslang_options::VertexBufferOption;

use inslang_types::{Channel, VertexFormat};

use super::names::camel_case;
use super::types::{HostField, HostType, Types};
use crate::report::Reporter;

#[derive(Clone)]
pub struct VertexBuffer {
    pub name: String,
    /// The parameter that it fills, if it is a struct of the shader.
    pub parameter: Option<String>,
    pub element: HostType,
    pub per_instance: bool,
    /// A permutation that does not read the buffer has none.
    pub attributes: Vec<Attribute>,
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
}

/// The buffers of an entry point, by their first location. `applied` notes the options that it
/// uses.
pub fn buffers(
    entry: &EntryPoint,
    options: &[VertexBufferOption],
    applied: &mut [bool],
    types: &mut Types,
    reporter: &mut Reporter,
) -> Vec<VertexBuffer> {
    let mut inputs: Vec<_> =
        entry.inputs.chunk_by(|a, b| a.path == b.path).map(Input::new).collect();
    let mut buffers = Vec::new();
    for (option, applied) in options.iter().zip(applied) {
        if let Some(members) = take_declared(&mut inputs, option, reporter) {
            *applied = true;
            buffers.push(pack(option.name.to_string(), members, option.per_instance, types));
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
        buffers.push(pack(name, inputs.extract_if(.., belongs).collect(), false, types));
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
            Ok(named) => member.format = named,
            Err(problem) => reporter.error_at(format.span(), problem),
        }
    }
    Some(members)
}

fn pack(name: String, members: Vec<Input>, per_instance: bool, types: &mut Types) -> VertexBuffer {
    let (mut fields, mut attributes, mut end) = (Vec::new(), Vec::new(), 0u32);
    let (first, mut default) = (&members[0].parts[0], Some(Vec::new()));
    let is_declared = first.struct_name.as_ref() == Some(&name);
    let scopes = if is_declared { first.struct_scopes.clone() } else { Vec::new() };
    let parameter = if is_declared { first.path.first().cloned() } else { None };
    for Input { name, parts, format } in members {
        let (scalar, len) = (stored_scalar(format), format.scalar_count());
        let size = scalar.size() * len;
        let offset = end.next_multiple_of(size.min(4).max(scalar.size()));
        end = offset;
        for part in parts {
            attributes.push(Attribute { location: part.location, offset: end, format });
            default = default.and_then(|bytes| with_default(bytes, end, part, format));
            end += size;
        }
        let mut ty = match len {
            1 => HostType::Scalar(scalar),
            len => HostType::Vector(scalar, len),
        };
        if parts[0].part.is_some() {
            ty = HostType::Array(Box::new(ty), parts.len() as u32);
        }
        let declaration = parts[0].declaration.renamed(name);
        fields.push(HostField { declaration, offset, ty });
    }
    let declaration = Declaration::named(&name);
    let element = types.vertex(declaration, scopes, fields, end.next_multiple_of(4), default);
    VertexBuffer { name, parameter, element, per_instance, attributes }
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
        Self { name, parts, format: natural_format(*scalar, *components) }
    }
}

/// The channel that a shader sees an input of this type as.
fn channel_of(scalar: Scalar) -> Channel {
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => Channel::Float,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Channel::Sint,
        Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Channel::Uint,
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
