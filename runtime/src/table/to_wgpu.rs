//! The tables in wgpu's terms.
#![warn(clippy::wildcard_enum_match_arm)]

use std::num::{NonZeroU32, NonZeroU64};

use super::{
    Access, Binding, BindingKind, Dimension, EntryPoint, Feature, SampleType, SamplerKind, Stage,
    Stages, StorageFormat, VertexAttribute, VertexBuffer, VertexFormat,
};
use crate::sealed::Sealed;

/// Converts a kind, a shape, a format, a feature or a set of stages to wgpu's type for it.
pub trait ToWgpu: Sealed {
    /// The type of wgpu that corresponds to this one.
    type Wgpu;

    /// Converts the value to wgpu's type.
    fn to_wgpu(self) -> Self::Wgpu;
}

/// The conversions are free functions, since the methods of a trait cannot be `const`.
macro_rules! conversions {
    ($($ours:ty => $theirs:ty, $convert:ident;)*) => {$(
        impl Sealed for $ours {}
        impl ToWgpu for $ours {
            type Wgpu = $theirs;

            fn to_wgpu(self) -> $theirs {
                $convert(self)
            }
        }
    )*};
}

conversions! {
    BindingKind => wgpu::BindingType, binding_type;
    Dimension => wgpu::TextureViewDimension, view_dimension;
    Feature => wgpu::Features, feature;
    Stages => wgpu::ShaderStages, stages;
    StorageFormat => wgpu::TextureFormat, storage_format;
    VertexFormat => wgpu::VertexFormat, vertex_format;
}

impl Binding {
    /// The binding as an entry of a wgpu bind group layout.
    pub const fn to_wgpu(&self) -> wgpu::BindGroupLayoutEntry {
        wgpu::BindGroupLayoutEntry {
            binding: self.binding,
            visibility: stages(self.visibility),
            ty: binding_type(self.kind),
            count: match self.count {
                Some(count) => NonZeroU32::new(count),
                None => None,
            },
        }
    }
}

/// The `N` attributes of the buffer that a vertex shader has in this slot.
pub const fn vertex_attributes<const N: usize>(
    shader: EntryPoint,
    slot: usize,
) -> [wgpu::VertexAttribute; N] {
    let format = wgpu::VertexFormat::Float32;
    let mut converted = [wgpu::VertexAttribute { format, offset: 0, shader_location: 0 }; N];
    let (attributes, mut index) = (vertex_buffer(&shader, slot).attributes, 0);
    while index < N {
        let VertexAttribute { location, offset, format } = attributes[index];
        let (format, offset) = (vertex_format(format), offset as u64);
        converted[index] = wgpu::VertexAttribute { format, offset, shader_location: location };
        index += 1;
    }
    converted
}

/// The layout of that buffer. Only the calling constant can make its attributes `'static`.
pub const fn vertex_layout(
    shader: EntryPoint,
    slot: usize,
    attributes: &'static [wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'static> {
    use wgpu::VertexStepMode::{Instance, Vertex};
    let VertexBuffer { stride, per_instance, .. } = vertex_buffer(&shader, slot);
    let step_mode = if per_instance { Instance } else { Vertex };
    wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes }
}

const fn vertex_buffer(shader: &EntryPoint, slot: usize) -> VertexBuffer {
    let Stage::Vertex(buffers) = shader.stage else { panic!("only a vertex shader has buffers") };
    buffers[slot]
}

const fn stages(stages: Stages) -> wgpu::ShaderStages {
    const PAIRS: [(Stages, wgpu::ShaderStages); 9] = [
        (Stages::VERTEX, wgpu::ShaderStages::VERTEX),
        (Stages::FRAGMENT, wgpu::ShaderStages::FRAGMENT),
        (Stages::COMPUTE, wgpu::ShaderStages::COMPUTE),
        (Stages::TASK, wgpu::ShaderStages::TASK),
        (Stages::MESH, wgpu::ShaderStages::MESH),
        (Stages::RAY_GENERATION, wgpu::ShaderStages::RAY_GENERATION),
        (Stages::ANY_HIT, wgpu::ShaderStages::ANY_HIT),
        (Stages::CLOSEST_HIT, wgpu::ShaderStages::CLOSEST_HIT),
        (Stages::MISS, wgpu::ShaderStages::MISS),
    ];
    let (mut converted, mut index) = (wgpu::ShaderStages::NONE, 0);
    while index < PAIRS.len() {
        let (ours, theirs) = PAIRS[index];
        if stages.contains(ours) {
            converted = converted.union(theirs);
        }
        index += 1;
    }
    converted
}

const fn binding_type(kind: BindingKind) -> wgpu::BindingType {
    const fn buffer(ty: wgpu::BufferBindingType, size: u64) -> wgpu::BindingType {
        let min_binding_size = NonZeroU64::new(size);
        wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size }
    }

    match kind {
        BindingKind::Uniform { size } => buffer(wgpu::BufferBindingType::Uniform, size),
        BindingKind::Storage { min_size, writable } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !writable }, min_size)
        }
        BindingKind::Texture { dimension, sample_type, multisampled } => {
            wgpu::BindingType::Texture {
                sample_type: match sample_type {
                    SampleType::Float { filterable } => {
                        wgpu::TextureSampleType::Float { filterable }
                    }
                    SampleType::Sint => wgpu::TextureSampleType::Sint,
                    SampleType::Uint => wgpu::TextureSampleType::Uint,
                    SampleType::Depth => wgpu::TextureSampleType::Depth,
                },
                view_dimension: view_dimension(dimension),
                multisampled,
            }
        }
        BindingKind::StorageTexture { dimension, format, access } => {
            wgpu::BindingType::StorageTexture {
                access: match access {
                    Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                    Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                    Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                    Access::Atomic => wgpu::StorageTextureAccess::Atomic,
                },
                format: storage_format(format),
                view_dimension: view_dimension(dimension),
            }
        }
        BindingKind::AccelerationStructure => {
            wgpu::BindingType::AccelerationStructure { vertex_return: false }
        }
        BindingKind::Sampler(kind) => wgpu::BindingType::Sampler(match kind {
            SamplerKind::Filtering => wgpu::SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => wgpu::SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => wgpu::SamplerBindingType::Comparison,
        }),
        _ => panic!("every kind is listed"),
    }
}

const fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
    }
}

macro_rules! convert_features {
    ($($case:ident = $wgpu:ident,)*) => {
        pub(crate) const fn feature(feature: Feature) -> wgpu::Features {
            match feature {
                $(Feature::$case => wgpu::Features::$wgpu,)*
                _ => panic!("the enum is made from the same list"),
            }
        }
    };
}

macro_rules! convert_storage_formats {
    ($($case:ident = $($fact:expr),*;)*) => {
        const fn storage_format(format: StorageFormat) -> wgpu::TextureFormat {
            match format {
                $(StorageFormat::$case => wgpu::TextureFormat::$case,)*
                _ => panic!("the enum is made from the same list"),
            }
        }
    };
}

macro_rules! convert_vertex_formats {
    ($($case:ident = $($fact:expr),*;)*) => {
        const fn vertex_format(format: VertexFormat) -> wgpu::VertexFormat {
            match format {
                $(VertexFormat::$case => crate::version::vertex_format!($case),)*
                _ => panic!("the enum is made from the same list"),
            }
        }
    };
}

inslang_types::with_features!(convert_features);
inslang_types::with_storage_formats!(convert_storage_formats);
inslang_types::with_vertex_formats!(convert_vertex_formats);
