//! The blocks of a function, and the branches between them.

use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{Op, Word};

use crate::base::Map;
use crate::front::read_spirv::Reader;
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, blame, invalid, require};

pub(super) struct Block<'a> {
    pub label: &'a Instruction,
    pub phis: Vec<&'a Instruction>,
    pub code: Vec<&'a Instruction>,
    pub merge: Option<&'a Instruction>,
    pub terminator: &'a Instruction,
    /// Its place in a post-order: unless a branch goes back to a loop's header, it goes to a block
    /// of lower rank.
    pub rank: u32,
    /// How many reachable blocks branch to it, other than back.
    pub entrances: u32,
}

pub(super) struct Graph<'a> {
    pub entry: Word,
    blocks: Map<Word, Block<'a>>,
}

impl<'a> Graph<'a> {
    pub fn of(reader: &Reader, function: &'a [Instruction]) -> Result<Self> {
        let code = function[1..].iter().filter(|instruction| !reader.is_remark(instruction));
        let code: Vec<_> =
            code.skip_while(|instruction| instruction.op == Op::FunctionParameter).collect();
        let Some(first) = code.first() else {
            return invalid("it has no body; link the module first");
        };
        let mut graph = Graph { entry: first.result, blocks: Map::default() };
        for block in code.chunk_by(|_, next| next.op != Op::Label) {
            graph.blocks.insert(block[0].result, blame(block[0], || Block::of(block))?);
        }
        graph.rank()?;
        Ok(graph)
    }

    pub fn block(&self, label: Word) -> Result<&Block<'a>> {
        match self.blocks.get(&label) {
            Some(block) => Ok(block),
            None => invalid(format!("%{label} is not a block of this function")),
        }
    }

    fn rank(&mut self) -> Result<()> {
        // Each block on the path, with the successors that are left.
        let mut path = vec![(self.entry, self.successors(self.entry)?)];
        let mut is_on_path = Map::from_iter([(self.entry, true)]);
        let mut rank = 0;
        while let Some((label, rest)) = path.last_mut() {
            let Some(next) = rest.pop() else {
                is_on_path.insert(*label, false);
                if let Some(block) = self.blocks.get_mut(label) {
                    block.rank = rank;
                }
                rank += 1;
                path.pop();
                continue;
            };
            match is_on_path.get(&next) {
                Some(true) => continue,
                Some(false) => {}
                None => {
                    is_on_path.insert(next, true);
                    path.push((next, self.successors(next)?));
                }
            }
            if let Some(block) = self.blocks.get_mut(&next) {
                block.entrances += 1;
            }
        }
        Ok(())
    }

    fn successors(&self, label: Word) -> Result<Vec<Word>> {
        let terminator = self.block(label)?.terminator;
        let operands = match terminator.op {
            Op::Branch => &terminator.operands[..],
            Op::BranchConditional | Op::Switch => &terminator.operands[1..],
            _ => &[],
        };
        let mut labels: Vec<_> =
            operands.iter().filter_map(|operand| operand.id_ref_any()).collect();
        labels.sort();
        labels.dedup();
        blame(terminator, || labels.iter().try_for_each(|&label| self.block(label).map(drop)))?;
        Ok(labels)
    }
}

impl<'a> Block<'a> {
    fn of(instructions: &[&'a Instruction]) -> Result<Self> {
        require(instructions[0].op == Op::Label, "it stands outside a block")?;
        let &[label, ref rest @ .., terminator] = instructions else {
            return invalid("its block is empty");
        };
        require(
            is_block_terminator(terminator.op),
            "its block does not end in a branch or a return",
        )?;
        let (merge, rest) = match rest.split_last() {
            Some((&last, before)) if matches!(last.op, Op::LoopMerge | Op::SelectionMerge) => {
                (Some(last), before)
            }
            _ => (None, rest),
        };
        let (phis, code) =
            rest.split_at(rest.iter().take_while(|instruction| instruction.op == Op::Phi).count());
        for instruction in code {
            let is_misplaced = is_block_terminator(instruction.op)
                || matches!(
                    instruction.op,
                    Op::Phi
                        | Op::LoopMerge
                        | Op::SelectionMerge
                        | Op::Function
                        | Op::FunctionParameter
                );
            blame(instruction, || require(!is_misplaced, "it stands in the middle of a block"))?;
        }
        Ok(Block {
            label,
            phis: phis.into(),
            code: code.into(),
            merge,
            terminator,
            rank: 0,
            entrances: 0,
        })
    }
}
