//! Products, transposes and determinants.

use super::Expander;
use crate::base::{BinaryOp, Name};
use crate::ir::{Builder, GeometryOp, Op, Operands, Term, Ty, Value};

impl Expander<'_, '_> {
    /// Whether shading languages have a type of this shape.
    fn is_real(&self, value: Value) -> bool {
        matches!(self.term(value), Term::Vector(scalar, 2..) | Term::Matrix(scalar, 2.., 2..) if scalar.is_float())
    }

    fn transpose_of(&self, value: Value) -> Option<Value> {
        let inst = self.builder.inst(value);
        if inst.op.is(GeometryOp::Transpose) { Some(inst.args[0]) } else { None }
    }

    pub(super) fn product(&mut self, left: Value, right: Value, ty: Ty) -> Option<Value> {
        if self.is_real(left) && self.is_real(right) {
            return self.without_transposes(left, right, ty);
        }
        let Term::Matrix(_, rows, _) = self.term(left) else {
            let terms: Vec<_> = (self.builder.parts(left).into_iter().zip(0..))
                .map(|(weight, index)| {
                    let (weight, row) = (self.builder.splat(ty, weight), self.part(right, index));
                    self.builder.binary(BinaryOp::Multiply, weight, row)
                })
                .collect();
            return Some(self.fold(BinaryOp::Add, &terms));
        };
        let part_ty = self.builder.module.part_type(ty, 0);
        let intrinsic = match self.term(right) {
            Term::Matrix(..) => GeometryOp::MatrixProduct,
            _ => GeometryOp::Dot,
        };
        let parts: Vec<_> = (0..rows)
            .map(|index| {
                let row = self.part(left, index);
                self.call(intrinsic, &[row, right], part_ty)
            })
            .collect();
        Some(self.builder.construct(ty, &parts))
    }

    /// A column-major matrix is loaded as its transpose, which a product can take as it is.
    fn without_transposes(&mut self, left: Value, right: Value, ty: Ty) -> Option<Value> {
        let is_vector = |value| matches!(self.term(value), Term::Vector(..));
        let swapped = match (self.transpose_of(left), self.transpose_of(right)) {
            (Some(left), None) if is_vector(right) => [right, left],
            (None, Some(right)) if is_vector(left) => [right, left],
            (Some(left), Some(right)) => {
                let Term::Matrix(scalar, rows, columns) = self.builder.module.terms[ty] else {
                    return None;
                };
                let transposed =
                    self.builder.module.terms.intern(Term::Matrix(scalar, columns, rows));
                let product = self.call(GeometryOp::MatrixProduct, &[right, left], transposed);
                return Some(self.call(GeometryOp::Transpose, &[product], ty));
            }
            _ => return None,
        };
        Some(self.call(GeometryOp::MatrixProduct, &swapped, ty))
    }

    pub(super) fn transpose(&mut self, matrix: Value, ty: Ty) -> Option<Value> {
        if self.is_real(matrix) {
            return self.transpose_of(matrix);
        }
        let (elements, row) = (self.elements(matrix), self.builder.module.part_type(ty, 0));
        let rows: Vec<_> = (0..elements[0].len())
            .map(|column| {
                let parts: Vec<_> = elements.iter().map(|row| row[column]).collect();
                self.builder.construct(row, &parts)
            })
            .collect();
        Some(self.builder.construct(ty, &rows))
    }

    pub(super) fn determinant(&mut self, matrix: Value) -> Option<Value> {
        if self.is_real(matrix) {
            return None;
        }
        let elements = self.elements(matrix);
        Some(self.minor(&elements, &(0..elements.len()).collect::<Vec<_>>()))
    }

    /// Laplace's expansion along the first of the rows.
    fn minor(&mut self, rows: &[Operands], columns: &[usize]) -> Value {
        let term = |this: &mut Self, column: usize| {
            let others: Vec<_> = columns.iter().copied().filter(|&other| other != column).collect();
            if others.is_empty() {
                return rows[0][column];
            }
            let minor = this.minor(&rows[1..], &others);
            this.builder.binary(BinaryOp::Multiply, rows[0][column], minor)
        };
        let mut sum = term(self, columns[0]);
        for (index, &column) in columns.iter().enumerate().skip(1) {
            let op = if index % 2 == 0 { BinaryOp::Add } else { BinaryOp::Subtract };
            let term = term(self, column);
            sum = self.builder.binary(op, sum, term);
        }
        sum
    }

    fn elements(&mut self, matrix: Value) -> Vec<Operands> {
        let rows = self.builder.parts(matrix);
        rows.into_iter().map(|row| self.builder.parts(row)).collect()
    }
}

/// Replaces a `Field` that takes an array of matrices of two columns from a struct.
///
/// In HLSL, naga gives such a field a type of its own, and converts it only when it is loaded from a
/// variable. Taken from a value it stays unconverted, which DXC refuses.
pub(super) fn field_of_narrow_matrices(
    builder: &mut Builder,
    field: Value,
    index: u32,
) -> Option<Value> {
    let Term::Array(mut element, _) = builder.module.terms[builder.ty(field)] else { return None };
    while let Term::Array(inner, _) = builder.module.terms[element] {
        element = inner;
    }
    let Term::Matrix(_, _, 2) = builder.module.terms[element] else { return None };
    let whole = builder.inst(field).args[0];
    if builder.inst(whole).op == Op::Construct {
        return Some(builder.inst(whole).args[index as usize]);
    }
    let copy = builder.variable(Name::EMPTY, builder.ty(whole));
    builder.store(copy, whole);
    let address = builder.field_address(copy, index);
    Some(builder.load(address))
}
