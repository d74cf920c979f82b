//! What generated code needs and users do not. Not a stable interface.

use core::fmt;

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
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub use crate::table::to_wgpu::{vertex_attributes, vertex_layout};
use crate::table::{Binding, BindingKind, EntryPoint, Stages};

/// Compiled code as a byte string, which rustc reads much faster than a list of words.
#[repr(C, align(4))]
pub struct Blob<Bytes: ?Sized = [u8]>(pub Bytes);

impl Blob {
    pub const fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub const fn words(&self) -> &[u32] {
        // SAFETY: the bytes are aligned for `u32`, and every bit pattern is a `u32`.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / 4) }
    }
}

/// [`Binding::new`] in fewer tokens, with the stages as `VkShaderStageFlags`.
pub const fn row(
    name: &'static str,
    set: u32,
    binding: u32,
    stages: u32,
    kind: BindingKind,
) -> Binding {
    Binding::new(name, set, binding, kind, Stages::from_vulkan(stages))
}

/// Some of a module's bindings. Each pick is an index, and the stages that are to see that binding.
pub const fn pick_rows<const N: usize>(rows: &[Binding], picks: [(usize, u32); N]) -> [Binding; N] {
    let (mut picked, mut at) = ([rows[0]; N], 0);
    while at < N {
        let (index, stages) = picks[at];
        picked[at] = rows[index].visible_to(Stages::from_vulkan(stages));
        at += 1;
    }
    picked
}

/// Formats a struct. `labels` has its name and then those of its fields, with a space between each two.
pub fn debug_struct(
    f: &mut fmt::Formatter<'_>,
    labels: &str,
    fields: &[&dyn fmt::Debug],
) -> fmt::Result {
    let mut labels = labels.split(' ');
    let mut builder = f.debug_struct(labels.next().unwrap_or_default());
    for (label, field) in labels.zip(fields) {
        builder.field(label, field);
    }
    builder.finish()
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
