//! The compute pass of a batch, which remembers what it has checked and what it has set.

use super::Grid;
use super::kernel::{Kernel, Recorded};
use crate::gpu::bind::{Arguments, Deferral, Group, Placed, Signature, Values};
use crate::gpu::timer::{PassNote, PassNotes};
use crate::gpu::{Bind, Context, Error};

/// Consecutive dispatches share one wgpu pass. It must end before its encoder is used or dropped.
#[derive(Default)]
pub(crate) struct Pass {
    open: Option<Open>,
    /// The values of the latest dispatch, and their place. These are fields to reuse their memory.
    values: Values,
    placed: Option<Placed>,
    /// The signature of the dispatch that [`repeat`](Self::repeat) has last declined.
    declined: Signature,
    known: Vec<Known>,
    /// Which of `known` the wgpu pass has now.
    current: Option<usize>,
    /// These serve the batch's render passes too.
    pub notes: PassNotes,
}

struct Open {
    raw: wgpu::ComputePass<'static>,
    _deferral: Deferral,
}

/// A kernel with resources that have been found to suit it.
struct Known {
    kernel: u64,
    signature: Signature,
    /// The page of the ring that its groups hold, if any.
    page: Option<u64>,
    pipeline: wgpu::ComputePipeline,
    groups: Vec<Group>,
}

impl Pass {
    /// Enough for the kernels of a simulation's step, and few enough to search in a row.
    const REMEMBERED: usize = 32;

    pub fn end(&mut self) {
        (self.open, self.current) = (None, None);
    }

    /// Records a dispatch if it has the kernel and resources of an earlier one, and tells whether
    /// it has. `groups` is `None` for a grid that is not one direct dispatch.
    #[inline(always)]
    pub fn repeat<S>(
        &mut self,
        ctx: &Context,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        bindings: &impl Bind<S>,
        groups: Option<[u32; 3]>,
    ) -> bool {
        let table = kernel.code.table;
        let is_same = |known: &Known| {
            known.kernel == kernel.id && known.signature.matches(table, bindings, &mut self.values)
        };
        if let (Some(at), Some([x, y, z])) = (self.known.iter().rposition(is_same), groups) {
            let has_state = self.current == Some(at) && self.values.is_empty();
            if (has_state || self.set_state(ctx, encoder, kernel, at))
                && let Some(open) = &mut self.open
            {
                open.raw.dispatch_workgroups(x, y, z);
                return true;
            }
        }
        self.declined = Signature::of(table, bindings);
        false
    }

    /// Sets what differs from the last dispatch for one that is known, and tells whether it could.
    fn set_state(
        &mut self,
        ctx: &Context,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        at: usize,
    ) -> bool {
        let (pass, known) = (begun(&mut self.open, &mut self.notes, ctx, encoder), &self.known[at]);
        // The slower path reports any error.
        let Ok(sent) = kernel.layout.values.place(ctx, pass, &self.values, &mut self.placed) else {
            return false;
        };
        if sent.placed.map(Placed::page_id) != known.page {
            return false;
        }
        let before = self.current.replace(at);
        if before != Some(at) {
            if before.is_none_or(|before| self.known[before].pipeline != known.pipeline) {
                pass.set_pipeline(&known.pipeline);
            }
            kernel.layout.set_resources(pass, &known.groups);
        }
        kernel.layout.set_values(pass, &known.groups, &sent);
        true
    }

    /// Checks and records the dispatch that [`repeat`](Self::repeat) has just declined, and
    /// remembers it.
    #[cold]
    pub fn record_new(
        &mut self,
        ctx: &Context,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.current = None;
        let Recorded { pipeline, groups, page } = kernel.record(
            ctx,
            begun(&mut self.open, &mut self.notes, ctx, encoder),
            arguments,
            grid,
        )?;
        // A group with fixed offsets into the ring serves only the values that it was made for.
        let can_repeat = page.is_none() || kernel.layout.values.dynamic_set.is_some();
        if can_repeat && kernel.at_once(ctx, grid).is_some() {
            if self.known.len() == Self::REMEMBERED {
                self.known.clear();
            }
            self.current = Some(self.known.len());
            let signature = std::mem::take(&mut self.declined);
            self.known.push(Known { kernel: kernel.id, signature, page, pipeline, groups });
        }
        Ok(())
    }
}

#[inline]
fn begun<'p>(
    open: &'p mut Option<Open>,
    notes: &mut PassNotes,
    ctx: &Context,
    encoder: &mut wgpu::CommandEncoder,
) -> &'p mut wgpu::ComputePass<'static> {
    let open = open.get_or_insert_with(|| {
        let PassNote { label, queries } = notes.begin_pass(ctx);
        let timestamp_writes = queries.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: label.as_deref(), timestamp_writes };
        let raw = encoder.begin_compute_pass(&descriptor).forget_lifetime();
        Open { _deferral: Deferral::new(ctx, &raw), raw }
    });
    &mut open.raw
}
