//! What a shader must be told to know the exact lengths of its buffers.

use super::arguments::{Arguments, Resource};
use crate::gpu::Error;
use crate::table::{EntryPoint, PaddingConstant};

/// The set, binding and bytes of padding of each buffer that ends within a word, and whose length
/// some stage asks for. Each value needs a pipeline of its own, but it is nearly always empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Paddings(Vec<(u32, u32, u32)>);

impl Paddings {
    pub fn new(stages: &[&EntryPoint], arguments: &Arguments<'_>) -> Self {
        let constants = stages.iter().flat_map(|stage| stage.padding_constants);
        let all = constants.map(|&PaddingConstant { set, binding, .. }| {
            (set, binding, padding(arguments, set, binding))
        });
        Self(all.filter(|&(.., bytes)| bytes > 0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ids and values of one stage's constants.
    pub fn values(&self, entry: &EntryPoint) -> impl Iterator<Item = (u32, f64)> {
        entry.padding_constants.iter().filter_map(|constant| {
            let place = (constant.set, constant.binding);
            let &(.., bytes) = self.0.iter().find(|&&(set, binding, _)| (set, binding) == place)?;
            Some((constant.id, bytes.into()))
        })
    }

    /// The error for a pipeline that the user made, whose constants are settled.
    pub fn refusal(entry: &EntryPoint) -> Error {
        let problem = "asks for the length of a buffer that ends within a word, which a wrapped \
                       wgpu pipeline cannot be told; give the buffer a multiple of 4 bytes";
        Error::incompatible(entry.named(), problem)
    }
}

fn padding(arguments: &Arguments<'_>, set: u32, binding: u32) -> u32 {
    if let Some((_, block)) = arguments.blocks.iter().find(|&&(block_set, _)| block_set == set) {
        return block.padding(binding);
    }
    let mut resources = arguments.resources.iter();
    let found =
        resources.find(|argument| (argument.slot.set, argument.slot.binding) == (set, binding));
    match found.map(|argument| &argument.resource) {
        Some(Resource::Buffer(region)) => region.padding(),
        _ => 0,
    }
}
