//! The calls between the functions of a concrete module.

use super::{Function, FunctionId, Module, Op};
use crate::base::Handle;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;

/// A function on the path of the search.
struct Visit {
    function: FunctionId,
    /// The calls that are still to be followed, last first.
    calls: Vec<(FunctionId, Span)>,
    /// The call that the path follows.
    through: Span,
}

pub(crate) struct CallOrder {
    /// The functions that the roots reach, each after those that it calls, cycles aside.
    pub callees_first: Vec<FunctionId>,
    /// By function: how many calls in those name it.
    pub callers: Vec<u32>,
    pub has_cycles: bool,
}

impl Function {
    /// The callee and place of each call, in order.
    pub fn calls(&self) -> Vec<(FunctionId, Span)> {
        let mut calls = Vec::new();
        self.walk(Self::BODY, &mut |_, inst| {
            if let Op::Call(callee) = inst.op {
                calls.push((callee, inst.span));
            }
        });
        calls
    }
}

impl Module {
    /// Reports each cycle of calls, or too long a chain of them, and gives whether there is none. The
    /// calls in functions that `ignore` picks do not count.
    pub fn check_recursion(&self, session: &mut Session, ignore: fn(&Function) -> bool) -> bool {
        let mut is_acyclic = true;
        let order = self.search(self.functions.handles(), ignore, &mut |cycle| {
            is_acyclic = false;
            self.report_cycle(session, cycle);
        });
        is_acyclic && self.check_call_depth(session, &order.callees_first)
    }

    /// Later phases follow calls by recursion, so a chain of them has to fit in the stack.
    fn check_call_depth(&self, session: &mut Session, callees_first: &[FunctionId]) -> bool {
        if callees_first.len() <= limits::CALL_DEPTH as usize {
            return true;
        }
        let mut depths = vec![0; self.functions.len()];
        for id in callees_first {
            for (callee, span) in self.functions[*id].calls() {
                depths[id.index()] = depths[id.index()].max(depths[callee.index()] + 1);
                if depths[id.index()] > limits::CALL_DEPTH {
                    let message = format!("calls are nested more than {} deep", limits::CALL_DEPTH);
                    session.report(Code::LimitExceeded, span, message);
                    return false;
                }
            }
        }
        true
    }

    pub fn call_order(&self, roots: &[FunctionId]) -> CallOrder {
        let mut has_cycles = false;
        let order = self.search(roots.iter().copied(), |_| false, &mut |_| has_cycles = true);
        CallOrder { has_cycles, ..order }
    }

    /// A depth-first search with an explicit stack, since a chain of calls can be very long. It gives
    /// the functions in postorder.
    fn search(
        &self,
        roots: impl Iterator<Item = FunctionId>,
        ignore: fn(&Function) -> bool,
        on_cycle: &mut dyn FnMut(&[Visit]),
    ) -> CallOrder {
        let visit = |function| {
            let body = &self.functions[function];
            let mut calls = if ignore(body) { Vec::new() } else { body.calls() };
            calls.reverse();
            Visit { function, calls, through: Span::NONE }
        };
        let mut order = Vec::new();
        let mut callers = vec![0; self.functions.len()];
        let mut seen = vec![false; self.functions.len()];
        let mut place_on_path = vec![None; self.functions.len()];
        let mut path: Vec<Visit> = Vec::new();
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(callee) = next {
                    if let Some(start) = place_on_path[callee.index()] {
                        on_cycle(&path[start..]);
                    } else if !std::mem::replace(&mut seen[callee.index()], true) {
                        place_on_path[callee.index()] = Some(path.len());
                        path.push(visit(callee));
                    }
                }
                let Some(last) = path.last_mut() else { break };
                next = last.calls.pop().map(|(callee, span)| {
                    last.through = span;
                    callers[callee.index()] += 1;
                    callee
                });
                if next.is_none() {
                    place_on_path[last.function.index()] = None;
                    order.push(last.function);
                    path.pop();
                }
            }
        }
        CallOrder { callees_first: order, callers, has_cycles: false }
    }

    fn report_cycle(&self, session: &mut Session, cycle: &[Visit]) {
        let mut steps: Vec<&Visit> = cycle.iter().collect();
        steps.retain(|step| !session.sources.is_library(step.through));
        let last = steps.pop().unwrap_or(&cycle[0]);
        let span = last.through;
        if session
            .reports
            .iter()
            .any(|report| (report.code, report.span) == (Code::Recursion, span))
        {
            return;
        }
        let related = steps.iter().take(4).map(|step| {
            let name = &session.names[self.functions[step.function].symbol.name];
            (step.through, format!("the cycle goes through this call in `{name}`"))
        });
        let related = related.collect();
        let name = &session.names[self.functions[last.function].symbol.name];
        let message = format!("`{name}` calls itself, and shaders cannot recurse");
        session.report(Code::Recursion, span, message).note("use a loop").related = related;
    }
}
