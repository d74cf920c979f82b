//! Blocks, branches and jumps.

use std::mem;

use super::Effort;
use super::evaluator::{Evaluator, Frame, NONE};
use super::loops::Carrier;
use super::memory::CellId;
use super::merge::Choice;
use crate::base::{BinaryOp, Handle, UnaryOp};
use crate::ir::{Inst, Op, Operands, RegionId, Switch, Ty, Value};

/// A branch with at most this many cheap operations is computed on both sides.
const SPECULATED: usize = 6;

/// An open construct or inlined call. A block is only emitted once an exit turns out to need it.
pub(super) struct Label {
    /// Where it starts.
    region: RegionId,
    start: usize,
    pub trail_len: usize,
    /// Later cells are its own, and end with it.
    pub cell_count: usize,
    pub exits: Vec<Exit>,
    /// For a loop that stays one.
    pub carrier: Option<Carrier>,
    /// For a loop that is being unrolled: a constant has decided against an exit.
    pub made_progress: bool,
}

pub(super) struct Exit {
    pub inst: Value,
    pub results: Operands,
    /// The cells that differ from what they were at the label's start.
    pub changes: Vec<(CellId, Value)>,
}

impl Evaluator<'_> {
    /// Evaluates a construct. Gives its results, or `None` if control never gets past it.
    pub fn construct_of_control(
        &mut self,
        frame: &mut Frame,
        value: Value,
        inst: &Inst,
    ) -> Option<Operands> {
        frame.values[value.index()] = Value::new(self.labels.len());
        match inst.op {
            Op::If(then, otherwise) => self.if_else(frame, frame.arg(inst, 0), [then, otherwise]),
            Op::Switch(ref switch) => self.switch(frame, frame.arg(inst, 0), switch),
            Op::Loop(body, unrolling) => self.source_loop(frame, value, body, unrolling),
            Op::Block(body) => self.block(frame, body),
            ref op => unreachable!("`{op:?}` in a concrete module"),
        }
    }

    pub fn terminator(&mut self, frame: &Frame, inst: &Inst) {
        let args = frame.args(inst);
        match (&inst.op, frame.return_label) {
            (&Op::Exit(label), _) => self.exit(frame.value(label).index(), args),
            (&Op::Continue(label), _) => self.continue_loop(frame.value(label).index(), args),
            (Op::Return, Some(label)) => self.exit(label, args),
            (op, _) => drop(self.append(op.clone(), &args, Ty::VOID)),
        }
    }

    pub fn open_label(&mut self) -> usize {
        self.labels.push(Label {
            region: self.b.region,
            start: self.b.function.regions[self.b.region].len(),
            trail_len: self.trail.len(),
            cell_count: self.cells.len(),
            exits: Vec::new(),
            carrier: None,
            made_progress: false,
        });
        self.labels.len() - 1
    }

    /// The instruction gets its label and arguments when the label closes.
    pub fn exit(&mut self, label: usize, results: Operands) {
        let inst = self.append(Op::Exit(NONE), &[], Ty::VOID);
        let changes = self.changes_since(label);
        self.labels[label].exits.push(Exit { inst, results, changes });
    }

    pub fn new_region(&mut self) -> RegionId {
        self.is_open.push(false);
        self.b.function.regions.push(Vec::with_capacity(16))
    }

    /// Gives the region to come back to.
    pub fn enter(&mut self, region: RegionId) -> RegionId {
        self.is_open[region.index()] = true;
        mem::replace(&mut self.b.region, region)
    }

    /// Also takes back what the region did to the cells.
    pub fn leave(&mut self, outer: RegionId) {
        self.is_open[self.b.region.index()] = false;
        self.b.region = outer;
        self.undo_to(self.labels[self.labels.len() - 1].trail_len);
    }

    fn block(&mut self, frame: &mut Frame, body: RegionId) -> Option<Operands> {
        let label = self.open_label();
        if self.region(frame, body) {
            self.exit(label, Operands::Empty);
        }
        self.close_block()
    }

    /// Closes a label whose code went straight into the enclosing region.
    pub fn close_block(&mut self) -> Option<Operands> {
        let mut label = self.labels.pop().expect("a label is open");
        self.undo_to(label.trail_len);
        if label.exits.is_empty() || self.failed {
            return None;
        }
        if label.exits.len() == 1 && self.region_of(label.exits[0].inst) == label.region {
            let exit = label.exits.remove(0);
            self.b.function.regions[label.region].pop();
            for (cell, value) in exit.changes {
                self.set_cell(cell, value);
            }
            return Some(exit.results);
        }
        let body = self.new_region();
        let values = self.b.function.regions[label.region].split_off(label.start);
        self.move_to(values, body);
        let block = self.append(Op::Block(body), &[], Ty::VOID);
        Some(self.merge(block, label.exits, None))
    }

    fn move_to(&mut self, values: Vec<Value>, region: RegionId) {
        for value in &values {
            self.facts[value.index()].region = region;
        }
        self.b.function.regions[region].extend(values);
    }

    /// Closes the label of a construct that has been emitted.
    pub fn close_construct(
        &mut self,
        construct: Value,
        choice: Option<Choice>,
    ) -> Option<Operands> {
        let label = self.labels.pop().expect("a label is open");
        if label.exits.is_empty() || self.failed {
            self.append(Op::Unreachable, &[], Ty::VOID);
            return None;
        }
        Some(self.merge(construct, label.exits, choice))
    }

    fn branch(&mut self, frame: &mut Frame, source: RegionId) -> RegionId {
        let (region, span) = (self.new_region(), self.b.span);
        let outer = self.enter(region);
        if self.region(frame, source) {
            self.exit(self.labels.len() - 1, Operands::Empty);
        }
        self.leave(outer);
        self.b.span = span;
        region
    }

    fn if_else(
        &mut self,
        frame: &mut Frame,
        mut condition: Value,
        [then, otherwise]: [RegionId; 2],
    ) -> Option<Operands> {
        if let Some(known) = self.as_integer(condition) {
            let (taken, skipped) = if known != 0 { (then, otherwise) } else { (otherwise, then) };
            self.note_skipped(frame, skipped);
            return self.block(frame, taken);
        }
        let label = self.open_label();
        let mut regions = [self.branch(frame, then), self.branch(frame, otherwise)];
        if self.b.inst(condition).op == Op::Unary(UnaryOp::Not) {
            condition = self.b.inst(condition).args[0];
            regions.reverse();
            self.labels[label].exits.reverse();
        }
        let exits = self.labels[label].exits.iter().map(|exit| self.region_of(exit.inst));
        let is_choice = exits.eq(regions);
        let choice = if is_choice {
            Some(Choice { condition, is_speculated: self.speculate(regions) })
        } else {
            None
        };
        let construct = self.append(Op::If(regions[0], regions[1]), &[condition], Ty::VOID);
        self.close_construct(construct, choice)
    }

    /// If-conversion: moves the code of two short, pure branches before the `If`, so that selects
    /// can replace it.
    fn speculate(&mut self, regions: [RegionId; 2]) -> bool {
        let function = &self.b.function;
        let is_cheap = |&value: &Value| match function.insts[value].op {
            Op::Binary(op) => !matches!(op, BinaryOp::Divide | BinaryOp::Remainder),
            Op::Element => function.constant(function.insts[value].args[1]).is_some(),
            Op::Unary(_) | Op::Convert | Op::Select | Op::Construct | Op::Splat => true,
            Op::Field(_) | Op::Swizzle { .. } => true,
            _ => false,
        };
        let is_short = |region: RegionId| {
            let values = &function.regions[region][..function.regions[region].len() - 1];
            values.len() <= SPECULATED && values.iter().all(is_cheap)
        };
        if self.program.effort != Effort::Full || !regions.into_iter().all(is_short) {
            return false;
        }
        for region in regions {
            let values = &mut self.b.function.regions[region];
            let values = values.drain(..values.len() - 1).collect();
            self.move_to(values, self.b.region);
        }
        true
    }

    fn switch(&mut self, frame: &mut Frame, selector: Value, source: &Switch) -> Option<Operands> {
        if let Some(known) = self.as_integer(selector) {
            let terms = &self.b.module.terms;
            let matches = |&value: &Ty| terms.as_integer(value) == Some(known);
            let case = source.cases.iter().find(|case| case.values.iter().any(matches));
            return self.block(frame, case.map_or(source.default, |case| case.body));
        }
        if source.cases.is_empty() {
            return self.block(frame, source.default);
        }
        self.open_label();
        let mut switch = Box::new(source.clone());
        for case in &mut switch.cases {
            case.body = self.branch(frame, case.body);
        }
        switch.default = self.branch(frame, switch.default);
        let construct = self.append(Op::Switch(switch), &[selector], Ty::VOID);
        self.close_construct(construct, None)
    }

    /// A loop whose exit a constant has ruled out is worth unrolling further.
    fn note_skipped(&mut self, frame: &Frame, skipped: RegionId) {
        let Some(&last) = frame.source.regions[skipped].last() else { return };
        let target = match frame.source.insts[last].op {
            Op::Exit(label) => frame.value(label).index(),
            Op::Return => frame.return_label.unwrap_or(0),
            _ => return,
        };
        for label in self.labels.iter_mut().skip(target) {
            label.made_progress = true;
        }
    }
}
