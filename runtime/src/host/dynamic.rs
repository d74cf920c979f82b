//! Values of an interface type.

use bytemuck::{Pod, Zeroable};

/// A value of a shader's interface type: the id of its type, and `WORDS` words for its fields.
///
/// `#[conformance(Glass: IMaterial = 2)]` on the module chooses the ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Dynamic<const WORDS: usize> {
    header: [u32; 4],
    /// The scalars of the value's fields in order, with no padding between them.
    pub payload: [u32; WORDS],
}

// SAFETY: both fields are arrays of `u32`.
unsafe impl<const WORDS: usize> Zeroable for Dynamic<WORDS> {}
// SAFETY: as above.
unsafe impl<const WORDS: usize> Pod for Dynamic<WORDS> {}

impl<const WORDS: usize> Dynamic<WORDS> {
    /// A value of the type with this id. It does not build if the payload is too large.
    pub fn new<T: Pod>(id: u32, payload: T) -> Self {
        const { assert!(size_of::<T>() <= 4 * WORDS, "the payload is too large for the interface") };
        let mut value = Self { header: [0, 0, id, 0], payload: [0; WORDS] };
        let bytes = bytemuck::cast_slice_mut(&mut value.payload);
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&payload));
        value
    }

    /// The id of the value's type.
    pub const fn id(&self) -> u32 {
        self.header[2]
    }
}

impl<const WORDS: usize> Default for Dynamic<WORDS> {
    fn default() -> Self {
        Self::zeroed()
    }
}
