//! Interval analysis of integers, on demand, at the end of one path.

use std::cell::Cell;

use super::paths::{Comparison, Path, Paths, Relation};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{Intrinsic, MathOp, Op, Value};

/// How far one question follows operands and comparisons.
const MAX_DEPTH: u32 = 4;
/// How many values all questions about one path may look at.
const FUEL: u32 = 512;

/// Both ends belong to it. It can be empty, but only on a path that is never taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub fn only(number: i128) -> Self {
        Self { low: number, high: number }
    }

    /// All numbers of an integer type.
    pub fn of(scalar: Scalar) -> Self {
        let count = 1 << (8 * scalar.size());
        let low = if scalar.is_signed_integer() { -count / 2 } else { 0 };
        Self { low, high: low + count - 1 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }
}

pub(super) struct Ranges<'a> {
    pub paths: &'a Paths<'a>,
    pub comparisons: Vec<Comparison>,
    fuel: Cell<u32>,
}

impl<'a> Ranges<'a> {
    pub fn new(paths: &'a Paths<'a>, path: Path) -> Self {
        Self { paths, comparisons: paths.comparisons(path), fuel: Cell::new(FUEL) }
    }

    /// Accounts for looking at one value. It is `None` once the fuel is gone.
    pub fn spend(&self) -> Option<()> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        Some(())
    }

    /// The number of an integer constant. Legalization converts those of shifts, and does not fold.
    pub fn constant(&self, value: Value) -> Option<i128> {
        let inst = &self.paths.function.insts[value];
        let source = if let Op::Convert = inst.op { inst.args[0] } else { value };
        let bits = self.paths.function.integer(self.paths.terms, source)?;
        let bits = self.paths.integer_type(source)?.wrap(bits);
        let scalar = self.paths.integer_type(value)?;
        let number = scalar.wrap(bits);
        Some(if scalar.is_signed_integer() { number.into() } else { (number as u64).into() })
    }

    /// The numbers that a value can have. It is `None` unless the value is one integer.
    pub fn of(&self, value: Value) -> Option<Range> {
        self.within_depth(value, MAX_DEPTH)
    }

    fn within_depth(&self, value: Value, depth: u32) -> Option<Range> {
        if let Some(number) = self.constant(value) {
            return Some(Range::only(number));
        }
        let all = Range::of(self.paths.integer_type(value)?);
        if depth == 0 || self.spend().is_none() {
            return Some(all);
        }
        let mut range = match self.without_wrapping(value, depth - 1) {
            Some(range) if all.contains(range) => range,
            _ => all,
        };
        for &Comparison { left, relation, right } in &self.comparisons {
            if left != value && right != value {
                continue;
            }
            let other = match relation {
                Relation::NotZero => Range::only(0),
                _ => self.within_depth(if left == value { right } else { left }, depth - 1)?,
            };
            let gap = i128::from(relation == Relation::Less);
            match relation {
                Relation::Less | Relation::LessEqual if left == value => {
                    range.high = range.high.min(other.high - gap);
                }
                Relation::Less | Relation::LessEqual => range.low = range.low.max(other.low + gap),
                _ if other == Range::only(range.low) => range.low += 1,
                _ if other == Range::only(range.high) => range.high -= 1,
                Relation::NotEqual | Relation::NotZero => {}
            }
        }
        Some(range)
    }

    /// What an instruction would give if its type had no ends.
    fn without_wrapping(&self, value: Value, depth: u32) -> Option<Range> {
        let inst = &self.paths.function.insts[value];
        let arg = |index: usize| self.within_depth(inst.args[index], depth);
        match inst.op {
            Op::Convert => arg(0),
            Op::Select => Some(arg(1)?.union(arg(2)?)),
            Op::Binary(BinaryOp::Add) => Some(arg(0)?.plus(arg(1)?)),
            Op::Binary(BinaryOp::Subtract) => Some(arg(0)?.plus(arg(1)?.negated())),
            Op::Binary(BinaryOp::Divide | BinaryOp::ShiftRight) => {
                // A shift rounds down, and a division towards zero.
                let (dividend, divisor) = (arg(0)?, self.factor(value)?);
                let low = dividend.low.div_euclid(divisor);
                Some(Range { low, high: dividend.high / divisor })
            }
            Op::Binary(BinaryOp::Remainder) => {
                let (dividend, divisor) = (arg(0)?, arg(1)?);
                if divisor.low < 1 {
                    return None;
                }
                let high = divisor.high - 1;
                Some(Range { low: if dividend.low < 0 { -high } else { 0 }, high })
            }
            Op::Binary(BinaryOp::BitAnd) => {
                let masks = [arg(0)?, arg(1)?].into_iter().filter(|mask| mask.low >= 0);
                Some(Range { low: 0, high: masks.map(|mask| mask.high).min()? })
            }
            Op::Intrinsic(Intrinsic::Math(MathOp::Min)) => Some(arg(0)?.min(arg(1)?)),
            Op::Intrinsic(Intrinsic::Math(MathOp::Max)) => Some(arg(0)?.max(arg(1)?)),
            Op::Intrinsic(Intrinsic::Math(MathOp::Clamp)) => {
                // Targets do not agree on bounds that are in the wrong order.
                let (least, most) = (arg(1)?, arg(2)?);
                if least.high <= most.low { Some(arg(0)?.max(least).min(most)) } else { None }
            }
            _ => None,
        }
    }

    /// The positive constant by which a product, a quotient or a shift scales its left operand.
    pub fn factor(&self, value: Value) -> Option<i128> {
        let inst = &self.paths.function.insts[value];
        let Op::Binary(op) = inst.op else { return None };
        let bits = i128::from(8 * self.paths.integer_type(value)?.size());
        let right = self.constant(inst.args[1])?;
        match op {
            BinaryOp::Multiply | BinaryOp::Divide if right >= 1 => Some(right),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight if (0..bits).contains(&right) => {
                Some(1 << right)
            }
            _ => None,
        }
    }
}
