//! Draws one triangle into a row of pixels.

use inslang_compiler::reflect::{EntryPoint, Varying};
use inslang_compiler::{Scalar, Topology};
use wgpu::{BufferUsages, PrimitiveTopology::*, TextureFormat, TextureUsages, VertexFormat::*};

use super::{GPU, Run, create_buffer};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 4, height: 1, depth_or_array_layers: 1 };
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn attributes(inputs: &[Varying]) -> (Vec<wgpu::VertexAttribute>, u64) {
    let mut end = 0;
    let attributes = inputs.iter().map(|input| {
        let formats = match input.scalar {
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            _ => [Float32, Float32x2, Float32x3, Float32x4],
        };
        let (format, offset) = (formats[input.components as usize - 1], end);
        end += format.size();
        wgpu::VertexAttribute { format, offset, shader_location: input.location }
    });
    (attributes.collect(), end)
}

/// By location. Two blend sources are multiplied.
fn targets(outputs: &[Varying]) -> Vec<Option<wgpu::ColorTargetState>> {
    let mut targets = Vec::new();
    for output in outputs {
        let mut target = wgpu::ColorTargetState::from(match output.scalar {
            Scalar::I32 => TextureFormat::Rgba32Sint,
            Scalar::U32 => TextureFormat::Rgba32Uint,
            _ => TextureFormat::Rgba32Float,
        });
        if output.blend_source.is_some() {
            let color = wgpu::BlendComponent {
                src_factor: wgpu::BlendFactor::Src1,
                ..wgpu::BlendComponent::REPLACE
            };
            target.blend = Some(wgpu::BlendState { color, alpha: color });
        }
        targets.resize(targets.len().max(output.location as usize + 1), None);
        targets[output.location as usize] = Some(target);
    }
    targets
}

fn attachment(format: TextureFormat) -> wgpu::TextureView {
    let texture = GPU.0.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
        #[cfg(not(feature = "wgpu-30"))]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

impl Run<'_> {
    /// Without a fragment shader, this only makes a pipeline.
    pub fn draw(
        &mut self,
        task: Option<&EntryPoint>,
        vertex: &EntryPoint,
        fragment: Option<&EntryPoint>,
    ) {
        let task = if vertex.payload.is_some() { task } else { None };
        let layout = self.layout(&Vec::from_iter([vertex].into_iter().chain(task).chain(fragment)));
        let (attributes, array_stride) = attributes(&vertex.inputs);
        let step_mode = wgpu::VertexStepMode::Vertex;
        let buffer = wgpu::VertexBufferLayout { array_stride, step_mode, attributes: &attributes };
        let targets = targets(fragment.map_or(&[], |entry| &entry.outputs));
        let module = fragment.map(|entry| self.shader(entry));
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout.pipeline),
            vertex: wgpu::VertexState {
                module: &self.shader(vertex),
                entry_point: self.name(vertex),
                compilation_options: Default::default(),
                buffers: &[if array_stride > 0 { Some(buffer) } else { None }],
            },
            fragment: module.as_ref().map(|module| wgpu::FragmentState {
                module,
                entry_point: fragment.and_then(|entry| self.name(entry)),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        let pipeline = match vertex.mesh {
            Some(mesh) => self.mesh_pipeline(descriptor, task, mesh.topology),
            None => GPU.0.create_render_pipeline(&descriptor),
        };
        let Some(fragment) = fragment else { return };
        if self.case.outputs.is_empty() {
            return;
        }

        let groups = self.bind_groups(&layout);
        let vertices = self.case.initial_bytes("vertices", 3 * array_stride as u32);
        let colors = Vec::from_iter(
            targets.iter().map(|target| target.as_ref().map(|target| attachment(target.format))),
        );
        let depth = attachment(DEPTH);
        let color = |view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors.iter().map(|view| view.as_ref().map(color))),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        for (set, group) in (0..).zip(&groups) {
            pass.set_bind_group(set, group, &[]);
        }
        if !layout.immediates.is_empty() {
            pass.set_immediates(0, &layout.immediates);
        }
        pass.set_vertex_buffer(0, create_buffer(&vertices, BufferUsages::VERTEX).slice(..));
        match (vertex.mesh, self.case.groups) {
            (Some(_), [x, y, z]) => pass.draw_mesh_tasks(x, y, z),
            (None, _) => pass.draw(0..3, 0..1),
        }
        drop(pass);

        let name = &fragment.declaration.name;
        self.keep(format!("{name}.depth"), &depth);
        for (location, view) in colors.iter().enumerate() {
            view.iter().for_each(|view| self.keep(format!("{name}.{location}"), view));
        }
    }

    /// The descriptor's `vertex` is the mesh shader.
    fn mesh_pipeline(
        &self,
        descriptor: wgpu::RenderPipelineDescriptor,
        task: Option<&EntryPoint>,
        topology: Topology,
    ) -> wgpu::RenderPipeline {
        let wgpu::VertexState { module, entry_point, compilation_options, .. } = descriptor.vertex;
        let task = task.map(|entry| self.shader(entry));
        let topology = [PointList, LineList, TriangleList][topology as usize - 1];
        GPU.0.create_mesh_pipeline(&wgpu::MeshPipelineDescriptor {
            label: None,
            layout: descriptor.layout,
            task: task.as_ref().map(|module| wgpu::TaskState {
                module,
                entry_point,
                compilation_options: Default::default(),
            }),
            mesh: wgpu::MeshState { module, entry_point, compilation_options },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: descriptor.depth_stencil,
            multisample: Default::default(),
            fragment: descriptor.fragment,
            multiview: None,
            cache: None,
        })
    }

    fn keep(&mut self, name: String, view: &wgpu::TextureView) {
        let size = SIZE.width * view.texture().format().block_copy_size(None).unwrap();
        let buffer =
            create_buffer(&vec![0; size as usize], BufferUsages::COPY_DST | BufferUsages::COPY_SRC);
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        self.encoder.copy_texture_to_buffer(view.texture().as_image_copy(), target, SIZE);
        self.buffers.insert(name, buffer);
    }
}
