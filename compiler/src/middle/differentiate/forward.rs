//! Forward mode: beside each active value, its tangent.

use super::Context;
use super::arithmetic::{tangent_variable, zero_tangent};
use super::linear::{is_structural, linearize};
use crate::base::{BinaryOp, Handle};
use crate::ir::{AnnotationOp, Builder, Function, FunctionId, Inst, Op, RegionId, Ty, Value};

struct Forward<'a, 'm> {
    b: Builder<'m>,
    context: &'a Context<'a>,
    /// By source value.
    primals: Vec<Value>,
    tangents: Vec<Option<Value>>,
}

/// The builder's function takes inputs and their tangents, and gives outputs and theirs.
pub(super) fn forward(b: Builder, context: &Context) -> FunctionId {
    let count = context.source.insts.len();
    let mut pass =
        Forward { b, context, primals: vec![Value(0); count], tangents: vec![None; count] };
    pass.region(Function::BODY);
    pass.b.finish()
}

impl Forward<'_, '_> {
    fn tangent(&mut self, value: Value) -> Value {
        let ty = self.context.source.insts[value].ty;
        self.tangents[value.index()].unwrap_or_else(|| zero_tangent(&mut self.b, ty))
    }

    fn region(&mut self, region: RegionId) {
        let source = self.context.source;
        // The tangents that a construct passes come after all its primals.
        let is_passed =
            |value: &Value| matches!(source.insts[*value].op, Op::Result(..) | Op::LoopParam(..));
        for run in source.regions[region].chunk_by(|a, b| is_passed(a) && is_passed(b)) {
            for &value in run {
                self.instruction(value);
            }
            if !is_passed(&run[0]) {
                continue;
            }
            let active = run.iter().filter(|&&value| self.context.activity.is_active(value));
            for (&value, position) in active.zip(run.len() as u32..) {
                let mut op = self.b.inst(self.primals[value.index()]).op.clone();
                if let Op::Result(_, index) | Op::LoopParam(_, index) = &mut op {
                    *index = position;
                }
                self.tangents[value.index()] = Some(self.b.emit(op, &[], source.insts[value].ty));
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        let (inst, activity) = (&self.context.source.insts[value], &self.context.activity);
        self.b.span = inst.span;
        let mut args: Vec<Value> = inst.args.iter().map(|arg| self.primals[arg.index()]).collect();
        let mut op = inst.op.clone();
        for (&arg, index) in inst.args.iter().zip(0..) {
            let is_passed = match op {
                Op::Exit(label) => activity.is_result_active(label, index),
                Op::Continue(label) => activity.is_param_active(label, index),
                Op::Loop(..) => activity.is_param_active(value, index),
                _ => false,
            };
            if is_passed {
                args.push(self.tangent(arg));
            }
        }
        match &mut op {
            Op::Exit(label)
            | Op::Continue(label)
            | Op::Result(label, _)
            | Op::LoopParam(label, _) => {
                *label = self.primals[label.index()];
            }
            Op::Return => {
                let halves = [args[0], self.tangent(inst.args[0])];
                args = vec![self.b.construct(self.b.function.result, &halves)];
            }
            precise if precise.is(AnnotationOp::Precise) => {
                if let Some(tangent) = self.tangents[inst.args[0].index()] {
                    self.b.intrinsic(AnnotationOp::Precise, &[tangent], Ty::VOID);
                }
            }
            Op::Call(callee) if activity.is_active(value) => {
                let args = [args[0], self.tangent(inst.args[0])];
                let both = self.b.call(self.context.customs[callee], &args);
                self.primals[value.index()] = self.b.field(both, 0);
                self.tangents[value.index()] = Some(self.b.field(both, 1));
                return;
            }
            Op::Call(callee) => *callee = *self.context.primals.get(callee).unwrap_or(callee),
            op => op.for_each_region_mut(|region| *region = self.b.new_region()),
        }
        let targets = op.regions();
        let primal = self.b.emit(op, &args, inst.ty);
        self.primals[value.index()] = primal;
        for (source, target) in inst.op.regions().into_iter().zip(targets) {
            let outer = std::mem::replace(&mut self.b.region, target);
            self.region(source);
            self.b.region = outer;
        }
        if activity.is_active(value) && !matches!(inst.op, Op::Result(..) | Op::LoopParam(..)) {
            self.tangents[value.index()] = Some(self.derive(inst, args, primal));
        }
    }

    fn derive(&mut self, inst: &Inst, mut args: Vec<Value>, primal: Value) -> Value {
        let moved = match inst.op {
            Op::Param(_) => return self.b.param(1),
            Op::Variable(_) => {
                let ty = self.b.pointee(primal);
                if self.b.module.holds_own_arithmetic(ty) {
                    return tangent_variable(&mut self.b, ty);
                }
                0..args.len()
            }
            Op::Store => 0..args.len(),
            Op::FieldAddress(_) | Op::ElementAddress | Op::Element => 0..1,
            Op::Select => 1..3,
            ref op if is_structural(op) => 0..args.len(),
            _ => return self.sum_of_maps(inst, &args, primal, inst.ty),
        };
        for at in moved {
            args[at] = self.tangent(inst.args[at]);
        }
        self.b.emit(inst.op.clone(), &args, inst.ty)
    }

    fn sum_of_maps(&mut self, inst: &Inst, args: &[Value], primal: Value, ty: Ty) -> Value {
        let mut sum = None;
        for (at, arg) in inst.args.iter().enumerate() {
            if let Some(tangent) = self.tangents[arg.index()] {
                let map = linearize(&mut self.b, self.context.partials, &inst.op, args, primal, at);
                let term = map.apply(&mut self.b, tangent, ty);
                sum = Some(sum.map_or(term, |sum| self.b.binary(BinaryOp::Add, sum, term)));
            }
        }
        sum.expect("an active value has an active argument")
    }
}
