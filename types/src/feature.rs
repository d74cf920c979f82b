//! The optional abilities of a device that a shader can need.

/// Calls a macro with each [`Feature`] and the name of wgpu's flag for it.
///
/// The runtime builds its conversion from this list, so the two cannot differ.
#[doc(hidden)]
#[macro_export]
macro_rules! with_features {
    ($callback:ident) => {
        $callback! {
            ShaderF16 = SHADER_F16,
            ShaderF64 = SHADER_F64,
            ShaderInt64 = SHADER_INT64,
            ShaderInt64Atomics = SHADER_INT64_ATOMIC_ALL_OPS,
            ShaderFloat32Atomics = SHADER_FLOAT32_ATOMIC,
            Subgroup = SUBGROUP,
            SubgroupVertex = SUBGROUP_VERTEX,
            Immediates = IMMEDIATES,
            DualSourceBlending = DUAL_SOURCE_BLENDING,
            ClipDistances = CLIP_DISTANCES,
            PrimitiveIndex = PRIMITIVE_INDEX,
            Multiview = MULTIVIEW,
            Barycentrics = SHADER_BARYCENTRICS,
            EarlyDepthTest = SHADER_EARLY_DEPTH_TEST,
            TextureBindingArray = TEXTURE_BINDING_ARRAY,
            StorageResourceBindingArray = STORAGE_RESOURCE_BINDING_ARRAY,
            NonUniformTextureIndexing = SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
            NonUniformStorageTextureIndexing = STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING,
            TextureFormat16BitNorm = TEXTURE_FORMAT_16BIT_NORM,
            AdapterSpecificFormats = TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            VertexWritableStorage = VERTEX_WRITABLE_STORAGE,
            Bgra8Storage = BGRA8UNORM_STORAGE,
            TextureAtomics = TEXTURE_ATOMIC,
            RayQuery = EXPERIMENTAL_RAY_QUERY,
            MeshShader = EXPERIMENTAL_MESH_SHADER,
            MeshShaderPoints = EXPERIMENTAL_MESH_SHADER_POINTS,
            CoherentMemory = MEMORY_DECORATION_COHERENT,
            VolatileMemory = MEMORY_DECORATION_VOLATILE,
            SubgroupBarrier = SUBGROUP_BARRIER,
            DrawIndex = SHADER_DRAW_INDEX,
            PerVertexInputs = SHADER_PER_VERTEX,
            BufferBindingArray = BUFFER_BINDING_ARRAY,
            RayTracingPipeline = EXPERIMENTAL_RAY_TRACING_PIPELINES,
            CooperativeMatrix = EXPERIMENTAL_COOPERATIVE_MATRIX,
        }
    };
}

macro_rules! define {
    ($($case:ident = $wgpu:ident,)*) => {
        listed_enum! {
            /// Something that a shader needs, and that not every device can do.
            #[non_exhaustive]
            pub enum Feature {
                $(#[doc = concat!("wgpu's feature `", stringify!($wgpu), "`.")] $case,)*
            }
        }
    };
}

with_features!(define);
