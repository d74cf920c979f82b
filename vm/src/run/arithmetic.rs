//! The operations on registers alone. They cannot fail, so they compute every lane, active or not.

use half::f16;

use super::lanes::{Lanes, Number, each_lane};
use super::register::Register;
use crate::format::{Op, Type};

/// Output registers, then input registers.
pub type Operands = [u32; 8];
pub type Compute = fn(&mut [Register], &Operands);

/// The registers of an input: the same one twice for a 32-bit number.
#[inline(always)]
fn input<'a, T: Number>(
    registers: &'a [Register],
    at: &Operands,
    next: &mut usize,
) -> [&'a Register; 2] {
    let first = *next;
    *next += T::WORDS;
    [&registers[at[first] as usize], &registers[at[*next - 1] as usize]]
}

/// A [`Compute`] from the formula for one lane. An input `where 0` is read from lane 0 for all.
macro_rules! lanewise {
    (|$($name:ident: $ty:ty $(where $from:literal)?),*| -> $result:ty $body:block) => {
        |registers: &mut [Register], at: &Operands| {
            let mut next = <$result>::WORDS;
            $(let $name = input::<$ty>(registers, at, &mut next);)*
            if $($name[0].is_uniform() && $name[1].is_uniform())&&* {
                $(let $name = <$ty>::from_words($name[0].lane(0), $name[1].lane(0));)*
                let result: $result = $body;
                return set_uniform(registers, at, result);
            }
            let (mut low, mut high) = (Lanes::ZERO, Lanes::ZERO);
            $(let $name = [&$name[0].lanes().0, &$name[1].lanes().0];)*
            each_lane!(lane => {
                $(let $name = <$ty>::from_words($name[0][lane $(& $from)?], $name[1][lane $(& $from)?]);)*
                let result: $result = $body;
                low.0[lane] = result.bits() as u32;
                if <$result>::WORDS == 2 {
                    high.0[lane] = (result.bits() >> 32) as u32;
                }
            });
            *registers[at[0] as usize].lanes_mut() = low;
            if <$result>::WORDS == 2 {
                *registers[at[1] as usize].lanes_mut() = high;
            }
        }
    };
}

#[inline(always)]
fn set_uniform<T: Number>(registers: &mut [Register], at: &Operands, result: T) {
    registers[at[0] as usize] = Register::splat(result.bits() as u32);
    if T::WORDS == 2 {
        registers[at[1] as usize] = Register::splat((result.bits() >> 32) as u32);
    }
}

/// The function that computes an operation, or `None` if that needs more than registers.
/// `last` is the last input, if that is a constant.
pub fn select(op: Op, ty: Type, last: Option<u32>) -> Option<Compute> {
    if last.is_some_and(u32::is_power_of_two)
        && let Some(compute) = by_power_of_two(op, ty)
    {
        return Some(compute);
    }
    let has_uniform_end = last.is_some();
    let typed = match ty {
        Type::U32 => on_u32(op, has_uniform_end),
        Type::I32 => on_i32(op, has_uniform_end),
        Type::U64 => on_u64(op, has_uniform_end),
        Type::I64 => on_i64(op, has_uniform_end),
        Type::F32 => on_f32(op),
        Type::F64 => on_f64(op),
    };
    typed.or_else(|| on_words(op, ty == Type::I32))
}

/// Shifts and masks, since not every processor multiplies vectors of words, and none divides them.
fn by_power_of_two(op: Op, ty: Type) -> Option<Compute> {
    Some(match (op, ty) {
        (Op::Multiply, Type::U32 | Type::I32) => {
            lanewise!(|a: u32, b: u32 where 0| -> u32 { a.wrapping_shl(b.trailing_zeros()) })
        }
        (Op::Divide, Type::U32) => {
            lanewise!(|a: u32, b: u32 where 0| -> u32 { a.wrapping_shr(b.trailing_zeros()) })
        }
        (Op::Remainder, Type::U32) => {
            lanewise!(|a: u32, b: u32 where 0| -> u32 { a & b.wrapping_sub(1) })
        }
        (Op::Index, _) => {
            lanewise!(|base: u32, index: u32, len: u32 where 0, stride: u32 where 0| -> u32 {
                let index = index.min(len.saturating_sub(1));
                index.wrapping_shl(stride.trailing_zeros()).wrapping_add(base)
            })
        }
        (Op::IndexTail, _) => {
            lanewise!(|base: u32, index: u32, len: u32 where 0, stride: u32 where 0| -> u32 {
                index.min(len).wrapping_shl(stride.trailing_zeros()).wrapping_add(base)
            })
        }
        _ => return None,
    })
}

macro_rules! on_any_type {
    ($op:ident, $t:ty) => {
        match $op {
            Op::Min => lanewise!(|a: $t, b: $t| -> $t { a.min(b) }),
            Op::Max => lanewise!(|a: $t, b: $t| -> $t { a.max(b) }),
            Op::Equal => lanewise!(|a: $t, b: $t| -> u32 { (a == b) as u32 }),
            Op::NotEqual => lanewise!(|a: $t, b: $t| -> u32 { (a != b) as u32 }),
            Op::Less => lanewise!(|a: $t, b: $t| -> u32 { (a < b) as u32 }),
            Op::LessEqual => lanewise!(|a: $t, b: $t| -> u32 { (a <= b) as u32 }),
            Op::ToU32 => lanewise!(|a: $t| -> u32 { a as _ }),
            Op::ToI32 => lanewise!(|a: $t| -> i32 { a as _ }),
            Op::ToF32 => lanewise!(|a: $t| -> f32 { a as _ }),
            Op::ToU64 => lanewise!(|a: $t| -> u64 { a as _ }),
            Op::ToI64 => lanewise!(|a: $t| -> i64 { a as _ }),
            Op::ToF64 => lanewise!(|a: $t| -> f64 { a as _ }),
            _ => return None,
        }
    };
}

macro_rules! on_integers {
    ($($name:ident $t:ty)*) => {$(
        fn $name(op: Op, has_uniform_end: bool) -> Option<Compute> {
            Some(match op {
                Op::Negate => lanewise!(|a: $t| -> $t { a.wrapping_neg() }),
                Op::Abs => lanewise!(|a: $t| -> $t { a.abs_diff(0) as _ }),
                Op::Add => lanewise!(|a: $t, b: $t| -> $t { a.wrapping_add(b) }),
                Op::Subtract => lanewise!(|a: $t, b: $t| -> $t { a.wrapping_sub(b) }),
                Op::Multiply => lanewise!(|a: $t, b: $t| -> $t { a.wrapping_mul(b) }),
                Op::MultiplyAdd => {
                    lanewise!(|a: $t, b: $t, c: $t| -> $t { a.wrapping_mul(b).wrapping_add(c) })
                }
                Op::Divide => lanewise!(|a: $t, b: $t| -> $t { a.checked_div(b).unwrap_or(a) }),
                Op::Remainder => lanewise!(|a: $t, b: $t| -> $t { a.checked_rem(b).unwrap_or(0) }),
                Op::And => lanewise!(|a: $t, b: $t| -> $t { a & b }),
                Op::Or => lanewise!(|a: $t, b: $t| -> $t { a | b }),
                Op::Xor => lanewise!(|a: $t, b: $t| -> $t { a ^ b }),
                Op::ShiftLeft if has_uniform_end => {
                    lanewise!(|a: $t, b: u32 where 0| -> $t { a.wrapping_shl(b) })
                }
                Op::ShiftRight if has_uniform_end => {
                    lanewise!(|a: $t, b: u32 where 0| -> $t { a.wrapping_shr(b) })
                }
                Op::ShiftLeft => lanewise!(|a: $t, b: u32| -> $t { a.wrapping_shl(b) }),
                Op::ShiftRight => lanewise!(|a: $t, b: u32| -> $t { a.wrapping_shr(b) }),
                _ => on_any_type!(op, $t),
            })
        }
    )*};
}

on_integers!(on_u32 u32 on_i32 i32 on_u64 u64 on_i64 i64);

/// Calls a function for each lane: nothing is gained by a loop of its own for each.
macro_rules! called {
    ($t:ty, $function:expr) => {
        |registers: &mut [Register], at: &Operands| call::<$t>(registers, at, $function)
    };
}

#[inline(never)]
fn call<T: Number>(registers: &mut [Register], at: &Operands, function: fn(T) -> T) {
    lanewise!(|a: T| -> T { function(a) })(registers, at)
}

macro_rules! on_floats {
    ($($name:ident $t:ty)*) => {$(
        fn $name(op: Op) -> Option<Compute> {
            Some(match op {
                Op::Negate => lanewise!(|a: $t| -> $t { -a }),
                Op::Abs => lanewise!(|a: $t| -> $t { a.abs() }),
                Op::Add => lanewise!(|a: $t, b: $t| -> $t { a + b }),
                Op::Subtract => lanewise!(|a: $t, b: $t| -> $t { a - b }),
                Op::Multiply => lanewise!(|a: $t, b: $t| -> $t { a * b }),
                Op::MultiplyAdd => lanewise!(|a: $t, b: $t, c: $t| -> $t { a * b + c }),
                Op::Divide => lanewise!(|a: $t, b: $t| -> $t { a / b }),
                Op::Remainder => lanewise!(|a: $t, b: $t| -> $t { a - b * (a / b).trunc() }),
                Op::Sqrt => lanewise!(|a: $t| -> $t { a.sqrt() }),
                Op::InverseSqrt => lanewise!(|a: $t| -> $t { 1.0 / a.sqrt() }),
                Op::Floor => lanewise!(|a: $t| -> $t { a.floor() }),
                Op::Ceil => lanewise!(|a: $t| -> $t { a.ceil() }),
                Op::Round => lanewise!(|a: $t| -> $t { a.round_ties_even() }),
                Op::Trunc => lanewise!(|a: $t| -> $t { a.trunc() }),
                Op::Pow => lanewise!(|a: $t, b: $t| -> $t { a.powf(b) }),
                Op::Atan2 => lanewise!(|a: $t, b: $t| -> $t { a.atan2(b) }),
                Op::Exp => called!($t, <$t>::exp),
                Op::Exp2 => called!($t, <$t>::exp2),
                Op::Log => called!($t, <$t>::ln),
                Op::Log2 => called!($t, <$t>::log2),
                Op::Sin => called!($t, <$t>::sin),
                Op::Cos => called!($t, <$t>::cos),
                Op::Tan => called!($t, <$t>::tan),
                Op::Asin => called!($t, <$t>::asin),
                Op::Acos => called!($t, <$t>::acos),
                Op::Atan => called!($t, <$t>::atan),
                Op::Sinh => called!($t, <$t>::sinh),
                Op::Cosh => called!($t, <$t>::cosh),
                Op::Tanh => called!($t, <$t>::tanh),
                Op::Asinh => called!($t, <$t>::asinh),
                Op::Acosh => called!($t, <$t>::acosh),
                Op::Atanh => called!($t, <$t>::atanh),
                _ => on_any_type!(op, $t),
            })
        }
    )*};
}

on_floats!(on_f32 f32 on_f64 f64);

fn on_words(op: Op, is_signed: bool) -> Option<Compute> {
    Some(match op {
        Op::Select => lanewise!(|a: u32, b: u32, c: u32| -> u32 { if a != 0 { b } else { c } }),
        Op::Index => {
            lanewise!(|base: u32, index: u32, len: u32 where 0, stride: u32 where 0| -> u32 {
                index.min(len.saturating_sub(1)).wrapping_mul(stride).wrapping_add(base)
            })
        }
        Op::IndexTail => {
            lanewise!(|base: u32, index: u32, len: u32 where 0, stride: u32 where 0| -> u32 {
                index.min(len).wrapping_mul(stride).wrapping_add(base)
            })
        }
        Op::PackHalf => called!(u32, |a| f16::from_f32(f32::from_bits(a)).to_bits() as u32),
        Op::UnpackHalf => called!(u32, |a| f16::from_bits(a as u16).to_f32().to_bits()),
        Op::CountBits => lanewise!(|a: u32| -> u32 { a.count_ones() }),
        Op::ReverseBits => lanewise!(|a: u32| -> u32 { a.reverse_bits() }),
        Op::FirstBitLow => called!(u32, |a| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        Op::FirstBitHigh if is_signed => {
            called!(i32, |a| 31 - (a ^ (a >> 31)).leading_zeros() as i32)
        }
        Op::FirstBitHigh => called!(i32, |a| 31 - a.leading_zeros() as i32),
        Op::ExtractBits if is_signed => lanewise!(|a: u32, offset: u32, count: u32| -> u32 {
            let (offset, ones) = bit_field(offset, count);
            let sign = ones ^ (ones >> 1);
            ((a.wrapping_shr(offset) & ones) ^ sign).wrapping_sub(sign)
        }),
        Op::ExtractBits => lanewise!(|a: u32, offset: u32, count: u32| -> u32 {
            let (offset, ones) = bit_field(offset, count);
            a.wrapping_shr(offset) & ones
        }),
        Op::InsertBits => lanewise!(|a: u32, insert: u32, offset: u32, count: u32| -> u32 {
            let (offset, ones) = bit_field(offset, count);
            a & !ones.wrapping_shl(offset) | (insert & ones).wrapping_shl(offset)
        }),
        _ => return None,
    })
}

/// A field that is cut off at the end of the word: its offset, and as many ones as it has bits.
#[inline(always)]
fn bit_field(offset: u32, count: u32) -> (u32, u32) {
    let offset = offset.min(32);
    (offset, ((1u64 << count.min(32 - offset)) - 1) as u32)
}
