//! The resources of one dispatch or draw, with their types erased.

use std::sync::Arc;

use super::Bind;
use super::block::BuiltBlock;
use super::ring::Page;
use super::sink::Sink;
use super::values::Values;
use crate::gpu::buffer::Region;
use crate::gpu::relocate::Origin;
use crate::gpu::sampler::SamplerHandle;
use crate::gpu::texture::View;
use crate::gpu::{
    AccelerationStructure, Array, Buffer, ComparisonSampler, Error, Sampler, TailBuffer, Texture,
    Uniform,
};
use crate::sealed::Sealed;
use crate::table::{EntryPoint, Stages};

/// All that a `Bindings` struct gives, as lists.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub resources: Vec<Argument<'a>>,
    pub blocks: Vec<(u32, &'a BuiltBlock)>,
    pub values: Values,
    tables: &'a [&'static EntryPoint],
    error: Option<Error>,
}

pub(crate) struct Argument<'a> {
    pub slot: Slot,
    pub resource: Resource<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
    /// The index within an array of resources.
    pub element: usize,
}

pub enum Resource<'a> {
    Buffer(&'a Region),
    /// Plain values in the ring. A dynamic offset is added to `offset`.
    Values {
        page: &'a Page,
        offset: u32,
    },
    Texture(&'a View),
    Sampler(&'a Arc<SamplerHandle>),
    Scene(&'a AccelerationStructure),
}

/// Words that are equal only for the same part of the same resource. The first is a unique id.
pub(crate) type Key = [u64; 3];

/// A key that no resource has.
pub(crate) const NO_KEY: Key = [u64::MAX; 3];

impl Resource<'_> {
    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        match self {
            Self::Buffer(region) => region.key(),
            Self::Values { page, offset } => [page.tag.id(), *offset as u64, 0],
            Self::Texture(view) => view.key(),
            Self::Sampler(sampler) => [sampler.identity.id(), 0, 0],
            Self::Scene(scene) => [scene.identity().id(), 0, 0],
        }
    }
}

impl<'a> Arguments<'a> {
    /// What `bind` gives to the stages with these tables.
    pub fn collect(
        tables: &'a [&'static EntryPoint],
        bind: impl FnOnce(&mut Self),
    ) -> Result<Self, Error> {
        let mut arguments = Self { tables, ..Self::default() };
        bind(&mut arguments);
        arguments.error.take().map_or(Ok(arguments), Err)
    }

    /// What a `Bindings` struct gives to the entry point `S`, which has this table.
    pub fn of<S>(
        table: &'a &'static EntryPoint,
        bindings: &'a impl Bind<S>,
    ) -> Result<Self, Error> {
        Self::collect(std::slice::from_ref(table), |arguments| bindings.bind(arguments))
    }
}

impl<'a> Sink<'a> for Arguments<'a> {
    fn tables(&self) -> &[&'static EntryPoint] {
        self.tables
    }

    fn add_resource(&mut self, slot: Slot, resource: Resource<'a>) {
        self.resources.push(Argument { slot, resource });
    }

    fn add_block(&mut self, set: u32, block: &'a Arc<BuiltBlock>) {
        self.blocks.push((set, block));
    }

    fn add_values(&mut self, stage: Stages, origin: Origin, bytes: &[u8]) {
        self.values.push(stage, origin, bytes);
    }

    fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}

/// Lays out fields, each given by its offset and bytes, in `SIZE` bytes.
#[inline(always)]
pub fn pack<const SIZE: usize>(mut fields: &[(usize, &[u8])]) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    // This runs for every draw, and a debug build would call an iterator.
    while let [(offset, field), rest @ ..] = fields {
        // A Rust struct's final padding may reach past the shader's.
        let len = if *offset + field.len() > SIZE { SIZE - *offset } else { field.len() };
        bytes[*offset..*offset + len].copy_from_slice(&field[..len]);
        fields = rest;
    }
    bytes
}

/// A type that a field of `Bindings` can refer to.
pub trait Bindable: Sealed {
    fn erase(&self) -> Resource<'_>;
}

impl<T> Sealed for Buffer<T> {}
impl<T> Bindable for Buffer<T> {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<T> Sealed for Uniform<T> {}
impl<T> Bindable for Uniform<T> {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<T, const AXES: usize> Sealed for Array<T, AXES> {}
impl<T, const AXES: usize> Bindable for Array<T, AXES> {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        self.bindings().0.erase()
    }
}

impl<H> Sealed for TailBuffer<H> {}
impl<H> Bindable for TailBuffer<H> {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<D, S> Sealed for Texture<D, S> {}
impl<D, S> Bindable for Texture<D, S> {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Texture(self.untyped())
    }
}

impl Sealed for AccelerationStructure {}
impl Bindable for AccelerationStructure {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Scene(self)
    }
}

impl Sealed for Sampler {}
impl Bindable for Sampler {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}

impl Sealed for ComparisonSampler {}
impl Bindable for ComparisonSampler {
    #[inline(always)]
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}
