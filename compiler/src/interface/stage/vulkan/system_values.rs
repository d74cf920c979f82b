//! What the `SV_` semantics are in Vulkan, where that is not what they are in wgpu.

use crate::base::Scalar;
use crate::interface::stage::system_value::{Direction, Meaning};
use crate::ir::{BuiltIn, Stage, SystemValue as Sv, Terms, Ty, VulkanBuiltIn};

use Direction::{In, Out};
use Stage::*;
use VulkanBuiltIn::*;

const fn own(built_in: VulkanBuiltIn) -> Meaning {
    Meaning::BuiltIn(BuiltIn::Vulkan(built_in))
}

/// The stages that give vertices, and those that take them from an earlier stage.
const GIVERS: &[Stage] = &[Vertex, Hull, Domain, Geometry];
const TAKERS: &[Stage] = &[Hull, Domain, Geometry];
const TAKERS_AND_FRAGMENT: &[Stage] = &[Hull, Domain, Geometry, Fragment];
/// The stages that may be the last before the rasterizer.
const LAST: &[Stage] = &[Vertex, Domain, Geometry, Mesh];

pub(in crate::interface::stage) const SYSTEM_VALUES: &[(Sv, &[Stage], Direction, Meaning)] = &[
    (Sv::VertexId, &[Vertex], In, own(VertexInDraw)),
    (Sv::InstanceId, &[Vertex], In, own(InstanceInDraw)),
    (Sv::InstanceId, TAKERS, In, Meaning::Varying),
    (Sv::InstanceId, TAKERS, Out, Meaning::Varying),
    (Sv::StartVertexLocation, &[Vertex], In, own(BaseVertex)),
    (Sv::StartInstanceLocation, &[Vertex], In, own(BaseInstance)),
    (Sv::DrawIndex, &[Task, Mesh], In, Meaning::BuiltIn(BuiltIn::DrawIndex)),
    (Sv::DeviceIndex, Stage::ALL, In, own(DeviceIndex)),
    (Sv::ViewId, &[Hull, Domain, Geometry, Mesh], In, Meaning::BuiltIn(BuiltIn::ViewIndex)),
    (Sv::WaveLaneIndex, Stage::ALL, In, Meaning::BuiltIn(BuiltIn::LaneIndex)),
    (Sv::WaveLaneCount, Stage::ALL, In, Meaning::BuiltIn(BuiltIn::LaneCount)),
    (Sv::Position, &[Vertex], In, Meaning::Varying),
    (Sv::Position, TAKERS, In, Meaning::BuiltIn(BuiltIn::Position)),
    (Sv::Position, TAKERS, Out, Meaning::BuiltIn(BuiltIn::Position)),
    (Sv::PointSize, TAKERS, In, own(PointSize)),
    (Sv::PointSize, &[Vertex, Hull, Domain, Geometry, Mesh], Out, own(PointSize)),
    (Sv::ClipDistance, TAKERS_AND_FRAGMENT, In, Meaning::BuiltIn(BuiltIn::ClipDistances)),
    (Sv::ClipDistance, GIVERS, Out, Meaning::BuiltIn(BuiltIn::ClipDistances)),
    (Sv::CullDistance, TAKERS_AND_FRAGMENT, In, own(CullDistances)),
    (Sv::CullDistance, GIVERS, Out, own(CullDistances)),
    (Sv::RenderTargetArrayIndex, LAST, Out, own(Layer)),
    (Sv::RenderTargetArrayIndex, TAKERS, In, Meaning::Unreadable),
    (Sv::RenderTargetArrayIndex, &[Fragment], In, own(Layer)),
    (Sv::ViewportArrayIndex, LAST, Out, own(Viewport)),
    (Sv::ViewportArrayIndex, TAKERS, In, Meaning::Unreadable),
    (Sv::ViewportArrayIndex, &[Fragment], In, own(Viewport)),
    (Sv::ShadingRate, &[Vertex, Geometry, Mesh], Out, own(PrimitiveShadingRate)),
    (Sv::ShadingRate, &[Fragment], In, own(ShadingRate)),
    (
        Sv::PrimitiveId,
        &[Hull, Domain, Geometry, Intersection, AnyHit, ClosestHit],
        In,
        Meaning::BuiltIn(BuiltIn::PrimitiveIndex),
    ),
    (Sv::PrimitiveId, &[Geometry], Out, Meaning::BuiltIn(BuiltIn::PrimitiveIndex)),
    (Sv::GsInstanceId, &[Geometry], In, own(Invocation)),
    (Sv::OutputControlPointId, &[Hull], In, own(Invocation)),
    (Sv::DomainLocation, &[Domain], In, own(DomainLocation)),
    (Sv::TessFactor, &[Hull], Out, own(OuterFactors)),
    (Sv::TessFactor, &[Domain], In, own(OuterFactors)),
    (Sv::InsideTessFactor, &[Hull], Out, own(InnerFactors)),
    (Sv::InsideTessFactor, &[Domain], In, own(InnerFactors)),
    (Sv::DepthGreaterEqual, &[Fragment], Out, own(DepthAtLeast)),
    (Sv::DepthLessEqual, &[Fragment], Out, own(DepthAtMost)),
    (Sv::StencilRef, &[Fragment], Out, own(StencilReference)),
    (Sv::InnerCoverage, &[Fragment], In, own(FullyCovered)),
    (Sv::PointCoord, &[Fragment], In, own(PointCoordinates)),
    (Sv::VulkanSamplePosition, &[Fragment], In, own(SamplePosition)),
    (Sv::FragSize, &[Fragment], In, own(FragmentSize)),
    (Sv::FragInvocationCount, &[Fragment], In, own(FragmentInvocations)),
];

/// For a list of numbers, such as the cull distances, it is the type of one.
pub(in crate::interface::stage) fn type_of(built_in: VulkanBuiltIn, terms: &mut Terms) -> Ty {
    match built_in {
        PointSize | CullDistances | OuterFactors | InnerFactors | DepthAtLeast | DepthAtMost => {
            Ty::FLOAT
        }
        PointCoordinates | SamplePosition => terms.vector(Scalar::F32, 2),
        DomainLocation => terms.vector(Scalar::F32, 3),
        FragmentSize => terms.vector(Scalar::U32, 2),
        FullyCovered => Ty::BOOL,
        VertexInDraw | InstanceInDraw | BaseVertex | BaseInstance | DeviceIndex | Layer
        | Viewport | ShadingRate | PrimitiveShadingRate | StencilReference
        | FragmentInvocations | Invocation => Ty::UINT,
    }
}
