//! Conversions for mint. Its vectors already convert to and from arrays.

use super::{ColumnMajor, Padded, RowMajor, Scalar};

macro_rules! matrices {
    ($($by_columns:ident, $by_rows:ident: $r:literal x $c:literal;)*) => {$(
        matrices!(@one ColumnMajor, $by_columns, $r, $c, from_columns, columns);
        matrices!(@one RowMajor, $by_columns, $r, $c, from_columns, columns);
        matrices!(@one ColumnMajor, $by_rows, $r, $c, from_rows, rows);
        matrices!(@one RowMajor, $by_rows, $r, $c, from_rows, rows);
    )*};
    (@one $ours:ident, $mint:ident, $r:literal, $c:literal, $from:ident, $to:ident) => {
        impl<T: Scalar, const PAD: usize> From<mint::$mint<T>> for $ours<T, $r, $c, PAD> {
            fn from(matrix: mint::$mint<T>) -> Self {
                Self::$from(matrix.into())
            }
        }

        impl<T: Scalar, const PAD: usize> From<$ours<T, $r, $c, PAD>> for mint::$mint<T> {
            fn from(matrix: $ours<T, $r, $c, PAD>) -> Self {
                matrix.$to().into()
            }
        }
    };
}

matrices! {
    ColumnMatrix2, RowMatrix2: 2 x 2;
    ColumnMatrix2x3, RowMatrix2x3: 2 x 3;
    ColumnMatrix2x4, RowMatrix2x4: 2 x 4;
    ColumnMatrix3x2, RowMatrix3x2: 3 x 2;
    ColumnMatrix3, RowMatrix3: 3 x 3;
    ColumnMatrix3x4, RowMatrix3x4: 3 x 4;
    ColumnMatrix4x2, RowMatrix4x2: 4 x 2;
    ColumnMatrix4x3, RowMatrix4x3: 4 x 3;
    ColumnMatrix4, RowMatrix4: 4 x 4;
}

impl<T: Scalar> From<mint::Vector3<T>> for Padded<[T; 3], 1> {
    fn from(vector: mint::Vector3<T>) -> Self {
        Self::new(vector.into())
    }
}

impl<T: Scalar> From<Padded<[T; 3], 1>> for mint::Vector3<T> {
    fn from(vector: Padded<[T; 3], 1>) -> Self {
        vector.value.into()
    }
}
