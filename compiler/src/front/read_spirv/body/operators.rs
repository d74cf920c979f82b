//! Arithmetic, comparisons and conversions.

use rspirv::spirv::Op;

use super::Body;
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require};
use crate::front::read_spirv::types::with_sign;
use crate::ir::{GeometryOp, Term, Ty, Value};

use BinaryOp::*;
use Domain::*;

/// What an operation takes its operands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::front::read_spirv) enum Domain {
    Bool,
    Float,
    /// Of either signedness.
    Integer,
    Signed,
    Unsigned,
    Any,
}

impl Domain {
    /// The type as which the operation reads this one, if it takes it at all.
    pub fn view(self, scalar: Scalar) -> Option<Scalar> {
        match self {
            Any => Some(scalar),
            Bool if scalar == Scalar::Bool => Some(scalar),
            Float if scalar.is_float() => Some(scalar),
            Integer if scalar.is_integer() => Some(scalar),
            Signed | Unsigned if scalar.is_integer() => Some(with_sign(scalar, self == Signed)),
            _ => None,
        }
    }
}

/// For the instructions that are one operator of the IR.
pub(in crate::front::read_spirv) fn binary_operator(op: Op) -> Option<(BinaryOp, Domain)> {
    Some(match op {
        Op::IAdd => (Add, Integer),
        Op::FAdd => (Add, Float),
        Op::ISub => (Subtract, Integer),
        Op::FSub => (Subtract, Float),
        Op::IMul => (Multiply, Integer),
        Op::FMul => (Multiply, Float),
        Op::UDiv => (Divide, Unsigned),
        Op::SDiv => (Divide, Signed),
        Op::FDiv => (Divide, Float),
        Op::UMod => (Remainder, Unsigned),
        Op::SRem => (Remainder, Signed),
        Op::FRem => (Remainder, Float),
        Op::ShiftLeftLogical => (ShiftLeft, Integer),
        Op::ShiftRightLogical => (ShiftRight, Unsigned),
        Op::ShiftRightArithmetic => (ShiftRight, Signed),
        Op::BitwiseAnd => (BitAnd, Integer),
        Op::BitwiseOr => (BitOr, Integer),
        Op::BitwiseXor => (BitXor, Integer),
        Op::LogicalAnd => (And, Bool),
        Op::LogicalOr => (Or, Bool),
        Op::LogicalEqual => (Equal, Bool),
        Op::LogicalNotEqual => (NotEqual, Bool),
        Op::IEqual => (Equal, Integer),
        Op::INotEqual => (NotEqual, Integer),
        Op::FOrdEqual => (Equal, Float),
        Op::FUnordNotEqual => (NotEqual, Float),
        Op::ULessThan => (Less, Unsigned),
        Op::SLessThan => (Less, Signed),
        Op::FOrdLessThan => (Less, Float),
        Op::ULessThanEqual => (LessEqual, Unsigned),
        Op::SLessThanEqual => (LessEqual, Signed),
        Op::FOrdLessThanEqual => (LessEqual, Float),
        Op::UGreaterThan => (Greater, Unsigned),
        Op::SGreaterThan => (Greater, Signed),
        Op::FOrdGreaterThan => (Greater, Float),
        Op::UGreaterThanEqual => (GreaterEqual, Unsigned),
        Op::SGreaterThanEqual => (GreaterEqual, Signed),
        Op::FOrdGreaterThanEqual => (GreaterEqual, Float),
        _ => return None,
    })
}

/// What it converts from, and to.
fn conversion(op: Op) -> Option<(Domain, Domain)> {
    Some(match op {
        Op::ConvertFToU => (Float, Unsigned),
        Op::ConvertFToS => (Float, Signed),
        Op::ConvertSToF => (Signed, Float),
        Op::ConvertUToF => (Unsigned, Float),
        Op::UConvert => (Unsigned, Unsigned),
        Op::SConvert => (Signed, Signed),
        Op::FConvert => (Float, Float),
        _ => return None,
    })
}

impl Body<'_, '_> {
    /// The caller gives the value the signedness of `ty`.
    pub(super) fn operator(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        if let Some((op, domain)) = binary_operator(instruction.op) {
            let [left, right] = if op.is_shift() {
                self.shift_operands(instruction, domain)?
            } else {
                self.alike(instruction, 0, domain)?
            };
            return Ok(self.binary(op, left, right));
        }
        if let Some((from, to)) = conversion(instruction.op) {
            let value = self.numbers(instruction, 0, from)?;
            let Some(scalar) = self.shape(ty).and_then(|shape| to.view(shape.0)) else {
                return invalid(format!("it cannot give a `{}`", self.show(ty)));
            };
            return Ok(self.builder.convert(value, scalar));
        }
        let mut unary = |op, domain| {
            self.numbers(instruction, 0, domain).map(|operand| self.builder.unary(op, operand))
        };
        match instruction.op {
            Op::SNegate => unary(UnaryOp::Negate, Signed),
            Op::FNegate => unary(UnaryOp::Negate, Float),
            Op::Not => unary(UnaryOp::BitNot, Integer),
            Op::LogicalNot => unary(UnaryOp::Not, Bool),
            Op::Any | Op::All => {
                let value = self.numbers(instruction, 0, Bool)?;
                Ok(self.reduce_bools(
                    if instruction.op == Op::Any { GeometryOp::Any } else { GeometryOp::All },
                    value,
                ))
            }
            Op::Select => self.select(instruction),
            Op::Bitcast => {
                let value = self.numbers(instruction, 0, Any)?;
                let size = |ty| {
                    self.shape(ty)
                        .filter(|&(scalar, _)| scalar != Scalar::Bool)
                        .map(|(scalar, len)| scalar.size() * len)
                };
                require(
                    size(ty).is_some() && size(ty) == size(self.ty(value)),
                    "it needs two numeric types of one size",
                )?;
                Ok(self.builder.bit_cast(value, ty))
            }
            Op::VectorTimesScalar | Op::MatrixTimesScalar => {
                let whole = self.floats(instruction, 0)?;
                let factor = self.exactly(instruction, 1, Ty::scalar(self.scalar(whole)))?;
                Ok(self.scale(whole, factor))
            }
            Op::VectorTimesMatrix
            | Op::MatrixTimesVector
            | Op::MatrixTimesMatrix
            | Op::OuterProduct => self.product(instruction, ty),
            Op::Transpose => {
                let matrix = self.floats(instruction, 0)?;
                let Term::Matrix(scalar, rows, columns) = self.term(matrix) else {
                    return invalid("it needs a matrix");
                };
                let ty = self.builder.module.terms.intern(Term::Matrix(scalar, columns, rows));
                Ok(self.builder.intrinsic(GeometryOp::Transpose, &[matrix], ty))
            }
            _ => match self.float_operator(instruction)? {
                Some(value) => Ok(value),
                None => self.integer_operator(instruction, ty),
            },
        }
    }

    /// The operands from `first` on, which have one shape.
    pub(super) fn alike<const N: usize>(
        &mut self,
        instruction: &Instruction,
        first: usize,
        domain: Domain,
    ) -> Result<[Value; N]> {
        let mut values = [self.numbers(instruction, first, domain)?; N];
        for index in 1..N {
            values[index] = self.like(instruction, first + index, self.ty(values[0]))?;
        }
        Ok(values)
    }

    /// A scalar, a vector or a matrix.
    pub(super) fn floats(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        let value = self.operand(instruction, index)?;
        require(
            self.builder.module.terms.scalar_of(self.ty(value)).is_some_and(Scalar::is_float),
            "it needs floats",
        )?;
        Ok(value)
    }

    pub(super) fn scale(&mut self, value: Value, factor: Value) -> Value {
        let factor = self.builder.splat(self.ty(value), factor);
        self.binary(Multiply, value, factor)
    }

    pub(super) fn reduce_bools(&mut self, intrinsic: GeometryOp, bools: Value) -> Value {
        if self.len(bools) == 1 {
            bools
        } else {
            self.builder.intrinsic(intrinsic, &[bools], Ty::BOOL)
        }
    }

    fn shift_operands(&mut self, instruction: &Instruction, domain: Domain) -> Result<[Value; 2]> {
        let (value, distance) =
            (self.numbers(instruction, 0, domain)?, self.numbers(instruction, 1, Unsigned)?);
        require(self.len(value) == self.len(distance), "its operands differ in length")?;
        Ok([value, distance])
    }

    fn select(&mut self, instruction: &Instruction) -> Result<Value> {
        let (ty, condition) =
            (self.reader.sized(instruction.result_type)?, self.numbers(instruction, 0, Bool)?);
        let len = self.len(condition);
        require(
            len == 1 || self.shape(ty).is_some_and(|shape| shape.1 == len),
            "its condition has the wrong length",
        )?;
        let (then, otherwise) = (self.like(instruction, 1, ty)?, self.like(instruction, 2, ty)?);
        Ok(self.builder.select(condition, then, otherwise))
    }

    fn product(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let (right, left) = (self.floats(instruction, 0)?, self.floats(instruction, 1)?);
        require(self.scalar(left) == self.scalar(right), "its operands hold different numbers")?;
        let (inner, term) = match (instruction.op, self.term(left), self.term(right)) {
            (Op::OuterProduct, Term::Vector(..), Term::Vector(..)) => {
                let columns: Vec<_> = self
                    .builder
                    .parts(left)
                    .into_iter()
                    .map(|part| self.scale(right, part))
                    .collect();
                return self.assemble(ty, &columns);
            }
            (Op::MatrixTimesVector, Term::Vector(scalar, inner), Term::Matrix(_, _, len))
            | (Op::VectorTimesMatrix, Term::Matrix(scalar, len, inner), Term::Vector(..)) => {
                (inner, Term::Vector(scalar, len))
            }
            (
                Op::MatrixTimesMatrix,
                Term::Matrix(scalar, rows, inner),
                Term::Matrix(_, _, columns),
            ) => (inner, Term::Matrix(scalar, rows, columns)),
            _ => return invalid("its operands have the wrong shapes"),
        };
        require(inner == self.len(right), "the sizes of its operands do not meet")?;
        let ty = self.builder.module.terms.intern(term);
        Ok(self.builder.intrinsic(GeometryOp::MatrixProduct, &[left, right], ty))
    }
}
