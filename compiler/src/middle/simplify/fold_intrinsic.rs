//! Intrinsics on constants. Floats are computed in double precision and rounded once.

use super::evaluator::{Evaluator, NONE};
use super::memory::Root;
use crate::base::{BinaryOp, Scalar};
use crate::ir::{
    Intrinsic, IntrinsicClass, Op, Term, Ty, Value, half_from_bits, half_to_bits,
    number_from_memory, number_to_memory, round_float,
};

impl Evaluator<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: Vec<Value>, ty: Ty) -> Value {
        if let Some(value) = self.see_through(intrinsic, &args, ty) {
            return value;
        }
        if intrinsic.class() == IntrinsicClass::Effect {
            return self.intrinsic_with_effect(intrinsic, args, ty);
        }
        if intrinsic.class() == IntrinsicClass::Observing {
            return self.append(Op::Intrinsic(intrinsic), args, ty);
        }
        if let Some(lanes) = self.compute(intrinsic, &args, ty) {
            return self.constant_of_lanes(ty, &lanes);
        }
        if intrinsic == Intrinsic::Pow
            && let Some(power) = self.integer_power(args[0], args[1], ty)
        {
            return power;
        }
        self.pure(Op::Intrinsic(intrinsic), &args, ty)
    }

    /// `pow` with a constant integer exponent, by repeated squaring. A device's own `pow` goes through
    /// a logarithm, which rounds, and which a negative base does not have.
    fn integer_power(&mut self, base: Value, exponent: Value, ty: Ty) -> Option<Value> {
        let as_integer = |bits| {
            let number = f64::from_bits(bits);
            if number == f64::from(number as i32) { Some(number as i32) } else { None }
        };
        self.lanes(exponent)?.into_iter().find_map(as_integer)?;
        let Some(exponent) = self.uniform_lane(exponent).and_then(as_integer) else {
            let mut powers = Vec::new();
            for (base, exponent) in self.parts(base).into_iter().zip(self.parts(exponent)) {
                powers.push(self.intrinsic(Intrinsic::Pow, vec![base, exponent], self.b.ty(base)));
            }
            return Some(self.construct(ty, powers));
        };
        let ones = vec![1f64.to_bits(); self.b.module.terms.lane_count(ty)? as usize];
        let one = self.constant_of_lanes(ty, &ones);
        if exponent == 0 {
            return Some(one);
        }
        let factor = if exponent < 0 { self.binary(BinaryOp::Divide, one, base, ty) } else { base };
        let (mut power, exponent) = (factor, exponent.unsigned_abs());
        for bit in (0..exponent.ilog2()).rev() {
            power = self.binary(BinaryOp::Multiply, power, power, ty);
            if exponent >> bit & 1 == 1 {
                power = self.binary(BinaryOp::Multiply, power, factor, ty);
            }
        }
        Some(power)
    }

    /// The cases that need no arithmetic.
    fn see_through(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Value> {
        use Intrinsic::*;
        let first = *args.first()?;
        let inst = self.b.inst(first);
        let inner = |expected| (inst.op == Op::Intrinsic(expected)).then(|| inst.args[0]);
        match intrinsic {
            StaticAssert | Assert => (self.as_integer(first)? != 0).then_some(NONE),
            BitCast | Reinterpret | Any | All if inst.ty == ty => Some(first),
            BitCast | Reinterpret if self.has_same_words(inst.ty, ty) => {
                Some(self.recast_words(first, ty))
            }
            // A derivative does not come back from bits.
            BitCast if self.keeps_bits(inst.ty) && !self.tables.is_flattening => {
                inner(BitCast).filter(|&original| self.b.ty(original) == ty)
            }
            Detach if self.tables.is_flattening => Some(self.detach(first)),
            Detach | Underived if !self.tables.is_flattening => Some(first),
            HoldsOnlyFloats => {
                let is_other = |term| match term {
                    Term::Scalar(it) | Term::Vector(it, _) | Term::Matrix(it, ..) => {
                        it != Scalar::F32
                    }
                    _ => !matches!(term, Term::Struct(..) | Term::Array(..)),
                };
                let holds = !self.b.module.contains(inst.ty, &is_other);
                Some(self.constant_of_lanes(ty, &[holds as u64]))
            }
            Transpose => inner(Transpose),
            HandleLeaf => inner(Handle),
            HandleElement => inner(Handle).map(|_| inst.args[1]),
            ArrayLength => match self.b.module.terms[self.b.pointee(first)] {
                Term::Array(_, len) => {
                    let len = self.uint(len);
                    Some(self.convert(len, ty))
                }
                _ => None,
            },
            StringHash => match self.b.module.terms[self.as_constant(first)?] {
                Term::Text(text) => {
                    let hash = self.uint(string_hash(&self.session.names[text]));
                    Some(self.convert(hash, ty))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Leaves a `Detach` only on floats that may have a derivative, so that all else still folds.
    fn detach(&mut self, value: Value) -> Value {
        let (ty, is_local) =
            (self.b.ty(value), matches!(self.facts(value).root, Root::Cell(_) | Root::Split));
        let term = self.b.module.terms[ty];
        let has_floats = self.contents(ty).float;
        match (&self.b.inst(value).op, term) {
            (_, Term::Pointer(pointee)) if is_local => {
                let contents = self.load(value, pointee);
                let contents = self.detach(contents);
                self.store(value, contents);
                value
            }
            _ if !has_floats => value,
            (Op::Constant(_) | Op::Intrinsic(Intrinsic::Detach), _) => value,
            (Op::Load, _) if !is_local && !self.is_spilled(value) => value,
            (_, Term::Struct(..)) | (Op::Construct, Term::Array(..))
                if !self.b.module.is_differentiated_whole(ty) =>
            {
                let parts = self.parts(value).into_iter().map(|part| self.detach(part)).collect();
                self.construct(ty, parts)
            }
            _ => self.pure(Op::Intrinsic(Intrinsic::Detach), &[value], ty),
        }
    }

    /// Whether a load reads the copy of an array value.
    fn is_spilled(&self, load: Value) -> bool {
        self.b.function.variable_of(self.b.inst(load).args[0]).is_some()
    }

    /// Whether a value of the type remembers all the bytes that it was made from.
    fn keeps_bits(&self, ty: Ty) -> bool {
        self.b.module.terms.scalar_of(ty).is_some_and(|scalar| scalar != Scalar::Bool)
    }

    fn compute(&self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Vec<u64>> {
        use Intrinsic::*;
        self.as_constant(*args.first()?)?;
        let lanes = args.iter().map(|&arg| self.lanes(arg)).collect::<Option<Vec<_>>>()?;
        let terms = &self.b.module.terms;
        let (from, to) = (self.scalar_of(args[0]), terms.scalar_of(ty)?);
        let count = terms.lane_count(ty)? as usize;
        let floats = |arg: usize| lanes[arg].iter().map(|&bits| f64::from_bits(bits));
        let at = |lane: usize| lanes.iter().map(move |arg| arg[lane.min(arg.len() - 1)]);
        let results: Vec<f64> = match intrinsic {
            Any => return Some(vec![lanes[0].iter().any(|&lane| lane != 0) as u64]),
            All => return Some(vec![lanes[0].iter().all(|&lane| lane != 0) as u64]),
            BitCast | Reinterpret => {
                let is_matrix = |ty| matches!(terms[ty], Term::Matrix(..));
                let is_flat = !is_matrix(ty) && !is_matrix(self.b.ty(args[0]));
                return is_flat.then(|| recast(from, &lanes[0], to, count))?;
            }
            PackHalf2 => {
                return Some(vec![
                    floats(0).rev().fold(0, |bits, x| bits << 16 | half_to_bits(x) as u64),
                ]);
            }
            UnpackHalf2 => {
                [0, 16].map(|shift| half_from_bits((lanes[0][0] >> shift) as u16)).into()
            }
            Transpose | MatrixProduct | Dot => return self.linear_algebra(intrinsic, args, &lanes),
            _ if !from.is_float() => {
                let lane = |lane| on_integers(intrinsic, from, &at(lane).collect::<Vec<_>>());
                return (0..count).map(|it| Some(to.wrap(lane(it)?) as u64)).collect();
            }
            Length => vec![floats(0).map(|x| x * x).sum::<f64>().sqrt()],
            Normalize => {
                let length = floats(0).map(|x| x * x).sum::<f64>().sqrt();
                floats(0).map(|x| x / length).collect()
            }
            Cross => {
                let (a, b): (Vec<_>, Vec<_>) = (floats(0).collect(), floats(1).collect());
                [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into()
            }
            _ => {
                let lane =
                    |lane| on_floats(intrinsic, &at(lane).map(f64::from_bits).collect::<Vec<_>>());
                (0..count).map(lane).collect::<Option<_>>()?
            }
        };
        // Outside a function's domain the device decides.
        results.iter().map(|&x| (!x.is_nan()).then(|| round_float(to, x).to_bits())).collect()
    }

    fn linear_algebra(
        &self,
        op: Intrinsic,
        args: &[Value],
        lanes: &[Vec<u64>],
    ) -> Option<Vec<u64>> {
        let scalar = self.scalar_of(args[0]);
        let (rows, inner) = match self.term_of_type(args[0]) {
            Term::Matrix(_, rows, columns) => (rows as usize, columns as usize),
            _ => (1, lanes[0].len()),
        };
        if op == Intrinsic::Transpose {
            return Some(
                (0..rows * inner).map(|at| lanes[0][at % rows * inner + at / rows]).collect(),
            );
        }
        let columns = lanes[1].len() / inner;
        let entry = |at: usize| {
            (0..inner).try_fold(0, |sum, k| {
                let (a, b) =
                    (lanes[0][at / columns * inner + k], lanes[1][k * columns + at % columns]);
                BinaryOp::Add.on_numbers(scalar, sum, BinaryOp::Multiply.on_numbers(scalar, a, b)?)
            })
        };
        (0..rows * columns).map(entry).collect()
    }
}

/// `None` where a NaN would come out, whose bits a constant cannot keep.
fn recast(from: Scalar, lanes: &[u64], to: Scalar, count: usize) -> Option<Vec<u64>> {
    let size = to.size() as usize;
    let mut bytes = Vec::new();
    for &lane in lanes {
        bytes.extend(&number_to_memory(from, lane).to_le_bytes()[..from.size() as usize]);
    }
    bytes.resize(count * size, 0);
    let lane = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | byte as u64);
        let number = number_from_memory(to, bits);
        (!to.is_float() || !f64::from_bits(number).is_nan()).then_some(number)
    };
    bytes.chunks(size).map(lane).collect()
}

fn on_floats(intrinsic: Intrinsic, x: &[f64]) -> Option<f64> {
    use Intrinsic::*;
    Some(match intrinsic {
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
        _ => return None,
    })
}

fn on_integers(intrinsic: Intrinsic, scalar: Scalar, x: &[u64]) -> Option<i64> {
    use Intrinsic::*;
    let is_less = |a, b| BinaryOp::Less.on_numbers(scalar, a, b) == Some(1);
    let min = |a, b| if is_less(b, a) { b } else { a };
    let max = |a, b| if is_less(a, b) { b } else { a };
    let (word, is_negative) = (x[0] as u32, is_less(x[0], 0));
    let field =
        |offset: u64, count: u64| (offset + count <= 32).then(|| ((1u64 << count) - 1) << offset);
    Some(match intrinsic {
        Abs if is_negative => (x[0] as i64).wrapping_neg(),
        Abs => x[0] as i64,
        Min => min(x[0], x[1]) as i64,
        Max => max(x[0], x[1]) as i64,
        Clamp => min(max(x[0], x[1]), x[2]) as i64,
        _ if scalar.size() != 4 => return None,
        CountBits => word.count_ones() as i64,
        ReverseBits => word.reverse_bits() as i64,
        FirstBitHigh => 31 - (if is_negative { !word } else { word }).leading_zeros() as i64,
        FirstBitLow if word == 0 => -1,
        FirstBitLow => word.trailing_zeros() as i64,
        ExtractBits => {
            let bits = (x[0] & field(x[1], x[2])?) >> x[1];
            let sign = if scalar.is_signed_integer() { (1u64 << x[2]) >> 1 } else { 0 };
            (bits ^ sign).wrapping_sub(sign) as i64
        }
        InsertBits => {
            let mask = field(x[2], x[3])?;
            (x[0] & !mask | x[1] << x[2] & mask) as i64
        }
        _ => return None,
    })
}

/// slangc's, over signed bytes.
fn string_hash(text: &str) -> u32 {
    text.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(65599).wrapping_add(byte as i8 as u32))
}
