//! Activity analysis: which values of a flattened function have a derivative that may not be zero.
//!
//! It is a forward dataflow analysis, repeated until nothing changes.

use super::linear::is_differentiable;
use crate::base::{Handle, Set};
use crate::ir::{Function, FunctionId, Module, Op, Value};

pub(super) struct Activity {
    /// By value. An address is active if its variable is, and so is a store to it.
    values: Vec<bool>,
    /// By construct and index.
    results: Set<(Value, u32)>,
    params: Set<(Value, u32)>,
}

impl Activity {
    /// `is_source` answers for opaque functions: whether a call is active whatever its inputs.
    pub fn of(
        module: &Module,
        function: &Function,
        is_source: &dyn Fn(FunctionId) -> Option<bool>,
    ) -> Self {
        let values = vec![false; function.insts.len()];
        let mut this = Self { values, results: Set::default(), params: Set::default() };
        let order = function.values_in(Function::BODY);
        let mut changed = true;
        while changed {
            changed = false;
            for &value in &order {
                changed |= this.visit(module, function, value, is_source);
            }
        }
        this
    }

    /// Gives whether something changed that an earlier instruction may depend on.
    fn visit(
        &mut self,
        module: &Module,
        function: &Function,
        value: Value,
        is_source: &dyn Fn(FunctionId) -> Option<bool>,
    ) -> bool {
        let inst = &function.insts[value];
        let any_arg = inst.args.iter().any(|&arg| self.is_active(arg));
        let mut changed = false;
        let carries = || module.carries_derivative(inst.ty);
        let is_active = match inst.op {
            Op::Exit(label) | Op::Continue(label) => {
                let is_exit = matches!(inst.op, Op::Exit(_));
                return self.pass(label, &inst.args, is_exit) && !is_exit;
            }
            Op::Loop(..) => {
                self.pass(value, &inst.args, false);
                return false;
            }
            Op::Variable(_) => return false,
            Op::Store => {
                if any_arg && let Some(variable) = function.variable_of(inst.args[0]) {
                    changed = !std::mem::replace(&mut self.values[variable.index()], true);
                    true
                } else {
                    false
                }
            }
            Op::FieldAddress(_) | Op::ElementAddress => any_arg,
            Op::Param(_) => carries(),
            Op::Result(label, index) => self.is_result_active(label, index),
            Op::LoopParam(label, index) => self.is_param_active(label, index),
            Op::Call(callee) => is_source(callee).is_some_and(|is_source| is_source || any_arg),
            ref op => any_arg && is_differentiable(op) && carries(),
        };
        self.values[value.index()] = is_active;
        changed
    }

    fn pass(&mut self, construct: Value, args: &[Value], is_exit: bool) -> bool {
        let set = if is_exit { &mut self.results } else { &mut self.params };
        let mut changed = false;
        for (arg, index) in args.iter().zip(0..) {
            changed |= self.values[arg.index()] && set.insert((construct, index));
        }
        changed
    }

    pub fn is_active(&self, value: Value) -> bool {
        self.values[value.index()]
    }

    pub fn is_result_active(&self, construct: Value, index: u32) -> bool {
        self.results.contains(&(construct, index))
    }

    pub fn is_param_active(&self, construct: Value, index: u32) -> bool {
        self.params.contains(&(construct, index))
    }
}
