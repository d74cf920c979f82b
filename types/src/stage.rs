//! The stages of a pipeline.

listed_enum! {
    /// A stage of a pipeline.
    #[non_exhaustive]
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
}

impl Stage {
    /// The stage that has this name in `[shader]` or after `-stage`.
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

    /// The name that slangc gives the stage.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Task => "amplification",
            Self::Mesh => "mesh",
        }
    }

    /// Whether the stage's threads run in groups, as a compute shader's do.
    pub const fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    /// The set that holds just this stage.
    pub const fn mask(self) -> Stages {
        match self {
            Self::Compute => Stages::COMPUTE,
            Self::Vertex => Stages::VERTEX,
            Self::Fragment => Stages::FRAGMENT,
            Self::Task => Stages::TASK,
            Self::Mesh => Stages::MESH,
        }
    }
}

/// A set of stages. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(u32);

impl Stages {
    /// No stage.
    pub const NONE: Self = Self(0);
    /// The vertex stage.
    pub const VERTEX: Self = Self(0x01);
    /// The fragment stage.
    pub const FRAGMENT: Self = Self(0x10);
    /// The compute stage.
    pub const COMPUTE: Self = Self(0x20);
    /// The task stage.
    pub const TASK: Self = Self(0x40);
    /// The mesh stage.
    pub const MESH: Self = Self(0x80);

    /// The stages that are in either set.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every stage of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether no stage is in the set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Adds a stage to the set.
    pub const fn insert(&mut self, stage: Stage) {
        *self = self.union(stage.mask());
    }

    /// The stages in the set.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |stage| self.contains(stage.mask()))
    }

    /// The set as `VkShaderStageFlags`.
    pub const fn vulkan(self) -> u32 {
        self.0
    }

    /// The set that these `VkShaderStageFlags` stand for.
    pub const fn from_vulkan(flags: u32) -> Self {
        Self(flags)
    }
}

listed_enum! {
    /// What the primitives of a mesh shader are. As a number, it is how many corners each has.
    pub enum Topology {
        /// `[outputtopology("point")]`
        Points = 1,
        /// `[outputtopology("line")]`
        Lines = 2,
        /// `[outputtopology("triangle")]`
        Triangles = 3,
    }
}

impl Topology {
    /// The topology that `[outputtopology]` calls so.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "point" => Self::Points,
            "line" => Self::Lines,
            "triangle" => Self::Triangles,
            _ => return None,
        })
    }
}
