//! Exponentials and trigonometry in double precision, which no GPU has built in.
//!
//! Each reduces its argument and sums a Taylor series. The results are good to about 13 digits.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, PI, SQRT_2};

use crate::base::BinaryOp::{self, *};
use crate::base::{Scalar, UnaryOp};
use crate::ir::{Builder, MathOp, Ty, Value};

/// The leading bits of these constants, so that a multiple of each is exact, and the rest.
const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
const HALF_PI_PARTS: [f64; 3] =
    [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
const FRACTION_BITS: f64 = 52.0;
const EXPONENT_BIAS: f64 = 1023.0;

/// `None` for a function that takes doubles as it is.
pub(super) fn expand(builder: &mut Builder, intrinsic: MathOp, args: &[Value]) -> Option<Value> {
    let x = *args.first()?;
    let mut m = Maths { ty: builder.ty(x), builder };
    Some(match intrinsic {
        MathOp::Exp => m.exp(x),
        MathOp::Exp2 => m.exp2(x),
        MathOp::Log | MathOp::Log2 => m.log(x, intrinsic == MathOp::Log2),
        MathOp::Pow => {
            let log = m.log(x, true);
            let exponent = m.op(Multiply, log, args[1]);
            let (power, is_zero) = (m.exp2(exponent), m.with(Equal, args[1], 0.0));
            m.unless(is_zero, 1.0, power)
        }
        MathOp::Sin => m.sine(x, 0.0),
        MathOp::Cos => m.sine(x, 1.0),
        MathOp::Tan => {
            let (sin, cos) = (m.sine(x, 0.0), m.sine(x, 1.0));
            m.op(Divide, sin, cos)
        }
        MathOp::Atan => {
            let one = m.number(1.0);
            m.atan2(x, one)
        }
        MathOp::Atan2 => m.atan2(x, args[1]),
        MathOp::Asin | MathOp::Acos => {
            let [below, above] = [-1.0, 1.0].map(|sign| m.series(x, &[1.0, sign]));
            let square = m.op(Multiply, below, above);
            let other = m.call(MathOp::Sqrt, square);
            if intrinsic == MathOp::Asin { m.atan2(x, other) } else { m.atan2(other, x) }
        }
        MathOp::Sinh => m.sinh(x),
        MathOp::Cosh => m.half_sum(x, Add),
        MathOp::Tanh => {
            let x = m.clamp(x, -20.0, 20.0);
            let (sinh, cosh) = (m.sinh(x), m.half_sum(x, Add));
            m.op(Divide, sinh, cosh)
        }
        MathOp::Asinh | MathOp::Acosh | MathOp::Atanh => m.area(intrinsic, x),
        MathOp::Abs
        | MathOp::Min
        | MathOp::Max
        | MathOp::Clamp
        | MathOp::Floor
        | MathOp::Ceil
        | MathOp::Round
        | MathOp::Trunc
        | MathOp::Fract
        | MathOp::Sqrt
        | MathOp::InverseSqrt
        | MathOp::Fma
        | MathOp::Lerp => return None,
    })
}

struct Maths<'a, 'm> {
    builder: &'a mut Builder<'m>,
    ty: Ty,
}

/// `1/first!`, `sign/(first + step)!` and so on.
fn inverse_factorials(first: u32, step: u32, sign: f64, count: u32) -> Vec<f64> {
    let factorial = |n: u32| (1..=n).map(f64::from).product::<f64>();
    (0..count).map(|index| sign.powi(index as i32) / factorial(first + step * index)).collect()
}

impl Maths<'_, '_> {
    fn number(&mut self, number: f64) -> Value {
        self.builder.number(self.ty, number)
    }

    fn op(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.builder.binary(op, left, right)
    }

    fn with(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let right = self.number(right);
        self.op(op, left, right)
    }

    fn call(&mut self, intrinsic: MathOp, x: Value) -> Value {
        self.builder.intrinsic(intrinsic, &[x], self.ty)
    }

    /// `value`, or the number where the condition holds.
    fn unless(&mut self, condition: Value, number: f64, value: Value) -> Value {
        let number = self.number(number);
        self.builder.select(condition, number, value)
    }

    fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let negated = self.builder.unary(UnaryOp::Negate, value);
        self.builder.select(condition, negated, value)
    }

    /// Keeps a NaN.
    fn clamp(&mut self, x: Value, low: f64, high: f64) -> Value {
        let (is_low, is_high) = (self.with(Less, x, low), self.with(Greater, x, high));
        let x = self.unless(is_low, low, x);
        self.unless(is_high, high, x)
    }

    /// The polynomial with these coefficients, the constant one first.
    fn series(&mut self, x: Value, coefficients: &[f64]) -> Value {
        let mut sum = self.number(coefficients[coefficients.len() - 1]);
        for &coefficient in coefficients.iter().rev().skip(1) {
            let product = self.op(Multiply, sum, x);
            sum = self.with(Add, product, coefficient);
        }
        sum
    }

    fn odd_series(&mut self, x: Value, coefficients: &[f64]) -> Value {
        let square = self.op(Multiply, x, x);
        let sum = self.series(square, coefficients);
        self.op(Multiply, sum, x)
    }

    /// The nearest multiple of a unit, and what is left of `x`.
    fn reduce(&mut self, mut x: Value, inverse: f64, unit: &[f64]) -> (Value, Value) {
        let quotient = self.with(Multiply, x, inverse);
        let count = self.call(MathOp::Round, quotient);
        for &part in unit {
            let part = self.number(-part);
            x = self.builder.intrinsic(MathOp::Fma, &[count, part, x], self.ty);
        }
        (count, x)
    }

    /// `x * 2^power`, in two steps so that the result may be subnormal or infinite.
    fn scale(&mut self, mut x: Value, power: Value) -> Value {
        let half = self.with(Multiply, power, 0.5);
        let first = self.call(MathOp::Floor, half);
        for power in [first, self.op(Subtract, power, first)] {
            let biased = self.with(Add, power, EXPONENT_BIAS);
            let biased = self.builder.convert(biased, Scalar::U32);
            let biased = self.builder.convert(biased, Scalar::U64);
            let bits = self.shift(ShiftLeft, biased);
            let factor = self.builder.bit_cast(bits, self.ty);
            x = self.op(Multiply, x, factor);
        }
        x
    }

    fn shift(&mut self, op: BinaryOp, bits: Value) -> Value {
        let ty = self.builder.module.terms.with_scalar(self.ty, Scalar::U32);
        let distance = self.builder.number(ty, FRACTION_BITS);
        self.op(op, bits, distance)
    }

    fn scaled_exp(&mut self, x: Value, power: Value) -> Value {
        let exp = self.series(x, &inverse_factorials(0, 1, 1.0, 14));
        self.scale(exp, power)
    }

    fn exp(&mut self, x: Value) -> Value {
        let x = self.clamp(x, -800.0, 800.0);
        let (power, rest) = self.reduce(x, LOG2_E, &LN_2_PARTS);
        self.scaled_exp(rest, power)
    }

    fn exp2(&mut self, x: Value) -> Value {
        let x = self.clamp(x, -1100.0, 1100.0);
        let (power, rest) = self.reduce(x, 1.0, &[1.0]);
        let rest = self.with(Multiply, rest, LN_2);
        self.scaled_exp(rest, power)
    }

    /// A power of two, and a factor between the square roots of a half and of two.
    fn split(&mut self, x: Value) -> (Value, Value) {
        let (is_tiny, is_huge) = (self.with(Less, x, 1e-290), self.with(Greater, x, 1e290));
        let zero = self.number(0.0);
        let offset = self.unless(is_tiny, 64.0, zero);
        let offset = self.unless(is_huge, -64.0, offset);
        let normal = self.scale(x, offset);
        let shifted = self.with(Multiply, normal, SQRT_2);
        let bits_ty = self.builder.module.terms.with_scalar(self.ty, Scalar::U64);
        let bits = self.builder.bit_cast(shifted, bits_ty);
        let biased = self.shift(ShiftRight, bits);
        let unit = self.shift(ShiftLeft, biased);
        let unit = self.builder.bit_cast(unit, self.ty);
        let biased = self.builder.convert(biased, Scalar::F64);
        let power = self.with(Subtract, biased, EXPONENT_BIAS);
        (self.op(Subtract, power, offset), self.op(Divide, normal, unit))
    }

    fn log(&mut self, x: Value, is_binary: bool) -> Value {
        let (power, rest) = self.split(x);
        let (below, above) = (self.with(Subtract, rest, 1.0), self.with(Add, rest, 1.0));
        let ratio = self.op(Divide, below, above);
        let log = self
            .odd_series(ratio, &(0..11).map(|n| 2.0 / f64::from(2 * n + 1)).collect::<Vec<_>>());
        let (power, log) = if is_binary {
            (power, self.with(Multiply, log, LOG2_E))
        } else {
            (self.with(Multiply, power, LN_2), log)
        };
        let mut result = self.op(Add, power, log);
        for (op, bound, special) in [
            (Equal, 0.0, f64::NEG_INFINITY),
            (Less, 0.0, f64::NAN),
            (Greater, f64::MAX, f64::INFINITY),
        ] {
            let is_special = self.with(op, x, bound);
            result = self.unless(is_special, special, result);
        }
        result
    }

    /// The sine of `x` plus some quarter turns.
    fn sine(&mut self, x: Value, quarters: f64) -> Value {
        let (count, rest) = self.reduce(x, FRAC_2_PI, &HALF_PI_PARTS);
        let sin = self.odd_series(rest, &inverse_factorials(1, 2, -1.0, 9));
        let square = self.op(Multiply, rest, rest);
        let cos = self.series(square, &inverse_factorials(0, 2, -1.0, 9));
        let count = self.with(Add, count, quarters);
        let [is_odd, is_negative] = [0.5, 0.25].map(|scale| {
            let turns = self.with(Multiply, count, scale);
            let fraction = self.call(MathOp::Fract, turns);
            self.with(GreaterEqual, fraction, 0.5)
        });
        let result = self.builder.select(is_odd, cos, sin);
        self.negate_if(is_negative, result)
    }

    fn atan2(&mut self, y: Value, x: Value) -> Value {
        let [height, width] = [y, x].map(|coordinate| self.call(MathOp::Abs, coordinate));
        let is_steep = self.op(Greater, height, width);
        let small = self.builder.select(is_steep, width, height);
        let large = self.builder.select(is_steep, height, width);
        let (ratio, is_flat) = (self.op(Divide, small, large), self.with(Equal, small, 0.0));
        let mut tangent = self.unless(is_flat, 0.0, ratio);
        // Halving the angle twice makes the series short.
        for _ in 0..2 {
            let square = self.series(tangent, &[1.0, 0.0, 1.0]);
            let secant = self.call(MathOp::Sqrt, square);
            let divisor = self.with(Add, secant, 1.0);
            tangent = self.op(Divide, tangent, divisor);
        }
        let terms: Vec<_> = (0..12).map(|n| 4.0 * (-1f64).powi(n) / f64::from(2 * n + 1)).collect();
        let mut angle = self.odd_series(tangent, &terms);
        for (condition, whole) in [(is_steep, FRAC_PI_2), (self.with(Less, x, 0.0), PI)] {
            let mirrored = self.series(angle, &[whole, -1.0]);
            angle = self.builder.select(condition, mirrored, angle);
        }
        let is_below = self.with(Less, y, 0.0);
        self.negate_if(is_below, angle)
    }

    /// Half of `e^x` plus or minus `e^-x`.
    fn half_sum(&mut self, x: Value, op: BinaryOp) -> Value {
        let negated = self.builder.unary(UnaryOp::Negate, x);
        let (up, down) = (self.exp(x), self.exp(negated));
        let sum = self.op(op, up, down);
        self.with(Multiply, sum, 0.5)
    }

    /// Takes the series for a small `x`, where `far` has lost its digits.
    fn near_zero(&mut self, x: Value, near: &[f64], far: Value) -> Value {
        let (size, near) = (self.call(MathOp::Abs, x), self.odd_series(x, near));
        let is_small = self.with(Less, size, 0.02);
        self.builder.select(is_small, near, far)
    }

    fn sinh(&mut self, x: Value) -> Value {
        let far = self.half_sum(x, Subtract);
        self.near_zero(x, &inverse_factorials(1, 2, 1.0, 4), far)
    }

    /// The inverse hyperbolic functions.
    fn area(&mut self, intrinsic: MathOp, x: Value) -> Value {
        if intrinsic == MathOp::Atanh {
            let [above, below] = [1.0, -1.0].map(|sign| self.series(x, &[1.0, sign]));
            let ratio = self.op(Divide, above, below);
            let log = self.log(ratio, false);
            let far = self.with(Multiply, log, 0.5);
            return self.near_zero(x, &[1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0], far);
        }
        let is_sine = intrinsic == MathOp::Asinh;
        let size = if is_sine { self.call(MathOp::Abs, x) } else { x };
        let square = self.series(size, &[if is_sine { 1.0 } else { -1.0 }, 0.0, 1.0]);
        let (root, is_huge) = (self.call(MathOp::Sqrt, square), self.with(Greater, size, 1e100));
        let root = self.builder.select(is_huge, size, root);
        let sum = self.op(Add, size, root);
        let log = self.log(sum, false);
        if !is_sine {
            return log;
        }
        let is_negative = self.with(Less, x, 0.0);
        let far = self.negate_if(is_negative, log);
        self.near_zero(x, &[1.0, -1.0 / 6.0, 3.0 / 40.0, -15.0 / 336.0], far)
    }
}
