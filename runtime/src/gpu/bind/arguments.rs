//! The resources of one dispatch or draw, with their types erased.

use super::Block;
use super::block::BuiltBlock;
use crate::gpu::buffer::Region;
use crate::gpu::sampler::SamplerHandle;
use crate::gpu::texture::View;
use crate::gpu::{
    AccelerationStructure, Buffer, ComparisonSampler, Sampler, TailBuffer, Texture, Uniform,
};

/// What generated code fills from a `Bindings` struct.
#[derive(Default)]
pub struct Arguments<'a> {
    pub(crate) resources: Vec<Argument<'a>>,
    pub(crate) blocks: Vec<(u32, &'a BuiltBlock)>,
    /// One for each stage that has any.
    pub(crate) push_constants: Vec<Vec<u8>>,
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
    /// The contents of a uniform buffer that the runtime makes.
    Value(Vec<u8>),
    Texture(&'a View),
    Sampler(&'a SamplerHandle),
    Scene(&'a AccelerationStructure),
}

impl Resource<'_> {
    /// Appends words that are equal only for the same part of the same resource.
    pub(super) fn write_key(&self, key: &mut Vec<u64>) {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        match self {
            Self::Buffer(region) => {
                key.extend([region.identity().id(), region.offset, region.size])
            }
            Self::Value(bytes) => key.extend(bytes.chunks(8).map(word)),
            Self::Texture(view) => key.extend(view.key()),
            Self::Sampler(sampler) => key.push(sampler.identity.id()),
            Self::Scene(scene) => key.push(scene.identity().id()),
        }
    }
}

impl<'a> Arguments<'a> {
    /// Binds a buffer, texture or sampler.
    pub fn resource(&mut self, set: u32, binding: u32, resource: &'a impl Bindable) {
        self.array(set, binding, &[resource]);
    }

    /// Binds an array of textures or samplers.
    pub fn array(&mut self, set: u32, binding: u32, resources: &[&'a impl Bindable]) {
        for (element, resource) in resources.iter().enumerate() {
            let slot = Slot { set, binding, element };
            self.resources.push(Argument { slot, resource: resource.erase() });
        }
    }

    /// Binds a uniform buffer that holds these bytes.
    pub fn value(&mut self, set: u32, binding: u32, bytes: Vec<u8>) {
        let slot = Slot { set, binding, element: 0 };
        self.resources.push(Argument { slot, resource: Resource::Value(bytes) });
    }

    /// Binds a whole group.
    pub fn block<L>(&mut self, set: u32, block: &'a Block<L>) {
        self.blocks.push((set, block.built()));
    }

    /// Gives one stage's push constants.
    pub fn push_constants(&mut self, bytes: Vec<u8>) {
        self.push_constants.push(bytes);
    }
}

/// Lays out fields, each given by its offset and bytes, in `size` bytes.
pub fn pack(size: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    for &(offset, field) in fields {
        // A Rust struct's final padding may reach past the shader's.
        let len = field.len().min(size - offset);
        bytes[offset..offset + len].copy_from_slice(&field[..len]);
    }
    bytes
}

/// A type that a field of `Bindings` can refer to.
pub trait Bindable {
    fn erase(&self) -> Resource<'_>;
}

impl<T> Bindable for Buffer<T> {
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<T: bytemuck::Pod> Bindable for Uniform<T> {
    fn erase(&self) -> Resource<'_> {
        self.as_buffer().erase()
    }
}

impl<H> Bindable for TailBuffer<H> {
    fn erase(&self) -> Resource<'_> {
        Resource::Buffer(self.region())
    }
}

impl<D, S> Bindable for Texture<D, S> {
    fn erase(&self) -> Resource<'_> {
        Resource::Texture(self.untyped())
    }
}

impl Bindable for AccelerationStructure {
    fn erase(&self) -> Resource<'_> {
        Resource::Scene(self)
    }
}

impl Bindable for Sampler {
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}

impl Bindable for ComparisonSampler {
    fn erase(&self) -> Resource<'_> {
        Resource::Sampler(&self.0)
    }
}
