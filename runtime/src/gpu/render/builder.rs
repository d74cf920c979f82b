//! The fixed-function state of a render pipeline.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::compiled::Compiled;
use super::state::State;
use super::{RenderPipeline, layout_of};
use crate::gpu::bind::Placement;
use crate::gpu::code::Code;
use crate::gpu::live::Live;
use crate::gpu::shader::Constants;
use crate::gpu::verdicts::Refusal;
use crate::gpu::{Context, Error, FragmentShader, VertexShader};
use crate::table::EntryPoint;

/// Options for a new render pipeline, from [`RenderPipeline::builder`].
///
/// By default it draws a list of triangles, with no culling, blending, depth or multisampling.
#[must_use]
pub struct RenderPipelineBuilder<'a, V, F> {
    ctx: &'a Context,
    shaders: PhantomData<fn() -> (V, F)>,
    vertex_constants: Vec<(u32, f64)>,
    fragment_constants: Vec<(u32, f64)>,
    label: Option<&'a str>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    blend: Option<wgpu::BlendState>,
    primitive: wgpu::PrimitiveState,
    depth_stencil: Option<wgpu::DepthStencilState>,
    depth_bias: Option<wgpu::DepthBiasState>,
    multisample: wgpu::MultisampleState,
    multiview_mask: Option<NonZeroU32>,
    cache: Option<&'a wgpu::PipelineCache>,
    /// The code of each stage, or why a permutation or a variant does not fit.
    stages: Result<Vec<Code>, Error>,
    has_variant: bool,
}

impl<'a, V: VertexShader, F: FragmentShader<V>> RenderPipelineBuilder<'a, V, F> {
    pub(super) fn new(ctx: &'a Context, vertex: &V, fragment: &F) -> Self {
        let stages = || {
            let tables = [Some(vertex.table()?), vertex.task_table()?, fragment.fragment_table()?];
            Ok(tables.into_iter().flatten().map(Code::of).collect())
        };
        Self {
            ctx,
            shaders: PhantomData,
            vertex_constants: V::Constants::default().values(),
            fragment_constants: F::Constants::default().values(),
            label: None,
            targets: Vec::new(),
            blend: None,
            primitive: Default::default(),
            depth_stencil: None,
            depth_bias: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
            stages: stages(),
            has_variant: false,
        }
    }

    /// Names the pipeline in errors and in graphics debuggers.
    pub fn label(self, label: &'a str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Adds the next colour target: a format, or a [`wgpu::ColorTargetState`].
    pub fn color(mut self, target: impl Into<wgpu::ColorTargetState>) -> Self {
        self.targets.push(Some(target.into()));
        self
    }

    /// Leaves out the next colour target.
    pub fn skip_color(mut self) -> Self {
        self.targets.push(None);
        self
    }

    /// Blends into every colour target that has no blending of its own.
    pub fn blend(self, blend: wgpu::BlendState) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Tests and writes a depth buffer of this format. The lesser depth wins.
    pub fn depth(self, format: wgpu::TextureFormat) -> Self {
        self.depth_stencil(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    /// Sets all of the depth and stencil state.
    pub fn depth_stencil(self, state: wgpu::DepthStencilState) -> Self {
        Self { depth_stencil: Some(state), ..self }
    }

    /// Moves depths away from their true values, as a shadow map needs.
    pub fn depth_bias(self, bias: wgpu::DepthBiasState) -> Self {
        Self { depth_bias: Some(bias), ..self }
    }

    /// Chooses what the vertices form.
    pub fn topology(mut self, topology: wgpu::PrimitiveTopology) -> Self {
        self.primitive.topology = topology;
        self
    }

    /// Discards triangles that show this face. The front one is counter-clockwise.
    pub fn cull(mut self, face: wgpu::Face) -> Self {
        self.primitive.cull_mode = Some(face);
        self
    }

    /// Sets all of the primitive state.
    pub fn primitive(self, primitive: wgpu::PrimitiveState) -> Self {
        Self { primitive, ..self }
    }

    /// Draws to targets with this many samples for each texel.
    pub fn samples(mut self, count: u32) -> Self {
        self.multisample.count = count;
        self
    }

    /// Sets all of the multisampling state.
    pub fn multisample(self, multisample: wgpu::MultisampleState) -> Self {
        Self { multisample, ..self }
    }

    /// Draws to each layer whose bit is set.
    pub fn multiview(self, mask: NonZeroU32) -> Self {
        Self { multiview_mask: Some(mask), ..self }
    }

    /// Uses a cache of the driver's compiled code.
    pub fn cache(self, cache: &'a wgpu::PipelineCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Sets the specialization constants of both stages, which come from one module.
    pub fn constants(self, constants: V::Constants) -> Self
    where
        F: FragmentShader<V, Constants = V::Constants>,
        V::Constants: Clone,
    {
        self.vertex_constants(constants.clone()).fragment_constants(constants)
    }

    /// Sets the specialization constants of the vertex shader.
    pub fn vertex_constants(self, constants: V::Constants) -> Self {
        Self { vertex_constants: constants.values(), ..self }
    }

    /// Sets the specialization constants of the fragment shader.
    pub fn fragment_constants(self, constants: F::Constants) -> Self {
        Self { fragment_constants: constants.values(), ..self }
    }

    /// Takes the code of a variant, for each stage that is from its module.
    #[cfg(feature = "compiler")]
    pub fn program(mut self, program: &'a crate::recompile::Program) -> Self {
        self.stages = self.stages.and_then(|stages| program.replace_stages(stages));
        self.has_variant = true;
        self
    }

    /// Creates the pipeline.
    pub fn build(mut self) -> Result<RenderPipeline<V, F>, Error> {
        let (ctx, stages) = (self.ctx, self.stages?);
        let tables = Vec::from_iter(stages.iter().map(|code| code.table));
        let (verdicts, refusal) = (ctx.verdicts(), Refusal::default());
        let layout = verdicts.concerning(&refusal, || layout_of(ctx, &stages, Placement::Tuned))?;
        for target in self.targets.iter_mut().flatten() {
            target.blend = target.blend.or(self.blend);
        }
        if F::ENTRY_POINT.is_none() && !self.targets.is_empty() {
            return Err(Error::incompatible(
                "a pipeline with colour targets",
                "needs a fragment shader",
            ));
        }
        if let Some(bias) = self.depth_bias {
            let missing = || Error::incompatible("a depth bias", "needs a depth buffer");
            self.depth_stencil.as_mut().ok_or_else(missing)?.bias = bias;
        }
        let state = Arc::new(State {
            label: self.label.map_or_else(|| default_label(tables[0]), String::from),
            vertex_constants: self.vertex_constants,
            fragment_constants: self.fragment_constants,
            targets: self.targets,
            primitive: self.primitive,
            depth_stencil: self.depth_stencil,
            multisample: self.multisample,
            multiview_mask: self.multiview_mask,
        });

        let compile = || Compiled::new(ctx, state.clone(), stages, &layout, self.cache);
        let mut first = verdicts.concerning(&refusal, compile)?;
        first.refusal = refusal;
        if self.has_variant {
            return Ok(RenderPipeline::new(ctx, tables, layout, Live::Fixed(first)));
        }
        let shared_layout = layout.clone();
        let rebuild = move |ctx: &Context, stages: Vec<Code>| {
            stages.iter().try_for_each(|stage| stage.check_supported(ctx))?;
            Compiled::new(ctx, state.clone(), stages, &shared_layout, None)
        };
        let compiled = Live::new(first, &tables, Box::new(rebuild));
        Ok(RenderPipeline::new(ctx, tables, layout, compiled))
    }
}

fn default_label(vertex: &EntryPoint) -> String {
    match vertex.permutation {
        Some(permutation) => format!("{} {}", vertex.name, permutation.label),
        None => vertex.name.into(),
    }
}
