//! `EvaluateAttributeAtSample` and the like, which SPIR-V applies to the variable of an input.

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{
    Builder, InputOp, Module, Op, Port, Rewritten, Stage, Storage, Value, VulkanOp, rewrite,
};

/// Simplification has inlined each such read into its entry point.
pub(in crate::interface::stage) fn interpolate_inputs(session: &mut Session, module: &mut Module) {
    if !session.options.is_for_vulkan() {
        return;
    }
    for index in 0..module.entry_points.len() {
        let (id, stage) = (module.entry_points[index].function, module.entry_points[index].stage);
        if !module.functions[id].uses(|intrinsic| intrinsic == InputOp::Interpolated.into()) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value).clone();
            if !inst.op.is(InputOp::Interpolated) {
                return Rewritten::Keep;
            }
            let read = interpolated(builder, inst.args[0], [inst.args[1], inst.args[2]])
                .filter(|_| stage == Stage::Fragment);
            if read.is_none() {
                let message =
                    "only an input of a fragment shader can be evaluated elsewhere, as it arrives";
                session.report_once(Code::InvalidVarying, inst.span, message.into());
            }
            Rewritten::Replace(read.unwrap_or(inst.args[0]))
        });
    }
}

fn interpolated(
    builder: &mut Builder,
    value: Value,
    [place, operand]: [Value; 2],
) -> Option<Value> {
    crate::interface::stage::corners::rebuild(builder, value, &mut |builder, id| {
        let global = &builder.module.globals[id];
        let (Storage::Input(Port::Location { is_per_vertex: false, .. }), ty) =
            (global.storage, global.ty)
        else {
            return None;
        };
        let input = builder.global(id);
        // An integer is the same all over its primitive.
        let is_float = builder.module.terms.scalar_of(ty)?.is_float();
        Some(if is_float {
            builder.intrinsic(VulkanOp::Interpolate, &[input, place, operand], ty)
        } else {
            builder.emit(Op::Load, &[input], ty)
        })
    })
}
