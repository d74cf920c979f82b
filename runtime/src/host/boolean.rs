//! Booleans as buffers store them.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// A shader's `bool`: four bytes, true unless all are zero.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool(u32);

// SAFETY: a transparent wrapper of `u32`.
unsafe impl Zeroable for Bool {}
// SAFETY: as above.
unsafe impl Pod for Bool {}

impl Bool {
    /// The shader's `true`.
    pub const TRUE: Self = Self(1);
    /// The shader's `false`.
    pub const FALSE: Self = Self(0);

    /// Widens a Rust `bool`.
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// The value as a Rust `bool`.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

impl From<Bool> for bool {
    fn from(value: Bool) -> Self {
        value.get()
    }
}

impl PartialEq for Bool {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl PartialEq<bool> for Bool {
    fn eq(&self, other: &bool) -> bool {
        self.get() == *other
    }
}

impl Eq for Bool {}

impl Hash for Bool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl fmt::Debug for Bool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A shader's `bool2`, `bool3` or `bool4`. It converts from `[bool; N]` and indexes as an array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct BoolVector<const N: usize>(pub [Bool; N]);

// SAFETY: a transparent wrapper of a `Pod` array.
unsafe impl<const N: usize> Zeroable for BoolVector<N> {}
// SAFETY: as above.
unsafe impl<const N: usize> Pod for BoolVector<N> {}

impl<const N: usize> Default for BoolVector<N> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<const N: usize> From<[bool; N]> for BoolVector<N> {
    fn from(values: [bool; N]) -> Self {
        Self(values.map(Bool::new))
    }
}

impl<const N: usize> From<BoolVector<N>> for [bool; N] {
    fn from(vector: BoolVector<N>) -> Self {
        vector.0.map(Bool::get)
    }
}

impl<const N: usize> Deref for BoolVector<N> {
    type Target = [Bool; N];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const N: usize> DerefMut for BoolVector<N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<const N: usize> fmt::Debug for BoolVector<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
