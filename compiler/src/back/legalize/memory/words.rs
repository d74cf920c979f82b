//! Scalars at byte offsets in a buffer of `uint` words.

use crate::back::legalize::bits::{from_word, from_words, mask, to_word, to_words, with_uint};
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::ir::{BufferOp, Builder, MathOp, Term, Ty, Value};

/// A byte in a buffer of words. A scalar there is aligned to its size, or to four.
#[derive(Clone, Copy)]
pub(super) struct Words {
    /// The address of an array of `uint`, of `uint4` in a uniform buffer, or of a struct of `uint`s
    /// in a push constant.
    pub buffer: Value,
    /// The offset is the sum of these two.
    pub dynamic: Option<Value>,
    pub known: u32,
}

impl Words {
    pub fn plus(self, offset: u32) -> Self {
        Self { known: self.known.wrapping_add(offset), ..self }
    }

    pub fn indexed(self, builder: &mut Builder, index: Value, stride: u32) -> Self {
        let index = builder.convert(index, Scalar::U32);
        let offset = with_uint(builder, BinaryOp::Multiply, index, stride);
        let sum =
            self.dynamic.map_or(offset, |before| builder.binary(BinaryOp::Add, before, offset));
        Self { dynamic: Some(sum), ..self }
    }

    /// The address of the word that holds the byte.
    pub fn word(self, builder: &mut Builder) -> Value {
        let container = builder.module.terms[builder.pointee(self.buffer)];
        let has_quads = matches!(container, Term::Array(element, _) if element != Ty::UINT);
        let Some(dynamic) = self.dynamic else {
            let index = self.known / 4;
            if !has_quads {
                return builder.part_address(self.buffer, index);
            }
            let quad = builder.part_address(self.buffer, index / 4);
            return builder.part_address(quad, index % 4);
        };
        let offset = with_uint(builder, BinaryOp::Add, dynamic, self.known % 4);
        let index = with_uint(builder, BinaryOp::ShiftRight, offset, 2);
        let index = with_uint(builder, BinaryOp::Add, index, self.known / 4);
        if !has_quads {
            return builder.element_address(self.buffer, index);
        }
        let quad = with_uint(builder, BinaryOp::ShiftRight, index, 2);
        let quad = builder.element_address(self.buffer, quad);
        let lane = with_uint(builder, BinaryOp::BitAnd, index, 3);
        builder.element_address(quad, lane)
    }

    /// The number of the byte's first bit in its word.
    fn shift(self, builder: &mut Builder) -> Value {
        let Some(dynamic) = self.dynamic else { return builder.uint(self.known % 4 * 8) };
        let offset = with_uint(builder, BinaryOp::Add, dynamic, self.known % 4);
        let byte = with_uint(builder, BinaryOp::BitAnd, offset, 3);
        with_uint(builder, BinaryOp::Multiply, byte, 8)
    }

    pub fn load(self, builder: &mut Builder, scalar: Scalar) -> Value {
        if scalar.size() == 8 {
            let words = [0, 4].map(|offset| self.plus(offset).load(builder, Scalar::U32));
            return from_words(builder, words, scalar);
        }
        let address = self.word(builder);
        let mut word = builder.load(address);
        if scalar.size() < 4 {
            let shift = self.shift(builder);
            word = builder.binary(BinaryOp::ShiftRight, word, shift);
        }
        from_word(builder, word, scalar)
    }

    pub fn store(self, builder: &mut Builder, value: Value, scalar: Scalar) {
        if scalar.size() == 8 {
            let [low, high] = to_words(builder, value);
            self.store(builder, low, Scalar::U32);
            return self.plus(4).store(builder, high, Scalar::U32);
        }
        let (address, bits) = (self.word(builder), to_word(builder, value, scalar));
        if scalar.size() == 4 {
            return builder.store(address, bits);
        }
        let (shift, mask) = (self.shift(builder), builder.uint(mask(scalar)));
        let [bits, mask] =
            [bits, mask].map(|word| builder.binary(BinaryOp::ShiftLeft, word, shift));
        let others = builder.unary(UnaryOp::BitNot, mask);
        builder.intrinsic(BufferOp::StoreBits, &[address, others, bits], Ty::VOID);
    }

    /// How many elements of this stride lie between the byte and the padding that ends the buffer.
    pub fn count(self, builder: &mut Builder, stride: u32, padding: Option<Value>) -> Value {
        let words = builder.intrinsic(BufferOp::ArrayLength, &[self.buffer], Ty::UINT);
        let mut bytes = with_uint(builder, BinaryOp::Multiply, words, 4);
        if let Some(padding) = padding {
            let padding = builder.intrinsic(MathOp::Min, &[padding, bytes], Ty::UINT);
            bytes = builder.binary(BinaryOp::Subtract, bytes, padding);
        }
        let start = builder.uint(self.known);
        let end = builder.intrinsic(MathOp::Max, &[bytes, start], Ty::UINT);
        let rest = builder.binary(BinaryOp::Subtract, end, start);
        with_uint(builder, BinaryOp::Divide, rest, stride)
    }
}
