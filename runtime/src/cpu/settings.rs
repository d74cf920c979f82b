//! The interpreter's settings, and the wgpu adapter that stands for it.

use wgpu::{Features, Limits};

use super::backend::Interpreter;
use super::{Checks, WaveSize};
use crate::gpu::Error;
use crate::gpu::backend::{Backend, BackendChoice};
use crate::gpu::platform::IS_WEB;

/// What the interpreter has, but the adapter must not: wgpu would then ask it about each format.
pub(super) const OWN_FEATURES: Features = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;

/// What a [`ContextBuilder`](crate::ContextBuilder) asks of the interpreter. The environment
/// decides whatever is not set.
#[derive(Clone, Debug, Default)]
pub(crate) struct CpuSettings {
    pub checks: Option<Checks>,
    pub wave_size: Option<WaveSize>,
}

impl CpuSettings {
    /// The adapter that stands for the interpreter, or `None` on the web. `no_gpu` is why the
    /// caller falls back to it, unless the user has asked for it.
    pub async fn adapter(&self, no_gpu: Option<&Error>) -> Result<Option<wgpu::Adapter>, Error> {
        let wave_size = self.wave_size.map_or_else(wave_size_from_environment, Ok)?;
        if IS_WEB {
            return Ok(None);
        }
        if let Some(error) = no_gpu {
            log::warn!("running compute shaders on the CPU: {error}");
        }
        Ok(noop_adapter(wave_size).await)
    }

    /// The features that a context on this adapter has without asking wgpu for them.
    pub fn features_of_its_own(adapter: &wgpu::Adapter) -> Features {
        if adapter.get_info().backend == wgpu::Backend::Noop {
            OWN_FEATURES
        } else {
            Features::empty()
        }
    }

    /// The interpreter, if the device is one that runs nothing itself.
    pub fn backend(&self, device: &wgpu::Device) -> Option<Box<dyn Backend>> {
        let info = device.adapter_info();
        if info.backend != wgpu::Backend::Noop {
            return None;
        }
        // An application's own device of that kind may offer a range of sizes.
        let is_fixed = info.subgroup_min_size == info.subgroup_max_size;
        let wave_size = if is_fixed { WaveSize::new(info.subgroup_min_size) } else { None };
        let mut checks = self.checks;
        if BackendChoice::from_environment() == Ok(BackendChoice::Checked) {
            checks.get_or_insert_default();
        }
        Some(Box::new(Interpreter::new(wave_size.unwrap_or_default(), checks)))
    }
}

fn wave_size_from_environment() -> Result<WaveSize, Error> {
    let variable = "INSLANG_WAVE_SIZE";
    let value = std::env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
    if value.is_empty() {
        return Ok(WaveSize::default());
    }
    let size = value.parse().ok().and_then(WaveSize::new);
    size.ok_or(Error::Environment { variable, value, expected: "4, 8, 16, 32, 64 or 128".into() })
}

async fn noop_adapter(wave_size: WaveSize) -> Option<wgpu::Adapter> {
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
    // These are the limits of a large GPU, with the strictest alignments.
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
