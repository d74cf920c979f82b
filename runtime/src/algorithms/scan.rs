//! Scans, by reduce-then-scan: the total of each span, a scan of those totals, and a scan of each
//! span that starts from them. Unlike a single pass, that needs no group to wait for another.

use bytemuck::Pod;

use super::job::{Generic, Operands, Plan};
use super::scratch::Scratch;
use super::shaders::spans::{Job, ScanStep};
use super::shaders::sums;
use super::{Items, Number, submit};
use crate::gpu::{Batch, Buffer, ComputePipeline, ComputeShader, Error};

/// Whether an element's own value is a part of what a scan puts in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// `[3, 1, 2]` becomes `[3, 4, 6]`.
    Inclusive,
    /// `[3, 1, 2]` becomes `[0, 3, 4]`.
    Exclusive,
}

/// Replaces each element with the sum of those up to and including it. Integers wrap around.
pub fn inclusive_scan<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<(), Error> {
    let items = items.into();
    submit(items.context(), |batch| batch.inclusive_scan(items))
}

/// Replaces each element with the sum of those before it. Integers wrap around.
pub fn exclusive_scan<'a, T: Number>(items: impl Into<Items<'a, T>>) -> Result<(), Error> {
    let items = items.into();
    submit(items.context(), |batch| batch.exclusive_scan(items))
}

/// Scans in place, by your instance of [`operators`](super::operators)' `scan`.
pub fn scan<'a, S: ComputeShader, T: Pod>(
    kernel: &ComputePipeline<S>,
    items: impl Into<Items<'a, T>>,
    kind: Scan,
) -> Result<(), Error> {
    let items = items.into();
    submit(items.context(), |batch| batch.scan(kernel, items, kind))
}

impl Batch {
    /// Records an [`inclusive_scan`].
    pub fn inclusive_scan<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
    ) -> Result<(), Error> {
        self.scan(&sums::prefix_sum::pipeline::<T>(self.context())?, items, Scan::Inclusive)
    }

    /// Records an [`exclusive_scan`].
    pub fn exclusive_scan<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
    ) -> Result<(), Error> {
        self.scan(&sums::prefix_sum::pipeline::<T>(self.context())?, items, Scan::Exclusive)
    }

    /// Records a [`scan`].
    pub fn scan<'a, S: ComputeShader, T: Pod>(
        &mut self,
        kernel: &ComputePipeline<S>,
        items: impl Into<Items<'a, T>>,
        kind: Scan,
    ) -> Result<(), Error> {
        Generic::Scan.check::<S, T>()?;
        let items = items.into();
        let plan = Plan::new(self, items)?;
        let totals = Scratch::new(self.context(), plan.job.groups as usize)?;
        let operands = |step| Operands {
            items: items.buffer,
            totals: &totals,
            count: &plan.count,
            job: Job { step, ..plan.job },
        };
        if plan.job.groups > 1 {
            operands(ScanStep::TOTALS).dispatch(self, kernel)?;
            self.scan_totals(kernel, &plan, &totals, plan.job.groups)?;
        }
        let step = match kind {
            Scan::Inclusive => ScanStep::INCLUSIVE,
            Scan::Exclusive => ScanStep::EXCLUSIVE,
        };
        operands(step).dispatch(self, kernel)
    }

    /// An exclusive scan of the first `len` elements, which are few enough for one group.
    pub(super) fn scan_totals<S: ComputeShader, T: Pod>(
        &mut self,
        kernel: &ComputePipeline<S>,
        plan: &Plan,
        items: &Buffer<T>,
        len: u32,
    ) -> Result<(), Error> {
        let unread = Scratch::new(self.context(), 1)?;
        Operands { items, totals: &unread, count: &plan.count, job: Job::single(len) }
            .dispatch(self, kernel)
    }
}
