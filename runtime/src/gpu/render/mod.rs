//! Render pipelines.

mod builder;
mod bundle;
mod compiled;
mod draw;
mod inputs;
mod mesh;
mod prepared;
mod record;
mod state;
mod target;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::RenderPipelineBuilder;
pub use bundle::BundleRecorder;
use compiled::Compiled;
pub use draw::{Draw, Index};
pub use inputs::{DrawBindings, VertexBuffers};
pub use mesh::{MeshShader, Payload, TaskShader};
pub use prepared::PreparedBindings;
use record::{Bound, Command};
pub use target::{DrawRecorder, DrawTarget};

use super::bind::{PipelineLayout, Placement, Plan};
use super::code::Code;
use super::live::{Live, Loans};
use super::{Context, Error, FragmentShader, VertexShader};
use crate::table::{EntryPoint, Stage, VertexBuffer};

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
    draws_groups: bool,
    /// The vertex buffer of each slot, unless the permutation reads none there.
    buffers: Vec<Option<&'static VertexBuffer>>,
    layout: Arc<PipelineLayout>,
    plan: Plan,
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
    pub fn builder(ctx: &Context, vertex: V, fragment: F) -> RenderPipelineBuilder<'_, V, F> {
        RenderPipelineBuilder::new(ctx, &vertex, &fragment)
    }

    /// Wraps a pipeline that has the layout and the vertex buffers of `V` and `F`, or of their first
    /// permutations.
    pub fn from_wgpu(ctx: &Context, pipeline: wgpu::RenderPipeline) -> Result<Self, Error> {
        let tables = [V::ENTRY_POINT].into_iter().chain(V::TASK).chain(F::ENTRY_POINT);
        let stages = Vec::from_iter(tables.map(Code::of));
        let layout = layout_of(ctx, &stages, Placement::Declared)?;
        let tables = stages.iter().map(|code| code.table).collect();
        let compiled = Live::Fixed(Compiled::wrap(pipeline, stages, &layout));
        Ok(Self::new(ctx, tables, layout, compiled))
    }

    /// A wgpu pipeline with the layout that the entry points' tables describe. If you draw with it
    /// yourself, the shaders see each buffer as whole words.
    ///
    /// If the device has no room for the push constants, or the plain values of two modules clash,
    /// the values are uniforms with dynamic offsets, in the first group that is free. If the blocks
    /// of two modules clash, the later stage's take the first groups that are free.
    pub fn raw(&self) -> &wgpu::RenderPipeline {
        self.program.as_declared().0
    }

    /// The layout of [`raw`](Self::raw).
    pub fn raw_layout(&self) -> &wgpu::PipelineLayout {
        self.program.as_declared().1
    }

    /// Records a draw into a pass, from [`Batch::render_pass`](super::Batch::render_pass) or of
    /// your own, or into a bundle. If it fails, it has recorded nothing.
    ///
    /// `bindings` is the module's `Bindings`, a pair of the two entry points' own, or what
    /// [`prepare`](Self::prepare) has given; `()` serves an entry point that has none. `buffers` is
    /// `()`, one `&Buffer`, or a tuple of them.
    #[inline]
    pub fn draw<Form>(
        &self,
        pass: &mut impl DrawTarget,
        bindings: &impl DrawBindings<V, F, Form>,
        buffers: V::Buffers<'_>,
        draw: Draw<'_>,
    ) -> Result<(), Error> {
        let (program, mut latest) = (&*self.program, None);
        let compiled = program.compiled.get(&program.ctx, &mut latest);
        compiled.refusal.check(&program.ctx)?;
        let buffers = buffers.regions();
        let command = Command { program, compiled, buffers: buffers.as_ref(), draw: &draw };
        pass.record(Bound { command, bindings, types: PhantomData })
    }

    /// Checks bindings and makes their bind groups, in a form that can be kept for later draws.
    pub fn prepare<Form>(
        &self,
        bindings: &impl DrawBindings<V, F, Form>,
    ) -> Result<PreparedBindings<V, F>, Error> {
        PreparedBindings::new(&self.program, bindings)
    }

    /// `tables` has the stage that gives vertices, then any task shader, then any fragment shader.
    fn new(
        ctx: &Context,
        tables: Vec<&'static EntryPoint>,
        layout: Arc<PipelineLayout>,
        compiled: Live<Compiled>,
    ) -> Self {
        let task = tables.iter().find(|table| matches!(table.stage, Stage::Task { .. }));
        let program = Program {
            ctx: ctx.clone(),
            vertex: task.unwrap_or(&tables[0]),
            draws_groups: !matches!(tables[0].stage, Stage::Vertex(_)),
            buffers: vertex_buffers(tables[0]),
            plan: Plan::new(ctx, &layout, tables),
            layout,
            compiled,
            loans: Loans::default(),
        };
        Self { program: Arc::new(program), shaders: PhantomData }
    }
}

fn layout_of(
    ctx: &Context,
    stages: &[Code],
    placement: Placement,
) -> Result<Arc<PipelineLayout>, Error> {
    ctx.check_is_gpu("drawing")?;
    PipelineLayout::new(ctx, &Vec::from_iter(stages), placement).map(Arc::new)
}

/// The vertex buffer of each slot, unless the stage reads none there.
fn vertex_buffers(table: &EntryPoint) -> Vec<Option<&'static VertexBuffer>> {
    let Stage::Vertex(buffers) = table.stage else { return Vec::new() };
    buffers
        .iter()
        .map(|buffer| Some(buffer).filter(|buffer| !buffer.attributes.is_empty()))
        .collect()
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
