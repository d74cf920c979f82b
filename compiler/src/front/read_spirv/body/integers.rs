//! Operations on integers that are more than one operator.

use rspirv::spirv::Op;

use super::Body;
use super::operators::Domain::{self, Integer, Signed, Unsigned};
use crate::base::BinaryOp::*;
use crate::base::{Scalar, UnaryOp};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require, unsupported};
use crate::front::read_spirv::types::with_sign;
use crate::ir::{BitOp, GeometryOp, Ty, Value};

impl Body<'_, '_> {
    pub(super) fn integer_operator(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        match instruction.op {
            Op::SMod => {
                let [left, right] = self.alike(instruction, 0, Signed)?;
                let rest = self.binary(Remainder, left, right);
                let signs = self.binary(BitXor, rest, right);
                let (differ, has_rest) =
                    (self.with(Less, signs, 0.0), self.with(NotEqual, rest, 0.0));
                let (wraps, wrapped) =
                    (self.binary(And, differ, has_rest), self.binary(Add, rest, right));
                Ok(self.builder.select(wraps, wrapped, rest))
            }
            Op::BitCount => self.on_words(instruction, 0, BitOp::Count, Unsigned),
            Op::BitReverse => self.on_words(instruction, 0, BitOp::Reverse, Unsigned),
            Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => {
                self.bit_field(instruction)
            }
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
                let parts = self.with_overflow(instruction)?;
                let Some(member) = self.builder.module.fields(ty).first().map(|field| field.ty)
                else {
                    return invalid("it gives a struct");
                };
                let parts = parts.map(|part| self.with_sign_of(part, member));
                self.assemble(ty, &parts)
            }
            Op::SDot | Op::UDot | Op::SUDot => self.integer_dot(instruction, ty),
            _ => unsupported(""),
        }
    }

    /// An intrinsic that, as in Vulkan, takes only 32 bits.
    pub(super) fn on_words(
        &mut self,
        instruction: &Instruction,
        index: usize,
        intrinsic: BitOp,
        domain: Domain,
    ) -> Result<Value> {
        let value = self.numbers(instruction, index, domain)?;
        if self.scalar(value).size() != 4 {
            return unsupported("wgpu has it only for integers of 32 bits");
        }
        Ok(self.apply(intrinsic, &[value]))
    }

    fn bit_field(&mut self, instruction: &Instruction) -> Result<Value> {
        let (mut args, intrinsic) = match instruction.op {
            Op::BitFieldInsert => {
                (self.alike::<2>(instruction, 0, Integer)?.to_vec(), BitOp::Insert)
            }
            Op::BitFieldSExtract => (vec![self.numbers(instruction, 0, Signed)?], BitOp::Extract),
            _ => (vec![self.numbers(instruction, 0, Unsigned)?], BitOp::Extract),
        };
        let (offset, count) =
            (self.uint(instruction, args.len())?, self.uint(instruction, args.len() + 1)?);
        let (scalar, ty) = (self.scalar(args[0]), self.ty(args[0]));
        if scalar.size() == 4 {
            args.extend([offset, count]);
            return Ok(self.apply(intrinsic, &args));
        }
        let (is_empty, bits) = (self.with(Equal, count, 0.0), self.builder.uint(8 * scalar.size()));
        let spare = self.binary(Subtract, bits, count);
        let above = self.binary(Subtract, spare, offset);
        let distances = self.builder.module.terms.with_scalar(ty, Scalar::U32);
        let [offset, spare, above] =
            [offset, spare, above].map(|distance| self.builder.splat(distances, distance));
        let zero = self.builder.zero(ty);
        let &[base, insert] = &args[..] else {
            let high = self.binary(ShiftLeft, args[0], above);
            let field = self.binary(ShiftRight, high, spare);
            return Ok(self.builder.select(is_empty, zero, field));
        };
        let ones = self.builder.unary(UnaryOp::BitNot, zero);
        let ones = self.builder.convert(ones, with_sign(scalar, false));
        let low = self.binary(ShiftRight, ones, spare);
        let mask = self.binary(ShiftLeft, low, offset);
        let (mask, moved) =
            (self.builder.convert(mask, scalar), self.binary(ShiftLeft, insert, offset));
        let changes = self.binary(BitXor, base, moved);
        let changes = self.binary(BitAnd, changes, mask);
        let merged = self.binary(BitXor, base, changes);
        Ok(self.builder.select(is_empty, base, merged))
    }

    /// The low bits of the result, and what does not fit in them.
    fn with_overflow(&mut self, instruction: &Instruction) -> Result<[Value; 2]> {
        let [left, right] = self.alike(instruction, 0, Unsigned)?;
        let scalar = self.scalar(left);
        let (low, high) = match instruction.op {
            Op::IAddCarry => {
                let sum = self.binary(Add, left, right);
                (sum, self.binary(Less, sum, left))
            }
            Op::ISubBorrow => (self.binary(Subtract, left, right), self.binary(Less, left, right)),
            _ => (self.binary(Multiply, left, right), self.high_product(left, right)),
        };
        let mut high = self.builder.convert(high, scalar);
        if instruction.op == Op::SMulExtended {
            for (factor, other) in [(left, right), (right, left)] {
                let sign = self.with(ShiftRight, factor, f64::from(8 * scalar.size() - 1));
                let excess = self.binary(Multiply, sign, other);
                high = self.binary(Subtract, high, excess);
            }
        }
        Ok([low, high])
    }

    /// Long multiplication of unsigned halves, which needs no wider type.
    fn high_product(&mut self, left: Value, right: Value) -> Value {
        let half = 4 * self.scalar(left).size();
        let split = |body: &mut Self, value| {
            (
                body.with(ShiftRight, value, half.into()),
                body.with(BitAnd, value, ((1u64 << half) - 1) as f64),
            )
        };
        let multiply_add = |body: &mut Self, a, b, carry| {
            let product = body.binary(Multiply, a, b);
            body.binary(Add, product, carry)
        };
        let ((a1, a0), (b1, b0)) = (split(self, left), split(self, right));
        let lowest = self.binary(Multiply, a0, b0);
        let carry = split(self, lowest).0;
        let middle = multiply_add(self, a1, b0, carry);
        let (carry, middle) = split(self, middle);
        let middle = multiply_add(self, a0, b1, middle);
        let (second_carry, highest) = (split(self, middle).0, multiply_add(self, a1, b1, carry));
        self.binary(Add, highest, second_carry)
    }

    fn integer_dot(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let Some((result, 1)) = self.shape(ty).filter(|(scalar, _)| scalar.is_integer()) else {
            return invalid("it gives an integer");
        };
        let mut factor = |index, is_signed| {
            let mut value =
                self.numbers(instruction, index, if is_signed { Signed } else { Unsigned })?;
            if self.len(value) == 1 {
                require(self.scalar(value).size() == 4, "a packed vector has 32 bits")?;
                value = self.unpack_fields(value, 4);
            }
            Ok(self.builder.convert(value, result))
        };
        let (left, right) =
            (factor(0, instruction.op != Op::UDot)?, factor(1, instruction.op == Op::SDot)?);
        Ok(self.builder.intrinsic(GeometryOp::Dot, &[left, self.expect(right, self.ty(left))?], ty))
    }

    /// Cuts a word into a vector of fields, the lowest first, which have the word's signedness.
    pub(super) fn unpack_fields(&mut self, word: Value, len: u32) -> Value {
        let count = self.builder.uint(32 / len);
        let fields: Vec<_> = (0..len)
            .map(|index| {
                let offset = self.builder.uint(index * 32 / len);
                self.apply(BitOp::Extract, &[word, offset, count])
            })
            .collect();
        let ty = self.shaped(self.scalar(word), len);
        self.builder.construct(ty, &fields)
    }

    /// The inverse of [`Self::unpack_fields`].
    pub(super) fn pack_fields(&mut self, fields: Value) -> Value {
        let bits = 32 / self.len(fields);
        let (mut word, count) =
            (self.builder.zero(Ty::scalar(self.scalar(fields))), self.builder.uint(bits));
        for (field, index) in self.builder.parts(fields).into_iter().zip(0..) {
            let offset = self.builder.uint(index * bits);
            word = self.apply(BitOp::Insert, &[word, field, offset, count]);
        }
        word
    }
}
