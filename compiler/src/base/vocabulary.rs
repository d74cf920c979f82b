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

/// Direct3D's kinds of register. Where resources share a number, the earliest kind keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RegisterClass {
    /// `u`: buffers and textures that can be written.
    Writable,
    /// `b`: constant buffers.
    ConstantBuffer,
    /// `t`: all other buffers and textures, and acceleration structures.
    ReadOnly,
    /// `s`: samplers.
    Sampler,
    /// `c`: a place among the loose uniforms.
    Constant,
}

impl RegisterClass {
    /// The class that `register` names by this letter.
    pub fn from_letter(letter: char) -> Option<Self> {
        [Self::ConstantBuffer, Self::ReadOnly, Self::Writable, Self::Sampler, Self::Constant]
            .into_iter()
            .find(|class| class.letter() == letter)
    }

    /// The letter that `register` names it by.
    pub fn letter(self) -> char {
        match self {
            Self::ConstantBuffer => 'b',
            Self::ReadOnly => 't',
            Self::Writable => 'u',
            Self::Sampler => 's',
            Self::Constant => 'c',
        }
    }
}
