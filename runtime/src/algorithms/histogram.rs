//! Histograms with bins of equal width.
//!
//! The host works out where each bin starts. The kernel guesses a bin with floats and checks the
//! guess against those edges, so every device counts alike however it rounds.

use std::ops::Range;

use super::job::Plan;
use super::scratch::Scratch;
use super::shaders::spans::Order;
use super::{Items, Number, submit};
use crate::gpu::{Batch, Buffer, Error};

crate::shader! {
    mod kernels {
        use crate::algorithms::shaders::spans;

        /// Up to so many bins are first counted in group memory, where atomics are cheaper.
        static const uint LOCAL_BINS = 2048;
        static const uint NEGATIVE_ZERO = 0x80000000;

        struct Scale { Order order; bool isFloat; float start; float binsPerUnit; uint bins; }

        StructuredBuffer<uint> items;
        /// The key at which each bin starts, and that at which the last one ends.
        StructuredBuffer<uint> edges;
        RWStructuredBuffer<uint> counts;
        ConstantBuffer<uint> count;
        groupshared uint local[LOCAL_BINS];

        /// The bin of a key that lies in one, by bisection if the guess is wrong.
        uint binOf(uint key, float guess, uint bins) {
            uint bin = min(uint(guess), bins - 1);
            if (edges[bin] <= key && key < edges[bin + 1]) return bin;
            uint low = 0;
            uint high = bins;
            while (high - low > 1) {
                uint middle = (low + high) / 2;
                if (edges[middle] <= key) low = middle; else high = middle;
            }
            return low;
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void countBins(uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform Scale scale) {
            uint localBins = scale.bins <= LOCAL_BINS ? scale.bins : 0;
            for (uint bin = lane; bin < localBins; bin += THREADS) local[bin] = 0;
            GroupMemoryBarrierWithGroupSync();

            Span span = job.span(group.x, count);
            uint first = edges[0];
            uint end = edges[scale.bins];
            for (uint at = span.start + lane; at < span.end; at += THREADS) {
                uint bits = items[at];
                if (scale.isFloat && bits == NEGATIVE_ZERO) bits = 0;
                uint key = scale.order.key(bits);
                if (key < first || key >= end) continue;
                float distance = scale.isFloat ? asfloat(bits) - scale.start : float(key - first);
                uint bin = binOf(key, distance * scale.binsPerUnit, scale.bins);
                if (localBins > 0) InterlockedAdd(local[bin], 1); else InterlockedAdd(counts[bin], 1);
            }

            GroupMemoryBarrierWithGroupSync();
            for (uint bin = lane; bin < localBins; bin += THREADS)
                if (local[bin] != 0) InterlockedAdd(counts[bin], local[bin]);
        }
    }
}

const WHAT: &str = "a histogram";

/// Cuts `range` into bins of equal width, and counts the elements in each. A bin holds its start
/// and not its end. Elements outside the range, and NaNs, are in no bin.
pub fn histogram<'a, T: Number>(
    items: impl Into<Items<'a, T>>,
    range: Range<T>,
    bins: usize,
) -> Result<Vec<u32>, Error> {
    let items = items.into();
    let counts = items.context().buffer_zeroed(bins)?;
    submit(items.context(), |batch| batch.histogram(items, range, &counts))?;
    counts.read()
}

impl Batch {
    /// Records a [`histogram`] with a bin for each element of `counts`, which it replaces.
    pub fn histogram<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        range: Range<T>,
        counts: &Buffer<u32>,
    ) -> Result<(), Error> {
        let (items, ctx, bins) = (items.into(), &self.context().clone(), counts.len());
        let (start, end) = (range.start.to_f64(), range.end.to_f64());
        if !(start < end && start.is_finite() && end.is_finite()) {
            let problem = format!("needs a finite range that is not empty, but has {range:?}");
            return Err(Error::incompatible(WHAT, problem));
        }
        if bins == 0 {
            return Err(Error::incompatible(WHAT, "needs at least one bin"));
        }

        let (plan, order) = (Plan::new(self, items)?, Order::ascending::<T>());
        let inner = (0..bins).map(|bin| start + (end - start) * bin as f64 / bins as f64);
        // Adding zero turns -0.0 into 0.0, as the kernel does with the elements.
        let key = |edge| order.key(bytemuck::cast(T::ceiling(T::ceiling(edge).to_f64() + 0.0)));
        let edges = Scratch::new(ctx, bins + 1)?;
        self.write(&edges, &Vec::from_iter(inner.chain([end]).map(key)))?;

        // The user's buffer changes only by the last command, so a failure leaves it alone.
        let new_counts = Scratch::new(ctx, bins)?;
        self.clear(&new_counts)?;
        let bins_per_unit = (bins as f64 / (end - start)) as f32;
        let bindings = kernels::Bindings {
            items: &items.buffer.cast()?,
            edges: &edges,
            counts: &new_counts,
            count: &plan.count,
            job: plan.job,
            scale: kernels::Scale::new(
                order,
                T::IS_FLOAT,
                start as f32,
                bins_per_unit,
                bins as u32,
            ),
        };
        self.dispatch_groups(&kernels::count_bins::pipeline(ctx)?, &bindings, plan.grid())?;
        self.copy(&new_counts, counts)
    }
}
