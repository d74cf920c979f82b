//! All of a render pipeline but its code.

use std::num::NonZeroU32;

use wgpu::Features;

use super::vertex_buffers;
use crate::gpu::bind::{Paddings, PipelineLayout};
use crate::gpu::code::{Code, Overrides};
use crate::gpu::error::Named;
use crate::gpu::requirements::check_features;
use crate::gpu::{Context, Error, opengl, platform, stack};
use crate::table::{Stage, ToWgpu, VertexAttribute, VertexBuffer};
use crate::version;

pub(super) struct State {
    pub label: String,
    /// The constants of every stage before the fragment shader.
    pub vertex_constants: Vec<(u32, f64)>,
    pub fragment_constants: Vec<(u32, f64)>,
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
        self.check_supported(ctx, &stages[0])?;
        platform::with_stack(stack::needed(stages), || {
            self.compile(ctx, stages, layout, paddings, cache)
        })
    }

    /// Checks what wgpu's back end for browsers would panic at, or ignore.
    fn check_supported(&self, ctx: &Context, vertex: &Code) -> Result<(), Error> {
        let mut needed = match self.primitive.polygon_mode {
            wgpu::PolygonMode::Fill => Features::empty(),
            wgpu::PolygonMode::Line => Features::POLYGON_MODE_LINE,
            wgpu::PolygonMode::Point => Features::POLYGON_MODE_POINT,
        };
        needed.set(Features::CONSERVATIVE_RASTERIZATION, self.primitive.conservative);
        needed.set(Features::MULTIVIEW, self.multiview_mask.is_some());
        let colors = self.targets.iter().flatten().map(|target| target.format);
        for format in colors.chain(self.depth_stencil.as_ref().map(|depth| depth.format)) {
            needed |= format.required_features();
        }
        let what = Named("render pipeline", Some(&self.label));
        for target in self.targets.iter().flatten() {
            opengl::check_format(ctx, what, target.format, wgpu::TextureUsages::RENDER_ATTACHMENT)?;
        }
        for attribute in
            vertex_buffers(vertex.table).into_iter().flatten().flat_map(|buffer| buffer.attributes)
        {
            if platform::IS_WEB && !version::is_in_browsers(attribute.format.to_wgpu()) {
                let problem =
                    format!("has the vertex format {:?}, which browsers lack", attribute.format);
                return Err(Error::incompatible(what, problem));
            }
        }
        check_features(what, needed, ctx.device().features())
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
            code.map(|code| Loaded::new(ctx, code, layout, constants, paddings)).transpose()
        };
        let vertex = Loaded::new(ctx, &stages[0], layout, &self.vertex_constants, paddings)?;
        let fragment = load(|stage| *stage == Stage::Fragment, &self.fragment_constants)?;
        let task = load(|stage| matches!(stage, Stage::Task { .. }), &self.vertex_constants)?;

        let task_constants = task.as_ref().map_or(Vec::new(), |task| task.overrides.entries());
        let vertex_constants = vertex.overrides.entries();
        let fragment_constants =
            fragment.as_ref().map_or(Vec::new(), |fragment| fragment.overrides.entries());
        let options =
            |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let buffers = vertex_buffers(stages[0].table);
        let attributes = buffers.iter().map(|buffer| buffer.map_or(Vec::new(), attributes));
        let attributes = Vec::from_iter(attributes);
        let layouts = buffers.iter().zip(&attributes);
        let layouts =
            layouts.map(|(buffer, attributes)| Some(buffer_layout((*buffer)?, attributes)));
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&layout.raw),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.name),
                compilation_options: options(&vertex_constants),
                buffers: &Vec::from_iter(layouts),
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

fn attributes(buffer: &VertexBuffer) -> Vec<wgpu::VertexAttribute> {
    let convert = |attribute: &VertexAttribute| wgpu::VertexAttribute {
        format: attribute.format.to_wgpu(),
        offset: attribute.offset.into(),
        shader_location: attribute.location,
    };
    buffer.attributes.iter().map(convert).collect()
}

fn buffer_layout<'a>(
    buffer: &VertexBuffer,
    attributes: &'a [wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'a> {
    use wgpu::VertexStepMode::{Instance, Vertex};
    let step_mode = if buffer.per_instance { Instance } else { Vertex };
    wgpu::VertexBufferLayout { array_stride: buffer.stride.into(), step_mode, attributes }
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
        layout: &PipelineLayout,
        constants: &[(u32, f64)],
        paddings: &Paddings,
    ) -> Result<Self, Error> {
        let values = code.used_values(constants)?.into_iter().chain(paddings.values(code));
        let module = code.load(ctx, layout)?;
        Ok(Self { module, name: code.loaded_name(), overrides: Overrides::new(values) })
    }
}
