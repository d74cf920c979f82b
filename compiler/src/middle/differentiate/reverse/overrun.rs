//! Loops that run more often than their `[MaxIters]` says, and so outgrow their tapes.
//!
//! The first forward pass runs each loop in full, and notes an overrun. The backward pass then stays
//! inside the tapes, and every derivative that it hands out is NaN.

use super::Reverse;
use crate::base::BinaryOp;
use crate::ir::{DebugOp, Ty, Value};
use crate::middle::differentiate::tangent::fill_floats;

const NAN_BITS: u32 = 0x7fc0_0000;

impl Reverse<'_, '_> {
    /// `last` is the number of the last start of the loop's body, and `bound` the attribute's.
    pub(super) fn note_overrun(&mut self, last: Value, bound: u32) {
        let flag = self.overrun.expect("the function has a loop with a declared bound");
        let bound = self.b.uint(bound);
        self.b.intrinsic(DebugOp::CheckIterations, &[last, bound], Ty::VOID);
        let is_past = self.b.binary(BinaryOp::Greater, last, bound);
        let (nan, before) = (self.b.uint(NAN_BITS), self.b.load(flag));
        let bits = self.b.select(is_past, nan, before);
        self.b.store(flag, bits);
    }

    /// The adjoint, or NaN in each of its floats if any loop has overrun.
    pub(super) fn unless_overrun(&mut self, adjoint: Value) -> Value {
        let Some(flag) = self.overrun else { return adjoint };
        let (result, bits, zero) = (self.b.spill(adjoint), self.b.load(flag), self.b.uint(0));
        let has_overrun = self.b.binary(BinaryOp::NotEqual, bits, zero);
        // The NaN comes from bits that are only known at run time, since not every target has
        // such a constant.
        let nan = self.b.bit_cast(bits, Ty::FLOAT);
        self.b.if_else(has_overrun, |b| fill_floats(b, result, nan), |_| {});
        self.b.load(result)
    }
}
