//! What generated code hands the fields of a `Bindings` struct to.

use std::sync::Arc;

use super::arguments::{Bindable, Resource, Slot};
use super::block::{Block, BuiltBlock};
use crate::gpu::error::Named;
use crate::gpu::relocate::{Location, Origin};
use crate::gpu::{Array, Error};
use crate::table::{EntryPoint, Stages};

/// Takes the resources and values of one dispatch or draw, stage by stage.
///
/// The calls for a stage follow the order of its table's bindings, and push constants come last.
/// A pipeline's `Plan` relies on that.
pub trait Sink<'a> {
    /// The tables of the pipeline's stages.
    fn tables(&self) -> &[&'static EntryPoint];

    /// Takes one resource, or one element of an array of them.
    fn add_resource(&mut self, slot: Slot, resource: Resource<'a>);

    /// Takes a block, for the set that the stage's table has it in.
    fn add_block(&mut self, set: u32, block: &'a Arc<BuiltBlock>);

    /// Takes the plain values that a stage has in one place.
    fn add_values(&mut self, stage: Stages, origin: Origin, bytes: &[u8]);

    /// Learns that the command cannot be recorded.
    fn fail(&mut self, error: Error);

    /// Binds a buffer, texture or sampler.
    #[inline(always)]
    fn resource(&mut self, set: u32, binding: u32, resource: &'a impl Bindable) {
        self.add_resource(Slot { set, binding, element: 0 }, resource.erase());
    }

    /// Binds an array of buffers, textures or samplers.
    fn array(&mut self, set: u32, binding: u32, resources: &[&'a impl Bindable]) {
        for (element, resource) in resources.iter().enumerate() {
            self.add_resource(Slot { set, binding, element }, resource.erase());
        }
    }

    /// Binds an array that has `len` places. The last resource fills those that are left over.
    fn slice(
        &mut self,
        set: u32,
        binding: u32,
        name: &'static str,
        len: usize,
        resources: &[&'a impl Bindable],
    ) {
        let (Some(last), true) = (resources.last(), resources.len() <= len) else {
            let problem = format!(
                "takes 1 to {len} resources, but {} were given; `#[array_len]` sets another length",
                resources.len()
            );
            return self.fail(Error::incompatible(Named("binding", Some(name)), problem));
        };
        for element in 0..len {
            let resource = resources.get(element).unwrap_or(last);
            self.add_resource(Slot { set, binding, element }, resource.erase());
        }
    }

    /// Binds the counts and strides of a shaped array.
    #[inline(always)]
    fn shape<T, const AXES: usize>(&mut self, set: u32, binding: u32, array: &'a Array<T, AXES>) {
        self.resource(set, binding, array.bindings().1);
    }

    /// Binds a whole group.
    #[inline(always)]
    fn block<L>(&mut self, set: u32, block: &'a Block<L>) {
        self.add_block(set, block.built());
    }

    /// Gives the contents of a binding that [holds values](crate::table::Binding::holds_values), to
    /// the stage with this `VkShaderStageFlags`.
    #[inline(always)]
    fn values(&mut self, stage: u32, set: u32, binding: u32, bytes: &[u8]) {
        let origin = Origin::Binding(Location { set, binding });
        self.add_values(Stages::from_vulkan(stage), origin, bytes);
    }

    /// Gives one stage's push constants.
    #[inline(always)]
    fn push_constants(&mut self, stage: u32, bytes: &[u8]) {
        self.add_values(Stages::from_vulkan(stage), Origin::PushConstants, bytes);
    }

    /// The index of the permutation that a stage runs.
    #[inline]
    fn permutation(&self, stage: u32) -> u32 {
        table_of(self.tables(), stage).permutation.map_or(0, |permutation| permutation.index)
    }

    /// Learns that a field is `None`, though the stage's permutation uses it.
    #[inline]
    fn missing(&mut self, stage: u32, field: &'static str) {
        let table = table_of(self.tables(), stage);
        self.fail(table.lacks(Named("binding", Some(field))));
    }
}

#[inline]
fn table_of(tables: &[&'static EntryPoint], stage: u32) -> &'static EntryPoint {
    let found = tables.iter().find(|table| table.stage.mask().vulkan() == stage);
    found.expect("generated code binds only the stages of the pipeline")
}

impl EntryPoint {
    /// The error for a binding or vertex buffer that is `None`, though this entry point uses it.
    #[cold]
    pub(crate) fn lacks(&self, what: Named<'_>) -> Error {
        let label = self.permutation.map_or("", |permutation| permutation.label);
        let problem = format!("is `None`, but {} uses it in the permutation {label}", self.named());
        Error::incompatible(what, problem)
    }
}
