//! Creating textures.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::TextureUsages;
use wgpu::util::TextureDataOrder;

use super::view::check_sample_type;
use super::{Sample, Shape, Texture, View};
use crate::gpu::backend::BackendData;
use crate::gpu::error::Named;
use crate::gpu::requirements::check_features;
use crate::gpu::{Context, Error, opengl};
use crate::table::{Dimension, ToWgpu};
use crate::version;

/// Options for a new texture, from [`Texture::builder`].
#[derive(Debug)]
#[must_use]
pub struct TextureBuilder<'a, D, S> {
    ctx: &'a Context,
    descriptor: wgpu::TextureDescriptor<'a>,
    /// The usages that the user has asked for. The descriptor has those that come unasked.
    usage: TextureUsages,
    product: PhantomData<fn() -> (D, S)>,
}

impl<'a, D: Shape, S: Sample> TextureBuilder<'a, D, S> {
    pub(super) fn new(ctx: &'a Context, size: D::Size, format: wgpu::TextureFormat) -> Self {
        let [width, height, depth_or_array_layers] = D::extent(size);
        let shape = D::DIMENSION.to_wgpu();
        let mut usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        if shape.compatible_texture_dimension() == wgpu::TextureDimension::D2 {
            usage |= TextureUsages::RENDER_ATTACHMENT;
        }
        usage &= format.guaranteed_format_features(ctx.device().features()).allowed_usages;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let descriptor = version::texture_descriptor(size, shape, format, usage);
        Self { ctx, descriptor, usage: TextureUsages::empty(), product: PhantomData }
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
        self.usage |= usage;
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
        let Self { ctx, mut descriptor, usage, .. } = self;
        let (what, format) = (Named("texture", descriptor.label), descriptor.format);
        check_features(what, format.required_features(), ctx.device().features())?;
        check_sample_type(ctx, what, format, S::SAMPLE_TYPE)?;
        check_size(ctx, what, D::DIMENSION, descriptor.size)?;
        let (raw, backend_data) = if ctx.has_rules_of_opengl() {
            create_on_opengl(ctx, &descriptor, usage)?
        } else {
            descriptor.usage |= usage;
            ctx.backend().create_texture(ctx, &descriptor)?
        };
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

    /// Creates the texture with the texels of all its mips, as [`Texture::write_mips`] takes them.
    /// A compressed texture needs this, since its mips cannot be generated.
    pub fn data_with_mips<T: Pod>(
        self,
        order: TextureDataOrder,
        texels: &[T],
    ) -> Result<Texture<D, S>, Error> {
        let texture = self.zeroed()?;
        texture.write_mips(order, texels)?;
        Ok(texture)
    }
}

/// Creates a texture with the usages that are asked for, and as many of the descriptor's as work.
fn create_on_opengl(
    ctx: &Context,
    descriptor: &wgpu::TextureDescriptor<'_>,
    asked: TextureUsages,
) -> Result<(wgpu::Texture, BackendData), Error> {
    let what = Named("texture", descriptor.label);
    let create = |unasked: TextureUsages| {
        let usage = asked | unasked;
        // A copy is refused only when it is made, since two textures can still exchange depths.
        let uses = usage - TextureUsages::COPY_SRC - TextureUsages::COPY_DST;
        opengl::check_format(ctx, what, descriptor.format, uses)?;
        ctx.backend().create_texture(ctx, &wgpu::TextureDescriptor { usage, ..*descriptor })
    };
    let drawing = TextureUsages::RENDER_ATTACHMENT;
    if descriptor.sample_count > 1 {
        // With any other usage wgpu makes a texture of the wrong kind, and draws to it are lost.
        if !drawing.contains(asked) {
            let problem = "has several samples, so on OpenGL it can only be drawn to and resolved";
            return Err(Error::incompatible(what, problem));
        }
        return create(drawing);
    }
    // Some drivers cannot draw to floats, and only the adapter, which we may not have, tells which.
    create(descriptor.usage).or_else(|_| create(descriptor.usage - drawing))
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
