//! Matrices in both storage orders.
//!
//! `R` and `C` always count the rows and columns of the shader's `floatRxC`, so that a conversion
//! keeps the meaning of `mul(m, v)` whichever way the matrix is stored.

use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use super::{PaddedArray, Scalar};

/// A matrix of `R` rows and `C` columns, stored by columns, each followed by `PAD` unused scalars.
///
/// It converts to and from an array of columns, and `m[(row, column)]` is an element.
///
/// ```
/// // A `float2x3` in a storage buffer.
/// let m = inslang::ColumnMajor::<f32, 2, 3>::from_rows([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
/// assert_eq!(m[(0, 1)], 2.0);
/// assert_eq!(m.columns(), [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ColumnMajor<T: Scalar, const R: usize, const C: usize, const PAD: usize = 0>(
    PaddedArray<[T; R], C, PAD>,
);

/// A matrix of `R` rows and `C` columns, stored by rows, each followed by `PAD` unused scalars.
///
/// It converts to and from an array of rows, and `m[(row, column)]` is an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct RowMajor<T: Scalar, const R: usize, const C: usize, const PAD: usize = 0>(
    PaddedArray<[T; C], R, PAD>,
);

/// Implements a matrix that stores `$count` vectors of `$len` scalars.
macro_rules! matrix {
    (
        $matrix:ident: [[T; $len:ident]; $count:ident],
        stored: $stored:ident, $from_stored:ident;
        crossed: $crossed:ident, $from_crossed:ident;
        |$row:ident, $column:ident| [$vector:ident][$lane:ident]
    ) => {
        // SAFETY: a transparent wrapper of a `Pod` array.
        unsafe impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> Zeroable
            for $matrix<T, R, C, PAD>
        {
        }
        // SAFETY: as above.
        unsafe impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> Pod
            for $matrix<T, R, C, PAD>
        {
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> $matrix<T, R, C, PAD> {
            #[doc = concat!("The matrix with these ", stringify!($stored), ".")]
            pub const fn $from_stored($stored: [[T; $len]; $count]) -> Self {
                Self(PaddedArray::new($stored))
            }

            #[doc = concat!("The matrix with these ", stringify!($crossed), ".")]
            pub const fn $from_crossed($crossed: [[T; $count]; $len]) -> Self {
                Self::$from_stored(transpose($crossed))
            }

            #[doc = concat!("The matrix's ", stringify!($stored), ".")]
            pub fn $stored(&self) -> [[T; $len]; $count] {
                self.0.to_array()
            }

            #[doc = concat!("The matrix's ", stringify!($crossed), ".")]
            pub fn $crossed(&self) -> [[T; $count]; $len] {
                transpose(self.$stored())
            }
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> Default
            for $matrix<T, R, C, PAD>
        {
            fn default() -> Self {
                Self::zeroed()
            }
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> From<[[T; $len]; $count]>
            for $matrix<T, R, C, PAD>
        {
            fn from($stored: [[T; $len]; $count]) -> Self {
                Self::$from_stored($stored)
            }
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize>
            From<$matrix<T, R, C, PAD>> for [[T; $len]; $count]
        {
            fn from(matrix: $matrix<T, R, C, PAD>) -> Self {
                matrix.$stored()
            }
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> Index<(usize, usize)>
            for $matrix<T, R, C, PAD>
        {
            type Output = T;

            fn index(&self, ($row, $column): (usize, usize)) -> &T {
                &self.0[$vector][$lane]
            }
        }

        impl<T: Scalar, const R: usize, const C: usize, const PAD: usize> IndexMut<(usize, usize)>
            for $matrix<T, R, C, PAD>
        {
            fn index_mut(&mut self, ($row, $column): (usize, usize)) -> &mut T {
                &mut self.0[$vector][$lane]
            }
        }
    };
}

matrix! {
    ColumnMajor: [[T; R]; C],
    stored: columns, from_columns;
    crossed: rows, from_rows;
    |row, column| [column][row]
}

matrix! {
    RowMajor: [[T; C]; R],
    stored: rows, from_rows;
    crossed: columns, from_columns;
    |row, column| [row][column]
}

const fn transpose<T: Copy, const M: usize, const N: usize>(matrix: [[T; M]; N]) -> [[T; N]; M] {
    let mut transposed = [[matrix[0][0]; N]; M];
    let mut at = 0;
    while at < M * N {
        transposed[at / N][at % N] = matrix[at % N][at / N];
        at += 1;
    }
    transposed
}
