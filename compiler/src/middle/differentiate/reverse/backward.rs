//! The backward pass of reverse mode.

use super::{Adjoint, Iteration, Reverse};
use crate::base::{BinaryOp, Handle};
use crate::ir::{Inst, Op, Term, Ty, Unrolling, Value};
use crate::middle::differentiate::arithmetic::{accumulate, tangent_variable, zero_tangent};
use crate::middle::differentiate::linear::linearize;

impl Reverse<'_, '_> {
    pub(super) fn declare_adjoints(&mut self, values: &[Value]) {
        for &value in values.iter().filter(|&&value| self.context.activity.is_active(value)) {
            let inst = &self.source.insts[value];
            let ty = match inst.op {
                Op::Field(_) if self.is_field_of_whole(inst) => inst.ty,
                Op::Field(_)
                | Op::Element
                | Op::FieldAddress(_)
                | Op::ElementAddress
                | Op::Store => continue,
                _ => self.b.module.terms.pointee(inst.ty).unwrap_or(inst.ty),
            };
            let (variable, loop_depth) = (tangent_variable(&mut self.b, ty), self.iterations.len());
            self.adjoints[value.index()] = Some(Adjoint { variable, is_used: false, loop_depth });
        }
    }

    /// Whether the instruction reads a field of a struct with its own `dzero` or `dadd`. Such a field
    /// has an adjoint to itself, since only that `dadd` may add to the struct's.
    fn is_field_of_whole(&self, inst: &Inst) -> bool {
        matches!(inst.op, Op::Field(_))
            && self.b.module.is_differentiated_whole(self.ty(inst.args[0]))
    }

    /// If an address leads into such a struct: the address of the nearest one, a new variable that
    /// holds its zero, and the same place in that variable.
    fn place_in_zero(&mut self, address: Value) -> Option<[Value; 3]> {
        let inst = &self.source.insts[address];
        if !matches!(inst.op, Op::FieldAddress(_) | Op::ElementAddress) {
            return None;
        }
        let outer = self.b.module.terms.pointee(self.ty(inst.args[0]))?;
        let [whole, zero, place] = if self.b.module.is_differentiated_whole(outer) {
            let zero = tangent_variable(&mut self.b, outer);
            [inst.args[0], zero, zero]
        } else {
            self.place_in_zero(inst.args[0])?
        };
        let place = match inst.op {
            Op::FieldAddress(index) => self.b.field_address(place, index),
            _ => self.b.element_address(place, self.primal(inst.args[1])),
        };
        Some([whole, zero, place])
    }

    /// Where to add to the adjoint of an active value, or of what an active address points to. That
    /// of a part lies inside that of the whole.
    fn adjoint_address(&mut self, value: Value) -> Value {
        let inst = &self.source.insts[value];
        match inst.op {
            Op::Field(index) | Op::FieldAddress(index) if !self.is_field_of_whole(inst) => {
                let whole = self.adjoint_address(inst.args[0]);
                self.b.field_address(whole, index)
            }
            Op::Element | Op::ElementAddress => {
                let whole = self.adjoint_address(inst.args[0]);
                self.b.element_address(whole, self.primal(inst.args[1]))
            }
            _ => {
                let adjoint = self.adjoints[value.index()].as_mut().expect("it is active");
                adjoint.is_used = true;
                adjoint.variable
            }
        }
    }

    /// `None` if it is zero, because the value reaches no output.
    pub(super) fn adjoint(&mut self, value: Value) -> Option<Value> {
        let adjoint = self.adjoints[value.index()]?;
        if adjoint.is_used { Some(self.b.load(adjoint.variable)) } else { None }
    }

    pub(super) fn add(&mut self, value: Value, amount: Value) {
        self.add_with(value, |_| amount);
    }

    fn add_with(&mut self, value: Value, amount: impl FnOnce(&mut Self) -> Value) {
        if !self.context.activity.is_active(value) {
            return;
        }
        let amount = amount(self);
        self.keep_precise(amount);
        if let Some([whole, zero, place]) = self.place_in_zero(value) {
            self.b.store(place, amount);
            let amount = self.b.load(zero);
            return self.add(whole, amount);
        }
        // The simplifier cannot drop `0.0 + x`, so a first term is stored and not added.
        let is_first_term = self.adjoints[value.index()]
            .is_some_and(|adjoint| !adjoint.is_used && adjoint.loop_depth == self.iterations.len());
        let address = self.adjoint_address(value);
        if is_first_term && self.b.module.terms.scalar_of(self.b.ty(amount)).is_some() {
            self.b.store(address, amount);
        } else {
            accumulate(&mut self.b, address, amount);
        }
    }

    /// `after` are the instructions that follow in its region.
    pub(super) fn transpose(&mut self, value: Value, after: &[Value]) {
        let inst = &self.source.insts[value];
        self.b.span = inst.span;
        match inst.op {
            Op::If(..) | Op::Switch(_) | Op::Loop(..) if self.plan.has_activity[value.index()] => {
                let seeds: Vec<_> =
                    self.passed(after).iter().map(|&result| self.adjoint(result)).collect();
                match inst.op {
                    Op::Loop(..) => self.transpose_loop(value, &seeds),
                    _ => self.transpose_branch(inst, &seeds),
                }
            }
            _ if !self.context.activity.is_active(value) => {}
            Op::Param(_) | Op::Variable(_) | Op::Result(..) => {}
            Op::Store => {
                let address = self.adjoint_address(inst.args[0]);
                let (adjoint, ty) = (self.b.load(address), self.ty(inst.args[1]));
                let zero = match self.place_in_zero(inst.args[0]) {
                    Some([_, _, place]) => self.b.load(place),
                    None => zero_tangent(&mut self.b, ty),
                };
                self.b.store(address, zero);
                self.add(inst.args[1], adjoint);
            }
            Op::Call(callee) => {
                let adjoint =
                    self.adjoint(value).unwrap_or_else(|| zero_tangent(&mut self.b, inst.ty));
                self.keep_precise(adjoint);
                // A custom derivative may add to a buffer of gradients.
                let args = [self.primal(inst.args[0]), self.unless_overrun(adjoint)];
                let inputs = self.b.call(self.context.customs[&callee], &args);
                self.add(inst.args[0], inputs);
            }
            _ => {
                if let Some(adjoint) = self.adjoint(value) {
                    self.transpose_operation(value, inst, adjoint);
                }
            }
        }
    }

    fn transpose_operation(&mut self, value: Value, inst: &Inst, adjoint: Value) {
        let args = &inst.args;
        match inst.op {
            Op::Load => self.add(args[0], adjoint),
            Op::Field(index) => {
                let whole = self.ty(args[0]);
                let whole = tangent_variable(&mut self.b, whole);
                let field = self.b.field_address(whole, index);
                self.b.store(field, adjoint);
                self.add_with(args[0], |this| this.b.load(whole));
            }
            Op::Splat => self.transpose_splat(args[0], adjoint),
            Op::Construct => self.transpose_construct(args, adjoint),
            Op::Swizzle { lanes, len } => {
                let vector = self.adjoint_address(args[0]);
                for (&lane, index) in lanes[..len as usize].iter().zip(0..) {
                    let (address, part) =
                        (self.b.part_address(vector, lane as u32), self.b.part(adjoint, index));
                    accumulate(&mut self.b, address, part);
                }
            }
            Op::Select => {
                let (condition, zero) = (self.primal(args[0]), zero_tangent(&mut self.b, inst.ty));
                self.add_with(args[1], |this| this.b.select(condition, adjoint, zero));
                self.add_with(args[2], |this| this.b.select(condition, zero, adjoint));
            }
            _ => {
                let (primals, result) = (self.primals(args), self.primal(value));
                for (at, &arg) in args.iter().enumerate() {
                    self.add_with(arg, |this| {
                        let (rules, ty) = (this.context.partials, this.ty(arg));
                        let map = linearize(&mut this.b, rules, &inst.op, &primals, result, at);
                        map.transpose(&mut this.b, adjoint, ty)
                    });
                }
            }
        }
    }

    fn transpose_splat(&mut self, element: Value, adjoint: Value) {
        if self.b.ty(adjoint) == self.ty(element) {
            return self.add(element, adjoint);
        }
        for part in self.b.parts(adjoint) {
            self.transpose_splat(element, part);
        }
    }

    fn transpose_construct(&mut self, args: &[Value], adjoint: Value) {
        let is_vector = matches!(self.b.module.terms[self.b.ty(adjoint)], Term::Vector(..));
        let mut at = 0;
        for &arg in args {
            let ty = self.ty(arg);
            let lanes = if is_vector { self.b.module.terms.element_count(ty) } else { None };
            self.add_with(arg, |this| match lanes {
                Some(len) => {
                    let lanes =
                        [0, 1, 2, 3].map(|lane| if lane < len { (at + lane) as u8 } else { 0 });
                    this.b.emit(Op::Swizzle { lanes, len: len as u8 }, &[adjoint], ty)
                }
                None => this.b.part(adjoint, at),
            });
            at += lanes.unwrap_or(1);
        }
    }

    fn transpose_branch(&mut self, inst: &Inst, seeds: &[Option<Value>]) {
        let mut op = inst.op.clone();
        op.for_each_region_mut(|region| *region = self.b.new_region());
        let targets = op.regions();
        self.b.emit(op, &[self.primal(inst.args[0])], Ty::VOID);
        for (source, target) in inst.op.regions().into_iter().zip(targets) {
            let (&last, code) =
                self.source.regions[source].split_last().expect("a branch has an end");
            if let Inst { op: Op::Exit(_), args, .. } = &self.source.insts[last] {
                let seeds: Vec<_> =
                    args.iter().zip(seeds).filter_map(|(&arg, &seed)| Some((arg, seed?))).collect();
                self.nested(target, |this| this.sweep(code, &seeds));
            }
        }
    }

    /// Goes from the last iteration to the first. The adjoints of the results enter the last, and
    /// those of an iteration's parameters enter the one before. Where the test comes first, the last
    /// iteration only hands its parameters on, and is skipped.
    fn transpose_loop(&mut self, source: Value, seeds: &[Option<Value>]) {
        let (body, depth, activity) = (self.loop_body(source), self.depth, &self.context.activity);
        let Some(&exit) = body.exit.last() else { return };
        let firsts = &self.source.insts[source].args;
        let results = self.source.insts[exit].args.iter().zip(seeds);
        let carried = (0..body.params.len()).filter(|&at| activity.is_active(body.params[at]));
        let carried: Vec<_> = carried
            .map(|at| (at, tangent_variable(&mut self.b, self.source.insts[body.params[at]].ty)))
            .collect();
        let (tests_first, mut leaving) = (!body.tail.is_empty(), Vec::new());
        for (arg, seed) in results.filter_map(|(&arg, &seed)| Some((arg, seed?))) {
            match carried.iter().find(|&&(at, _)| body.params[at] == arg) {
                _ if !tests_first => leaving.push((arg, self.b.spill(seed))),
                Some(&(_, variable)) => accumulate(&mut self.b, variable, seed),
                None => self.add(arg, seed),
            }
        }
        let counter = self.b.spill(self.last_iterations[&source]);
        let region = self.b.new_region();
        let Op::Loop(_, unrolling @ (Unrolling::None | Unrolling::Bounded(_))) =
            self.b.inst(self.primal(source)).op
        else {
            unreachable!("the copy is a loop");
        };
        let construct = self.b.emit(Op::Loop(region, unrolling), &[], Ty::VOID);
        self.nested(region, |this| {
            if tests_first {
                this.count_down(counter, construct);
            }
            let number = this.b.load(counter);
            this.iterations.push(Iteration { construct: source, depth, number });
            for (at, &param) in body.params.iter().enumerate() {
                this.primals[param.index()] = match this.loops[&source].steps[at] {
                    Some(step) => this.counter_value(firsts[at], step, number),
                    None => this.recall(param, depth),
                };
            }
            this.declare_adjoints(body.params);
            let nexts = carried.iter().map(|&(at, variable)| (body.nexts[at], variable));
            let seeds = leaving.iter().copied().chain(nexts).map(|(arg, variable)| {
                let (seed, ty) = (this.b.load(variable), this.b.pointee(variable));
                let zero = zero_tangent(&mut this.b, ty);
                this.b.store(variable, zero);
                (arg, seed)
            });
            let seeds: Vec<_> = seeds.collect();
            this.sweep(&[body.head, body.tail].concat(), &seeds);
            for &(at, variable) in &carried {
                if let Some(adjoint) = this.adjoint(body.params[at]) {
                    this.b.store(variable, adjoint);
                }
            }
            if !tests_first {
                this.count_down(counter, construct);
            }
            this.iterations.pop();
        });
        for (at, variable) in carried {
            self.add_with(firsts[at], |this| this.b.load(variable));
        }
    }

    /// Leaves the loop at zero.
    fn count_down(&mut self, counter: Value, construct: Value) {
        let (number, zero, one) = (self.b.load(counter), self.b.uint(0), self.b.uint(1));
        let is_first = self.b.binary(BinaryOp::Equal, number, zero);
        self.b.if_else(is_first, |b| b.exit(construct, &[]), |_| {});
        let earlier = self.b.binary(BinaryOp::Subtract, number, one);
        self.b.store(counter, earlier);
    }

    /// A parameter that goes by a constant step needs no tape.
    fn counter_value(&mut self, first: Value, step: Ty, number: Value) -> Value {
        let step = self.b.constant(step);
        let number = self.b.emit(Op::Convert, &[number], self.b.ty(step));
        let distance = self.b.binary(BinaryOp::Multiply, number, step);
        self.b.binary(BinaryOp::Add, self.primal(first), distance)
    }
}
