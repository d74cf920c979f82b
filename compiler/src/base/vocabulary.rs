//! The words that options, the IR and reflection share.

/// A stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// `[shader("compute")]`
    Compute,
    /// `[shader("vertex")]`
    Vertex,
    /// `[shader("fragment")]` or `[shader("pixel")]`
    Fragment,
    /// `[shader("amplification")]` or `[shader("task")]`
    Task,
    /// `[shader("mesh")]`
    Mesh,
}

impl Stage {
    /// The stage that `[shader]` or `-stage` calls so.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "compute" => Self::Compute,
            "vertex" => Self::Vertex,
            "fragment" | "pixel" => Self::Fragment,
            "amplification" | "task" => Self::Task,
            "mesh" => Self::Mesh,
            _ => return None,
        })
    }

    /// Whether its threads run in groups, as a compute shader's do.
    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }
}

/// What the primitives of a mesh shader are. As a number, how many corners each has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    /// `[outputtopology("point")]`
    Points = 1,
    /// `[outputtopology("line")]`
    Lines,
    /// `[outputtopology("triangle")]`
    Triangles,
}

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
