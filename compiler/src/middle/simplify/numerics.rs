//! The values of intrinsics on numbers. Floats are computed in double precision and rounded once.
//!
//! A lane holds a number as [`Term::Number`] does. `None` leaves the result to the device.

use crate::base::{BinaryOp, Scalar, ShortList};
use crate::ir::{
    BitOp, GeometryOp, MathOp, Term, number_from_memory, number_to_memory, round_float,
};

/// A NaN means that the arguments were outside the function's domain, where the device decides.
pub(super) fn float_lane(scalar: Scalar, value: f64) -> Option<u64> {
    if value.is_nan() { None } else { Some(round_float(scalar, value).to_bits()) }
}

/// `None` where a NaN would come out, whose bits a constant cannot keep.
pub(super) fn recast(from: Scalar, lanes: &[u64], to: Scalar, count: usize) -> Option<Vec<u64>> {
    let size = to.size() as usize;
    let mut bytes = Vec::new();
    for &lane in lanes {
        bytes.extend(&number_to_memory(from, lane).to_le_bytes()[..from.size() as usize]);
    }
    bytes.resize(count * size, 0);
    let lane = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | byte as u64);
        let number = number_from_memory(to, bits);
        if to.is_float() && f64::from_bits(number).is_nan() { None } else { Some(number) }
    };
    bytes.chunks(size).map(lane).collect()
}

pub(super) fn math_on_floats(op: MathOp, x: &[f64]) -> Option<f64> {
    use MathOp::*;
    Some(match op {
        Abs => x[0].abs(),
        Min => x[0].min(x[1]),
        Max => x[0].max(x[1]),
        Clamp => x[0].max(x[1]).min(x[2]),
        Floor => x[0].floor(),
        Ceil => x[0].ceil(),
        Round => x[0].round_ties_even(),
        Trunc => x[0].trunc(),
        Fract => x[0] - x[0].floor(),
        Sqrt => x[0].sqrt(),
        InverseSqrt => 1.0 / x[0].sqrt(),
        Exp => x[0].exp(),
        Exp2 => x[0].exp2(),
        Log => x[0].ln(),
        Log2 => x[0].log2(),
        Pow if x[0] > 0.0 || x[1].fract() == 0.0 => x[0].powf(x[1]),
        Pow => return None,
        Sin => x[0].sin(),
        Cos => x[0].cos(),
        Tan => x[0].tan(),
        Asin => x[0].asin(),
        Acos => x[0].acos(),
        Atan => x[0].atan(),
        Atan2 => x[0].atan2(x[1]),
        Sinh => x[0].sinh(),
        Cosh => x[0].cosh(),
        Tanh => x[0].tanh(),
        Asinh => x[0].asinh(),
        Acosh => x[0].acosh(),
        Atanh => x[0].atanh(),
        Fma => x[0].mul_add(x[1], x[2]),
        Lerp => x[0] * (1.0 - x[2]) + x[1] * x[2],
    })
}

pub(super) fn math_on_integers(op: MathOp, scalar: Scalar, x: &[u64]) -> Option<i64> {
    let is_less = |a, b| BinaryOp::Less.on_numbers(scalar, a, b) == Some(1);
    let min = |a, b| if is_less(b, a) { b } else { a };
    let max = |a, b| if is_less(a, b) { b } else { a };
    Some(match op {
        MathOp::Abs if is_less(x[0], 0) => (x[0] as i64).wrapping_neg(),
        MathOp::Abs => x[0] as i64,
        MathOp::Min => min(x[0], x[1]) as i64,
        MathOp::Max => max(x[0], x[1]) as i64,
        MathOp::Clamp => min(max(x[0], x[1]), x[2]) as i64,
        // The signatures of the others take only floats.
        _ => return None,
    })
}

pub(super) fn on_bits(op: BitOp, scalar: Scalar, x: &[u64]) -> Option<i64> {
    if scalar.size() != 4 {
        return None;
    }
    let word = x[0] as u32;
    let is_negative = scalar.is_signed_integer() && (word as i32) < 0;
    let field_mask = |offset: u64, count: u64| {
        if offset + count <= 32 { Some(((1u64 << count) - 1) << offset) } else { None }
    };
    Some(match op {
        BitOp::Count => word.count_ones() as i64,
        BitOp::Reverse => word.reverse_bits() as i64,
        BitOp::FirstHigh => 31 - (if is_negative { !word } else { word }).leading_zeros() as i64,
        BitOp::FirstLow if word == 0 => -1,
        BitOp::FirstLow => word.trailing_zeros() as i64,
        BitOp::Extract => {
            let bits = (x[0] & field_mask(x[1], x[2])?) >> x[1];
            let sign = if scalar.is_signed_integer() { (1u64 << x[2]) >> 1 } else { 0 };
            (bits ^ sign).wrapping_sub(sign) as i64
        }
        BitOp::Insert => {
            let mask = field_mask(x[2], x[3])?;
            (x[0] & !mask | x[1] << x[2] & mask) as i64
        }
    })
}

/// `first` is the type of the first argument. The lanes of a matrix come row by row.
pub(super) fn geometry(
    op: GeometryOp,
    first: Term,
    scalar: Scalar,
    args: &[ShortList<u64>],
) -> Option<Vec<u64>> {
    let (rows, width) = match first {
        Term::Matrix(_, rows, columns) => (rows as usize, columns as usize),
        _ => (1, args[0].len()),
    };
    let float = |arg: usize, lane: usize| f64::from_bits(args[arg][lane]);
    let length = || (0..width).map(|lane| float(0, lane) * float(0, lane)).sum::<f64>().sqrt();
    match op {
        GeometryOp::Any => Some(vec![args[0].iter().any(|&lane| lane != 0) as u64]),
        GeometryOp::All => Some(vec![args[0].iter().all(|&lane| lane != 0) as u64]),
        GeometryOp::Transpose => {
            Some((0..rows * width).map(|at| args[0][at % rows * width + at / rows]).collect())
        }
        GeometryOp::Dot | GeometryOp::MatrixProduct => {
            let columns = args[1].len() / width;
            let entry = |at: usize| {
                (0..width).try_fold(0, |sum, k| {
                    let left = args[0][at / columns * width + k];
                    let right = args[1][k * columns + at % columns];
                    let product = BinaryOp::Multiply.on_numbers(scalar, left, right)?;
                    BinaryOp::Add.on_numbers(scalar, sum, product)
                })
            };
            (0..rows * columns).map(entry).collect()
        }
        _ if !scalar.is_float() => None,
        GeometryOp::Length => Some(vec![float_lane(scalar, length())?]),
        GeometryOp::Normalize => {
            (0..args[0].len()).map(|lane| float_lane(scalar, float(0, lane) / length())).collect()
        }
        GeometryOp::Cross => {
            let minor = |(i, j)| float(0, i) * float(1, j) - float(0, j) * float(1, i);
            [(1, 2), (2, 0), (0, 1)].into_iter().map(|at| float_lane(scalar, minor(at))).collect()
        }
        GeometryOp::Determinant => None,
    }
}
