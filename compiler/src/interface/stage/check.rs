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
    BuiltIn, EntryPoint, Intrinsic, MeshOp, Module, Port, Reach, SampleOp, Stage, Storage,
    TextureOp,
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
            if let Some(what) = forbidden_in(entry.stage, intrinsic) {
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
                && !can_be_specialized(module, global.ty)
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
                (Code::InvalidType, "has an array without a fixed length; only a `groupshared` array can have that of a specialization constant".to_owned())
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
fn forbidden_in(stage: Stage, intrinsic: Intrinsic) -> Option<&'static str> {
    let is_fragment = stage == Stage::Fragment;
    let (is_allowed, what) = match intrinsic {
        Intrinsic::Barrier(_) => (stage.has_workgroups(), "use a barrier"),
        Intrinsic::Derivative(_) => (is_fragment, "take derivatives"),
        Intrinsic::Texture(TextureOp::Sample(op)) => match op {
            SampleOp::Implicit | SampleOp::Bias => {
                (is_fragment, "choose a mip level from derivatives; use `SampleLevel`")
            }
            SampleOp::Compare => {
                (is_fragment, "choose a mip level from derivatives; use `SampleCmpLevelZero`")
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
        | Intrinsic::Handle(_) => return None,
    };
    if is_allowed { None } else { Some(what) }
}
