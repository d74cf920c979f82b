//! Filling each mip from the one before.

use std::collections::HashMap;

use wgpu::TextureUsages;

use super::view::check_sample_type;
use super::{Sample, View};
use crate::gpu::backend::Encoder;
use crate::gpu::{Context, Error, opengl};
use crate::table::Dimension;

pub(crate) type MipmapPipelines = HashMap<wgpu::TextureFormat, wgpu::RenderPipeline>;

impl View {
    pub(super) fn check_can_generate_mipmaps(&self, batch_context: &Context) -> Result<(), Error> {
        let (ctx, named, format) = (self.context(), self.named(), self.texture().format());
        let what = format_args!("generating mipmaps for {named}");
        batch_context.check_owns(named, ctx)?;
        check_sample_type(ctx, what, format, f32::SAMPLE_TYPE)?;
        let is_flat = self.texture().dimension() == wgpu::TextureDimension::D2;
        if !is_flat || !format.has_color_aspect() || format.is_compressed() {
            return Err(Error::incompatible(what, "needs 2D images of uncompressed colour"));
        }
        let is_drawable =
            ctx.backend().texture_usage(self).contains(TextureUsages::RENDER_ATTACHMENT);
        if !is_drawable && ctx.has_rules_of_opengl() && opengl::is_drawing_optional(format) {
            let problem = format!(
                "draws to the format {format:?}, which OpenGL cannot do on every driver; give the \
                 mips with `data_with_mips`, or use 16-bit floats"
            );
            return Err(Error::incompatible(what, problem));
        }
        self.check_usage(what, TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT)
    }

    /// Draws each mip from the one before, in a render pass of its own.
    pub(crate) fn draw_mipmaps(&self, encoder: &mut Encoder) -> Result<(), Error> {
        let (ctx, named, format) = (self.context(), self.named(), self.texture().format());
        let what = format_args!("generating mipmaps for {named}");
        let pipeline = pipeline(ctx, format)?;
        let mut steps = Vec::new();
        for layer in self.layers.clone() {
            let level = |mip| self.part(Dimension::D2, mip..mip + 1, layer..layer + 1);
            let mut source = level(self.mips.start)?;
            for mip in self.mips.clone().skip(1) {
                let resource = wgpu::BindingResource::TextureView(&source.raw);
                let group = ctx.guard(what, |device| {
                    device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: None,
                        layout: &pipeline.get_bind_group_layout(0),
                        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
                    })
                })?;
                source = level(mip)?;
                steps.push((group, source.clone()));
            }
        }
        for (source, target) in steps {
            let attachment = target.color_attachment(wgpu::LoadOp::Clear(Default::default()));
            let mut pass = encoder.render_pass(&[attachment], None);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &source, &[]);
            pass.draw(0..3, 0..1);
        }
        Ok(())
    }
}

fn pipeline(ctx: &Context, format: wgpu::TextureFormat) -> Result<wgpu::RenderPipeline, Error> {
    if let Some(pipeline) = ctx.mipmap_pipelines().get(&format) {
        return Ok(pipeline.clone());
    }
    let pipeline = ctx.guard(format_args!("mipmaps of the format {format:?}"), |device| {
        let module = &device.create_shader_module(wgpu::include_wgsl!("mipmaps.wgsl"));
        let options = wgpu::PipelineCompilationOptions::default;
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("inslang mipmaps"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    })?;
    Ok(ctx.mipmap_pipelines().entry(format).or_insert(pipeline).clone())
}
