//! Tells whether a dispatch has the resources of an earlier one.

use std::sync::Arc;

use super::Bind;
use super::arguments::{Key, NO_KEY, Resource, Slot};
use super::block::BuiltBlock;
use super::sink::Sink;
use super::values::Values;
use crate::gpu::Error;
use crate::gpu::relocate::Origin;
use crate::table::{EntryPoint, Stages};

/// The key of each resource and block of a dispatch, in the order in which they are given.
#[derive(Default)]
pub(crate) struct Signature(Vec<Key>);

impl Signature {
    /// The signature of what `bindings` gives to the entry point with this table.
    #[cold]
    pub fn of<S>(table: &'static EntryPoint, bindings: &impl Bind<S>) -> Self {
        let mut keys = Vec::new();
        visit(table, bindings, &mut Values::default(), |key| keys.push(key));
        Self(keys)
    }

    /// Whether `bindings` has this signature. It also replaces `values` by those of `bindings`.
    #[inline(always)]
    pub fn matches<S>(
        &self,
        table: &'static EntryPoint,
        bindings: &impl Bind<S>,
        values: &mut Values,
    ) -> bool {
        let (mut count, mut is_same) = (0, true);
        values.clear();
        visit(table, bindings, values, |[id, offset, size]| {
            // Comparing whole arrays would put the key in memory first.
            is_same &= matches!(self.0.get(count), Some(known) if known[0] == id && known[1] == offset && known[2] == size);
            count += 1;
        });
        is_same && count == self.0.len()
    }
}

#[inline(always)]
fn visit<S>(
    table: &'static EntryPoint,
    bindings: &impl Bind<S>,
    values: &mut Values,
    on_key: impl FnMut(Key),
) {
    bindings.bind(&mut Visitor { table, values, on_key });
}

struct Visitor<'v, F> {
    table: &'static EntryPoint,
    values: &'v mut Values,
    on_key: F,
}

impl<'a, F: FnMut(Key)> Sink<'a> for Visitor<'_, F> {
    fn tables(&self) -> &[&'static EntryPoint] {
        std::slice::from_ref(&self.table)
    }

    #[inline(always)]
    fn add_resource(&mut self, _: Slot, resource: Resource<'a>) {
        (self.on_key)(resource.key());
    }

    #[inline(always)]
    fn add_block(&mut self, _: u32, block: &'a Arc<BuiltBlock>) {
        (self.on_key)([block.id, 0, 0]);
    }

    #[inline(always)]
    fn add_values(&mut self, stage: Stages, origin: Origin, bytes: &[u8]) {
        self.values.push(stage, origin, bytes);
    }

    /// No earlier dispatch has this key, so the slower path reports the error.
    fn fail(&mut self, _: Error) {
        (self.on_key)(NO_KEY);
    }
}
