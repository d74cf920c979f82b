//! Where control flow joins: what the exits of a construct disagree on becomes its results.
//!
//! This is SSA construction for structured code, after Brandis and Mössenböck, "Single-pass
//! generation of static single-assignment form for structured languages".

use std::mem;

use super::control::Exit;
use super::evaluator::{Evaluator, NONE};
use super::memory::CellId;
use super::tables::SMALL_ARRAY;
use crate::base::diagnostic::Code;
use crate::base::{Handle, Map};
use crate::ir::{Op, Operands, Term, Ty, Value};

/// An `If` that is left once from each side, so that a select can stand for a result.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub condition: Value,
    /// The sides are empty. If not, only constants are selected.
    pub is_speculated: bool,
}

struct Join {
    construct: Value,
    /// Their `Exit` instructions.
    exits: Operands,
    choice: Option<Choice>,
    results: u32,
}

impl Evaluator<'_> {
    /// The construct is the last instruction of the current region, and the cells are as before it.
    pub fn merge(
        &mut self,
        construct: Value,
        exits: Vec<Exit>,
        choice: Option<Choice>,
    ) -> Operands {
        let insts = exits.iter().map(|exit| exit.inst).collect();
        let mut join = Join { construct, exits: insts, choice, results: 0 };
        let mut changed: Vec<(CellId, Vec<Value>)> = Vec::new();
        let mut rows = Map::default();
        for (column, exit) in exits.iter().enumerate() {
            self.b.function.insts[exit.inst].op = Op::Exit(construct);
            for &(cell, value) in &exit.changes {
                let row = *rows.entry(cell).or_insert_with(|| {
                    changed.push((cell, vec![self.cells[cell.index()].value; exits.len()]));
                    changed.len() - 1
                });
                let (_, values) = &mut changed[row];
                values[column] = value;
            }
        }
        let mut results = exits[0].results.clone();
        for (index, result) in results.iter_mut().enumerate() {
            let values: Operands = exits.iter().map(|exit| exit.results[index]).collect();
            *result = self.join(&mut join, &values);
        }
        for (cell, values) in changed {
            let value = match self.cells[cell.index()].memory {
                Some(_) if values.contains(&NONE) => NONE,
                Some(_) => self.common(&values).unwrap_or(NONE),
                None => self.join(&mut join, &values),
            };
            self.set_cell(cell, value);
        }
        let function = &mut self.b.function;
        let values = &mut function.regions[self.b.region];
        let at = values.iter().rposition(|&value| value == construct).expect("it has been emitted");
        let emitted = &mut values[at + 1..];
        if emitted.len() > join.results as usize {
            emitted.sort_by_key(|&value| !matches!(function.insts[value].op, Op::Result(..)));
        }
        results
    }

    /// The one value that all exits have. An unset resource agrees with any other.
    fn common(&self, values: &[Value]) -> Option<Value> {
        let is_resource = matches!(self.term_of_type(values[0]), Term::Resource(_));
        let mut common = values[0];
        for &value in values {
            if is_resource && self.as_constant(common).is_some() {
                common = value;
            } else if value.0 != common.0 && !(is_resource && self.as_constant(value).is_some()) {
                return None;
            }
        }
        if self.is_visible(common) { Some(common) } else { None }
    }

    /// Gives the value after the construct, from the one that each exit has.
    fn join(&mut self, join: &mut Join, values: &[Value]) -> Value {
        self.spend(values.len());
        let ty = self.b.ty(values[0]);
        if let Term::Pointer(..) = self.b.module.terms[ty] {
            return self.join_addresses(values);
        }
        if let Some(common) = self.common(values) {
            return common;
        }
        if self.joins_by_parts(ty, values) && !self.failed {
            let count = self.b.module.part_count(ty).expect("the type has parts");
            let mut parts = Operands::Empty;
            let mut column = Operands::new(values);
            for index in 0..count {
                for (side, part) in column.iter_mut().enumerate() {
                    *part = self.part_before(join, side, values[side], index);
                }
                parts.push(self.join(join, &column));
            }
            return self.construct(ty, parts);
        }
        if let Some(Choice { condition, is_speculated }) = join.choice
            && (is_speculated || values.iter().all(|&value| self.as_constant(value).is_some()))
            && matches!(self.b.module.terms[ty], Term::Scalar(_) | Term::Vector(..))
        {
            return self.select(condition, values[0], values[1]);
        }
        for (&exit, &value) in join.exits.iter().zip(values) {
            self.b.function.insts[exit].args.push(value);
        }
        join.results += 1;
        self.append(Op::Result(join.construct, join.results - 1), &[], ty)
    }

    fn join_addresses(&mut self, addresses: &[Value]) -> Value {
        if self.common(addresses).is_none() {
            let message = "a reference cannot be chosen at run time; choose an index or a value";
            self.fail(Code::Unsupported, message.into());
        }
        addresses[0]
    }

    fn joins_by_parts(&mut self, ty: Ty, values: &[Value]) -> bool {
        let contents = self.contents(ty);
        let is_built = |&value: &Value| matches!(self.b.inst(value).op, Op::Construct);
        let is_known = |value: &Value| is_built(value) || self.as_constant(*value).is_some();
        match self.b.module.terms[ty] {
            Term::Struct(..) if self.b.module.is_differentiated_whole(ty) => false,
            Term::Struct(..) => contents.opaque || values.iter().any(is_known),
            Term::Array(_, len) => {
                len <= SMALL_ARRAY && (contents.opaque || values.iter().any(is_built))
            }
            _ => false,
        }
    }

    /// Takes a part of a value where an exit is about to jump.
    fn part_before(&mut self, join: &Join, side: usize, value: Value, index: u32) -> Value {
        if join.choice.is_some_and(|choice| choice.is_speculated) && self.is_visible(value) {
            if let Op::Construct | Op::Constant(_) = self.b.inst(value).op {
                return self.part(value, index);
            }
            return self.part_before_construct(join.construct, value, index);
        }
        let region = self.region_of(join.exits[side]);
        let outer = mem::replace(&mut self.b.region, region);
        let exit = self.b.function.regions[region].pop();
        let part = self.part(value, index);
        self.b.function.regions[region].extend(exit);
        self.b.region = outer;
        part
    }

    /// There, both a select after the construct and the exits inside it can use the part.
    fn part_before_construct(&mut self, construct: Value, value: Value, index: u32) -> Value {
        let values = &mut self.b.function.regions[self.b.region];
        let at = values.iter().rposition(|&value| value == construct).expect("it has been emitted");
        let rest = values.split_off(at);
        let part = self.part(value, index);
        self.b.function.regions[self.b.region].extend(rest);
        part
    }
}
