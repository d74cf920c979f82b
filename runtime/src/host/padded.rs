//! Array elements that are smaller than their stride.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use super::Lanes;

/// A scalar or vector, followed by `PAD` unused components.
///
/// A `StructuredBuffer<float3>` has a stride of 16 bytes, so it holds `Padded<[f32; 3], 1>`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Padded<T: Lanes, const PAD: usize> {
    /// The value, without its padding.
    pub value: T,
    padding: [T::Scalar; PAD],
}

// SAFETY: `Lanes` is sealed, and both fields are runs of one `Pod` scalar, so there are no gaps.
unsafe impl<T: Lanes, const PAD: usize> Zeroable for Padded<T, PAD> {}
// SAFETY: as above.
unsafe impl<T: Lanes, const PAD: usize> Pod for Padded<T, PAD> {}

impl<T: Lanes, const PAD: usize> Padded<T, PAD> {
    /// Pads a value with zeros.
    pub const fn new(value: T) -> Self {
        // SAFETY: scalars are `Zeroable`.
        Self { value, padding: unsafe { core::mem::zeroed() } }
    }
}

impl<T: Lanes, const PAD: usize> From<T> for Padded<T, PAD> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Lanes, const PAD: usize> Default for Padded<T, PAD> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Lanes, const PAD: usize> Deref for Padded<T, PAD> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Lanes, const PAD: usize> DerefMut for Padded<T, PAD> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Lanes + PartialEq, const PAD: usize> PartialEq for Padded<T, PAD> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Lanes + PartialEq, const PAD: usize> PartialEq<T> for Padded<T, PAD> {
    fn eq(&self, other: &T) -> bool {
        self.value == *other
    }
}

impl<T: Lanes + Eq, const PAD: usize> Eq for Padded<T, PAD> {}

impl<T: Lanes + Hash, const PAD: usize> Hash for Padded<T, PAD> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl<T: Lanes + fmt::Debug, const PAD: usize> fmt::Debug for Padded<T, PAD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// An array of `N` scalars or vectors, each followed by `PAD` unused components.
///
/// It indexes like `[T; N]`, and converts to and from it.
///
/// ```
/// // `float weights[3]` in a uniform buffer, where the stride is 16 bytes.
/// let mut weights = inslang::PaddedArray::<f32, 3, 3>::from([0.25, 0.5, 0.0]);
/// weights[2] = 0.25;
/// assert_eq!(weights.iter().sum::<f32>(), 1.0);
/// assert_eq!(size_of_val(&weights), 48);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct PaddedArray<T: Lanes, const N: usize, const PAD: usize>([Padded<T, PAD>; N]);

// SAFETY: a transparent wrapper of a `Pod` array.
unsafe impl<T: Lanes, const N: usize, const PAD: usize> Zeroable for PaddedArray<T, N, PAD> {}
// SAFETY: as above.
unsafe impl<T: Lanes, const N: usize, const PAD: usize> Pod for PaddedArray<T, N, PAD> {}

impl<T: Lanes, const N: usize, const PAD: usize> PaddedArray<T, N, PAD> {
    /// Pads each element with zeros.
    pub const fn new(elements: [T; N]) -> Self {
        // SAFETY: `Self` is `Zeroable`.
        let mut array: Self = unsafe { core::mem::zeroed() };
        let mut index = 0;
        while index < N {
            array.0[index].value = elements[index];
            index += 1;
        }
        array
    }

    /// The elements without their padding.
    pub fn to_array(&self) -> [T; N] {
        self.0.map(|element| element.value)
    }

    /// The number of elements.
    pub const fn len(&self) -> usize {
        N
    }

    /// Whether there are no elements.
    pub const fn is_empty(&self) -> bool {
        N == 0
    }

    /// Iterates over the elements.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.0.iter().map(|element| &element.value)
    }

    /// Iterates over the elements, to change them.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> + ExactSizeIterator {
        self.0.iter_mut().map(|element| &mut element.value)
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> From<[T; N]> for PaddedArray<T, N, PAD> {
    fn from(elements: [T; N]) -> Self {
        Self::new(elements)
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> From<PaddedArray<T, N, PAD>> for [T; N] {
    fn from(array: PaddedArray<T, N, PAD>) -> Self {
        array.to_array()
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> Default for PaddedArray<T, N, PAD> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> Index<usize> for PaddedArray<T, N, PAD> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index].value
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> IndexMut<usize> for PaddedArray<T, N, PAD> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index].value
    }
}

impl<T: Lanes, const N: usize, const PAD: usize> IntoIterator for PaddedArray<T, N, PAD> {
    type Item = T;
    type IntoIter = core::array::IntoIter<T, N>;

    fn into_iter(self) -> Self::IntoIter {
        self.to_array().into_iter()
    }
}

impl<T: Lanes + PartialEq, const N: usize, const PAD: usize> PartialEq<[T; N]>
    for PaddedArray<T, N, PAD>
{
    fn eq(&self, other: &[T; N]) -> bool {
        self.iter().eq(other)
    }
}

impl<T: Lanes + fmt::Debug, const N: usize, const PAD: usize> fmt::Debug
    for PaddedArray<T, N, PAD>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
