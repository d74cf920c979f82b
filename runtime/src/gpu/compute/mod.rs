//! Compute pipelines.

mod builder;
mod cache;
mod grid;
mod kernel;
mod pass;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::ComputePipelineBuilder;
pub(crate) use cache::KernelCache;
pub use grid::Grid;
pub(crate) use kernel::{Kernel, LoadedKernel};
pub(crate) use pass::Pass;

use super::bind::Arguments;
use super::code::Code;
use super::live::{Live, Loans};
use super::shader::Constants;
use super::{Bind, Buffer, ComputeShader, Context, Error};

/// A compute entry point, ready to run: what the `pipeline` of its generated module returns.
pub struct ComputePipeline<S> {
    ctx: Context,
    kernel: Arc<Live<Kernel>>,
    loans: Loans<Kernel>,
    shader: PhantomData<fn() -> S>,
}

impl<S: ComputeShader> ComputePipeline<S> {
    /// The pipeline for these specialization constants. The context keeps it while it is in use,
    /// and after that until 64 others of this shader have been asked for.
    pub fn new(ctx: &Context, constants: &S::Constants) -> Result<Self, Error> {
        Self::of_table(ctx, S::ENTRY_POINT, constants.values(), None)
    }

    /// Starts a pipeline from the `Shader` of an entry point's generated module, to give it a cache
    /// or a permutation.
    pub fn builder(ctx: &Context, shader: S) -> ComputePipelineBuilder<'_, S> {
        ComputePipelineBuilder::new(ctx, shader)
    }

    /// A pipeline with the code of a variant of its module.
    ///
    /// It fails if the variant's bindings or layouts differ from those that Rust was compiled
    /// against.
    #[cfg(feature = "compiler")]
    pub fn from_program(
        ctx: &Context,
        program: &crate::recompile::Program,
        constants: &S::Constants,
    ) -> Result<Self, Error> {
        let table = S::TABLES.iter().find(|table| program.has(table));
        let code = program.code_for(table.unwrap_or(S::ENTRY_POINT))?;
        let kernel = Kernel::new(ctx, code, &constants.values(), None)?;
        Ok(Self::around(ctx, Arc::new(Live::Fixed(kernel))))
    }

    /// Wraps a pipeline that has the layout and workgroup size of `S`.
    ///
    /// Its dispatches cannot be split, and must stay within the device's limit on groups.
    pub fn from_wgpu(ctx: &Context, pipeline: wgpu::ComputePipeline) -> Result<Self, Error> {
        ctx.check_is_gpu("a wgpu pipeline")?;
        let kernel = Kernel::wrap(ctx, Code::of(S::ENTRY_POINT), S::WORKGROUP, pipeline)?;
        Ok(Self::around(ctx, Arc::new(Live::Fixed(kernel))))
    }

    /// A wgpu pipeline with the layout that [`Shader::ENTRY_POINT`](super::Shader::ENTRY_POINT)
    /// describes. If you dispatch it yourself, the shader sees each buffer as whole words.
    ///
    /// If the device has no room for the push constants, those and any other plain values are
    /// uniforms with dynamic offsets, in the first group that is free.
    pub fn raw(&self) -> &wgpu::ComputePipeline {
        &self.kernel.lend(&self.ctx, &self.loans).as_declared(&self.ctx).loaded.raw
    }

    /// The layout of [`raw`](Self::raw).
    pub fn raw_layout(&self) -> &wgpu::PipelineLayout {
        &self.kernel.lend(&self.ctx, &self.loans).as_declared(&self.ctx).layout.raw
    }

    /// The threads in one group, with this pipeline's specialization constants.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.kernel(&mut None).workgroup.size
    }

    /// Submits a dispatch of this many workgroups. See [`Grid::Groups`].
    pub fn dispatch_groups(&self, bindings: &impl Bind<S>, groups: [u32; 3]) -> Result<(), Error> {
        self.submit(bindings, Grid::Groups(groups))
    }

    /// Submits a dispatch of at least this many threads. See [`Grid::Threads`].
    pub fn dispatch_threads(
        &self,
        bindings: &impl Bind<S>,
        threads: [u32; 3],
    ) -> Result<(), Error> {
        self.submit(bindings, Grid::Threads(threads))
    }

    /// Submits a dispatch whose size is on the device. See [`Grid::Indirect`].
    pub fn dispatch_indirect(
        &self,
        bindings: &impl Bind<S>,
        groups: &Buffer<u32>,
    ) -> Result<(), Error> {
        self.submit(bindings, Grid::Indirect(groups))
    }

    /// Records a dispatch into your own pass, whose pipeline and bind groups it replaces.
    ///
    /// If it fails, it has recorded nothing.
    pub fn record(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        bindings: &impl Bind<S>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        self.ctx.check_is_gpu("recording into a wgpu pass")?;
        let mut holder = None;
        let kernel = self.kernel(&mut holder);
        kernel.refusal.check(&self.ctx)?;
        let arguments = Arguments::of(&kernel.code.table, bindings)?;
        kernel.record(&self.ctx, pass, arguments, grid).map(drop)
    }

    /// The current kernel, which `holder` keeps alive.
    #[inline(always)]
    pub(super) fn kernel<'a>(&'a self, holder: &'a mut Option<Arc<Kernel>>) -> &'a Kernel {
        self.kernel.get(&self.ctx, holder)
    }

    pub(crate) fn context(&self) -> &Context {
        &self.ctx
    }

    fn submit(&self, bindings: &impl Bind<S>, grid: Grid<'_>) -> Result<(), Error> {
        let mut batch = self.ctx.batch();
        batch.dispatch(self, bindings, grid)?;
        batch.submit()
    }
}

impl<S> ComputePipeline<S> {
    fn around(ctx: &Context, kernel: Arc<Live<Kernel>>) -> Self {
        Self { ctx: ctx.clone(), kernel, loans: Loans::default(), shader: PhantomData }
    }
}

impl<S> Clone for ComputePipeline<S> {
    fn clone(&self) -> Self {
        Self::around(&self.ctx, self.kernel.clone())
    }
}

impl<S: ComputeShader> fmt::Debug for ComputePipeline<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = S::ENTRY_POINT.name;
        f.debug_struct("ComputePipeline").field("shader", &name).finish_non_exhaustive()
    }
}
