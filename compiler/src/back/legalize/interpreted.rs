//! The intrinsics that only the interpreter has: `printf`, `assert`, and a store to a part of a word.

use inslang_vm::format::{Piece, parse_pattern};

use super::sweep;
use crate::base::Handle;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::interface::Program;
use crate::ir::{
    AtomicOp, BufferOp, Builder, DebugOp, Function, Intrinsic, Op, Rewritten, Storage, Summaries,
    Term, Ty, Value, rewrite,
};

/// Checks a `printf`. Its arguments become the number of the pattern's name, and then the values.
pub(super) fn expand_print(session: &mut Session, builder: &mut Builder, args: &[Value]) -> Value {
    let (values, span) = (builder.parts(args[1]), builder.span);
    let Some(Term::Text(pattern)) =
        builder.function.constant(args[0]).map(|constant| builder.module.terms[constant])
    else {
        let message = "the pattern of `printf` must be known while compiling";
        session.report_once(Code::NotConstant, span, message.into());
        return args[0];
    };
    if let Err(message) = check_print(session, builder, &session.names[pattern], &values) {
        session.report_once(Code::InvalidPrint, span, message);
    }
    let args = [&[builder.uint(pattern.index() as u32)], &values[..]].concat();
    builder.intrinsic(DebugOp::PrintValues, &args, Ty::VOID)
}

fn check_print(
    session: &Session,
    builder: &Builder,
    pattern: &str,
    values: &[Value],
) -> Result<(), String> {
    let pieces = parse_pattern(pattern)?;
    let wanted = pieces.iter().filter(|piece| matches!(piece, Piece::Conversion(_))).count();
    if wanted != values.len() {
        return Err(format!(
            "the pattern prints {wanted} values, but it is given {}",
            values.len()
        ));
    }
    let mut types = values.iter().map(|&value| builder.ty(value));
    types.find(|&ty| builder.module.terms.scalar_of(ty).is_none()).map_or(Ok(()), |ty| {
        let ty = builder.module.display(&session.names, ty);
        Err(format!("`printf` takes scalars, vectors and matrices, and not a `{ty}`"))
    })
}

pub(super) fn has_interpreter_intrinsics(function: &Function) -> bool {
    let mut found = false;
    function.walk(Function::BODY, &mut |_, inst| {
        found |= matches!(
            inst.op,
            Op::Intrinsic(Intrinsic::Debug(_) | Intrinsic::Buffer(BufferOp::StoreBits))
        );
    });
    found
}

/// Drops debugging, with what only it needs, and turns each partial store into two atomics.
pub(super) fn remove_intrinsics(program: &mut Program) {
    let module = &mut program.module;
    let affected = (module.functions.handles())
        .filter(|&id| has_interpreter_intrinsics(&module.functions[id]))
        .collect::<Vec<_>>();
    if affected.is_empty() {
        return;
    }

    // The host sets all that reflection lists, which wgpu refuses if the shader lacks it.
    let summaries = Summaries::new(module);
    for (source, entry) in module.entry_points.iter().zip(&mut program.entries) {
        let globals =
            summaries.reach(source.function).globals.into_iter().map(|(global, _)| global);
        entry.declared.extend(globals.filter(|&id| {
            let storage = module.globals[id].storage;
            matches!(storage, Storage::SpecializationConstant { .. } | Storage::Bound(..))
        }));
    }
    for id in affected {
        rewrite(module, id, |builder, value| match builder.inst(value).op {
            Op::Intrinsic(Intrinsic::Debug(_)) => Rewritten::Remove,
            Op::Intrinsic(Intrinsic::Buffer(BufferOp::StoreBits)) => {
                let args = builder.inst(value).args.clone();
                builder.intrinsic(AtomicOp::And, &[args[0], args[1]], Ty::UINT);
                builder.intrinsic(AtomicOp::Or, &[args[0], args[2]], Ty::UINT);
                Rewritten::Remove
            }
            _ => Rewritten::Keep,
        });
        sweep::remove_unused(&mut module.functions[id]);
    }
}
