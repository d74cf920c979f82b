//! The sets that a pipeline's parameter blocks take.
//!
//! Each module numbers the blocks that it imports in its own order. So where stages come from two
//! modules, the runtime moves blocks until each has one set, which nothing else has.

use crate::gpu::Error;
use crate::gpu::code::Code;
use crate::gpu::error::Named;
use crate::gpu::relocate::{Location, Move, Origin};
use crate::table::{BlockUse, EntryPoint};

/// The set of each block, by its id. It is empty if all stay where the tables say.
#[derive(Default)]
pub(crate) struct BlockSets(Vec<(u64, u32)>);

impl BlockSets {
    /// Leaves each block in the first set that a stage has it in, if that is free.
    pub fn choose(stages: &[&Code]) -> Self {
        let tables = || stages.iter().map(|code| code.table);
        let loose = tables().flat_map(|table| {
            let is_loose = |set| table.block_at(set).is_none();
            let resources = table.bindings.iter().filter(|binding| !binding.holds_values);
            resources.map(|binding| binding.set).filter(move |&set| is_loose(set))
        });
        let (mut taken, mut chosen) = (Vec::from_iter(loose), Vec::new());
        for may_move in [false, true] {
            for block in tables().flat_map(|table| table.blocks) {
                let wanted = if may_move { 0..=u32::MAX } else { block.set..=block.set };
                if chosen.iter().all(|&(id, _)| id != block.id)
                    && let Some(set) = wanted.into_iter().find(|set| !taken.contains(set))
                {
                    taken.push(set);
                    chosen.push((block.id, set));
                }
            }
        }
        Self(chosen)
    }

    /// The set of the block with this id, unless that stays where each table says.
    pub fn find(&self, id: u64) -> Option<u32> {
        self.0.iter().find(|&&(other, _)| other == id).map(|&(_, set)| set)
    }

    pub fn holds(&self, set: u32) -> bool {
        self.0.iter().any(|&(_, taken)| taken == set)
    }

    pub fn set_of(&self, block: &BlockUse) -> u32 {
        self.find(block.id).unwrap_or(block.set)
    }

    /// The pipeline's set for what a stage has in `set`.
    pub fn translate(&self, table: &EntryPoint, set: u32) -> u32 {
        table.block_at(set).map_or(set, |block| self.set_of(block))
    }

    /// How the code of a stage must change, to find its blocks.
    pub fn moves(&self, table: &EntryPoint) -> impl Iterator<Item = Move> {
        let moves = table.bindings.iter().map(|binding| {
            let from = Location { set: binding.set, binding: binding.binding };
            (from, Location { set: self.translate(table, from.set), ..from })
        });
        moves
            .filter(|(from, to)| from != to)
            .map(|(from, to)| Move { from: Origin::Binding(from), to })
    }
}

impl EntryPoint {
    /// The parameter block that the entry point has in this set.
    pub(crate) fn block_at(&self, set: u32) -> Option<&BlockUse> {
        self.blocks.iter().find(|block| block.set == set)
    }

    /// Fails unless each block has its set to itself.
    pub(super) fn check_blocks(&self) -> Result<(), Error> {
        for block in self.blocks {
            let in_set = self.bindings.iter().filter(|binding| binding.set == block.set);
            if in_set.count() != block.member_count as usize {
                let problem = "shares its group with a binding that is not its member";
                return Err(Error::incompatible(block.named(), problem));
            }
        }
        Ok(())
    }
}

impl BlockUse {
    pub(super) fn named(&self) -> Named<'static> {
        Named("block", Some(self.name))
    }
}
