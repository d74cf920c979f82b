//! Reverse mode. Each region is run forward, and then its instructions are transposed last to first.
//!
//! Adjoints are variables, and tapes are written for whatever might be read: the simplifier makes
//! values of the first, and removes the second where nothing reads them.

mod backward;
mod overrun;
mod primal;

use super::Context;
use super::arithmetic::zero_tangent;
use super::induction::LoopFacts;
use super::replay::Plan;
use crate::base::{Handle, Map, Name};
use crate::ir::{AnnotationOp, Builder, Function, FunctionId, Op, Ty, Value};

struct Reverse<'a, 'm> {
    b: Builder<'m>,
    context: &'a Context<'a>,
    source: &'a Function,
    plan: Plan,
    loops: &'a Map<Value, LoopFacts>,
    messages: TapeMessages,
    /// By source value: its latest copy.
    primals: Vec<Value>,
    /// By source value.
    adjoints: Vec<Option<Adjoint>>,
    /// Whether a `precise` value has a derivative. The whole backward pass is then precise, since
    /// that derivative meets the others in the same sums.
    is_precise: bool,
    /// By source value or loop parameter.
    tapes: Map<Value, Value>,
    /// By source loop: the number of its last iteration, in its latest copy.
    last_iterations: Map<Value, Value>,
    /// The source loops around the code that is being copied.
    iterations: Vec<Iteration>,
    /// The depth of the source region that is being copied.
    depth: u32,
    /// The depth of the source region whose forward pass this is.
    owner: u32,
    /// If some loop has only its `[MaxIters]` for a bound: a variable that holds zero, or the bits of
    /// a NaN once a loop has overrun.
    overrun: Option<Value>,
}

/// The errors for a value that no tape can hold.
pub(super) struct TapeMessages {
    pub no_bound: Name,
    pub too_long: Name,
}

#[derive(Clone, Copy)]
struct Adjoint {
    variable: Value,
    /// Whether anything was added to it.
    is_used: bool,
    /// How many loops stand around the variable.
    loop_depth: usize,
}

#[derive(Clone, Copy)]
struct Iteration {
    construct: Value,
    /// The depth of the region that holds the loop.
    depth: u32,
    /// Counts from zero.
    number: Value,
}

/// The builder's function takes inputs and the adjoints of the outputs, and gives those of the inputs.
pub(super) fn reverse(
    b: Builder,
    context: &Context,
    loops: &Map<Value, LoopFacts>,
    messages: TapeMessages,
) -> FunctionId {
    let source = context.source;
    let is_precise = source.values_in(Function::BODY).into_iter().any(|value| {
        let inst = &source.insts[value];
        inst.op.is(AnnotationOp::Precise) && context.activity.is_active(inst.args[0])
    });
    let mut pass = Reverse {
        is_precise,
        plan: Plan::of(b.module, context, loops),
        b,
        context,
        source,
        loops,
        messages,
        primals: vec![Value(0); source.insts.len()],
        adjoints: vec![None; source.insts.len()],
        tapes: Map::default(),
        last_iterations: Map::default(),
        iterations: Vec::new(),
        depth: 0,
        owner: 0,
        overrun: None,
    };
    if loops.values().any(|facts| facts.unproven_bound().is_some()) {
        pass.overrun = Some(pass.b.variable(Name::EMPTY, Ty::UINT));
    }
    let (&last, body) = source.regions[Function::BODY].split_last().expect("a body has an end");
    if source.insts[last].op != Op::Return {
        pass.copy(&source.regions[Function::BODY]);
        return pass.b.finish();
    }
    let seed = pass.b.param(1);
    pass.sweep(body, &[(source.insts[last].args[0], seed)]);
    let param = body.iter().find(|&&value| source.insts[value].op == Op::Param(0));
    let inputs = pass.b.function.result;
    let adjoints = param.and_then(|&param| pass.adjoint(param));
    let adjoints = adjoints.unwrap_or_else(|| zero_tangent(&mut pass.b, inputs));
    pass.keep_precise(adjoints);
    let adjoints = pass.unless_overrun(adjoints);
    pass.b.return_value(adjoints);
    pass.b.finish()
}

impl<'a> Reverse<'a, '_> {
    /// Runs instructions forward, adds each seed to the adjoint of a source value, and goes back.
    fn sweep(&mut self, values: &[Value], seeds: &[(Value, Value)]) {
        self.owner = self.depth;
        self.copy(values);
        self.declare_adjoints(values);
        for &(value, seed) in seeds {
            self.add(value, seed);
        }
        for at in (0..values.len()).rev() {
            self.transpose(values[at], &values[at + 1..]);
        }
    }

    fn keep_precise(&mut self, adjoint: Value) {
        if self.is_precise {
            self.b.intrinsic(AnnotationOp::Precise, &[adjoint], Ty::VOID);
        }
    }

    fn primal(&self, value: Value) -> Value {
        self.primals[value.index()]
    }

    fn primals(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.primal(value)).collect()
    }

    fn ty(&self, value: Value) -> Ty {
        self.source.insts[value].ty
    }

    /// The results that begin the instructions after a construct, or the parameters of a loop's body.
    fn passed<'v>(&self, values: &'v [Value]) -> &'v [Value] {
        let is_passed = |value: &&Value| {
            matches!(self.source.insts[**value].op, Op::Result(..) | Op::LoopParam(..))
        };
        &values[..values.iter().take_while(is_passed).count()]
    }

    fn loop_body(&self, construct: Value) -> LoopBody<'a> {
        let source = self.source;
        let values = &source.regions[source.insts[construct].op.regions()[0]];
        let first_side = |test: Value| &source.regions[source.insts[test].op.regions()[0]];
        let leaves = |&value: &Value| {
            matches!(source.insts[value].op, Op::If(..))
                && first_side(value)
                    .last()
                    .is_some_and(|&last| source.insts[last].op == Op::Exit(construct))
        };
        let (&next, values) = values.split_last().expect("the loop is structured");
        let test = values.iter().position(leaves).unwrap_or(values.len() - 1);
        let (params, head) = values[..test].split_at(self.passed(values).len());
        LoopBody {
            params,
            head,
            is_done: source.insts[values[test]].args[0],
            exit: first_side(values[test]),
            tail: &values[test + 1..],
            nexts: &source.insts[next].args,
        }
    }
}

struct LoopBody<'a> {
    params: &'a [Value],
    head: &'a [Value],
    is_done: Value,
    /// Constants, then the `Exit`; nothing if the loop never ends.
    exit: &'a [Value],
    /// If there is any, the head has no derivatives.
    tail: &'a [Value],
    nexts: &'a [Value],
}
