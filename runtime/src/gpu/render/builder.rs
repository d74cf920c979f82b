//! The fixed-function state of a render pipeline.

use std::num::NonZeroU32;

use super::RenderPipeline;
use crate::gpu::shader::{Constants, Overrides};
use crate::gpu::{Context, Error, FragmentShader, VertexShader};
use crate::table::{EntryPoint, Stage};

/// Options for a new render pipeline, from [`RenderPipeline::builder`].
///
/// By default it draws a list of triangles, with no culling, blending, depth or multisampling.
#[must_use]
pub struct RenderPipelineBuilder<'a, V: VertexShader, F: FragmentShader<V>> {
    ctx: &'a Context,
    vertex_constants: V::Constants,
    fragment_constants: F::Constants,
    label: Option<&'a str>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    blend: Option<wgpu::BlendState>,
    primitive: wgpu::PrimitiveState,
    depth_stencil: Option<wgpu::DepthStencilState>,
    depth_bias: Option<wgpu::DepthBiasState>,
    multisample: wgpu::MultisampleState,
    multiview_mask: Option<NonZeroU32>,
    cache: Option<&'a wgpu::PipelineCache>,
}

impl<'a, V: VertexShader, F: FragmentShader<V>> RenderPipelineBuilder<'a, V, F> {
    pub(super) fn new(ctx: &'a Context) -> Self {
        Self {
            ctx,
            vertex_constants: Default::default(),
            fragment_constants: Default::default(),
            label: None,
            targets: Vec::new(),
            blend: None,
            primitive: Default::default(),
            depth_stencil: None,
            depth_bias: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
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
    pub fn vertex_constants(self, vertex_constants: V::Constants) -> Self {
        Self { vertex_constants, ..self }
    }

    /// Sets the specialization constants of the fragment shader.
    pub fn fragment_constants(self, fragment_constants: F::Constants) -> Self {
        Self { fragment_constants, ..self }
    }

    /// Creates the pipeline.
    pub fn build(mut self) -> Result<RenderPipeline<V, F>, Error> {
        let ctx = self.ctx;
        let layout = RenderPipeline::<V, F>::layout(ctx)?;
        let vertex = Loaded::new(ctx, V::ENTRY_POINT, &self.vertex_constants)?;
        let task =
            V::TASK.map(|entry| Loaded::new(ctx, entry, &self.vertex_constants)).transpose()?;
        let fragment =
            F::ENTRY_POINT.map(|entry| Loaded::new(ctx, entry, &self.fragment_constants));
        let fragment = fragment.transpose()?;
        for target in self.targets.iter_mut().flatten() {
            target.blend = target.blend.or(self.blend);
        }
        if fragment.is_none() && !self.targets.is_empty() {
            return Err(Error::incompatible(
                "a pipeline with colour targets",
                "needs a fragment shader",
            ));
        }
        if let Some(bias) = self.depth_bias {
            let missing = || Error::incompatible("a depth bias", "needs a depth buffer");
            self.depth_stencil.as_mut().ok_or_else(missing)?.bias = bias;
        }

        let vertex_constants = vertex.overrides.entries();
        let fragment_constants = fragment.as_ref().map_or(Vec::new(), |it| it.overrides.entries());
        let task_constants = task.as_ref().map_or(Vec::new(), |it| it.overrides.entries());
        let options =
            |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let label = self.label.unwrap_or(V::ENTRY_POINT.name);
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&layout.raw),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.name),
                compilation_options: options(&vertex_constants),
                buffers: &V::LAYOUTS.iter().cloned().map(Some).collect::<Vec<_>>(),
            },
            fragment: fragment.as_ref().map(|fragment| wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(fragment.name),
                compilation_options: options(&fragment_constants),
                targets: &self.targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth_stencil,
            multisample: self.multisample,
            multiview_mask: self.multiview_mask,
            cache: self.cache,
        };
        let raw = ctx.guard(format_args!("render pipeline `{label}`"), |device| {
            let Stage::Mesh { topology, .. } = V::ENTRY_POINT.stage else {
                return device.create_render_pipeline(&descriptor);
            };
            let task = task.as_ref().map(|task| wgpu::TaskState {
                module: &task.module,
                entry_point: Some(task.name),
                compilation_options: options(&task_constants),
            });
            super::mesh::create_pipeline(device, descriptor, task, topology)
        })?;
        Ok(RenderPipeline::new(ctx, layout, raw))
    }
}

/// One stage, loaded.
struct Loaded {
    module: wgpu::ShaderModule,
    name: &'static str,
    overrides: Overrides,
}

impl Loaded {
    fn new(ctx: &Context, entry: &EntryPoint, constants: &impl Constants) -> Result<Self, Error> {
        let module = entry.load(ctx, entry.spirv_for(ctx).into())?;
        let overrides = Overrides::new(entry.used_values(constants));
        Ok(Self { module, name: entry.loaded_name(), overrides })
    }
}
