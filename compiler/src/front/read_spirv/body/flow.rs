//! Turns structured branches into regions.
//!
//! While a construct is open, its merge block and its continue target stand for jumps. Any other
//! block is read where the one branch to it is. A phi becomes a variable.

use rspirv::spirv::{self, Word};

use super::Body;
use super::graph::{Block, Graph};
use crate::base::{Map, Name, Set};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, blame, invalid, require, unsupported};
use crate::ir::{Case, Op, RegionId, Switch, Ty, Unrolling, Value};

pub(super) fn translate<'a>(body: &mut Body<'_, 'a>, graph: &Graph<'a>) -> Result<()> {
    let (jumps, read, phis) = Default::default();
    Flow { body, graph, jumps, read, phis }.run(Some(graph.entry))
}

/// What a branch to a block means.
struct Jump {
    op: Op,
    is_taken: bool,
}

struct Flow<'f, 'r, 'a> {
    body: &'f mut Body<'r, 'a>,
    graph: &'f Graph<'a>,
    /// The innermost is last.
    jumps: Map<Word, Vec<Jump>>,
    read: Set<Word>,
    phis: Map<Word, Value>,
}

/// The block with which the current region goes on, unless it has ended.
type Next = Option<Word>;

impl<'a> Flow<'_, '_, 'a> {
    fn run(&mut self, mut next: Next) -> Result<()> {
        while let Some(label) = next {
            if let Some(jump) = self.jumps.get_mut(&label).and_then(|jumps| jumps.last_mut()) {
                jump.is_taken = true;
                self.body.builder.emit(jump.op.clone(), &[], Ty::VOID);
                break;
            }
            let block = self.graph.block(label)?;
            let is_new = self.read.insert(label);
            blame(block.label, || {
                require(is_new, "branches meet here, but not as a merge instruction declares")
            })?;
            next = match block.merge.filter(|merge| merge.op == spirv::Op::LoopMerge) {
                Some(merge) => blame(merge, || self.repeat(block, merge))?,
                None => self.block(block)?,
            };
        }
        Ok(())
    }

    fn inside(
        &mut self,
        region: RegionId,
        build: impl FnOnce(&mut Self) -> Result<Next>,
    ) -> Result<()> {
        let outer = std::mem::replace(&mut self.body.builder.region, region);
        self.body.descend()?;
        let next = build(self)?;
        self.run(next)?;
        self.body.depth -= 1;
        self.body.builder.region = outer;
        Ok(())
    }

    /// Builds with a meaning for branches to the label, and gives whether there was one.
    fn with_jump(
        &mut self,
        label: Word,
        op: Op,
        build: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.graph.block(label)?;
        self.jumps.entry(label).or_default().push(Jump { op, is_taken: false });
        build(self)?;
        Ok(self.jumps.get_mut(&label).and_then(Vec::pop).is_some_and(|jump| jump.is_taken))
    }

    /// Builds the regions of a construct after which comes the block `merge`.
    fn until(
        &mut self,
        construct: Value,
        merge: Word,
        build: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Next> {
        let is_reached = self.with_jump(merge, Op::Exit(construct), build)?;
        Ok(if is_reached { Some(merge) } else { self.end(Op::Unreachable, &[]) })
    }

    fn block_until(
        &mut self,
        merge: Word,
        build: impl FnOnce(&mut Self) -> Result<Next>,
    ) -> Result<Next> {
        let region = self.body.builder.new_region();
        let construct = self.body.builder.emit(Op::Block(region), &[], Ty::VOID);
        self.until(construct, merge, |flow| flow.inside(region, build))
    }

    fn end(&mut self, op: Op, args: &[Value]) -> Next {
        self.body.builder.emit(op, args, Ty::VOID);
        None
    }

    fn is_jump(&self, label: Word) -> bool {
        self.jumps.get(&label).is_some_and(|jumps| !jumps.is_empty())
    }

    fn repeat(&mut self, header: &Block<'a>, merge: &Instruction) -> Result<Next> {
        let (label, continuing) = (header.label.result, merge.id(1)?);
        self.body.builder.span = merge.span;
        let region = self.body.builder.new_region();
        let construct = self.body.builder.emit(Op::Loop(region, Unrolling::None), &[], Ty::VOID);
        let iteration = |flow: &mut Self| {
            if continuing == label {
                flow.block(header)
            } else {
                flow.block_until(continuing, |flow| flow.block(header))
            }
        };
        self.until(construct, merge.id(0)?, |flow| {
            flow.with_jump(label, Op::Continue(construct), |flow| flow.inside(region, iteration))
                .map(drop)
        })
    }

    fn block(&mut self, block: &Block<'a>) -> Result<Next> {
        for phi in &block.phis {
            let variable = blame(phi, || self.phi_variable(phi))?;
            self.body.builder.span = phi.span;
            let value = self.body.builder.load(variable);
            self.body.values.insert(phi.result, value);
        }
        for instruction in &block.code {
            self.body.instruction(instruction)?;
        }
        self.body.builder.span = block.terminator.span;
        blame(block.terminator, || self.terminator(block))
    }

    fn terminator(&mut self, block: &Block<'a>) -> Result<Next> {
        use spirv::Op::*;
        let (instruction, result) = (block.terminator, self.body.builder.function.result);
        let merge = block
            .merge
            .filter(|merge| merge.op == SelectionMerge)
            .map(|merge| merge.id(0))
            .transpose()?;
        Ok(match (instruction.op, merge) {
            (Branch, None) => self.branch(block, instruction.id(0)?)?,
            (BranchConditional, _) => self.choose(block, merge)?,
            (Switch, Some(merge)) => self.block_until(merge, |flow| flow.switch(block))?,
            (Switch, None) => return invalid("it has no `OpSelectionMerge`"),
            (_, Some(_)) => return invalid("it cannot follow an `OpSelectionMerge`"),
            (Return, _) => {
                require(result == Ty::VOID, "its function must return a value")?;
                self.end(Op::Return, &[])
            }
            (ReturnValue, _) => {
                let value = self.body.exactly(instruction, 0, result)?;
                self.end(Op::Return, &[value])
            }
            (Kill | TerminateInvocation, _) => self.end(Op::Discard, &[]),
            (Unreachable, _) => self.end(Op::Unreachable, &[]),
            _ => return unsupported(""),
        })
    }

    fn phi_variable(&mut self, phi: &Instruction) -> Result<Value> {
        let ty = self.body.reader.sized(phi.result_type)?;
        let create = || self.body.in_prologue(|body| body.builder.variable(Name::EMPTY, ty));
        Ok(*self.phis.entry(phi.result).or_insert_with(create))
    }

    /// Sets the phis of the target.
    fn branch(&mut self, from: &Block, to: Word) -> Result<Next> {
        for phi in &self.graph.block(to)?.phis {
            blame(phi, || {
                let variable = self.phi_variable(phi)?;
                let is_source = |&index: &usize| phi.id(index + 1).ok() == Some(from.label.result);
                let Some(index) = (0..phi.operands.len()).step_by(2).find(is_source) else {
                    return invalid(format!(
                        "it has no value for the branch from %{}",
                        from.label.result
                    ));
                };
                let value = self.body.exactly(phi, index, self.body.builder.pointee(variable))?;
                self.body.builder.store(variable, value);
                Ok(())
            })?;
        }
        Ok(Some(to))
    }

    fn choose(&mut self, block: &Block<'a>, merge: Option<Word>) -> Result<Next> {
        let condition = self.body.exactly(block.terminator, 0, Ty::BOOL)?;
        let targets = [block.terminator.id(1)?, block.terminator.id(2)?];
        if targets[0] == targets[1] {
            let branch = |flow: &mut Self| flow.branch(block, targets[0]);
            return match merge {
                Some(merge) => self.block_until(merge, branch),
                None => branch(self),
            };
        }
        let regions = [(); 2].map(|()| self.body.builder.new_region());
        let construct =
            self.body.builder.emit(Op::If(regions[0], regions[1]), &[condition], Ty::VOID);
        let arm = |flow: &mut Self, index: usize| {
            flow.inside(regions[index], |flow| flow.branch(block, targets[index]))
        };
        match (merge, targets.iter().position(|&target| self.is_jump(target))) {
            (Some(merge), _) => {
                self.until(construct, merge, |flow| arm(flow, 0).and_then(|()| arm(flow, 1)))
            }
            (None, Some(leaving)) => {
                arm(self, leaving)?;
                self.branch(block, targets[1 - leaving])
            }
            (None, None) => {
                arm(self, 0).and_then(|()| arm(self, 1))?;
                Ok(self.end(Op::Unreachable, &[]))
            }
        }
    }

    fn switch(&mut self, block: &Block<'a>) -> Result<Next> {
        let instruction = block.terminator;
        let (selector, default) = (self.body.index(instruction, 0)?, instruction.id(1)?);
        let scalar = self.body.scalar(selector);
        let (mut cases, mut places, mut seen) = (Vec::new(), Map::default(), Set::default());
        for index in (2..instruction.operands.len()).step_by(2) {
            let value =
                self.body.builder.module.terms.integer(scalar, instruction.bits(index)? as i64);
            require(seen.insert(value), "it has a value twice")?;
            let label = instruction.id(index + 1)?;
            if label != default {
                let place = *places.entry(label).or_insert_with(|| {
                    cases.push((label, Vec::new()));
                    cases.len() - 1
                });
                cases[place].1.push(value);
            }
        }
        if cases.is_empty() {
            return self.branch(block, default);
        }
        let mut shared = Vec::new();
        for label in cases.iter().map(|case| case.0).chain([default]) {
            let target = self.graph.block(label)?;
            if target.entrances > 1 && !self.is_jump(label) {
                shared.push((target.rank, label));
            }
        }
        shared.sort();
        self.dispatch(block, selector, &cases, &shared)
    }

    /// A case into which another falls comes after a block that both leave. `shared` lists those
    /// cases, from the last to run.
    fn dispatch(
        &mut self,
        block: &Block<'a>,
        selector: Value,
        cases: &[(Word, Vec<Ty>)],
        shared: &[(u32, Word)],
    ) -> Result<Next> {
        if let Some((&(_, last), before)) = shared.split_first() {
            return self.block_until(last, |flow| flow.dispatch(block, selector, cases, before));
        }
        let mut arm = |label| {
            let region = self.body.builder.new_region();
            self.inside(region, |flow| flow.branch(block, label)).map(|()| region)
        };
        let cases = cases
            .iter()
            .map(|(label, values)| Ok(Case { values: values.clone(), body: arm(*label)? }));
        let switch =
            Switch { cases: cases.collect::<Result<_>>()?, default: arm(block.terminator.id(1)?)? };
        self.body.builder.emit(Op::Switch(Box::new(switch)), &[selector], Ty::VOID);
        Ok(self.end(Op::Unreachable, &[]))
    }
}
