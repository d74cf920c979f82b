//! The bindings that a render pass has, so that a draw sets only those that differ.
//!
//! This runs for every draw, also in debug builds, so it avoids iterators and small calls.

use std::sync::Arc;

use super::GIVEN_DIFFERENTLY;
use super::arguments::{Key, Resource, Slot};
use super::block::BuiltBlock;
use super::layout::Group;
use super::pass::AnyPass;
use super::plan::{GroupPlan, IMMEDIATES, Plan, RING, Route};
use super::ring::{Contents, Placed};
use super::sink::Sink;
use crate::gpu::relocate::Origin;
use crate::gpu::{Context, Error};
use crate::table::{EntryPoint, Stages};

/// The latest resources and values, laid out as a [`Plan`] says, and which of them the pass lacks.
///
/// A draw that fails leaves those marks, so the next one makes up for it.
#[derive(Default)]
pub(crate) struct Tracker {
    keys: Vec<Key>,
    offsets: Vec<u32>,
    bytes: Vec<u8>,
    /// By set. Unlike the rest, these outlast a change of pipeline.
    groups: Vec<Bound>,
    placed: Option<Placed>,
    /// The bits of the sets whose groups must be found, and of the values that have changed.
    stale: u64,
    /// The bits of the sets that must be set again, though their groups are known.
    moved: u64,
    /// The bits of the sets whose blocks the next pipeline must set again.
    unkept: u64,
}

#[derive(Default)]
struct Bound {
    group: Option<wgpu::BindGroup>,
    /// The id of the block that the group belongs to.
    block: Option<u64>,
}

const SETS: u64 = !(IMMEDIATES | RING);

impl Tracker {
    /// Forgets all that the pass has, and lets go of its resources.
    pub fn clear(&mut self) {
        self.groups.clear();
        (self.placed, self.stale, self.moved) = (None, 0, 0);
    }

    /// Turns to another pipeline. Only blocks stay bound, and none if it `needs_full_check`.
    pub fn switch(&mut self, plan: &Plan, needs_full_check: bool) {
        self.keys.clone_from(&plan.keys);
        self.offsets.resize(plan.offset_count, 0);
        self.bytes.clear();
        self.bytes.resize(plan.byte_count, 0);
        if self.groups.len() < plan.groups.len() {
            self.groups.resize_with(plan.groups.len(), Bound::default);
        }
        let mut kept = if needs_full_check { 0 } else { plan.block_mask };
        let lost = self.stale | self.moved | self.unkept;
        kept &= !lost;
        for (set, bound) in self.groups.iter_mut().enumerate() {
            if (lost | plan.mask & !kept) >> set & 1 != 0 {
                bound.block = None;
            }
        }
        (self.stale, self.moved) = (plan.mask & !kept, 0);
        // A group that holds values beside a block's members cannot stand for the block.
        self.unkept = if needs_full_check { plan.mask & SETS } else { 0 };
    }

    /// The sink that compares the bindings of a draw with the latest ones, and takes their place.
    #[inline(always)]
    pub fn update<'t>(&'t mut self, ctx: &'t Context, plan: &'t Plan) -> Update<'t> {
        Update { routes: &plan.routes, tracker: self, plan, ctx, error: None }
    }

    /// Whether there is anything for [`place_values`](Self::place_values) or
    /// [`find_groups`](Self::find_groups) to do.
    #[inline(always)]
    pub fn is_stale(&self) -> bool {
        self.stale & !IMMEDIATES != 0
    }

    pub fn has_stale_groups(&self) -> bool {
        self.stale & SETS != 0
    }

    pub fn placed(&self) -> Option<&Placed> {
        self.placed.as_ref()
    }

    /// Stores the values that lie in the ring, if any has changed.
    #[inline]
    pub fn place_values(
        &mut self,
        ctx: &Context,
        plan: &Plan,
        pass: &impl AnyPass,
    ) -> Result<(), Error> {
        if self.stale & RING == 0 {
            return Ok(());
        }
        let contents = |index: usize| {
            let value = &plan.ring[index];
            Contents { bytes: &self.bytes[value.bytes.start..value.bytes.end], size: value.size }
        };
        let placed = pass.place(ctx, plan.ring.len(), contents, &mut self.placed)?;
        let (page, mut index) = (placed.page_id(), 0);
        while index < plan.ring.len() {
            let (route, offset) = (&plan.ring[index].route, placed.offsets[index]);
            let mut fixed = u64::from(offset);
            if let Some(dynamic) = route.dynamic {
                (self.offsets[dynamic.at], fixed) = (offset, 0);
                self.moved |= route.mask;
            }
            let key = &mut self.keys[route.at];
            if key[0] != page || key[1] != fixed {
                *key = [page, fixed, 0];
                self.stale |= route.mask;
            }
            index += 1;
        }
        self.stale &= !RING;
        Ok(())
    }

    /// Looks for the group of each set whose resources have changed, among those that are `kept`
    /// and in the cache. It tells whether it has found them all.
    #[inline]
    pub fn find_groups(&mut self, ctx: &Context, plan: &Plan, kept: &[Group]) -> bool {
        self.moved |= self.stale & plan.block_mask;
        self.stale &= !plan.block_mask;
        while self.stale & SETS != 0 {
            let set = self.stale.trailing_zeros();
            let keys = &plan.groups[set as usize].keys;
            let keys = &self.keys[keys.start..keys.end];
            let group = match kept.iter().find(|group| group.set == set && group.layout == keys[0])
            {
                Some(group) => Some(group.raw.clone()),
                None => ctx.bind_groups().get(keys.as_flattened()),
            };
            if group.is_none() {
                return false;
            }
            self.groups[set as usize].group = group;
            (self.stale, self.moved) = (self.stale & !(1 << set), self.moved | 1 << set);
        }
        true
    }

    /// Takes all groups of the draw, from the slower path that checks them.
    pub fn take_groups(&mut self, groups: Vec<Group>) {
        for group in groups {
            self.groups[group.set as usize].group = Some(group.raw);
        }
        (self.stale, self.moved) = (self.stale & !SETS, self.moved | self.stale & SETS);
    }

    /// Notes that the pass has been given a pipeline, which may have cleared the immediates.
    pub fn resend_immediates(&mut self, plan: &Plan) {
        self.stale |= plan.mask & IMMEDIATES;
    }

    /// Gives the pass what it lacks. It must have the pipeline already.
    #[inline(always)]
    pub fn flush(&mut self, plan: &Plan, pass: &mut impl AnyPass) {
        while self.moved != 0 {
            let set = self.moved.trailing_zeros();
            self.moved &= self.moved - 1;
            let GroupPlan { offsets, .. } = &plan.groups[set as usize];
            if let Some(group) = &self.groups[set as usize].group {
                pass.set_group(set, group, &self.offsets[offsets.start..offsets.end]);
            }
        }
        if self.stale != 0 {
            self.stale = 0;
            pass.set_push_constants(&self.bytes[..plan.immediate_size]);
        }
    }
}

/// Takes the bindings of one draw into a [`Tracker`].
pub(crate) struct Update<'t> {
    /// The routes of the calls that are still to come. An error leaves none.
    routes: &'t [Route],
    tracker: &'t mut Tracker,
    plan: &'t Plan,
    ctx: &'t Context,
    pub error: Option<Box<Error>>,
}

impl Update<'_> {
    /// Notes that something differs from what the tracker has. It tells whether the new thing is
    /// to be taken, which it is unless an earlier stage of this draw gave the old one.
    #[inline(always)]
    fn accepts_change(&mut self, route: &Route) -> bool {
        if route.is_repeat {
            self.fail(given_differently(route));
        }
        !route.is_repeat
    }
}

#[cold]
fn given_differently(route: &Route) -> Error {
    Error::incompatible(route.what, GIVEN_DIFFERENTLY)
}

impl<'a> Sink<'a> for Update<'_> {
    #[inline(always)]
    fn tables(&self) -> &[&'static EntryPoint] {
        &self.plan.tables
    }

    #[inline(always)]
    fn add_resource(&mut self, _: Slot, resource: Resource<'a>) {
        let [route, rest @ ..] = self.routes else { return };
        self.routes = rest;
        let mut key = resource.key();
        if let (Some(dynamic), Resource::Buffer(region)) = (&route.dynamic, &resource) {
            let offset;
            (key, offset) = region.split_offset(dynamic.size, self.plan.alignment);
            if self.tracker.offsets[dynamic.at] != offset && self.accepts_change(route) {
                self.tracker.offsets[dynamic.at] = offset;
                self.tracker.moved |= route.mask;
            }
        }
        let old = &self.tracker.keys[route.at];
        if (old[0] != key[0] || old[1] != key[1] || old[2] != key[2]) && self.accepts_change(route)
        {
            self.tracker.keys[route.at] = key;
            self.tracker.stale |= route.mask;
        }
    }

    #[inline(always)]
    fn add_block(&mut self, _: u32, block: &'a Arc<BuiltBlock>) {
        let [route, rest @ ..] = self.routes else { return };
        self.routes = rest;
        let bound = &mut self.tracker.groups[route.at];
        if matches!(bound.block, Some(id) if id == block.id) {
            return;
        }
        if let Err(error) = self.ctx.check_owns(block.what, &block.ctx) {
            self.fail(error);
        } else if !route.is_repeat {
            *bound = Bound { group: Some(block.raw.clone()), block: Some(block.id) };
            self.tracker.stale |= route.mask;
        } else if bound.group.as_ref() != Some(&block.raw) {
            self.fail(given_differently(route));
        }
    }

    #[inline(always)]
    fn add_values(&mut self, _: Stages, _: Origin, bytes: &[u8]) {
        let [route, rest @ ..] = self.routes else { return };
        self.routes = rest;
        let old = &mut self.tracker.bytes[route.at..route.at + bytes.len()];
        if *old == *bytes {
            return;
        }
        if route.is_repeat {
            return self.fail(given_differently(route));
        }
        old.copy_from_slice(bytes);
        self.tracker.stale |= route.mask;
    }

    #[inline(always)]
    fn fail(&mut self, error: Error) {
        self.routes = &[];
        self.error.get_or_insert(Box::new(error));
    }
}
