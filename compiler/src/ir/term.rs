//! Types, constants and witnesses. All are interned, and all can be generic arguments.

use std::ops::Index;
use std::rc::Rc;

use super::{AddressSpace, EnumId, FunctionId, StructId, TableId};
use crate::base::reflect::Dimension;
use crate::base::{BinaryOp, Interner, Name, Scalar, UnaryOp, handle};

handle! {
    /// An interned [`Term`].
    Ty
}
handle! {
    /// An interned list of terms.
    List
}

impl List {
    pub const EMPTY: List = List(0);
}

impl Ty {
    pub const VOID: Ty = Ty(0);
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const INT: Ty = Ty::scalar(Scalar::I32);
    pub const UINT: Ty = Ty::scalar(Scalar::U32);
    pub const FLOAT: Ty = Ty::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty(1 + scalar as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Void,
    Scalar(Scalar),
    /// One to four components.
    Vector(Scalar, u32),
    /// Rows, then columns, as Slang names them; an element of the value is a row. Any scalar.
    Matrix(Scalar, u32, u32),
    /// The length may be zero.
    Array(Ty, u32),
    /// `T[]`: the tail of a buffer, or an array of resources.
    RuntimeArray(Ty),
    /// Specialization gives each instance its own struct. The list then only serves to name it.
    Struct(StructId, List),
    Pointer(Ty, AddressSpace),
    /// `Atomic<T>`, which is laid out like `T`.
    Atomic(Ty),
    /// A handle, which may be copied, stored in variables and structs, and passed around.
    Resource(Resource),
    /// A matrix that the threads of a wave hold together. Only assembly can look into it.
    CooperativeMatrix(CooperativeMatrix),
    /// The type of [`Term::Text`].
    String,

    /// An integer or bool is its wrapped value as `i64` bits; a float of any width, rounded to that
    /// width, its `f64` bits.
    Number(Scalar, u64),
    /// A constant vector, matrix, array or struct.
    Composite(Ty, List),
    /// The value of a type with all bits zero; any resource in it is unset.
    Zero(Ty),
    Text(Name),
    Layout(LayoutRule),

    Symbolic(Symbolic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    /// `contents` is the element type for `Structured`, and `Void` for `ByteAddress`. `layout` is a
    /// [`Term::Layout`].
    Buffer {
        kind: BufferKind,
        contents: Ty,
        layout: Ty,
    },
    /// `element` is a scalar or a vector.
    Texture {
        shape: TextureShape,
        class: TextureClass,
        element: Ty,
    },
    Sampler {
        comparison: bool,
    },
    AccelerationStructure,
    /// The state of a ray query, in a variable that is never loaded or stored. This is no handle.
    RayQuery,
    /// A texture or a sampler in its binding, which its [`super::Storage::Bound`] describes. This is
    /// no handle: texture intrinsics take its address once handles are resolved.
    Bound,
}

/// The scope and the usage have SPIR-V's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CooperativeMatrix {
    pub scalar: Scalar,
    pub scope: u8,
    pub rows: u16,
    pub columns: u16,
    pub usage: u8,
}

/// The shape as Slang has it. The host binds a view of a [`Dimension`], of which there are fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureShape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D3,
    Cube,
    CubeArray,
    D2MultisampledArray,
}

impl TextureShape {
    pub fn dimension(self) -> Dimension {
        match self {
            Self::D1 => Dimension::D1,
            Self::D2 | Self::D2Multisampled => Dimension::D2,
            Self::D1Array | Self::D2Array | Self::D2MultisampledArray => Dimension::D2Array,
            Self::D3 => Dimension::D3,
            Self::Cube => Dimension::Cube,
            Self::CubeArray => Dimension::CubeArray,
        }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray | Self::D2MultisampledArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureClass {
    Sampled,
    Depth,
    ReadWrite,
    WriteOnly,
}

impl Resource {
    /// The library numbers shapes and classes in the order of their enums.
    pub fn texture(element: Ty, shape: u64, class: u64) -> Option<Self> {
        use {TextureClass::*, TextureShape::*};
        let shapes =
            [D1, D1Array, D2, D2Array, D2Multisampled, D3, Cube, CubeArray, D2MultisampledArray];
        let shape = *shapes.get(usize::try_from(shape).ok()?)?;
        let class = *[Sampled, Depth, ReadWrite, WriteOnly].get(usize::try_from(class).ok()?)?;
        Some(Self::Texture { shape, class, element })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferKind {
    Constant,
    ParameterBlock,
    Structured {
        writable: bool,
    },
    ByteAddress {
        writable: bool,
    },
    /// `GLSLShaderStorageBuffer<T>`
    Storage {
        writable: bool,
    },
}

impl BufferKind {
    pub fn is_writable(self) -> bool {
        match self {
            Self::Constant | Self::ParameterBlock => false,
            Self::Structured { writable }
            | Self::ByteAddress { writable }
            | Self::Storage { writable } => writable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LayoutRule {
    /// What the kind of buffer and the options imply. For `sizeof`, the same as `Scalar`.
    Default,
    Std140,
    Std430,
    Scalar,
    /// Like `Scalar`, with a struct's size rounded up to its alignment.
    C,
}

/// Terms that only a generic module holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbolic {
    /// An argument of the enclosing function, struct, global or table. The parameters of enclosing
    /// declarations come first; each declaration has its types and values, then its witnesses.
    Param(u32),
    /// Becomes a concrete term once its operands are known.
    Apply(TypeConstructor, List),
    /// Distinct as a generic argument; as the type of a value, its scalar.
    Enum(EnumId),
    /// A matrix type with its order. It is distinct as a generic argument, and gives its order to a
    /// field of that type; as the type of a value, it is the matrix.
    Ordered(super::MatrixOrder, Ty),
    Function(FunctionId, List),
    Table(TableId, List),
    /// The witness of a `where optional` constraint that the type does not meet. Code that looks
    /// anything up in it stands under an `If` whose condition is a false [`TypeConstructor::IsPresent`].
    Absent,
    /// An entry of a witness table, applied to a generic method's own arguments.
    Lookup {
        witness: Ty,
        key: Name,
        args: List,
    },

    /// A variadic argument. As a type, a struct with a field per element; `Tuple<…>` is one too.
    Pack(List),
    /// The pack of `pattern` for each index of the pack `over`.
    Expand {
        pattern: Ty,
        over: Ty,
    },
    /// The pack's element at the index of the nearest enclosing `Expand`, term or instruction.
    Each(Ty),

    /// An interface as the type of a value: its mangled name, its generic arguments and its
    /// `[anyValueSize]`.
    Existential {
        interface: Name,
        args: List,
        payload_size: Option<u32>,
    },
    /// The type inside the value that [`super::Op::Open`] last gave this function's `slot`.
    Opened {
        slot: u32,
        existential: Ty,
    },
    /// The witness that a [`Symbolic::Opened`] type meets its interface.
    OpenedWitness(Ty),
    /// The type of a function value, which is always a constant [`Symbolic::Function`] by the time
    /// that it is called: a function is specialized for the functions that it is passed.
    FunctionType,
    /// `fwd_diff` or `bwd_diff` of a function term. `pairs` is as in [`super::Differentiable`].
    Derivative {
        mode: super::Mode,
        function: Ty,
        pairs: List,
    },
}

/// Computes a type, or a constant inside one, from generic arguments. The comment on each case lists
/// its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeConstructor {
    /// Element type, count. Anything but a scalar and 1 to 4 is an error.
    Vector,
    /// Element type, rows, columns.
    Matrix,
    /// Element type, length.
    Array,
    /// Element type, then the numbers of a [`TextureShape`] and a [`TextureClass`].
    Texture,
    /// Element type, scope, rows, columns, usage.
    CooperativeMatrix,
    /// A scalar, vector or matrix type, and the scalar type to put in its shape.
    WithScalar,
    /// The scalar type of a scalar, vector or matrix.
    ScalarOf,
    /// The operand is a number.
    Unary(UnaryOp),
    /// The operands are numbers, and the first one's type is the operation's.
    Binary(BinaryOp),
    /// A number, as another integer type or bool.
    Convert(Scalar),
    /// Condition, then, else.
    Select,
    /// Type, layout; an `int`.
    SizeOf,
    AlignOf,
    /// A pack; an `int`.
    CountOf,
    /// Packs, joined into one.
    Concat,
    /// A pack that is not empty, unless it is only trimmed.
    Pick(PackPart),
    /// Two types; a bool.
    SameType,
    /// A witness; a bool that is false for [`Symbolic::Absent`].
    IsPresent,
}

/// What `__first`, `__last`, `__trimFirst` and `__trimLast` take of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PackPart {
    First,
    Last,
    TrimFirst,
    TrimLast,
}

impl PackPart {
    pub const ALL: [Self; 4] = [Self::First, Self::Last, Self::TrimFirst, Self::TrimLast];

    pub fn name(self) -> &'static str {
        ["__first", "__last", "__trimFirst", "__trimLast"][self as usize]
    }

    pub fn is_pack(self) -> bool {
        matches!(self, Self::TrimFirst | Self::TrimLast)
    }

    pub fn of<T>(self, all: &[T]) -> &[T] {
        let (one, rest) = (all.len().min(1), all.len().saturating_sub(1));
        match self {
            Self::First => &all[..one],
            Self::Last => &all[rest..],
            Self::TrimFirst => &all[one..],
            Self::TrimLast => &all[..rest],
        }
    }
}

impl TypeConstructor {
    /// `None` if it takes any number of operands.
    pub fn arity(self) -> Option<usize> {
        use TypeConstructor::*;
        match self {
            Concat => None,
            ScalarOf | Unary(_) | Convert(_) | CountOf | IsPresent | Pick(_) => Some(1),
            Vector | Array | WithScalar | Binary(_) | SizeOf | AlignOf | SameType => Some(2),
            Matrix | Texture | Select => Some(3),
            CooperativeMatrix => Some(5),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    terms: Interner<Ty, Term>,
    lists: Interner<List, Rc<[Ty]>>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { terms: Interner::default(), lists: Interner::default() };
        terms.intern(Term::Void);
        for scalar in Scalar::ALL {
            terms.intern(Term::Scalar(scalar));
        }
        terms.list(&[]);
        terms
    }
}

impl Terms {
    pub fn intern(&mut self, term: Term) -> Ty {
        self.terms.intern(term)
    }

    pub fn symbolic(&mut self, term: Symbolic) -> Ty {
        self.intern(Term::Symbolic(term))
    }

    pub fn list(&mut self, items: &[Ty]) -> List {
        self.lists.intern_slice(items)
    }

    /// Visits the terms that a term is made of.
    pub fn for_each_operand(&self, term: Term, visit: &mut dyn FnMut(Ty)) {
        let (single, list) = match term {
            Term::Array(ty, _)
            | Term::RuntimeArray(ty)
            | Term::Pointer(ty, _)
            | Term::Atomic(ty)
            | Term::Zero(ty)
            | Term::Symbolic(
                Symbolic::Each(ty)
                | Symbolic::Ordered(_, ty)
                | Symbolic::Opened { existential: ty, .. }
                | Symbolic::OpenedWitness(ty),
            ) => return visit(ty),
            Term::Struct(_, list)
            | Term::Symbolic(
                Symbolic::Apply(_, list)
                | Symbolic::Function(_, list)
                | Symbolic::Table(_, list)
                | Symbolic::Pack(list)
                | Symbolic::Existential { args: list, .. },
            ) => (None, list),
            Term::Composite(ty, list)
            | Term::Symbolic(Symbolic::Derivative { function: ty, pairs: list, .. })
            | Term::Symbolic(Symbolic::Lookup { witness: ty, args: list, .. }) => (Some(ty), list),
            Term::Symbolic(Symbolic::Expand { pattern, over }) => {
                visit(pattern);
                return visit(over);
            }
            Term::Resource(resource) => {
                resource.map_terms(|ty| {
                    visit(ty);
                    ty
                });
                return;
            }
            _ => return,
        };
        if let Some(ty) = single {
            visit(ty);
        }
        for &ty in self[list].iter() {
            visit(ty);
        }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn integer(&mut self, scalar: Scalar, value: i64) -> Ty {
        self.intern(Term::Number(scalar, scalar.wrap(value) as u64))
    }
}

impl Index<Ty> for Terms {
    type Output = Term;

    #[inline(always)]
    fn index(&self, ty: Ty) -> &Term {
        &self.terms[ty]
    }
}

impl Index<List> for Terms {
    type Output = Rc<[Ty]>;

    #[inline(always)]
    fn index(&self, list: List) -> &Rc<[Ty]> {
        &self.lists[list]
    }
}
