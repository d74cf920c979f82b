//! Folds intrinsics whose arguments are constants, or whose result needs no arithmetic.

use super::evaluator::{Evaluator, NONE};
use super::memory::Root;
use super::numerics::{float_lane, geometry, math_on_floats, math_on_integers, on_bits, recast};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{
    AddressSpace, AutodiffOp, BufferOp, CastOp, DebugOp, GeometryOp, HandleOp, Intrinsic,
    IntrinsicClass, MathOp, Op, Operands, StaticOp, Term, Ty, Value, VulkanOp, half_from_bits,
    half_to_bits,
};

impl Evaluator<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: Operands, ty: Ty) -> Value {
        if let Some(value) = self.see_through(intrinsic, &args, ty) {
            return value;
        }
        if intrinsic.class() == IntrinsicClass::Effect {
            return self.intrinsic_with_effect(intrinsic, args, ty);
        }
        if intrinsic.class() == IntrinsicClass::Observing {
            return self.append(Op::Intrinsic(intrinsic), &args, ty);
        }
        if let Some(lanes) = self.compute(intrinsic, &args, ty) {
            return self.constant_of_lanes(ty, &lanes);
        }
        if intrinsic == Intrinsic::Math(MathOp::Pow)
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
            let mut powers = Operands::Empty;
            for (base, exponent) in self.parts(base).into_iter().zip(self.parts(exponent)) {
                powers.push(self.intrinsic(
                    MathOp::Pow.into(),
                    Operands::Two([base, exponent]),
                    self.b.ty(base),
                ));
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

    /// Folds the cases that need no arithmetic.
    fn see_through(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Value> {
        let first = *args.first()?;
        let inst = self.b.inst(first);
        let inner =
            |expected| if inst.op == Op::Intrinsic(expected) { Some(inst.args[0]) } else { None };
        match intrinsic {
            Intrinsic::Static(StaticOp::Assert) | Intrinsic::Debug(DebugOp::Assert) => {
                if self.as_integer(first)? != 0 { Some(NONE) } else { None }
            }
            Intrinsic::Cast(CastOp::BitCast | CastOp::Reinterpret)
            | Intrinsic::Geometry(GeometryOp::Any | GeometryOp::All)
                if inst.ty == ty =>
            {
                Some(first)
            }
            Intrinsic::Cast(CastOp::BitCast | CastOp::Reinterpret)
                if self.has_same_words(inst.ty, ty) =>
            {
                Some(self.recast_words(first, ty))
            }
            // A derivative does not come back from bits.
            Intrinsic::Cast(CastOp::BitCast)
                if self.keeps_bits(inst.ty) && !self.tables.is_flattening =>
            {
                inner(Intrinsic::Cast(CastOp::BitCast))
                    .filter(|&original| self.b.ty(original) == ty)
            }
            Intrinsic::Autodiff(AutodiffOp::Detach) if self.tables.is_flattening => {
                Some(self.detach(first))
            }
            Intrinsic::Autodiff(AutodiffOp::Detach | AutodiffOp::Underived)
                if !self.tables.is_flattening =>
            {
                Some(first)
            }
            Intrinsic::Static(StaticOp::HoldsOnlyFloats) => {
                let is_other = |term| match term {
                    Term::Scalar(scalar) | Term::Vector(scalar, _) | Term::Matrix(scalar, ..) => {
                        scalar != Scalar::F32
                    }
                    _ => !matches!(term, Term::Struct(..) | Term::Array(..)),
                };
                let holds = !self.b.module.contains(inst.ty, &is_other);
                Some(self.constant_of_lanes(ty, &[holds as u64]))
            }
            Intrinsic::Geometry(GeometryOp::Transpose) => {
                inner(Intrinsic::Geometry(GeometryOp::Transpose))
            }
            Intrinsic::Vulkan(VulkanOp::AddressOf)
                if matches!(self.facts(first).root, Root::Cell(_) | Root::Split) =>
            {
                let why = self
                    .session
                    .names
                    .intern("only the function that declares a variable can take its address");
                let why = self.b.module.terms.intern(Term::Text(why));
                let string = self.b.module.terms.intern(Term::String);
                let why = self.constant(why, string);
                Some(self.pure(Op::Intrinsic(StaticOp::Unavailable.into()), &[why], ty))
            }
            Intrinsic::Handle(HandleOp::Leaf) => inner(Intrinsic::Handle(HandleOp::New)),
            Intrinsic::Handle(HandleOp::Element) => {
                inner(Intrinsic::Handle(HandleOp::New)).map(|_| inst.args[1])
            }
            Intrinsic::Buffer(BufferOp::ArrayLength) => {
                match self.b.module.terms[self.b.pointee(first)] {
                    Term::Array(_, len) => {
                        let len = self.uint(len);
                        Some(self.convert(len, ty))
                    }
                    _ => None,
                }
            }
            Intrinsic::Static(StaticOp::StringHash) => {
                match self.b.module.terms[self.as_constant(first)?] {
                    Term::Text(text) => {
                        let hash = self.uint(string_hash(&self.session.names[text]));
                        Some(self.convert(hash, ty))
                    }
                    _ => None,
                }
            }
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
            (_, Term::Pointer(pointee, _)) if is_local => {
                let contents = self.load(value, pointee);
                let contents = self.detach(contents);
                self.store(value, contents);
                value
            }
            _ if !has_floats => value,
            (Op::Constant(_) | Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::Detach)), _) => value,
            (Op::Load, _) if !is_local && !self.is_spilled(value) => value,
            (_, Term::Struct(..)) | (Op::Construct, Term::Array(..))
                if !self.b.module.is_differentiated_whole(ty) =>
            {
                let parts = self.parts(value).into_iter().map(|part| self.detach(part)).collect();
                self.construct(ty, parts)
            }
            _ => self.pure(Op::Intrinsic(AutodiffOp::Detach.into()), &[value], ty),
        }
    }

    /// Whether a load reads the copy of an array value.
    fn is_spilled(&self, load: Value) -> bool {
        self.b.address_space(self.b.inst(load).args[0]) == AddressSpace::Function
    }

    /// Whether a value of the type remembers all the bytes that it was made from.
    fn keeps_bits(&self, ty: Ty) -> bool {
        self.b.module.terms.scalar_of(ty).is_some_and(|scalar| scalar != Scalar::Bool)
    }

    /// The lanes of the result, if the arguments are constants and the result is known.
    fn compute(&self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Vec<u64>> {
        self.as_constant(*args.first()?)?;
        let lanes = args.iter().map(|&arg| self.lanes(arg)).collect::<Option<Vec<_>>>()?;
        let terms = &self.b.module.terms;
        let (from, to) = (self.scalar_of(args[0]), terms.scalar_of(ty)?);
        let count = terms.lane_count(ty)? as usize;
        // A scalar argument goes to every lane.
        let each_lane = |compute: &dyn Fn(&[u64]) -> Option<u64>| {
            let args_at = |lane: usize| -> Vec<u64> {
                lanes.iter().map(|arg| arg[lane.min(arg.len() - 1)]).collect()
            };
            (0..count).map(|lane| compute(&args_at(lane))).collect()
        };
        match intrinsic {
            Intrinsic::Math(op) if from.is_float() => each_lane(&|args| {
                let args: Vec<f64> = args.iter().copied().map(f64::from_bits).collect();
                float_lane(to, math_on_floats(op, &args)?)
            }),
            Intrinsic::Math(op) => {
                each_lane(&|args| Some(to.wrap(math_on_integers(op, from, args)?) as u64))
            }
            Intrinsic::Bits(op) => {
                each_lane(&|args| Some(to.wrap(on_bits(op, from, args)?) as u64))
            }
            Intrinsic::Geometry(op) => geometry(op, self.term_of_type(args[0]), from, &lanes),
            Intrinsic::Cast(CastOp::BitCast | CastOp::Reinterpret) => {
                let is_matrix = |ty| matches!(terms[ty], Term::Matrix(..));
                if is_matrix(ty) || is_matrix(self.b.ty(args[0])) {
                    return None;
                }
                recast(from, &lanes[0], to, count)
            }
            Intrinsic::Cast(CastOp::PackHalf2) => {
                let half = |lane: usize| half_to_bits(f64::from_bits(lanes[0][lane])) as u64;
                Some(vec![half(1) << 16 | half(0)])
            }
            Intrinsic::Cast(CastOp::UnpackHalf2) => {
                let half = |shift| float_lane(to, half_from_bits((lanes[0][0] >> shift) as u16));
                Some(vec![half(0)?, half(16)?])
            }
            // These are no arithmetic: `see_through` has settled those that can be known.
            Intrinsic::Annotation(_)
            | Intrinsic::Autodiff(_)
            | Intrinsic::Generic(_)
            | Intrinsic::Static(_)
            | Intrinsic::Requires(_)
            | Intrinsic::Debug(_)
            | Intrinsic::Buffer(_)
            | Intrinsic::Atomic(_)
            | Intrinsic::Barrier(_)
            | Intrinsic::Thread(_)
            | Intrinsic::Wave(_)
            | Intrinsic::Derivative(_)
            | Intrinsic::Input(_)
            | Intrinsic::Texture(_)
            | Intrinsic::Ray(_)
            | Intrinsic::Mesh(_)
            | Intrinsic::Vulkan(_)
            | Intrinsic::Experimental(_)
            | Intrinsic::Handle(_) => None,
        }
    }
}

/// The hash that slangc gives a string: sdbm, over signed bytes.
fn string_hash(text: &str) -> u32 {
    text.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(65599).wrapping_add(byte as i8 as u32))
}
