//! What the `SV_` semantics are in Vulkan, where that is not what they are in wgpu.

use crate::base::Scalar;
use crate::interface::stage::system_value::{Direction, Meaning};
use crate::ir::{BuiltIn, Stage, Terms, Ty, VulkanBuiltIn};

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

pub(in crate::interface::stage) const SYSTEM_VALUES: &[(&str, &[Stage], Direction, Meaning)] = &[
    ("SV_VertexID", &[Vertex], In, own(VertexInDraw)),
    ("SV_InstanceID", &[Vertex], In, own(InstanceInDraw)),
    ("SV_InstanceID", TAKERS, In, Meaning::Varying),
    ("SV_InstanceID", TAKERS, Out, Meaning::Varying),
    ("SV_StartVertexLocation", &[Vertex], In, own(BaseVertex)),
    ("SV_StartInstanceLocation", &[Vertex], In, own(BaseInstance)),
    ("SV_DrawIndex", &[Task, Mesh], In, Meaning::BuiltIn(BuiltIn::DrawIndex)),
    ("SV_DeviceIndex", Stage::ALL, In, own(DeviceIndex)),
    ("SV_ViewID", &[Hull, Domain, Geometry, Mesh], In, Meaning::BuiltIn(BuiltIn::ViewIndex)),
    ("SV_WaveLaneIndex", Stage::ALL, In, Meaning::BuiltIn(BuiltIn::LaneIndex)),
    ("SV_WaveLaneCount", Stage::ALL, In, Meaning::BuiltIn(BuiltIn::LaneCount)),
    ("SV_Position", &[Vertex], In, Meaning::Varying),
    ("SV_Position", TAKERS, In, Meaning::BuiltIn(BuiltIn::Position)),
    ("SV_Position", TAKERS, Out, Meaning::BuiltIn(BuiltIn::Position)),
    ("SV_PointSize", TAKERS, In, own(PointSize)),
    ("SV_PointSize", &[Vertex, Hull, Domain, Geometry, Mesh], Out, own(PointSize)),
    ("SV_ClipDistance", TAKERS_AND_FRAGMENT, In, Meaning::BuiltIn(BuiltIn::ClipDistances)),
    ("SV_ClipDistance", GIVERS, Out, Meaning::BuiltIn(BuiltIn::ClipDistances)),
    ("SV_CullDistance", TAKERS_AND_FRAGMENT, In, own(CullDistances)),
    ("SV_CullDistance", GIVERS, Out, own(CullDistances)),
    ("SV_RenderTargetArrayIndex", LAST, Out, own(Layer)),
    ("SV_RenderTargetArrayIndex", TAKERS, In, Meaning::Unreadable),
    ("SV_RenderTargetArrayIndex", &[Fragment], In, own(Layer)),
    ("SV_ViewportArrayIndex", LAST, Out, own(Viewport)),
    ("SV_ViewportArrayIndex", TAKERS, In, Meaning::Unreadable),
    ("SV_ViewportArrayIndex", &[Fragment], In, own(Viewport)),
    ("SV_ShadingRate", &[Vertex, Geometry, Mesh], Out, own(PrimitiveShadingRate)),
    ("SV_ShadingRate", &[Fragment], In, own(ShadingRate)),
    (
        "SV_PrimitiveID",
        &[Hull, Domain, Geometry, Intersection, AnyHit, ClosestHit],
        In,
        Meaning::BuiltIn(BuiltIn::PrimitiveIndex),
    ),
    ("SV_PrimitiveID", &[Geometry], Out, Meaning::BuiltIn(BuiltIn::PrimitiveIndex)),
    ("SV_GSInstanceID", &[Geometry], In, own(Invocation)),
    ("SV_OutputControlPointID", &[Hull], In, own(Invocation)),
    ("SV_DomainLocation", &[Domain], In, own(DomainLocation)),
    ("SV_TessFactor", &[Hull], Out, own(OuterFactors)),
    ("SV_TessFactor", &[Domain], In, own(OuterFactors)),
    ("SV_InsideTessFactor", &[Hull], Out, own(InnerFactors)),
    ("SV_InsideTessFactor", &[Domain], In, own(InnerFactors)),
    ("SV_DepthGreaterEqual", &[Fragment], Out, own(DepthAtLeast)),
    ("SV_DepthLessEqual", &[Fragment], Out, own(DepthAtMost)),
    ("SV_StencilRef", &[Fragment], Out, own(StencilReference)),
    ("SV_InnerCoverage", &[Fragment], In, own(FullyCovered)),
    ("SV_PointCoord", &[Fragment], In, own(PointCoordinates)),
    ("SV_VulkanSamplePosition", &[Fragment], In, own(SamplePosition)),
    ("SV_FragSize", &[Fragment], In, own(FragmentSize)),
    ("SV_FragInvocationCount", &[Fragment], In, own(FragmentInvocations)),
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
