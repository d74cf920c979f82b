//! Slangc's numbering of sets and bindings.

use super::shift::{shift_of, split_by_class};
use super::{Bindings, Site};
use crate::base::options::BindingShift;
use crate::base::{Map, RegisterClass, Set};
use crate::ir::ExplicitBinding;

/// Leaves that take consecutive bindings: those of a global, of an entry point or of a block.
#[derive(Default)]
pub(super) struct Group {
    pub explicit: Option<ExplicitBinding>,
    /// A block takes a set of its own.
    pub block: Option<usize>,
    /// The shifted class whose numbers they take.
    pub class: Option<RegisterClass>,
    pub leaves: Vec<usize>,
    /// How many bindings they take.
    pub len: u32,
}

/// Hands out the lowest numbers that are free.
#[derive(Default)]
struct Numbers {
    taken: Set<u32>,
    lowest_free: u32,
}

impl Numbers {
    fn reserve(&mut self, start: u32, len: u32) {
        self.taken.extend(start..start.saturating_add(len));
    }

    fn take(&mut self, len: u32) -> u32 {
        while self.taken.contains(&self.lowest_free) {
            self.lowest_free += 1;
        }
        let mut start = self.lowest_free;
        while let Some(taken) = (start..start + len).rfind(|number| self.taken.contains(number)) {
            start = taken + 1;
        }
        self.reserve(start, len);
        start
    }
}

pub(super) fn assign_numbers(bindings: &mut Bindings, groups: Vec<Group>, shifts: &[BindingShift]) {
    let groups = &split_by_class(shifts, &mut bindings.leaves, groups);
    let explicit = || groups.iter().filter_map(|group| Some((group, group.explicit?)));
    let mut sets = Numbers::default();
    for (_, explicit) in explicit().filter(|(group, _)| group.block.is_some()) {
        sets.reserve(explicit.set, 1);
    }
    let needs_default = |group: &Group| group.block.is_none() && group.explicit.is_none();
    let has_default = groups.iter().any(|group| group.len > 0 && needs_default(group));
    let default_set = if has_default { sets.take(1) } else { 0 };
    let mut numbers: Map<Option<RegisterClass>, Numbers> = Map::default();
    for (group, explicit) in explicit().filter(|(group, _)| group.len > 0) {
        sets.reserve(explicit.set, 1);
        if explicit.set == default_set {
            numbers.entry(group.class).or_default().reserve(explicit.binding, group.len);
        }
    }

    for group in groups {
        let (set, start) = match group.explicit {
            Some(explicit) => (explicit.set, explicit.binding),
            None if group.len == 0 => (default_set, 0),
            None if group.block.is_some() => (sets.take(1), 0),
            None => (default_set, numbers.entry(group.class).or_default().take(group.len)),
        };
        let start = start.saturating_add(shift_of(shifts, group.class, set));
        if let Some(block) = group.block {
            bindings.blocks[block].set = set;
        }
        for &leaf in &group.leaves {
            let site = &mut bindings.leaves[leaf].site;
            *site = match *site {
                Site::Binding { binding, .. } => {
                    Site::Binding { set, binding: start.saturating_add(binding) }
                }
                Site::Extra { .. } => Site::Extra { set },
                other => other,
            };
        }
    }
}
