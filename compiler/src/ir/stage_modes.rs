//! What the attributes of an entry point say of its stage, where only Vulkan has a use for it.

pub(crate) use inslang_types::Domain;

/// Each is `None`, or false, without its attribute.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StageModes {
    /// `[maxvertexcount]`
    pub max_vertices: Option<u32>,
    /// `[instance]`
    pub instances: Option<u32>,
    /// `[outputcontrolpoints]`
    pub control_points: Option<u32>,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    pub tessellated: Option<Tessellated>,
    /// The function is no entry point, but the `[patchconstantfunc]` of the one before it.
    pub is_patch_function: bool,
    /// `[DerivativeGroupLinear]`: four threads in a row make a quad, and not a square of them.
    pub has_linear_quads: bool,
    /// `[QuadDerivatives]`
    pub has_quad_derivatives: bool,
    /// `[RequireFullQuads]`
    pub has_full_quads: bool,
}

/// `[partitioning]`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Partitioning {
    Integer,
    FractionalEven,
    FractionalOdd,
}

/// The `[outputtopology]` of the tessellator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tessellated {
    Points,
    Lines,
    Clockwise,
    CounterClockwise,
}

impl Partitioning {
    /// Vulkan does not round factors to powers of two, so `pow2` is `integer`, as in slangc.
    pub const WORDS: &[(&str, Self)] = &[
        ("integer", Self::Integer),
        ("pow2", Self::Integer),
        ("fractional_even", Self::FractionalEven),
        ("fractional_odd", Self::FractionalOdd),
    ];
}

impl Tessellated {
    pub const WORDS: &[(&str, Self)] = &[
        ("point", Self::Points),
        ("line", Self::Lines),
        ("triangle_cw", Self::Clockwise),
        ("triangle_ccw", Self::CounterClockwise),
    ];
}
