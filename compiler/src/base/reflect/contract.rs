//! What a host program relies on in an entry point, so that other code may take its place.

use std::fmt::{self, Display, Formatter};

use super::{Binding, BindingKind, Contents, Count, EntryPoint, Module, Shape, Type, Value};
use crate::base::{MatrixOrder, Scalar, Stage};

/// The bindings, layouts and constants that a host gives to an entry point.
#[derive(Clone, Debug)]
pub struct Contract {
    entry_point: String,
    facts: Vec<Fact>,
}

/// The first difference that keeps a host from running other code. `Display` describes it.
#[derive(Clone, Debug)]
pub struct Mismatch(Box<Difference>);

#[derive(Clone, Debug)]
enum Difference {
    Removed(Subject),
    Added { subject: Subject, entry_point: String },
    Changed { subject: Subject, old: Property, new: Property },
}

#[derive(Clone, Debug)]
struct Fact {
    /// The parameter that the fact is about, or `None` for the entry point itself. New code may
    /// stop using a parameter, but then it drops all of that parameter's facts.
    parameter: Option<String>,
    subject: Subject,
    property: Property,
}

/// What a fact is about. A string is the path of a parameter or of one of its fields.
#[derive(Clone, Debug, PartialEq)]
enum Subject {
    Stage,
    WorkgroupSize,
    WorkgroupAxis(char),
    Parameter(String),
    Data(String),
    Stride(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Property {
    Stage(Stage),
    WorkgroupSize([u32; 3]),
    /// The specialization constant that sets a size, if any does.
    SizeConstant(Option<String>),
    VertexInput {
        scalar: Scalar,
        components: u32,
        location: u32,
    },
    Constant {
        id: u32,
        default: ExactValue,
    },
    PushConstant,
    Binding {
        resource: Resource,
        count: Count,
        set: u32,
        binding: u32,
    },
    Stride(u32),
    Data {
        form: Form,
        offset: u32,
    },
}

/// A binding's kind without the size of a buffer, since the facts about its data say more.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Resource {
    Uniform,
    Elements { writable: bool },
    Whole { writable: bool },
    Bytes { writable: bool },
    Other(BindingKind),
}

/// One level of a [`Type`]. Its parts have facts of their own.
#[derive(Clone, Debug, PartialEq)]
enum Form {
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix { scalar: Scalar, rows: u32, columns: u32, order: MatrixOrder, stride: u32 },
    Enum { scalar: Scalar, cases: Vec<(String, i128)> },
    Array { len: Option<u32>, stride: u32 },
    Struct { size: u32 },
    Interface { size: u32 },
}

/// Compares floats by their bits, so that a default of NaN equals itself.
#[derive(Clone, Debug)]
struct ExactValue(Value);

impl PartialEq for ExactValue {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Value::Float(own_type, own), Value::Float(other_type, other)) => {
                own_type == other_type && own.to_bits() == other.to_bits()
            }
            (own, other) => own == other,
        }
    }
}

impl Contract {
    /// The name of the entry point.
    pub fn entry_point(&self) -> &str {
        &self.entry_point
    }

    /// Fails unless a host that was built for this contract can run code that has the `new` one.
    pub fn check_replacement(&self, new: &Contract) -> Result<(), Mismatch> {
        let fail = |difference| Err(Mismatch(Box::new(difference)));
        for old in &self.facts {
            let is_used = new.facts.iter().any(|fact| fact.parameter == old.parameter);
            if is_used && new.counterpart(old).is_none() {
                return fail(Difference::Removed(old.subject.clone()));
            }
        }
        for fact in &new.facts {
            let subject = fact.subject.clone();
            let Some(old) = self.counterpart(fact) else {
                return fail(Difference::Added { subject, entry_point: new.entry_point.clone() });
            };
            if old.property != fact.property {
                let (old, new) = (old.property.clone(), fact.property.clone());
                return fail(Difference::Changed { subject, old, new });
            }
        }
        Ok(())
    }

    /// This contract's fact about the same thing as a fact of another.
    fn counterpart(&self, other: &Fact) -> Option<&Fact> {
        self.facts
            .iter()
            .find(|own| own.parameter == other.parameter && own.subject == other.subject)
    }
}

impl Module {
    /// What a host relies on when it runs one of this module's entry points.
    pub fn contract(&self, entry: &EntryPoint) -> Contract {
        let mut facts = Collector { module: self, parameter: None, facts: Vec::new() };
        facts.add(Subject::Stage, Property::Stage(entry.stage));
        if let Some(workgroup) = &entry.workgroup {
            facts.add(Subject::WorkgroupSize, Property::WorkgroupSize(workgroup.size));
            for (axis, constant) in ['x', 'y', 'z'].into_iter().zip(workgroup.size_constants) {
                let name =
                    constant.map(|index| &self.specialization_constants[index].declaration.name);
                facts.add(Subject::WorkgroupAxis(axis), Property::SizeConstant(name.cloned()));
            }
        }
        if entry.stage == Stage::Vertex {
            for input in &entry.inputs {
                let mut path = input.path.join(".");
                if let Some(part) = input.part {
                    path += &format!("[{}]", part.index);
                }
                let (scalar, components, location) =
                    (input.scalar, input.components, input.location);
                facts
                    .start_parameter(&path, Property::VertexInput { scalar, components, location });
            }
        }
        for constant in &self.specialization_constants {
            let (id, default) = (constant.id, ExactValue(constant.default.clone()));
            facts.start_parameter(&constant.declaration.name, Property::Constant { id, default });
        }
        if let Some(push) = entry.push_constant.map(|index| &self.push_constants[index]) {
            facts.start_parameter(&push.declaration.name, Property::PushConstant);
            facts.add_data(&push.declaration.name, &push.ty, 0);
        }
        // The host gives a whole block, even if the entry point uses only one member.
        let blocks = entry.bindings.iter().filter_map(|&index| self.bindings[index].block);
        let mut bindings: Vec<_> =
            blocks.flat_map(|block| &self.blocks[block].bindings).chain(&entry.bindings).collect();
        bindings.sort();
        bindings.dedup();
        for &index in bindings {
            facts.add_binding(&self.bindings[index]);
        }
        Contract { entry_point: entry.declaration.name.clone(), facts: facts.facts }
    }
}

struct Collector<'a> {
    module: &'a Module,
    /// The parameter that the next facts are about.
    parameter: Option<String>,
    facts: Vec<Fact>,
}

impl Collector<'_> {
    fn add(&mut self, subject: Subject, property: Property) {
        self.facts.push(Fact { parameter: self.parameter.clone(), subject, property });
    }

    fn start_parameter(&mut self, path: &str, property: Property) {
        self.parameter = Some(path.into());
        self.add(Subject::Parameter(path.into()), property);
    }

    fn add_binding(&mut self, source: &Binding) {
        let Binding { kind, count, set, binding, ref contents, ref path, .. } = *source;
        let path = if path.is_empty() { source.declaration.name.clone() } else { path.join(".") };
        let writable = kind.is_writable();
        let resource = match contents {
            _ if matches!(kind, BindingKind::Uniform { .. }) => Resource::Uniform,
            Some(Contents::Elements { .. }) => Resource::Elements { writable },
            Some(Contents::Whole(_)) => Resource::Whole { writable },
            Some(Contents::Bytes) => Resource::Bytes { writable },
            None => Resource::Other(kind),
        };
        self.start_parameter(&path, Property::Binding { resource, count, set, binding });
        if let Some(ty) = contents.as_ref().and_then(Contents::ty) {
            self.add_data(&path, ty, 0);
        }
        if let Some(Contents::Elements { stride, .. }) = *contents {
            self.add(Subject::Stride(path), Property::Stride(stride));
        }
    }

    /// Fields come before what holds them, so that a mismatch names the innermost change.
    fn add_data(&mut self, path: &str, ty: &Type, offset: u32) {
        let form = match ty.shape {
            Shape::Scalar(scalar) => Form::Scalar(scalar),
            Shape::Pointer(_) => Form::Scalar(Scalar::U64),
            Shape::Handle(_) => Form::Vector(Scalar::U32, 2),
            Shape::Vector(scalar, len) => Form::Vector(scalar, len),
            Shape::Matrix { scalar, rows, columns, order, stride } => {
                Form::Matrix { scalar, rows, columns, order, stride }
            }
            Shape::Enum { scalar, index } => {
                let cases = self.module.enums[index].cases.iter();
                let cases = cases.map(|(case, value)| (case.name.clone(), *value)).collect();
                Form::Enum { scalar, cases }
            }
            Shape::Array { ref element, len, stride } => {
                self.add_data(&format!("{path}[0]"), element, offset);
                Form::Array { len, stride }
            }
            Shape::Struct(ref structure) => {
                for field in &structure.fields {
                    let path = format!("{path}.{}", field.declaration.name);
                    self.add_data(&path, &field.ty, offset + field.offset);
                }
                Form::Struct { size: ty.size }
            }
            Shape::Interface(ref interface) => {
                for (id, payload) in &interface.types {
                    self.add_data(&format!("{path}<{id}>"), payload, 0);
                }
                Form::Interface { size: ty.size }
            }
        };
        self.add(Subject::Data(path.into()), Property::Data { form, offset });
    }
}

impl std::error::Error for Mismatch {}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &*self.0 {
            Difference::Removed(subject) => {
                write!(f, "{subject} is gone, but the program gives it")
            }
            Difference::Added { subject, entry_point } => {
                write!(f, "{subject} is new to `{entry_point}`, and the program does not give it")
            }
            Difference::Changed { subject, old, new } => {
                write!(f, "{subject} is now {new}, but the program was built for {old}")
            }
        }
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Stage => write!(f, "the stage"),
            Self::WorkgroupSize => write!(f, "the workgroup size"),
            Self::WorkgroupAxis(axis) => write!(f, "the workgroup's {axis} size"),
            Self::Parameter(path) => write!(f, "`{path}`"),
            Self::Data(path) => write!(f, "the data of `{path}`"),
            Self::Stride(path) => write!(f, "the stride of `{path}`"),
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Stage(stage) => f.write_str(stage.name()),
            Self::WorkgroupSize(size) => write!(f, "{size:?}"),
            Self::SizeConstant(name) => f.write_str(name.as_deref().unwrap_or("a number")),
            Self::VertexInput { scalar, components, location } => {
                write!(f, "a `{}{components}` at location {location}", scalar.name())
            }
            Self::Constant { id, default: ExactValue(default) } => {
                write!(f, "constant {id} with the default {default:?}")
            }
            Self::PushConstant => write!(f, "a push constant"),
            Self::Binding { resource, count, set, binding } => {
                let count = match count {
                    Count::One => String::new(),
                    Count::Fixed(len) => format!(" [{len}]"),
                    Count::Unbounded => " []".into(),
                };
                write!(f, "{resource}{count} at ({set}, {binding})")
            }
            Self::Stride(bytes) => write!(f, "{bytes} bytes"),
            Self::Data { form, offset } => write!(f, "{form} at byte {offset}"),
        }
    }
}

impl Display for Resource {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let buffer = |writable| if writable { "a writable buffer" } else { "a read-only buffer" };
        match *self {
            Self::Uniform => write!(f, "a uniform buffer"),
            Self::Elements { writable } => write!(f, "{} of elements", buffer(writable)),
            Self::Whole { writable } => f.write_str(buffer(writable)),
            Self::Bytes { writable } => write!(f, "{} of bytes", buffer(writable)),
            Self::Other(kind) => write!(f, "{kind:?}"),
        }
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => write!(f, "`{}`", scalar.name()),
            Self::Vector(scalar, len) => write!(f, "`{}{len}`", scalar.name()),
            Self::Matrix { scalar, rows, columns, order, stride } => {
                write!(
                    f,
                    "`{} {}{rows}x{columns}` (stride {stride})",
                    order.keyword(),
                    scalar.name()
                )
            }
            Self::Enum { scalar, cases } => {
                let cases =
                    Vec::from_iter(cases.iter().map(|(name, value)| format!("{name} = {value}")));
                write!(f, "`enum : {} {{ {} }}`", scalar.name(), cases.join(", "))
            }
            Self::Array { len: Some(len), stride } => {
                write!(f, "an array (length {len}, stride {stride})")
            }
            Self::Array { len: None, stride } => {
                write!(f, "an array (length open, stride {stride})")
            }
            Self::Struct { size } => write!(f, "a struct of {size} bytes"),
            Self::Interface { size } => write!(f, "an interface value of {size} bytes"),
        }
    }
}
