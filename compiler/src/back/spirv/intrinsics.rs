//! Intrinsics, apart from those on textures and ray queries.

use rspirv::dr::Operand;
use rspirv::spirv::{
    Capability, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op, Scope, Word,
};

use super::function::Body;
use super::operators::by_kind;
use super::{ids, literal};
use crate::base::Scalar;
use crate::base::reflect::{BindingKind, VulkanFeature};
use crate::ir::{
    self, AddressSpace, AtomicOp, Barrier, BitOp, BufferOp, CastOp, DerivativeOp, GeometryOp, Inst,
    Intrinsic, MathOp, MeshOp, Term, Ty, WaveOp,
};

fn math_instruction(op: MathOp, scalar: Scalar) -> Glsl {
    match op {
        MathOp::Abs => by_kind(scalar, Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        MathOp::Min => by_kind(scalar, Glsl::FMin, Glsl::SMin, Glsl::UMin),
        MathOp::Max => by_kind(scalar, Glsl::FMax, Glsl::SMax, Glsl::UMax),
        MathOp::Clamp => by_kind(scalar, Glsl::FClamp, Glsl::SClamp, Glsl::UClamp),
        MathOp::Floor => Glsl::Floor,
        MathOp::Ceil => Glsl::Ceil,
        MathOp::Round => Glsl::RoundEven,
        MathOp::Trunc => Glsl::Trunc,
        MathOp::Fract => Glsl::Fract,
        MathOp::Sqrt => Glsl::Sqrt,
        MathOp::InverseSqrt => Glsl::InverseSqrt,
        MathOp::Exp => Glsl::Exp,
        MathOp::Exp2 => Glsl::Exp2,
        MathOp::Log => Glsl::Log,
        MathOp::Log2 => Glsl::Log2,
        MathOp::Pow => Glsl::Pow,
        MathOp::Sin => Glsl::Sin,
        MathOp::Cos => Glsl::Cos,
        MathOp::Tan => Glsl::Tan,
        MathOp::Asin => Glsl::Asin,
        MathOp::Acos => Glsl::Acos,
        MathOp::Atan => Glsl::Atan,
        MathOp::Atan2 => Glsl::Atan2,
        MathOp::Sinh => Glsl::Sinh,
        MathOp::Cosh => Glsl::Cosh,
        MathOp::Tanh => Glsl::Tanh,
        MathOp::Asinh => Glsl::Asinh,
        MathOp::Acosh => Glsl::Acosh,
        MathOp::Atanh => Glsl::Atanh,
        MathOp::Fma => Glsl::Fma,
        MathOp::Lerp => Glsl::FMix,
    }
}

impl Body<'_, '_> {
    /// Gives the id of the result, or 0 if there is none.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Word {
        match intrinsic {
            Intrinsic::Math(op) => {
                self.extended(math_instruction(op, self.first_scalar(inst)), inst)
            }
            Intrinsic::Bits(op) => self.bits(op, inst),
            Intrinsic::Geometry(op) => self.geometry(op, inst),
            Intrinsic::Cast(CastOp::PackHalf2) => self.extended(Glsl::PackHalf2x16, inst),
            Intrinsic::Cast(CastOp::UnpackHalf2) => self.extended(Glsl::UnpackHalf2x16, inst),
            Intrinsic::Cast(CastOp::BitCast) => self.core(Op::Bitcast, inst),
            Intrinsic::Buffer(BufferOp::ArrayLength) => self.array_length(inst),
            Intrinsic::Atomic(op) if self.writer.is_for_vulkan => self.vulkan_atomic(op, inst),
            Intrinsic::Barrier(barrier) if self.writer.is_for_vulkan => {
                self.vulkan_barrier(barrier)
            }
            Intrinsic::Texture(op) if self.writer.is_for_vulkan => self.vulkan_image(op, inst),
            Intrinsic::Experimental(_) => unreachable!("such an entry point has only WGSL"),
            Intrinsic::Vulkan(op) => self.vulkan_intrinsic(op, inst),
            Intrinsic::Atomic(op) => self.atomic(op, inst),
            Intrinsic::Barrier(barrier) => self.barrier(barrier),
            Intrinsic::Wave(op) => self.wave(op, inst),
            Intrinsic::Derivative(op) => self.derivative(op, inst),
            Intrinsic::Texture(op) => self.image(op, inst),
            Intrinsic::Ray(op) => self.ray_query(op, inst),
            Intrinsic::Mesh(MeshOp::Counts) => {
                let counts = self.values(&inst.args);
                self.statement(Op::SetMeshOutputsEXT, &counts);
                0
            }
            Intrinsic::Annotation(_)
            | Intrinsic::Autodiff(_)
            | Intrinsic::Generic(_)
            | Intrinsic::Static(_)
            | Intrinsic::Requires(_)
            | Intrinsic::Input(_)
            | Intrinsic::Thread(_)
            | Intrinsic::Handle(_)
            | Intrinsic::Cast(CastOp::Reinterpret)
            | Intrinsic::Buffer(
                BufferOp::Stride
                | BufferOp::ByteLoad
                | BufferOp::ByteStore
                | BufferOp::TexelAddress
                | BufferOp::StoreBits,
            )
            | Intrinsic::Mesh(MeshOp::Payload | MeshOp::Grid)
            | Intrinsic::Debug(_) => {
                unreachable!("`{}` is gone after legalization", intrinsic.name())
            }
        }
    }

    fn first_scalar(&self, inst: &Inst) -> Scalar {
        self.shape_of(self.type_of(inst.args[0])).0
    }

    /// A core instruction that takes the intrinsic's arguments as they are.
    fn core(&mut self, op: Op, inst: &Inst) -> Word {
        let (args, ty) = (self.operands(inst), self.writer.ty(inst.ty));
        self.apply(op, ty, &args)
    }

    /// An instruction of `GLSL.std.450` that takes the intrinsic's arguments as they are.
    fn extended(&mut self, op: Glsl, inst: &Inst) -> Word {
        let (args, ty) = (self.operands(inst), self.writer.ty(inst.ty));
        let mut operands =
            vec![Operand::IdRef(self.writer.glsl), Operand::LiteralExtInstInteger(op as u32)];
        operands.extend(ids(&args));
        self.emit(Op::ExtInst, ty, &operands)
    }

    fn bits(&mut self, op: BitOp, inst: &Inst) -> Word {
        let is_signed = self.first_scalar(inst).is_signed_integer();
        match op {
            BitOp::Count => self.core(Op::BitCount, inst),
            BitOp::Reverse => self.core(Op::BitReverse, inst),
            BitOp::FirstHigh if is_signed => self.extended(Glsl::FindSMsb, inst),
            BitOp::FirstHigh => self.extended(Glsl::FindUMsb, inst),
            BitOp::FirstLow => self.extended(Glsl::FindILsb, inst),
            BitOp::Extract if is_signed => self.core(Op::BitFieldSExtract, inst),
            BitOp::Extract => self.core(Op::BitFieldUExtract, inst),
            BitOp::Insert => self.core(Op::BitFieldInsert, inst),
        }
    }

    fn geometry(&mut self, op: GeometryOp, inst: &Inst) -> Word {
        match op {
            GeometryOp::Dot => self.core(Op::Dot, inst),
            GeometryOp::Cross => self.extended(Glsl::Cross, inst),
            GeometryOp::Length => self.extended(Glsl::Length, inst),
            GeometryOp::Normalize => self.extended(Glsl::Normalize, inst),
            GeometryOp::Any => self.core(Op::Any, inst),
            GeometryOp::All => self.core(Op::All, inst),
            GeometryOp::MatrixProduct => self.matrix_product(inst),
            GeometryOp::Transpose => self.core(Op::Transpose, inst),
            GeometryOp::Determinant => self.extended(Glsl::Determinant, inst),
        }
    }

    /// The IR's rows are SPIR-V's columns, so the factors change places.
    fn matrix_product(&mut self, inst: &Inst) -> Word {
        let (args, ty) = (self.operands(inst), self.writer.ty(inst.ty));
        let terms = &self.writer.module.terms;
        let op = match (terms[self.type_of(inst.args[0])], terms[self.type_of(inst.args[1])]) {
            (Term::Vector(..), _) => Op::MatrixTimesVector,
            (_, Term::Vector(..)) => Op::VectorTimesMatrix,
            _ => Op::MatrixTimesMatrix,
        };
        self.apply(op, ty, &[args[1], args[0]])
    }

    fn derivative(&mut self, op: DerivativeOp, inst: &Inst) -> Word {
        let instruction = match op {
            DerivativeOp::X => return self.core(Op::DPdx, inst),
            DerivativeOp::Y => return self.core(Op::DPdy, inst),
            DerivativeOp::CoarseX => Op::DPdxCoarse,
            DerivativeOp::CoarseY => Op::DPdyCoarse,
            DerivativeOp::FineX => Op::DPdxFine,
            DerivativeOp::FineY => Op::DPdyFine,
        };
        self.writer.capability(Capability::DerivativeControl);
        self.core(instruction, inst)
    }

    /// The array is the last member of its buffer.
    fn array_length(&mut self, inst: &Inst) -> Word {
        let array = &self.function.insts[inst.args[0]];
        let ir::Op::FieldAddress(member) = array.op else {
            unreachable!("the array is in a buffer")
        };
        let (buffer, ty) = (self.buffer(array.args[0]), self.writer.ty(Ty::UINT));
        self.emit(Op::ArrayLength, ty, &[Operand::IdRef(buffer), literal(member)])
    }

    fn atomic(&mut self, intrinsic: AtomicOp, inst: &Inst) -> Word {
        let (pointee, address) = (self.pointee(inst.args[0]), self.address(inst.args[0]));
        let scalar = self.shape_of(pointee).0;
        if scalar.size() == 8 {
            self.writer.capability(Capability::Int64Atomics);
        }
        let is_in_workgroup = self.address_space(inst.args[0]) == AddressSpace::Workgroup;
        let scope = if is_in_workgroup { Scope::Workgroup } else { Scope::Device };
        let relaxed = self.writer.uint(0);
        let mut args = vec![address, self.writer.uint(scope as u32), relaxed];
        args.extend(self.values(&inst.args[1..]).iter().rev());
        let op = match intrinsic {
            AtomicOp::Store => {
                self.statement(Op::AtomicStore, &args);
                return 0;
            }
            AtomicOp::Load => Op::AtomicLoad,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareExchange => {
                args.insert(3, relaxed);
                Op::AtomicCompareExchange
            }
            AtomicOp::Add if scalar.is_float() => {
                self.writer.capability(Capability::AtomicFloat32AddEXT);
                self.writer.extension("SPV_EXT_shader_atomic_float_add");
                Op::AtomicFAddEXT
            }
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Subtract => Op::AtomicISub,
            AtomicOp::Min => by_kind(scalar, Op::AtomicSMin, Op::AtomicSMin, Op::AtomicUMin),
            AtomicOp::Max => by_kind(scalar, Op::AtomicSMax, Op::AtomicSMax, Op::AtomicUMax),
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
        };
        let ty = self.writer.ty(pointee);
        self.apply(op, ty, &args)
    }

    fn barrier(&mut self, intrinsic: Barrier) -> Word {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        // Without this, a barrier vanishes in naga's HLSL and WGSL.
        if intrinsic != Barrier::DeviceFence {
            semantics |= MemorySemantics::WORKGROUP_MEMORY;
        }
        let mut scope = Scope::Workgroup;
        let mut waiting = Scope::Workgroup;
        if let Barrier::GroupInWave | Barrier::AllInWave = intrinsic {
            self.writer.capability(Capability::GroupNonUniform);
            // naga tells a barrier for one wave by this bit, and not by its scope.
            semantics |= MemorySemantics::SUBGROUP_MEMORY;
            waiting = Scope::Subgroup;
        }
        if !matches!(intrinsic, Barrier::Group | Barrier::GroupFence | Barrier::GroupInWave) {
            scope = Scope::Device;
            semantics |= MemorySemantics::UNIFORM_MEMORY;
            let mut slots = self.writer.bindings.slots.iter();
            if slots.any(|(_, slot)| matches!(slot.kind, BindingKind::StorageTexture { .. })) {
                semantics |= MemorySemantics::IMAGE_MEMORY;
            }
        }
        let args =
            [waiting as u32, scope as u32, semantics.bits()].map(|number| self.writer.uint(number));
        match intrinsic {
            Barrier::GroupFence | Barrier::DeviceFence | Barrier::AllFence => {
                self.statement(Op::MemoryBarrier, &args[1..])
            }
            Barrier::Group
            | Barrier::Device
            | Barrier::All
            | Barrier::GroupInWave
            | Barrier::AllInWave => self.statement(Op::ControlBarrier, &args),
        }
        0
    }

    fn wave(&mut self, intrinsic: WaveOp, inst: &Inst) -> Word {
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
            WaveOp::Ballot => Op::GroupNonUniformBallot,
            WaveOp::Any => Op::GroupNonUniformAny,
            WaveOp::All => Op::GroupNonUniformAll,
            WaveOp::Sum | WaveOp::PrefixSum => sum,
            WaveOp::Product | WaveOp::PrefixProduct => product,
            WaveOp::Min => by_kind(
                scalar,
                Op::GroupNonUniformFMin,
                Op::GroupNonUniformSMin,
                Op::GroupNonUniformUMin,
            ),
            WaveOp::Max => by_kind(
                scalar,
                Op::GroupNonUniformFMax,
                Op::GroupNonUniformSMax,
                Op::GroupNonUniformUMax,
            ),
            WaveOp::And => Op::GroupNonUniformBitwiseAnd,
            WaveOp::Or => Op::GroupNonUniformBitwiseOr,
            WaveOp::Xor => Op::GroupNonUniformBitwiseXor,
            WaveOp::ReadFirst => Op::GroupNonUniformBroadcastFirst,
            WaveOp::ReadLane => Op::GroupNonUniformShuffle,
        };
        let (capability, operation) = match intrinsic {
            WaveOp::Ballot | WaveOp::ReadFirst => (Capability::GroupNonUniformBallot, None),
            WaveOp::Any | WaveOp::All => (Capability::GroupNonUniformVote, None),
            WaveOp::ReadLane => (Capability::GroupNonUniformShuffle, None),
            WaveOp::PrefixSum | WaveOp::PrefixProduct => {
                (Capability::GroupNonUniformArithmetic, Some(GroupOperation::ExclusiveScan))
            }
            WaveOp::Sum
            | WaveOp::Product
            | WaveOp::Min
            | WaveOp::Max
            | WaveOp::And
            | WaveOp::Or
            | WaveOp::Xor => (Capability::GroupNonUniformArithmetic, Some(GroupOperation::Reduce)),
        };
        self.writer.capability(capability);
        if scalar.size() != 4 {
            self.writer.need(VulkanFeature::ShaderSubgroupExtendedTypes);
        }
        let mut args = self.values(&inst.args);
        if let Some(lane) = args.get_mut(1) {
            *lane =
                self.convert(*lane, self.shape_of(self.type_of(inst.args[1])).0, Scalar::U32, 1);
        }
        let mut operands = vec![Operand::IdScope(self.writer.uint(Scope::Subgroup as u32))];
        operands.extend(operation.map(Operand::GroupOperation));
        operands.extend(ids(&args));
        let ty = self.writer.ty(inst.ty);
        self.emit(op, ty, &operands)
    }
}
