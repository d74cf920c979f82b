//! The ways in which one jump to the next iteration brings a loop nearer to its end.

use super::paths::{Comparison, Path, Paths, Relation};
use super::range::{Range, Ranges};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{Function, Op, RegionId, Value};

/// How many conversions and constants may lie between a parameter and the value that is compared.
const MAX_OFFSETS: u32 = 8;

/// A parameter of a loop plus a constant, read as a type of the same width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Counter {
    param: u32,
    offset: i128,
    scalar: Scalar,
}

/// Something that cannot happen in every iteration for ever.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// It gets greater, and does not wrap.
    Rises(Counter),
    /// It gets less, and does not wrap.
    Falls(Counter),
    /// It starts positive, is multiplied, and does not wrap.
    Multiplies(Counter),
    /// It differs from a limit, or else from zero, and takes a step of 1 or -1. So it comes to every
    /// number in turn.
    Seeks { counter: Counter, step: i128, limit: Option<Value> },
}

impl Measure {
    /// Whether nothing in the loop's body can move the end that the counter goes to.
    pub fn has_fixed_end(&self, function: &Function, body: RegionId) -> bool {
        let Self::Seeks { limit: Some(limit), .. } = *self else { return true };
        function.constant(limit).is_some() || !function.values_in(body).contains(&limit)
    }
}

/// The measures that hold for the `Continue` at the end of a path.
pub(super) fn at_jump(paths: &Paths, looped: Value, jump: Value, path: Path) -> Vec<Measure> {
    let (function, ranges) = (paths.function, Ranges::new(paths, path));
    let jump = Jump { function, ranges: &ranges, looped, next: &function.insts[jump].args };
    let mut measures = Vec::new();
    for &Comparison { left, relation, right } in &ranges.comparisons {
        measures.extend(jump.measure(left, relation, right));
        measures.extend(jump.measure(right, relation, left));
    }
    measures
}

struct Jump<'a> {
    function: &'a Function,
    ranges: &'a Ranges<'a>,
    looped: Value,
    /// The next value of each parameter.
    next: &'a [Value],
}

impl Jump<'_> {
    /// The measure of a value that has been compared with `other`, on either side.
    fn measure(&self, compared: Value, relation: Relation, other: Value) -> Option<Measure> {
        let counter = self.counter(compared)?;
        let (range, next) = (self.ranges.of(compared)?, self.next[counter.param as usize]);
        let Some(step) = self.step(next, counter.param) else {
            return self.scaling(counter, range, next);
        };
        let never_wraps = Range::of(counter.scalar).contains(range.plus(step));
        let is_unit = step.low == step.high && step.low.abs() == 1;
        let seeks = |limit| Measure::Seeks { counter, step: step.low, limit };
        match relation {
            _ if step.low > 0 && never_wraps => Some(Measure::Rises(counter)),
            _ if step.high < 0 && never_wraps => Some(Measure::Falls(counter)),
            Relation::NotEqual if is_unit => Some(seeks(Some(other))),
            Relation::NotZero if is_unit => Some(seeks(None)),
            _ => None,
        }
    }

    /// The measure of a parameter that is multiplied, divided or shifted by a constant.
    fn scaling(&self, counter: Counter, range: Range, next: Value) -> Option<Measure> {
        let (inst, factor) = (&self.function.insts[next], self.ranges.factor(next)?);
        if factor < 2 || counter.offset != 0 || self.counter(inst.args[0]) != Some(counter) {
            return None;
        }
        if let Op::Binary(BinaryOp::Divide | BinaryOp::ShiftRight) = inst.op {
            return if range.low > 0 { Some(Measure::Falls(counter)) } else { None };
        }
        // A positive number is the same in both types of its width.
        let first = self.ranges.of(self.function.insts[self.looped].args[counter.param as usize])?;
        let most = Range::of(counter.scalar).high;
        if first.low > 0 && first.high <= most && range.high <= most / factor {
            return Some(Measure::Multiplies(counter));
        }
        None
    }

    fn counter(&self, mut value: Value) -> Option<Counter> {
        let (scalar, mut offset) = (self.ranges.paths.integer_type(value)?, 0);
        for _ in 0..MAX_OFFSETS {
            let inst = &self.function.insts[value];
            match inst.op {
                Op::LoopParam(looped, param) if looped == self.looped => {
                    return Some(Counter { param, offset, scalar });
                }
                Op::Convert if self.keeps_bits(value) => {}
                Op::Binary(BinaryOp::Add) => offset += self.ranges.constant(inst.args[1])?,
                Op::Binary(BinaryOp::Subtract) => offset -= self.ranges.constant(inst.args[1])?,
                _ => return None,
            }
            value = inst.args[0];
        }
        None
    }

    /// What has been added to a parameter to give this value, modulo the size of its type.
    fn step(&self, value: Value, param: u32) -> Option<Range> {
        self.ranges.spend()?;
        let inst = &self.function.insts[value];
        let step = |index: usize| self.step(inst.args[index], param);
        match inst.op {
            Op::LoopParam(looped, own) if looped == self.looped && own == param => {
                Some(Range::only(0))
            }
            Op::Convert if self.keeps_bits(value) => step(0),
            Op::Binary(BinaryOp::Add) => match step(0) {
                Some(step) => Some(step.plus(self.ranges.of(inst.args[1])?)),
                None => Some(step(1)?.plus(self.ranges.of(inst.args[0])?)),
            },
            Op::Binary(BinaryOp::Subtract) => {
                Some(step(0)?.plus(self.ranges.of(inst.args[1])?.negated()))
            }
            Op::Select => Some(step(1)?.union(step(2)?)),
            Op::Result(construct, result) => {
                let sources = self.ranges.paths.sources(construct, result)?;
                let mut steps = sources.iter().map(|source| self.step(source.value, param));
                let first = steps.next()??;
                steps.try_fold(first, |all, step| Some(all.union(step?)))
            }
            _ => None,
        }
    }

    /// Whether a conversion is between integers of one width.
    fn keeps_bits(&self, conversion: Value) -> bool {
        let size = |value| self.ranges.paths.integer_type(value).map(Scalar::size);
        size(conversion).is_some()
            && size(conversion) == size(self.function.insts[conversion].args[0])
    }
}
