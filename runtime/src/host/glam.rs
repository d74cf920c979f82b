//! Conversions for glam. Its vectors already convert to and from arrays.

use glam::{DMat2, DMat3, DMat4, DVec3, IVec3, Mat2, Mat3, Mat3A, Mat4, UVec3, Vec3, Vec3A};

use super::{ColumnMajor, Padded, RowMajor};

macro_rules! matrices {
    ($($glam:ident: $scalar:ty, $n:literal;)*) => {$(
        matrices!(@one ColumnMajor, $glam, $scalar, $n);
        matrices!(@one RowMajor, $glam, $scalar, $n);
    )*};
    (@one $ours:ident, $glam:ident, $scalar:ty, $n:literal) => {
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

matrices! {
    Mat2: f32, 2; Mat3: f32, 3; Mat3A: f32, 3; Mat4: f32, 4;
    DMat2: f64, 2; DMat3: f64, 3; DMat4: f64, 4;
}

macro_rules! padded_vectors {
    ($($glam:ident: $scalar:ty),*) => {$(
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

padded_vectors!(Vec3: f32, Vec3A: f32, DVec3: f64, IVec3: i32, UVec3: u32);
