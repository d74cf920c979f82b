//! Tables addressed by typed 32-bit handles.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::hash::WordHasher;

pub(crate) trait Handle: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a handle type.
macro_rules! handle {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $name(pub(crate) u32);

        // A derived one makes two calls at opt-level 0, where the macro runs.
        impl ::std::hash::Hash for $name {
            #[inline(always)]
            fn hash<H: ::std::hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_u32(self.0);
            }
        }

        impl $crate::base::Handle for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;

/// Owns entities that have an identity.
#[derive(Clone, Debug)]
pub(crate) struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), handle: PhantomData }
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::new(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The handles that exist now; the arena may grow while they are visited.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.handles().zip(&self.items)
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.items.as_slice()
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        &self.items.as_slice()[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items.as_mut_slice()[handle.index()]
    }
}

/// Gives equal values one handle, so that equality is an integer comparison.
///
/// It is a hash table with linear probing. A map beside the arena would hold each item twice.
#[derive(Clone, Debug)]
pub(crate) struct Interner<H, T> {
    items: Arena<H, T>,
    /// Its length is a power of two, and at most half of the slots are taken.
    slots: Vec<Slot>,
}

/// The hash of an item in the high half, and one more than its index in the low half; zero if
/// free. It is no struct, since a list of those is filled one by one at opt-level 0.
type Slot = u64;

impl<H: Handle, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: Arena::with_capacity(128), slots: vec![0; 256] }
    }
}

impl<H: Handle, T: Eq + Hash> Interner<H, T> {
    pub fn intern(&mut self, item: T) -> H {
        match self.find(&item) {
            Ok(handle) => handle,
            Err(hash) => self.insert(item, hash),
        }
    }

    /// Gives the handle of the item that equals the key, or else the key's hash.
    fn find<K: Eq + Hash + ?Sized>(&self, key: &K) -> Result<H, u32>
    where
        T: Borrow<K>,
    {
        let mut hasher = WordHasher::default();
        key.hash(&mut hasher);
        let (hash, slots) = (hasher.finish() as u32, self.slots.as_slice());
        let mut at = hash as usize;
        loop {
            let slot = slots[at & (slots.len() - 1)];
            if slot == 0 {
                return Err(hash);
            }
            let handle = H::new(slot as u32 as usize - 1);
            if (slot >> 32) as u32 == hash && self.items[handle].borrow() == key {
                return Ok(handle);
            }
            at = at.wrapping_add(1);
        }
    }

    fn insert(&mut self, item: T, hash: u32) -> H {
        if 2 * self.items.len() >= self.slots.len() {
            let mut larger = vec![0; 4 * self.slots.len()];
            for &slot in &self.slots {
                if slot != 0 {
                    place(&mut larger, slot);
                }
            }
            self.slots = larger;
        }
        place(&mut self.slots, (hash as u64) << 32 | (self.items.len() as u64 + 1));
        self.items.push(item)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }
}

/// Puts a slot in the first empty place at or after the one that its hash names.
fn place(slots: &mut [Slot], slot: Slot) {
    let mask = slots.len() - 1;
    let mut at = (slot >> 32) as usize & mask;
    while slots[at] != 0 {
        at = (at + 1) & mask;
    }
    slots[at] = slot;
}

impl<H: Handle, T: Clone + Eq + Hash> Interner<H, std::rc::Rc<[T]>> {
    /// Allocates only for a list that is new.
    pub fn intern_slice(&mut self, items: &[T]) -> H {
        match self.find(items) {
            Ok(handle) => handle,
            Err(hash) => self.insert(items.into(), hash),
        }
    }
}

impl<H: Handle, T> Index<H> for Interner<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        &self.items[handle]
    }
}
