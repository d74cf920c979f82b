//! Intrinsics, apart from those on textures and ray queries.

use super::expression::{Text, call, convert};
use super::function::Body;
use crate::base::reflect::{Access, BindingKind};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{
    AtomicOp, Barrier, BitOp, BufferOp, CastOp, DerivativeOp, GeometryOp, Inst, Intrinsic, MathOp,
    MeshOp, VulkanOp, WaveOp,
};

fn math_function(op: MathOp) -> &'static str {
    match op {
        MathOp::Abs => "abs",
        MathOp::Min => "min",
        MathOp::Max => "max",
        MathOp::Clamp => "clamp",
        MathOp::Floor => "floor",
        MathOp::Ceil => "ceil",
        MathOp::Round => "round",
        MathOp::Trunc => "trunc",
        MathOp::Fract => "fract",
        MathOp::Sqrt => "sqrt",
        MathOp::InverseSqrt => "inverseSqrt",
        MathOp::Exp => "exp",
        MathOp::Exp2 => "exp2",
        MathOp::Log => "log",
        MathOp::Log2 => "log2",
        MathOp::Pow => "pow",
        MathOp::Sin => "sin",
        MathOp::Cos => "cos",
        MathOp::Tan => "tan",
        MathOp::Asin => "asin",
        MathOp::Acos => "acos",
        MathOp::Atan => "atan",
        MathOp::Atan2 => "atan2",
        MathOp::Sinh => "sinh",
        MathOp::Cosh => "cosh",
        MathOp::Tanh => "tanh",
        MathOp::Asinh => "asinh",
        MathOp::Acosh => "acosh",
        MathOp::Atanh => "atanh",
        MathOp::Fma => "fma",
        MathOp::Lerp => "mix",
    }
}

fn bit_function(op: BitOp) -> &'static str {
    match op {
        BitOp::Count => "countOneBits",
        BitOp::Reverse => "reverseBits",
        BitOp::FirstHigh => "firstLeadingBit",
        BitOp::FirstLow => "firstTrailingBit",
        BitOp::Extract => "extractBits",
        BitOp::Insert => "insertBits",
    }
}

fn atomic_function(op: AtomicOp) -> &'static str {
    match op {
        AtomicOp::Load => "atomicLoad",
        AtomicOp::Store => "atomicStore",
        AtomicOp::Exchange => "atomicExchange",
        AtomicOp::CompareExchange => "atomicCompareExchangeWeak",
        AtomicOp::Add => "atomicAdd",
        AtomicOp::Subtract => "atomicSub",
        AtomicOp::Min => "atomicMin",
        AtomicOp::Max => "atomicMax",
        AtomicOp::And => "atomicAnd",
        AtomicOp::Or => "atomicOr",
        AtomicOp::Xor => "atomicXor",
    }
}

fn wave_function(op: WaveOp) -> &'static str {
    match op {
        WaveOp::Ballot => "subgroupBallot",
        WaveOp::Any => "subgroupAny",
        WaveOp::All => "subgroupAll",
        WaveOp::Sum => "subgroupAdd",
        WaveOp::Product => "subgroupMul",
        WaveOp::Min => "subgroupMin",
        WaveOp::Max => "subgroupMax",
        WaveOp::And => "subgroupAnd",
        WaveOp::Or => "subgroupOr",
        WaveOp::Xor => "subgroupXor",
        WaveOp::PrefixSum => "subgroupExclusiveAdd",
        WaveOp::PrefixProduct => "subgroupExclusiveMul",
        WaveOp::ReadFirst => "subgroupBroadcastFirst",
        WaveOp::ReadLane => "subgroupShuffle",
    }
}

fn derivative_function(op: DerivativeOp) -> &'static str {
    match op {
        DerivativeOp::X => "dpdx",
        DerivativeOp::Y => "dpdy",
        DerivativeOp::CoarseX => "dpdxCoarse",
        DerivativeOp::CoarseY => "dpdyCoarse",
        DerivativeOp::FineX => "dpdxFine",
        DerivativeOp::FineY => "dpdyFine",
    }
}

impl Body<'_, '_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Text {
        match intrinsic {
            Intrinsic::Math(op) => call(math_function(op), self.operands(inst)),
            Intrinsic::Bits(op) => call(bit_function(op), self.operands(inst)),
            Intrinsic::Geometry(op) => self.geometry(op, inst),
            Intrinsic::Cast(CastOp::PackHalf2) => call("pack2x16float", self.operands(inst)),
            Intrinsic::Cast(CastOp::UnpackHalf2) => call("unpack2x16float", self.operands(inst)),
            Intrinsic::Cast(CastOp::BitCast) => {
                call(&format!("bitcast<{}>", self.writer.ty(inst.ty)), self.operands(inst))
            }
            Intrinsic::Buffer(BufferOp::ArrayLength) => {
                call("arrayLength", [self.pointer(inst.args[0])])
            }
            Intrinsic::Atomic(AtomicOp::CompareExchange) => self.compare_exchange(inst),
            Intrinsic::Atomic(op) => {
                let pointer = self.pointer(inst.args[0]);
                call(atomic_function(op), [pointer].into_iter().chain(self.values(&inst.args[1..])))
            }
            Intrinsic::Barrier(barrier) => self.barrier(barrier),
            Intrinsic::Wave(op @ WaveOp::ReadLane) => {
                let mut args = self.operands(inst);
                let scalar = self.shape_of(self.type_of(inst.args[1])).0;
                let lane = convert(args.remove(1), scalar, Scalar::U32, 1);
                call(wave_function(op), [args.remove(0), lane])
            }
            Intrinsic::Wave(op) => call(wave_function(op), self.values(&inst.args)),
            Intrinsic::Derivative(op) => call(derivative_function(op), self.operands(inst)),
            Intrinsic::Texture(op) => self.texture(op, inst),
            Intrinsic::Ray(op) => self.ray_query(op, inst),
            Intrinsic::Experimental(op) => self.experimental(op, inst),
            Intrinsic::Vulkan(VulkanOp::OnlyIn) => Text::name(String::new()),
            Intrinsic::Mesh(MeshOp::Counts) => self.set_mesh_counts(inst),
            Intrinsic::Annotation(_)
            | Intrinsic::Autodiff(_)
            | Intrinsic::Generic(_)
            | Intrinsic::Static(_)
            | Intrinsic::Requires(_)
            | Intrinsic::Input(_)
            | Intrinsic::Thread(_)
            | Intrinsic::Handle(_)
            | Intrinsic::Vulkan(_)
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

    fn geometry(&mut self, op: GeometryOp, inst: &Inst) -> Text {
        let function = match op {
            GeometryOp::Dot => "dot",
            GeometryOp::Cross => "cross",
            GeometryOp::Length => "length",
            GeometryOp::Normalize => "normalize",
            GeometryOp::Any => "any",
            GeometryOp::All => "all",
            GeometryOp::Transpose => "transpose",
            GeometryOp::Determinant => "determinant",

            // The IR's rows are WGSL's columns, so the factors change places.
            GeometryOp::MatrixProduct => {
                let factors = self.operands(inst).into_iter().rev();
                let product = factors.reduce(|left, right| left.binary(BinaryOp::Multiply, right));
                return product.expect("a product has factors");
            }
        };
        call(function, self.operands(inst))
    }

    /// Whether WGSL may refuse the constant that is this argument, though others are not constant.
    pub fn refuses_constant(&self, intrinsic: Intrinsic, inst: &Inst, index: usize) -> bool {
        let (arg, before) = (inst.args[index], inst.args[index - 1]);
        let is_last_of_two = index + 1 == inst.args.len() && self.is_constant(before);
        match intrinsic {
            Intrinsic::Wave(WaveOp::ReadLane) => self.has_lane(arg, &|lane| lane >= 128),
            Intrinsic::Bits(BitOp::Extract | BitOp::Insert) if is_last_of_two => self
                .has_lane(arg, &|count| {
                    self.has_lane(before, &|offset| offset.saturating_add(count) > 32)
                }),
            Intrinsic::Math(MathOp::Clamp) if is_last_of_two => {
                let scalar = self.shape_of(inst.ty).0;
                let are_crossed =
                    |low, high| BinaryOp::Greater.on_numbers(scalar, low, high) != Some(0);
                self.has_lane(before, &|low| self.has_lane(arg, &|high| are_crossed(low, high)))
            }
            _ => false,
        }
    }

    /// WGSL's compare-exchange is weak: it can fail although the values match, so retry.
    fn compare_exchange(&mut self, inst: &Inst) -> Text {
        let (compared, value) = (self.named(inst.args[1]), self.named(inst.args[2]));
        let (pointer, ty) =
            (self.pointer(inst.args[0]), self.writer.ty(self.pointee(inst.args[0])));
        let pointer = self.declare("let", &pointer.text);
        let (found, tried) = (self.declare("var", &(ty + "()")), self.writer.names.temporary());
        let function = atomic_function(AtomicOp::CompareExchange);
        self.line(format_args!("loop {{"));
        self.line(format_args!("    let {tried} = {function}({pointer}, {compared}, {value});"));
        self.line(format_args!("    {found} = {tried}.old_value;"));
        self.line(format_args!("    if {tried}.exchanged | ({found} != {compared}) {{ break; }}"));
        self.line(format_args!("}}"));
        Text::name(found)
    }

    /// WGSL has no fence that does not also wait for the group.
    fn barrier(&mut self, barrier: Barrier) -> Text {
        match barrier {
            Barrier::Group | Barrier::GroupFence => return call("workgroupBarrier", []),
            Barrier::All | Barrier::AllFence => self.line(format_args!("workgroupBarrier();")),
            Barrier::Device | Barrier::DeviceFence => {}
            Barrier::GroupInWave | Barrier::AllInWave => return call("subgroupBarrier", []),
        }
        if self.writer.bindings.slots.iter().any(|(_, slot)| {
            matches!(
                slot.kind,
                BindingKind::StorageTexture { access: Access::ReadWrite | Access::Atomic, .. }
            )
        }) {
            self.line(format_args!("textureBarrier();"));
        }
        call("storageBarrier", [])
    }
}
