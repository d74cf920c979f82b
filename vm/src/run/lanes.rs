//! Rows of lanes, sets of lanes, and the numbers in them.
//!
//! Loops over lanes have a fixed length and no exit, so that rustc vectorizes them.

use super::register::Register;
pub(super) use crate::format::print::{to_float, to_integer};
use crate::format::{LANES, Type};

/// A word for each lane of a wave.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Lanes(pub [u32; LANES]);

/// A set of lanes, a bit for each.
pub type Mask = u32;

/// Runs a statement for each lane. Unlike `for`, it is also quick without optimization.
macro_rules! each_lane {
    ($lane:ident => $body:expr) => {{
        let mut $lane = 0;
        while $lane < $crate::format::LANES {
            $body;
            $lane += 1;
        }
    }};
}
pub(super) use each_lane;

/// The bit of each lane, since not every processor shifts a vector by a vector.
const BITS: [u32; LANES] = {
    let mut bits = [0; LANES];
    each_lane!(lane => bits[lane] = 1 << lane);
    bits
};

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn splat(bits: u32) -> Self {
        Self([bits; LANES])
    }

    /// The lanes that are not zero.
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        let mut mask = 0;
        each_lane!(lane => mask |= BITS[lane] & all_if(self.0[lane] != 0));
        mask
    }

    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.0[0] == self.0[LANES - 1] && self.0[1..] == self.0[..LANES - 1]
    }

    /// Takes the lanes of the mask from `new`.
    #[inline(always)]
    pub fn blend(&mut self, new: &Lanes, mask: Mask) {
        if mask == Mask::MAX {
            *self = *new;
            return;
        }
        each_lane!(lane => {
            let kept = all_if(BITS[lane] & mask == 0);
            self.0[lane] = self.0[lane] & kept | new.0[lane] & !kept
        });
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u32 {
    (condition as u32).wrapping_neg()
}

/// The lanes of a mask, in ascending order.
#[inline(always)]
pub fn lanes_of(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let lane = mask.trailing_zeros() as usize % LANES;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A number in one register or two.
pub trait Number: Copy {
    const WORDS: usize = size_of::<Self>() / 4;
    /// A 32-bit number ignores the high word.
    fn from_words(low: u32, high: u32) -> Self;
    fn bits(self) -> u64;
}

macro_rules! numbers {
    ($($ty:ty: |$low:ident, $high:pat_param| $from:expr, |$number:ident| $bits:expr;)*) => {$(
        impl Number for $ty {
            #[inline(always)]
            fn from_words($low: u32, $high: u32) -> Self { $from }
            #[inline(always)]
            fn bits(self) -> u64 { let $number = self; $bits }
        }
    )*};
}

numbers! {
    u32: |low, _| low, |number| number as u64;
    i32: |low, _| low as i32, |number| number as u32 as u64;
    f32: |low, _| f32::from_bits(low), |number| number.to_bits() as u64;
    u64: |low, high| (high as u64) << 32 | low as u64, |number| number;
    i64: |low, high| u64::from_words(low, high) as i64, |number| number as u64;
    f64: |low, high| f64::from_bits(u64::from_words(low, high)), |number| number.to_bits();
}

/// The bits of a number of a type that is only known at run time.
pub fn read_bits(registers: &[Register], at: &[u32], ty: Type, lane: usize) -> u64 {
    let word = |index: usize| registers[at[index] as usize].lane(lane);
    u64::from_words(word(0), if ty.words() == 2 { word(1) } else { 0 })
}

pub fn write_bits(registers: &mut [Register], at: &[u32], lane: usize, bits: u64) {
    for (&register, shift) in at.iter().zip([0, 32]) {
        registers[register as usize].lanes_mut().0[lane] = (bits >> shift) as u32;
    }
}

/// One step of a reduction or an atomic, on the bits of two numbers.
#[derive(Clone, Copy)]
pub enum Combine {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Combine {
    #[inline]
    pub fn apply(self, ty: Type, a: u64, b: u64) -> u64 {
        if ty.is_float() {
            // An `f64` has enough digits that rounding twice gives the right `f32`.
            let (a, b) = (to_float(ty, a), to_float(ty, b));
            let result = match self {
                Self::Add => a + b,
                Self::Subtract => a - b,
                Self::Multiply => a * b,
                Self::Min => a.min(b),
                Self::Max => a.max(b),
                Self::And | Self::Or | Self::Xor => {
                    unreachable!("the verifier allows these only on integers")
                }
            };
            return if ty == Type::F32 { (result as f32).bits() } else { result.bits() };
        }
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Min => std::cmp::min_by_key(a, b, |&bits| to_integer(ty, bits)),
            Self::Max => std::cmp::max_by_key(a, b, |&bits| to_integer(ty, bits)),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        };
        if ty.words() == 1 { result as u32 as u64 } else { result }
    }
}
