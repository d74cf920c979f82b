//! Many commands in one submission.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffer::Region;
use super::compute::Pass;
use super::indirect::PassDraws;
use super::{Bind, Buffer, ComputePipeline, ComputeShader, Context, Error, Grid, Uniform};
#[cfg(feature = "cpu")]
use crate::cpu::{Command, Memory};

/// Commands that run in order, and reach the device in one submission. See [`Context::batch`].
///
/// A command that fails records nothing, and leaves the batch usable. A batch that is dropped
/// without [`submit`](Self::submit) does nothing.
#[must_use = "a batch does nothing until it is submitted"]
pub struct Batch {
    ctx: Context,
    /// Before the encoder, so that it is dropped first.
    pass: Pass,
    encoder: wgpu::CommandEncoder,
    staged: Vec<Staged>,
    /// Of the latest command, if that is a render pass.
    draws: Option<Arc<PassDraws>>,
    /// On the CPU these are run in the place of the encoder's. `None` once the user has had that.
    #[cfg(feature = "cpu")]
    commands: Option<Vec<Command>>,
}

/// Data for ordered writes: uploaded before the submission, and copied from during it.
struct Staged {
    region: Region,
    bytes: Vec<u8>,
}

impl Batch {
    /// Small writes share a staging buffer of this many bytes.
    const STAGING_SIZE: u64 = 16 << 10;

    pub(super) fn new(ctx: &Context) -> Self {
        let encoder = ctx.device().create_command_encoder(&Default::default());
        Self {
            ctx: ctx.clone(),
            pass: Pass::default(),
            encoder,
            staged: Vec::new(),
            draws: None,
            #[cfg(feature = "cpu")]
            commands: Some(Vec::new()),
        }
    }

    /// Dispatches this many workgroups. See [`Grid::Groups`].
    pub fn dispatch_groups<S: ComputeShader>(
        &mut self,
        pipeline: &ComputePipeline<S>,
        bindings: &impl Bind<S>,
        groups: [u32; 3],
    ) -> Result<(), Error> {
        self.dispatch(pipeline, bindings, Grid::Groups(groups))
    }

    /// Dispatches at least this many threads. See [`Grid::Threads`].
    pub fn dispatch_threads<S: ComputeShader>(
        &mut self,
        pipeline: &ComputePipeline<S>,
        bindings: &impl Bind<S>,
        threads: [u32; 3],
    ) -> Result<(), Error> {
        self.dispatch(pipeline, bindings, Grid::Threads(threads))
    }

    /// Dispatches as many workgroups as a buffer says by then. See [`Grid::Indirect`].
    pub fn dispatch_indirect<S: ComputeShader>(
        &mut self,
        pipeline: &ComputePipeline<S>,
        bindings: &impl Bind<S>,
        groups: &Buffer<u32>,
    ) -> Result<(), Error> {
        self.dispatch(pipeline, bindings, Grid::Indirect(groups))
    }

    pub(super) fn dispatch<S: ComputeShader>(
        &mut self,
        pipeline: &ComputePipeline<S>,
        bindings: &impl Bind<S>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.ctx.check_owns(S::ENTRY_POINT.named(), pipeline.context())?;
        self.check_draws();
        pipeline.encode(&mut self.encoder, &mut self.pass, bindings, grid)?;
        #[cfg(feature = "cpu")]
        if let Some(command) = pipeline.command(bindings, grid) {
            return self.push(command?);
        }
        Ok(())
    }

    /// Replaces a uniform's value, for the commands after this one.
    pub fn set<T: Pod>(&mut self, uniform: &Uniform<T>, value: &T) -> Result<(), Error> {
        self.write(uniform.as_buffer(), std::slice::from_ref(value))
    }

    /// Replaces all elements of a buffer or slice, for the commands after this one.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer<T>, data: &[T]) -> Result<(), Error> {
        self.write_bytes(buffer.region(), bytemuck::cast_slice(data))
    }

    fn write_bytes(&mut self, target: &Region, bytes: &[u8]) -> Result<(), Error> {
        target.check_filled_by(bytes.len() as u64)?;
        let size = target.writable_size(&self.ctx)?;
        #[cfg(feature = "cpu")]
        if self.ctx.is_cpu() {
            return self.push(Command::Write(Memory::of(target)?, bytes.to_vec()));
        }
        let mut staged =
            match self.staged.pop_if(|it| it.bytes.len() as u64 + size <= it.region.size) {
                Some(staged) => staged,
                None => {
                    let (label, capacity) = (Some("inslang staging"), size.max(Self::STAGING_SIZE));
                    let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
                    let region = Region::allocate(&self.ctx, label, usage, capacity, &[])?;
                    Staged { region, bytes: Vec::new() }
                }
            };
        let offset = staged.bytes.len();
        staged.bytes.extend_from_slice(bytes);
        staged.bytes.resize(offset + size as usize, 0);
        let (source, offset) = (staged.region.raw(), offset as u64);
        self.encoder().copy_buffer_to_buffer(source, offset, target.raw(), target.offset, size);
        self.staged.push(staged);
        Ok(())
    }

    /// Sets every byte of a buffer or slice to zero.
    pub fn clear<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<(), Error> {
        let target = buffer.region();
        let size = target.writable_size(&self.ctx)?;
        #[cfg(feature = "cpu")]
        if self.ctx.is_cpu() {
            return self.push(Command::Clear(Memory::of(target)?));
        }
        self.encoder().clear_buffer(target.raw(), target.offset, Some(size));
        Ok(())
    }

    /// Copies all elements to a separate buffer of the same length.
    pub fn copy<T: Pod>(&mut self, from: &Buffer<T>, to: &Buffer<T>) -> Result<(), Error> {
        let (from, to) = (from.region(), to.region());
        let named = from.named();
        let what = format_args!("a copy from {named}");
        from.check_usage(&self.ctx, what, BufferUsages::COPY_SRC)?;
        Error::check_aligned(what, from.offset, wgpu::COPY_BUFFER_ALIGNMENT)?;
        to.check_filled_by(from.size)?;
        let size = to.writable_size(&self.ctx)?;
        if from.raw() == to.raw() {
            return Err(Error::incompatible(what, "cannot go to the same buffer"));
        }
        #[cfg(feature = "cpu")]
        if self.ctx.is_cpu() {
            return self.push(Command::Copy { from: Memory::of(from)?, to: Memory::of(to)? });
        }
        self.encoder().copy_buffer_to_buffer(from.raw(), from.offset, to.raw(), to.offset, size);
        Ok(())
    }

    /// Begins a pass for [`RenderPipeline::draw`](super::RenderPipeline::draw), which ends when it
    /// is dropped. [`Texture::cleared`](super::Texture::cleared) makes an attachment.
    ///
    /// If a pipeline does not match the attachments, [`submit`](Self::submit) says so.
    pub fn render_pass(
        &mut self,
        colors: &[wgpu::RenderPassColorAttachment<'_>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> wgpu::RenderPass<'_> {
        self.encoder();
        self.draws = PassDraws::open(&self.ctx);
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.iter().cloned().map(Some).collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }

    /// The wgpu encoder, to record anything else at this point. That needs a GPU.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        #[cfg(feature = "cpu")]
        self.commands.take();
        self.pass.end();
        self.check_draws();
        &mut self.encoder
    }

    /// The counts of a pass's draws are looked at before a later command can change them.
    #[inline]
    fn check_draws(&mut self) {
        if let Some(draws) = self.draws.take() {
            draws.record(&mut self.encoder);
        }
    }

    pub(super) fn context(&self) -> &Context {
        &self.ctx
    }

    #[cfg(feature = "cpu")]
    pub(super) fn push(&mut self, command: Command) -> Result<(), Error> {
        if let Some(commands) = &mut self.commands {
            commands.push(command);
        }
        Ok(())
    }

    /// Sends the commands to the device. It does not wait for them, except on the CPU.
    pub fn submit(self) -> Result<(), Error> {
        #[cfg(feature = "cpu")]
        if let Some(executor) = self.ctx.executor() {
            let what = "a render pass, or any other use of `Batch::encoder`,";
            let commands = self.commands.ok_or_else(|| Error::NeedsGpu { what: what.into() })?;
            return self.ctx.check_alive().and_then(|()| executor.submit(&commands));
        }
        let Self { ctx, pass, mut encoder, staged, draws, .. } = self;
        let what = "the submitted commands";
        // In two steps, so that nothing is submitted after an error.
        let commands = ctx.guard(what, |_| {
            drop(pass);
            if let Some(draws) = draws {
                draws.record(&mut encoder);
            }
            encoder.finish()
        })?;
        ctx.guard(what, |_| {
            for Staged { region, bytes } in &staged {
                ctx.queue().write_buffer(region.raw(), 0, bytes);
            }
            ctx.queue().submit([commands]);
        })
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
