//! The intrinsics that combine the components of a vector, for the shapes and scalars that lack them.

use super::Expander;
use crate::base::{BinaryOp, Scalar};
use crate::ir::{GeometryOp, MathOp, Op, Term, Ty, Value};

impl Expander<'_, '_> {
    pub(super) fn geometry(
        &mut self,
        intrinsic: GeometryOp,
        args: &[Value],
        ty: Ty,
    ) -> Option<Value> {
        let (first, scalar) = (args[0], self.scalar(args[0])?);
        let is_vector = matches!(self.term(first), Term::Vector(_, 2..));
        match intrinsic {
            GeometryOp::MatrixProduct => self.product(first, args[1], ty),
            GeometryOp::Transpose => self.transpose(first, ty),
            GeometryOp::Determinant => self.determinant(first),

            GeometryOp::Any | GeometryOp::All if is_vector && scalar == Scalar::Bool => None,
            GeometryOp::Any | GeometryOp::All => Some(self.reduce(intrinsic, first)),
            _ if is_vector && scalar.is_float() => None,
            GeometryOp::Dot => {
                let products = self.builder.binary(BinaryOp::Multiply, first, args[1]);
                let terms = self.builder.components(products);
                Some(self.fold(BinaryOp::Add, &terms))
            }
            GeometryOp::Cross => {
                let mut product = |a: [u8; 4], b: [u8; 4]| {
                    let [a, b] = [(first, a), (args[1], b)].map(|(vector, lanes)| {
                        self.builder.emit(Op::Swizzle { lanes, len: 3 }, &[vector], ty)
                    });
                    self.builder.binary(BinaryOp::Multiply, a, b)
                };
                let (yzx, zxy) = ([1, 2, 0, 0], [2, 0, 1, 0]);
                let (plus, minus) = (product(yzx, zxy), product(zxy, yzx));
                Some(self.builder.binary(BinaryOp::Subtract, plus, minus))
            }
            GeometryOp::Length => {
                let only = self.builder.components(first)[0];
                Some(self.call(MathOp::Abs, &[only], ty))
            }
            GeometryOp::Normalize => {
                let length = self.call(MathOp::Abs, &[first], ty);
                Some(self.builder.binary(BinaryOp::Divide, first, length))
            }
        }
    }

    fn reduce(&mut self, intrinsic: GeometryOp, value: Value) -> Value {
        if let Term::Matrix(..) = self.term(value) {
            let rows = self.builder.parts(value);
            let rows: Vec<_> =
                rows.into_iter().map(|row| self.call(intrinsic, &[row], Ty::BOOL)).collect();
            return self.fold(
                if intrinsic == GeometryOp::Any { BinaryOp::Or } else { BinaryOp::And },
                &rows,
            );
        }
        let bools = self.builder.convert(value, Scalar::Bool);
        match self.term(value) {
            Term::Vector(_, 2..) => self.builder.intrinsic(intrinsic, &[bools], Ty::BOOL),
            _ => self.builder.components(bools)[0],
        }
    }

    pub(super) fn fold(&mut self, op: BinaryOp, terms: &[Value]) -> Value {
        terms[1..].iter().fold(terms[0], |result, &term| self.builder.binary(op, result, term))
    }
}
