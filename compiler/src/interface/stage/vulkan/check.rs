//! What an entry point of the Vulkan profile, or of a ray-tracing pipeline, reaches,
//! but its stage or its declaration cannot do.

use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::interface::stage::Entry;
use crate::interface::stage::check::wrong_stage;
use crate::ir::{EntryPoint, Function, Module, RayStorage, Reach, Stage, Storage, Term, VulkanOp};

pub(crate) fn check_stages(
    session: &mut Session,
    module: &Module,
    entries: &[Entry],
    reaches: &[Reach],
) {
    for ((source, entry), reach) in module.entry_points.iter().zip(entries).zip(reaches) {
        check_markers(session, module, source, reach);
        check_ray_data(session, module, source, reach);
        if !session.options.is_for_vulkan() {
            check_for_wgpu(session, module, source, entry, reach);
            continue;
        }
        let derivative =
            reach.intrinsics.iter().find(|(intrinsic, _)| intrinsic.takes_derivatives());
        if let (Some(&(_, span)), Stage::Compute) = (derivative, source.stage) {
            check_quads(session, source, entry.size, span);
        }
        if source.stage == Stage::Domain && source.modes.domain.is_none() {
            session.report(
                Code::InvalidEntryPoint,
                source.span,
                "a domain shader needs a `[domain]`",
            );
        }
    }
}

/// The library marks each function that only some stages have.
fn check_markers(session: &mut Session, module: &Module, entry: &EntryPoint, reach: &Reach) {
    if !reach.intrinsics.iter().any(|&(intrinsic, _)| intrinsic == VulkanOp::OnlyIn.into()) {
        return;
    }
    for function in reach.functions.iter().map(|&id| &module.functions[id]) {
        function.walk(Function::BODY, &mut |_, inst| {
            if inst.op.is(VulkanOp::OnlyIn)
                && let Some(stages) = function.integer(&module.terms, inst.args[1])
                && stages as u32 & entry.stage.mask().vulkan() == 0
                && let Some(Term::Text(name)) =
                    function.constant(inst.args[0]).map(|name| module.terms[name])
            {
                let what = format!("use `{}`", &session.names[name]);
                wrong_stage(session, entry, inst.span, &what);
            }
        });
    }
}

fn check_ray_data(session: &mut Session, module: &Module, entry: &EntryPoint, reach: &Reach) {
    let mut has_attributes = false;
    for &(id, span) in &reach.globals {
        let Storage::Ray(storage) = module.globals[id].storage else { continue };
        let message = if !module.is_plain_data(module.globals[id].ty) {
            "only plain data passes between stages"
        } else if storage == RayStorage::Attributes && std::mem::replace(&mut has_attributes, true)
        {
            "each `ReportHit` of an intersection shader must give the same type"
        } else {
            continue;
        };
        let reached = format!("reached from `{}`", &session.names[entry.name]);
        session.report(Code::InvalidVarying, span, message).related(entry.span, reached);
    }
}

/// wgpu's ray-tracing pipelines have no shader records, and hit only triangles.
fn check_for_wgpu(
    session: &mut Session,
    module: &Module,
    source: &EntryPoint,
    entry: &Entry,
    reach: &Reach,
) {
    if !source.stage.traces_rays() || source.stage == Stage::RayGeneration {
        return;
    }
    for &id in &entry.uniforms {
        let message =
            "a `uniform` parameter of this stage needs shader records, which wgpu does not have";
        session
            .report(Code::Unsupported, module.globals[id].symbol.span, message)
            .note("make it a global, or choose `#[target(vulkan)]` or `-profile vulkan`");
    }
    for &(id, span) in &reach.globals {
        let ty = module.globals[id].ty;
        let weights = if let [only] = module.fields(ty) { only.ty } else { ty };
        if module.globals[id].storage == Storage::Ray(RayStorage::Attributes)
            && module.terms[weights] != Term::Vector(Scalar::F32, 2)
        {
            let message = "wgpu's rays hit triangles, whose attributes are a `BuiltInTriangleIntersectionAttributes`";
            session.report(Code::InvalidVarying, span, message);
        }
    }
}

/// Derivatives in a compute shader are differences within groups of four threads.
fn check_quads(session: &mut Session, entry: &EntryPoint, [x, y, z]: [u32; 3], span: Span) {
    let (fits, rule) = if entry.modes.has_linear_quads {
        (
            (u128::from(x) * u128::from(y) * u128::from(z)) % 4 == 0,
            "a number of threads that is a multiple of 4",
        )
    } else {
        (
            x % 2 == 0 && y % 2 == 0,
            "an even width and height in `[numthreads]`, or `[DerivativeGroupLinear]`",
        )
    };
    if !fits {
        let message = format!("to take derivatives, a compute shader needs {rule}");
        let reached = format!("reached from `{}`", &session.names[entry.name]);
        session.report(Code::WrongStage, span, message).related(entry.span, reached);
    }
}
