//! The forward passes of reverse mode, and their tapes.

use std::mem;

use super::{Iteration, Reverse};
use crate::base::limits;
use crate::base::{BinaryOp, Handle, Name};
use crate::ir::{
    AutodiffOp, Function, Intrinsic, MathOp, Op, RegionId, StaticOp, Term, Ty, Unrolling, Value,
};
use crate::middle::differentiate::induction::LoopFacts;

impl Reverse<'_, '_> {
    pub(super) fn copy(&mut self, values: &[Value]) {
        for (at, &value) in values.iter().enumerate() {
            let inst = &self.source.insts[value];
            self.b.span = inst.span;
            let outputs = match inst.op {
                Op::Result(..) => continue,
                Op::Intrinsic(Intrinsic::Autodiff(
                    AutodiffOp::PreferStore
                    | AutodiffOp::PreferRecompute
                    | AutodiffOp::EndPreference,
                )) => continue,
                _ if inst.op.is_construct() => self.passed(&values[at + 1..]),
                _ if inst.ty == Ty::VOID => &[],
                _ => &values[at..=at],
            };
            let owner_depth = self.plan.owner_depths[value.index()];
            if let Some(owner_depth) = owner_depth
                && owner_depth < self.owner
            {
                for &output in outputs {
                    self.primals[output.index()] = self.recall(output, owner_depth);
                }
                continue;
            }
            self.run(value, outputs);
            if owner_depth == Some(self.owner) && self.depth > self.owner {
                for &output in outputs {
                    self.record(output, self.owner);
                }
            }
        }
    }

    fn run(&mut self, value: Value, outputs: &[Value]) {
        let inst = &self.source.insts[value];
        let mut op = inst.op.clone();
        match &mut op {
            Op::Loop(..) => return self.run_loop(value, outputs),
            Op::Exit(label) => *label = self.primal(*label),
            Op::Call(callee) => *callee = *self.context.primals.get(callee).unwrap_or(callee),
            op => op.for_each_region_mut(|region| *region = self.b.new_region()),
        }
        let targets = op.regions();
        self.primals[value.index()] = self.b.emit(op, &self.primals(&inst.args), inst.ty);
        if inst.op.is_construct() {
            for (source, target) in inst.op.regions().into_iter().zip(targets) {
                self.nested(target, |this| this.copy(&this.source.regions[source]));
            }
            self.take_results(value, outputs);
        }
    }

    /// Emits the code for a source region one level further in.
    pub(super) fn nested(&mut self, target: RegionId, emit: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.b.region, target);
        self.depth += 1;
        emit(self);
        self.depth -= 1;
        self.b.region = outer;
    }

    fn take_results(&mut self, construct: Value, results: &[Value]) {
        for (&result, index) in results.iter().zip(0..) {
            let op = Op::Result(self.primal(construct), index);
            self.primals[result.index()] = self.b.emit(op, &[], self.ty(result));
        }
    }

    /// The loop also counts its iterations. Where the backward pass will come to this very copy, it
    /// records what each iteration starts with.
    fn run_loop(&mut self, source: Value, results: &[Value]) {
        let (body, depth) = (self.loop_body(source), self.depth);
        let mut firsts = self.primals(&self.source.insts[source].args);
        firsts.push(self.b.uint(0));
        let (region, leave, stay) = (self.b.new_region(), self.b.new_region(), self.b.new_region());
        let starts = self.loops[&source]
            .starts
            .map(|starts| self.b.module.terms.integer(crate::base::Scalar::U32, starts as i64));
        let unrolling = starts.map_or(Unrolling::None, Unrolling::Bounded);
        let construct = self.b.emit(Op::Loop(region, unrolling), &firsts, Ty::VOID);
        self.primals[source.index()] = construct;
        let (bound, is_replay, span) =
            (self.loops[&source].unproven_bound(), self.owner > 0, self.b.span);
        self.nested(region, |this| {
            for (&param, index) in body.params.iter().zip(0..) {
                let op = Op::LoopParam(construct, index);
                this.primals[param.index()] = this.b.emit(op, &[], this.ty(param));
            }
            let op = Op::LoopParam(construct, body.params.len() as u32);
            let number = this.b.emit(op, &[], Ty::UINT);
            this.iterations.push(Iteration { construct: source, depth, number });
            if depth == this.owner && this.plan.has_activity[source.index()] {
                for &param in body.params {
                    this.record(param, depth);
                }
            }
            this.copy(body.head);
            let mut is_done = this.primal(body.is_done);
            // Past its bound a replay reads wrong values from the tapes, and might never end.
            if is_replay
                && !body.exit.is_empty()
                && let Some(bound) = bound
            {
                let bound = this.b.uint(bound);
                let is_last = this.b.binary(BinaryOp::GreaterEqual, number, bound);
                is_done = this.b.binary(BinaryOp::BitOr, is_done, is_last);
            }
            this.b.emit(Op::If(leave, stay), &[is_done], Ty::VOID);
            this.nested(leave, |this| this.copy(body.exit));
            if let Some(&exit) = this.b.function.regions[leave].last() {
                this.b.function.insts[exit].args.push(number);
            }
            this.copy(body.tail);
            let (mut nexts, one) = (this.primals(body.nexts), this.b.uint(1));
            nexts.push(this.b.binary(BinaryOp::Add, number, one));
            this.b.emit(Op::Continue(construct), &nexts, Ty::VOID);
            this.iterations.pop();
        });
        self.take_results(source, results);
        if !body.exit.is_empty() {
            let mut last = self.b.emit(Op::Result(construct, results.len() as u32), &[], Ty::UINT);
            // With a constant, the forward loop can go if its results are not needed.
            if let LoopFacts { starts: Some(starts), is_counted: true, .. } = self.loops[&source]
                && !body.tail.is_empty()
            {
                last = self.b.uint(starts - 1);
            }
            if !is_replay && let Some(bound) = bound {
                self.b.span = span;
                self.note_overrun(last, bound);
            }
            self.last_iterations.insert(source, last);
        }
    }

    fn record(&mut self, value: Value, owner_depth: u32) {
        if let Ok(address) = self.tape_entry(value, owner_depth) {
            self.b.store(address, self.primal(value));
        }
    }

    /// A value that no tape can hold is an error only if the derivative needs it.
    pub(super) fn recall(&mut self, value: Value, owner_depth: u32) -> Value {
        match self.tape_entry(value, owner_depth) {
            Ok(address) => self.b.load(address),
            Err((culprit, message)) => {
                let span = mem::replace(&mut self.b.span, self.source.insts[culprit].span);
                let message = self.b.module.terms.intern(Term::Text(message));
                let message = self.b.constant(message);
                let missing = self.b.intrinsic(StaticOp::Unavailable, &[message], self.ty(value));
                self.b.span = span;
                missing
            }
        }
    }

    /// A tape has an entry for each iteration of the loops between a value and the region that owns
    /// it. Fails with the loop that is at fault, and why.
    fn tape_entry(&mut self, value: Value, owner_depth: u32) -> Result<Value, (Value, Name)> {
        let (mut len, mut index) = (1u32, self.b.uint(0));
        for iteration in
            self.iterations.clone().into_iter().filter(|iteration| iteration.depth >= owner_depth)
        {
            let fault = |message| (iteration.construct, message);
            let starts =
                self.loops[&iteration.construct].starts.ok_or(fault(self.messages.no_bound))?;
            len = len
                .checked_mul(starts)
                .filter(|&len| len <= limits::TAPE_ENTRIES)
                .ok_or(fault(self.messages.too_long))?;
            let mut number = iteration.number;
            if let Some(bound) = self.loops[&iteration.construct].unproven_bound() {
                let bound = self.b.uint(bound);
                number = self.b.intrinsic(MathOp::Min, &[number, bound], Ty::UINT);
            }
            let starts = self.b.uint(starts);
            let outer = self.b.binary(BinaryOp::Multiply, index, starts);
            index = self.b.binary(BinaryOp::Add, outer, number);
        }
        let ty = self.b.module.terms.array(self.source.insts[value].ty, len);
        // At the start of the function it is cleared only once.
        let tape = *self.tapes.entry(value).or_insert_with(|| {
            let tape = self.b.inside(Function::BODY, |b| b.variable(Name::EMPTY, ty));
            self.b.function.regions[Function::BODY].rotate_right(1);
            tape
        });
        Ok(self.b.element_address(tape, index))
    }
}
