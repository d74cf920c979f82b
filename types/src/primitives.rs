//! The patches and primitives that pass between hull, domain and geometry shaders.

listed_enum! {
    /// The shape that the tessellator divides.
    pub enum Domain {
        /// `[domain("isoline")]`
        Isolines,
        /// `[domain("tri")]`
        Triangles,
        /// `[domain("quad")]`
        Quads,
    }
}

impl Domain {
    /// What `[domain]` calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Isolines => "isoline",
            Self::Triangles => "tri",
            Self::Quads => "quad",
        }
    }
}

/// What a hull, domain or geometry shader declares of its patches or primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitives {
    /// How many vertices or control points it takes, if it says so.
    pub vertices: Option<u32>,
    /// Its `[outputcontrolpoints]`.
    pub control_points: Option<u32>,
    /// Its `[domain]`.
    pub domain: Option<Domain>,
    /// Whether it has the tessellator give points, with `[outputtopology("point")]`.
    pub is_point_mode: bool,
}

impl Primitives {
    /// Those of any other stage.
    pub const NONE: Self = Self::new(None, None, None, false);

    /// Primitives with all their fields.
    pub const fn new(
        vertices: Option<u32>,
        control_points: Option<u32>,
        domain: Option<Domain>,
        is_point_mode: bool,
    ) -> Self {
        Self { vertices, control_points, domain, is_point_mode }
    }
}
