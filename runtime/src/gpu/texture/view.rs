//! Some mips and layers of a texture, and wgpu's rules for binding them.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{TextureAspect, TextureSampleType, TextureUsages};

use crate::gpu::backend::BackendData;
use crate::gpu::bind::Identity;
use crate::gpu::error::Named;
use crate::gpu::{Context, Error};
use crate::table::{Binding, BindingKind, Dimension, SampleType, ToWgpu};

const FILTERABLE: SampleType = SampleType::Float { filterable: true };

/// The untyped part of every texture.
#[derive(Clone)]
pub struct View {
    image: Arc<Image>,
    pub(super) dimension: Dimension,
    pub(crate) mips: Range<u32>,
    pub(crate) layers: Range<u32>,
    pub(super) raw: wgpu::TextureView,
    /// A shader cannot see depth and stencil at once, so such a format needs a second view.
    depth_only: Option<wgpu::TextureView>,
}

struct Image {
    identity: Identity,
    label: Option<String>,
    backend_data: BackendData,
}

impl View {
    /// A view of all of `texture`.
    pub(super) fn whole(
        ctx: &Context,
        texture: &wgpu::Texture,
        label: Option<&str>,
        dimension: Dimension,
        backend_data: BackendData,
    ) -> Result<Self, Error> {
        let image = Arc::new(Image {
            identity: Identity::new(ctx),
            label: label.map(String::from),
            backend_data,
        });
        let is_volume = texture.dimension() == wgpu::TextureDimension::D3;
        let layers = if is_volume { 1 } else { texture.depth_or_array_layers() };
        Self::new(image, texture, dimension, 0..texture.mip_level_count(), 0..layers)
    }

    /// Another view of the same texture. The ranges count from the start of that.
    pub(super) fn part(
        &self,
        dimension: Dimension,
        mips: Range<u32>,
        layers: Range<u32>,
    ) -> Result<Self, Error> {
        Self::new(self.image.clone(), self.texture(), dimension, mips, layers)
    }

    fn new(
        image: Arc<Image>,
        texture: &wgpu::Texture,
        dimension: Dimension,
        mips: Range<u32>,
        layers: Range<u32>,
    ) -> Result<Self, Error> {
        let label = image.label.as_deref();
        let descriptor = wgpu::TextureViewDescriptor {
            label,
            dimension: Some(dimension.to_wgpu()),
            base_mip_level: mips.start,
            mip_level_count: Some(mips.len() as u32),
            base_array_layer: layers.start,
            array_layer_count: Some(layers.len() as u32),
            ..Default::default()
        };
        let (raw, depth_only) = image.identity.context().guard(Named("texture", label), |_| {
            let raw = texture.create_view(&descriptor);
            let depth =
                wgpu::TextureViewDescriptor { aspect: TextureAspect::DepthOnly, ..descriptor };
            if texture.format().is_combined_depth_stencil_format() {
                (raw, Some(texture.create_view(&depth)))
            } else {
                (raw, None)
            }
        })?;
        Ok(Self { image, dimension, mips, layers, raw, depth_only })
    }

    pub(crate) fn backend_data(&self) -> &BackendData {
        &self.image.backend_data
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.image.identity
    }

    pub(crate) fn context(&self) -> &Context {
        self.identity().context()
    }

    pub(crate) fn texture(&self) -> &wgpu::Texture {
        self.raw.texture()
    }

    pub(super) fn label(&self) -> Option<&str> {
        self.image.label.as_deref()
    }

    pub(crate) fn named(&self) -> Named<'_> {
        Named("texture", self.label())
    }

    pub(crate) fn for_binding(&self) -> &wgpu::TextureView {
        self.depth_only.as_ref().unwrap_or(&self.raw)
    }

    /// A key that is equal for views of the same part, however often they are made.
    #[inline]
    pub(crate) fn key(&self) -> [u64; 3] {
        let word = |range: &Range<u32>| u64::from(range.start) << 32 | u64::from(range.end);
        [self.identity().id(), word(&self.mips), word(&self.layers)]
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<u32>, b: &Range<u32>| a.start < b.end && b.start < a.end;
        self.texture() == other.texture()
            && meet(&self.mips, &other.mips)
            && meet(&self.layers, &other.layers)
    }

    /// The size of the first mip, with the number of layers or the depth.
    pub(super) fn extent(&self) -> wgpu::Extent3d {
        let texture = self.texture();
        let mut extent = texture.size().mip_level_size(self.mips.start, texture.dimension());
        if self.dimension != Dimension::D3 {
            extent.depth_or_array_layers = self.layers.len() as u32;
        }
        extent
    }

    pub(super) fn check_usage(
        &self,
        what: impl Display,
        usage: TextureUsages,
    ) -> Result<(), Error> {
        let allowed = self.context().backend().texture_usage(self);
        if let Some((name, _)) = (usage - allowed).iter_names().next() {
            let problem = format!("needs a texture that was created with `TextureUsages::{name}`");
            return Err(Error::incompatible(what, problem));
        }
        Ok(())
    }

    /// Checks what the type of a binding's field does not say.
    pub(crate) fn check_suits(&self, binding: &Binding) -> Result<(), Error> {
        let (what, texture) = (binding.named(), self.texture());
        let fail = |problem: String| Err(Error::incompatible(what, problem));
        match binding.kind {
            BindingKind::Texture { sample_type, multisampled, .. } => {
                self.check_usage(what, TextureUsages::TEXTURE_BINDING)?;
                if multisampled != (texture.sample_count() > 1) {
                    let needed = if multisampled { "several samples" } else { "one sample" };
                    return fail(format!("needs a texture with {needed} for each texel"));
                }
                // wgpu would only log this, and show the first layer.
                if self.layers.start > 0 && self.context().has_rules_of_opengl() {
                    return fail("is a view that skips layers, which OpenGL cannot sample".into());
                }
                if texture.format().has_depth_aspect() && sample_type == FILTERABLE {
                    let advice = "mark it `[wgpu::sample_type(\"depth\")]` in the shader";
                    return fail(format!("is filtered as colour; to bind depths, {advice}"));
                }
                check_sample_type(self.context(), what, texture.format(), sample_type)
            }
            BindingKind::StorageTexture { format, access, .. } => {
                self.check_usage(what, TextureUsages::STORAGE_BINDING)?;
                if access == crate::table::Access::Atomic {
                    self.check_usage(what, TextureUsages::STORAGE_ATOMIC)?;
                }
                if texture.format() != format.to_wgpu() {
                    return fail(format!(
                        "needs the format {format:?}, not {:?}",
                        texture.format()
                    ));
                }
                if self.mips.len() > 1 {
                    return fail("needs a single mip, which `Texture::mip` gives".into());
                }
                Ok(())
            }
            _ => fail("does not take a texture".into()),
        }
    }
}

/// Fails unless a shader can read `format` as `wanted`.
pub(super) fn check_sample_type(
    ctx: &Context,
    what: impl Display,
    format: wgpu::TextureFormat,
    wanted: SampleType,
) -> Result<(), Error> {
    let aspect = if format.has_depth_aspect() { Some(TextureAspect::DepthOnly) } else { None };
    let needed = match (wanted, format.sample_type(aspect, Some(ctx.device().features()))) {
        (FILTERABLE, Some(TextureSampleType::Float { filterable: true })) => return Ok(()),
        (FILTERABLE, _) => "a filterable",
        (SampleType::Float { .. }, Some(TextureSampleType::Float { .. }))
        | (SampleType::Float { .. } | SampleType::Depth, Some(TextureSampleType::Depth))
        | (SampleType::Sint, Some(TextureSampleType::Sint))
        | (SampleType::Uint, Some(TextureSampleType::Uint)) => return Ok(()),
        (SampleType::Float { .. }, _) => "a float",
        (SampleType::Depth, _) => "a depth",
        (SampleType::Sint, _) => "a signed integer",
        (SampleType::Uint, _) => "an unsigned integer",
    };
    Err(Error::incompatible(what, format!("needs {needed} format, not {format:?}")))
}
