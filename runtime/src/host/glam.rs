//! glam's types as fields, and conversions for it. Its vectors already convert to and from arrays.

use super::field::Field;
use super::{ColumnMajor, Padded, RowMajor};

macro_rules! matrices {
    ($($glam:ty: $scalar:ty, $n:literal;)*) => {$(
        matrices!(@one ColumnMajor, $glam, $scalar, $n);
        matrices!(@one RowMajor, $glam, $scalar, $n);
    )*};
    (@one $ours:ident, $glam:ty, $scalar:ty, $n:literal) => {
        impl<const PAD: usize> From<$glam> for $ours<$scalar, $n, $n, PAD> {
            fn from(matrix: $glam) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }

        impl<const PAD: usize> From<$ours<$scalar, $n, $n, PAD>> for $glam {
            fn from(matrix: $ours<$scalar, $n, $n, PAD>) -> Self {
                Self::from_cols_array_2d(&matrix.columns())
            }
        }
    };
}

macro_rules! padded_vectors {
    ($($glam:ty: $scalar:ty;)*) => {$(
        impl From<$glam> for Padded<[$scalar; 3], 1> {
            fn from(vector: $glam) -> Self {
                Self::new(vector.to_array())
            }
        }

        impl From<Padded<[$scalar; 3], 1>> for $glam {
            fn from(vector: Padded<[$scalar; 3], 1>) -> Self {
                Self::from_array(vector.value)
            }
        }
    )*};
}

macro_rules! fields {
    ($($glam:ty: $plain:ty;)*) => {$(
        // SAFETY: glam makes each of these `Pod` under its feature `bytemuck`, with these scalars.
        unsafe impl Field for $glam {
            type Plain = $plain;
        }
    )*};
}

/// The conversions for one version of glam.
macro_rules! conversions {
    ($glam:ident) => {
        matrices! {
            $glam::Mat2: f32, 2; $glam::Mat3: f32, 3; $glam::Mat3A: f32, 3; $glam::Mat4: f32, 4;
            $glam::DMat2: f64, 2; $glam::DMat3: f64, 3; $glam::DMat4: f64, 4;
        }
        fields! {
            $glam::Vec2: [f32; 2]; $glam::Vec3: [f32; 3]; $glam::Vec4: [f32; 4];
            $glam::DVec2: [f64; 2]; $glam::DVec3: [f64; 3]; $glam::DVec4: [f64; 4];
            $glam::IVec2: [i32; 2]; $glam::IVec3: [i32; 3]; $glam::IVec4: [i32; 4];
            $glam::UVec2: [u32; 2]; $glam::UVec3: [u32; 3]; $glam::UVec4: [u32; 4];
            $glam::Mat3: ColumnMajor<f32, 3, 3>; $glam::Mat3A: ColumnMajor<f32, 3, 3, 1>;
            $glam::Mat4: ColumnMajor<f32, 4, 4>; $glam::DMat2: ColumnMajor<f64, 2, 2>;
            $glam::DMat3: ColumnMajor<f64, 3, 3>; $glam::DMat4: ColumnMajor<f64, 4, 4>;
        }
        padded_vectors! {
            $glam::Vec3: f32; $glam::Vec3A: f32; $glam::DVec3: f64;
            $glam::IVec3: i32; $glam::UVec3: u32;
        }
    };
}

#[cfg(feature = "glam")]
conversions!(glam);
#[cfg(feature = "glam-033")]
conversions!(glam033);
