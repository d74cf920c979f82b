//! A render pass with one draw in it.

use std::ops::Range;

use ash::vk;
use inslang::vulkan::Stage;

use crate::Result;
use crate::layout::Layout;
use crate::memory::Image;

/// One draw. As in wgpu and Direct3D, `y` points up.
#[derive(Clone)]
pub struct Draw<'a> {
    /// The colour targets, by location.
    pub colors: &'a [Option<Image>],
    /// The depths. If it has stencil values, each fragment replaces its own.
    pub depth: Image,
    /// What the depths are cleared to.
    pub far: f32,
    /// When a fragment passes.
    pub depth_test: vk::CompareOp,
    /// The subpass inputs.
    pub inputs: &'a [Image],
    /// The vertex buffers.
    pub buffers: &'a [vk::Buffer],
    /// The vertices.
    pub vertices: Range<u32>,
    /// The instances.
    pub instances: Range<u32>,
    /// What the vertices make, unless there is a hull shader.
    pub topology: vk::PrimitiveTopology,
    /// The vertices of each patch, if there is one.
    pub patch_size: u32,
    /// The groups, if there is a mesh shader.
    pub groups: [u32; 3],
    /// How many viewports lie side by side.
    pub viewports: u32,
    /// Whether the two blend sources are multiplied.
    pub has_dual_source: bool,
}

impl<'a> Draw<'a> {
    /// One instance of a list of triangles, of which the nearest win.
    pub fn new(colors: &'a [Option<Image>], depth: Image, vertices: u32) -> Self {
        Self {
            colors,
            depth,
            far: 1.0,
            depth_test: vk::CompareOp::LESS,
            inputs: &[],
            buffers: &[],
            vertices: 0..vertices,
            instances: 0..1,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            patch_size: 3,
            groups: [1; 3],
            viewports: 1,
            has_dual_source: false,
        }
    }

    fn area(&self) -> vk::Rect2D {
        let vk::Extent3D { width, height, .. } = self.depth.info.extent;
        vk::Extent2D { width, height }.into()
    }
}

impl Layout<'_> {
    /// Runs the graphics pipeline.
    ///
    /// # Safety
    ///
    /// The shaders reach only descriptors that are bound, and addresses within buffers.
    pub unsafe fn draw(&self, draw: &Draw) -> Result {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        let (pass, framebuffer) = self.render_pass(draw)?;
        let pipeline = self.graphics_pipeline(draw, pass)?;
        let depth_stencil = vk::ClearDepthStencilValue { depth: draw.far, stencil: 0 };
        let clears = [vk::ClearValue { depth_stencil }];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer)
            .render_area(draw.area())
            .clear_values(&clears);
        gpu.submit(|commands| unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            self.enter(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            for (binding, &buffer) in (0..).zip(draw.buffers) {
                device.cmd_bind_vertex_buffers(commands, binding, &[buffer], &[0]);
            }
            let (Draw { vertices, instances, .. }, [x, y, z]) = (draw, draw.groups);
            if self.pipeline.stage(Stage::Mesh).is_some() {
                let meshes = ash::ext::mesh_shader::Device::new(&gpu.vulkan.instance, device);
                meshes.cmd_draw_mesh_tasks(commands, x, y, z);
            } else {
                let counts = [vertices, instances].map(|range| range.end - range.start);
                device.cmd_draw(commands, counts[0], counts[1], vertices.start, instances.start);
            }
            device.cmd_end_render_pass(commands);
        })
    }

    fn render_pass(&self, draw: &Draw) -> Result<(vk::RenderPass, vk::Framebuffer)> {
        let (mut attachments, mut views) = (Vec::new(), Vec::new());
        let layout = vk::ImageLayout::GENERAL;
        let mut attach = |image: Option<&Image>, load| {
            let Some(image) = image else {
                return vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout };
            };
            views.push(image.view);
            attachments.push(vk::AttachmentDescription {
                format: image.info.format,
                samples: image.info.samples,
                load_op: load,
                stencil_load_op: load,
                initial_layout: layout,
                final_layout: layout,
                ..Default::default()
            });
            vk::AttachmentReference { attachment: views.len() as u32 - 1, layout }
        };
        let keep = vk::AttachmentLoadOp::LOAD;
        let depth = attach(Some(&draw.depth), vk::AttachmentLoadOp::CLEAR);
        let colors = Vec::from_iter(draw.colors.iter().map(|image| attach(image.as_ref(), keep)));
        let inputs = Vec::from_iter(draw.inputs.iter().map(|image| attach(Some(image), keep)));
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colors)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth)];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let pass = unsafe { self.gpu.device.create_render_pass(&info, None) }?;
        self.gpu.own(move |device| unsafe { device.destroy_render_pass(pass, None) });

        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(draw.area().extent.width)
            .height(draw.area().extent.height)
            .layers(draw.depth.info.array_layers);
        let framebuffer = unsafe { self.gpu.device.create_framebuffer(&info, None) }?;
        self.gpu.own(move |device| unsafe { device.destroy_framebuffer(framebuffer, None) });
        Ok((pass, framebuffer))
    }

    fn graphics_pipeline(&self, draw: &Draw, pass: vk::RenderPass) -> Result<vk::Pipeline> {
        let specialization = self.specialization.info();
        let stages = self.stages(&specialization)?;
        let input = self
            .pipeline
            .stage(Stage::Vertex)
            .map(|entry| entry.vertex_input())
            .unwrap_or_default();
        let input = input.info();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(
            self.pipeline
                .stage(Stage::Hull)
                .map_or(draw.topology, |_| vk::PrimitiveTopology::PATCH_LIST),
        );
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(draw.patch_size);

        let size = draw.area().extent;
        let (width, height) = ((size.width / draw.viewports) as f32, size.height as f32);
        let viewports = Vec::from_iter((0..draw.viewports).map(|index| {
            let x = index as f32 * width;
            vk::Viewport { x, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }
        }));
        let scissors = vec![draw.area(); viewports.len()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(draw.depth.info.samples);

        let replace = vk::StencilOpState::default()
            .compare_op(vk::CompareOp::ALWAYS)
            .pass_op(vk::StencilOp::REPLACE)
            .write_mask(0xff);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(draw.depth_test)
            .stencil_test_enable(draw.depth.aspects().contains(vk::ImageAspectFlags::STENCIL))
            .front(replace)
            .back(replace);
        let mut target = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        if draw.has_dual_source {
            target = target
                .blend_enable(true)
                .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
                .src_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA);
        }
        let targets = vec![target; draw.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.raw)
            .render_pass(pass);
        self.keep(unsafe {
            self.gpu.device.create_graphics_pipelines(Default::default(), &[info], None)
        })
    }
}
