//! What code of the Vulkan profile asks of a device, in Vulkan's own words.

use core::ffi::CStr;

listed_enum! {
    /// A `VkDescriptorType`, with its number.
    #[non_exhaustive]
    pub enum DescriptorType {
        /// `SamplerState` and `SamplerComparisonState`
        Sampler = 0,
        /// `Sampler2D` and the like
        CombinedImageSampler = 1,
        /// `Texture2D` and the like
        SampledImage = 2,
        /// `RWTexture2D` and the like
        StorageImage = 3,
        /// `Buffer`
        UniformTexelBuffer = 4,
        /// `RWBuffer`
        StorageTexelBuffer = 5,
        /// `ConstantBuffer`, and loose uniforms
        UniformBuffer = 6,
        /// Structured and byte-address buffers
        StorageBuffer = 7,
        /// `SubpassInput`
        InputAttachment = 10,
        /// `RaytracingAccelerationStructure`
        AccelerationStructure = 1_000_150_000,
    }
}

/// Calls a macro with each [`VulkanFeature`]: by the struct of `ash::vk` that has it, its case, its
/// field there, and the extensions that it takes.
///
/// The runtime builds its chain of features from this list, so the two cannot differ.
#[doc(hidden)]
#[macro_export]
macro_rules! with_vulkan_features {
    ($callback:ident) => {
        $callback! {
            core PhysicalDeviceFeatures [] {
                GeometryShader geometry_shader,
                TessellationShader tessellation_shader,
                SampleRateShading sample_rate_shading,
                DualSrcBlend dual_src_blend,
                MultiViewport multi_viewport,
                ImageCubeArray image_cube_array,
                VertexPipelineStoresAndAtomics vertex_pipeline_stores_and_atomics,
                FragmentStoresAndAtomics fragment_stores_and_atomics,
                ShaderTessellationAndGeometryPointSize shader_tessellation_and_geometry_point_size,
                ShaderImageGatherExtended shader_image_gather_extended,
                ShaderStorageImageExtendedFormats shader_storage_image_extended_formats,
                ShaderStorageImageMultisample shader_storage_image_multisample,
                ShaderStorageImageReadWithoutFormat shader_storage_image_read_without_format,
                ShaderStorageImageWriteWithoutFormat shader_storage_image_write_without_format,
                ShaderUniformBufferArrayDynamicIndexing shader_uniform_buffer_array_dynamic_indexing,
                ShaderSampledImageArrayDynamicIndexing shader_sampled_image_array_dynamic_indexing,
                ShaderStorageBufferArrayDynamicIndexing shader_storage_buffer_array_dynamic_indexing,
                ShaderStorageImageArrayDynamicIndexing shader_storage_image_array_dynamic_indexing,
                ShaderClipDistance shader_clip_distance,
                ShaderCullDistance shader_cull_distance,
                ShaderFloat64 shader_float64,
                ShaderInt64 shader_int64,
                ShaderInt16 shader_int16,
                ShaderResourceResidency shader_resource_residency,
                ShaderResourceMinLod shader_resource_min_lod,
            }
            vulkan11 PhysicalDeviceVulkan11Features [] {
                StorageBuffer16BitAccess storage_buffer16_bit_access,
                UniformAndStorageBuffer16BitAccess uniform_and_storage_buffer16_bit_access,
                StoragePushConstant16 storage_push_constant16,
                Multiview multiview,
                ShaderDrawParameters shader_draw_parameters,
            }
            vulkan12 PhysicalDeviceVulkan12Features [] {
                StorageBuffer8BitAccess storage_buffer8_bit_access,
                UniformAndStorageBuffer8BitAccess uniform_and_storage_buffer8_bit_access,
                StoragePushConstant8 storage_push_constant8,
                ShaderBufferInt64Atomics shader_buffer_int64_atomics,
                ShaderSharedInt64Atomics shader_shared_int64_atomics,
                ShaderFloat16 shader_float16,
                ShaderInt8 shader_int8,
                ShaderInputAttachmentArrayDynamicIndexing shader_input_attachment_array_dynamic_indexing,
                ShaderUniformTexelBufferArrayDynamicIndexing shader_uniform_texel_buffer_array_dynamic_indexing,
                ShaderStorageTexelBufferArrayDynamicIndexing shader_storage_texel_buffer_array_dynamic_indexing,
                ShaderUniformBufferArrayNonUniformIndexing shader_uniform_buffer_array_non_uniform_indexing,
                ShaderSampledImageArrayNonUniformIndexing shader_sampled_image_array_non_uniform_indexing,
                ShaderStorageBufferArrayNonUniformIndexing shader_storage_buffer_array_non_uniform_indexing,
                ShaderStorageImageArrayNonUniformIndexing shader_storage_image_array_non_uniform_indexing,
                ShaderInputAttachmentArrayNonUniformIndexing shader_input_attachment_array_non_uniform_indexing,
                ShaderUniformTexelBufferArrayNonUniformIndexing shader_uniform_texel_buffer_array_non_uniform_indexing,
                ShaderStorageTexelBufferArrayNonUniformIndexing shader_storage_texel_buffer_array_non_uniform_indexing,
                RuntimeDescriptorArray runtime_descriptor_array,
                DescriptorBindingPartiallyBound descriptor_binding_partially_bound,
                ScalarBlockLayout scalar_block_layout,
                UniformBufferStandardLayout uniform_buffer_standard_layout,
                ShaderSubgroupExtendedTypes shader_subgroup_extended_types,
                BufferDeviceAddress buffer_device_address,
                VulkanMemoryModel vulkan_memory_model,
                VulkanMemoryModelDeviceScope vulkan_memory_model_device_scope,
                ShaderOutputViewportIndex shader_output_viewport_index,
                ShaderOutputLayer shader_output_layer,
            }
            vulkan13 PhysicalDeviceVulkan13Features [] {
                Maintenance4 maintenance4,
                ShaderDemoteToHelperInvocation shader_demote_to_helper_invocation,
            }
            acceleration PhysicalDeviceAccelerationStructureFeaturesKHR
                [c"VK_KHR_acceleration_structure", c"VK_KHR_deferred_host_operations"] {
                AccelerationStructure acceleration_structure,
            }
            ray_query PhysicalDeviceRayQueryFeaturesKHR [c"VK_KHR_ray_query"] {
                RayQuery ray_query,
            }
            ray_tracing PhysicalDeviceRayTracingPipelineFeaturesKHR [c"VK_KHR_ray_tracing_pipeline"] {
                RayTracingPipeline ray_tracing_pipeline,
                RayTraversalPrimitiveCulling ray_traversal_primitive_culling,
            }
            position_fetch PhysicalDeviceRayTracingPositionFetchFeaturesKHR [c"VK_KHR_ray_tracing_position_fetch"] {
                RayTracingPositionFetch ray_tracing_position_fetch,
            }
            mesh PhysicalDeviceMeshShaderFeaturesEXT [c"VK_EXT_mesh_shader"] {
                TaskShader task_shader,
                MeshShader mesh_shader,
            }
            cooperative PhysicalDeviceCooperativeMatrixFeaturesKHR [c"VK_KHR_cooperative_matrix"] {
                CooperativeMatrix cooperative_matrix,
            }
            // Khronos took this struct over from NVIDIA unchanged, after the last release of ash.
            derivatives PhysicalDeviceComputeShaderDerivativesFeaturesNV [c"VK_KHR_compute_shader_derivatives"] {
                ComputeDerivativeGroupQuads compute_derivative_group_quads,
                ComputeDerivativeGroupLinear compute_derivative_group_linear,
            }
            interlock PhysicalDeviceFragmentShaderInterlockFeaturesEXT [c"VK_EXT_fragment_shader_interlock"] {
                FragmentShaderPixelInterlock fragment_shader_pixel_interlock,
            }
            barycentric PhysicalDeviceFragmentShaderBarycentricFeaturesKHR [c"VK_KHR_fragment_shader_barycentric"] {
                FragmentShaderBarycentric fragment_shader_barycentric,
            }
            image_int64 PhysicalDeviceShaderImageAtomicInt64FeaturesEXT [c"VK_EXT_shader_image_atomic_int64"] {
                ShaderImageInt64Atomics shader_image_int64_atomics,
            }
            atomic_float PhysicalDeviceShaderAtomicFloatFeaturesEXT [c"VK_EXT_shader_atomic_float"] {
                ShaderBufferFloat32Atomics shader_buffer_float32_atomics,
                ShaderBufferFloat32AtomicAdd shader_buffer_float32_atomic_add,
                ShaderBufferFloat64Atomics shader_buffer_float64_atomics,
                ShaderBufferFloat64AtomicAdd shader_buffer_float64_atomic_add,
                ShaderSharedFloat32Atomics shader_shared_float32_atomics,
                ShaderSharedFloat32AtomicAdd shader_shared_float32_atomic_add,
                ShaderSharedFloat64Atomics shader_shared_float64_atomics,
                ShaderSharedFloat64AtomicAdd shader_shared_float64_atomic_add,
                ShaderImageFloat32Atomics shader_image_float32_atomics,
                ShaderImageFloat32AtomicAdd shader_image_float32_atomic_add,
            }
            atomic_float2 PhysicalDeviceShaderAtomicFloat2FeaturesEXT
                [c"VK_EXT_shader_atomic_float", c"VK_EXT_shader_atomic_float2"] {
                ShaderBufferFloat16Atomics shader_buffer_float16_atomics,
                ShaderBufferFloat16AtomicAdd shader_buffer_float16_atomic_add,
                ShaderBufferFloat16AtomicMinMax shader_buffer_float16_atomic_min_max,
                ShaderBufferFloat32AtomicMinMax shader_buffer_float32_atomic_min_max,
                ShaderBufferFloat64AtomicMinMax shader_buffer_float64_atomic_min_max,
                ShaderSharedFloat16Atomics shader_shared_float16_atomics,
                ShaderSharedFloat16AtomicAdd shader_shared_float16_atomic_add,
                ShaderSharedFloat16AtomicMinMax shader_shared_float16_atomic_min_max,
                ShaderSharedFloat32AtomicMinMax shader_shared_float32_atomic_min_max,
                ShaderSharedFloat64AtomicMinMax shader_shared_float64_atomic_min_max,
                ShaderImageFloat32AtomicMinMax shader_image_float32_atomic_min_max,
            }
            clock PhysicalDeviceShaderClockFeaturesKHR [c"VK_KHR_shader_clock"] {
                ShaderSubgroupClock shader_subgroup_clock,
                ShaderDeviceClock shader_device_clock,
            }
            shading_rate PhysicalDeviceFragmentShadingRateFeaturesKHR [c"VK_KHR_fragment_shading_rate"] {
                PipelineFragmentShadingRate pipeline_fragment_shading_rate,
                PrimitiveFragmentShadingRate primitive_fragment_shading_rate,
            }
            density PhysicalDeviceFragmentDensityMapFeaturesEXT [c"VK_EXT_fragment_density_map"] {
                FragmentDensityMap fragment_density_map,
            }
            reconvergence PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR [c"VK_KHR_shader_maximal_reconvergence"] {
                ShaderMaximalReconvergence shader_maximal_reconvergence,
            }
            quads PhysicalDeviceShaderQuadControlFeaturesKHR
                [c"VK_KHR_shader_quad_control", c"VK_KHR_shader_maximal_reconvergence"] {
                ShaderQuadControl shader_quad_control,
            }
            mutable PhysicalDeviceMutableDescriptorTypeFeaturesEXT [c"VK_EXT_mutable_descriptor_type"] {
                MutableDescriptorType mutable_descriptor_type,
            }
            ;
            ShaderStencilExport c"VK_EXT_shader_stencil_export",
            ShaderViewportIndexLayer c"VK_EXT_shader_viewport_index_layer",
            ConservativeRasterization c"VK_EXT_conservative_rasterization",
            ShaderNonSemanticInfo c"VK_KHR_shader_non_semantic_info",
            ShaderAbort c"VK_KHR_shader_abort",
        }
    };
}

macro_rules! define {
    (
        $($group:ident $holder:ident $extensions:tt { $($case:ident $field:ident,)* })*
        ; $($bare:ident $extension:literal,)*
    ) => {
        listed_enum! {
            /// Something that code of the Vulkan profile needs of a device.
            #[non_exhaustive]
            pub enum VulkanFeature {
                $($(
                    #[doc = concat!("`", stringify!($field), "` of `Vk", stringify!($holder), "`.")]
                    $case,
                )*)*
                $(
                    /// The extension of this name.
                    $bare,
                )*
            }
        }

        impl VulkanFeature {
            /// The device extensions that it takes, beyond Vulkan 1.2.
            pub const fn extensions(self) -> &'static [&'static CStr] {
                match self {
                    $($(Self::$case)|* => &$extensions,)*
                    $(Self::$bare => &[$extension],)*
                }
            }
        }
    };
}

with_vulkan_features!(define);
