//! Operators and conversions on scalars and vectors.

use rspirv::spirv::{Op::*, Word};

use super::function::Body;
use crate::base::{BinaryOp, Scalar, ShortList, UnaryOp};
use crate::ir::{Inst, Op, Term, Ty, Value};

/// The one for floats, for signed integers, or for anything else.
pub(super) fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_integer() => signed,
        _ => unsigned,
    }
}

/// The instruction of an operator on numbers.
pub(super) fn arithmetic_instruction(op: BinaryOp, scalar: Scalar) -> rspirv::spirv::Op {
    let (float, signed, unsigned) = match op {
        BinaryOp::Add => (FAdd, IAdd, IAdd),
        BinaryOp::Subtract => (FSub, ISub, ISub),
        BinaryOp::Multiply => (FMul, IMul, IMul),
        BinaryOp::Divide => (FDiv, SDiv, UDiv),
        BinaryOp::Remainder => (FRem, SRem, UMod),
        BinaryOp::ShiftLeft => return ShiftLeftLogical,
        BinaryOp::ShiftRight => (ShiftRightArithmetic, ShiftRightArithmetic, ShiftRightLogical),
        BinaryOp::BitAnd | BinaryOp::And => return BitwiseAnd,
        BinaryOp::BitOr | BinaryOp::Or => return BitwiseOr,
        BinaryOp::BitXor => return BitwiseXor,
        BinaryOp::Equal => (FOrdEqual, IEqual, IEqual),
        BinaryOp::NotEqual => (FUnordNotEqual, INotEqual, INotEqual),
        BinaryOp::Less => (FOrdLessThan, SLessThan, ULessThan),
        BinaryOp::LessEqual => (FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
        BinaryOp::Greater => (FOrdGreaterThan, SGreaterThan, UGreaterThan),
        BinaryOp::GreaterEqual => (FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
    };
    by_kind(scalar, float, signed, unsigned)
}

impl Body<'_, '_> {
    /// The arguments of a computation, of which at least one is no constant to naga.
    pub fn operands(&mut self, inst: &Inst) -> ShortList<Word> {
        let mut args = self.values(&inst.args);
        if !args.is_empty() && inst.args.iter().all(|&arg| self.is_constant(arg)) {
            args[0] = self.hide(args[0], self.type_of(inst.args[0]));
        }
        args
    }

    pub fn operator(&mut self, inst: &Inst) -> Word {
        let (mut args, ty) = (self.operands(inst), self.writer.ty(inst.ty));
        let (scalar, len) = self.shape_of(self.type_of(inst.args[0]));
        match inst.op {
            Op::Convert => self.convert(args[0], scalar, self.shape_of(inst.ty).0, len),
            Op::Select => {
                let wanted = self.shape_of(inst.ty).1;
                if len != wanted {
                    let bools = self.writer.shape(Scalar::Bool, wanted);
                    args[0] =
                        self.apply(CompositeConstruct, bools, &[args[0]; 4][..wanted as usize]);
                }
                self.apply(Select, ty, &args)
            }
            Op::Unary(UnaryOp::Negate) if scalar.is_unsigned_integer() => {
                let zero = self.writer.filled(scalar, len, 0);
                self.apply(ISub, ty, &[zero, args[0]])
            }
            Op::Unary(UnaryOp::Negate) => {
                self.apply(by_kind(scalar, FNegate, SNegate, SNegate), ty, &args)
            }
            Op::Unary(_) => {
                self.apply(if scalar == Scalar::Bool { LogicalNot } else { Not }, ty, &args)
            }
            Op::Binary(op) if scalar == Scalar::Bool => self.logical(op, [args[0], args[1]], len),
            Op::Binary(op) => {
                let is_refused = match op {
                    BinaryOp::Divide | BinaryOp::Remainder => {
                        self.has_lane(inst.args[1], &|bits| bits << 1 == 0)
                    }
                    _ => {
                        op.is_shift()
                            && self.has_lane(inst.args[1], &|bits| bits >= 8 * scalar.size() as u64)
                    }
                };
                if is_refused {
                    args[1] = self.hide(args[1], self.type_of(inst.args[1]));
                }
                self.arithmetic(op, scalar, ty, &args)
            }
            _ => unreachable!("the instruction is an operator"),
        }
    }

    /// Whether the value is a constant that may have such a component.
    fn has_lane(&self, value: Value, test: &dyn Fn(u64) -> bool) -> bool {
        let terms = &self.writer.module.terms;
        let is_such = |&constant: &Ty| match terms[constant] {
            Term::Number(_, bits) => test(bits),
            _ => test(0),
        };
        self.is_constant(value)
            && self.function.constant(value).is_none_or(|constant| match terms[constant] {
                Term::Composite(_, parts) => terms[parts].iter().any(is_such),
                _ => is_such(&constant),
            })
    }

    fn arithmetic(&mut self, op: BinaryOp, scalar: Scalar, ty: Word, args: &[Word]) -> Word {
        // Naga's own `!=` is false for a NaN.
        if op == BinaryOp::NotEqual && scalar.is_float() && !self.writer.is_for_vulkan {
            let is_equal = self.apply(FOrdEqual, ty, args);
            return self.apply(LogicalNot, ty, &[is_equal]);
        }
        self.apply(arithmetic_instruction(op, scalar), ty, args)
    }

    /// Naga's writers have `&&` and `||` only for scalars.
    fn logical(&mut self, op: BinaryOp, [left, right]: [Word; 2], len: u32) -> Word {
        let ty = self.writer.shape(Scalar::Bool, len);
        match (op, len) {
            (BinaryOp::And | BinaryOp::BitAnd, 1) => self.apply(LogicalAnd, ty, &[left, right]),
            (BinaryOp::And | BinaryOp::BitAnd, _) => self.apply(Select, ty, &[left, right, left]),
            (BinaryOp::Or | BinaryOp::BitOr, 1) => self.apply(LogicalOr, ty, &[left, right]),
            (BinaryOp::Or | BinaryOp::BitOr, _) => self.apply(Select, ty, &[left, left, right]),
            (BinaryOp::Equal, _) => self.apply(LogicalEqual, ty, &[left, right]),
            _ => self.apply(LogicalNotEqual, ty, &[left, right]),
        }
    }

    pub fn convert(&mut self, value: Word, from: Scalar, to: Scalar, len: u32) -> Word {
        let ty = self.writer.shape(to, len);
        let op = match (from, to) {
            _ if from == to => return value,
            (Scalar::Bool, _) => {
                let [one, zero] = [1, 0].map(|number| self.writer.filled(to, len, number));
                return self.apply(Select, ty, &[value, one, zero]);
            }
            (_, Scalar::Bool) => {
                let zero = self.writer.filled(from, len, 0);
                return self.arithmetic(BinaryOp::NotEqual, from, ty, &[value, zero]);
            }
            _ if from.is_float() => by_kind(to, FConvert, ConvertFToS, ConvertFToU),
            _ if to.is_float() => by_kind(from, FConvert, ConvertSToF, ConvertUToF),
            _ if from.size() == to.size() => Bitcast,
            // The width changes first, with the sign of the source.
            _ => {
                let is_signed = from.is_signed_integer();
                let op = if is_signed { SConvert } else { UConvert };
                let is_wanted = |scalar: &Scalar| {
                    scalar.is_integer()
                        && scalar.size() == to.size()
                        && scalar.is_signed_integer() == is_signed
                };
                let resized =
                    Scalar::ALL.into_iter().find(is_wanted).expect("each width has both signs");
                let resized_ty = self.writer.shape(resized, len);
                let value = self.apply(op, resized_ty, &[value]);
                return self.convert(value, resized, to, len);
            }
        };
        self.apply(op, ty, &[value])
    }
}
