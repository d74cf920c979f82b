//! Textures and samplers, in the interpreter's terms.

use std::ops::Range;
use std::sync::Arc;

use inslang_vm::run::{self as vm, AddressMode, Comparison, Filter, TexelFormat};
use wgpu::{CompareFunction, FilterMode, MipmapFilterMode, SamplerBorderColor};

use super::{failure, own_data};
use crate::gpu::Error;
use crate::gpu::error::Named;
use crate::gpu::texture::View;
use crate::table::{Channel, StorageFormat, ToWgpu};

/// Some mips and layers of a texture.
#[derive(Clone)]
pub struct Image {
    texels: Arc<vm::Image>,
    mips: Range<u32>,
    layers: Range<u32>,
    /// The usages that the user has asked for, which wgpu's texture may lack.
    pub usage: wgpu::TextureUsages,
}

impl Image {
    /// All of a new texture, whose size and mips wgpu has accepted.
    pub fn new(descriptor: &wgpu::TextureDescriptor<'_>) -> Result<Self, Error> {
        let &wgpu::TextureDescriptor { label, size, format, mip_level_count, usage, .. } =
            descriptor;
        let what = Named("texture", label);
        let lacks = |thing| Error::incompatible(what, format!("needs a GPU for {thing}"));
        if descriptor.sample_count > 1 {
            return Err(lacks("multisampling".to_owned()));
        }
        let format = texel_format(format).ok_or_else(|| lacks(format!("the format {format:?}")))?;
        let size = [size.width, size.height, size.depth_or_array_layers];
        let is_volume = descriptor.dimension == wgpu::TextureDimension::D3;
        let texels = vm::Image::new(format, size, is_volume, mip_level_count);
        let texels = Arc::new(texels.map_err(|error| failure(what, error))?);
        Ok(Self {
            texels,
            mips: 0..mip_level_count,
            layers: 0..descriptor.array_layer_count(),
            usage,
        })
    }

    /// The mips and layers of a view of a context on the CPU.
    pub fn of(view: &View) -> Result<Self, Error> {
        let whole: &Self = own_data(view.backend_data(), view.named())?;
        Ok(Self { mips: view.mips.clone(), layers: view.layers.clone(), ..whole.clone() })
    }

    pub fn view(&self) -> vm::TextureView<'_> {
        let view = self.texels.view(self.mips.clone(), self.layers.clone());
        view.expect("wgpu has accepted the same view")
    }
}

/// The interpreter has the storage formats, their sRGB forms, and depth without a stencil.
fn texel_format(format: wgpu::TextureFormat) -> Option<TexelFormat> {
    let plain = match format {
        wgpu::TextureFormat::Depth16Unorm => wgpu::TextureFormat::R16Unorm,
        wgpu::TextureFormat::Depth24Plus | wgpu::TextureFormat::Depth32Float => {
            wgpu::TextureFormat::R32Float
        }
        color => color.remove_srgb_suffix(),
    };
    let storage = StorageFormat::ALL.iter().find(|storage| storage.to_wgpu() == plain)?;
    let mut texel = TexelFormat::from(*storage);
    if format != format.remove_srgb_suffix() {
        texel.channel = Channel::Srgb;
    }
    Some(texel)
}

pub fn sampler(descriptor: &wgpu::SamplerDescriptor<'_>) -> vm::Sampler {
    use CompareFunction::*;
    let address = |mode| match mode {
        wgpu::AddressMode::ClampToEdge => AddressMode::Clamp,
        wgpu::AddressMode::Repeat => AddressMode::Repeat,
        wgpu::AddressMode::MirrorRepeat => AddressMode::Mirror,
        wgpu::AddressMode::ClampToBorder => AddressMode::Border,
    };
    let filter = |is_linear| if is_linear { Filter::Linear } else { Filter::Nearest };
    let compare = descriptor.compare.unwrap_or(Never);
    vm::Sampler {
        address: [descriptor.address_mode_u, descriptor.address_mode_v, descriptor.address_mode_w]
            .map(address),
        magnify: filter(descriptor.mag_filter == FilterMode::Linear),
        minify: filter(descriptor.min_filter == FilterMode::Linear),
        mipmap: filter(descriptor.mipmap_filter == MipmapFilterMode::Linear),
        levels: [descriptor.lod_min_clamp, descriptor.lod_max_clamp],
        comparison: Comparison {
            less: matches!(compare, Less | LessEqual | NotEqual | Always),
            equal: matches!(compare, Equal | LessEqual | GreaterEqual | Always),
            greater: matches!(compare, Greater | GreaterEqual | NotEqual | Always),
        },
        border: match descriptor.border_color {
            Some(SamplerBorderColor::OpaqueBlack) => [0.0, 0.0, 0.0, 1.0],
            Some(SamplerBorderColor::OpaqueWhite) => [1.0; 4],
            _ => [0.0; 4],
        },
    }
}
