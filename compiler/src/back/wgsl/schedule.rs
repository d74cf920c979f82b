//! Decides which values are written inside the expression that uses them, and which get a name.

use crate::base::Handle;
use crate::base::limits;
use crate::ir::{Function, Inst, IntrinsicClass, Module, Op, RegionId, Storage, Term, Value};

#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// It has no statement of its own. A variable is then declared by its first store.
    pub is_inline: bool,
    /// For a construct, how many jumps name it.
    pub uses: u32,
    /// WGSL evaluates it before the shader runs, and fails on an overflow.
    pub is_constant: bool,
    /// The first and the last instruction that reads it. This and the next two count instructions
    /// in the order of the text.
    first_user: Option<Value>,
    last_use: u32,
    /// Where its region ends, which also tells the regions apart.
    region_end: u32,
    /// How many effects come before the statement that evaluates it.
    epoch: u32,
    depth: u8,
    /// It is an address that is spelled out more than once.
    is_repeated: bool,
}

pub(super) fn plan(module: &Module, function: &Function) -> Vec<Plan> {
    let plans = vec![Plan::default(); function.insts.len()];
    let mut planner = Planner { module, function, plans, order: Vec::new(), clock: 0, epoch: 0 };
    planner.count(Function::BODY);
    while let Some(value) = planner.order.pop() {
        planner.place(value);
    }
    planner.plans
}

pub(super) fn has_effect(op: &Op) -> bool {
    match op {
        Op::Store | Op::Call(_) => true,
        Op::Intrinsic(intrinsic) => intrinsic.class() == IntrinsicClass::Effect,
        _ => op.is_construct(),
    }
}

struct Planner<'a> {
    module: &'a Module,
    function: &'a Function,
    plans: Vec<Plan>,
    order: Vec<Value>,
    clock: u32,
    epoch: u32,
}

impl Planner<'_> {
    fn count(&mut self, region: RegionId) {
        let values = &self.function.regions[region];
        for &value in values {
            let inst = &self.function.insts[value];
            self.order.push(value);
            self.clock += 1;
            let mut has_constant_args = true;
            for &arg in &inst.args {
                let plan = &mut self.plans[arg.index()];
                plan.first_user.get_or_insert(value);
                (plan.uses, plan.last_use) = (plan.uses + 1, self.clock);
                has_constant_args &= plan.is_constant;
            }
            self.plans[value.index()].epoch = self.epoch;
            self.plans[value.index()].is_constant = match inst.op {
                Op::Constant(constant) => self.module.terms.is_finite(constant),
                Op::Load => {
                    matches!(self.storage(inst), Some(Storage::SpecializationConstant { .. }))
                }
                Op::Construct | Op::Splat | Op::Swizzle { .. } | Op::Field(_) | Op::Element => {
                    has_constant_args
                }
                _ => false,
            };
            if let Op::Exit(construct) = inst.op {
                self.plans[construct.index()].uses += 1;
            }
            self.epoch += has_effect(&inst.op) as u32;
            if inst.op.is_construct() {
                inst.op.regions().into_iter().for_each(|inner| self.count(inner));
            }
        }
        self.clock += 1;
        values.iter().for_each(|value| self.plans[value.index()].region_end = self.clock);
    }

    /// Of the global that a load reads whole.
    fn storage(&self, load: &Inst) -> Option<Storage> {
        match self.function.insts[load.args[0]].op {
            Op::Global(id, _) => Some(self.module.globals[id].storage),
            _ => None,
        }
    }

    /// Its users have been placed.
    fn place(&mut self, value: Value) {
        let (inst, mut plan) = (&self.function.insts[value], self.plans[value.index()]);
        let Some(user) = plan.first_user else { return };
        let (user_inst, user) = (&self.function.insts[user], self.plans[user.index()]);
        let is_single = plan.uses == 1 && user.region_end == plan.region_end && !user.is_repeated;
        let fits = is_single && user.depth < limits::WGSL_EXPRESSION_DEPTH;
        plan.is_inline = match inst.op {
            Op::Variable(_) => user_inst.op == Op::Store && plan.last_use < user.region_end,
            Op::Param(_) | Op::Global(..) => true,
            Op::FieldAddress(_) | Op::ElementAddress => {
                plan.is_repeated = !is_single;
                true
            }
            Op::Constant(constant) => {
                let is_short = match self.module.terms[constant] {
                    Term::Composite(ty, _) => matches!(self.module.terms[ty], Term::Vector(..)),
                    _ => true,
                };
                // A table has a variable of its own.
                let is_table = user_inst.op == Op::Element;
                plan.is_constant && (is_short || is_table || plan.uses == 1)
            }
            Op::Load => match self.storage(inst) {
                Some(Storage::Input(_) | Storage::SpecializationConstant { .. }) => true,
                _ => fits && user.epoch == plan.epoch,
            },
            Op::Intrinsic(intrinsic) if intrinsic.class() == IntrinsicClass::Observing => {
                fits && user.epoch == plan.epoch
            }
            _ => fits && !has_effect(&inst.op),
        };
        if plan.is_inline {
            (plan.epoch, plan.depth) = (user.epoch, user.depth.saturating_add(1));
        }
        self.plans[value.index()] = plan;
    }
}
