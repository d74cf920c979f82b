//! Induction variable analysis: the counters of loops, and the bounds that they give.

use crate::base::{BinaryOp, Set};
use crate::ir::{Function, Module, Op, RegionId, Term, Ty, Unrolling, Value};

/// The longest loop whose bound is found by counting.
const COUNTED: u32 = 1 << 16;

pub(super) struct LoopFacts {
    /// How often the body can start.
    pub starts: Option<u32>,
    /// A test ends the loop at just that start, unless another has done so before.
    pub is_counted: bool,
    /// Nothing but that test leaves the loop.
    is_exact: bool,
    /// The argument of `[MaxIters]`.
    pub declared: Option<u32>,
    /// By parameter: the constant that each iteration adds to an integer.
    pub steps: Vec<Option<Ty>>,
}

impl LoopFacts {
    pub fn of(module: &mut Module, function: &Function, construct: Value) -> Self {
        let inst = &function.insts[construct];
        let Op::Loop(body, unrolling) = inst.op else { unreachable!("the construct is a loop") };
        let mut continues = Vec::new();
        function.walk(body, &mut |value, inst| {
            if inst.op == Op::Continue(construct) {
                continues.push(value);
            }
        });
        let mut steps = Vec::new();
        for index in 0..inst.args.len() {
            let mut all = continues.iter().map(|&jump| function.insts[jump].args[index]);
            let mut step = |next| match offset(module, function, next, construct) {
                Some((param, amount)) if param == index => Some(amount),
                _ => None,
            };
            let first = all.next().and_then(&mut step);
            let is_constant = first.is_some() && all.all(|next| step(next) == first);
            steps.push(if is_constant { first } else { None });
        }
        let declared = match unrolling {
            Unrolling::Bounded(count) => {
                module.terms.as_integer(count).map(|bound| bound.clamp(0, 1 << 30) as u32)
            }
            _ => None,
        };
        let tests = function.regions[body].iter();
        let tests = tests.take_while(|&&value| !may_continue(function, value, construct));
        let counted =
            tests.filter_map(|&test| count(module, function, construct, test, &steps)).min();
        Self {
            // The test that ends a `for` loop starts the body once more.
            starts: counted.or(declared.map(|bound| bound + 1)),
            is_counted: counted.is_some(),
            is_exact: counted.is_some() && count_ways_out(function, construct, body) == 1,
            declared,
            steps,
        }
    }

    /// The number of the body's last start, counted from zero, if it is always the same.
    pub fn exact_last(&self) -> Option<u32> {
        if self.is_exact { Some(self.starts? - 1) } else { None }
    }

    /// The declared bound, if nothing else bounds the loop.
    pub fn unproven_bound(&self) -> Option<u32> {
        if self.is_counted { None } else { self.declared }
    }
}

/// Counts the jumps that leave a loop.
fn count_ways_out(function: &Function, construct: Value, body: RegionId) -> usize {
    let inside = Set::from_iter(function.values_in(body));
    let leaves = |value: &&Value| match function.insts[**value].op {
        Op::Exit(label) => !inside.contains(&label),
        Op::Continue(label) => label != construct && !inside.contains(&label),
        Op::Return | Op::Discard => true,
        _ => false,
    };
    inside.iter().filter(leaves).count()
}

fn may_continue(function: &Function, value: Value, construct: Value) -> bool {
    let mut found = false;
    for region in function.insts[value].op.regions() {
        function.walk(region, &mut |_, inst| found |= inst.op == Op::Continue(construct));
    }
    found
}

/// Reads an integer as a parameter of the loop plus a constant.
fn offset(
    module: &mut Module,
    function: &Function,
    value: Value,
    construct: Value,
) -> Option<(usize, Ty)> {
    let inst = &function.insts[value];
    let Term::Scalar(scalar) = module.terms[inst.ty] else { return None };
    let (param, amount) = match inst.op {
        _ if !scalar.is_integer() => return None,
        Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)) => {
            let amount = module.terms.as_integer(function.constant(inst.args[1])?)?;
            (inst.args[0], if op == BinaryOp::Add { amount } else { amount.wrapping_neg() })
        }
        _ => (value, 0),
    };
    match function.insts[param].op {
        Op::LoopParam(label, index) if label == construct => {
            Some((index as usize, module.terms.integer(scalar, amount)))
        }
        _ => None,
    }
}

/// How often the body starts, if `test` leaves the loop by comparing a counter with a constant.
fn count(
    module: &mut Module,
    function: &Function,
    construct: Value,
    test: Value,
    steps: &[Option<Ty>],
) -> Option<u32> {
    let Op::If(then, otherwise) = function.insts[test].op else { return None };
    let leaves = |region: RegionId| {
        function.regions[region].last().is_some_and(|&last| match function.insts[last].op {
            Op::Exit(label) => label != test,
            ref op => *op == Op::Return,
        })
    };
    let leaves_on = if leaves(then) {
        1
    } else if leaves(otherwise) {
        0
    } else {
        return None;
    };
    let condition = &function.insts[function.insts[test].args[0]];
    let Op::Binary(comparison) = condition.op else { return None };
    let constant = |module: &Module, value| module.terms.as_integer(function.constant(value)?);
    let side = constant(module, condition.args[0]).is_some() as usize;
    let limit = constant(module, condition.args[1 - side])?;
    let (index, shift) = offset(module, function, condition.args[side], construct)?;
    let Term::Number(scalar, step) = module.terms[steps[index]?] else { return None };
    let first = constant(module, function.insts[construct].args[index])?;
    let first = first.wrapping_add(module.terms.as_integer(shift)?);
    (1..=COUNTED).find(|&starts| {
        let counter =
            scalar.wrap(first.wrapping_add((step as i64).wrapping_mul(starts as i64 - 1)));
        let (left, right) = if side == 0 { (counter, limit) } else { (limit, counter) };
        comparison.on_integers(scalar, left, right) == Some(leaves_on)
    })
}
