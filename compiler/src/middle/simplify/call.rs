//! Calls: inlined where that is needed or pays.

use super::evaluator::{Evaluator, Frame, Goal, NONE};
use super::summary::{MODERATE, Summary};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::source::Span;
use crate::ir::{CallSite, Function, FunctionId, Op, Operands, Ty, Value};

/// Inside this many constructs and calls, only what must be inlined is: drivers limit nesting.
const OPTIONAL_DEPTH: usize = 128;

pub(super) struct InlinedCall {
    callee: FunctionId,
    span: Span,
}

impl Evaluator<'_> {
    /// `None` if the call never returns.
    pub fn call(&mut self, id: FunctionId, args: Operands, ty: Ty) -> Option<Value> {
        let source = &self.program.bodies[id];
        let summary = self.program.summary(id).expect("the callee is summarized");
        if let Some(constant) = summary.constant {
            return Some(self.constant(constant, ty));
        }
        let is_shared = self.program.shares(id, summary)
            && self.goal == Goal::Code
            && self.original != Some(id)
            && !self.failed;
        if is_shared
            && !self.tables.is_flattening
            && let Some(result) = self.call_copy(id, summary, &args, ty)
        {
            return Some(result);
        }
        // A call that differentiation leaves alone is shared later, once resources are handles.
        let is_left = is_shared
            && self.tables.is_flattening
            && !summary.writes.shared
            && args.iter().all(|&arg| self.b.module.terms.pointee(self.b.ty(arg)).is_none());
        if is_left || !self.should_inline(id, summary, &args) {
            self.shared_version += summary.writes.shared as u32;
            let result = self.append(Op::Call(id), &args, ty);
            return Some(if ty == Ty::VOID { self.void() } else { result });
        }
        self.check_constexpr(source, &args);
        let span = self.b.span;
        let mut frame = Frame::new(source, summary, args);
        if summary.is_library {
            frame.call_span = Some(span);
        }
        let label = self.open_label();
        frame.return_label = Some(label);
        self.inlining.push(InlinedCall { callee: id, span });
        let caller = self.current_call;
        self.inlined_calls += 1;
        self.current_call = self.inlined_calls;
        if self.region(&mut frame, Function::BODY) {
            let results =
                if ty == Ty::VOID { Operands::Empty } else { Operands::One([self.zero(ty)]) };
            self.exit(label, results);
        }
        self.inlining.pop();
        self.current_call = caller;
        self.b.span = span;
        let results = self.close_block()?;
        Some(results.first().copied().unwrap_or_else(|| self.void()))
    }

    /// Remembers the calls that lead to the instruction which is being copied from `source`, where
    /// it has this span.
    pub fn record_inlined_calls(&mut self, source: &Function, span: Span) {
        // Differentiation may have inlined calls into the source already.
        let mut chain = self.b.module.inlined_calls.chain(source.symbol.span, span).to_vec();
        for call in self.inlining.iter().rev() {
            let callee = self.program.bodies[call.callee].symbol.name;
            chain.push(CallSite { callee, span: call.span });
        }
        self.b.module.inlined_calls.record(self.b.function.symbol.span, self.b.span, chain);
    }

    /// Generic code can pass around the result of a call that has none.
    pub fn void(&mut self) -> Value {
        if self.failed { NONE } else { self.zero(Ty::VOID) }
    }

    fn should_inline(&mut self, id: FunctionId, summary: &Summary, args: &[Value]) -> bool {
        let source = &self.program.bodies[id];
        // A dispatcher may come up again for another type; anything else would never end.
        if self.program.has_cycles
            && !source.is_dispatcher()
            && self.inlining.iter().any(|call| call.callee == id)
        {
            if summary.must_inline {
                let name = &self.session.names[source.symbol.name];
                let message = format!("`{name}` can call itself, and shaders cannot recurse");
                self.fail(Code::Recursion, message);
            }
            return false;
        }
        if summary.original.is_some() {
            return false;
        }
        if summary.must_inline || self.goal == Goal::Constant {
            // Each call that is being inlined has a label too.
            if self.labels.len() > 2 * limits::NESTING as usize {
                let message =
                    format!("inlining nests the code over {} levels deep", 2 * limits::NESTING);
                self.fail(Code::LimitExceeded, message);
            }
            return true;
        }
        let is_constant = |&arg: &Value| self.as_constant(arg).is_some();
        self.labels.len() < OPTIONAL_DEPTH
            && (self.program.inlines(id, summary)
                || source.is_dispatcher() && is_constant(&args[0])
                || summary.is_pure() && summary.size <= MODERATE && args.iter().all(is_constant))
    }

    fn check_constexpr(&mut self, callee: &Function, args: &[Value]) {
        for (param, &arg) in callee.params.iter().zip(args) {
            if param.is_constexpr && self.as_constant(arg).is_none() {
                let names = &self.session.names;
                let message = format!(
                    "`{}` needs a constant for `{}`, and this value is only known at run time",
                    &names[callee.symbol.name], &names[param.name]
                );
                self.report(Code::NotConstant, message);
            }
        }
    }
}
