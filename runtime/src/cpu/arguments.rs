//! The resources of a dispatch or a block, kept until they are used.

use inslang_vm::format::Slot;
use inslang_vm::run::{Bound, Sampler};

use super::{Image, Memory, wrapped};
use crate::Error;
use crate::gpu::{Arguments, Resource};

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
    /// Takes arguments that have been checked.
    pub fn new(arguments: &Arguments<'_>) -> Result<Self, Error> {
        let push_constant = arguments.push_constants.last().cloned().unwrap_or_default();
        let mut held = Vec::new();
        for argument in &arguments.resources {
            let slot = Slot { set: argument.slot.set, binding: argument.slot.binding };
            let next = match argument.resource {
                Resource::Buffer(region) => Held::Buffer(Memory::of(region)?),
                Resource::Value(ref bytes) => Held::Buffer(Memory::new(bytes.len(), bytes)),
                Resource::Texture(view) => Held::Textures(Vec::from_iter(view.on_cpu())),
                Resource::Scene(_) => return Err(wrapped("an acceleration structure")),
                Resource::Sampler(sampler) => {
                    Held::Samplers(vec![sampler.on_cpu.ok_or_else(|| wrapped("a sampler"))?])
                }
            };
            // The elements of an array come in order.
            match (held.last_mut().filter(|_| argument.slot.element > 0), next) {
                (Some((_, Held::Textures(all))), Held::Textures(more)) => all.extend(more),
                (Some((_, Held::Samplers(all))), Held::Samplers(more)) => all.extend(more),
                (_, next) => held.push((slot, next)),
            }
        }
        for (_, block) in &arguments.blocks {
            let members = block.on_cpu.as_ref().ok_or_else(|| wrapped(block.what))?;
            held.extend_from_slice(&members.held);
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
