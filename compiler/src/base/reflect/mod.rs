//! What a compiled module shows to the host, as plain data.

mod binding;
mod block_layouts;
mod contract;
mod entry;
mod types;

pub use binding::*;
pub use block_layouts::BlockLayouts;
pub(crate) use block_layouts::{Inferred, MemberKey, MemberLayout};
pub use contract::{Contract, Mismatch};
pub use entry::*;
pub use types::*;

use crate::base::Scalar;
use crate::base::diagnostic::Location;

/// A compiled module: its entry points, and everything that the host needs to run them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Module {
    /// Every binding, used or not: the module's in the order of declaration, then those of each
    /// entry point's parameters.
    pub bindings: Vec<Binding>,
    /// Every `ParameterBlock`, outer ones first.
    pub blocks: Vec<Block>,
    /// What inference has chosen for the members of those blocks. An importer passes it as
    /// [`Options::block_layouts`](crate::Options::block_layouts).
    pub block_layouts: BlockLayouts,
    /// Every push constant, used or not.
    pub push_constants: Vec<PushConstant>,
    /// Every shader record of the Vulkan profile, used or not.
    pub shader_records: Vec<PushConstant>,
    /// What the pointers and descriptor handles of the Vulkan profile lead to. It is a table, since a
    /// struct may point to itself.
    pub referents: Vec<Referent>,
    /// Every specialization constant that the user declares.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The entry points, in the order of declaration.
    pub entry_points: Vec<EntryPoint>,
    /// The functions that are marked `[HostCallable]`.
    pub callables: Vec<Callable>,
    /// One SPIR-V module with all the entry points, if
    /// [`Options::single_module`](crate::Options::single_module) asks for it.
    pub spirv: Vec<u32>,
    /// One WGSL module with all the entry points, if that option asks for it.
    pub wgsl: String,
    /// The module's enums.
    pub enums: Vec<Enum>,
    /// While [`LoggingCode`] is made, its messages.
    pub(crate) messages: Vec<u8>,
    /// The module's `static const` values.
    pub constants: Vec<Constant>,
    /// The module's `public` plain-data structs, under std430, std140 and scalar layout.
    pub public_structs: Vec<Struct>,
}

/// The name of something that the user declared, and what they wrote about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Declaration {
    /// The name as written, without scopes or generic arguments.
    pub name: String,
    /// For a type or a constant: its module, and the namespaces and types around it.
    pub scopes: Vec<String>,
    /// For a type, field or variable from a binary module: the
    /// [identity](crate::module_identity) of that module.
    pub binary: Option<u64>,
    /// Where the name stands, unless the compiler or its library made it.
    pub location: Option<Location>,
    /// The doc comment, without its markers.
    pub doc: Option<String>,
    /// The user-defined attributes.
    pub attributes: Vec<Attribute>,
}

impl Declaration {
    /// A declaration that has only a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A copy of this declaration under another name.
    pub fn renamed(&self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }
}

/// A use of an attribute that a struct marked `[__AttributeUsage]` declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attribute {
    /// The attribute's name, without the `Attribute` suffix.
    pub name: String,
    /// The arguments, each with the name of its field in the attribute's struct.
    pub args: Vec<(String, Value)>,
}

/// A value that is known at compile time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of this type.
    Integer(Scalar, i128),
    /// A float of this type.
    Float(Scalar, f64),
    /// A string.
    Text(String),
    /// The components of a vector, the rows of a matrix, the elements of an array or the fields of
    /// a struct.
    Composite(Vec<Value>),
}

/// A `static const` value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// The constant's name, doc comment and attributes.
    pub declaration: Declaration,
    /// The constant's type under std430; `None` for a string.
    pub ty: Option<Type>,
    /// The constant's value.
    pub value: Value,
}

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The constant's name, doc comment and attributes.
    pub declaration: Declaration,
    /// The constant's `SpecId`, which in decimal is wgpu's key.
    pub id: u32,
    /// The constant's type: `bool`, `int`, `uint` or `float`.
    pub scalar: Scalar,
    /// The value that the constant has unless it is set.
    pub default: Value,
}

/// An enum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Enum {
    /// The enum's name, doc comment and attributes.
    pub declaration: Declaration,
    /// The type that holds the enum.
    pub scalar: Scalar,
    /// Whether the enum is marked `[Flags]`.
    pub is_flags: bool,
    /// The enum's cases and their values.
    pub cases: Vec<(Declaration, i128)>,
}
