//! Where each call of a generated `bind` leaves its resource, for a [`Tracker`](super::Tracker).
//!
//! The order of the calls is known from the tables, so a draw need not search or sort.

use std::ops::Range;

use super::arguments::{Key, NO_KEY};
use super::group::GroupLayout;
use super::layout::PipelineLayout;
use super::values::Spot;
use crate::gpu::Context;
use crate::gpu::error::Named;
use crate::gpu::relocate::{Location, Origin};
use crate::table::{Binding, BindingKind, EntryPoint};

/// The bit of a [`Route`]'s mask that stands for the immediates. The low bits stand for sets.
pub(super) const IMMEDIATES: u64 = 1 << 63;
/// The bit that stands for the values in the ring.
pub(super) const RING: u64 = 1 << 62;

#[derive(Default)]
pub(crate) struct Plan {
    /// The stages, in the order in which they are bound.
    pub tables: Vec<&'static EntryPoint>,
    /// One for each call.
    pub(super) routes: Vec<Route>,
    /// One for each set up to the last.
    pub(super) groups: Vec<GroupPlan>,
    /// For each group, the key of its layout, and then a place for the key of each resource.
    pub(super) keys: Vec<Key>,
    pub(super) offset_count: usize,
    /// The bytes of all values. They start with the immediates.
    pub(super) byte_count: usize,
    pub(super) immediate_size: usize,
    pub(super) ring: Vec<RingValue>,
    /// The bits of all that a draw must set after a change of pipeline.
    pub(super) mask: u64,
    /// The bits of the sets that hold a parameter block.
    pub(super) block_mask: u64,
    /// What the offset of a uniform must be a multiple of.
    pub(super) alignment: u64,
}

pub(super) struct Route {
    pub what: Named<'static>,
    /// The index of a resource's key, the set of a block, or the offset of a value's bytes.
    pub at: usize,
    /// The bit of what must be set again when this changes.
    pub mask: u64,
    pub dynamic: Option<Dynamic>,
    /// Whether an earlier stage has given the same thing, which must then be equal.
    pub is_repeat: bool,
}

/// A uniform that has a dynamic offset.
#[derive(Clone, Copy)]
pub(super) struct Dynamic {
    /// The index of the offset.
    pub at: usize,
    pub size: u64,
}

#[derive(Clone, Default)]
pub(super) struct GroupPlan {
    pub keys: Range<usize>,
    pub offsets: Range<usize>,
}

/// A value that lies in the ring.
pub(super) struct RingValue {
    pub bytes: Range<usize>,
    pub size: usize,
    /// The route of its binding.
    pub route: Route,
}

impl Plan {
    pub fn new(ctx: &Context, layout: &PipelineLayout, tables: Vec<&'static EntryPoint>) -> Self {
        let mut plan = Self {
            alignment: ctx.limits().min_uniform_buffer_offset_alignment.into(),
            immediate_size: layout.values.immediate_size() as usize,
            ..Self::default()
        };
        layout.groups.iter().for_each(|group| plan.add_group(group));
        plan.byte_count = plan.immediate_size;
        if plan.immediate_size > 0 {
            plan.mask |= IMMEDIATES;
        }
        for (binding, len) in layout.values.bindings().zip(layout.values.ring_lens()) {
            let BindingKind::Uniform { size } = binding.kind else {
                unreachable!("the layout gives values a uniform binding")
            };
            let bytes = plan.byte_count..plan.byte_count + len;
            (plan.byte_count, plan.mask) = (bytes.end, plan.mask | RING);
            let route = plan.route(layout, &binding, 0);
            plan.ring.push(RingValue { bytes, size: size as usize, route });
        }
        for table in &tables {
            plan.add_stage(layout, table);
        }
        Self { tables, ..plan }
    }

    fn add_group(&mut self, group: &GroupLayout) {
        let keys = self.keys.len()..self.keys.len() + 1 + element_count(&group.bindings);
        let offsets = self.offset_count..self.offset_count + group.dynamic.len();
        self.keys.push(group.key());
        self.keys.resize(keys.end, NO_KEY);
        self.offset_count = offsets.end;
        self.groups.resize(group.set as usize, GroupPlan::default());
        self.groups.push(GroupPlan { keys, offsets });
        self.mask |= 1 << group.set;
    }

    fn add_stage(&mut self, layout: &PipelineLayout, table: &EntryPoint) {
        let mut last_block = None;
        for binding in table.bindings {
            if binding.holds_values {
                let location = Location { set: binding.set, binding: binding.binding };
                self.add_value(layout, table, Origin::Binding(location));
            } else if let Some(block) = table.block_at(binding.set) {
                if last_block.replace(block.set) != Some(block.set) {
                    let set = layout.blocks.set_of(block);
                    self.block_mask |= 1 << set;
                    self.add_route(Route::new(block.named(), set as usize, 1 << set));
                }
            } else {
                for element in 0..binding.count.unwrap_or(1) {
                    self.add_route(self.route(layout, binding, element as usize));
                }
            }
        }
        if table.push_constants.is_some() {
            self.add_value(layout, table, Origin::PushConstants);
        }
    }

    fn add_value(&mut self, layout: &PipelineLayout, table: &EntryPoint, origin: Origin) {
        let route = match layout.values.find(table.stage.mask(), origin) {
            (what, Spot::Immediates { offset }) => Route::new(what, offset as usize, IMMEDIATES),
            (what, Spot::Ring { index }) => Route::new(what, self.ring[index].bytes.start, RING),
        };
        self.add_route(route);
    }

    fn add_route(&mut self, route: Route) {
        let is_repeat =
            self.routes.iter().any(|other| (other.at, other.mask) == (route.at, route.mask));
        self.routes.push(Route { is_repeat, ..route });
    }

    /// The route of one element of a binding that is in no block.
    fn route(&self, layout: &PipelineLayout, binding: &Binding, element: usize) -> Route {
        let group = layout.groups.iter().find(|group| group.set == binding.set);
        let group = group.expect("the layout has every binding");
        let index = group.bindings.partition_point(|other| other.binding < binding.binding);
        let GroupPlan { keys, offsets } = &self.groups[binding.set as usize];
        let at = keys.start + 1 + element_count(&group.bindings[..index]) + element;
        let dynamic = match (group.dynamic.binary_search(&binding.binding), binding.kind) {
            (Ok(index), BindingKind::Uniform { size }) => {
                Some(Dynamic { at: offsets.start + index, size })
            }
            _ => None,
        };
        Route { dynamic, ..Route::new(binding.named(), at, 1 << binding.set) }
    }
}

impl Route {
    fn new(what: Named<'static>, at: usize, mask: u64) -> Self {
        Self { what, at, mask, dynamic: None, is_repeat: false }
    }
}

fn element_count(bindings: &[Binding]) -> usize {
    bindings.iter().map(|binding| binding.count.unwrap_or(1) as usize).sum()
}
