//! Creating textures.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::TextureUsages;

use super::view::check_sample_type;
use super::{Sample, Shape, Texture, View};
use crate::gpu::error::Named;
use crate::gpu::requirements::check_features;
use crate::gpu::{Context, Error};
use crate::table::{Dimension, ToWgpu};
use crate::version;

/// Options for a new texture, from [`Texture::builder`].
#[derive(Debug)]
#[must_use]
pub struct TextureBuilder<'a, D, S> {
    ctx: &'a Context,
    descriptor: wgpu::TextureDescriptor<'a>,
    product: PhantomData<fn() -> (D, S)>,
}

impl<'a, D: Shape, S: Sample> TextureBuilder<'a, D, S> {
    pub(super) fn new(ctx: &'a Context, size: D::Size, format: wgpu::TextureFormat) -> Self {
        let [width, height, depth_or_array_layers] = D::extent(size);
        let dimension = D::DIMENSION.to_wgpu().compatible_texture_dimension();
        let mut usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        if dimension == wgpu::TextureDimension::D2 {
            usage |= TextureUsages::RENDER_ATTACHMENT;
        }
        usage &= format.guaranteed_format_features(ctx.device().features()).allowed_usages;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let descriptor = version::texture_descriptor(size, dimension, format, usage);
        Self { ctx, descriptor, product: PhantomData }
    }

    /// Names the texture in errors and in graphics debuggers.
    pub fn label(mut self, label: &'a str) -> Self {
        self.descriptor.label = Some(label);
        self
    }

    /// Adds usages: `STORAGE_BINDING`, for a `RWTexture2D` or its kin.
    ///
    /// A texture can be sampled, copied and rendered to without this, where its format allows.
    pub fn usage(mut self, usage: TextureUsages) -> Self {
        self.descriptor.usage |= usage;
        self
    }

    /// Gives the texture this many mips.
    pub fn mips(mut self, count: u32) -> Self {
        self.descriptor.mip_level_count = count;
        self
    }

    /// Gives the texture every mip, down to one texel.
    pub fn mipmapped(self) -> Self {
        let count = self.descriptor.size.max_mips(self.descriptor.dimension);
        self.mips(count)
    }

    /// Gives each texel this many samples.
    pub fn samples(mut self, count: u32) -> Self {
        self.descriptor.sample_count = count;
        self
    }

    /// Creates the texture with all texels zero.
    pub fn zeroed(self) -> Result<Texture<D, S>, Error> {
        let Self { ctx, descriptor, .. } = self;
        let (what, format) = (Named("texture", descriptor.label), descriptor.format);
        check_features(what, format.required_features(), ctx.device().features())?;
        check_sample_type(ctx, what, format, S::SAMPLE_TYPE)?;
        check_size(ctx, what, D::DIMENSION, descriptor.size)?;
        let (raw, backend_data) = ctx.backend().create_texture(ctx, &descriptor)?;
        View::whole(ctx, &raw, descriptor.label, D::DIMENSION, backend_data).map(Texture::new)
    }

    /// Creates the texture with these texels, as [`Texture::write`] takes them, and generates any
    /// further mips.
    pub fn data<T: Pod>(self, texels: &[T]) -> Result<Texture<D, S>, Error> {
        let texture = self.zeroed()?;
        texture.write(texels)?;
        if texture.mip_count() > 1 {
            texture.generate_mipmaps()?;
        }
        Ok(texture)
    }
}

fn check_size(
    ctx: &Context,
    what: Named<'_>,
    dimension: Dimension,
    size: wgpu::Extent3d,
) -> Result<(), Error> {
    let (limits, edge, depth) =
        (ctx.limits(), size.width.max(size.height), size.depth_or_array_layers);
    if size.width == 0 || size.height == 0 || depth == 0 {
        return Err(Error::incompatible(what, "cannot be empty"));
    }
    let check =
        |limit, needed: u32, available: u32| Error::check_limit(what, limit, needed, available);
    match dimension {
        Dimension::D1 => check("max_texture_dimension_1d", edge, limits.max_texture_dimension_1d),
        Dimension::D3 => {
            check("max_texture_dimension_3d", edge.max(depth), limits.max_texture_dimension_3d)
        }
        Dimension::D2 | Dimension::D2Array | Dimension::Cube | Dimension::CubeArray => {
            check("max_texture_dimension_2d", edge, limits.max_texture_dimension_2d)?;
            check("max_texture_array_layers", depth, limits.max_texture_array_layers)
        }
    }
}
