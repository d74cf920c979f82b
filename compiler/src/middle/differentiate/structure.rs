//! Gives every construct one way out, so that it can be run backwards.
//!
//! A jump becomes a code and values that each construct on the way passes as results, and the code
//! that it skips goes under a test of that code. Afterwards there is no `Block`; a branch ends by
//! exiting its own construct, or never ends; the function ends with its only `Return`; and the body
//! of a loop ends with its only `Continue`. Just before that stands an `If` whose first side is the
//! loop's only `Exit`; where nothing else leaves a `for` or `while` loop, its test stays at the start.

use std::mem;

use super::induction::LoopFacts;
use crate::base::{BinaryOp, Handle, Map, UnaryOp};
use crate::ir::{Builder, Function, Module, Op, RegionId, Ty, Unrolling, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Return,
    Exit(Value),
    Continue(Value),
}

/// The ways in which some code can end.
#[derive(Clone)]
struct Outcome {
    /// Which jump was taken, if there are several.
    code: Option<Value>,
    jumps: Vec<(Target, Vec<Value>)>,
}

/// Where to go on in the source, and what reaching the end of that region means.
#[derive(Clone, Copy)]
struct Rest {
    region: RegionId,
    start: usize,
    end: Target,
}

#[derive(Clone, Copy, Default)]
struct Jumps {
    exits: u32,
    /// An exit comes from inside a loop.
    leave_loop: bool,
    /// A jump from inside goes further out.
    escape: bool,
}

#[derive(Clone, Copy)]
struct LeadingTest {
    /// The position of its `If` in the loop's body.
    position: usize,
    exit: Value,
    leaves_on: bool,
}

struct Structure<'a> {
    b: Builder<'a>,
    source: &'a Function,
    /// By source value.
    values: Vec<Value>,
    jumps: Vec<Jumps>,
    /// By source construct.
    results: Map<Value, Vec<Value>>,
    /// The code after a construct with a single exit goes where that exit is, and needs no test.
    continuations: Map<Value, Rest>,
    loops: Map<Value, LoopFacts>,
}

/// Gives a copy of the function in that shape, and the facts of each of its loops.
pub(super) fn structure(
    module: &mut Module,
    source: &Function,
) -> (Function, Map<Value, LoopFacts>) {
    let function = Function::new(source.symbol, source.params.clone(), source.result);
    let mut pass = Structure {
        b: Builder::new(module, function),
        source,
        values: vec![Value(0); source.insts.len()],
        jumps: vec![Jumps::default(); source.insts.len()],
        results: Map::default(),
        continuations: Map::default(),
        loops: Map::default(),
    };
    pass.count_jumps(Function::BODY, &mut Vec::new());
    let outcome = pass.sequence(Rest { region: Function::BODY, start: 0, end: Target::Return });
    if let Some((_, values)) = outcome.jumps.first() {
        pass.b.emit(Op::Return, values, Ty::VOID);
    }
    (pass.b.function, pass.loops)
}

impl Outcome {
    const NEVER: Outcome = Outcome { code: None, jumps: Vec::new() };

    fn take(&mut self, target: Target) -> Option<Vec<Value>> {
        let at = self.jumps.iter().position(|&(own, _)| own == target)?;
        let (_, values) = self.jumps.remove(at);
        Some(values)
    }
}

impl Structure<'_> {
    fn count_jumps(&mut self, region: RegionId, enclosing: &mut Vec<Value>) {
        let values = &self.source.regions[region];
        for &value in values {
            enclosing.push(value);
            for inner in self.source.insts[value].op.regions() {
                self.count_jumps(inner, enclosing);
            }
            enclosing.pop();
        }
        let (label, is_exit) = match values.last().map(|&last| &self.source.insts[last].op) {
            Some(&Op::Exit(label)) => (Some(label), true),
            Some(&Op::Continue(label)) => (Some(label), false),
            Some(Op::Return) => (None, false),
            Some(Op::Discard | Op::Unreachable) => return,
            _ => (enclosing.last().copied(), true),
        };
        let mut leaves_loop = false;
        for &construct in enclosing.iter().rev() {
            leaves_loop |= matches!(self.source.insts[construct].op, Op::Loop(..));
            let jumps = &mut self.jumps[construct.index()];
            if Some(construct) == label {
                jumps.exits += is_exit as u32;
                jumps.leave_loop |= leaves_loop;
                break;
            }
            jumps.escape = true;
        }
    }

    fn code(&mut self, target: Target) -> Value {
        self.b.uint(match target {
            Target::Return => 0,
            Target::Exit(label) => 2 * label.0 + 1,
            Target::Continue(label) => 2 * label.0 + 2,
        })
    }

    fn has_taken(&mut self, outcome: &Outcome, target: Target) -> Value {
        let code = self.code(target);
        self.b.binary(BinaryOp::Equal, outcome.code.expect("there are several jumps"), code)
    }

    fn sequence(&mut self, rest: Rest) -> Outcome {
        for (at, &value) in self.source.regions[rest.region].iter().enumerate().skip(rest.start) {
            let inst = &self.source.insts[value];
            self.b.span = inst.span;
            let args = self.args(value);
            match inst.op {
                Op::Exit(label) => return self.jump(Target::Exit(label), args),
                Op::Continue(label) => return self.jump(Target::Continue(label), args),
                Op::Return => return self.jump(Target::Return, args),
                Op::Discard | Op::Unreachable => {
                    self.b.emit(inst.op.clone(), &args, Ty::VOID);
                    return Outcome::NEVER;
                }
                _ if inst.op.is_construct() => {
                    let rest = Rest { start: at + 1, ..rest };
                    if let Some(outcome) = self.construct_then(value, args, rest) {
                        return outcome;
                    }
                }
                _ => self.copy_operation(value, args),
            }
        }
        self.jump(rest.end, Vec::new())
    }

    fn args(&self, value: Value) -> Vec<Value> {
        self.source.insts[value].args.iter().map(|arg| self.values[arg.index()]).collect()
    }

    fn copy_operation(&mut self, value: Value, args: Vec<Value>) {
        let inst = &self.source.insts[value];
        self.b.span = inst.span;
        self.values[value.index()] = match inst.op {
            Op::Result(label, index) => self.results[&label][index as usize],
            Op::LoopParam(label, index) => {
                self.b.emit(Op::LoopParam(self.values[label.index()], index), &args, inst.ty)
            }
            _ => self.b.emit(inst.op.clone(), &args, inst.ty),
        };
    }

    fn jump(&mut self, target: Target, args: Vec<Value>) -> Outcome {
        if let Target::Exit(label) = target
            && let Some(rest) = self.continuations.remove(&label)
        {
            self.results.insert(label, args);
            return self.sequence(rest);
        }
        Outcome { code: None, jumps: vec![(target, args)] }
    }

    /// `None` if the rest simply follows the construct, and is still to be copied.
    fn construct_then(
        &mut self,
        construct: Value,
        args: Vec<Value>,
        rest: Rest,
    ) -> Option<Outcome> {
        let jumps = self.jumps[construct.index()];
        if jumps.escape && jumps.exits == 1 && !jumps.leave_loop {
            self.continuations.insert(construct, rest);
        }
        let own = Target::Exit(construct);
        let start = |region| Rest { region, start: 0, end: own };
        let mut outcome = match self.source.insts[construct].op {
            Op::Block(body) => self.sequence(start(body)),
            Op::Loop(body, _) => self.copy_loop(construct, body, args),
            ref op => {
                let sources = op.regions();
                self.branch(op.clone(), args[0], &mut |this, side| {
                    this.sequence(start(sources[side]))
                })
            }
        };
        let Some(results) = outcome.take(own) else { return Some(outcome) };
        self.results.insert(construct, results);
        if outcome.jumps.is_empty() {
            return None;
        }
        let goes_on = self.has_taken(&outcome, own);
        let sides = &mut |this: &mut Self, side| {
            if side == 0 { this.sequence(rest) } else { outcome.clone() }
        };
        Some(self.branch(Op::If(Function::BODY, Function::BODY), goes_on, sides))
    }

    /// Emits an `If` or a `Switch` with new regions, which `side` fills.
    fn branch(
        &mut self,
        mut op: Op,
        selector: Value,
        side: &mut dyn FnMut(&mut Self, usize) -> Outcome,
    ) -> Outcome {
        op.for_each_region_mut(|region| *region = self.b.new_region());
        let regions = op.regions();
        let construct = self.b.emit(op, &[selector], Ty::VOID);
        let outer = self.b.region;
        let mut sides = Vec::new();
        for (index, region) in regions.into_iter().enumerate() {
            self.b.region = region;
            sides.push((region, side(self, index)));
        }
        self.b.region = outer;
        self.join(construct, sides)
    }

    /// Exits the construct from each region, and adds its results.
    fn join(&mut self, construct: Value, sides: Vec<(RegionId, Outcome)>) -> Outcome {
        let mut all: Vec<(Target, Vec<Ty>)> = Vec::new();
        for (target, values) in sides.iter().flat_map(|(_, outcome)| &outcome.jumps) {
            if !all.iter().any(|(known, _)| known == target) {
                all.push((*target, values.iter().map(|&value| self.b.ty(value)).collect()));
            }
        }
        if all.is_empty() {
            self.b.emit(Op::Unreachable, &[], Ty::VOID);
            return Outcome::NEVER;
        }
        for (region, mut outcome) in
            sides.into_iter().filter(|(_, outcome)| !outcome.jumps.is_empty())
        {
            let outer = mem::replace(&mut self.b.region, region);
            let mut args = Vec::new();
            if all.len() > 1 {
                args.push(match outcome.jumps[..] {
                    [(only, _)] => self.code(only),
                    _ => outcome.code.expect("there are several jumps"),
                });
            }
            for (target, types) in &all {
                let unused = |this: &mut Self| types.iter().map(|&ty| this.b.zero(ty)).collect();
                args.extend(outcome.take(*target).unwrap_or_else(|| unused(self)));
            }
            self.b.exit(construct, &args);
            self.b.region = outer;
        }
        let mut count = 0;
        let mut result = |ty| {
            count += 1;
            self.b.emit(Op::Result(construct, count - 1), &[], ty)
        };
        let code = if all.len() > 1 { Some(result(Ty::UINT)) } else { None };
        let jumps = all
            .into_iter()
            .map(|(target, types)| (target, types.into_iter().map(&mut result).collect()));
        Outcome { code, jumps: jumps.collect() }
    }

    fn copy_loop(&mut self, source: Value, body: RegionId, firsts: Vec<Value>) -> Outcome {
        let region = self.b.new_region();
        let construct = self.b.emit(Op::Loop(region, Unrolling::None), &firsts, Ty::VOID);
        self.values[source.index()] = construct;
        self.loops.insert(construct, LoopFacts::of(self.b.module, self.source, source));
        let outer = mem::replace(&mut self.b.region, region);
        let again = Target::Continue(source);
        let (leave, stay) = (self.b.new_region(), self.b.new_region());
        let test = self.leading_test(source, body);
        let early = test.map(|test| self.copy_test(source, body, test, Op::If(leave, stay)));
        let start = test.map_or(0, |test| test.position + 1);
        let mut outcome = self.sequence(Rest { region: body, start, end: again });
        let nexts = outcome.take(again).expect("a loop that cannot continue has become a block");
        if early.is_none() {
            let is_done = if outcome.jumps.is_empty() {
                self.b.bool(false)
            } else {
                let goes_on = self.has_taken(&outcome, again);
                self.b.unary(UnaryOp::Not, goes_on)
            };
            self.b.emit(Op::If(leave, stay), &[is_done], Ty::VOID);
        }
        self.b.emit(Op::Continue(construct), &nexts, Ty::VOID);
        self.b.region = outer;
        self.join(construct, vec![(leave, early.unwrap_or(outcome))])
    }

    /// The only way out of a loop, if nothing before it can have a derivative or an effect.
    fn leading_test(&self, construct: Value, body: RegionId) -> Option<LeadingTest> {
        let (source, jumps) = (self.source, self.jumps[construct.index()]);
        let position = source.regions[body].iter().position(|&value| {
            let inst = &source.insts[value];
            !matches!(inst.op, Op::LoopParam(..))
                && (inst.ty == Ty::VOID
                    || matches!(inst.op, Op::Call(_))
                    || self.b.module.carries_derivative(inst.ty))
        })?;
        let Op::If(then, otherwise) = source.insts[source.regions[body][position]].op else {
            return None;
        };
        let (exit, leaves_on) = match (&source.regions[then][..], &source.regions[otherwise][..]) {
            (&[exit], []) => (exit, true),
            ([], &[exit]) => (exit, false),
            _ => return None,
        };
        let is_only =
            jumps.exits == 1 && !jumps.escape && source.insts[exit].op == Op::Exit(construct);
        if is_only { Some(LeadingTest { position, exit, leaves_on }) } else { None }
    }

    fn copy_test(&mut self, source: Value, body: RegionId, test: LeadingTest, op: Op) -> Outcome {
        let values = &self.source.regions[body];
        for &value in &values[..test.position] {
            self.copy_operation(value, self.args(value));
        }
        let condition = self.args(values[test.position])[0];
        let is_done =
            if test.leaves_on { condition } else { self.b.unary(UnaryOp::Not, condition) };
        self.b.emit(op, &[is_done], Ty::VOID);
        Outcome { code: None, jumps: vec![(Target::Exit(source), self.args(test.exit))] }
    }
}
