//! The `SV_` semantics: where each may stand, and what it is in wgpu.

use super::vulkan::system_values as vulkan;
use crate::base::BinaryOp;
use crate::base::Scalar;
use crate::base::spelling::nearest;
use crate::ir::{Builder, Value};
use crate::ir::{
    BuiltIn, Capability, Stage, SystemValue as Sv, Term, Terms, Topology, Ty, split_semantic,
};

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
const SYSTEM_VALUES: &[(Sv, Stage, Direction, Meaning)] = &[
    (Sv::DispatchThreadId, Compute, In, Meaning::BuiltIn(DispatchThreadId)),
    (Sv::GroupId, Compute, In, Meaning::BuiltIn(GroupId)),
    (Sv::GroupThreadId, Compute, In, Meaning::BuiltIn(GroupThreadId)),
    (Sv::GroupIndex, Compute, In, Meaning::BuiltIn(GroupIndex)),
    (Sv::WaveLaneIndex, Compute, In, Meaning::BuiltIn(LaneIndex)),
    (Sv::WaveLaneIndex, Fragment, In, Meaning::BuiltIn(LaneIndex)),
    (Sv::WaveLaneCount, Compute, In, Meaning::BuiltIn(LaneCount)),
    (Sv::WaveLaneCount, Fragment, In, Meaning::BuiltIn(LaneCount)),
    (Sv::VertexId, Vertex, In, Meaning::BuiltIn(VertexIndex)),
    (Sv::VulkanVertexId, Vertex, In, Meaning::BuiltIn(VertexIndex)),
    (Sv::InstanceId, Vertex, In, Meaning::BuiltIn(InstanceIndex)),
    (Sv::InstanceId, Vertex, Out, Meaning::Varying),
    (Sv::InstanceId, Fragment, In, Meaning::Varying),
    (Sv::VulkanInstanceId, Vertex, In, Meaning::BuiltIn(InstanceIndex)),
    (Sv::ViewId, Vertex, In, Meaning::BuiltIn(ViewIndex)),
    (Sv::ViewId, Fragment, In, Meaning::BuiltIn(ViewIndex)),
    (Sv::Position, Vertex, Out, Meaning::BuiltIn(Position)),
    (Sv::Position, Fragment, In, Meaning::BuiltIn(FragmentPosition)),
    (Sv::ClipDistance, Vertex, Out, Meaning::BuiltIn(ClipDistances)),
    (Sv::ClipDistance, Fragment, In, Meaning::Unreadable),
    (Sv::PointSize, Vertex, Out, Meaning::Dropped),
    (Sv::PointSize, Fragment, In, Meaning::Unreadable),
    (Sv::IsFrontFace, Fragment, In, Meaning::BuiltIn(FrontFacing)),
    (Sv::PrimitiveId, Fragment, In, Meaning::BuiltIn(PrimitiveIndex)),
    (Sv::SampleIndex, Fragment, In, Meaning::BuiltIn(SampleIndex)),
    (Sv::Barycentrics, Fragment, In, Meaning::BuiltIn(Barycentrics { perspective: true })),
    (Sv::Position, Mesh, Out, Meaning::BuiltIn(Position)),
    (Sv::PrimitiveId, Mesh, Out, Meaning::BuiltIn(PrimitiveIndex)),
    (Sv::CullPrimitive, Mesh, Out, Meaning::BuiltIn(CullPrimitive)),
    (Sv::CullPrimitive, Fragment, In, Meaning::Unreadable),
    (Sv::PointSize, Mesh, Out, Meaning::Dropped),
    (Sv::ShadingRate, Mesh, Out, Meaning::Dropped),
    (Sv::ClipDistance, Mesh, Out, Meaning::Requires(Capability::MeshClipDistances)),
    (Sv::RenderTargetArrayIndex, Mesh, Out, Meaning::Requires(Capability::LayeredRendering)),
    (Sv::Target, Fragment, Out, Meaning::RenderTarget),
    (Sv::Depth, Fragment, Out, Meaning::BuiltIn(Depth)),
    (Sv::DepthGreaterEqual, Fragment, Out, Meaning::BuiltIn(Depth)),
    (Sv::DepthLessEqual, Fragment, Out, Meaning::BuiltIn(Depth)),
    (Sv::ShadingRate, Vertex, Out, Meaning::Dropped),
    (Sv::ShadingRate, Fragment, In, Meaning::Unreadable),
    (Sv::CullDistance, Vertex, Out, Meaning::Requires(Capability::CullDistances)),
    (Sv::CullDistance, Fragment, In, Meaning::Unreadable),
    (Sv::Coverage, Fragment, In, Meaning::BuiltIn(SampleMask)),
    (Sv::Coverage, Fragment, Out, Meaning::BuiltIn(SampleMask)),
    (Sv::InnerCoverage, Fragment, In, Meaning::Requires(Capability::ConservativeCoverage)),
    (Sv::StencilRef, Fragment, Out, Meaning::Requires(Capability::StencilExport)),
    (Sv::PointCoord, Fragment, In, Meaning::Requires(Capability::PointSprites)),
    (Sv::RenderTargetArrayIndex, Vertex, Out, Meaning::Requires(Capability::LayeredRendering)),
    (Sv::RenderTargetArrayIndex, Fragment, In, Meaning::Unreadable),
    (Sv::ViewportArrayIndex, Vertex, Out, Meaning::Requires(Capability::ViewportArrays)),
    (Sv::ViewportArrayIndex, Fragment, In, Meaning::Unreadable),
    (Sv::StartVertexLocation, Vertex, In, Meaning::Requires(Capability::DrawParameters)),
    (Sv::StartInstanceLocation, Vertex, In, Meaning::Requires(Capability::DrawParameters)),
    (Sv::DrawIndex, Vertex, In, Meaning::BuiltIn(DrawIndex)),
    (Sv::VulkanSamplePosition, Fragment, In, Meaning::Requires(Capability::SampleQueries)),
    (Sv::FragSize, Fragment, In, Meaning::Requires(Capability::FragmentDensity)),
    (Sv::FragInvocationCount, Fragment, In, Meaning::Requires(Capability::FragmentDensity)),
];

const OF_OTHER_STAGES: &[Sv] = &[
    Sv::GsInstanceId,
    Sv::TessFactor,
    Sv::InsideTessFactor,
    Sv::DomainLocation,
    Sv::OutputControlPointId,
];

pub(crate) fn system_values() -> impl Iterator<Item = &'static str> {
    Sv::ALL.iter().map(|value| value.name())
}

/// What the system value means in this place, or why it cannot stand there.
pub(super) fn look_up(
    value: Sv,
    stage: Stage,
    direction: Direction,
    is_for_vulkan: bool,
) -> Result<Meaning, String> {
    let in_vulkan = if is_for_vulkan { vulkan::SYSTEM_VALUES } else { &[] };
    let in_vulkan = || in_vulkan.iter().filter(|(semantic, ..)| *semantic == value);
    if let Some(&(.., meaning)) =
        in_vulkan().find(|(_, stages, way, _)| stages.contains(&stage) && *way == direction)
    {
        return Ok(meaning);
    }

    let uses = || SYSTEM_VALUES.iter().filter(|(semantic, ..)| *semantic == value);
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
    let name = value.name();
    Err(if !places.is_empty() {
        format!("`{name}` is {}, not {}", places.join(" or "), place(stage, direction))
    } else if OF_OTHER_STAGES.contains(&value) {
        format!("`{name}` belongs to the geometry or tessellation stages")
    } else {
        format!("`{name}` is not {}", place(stage, direction))
    })
}

/// The semantic that was probably meant by one that names no system value. It keeps the index.
pub(super) fn nearest_semantic(semantic: &str) -> Option<String> {
    let (name, _) = split_semantic(semantic);
    let meant = nearest(name, &Vec::from_iter(system_values()))?;
    Some(meant + &semantic[name.len()..])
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
            found.expect("each has a semantic").0.name()
        }
        _ => {
            let found =
                SYSTEM_VALUES.iter().find(|(.., meaning)| *meaning == Meaning::BuiltIn(built_in));
            found.map_or(Sv::Barycentrics, |&(semantic, ..)| semantic).name()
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
