//! The textures and samplers that `cases/README.md` describes.

use inslang_compiler::reflect::{
    Access, BindingKind, Dimension, SampleType, SamplerKind, StorageFormat,
};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BindingType, TextureFormat, TextureUsages, TextureViewDimension};

use super::GPU;

fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D2Array => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

fn storage_format(format: StorageFormat) -> TextureFormat {
    use TextureFormat::*;
    let known = [
        R32Float,
        R32Uint,
        R32Sint,
        Rg32Float,
        Rg32Uint,
        Rgba32Float,
        Rgba32Uint,
        Rgba32Sint,
        Rgba16Float,
        Rgba8Unorm,
        Rgba8Snorm,
        Rgba8Uint,
        Rg11b10Ufloat,
        Rgb10a2Unorm,
        Bgra8Unorm,
    ];
    let same =
        known.into_iter().find(|candidate| format!("{candidate:?}") == format!("{format:?}"));
    same.unwrap_or_else(|| panic!("add {format:?} to the formats that cases can bind"))
}

pub fn binding_type(kind: &BindingKind) -> BindingType {
    match *kind {
        BindingKind::Texture { dimension, sample_type, multisampled } => BindingType::Texture {
            sample_type: match sample_type {
                SampleType::Float { filterable } => wgpu::TextureSampleType::Float { filterable },
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
            },
            view_dimension: view_dimension(dimension),
            multisampled,
        },
        BindingKind::StorageTexture { dimension, format, access } => BindingType::StorageTexture {
            access: match access {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                Access::Atomic => wgpu::StorageTextureAccess::Atomic,
            },
            format: storage_format(format),
            view_dimension: view_dimension(dimension),
        },
        BindingKind::Sampler(kind) => BindingType::Sampler(match kind {
            SamplerKind::Filtering => wgpu::SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => wgpu::SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => wgpu::SamplerBindingType::Comparison,
        }),
        BindingKind::AccelerationStructure => {
            BindingType::AccelerationStructure { vertex_return: false }
        }
        _ => unreachable!("it is no buffer"),
    }
}

pub fn sampler(kind: SamplerKind) -> wgpu::Sampler {
    let (filter, mipmap_filter) = match kind {
        SamplerKind::NonFiltering => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        _ => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
    };
    GPU.0.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        compare: if kind == SamplerKind::Comparison {
            Some(wgpu::CompareFunction::Less)
        } else {
            None
        },
        ..Default::default()
    })
}

/// It is filled if it can be copied to.
pub fn describe(kind: &BindingKind) -> (wgpu::TextureDescriptor<'static>, TextureViewDimension) {
    let (dimension, format, usage) = match *kind {
        BindingKind::StorageTexture { dimension, format, access: Access::Atomic } => {
            let usage = TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC;
            (dimension, storage_format(format), usage)
        }
        BindingKind::StorageTexture { dimension, format, .. } => {
            (dimension, storage_format(format), TextureUsages::STORAGE_BINDING)
        }
        BindingKind::Texture { dimension, sample_type, multisampled } => {
            let format = match sample_type {
                SampleType::Float { .. } => TextureFormat::Rgba16Float,
                SampleType::Depth => TextureFormat::Depth16Unorm,
                SampleType::Sint => TextureFormat::Rgba16Sint,
                SampleType::Uint => TextureFormat::Rgba16Uint,
            };
            let fill = if multisampled {
                TextureUsages::RENDER_ATTACHMENT
            } else {
                TextureUsages::COPY_DST
            };
            (dimension, format, TextureUsages::TEXTURE_BINDING | fill)
        }
        _ => unreachable!("it is a texture"),
    };
    let (height, layers) = match dimension {
        Dimension::D1 => (1, 1),
        Dimension::D2 => (4, 1),
        Dimension::D2Array => (4, 2),
        Dimension::D3 => (4, 4),
        Dimension::Cube => (4, 6),
        Dimension::CubeArray => (4, 12),
    };
    let is_filled = usage.contains(TextureUsages::COPY_DST);
    let dimension = view_dimension(dimension);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 4, height, depth_or_array_layers: layers },
        mip_level_count: if is_filled && height > 1 { 2 } else { 1 },
        sample_count: if usage.contains(TextureUsages::RENDER_ATTACHMENT) { 4 } else { 1 },
        dimension: dimension.compatible_texture_dimension(),
        format,
        usage,
        view_formats: &[],
        #[cfg(not(feature = "wgpu-30"))]
        texture_binding_view_dimension: None,
    };
    (descriptor, dimension)
}

pub fn view(kind: &BindingKind, element: u32) -> wgpu::TextureView {
    let (descriptor, dimension) = describe(kind);
    let texture = if descriptor.usage.contains(TextureUsages::COPY_DST) {
        let texels = texels(&descriptor, element);
        GPU.0.create_texture_with_data(
            &GPU.1,
            &descriptor,
            TextureDataOrder::MipMajor,
            bytemuck::cast_slice(&texels),
        )
    } else {
        GPU.0.create_texture(&descriptor)
    };
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        ..Default::default()
    })
}

pub fn texels(descriptor: &wgpu::TextureDescriptor, element: u32) -> Vec<u16> {
    let mut texels = Vec::new();
    for level in 0..descriptor.mip_level_count {
        let wgpu::Extent3d { width, height, depth_or_array_layers } =
            descriptor.mip_level_size(level).unwrap();
        for index in 0..width * height * depth_or_array_layers {
            let texel = [
                index % width,
                index / width % height,
                index / width / height,
                level + 10 * element,
            ];
            match descriptor.format {
                TextureFormat::Depth16Unorm => {
                    texels.push(u16::MAX / 15 * (texel[0] + 4 * texel[1]) as u16)
                }
                TextureFormat::Rgba16Float => texels
                    .extend(texel.map(|channel| half::f16::from_f32(channel as f32).to_bits())),
                _ => texels.extend(texel.map(|channel| channel as u16)),
            }
        }
    }
    texels
}
