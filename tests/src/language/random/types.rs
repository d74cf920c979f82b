//! The types of random programs.

use std::fmt::{self, Display};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    /// Only ever copied, so that its bits are exact.
    Float,
    Integer {
        bits: u32,
        is_signed: bool,
    },
}

pub const INT: Scalar = Scalar::Integer { bits: 32, is_signed: true };
pub const UINT: Scalar = Scalar::Integer { bits: 32, is_signed: false };

#[derive(Clone, PartialEq)]
pub enum Type {
    /// A scalar, or a vector of more than one.
    Numbers(Scalar, u32),
    /// Of floats.
    Matrix(u32, u32),
    Array(Rc<Type>, Length),
    /// It has the methods of `IMix`, as the next two do.
    Struct(Rc<Struct>),
    /// The parameter `T` of a generic.
    Parameter,
    Interface,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Fixed(u32),
    /// The parameter `N` of a generic, which is at least one.
    Parameter,
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    /// Named `f0`, `f1` and so on.
    pub fields: Vec<Type>,
}

impl Type {
    pub const UINT: Type = Type::Numbers(UINT, 1);
    pub const BOOL: Type = Type::Numbers(Scalar::Bool, 1);

    pub fn is_object(&self) -> bool {
        matches!(self, Type::Struct(_) | Type::Parameter | Type::Interface)
    }

    /// One that is not generic, and so has an overload of `weigh`.
    pub fn is_plain_struct(&self) -> bool {
        matches!(self, Type::Struct(definition) if definition.name.ends_with("::S"))
    }

    pub fn scalar_count(&self) -> u32 {
        match self {
            Type::Numbers(_, len) => *len,
            Type::Matrix(rows, columns) => rows * columns,
            Type::Array(element, Length::Fixed(len)) => len * element.scalar_count(),
            Type::Struct(structure) => structure.fields.iter().map(Type::scalar_count).sum(),
            _ => 4,
        }
    }

    /// What indexing gives, and how many there are.
    pub fn elements(&self) -> Option<(Type, Length)> {
        match *self {
            Type::Numbers(scalar, len @ 2..) => {
                Some((Type::Numbers(scalar, 1), Length::Fixed(len)))
            }
            Type::Matrix(rows, columns) => {
                Some((Type::Numbers(Scalar::Float, columns), Length::Fixed(rows)))
            }
            Type::Array(ref element, len) => Some(((**element).clone(), len)),
            _ => None,
        }
    }

    /// With generic arguments in the place of `T` and `N`.
    pub fn instance(&self, object: &Type, count: u32) -> Type {
        match self {
            Type::Parameter => object.clone(),
            Type::Array(element, len) => {
                let len = if *len == Length::Parameter { Length::Fixed(count) } else { *len };
                Type::Array(element.instance(object, count).into(), len)
            }
            other => other.clone(),
        }
    }

    /// A `uint` that depends on all of a value; of an array with a generic length, on its ends.
    pub fn digest(&self, value: &str) -> String {
        let (element, indices) = match (self, self.elements()) {
            (_, Some((element, Length::Fixed(len)))) => {
                (element, (0..len).map(|index| index.to_string()).collect())
            }
            (_, Some((element, Length::Parameter))) => (element, vec!["0".into(), "N - 1".into()]),
            (Type::Numbers(Scalar::Float, _), _) => return format!("asuint({value})"),
            (Type::Numbers(Scalar::Integer { bits: 64, .. }, _), _) => {
                return format!("uint({value} ^ {value} >> 29)");
            }
            (Type::Numbers(..), _) => return format!("uint({value})"),
            _ => return format!("{value}.digest()"),
        };
        combine(indices.iter().map(|index| element.digest(&format!("{value}[{index}]"))))
    }
}

pub fn combine(digests: impl Iterator<Item = String>) -> String {
    digests.reduce(|all, next| format!("({all} * 31u + {next})")).expect("there is one")
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Scalar::Bool => f.write_str("bool"),
            Scalar::Float => f.write_str("float"),
            INT => f.write_str("int"),
            UINT => f.write_str("uint"),
            Scalar::Integer { bits, is_signed: true } => write!(f, "int{bits}_t"),
            Scalar::Integer { bits, is_signed: false } => write!(f, "uint{bits}_t"),
        }
    }
}

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Length::Fixed(len) => write!(f, "{len}"),
            Length::Parameter => f.write_str("N"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Numbers(scalar, 1) => write!(f, "{scalar}"),
            Type::Numbers(scalar, len) => write!(f, "{scalar}{len}"),
            Type::Matrix(rows, columns) => write!(f, "float{rows}x{columns}"),
            Type::Array(element, len) => write!(f, "Array<{element}, {len}>"),
            Type::Struct(structure) => f.write_str(&structure.name),
            Type::Parameter => f.write_str("T"),
            Type::Interface => f.write_str("IMix"),
        }
    }
}
