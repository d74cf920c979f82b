//! One layout for each parameter block in all permutations, so that one bind group serves them.
//!
//! A block may lie in another set in each. Its members are then listed once for each set, and the
//! block itself names those of the first.

use std::collections::BTreeMap;

use inslang_compiler::reflect::{Binding, BindingKind, Block, Module, SampleType, Stages};

use super::Conflict;
use super::merge::Merged;

#[derive(Default)]
pub(super) struct Blocks {
    /// What the permutations that use a member need of it, by its block and its number.
    needs: BTreeMap<(usize, u32), (BindingKind, Stages)>,
}

impl Blocks {
    /// Adds the blocks of a permutation to `all`. For each of its bindings that is a member of one,
    /// it gives the index there.
    pub fn add(&mut self, new: &Module, all: &mut Module) -> Merged<Vec<Option<usize>>> {
        let mut places = vec![None; new.bindings.len()];
        for block in &new.blocks {
            let is_same =
                |old: &Block| old.path == block.path && owner(old, all) == owner(block, new);
            let known = all.blocks.iter().position(is_same);
            if let Some(index) = known
                && !members(&all.blocks[index], all).map(form).eq(members(block, new).map(form))
            {
                let advice = "one bind group serves them all, so give it the same members in each";
                return Err(Conflict::new("the block", &block.declaration, advice));
            }
            let index = known.unwrap_or(all.blocks.len());
            for &member in &block.bindings {
                let binding = &new.bindings[member];
                places[member] = Some(place(binding, index, &mut all.bindings));
                if new.entry_points.iter().any(|entry| entry.bindings.contains(&member)) {
                    self.note_use(index, binding)?;
                }
            }
            if known.is_none() {
                let bindings = block.bindings.iter().filter_map(|&member| places[member]).collect();
                all.blocks.push_mut(block.clone()).bindings = bindings;
            }
        }
        Ok(places)
    }

    fn note_use(&mut self, block: usize, member: &Binding) -> Merged {
        let first = (member.kind, member.visibility);
        let (kind, stages) = self.needs.entry((block, member.binding)).or_insert(first);
        *stages = stages.union(member.visibility);
        if *kind == member.kind {
            return Ok(());
        }
        if filterable(*kind) != filterable(member.kind) {
            let advice = "they use it in different ways, so say which with a `wgpu::` attribute";
            return Err(Conflict::new("the type of", &member.declaration, advice));
        }
        *kind = filterable(*kind);
        Ok(())
    }

    /// Gives each member the type and the stages that serve all permutations.
    pub fn settle(&self, all: &mut Module) {
        let mut layouts = self.needs.clone();
        for binding in &mut all.bindings {
            if let Some(block) = binding.block {
                let unused = (binding.kind, binding.visibility);
                (binding.kind, binding.visibility) =
                    *layouts.entry((block, binding.binding)).or_insert(unused);
            }
        }
    }
}

fn members<'a>(block: &'a Block, module: &'a Module) -> impl Iterator<Item = &'a Binding> {
    block.bindings.iter().map(|&index| &module.bindings[index])
}

/// The entry point whose parameter the block is.
fn owner(block: &Block, module: &Module) -> Option<usize> {
    members(block, module).next()?.entry_point
}

/// What no use of a member changes.
fn form(member: &Binding) -> impl PartialEq {
    (&member.path, member.binding, member.count, &member.contents)
}

/// The index of a member of the block `block`, which is added unless it is there in this set.
fn place(member: &Binding, block: usize, all: &mut Vec<Binding>) -> usize {
    let wanted = (Some(block), member.set, member.binding);
    all.iter().position(|old| (old.block, old.set, old.binding) == wanted).unwrap_or_else(|| {
        all.push_mut(member.clone()).block = Some(block);
        all.len() - 1
    })
}

fn filterable(mut kind: BindingKind) -> BindingKind {
    if let BindingKind::Texture { sample_type: SampleType::Float { filterable }, .. } = &mut kind {
        *filterable = true;
    }
    kind
}
