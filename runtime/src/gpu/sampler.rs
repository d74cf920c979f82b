//! Samplers.

use std::fmt;
use std::sync::Arc;

use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode, SamplerDescriptor};

use super::bind::Identity;
use super::error::Named;
use super::requirements::check_features;
use super::{Context, Error};

/// What a `SamplerState` takes. Clones share it.
#[derive(Clone, Debug)]
pub struct Sampler(pub(super) Arc<SamplerHandle>);

/// What a `SamplerComparisonState` takes. Clones share it.
#[derive(Clone, Debug)]
pub struct ComparisonSampler(pub(super) Arc<SamplerHandle>);

/// The untyped part of [`Sampler`] and [`ComparisonSampler`].
pub struct SamplerHandle {
    pub(super) identity: Identity,
    pub(super) raw: wgpu::Sampler,
    /// How the sampler was made, without its label. It is `None` for one that the application made.
    pub(crate) descriptor: Option<SamplerDescriptor<'static>>,
}

impl Sampler {
    /// A sampler that blends texels and mips.
    pub fn linear(ctx: &Context, address_mode: AddressMode) -> Result<Self, Error> {
        Self::new(
            ctx,
            &SamplerDescriptor {
                mipmap_filter: MipmapFilterMode::Linear,
                ..simple(FilterMode::Linear, address_mode)
            },
        )
    }

    /// A sampler that takes the nearest texel of the nearest mip.
    pub fn nearest(ctx: &Context, address_mode: AddressMode) -> Result<Self, Error> {
        Self::new(ctx, &simple(FilterMode::Nearest, address_mode))
    }

    /// Creates a sampler from a descriptor that has no comparison.
    pub fn new(ctx: &Context, descriptor: &SamplerDescriptor<'_>) -> Result<Self, Error> {
        if descriptor.compare.is_some() {
            let problem = "compares depths, so it must be a `ComparisonSampler`";
            return Err(Error::incompatible(Named("sampler", descriptor.label), problem));
        }
        SamplerHandle::create(ctx, descriptor).map(Self)
    }

    /// Wraps a sampler of the context's device.
    pub fn from_wgpu(ctx: &Context, sampler: wgpu::Sampler) -> Self {
        Self(Arc::new(SamplerHandle::wrap(ctx, sampler)))
    }

    /// The wgpu sampler.
    pub fn raw(&self) -> &wgpu::Sampler {
        &self.0.raw
    }
}

impl ComparisonSampler {
    /// A sampler for shadow maps, which blends the results of four comparisons and clamps.
    pub fn linear(ctx: &Context, compare: CompareFunction) -> Result<Self, Error> {
        let defaults = simple(FilterMode::Linear, AddressMode::ClampToEdge);
        Self::new(ctx, &SamplerDescriptor { compare: Some(compare), ..defaults })
    }

    /// Creates a sampler from a descriptor that has a comparison.
    pub fn new(ctx: &Context, descriptor: &SamplerDescriptor<'_>) -> Result<Self, Error> {
        if descriptor.compare.is_none() {
            let what = Named("comparison sampler", descriptor.label);
            return Err(Error::incompatible(what, "needs a `compare` function"));
        }
        SamplerHandle::create(ctx, descriptor).map(Self)
    }

    /// Wraps a sampler of the context's device.
    pub fn from_wgpu(ctx: &Context, sampler: wgpu::Sampler) -> Self {
        Self(Arc::new(SamplerHandle::wrap(ctx, sampler)))
    }

    /// The wgpu sampler.
    pub fn raw(&self) -> &wgpu::Sampler {
        &self.0.raw
    }
}

impl SamplerHandle {
    fn create(ctx: &Context, descriptor: &SamplerDescriptor<'_>) -> Result<Arc<Self>, Error> {
        let what = Named("sampler", descriptor.label);
        // wgpu's back end for browsers would panic.
        let modes =
            [descriptor.address_mode_u, descriptor.address_mode_v, descriptor.address_mode_w];
        if modes.contains(&AddressMode::ClampToBorder) {
            let needed = wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER;
            check_features(what, needed, ctx.device().features())?;
        }
        let raw = ctx.guard(what, |device| device.create_sampler(descriptor))?;
        let descriptor = Some(descriptor.map_label(|_| None));
        Ok(Arc::new(Self { descriptor, ..Self::wrap(ctx, raw) }))
    }

    fn wrap(ctx: &Context, raw: wgpu::Sampler) -> Self {
        Self { identity: Identity::new(ctx), raw, descriptor: None }
    }

    /// Whether the sampler is known to blend texels.
    pub(super) fn filters(&self) -> bool {
        self.descriptor.as_ref().is_some_and(|descriptor| {
            [descriptor.mag_filter, descriptor.min_filter].contains(&FilterMode::Linear)
                || descriptor.mipmap_filter == MipmapFilterMode::Linear
        })
    }
}

impl fmt::Debug for SamplerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.fmt(f)
    }
}

fn simple(filter: FilterMode, address_mode: AddressMode) -> SamplerDescriptor<'static> {
    SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        address_mode_w: address_mode,
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    }
}
