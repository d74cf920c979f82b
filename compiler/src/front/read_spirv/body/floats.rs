//! Operations on floats that are more than one operator.

use rspirv::spirv::Op;

use super::Body;
use super::operators::Domain::Float;
use crate::base::BinaryOp::{self, *};
use crate::base::{Scalar, UnaryOp};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require};
use crate::ir::{CastOp, DerivativeOp, GeometryOp, MathOp, Operands, Term, Ty, Value};

/// The encoding of `float` or of `double`.
struct Format {
    float: Scalar,
    bits: Scalar,
    fraction_bits: u32,
    bias: i64,
}

impl Format {
    /// A `half` is handled as the `float` that has its value.
    fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F64 => {
                Format { float: scalar, bits: Scalar::U64, fraction_bits: 52, bias: 1023 }
            }
            _ => Format { float: Scalar::F32, bits: Scalar::U32, fraction_bits: 23, bias: 127 },
        }
    }

    /// The bits of the exponent, which are also those of infinity.
    fn exponent_mask(&self) -> i64 {
        (2 * self.bias + 1) << self.fraction_bits
    }
}

impl Body<'_, '_> {
    /// `None` if the instruction is none of these.
    pub(super) fn float_operator(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let (first, second) = match instruction.op {
            Op::DPdx => (DerivativeOp::X, None),
            Op::DPdy => (DerivativeOp::Y, None),
            Op::Fwidth => (DerivativeOp::X, Some(DerivativeOp::Y)),
            Op::DPdxFine => (DerivativeOp::FineX, None),
            Op::DPdyFine => (DerivativeOp::FineY, None),
            Op::FwidthFine => (DerivativeOp::FineX, Some(DerivativeOp::FineY)),
            Op::DPdxCoarse => (DerivativeOp::CoarseX, None),
            Op::DPdyCoarse => (DerivativeOp::CoarseY, None),
            Op::FwidthCoarse => (DerivativeOp::CoarseX, Some(DerivativeOp::CoarseY)),
            Op::IsNan | Op::IsInf => {
                let value = self.numbers(instruction, 0, Float)?;
                return Ok(Some(self.compare_with_infinity(
                    if instruction.op == Op::IsNan { Greater } else { Equal },
                    value,
                )));
            }
            Op::QuantizeToF16 => return self.quantize(instruction).map(Some),
            _ => return self.on_two_floats(instruction),
        };
        let value = self.numbers(instruction, 0, Float)?;
        let x = self.apply(first, &[value]);
        let Some(second) = second else { return Ok(Some(x)) };
        let y = self.apply(second, &[value]);
        let (x, y) = (self.apply(MathOp::Abs, &[x]), self.apply(MathOp::Abs, &[y]));
        Ok(Some(self.binary(Add, x, y)))
    }

    fn on_two_floats(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let opposite = match instruction.op {
            Op::FUnordLessThan => Some(GreaterEqual),
            Op::FUnordLessThanEqual => Some(Greater),
            Op::FUnordGreaterThan => Some(LessEqual),
            Op::FUnordGreaterThanEqual => Some(Less),
            Op::FOrdNotEqual | Op::FUnordEqual | Op::FMod | Op::Dot => None,
            _ => return Ok(None),
        };
        let [left, right] = self.alike(instruction, 0, Float)?;
        Ok(Some(match (instruction.op, opposite) {
            (_, Some(opposite)) => {
                let holds = self.binary(opposite, left, right);
                self.not(holds)
            }
            (Op::Dot, _) => self.dot(left, right),
            (Op::FMod, _) => {
                let quotient = self.binary(Divide, left, right);
                let quotient = self.apply(MathOp::Floor, &[quotient]);
                let whole = self.binary(Multiply, quotient, right);
                self.binary(Subtract, left, whole)
            }
            (op, _) => {
                let (less, greater) =
                    (self.binary(Less, left, right), self.binary(Greater, left, right));
                let differs = self.binary(Or, less, greater);
                if op == Op::FOrdNotEqual { differs } else { self.not(differs) }
            }
        }))
    }

    pub(super) fn dot(&mut self, left: Value, right: Value) -> Value {
        match self.term(left) {
            Term::Vector(scalar, _) => {
                self.builder.intrinsic(GeometryOp::Dot, &[left, right], Ty::scalar(scalar))
            }
            _ => self.binary(Multiply, left, right),
        }
    }

    fn quantize(&mut self, instruction: &Instruction) -> Result<Value> {
        let (value, pair) = (self.numbers(instruction, 0, Float)?, self.shaped(Scalar::F32, 2));
        require(self.scalar(value) == Scalar::F32, "it takes floats of 32 bits")?;
        let mut parts = self.builder.components(value);
        for part in &mut parts {
            let both = self.builder.splat(pair, *part);
            let packed = self.builder.intrinsic(CastOp::PackHalf2, &[both], Ty::UINT);
            let both = self.builder.intrinsic(CastOp::UnpackHalf2, &[packed], pair);
            *part = self.builder.part(both, 0);
        }
        Ok(if let [only] = parts[..] {
            only
        } else {
            self.builder.construct(self.ty(value), &parts)
        })
    }

    /// The same bits and shape, with another scalar type.
    fn cast(&mut self, value: Value, scalar: Scalar) -> Value {
        let ty = self.builder.module.terms.with_scalar(self.ty(value), scalar);
        self.builder.bit_cast(value, ty)
    }

    /// Like [`Self::with`], for an integer that no `f64` holds.
    fn with_bits(&mut self, op: BinaryOp, left: Value, bits: i64) -> Value {
        let right = self.builder.integer(self.scalar(left), bits);
        let right = self.builder.splat(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// Compares the bits of the magnitude, since drivers may assume that no float is a NaN.
    pub(super) fn compare_with_infinity(&mut self, op: BinaryOp, value: Value) -> Value {
        let format = Format::of(self.scalar(value));
        let value = self.builder.convert(value, format.float);
        let bits = self.cast(value, format.bits);
        let magnitude = self.with_bits(
            BitAnd,
            bits,
            format.exponent_mask() | ((1 << format.fraction_bits) - 1),
        );
        self.with_bits(op, magnitude, format.exponent_mask())
    }

    /// `Min` or `Max`, which gives the other operand where one is a NaN.
    pub(super) fn ignoring_nan(&mut self, intrinsic: MathOp, left: Value, right: Value) -> Value {
        let mut result = self.apply(intrinsic, &[left, right]);
        for (tested, other) in [(left, right), (right, left)] {
            let is_nan = self.compare_with_infinity(Greater, tested);
            result = self.builder.select(is_nan, other, result);
        }
        result
    }

    /// The significand, from a half to one, and the exponent.
    pub(super) fn frexp(&mut self, value: Value) -> [Value; 2] {
        let (scalar, format) = (self.scalar(value), Format::of(self.scalar(value)));
        let wide = self.builder.convert(value, format.float);
        // Scaling makes a subnormal number normal.
        let magnitude = self.apply(MathOp::Abs, &[wide]);
        let is_tiny = self.with(Less, magnitude, 2f64.powi(1 - format.bias as i32));
        let scaled = self.with(Multiply, wide, 2f64.powi(64));
        let normal = self.builder.select(is_tiny, scaled, wide);
        let bits = self.cast(normal, format.bits);

        let field = self.with_bits(BitAnd, bits, format.exponent_mask());
        let field = self.with(ShiftRight, field, format.fraction_bits.into());
        let (field, scaling) =
            (self.builder.convert(field, Scalar::I32), self.builder.convert(is_tiny, Scalar::I32));
        let (exponent, scaling) =
            (self.with_bits(Subtract, field, format.bias - 1), self.with(Multiply, scaling, 64.0));
        let exponent = self.binary(Subtract, exponent, scaling);

        let rest = self.with_bits(BitAnd, bits, !format.exponent_mask());
        let significand = self.with_bits(BitOr, rest, (format.bias - 1) << format.fraction_bits);
        let significand = self.cast(significand, format.float);
        let significand = self.builder.convert(significand, scalar);
        let (is_zero, zero) = (self.with(Equal, value, 0.0), self.builder.zero(self.ty(exponent)));
        [
            self.builder.select(is_zero, value, significand),
            self.builder.select(is_zero, zero, exponent),
        ]
    }

    /// Multiplies by two exact powers of two, since one alone may be out of range.
    pub(super) fn ldexp(&mut self, value: Value, exponent: Value) -> Value {
        let (scalar, format) = (self.scalar(value), Format::of(self.scalar(value)));
        let exponent = self.builder.convert(exponent, Scalar::I32);
        let [low, high] = [1 - format.bias, format.bias]
            .map(|number| self.builder.number(self.ty(exponent), 2.0 * number as f64));
        let exponent = self.apply(MathOp::Clamp, &[exponent, low, high]);
        let half = self.with(ShiftRight, exponent, 1.0);
        let mut result = self.builder.convert(value, format.float);
        for part in [half, self.binary(Subtract, exponent, half)] {
            let field = self.with_bits(Add, part, format.bias);
            let field = self.builder.convert(field, format.bits);
            let bits = self.with(ShiftLeft, field, format.fraction_bits.into());
            let power = self.cast(bits, format.float);
            result = self.binary(Multiply, result, power);
        }
        self.builder.convert(result, scalar)
    }

    pub(super) fn determinant(&mut self, matrix: Value) -> Result<Value> {
        match self.term(matrix) {
            Term::Matrix(scalar, rows, columns) if rows == columns => {
                Ok(self.builder.intrinsic(GeometryOp::Determinant, &[matrix], Ty::scalar(scalar)))
            }
            _ => invalid("it needs a square matrix"),
        }
    }

    /// The adjugate over the determinant.
    pub(super) fn inverse(&mut self, matrix: Value) -> Result<Value> {
        let determinant = self.determinant(matrix)?;
        let elements: Vec<_> =
            self.builder.parts(matrix).into_iter().map(|row| self.builder.parts(row)).collect();
        let (len, row_ty) = (elements.len(), self.builder.module.part_type(self.ty(matrix), 0));
        let mut rows = Vec::new();
        for row in 0..len {
            let cofactors: Vec<_> =
                (0..len).map(|column| self.cofactor(&elements, column, row)).collect();
            rows.push(self.builder.construct(row_ty, &cofactors));
        }
        let (adjugate, divisor) = (
            self.builder.construct(self.ty(matrix), &rows),
            self.builder.splat(self.ty(matrix), determinant),
        );
        Ok(self.binary(Divide, adjugate, divisor))
    }

    fn cofactor(&mut self, elements: &[Operands], row: usize, column: usize) -> Value {
        let mut rest: Vec<Vec<Value>> = elements.iter().map(|row| row.to_vec()).collect();
        rest.remove(row);
        for kept in &mut rest {
            kept.remove(column);
        }
        let (mut minor, len) = (rest[0][0], rest.len() as u32);
        if len > 1 {
            let scalar = self.scalar(minor);
            let (row_ty, ty) = (
                self.shaped(scalar, len),
                self.builder.module.terms.intern(Term::Matrix(scalar, len, len)),
            );
            let rows: Vec<_> = rest.iter().map(|row| self.builder.construct(row_ty, row)).collect();
            let matrix = self.builder.construct(ty, &rows);
            minor = self.builder.intrinsic(GeometryOp::Determinant, &[matrix], Ty::scalar(scalar));
        }
        if (row + column).is_multiple_of(2) {
            minor
        } else {
            self.builder.unary(UnaryOp::Negate, minor)
        }
    }
}
