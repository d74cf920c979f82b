//! The rows of the standard library.

use rspirv::dr::Operand;
use rspirv::spirv::{
    Capability, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op, Scope, StorageClass,
    Word,
};

use super::function::Body;
use super::operators::by_kind;
use super::{ids, literal};
use crate::base::Scalar;
use crate::interface::bind::SlotKind;
use crate::ir::{self, Inst, Intrinsic, Term, Ty};

use Intrinsic::*;

fn extended(intrinsic: Intrinsic, scalar: Scalar) -> Option<Glsl> {
    Some(match intrinsic {
        Abs => by_kind(scalar, Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        Min => by_kind(scalar, Glsl::FMin, Glsl::SMin, Glsl::UMin),
        Max => by_kind(scalar, Glsl::FMax, Glsl::SMax, Glsl::UMax),
        Clamp => by_kind(scalar, Glsl::FClamp, Glsl::SClamp, Glsl::UClamp),
        Floor => Glsl::Floor,
        Ceil => Glsl::Ceil,
        Round => Glsl::RoundEven,
        Trunc => Glsl::Trunc,
        Fract => Glsl::Fract,
        Sqrt => Glsl::Sqrt,
        InverseSqrt => Glsl::InverseSqrt,
        Exp => Glsl::Exp,
        Exp2 => Glsl::Exp2,
        Log => Glsl::Log,
        Log2 => Glsl::Log2,
        Pow => Glsl::Pow,
        Sin => Glsl::Sin,
        Cos => Glsl::Cos,
        Tan => Glsl::Tan,
        Asin => Glsl::Asin,
        Acos => Glsl::Acos,
        Atan => Glsl::Atan,
        Atan2 => Glsl::Atan2,
        Sinh => Glsl::Sinh,
        Cosh => Glsl::Cosh,
        Tanh => Glsl::Tanh,
        Asinh => Glsl::Asinh,
        Acosh => Glsl::Acosh,
        Atanh => Glsl::Atanh,
        Fma => Glsl::Fma,
        Lerp => Glsl::FMix,
        FirstBitHigh => by_kind(scalar, Glsl::FindSMsb, Glsl::FindSMsb, Glsl::FindUMsb),
        FirstBitLow => Glsl::FindILsb,
        Cross => Glsl::Cross,
        Length => Glsl::Length,
        Normalize => Glsl::Normalize,
        Determinant => Glsl::Determinant,
        PackHalf2 => Glsl::PackHalf2x16,
        UnpackHalf2 => Glsl::UnpackHalf2x16,
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Word {
        match intrinsic {
            ArrayLength => self.array_length(inst),
            _ if intrinsic.is_ray_query() => self.ray_query(intrinsic, inst),
            SetMeshCounts => {
                let counts = self.values(&inst.args);
                self.statement(Op::SetMeshOutputsEXT, ids(&counts));
                0
            }
            _ if intrinsic.is_atomic() => self.atomic(intrinsic, inst),
            _ if intrinsic.is_texture_access() => self.image(intrinsic, inst),
            _ if intrinsic.is_between(GroupBarrier, AllFence) => self.barrier(intrinsic),
            _ if intrinsic.is_between(WaveBallot, WaveReadLane) => self.wave(intrinsic, inst),
            _ => self.maths(intrinsic, inst),
        }
    }

    fn maths(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Word {
        let (mut args, ty) = (self.operands(inst), self.writer.ty(inst.ty));
        let scalar = self.shape_of(self.type_of(inst.args[0])).0;
        if let Some(op) = extended(intrinsic, scalar) {
            let mut operands =
                vec![Operand::IdRef(self.writer.glsl), Operand::LiteralExtInstInteger(op as u32)];
            operands.extend(ids(&args));
            return self.emit(Op::ExtInst, ty, operands);
        }
        if intrinsic.is_between(CoarseDerivativeX, FineDerivativeY) {
            self.writer.capability(Capability::DerivativeControl);
        }
        let op = match intrinsic {
            CountBits => Op::BitCount,
            ReverseBits => Op::BitReverse,
            ExtractBits if scalar.is_signed_integer() => Op::BitFieldSExtract,
            ExtractBits => Op::BitFieldUExtract,
            InsertBits => Op::BitFieldInsert,
            Dot => Op::Dot,
            Any => Op::Any,
            All => Op::All,
            Transpose => Op::Transpose,
            BitCast => Op::Bitcast,
            MatrixProduct => {
                args.reverse();
                let is_vector = |index| {
                    matches!(
                        self.writer.module.terms[self.type_of(inst.args[index])],
                        Term::Vector(..)
                    )
                };
                match (is_vector(0usize), is_vector(1)) {
                    (true, _) => Op::MatrixTimesVector,
                    (_, true) => Op::VectorTimesMatrix,
                    _ => Op::MatrixTimesMatrix,
                }
            }
            DerivativeX => Op::DPdx,
            DerivativeY => Op::DPdy,
            CoarseDerivativeX => Op::DPdxCoarse,
            CoarseDerivativeY => Op::DPdyCoarse,
            FineDerivativeX => Op::DPdxFine,
            FineDerivativeY => Op::DPdyFine,
            other => unreachable!("`{}` is gone after legalization", other.name()),
        };
        self.apply(op, ty, &args)
    }

    /// The array is the last member of its buffer.
    fn array_length(&mut self, inst: &Inst) -> Word {
        let array = &self.function.insts[inst.args[0]];
        let ir::Op::FieldAddress(member) = array.op else {
            unreachable!("the array is in a buffer")
        };
        let (buffer, ty) = (self.address(array.args[0]).0, self.writer.ty(Ty::UINT));
        self.emit(Op::ArrayLength, ty, vec![Operand::IdRef(buffer), literal(member)])
    }

    fn atomic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Word {
        let (pointee, (address, class)) = (self.pointee(inst.args[0]), self.address(inst.args[0]));
        let scalar = self.shape_of(pointee).0;
        if scalar.size() == 8 {
            self.writer.capability(Capability::Int64Atomics);
        }
        let scope = if class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
        let relaxed = self.writer.uint(0);
        let mut args = vec![address, self.writer.uint(scope as u32), relaxed];
        args.extend(self.values(&inst.args[1..]).into_iter().rev());
        let op = match intrinsic {
            AtomicStore => {
                self.statement(Op::AtomicStore, ids(&args));
                return 0;
            }
            AtomicLoad => Op::AtomicLoad,
            AtomicExchange => Op::AtomicExchange,
            AtomicCompareExchange => {
                args.insert(3, relaxed);
                Op::AtomicCompareExchange
            }
            AtomicAdd if scalar.is_float() => {
                self.writer.capability(Capability::AtomicFloat32AddEXT);
                self.writer.extension("SPV_EXT_shader_atomic_float_add");
                Op::AtomicFAddEXT
            }
            AtomicAdd => Op::AtomicIAdd,
            AtomicSubtract => Op::AtomicISub,
            AtomicMin => by_kind(scalar, Op::AtomicSMin, Op::AtomicSMin, Op::AtomicUMin),
            AtomicMax => by_kind(scalar, Op::AtomicSMax, Op::AtomicSMax, Op::AtomicUMax),
            AtomicAnd => Op::AtomicAnd,
            AtomicOr => Op::AtomicOr,
            _ => Op::AtomicXor,
        };
        let ty = self.writer.ty(pointee);
        self.apply(op, ty, &args)
    }

    fn barrier(&mut self, intrinsic: Intrinsic) -> Word {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        // Without this, a barrier vanishes in naga's HLSL and WGSL.
        if intrinsic != DeviceFence {
            semantics |= MemorySemantics::WORKGROUP_MEMORY;
        }
        let mut scope = Scope::Workgroup;
        if !matches!(intrinsic, GroupBarrier | GroupFence) {
            scope = Scope::Device;
            semantics |= MemorySemantics::UNIFORM_MEMORY;
            let mut slots = self.writer.bindings.slots.iter();
            if slots.any(|(_, slot)| matches!(slot.kind, SlotKind::StorageTexture { .. })) {
                semantics |= MemorySemantics::IMAGE_MEMORY;
            }
        }
        let args = [Scope::Workgroup as u32, scope as u32, semantics.bits()]
            .map(|it| self.writer.uint(it));
        match intrinsic {
            GroupFence | DeviceFence | AllFence => {
                self.statement(Op::MemoryBarrier, ids(&args[1..]))
            }
            _ => self.statement(Op::ControlBarrier, ids(&args)),
        }
        0
    }

    fn wave(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Word {
        let scalar = self.shape_of(self.type_of(inst.args[0])).0;
        let sum = by_kind(
            scalar,
            Op::GroupNonUniformFAdd,
            Op::GroupNonUniformIAdd,
            Op::GroupNonUniformIAdd,
        );
        let product = by_kind(
            scalar,
            Op::GroupNonUniformFMul,
            Op::GroupNonUniformIMul,
            Op::GroupNonUniformIMul,
        );
        let op = match intrinsic {
            WaveBallot => Op::GroupNonUniformBallot,
            WaveAny => Op::GroupNonUniformAny,
            WaveAll => Op::GroupNonUniformAll,
            WaveSum | WavePrefixSum => sum,
            WaveProduct | WavePrefixProduct => product,
            WaveMin => by_kind(
                scalar,
                Op::GroupNonUniformFMin,
                Op::GroupNonUniformSMin,
                Op::GroupNonUniformUMin,
            ),
            WaveMax => by_kind(
                scalar,
                Op::GroupNonUniformFMax,
                Op::GroupNonUniformSMax,
                Op::GroupNonUniformUMax,
            ),
            WaveAnd => Op::GroupNonUniformBitwiseAnd,
            WaveOr => Op::GroupNonUniformBitwiseOr,
            WaveXor => Op::GroupNonUniformBitwiseXor,
            WaveReadFirst => Op::GroupNonUniformBroadcastFirst,
            _ => Op::GroupNonUniformShuffle,
        };
        let (capability, operation) = match intrinsic {
            WaveBallot | WaveReadFirst => (Capability::GroupNonUniformBallot, None),
            WaveAny | WaveAll => (Capability::GroupNonUniformVote, None),
            WaveReadLane => (Capability::GroupNonUniformShuffle, None),
            WavePrefixSum | WavePrefixProduct => {
                (Capability::GroupNonUniformArithmetic, Some(GroupOperation::ExclusiveScan))
            }
            _ => (Capability::GroupNonUniformArithmetic, Some(GroupOperation::Reduce)),
        };
        self.writer.capability(capability);
        let mut args = self.values(&inst.args);
        if let Some(lane) = args.get_mut(1) {
            *lane =
                self.convert(*lane, self.shape_of(self.type_of(inst.args[1])).0, Scalar::U32, 1);
        }
        let mut operands = vec![Operand::IdScope(self.writer.uint(Scope::Subgroup as u32))];
        operands.extend(operation.map(Operand::GroupOperation));
        operands.extend(ids(&args));
        let ty = self.writer.ty(inst.ty);
        self.emit(op, ty, operands)
    }
}
