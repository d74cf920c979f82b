//! The resources of one dispatch or draw, with their types erased.

use std::sync::Arc;

use super::block::BuiltBlock;
use super::ring::Page;
use super::values::Values;
use super::{Bind, Block};
use crate::gpu::buffer::Region;
use crate::gpu::relocate::{Location, Origin};
use crate::gpu::sampler::SamplerHandle;
use crate::gpu::texture::View;
use crate::gpu::{
    AccelerationStructure, Buffer, ComparisonSampler, Sampler, TailBuffer, Texture, Uniform,
};
use crate::sealed::Sealed;
use crate::table::Stages;

/// What generated code fills from a `Bindings` struct.
#[derive(Default)]
pub struct Arguments<'a> {
    pub(crate) resources: Vec<Argument<'a>>,
    pub(crate) blocks: Vec<(u32, &'a BuiltBlock)>,
    pub(crate) values: Values,
    /// If this is set, it is filled in place of the other fields.
    signature: Option<&'a mut Signature>,
}

/// Enough to tell whether a dispatch has the resources of an earlier one, and to repeat it.
#[derive(Default)]
pub(crate) struct Signature {
    pub resources: Vec<u64>,
    pub values: Values,
}

pub(crate) struct Argument<'a> {
    pub slot: Slot,
    pub resource: Resource<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub set: u32,
    pub binding: u32,
    /// The index within an array of resources.
    pub element: usize,
}

pub enum Resource<'a> {
    Buffer(&'a Region),
    /// Plain values in the ring. A dynamic offset is added to `offset`.
    Values {
        page: Arc<Page>,
        offset: u32,
    },
    Texture(&'a View),
    Sampler(&'a Arc<SamplerHandle>),
    Scene(&'a AccelerationStructure),
}

impl Resource<'_> {
    /// Appends words that are equal only for the same part of the same resource.
    #[inline(always)]
    pub(super) fn write_key(&self, key: &mut Vec<u64>) {
        match self {
            Self::Buffer(region) => {
                key.extend([region.identity().id(), region.offset, region.size])
            }
            Self::Values { page, offset } => key.extend([page.tag.id(), u64::from(*offset)]),
            Self::Texture(view) => key.extend(view.key()),
            Self::Sampler(sampler) => key.push(sampler.identity.id()),
            Self::Scene(scene) => key.push(scene.identity().id()),
        }
    }
}

impl<'a> Arguments<'a> {
    /// The resources that a `Bindings` struct gives to the entry point `S`.
    pub(crate) fn of<S>(bindings: &'a impl Bind<S>) -> Self {
        let mut arguments = Self::default();
        bindings.bind(&mut arguments);
        arguments
    }

    /// Arguments that only fill a signature.
    #[inline]
    pub(crate) fn signing(signature: &'a mut Signature) -> Self {
        signature.resources.clear();
        signature.values.clear();
        Self { signature: Some(signature), ..Self::default() }
    }

    #[inline(always)]
    fn add(&mut self, slot: Slot, resource: Resource<'a>) {
        match &mut self.signature {
            Some(signature) => resource.write_key(&mut signature.resources),
            None => self.resources.push(Argument { slot, resource }),
        }
    }

    /// Binds a buffer, texture or sampler.
    #[inline]
    pub fn resource(&mut self, set: u32, binding: u32, resource: &'a impl Bindable) {
        self.add(Slot { set, binding, element: 0 }, resource.erase());
    }

    /// Binds an array of buffers, textures or samplers.
    pub fn array(&mut self, set: u32, binding: u32, resources: &[&'a impl Bindable]) {
        for (element, resource) in resources.iter().enumerate() {
            self.add(Slot { set, binding, element }, resource.erase());
        }
    }

    /// Gives the contents of a binding that [holds values](crate::table::Binding::holds_values), to
    /// the stage with this `VkShaderStageFlags`.
    #[inline]
    pub fn values(&mut self, stage: u32, set: u32, binding: u32, bytes: &[u8]) {
        self.add_values(stage, Origin::Binding(Location { set, binding }), bytes);
    }

    /// Binds a whole group.
    pub fn block<L>(&mut self, set: u32, block: &'a Block<L>) {
        match &mut self.signature {
            Some(signature) => signature.resources.push(block.built().id),
            None => self.blocks.push((set, block.built())),
        }
    }

    /// Gives one stage's push constants.
    #[inline]
    pub fn push_constants(&mut self, stage: u32, bytes: &[u8]) {
        self.add_values(stage, Origin::PushConstants, bytes);
    }

    #[inline(always)]
    fn add_values(&mut self, stage: u32, origin: Origin, bytes: &[u8]) {
        let values = match &mut self.signature {
            Some(signature) => &mut signature.values,
            None => &mut self.values,
        };
        values.push(Stages::from_vulkan(stage), origin, bytes);
    }
}

/// Lays out fields, each given by its offset and bytes, in `SIZE` bytes.
pub fn pack<const SIZE: usize>(fields: &[(usize, &[u8])]) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    for &(offset, field) in fields {
        // A Rust struct's final padding may reach past the shader's.
        let len = field.len().min(SIZE - offset);
        bytes[offset..offset + len].copy_from_slice(&field[..len]);
    }
    bytes
}

/// A type that a field of `Bindings` can refer to.
pub trait Bindable: Sealed {
    fn erase(&self) -> Resource<'_>;
}

impl<T> Sealed for Buffer<T> {}
impl<T> Bindable for Buffer<T> {
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<T> Sealed for Uniform<T> {}
impl<T: bytemuck::Pod> Bindable for Uniform<T> {
    fn erase(&self) -> Resource<'_> {
        self.as_buffer().erase()
    }
}

impl<H> Sealed for TailBuffer<H> {}
impl<H> Bindable for TailBuffer<H> {
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<D, S> Sealed for Texture<D, S> {}
impl<D, S> Bindable for Texture<D, S> {
    fn erase(&self) -> Resource<'_> {
        Resource::Texture(self.untyped())
    }
}

impl Sealed for AccelerationStructure {}
impl Bindable for AccelerationStructure {
    fn erase(&self) -> Resource<'_> {
        Resource::Scene(self)
    }
}

impl Sealed for Sampler {}
impl Bindable for Sampler {
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}

impl Sealed for ComparisonSampler {}
impl Bindable for ComparisonSampler {
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}
