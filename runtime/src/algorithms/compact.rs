//! Stream compaction: count what each span keeps, scan the counts, and move the elements.

use bytemuck::Pod;

use super::job::Plan;
use super::scratch::Scratch;
use super::shaders::sums;
use super::{Items, evaluate, words_in};
use crate::gpu::{Batch, Buffer, Error};

crate::shader! {
    mod kernels {
        use crate::algorithms::shaders::{operators, spans};

        StructuredBuffer<uint> items;
        StructuredBuffer<uint> keep;
        RWStructuredBuffer<uint> kept;
        /// For each group, how many elements it keeps, and later where the first of them goes.
        RWStructuredBuffer<uint> offsets;
        ConstantBuffer<uint> count;

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void countKept(uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job) {
            Span span = job.span(group.x, count);
            uint own = 0;
            for (uint at = span.start + lane; at < span.end; at += THREADS) own += uint(keep[at] != 0);
            uint total;
            scanGroup<uint, Add<uint>>(own, lane, total);
            if (lane == 0) offsets[group.x] = total;
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void moveKept(uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform uint words) {
            Span span = job.span(group.x, count);
            uint offset = offsets[group.x];
            for (uint tile = span.start; tile < span.end; tile += TILE) {
                Span run = span.run(tile, lane);
                uint mask = 0;
                for (uint at = run.start; at < run.end; at++) mask |= uint(keep[at] != 0) << (at - run.start);
                uint total;
                uint target = offset + scanGroup<uint, Add<uint>>(countbits(mask), lane, total);
                for (; mask != 0; mask &= mask - 1) {
                    uint source = run.start + firstbitlow(mask);
                    for (uint word = 0; word < words; word++)
                        kept[target * words + word] = items[source * words + word];
                    target++;
                }
                offset += total;
            }
        }
    }
}

/// The elements whose number in `keep` is not 0, in their order.
///
/// The result is a slice of a new buffer that is as long as the input.
pub fn compact<'a, T: Pod>(
    items: impl Into<Items<'a, T>>,
    keep: &Buffer<u32>,
) -> Result<Buffer<T>, Error> {
    let items = items.into();
    let kept = items.context().buffer_zeroed(items.buffer.len())?;
    let count = evaluate(items.context(), |batch, count| batch.compact(items, keep, &kept, count))?;
    kept.slice(..count as usize)
}

impl Batch {
    /// Records a [`compact`] to the start of `kept`, and their number into a buffer of one element.
    /// `keep` and `kept` must be at least as long as the buffer of the items.
    pub fn compact<'a, T: Pod>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        keep: &Buffer<u32>,
        kept: &Buffer<T>,
        count: &Buffer<u32>,
    ) -> Result<(), Error> {
        let (items, words) = (items.into(), words_in::<T>("a compaction")?);
        let ctx = &self.context().clone();
        keep.region().check_holds("`keep` of a compaction", 4 * items.buffer.len() as u64)?;
        kept.region().check_holds("`kept` of a compaction", items.buffer.region().size)?;
        // The count is written last, and a command that fails must change nothing.
        count.region().check_filled_by(4)?;
        count.region().check_writable(ctx)?;

        let plan = Plan::new(self, items)?;
        // The exclusive scan leaves the sum of all counts in one more element.
        let groups = plan.job.groups as usize;
        let offsets = Scratch::new(ctx, groups + 1)?;
        let bindings = kernels::Bindings {
            items: &items.buffer.cast()?,
            keep,
            kept: &kept.cast()?,
            offsets: &offsets,
            count: &plan.count,
            job: plan.job,
            words,
        };
        self.dispatch_groups(&kernels::count_kept::pipeline(ctx)?, &bindings, plan.grid())?;
        self.scan_totals(
            &sums::prefix_sum::pipeline::<u32>(ctx)?,
            &plan,
            &offsets,
            groups as u32 + 1,
        )?;
        self.dispatch_groups(&kernels::move_kept::pipeline(ctx)?, &bindings, plan.grid())?;
        self.copy(&offsets.slice(groups..=groups)?, count)
    }
}
