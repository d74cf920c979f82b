//! The rows of the standard library.

use super::expression::{Text, call, convert};
use super::function::Body;
use crate::base::reflect::Access;
use crate::base::{BinaryOp, Scalar};
use crate::interface::bind::SlotKind;
use crate::ir::{Inst, Intrinsic};

use Intrinsic::*;

fn function_name(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        InverseSqrt => "inverseSqrt",
        Lerp => "mix",
        CountBits => "countOneBits",
        ReverseBits => "reverseBits",
        FirstBitHigh => "firstLeadingBit",
        FirstBitLow => "firstTrailingBit",
        ExtractBits => "extractBits",
        InsertBits => "insertBits",
        PackHalf2 => "pack2x16float",
        UnpackHalf2 => "unpack2x16float",
        ArrayLength => "arrayLength",
        AtomicLoad => "atomicLoad",
        AtomicStore => "atomicStore",
        AtomicExchange => "atomicExchange",
        AtomicAdd => "atomicAdd",
        AtomicSubtract => "atomicSub",
        AtomicMin => "atomicMin",
        AtomicMax => "atomicMax",
        AtomicAnd => "atomicAnd",
        AtomicOr => "atomicOr",
        AtomicXor => "atomicXor",
        WaveBallot => "subgroupBallot",
        WaveAny => "subgroupAny",
        WaveAll => "subgroupAll",
        WaveSum => "subgroupAdd",
        WaveProduct => "subgroupMul",
        WaveMin => "subgroupMin",
        WaveMax => "subgroupMax",
        WaveAnd => "subgroupAnd",
        WaveOr => "subgroupOr",
        WaveXor => "subgroupXor",
        WavePrefixSum => "subgroupExclusiveAdd",
        WavePrefixProduct => "subgroupExclusiveMul",
        WaveReadFirst => "subgroupBroadcastFirst",
        WaveReadLane => "subgroupShuffle",
        DerivativeX => "dpdx",
        DerivativeY => "dpdy",
        CoarseDerivativeX => "dpdxCoarse",
        CoarseDerivativeY => "dpdyCoarse",
        FineDerivativeX => "dpdxFine",
        FineDerivativeY => "dpdyFine",
        _ if intrinsic.is_between(Abs, Determinant) => intrinsic.name(),
        other => unreachable!("`{}` is gone after legalization", other.name()),
    }
}

impl Body<'_, '_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Text {
        match intrinsic {
            _ if intrinsic.is_texture_access() => self.texture(intrinsic, inst),
            _ if intrinsic.is_barrier() => self.barrier(intrinsic),
            _ if intrinsic.is_ray_query() => self.ray_query(intrinsic, inst),
            SetMeshCounts => self.set_mesh_counts(inst),
            AtomicCompareExchange => self.compare_exchange(inst),
            _ if intrinsic.is_atomic() || intrinsic == ArrayLength => {
                let pointer = self.pointer(inst.args[0]);
                let args = [pointer].into_iter().chain(self.values(&inst.args[1..]));
                call(function_name(intrinsic), args)
            }
            BitCast => call(&format!("bitcast<{}>", self.writer.ty(inst.ty)), self.operands(inst)),
            MatrixProduct => {
                let factors = self.operands(inst).into_iter().rev();
                let product = factors.reduce(|left, right| left.binary(BinaryOp::Multiply, right));
                product.expect("a product has factors")
            }
            WaveReadLane => {
                let mut args = self.operands(inst);
                let scalar = self.shape_of(self.type_of(inst.args[1])).0;
                let lane = convert(args.remove(1), scalar, Scalar::U32, 1);
                call(function_name(intrinsic), [args.remove(0), lane])
            }
            _ if intrinsic.is_wave_operation() => {
                call(function_name(intrinsic), self.values(&inst.args))
            }
            _ => call(function_name(intrinsic), self.operands(inst)),
        }
    }

    /// Whether WGSL may refuse the constant that is this argument, though others are not constant.
    pub fn refuses_constant(&self, intrinsic: Intrinsic, inst: &Inst, index: usize) -> bool {
        let (arg, before) = (inst.args[index], inst.args[index - 1]);
        let is_last_of_two = index + 1 == inst.args.len() && self.is_constant(before);
        match intrinsic {
            WaveReadLane => self.has_lane(arg, &|lane| lane >= 128),
            ExtractBits | InsertBits if is_last_of_two => self.has_lane(arg, &|count| {
                self.has_lane(before, &|offset| offset.saturating_add(count) > 32)
            }),
            Clamp if is_last_of_two => {
                let scalar = self.shape_of(inst.ty).0;
                let are_crossed =
                    |low, high| BinaryOp::Greater.on_numbers(scalar, low, high) != Some(0);
                self.has_lane(before, &|low| self.has_lane(arg, &|high| are_crossed(low, high)))
            }
            _ => false,
        }
    }

    /// WGSL's may fail for no reason.
    fn compare_exchange(&mut self, inst: &Inst) -> Text {
        let (compared, value) = (self.named(inst.args[1]), self.named(inst.args[2]));
        let (pointer, ty) =
            (self.pointer(inst.args[0]), self.writer.ty(self.pointee(inst.args[0])));
        let pointer = self.declare("let", &pointer.text);
        let (found, tried) = (self.declare("var", &(ty + "()")), self.writer.names.temporary());
        self.line(format_args!("loop {{"));
        self.line(format_args!(
            "    let {tried} = atomicCompareExchangeWeak({pointer}, {compared}, {value});"
        ));
        self.line(format_args!("    {found} = {tried}.old_value;"));
        self.line(format_args!("    if {tried}.exchanged | ({found} != {compared}) {{ break; }}"));
        self.line(format_args!("}}"));
        Text::name(found)
    }

    /// WGSL has no fence that does not also wait for the group.
    fn barrier(&mut self, intrinsic: Intrinsic) -> Text {
        if matches!(intrinsic, GroupBarrier | GroupFence) {
            return call("workgroupBarrier", []);
        }
        if matches!(intrinsic, AllBarrier | AllFence) {
            self.line(format_args!("workgroupBarrier();"));
        }
        if self.writer.bindings.slots.iter().any(|(_, slot)| {
            matches!(
                slot.kind,
                SlotKind::StorageTexture { access: Access::ReadWrite | Access::Atomic, .. }
            )
        }) {
            self.line(format_args!("textureBarrier();"));
        }
        call("storageBarrier", [])
    }
}
