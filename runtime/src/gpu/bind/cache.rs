//! Reuse of bind groups, without keeping dropped resources alive.

use std::collections::HashMap;
use std::mem;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::gpu::Context;

/// A number that has not been given out before.
pub(super) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Identifies a resource in cache keys. Dropping it drops the cached groups that hold the resource.
pub(crate) struct Identity {
    ctx: Context,
    id: u64,
    was_cached: AtomicBool,
}

impl Identity {
    pub fn new(ctx: &Context) -> Self {
        Self { ctx: ctx.clone(), id: unique_id(), was_cached: AtomicBool::new(false) }
    }

    pub fn context(&self) -> &Context {
        &self.ctx
    }

    pub fn id(&self) -> u64 {
        self.id
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        if *self.was_cached.get_mut() {
            self.ctx.bind_groups().forget(self.id);
        }
    }
}

/// Bind groups by their layout and resources.
///
/// When the young generation is full it replaces the old one, so that groups that are no longer
/// used go away, however many slices or values a program runs through.
#[derive(Default)]
pub(crate) struct BindGroupCache {
    young: HashMap<Box<[u64]>, Entry>,
    old: HashMap<Box<[u64]>, Entry>,
}

struct Entry {
    group: wgpu::BindGroup,
    resources: Vec<u64>,
}

impl BindGroupCache {
    const GENERATION: usize = 2048;

    pub(super) fn get(&mut self, key: &[u64]) -> Option<wgpu::BindGroup> {
        if let Some(entry) = self.young.get(key) {
            return Some(entry.group.clone());
        }
        let (key, entry) = self.old.remove_entry(key)?;
        let group = entry.group.clone();
        self.keep(key, entry);
        Some(group)
    }

    pub(super) fn insert<'a>(
        &mut self,
        key: &[u64],
        group: wgpu::BindGroup,
        resources: impl Iterator<Item = &'a Identity>,
    ) {
        let resources = resources.inspect(|resource| resource.was_cached.store(true, Relaxed));
        self.keep(key.into(), Entry { group, resources: resources.map(Identity::id).collect() });
    }

    fn keep(&mut self, key: Box<[u64]>, entry: Entry) {
        if self.young.len() == Self::GENERATION {
            self.old = mem::take(&mut self.young);
        }
        self.young.insert(key, entry);
    }

    fn forget(&mut self, resource: u64) {
        for generation in [&mut self.young, &mut self.old] {
            generation.retain(|_, entry| !entry.resources.contains(&resource));
        }
    }
}
