//! Reuse of bind groups, without keeping dropped resources alive.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::gpu::Context;

/// A number that has not been given out before.
pub(crate) fn unique_id() -> u64 {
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

    #[inline]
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
/// Now and then it drops the groups that have not been used since it last did so. That bounds it,
/// however many slices or values a program runs through.
#[derive(Default)]
pub(crate) struct BindGroupCache {
    groups: HashMap<Key, Entry>,
    /// The groups that hold each resource, and until the next sweep, some that are gone.
    holders: HashMap<u64, Vec<Key>>,
    added_since_sweep: usize,
}

type Key = Arc<[u64]>;

struct Entry {
    group: wgpu::BindGroup,
    was_used: bool,
}

impl BindGroupCache {
    /// The least number of new groups between two sweeps.
    const PERIOD: usize = 4096;

    pub fn get(&mut self, key: &[u64]) -> Option<wgpu::BindGroup> {
        let entry = self.groups.get_mut(key)?;
        entry.was_used = true;
        Some(entry.group.clone())
    }

    pub fn insert<'a>(
        &mut self,
        key: &[u64],
        group: wgpu::BindGroup,
        resources: impl Iterator<Item = &'a Identity>,
    ) {
        // A scene with many resources needs as many groups, in every frame.
        if self.added_since_sweep >= Self::PERIOD.max(2 * self.holders.len()) {
            self.sweep();
        }
        self.added_since_sweep += 1;
        let key = Key::from(key);
        for resource in resources {
            resource.was_cached.store(true, Relaxed);
            self.holders.entry(resource.id).or_default().push(key.clone());
        }
        self.groups.insert(key, Entry { group, was_used: true });
    }

    fn sweep(&mut self) {
        self.added_since_sweep = 0;
        self.groups.retain(|_, entry| mem::take(&mut entry.was_used));
        self.holders.retain(|_, keys| {
            keys.retain(|key| self.groups.contains_key(key));
            !keys.is_empty()
        });
    }

    fn forget(&mut self, resource: u64) {
        for key in self.holders.remove(&resource).unwrap_or_default() {
            self.groups.remove(&key);
        }
    }
}
