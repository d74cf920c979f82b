//! What generated code needs and users do not. Not a stable interface.

use bytemuck::{Pod, Zeroable};

#[cfg(all(not(target_family = "wasm"), feature = "runtime"))]
pub use inslang_macros::expand;
#[cfg(all(target_family = "wasm", feature = "runtime"))]
pub use inslang_macros::expand_for_web as expand;
#[cfg(all(target_family = "wasm", not(feature = "runtime")))]
pub use inslang_macros::expand_for_web_without_runtime as expand;
#[cfg(all(not(target_family = "wasm"), not(feature = "runtime")))]
pub use inslang_macros::expand_without_runtime as expand;

#[cfg(all(feature = "cpu", any(feature = "wgpu", feature = "wgpu-30")))]
pub use crate::cpu::function::{Frame, Function};
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub use crate::gpu::private::*;

pub use crate::host::field::{Words, from_plain, to_plain};
#[cfg(feature = "serde")]
pub use crate::host::serde::{As, Each, Numbers, Plain, Widened};
pub use crate::recompile::Recipe;
#[cfg(feature = "compiler")]
pub use crate::recompile::Switches;
pub use crate::sealed::Generated;
use crate::table::EntryPoint;

/// SPIR-V as a byte string, which rustc reads much faster than a list of words.
#[repr(C, align(4))]
pub struct Spirv<const BYTES: usize>(pub [u8; BYTES]);

impl<const BYTES: usize> Spirv<BYTES> {
    pub const fn words(&self) -> &[u32] {
        // SAFETY: the bytes are aligned for `u32`, and every bit pattern is a `u32`.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), BYTES / 4) }
    }
}

/// A table for each permutation, from the distinct versions of an entry point and the place of each
/// permutation among them. There are no recipes without the compiler.
pub const fn permute<const N: usize>(
    versions: &[EntryPoint],
    places: [usize; N],
    labels: &[&'static str],
    recipes: &'static [Recipe],
) -> [EntryPoint; N] {
    let (mut tables, mut index) = ([versions[0]; N], 0);
    while index < N {
        tables[index] = versions[places[index]].with_permutation(index as u32, labels[index]);
        if index < recipes.len() {
            tables[index].recipe = Some(&recipes[index]);
        }
        index += 1;
    }
    tables
}

/// The bytes of `value` as a `U`, cut off or filled up with zeros.
pub fn resize<T: Pod, U: Pod>(value: &T) -> U {
    let (mut resized, len) = (U::zeroed(), size_of::<T>().min(size_of::<U>()));
    bytemuck::bytes_of_mut(&mut resized)[..len].copy_from_slice(&bytemuck::bytes_of(value)[..len]);
    resized
}

/// A gap in a generated struct. It takes no part in comparisons, since the GPU may write anything.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Padding<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Padding<BYTES> {
    pub const ZERO: Self = Self([0; BYTES]);
}

// SAFETY: a transparent wrapper of bytes.
unsafe impl<const BYTES: usize> Zeroable for Padding<BYTES> {}
// SAFETY: as above.
unsafe impl<const BYTES: usize> Pod for Padding<BYTES> {}

impl<const BYTES: usize> Default for Padding<BYTES> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const BYTES: usize> PartialEq for Padding<BYTES> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const BYTES: usize> Eq for Padding<BYTES> {}

impl<const BYTES: usize> PartialOrd for Padding<BYTES> {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<const BYTES: usize> Ord for Padding<BYTES> {
    fn cmp(&self, _: &Self) -> core::cmp::Ordering {
        core::cmp::Ordering::Equal
    }
}

impl<const BYTES: usize> core::hash::Hash for Padding<BYTES> {
    fn hash<H: core::hash::Hasher>(&self, _: &mut H) {}
}
