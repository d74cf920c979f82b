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
        /// `[shader("geometry")]`, in the Vulkan profile
        Geometry,
        /// `[shader("hull")]`, in the Vulkan profile
        Hull,
        /// `[shader("domain")]`, in the Vulkan profile
        Domain,
        /// `[shader("raygeneration")]`, in the Vulkan profile
        RayGeneration,
        /// `[shader("intersection")]`, in the Vulkan profile
        Intersection,
        /// `[shader("anyhit")]`, in the Vulkan profile
        AnyHit,
        /// `[shader("closesthit")]`, in the Vulkan profile
        ClosestHit,
        /// `[shader("miss")]`, in the Vulkan profile
        Miss,
        /// `[shader("callable")]`, in the Vulkan profile
        Callable,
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
            "geometry" => Self::Geometry,
            "hull" => Self::Hull,
            "domain" => Self::Domain,
            "raygeneration" => Self::RayGeneration,
            "intersection" => Self::Intersection,
            "anyhit" => Self::AnyHit,
            "closesthit" => Self::ClosestHit,
            "miss" => Self::Miss,
            "callable" => Self::Callable,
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
            Self::Geometry => "geometry",
            Self::Hull => "hull",
            Self::Domain => "domain",
            Self::RayGeneration => "raygeneration",
            Self::Intersection => "intersection",
            Self::AnyHit => "anyhit",
            Self::ClosestHit => "closesthit",
            Self::Miss => "miss",
            Self::Callable => "callable",
        }
    }

    /// Whether the stage's threads run in groups, as a compute shader's do.
    pub const fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    /// Whether the stage belongs to a ray-tracing pipeline.
    pub const fn traces_rays(self) -> bool {
        matches!(
            self,
            Self::RayGeneration
                | Self::Intersection
                | Self::AnyHit
                | Self::ClosestHit
                | Self::Miss
                | Self::Callable
        )
    }

    /// The set that holds just this stage.
    pub const fn mask(self) -> Stages {
        match self {
            Self::Compute => Stages::COMPUTE,
            Self::Vertex => Stages::VERTEX,
            Self::Fragment => Stages::FRAGMENT,
            Self::Task => Stages::TASK,
            Self::Mesh => Stages::MESH,
            Self::Geometry => Stages::GEOMETRY,
            Self::Hull => Stages::HULL,
            Self::Domain => Stages::DOMAIN,
            Self::RayGeneration => Stages::RAY_GENERATION,
            Self::Intersection => Stages::INTERSECTION,
            Self::AnyHit => Stages::ANY_HIT,
            Self::ClosestHit => Stages::CLOSEST_HIT,
            Self::Miss => Stages::MISS,
            Self::Callable => Stages::CALLABLE,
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
    /// The geometry stage.
    pub const GEOMETRY: Self = Self(0x08);
    /// The hull, or tessellation control, stage.
    pub const HULL: Self = Self(0x02);
    /// The domain, or tessellation evaluation, stage.
    pub const DOMAIN: Self = Self(0x04);
    /// The ray generation stage.
    pub const RAY_GENERATION: Self = Self(0x100);
    /// The intersection stage.
    pub const INTERSECTION: Self = Self(0x1000);
    /// The any-hit stage.
    pub const ANY_HIT: Self = Self(0x200);
    /// The closest-hit stage.
    pub const CLOSEST_HIT: Self = Self(0x400);
    /// The miss stage.
    pub const MISS: Self = Self(0x800);
    /// The callable stage.
    pub const CALLABLE: Self = Self(0x2000);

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
