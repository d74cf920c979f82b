//! Reductions: each group combines its span, and then one group combines their totals.

use bytemuck::Pod;

use super::job::{Generic, Operands, Plan};
use super::scratch::Scratch;
use super::shaders::spans::Job;
use super::shaders::sums;
use super::{Items, Number, evaluate};
use crate::gpu::{Batch, Buffer, ComputePipeline, ComputeShader, Error};

/// The sum of the elements, which is 0 for none. Integers wrap around.
///
/// Floats are added in a tree, which is more accurate than a loop, and the same for each run.
pub fn sum<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<T, Error> {
    let items = items.into();
    evaluate(items.context(), |batch, result| batch.sum(items, result))
}

/// All elements combined, by your instance of [`operators`](super::operators)' `reduce`.
pub fn reduce<'a, S: ComputeShader, T: Pod>(
    kernel: &ComputePipeline<S>,
    items: impl Into<Items<'a, T>>,
) -> Result<T, Error> {
    let items = items.into();
    evaluate(items.context(), |batch, result| batch.reduce(kernel, items, result))
}

impl Batch {
    /// Records a [`sum`] into a buffer of one element.
    pub fn sum<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        result: &Buffer<T>,
    ) -> Result<(), Error> {
        self.reduce(&sums::sum::pipeline::<T>(self.context())?, items, result)
    }

    /// Records a [`reduce`] into a buffer of one element.
    pub fn reduce<'a, S: ComputeShader, T: Pod>(
        &mut self,
        kernel: &ComputePipeline<S>,
        items: impl Into<Items<'a, T>>,
        result: &Buffer<T>,
    ) -> Result<(), Error> {
        Generic::Reduce.check::<S, T>()?;
        let items = items.into();
        let plan = Plan::new(self, items)?;
        let totals = Scratch::new(self.context(), plan.job.groups as usize)?;
        let (items, count) = (items.buffer, &plan.count);
        Operands { items, totals: &totals, count, job: plan.job }.dispatch(self, kernel)?;
        let total = self.combine_totals(kernel, &plan, totals)?;
        self.copy(&total.slice(..1)?, result)
    }

    /// A buffer that starts with the totals of all groups of a plan, combined.
    pub(super) fn combine_totals<S: ComputeShader, T: Pod>(
        &mut self,
        kernel: &ComputePipeline<S>,
        plan: &Plan,
        totals: Scratch<T>,
    ) -> Result<Scratch<T>, Error> {
        if plan.job.groups == 1 {
            return Ok(totals);
        }
        let (total, job) = (Scratch::new(self.context(), 1)?, Job::single(plan.job.groups));
        Operands { items: &totals, totals: &total, count: &plan.count, job }
            .dispatch(self, kernel)?;
        Ok(total)
    }
}
