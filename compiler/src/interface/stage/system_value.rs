//! The `SV_` semantics: where each may stand, and what it is in wgpu.

use super::vulkan::system_values as vulkan;
use crate::base::BinaryOp;
use crate::base::Scalar;
use crate::base::spelling::nearest;
use crate::ir::{Builder, Value};
use crate::ir::{BuiltIn, Capability, Stage, Term, Terms, Topology, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Out,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    BuiltIn(BuiltIn),
    RenderTarget,
    /// Outside the stage that it belongs to, it is an ordinary value with a location.
    Varying,
    /// An output that nothing in wgpu reads.
    Dropped,
    /// An input that may be declared, since it shares a struct with an output, but not read.
    Unreadable,
    /// One that the IR has no built-in for.
    Requires(Capability),
}

use BuiltIn::*;
use Direction::*;
use Stage::*;

/// A semantic has a row for each place where Slang allows it.
const SYSTEM_VALUES: &[(&str, Stage, Direction, Meaning)] = &[
    ("SV_DispatchThreadID", Compute, In, Meaning::BuiltIn(DispatchThreadId)),
    ("SV_GroupID", Compute, In, Meaning::BuiltIn(GroupId)),
    ("SV_GroupThreadID", Compute, In, Meaning::BuiltIn(GroupThreadId)),
    ("SV_GroupIndex", Compute, In, Meaning::BuiltIn(GroupIndex)),
    ("SV_WaveLaneIndex", Compute, In, Meaning::BuiltIn(LaneIndex)),
    ("SV_WaveLaneIndex", Fragment, In, Meaning::BuiltIn(LaneIndex)),
    ("SV_WaveLaneCount", Compute, In, Meaning::BuiltIn(LaneCount)),
    ("SV_WaveLaneCount", Fragment, In, Meaning::BuiltIn(LaneCount)),
    ("SV_VertexID", Vertex, In, Meaning::BuiltIn(VertexIndex)),
    ("SV_VulkanVertexID", Vertex, In, Meaning::BuiltIn(VertexIndex)),
    ("SV_InstanceID", Vertex, In, Meaning::BuiltIn(InstanceIndex)),
    ("SV_InstanceID", Vertex, Out, Meaning::Varying),
    ("SV_InstanceID", Fragment, In, Meaning::Varying),
    ("SV_VulkanInstanceID", Vertex, In, Meaning::BuiltIn(InstanceIndex)),
    ("SV_ViewID", Vertex, In, Meaning::BuiltIn(ViewIndex)),
    ("SV_ViewID", Fragment, In, Meaning::BuiltIn(ViewIndex)),
    ("SV_Position", Vertex, Out, Meaning::BuiltIn(Position)),
    ("SV_Position", Fragment, In, Meaning::BuiltIn(FragmentPosition)),
    ("SV_ClipDistance", Vertex, Out, Meaning::BuiltIn(ClipDistances)),
    ("SV_ClipDistance", Fragment, In, Meaning::Unreadable),
    ("SV_PointSize", Vertex, Out, Meaning::Dropped),
    ("SV_PointSize", Fragment, In, Meaning::Unreadable),
    ("SV_IsFrontFace", Fragment, In, Meaning::BuiltIn(FrontFacing)),
    ("SV_PrimitiveID", Fragment, In, Meaning::BuiltIn(PrimitiveIndex)),
    ("SV_SampleIndex", Fragment, In, Meaning::BuiltIn(SampleIndex)),
    ("SV_Barycentrics", Fragment, In, Meaning::BuiltIn(Barycentrics { perspective: true })),
    ("SV_Position", Mesh, Out, Meaning::BuiltIn(Position)),
    ("SV_PrimitiveID", Mesh, Out, Meaning::BuiltIn(PrimitiveIndex)),
    ("SV_CullPrimitive", Mesh, Out, Meaning::BuiltIn(CullPrimitive)),
    ("SV_CullPrimitive", Fragment, In, Meaning::Unreadable),
    ("SV_PointSize", Mesh, Out, Meaning::Dropped),
    ("SV_ShadingRate", Mesh, Out, Meaning::Dropped),
    ("SV_ClipDistance", Mesh, Out, Meaning::Requires(Capability::MeshClipDistances)),
    ("SV_RenderTargetArrayIndex", Mesh, Out, Meaning::Requires(Capability::LayeredRendering)),
    ("SV_Target", Fragment, Out, Meaning::RenderTarget),
    ("SV_Depth", Fragment, Out, Meaning::BuiltIn(Depth)),
    ("SV_DepthGreaterEqual", Fragment, Out, Meaning::BuiltIn(Depth)),
    ("SV_DepthLessEqual", Fragment, Out, Meaning::BuiltIn(Depth)),
    ("SV_ShadingRate", Vertex, Out, Meaning::Dropped),
    ("SV_ShadingRate", Fragment, In, Meaning::Unreadable),
    ("SV_CullDistance", Vertex, Out, Meaning::Requires(Capability::CullDistances)),
    ("SV_CullDistance", Fragment, In, Meaning::Unreadable),
    ("SV_Coverage", Fragment, In, Meaning::BuiltIn(SampleMask)),
    ("SV_Coverage", Fragment, Out, Meaning::BuiltIn(SampleMask)),
    ("SV_InnerCoverage", Fragment, In, Meaning::Requires(Capability::ConservativeCoverage)),
    ("SV_StencilRef", Fragment, Out, Meaning::Requires(Capability::StencilExport)),
    ("SV_PointCoord", Fragment, In, Meaning::Requires(Capability::PointSprites)),
    ("SV_RenderTargetArrayIndex", Vertex, Out, Meaning::Requires(Capability::LayeredRendering)),
    ("SV_RenderTargetArrayIndex", Fragment, In, Meaning::Unreadable),
    ("SV_ViewportArrayIndex", Vertex, Out, Meaning::Requires(Capability::ViewportArrays)),
    ("SV_ViewportArrayIndex", Fragment, In, Meaning::Unreadable),
    ("SV_StartVertexLocation", Vertex, In, Meaning::Requires(Capability::DrawParameters)),
    ("SV_StartInstanceLocation", Vertex, In, Meaning::Requires(Capability::DrawParameters)),
    ("SV_DrawIndex", Vertex, In, Meaning::BuiltIn(DrawIndex)),
    ("SV_VulkanSamplePosition", Fragment, In, Meaning::Requires(Capability::SampleQueries)),
    ("SV_FragSize", Fragment, In, Meaning::Requires(Capability::FragmentDensity)),
    ("SV_FragInvocationCount", Fragment, In, Meaning::Requires(Capability::FragmentDensity)),
];

const OF_OTHER_STAGES: &[&str] = &[
    "SV_GSInstanceID",
    "SV_TessFactor",
    "SV_InsideTessFactor",
    "SV_DomainLocation",
    "SV_OutputControlPointID",
];

/// The name of each system value, some more than once.
pub(crate) fn system_values() -> impl Iterator<Item = &'static str> {
    SYSTEM_VALUES.iter().map(|&(name, ..)| name).chain(OF_OTHER_STAGES.iter().copied())
}

/// Splits `TEXCOORD3` into its name and its index.
pub(super) fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

pub(super) fn is_system_value(name: &str) -> bool {
    name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

/// What the system value means in this place, or why it cannot stand there.
pub(super) fn look_up(
    name: &str,
    stage: Stage,
    direction: Direction,
    is_for_vulkan: bool,
) -> Result<Meaning, String> {
    let in_vulkan = if is_for_vulkan { vulkan::SYSTEM_VALUES } else { &[] };
    let in_vulkan =
        || in_vulkan.iter().filter(|(semantic, ..)| semantic.eq_ignore_ascii_case(name));
    if let Some(&(.., meaning)) =
        in_vulkan().find(|(_, stages, way, _)| stages.contains(&stage) && *way == direction)
    {
        return Ok(meaning);
    }

    let uses = || SYSTEM_VALUES.iter().filter(|(semantic, ..)| semantic.eq_ignore_ascii_case(name));
    let like = if stage.has_workgroups() && direction == In { Compute } else { stage };
    if let Some(&(.., meaning)) =
        uses().find(|&&(_, stage, way, _)| stage == like && way == direction)
    {
        return Ok(meaning);
    }
    let place = |stage: Stage, direction| match direction {
        In => format!("an input of a {} shader", stage_name(stage)),
        Out => format!("an output of a {} shader", stage_name(stage)),
    };
    let mut places: Vec<_> = uses().map(|&(_, stage, way, _)| place(stage, way)).collect();
    for &(_, stages, way, _) in in_vulkan() {
        for text in stages.iter().map(|&stage| place(stage, way)) {
            if !places.contains(&text) {
                places.push(text);
            }
        }
    }
    Err(if !places.is_empty() {
        format!("`{name}` is {}, not {}", places.join(" or "), place(stage, direction))
    } else if OF_OTHER_STAGES.iter().any(|other| other.eq_ignore_ascii_case(name)) {
        format!("`{name}` belongs to the geometry or tessellation stages")
    } else {
        format!("there is no system value `{name}`")
    })
}

/// The semantic that was probably meant by one that names no system value. It keeps the index.
pub(super) fn nearest_semantic(semantic: &str) -> Option<String> {
    let (name, _) = split_semantic(semantic);
    if OF_OTHER_STAGES.iter().any(|other| other.eq_ignore_ascii_case(name)) {
        return None;
    }
    let meant = nearest(name, &Vec::from_iter(system_values()))?;
    if meant.eq_ignore_ascii_case(name) { None } else { Some(meant + &semantic[name.len()..]) }
}

pub(super) fn stage_name(stage: Stage) -> &'static str {
    if stage == Task { "task" } else { stage.name() }
}

/// The type of a system value. For [`BuiltIn::ClipDistances`], the type of one distance.
pub(super) fn type_of(built_in: BuiltIn, terms: &mut Terms) -> Ty {
    match built_in {
        DispatchThreadId | GroupId | GroupThreadId | GroupCount | MeshGrid => {
            terms.vector(Scalar::U32, 3)
        }
        Position | FragmentPosition => terms.vector(Scalar::F32, 4),
        Barycentrics { .. } => terms.vector(Scalar::F32, 3),
        ClipDistances | Depth => Ty::FLOAT,
        FrontFacing | CullPrimitive => Ty::BOOL,
        Vulkan(built_in) => vulkan::type_of(built_in, terms),
        Corners(Topology::Points) => Ty::UINT,
        Corners(topology) => terms.vector(Scalar::U32, topology as u32),
        _ => Ty::UINT,
    }
}

/// Whether the user may declare the system value with this type: one with numbers of the
/// same kind, and no more of them.
pub(super) fn accepts(built_in: BuiltIn, terms: &mut Terms, ty: Ty) -> bool {
    let own = type_of(built_in, terms);
    let (scalar, len) = match terms[ty] {
        Term::Scalar(scalar) => (scalar, 1),
        Term::Vector(scalar, len) => (scalar, len),
        _ => return false,
    };
    let lens = match built_in {
        Position | FragmentPosition => 2..=4,
        _ if built_in.is_list() => 1..=4,
        _ => 1..=terms.element_count(own).unwrap_or(1),
    };
    lens.contains(&len)
        && match terms.scalar_of(own) {
            Some(Scalar::F32) => scalar.is_float(),
            Some(Scalar::Bool) => !scalar.is_float(),
            _ => scalar.is_integer(),
        }
}

/// The name of a system value's variable in the output.
pub(super) fn variable_name(built_in: BuiltIn) -> &'static str {
    match built_in {
        GroupCount => "WorkgroupCount",
        Corners(_) => "corners",
        MeshGrid => "mesh_grid",
        WaveIndex => "WaveIndex",
        WaveCount => "WaveCount",
        Vulkan(_) => {
            let found = vulkan::SYSTEM_VALUES
                .iter()
                .find(|(.., meaning)| *meaning == Meaning::BuiltIn(built_in));
            found.expect("each has a semantic").0
        }
        _ => {
            let found =
                SYSTEM_VALUES.iter().find(|(.., meaning)| *meaning == Meaning::BuiltIn(built_in));
            found.map_or("SV_Barycentrics", |&(semantic, ..)| semantic)
        }
    }
}

/// Negates the `y` of a position. With a `lane`, the value is only that component of the position.
pub(super) fn invert_y(builder: &mut Builder, value: Value, lane: Option<Value>) -> Value {
    let [plus, minus] = [1.0, -1.0].map(|sign| builder.number(Ty::FLOAT, sign));
    let sign = match lane {
        Some(lane) => {
            let (lane, y) = (builder.convert(lane, Scalar::U32), builder.uint(1));
            let is_y = builder.binary(BinaryOp::Equal, lane, y);
            builder.select(is_y, minus, plus)
        }
        None => builder.construct(builder.ty(value), &[plus, minus, plus, plus]),
    };
    builder.binary(BinaryOp::Multiply, value, sign)
}
