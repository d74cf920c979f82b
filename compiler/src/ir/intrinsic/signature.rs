//! The types that an intrinsic takes and gives.

use crate::base::Scalar;
use crate::ir::{Module, Resource, Term, Ty};

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub params: &'static [TypeRule],
    pub result: TypeRule,
}

/// The types that an argument or a result may have. A plural stands for a scalar, a vector or a
/// matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeRule {
    Void,
    Bool,
    Uint,
    Uint3,
    Uint4,
    Float2,
    String,
    /// A scalar of any integer type.
    Integer,
    Numbers,
    Floats,
    Integers,
    Bools,
    Vector,
    Vector3,
    SquareMatrix,
    Struct,
    Address,
    /// Anything but an address.
    Data,
    Any,

    Buffer,
    /// A byte-address buffer, or the address of its contents.
    Bytes,
    /// A texture, or the address of its binding once handles are resolved.
    Texture,
    /// A texture, or one of the library's structs that hold a texture in their first field.
    WrappedTexture,
    /// The number that `RayOp::Start` gave, or the address of the query's variable once it has one.
    RayQuery,

    /// The type of the first argument.
    Same,
    /// The scalar type of the first argument.
    Component,
    /// The type of the first argument, a matrix, with its rows and columns exchanged.
    Transposed,
    /// The type of the matrix product of the two arguments.
    Product,

    /// A last argument of any type, which may be missing.
    Optional,
    /// Any number of last arguments, none of which is an address.
    Rest,
    /// Any number of last arguments of any type.
    Operands,
}

impl Signature {
    pub fn takes(self, count: usize) -> bool {
        match self.params.last() {
            Some(TypeRule::Optional) => (count..=count + 1).contains(&self.params.len()),
            Some(TypeRule::Rest | TypeRule::Operands) => count + 1 >= self.params.len(),
            _ => count == self.params.len(),
        }
    }

    /// Whether a call with these concrete types is valid.
    pub fn fits(self, module: &Module, args: &[Ty], result: Ty) -> bool {
        let rule_at = |index: usize| self.params[index.min(self.params.len() - 1)];
        self.takes(args.len())
            && args.iter().enumerate().all(|(index, &arg)| rule_at(index).allows(module, arg, args))
            && self.result.allows(module, result, args)
    }
}

impl TypeRule {
    fn allows(self, module: &Module, ty: Ty, args: &[Ty]) -> bool {
        let terms = &module.terms;
        let (term, scalar) = (terms[ty], terms.scalar_of(ty));
        let is_address = terms.pointee(ty).is_some();
        let is_buffer = matches!(term, Term::Resource(Resource::Buffer { .. }));
        match self {
            Self::Void => ty == Ty::VOID,
            Self::Bool => ty == Ty::BOOL,
            Self::Uint => ty == Ty::UINT,
            Self::Uint3 => term == Term::Vector(Scalar::U32, 3),
            Self::Uint4 => term == Term::Vector(Scalar::U32, 4),
            Self::Float2 => term == Term::Vector(Scalar::F32, 2),
            Self::String => term == Term::String,
            Self::Integer => matches!(term, Term::Scalar(scalar) if scalar.is_integer()),
            Self::Numbers => scalar.is_some(),
            Self::Floats => scalar.is_some_and(Scalar::is_float),
            Self::Integers => scalar.is_some_and(Scalar::is_integer),
            Self::Bools => scalar == Some(Scalar::Bool),
            Self::Vector => matches!(term, Term::Vector(..)),
            Self::Vector3 => matches!(term, Term::Vector(_, 3)),
            Self::SquareMatrix => matches!(term, Term::Matrix(_, rows, columns) if rows == columns),
            Self::Struct => matches!(term, Term::Struct(..)),
            Self::Address => is_address,
            Self::Data | Self::Rest => !is_address,
            Self::Any | Self::Optional | Self::Operands => true,
            Self::Buffer => is_buffer,
            Self::Bytes => is_buffer || is_address,
            Self::Texture => match term {
                // Multisampled layers have the handle of their array.
                Term::RuntimeArray(layer) => self.allows(module, layer, args),
                _ => matches!(term, Term::Resource(Resource::Texture { .. })) || is_address,
            },
            Self::WrappedTexture => match module.fields(ty) {
                [first, ..] => self.allows(module, first.ty, args),
                [] => Self::Texture.allows(module, ty, args),
            },
            Self::RayQuery => {
                ty == Ty::UINT
                    || terms
                        .pointee(ty)
                        .is_some_and(|query| terms[query] == Term::Resource(Resource::RayQuery))
            }
            Self::Same => terms.is_assignable(args[0], ty),
            Self::Component => terms.scalar_of(args[0]).map(Ty::scalar) == Some(ty),
            Self::Transposed => match terms[args[0]] {
                Term::Matrix(scalar, rows, columns) => term == Term::Matrix(scalar, columns, rows),
                _ => false,
            },
            Self::Product => product_type(terms[args[0]], terms[args[1]]) == Some(term),
        }
    }
}

fn product_type(left: Term, right: Term) -> Option<Term> {
    match (left, right) {
        (Term::Matrix(scalar, rows, inner), Term::Matrix(_, len, columns)) if inner == len => {
            Some(Term::Matrix(scalar, rows, columns))
        }
        (Term::Matrix(scalar, outer, inner), Term::Vector(_, len))
        | (Term::Vector(_, len), Term::Matrix(scalar, inner, outer))
            if inner == len =>
        {
            Some(Term::Vector(scalar, outer))
        }
        _ => None,
    }
}
