//! Records a batch for a GPU.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::Recorder;
use crate::gpu::bind::{Arguments, Deferral};
use crate::gpu::buffer::Region;
use crate::gpu::compute::{Kernel, Pass};
use crate::gpu::indirect::PassDraws;
use crate::gpu::profile::Submission;
use crate::gpu::texture::View;
use crate::gpu::timer::{PassNote, PassNotes};
use crate::gpu::{Bind, Context, Error, Grid};

/// wgpu's command encoder, with the pass that is open in it and the data that it will copy.
pub(crate) struct Encoder {
    ctx: Context,
    /// This comes before `raw`, so that it is dropped first.
    pass: Pass,
    raw: wgpu::CommandEncoder,
    staged: Vec<Staged>,
    /// The draws of the latest command, if that is a render pass.
    draws: Option<Arc<PassDraws>>,
    /// This keeps the values of the latest render pass for the submission.
    deferral: Option<Deferral>,
}

/// Data for ordered writes, which is uploaded before the submission and copied from during it.
struct Staged {
    region: Region,
    bytes: Vec<u8>,
}

impl Encoder {
    /// Small writes share a staging buffer of this many bytes.
    const STAGING_SIZE: u64 = 16 << 10;

    pub fn new(ctx: &Context) -> Self {
        let raw = ctx.device().create_command_encoder(&Default::default());
        let (ctx, pass) = (ctx.clone(), Pass::default());
        Self { ctx, pass, raw, staged: Vec::new(), draws: None, deferral: None }
    }

    #[inline]
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// Ends any open pass, and gives wgpu's encoder.
    pub fn raw(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass.end();
        self.check_draws();
        &mut self.raw
    }

    /// Ends any open pass, and gives what the later ones begin with.
    pub fn notes(&mut self) -> &mut PassNotes {
        self.pass.end();
        &mut self.pass.notes
    }

    pub fn render_pass(
        &mut self,
        colors: &[wgpu::RenderPassColorAttachment<'_>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> wgpu::RenderPass<'_> {
        self.raw();
        self.draws = PassDraws::open(&self.ctx);
        let PassNote { label, queries } = self.pass.notes.begin_pass(&self.ctx);
        let pass = self.raw.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: label.as_deref(),
            timestamp_writes: queries.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }),
            color_attachments: &colors.iter().cloned().map(Some).collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            ..Default::default()
        });
        self.deferral = Some(Deferral::new(&self.ctx, &pass));
        pass
    }

    /// Records a dispatch if an earlier one had the same kernel and resources, and tells whether it
    /// has. Such a dispatch needs no checks, so it is kept apart from the slower
    /// [`Recorder::dispatch`].
    #[inline(always)]
    pub fn repeat<S>(&mut self, kernel: &Kernel, bindings: &impl Bind<S>, grid: Grid<'_>) -> bool {
        self.check_draws();
        self.pass.repeat(
            &self.ctx,
            &mut self.raw,
            kernel,
            bindings,
            kernel.at_once(&self.ctx, grid),
        )
    }

    /// Checks the counts of a pass's indirect draws, before a later command can change them.
    #[inline]
    fn check_draws(&mut self) {
        if let Some(draws) = &self.draws {
            draws.record(&mut self.raw);
            self.draws = None;
        }
    }

    /// A staging buffer that has room for `size` more bytes.
    fn take_staging(&mut self, size: u64) -> Result<Staged, Error> {
        let has_room = |last: &mut Staged| last.bytes.len() as u64 + size <= last.region.size;
        if let Some(staged) = self.staged.pop_if(has_room) {
            return Ok(staged);
        }
        let (label, capacity) = (Some("inslang staging"), size.max(Self::STAGING_SIZE));
        let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let region = Region::allocate(&self.ctx, label, usage, capacity, &[])?;
        Ok(Staged { region, bytes: Vec::new() })
    }
}

impl Recorder for Encoder {
    /// [`Encoder::repeat`] must just have declined this dispatch.
    fn dispatch(
        &mut self,
        kernel: &Kernel,
        arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.pass.record_new(&self.ctx, &mut self.raw, kernel, arguments, grid)
    }

    fn write(&mut self, target: &Region, bytes: &[u8]) -> Result<(), Error> {
        let size = target.padded_size();
        let mut staged = self.take_staging(size)?;
        let offset = staged.bytes.len();
        staged.bytes.extend_from_slice(bytes);
        staged.bytes.resize(offset + size as usize, 0);
        let (source, offset) = (staged.region.raw(), offset as u64);
        self.raw().copy_buffer_to_buffer(source, offset, target.raw(), target.offset, size);
        self.staged.push(staged);
        Ok(())
    }

    fn clear(&mut self, target: &Region) -> Result<(), Error> {
        self.raw().clear_buffer(target.raw(), target.offset, Some(target.padded_size()));
        Ok(())
    }

    fn copy(&mut self, from: &Region, to: &Region) -> Result<(), Error> {
        self.raw().copy_buffer_to_buffer(
            from.raw(),
            from.offset,
            to.raw(),
            to.offset,
            to.padded_size(),
        );
        Ok(())
    }

    fn generate_mipmaps(&mut self, view: &View) -> Result<(), Error> {
        view.draw_mipmaps(self)
    }

    fn lend_encoder(&mut self) {}

    fn time_next(&mut self, label: String) {
        let notes = self.notes();
        notes.start_timing();
        notes.next_label = Some(label);
    }

    fn submit(self: Box<Self>) -> Result<Option<Submission>, Error> {
        let Self { ctx, mut pass, mut raw, staged, draws, .. } = *self;
        let what = "the submitted commands";
        // A page that only draws never awaits anything, and must still learn of its errors.
        ctx.verdicts().check_arrived()?;
        // This takes two steps, so that nothing is submitted after an error.
        let notes = std::mem::take(&mut pass.notes);
        let (commands, timestamps) = ctx.guard(what, |_| {
            drop(pass);
            if let Some(draws) = draws {
                draws.record(&mut raw);
            }
            let timestamps = notes.resolve(&ctx, &mut raw);
            (raw.finish(), timestamps)
        })?;
        let timestamps = timestamps?;
        ctx.ring().upload(&ctx)?;
        ctx.guard(what, |_| {
            for Staged { region, bytes } in &staged {
                ctx.queue().write_buffer(region.raw(), 0, bytes);
            }
            ctx.queue().submit([commands]);
        })?;
        Ok(timestamps.map(|timestamps| Submission::OnDevice(timestamps.hand_over())))
    }
}
