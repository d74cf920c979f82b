//! Acts on the annotations that simplification has left, and removes them.
//!
//! naga has no `NoContraction`, so a precise result is kept from the driver's optimizer by a
//! *rounding fence*: an integer operation on its bits that changes one NaN and nothing else. No
//! compiler may remove that, and none can fuse or reassociate across it. The Vulkan profile has the
//! decoration itself, but SPIR-V does not give it to conversions.

use super::bits::{from_word, to_word};
use crate::base::options::{FloatMode, Options};
use crate::base::{Map, Scalar, Set};
use crate::interface::stage::Entry;
use crate::ir::{
    AnnotationOp, BufferOp, Builder, Function, FunctionId, GeometryOp, GlobalId, Inst, Intrinsic,
    IntrinsicClass, MathOp, Module, Op, Reach, Rewritten, Term, TexelOp, TextureOp, Ty, Value,
    VulkanOp, rewrite,
};

pub(crate) fn apply_annotations(module: &mut Module, entries: &mut [Entry], options: &Options) {
    let is_annotation = |intrinsic: Intrinsic| intrinsic.class() == IntrinsicClass::Annotation;
    let is_all_precise = options.float_mode == FloatMode::Precise;
    if !is_all_precise && !module.functions.iter().any(|(_, body)| body.uses(is_annotation)) {
        return;
    }
    for (entry, reach) in entries.iter_mut().zip(Reach::of_entry_points(module)) {
        let reaches = |wanted| reach.intrinsics.iter().any(|&(intrinsic, _)| intrinsic == wanted);
        entry.has_invariant_position =
            is_all_precise || reaches(Intrinsic::Annotation(AnnotationOp::Precise));
        entry.has_non_uniform_indices = reaches(Intrinsic::Annotation(AnnotationOp::NonUniform));
    }
    let precise = precise_values(module);
    for id in module.functions.handles() {
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value);
            if matches!(inst.op, Op::Intrinsic(intrinsic) if is_annotation(intrinsic)) {
                return Rewritten::Remove;
            }
            let is_precise = is_all_precise || precise.contains(&(id, value));
            if !is_precise || !rounds(builder.module, inst) {
                return Rewritten::Keep;
            }
            let Inst { op, args, ty, .. } = inst.clone();
            let has_decoration = options.is_for_vulkan() && op != Op::Convert;
            let result = builder.emit(op, &args, ty);
            Rewritten::Replace(if has_decoration {
                builder.intrinsic(VulkanOp::Exact, &[result], ty)
            } else {
                fence(builder, result)
            })
        });
    }
}

/// Whether the instruction computes a float that may have to be rounded.
fn rounds(module: &Module, inst: &Inst) -> bool {
    let is_arithmetic = match inst.op {
        Op::Binary(_) | Op::Convert => true,
        Op::Intrinsic(Intrinsic::Geometry(GeometryOp::Transpose)) => false,
        Op::Intrinsic(Intrinsic::Math(_) | Intrinsic::Geometry(_)) => true,
        _ => false,
    };
    is_arithmetic && module.terms.scalar_of(inst.ty).is_some_and(Scalar::is_float)
}

fn fence(builder: &mut Builder, value: Value) -> Value {
    let ty = builder.ty(value);
    match builder.module.terms[ty] {
        Term::Scalar(Scalar::F32) | Term::Vector(Scalar::F32, _) => {
            let words = builder.module.terms.with_scalar(ty, Scalar::U32);
            let bits = builder.bit_cast(value, words);
            let bits = below_all_ones(builder, bits);
            builder.bit_cast(bits, ty)
        }
        // It must be the half's own bits: drivers drop a conversion to half and straight back.
        Term::Scalar(Scalar::F16) => {
            let (bits, bound) = (to_word(builder, value, Scalar::F16), builder.uint(0xfffe));
            let bits = builder.intrinsic(MathOp::Min, &[bits, bound], Ty::UINT);
            from_word(builder, bits, Scalar::F16)
        }
        Term::Scalar(_) => {
            let pair = builder.module.terms.vector(Scalar::U32, 2);
            let bits = builder.bit_cast(value, pair);
            let [low, high] = [0, 1].map(|index| builder.part(bits, index));
            let high = below_all_ones(builder, high);
            let bits = builder.construct(pair, &[low, high]);
            builder.bit_cast(bits, ty)
        }
        _ => {
            let parts = builder.parts(value);
            let parts: Vec<Value> = parts.into_iter().map(|part| fence(builder, part)).collect();
            builder.construct(ty, &parts)
        }
    }
}

/// A word of all ones is a NaN, and so is the next lower one.
fn below_all_ones(builder: &mut Builder, words: Value) -> Value {
    let ty: Ty = builder.ty(words);
    let bound = builder.number(ty, f64::from(u32::MAX - 1));
    builder.intrinsic(MathOp::Min, &[words, bound], ty)
}

/// Something that a value can come from, other than its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Variable(FunctionId, Value),
    Global(GlobalId),
    /// Every buffer or texture of this type, since handles are not resolved yet.
    Resource(Ty),
    Parameter(FunctionId, u32),
    Returned(FunctionId),
    Result(FunctionId, Value, u32),
    LoopParam(FunctionId, Value, u32),
}

/// A value, with the function that it is in.
type Located = (FunctionId, Value);

/// The backward slice of the `Precise` annotations: all that their operands are computed from.
fn precise_values(module: &Module) -> Set<Located> {
    let (mut pending, mut sources) = (Vec::new(), Map::<Channel, Vec<Located>>::default());
    for (id, function) in module.functions.iter() {
        function.walk(Function::BODY, &mut |value, inst| {
            for (&arg, index) in inst.args.iter().zip(0..) {
                let channel = match inst.op {
                    Op::Intrinsic(Intrinsic::Annotation(AnnotationOp::Precise)) => {
                        return pending.push((id, arg));
                    }
                    ref op if index > 0 && writes_memory(op) => {
                        Some(memory_at(id, function, inst.args[0]))
                    }
                    Op::Call(callee) => Some(Channel::Parameter(callee, index)),
                    Op::Return => Some(Channel::Returned(id)),
                    Op::Exit(construct) => Some(Channel::Result(id, construct, index)),
                    Op::Loop(..) => Some(Channel::LoopParam(id, value, index)),
                    Op::Continue(construct) => Some(Channel::LoopParam(id, construct, index)),
                    _ => None,
                };
                if let Some(channel) = channel {
                    sources.entry(channel).or_default().push((id, arg));
                }
            }
        });
    }
    let mut precise = Set::default();
    while let Some((id, value)) = pending.pop() {
        if !precise.insert((id, value)) {
            continue;
        }
        let function = &module.functions[id];
        let inst = &function.insts[value];
        pending.extend(inst.args.iter().map(|&arg| (id, arg)));
        let channel = match inst.op {
            ref op if reads_memory(op) => Some(memory_at(id, function, inst.args[0])),
            Op::Param(index) => Some(Channel::Parameter(id, index)),
            Op::Call(callee) => Some(Channel::Returned(callee)),
            Op::Result(construct, index) => Some(Channel::Result(id, construct, index)),
            Op::LoopParam(construct, index) => Some(Channel::LoopParam(id, construct, index)),
            _ => None,
        };
        pending.extend(channel.and_then(|channel| sources.remove(&channel)).unwrap_or_default());
    }
    precise
}

/// Whether it writes to the address or the texture that is its first argument.
fn writes_memory(op: &Op) -> bool {
    op.is(BufferOp::ByteStore)
        || matches!(
            op,
            Op::Store
                | Op::Intrinsic(
                    Intrinsic::Atomic(_) | Intrinsic::Texture(TextureOp::Texel(TexelOp::Store))
                )
        )
}

/// Whether it reads from there.
fn reads_memory(op: &Op) -> bool {
    op.is(BufferOp::ByteLoad)
        || matches!(
            op,
            Op::Load
                | Op::Intrinsic(
                    Intrinsic::Atomic(_) | Intrinsic::Texture(TextureOp::Texel(TexelOp::Load))
                )
        )
}

fn memory_at(id: FunctionId, function: &Function, place: Value) -> Channel {
    let root = function.base_of(place);
    let inst = &function.insts[root];
    match inst.op {
        Op::Variable(_) => Channel::Variable(id, root),
        Op::Global(global, _) => Channel::Global(global),
        Op::Contents => Channel::Resource(function.insts[inst.args[0]].ty),
        _ => Channel::Resource(inst.ty),
    }
}
