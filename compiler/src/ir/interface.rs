//! What a shader shows to the host: entry points, and the decorations of parameters and fields.

use super::{EnumId, FunctionId, GlobalId, Heap, List, StageModes, Ty};
use crate::base::reflect::{Access, StorageFormat, WaveSizes};
pub(crate) use crate::base::reflect::{Interpolation, Sampling};
use crate::base::source::Span;
use crate::base::{MatrixOrder, Name, Names, RegisterClass, Stage, Topology};

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    /// The function's name, or the one that the user gave to this instance of it.
    pub name: Name,
    pub span: Span,
    pub stage: Stage,
    pub function: FunctionId,
    /// Its generic arguments; empty in a concrete module.
    pub args: List,
    /// One for each of the function's parameters.
    pub params: Vec<EntryParam>,
    pub result: Decorations,
    pub workgroup_size: [Extent; 3],
    /// `[earlydepthstencil]`
    pub early_depth_test: bool,
    /// `[WaveSize]`
    pub wave_sizes: Option<WaveSizes>,
    /// Where `[MaximallyReconverges]` stands.
    pub reconverges: Option<Span>,
    pub modes: StageModes,
    pub notes: Notes,
}

/// What a parameter of a mesh shader is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshRole {
    Vertices,
    Indices(Topology),
    Primitives,
    Payload,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    /// A number.
    Fixed(Ty),
    SpecializationConstant(GlobalId),
}

#[derive(Clone, Debug)]
pub(crate) struct EntryParam {
    pub span: Span,
    pub flow: Flow,
    pub decorations: Decorations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    In,
    Out,
    InOut,
    /// Marked `uniform`. A parameter that holds a resource is uniform too, marked or not.
    Uniform,
}

/// What the source says about a variable, field or parameter, beside its type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decorations {
    pub binding: Option<ExplicitBinding>,
    pub push_constant: bool,
    pub shader_record: bool,
    pub heap: Option<Heap>,
    /// `[[vk::input_attachment_index]]`
    pub input_attachment: Option<u32>,
    /// `[[vk::offset]]` or `packoffset`, in bytes.
    pub offset: Option<u32>,
    /// Whether the offset comes from `packoffset`, which aligns vectors less strictly.
    pub is_packoffset: bool,
    /// From SPIR-V: the strides of the nested arrays, from the outermost, then that of a matrix.
    pub strides: Vec<u32>,
    /// For matrices in the type, through arrays and buffers but not through structs.
    pub matrix_order: Option<MatrixOrder>,
    /// As written, with its index: `TEXCOORD3`.
    pub semantic: Option<super::Semantic>,
    /// `[[vk::location]]`
    pub location: Option<u32>,
    /// `[[vk::index]]`
    pub blend_source: Option<u32>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub mesh_role: Option<MeshRole>,
    /// The format of a storage texture.
    pub format: Option<(DeclaredFormat, Span)>,
    /// From SPIR-V: whether a storage texture is only read, or only written.
    pub access: Option<Access>,
    /// From SPIR-V: whether a sampled texture holds depths.
    pub is_depth: bool,
    /// `unorm` or `snorm` on a texture's element type.
    pub normalized: Option<Normalized>,
    pub coherence: Coherence,
    /// The enum that the type's scalar stands for, through arrays and buffers.
    pub enumeration: Option<EnumId>,
    pub notes: Notes,
}

impl Decorations {
    /// Whether the data lies in a push constant or in a shader record.
    pub fn has_no_descriptor(&self) -> bool {
        self.push_constant || self.shader_record
    }
}

/// The format in `[format("rgba8")]`, in `[[vk::image_format]]`, or in an image type of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclaredFormat {
    Known(StorageFormat),
    /// `unknown`, which leaves the format to the element type.
    Unspecified,
    R64Uint,
    R64Sint,
    /// The text names no format that we know.
    Unrecognized(Name),
}

impl DeclaredFormat {
    pub fn named(names: &Names, name: Name) -> Self {
        // `[[vk::image_format]]` writes names without underscores.
        let bare = names[name].replace('_', "");
        let is_named = |format: &&StorageFormat| format.name().replace('_', "") == bare;
        match &*bare {
            "unknown" => Self::Unspecified,
            "r64ui" => Self::R64Uint,
            "r64i" => Self::R64Sint,
            "r11g11b10f" => Self::Known(StorageFormat::Rg11b10Ufloat),
            _ => match StorageFormat::ALL.iter().find(is_named) {
                Some(&format) => Self::Known(format),
                None => Self::Unrecognized(name),
            },
        }
    }

    pub fn name(self, names: &Names) -> &str {
        match self {
            Self::Known(format) => format.name(),
            Self::Unspecified => "unknown",
            Self::R64Uint => "r64ui",
            Self::R64Sint => "r64i",
            Self::Unrecognized(name) => &names[name],
        }
    }
}

/// What a thread must see of the writes that others make to some memory. Each promises all that the
/// one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coherence {
    /// Those of its own group, after a barrier.
    #[default]
    Ordinary,
    /// `globallycoherent`: those of any group, after a fence.
    Coherent,
    /// `volatile`: each access goes to memory.
    Volatile,
}

/// `[[vk::binding]]`, or else `register`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExplicitBinding {
    pub set: u32,
    pub binding: u32,
    /// Set for a `register`.
    pub register_class: Option<RegisterClass>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Normalized {
    Unsigned,
    Signed,
}

/// What only passes through to reflection.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub doc: Option<Name>,
    pub attributes: Vec<UserAttribute>,
    /// The identity of the binary module that has the declaration.
    pub binary: Option<u64>,
    /// The module, namespaces and types around a struct, an enum or a constant, outermost first.
    pub scopes: Vec<Name>,
    pub listed: Option<Listed>,
}

/// Marks an entry point as the instance of a generic one for one of the listed types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listed {
    /// The name that all those instances share.
    pub generic: Name,
    /// The place of the type in the list.
    pub index: usize,
}

/// An attribute that a struct marked `[__AttributeUsage]` declares, in user code or in the library.
#[derive(Clone, Debug)]
pub(crate) struct UserAttribute {
    /// Without the `Attribute` suffix.
    pub name: Name,
    pub span: Span,
    /// By field name; each is a [`super::Term::Number`] or a [`super::Term::Text`].
    pub args: Vec<(Name, Ty)>,
}

/// Where a value enters or leaves a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    BuiltIn(BuiltIn),
    Location {
        location: u32,
        blend_source: Option<u32>,
        interpolation: Interpolation,
        sampling: Sampling,
        /// The input is an array, with the value of each corner of the triangle.
        is_per_vertex: bool,
        is_per_patch: bool,
    },
}

impl Port {
    /// For an output of a mesh shader, whether it is for each primitive and not for each vertex.
    pub fn is_per_primitive(self) -> bool {
        use BuiltIn::*;
        matches!(
            self,
            Self::Location { interpolation: Interpolation::PerPrimitive, .. }
                | Self::BuiltIn(
                    CullPrimitive
                        | Corners(_)
                        | PrimitiveIndex
                        | Vulkan(
                            VulkanBuiltIn::Layer
                                | VulkanBuiltIn::Viewport
                                | VulkanBuiltIn::PrimitiveShadingRate
                        )
                )
        )
    }
}

/// A system value: an input or output of a stage that is no location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltIn {
    DispatchThreadId,
    GroupId,
    GroupThreadId,
    GroupIndex,
    GroupCount,
    LaneIndex,
    LaneCount,
    WaveIndex,
    WaveCount,
    VertexIndex,
    InstanceIndex,
    DrawIndex,
    ViewIndex,
    Position,
    ClipDistances,
    FragmentPosition,
    FrontFacing,
    PrimitiveIndex,
    SampleIndex,
    SampleMask,
    Barycentrics {
        perspective: bool,
    },
    Depth,
    CullPrimitive,
    Corners(Topology),
    /// How many groups of the mesh shader a task shader starts.
    MeshGrid,
    Vulkan(VulkanBuiltIn),
}

/// The system values that only the Vulkan profile has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VulkanBuiltIn {
    /// The index of the vertex without the draw's base.
    VertexInDraw,
    InstanceInDraw,
    BaseVertex,
    BaseInstance,
    DeviceIndex,
    PointSize,
    CullDistances,
    Layer,
    Viewport,
    ShadingRate,
    PrimitiveShadingRate,
    StencilReference,
    PointCoordinates,
    FullyCovered,
    SamplePosition,
    FragmentSize,
    FragmentInvocations,
    /// The instance of a geometry shader, or the control point of a hull shader.
    Invocation,
    DomainLocation,
    OuterFactors,
    InnerFactors,
    DepthAtLeast,
    DepthAtMost,
}

impl BuiltIn {
    /// Whether it is an array of floats, which several declarations may fill together.
    pub fn is_list(self) -> bool {
        use VulkanBuiltIn::{CullDistances, InnerFactors, OuterFactors};
        matches!(
            self,
            Self::ClipDistances | Self::Vulkan(CullDistances | OuterFactors | InnerFactors)
        )
    }
}

/// The last three 16-bit ids of specialization constants give the first workgroup of a dispatch.
pub(crate) const FIRST_RESERVED_ID: u32 = u16::MAX as u32 - 2;

/// Their names and ids.
pub(crate) const BASE_CONSTANTS: [(&str, u32); 3] = [
    ("first_group_x", FIRST_RESERVED_ID),
    ("first_group_y", FIRST_RESERVED_ID + 1),
    ("first_group_z", FIRST_RESERVED_ID + 2),
];

/// The name of each [`PaddingConstant`](crate::base::reflect::PaddingConstant).
pub(crate) const PADDING_CONSTANT: &str = "inslang_buffer_padding";
