//! Reuse of bind groups, without keeping dropped resources alive.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::gpu::Context;

/// A number that has not been given out before.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Identifies a resource in cache keys.
pub(crate) struct Tag {
    id: u64,
    was_cached: AtomicBool,
}

impl Tag {
    pub fn new() -> Self {
        Self { id: unique_id(), was_cached: AtomicBool::new(false) }
    }

    #[inline(always)]
    pub fn id(&self) -> u64 {
        self.id
    }
}

/// The tag and context of a user's resource. Dropping it drops the cached groups that hold the
/// resource.
pub(crate) struct Identity {
    ctx: Context,
    tag: Tag,
}

impl Identity {
    pub fn new(ctx: &Context) -> Self {
        Self { ctx: ctx.clone(), tag: Tag::new() }
    }

    pub fn context(&self) -> &Context {
        &self.ctx
    }

    pub fn tag(&self) -> &Tag {
        &self.tag
    }

    #[inline(always)]
    pub fn id(&self) -> u64 {
        self.tag.id
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        if *self.tag.was_cached.get_mut() {
            self.ctx.bind_groups().forget(&self.tag);
        }
    }
}

/// Bind groups by their layout and resources.
///
/// After a period of so many new groups, it drops those that the period has not used. That bounds
/// it, however many slices a program runs through. The period grows with each dropped group that is
/// asked for again, as with the ghost lists of an adaptive replacement cache, and so it comes to
/// cover all the groups of a frame.
pub(crate) struct BindGroupCache<G = wgpu::BindGroup> {
    groups: HashMap<Key, Entry<G>, BuildHasherDefault<WordHasher>>,
    /// The id of each layout that any shader has had.
    layouts: HashMap<Vec<wgpu::BindGroupLayoutEntry>, u64>,
    /// The groups that hold each resource, and until the next sweep, some that are gone.
    holders: HashMap<u64, Vec<Key>>,
    added_since_sweep: usize,
    /// By how many groups the period exceeds the least one.
    extension: usize,
    /// The hashes of a sample of the keys that sweeps have dropped.
    ghosts: HashSet<u64>,
}

type Key = Arc<[u64]>;

struct Entry<G> {
    group: G,
    was_used: bool,
}

/// The least number of new groups between two sweeps.
const LEAST_PERIOD: usize = 4096;
/// One in so many dropped keys leaves a ghost, which stands for them all.
const GHOST_WEIGHT: usize = 32;
/// This many ghosts cover frames of a million groups.
const MOST_GHOSTS: usize = (1 << 20) / GHOST_WEIGHT;

impl<G> Default for BindGroupCache<G> {
    fn default() -> Self {
        let (groups, layouts, holders, ghosts) = Default::default();
        Self { groups, layouts, holders, added_since_sweep: 0, extension: 0, ghosts }
    }
}

impl<G: Clone> BindGroupCache<G> {
    pub fn layout_id(&mut self, entries: &[wgpu::BindGroupLayoutEntry]) -> u64 {
        *self.layouts.entry(entries.into()).or_insert_with(unique_id)
    }

    #[inline]
    pub fn get(&mut self, key: &[u64]) -> Option<G> {
        let entry = self.groups.get_mut(key)?;
        entry.was_used = true;
        Some(entry.group.clone())
    }

    pub fn insert<'a>(&mut self, key: &[u64], group: G, resources: impl Iterator<Item = &'a Tag>) {
        if ghost(key).is_some_and(|ghost| self.ghosts.remove(&ghost)) {
            // Twice its weight, so that the period outgrows the frame before the next sweep.
            self.extension += 2 * GHOST_WEIGHT;
        }
        // A scene with many resources needs as many groups, in every frame.
        if self.added_since_sweep >= (LEAST_PERIOD + self.extension).max(2 * self.holders.len()) {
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

    /// Drops the groups that hold a resource.
    pub fn forget(&mut self, resource: &Tag) {
        for key in self.holders.remove(&resource.id).unwrap_or_default() {
            self.groups.remove(&key);
        }
    }

    fn sweep(&mut self) {
        self.added_since_sweep = 0;
        // The period shrinks again once frames have become smaller.
        self.extension -= self.extension / 8;
        if self.ghosts.len() > MOST_GHOSTS {
            self.ghosts.clear();
        }
        self.groups.retain(|key, entry| {
            if !entry.was_used {
                self.ghosts.extend(ghost(key));
            }
            mem::take(&mut entry.was_used)
        });
        self.holders.retain(|_, keys| {
            keys.retain(|key| self.groups.contains_key(key));
            !keys.is_empty()
        });
    }
}

/// A folded multiply for each word, which is several times as fast as the standard hash. No one
/// chooses the keys.
#[derive(Default)]
struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let mut words = bytes.as_chunks().0;
        while let [word, rest @ ..] = words {
            let product = (self.0 ^ u64::from_ne_bytes(*word)) as u128 * GOLDEN_RATIO;
            (self.0, words) = (product as u64 ^ (product >> 64) as u64, rest);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The hash of a key, if it is among those that leave a ghost.
fn ghost(key: &[u64]) -> Option<u64> {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
    if hash.is_multiple_of(GHOST_WEIGHT as u64) { Some(hash) } else { None }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// Asks for a group for each of these slices of one buffer, and tells how many were missing.
    fn frame(cache: &mut BindGroupCache<()>, buffer: &Tag, slices: Range<u64>) -> usize {
        let mut misses = 0;
        for slice in slices {
            if cache.get(&[slice]).is_none() {
                cache.insert(&[slice], (), [buffer].into_iter());
                misses += 1;
            }
        }
        misses
    }

    #[test]
    fn frames_of_any_size_come_to_fit() {
        for draws in [100, 5000, 10_000, 50_000] {
            let (mut cache, buffer) = (BindGroupCache::default(), Tag::new());
            let misses = [(); 4].map(|()| frame(&mut cache, &buffer, 0..draws));
            assert_eq!(misses[2..], [0, 0], "{draws} draws: {misses:?}");
        }
    }

    #[test]
    fn groups_that_never_come_again_do_not_pile_up() {
        let (mut cache, buffer) = (BindGroupCache::default(), Tag::new());
        frame(&mut cache, &buffer, 0..100_000);
        assert!(cache.groups.len().max(cache.holders[&buffer.id].len()) <= 2 * LEAST_PERIOD);
    }
}
