//! Typed textures, and the types that describe them.

mod attachment;
mod builder;
mod kind;
mod mipmaps;
mod transfer;
mod view;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeBounds};

use bytemuck::Pod;
use wgpu::util::TextureDataOrder;

pub use builder::TextureBuilder;
pub use kind::{Color, Cube, CubeArray, D1, D2, D2Array, D3, Depth, Sample, Shape};
pub(crate) use mipmaps::MipmapPipelines;
pub(crate) use transfer::Rows;
pub(crate) use view::View;
use view::check_sample_type;

use super::buffer::resolve;
use super::{Batch, Context, Error};

/// A texture, or some of its mips and layers, with the [`Shape`] `D` and the [`Sample`] type `S`.
///
/// A `Texture2D<uint4>` in a shader takes a `Texture<D2, u32>`, and so does a `RWTexture2D<uint4>`.
/// A `Texture` is a handle: its clones and views share its memory.
pub struct Texture<D, S> {
    view: View,
    kind: PhantomData<fn() -> (D, S)>,
}

/// A two-dimensional texture of floats, or of normalized integers.
pub type Texture2d = Texture<D2, f32>;
/// An array of two-dimensional textures of floats, or of normalized integers.
pub type Texture2dArray = Texture<D2Array, f32>;
/// A three-dimensional texture of floats, or of normalized integers.
pub type Texture3d = Texture<D3, f32>;
/// A cube map of floats, or of normalized integers.
pub type TextureCube = Texture<Cube, f32>;
/// A depth buffer or shadow map.
pub type DepthTexture2d = Texture<D2, Depth>;

impl<D: Shape, S: Sample> Texture<D, S> {
    /// Starts a texture, whose format must give samples of type `S`.
    pub fn builder(
        ctx: &Context,
        size: D::Size,
        format: wgpu::TextureFormat,
    ) -> TextureBuilder<'_, D, S> {
        TextureBuilder::new(ctx, size, format)
    }

    /// Wraps a texture of the context's device: the next frame of a window, for example.
    pub fn from_wgpu(ctx: &Context, texture: wgpu::Texture) -> Result<Self, Error> {
        ctx.check_is_gpu("a wgpu texture")?;
        check_sample_type(ctx, "the texture", texture.format(), S::SAMPLE_TYPE)?;
        View::whole(ctx, &texture, None, D::DIMENSION, None).map(Self::new)
    }

    /// The whole wgpu texture.
    pub fn raw(&self) -> &wgpu::Texture {
        self.view.texture()
    }

    /// The wgpu view of just the mips and layers that this handle covers.
    pub fn raw_view(&self) -> &wgpu::TextureView {
        &self.view.raw
    }

    /// The format of the texels.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.raw().format()
    }

    /// The size of the first mip.
    pub fn size(&self) -> D::Size {
        let extent = self.view.extent();
        D::size([extent.width, extent.height, extent.depth_or_array_layers])
    }

    /// The number of mips.
    pub fn mip_count(&self) -> u32 {
        self.view.mips.len() as u32
    }

    /// A view of one mip.
    pub fn mip(&self, level: u32) -> Result<Self, Error> {
        self.view(level..=level, ..)
    }

    /// A view of one layer of an array, or of one face of a cube.
    pub fn layer(&self, index: u32) -> Result<Texture<D2, S>, Error> {
        self.view(.., index..=index)
    }

    /// A view of any mips and layers, in any shape and sample type that they can have.
    ///
    /// So six layers become a cube, and a depth buffer becomes a `Texture2D<float>`.
    pub fn view<E: Shape, T: Sample>(
        &self,
        mips: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Texture<E, T>, Error> {
        let (view, what) = (&self.view, self.view.named());
        check_sample_type(view.context(), what, self.format(), T::SAMPLE_TYPE)?;
        let mips = narrow(format_args!("the mips of {what}"), &view.mips, mips)?;
        let layers = narrow(format_args!("the layers of {what}"), &view.layers, layers)?;
        view.part(E::DIMENSION, mips, layers).map(Texture::new)
    }

    /// Replaces the first mip with tightly packed texels: rows from the top, then layers or slices.
    ///
    /// `T` is any type that the bytes can be given as, such as `u8`, `[u8; 4]` or `f32`.
    pub fn write<T: Pod>(&self, texels: &[T]) -> Result<(), Error> {
        self.view.write(bytemuck::cast_slice(texels))
    }

    /// Replaces all mips, each packed as for [`write`](Self::write). A compressed one is rows of
    /// whole blocks.
    ///
    /// `order` matters where there are layers: KTX2 files are `MipMajor`, and DDS files `LayerMajor`.
    pub fn write_mips<T: Pod>(&self, order: TextureDataOrder, texels: &[T]) -> Result<(), Error> {
        self.view.write_mips(order, bytemuck::cast_slice(texels))
    }

    /// Waits for the work submitted so far, and returns the first mip, packed as for
    /// [`write`](Self::write).
    pub fn read<T: Pod>(&self) -> Result<Vec<T>, Error> {
        let (readback, rows) = self.view.read(size_of::<T>())?;
        readback.wait(|bytes| rows.unpad(bytes))
    }

    /// Like [`read`](Self::read), without blocking. The future works under any executor.
    pub fn read_async<T: Pod>(
        &self,
    ) -> impl Future<Output = Result<Vec<T>, Error>> + Send + use<D, S, T> {
        let started = self.view.read(size_of::<T>());
        async move {
            let (readback, rows) = started?;
            readback.wait_async(|bytes| rows.unpad(bytes)).await
        }
    }

    /// Fills every mip after the first with the average of the one before, in linear colour.
    ///
    /// It works for 2D images, arrays and cubes of any float format that can be rendered to.
    pub fn generate_mipmaps(&self) -> Result<(), Error> {
        let mut batch = self.view.context().batch();
        batch.generate_mipmaps(self)?;
        batch.submit()
    }
}

impl Batch {
    /// Does what [`Texture::generate_mipmaps`] does, at this point.
    pub fn generate_mipmaps<D, S>(&mut self, texture: &Texture<D, S>) -> Result<(), Error> {
        texture.view.check_can_generate_mipmaps(self.context())?;
        self.recorder().generate_mipmaps(&texture.view)
    }
}

impl<D, S> Texture<D, S> {
    fn new(view: View) -> Self {
        Self { view, kind: PhantomData }
    }

    pub(crate) fn untyped(&self) -> &View {
        &self.view
    }
}

impl<D, S> Clone for Texture<D, S> {
    fn clone(&self) -> Self {
        Self::new(self.view.clone())
    }
}

impl<D, S> fmt::Debug for Texture<D, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture")
            .field("label", &self.view.label())
            .field("format", &self.view.texture().format())
            .field("size", &self.view.extent())
            .finish_non_exhaustive()
    }
}

/// The part of `whole` that `part` selects, counting from its start.
fn narrow(
    what: impl fmt::Display,
    whole: &Range<u32>,
    part: impl RangeBounds<u32>,
) -> Result<Range<u32>, Error> {
    let index = |&index: &u32| index as usize;
    let part = (part.start_bound().map(index), part.end_bound().map(index));
    let part = resolve(what, part, whole.len())?;
    Ok(whole.start + part.start as u32..whole.start + part.end as u32)
}
