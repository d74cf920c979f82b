//! The bindings of a draw, in a form that owns them.

use std::sync::Arc;

use super::arguments::{Resource, Slot};
use super::block::{BuiltBlock, Held};
use super::sink::Sink;
use crate::gpu::Error;
use crate::gpu::relocate::Origin;
use crate::table::{EntryPoint, Stages};

/// The calls that a generated `bind` has made, to be made again.
pub(crate) struct Calls {
    tables: Vec<&'static EntryPoint>,
    calls: Vec<Call>,
}

enum Call {
    Resource(Slot, Held),
    Block(u32, Arc<BuiltBlock>),
    Values(Stages, Origin, Vec<u8>),
    Fail(Error),
}

impl Calls {
    pub fn new(tables: &[&'static EntryPoint]) -> Self {
        Self { tables: tables.into(), calls: Vec::new() }
    }

    pub fn repeat<'a>(&'a self, sink: &mut impl Sink<'a>) {
        for (ours, theirs) in self.tables.iter().zip(sink.tables()) {
            if let (Some(ours), Some(theirs)) = (ours.permutation, theirs.permutation)
                && ours.index != theirs.index
            {
                let (ours, theirs) = (ours.label, theirs.label);
                let problem = format!("are for the permutation {ours}, not for {theirs}");
                return sink.fail(Error::incompatible("the prepared bindings", problem));
            }
        }
        for call in &self.calls {
            match call {
                Call::Resource(slot, held) => sink.add_resource(*slot, held.resource()),
                Call::Block(set, block) => sink.add_block(*set, block),
                Call::Values(stage, origin, bytes) => sink.add_values(*stage, *origin, bytes),
                Call::Fail(error) => sink.fail(error.clone()),
            }
        }
    }
}

impl<'a> Sink<'a> for Calls {
    fn tables(&self) -> &[&'static EntryPoint] {
        &self.tables
    }

    fn add_resource(&mut self, slot: Slot, resource: Resource<'a>) {
        self.calls.push(Call::Resource(slot, Held::new(&resource)));
    }

    fn add_block(&mut self, set: u32, block: &'a Arc<BuiltBlock>) {
        self.calls.push(Call::Block(set, block.clone()));
    }

    fn add_values(&mut self, stage: Stages, origin: Origin, bytes: &[u8]) {
        self.calls.push(Call::Values(stage, origin, bytes.into()));
    }

    fn fail(&mut self, error: Error) {
        self.calls.push(Call::Fail(error));
    }
}
