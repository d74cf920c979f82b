//! The wgpu adapter that stands for the interpreter.

use wgpu::{Features, Limits};

use super::WaveSize;

/// What the interpreter has, but the adapter must not: wgpu would then ask it about each format.
pub const OWN_FEATURES: Features = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;

/// `None` on the web.
pub async fn adapter(wave_size: WaveSize) -> Option<wgpu::Adapter> {
    if crate::gpu::IS_WEB {
        return None;
    }
    let features = Features::SHADER_F16
        | Features::SHADER_F64
        | Features::SHADER_INT64
        | Features::SHADER_INT64_ATOMIC_ALL_OPS
        | Features::SHADER_FLOAT32_ATOMIC
        | Features::SUBGROUP
        | Features::IMMEDIATES
        | Features::FLOAT32_FILTERABLE
        | Features::BGRA8UNORM_STORAGE
        | Features::RG11B10UFLOAT_RENDERABLE
        | Features::TEXTURE_FORMAT_16BIT_NORM
        | Features::ADDRESS_MODE_CLAMP_TO_BORDER
        | Features::ADDRESS_MODE_CLAMP_TO_ZERO
        | Features::TEXTURE_BINDING_ARRAY
        | Features::STORAGE_RESOURCE_BINDING_ARRAY
        | Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
        | Features::STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING;
    // Those of a large GPU, with the strictest alignments.
    let (many, bytes) = (1 << 10, 1 << 30);
    let limits = Limits {
        max_texture_dimension_1d: 1 << 14,
        max_texture_dimension_2d: 1 << 14,
        max_texture_array_layers: 1 << 11,
        max_bind_groups: 8,
        max_sampled_textures_per_shader_stage: many,
        max_samplers_per_shader_stage: many,
        max_storage_buffers_per_shader_stage: many,
        max_storage_textures_per_shader_stage: many,
        max_uniform_buffers_per_shader_stage: many,
        max_binding_array_elements_per_shader_stage: 1 << 16,
        max_binding_array_sampler_elements_per_shader_stage: many,
        max_uniform_buffer_binding_size: bytes,
        max_storage_buffer_binding_size: bytes,
        max_buffer_size: bytes,
        max_immediate_size: 256,
        max_compute_workgroup_storage_size: 64 << 10,
        max_compute_invocations_per_workgroup: many,
        max_compute_workgroup_size_x: many,
        max_compute_workgroup_size_y: many,
        max_compute_workgroup_size_z: many,
        ..Limits::default()
    };
    let lanes = Some(wave_size.lanes());
    let noop = wgpu::NoopBackendOptions {
        enable: true,
        features: Some(features),
        limits: Some(limits),
        device_type: Some(wgpu::DeviceType::Cpu),
        subgroup_min_size: lanes,
        subgroup_max_size: lanes,
    };
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::NOOP,
        flags: wgpu::InstanceFlags::empty(),
        backend_options: wgpu::BackendOptions { noop, ..Default::default() },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    instance.request_adapter(&Default::default()).await.ok()
}
