//! `GetAttributeAtVertex`: an input that is read for each corner of the triangle becomes an array.

use crate::base::Set;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{
    Builder, GlobalId, InputOp, Interpolation, Module, Op, Port, Rewritten, Stage, StaticOp,
    Storage, Term, Value, rewrite,
};

/// Simplification has inlined each such read into its entry point.
pub(super) fn read_corners(session: &mut Session, module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let (id, stage) = (module.entry_points[index].function, module.entry_points[index].stage);
        if !module.functions[id].uses(|intrinsic| intrinsic == InputOp::AtVertex.into()) {
            continue;
        }
        let mut arrays = Set::default();
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value);
            if !inst.op.is(InputOp::AtVertex) {
                return Rewritten::Keep;
            }
            let (input, corner) = (inst.args[0], inst.args[1]);
            let read = if stage == Stage::Fragment {
                at_corner(builder, input, corner, session.options.is_for_vulkan(), &mut arrays)
            } else {
                None
            };
            if read.is_none() {
                let message = "`GetAttributeAtVertex` takes a `nointerpolation` input of a fragment shader, as it arrives";
                session.report_once(Code::InvalidVarying, builder.span, message.into());
            }
            Rewritten::Replace(read.unwrap_or(input))
        });
        // A flat input has the value of the first corner.
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value);
            match inst.op {
                Op::Global(global, _) if arrays.contains(&global) => {
                    Rewritten::Replace(builder.global(global))
                }
                Op::Load
                    if let Op::Global(global, _) = builder.inst(inst.args[0]).op
                        && arrays.contains(&global) =>
                {
                    let (array, ty) = (inst.args[0], inst.ty);
                    if !matches!(
                        builder.module.globals[global].storage,
                        Storage::Input(Port::Location { interpolation: Interpolation::Flat, .. })
                    ) {
                        let why = session.names.intern("an input is either interpolated or read by `GetAttributeAtVertex`, and not both");
                        let why = builder.module.terms.intern(Term::Text(why));
                        let why = builder.constant(why);
                        return Rewritten::Replace(builder.intrinsic(
                            StaticOp::Unavailable,
                            &[why],
                            ty,
                        ));
                    }
                    let first = builder.part_address(array, 0);
                    Rewritten::Replace(builder.load(first))
                }
                _ => Rewritten::Keep,
            }
        });
    }
}

/// The value as one corner of the triangle gives it. With `takes_any`, its input need not be flat.
fn at_corner(
    builder: &mut Builder,
    value: Value,
    corner: Value,
    takes_any: bool,
    arrays: &mut Set<GlobalId>,
) -> Option<Value> {
    rebuild(builder, value, &mut |builder, id| {
        let module = &mut *builder.module;
        let global = &mut module.globals[id];
        let Storage::Input(Port::Location { interpolation, is_per_vertex, .. }) =
            &mut global.storage
        else {
            return None;
        };
        if *interpolation != Interpolation::Flat && !takes_any {
            return None;
        }
        if arrays.insert(id) {
            *is_per_vertex = true;
            global.ty = module.terms.array(global.ty, 3);
        }
        let array = builder.global(id);
        let address = builder.element_address(array, corner);
        Some(builder.load(address))
    })
}

/// Takes a value apart as far as the globals that it is made of, and builds it again from what `read`
/// gives for those.
pub(super) fn rebuild(
    builder: &mut Builder,
    value: Value,
    read: &mut dyn FnMut(&mut Builder, GlobalId) -> Option<Value>,
) -> Option<Value> {
    let mut inst = builder.inst(value).clone();
    let parts = match inst.op {
        Op::Load => {
            let Op::Global(id, _) = builder.inst(inst.args[0]).op else { return None };
            return read(builder, id);
        }
        Op::Construct | Op::Splat | Op::Swizzle { .. } | Op::Convert | Op::Field(_) => {
            inst.args.len()
        }
        Op::Element => 1,
        _ => return None,
    };
    for part in &mut inst.args[..parts] {
        *part = rebuild(builder, *part, read)?;
    }
    Some(builder.emit(inst.op, &inst.args, inst.ty))
}
