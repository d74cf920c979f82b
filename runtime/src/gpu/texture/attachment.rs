//! Textures as the targets of a render pass.

use wgpu::{LoadOp, RenderPassColorAttachment, RenderPassDepthStencilAttachment, StoreOp};

use super::{Color, Depth, Texture, View};

impl<D, S: Color> Texture<D, S> {
    /// This view, which must be of one mip, as an attachment that starts with a colour.
    pub fn cleared(&self, color: wgpu::Color) -> RenderPassColorAttachment<'_> {
        self.view.color_attachment(LoadOp::Clear(color))
    }

    /// This view, which must be of one mip, as an attachment that is drawn over.
    pub fn preserved(&self) -> RenderPassColorAttachment<'_> {
        self.view.color_attachment(LoadOp::Load)
    }

    /// The attachment of a multisampled texture, whose averages this view gets when the pass ends.
    pub fn resolving<'a>(
        &'a self,
        samples: RenderPassColorAttachment<'a>,
    ) -> RenderPassColorAttachment<'a> {
        RenderPassColorAttachment { resolve_target: Some(&self.view.raw), ..samples }
    }
}

impl<D> Texture<D, Depth> {
    /// This view as an attachment that starts with a depth, and with any stencil at zero.
    pub fn cleared(&self, depth: f32) -> RenderPassDepthStencilAttachment<'_> {
        self.view.depth_attachment(LoadOp::Clear(depth), LoadOp::Clear(0))
    }

    /// This view as an attachment that keeps its depth and stencil.
    pub fn preserved(&self) -> RenderPassDepthStencilAttachment<'_> {
        self.view.depth_attachment(LoadOp::Load, LoadOp::Load)
    }
}

impl View {
    pub(super) fn color_attachment(
        &self,
        load: LoadOp<wgpu::Color>,
    ) -> RenderPassColorAttachment<'_> {
        let (view, ops) = (&self.raw, stored(load));
        RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
    }

    fn depth_attachment(
        &self,
        depth: LoadOp<f32>,
        stencil: LoadOp<u32>,
    ) -> RenderPassDepthStencilAttachment<'_> {
        let has_stencil = self.texture().format().has_stencil_aspect();
        RenderPassDepthStencilAttachment {
            view: &self.raw,
            depth_ops: Some(stored(depth)),
            stencil_ops: if has_stencil { Some(stored(stencil)) } else { None },
        }
    }
}

fn stored<T>(load: LoadOp<T>) -> wgpu::Operations<T> {
    wgpu::Operations { load, store: StoreOp::Store }
}
