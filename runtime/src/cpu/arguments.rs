//! The resources of a dispatch or a block, kept until they are used.

use inslang_vm::format::Slot;
use inslang_vm::run::{Bound, Sampler};

use super::memory::Memory;
use super::texture::{self, Image};
use super::{own_data, wrapped};
use crate::gpu::Error;
use crate::gpu::bind::arguments::{Arguments, Resource};
use crate::gpu::relocate::{Location, Origin};

#[derive(Clone, Default)]
pub struct Resources {
    held: Vec<(Slot, Held)>,
    pub(super) push_constant: Vec<u8>,
}

#[derive(Clone)]
enum Held {
    Buffer(Memory),
    Textures(Vec<Image>),
    Samplers(Vec<Sampler>),
}

impl Resources {
    /// The resources of arguments that have been checked.
    pub fn new(arguments: &Arguments<'_>) -> Result<Self, Error> {
        let (mut held, mut push_constant) = (Vec::new(), Vec::new());
        for (origin, bytes) in arguments.values.iter() {
            match origin {
                Origin::PushConstants => push_constant = bytes.to_vec(),
                Origin::Binding(Location { set, binding }) => {
                    held.push((
                        Slot { set, binding },
                        Held::Buffer(Memory::new(bytes.len(), bytes)),
                    ));
                }
            }
        }
        for argument in &arguments.resources {
            let slot = Slot { set: argument.slot.set, binding: argument.slot.binding };
            let next = match argument.resource {
                Resource::Buffer(region) => Held::Buffer(Memory::of(region)?),
                Resource::Values { .. } => unreachable!("the interpreter has no ring"),
                Resource::Texture(view) => Held::Textures(vec![Image::of(view)?]),
                Resource::Scene(_) => return Err(wrapped("an acceleration structure")),
                Resource::Sampler(sampler) => {
                    let descriptor =
                        sampler.descriptor.as_ref().ok_or_else(|| wrapped("a sampler"))?;
                    Held::Samplers(vec![texture::sampler(descriptor)])
                }
            };
            // The elements of an array come in order.
            let array = if argument.slot.element > 0 { held.last_mut() } else { None };
            match (array, next) {
                (Some((_, Held::Textures(all))), Held::Textures(more)) => all.extend(more),
                (Some((_, Held::Samplers(all))), Held::Samplers(more)) => all.extend(more),
                (_, next) => held.push((slot, next)),
            }
        }
        for &(set, block) in &arguments.blocks {
            let members: &Self = own_data(&block.backend_data, block.what)?;
            // An importer may have the block in another set than its library does.
            let moved = members.held.iter().map(|(slot, own)| (Slot { set, ..*slot }, own.clone()));
            held.extend(moved);
        }
        Ok(Self { held, push_constant })
    }

    pub(super) fn bindings(&self) -> Vec<(Slot, Bound<'_>)> {
        let bindings = self.held.iter().map(|(slot, held)| match held {
            Held::Buffer(memory) => (*slot, memory.bound()),
            Held::Textures(all) => (*slot, Bound::Textures(all.iter().map(Image::view).collect())),
            Held::Samplers(all) => (*slot, Bound::Samplers(all.clone())),
        });
        bindings.collect()
    }
}
