//! What a shader must be told to know the exact lengths of its buffers.

use super::arguments::{Arguments, Resource};
use crate::gpu::Error;
use crate::gpu::code::Code;
use crate::table::PaddingConstant;

/// The buffers that are empty or end within a word, and whose length some stage asks for. Each value needs a
/// pipeline of its own, but the list is nearly always empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Paddings(Vec<Padding>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Padding {
    set: u32,
    binding: u32,
    /// The bytes that are bound, but are not the buffer's.
    bytes: u32,
}

impl Paddings {
    pub fn new<'a>(stages: impl IntoIterator<Item = &'a Code>, arguments: &Arguments<'_>) -> Self {
        let constants = stages.into_iter().flat_map(|stage| stage.padding_constants.iter());
        let all = constants.map(|&PaddingConstant { set, binding, .. }| Padding {
            set,
            binding,
            bytes: padding(arguments, set, binding),
        });
        Self(all.filter(|padding| padding.bytes > 0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ids and values of one stage's constants.
    pub fn values(&self, code: &Code) -> impl Iterator<Item = (u32, f64)> {
        code.padding_constants.iter().filter_map(|constant| {
            let place = (constant.set, constant.binding);
            let padding = self.0.iter().find(|padding| (padding.set, padding.binding) == place)?;
            Some((constant.id, padding.bytes.into()))
        })
    }

    /// The error for a pipeline that the user made, whose constants are settled.
    pub fn refusal(code: &Code) -> Error {
        let problem = "asks for the length of a buffer that is empty or ends within a word, which a \
                       wrapped wgpu pipeline cannot be told; give the buffer whole words";
        Error::incompatible(code.named(), problem)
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
