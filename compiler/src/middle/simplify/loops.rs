//! Loops: unrolled, or kept with a parameter for each part of a variable that they write.

use super::evaluator::{Evaluator, Frame, Goal, NONE, PROLOGUE};
use super::memory::{CellId, Root};
use super::summary::{Base, Writes};
use super::tables::SMALL_ARRAY;
use crate::base::Handle;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::ir::{Op, Operands, RegionId, Term, Ty, Unrolling, Value};

/// `[unroll]` is a wish, which ends after this many steps.
const PREFERRED_STEPS: usize = 1 << 14;
/// How often `[ForceUnroll]` may find no constant that decides whether to go on.
const BLIND_ITERATIONS: u32 = 64;

/// What a loop hands from one iteration to the next.
pub(super) struct Carrier {
    construct: Value,
    /// The cell and path of each parameter that follows the source's own.
    leaves: Vec<Leaf>,
    continues: Vec<Value>,
}

/// A part of a variable that a loop carries as one parameter.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    cell: CellId,
    /// The fields and indices that lead to it.
    path: Vec<u32>,
}

impl Evaluator<'_> {
    pub fn source_loop(
        &mut self,
        frame: &mut Frame,
        source: Value,
        body: RegionId,
        unrolling: Unrolling,
    ) -> Option<Operands> {
        let mut params = frame.args(&frame.source.insts[source]);
        let is_unrolled = matches!(unrolling, Unrolling::Preferred | Unrolling::Forced(_));
        if !is_unrolled && self.goal == Goal::Code {
            return self.keep_loop(frame, source, body, params, unrolling);
        }
        let (span, first_step) = (self.b.span, self.tables.steps);
        let label = self.open_label();
        let (mut iterations, mut blind) = (0, 0);
        loop {
            self.labels[label].made_progress = false;
            let Some(next) = self.iteration(frame, source, body, params) else { break };
            params = next;
            self.b.span = span;
            iterations += 1;
            blind += !self.labels[label].made_progress as u32;
            if let Unrolling::Forced(bound) = unrolling {
                self.check_forced(bound, iterations, blind);
            } else if self.goal == Goal::Constant {
                self.failed |= blind > BLIND_ITERATIONS;
            } else if blind > 0 || self.tables.steps - first_step > PREFERRED_STEPS {
                frame.values[source.index()] = Value::new(label + 1);
                if let Some(results) = self.keep_loop(frame, source, body, params, Unrolling::None)
                {
                    self.exit(label, results);
                }
                break;
            }
        }
        self.close_block()
    }

    /// Unrolls one iteration. Gives the parameters of the next one, if there is any.
    fn iteration(
        &mut self,
        frame: &mut Frame,
        source: Value,
        body: RegionId,
        params: Operands,
    ) -> Option<Operands> {
        if !params.is_empty() {
            frame.loop_params.insert(source, params);
        }
        let label = self.open_label();
        if self.region(frame, body) {
            self.exit(label, Operands::Empty);
        }
        self.close_block()
    }

    fn check_forced(&mut self, bound: Option<u32>, iterations: u32, blind: u32) {
        let limit = bound.unwrap_or(limits::UNROLLED_ITERATIONS);
        let reason = if iterations > limit {
            format!("it does not end within {limit} iterations")
        } else if bound.is_none() && blind > BLIND_ITERATIONS {
            "its number of iterations is not a constant".into()
        } else {
            return;
        };
        self.fail(Code::CannotUnroll, format!("this loop cannot be unrolled: {reason}"));
    }

    pub fn continue_loop(&mut self, label: usize, mut args: Operands) {
        let Some(mut carrier) = self.labels[label].carrier.take() else {
            // The loop is being unrolled, and the next label is its iteration.
            return self.exit(label + 1, args);
        };
        args.extend(carrier.leaves.iter().map(|leaf| self.read_leaf(leaf)));
        carrier.continues.push(self.append(Op::Continue(carrier.construct), &args, Ty::VOID));
        self.labels[label].carrier = Some(carrier);
    }

    fn read_leaf(&mut self, Leaf { cell, path }: &Leaf) -> Value {
        path.iter().fold(self.cells[cell.index()].value, |value, &index| self.part(value, index))
    }

    fn keep_loop(
        &mut self,
        frame: &mut Frame,
        source: Value,
        body: RegionId,
        mut firsts: Operands,
        unrolling: Unrolling,
    ) -> Option<Operands> {
        let own = firsts.len();
        let leaves = self.written_leaves(frame, &frame.summary.loops[&source]);
        firsts.extend(leaves.iter().map(|leaf| self.read_leaf(leaf)));
        let (region, span) = (self.new_region(), self.b.span);
        let construct = self.append(Op::Loop(region, unrolling), &firsts, Ty::VOID);
        let label = self.open_label();
        let outer = self.enter(region);
        let mut params = firsts;
        for (param, index) in params.iter_mut().zip(0..) {
            *param = self.append(Op::LoopParam(construct, index), &[], self.b.ty(*param));
        }
        for (Leaf { cell, path }, &param) in leaves.iter().zip(&params[own..]) {
            let value = self.with_part_at(self.cells[cell.index()].value, path, param);
            self.set_cell(*cell, value);
        }
        if own > 0 {
            frame.loop_params.insert(source, Operands::new(&params[..own]));
        }
        self.labels[label].carrier = Some(Carrier { construct, leaves, continues: Vec::new() });
        if self.region(frame, body) {
            self.continue_loop(label, Operands::Empty);
        }
        self.leave(outer);
        self.b.span = span;
        let carrier = self.labels[label].carrier.take().expect("the loop has one");
        self.resolve_unchanged(&carrier, &params);
        if carrier.continues.is_empty() {
            self.b.function.insts[construct].op = Op::Block(region);
            self.b.function.insts[construct].args = Operands::Empty;
            self.learned_late = true;
        }
        self.close_construct(construct, None)
    }

    /// Finds the parameters that have one value throughout, an unset resource aside.
    fn resolve_unchanged(&mut self, carrier: &Carrier, params: &[Value]) {
        for (index, &param) in params.iter().enumerate() {
            let arg = |&jump: &Value| self.b.inst(jump).args[index];
            let mut only = arg(&carrier.construct);
            let is_resource = matches!(self.term_of_type(param), Term::Resource(_));
            if is_resource && self.as_constant(only).is_some() {
                let mut nexts = carrier.continues.iter().map(arg);
                only = nexts.find(|&next| self.region_of(next) == PROLOGUE).unwrap_or(only);
            }
            if carrier.continues.iter().map(arg).all(|next| next == param || next == only) {
                self.aliases.push((param, only));
                self.learned_late |=
                    self.as_constant(only).is_some() || self.contents(self.b.ty(param)).opaque;
            }
        }
    }

    /// The parts of variables that a loop has to carry. Also forgets what is known of the memory
    /// that the loop writes.
    fn written_leaves(&mut self, frame: &Frame, writes: &Writes) -> Vec<Leaf> {
        self.shared_version += writes.shared as u32;
        let mut leaves = Vec::new();
        for place in &writes.places {
            let address = match place.base {
                Base::Variable(variable, _) => frame.value(variable),
                Base::Param(index) => frame.args[index as usize],
                Base::Promoted(id) => self.globals[&id],
                Base::Returned(_) | Base::Shared => unreachable!("these are never recorded"),
            };
            self.add_written(address, place.fields(), &mut leaves);
        }
        leaves.sort_unstable();
        // A whole array or vector comes before the paths into it.
        leaves.dedup_by(|later, earlier| {
            later.cell == earlier.cell && later.path.starts_with(&earlier.path)
        });
        leaves
    }

    fn add_written(&mut self, address: Value, fields: &[u32], leaves: &mut Vec<Leaf>) {
        let cell = match (self.facts(address).root, fields) {
            (Root::Cell(cell), _) => cell,
            (Root::Split, [field, rest @ ..]) => {
                return self.add_written(self.b.inst(address).args[*field as usize], rest, leaves);
            }
            (Root::Split, []) => {
                for field in self.b.inst(address).args.clone() {
                    self.add_written(field, &[], leaves);
                }
                return;
            }
            (Root::ReadOnly | Root::Shared, _) => return self.shared_version += 1,
        };
        if let Some(version) = &mut self.cells[cell.index()].memory {
            *version += 1;
            return self.set_cell(cell, NONE);
        }
        let mut steps = self.constant_path(address);
        if steps.is_complete {
            steps.indices.extend(fields.iter().copied());
        }
        let mut ty = self.b.ty(self.cells[cell.index()].value);
        let mut path = Vec::new();
        for index in steps.indices {
            if self.carried_parts(ty).is_none() {
                break;
            }
            ty = self.b.module.part_type(ty, index);
            path.push(index);
        }
        self.add_leaves(cell, &mut path, ty, leaves);
    }

    /// How many parts a loop carries separately.
    fn carried_parts(&self, ty: Ty) -> Option<u32> {
        match self.b.module.terms[ty] {
            Term::Struct(..) if self.b.module.is_differentiated_whole(ty) => None,
            Term::Struct(..) | Term::Array(_, ..=SMALL_ARRAY) => self.b.module.part_count(ty),
            _ => None,
        }
    }

    fn add_leaves(&mut self, cell: CellId, path: &mut Vec<u32>, ty: Ty, leaves: &mut Vec<Leaf>) {
        let Some(count) = self.carried_parts(ty) else {
            return leaves.push(Leaf { cell, path: path.clone() });
        };
        for index in 0..count {
            path.push(index);
            let part = self.b.module.part_type(ty, index);
            self.add_leaves(cell, path, part, leaves);
            path.pop();
        }
    }
}
