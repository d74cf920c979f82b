//! The words that options, the IR and reflection share.

pub use inslang_types::{Stage, Topology};

/// How the elements of a matrix lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    /// Each column is contiguous.
    #[default]
    ColumnMajor,
    /// Each row is contiguous.
    RowMajor,
}

impl MatrixOrder {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::ColumnMajor => "column_major",
            Self::RowMajor => "row_major",
        }
    }
}
