//! The features of a device that each capability of SPIR-V takes, by Vulkan's table of those.

use rspirv::spirv::{Capability, Word};

use super::messages::ABORT_CAPABILITY;
use crate::base::reflect::VulkanFeature;

/// The features for atomics depend on where the memory is, so the writer names those itself.
pub(super) fn of_capability(capability: Word) -> &'static [VulkanFeature] {
    use {Capability as C, VulkanFeature::*};
    let Some(capability) = Capability::from_u32(capability) else {
        return if capability == ABORT_CAPABILITY { &[ShaderAbort] } else { &[] };
    };
    match capability {
        C::Geometry => &[GeometryShader],
        C::Tessellation => &[TessellationShader],
        C::GeometryPointSize | C::TessellationPointSize => {
            &[ShaderTessellationAndGeometryPointSize]
        }
        C::SampleRateShading | C::InterpolationFunction => &[SampleRateShading],
        C::MultiViewport => &[MultiViewport],
        C::ShaderViewportIndex => &[ShaderOutputViewportIndex],
        C::ShaderLayer => &[ShaderOutputLayer],
        C::ShaderViewportIndexLayerEXT => &[ShaderViewportIndexLayer],
        C::ClipDistance => &[ShaderClipDistance],
        C::CullDistance => &[ShaderCullDistance],
        C::MultiView => &[Multiview],
        C::DrawParameters => &[ShaderDrawParameters],
        C::StencilExportEXT => &[ShaderStencilExport],
        C::FragmentFullyCoveredEXT => &[ConservativeRasterization],
        C::FragmentDensityEXT => &[FragmentDensityMap],
        C::FragmentShadingRateKHR => &[PipelineFragmentShadingRate],
        C::FragmentBarycentricKHR => &[FragmentShaderBarycentric],
        C::FragmentShaderPixelInterlockEXT => &[FragmentShaderPixelInterlock],
        C::DemoteToHelperInvocation => &[ShaderDemoteToHelperInvocation],
        C::ComputeDerivativeGroupQuadsKHR => &[ComputeDerivativeGroupQuads],
        C::ComputeDerivativeGroupLinearKHR => &[ComputeDerivativeGroupLinear],
        C::QuadControlKHR => &[ShaderQuadControl],
        C::MeshShadingEXT => &[MeshShader],

        C::Float16 => &[ShaderFloat16],
        C::Float64 => &[ShaderFloat64],
        C::Int8 => &[ShaderInt8],
        C::Int16 => &[ShaderInt16],
        C::Int64 => &[ShaderInt64],
        C::StorageBuffer8BitAccess => &[StorageBuffer8BitAccess],
        C::StorageBuffer16BitAccess => &[StorageBuffer16BitAccess],
        C::UniformAndStorageBuffer8BitAccess => &[UniformAndStorageBuffer8BitAccess],
        C::UniformAndStorageBuffer16BitAccess => &[UniformAndStorageBuffer16BitAccess],
        C::StoragePushConstant8 => &[StoragePushConstant8],
        C::StoragePushConstant16 => &[StoragePushConstant16],
        C::PhysicalStorageBufferAddresses => &[BufferDeviceAddress],
        C::VulkanMemoryModel => &[VulkanMemoryModel],
        C::VulkanMemoryModelDeviceScope => &[VulkanMemoryModelDeviceScope],
        C::CooperativeMatrixKHR => &[CooperativeMatrix],

        C::SampledCubeArray | C::ImageCubeArray => &[ImageCubeArray],
        C::ImageGatherExtended => &[ShaderImageGatherExtended],
        C::StorageImageExtendedFormats => &[ShaderStorageImageExtendedFormats],
        C::StorageImageMultisample | C::ImageMSArray => &[ShaderStorageImageMultisample],
        C::StorageImageReadWithoutFormat => &[ShaderStorageImageReadWithoutFormat],
        C::StorageImageWriteWithoutFormat => &[ShaderStorageImageWriteWithoutFormat],
        C::SparseResidency => &[ShaderResourceResidency],
        C::MinLod => &[ShaderResourceMinLod],
        C::Int64ImageEXT => &[ShaderImageInt64Atomics],

        // The host seldom fills all of an array whose length it has chosen.
        C::RuntimeDescriptorArray => &[RuntimeDescriptorArray, DescriptorBindingPartiallyBound],
        C::UniformBufferArrayDynamicIndexing => &[ShaderUniformBufferArrayDynamicIndexing],
        C::SampledImageArrayDynamicIndexing => &[ShaderSampledImageArrayDynamicIndexing],
        C::StorageBufferArrayDynamicIndexing => &[ShaderStorageBufferArrayDynamicIndexing],
        C::StorageImageArrayDynamicIndexing => &[ShaderStorageImageArrayDynamicIndexing],
        C::InputAttachmentArrayDynamicIndexing => &[ShaderInputAttachmentArrayDynamicIndexing],
        C::UniformTexelBufferArrayDynamicIndexing => {
            &[ShaderUniformTexelBufferArrayDynamicIndexing]
        }
        C::StorageTexelBufferArrayDynamicIndexing => {
            &[ShaderStorageTexelBufferArrayDynamicIndexing]
        }
        C::UniformBufferArrayNonUniformIndexing => &[ShaderUniformBufferArrayNonUniformIndexing],
        C::SampledImageArrayNonUniformIndexing => &[ShaderSampledImageArrayNonUniformIndexing],
        C::StorageBufferArrayNonUniformIndexing => &[ShaderStorageBufferArrayNonUniformIndexing],
        C::StorageImageArrayNonUniformIndexing => &[ShaderStorageImageArrayNonUniformIndexing],
        C::InputAttachmentArrayNonUniformIndexing => {
            &[ShaderInputAttachmentArrayNonUniformIndexing]
        }
        C::UniformTexelBufferArrayNonUniformIndexing => {
            &[ShaderUniformTexelBufferArrayNonUniformIndexing]
        }
        C::StorageTexelBufferArrayNonUniformIndexing => {
            &[ShaderStorageTexelBufferArrayNonUniformIndexing]
        }

        C::RayQueryKHR => &[RayQuery, AccelerationStructure],
        // The table of shaders is found by its address.
        C::RayTracingKHR => &[RayTracingPipeline, AccelerationStructure, BufferDeviceAddress],
        C::RayTracingPositionFetchKHR | C::RayQueryPositionFetchKHR => &[RayTracingPositionFetch],
        _ => &[],
    }
}
