//! Linearization: an operation's tangent is a sum of linear maps of its arguments' tangents. Forward
//! mode applies each map and reverse mode its transpose, so that every rule is written once.

use crate::base::{BinaryOp, UnaryOp};
use crate::ir::{
    Builder, Derivatives, GeometryOp, Intrinsic, MathOp, Op, Operands, Term, Ty, Value,
};

#[derive(Clone, Copy)]
pub(super) enum Linear {
    Identity,
    Negate,
    Convert,
    Transpose,
    /// Componentwise.
    Times(Value),
    Over(Value),
    /// The sum of the products of all components.
    Dot(Value),
    /// `cross(tangent, value)`
    Cross(Value),
    /// `mul(tangent, value)`
    Before(Value),
    /// `mul(value, tangent)`
    After(Value),
    /// Removes what lies along a unit vector, and divides by a length.
    Reject {
        unit: Value,
        length: Value,
    },
}

/// Whether the operation only moves components, so that it is its own derivative.
pub(super) fn is_structural(op: &Op) -> bool {
    matches!(
        op,
        Op::Construct
            | Op::Splat
            | Op::Field(_)
            | Op::Element
            | Op::Swizzle { .. }
            | Op::Select
            | Op::Load
    )
}

pub(super) fn is_differentiable(op: &Op) -> bool {
    match *op {
        Op::Unary(_) | Op::Binary(_) | Op::Convert => true,
        Op::Intrinsic(Intrinsic::Math(op)) => has_partials(op),
        Op::Intrinsic(Intrinsic::Geometry(op)) => !matches!(op, GeometryOp::Any | GeometryOp::All),
        _ => is_structural(op),
    }
}

/// Whether the library declares `__partial_<name>_<argument>` for each argument of the function.
fn has_partials(op: MathOp) -> bool {
    use MathOp::*;
    match op {
        // These are constant between their steps, so their derivative is zero.
        Floor | Ceil | Round | Trunc => false,
        Abs | Min | Max | Clamp | Fract | Sqrt | InverseSqrt | Exp | Exp2 | Log | Log2 | Pow
        | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh
        | Atanh | Fma | Lerp => true,
    }
}

/// The map from the tangent of one argument, given the primal arguments and result.
pub(super) fn linearize(
    b: &mut Builder,
    rules: &Derivatives,
    op: &Op,
    args: &[Value],
    result: Value,
    arg: usize,
) -> Linear {
    let other = args[args.len() - 1 - arg];
    let geometry = match (op, arg) {
        (Op::Convert, _) => return Linear::Convert,
        (Op::Unary(_), _) | (Op::Binary(BinaryOp::Subtract), 1) => return Linear::Negate,
        (Op::Binary(BinaryOp::Multiply), _) => return Linear::Times(other),
        (Op::Binary(BinaryOp::Divide), 0) => return Linear::Over(other),
        (Op::Binary(op @ (BinaryOp::Divide | BinaryOp::Remainder)), 1) => {
            // `x % y` is `x - trunc(x / y) * y`.
            let dividend = match op {
                BinaryOp::Divide => result,
                _ => b.binary(BinaryOp::Subtract, args[0], result),
            };
            let quotient = b.binary(BinaryOp::Divide, dividend, args[1]);
            return Linear::Times(b.unary(UnaryOp::Negate, quotient));
        }
        (&Op::Intrinsic(Intrinsic::Geometry(op)), _) => op,
        (&Op::Intrinsic(intrinsic), _) => {
            let partial = rules.partials.get(&(intrinsic, arg as u32, b.ty(result)));
            let partial =
                partial.unwrap_or_else(|| panic!("`{}` has no derivative", intrinsic.name()));
            let wanted = b.module.functions[*partial].params.len();
            return Linear::Times(b.call(*partial, &[args, &[result]].concat()[..wanted]));
        }
        _ => return Linear::Identity,
    };
    match (geometry, arg) {
        (GeometryOp::Transpose, _) => Linear::Transpose,
        (GeometryOp::Dot, _) => Linear::Dot(other),
        (GeometryOp::Cross, 0) => Linear::Cross(other),
        (GeometryOp::Cross, _) => Linear::Cross(b.unary(UnaryOp::Negate, other)),
        (GeometryOp::MatrixProduct, 0) => Linear::Before(other),
        (GeometryOp::MatrixProduct, _) => Linear::After(other),
        (GeometryOp::Determinant, _) => Linear::Dot(cofactors(b, args[0])),
        (GeometryOp::Length, _) => {
            // At the origin the derivative is taken as zero.
            let ty = b.ty(result);
            let (zero, one) = (b.zero(ty), b.number(ty, 1.0));
            let is_zero = b.binary(BinaryOp::Equal, result, zero);
            let length = b.select(is_zero, one, result);
            Linear::Dot(with_scalar(b, BinaryOp::Divide, args[0], length))
        }
        (GeometryOp::Normalize, _) => {
            let length = b.intrinsic(GeometryOp::Length, args, scalar_type(b, b.ty(result)));
            Linear::Reject { unit: result, length }
        }
        (GeometryOp::Any | GeometryOp::All, _) => unreachable!("a bool has no derivative"),
    }
}

impl Linear {
    /// `ty` is that of the result.
    pub fn apply(self, b: &mut Builder, tangent: Value, ty: Ty) -> Value {
        match self {
            Self::Identity => tangent,
            Self::Negate => b.unary(UnaryOp::Negate, tangent),
            Self::Convert => b.emit(Op::Convert, &[tangent], ty),
            Self::Transpose => b.intrinsic(GeometryOp::Transpose, &[tangent], ty),
            Self::Times(factor) => b.binary(BinaryOp::Multiply, tangent, factor),
            Self::Over(divisor) => b.binary(BinaryOp::Divide, tangent, divisor),
            Self::Dot(other) => dot(b, tangent, other),
            Self::Cross(other) => b.intrinsic(GeometryOp::Cross, &[tangent, other], ty),
            Self::Before(other) => b.intrinsic(GeometryOp::MatrixProduct, &[tangent, other], ty),
            Self::After(other) => b.intrinsic(GeometryOp::MatrixProduct, &[other, tangent], ty),
            Self::Reject { unit, length } => {
                let along = dot(b, tangent, unit);
                let along = with_scalar(b, BinaryOp::Multiply, unit, along);
                let across = b.binary(BinaryOp::Subtract, tangent, along);
                with_scalar(b, BinaryOp::Divide, across, length)
            }
        }
    }

    /// `ty` is that of the argument.
    pub fn transpose(self, b: &mut Builder, adjoint: Value, ty: Ty) -> Value {
        let is_matrix =
            |b: &Builder, value| matches!(b.module.terms[b.ty(value)], Term::Matrix(..));
        match self {
            Self::Dot(other) => with_scalar(b, BinaryOp::Multiply, other, adjoint),
            Self::Cross(other) => b.intrinsic(GeometryOp::Cross, &[other, adjoint], ty),
            Self::Before(other) if !is_matrix(b, other) => outer_product(b, adjoint, other, ty),
            Self::After(other) if !is_matrix(b, other) => outer_product(b, other, adjoint, ty),
            Self::Before(other) => Self::Before(transposed(b, other)).apply(b, adjoint, ty),
            Self::After(other) => Self::After(transposed(b, other)).apply(b, adjoint, ty),
            _ => self.apply(b, adjoint, ty),
        }
    }
}

fn scalar_type(b: &Builder, ty: Ty) -> Ty {
    Ty::scalar(b.module.terms.scalar_of(ty).expect("the type is numeric"))
}

fn with_scalar(b: &mut Builder, op: BinaryOp, value: Value, scalar: Value) -> Value {
    let filled = b.splat(b.ty(value), scalar);
    b.binary(op, value, filled)
}

fn dot(b: &mut Builder, left: Value, right: Value) -> Value {
    match b.module.terms[b.ty(left)] {
        Term::Scalar(_) => b.binary(BinaryOp::Multiply, left, right),
        Term::Vector(scalar, _) => b.intrinsic(GeometryOp::Dot, &[left, right], Ty::scalar(scalar)),
        _ => {
            let rows = b.parts(left).into_iter().zip(b.parts(right));
            let products: Vec<Value> = rows.map(|(left, right)| dot(b, left, right)).collect();
            let sum = products.into_iter().reduce(|sum, term| b.binary(BinaryOp::Add, sum, term));
            sum.expect("a matrix has rows")
        }
    }
}

fn transposed(b: &mut Builder, matrix: Value) -> Value {
    let Term::Matrix(scalar, rows, columns) = b.module.terms[b.ty(matrix)] else {
        unreachable!("the value is a matrix");
    };
    let ty = b.module.terms.intern(Term::Matrix(scalar, columns, rows));
    b.intrinsic(GeometryOp::Transpose, &[matrix], ty)
}

fn outer_product(b: &mut Builder, column: Value, row: Value, ty: Ty) -> Value {
    let factors = b.parts(column).into_iter();
    let rows: Vec<Value> =
        factors.map(|factor| with_scalar(b, BinaryOp::Multiply, row, factor)).collect();
    b.construct(ty, &rows)
}

fn cofactors(b: &mut Builder, matrix: Value) -> Value {
    let (ty, rows) = (b.ty(matrix), b.parts(matrix));
    let entries: Vec<Operands> = rows.iter().map(|&row| b.parts(row)).collect();
    let (size, scalar) = (rows.len(), scalar_type(b, ty));
    let without = |skipped: usize| (0..size).filter(move |&at| at != skipped).collect::<Vec<_>>();
    let rows = (0..size).map(|row| {
        let cofactors = (0..size).map(|column| {
            let minor = minor(b, &entries, &without(row), &without(column), scalar);
            if (row + column) % 2 == 0 { minor } else { b.unary(UnaryOp::Negate, minor) }
        });
        let cofactors: Vec<Value> = cofactors.collect();
        b.construct(b.ty(rows[row]), &cofactors)
    });
    let rows: Vec<Value> = rows.collect();
    b.construct(ty, &rows)
}

/// The determinant of some rows and columns, by Laplace expansion along the first row.
fn minor(
    b: &mut Builder,
    entries: &[Operands],
    rows: &[usize],
    columns: &[usize],
    ty: Ty,
) -> Value {
    let Some((&row, rest)) = rows.split_first() else { return b.number(ty, 1.0) };
    let mut sum = b.zero(ty);
    for (at, &column) in columns.iter().enumerate() {
        let others = [&columns[..at], &columns[at + 1..]].concat();
        let minor = minor(b, entries, rest, &others, ty);
        let term = b.binary(BinaryOp::Multiply, entries[row][column], minor);
        sum = b.binary(if at % 2 == 0 { BinaryOp::Add } else { BinaryOp::Subtract }, sum, term);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::has_partials;
    use crate::ir::MathOp;

    /// This is the one part of a new function that rustc cannot ask for.
    #[test]
    fn the_library_has_each_partial_derivative() {
        let library = include_str!("../../../library/derivatives.slang");
        for &op in MathOp::ALL {
            for arg in 0..op.signature().params.len() {
                let name = format!("__partial_{}_{arg}<", op.name());
                assert_eq!(library.contains(&name), has_partials(op), "{name}");
            }
        }
    }
}
