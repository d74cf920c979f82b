//! Arithmetic on the bits of a constant number. Floats of every width are held as `f64`.

use super::{BinaryOp, Scalar, UnaryOp};

impl UnaryOp {
    pub(crate) fn on_number(self, scalar: Scalar, bits: u64) -> u64 {
        match self {
            Self::Negate if scalar.is_float() => (-f64::from_bits(bits)).to_bits(),
            Self::BitNot if scalar == Scalar::Bool => bits ^ 1,
            _ => self.on_integer(scalar, bits as i64) as u64,
        }
    }
}

impl BinaryOp {
    /// `None` is an integer division by zero, or a bit operator on floats, which
    /// specialization may evaluate before the verifier has refused it.
    pub(crate) fn on_numbers(self, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
        if !scalar.is_float() {
            return Some(self.on_integers(scalar, left as i64, right as i64)? as u64);
        }
        let (a, b) = (f64::from_bits(left), f64::from_bits(right));
        let value = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Equal => return Some((a == b) as u64),
            Self::NotEqual => return Some((a != b) as u64),
            Self::Less => return Some((a < b) as u64),
            Self::LessEqual => return Some((a <= b) as u64),
            Self::Greater => return Some((a > b) as u64),
            Self::GreaterEqual => return Some((a >= b) as u64),
            _ => return None,
        };
        Some(round_float(scalar, value).to_bits())
    }
}

/// The least and the greatest integer that a float converts to. As in WGSL, they are the outermost
/// that both types have. Targets convert to a narrower integer through one of 32 bits.
pub(crate) fn conversion_bounds(from: Scalar, to: Scalar) -> (i128, i128) {
    let (digits, greatest) = match from {
        Scalar::F16 => (11, 65504),
        Scalar::F32 => (f32::MANTISSA_DIGITS, i128::MAX),
        _ => (f64::MANTISSA_DIGITS, i128::MAX),
    };
    let bits = 8 * to.size().max(4) - u32::from(to.is_signed_integer());
    let least = if to.is_signed_integer() { -(1 << bits) } else { 0 };
    let last_step = 1 << bits.saturating_sub(digits);
    (least.max(-greatest), ((1 << bits) - last_step).min(greatest))
}

pub(crate) fn convert_number(from: Scalar, bits: u64, to: Scalar) -> u64 {
    let float = f64::from_bits(bits);
    let integer = if from == Scalar::U64 { bits as i128 } else { bits as i64 as i128 };
    match (from.is_float(), to) {
        (true, _) if to.is_float() => round_float(to, float).to_bits(),
        (true, Scalar::Bool) => (float != 0.0) as u64,
        (true, _) => {
            let (least, greatest) = conversion_bounds(from, to);
            to.wrap((float as i128).clamp(least, greatest) as i64) as u64
        }
        (false, Scalar::F32) => (integer as f32 as f64).to_bits(),
        (false, _) if to.is_float() => round_float(to, integer as f64).to_bits(),
        (false, _) => to.wrap(bits as i64) as u64,
    }
}

/// The nearest value that the float type has, ties to even.
pub(crate) fn round_float(scalar: Scalar, value: f64) -> f64 {
    match scalar {
        Scalar::F16 => half_from_bits(half_to_bits(value)),
        Scalar::F32 => value as f32 as f64,
        _ => value,
    }
}

/// The bits that a constant number has in memory, zero-extended.
pub(crate) fn number_to_memory(scalar: Scalar, number: u64) -> u64 {
    match scalar {
        Scalar::F16 => half_to_bits(f64::from_bits(number)) as u64,
        Scalar::F32 => (f64::from_bits(number) as f32).to_bits() as u64,
        _ => number & (u64::MAX >> (64 - 8 * scalar.size())),
    }
}

/// The inverse of [`number_to_memory`].
pub(crate) fn number_from_memory(scalar: Scalar, bits: u64) -> u64 {
    match scalar {
        Scalar::F16 => half_from_bits(bits as u16).to_bits(),
        Scalar::F32 => (f32::from_bits(bits as u32) as f64).to_bits(),
        Scalar::F64 => bits,
        Scalar::Bool => (bits as u32 != 0) as u64,
        _ => scalar.wrap(bits as i64) as u64,
    }
}

const HALF_INFINITY: u16 = 0x7c00;

pub(crate) fn half_to_bits(value: f64) -> u16 {
    let sign = (value.to_bits() >> 48) as u16 & 0x8000;
    if value.is_nan() {
        return sign | HALF_INFINITY | 0x200;
    }
    let magnitude = value.abs().min(65536.0);
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    // The leading one of the significand carries into the exponent field.
    let significand = (magnitude * 2f64.powi(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + significand).min(HALF_INFINITY)
}

pub(crate) fn half_from_bits(bits: u16) -> f64 {
    let fraction = (bits & 0x3ff) as f64;
    let magnitude = match (bits >> 10) & 0x1f {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2f64.powi(exponent as i32 - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|bits| bits & 0x7fff <= HALF_INFINITY) {
            assert_eq!(half_to_bits(half_from_bits(bits)), bits);
        }
    }

    #[test]
    fn halves_round_to_even() {
        let round = |value| round_float(Scalar::F16, value);
        assert_eq!([round(2049.0), round(2051.0), round(65519.0)], [2048.0, 2052.0, 65504.0]);
        assert_eq!([round(65520.0), round(2f64.powi(-25))], [f64::INFINITY, 0.0]);
    }
}
