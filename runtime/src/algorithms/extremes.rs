//! The least and the greatest element, and where each is.

use super::job::Plan;
use super::scratch::Scratch;
use super::shaders::spans::Order;
use super::{Items, Number, evaluate};
use crate::gpu::{Batch, Buffer, Error};

crate::shader! {
    #[specialize(best_of_spans = reduce<Candidate, Better>)]
    mod kernels {
        use crate::algorithms::shaders::{operators, spans};

        struct Candidate { uint key; uint index; uint bits; }

        /// The lowest key wins, and then the lowest index.
        struct Better : IOperator<Candidate> {
            static Candidate identity() { return Candidate(0xffffffff, 0xffffffff, 0); }
            static Candidate combine(Candidate left, Candidate right) {
                bool wins = right.key < left.key || (right.key == left.key && right.index < left.index);
                return wins ? right : left;
            }
            override static bool commutes() { return true; }
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void findExtreme(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex,
            StructuredBuffer<uint> items, RWStructuredBuffer<Candidate> totals, ConstantBuffer<uint> count,
            uniform Job job, uniform Order order)
        {
            Span span = job.span(group.x, count);
            Candidate best = Better.identity();
            for (uint at = span.start + lane; at < span.end; at += THREADS) {
                uint bits = items[at];
                best = Better.combine(best, Candidate(order.key(bits), at, bits));
            }
            Candidate total;
            scanGroup<Candidate, Better>(best, lane, total);
            if (lane == 0) totals[group.x] = total;
        }
    }
}

use kernels::Candidate;

/// The least element, or `None` if there is no element.
pub fn min<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<Option<T>, Error> {
    Ok(first(items.into(), Order::ascending::<T>())?.map(|found| bytemuck::cast(found.bits)))
}

/// The greatest element, or `None` if there is no element.
pub fn max<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<Option<T>, Error> {
    let order = Order::ascending::<T>().reversed();
    Ok(first(items.into(), order)?.map(|found| bytemuck::cast(found.bits)))
}

/// The lowest index of the least element, or `None` if there is no element.
pub fn argmin<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<Option<usize>, Error> {
    Ok(first(items.into(), Order::ascending::<T>())?.map(|found| found.index as usize))
}

/// The lowest index of the greatest element, or `None` if there is no element.
pub fn argmax<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<Option<usize>, Error> {
    let order = Order::ascending::<T>().reversed();
    Ok(first(items.into(), order)?.map(|found| found.index as usize))
}

/// The element that comes first in an order.
fn first<T: Number>(items: Items<'_, T>, order: Order) -> Result<Option<Candidate>, Error> {
    let found: Candidate = evaluate(items.context(), |batch, result| {
        let best = batch.find_first(items, order)?;
        batch.copy(&best.slice(..1)?, result)
    })?;
    Ok(if found.index == u32::MAX { None } else { Some(found) })
}

/// The words of a [`Candidate`] that a batch copies out.
const INDEX: usize = std::mem::offset_of!(Candidate, index) / 4;
const BITS: usize = std::mem::offset_of!(Candidate, bits) / 4;

impl Batch {
    /// Records a [`min`] into a buffer of one element, which gets 0 if there is no element.
    pub fn min<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        result: &Buffer<T>,
    ) -> Result<(), Error> {
        self.copy_of_first(items.into(), Order::ascending::<T>(), BITS, &result.cast()?)
    }

    /// Records a [`max`] into a buffer of one element, which gets 0 if there is no element.
    pub fn max<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        result: &Buffer<T>,
    ) -> Result<(), Error> {
        self.copy_of_first(items.into(), Order::ascending::<T>().reversed(), BITS, &result.cast()?)
    }

    /// Records an [`argmin`] into a buffer of one element, which gets `u32::MAX` for `None`.
    pub fn argmin<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        index: &Buffer<u32>,
    ) -> Result<(), Error> {
        self.copy_of_first(items.into(), Order::ascending::<T>(), INDEX, index)
    }

    /// Records an [`argmax`] into a buffer of one element, which gets `u32::MAX` for `None`.
    pub fn argmax<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        index: &Buffer<u32>,
    ) -> Result<(), Error> {
        self.copy_of_first(items.into(), Order::ascending::<T>().reversed(), INDEX, index)
    }

    fn copy_of_first<T: Number>(
        &mut self,
        items: Items<'_, T>,
        order: Order,
        word: usize,
        result: &Buffer<u32>,
    ) -> Result<(), Error> {
        let best = self.find_first(items, order)?;
        self.copy(&best.cast::<u32>()?.slice(word..=word)?, result)
    }

    fn find_first<T: Number>(
        &mut self,
        items: Items<'_, T>,
        order: Order,
    ) -> Result<Scratch<Candidate>, Error> {
        let (ctx, plan) = (&self.context().clone(), Plan::new(self, items)?);
        let totals = Scratch::new(ctx, plan.job.groups as usize)?;
        let bindings = kernels::find_extreme::Bindings {
            items: &items.buffer.cast()?,
            totals: &totals,
            count: &plan.count,
            job: plan.job,
            order,
        };
        self.dispatch_groups(&kernels::find_extreme::pipeline(ctx)?, &bindings, plan.grid())?;
        self.combine_totals(&kernels::best_of_spans::pipeline(ctx)?, &plan, totals)
    }
}
