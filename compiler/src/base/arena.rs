//! Tables addressed by typed 32-bit handles.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Map;

pub(crate) trait Handle: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a handle type.
macro_rules! handle {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(pub(crate) u32);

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
#[derive(Clone, Debug)]
pub(crate) struct Interner<H, T> {
    items: Arena<H, T>,
    handles: Map<T, H>,
}

impl<H, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: Arena::default(), handles: Map::default() }
    }
}

impl<H: Handle, T: Clone + Eq + Hash> Interner<H, T> {
    pub fn intern(&mut self, item: T) -> H {
        match self.handles.get(&item) {
            Some(&handle) => handle,
            None => self.insert(item),
        }
    }

    fn insert(&mut self, item: T) -> H {
        let handle = self.items.push(item.clone());
        self.handles.insert(item, handle);
        handle
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }
}

impl<H: Handle, T: Clone + Eq + Hash> Interner<H, std::rc::Rc<[T]>> {
    /// Allocates only for a list that is new.
    pub fn intern_slice(&mut self, items: &[T]) -> H {
        match self.handles.get(items) {
            Some(&handle) => handle,
            None => self.insert(items.into()),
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
