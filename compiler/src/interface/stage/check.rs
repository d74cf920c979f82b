//! What an entry point reaches, but its stage cannot do.

use super::constants::can_be_specialized;
use super::system_value::stage_name;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Layout;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::layout::Layouts;
use crate::ir::{
    Barrier, BuiltIn, Capability, EntryPoint, Intrinsic, MeshOp, Module, Port, Reach, SampleOp,
    Stage, Storage, TextureOp, VulkanOp,
};

pub(crate) fn check_reach(
    session: &mut Session,
    module: &Module,
    layouts: &mut Layouts,
    reaches: &[Reach],
) {
    assert_eq!(reaches.len(), module.entry_points.len(), "each entry point has its reach");
    for (entry, reach) in module.entry_points.iter().zip(reaches) {
        for &(intrinsic, span) in &reach.intrinsics {
            if let Some(what) =
                forbidden_in(entry.stage, intrinsic, session.options.is_for_vulkan())
            {
                wrong_stage(session, entry, span, what);
            }
        }
        if let Some(span) = reach.discard
            && entry.stage != Stage::Fragment
        {
            wrong_stage(session, entry, span, "discard");
        }
        let mut has_barycentrics = false;
        let mut arrays = reach.local_aggregates.clone();
        for &(id, span) in &reach.globals {
            let global = &module.globals[id];
            if global.storage == Storage::Workgroup && !entry.stage.has_workgroups() {
                wrong_stage(session, entry, span, "use `groupshared` memory");
            }
            if matches!(global.storage, Storage::SpecializationConstant { .. })
                && !can_be_specialized(session, module, global.ty)
            {
                let message = "wgpu specializes a `bool`, an `int`, a `uint` or a float of any width; pass this in a uniform";
                session.report_once(
                    Code::InvalidSpecializationConstant,
                    global.symbol.span,
                    message.into(),
                );
            }
            if let Storage::Input(Port::BuiltIn(BuiltIn::Barycentrics { .. })) = global.storage
                && std::mem::replace(&mut has_barycentrics, true)
                && !session.options.is_for_vulkan()
            {
                let message =
                    "wgpu gives `SV_Barycentrics` with perspective or without, but not both";
                session.report_once(Code::InvalidSystemValue, entry.span, message.into());
            }
            if let Storage::Workgroup | Storage::Private = global.storage {
                arrays.push((global.ty, global.symbol.span));
            }
        }
        for (ty, span) in arrays {
            let laid = layouts.lay_out(module, ty, Layout::Std430, None);
            let (code, problem) = if layouts.tail(laid).is_some() {
                (
                    Code::InvalidType,
                    format!(
                        "has an array without a fixed length; only {} can have that of a specialization constant",
                        if session.options.is_for_vulkan() {
                            "a variable that is itself an array"
                        } else {
                            "a `groupshared` array"
                        }
                    ),
                )
            } else if layouts[laid].footprint.size > limits::VARIABLE_BYTES {
                (Code::LimitExceeded, format!("takes more than {} bytes", limits::VARIABLE_BYTES))
            } else {
                continue;
            };
            let ty = module.display(&session.names, ty);
            session.report(code, span, format!("a variable cannot be a `{ty}`, which {problem}"));
        }
    }
}

pub(super) fn wrong_stage(session: &mut Session, entry: &EntryPoint, span: Span, what: &str) {
    let message = format!("a {} shader cannot {what}", stage_name(entry.stage));
    let reached = format!("reached from `{}`", &session.names[entry.name]);
    session.report(Code::WrongStage, span, message).related(entry.span, reached);
}

/// What the intrinsic does, if the stage cannot do that. It has no wildcard, so that whoever adds
/// an intrinsic must say which stages have it.
fn forbidden_in(stage: Stage, intrinsic: Intrinsic, is_for_vulkan: bool) -> Option<&'static str> {
    let has_quads = stage == Stage::Fragment || stage == Stage::Compute && is_for_vulkan;
    let (is_allowed, what) = match intrinsic {
        Intrinsic::Barrier(Barrier::DeviceFence | Barrier::AllFence | Barrier::AllInWave)
            if is_for_vulkan =>
        {
            return None;
        }
        Intrinsic::Barrier(_) => (stage.has_workgroups() || stage == Stage::Hull, "use a barrier"),
        Intrinsic::Texture(TextureOp::Extended(_)) => {
            (has_quads || !intrinsic.takes_derivatives(), "choose a mip level from derivatives")
        }
        Intrinsic::Vulkan(VulkanOp::EmitVertex) => (stage == Stage::Geometry, "add to a stream"),
        Intrinsic::Experimental(_)
            if intrinsic.capability() == Some(Capability::CooperativeTypes) =>
        {
            (stage == Stage::Compute, "use a cooperative matrix")
        }
        Intrinsic::Derivative(_) => (has_quads, "take derivatives"),
        Intrinsic::Texture(TextureOp::Sample(op)) => match op {
            SampleOp::Implicit | SampleOp::Bias => {
                (has_quads, "choose a mip level from derivatives; use `SampleLevel`")
            }
            SampleOp::Compare => {
                (has_quads, "choose a mip level from derivatives; use `SampleCmpLevelZero`")
            }
            SampleOp::Level
            | SampleOp::Gradient
            | SampleOp::CompareLevel
            | SampleOp::Gather
            | SampleOp::GatherCompare => return None,
        },
        Intrinsic::Mesh(op) => match op {
            MeshOp::Counts => (stage == Stage::Mesh, "call `SetMeshOutputCounts`"),
            MeshOp::Grid => (stage == Stage::Task, "call `DispatchMesh`"),
            // `DispatchMesh` sets it along with the grid, and one error is enough.
            MeshOp::Payload => return None,
        },
        Intrinsic::Texture(TextureOp::Texel(_) | TextureOp::Atomic(_) | TextureOp::Query(_))
        | Intrinsic::Math(_)
        | Intrinsic::Bits(_)
        | Intrinsic::Geometry(_)
        | Intrinsic::Cast(_)
        | Intrinsic::Annotation(_)
        | Intrinsic::Autodiff(_)
        | Intrinsic::Generic(_)
        | Intrinsic::Static(_)
        | Intrinsic::Requires(_)
        | Intrinsic::Debug(_)
        | Intrinsic::Buffer(_)
        | Intrinsic::Atomic(_)
        | Intrinsic::Input(_)
        | Intrinsic::Thread(_)
        | Intrinsic::Wave(_)
        | Intrinsic::Ray(_)
        | Intrinsic::Vulkan(_)
        | Intrinsic::Experimental(_)
        | Intrinsic::Handle(_) => return None,
    };
    if is_allowed { None } else { Some(what) }
}
