//! The input of an algorithm, whose length only the device may know.

use bytemuck::Pod;

use crate::gpu::{Buffer, Context};

/// The elements that an algorithm works on: a whole `&Buffer<T>`, or what
/// [`Buffer::counted_by`] gives.
pub struct Items<'a, T> {
    pub(super) buffer: &'a Buffer<T>,
    pub(super) count: Option<&'a Buffer<u32>>,
}

impl<T: Pod> Buffer<T> {
    /// As many of the first elements as `count[0]` says when the algorithm runs, and at most all.
    /// The algorithm leaves the others alone.
    pub fn counted_by<'a>(&'a self, count: &'a Buffer<u32>) -> Items<'a, T> {
        Items { buffer: self, count: Some(count) }
    }
}

impl<'a, T> Items<'a, T> {
    pub(super) fn context(&self) -> &'a Context {
        self.buffer.region().context()
    }
}

impl<'a, T> From<&'a Buffer<T>> for Items<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self { buffer, count: None }
    }
}

impl<T> Clone for Items<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Items<'_, T> {}

impl<T: Pod> std::fmt::Debug for Items<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Items").field("buffer", self.buffer).field("count", &self.count).finish()
    }
}
