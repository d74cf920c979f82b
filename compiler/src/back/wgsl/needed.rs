//! What wgpu can run, but naga reads only from WGSL.

use crate::base::reflect::{BindingKind, Count, Feature, SampleType, SamplerKind};
use crate::interface::bind::{Bindings, Slot};
use crate::interface::stage::Entry;
use crate::ir::{
    BuiltIn, Function, Intrinsic, Module, Op, Port, Reach, SampleOp, Storage, TexelOp, TextureOp,
    TextureQuery,
};

/// Whether an entry point that reaches this, and needs these features, must go to wgpu as WGSL.
pub(crate) fn is_needed(
    module: &Module,
    bindings: &Bindings,
    entry: &Entry,
    reach: &Reach,
    features: &[Feature],
) -> bool {
    const MASK: Port = Port::BuiltIn(BuiltIn::SampleMask);
    let mut globals = reach.globals.iter().map(|&(global, _)| module.globals[global].storage);
    features.iter().any(|feature| match feature {
        Feature::TextureAtomics
        | Feature::Bgra8Storage
        | Feature::RayQuery
        | Feature::RayTracingPipeline
        | Feature::CooperativeMatrix
        | Feature::MeshShader
        | Feature::DrawIndex
        | Feature::BufferBindingArray => true,
        // The reader refuses the capability `ShaderNonUniform`. naga finds such indices by itself.
        Feature::NonUniformTextureIndexing | Feature::NonUniformStorageTextureIndexing => {
            entry.has_non_uniform_indices
        }
        _ => false,
    }) || reach.globals.iter().any(|&(id, _)| module.globals[id].specialized_size.is_some())
        || globals.any(|storage| matches!(storage, Storage::Input(MASK) | Storage::Output(MASK)))
        || reach.intrinsics.iter().any(|(intrinsic, _)| intrinsic.is_texture_access())
            && reach
                .functions
                .iter()
                .any(|&id| has_texture_form(module, bindings, &module.functions[id]))
}

fn has_texture_form(module: &Module, bindings: &Bindings, function: &Function) -> bool {
    let mut is_found = false;
    function.walk(Function::BODY, &mut |_, inst| {
        let Op::Intrinsic(Intrinsic::Texture(op)) = inst.op else { return };
        for &handle in &inst.args[..op.handle_count()] {
            is_found |= is_misread(op, bindings.slot_at(module, function, handle));
        }
    });
    is_found
}

/// Whether the SPIR-V reader fails on this use of a texture or a sampler.
fn is_misread(op: TextureOp, slot: &Slot) -> bool {
    let is_array = slot.count != Count::One;
    match slot.kind {
        _ if op == TextureOp::Query(TextureQuery::Layers) => true,
        BindingKind::Texture { sample_type: SampleType::Depth, .. } => {
            is_array || op == TextureOp::Sample(SampleOp::Gather)
        }
        BindingKind::StorageTexture { .. } | BindingKind::Sampler(SamplerKind::Comparison) => {
            is_array
        }
        _ => is_array && op == TextureOp::Texel(TexelOp::Load),
    }
}
