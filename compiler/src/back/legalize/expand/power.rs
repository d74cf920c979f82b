//! `pow` where devices leave it undefined: of a negative base, even for an integer exponent, and of
//! zero for an exponent that is not positive.
//!
//! The simplifier has turned constant integer exponents into products. Whether it sees one as a
//! constant depends on inlining, so the value must be the same where it does not.

use super::Expander;
use crate::base::{BinaryOp, UnaryOp};
use crate::ir::{Intrinsic, MathOp, Op, Term, Ty, Value};

impl Expander<'_, '_> {
    /// `None` if the device's own `pow` will do.
    pub(super) fn power(&mut self, base: Value, exponent: Value, ty: Ty) -> Option<Value> {
        if self.needs_signed_power(base, exponent) {
            return Some(self.signed_power(base, exponent, ty));
        }
        if self.is_constant_with(exponent, &|number| number > 0.0)
            || self.is_constant_with(base, &|number| number > 0.0)
        {
            return None;
        }
        Some(self.power_with_pole(base, exponent, ty))
    }

    /// As in C: 1 for an exponent of zero, and infinity for zero to a negative one.
    fn power_with_pole(&mut self, base: Value, exponent: Value, ty: Ty) -> Value {
        let (pow, args) = (Intrinsic::Math(MathOp::Pow), [base, exponent]);
        let power = self.for_scalar_type(pow, &args, ty);
        let power = power.unwrap_or_else(|| self.builder.intrinsic(pow, &args, ty));
        let [zero, one, infinity] =
            [0.0, 1.0, f64::INFINITY].map(|number| self.builder.number(ty, number));
        let is_inverse = self.builder.binary(BinaryOp::Less, exponent, zero);
        let of_zero = self.builder.select(is_inverse, infinity, power);
        let is_zero = self.builder.binary(BinaryOp::Equal, base, zero);
        let power = self.builder.select(is_zero, of_zero, power);
        let is_zeroth = self.builder.binary(BinaryOp::Equal, exponent, zero);
        self.builder.select(is_zeroth, one, power)
    }

    /// Whether the base may be negative while the exponent is an integer.
    fn needs_signed_power(&self, base: Value, exponent: Value) -> bool {
        let is_fraction = self.is_constant_with(exponent, &|number| number.fract() != 0.0);
        !is_fraction && !self.is_never_negative(base)
    }

    /// Knows the usual ways in which shaders guard a base.
    fn is_never_negative(&self, value: Value) -> bool {
        let inst = self.builder.inst(value);
        let is_floor = |&arg: &Value| self.is_constant_with(arg, &|number| number >= 0.0);
        match inst.op {
            Op::Intrinsic(Intrinsic::Math(MathOp::Abs)) => true,
            Op::Intrinsic(Intrinsic::Math(MathOp::Max)) => inst.args.iter().any(is_floor),
            Op::Intrinsic(Intrinsic::Math(MathOp::Clamp)) => inst.args[1..].iter().all(is_floor),
            _ => is_floor(&value),
        }
    }

    /// Whether the value is a constant whose floats all pass the test.
    fn is_constant_with(&self, value: Value, test: &dyn Fn(f64) -> bool) -> bool {
        let terms = &self.builder.module.terms;
        let passes = |constant: Ty| match terms[constant] {
            Term::Number(_, bits) => test(f64::from_bits(bits)),
            Term::Zero(_) => test(0.0),
            _ => false,
        };
        self.builder.function.constant(value).is_some_and(|constant| match terms[constant] {
            Term::Composite(_, parts) => terms[parts].iter().all(|&part| passes(part)),
            _ => passes(constant),
        })
    }

    /// As in C: negative for an odd exponent, and NaN for a fraction.
    fn signed_power(&mut self, base: Value, exponent: Value, ty: Ty) -> Value {
        let [zero, half] = [0.0, 0.5].map(|number| self.builder.number(ty, number));
        let magnitude = self.call(MathOp::Abs, &[base], ty);
        let power = self.call(MathOp::Pow, &[magnitude, exponent], ty);

        // What is left of half the exponent is 0 if that is even, and 0.5 if it is odd.
        let halved = self.builder.binary(BinaryOp::Multiply, exponent, half);
        let whole = self.call(MathOp::Trunc, &[halved], ty);
        let is_even = self.builder.binary(BinaryOp::Equal, halved, whole);
        let rest = self.builder.binary(BinaryOp::Subtract, halved, whole);
        let rest = self.call(MathOp::Abs, &[rest], ty);
        let is_odd = self.builder.binary(BinaryOp::Equal, rest, half);

        let negated = self.builder.unary(UnaryOp::Negate, power);
        let nan = self.call(MathOp::Sqrt, &[base], ty);
        let unless_even = self.builder.select(is_odd, negated, nan);
        let of_negative = self.builder.select(is_even, power, unless_even);
        let is_negative = self.builder.binary(BinaryOp::Less, base, zero);
        self.builder.select(is_negative, of_negative, power)
    }
}
