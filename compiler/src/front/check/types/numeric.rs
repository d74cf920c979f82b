//! Scalars, vectors and matrices seen alike: a shape, and the scalars that its element can be.

use super::{Ty, Type};
use crate::base::{Name, Scalar};
use crate::front::check::{Builtin, Database, Kind, Types, decls, generics};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScalarSet(u16);

impl ScalarSet {
    pub const ALL: Self = Self((1 << Scalar::ALL.len()) - 1);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const FLOATS: Self = Self(0b111 << Scalar::F16 as u16);
    pub const BITS: Self = Self(Self::ALL.0 & !Self::FLOATS.0);
    pub const INTEGERS: Self = Self(Self::BITS.0 & !Self::BOOL.0);

    pub const fn of(scalar: Scalar) -> Self {
        Self(1 << scalar as u16)
    }

    /// Reads the names of types, with spaces between them.
    pub fn parse(names: &str) -> Self {
        let scalars = names.split(' ').filter_map(Scalar::named);
        Self(scalars.fold(0, |set, scalar| set | Self::of(scalar).0))
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

/// The types that meet an interface such as `__BuiltinIntegerType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NumericClass {
    pub scalars: ScalarSet,
    /// Whether vectors and matrices belong too.
    pub any_shape: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    Vector(Ty),
    Matrix(Ty, Ty),
    /// The shape of a generic type, whatever that turns out to be.
    Like(Ty),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Numeric {
    pub shape: Shape,
    pub element: Ty,
    pub scalars: ScalarSet,
}

impl Types {
    pub fn shaped(&mut self, shape: Shape, element: Ty) -> Ty {
        let term = match shape {
            Shape::Scalar => return element,
            Shape::Like(ty) if self[element] == Type::ScalarOf(ty) => return ty,
            Shape::Like(ty) => Type::Like(ty, element),
            Shape::Vector(len) => Type::Vector(element, len),
            Shape::Matrix(rows, columns) => Type::Matrix(element, rows, columns),
        };
        self.intern(term)
    }

    /// The type that both convert to for arithmetic: the greater scalar, and the wider shape.
    pub fn join_numeric(&mut self, a: Numeric, b: Numeric) -> Option<Numeric> {
        let shape = self.join_shapes(a.shape, b.shape)?;
        let takes = |generic: Numeric, known: Numeric| {
            generic.scalars.is_within(ScalarSet::FLOATS) || known.scalars.is_within(ScalarSet::BITS)
        };
        let winner = match (self[a.element], self[b.element]) {
            _ if a.element == b.element => a,
            (Type::Scalar(x), Type::Scalar(y)) => {
                if x > y {
                    a
                } else {
                    b
                }
            }
            (_, Type::Scalar(_)) if takes(a, b) => a,
            (Type::Scalar(_), _) if takes(b, a) => b,
            _ => return None,
        };
        Some(Numeric { shape, ..winner })
    }

    pub fn join_shapes(&self, a: Shape, b: Shape) -> Option<Shape> {
        match (a, b) {
            _ if a == b => Some(a),
            (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
            (Shape::Like(_), _) | (_, Shape::Like(_)) => None,
            (Shape::Vector(len), other) | (other, Shape::Vector(len)) if self.is_one(len) => {
                Some(other)
            }
            _ => None,
        }
    }
}

pub fn numeric(db: &mut Database, ty: Ty) -> Option<Numeric> {
    let term = db.types[ty];
    let (shape, element) = match term {
        Type::Scalar(scalar) => {
            let scalars = ScalarSet::of(scalar);
            return Some(Numeric { shape: Shape::Scalar, element: ty, scalars });
        }
        Type::Vector(element, len) => (Shape::Vector(len), element),
        Type::Matrix(element, rows, columns) => (Shape::Matrix(rows, columns), element),
        Type::Like(shape, element) => (Shape::Like(shape), element),
        Type::ScalarOf(inner) if is_enum(db, inner) => {
            return Some(Numeric {
                shape: Shape::Scalar,
                element: ty,
                scalars: ScalarSet::INTEGERS,
            });
        }
        Type::ScalarOf(inner) => {
            return Some(Numeric { shape: Shape::Scalar, ..numeric(db, inner)? });
        }
        _ if ty.is_abstract(db) => {
            let NumericClass { scalars, any_shape } = class_of(db, ty, false)?;
            return Some(if any_shape {
                let element = db.types.intern(Type::ScalarOf(ty));
                Numeric { shape: Shape::Like(ty), element, scalars }
            } else {
                Numeric { shape: Shape::Scalar, element: ty, scalars }
            });
        }
        _ => return None,
    };
    let scalars = match db.types[element] {
        Type::Scalar(scalar) => ScalarSet::of(scalar),
        Type::ScalarOf(_) => numeric(db, element)?.scalars,
        _ => class_of(db, element, true).map_or(ScalarSet::ALL, |class| class.scalars),
    };
    Some(Numeric { shape, element, scalars })
}

pub fn is_enum(db: &mut Database, ty: Ty) -> bool {
    ty.as_kind(db, Kind::Enum).is_some()
        || generics::bounds(db, ty)
            .iter()
            .any(|(bound, _)| matches!(bound.as_builtin(db), Some((Builtin::EnumType, _))))
}

/// What the constraints of an abstract type allow. As the element of a vector it must be a
/// scalar, so there `IFloat` says as much as `__BuiltinFloatingPointType`.
fn class_of(db: &mut Database, ty: Ty, is_element: bool) -> Option<NumericClass> {
    let mut found: Option<NumericClass> = None;
    for (bound, _) in generics::bounds(db, ty) {
        let class = match bound.as_builtin(db) {
            Some((Builtin::Class(class), _)) => class,
            Some((Builtin::Elements(scalars), _)) if is_element => {
                NumericClass { scalars, any_shape: false }
            }
            _ => continue,
        };
        let known = found.get_or_insert(class);
        known.scalars.0 &= class.scalars.0;
        known.any_shape &= class.any_shape;
    }
    found
}

pub fn is_in_class(db: &mut Database, ty: Ty, class: NumericClass) -> bool {
    numeric(db, ty).is_some_and(|numeric| {
        numeric.scalars.is_within(class.scalars)
            && (class.any_shape || numeric.shape == Shape::Scalar)
    })
}

/// The scalar that holds an integer, a bool or an enum.
pub fn integer_scalar(db: &mut Database, ty: Ty) -> Option<Scalar> {
    match db.types[ty] {
        Type::Scalar(scalar) if !scalar.is_float() => Some(scalar),
        _ => {
            let enumeration = ty.as_kind(db, Kind::Enum)?;
            Some(decls::enum_scalar(db, enumeration.decl))
        }
    }
}

/// The type that a name such as `float`, `int3` or `half4x2` stands for.
pub fn numeric_type_named(db: &mut Database, name: Name) -> Option<Ty> {
    let text = db.text(name);
    if let Some(scalar) = Scalar::named(text) {
        return Some(Ty::scalar(scalar));
    }
    let (stem, first, columns) = match *text.as_bytes() {
        [ref stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem.len(), rows, Some(columns))
        }
        [ref stem @ .., len @ b'1'..=b'4'] => (stem.len(), len, None),
        _ => return None,
    };
    let element = Ty::scalar(Scalar::named(&text[..stem])?);
    let first = db.types.int((first - b'0').into());
    let shape = match columns {
        Some(columns) => Shape::Matrix(first, db.types.int((columns - b'0').into())),
        None => Shape::Vector(first),
    };
    Some(db.types.shaped(shape, element))
}

/// A conversion of at least this cost earns a warning.
pub const LOSSY: u32 = 900;

/// The cost of an implicit conversion between scalars, by which overloads are ranked.
pub fn scalar_cost(from: Scalar, to: Scalar) -> u32 {
    // Among widenings, the smallest wins.
    let growth = to.size().saturating_sub(from.size());
    match (from, to) {
        _ if from == to => 0,
        (Scalar::Bool, Scalar::I32) => 120,
        (Scalar::Bool, _) if to.is_integer() => 130,
        (_, Scalar::Bool) => LOSSY,
        _ if from.is_float() => {
            if to.is_float() && growth > 0 {
                150 + growth
            } else {
                LOSSY
            }
        }
        (_, Scalar::F32) => 400,
        (_, Scalar::F64) => 450,
        (_, Scalar::F16) => 500,
        _ if to.size() < from.size() => LOSSY,
        _ if from.is_signed_integer() == to.is_signed_integer() => 150 + growth,
        _ if from.is_signed_integer() => 250 + growth,
        _ if growth > 0 => 200 + growth,
        _ => 300,
    }
}
