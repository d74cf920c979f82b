//! Groups a vertex shader's inputs into tightly packed buffers.

use inslang_compiler::Scalar;
use inslang_compiler::reflect::{Declaration, EntryPoint, Varying};

use super::names::camel_case;
use super::types::{HostField, HostType, Types};
use crate::input::options::VertexBufferOption;
use crate::report::Reporter;

pub struct VertexBuffer {
    pub name: String,
    pub element: HostType,
    pub per_instance: bool,
    pub attributes: Vec<Attribute>,
}

pub struct Attribute {
    pub location: u32,
    pub offset: u32,
    /// The name of a variant of wgpu's `VertexFormat`.
    pub format: String,
}

/// A field or parameter, which takes several locations if it is a matrix or an array.
struct Input<'a> {
    name: String,
    parts: &'a [Varying],
    format: Format,
}

#[derive(Clone)]
struct Format {
    name: String,
    /// What Rust stores.
    scalar: Scalar,
    len: u32,
}

/// The buffers of an entry point, by their first location. `applied` notes the options that it uses.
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
    buffers.sort_by_key(|buffer| buffer.attributes.iter().map(|it| it.location).min());
    buffers
}

/// Takes the inputs that an option names, if the entry point has all of them.
fn take_declared<'a>(
    inputs: &mut Vec<Input<'a>>,
    option: &VertexBufferOption,
    reporter: &mut Reporter,
) -> Option<Vec<Input<'a>>> {
    let is_candidate = |input: &Input| {
        !option.is_struct || input.parts[0].struct_name.as_ref().is_some_and(|it| option.name == it)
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
        match Format::named(&format.to_string(), member.parts[0].scalar) {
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
    for Input { name, parts, format } in members {
        let size = format.scalar.size() * format.len;
        let offset = end.next_multiple_of(size.min(4).max(format.scalar.size()));
        end = offset;
        for part in parts {
            attributes.push(Attribute {
                location: part.location,
                offset: end,
                format: format.name.clone(),
            });
            default = default.and_then(|bytes| with_default(bytes, end, part, &format));
            end += size;
        }
        let mut ty = match format.len {
            1 => HostType::Scalar(format.scalar),
            len => HostType::Vector(format.scalar, len),
        };
        if parts[0].part.is_some() {
            ty = HostType::Array(Box::new(ty), parts.len() as u32);
        }
        fields.push(HostField {
            declaration: Declaration { name, ..parts[0].declaration.clone() },
            offset,
            ty,
        });
    }
    let declaration = Declaration { name: name.clone(), ..Default::default() };
    let element = types.vertex(declaration, scopes, fields, end.next_multiple_of(4), default);
    VertexBuffer { name, element, per_instance, attributes }
}

/// Adds an input's default to those before it. Only zero means the same in every format.
fn with_default(
    mut bytes: Vec<u8>,
    offset: u32,
    input: &Varying,
    format: &Format,
) -> Option<Vec<u8>> {
    let own = input.default.as_ref()?;
    if own.is_empty() {
        return Some(bytes);
    }
    if format.name != Format::natural(input.scalar, input.components).name
        || format.scalar != input.scalar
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
        Self { name, parts, format: Format::natural(*scalar, *components) }
    }
}

impl Format {
    /// The format that holds an input as it is.
    fn natural(scalar: Scalar, components: u32) -> Self {
        let (kind, scalar) = match scalar {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => ("Float", scalar),
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => ("Sint", Scalar::I32),
            _ => ("Uint", Scalar::U32),
        };
        let len = if scalar == Scalar::F16 && components == 3 { 4 } else { components };
        let suffix = if len > 1 { format!("x{len}") } else { String::new() };
        Self { name: format!("{kind}{}{suffix}", 8 * scalar.size()), scalar, len }
    }

    /// One of wgpu's formats, if it can feed an input of the type `target`.
    fn named(name: &str, target: Scalar) -> Result<Self, String> {
        let (kind, shape) = name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
        let (bits, len) = shape.split_once('x').unwrap_or((shape, ""));
        let scalar = match (kind, bits) {
            ("Unorm" | "Uint", "8") => Some(Scalar::U8),
            ("Snorm" | "Sint", "8") => Some(Scalar::I8),
            ("Unorm" | "Uint", "16") => Some(Scalar::U16),
            ("Snorm" | "Sint", "16") => Some(Scalar::I16),
            ("Uint", "32") => Some(Scalar::U32),
            ("Unorm" | "Snorm", "10_10_10_2") if len.is_empty() => Some(Scalar::U32),
            ("Sint", "32") => Some(Scalar::I32),
            ("Float", "16") => Some(Scalar::F16),
            ("Float", "32") => Some(Scalar::F32),
            ("Float", "64") => Some(Scalar::F64),
            _ => None,
        };
        let len = match len {
            "" if !shape.ends_with('x') => Some(1),
            "2" => Some(2),
            "3" if matches!(bits, "32" | "64") => Some(3),
            "4" => Some(4),
            _ => (name == "Unorm8x4Bgra").then_some(4),
        };
        let (Some(scalar), Some(len)) = (scalar, len) else {
            return Err(format!("`{name}` is not a `wgpu::VertexFormat`, such as `Unorm8x4`"));
        };
        let gives = if kind.ends_with("norm") { "Float" } else { kind };
        if !Self::natural(target, 1).name.starts_with(gives) {
            return Err(format!("`{name}` cannot feed an input of `{}`s", target.name()));
        }
        Ok(Self { name: name.into(), scalar, len })
    }
}
