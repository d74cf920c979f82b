//! Render pipelines.

mod builder;
mod compiled;
mod draw;
mod inputs;
mod mesh;
mod state;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::RenderPipelineBuilder;
use compiled::Compiled;
pub use draw::{Draw, Index};
pub use inputs::{DrawBindings, VertexBuffers};
pub use mesh::{MeshShader, Payload, TaskShader};

use super::bind::{Arguments, PipelineLayout, Placement};
use super::code::Code;
use super::live::{Live, Loans};
use super::{Context, Error, FragmentShader, VertexShader};
use crate::table::EntryPoint;

/// A vertex shader `V` and a fragment shader `F`, ready to draw. Clones share the pipeline.
pub struct RenderPipeline<V, F> {
    program: Arc<Program>,
    shaders: PhantomData<fn() -> (V, F)>,
}

/// A render pipeline with its types erased.
struct Program {
    ctx: Context,
    /// The first stage, which may also be a task or a mesh shader.
    vertex: &'static EntryPoint,
    layout: PipelineLayout,
    compiled: Live<Compiled>,
    loans: Loans<Compiled>,
}

impl Program {
    fn as_declared(&self) -> (&wgpu::RenderPipeline, &wgpu::PipelineLayout) {
        self.compiled.lend(&self.ctx, &self.loans).as_declared(&self.ctx, &self.layout)
    }
}

impl<V: VertexShader, F: FragmentShader<V>> RenderPipeline<V, F> {
    /// Starts a pipeline from the `Shader` of two entry points' generated modules.
    ///
    /// It does not compile if the fragment shader has an input that the vertex shader does not
    /// supply. [`NoFragment`](super::NoFragment) makes a pipeline that only writes depth.
    pub fn builder(ctx: &Context, _vertex: V, _fragment: F) -> RenderPipelineBuilder<'_, V, F> {
        RenderPipelineBuilder::new(ctx)
    }

    /// Wraps a pipeline that has the layout and the vertex buffers of `V` and `F`.
    pub fn from_wgpu(ctx: &Context, pipeline: wgpu::RenderPipeline) -> Result<Self, Error> {
        Ok(Self::new(
            ctx,
            Self::layout(ctx, Placement::Declared)?,
            Live::Fixed(Compiled::wrap(pipeline, Self::stages())),
        ))
    }

    /// A wgpu pipeline with the layout that the entry points' tables describe. If you draw with it
    /// yourself, the shaders see each buffer as whole words.
    ///
    /// If the device has no room for the push constants, or the plain values of two modules clash,
    /// the values are uniforms with dynamic offsets, in the first group that is free.
    pub fn raw(&self) -> &wgpu::RenderPipeline {
        self.program.as_declared().0
    }

    /// The layout of [`raw`](Self::raw).
    pub fn raw_layout(&self) -> &wgpu::PipelineLayout {
        self.program.as_declared().1
    }

    /// Records a draw into a pass, from [`Batch::render_pass`](super::Batch::render_pass) or of
    /// your own. If it fails, it has recorded nothing.
    ///
    /// `bindings` is the module's `Bindings`, or a pair of the two entry points' own; `()` serves
    /// an entry point that has none. `buffers` is `()`, one `&Buffer`, or a tuple of them.
    pub fn draw<Form>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        bindings: &impl DrawBindings<V, F, Form>,
        buffers: V::Buffers<'_>,
        draw: Draw<'_>,
    ) -> Result<(), Error> {
        let mut arguments = Arguments::default();
        bindings.bind(&mut arguments);
        draw.record(&self.program, pass, arguments, &buffers.regions())
    }

    fn layout(ctx: &Context, placement: Placement) -> Result<PipelineLayout, Error> {
        ctx.check_is_gpu("drawing")?;
        PipelineLayout::new(ctx, &Vec::from_iter(&Self::stages()), placement)
    }

    /// The code that the macro has generated for each stage.
    fn stages() -> Vec<Code> {
        Self::tables().into_iter().map(Code::of).collect()
    }

    fn tables() -> Vec<&'static EntryPoint> {
        [V::ENTRY_POINT].into_iter().chain(V::TASK).chain(F::ENTRY_POINT).collect()
    }

    fn new(ctx: &Context, layout: PipelineLayout, compiled: Live<Compiled>) -> Self {
        let program = Program {
            ctx: ctx.clone(),
            vertex: V::TASK.unwrap_or(V::ENTRY_POINT),
            layout,
            compiled,
            loans: Loans::default(),
        };
        Self { program: Arc::new(program), shaders: PhantomData }
    }
}

impl<V, F> Clone for RenderPipeline<V, F> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), shaders: PhantomData }
    }
}

impl<V: VertexShader, F: FragmentShader<V>> fmt::Debug for RenderPipeline<V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RenderPipeline")
            .field("vertex", &V::ENTRY_POINT.name)
            .field("fragment", &F::ENTRY_POINT.map(|entry| entry.name))
            .finish_non_exhaustive()
    }
}
