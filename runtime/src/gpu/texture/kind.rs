//! The type parameters of a [`Texture`](super::Texture).

use crate::table::{Dimension, SampleType};

/// The shape of a texture, as a type.
pub trait Shape: sealed::Sealed + 'static {
    /// The shape as a value.
    const DIMENSION: Dimension;
    /// The numbers that give the size of a texture of this shape.
    type Size;

    #[doc(hidden)]
    fn extent(size: Self::Size) -> [u32; 3];
    #[doc(hidden)]
    fn size(extent: [u32; 3]) -> Self::Size;
}

macro_rules! shapes {
    ($(
        $(#[$doc:meta])*
        $name:ident: $size:ty, |$from:pat_param| $extent:expr, |$back:pat_param| $numbers:expr;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {}
        impl Shape for $name {
            const DIMENSION: Dimension = Dimension::$name;
            type Size = $size;

            fn extent($from: $size) -> [u32; 3] {
                $extent
            }

            fn size($back: [u32; 3]) -> $size {
                $numbers
            }
        }
    )*};
}

shapes! {
    /// `Texture1D`. Its size is its width.
    D1: u32, |width| [width, 1, 1], |[width, _, _]| width;
    /// `Texture2D` and `Texture2DMS`. Its size is `[width, height]`.
    D2: [u32; 2], |[width, height]| [width, height, 1], |[width, height, _]| [width, height];
    /// `Texture2DArray`. Its size is `[width, height, layers]`.
    D2Array: [u32; 3], |size| size, |extent| extent;
    /// `Texture3D`. Its size is `[width, height, depth]`.
    D3: [u32; 3], |size| size, |extent| extent;
    /// `TextureCube`. Its size is its edge, and its layers are +X, -X, +Y, -Y, +Z and -Z.
    Cube: u32, |edge| [edge, edge, 6], |[edge, _, _]| edge;
    /// `TextureCubeArray`. Its size is `[edge, cubes]`.
    CubeArray: [u32; 2],
        |[edge, cubes]| [edge, edge, cubes.saturating_mul(6)],
        |[edge, _, layers]| [edge, layers / 6];
}

/// What a shader reads from a texture: `f32`, `i32`, `u32` or [`Depth`].
pub trait Sample: sealed::Sealed + 'static {
    /// The type as a value. Any float format will do for `f32`, filterable or not.
    const SAMPLE_TYPE: SampleType;
}

/// A [`Sample`] that is not [`Depth`].
pub trait Color: Sample {}

/// The sample type of `DepthTexture2D` and its kin, and of any texture that `SampleCmp` reads.
#[derive(Clone, Copy, Debug)]
pub enum Depth {}

macro_rules! samples {
    ($($sample:ty = $value:expr;)*) => {$(
        impl sealed::Sealed for $sample {}
        impl Sample for $sample {
            const SAMPLE_TYPE: SampleType = $value;
        }
    )*};
}

samples! {
    f32 = SampleType::Float { filterable: false };
    i32 = SampleType::Sint;
    u32 = SampleType::Uint;
    Depth = SampleType::Depth;
}

impl Color for f32 {}
impl Color for i32 {}
impl Color for u32 {}

mod sealed {
    pub trait Sealed {}
}
