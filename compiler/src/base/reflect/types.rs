//! Types as they lie in memory.

use super::Declaration;
use crate::base::{MatrixOrder, Scalar};

/// A set of rules that places data in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Layout {
    /// The default for storage buffers and push constants.
    Std430,
    /// The default for uniforms: like std430, with arrays, matrix vectors and structs aligned to
    /// 16.
    Std140,
    /// Everything is aligned like its scalars.
    Scalar,
    /// Like `Scalar`, with a struct's size rounded up to its alignment.
    C,
    /// Direct3D's packing of constant buffers: like `Scalar`, but no vector crosses a multiple of 16,
    /// and arrays, matrix vectors and structs start at one.
    Direct3d,
}

/// A type under one layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type {
    /// The type's bytes, counting no element of a runtime-sized array. This is the stride times the
    /// count for arrays and matrices, except that scalar layout leaves out the padding that would
    /// follow the last element.
    pub size: u32,
    /// What the type's offset is a multiple of.
    pub alignment: u32,
    /// What the type is made of.
    pub shape: Shape,
}

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A number or a bool. An `Atomic<T>` shows as its `T`.
    Scalar(Scalar),
    /// A scalar that stands for an enum.
    Enum {
        /// The type that holds it.
        scalar: Scalar,
        /// An index into [`Module::enums`](super::Module::enums).
        index: usize,
    },
    /// One to four components, with no padding.
    Vector(Scalar, u32),
    /// A vector for each column, or for each row.
    Matrix {
        /// The type of its elements.
        scalar: Scalar,
        /// `R` in `floatRxC`.
        rows: u32,
        /// `C` in `floatRxC`.
        columns: u32,
        /// Whether rows or columns are contiguous.
        order: MatrixOrder,
        /// Bytes from one contiguous vector to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// The type of its elements.
        element: Box<Type>,
        /// The number of elements, or `None` where the size of the buffer decides.
        len: Option<u32>,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// A struct.
    Struct(Box<Struct>),
    /// An interface value: 16 bytes of header, with the type's id at offset 8, then the payload.
    Interface(Box<InterfaceValue>),
    /// A device address of eight bytes, with an index into [`Module::referents`](super::Module::referents).
    Pointer(usize),
    /// A descriptor handle of two `uint`s, with an index into [`Module::referents`](super::Module::referents).
    Handle(usize),
}

/// An interface as the type of data in a buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InterfaceValue {
    /// The interface's name, with any generic arguments.
    pub name: String,
    /// A number that is equal for one interface under different layouts, like [`Struct::identity`].
    pub identity: u32,
    /// The layout of the buffer.
    pub layout: Layout,
    /// The bytes that follow the header, a multiple of four.
    pub payload_size: u32,
    /// The types that the host can supply, each with its id, as they lie in the payload.
    pub types: Vec<(u32, Type)>,
}

/// A struct under one layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struct {
    /// The struct's name, doc comment and attributes.
    pub declaration: Declaration,
    /// The struct's generic arguments as Slang writes them: `float3`, `4`, `Pair<int>`.
    pub arguments: Vec<String>,
    /// A number that is equal for one struct under different layouts, and different for any two
    /// other structs.
    pub identity: u32,
    /// The layout that placed the struct's fields.
    pub layout: Layout,
    /// The struct's size in bytes, as in [`Type::size`].
    pub size: u32,
    /// The fields, by ascending offset. A base struct is the first; fields that take no bytes, such
    /// as resources, are left out.
    pub fields: Vec<Field>,
    /// The bytes of `S s = {};`, without the zeros at their end. `None` if they are no constant of
    /// at most 1 MiB. Under [`Options::single_module`](crate::Options::single_module), no
    /// initializer or constructor is evaluated.
    pub default: Option<Vec<u8>>,
}

/// A field of a [`Struct`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The field's name, doc comment and attributes.
    pub declaration: Declaration,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// The field's type.
    pub ty: Type,
}
