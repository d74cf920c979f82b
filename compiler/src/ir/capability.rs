//! What code can need that not every target has.
//!
//! The front half only records such needs. `back/profile.rs` says who meets them, and
//! `back/capabilities.rs` judges those that an entry point reaches.

use super::{BufferOp, ExperimentalOp, Intrinsic, Signature, Stage, TextureOp, TypeRule, VulkanOp};
use crate::base::source::Span;
use crate::base::{Map, Name};

macro_rules! capabilities {
    ($($case:ident $spelling:literal,)*) => {
        /// As an intrinsic, it marks a place that needs the capability. Its argument is the name of
        /// what the user wrote there, or an empty string.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Capability { $($case,)* }

        impl Capability {
            /// The capability that the library's `[__requires]` calls so.
            pub fn spelled(spelling: &str) -> Option<Self> {
                match spelling { $($spelling => Some(Self::$case),)* _ => None }
            }

            /// The name of the intrinsic. Binary modules store it, so it may not change.
            pub fn name(self) -> &'static str {
                match self { $(Self::$case => concat!("requires_", $spelling),)* }
            }
        }
    };
}

capabilities! {
    // Stages.
    GeometryStage "geometry_stage",
    Tessellation "tessellation",
    RayPipelines "ray_pipelines",
    WholeRayPipelines "whole_ray_pipelines",
    WorkGraphs "work_graphs",
    MeshShading "mesh_shading",

    // Memory and resources.
    Pointers "pointers",
    DescriptorHeap "descriptor_heap",
    BindingArrays "binding_arrays",
    BufferArrays "buffer_arrays",

    TextureBuffers "texture_buffers",
    ShaderRecords "shader_records",
    CounterBindings "counter_bindings",
    CoherentMemory "coherent_memory",
    VertexWrites "vertex_writes",
    Tensors "tensors",

    // Textures.

    MultisampledStorage "multisampled_storage",
    SubpassInputs "subpass_inputs",
    SamplerFeedback "sampler_feedback",
    SparseResources "sparse_resources",
    LevelQueries "level_queries",
    LevelClamp "level_clamp",
    BiasedComparisons "biased_comparisons",
    SampleQueries "sample_queries",
    MultisampledLayers "multisampled_layers",

    // Numbers and atomics.
    Doubles "doubles",
    WideIntegers "wide_integers",
    SmallFloats "small_floats",
    CooperativeTypes "cooperative_types",
    WholeCooperativeTypes "whole_cooperative_types",
    FloatAtomics "float_atomics",

    HalfAtomics "half_atomics",
    WideByteAtomics "wide_byte_atomics",
    TextureAtomics "texture_atomics",
    FloatTextureAtomics "float_texture_atomics",

    // Waves and rays.
    WaveBarriers "wave_barriers",
    VertexWaves "vertex_waves",
    MaximalReconvergence "maximal_reconvergence",
    QuadControl "quad_control",
    RayQueries "ray_queries",
    BoxOpacity "box_opacity",
    HitGeometry "hit_geometry",

    // Rasterization.
    EarlyDepthTest "early_depth_test",
    Multiview "multiview",
    Barycentrics "barycentrics",
    InterpolationFunctions "interpolation_functions",
    PerVertexInputs "per_vertex_inputs",
    HelperLanes "helper_lanes",
    FragmentInterlock "fragment_interlock",
    DrawParameters "draw_parameters",
    DrawIndex "draw_index",
    LayeredRendering "layered_rendering",
    ViewportArrays "viewport_arrays",
    CullDistances "cull_distances",
    MeshClipDistances "mesh_clip_distances",
    StencilExport "stencil_export",
    PointSprites "point_sprites",
    ConservativeCoverage "conservative_coverage",
    FragmentDensity "fragment_density",

    // Debugging, and code for one target.
    Abort "abort",
    Clock "clock",
    InlineAssembly "inline_assembly",
    TargetIntrinsics "target_intrinsics",
    OtherTargets "other_targets",
    VendorExtensions "vendor_extensions",
}

impl Capability {
    pub fn named(name: &str) -> Option<Self> {
        Self::spelled(name.strip_prefix("requires_")?)
    }

    /// What it takes to run the stage, if not every target has that.
    pub fn of_stage(stage: Stage) -> Option<Self> {
        match stage {
            Stage::Geometry => Some(Self::GeometryStage),
            Stage::Hull | Stage::Domain => Some(Self::Tessellation),
            Stage::Intersection | Stage::Callable => Some(Self::WholeRayPipelines),
            _ if stage.traces_rays() => Some(Self::RayPipelines),
            _ => None,
        }
    }

    pub fn signature(self) -> Signature {
        Signature { params: &[TypeRule::String], result: TypeRule::Void }
    }
}

impl Intrinsic {
    /// What a target needs in order to run it, if not every target has that.
    #[inline(always)]
    pub fn capability(self) -> Option<Capability> {
        match self {
            Self::Requires(capability) => Some(capability),
            Self::Ray(_) => Some(Capability::RayQueries),
            Self::Vulkan(VulkanOp::AddressOf | VulkanOp::SceneAt) => Some(Capability::Pointers),
            Self::Experimental(ExperimentalOp::Trace | ExperimentalOp::RayValue) => {
                Some(Capability::RayPipelines)
            }
            Self::Experimental(_) => Some(Capability::CooperativeTypes),
            Self::Vulkan(VulkanOp::Alias) => Some(Capability::DescriptorHeap),
            Self::Buffer(BufferOp::TexelAddress) | Self::Texture(TextureOp::Atomic(_)) => {
                Some(Capability::TextureAtomics)
            }
            _ => None,
        }
    }
}

/// A capability that an entry point needs for its declaration: its stage, or a system value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirement {
    pub capability: Capability,
    /// The name of the entry point, or of the system value.
    pub subject: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite {
    pub callee: Name,
    pub span: Span,
}

/// The calls that inlining has removed on the way to each instruction that needs a capability, like
/// the `inlinedAt` chains of LLVM. It goes by spans, since those outlive the copying of functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct InlinedCalls {
    /// By the spans of the function and of the instruction in it.
    chains: Map<(Span, Span), Vec<CallSite>>,
}

impl InlinedCalls {
    /// The innermost call comes first.
    pub fn chain(&self, function: Span, instruction: Span) -> &[CallSite] {
        self.chains.get(&(function, instruction)).map_or(&[], Vec::as_slice)
    }

    /// One chain explains an error well enough, so the first one stays.
    pub fn record(&mut self, function: Span, instruction: Span, chain: Vec<CallSite>) {
        self.chains.entry((function, instruction)).or_insert(chain);
    }
}
