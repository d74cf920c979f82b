//! The features and limits of other platforms, which a context can take on.

use std::env;

use wgpu::{Features, Limits};

use super::Error;

/// A platform whose features and limits a context can take on, to show on any machine what will fail
/// there. See [`ContextBuilder::platform`](crate::ContextBuilder::platform).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// What every browser with WebGPU has: no optional feature, and the default limits.
    WebGpu,
    /// A desktop GPU on Direct3D 12, in a program without DXC.
    Direct3d12Fxc,
    /// A desktop GPU on Direct3D 12, in a program with the feature `static-dxc` or `dxcompiler.dll`.
    Direct3d12Dxc,
    /// A recent Mac.
    Metal,
    /// What every device with OpenGL ES 3.1 has.
    OpenGlEs,
}

/// What both Direct3D 12 and Metal have.
const DESKTOP: Features = Features::ADDRESS_MODE_CLAMP_TO_BORDER
    .union(Features::ADDRESS_MODE_CLAMP_TO_ZERO)
    .union(Features::BGRA8UNORM_STORAGE)
    .union(Features::CLEAR_TEXTURE)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::DUAL_SOURCE_BLENDING)
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::IMMEDIATES)
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::MEMORY_DECORATION_COHERENT)
    .union(Features::PARTIALLY_BOUND_BINDING_ARRAY)
    .union(Features::POLYGON_MODE_LINE)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING)
    .union(Features::SHADER_EARLY_DEPTH_TEST)
    .union(Features::STORAGE_RESOURCE_BINDING_ARRAY)
    .union(Features::STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_ATOMIC)
    .union(Features::TEXTURE_BINDING_ARRAY)
    .union(Features::TEXTURE_COMPRESSION_BC)
    .union(Features::TEXTURE_COMPRESSION_BC_SLICED_3D)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(Features::VERTEX_WRITABLE_STORAGE);

/// What Metal has, and Direct3D 12 only with DXC.
const MODERN: Features = Features::EXPERIMENTAL_MESH_SHADER
    .union(Features::EXPERIMENTAL_RAY_QUERY)
    .union(Features::MULTIVIEW)
    .union(Features::SHADER_BARYCENTRICS)
    .union(Features::SHADER_F16)
    .union(Features::SHADER_I16)
    .union(Features::SHADER_INT64)
    .union(Features::SHADER_INT64_ATOMIC_MIN_MAX)
    .union(Features::SUBGROUP)
    .union(Features::TEXTURE_INT64_ATOMIC);

impl Platform {
    /// Each platform, with its value of `INSLANG_PLATFORM`.
    const NAMES: [(Self, &str); 5] = [
        (Self::WebGpu, "webgpu"),
        (Self::Direct3d12Fxc, "dx12-fxc"),
        (Self::Direct3d12Dxc, "dx12-dxc"),
        (Self::Metal, "metal"),
        (Self::OpenGlEs, "gles"),
    ];

    /// The optional features that the platform has.
    pub fn features(self) -> Features {
        let direct3d = DESKTOP
            | Features::CONSERVATIVE_RASTERIZATION
            | Features::MULTI_DRAW_INDIRECT_COUNT
            | Features::PIPELINE_STATISTICS_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_PASSES;
        match self {
            Self::WebGpu => Features::empty(),
            Self::Direct3d12Fxc => direct3d,
            Self::Direct3d12Dxc => {
                direct3d
                    | MODERN
                    | Features::SELECTIVE_MULTIVIEW
                    | Features::SHADER_INT64_ATOMIC_ALL_OPS
            }
            Self::Metal => {
                DESKTOP
                    | MODERN
                    | Features::CLIP_DISTANCES
                    | Features::EXPERIMENTAL_MESH_SHADER_POINTS
                    | Features::SHADER_FLOAT32_ATOMIC
                    | Features::SUBGROUP_BARRIER
                    | Features::TEXTURE_COMPRESSION_ASTC
                    | Features::TEXTURE_COMPRESSION_ETC2
            }
            Self::OpenGlEs => {
                Features::CLEAR_TEXTURE
                    | Features::DEPTH32FLOAT_STENCIL8
                    | Features::MEMORY_DECORATION_COHERENT
                    | Features::MEMORY_DECORATION_VOLATILE
                    | Features::SHADER_EARLY_DEPTH_TEST
                    | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
                    | Features::TEXTURE_COMPRESSION_ETC2
            }
        }
    }

    /// `limits`, lowered wherever the platform has less.
    pub fn restrict(self, limits: Limits) -> Limits {
        let desktop = Limits {
            max_texture_dimension_1d: 16_384,
            max_texture_dimension_2d: 16_384,
            max_texture_dimension_3d: 2048,
            max_texture_array_layers: 2048,
            max_bind_groups: 8,
            max_vertex_buffers: 16,
            max_vertex_buffer_array_stride: 2048,
            max_compute_workgroup_storage_size: 32 << 10,
            max_compute_invocations_per_workgroup: 1024,
            max_compute_workgroup_size_x: 1024,
            max_compute_workgroup_size_y: 1024,
            max_compute_workgroups_per_dimension: 65_535,
            min_uniform_buffer_offset_alignment: 256,
            ..limits.clone()
        };
        let own = match self {
            Self::WebGpu => Limits::defaults(),
            Self::Direct3d12Fxc | Self::Direct3d12Dxc => Limits {
                max_immediate_size: 128,
                max_dynamic_uniform_buffers_per_pipeline_layout: 8,
                max_uniform_buffer_binding_size: 64 << 10,
                max_buffer_size: i32::MAX as u64,
                max_vertex_attributes: 30,
                max_compute_workgroup_size_z: 64,
                min_storage_buffer_offset_alignment: 16,
                ..desktop
            },
            Self::Metal => Limits {
                max_immediate_size: 4096,
                max_samplers_per_shader_stage: 16,
                max_storage_buffers_per_shader_stage: 29,
                max_uniform_buffers_per_shader_stage: 29,
                max_buffers_and_acceleration_structures_per_shader_stage: 29,
                max_vertex_attributes: 31,
                min_storage_buffer_offset_alignment: 32,
                ..desktop
            },
            Self::OpenGlEs => Limits::downlevel_defaults(),
        };
        limits.or_worse_values_from(&own)
    }

    pub(crate) fn from_environment() -> Result<Option<Self>, Error> {
        let variable = "INSLANG_PLATFORM";
        let value = env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
        match Self::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(&value)) {
            Some(&(platform, _)) => Ok(Some(platform)),
            None if value.is_empty() => Ok(None),
            None => {
                let names = Self::NAMES.map(|(_, name)| format!("`{name}`")).join(", ");
                Err(Error::Environment { variable, value, expected: format!("one of {names}") })
            }
        }
    }

    /// The features that Direct3D 12 has only with DXC.
    pub(super) fn features_of_dxc() -> Features {
        Self::Direct3d12Dxc.features() - Self::Direct3d12Fxc.features()
    }
}
