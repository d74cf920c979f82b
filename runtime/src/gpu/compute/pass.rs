//! The compute pass of a batch, which remembers what it has checked and what it has set.

use super::Grid;
use super::kernel::{Kernel, set_groups};
use crate::gpu::bind::{Arguments, Signature};
use crate::gpu::{Bind, Context, Error};

/// Consecutive dispatches share one wgpu pass. It must end before its encoder is used or dropped.
#[derive(Default)]
pub(crate) struct Pass {
    raw: Option<wgpu::ComputePass<'static>>,
    /// The signature of the latest dispatch. It is a field so that its memory is reused.
    signature: Signature,
    known: Vec<Known>,
    /// Which of `known` the wgpu pass has now.
    current: Option<usize>,
}

/// A kernel with resources that have been found to suit it.
struct Known {
    kernel: u64,
    resources: Vec<u64>,
    pipeline: wgpu::ComputePipeline,
    groups: Vec<(u32, wgpu::BindGroup)>,
}

impl Pass {
    /// Enough for the kernels of a simulation's step, and few enough to search in a row.
    const REMEMBERED: usize = 32;

    pub fn end(&mut self) {
        (self.raw, self.current) = (None, None);
    }

    /// Records a dispatch if it has the kernel and resources of an earlier one, and tells whether
    /// it has. `groups` is `None` for a grid that is not one direct dispatch.
    #[inline]
    pub fn repeat<S>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        bindings: &impl Bind<S>,
        groups: Option<[u32; 3]>,
    ) -> bool {
        bindings.bind(&mut Arguments::signing(&mut self.signature));
        let Signature { resources, push_constants } = &self.signature;
        let is_same =
            |known: &Known| known.kernel == kernel.id && known.resources.iter().eq(resources);
        let (Some(at), Some([x, y, z])) = (self.known.iter().position(is_same), groups) else {
            return false;
        };
        let pass = begun(&mut self.raw, encoder);
        let before = self.current.replace(at);
        if before != Some(at) {
            let Known { pipeline, groups, .. } = &self.known[at];
            if before.is_none_or(|before| self.known[before].pipeline != *pipeline) {
                pass.set_pipeline(pipeline);
            }
            set_groups(pass, groups);
        }
        if !push_constants.is_empty() {
            pass.set_immediates(0, push_constants);
        }
        pass.dispatch_workgroups(x, y, z);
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
        let (pipeline, bound) =
            kernel.record(ctx, begun(&mut self.raw, encoder), arguments, grid)?;
        if kernel.at_once(ctx, grid).is_some() {
            if self.known.len() == Self::REMEMBERED {
                self.known.clear();
            }
            self.current = Some(self.known.len());
            let resources = self.signature.resources.clone();
            self.known.push(Known { kernel: kernel.id, resources, pipeline, groups: bound.groups });
        }
        Ok(())
    }
}

#[inline]
fn begun<'p>(
    pass: &'p mut Option<wgpu::ComputePass<'static>>,
    encoder: &mut wgpu::CommandEncoder,
) -> &'p mut wgpu::ComputePass<'static> {
    pass.get_or_insert_with(|| encoder.begin_compute_pass(&Default::default()).forget_lifetime())
}
