//! Removes labelled blocks, which inlining and `continue` leave behind, without flags where it can.
//!
//! In order of preference, an exit from a block
//! 1. stands last in it, and goes;
//! 2. comes to stand last, when what follows an `if` moves into its other branch;
//! 3. becomes a copy of the few instructions that follow the block, as the step of a `for` does;
//! 4. stays, and the block becomes a switch that has only a default.

use super::take;
use crate::base::{Handle, Map};
use crate::ir::{
    Builder, Function, Inst, IntrinsicClass, Op, Operands, RegionId, Switch, Ty, Value,
};

/// Each guard that moves the rest of a block nests it one deeper.
const MAX_GUARDS: u32 = 8;
const MAX_COPIED: usize = 16;
/// Mesa nests what follows each copy's `continue` one deeper, and lavapipe goes wrong past 80 levels.
const MAX_COPIES: u32 = 8;

pub(super) fn dissolve_blocks(builder: &mut Builder) {
    let mut exits = vec![0; builder.function.insts.len()];
    builder.function.walk(Function::BODY, &mut |_, inst| {
        if let Op::Exit(construct) = inst.op {
            exits[construct.index()] += 1;
        }
    });
    let end = if builder.function.result == Ty::VOID { Some(Op::Return) } else { None };
    Dissolver { builder, exits }.region(Function::BODY, end);
}

struct Dissolver<'a, 'm> {
    builder: &'a mut Builder<'m>,
    /// How many exits each construct has.
    exits: Vec<u32>,
}

impl Dissolver<'_, '_> {
    #[inline(always)]
    fn op(&self, value: Value) -> &Op {
        &self.builder.inst(value).op
    }

    /// `end` is the jump that equals reaching the end of the region, if one is known.
    fn region(&mut self, region: RegionId, end: Option<Op>) {
        let values = std::mem::take(&mut self.builder.function.regions[region]);
        let mut kept = Vec::with_capacity(values.len());
        for (index, &value) in values.iter().enumerate() {
            if !self.op(value).is_construct() {
                kept.push(value);
                continue;
            }
            let rest = &values[index + 1..];
            let inner_end = match self.op(value) {
                Op::Loop(..) => Some(Op::Continue(value)),
                _ if rest.is_empty() => end.clone(),
                _ => None,
            };
            for inner in self.op(value).regions() {
                self.region(inner, inner_end.clone());
            }
            self.construct(value, rest, &end, &mut kept);
            if kept.last().is_some_and(|&last| self.op(last).is_terminator()) {
                rest.iter().for_each(|&dead| self.forget(dead));
                break;
            }
        }
        self.builder.function.regions[region] = kept;
    }

    /// Takes the exits of an instruction that goes out of the counts.
    fn forget(&mut self, value: Value) {
        if let Op::Exit(construct) = *self.op(value) {
            self.exits[construct.index()] -= 1;
        }
        for inner in self.op(value).regions() {
            take(self.builder, inner).into_iter().for_each(|inner| self.forget(inner));
        }
    }

    fn construct(&mut self, value: Value, rest: &[Value], end: &Option<Op>, kept: &mut Vec<Value>) {
        if !matches!(self.op(value), Op::Loop(..)) {
            for inner in self.op(value).regions() {
                self.drop_last_exits(inner, value, 0);
            }
        }
        let has_exits = self.exits[value.index()] > 0;
        let body = match *self.op(value) {
            Op::Block(body) => body,
            Op::If(..) if has_exits => {
                // The label stays with a block around the `if`.
                let (body, inst) = (self.builder.new_region(), self.builder.inst(value).clone());
                self.builder.function.append(body, inst);
                body
            }
            _ => return kept.push(value),
        };
        if has_exits && !self.copy_rest_to_exits(body, value, rest, end) {
            let zero = self.builder.module.terms.zero(Ty::INT);
            let selector = self.add(Op::Constant(zero), Ty::INT, value);
            let inst = &mut self.builder.function.insts[value];
            inst.op = Op::Switch(Box::new(Switch { cases: Vec::new(), default: body }));
            inst.args = Operands::One([selector]);
            return kept.extend([selector, value]);
        }
        kept.extend(take(self.builder, body));
    }

    fn add(&mut self, op: Op, ty: Ty, beside: Value) -> Value {
        let span = self.builder.inst(beside).span;
        self.builder.function.insts.push(Inst { op, args: Operands::Empty, ty, span })
    }

    /// The end of the region is the end of `label`.
    fn drop_last_exits(&mut self, region: RegionId, label: Value, mut guards: u32) {
        if self.exits[label.index()] == 0 {
            return;
        }
        let mut values = take(self.builder, region);
        if values.pop_if(|last| *self.op(*last) == Op::Exit(label)).is_some() {
            self.exits[label.index()] -= 1;
        }
        if guards < MAX_GUARDS
            && self.exits[label.index()] > 0
            && let Some(index) = values.iter().position(|&value| self.leaves(value, label))
            && index + 1 < values.len()
            && let Op::If(then, otherwise) = *self.op(values[index])
            && self.completes(then) != self.completes(otherwise)
        {
            let open = if self.completes(then) { then } else { otherwise };
            self.builder.function.regions[open].extend(values.drain(index + 1..));
            guards += 1;
        }
        if self.exits[label.index()] > 0
            && let Some(&last) = values.last()
        {
            for inner in self.op(last).regions() {
                match self.op(last) {
                    Op::If(..) => self.drop_last_exits(inner, label, guards),
                    _ => self.retarget(inner, label, last),
                }
            }
        }
        self.builder.function.regions[region] = values;
    }

    /// Whether the instruction is or holds an exit from the label.
    fn leaves(&self, value: Value, label: Value) -> bool {
        match self.op(value) {
            Op::Exit(construct) => *construct == label,
            op if op.is_construct() => op.regions().into_iter().any(|inner| {
                self.builder.function.regions[inner].iter().any(|&value| self.leaves(value, label))
            }),
            _ => false,
        }
    }

    /// Whether control may reach the end of the region.
    fn completes(&self, region: RegionId) -> bool {
        self.builder.function.regions[region].last().is_none_or(|&last| match *self.op(last) {
            Op::If(then, otherwise) => self.completes(then) || self.completes(otherwise),
            ref op => !op.is_terminator(),
        })
    }

    fn retarget(&mut self, region: RegionId, from: Value, to: Value) {
        for value in self.builder.function.values_in(region) {
            if *self.op(value) == Op::Exit(from) {
                self.builder.function.insts[value].op = Op::Exit(to);
                self.exits[from.index()] -= 1;
            }
        }
    }

    fn copy_rest_to_exits(
        &mut self,
        body: RegionId,
        label: Value,
        rest: &[Value],
        end: &Option<Op>,
    ) -> bool {
        // Threads must come together again for anything that involves other threads.
        let is_copyable = |&value: &Value| match self.op(value) {
            Op::Intrinsic(intrinsic) => {
                matches!(intrinsic.class(), IntrinsicClass::Componentwise | IntrinsicClass::Pure)
            }
            op => !op.is_construct() && !matches!(op, Op::Call(_) | Op::Variable(_)),
        };
        let jump = match rest.last() {
            Some(&last) if self.op(last).is_terminator() => None,
            _ if end.is_some() => end.as_ref(),
            _ => return false,
        };
        if rest.len() > MAX_COPIED
            || self.exits[label.index()] > MAX_COPIES
            || !rest.iter().all(is_copyable)
        {
            return false;
        }
        self.replace_exits(body, label, rest, jump);
        true
    }

    fn replace_exits(&mut self, region: RegionId, label: Value, rest: &[Value], jump: Option<&Op>) {
        let mut values = take(self.builder, region);
        for &value in &values {
            for inner in self.op(value).regions() {
                self.replace_exits(inner, label, rest, jump);
            }
        }
        if let Some(exit) = values.pop_if(|last| *self.op(*last) == Op::Exit(label)) {
            let mut copies = Map::default();
            for &value in rest {
                let mut inst = self.builder.inst(value).clone();
                inst.args.iter_mut().for_each(|arg| *arg = *copies.get(arg).unwrap_or(arg));
                if let Op::Exit(construct) = inst.op {
                    self.exits[construct.index()] += 1;
                }
                copies.insert(value, *values.push_mut(self.builder.function.insts.push(inst)));
            }
            values.extend(jump.map(|jump| self.add(jump.clone(), Ty::VOID, exit)));
        }
        self.builder.function.regions[region] = values;
    }
}
