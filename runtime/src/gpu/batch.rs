//! Many commands in one submission.

use std::fmt;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::backend::{Encoder, Recorder};
use super::bind::Arguments;
use super::compute::Kernel;
use super::{
    Bind, Buffer, ComputePipeline, ComputeShader, Context, DrawRecorder, Error, Grid, Profiler,
    Timer, Uniform,
};

/// Commands that run in order, and reach the device in one submission. See [`Context::batch`].
///
/// A command that fails records nothing, and leaves the batch usable. A batch that is dropped
/// without [`submit`](Self::submit) does nothing.
#[must_use = "a batch does nothing until it is submitted"]
pub struct Batch {
    encoder: Encoder,
    /// If the back end has a recorder of its own, that takes the commands in place of the encoder.
    own_recorder: Option<Box<dyn Recorder + Send + Sync>>,
    profiler: Option<Profiler>,
}

impl Batch {
    pub(super) fn new(ctx: &Context) -> Self {
        let (encoder, own_recorder) = (Encoder::new(ctx), ctx.backend().own_recorder(ctx));
        Self { encoder, own_recorder, profiler: Profiler::running(ctx) }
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

    /// This is inlined so that each caller has only the code for its kind of grid.
    #[inline(always)]
    pub(super) fn dispatch<S: ComputeShader>(
        &mut self,
        pipeline: &ComputePipeline<S>,
        bindings: &impl Bind<S>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.context().check_owns(S::ENTRY_POINT.named(), pipeline.context())?;
        if self.profiler.is_some() {
            self.time_next(S::ENTRY_POINT.name);
        }
        let mut holder = None;
        let kernel = pipeline.kernel(&mut holder);
        kernel.refusal.check(self.context())?;
        if self.encoder.repeat(kernel, bindings, grid) {
            return Ok(());
        }
        self.dispatch_anew(kernel, bindings, grid)
    }

    #[cold]
    fn dispatch_anew<S>(
        &mut self,
        kernel: &Kernel,
        bindings: &impl Bind<S>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.recorder().dispatch(kernel, Arguments::of(&kernel.code.table, bindings)?, grid)
    }

    /// Replaces a uniform's value, for the commands after this one.
    pub fn set<T: Pod>(&mut self, uniform: &Uniform<T>, value: &T) -> Result<(), Error> {
        self.write(uniform.as_buffer(), std::slice::from_ref(value))
    }

    /// Replaces all elements of a buffer or slice, for the commands after this one.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer<T>, data: &[T]) -> Result<(), Error> {
        let (target, bytes) = (buffer.region(), bytemuck::cast_slice(data));
        target.check_filled_by(bytes.len() as u64)?;
        target.check_writable(self.context())?;
        self.recorder().write(target, bytes)
    }

    /// Sets every byte of a buffer or slice to zero.
    pub fn clear<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<(), Error> {
        buffer.region().check_writable(self.context())?;
        self.recorder().clear(buffer.region())
    }

    /// Copies all elements to a separate buffer of the same length.
    pub fn copy<T: Pod>(&mut self, from: &Buffer<T>, to: &Buffer<T>) -> Result<(), Error> {
        let (from, to) = (from.region(), to.region());
        let named = from.named();
        let what = format_args!("a copy from {named}");
        from.check_usage(self.context(), what, BufferUsages::COPY_SRC)?;
        Error::check_aligned(what, from.offset, wgpu::COPY_BUFFER_ALIGNMENT)?;
        to.check_filled_by(from.size)?;
        to.check_writable(self.context())?;
        if from.raw() == to.raw() {
            return Err(Error::incompatible(what, "cannot go to the same buffer"));
        }
        self.recorder().copy(from, to)
    }

    /// Begins a pass for [`RenderPipeline::draw`](super::RenderPipeline::draw), which ends when it
    /// is dropped. [`Texture::cleared`](super::Texture::cleared) makes an attachment.
    ///
    /// If a pipeline does not match the attachments, [`submit`](Self::submit) says so.
    pub fn render_pass(
        &mut self,
        colors: &[wgpu::RenderPassColorAttachment<'_>],
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> DrawRecorder<'_> {
        self.recorder().lend_encoder();
        if self.profiler.is_some() {
            self.time_next("render pass");
        }
        DrawRecorder::of_batch(self.encoder.render_pass(colors, depth))
    }

    /// Names the next pass, in graphics debuggers and for a [`timer`](Self::timer). That is a render
    /// pass, or all dispatches up to the next label or other command.
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.encoder.notes().next_label = Some(label.into());
        self
    }

    /// Measures each pass from here on, for the timer to give once the batch is submitted. The device
    /// needs `TIMESTAMP_QUERY`.
    pub fn timer(&mut self) -> Result<Timer, Error> {
        let ctx = self.context().clone();
        self.encoder.notes().timer(&ctx)
    }

    /// Has a profiler time each dispatch and pass from here on.
    pub fn profile(&mut self, profiler: &Profiler) -> Result<(), Error> {
        self.context().check_owns("the profiler", profiler.context())?;
        self.profiler = Some(profiler.clone());
        Ok(())
    }

    #[cold]
    fn time_next(&mut self, default_label: &str) {
        let label = self.encoder.notes().next_label.take();
        self.recorder().time_next(label.unwrap_or_else(|| default_label.into()));
    }

    /// The wgpu encoder, to record anything else at this point. That needs a GPU.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.recorder().lend_encoder();
        self.encoder.raw()
    }

    /// Sends the commands to the device. It does not wait for them, except on the CPU.
    pub fn submit(self) -> Result<(), Error> {
        let times = match self.own_recorder {
            Some(recorder) => recorder.submit()?,
            None => Box::new(self.encoder).submit()?,
        };
        if let (Some(profiler), Some(times)) = (self.profiler, times) {
            profiler.add(times);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn context(&self) -> &Context {
        self.encoder.context()
    }

    pub(super) fn recorder(&mut self) -> &mut dyn Recorder {
        match &mut self.own_recorder {
            Some(recorder) => &mut **recorder,
            None => &mut self.encoder,
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
