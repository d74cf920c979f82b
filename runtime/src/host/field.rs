//! What generated structs need to know of the types of their fields.

use core::mem::transmute_copy;

use bytemuck::Pod;
use half::f16;

use super::{ColumnMajor, Scalar};

/// The type of a field that is either glam's or plain. An importer does not know which a library
/// has chosen, so its code converts with [`to_plain`] and [`from_plain`].
///
/// # Safety
///
/// The type has the bytes of `Plain`, without padding, and any of their values is valid.
pub unsafe trait Field: Copy {
    /// The type that a module without glam has in its place.
    type Plain: Pod;
}

// SAFETY: a `Pod` type stands for itself.
unsafe impl<T: Scalar> Field for T {
    type Plain = T;
}

// SAFETY: as above.
unsafe impl<T: Scalar, const N: usize, const PAD: usize> Field for ColumnMajor<T, N, N, PAD> {
    type Plain = Self;
}

// SAFETY: an array has no gaps.
unsafe impl<T: Field, const N: usize> Field for [T; N] {
    type Plain = [T::Plain; N];
}

/// The plain form of a field.
#[inline(always)]
pub const fn to_plain<F: Field>(field: F) -> F::Plain {
    const { assert!(size_of::<F>() == size_of::<F::Plain>()) };
    // SAFETY: `Field` promises the same bytes.
    unsafe { transmute_copy(&field) }
}

/// A field with the bytes of its plain form.
pub const fn from_plain<F: Field>(plain: F::Plain) -> F {
    const { assert!(size_of::<F>() == size_of::<F::Plain>()) };
    // SAFETY: as above.
    unsafe { transmute_copy(&plain) }
}

/// A field of a packed vertex. A `repr(C)` struct of such fields has no gaps.
///
/// # Safety
///
/// The size is a multiple of four, and the alignment at most four.
pub unsafe trait Words: Pod {}

macro_rules! words {
    ($($ty:ty),*) => {$(
        // SAFETY: each has four or eight bytes, in scalars of at most four.
        unsafe impl Words for $ty {}
    )*};
}
words!(u32, i32, f32, [u8; 4], [i8; 4], [u16; 2], [i16; 2], [f16; 2], [u16; 4], [i16; 4], [f16; 4]);

// SAFETY: an array has the alignment of its elements, and a multiple of their size.
unsafe impl<T: Words, const N: usize> Words for [T; N] {}
