//! Turns a jump across a loop or a switch into a flag and a chain of breaks.

use super::{Flow, take};
use crate::base::Map;
use crate::ir::{Function, Op, RegionId, Ty, Value};

pub(super) fn shorten_jumps(flow: &mut Flow) {
    Shortener { flow, enclosing: Vec::new(), flags: Map::default() }.region(Function::BODY);
}

/// A loop or a switch.
struct Breakable {
    construct: Value,
    /// The jumps that go on from its end.
    passing: Vec<Op>,
}

struct Shortener<'a, 'm> {
    flow: &'a mut Flow<'m>,
    enclosing: Vec<Breakable>,
    flags: Map<Op, Value>,
}

impl Shortener<'_, '_> {
    fn region(&mut self, region: RegionId) {
        for value in take(&mut self.flow.builder, region) {
            let builder = &mut self.flow.builder;
            let inst = &builder.function.insts[value];
            (builder.region, builder.span) = (region, inst.span);
            match inst.op {
                Op::Exit(_) | Op::Continue(_) => {
                    let jump = inst.op.clone();
                    if !self.is_direct(&jump) {
                        self.set_flag(&jump, true);
                    }
                    self.jump(jump);
                    continue;
                }
                Op::Loop(..) | Op::Switch(_) => {
                    self.breakable(region, value);
                    continue;
                }
                Op::If(then, otherwise) => {
                    self.region(then);
                    self.region(otherwise);
                }
                _ => {}
            }
            self.flow.builder.function.regions[region].push(value);
        }
    }

    fn breakable(&mut self, region: RegionId, construct: Value) {
        self.enclosing.push(Breakable { construct, passing: Vec::new() });
        for inner in self.flow.builder.inst(construct).op.regions() {
            self.region(inner);
        }
        let passing = self.enclosing.pop().map_or(Vec::new(), |innermost| innermost.passing);
        self.flow.builder.region = region;
        for jump in &passing {
            if self.is_direct(jump) {
                self.set_flag(jump, false);
            }
        }
        self.flow.builder.function.regions[region].push(construct);
        for jump in passing {
            let builder = &mut self.flow.builder;
            let is_set = builder.load(self.flags[&jump]);
            let (then, otherwise) = (builder.new_region(), builder.new_region());
            builder.emit(Op::If(then, otherwise), &[is_set], Ty::VOID);
            builder.region = then;
            self.jump(jump);
            self.flow.builder.region = region;
        }
    }

    fn is_direct(&self, jump: &Op) -> bool {
        let mut outwards = self.enclosing.iter().rev().map(|outer| outer.construct);
        let is_loop =
            |&construct: &Value| matches!(self.flow.builder.inst(construct).op, Op::Loop(..));
        match *jump {
            Op::Continue(target) => outwards.find(is_loop) == Some(target),
            _ => outwards.next().is_some_and(|innermost| *jump == Op::Exit(innermost)),
        }
    }

    fn set_flag(&mut self, jump: &Op, is_set: bool) {
        let flag = *self.flags.entry(jump.clone()).or_insert_with(|| self.flow.variable(Ty::BOOL));
        let is_set = self.flow.builder.bool(is_set);
        self.flow.builder.store(flag, is_set);
    }

    /// The jump itself, or a break towards it.
    fn jump(&mut self, mut jump: Op) {
        if !self.is_direct(&jump) {
            let innermost = self.enclosing.last_mut().expect("a jump lies inside its target");
            if !innermost.passing.contains(&jump) {
                innermost.passing.push(jump);
            }
            jump = Op::Exit(innermost.construct);
        }
        self.flow.builder.emit(jump, &[], Ty::VOID);
    }
}
