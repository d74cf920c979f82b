//! The error for a loop that is known to run more often than its `[MaxIters]` says.

use super::induction::LoopFacts;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::{DebugOp, Intrinsic, Module, Op};

/// Checks the loops of derivatives again, now that inlining has brought in their callers' constants.
pub(crate) fn check_loop_bounds(session: &mut Session, module: &mut Module) {
    let functions = std::mem::take(&mut module.functions);
    for (_, function) in functions.iter() {
        for (_, inst) in function.insts.iter() {
            if !matches!(inst.op, Op::Intrinsic(Intrinsic::Debug(DebugOp::CheckIterations))) {
                continue;
            }
            let constant = |value| function.integer(&module.terms, value);
            let (last, bound) = (constant(inst.args[0]), constant(inst.args[1]));
            let last = match function.insts[inst.args[0]].op {
                Op::Result(construct, _)
                    if matches!(function.insts[construct].op, Op::Loop(..)) =>
                {
                    LoopFacts::of(module, function, construct).exact_last()
                }
                _ => last.map(|last| last as u32),
            };
            if let Some((last, bound)) = last.zip(bound) {
                report_overrun(session, inst.span, last, bound as u32);
            }
        }
    }
    module.functions = functions;
}

/// Reports the loop if `last`, the number of the last start of its body, is past its bound.
pub(super) fn report_overrun(session: &mut Session, span: Span, last: u32, bound: u32) {
    if last > bound {
        let message = format!(
            "this loop runs at least {last} times, but `[MaxIters({bound})]` promises at most \
             {bound}; raise the bound"
        );
        session.report_once(Code::UnboundedLoop, span, message);
    }
}
