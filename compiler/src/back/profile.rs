//! The profiles: what each kind of target can do, and what to write in place of what it cannot.
//!
//! `api/passes.rs` has the list of passes of each.

use crate::base::options::{self, Options, Target};
use crate::ir::Capability;

/// Each [`options::Profile`], and the one that the targets imply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Profile {
    /// What naga reads rightly, on every native back end of wgpu.
    Wgpu,
    /// WGSL for browsers.
    WebGpu,
    /// Bytecode.
    Interpreter,
    /// SPIR-V with slangc's interface.
    Vulkan,
}

/// What a profile makes of code that needs a capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    /// It runs, though perhaps only on devices with a feature.
    Native,
    /// Legalization writes other code with the same effect.
    Emulated,
    /// It is a warning, so that the other entry points of the module still work.
    NativeWgpuOnly,
    /// It is an error.
    Missing,
}

impl Profile {
    pub const ALL: [Self; 4] = [Self::Wgpu, Self::WebGpu, Self::Interpreter, Self::Vulkan];

    /// Bytecode beside another target is a bonus, so the other target decides.
    pub fn of(options: &Options) -> Self {
        match options.profile {
            options::Profile::WebGpu => Self::WebGpu,
            options::Profile::Vulkan => Self::Vulkan,
            options::Profile::Wgpu if options.targets == [Target::Bytecode] => Self::Interpreter,
            options::Profile::Wgpu => Self::Wgpu,
        }
    }

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgpu => "wgpu",
            Self::WebGpu => "WebGPU",
            Self::Interpreter => "the interpreter",
            Self::Vulkan => "Vulkan",
        }
    }

    /// How a user chooses it.
    pub fn selector(self) -> &'static str {
        match self {
            Self::Wgpu => "`-target spirv` or `-target wgsl`",
            Self::WebGpu => "`-profile webgpu`",
            Self::Interpreter => "`-target bytecode`",
            Self::Vulkan => "`#[target(vulkan)]` or `-profile vulkan`",
        }
    }

    pub fn support(self, capability: Capability) -> Support {
        use Capability::*;
        let is_in_wgpu = matches!(
            capability,
            MeshShading
                | BindingArrays
                | CoherentMemory
                | VertexWrites
                | Doubles
                | WideIntegers
                | FloatAtomics
                | TextureAtomics
                | VertexWaves
                | RayQueries
                | RayPipelines
                | CooperativeTypes
                | EarlyDepthTest
                | Multiview
                | Barycentrics
                | BufferArrays
                | WaveBarriers
                | DrawIndex
                | PerVertexInputs
        );
        let is_beyond_vulkan = matches!(
            capability,
            WorkGraphs
                | TextureBuffers
                | CounterBindings
                | Tensors
                | SamplerFeedback
                | SampleQueries
                | SmallFloats
                | MeshClipDistances
                | TargetIntrinsics
                | OtherTargets
                | VendorExtensions
        );
        match (self, capability) {
            (Self::Vulkan, _) if is_beyond_vulkan => Support::Missing,
            (Self::Vulkan, _) => Support::Native,
            _ if !is_in_wgpu => Support::Missing,
            (Self::WebGpu, FloatAtomics | CoherentMemory) => Support::Emulated,
            (Self::WebGpu, _) => Support::NativeWgpuOnly,
            (
                Self::Interpreter,
                RayQueries | RayPipelines | CooperativeTypes | TextureAtomics | BufferArrays,
            ) => Support::Missing,
            (Self::Wgpu | Self::Interpreter, _) => Support::Native,
        }
    }

    pub fn lacks(self, capability: Capability) -> bool {
        self.support(capability) == Support::Missing
    }

    /// Whether the target has it in some form, though no writer here uses that.
    pub fn is_unwritten(self, capability: Capability) -> bool {
        use Capability::*;
        match self {
            Self::Wgpu => capability == HitGeometry,
            Self::Vulkan => matches!(
                capability,
                WorkGraphs
                    | TextureBuffers
                    | CounterBindings
                    | SmallFloats
                    | MeshClipDistances
                    | VendorExtensions
            ),
            Self::WebGpu | Self::Interpreter => false,
        }
    }

    /// Whether its WGSL has the directives for waves, which browsers need and wgpu refuses.
    pub fn enables_subgroups(self) -> bool {
        self == Self::WebGpu
    }
}

/// Whether the profile stands in for the capability, or the options ask for a stand-in.
pub(crate) fn is_emulated(options: &Options, capability: Capability) -> bool {
    let is_asked_for = match capability {
        Capability::FloatAtomics => options.emulate_float_atomics,
        Capability::CoherentMemory => options.emulate_coherence,
        _ => false,
    };
    is_asked_for || Profile::of(options).support(capability) == Support::Emulated
}

/// How a message speaks of a capability.
pub(crate) struct Wording {
    /// It completes "this needs".
    pub what: &'static str,
    /// What to do without it.
    pub alternative: &'static str,
}

pub(crate) fn wording(capability: Capability) -> Wording {
    use Capability::*;
    let (what, alternative) = match capability {
        GeometryStage => {
            ("the geometry stage", "draw instances, or fill a buffer in a compute shader")
        }
        Tessellation => {
            ("the tessellation stages", "subdivide in a compute shader, or use a mesh shader")
        }
        RayPipelines => ("a ray-tracing pipeline", "use a `RayQuery` in a compute shader"),
        WholeRayPipelines => (
            "the rest of Vulkan's ray-tracing pipelines",
            "wgpu has triangles, one miss shader, and a hit group for each instance; a `RayQuery` can do more",
        ),
        WholeCooperativeTypes => (
            "the rest of Vulkan's cooperative matrices",
            "wgpu has 8 by 8 and 16 by 16 floats in a wave, which start as zero, are loaded and stored as their own type, added, subtracted, scaled and multiplied",
        ),
        WorkGraphs => ("work graphs", "use indirect dispatches"),
        MeshShading => ("mesh shading", "use a vertex shader"),
        Pointers => ("pointers", "index a `RWStructuredBuffer`, or pass the variable as `inout`"),
        DescriptorHeap => ("a descriptor heap", "index an array of resources"),
        BindingArrays => {
            ("a binding that holds an array of textures or samplers", "use a texture with layers")
        }

        BufferArrays => (
            "a binding that holds an array of buffers",
            "give the array a length of at most 64, and each element gets a binding",
        ),
        TextureBuffers => ("texture buffers", "use a `ConstantBuffer`"),
        ShaderRecords => ("shader records", "use a `ConstantBuffer`"),
        CounterBindings => (
            "a counter with a binding number of its own",
            "leave the attribute out, and the counter takes the next number",
        ),
        CoherentMemory => ("coherent memory", "use atomics"),
        VertexWrites => ("a writable resource in a vertex shader", "write it in a compute shader"),
        Tensors => ("CUDA's tensors", "use a `RWStructuredBuffer`"),
        MultisampledStorage => ("multisampled storage textures", "render to the texture"),
        SubpassInputs => {
            ("subpasses", "`Load` from a `Texture2D` or a `Texture2DMS` in a second pass")
        }
        SamplerFeedback => ("sampler feedback", "write the levels that are wanted to a buffer"),
        SparseResources => {
            ("sparse resources", "all of a resource is resident, so leave the test out")
        }
        LevelQueries => ("the level that a sampler takes", "work it out from `ddx` and `ddy`"),
        LevelClamp => ("a clamp on the level of one sample", "set the sampler's `lod_min_clamp`"),
        BiasedComparisons => {
            ("comparisons with a bias or gradients", "use `SampleCmp` or `SampleCmpLevelZero`")
        }
        SampleQueries => ("the number or the positions of samples", "pass them in a uniform"),
        MultisampledLayers => {
            ("one view of several multisampled layers", "bind a view of each layer")
        }
        Doubles => ("`double`", "use `float`"),
        WideIntegers => ("64-bit integers", "use a `uint2`"),
        SmallFloats => {
            ("floating-point types other than `half`, `float` and `double`", "use `half`")
        }
        CooperativeTypes => ("cooperative matrices", "use arrays, vectors and matrices"),
        FloatAtomics => ("atomics on floats", "keep its bits in a `uint`"),
        FloatTextureAtomics => ("atomics on a texture of floats", "use a buffer"),
        HalfAtomics => ("16-bit atomics", "use `Atomic<float>` or `InterlockedAddF32`"),
        WideByteAtomics => (
            "64-bit atomics on a byte-address buffer",
            "use a `RWStructuredBuffer<Atomic<uint64_t>>`",
        ),
        TextureAtomics => ("atomics on a texture", "use a buffer"),
        WaveBarriers => ("a barrier for one wave", "use `AllMemoryBarrierWithGroupSync`"),
        VertexWaves => ("waves in a vertex shader", "use them in a compute shader"),
        MaximalReconvergence => (
            "maximal reconvergence",
            "remove `[MaximallyReconverges]`, and keep wave operations out of divergent code",
        ),
        QuadControl => ("control over quads", "take derivatives before any branch or `discard`"),
        RayQueries => ("ray queries", "traverse a hierarchy that lies in a buffer"),
        BoxOpacity => ("the opacity of a box", "keep that in the instance's custom data"),
        HitGeometry => {
            ("the corners of a hit", "look them up in a buffer, by the index of the primitive")
        }
        EarlyDepthTest => ("`[earlydepthstencil]`", "draw the depth in an earlier pass"),
        Multiview => ("`SV_ViewID`", "draw once for each view"),
        Barycentrics => ("`SV_Barycentrics`", "pass them from the vertex shader"),
        InterpolationFunctions => (
            "interpolation at a chosen place",
            "mark the input `centroid` or `sample`, or step from it with `ddx` and `ddy`",
        ),
        PerVertexInputs => ("inputs for each vertex", "read the vertices from a buffer"),
        HelperLanes => (
            "a test for helper lanes",
            "the writes of a helper lane have no effect, so leave the test out",
        ),
        FragmentInterlock => ("ordered fragments", "use atomics on a buffer"),
        DrawParameters => ("the start of the draw", "pass the value in a uniform"),
        DrawIndex => ("`SV_DrawIndex`", "pass the value in a uniform"),
        LayeredRendering => {
            ("layered rendering", "render to a view of one layer, or use `SV_ViewID`")
        }
        ViewportArrays => ("several viewports", "draw once for each viewport"),
        CullDistances => ("cull distances", "use `SV_ClipDistance`"),
        MeshClipDistances => ("clip distances in a mesh shader", "discard in the fragment shader"),
        StencilExport => {
            ("a stencil reference from the shader", "set the reference on the render pass")
        }
        PointSprites => ("points of more than one pixel", "draw quads"),
        ConservativeCoverage => ("the inner coverage of a fragment", "use `SV_Coverage`"),
        FragmentDensity => ("fragment density maps", "each fragment is one pixel, so use 1"),
        Abort => ("a way to stop a shader", "write a flag to a buffer and return"),
        Clock => ("a clock in shaders", "use timestamp queries"),
        InlineAssembly => ("inline assembly", "write the code in Slang"),
        TargetIntrinsics => (
            "another compiler's intrinsics",
            "remove the modifier, and give the function a body in Slang",
        ),
        VendorExtensions => ("an extension of one vendor", "use what devices of all vendors have"),
        OtherTargets => (
            "the code of another target",
            "give the `__target_switch` a `case spirv:` or a `default:`",
        ),
    };
    Wording { what, alternative }
}
