//! Host forms of the shader types that have no plain Rust equivalent.

mod boolean;
pub(crate) mod field;
#[cfg(any(feature = "glam", feature = "glam-033"))]
mod glam;
mod matrix;
#[cfg(feature = "mint")]
mod mint;
mod padded;
#[cfg(feature = "serde")]
pub(crate) mod serde;

use bytemuck::Pod;

use crate::sealed::{self, Generated};

pub use boolean::{Bool, BoolVector};
pub use matrix::{ColumnMajor, RowMajor};
pub use padded::{Padded, PaddedArray};

/// A scalar or a vector: the types that a layout may pad.
pub trait Lanes: Pod + sealed::Sealed {
    /// The type of one component.
    type Scalar: Scalar;
}

/// A number or a [`Bool`].
pub trait Scalar: Lanes<Scalar = Self> {}

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        impl sealed::Sealed for $scalar {}
        impl Lanes for $scalar {
            type Scalar = Self;
        }
        impl Scalar for $scalar {}
    )*};
}
scalars!(Bool, u8, i8, u16, i16, u32, i32, u64, i64, half::f16, f32, f64);

impl<T: Scalar, const N: usize> sealed::Sealed for [T; N] {}
impl<T: Scalar, const N: usize> Lanes for [T; N] {
    type Scalar = T;
}

impl<const N: usize> sealed::Sealed for BoolVector<N> {}
impl<const N: usize> Lanes for BoolVector<N> {
    type Scalar = Bool;
}

/// A generated struct whose last field in the shader is an array of no fixed length.
///
/// The Rust struct holds the other fields, and the elements follow it in the buffer.
pub trait Header: Pod + Generated {
    /// The type of the array's elements.
    type Element: Pod;
    /// Where the array starts, in bytes.
    const TAIL_OFFSET: usize;
}
