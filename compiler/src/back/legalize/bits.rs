//! Scalars as the bits of `uint` words.

use crate::base::{BinaryOp, Scalar};
use crate::ir::{Builder, CastOp, Ty, Value};

/// The bits of a scalar of up to four bytes, zero-extended.
pub(super) fn to_word(builder: &mut Builder, value: Value, scalar: Scalar) -> Value {
    match scalar {
        Scalar::F32 => builder.bit_cast(value, Ty::UINT),
        Scalar::F16 => {
            let pair = [builder.convert(value, Scalar::F32), builder.zero(Ty::FLOAT)];
            let ty = builder.module.terms.vector(Scalar::F32, 2);
            let pair = builder.construct(ty, &pair);
            builder.intrinsic(CastOp::PackHalf2, &[pair], Ty::UINT)
        }
        Scalar::I8 | Scalar::I16 => {
            let extended = builder.convert(value, Scalar::U32);
            with_uint(builder, BinaryOp::BitAnd, extended, mask(scalar))
        }
        _ => builder.convert(value, Scalar::U32),
    }
}

/// The scalar in the low bits of a word.
pub(super) fn from_word(builder: &mut Builder, word: Value, scalar: Scalar) -> Value {
    match scalar {
        Scalar::F32 => builder.bit_cast(word, Ty::FLOAT),
        Scalar::F16 => {
            let ty = builder.module.terms.vector(Scalar::F32, 2);
            let pair = builder.intrinsic(CastOp::UnpackHalf2, &[word], ty);
            let low = builder.part(pair, 0);
            builder.convert(low, scalar)
        }
        _ => builder.convert(word, scalar),
    }
}

/// The low and the high word of a scalar of eight bytes.
pub(super) fn to_words(builder: &mut Builder, value: Value) -> [Value; 2] {
    let bits = builder.bit_cast(value, Ty::scalar(Scalar::U64));
    let high = with_uint(builder, BinaryOp::ShiftRight, bits, 32);
    [bits, high].map(|half| builder.convert(half, Scalar::U32))
}

pub(super) fn from_words(builder: &mut Builder, words: [Value; 2], scalar: Scalar) -> Value {
    let [low, high] = words.map(|word| builder.convert(word, Scalar::U64));
    let high = with_uint(builder, BinaryOp::ShiftLeft, high, 32);
    let bits = builder.binary(BinaryOp::BitOr, low, high);
    builder.bit_cast(bits, Ty::scalar(scalar))
}

/// As many ones as a scalar of up to four bytes has bits.
pub(super) fn mask(scalar: Scalar) -> u32 {
    u32::MAX >> (32 - 8 * scalar.size())
}

pub(super) fn with_uint(builder: &mut Builder, op: BinaryOp, left: Value, right: u32) -> Value {
    if right == 0 && matches!(op, BinaryOp::Add | BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
        return left;
    }
    let right = builder.uint(right);
    builder.binary(op, left, right)
}
