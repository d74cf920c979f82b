//! The instruction set `GLSL.std.450`.

use rspirv::spirv::GlslStd450Op as Glsl;

use super::Body;
use super::operators::Domain::{self, Float, Integer, Signed, Unsigned};
use crate::base::BinaryOp::*;
use crate::base::{Scalar, UnaryOp};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require, unsupported};
use crate::ir::{BitOp, CastOp, GeometryOp, Intrinsic, MathOp, Ty, Value};

/// The index of the first argument, after the set and the number.
const FIRST: usize = 2;

/// For those that are one intrinsic, whose arguments and result have one type: also the number of
/// the arguments.
fn intrinsic(op: Glsl) -> Option<(MathOp, Domain, usize)> {
    use MathOp::*;
    let of_one_float = match op {
        Glsl::SAbs => return Some((Abs, Signed, 1)),
        Glsl::FMin => return Some((Min, Float, 2)),
        Glsl::UMin => return Some((Min, Unsigned, 2)),
        Glsl::SMin => return Some((Min, Signed, 2)),
        Glsl::FMax => return Some((Max, Float, 2)),
        Glsl::UMax => return Some((Max, Unsigned, 2)),
        Glsl::SMax => return Some((Max, Signed, 2)),
        Glsl::FClamp => return Some((Clamp, Float, 3)),
        Glsl::UClamp => return Some((Clamp, Unsigned, 3)),
        Glsl::SClamp => return Some((Clamp, Signed, 3)),
        Glsl::Atan2 => return Some((Atan2, Float, 2)),
        Glsl::Pow => return Some((Pow, Float, 2)),
        Glsl::FMix => return Some((Lerp, Float, 3)),
        Glsl::Fma => return Some((Fma, Float, 3)),
        Glsl::Round | Glsl::RoundEven => Round,
        Glsl::Trunc => Trunc,
        Glsl::FAbs => Abs,
        Glsl::Floor => Floor,
        Glsl::Ceil => Ceil,
        Glsl::Fract => Fract,
        Glsl::Sin => Sin,
        Glsl::Cos => Cos,
        Glsl::Tan => Tan,
        Glsl::Asin => Asin,
        Glsl::Acos => Acos,
        Glsl::Atan => Atan,
        Glsl::Sinh => Sinh,
        Glsl::Cosh => Cosh,
        Glsl::Tanh => Tanh,
        Glsl::Asinh => Asinh,
        Glsl::Acosh => Acosh,
        Glsl::Atanh => Atanh,
        Glsl::Exp => Exp,
        Glsl::Log => Log,
        Glsl::Exp2 => Exp2,
        Glsl::Log2 => Log2,
        Glsl::Sqrt => Sqrt,
        Glsl::InverseSqrt => InverseSqrt,
        _ => return None,
    };
    Some((of_one_float, Float, 1))
}

impl Body<'_, '_> {
    pub(super) fn extended(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let set = self.reader.instruction_set(instruction)?;
        if set != "GLSL.std.450" {
            return unsupported(format!("its instruction set is `{}`", set.escape_debug()));
        }
        let Some(op) = Glsl::from_u32(instruction.literal(1)?) else {
            return invalid("`GLSL.std.450` has no such instruction");
        };
        let value = self.glsl(op, instruction, ty)?;
        Ok(self.with_sign_of(value, ty))
    }

    fn glsl(&mut self, op: Glsl, instruction: &Instruction, ty: Ty) -> Result<Value> {
        if let Some((intrinsic, domain, count)) = intrinsic(op) {
            let mut args = vec![self.numbers(instruction, FIRST, domain)?];
            for index in 1..count {
                args.push(self.like(instruction, FIRST + index, self.ty(args[0]))?);
            }
            return Ok(self.apply(intrinsic, &args));
        }
        Ok(match op {
            Glsl::FindILsb => self.on_words(instruction, FIRST, BitOp::FirstLow, Integer)?,
            Glsl::FindSMsb => self.on_words(instruction, FIRST, BitOp::FirstHigh, Signed)?,
            Glsl::FindUMsb => self.on_words(instruction, FIRST, BitOp::FirstHigh, Unsigned)?,
            Glsl::FSign | Glsl::SSign => {
                let value = self.numbers(
                    instruction,
                    FIRST,
                    if op == Glsl::FSign { Float } else { Signed },
                )?;
                self.sign(value)
            }
            Glsl::Radians | Glsl::Degrees => {
                let value = self.numbers(instruction, FIRST, Float)?;
                self.with(
                    Multiply,
                    value,
                    if op == Glsl::Radians { 1f64.to_radians() } else { 1f64.to_degrees() },
                )
            }
            Glsl::Determinant | Glsl::MatrixInverse => {
                let matrix = self.floats(instruction, FIRST)?;
                if op == Glsl::Determinant {
                    self.determinant(matrix)?
                } else {
                    self.inverse(matrix)?
                }
            }
            Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => {
                self.split(op, instruction, ty)?
            }
            Glsl::Ldexp => {
                let (value, exponent) = (
                    self.numbers(instruction, FIRST, Float)?,
                    self.numbers(instruction, FIRST + 1, Signed)?,
                );
                require(self.len(value) == self.len(exponent), "its operands differ in length")?;
                self.ldexp(value, exponent)
            }
            Glsl::Step => {
                let [edge, value] = self.alike(instruction, FIRST, Float)?;
                let is_below = self.binary(Less, value, edge);
                let has_reached = self.not(is_below);
                self.builder.convert(has_reached, self.scalar(value))
            }
            Glsl::SmoothStep => {
                let [low, high, value] = self.alike(instruction, FIRST, Float)?;
                self.smooth_step(low, high, value)
            }
            Glsl::NMin | Glsl::NMax => {
                let [left, right] = self.alike(instruction, FIRST, Float)?;
                self.ignoring_nan(
                    if op == Glsl::NMin { MathOp::Min } else { MathOp::Max },
                    left,
                    right,
                )
            }
            Glsl::NClamp => {
                let [value, low, high] = self.alike(instruction, FIRST, Float)?;
                let raised = self.ignoring_nan(MathOp::Max, value, low);
                self.ignoring_nan(MathOp::Min, raised, high)
            }
            _ if (Glsl::PackSnorm4x8..=Glsl::UnpackDouble2x32).contains(&op) => {
                self.packing(op, instruction)?
            }
            _ if (Glsl::Length..=Glsl::Refract).contains(&op) => self.geometry(op, instruction)?,
            _ => return unsupported(format!("wgpu has no `{op:?}`")),
        })
    }

    fn sign(&mut self, value: Value) -> Value {
        let [positive, negative] = [Greater, Less].map(|op| {
            let holds = self.with(op, value, 0.0);
            self.builder.convert(holds, self.scalar(value))
        });
        self.binary(Subtract, positive, negative)
    }

    fn clamp(&mut self, value: Value, low: f64) -> Value {
        let [low, high] = [low, 1.0].map(|bound| self.builder.number(self.ty(value), bound));
        self.apply(MathOp::Clamp, &[value, low, high])
    }

    fn smooth_step(&mut self, low: Value, high: Value, value: Value) -> Value {
        let (part, whole) = (self.binary(Subtract, value, low), self.binary(Subtract, high, low));
        let t = self.binary(Divide, part, whole);
        let t = self.clamp(t, 0.0);
        let (square, falling) = (self.binary(Multiply, t, t), self.with(Multiply, t, -2.0));
        let falling = self.with(Add, falling, 3.0);
        self.binary(Multiply, square, falling)
    }

    /// The second part goes into a struct with the first, or through a pointer.
    fn split(&mut self, op: Glsl, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let value = self.numbers(instruction, FIRST, Float)?;
        let [first, second] = if matches!(op, Glsl::Modf | Glsl::ModfStruct) {
            let whole = self.apply(MathOp::Trunc, &[value]);
            [self.binary(Subtract, value, whole), whole]
        } else {
            self.frexp(value)
        };
        if matches!(op, Glsl::Modf | Glsl::Frexp) {
            let address = self.address(instruction, FIRST + 1)?;
            let second = self.with_sign_of(second, self.builder.pointee(address));
            return self.store_to(instruction, FIRST + 1, second).map(|()| first);
        }
        let second = self.with_sign_of(
            second,
            self.builder.module.fields(ty).last().map_or(ty, |field| field.ty),
        );
        self.assemble(ty, &[first, second])
    }

    fn packing(&mut self, op: Glsl, instruction: &Instruction) -> Result<Value> {
        use Glsl::*;
        let (floats, words) = (self.shaped(Scalar::F32, 2), self.shaped(Scalar::U32, 2));
        let double = Ty::scalar(Scalar::F64);
        let mut direct = |intrinsic, from, to| {
            self.like(instruction, FIRST, from)
                .map(|part| self.builder.intrinsic(intrinsic, &[part], to))
        };
        let (len, scalar, largest) = match op {
            PackHalf2x16 => return direct(CastOp::PackHalf2, floats, Ty::UINT),
            UnpackHalf2x16 => return direct(CastOp::UnpackHalf2, Ty::UINT, floats),
            PackDouble2x32 => return direct(CastOp::BitCast, words, double),
            UnpackDouble2x32 => return direct(CastOp::BitCast, double, words),
            PackSnorm4x8 | UnpackSnorm4x8 => (4, Scalar::I32, 127.0),
            PackUnorm4x8 | UnpackUnorm4x8 => (4, Scalar::U32, 255.0),
            PackSnorm2x16 | UnpackSnorm2x16 => (2, Scalar::I32, 32767.0),
            _ => (2, Scalar::U32, 65535.0),
        };
        let lowest = if scalar == Scalar::I32 { -1.0 } else { 0.0 };
        if op > PackDouble2x32 {
            let word = self.like(instruction, FIRST, Ty::scalar(scalar))?;
            let fields = self.unpack_fields(word, len);
            let fields = self.builder.convert(fields, Scalar::F32);
            let value = self.with(Divide, fields, largest);
            return Ok(self.clamp(value, lowest));
        }
        let ty = self.shaped(Scalar::F32, len);
        let value = self.exactly(instruction, FIRST, ty)?;
        let value = self.clamp(value, lowest);
        let value = self.with(Multiply, value, largest);
        let value = self.apply(MathOp::Round, &[value]);
        let fields = self.builder.convert(value, scalar);
        Ok(self.pack_fields(fields))
    }

    fn length(&mut self, value: Value) -> Value {
        let intrinsic = if self.len(value) == 1 {
            Intrinsic::from(MathOp::Abs)
        } else {
            GeometryOp::Length.into()
        };
        self.builder.intrinsic(intrinsic, &[value], Ty::scalar(self.scalar(value)))
    }

    fn geometry(&mut self, op: Glsl, instruction: &Instruction) -> Result<Value> {
        let first = self.numbers(instruction, FIRST, Float)?;
        let ty = self.ty(first);
        match op {
            Glsl::Length => return Ok(self.length(first)),
            Glsl::Normalize if self.len(first) == 1 => return Ok(self.sign(first)),
            Glsl::Normalize => return Ok(self.apply(GeometryOp::Normalize, &[first])),
            _ => {}
        }
        let second = self.exactly(instruction, FIRST + 1, ty)?;
        Ok(match op {
            Glsl::Distance => {
                let difference = self.binary(Subtract, first, second);
                self.length(difference)
            }
            Glsl::Cross => {
                require(self.len(first) == 3, "it needs vectors of three components")?;
                self.apply(GeometryOp::Cross, &[first, second])
            }
            Glsl::FaceForward => {
                let reference = self.exactly(instruction, FIRST + 2, ty)?;
                let cosine = self.dot(reference, second);
                let (faces, turned) =
                    (self.with(Less, cosine, 0.0), self.builder.unary(UnaryOp::Negate, first));
                self.builder.select(faces, first, turned)
            }
            Glsl::Reflect => {
                let cosine = self.dot(second, first);
                let twice = self.with(Multiply, cosine, 2.0);
                let step = self.scale(second, twice);
                self.binary(Subtract, first, step)
            }
            _ => {
                let eta = self.numbers(instruction, FIRST + 2, Float)?;
                require(self.len(eta) == 1, "the ratio of refraction is a scalar")?;
                let eta = self.builder.convert(eta, self.scalar(first));
                self.refract(first, second, eta)
            }
        })
    }

    fn refract(&mut self, incident: Value, normal: Value, eta: Value) -> Value {
        let cosine = self.dot(normal, incident);
        let (square, eta_square) =
            (self.binary(Multiply, cosine, cosine), self.binary(Multiply, eta, eta));
        let k = self.with(Subtract, square, 1.0);
        let k = self.binary(Multiply, eta_square, k);
        let k = self.with(Add, k, 1.0);
        let (root, along) = (self.apply(MathOp::Sqrt, &[k]), self.binary(Multiply, eta, cosine));
        let along = self.binary(Add, along, root);
        let (straight, bend) = (self.scale(incident, eta), self.scale(normal, along));
        let refracted = self.binary(Subtract, straight, bend);
        let (is_reflected, zero) = (self.with(Less, k, 0.0), self.builder.zero(self.ty(incident)));
        self.builder.select(is_reflected, zero, refracted)
    }
}
