//! How the elements of an algorithm are shared out among groups.
//!
//! The host knows only the buffer's length, and picks the number of groups from that. Each group
//! takes one contiguous span, which it works out on the device from the real count.

use bytemuck::Pod;

use super::Items;
use super::scratch::Scratch;
use super::shaders::spans::{self, Job, ScanStep};
use crate::gpu::bind::Sink;
use crate::gpu::{Batch, Bind, Buffer, ComputePipeline, ComputeShader, Error, Uniform};
use crate::table::{BindingKind, Stage};

/// So many groups fill a large GPU. More would only spend more time in their barriers.
const MOST_GROUPS: u32 = 512;

/// What every kernel of one algorithm is told about its input.
pub(super) struct Plan {
    pub job: Job,
    /// A copy of the count on the device. It comes first, so that it is dropped before its memory.
    pub count: Uniform<u32>,
    _memory: Scratch<[u32; 4]>,
}

impl Plan {
    pub fn new<T: Pod>(batch: &mut Batch, items: Items<'_, T>) -> Result<Self, Error> {
        let (ctx, region) = (batch.context(), items.buffer.region());
        let limit = ctx.limits().max_storage_buffer_binding_size.min(u32::MAX.into());
        Error::check_limit(region.named(), "max_storage_buffer_binding_size", region.size, limit)?;

        let memory = Scratch::new(ctx, 1)?;
        let count = memory.cast::<u32>()?.slice(..1)?;
        // A copy can start at any word, and lets the algorithm overwrite the original.
        if let Some(source) = items.count {
            source.region().check_holds("the count of `counted_by`", 4)?;
            batch.copy(&source.slice(..1)?, &count)?;
        }
        let capacity = items.buffer.len() as u32;
        let groups = capacity.div_ceil(spans::TILE).clamp(1, MOST_GROUPS);
        let job = Job::new(capacity, items.count.is_some(), groups, ScanStep::TOTALS);
        Ok(Self { job, count: Uniform::from_buffer(count)?, _memory: memory })
    }

    pub fn grid(&self) -> [u32; 3] {
        [self.job.groups, 1, 1]
    }
}

impl Job {
    /// One group for this many elements, such as the partial results of another job.
    pub(super) fn single(len: u32) -> Self {
        Self::new(len, false, 1, ScanStep::EXCLUSIVE)
    }
}

/// The arguments of `operators::reduce` or `operators::scan`. A user's instance has a `Bindings`
/// that this crate cannot name, so these find their places through its table.
pub(super) struct Operands<'a, T> {
    pub items: &'a Buffer<T>,
    pub totals: &'a Buffer<T>,
    pub count: &'a Uniform<u32>,
    pub job: Job,
}

impl<T: Pod> Operands<'_, T> {
    pub fn dispatch<S: ComputeShader>(
        &self,
        batch: &mut Batch,
        kernel: &ComputePipeline<S>,
    ) -> Result<(), Error> {
        batch.dispatch_groups(kernel, self, [self.job.groups, 1, 1])
    }
}

impl<T: Pod, S: ComputeShader> Bind<S> for Operands<'_, T> {
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        let table = sink.tables()[0];
        let [items, totals, count] = table.bindings else { unreachable!("the table was checked") };
        sink.resource(items.set, items.binding, self.items);
        sink.resource(totals.set, totals.binding, self.totals);
        sink.resource(count.set, count.binding, self.count);
        sink.push_constants(table.stage.mask().vulkan(), bytemuck::bytes_of(&self.job));
    }
}

/// The generic entry points of `operators`.
#[derive(Clone, Copy)]
pub(super) enum Generic {
    Reduce,
    Scan,
}

impl Generic {
    /// Fails unless `S` is an instance of this entry point, for a type as large as `T`.
    pub fn check<S: ComputeShader, T>(self) -> Result<(), Error> {
        let (name, writes_items) = match self {
            Self::Reduce => ("reduce", false),
            Self::Scan => ("scan", true),
        };
        let (table, stride) = (S::ENTRY_POINT, size_of::<T>() as u64);
        let element_size = match (table.bindings, table.stage) {
            ([items, totals, count], Stage::Compute(workgroup))
                if [items.name, totals.name, count.name] == ["items", "totals", "count"]
                    && workgroup.size == [spans::THREADS, 1, 1]
                    && let BindingKind::Storage { min_size, writable } = items.kind
                    && writable == writes_items =>
            {
                min_size
            }
            _ => {
                let problem = format!(
                    "must be an instance of `operators`' `{name}`, whose operator uses no resource"
                );
                return Err(Error::incompatible(table.named(), problem));
            }
        };
        // A table has the size in whole words.
        if element_size != stride.next_multiple_of(4) {
            let problem = format!(
                "has elements of {element_size} bytes, but is given elements of {stride} bytes"
            );
            return Err(Error::incompatible(table.named(), problem));
        }
        Ok(())
    }
}
