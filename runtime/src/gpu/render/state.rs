//! All of a render pipeline but its code.

use std::num::NonZeroU32;

use crate::gpu::bind::{Paddings, PipelineLayout};
use crate::gpu::code::{Code, Overrides};
use crate::gpu::{Context, Error, platform, stack};
use crate::table::Stage;

pub(super) struct State {
    pub label: String,
    /// The constants of every stage before the fragment shader.
    pub vertex_constants: Vec<(u32, f64)>,
    pub fragment_constants: Vec<(u32, f64)>,
    pub buffers: &'static [wgpu::VertexBufferLayout<'static>],
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub multisample: wgpu::MultisampleState,
    pub multiview_mask: Option<NonZeroU32>,
}

impl State {
    /// Makes a pipeline from these stages, of which the first is the one that gives vertices.
    pub fn create(
        &self,
        ctx: &Context,
        stages: &[Code],
        layout: &PipelineLayout,
        paddings: &Paddings,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<wgpu::RenderPipeline, Error> {
        platform::with_stack(stack::needed(stages), || {
            self.compile(ctx, stages, layout, paddings, cache)
        })
    }

    fn compile(
        &self,
        ctx: &Context,
        stages: &[Code],
        layout: &PipelineLayout,
        paddings: &Paddings,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<wgpu::RenderPipeline, Error> {
        let load = |is_wanted: fn(&Stage) -> bool, constants| {
            let code = stages.iter().find(|code| is_wanted(&code.stage));
            code.map(|code| Loaded::new(ctx, code, constants, paddings)).transpose()
        };
        let vertex = Loaded::new(ctx, &stages[0], &self.vertex_constants, paddings)?;
        let fragment = load(|stage| *stage == Stage::Fragment, &self.fragment_constants)?;
        let task = load(|stage| matches!(stage, Stage::Task { .. }), &self.vertex_constants)?;

        let task_constants = task.as_ref().map_or(Vec::new(), |task| task.overrides.entries());
        let vertex_constants = vertex.overrides.entries();
        let fragment_constants =
            fragment.as_ref().map_or(Vec::new(), |fragment| fragment.overrides.entries());
        let options =
            |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&layout.raw),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.name),
                compilation_options: options(&vertex_constants),
                buffers: &self.buffers.iter().cloned().map(Some).collect::<Vec<_>>(),
            },
            fragment: fragment.as_ref().map(|fragment| wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(fragment.name),
                compilation_options: options(&fragment_constants),
                targets: &self.targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth_stencil.clone(),
            multisample: self.multisample,
            multiview_mask: self.multiview_mask,
            cache,
        };
        ctx.guard(format_args!("render pipeline `{}`", self.label), |device| {
            let Stage::Mesh { topology, .. } = stages[0].stage else {
                return device.create_render_pipeline(&descriptor);
            };
            let task = task.as_ref().map(|task| wgpu::TaskState {
                module: &task.module,
                entry_point: Some(task.name),
                compilation_options: options(&task_constants),
            });
            super::mesh::create_pipeline(device, descriptor, task, topology)
        })
    }
}

/// One stage of a pipeline, in wgpu's terms.
struct Loaded<'a> {
    module: wgpu::ShaderModule,
    name: &'a str,
    overrides: Overrides,
}

impl<'a> Loaded<'a> {
    fn new(
        ctx: &Context,
        code: &'a Code,
        constants: &[(u32, f64)],
        paddings: &Paddings,
    ) -> Result<Self, Error> {
        let values = code.used_values(constants)?.into_iter().chain(paddings.values(code));
        let module = code.load(ctx, code.spirv_for(ctx).0.into())?;
        Ok(Self { module, name: code.loaded_name(), overrides: Overrides::new(values) })
    }
}
