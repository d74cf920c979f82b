//! Draws that are recorded once, and run in any number of passes.

use std::any::Any;
use std::fmt;
use std::ops::Range;

use wgpu::util::{DrawIndexedIndirectArgs, DrawIndirectArgs};

use super::record::DrawState;
use super::target::{DrawTarget, Encode, Record};
use crate::gpu::bind::{AnyPass, Contents, Placed, Ring};
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;
use crate::gpu::{Context, Error};
use crate::sealed::Sealed;
use crate::version;

/// Records a [`wgpu::RenderBundle`], and sets only the state that differs from one draw to the next.
///
/// The bundle keeps the plain values of its draws, and sees later writes to their buffers.
pub struct BundleRecorder {
    ctx: Context,
    label: Option<String>,
    encoder: wgpu::RenderBundleEncoder<'static>,
    /// wgpu 30 needs all that the commands name to be alive until the bundle is finished.
    kept: Vec<Box<dyn Any>>,
    state: DrawState,
}

impl BundleRecorder {
    /// Starts a bundle for passes with these formats.
    pub fn new(
        ctx: &Context,
        descriptor: &wgpu::RenderBundleEncoderDescriptor<'_>,
    ) -> Result<Self, Error> {
        let what = Named("bundle", descriptor.label);
        ctx.check_is_gpu(what)?;
        Ok(Self {
            encoder: ctx.guard(what, |device| device.create_render_bundle_encoder(descriptor))?,
            ctx: ctx.clone(),
            label: descriptor.label.map(String::from),
            kept: Vec::new(),
            state: DrawState::default(),
        })
    }

    /// Makes the bundle, for a pass's `execute_bundles`. If a pipeline does not match the bundle's
    /// formats, this says so.
    pub fn finish(self) -> Result<wgpu::RenderBundle, Error> {
        let (label, encoder) = (self.label.as_deref(), self.encoder);
        self.ctx.guard(Named("bundle", label), |_| {
            encoder.finish(&wgpu::RenderBundleDescriptor { label })
        })
    }
}

impl Sealed for BundleRecorder {}
impl DrawTarget for BundleRecorder {
    fn record(&mut self, command: impl Record) -> Result<(), Error> {
        command.after(&mut Bundle { raw: &mut self.encoder, kept: &mut self.kept }, &mut self.state)
    }
}

version::if_bundles_keep_resources! {
    impl Sealed for wgpu::RenderBundleEncoder<'_> {}
    impl DrawTarget for wgpu::RenderBundleEncoder<'_> {
        fn record(&mut self, command: impl Record) -> Result<(), Error> {
            command.alone(&mut Bundle { raw: self, kept: &mut Vec::new() })
        }
    }
}

impl fmt::Debug for BundleRecorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BundleRecorder").field("label", &self.label).finish_non_exhaustive()
    }
}

struct Bundle<'e, 'a> {
    raw: &'e mut wgpu::RenderBundleEncoder<'a>,
    kept: &'e mut Vec<Box<dyn Any>>,
}

impl Bundle<'_, '_> {
    /// The encoder, for a command that names `resource`.
    fn keeping<'r>(
        &mut self,
        resource: &'r (impl Any + Clone),
    ) -> &mut wgpu::RenderBundleEncoder<'r> {
        self.kept.push(Box::new(resource.clone()));
        // SAFETY: the lifetime belongs to no field. With it wgpu 30 asks that the resource outlive
        // the encoder, and the clone sees to that.
        unsafe { &mut *std::ptr::from_mut(self.raw).cast() }
    }
}

impl AnyPass for Bundle<'_, '_> {
    fn set_group(&mut self, set: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
        self.keeping(group).set_bind_group(set, group, offsets);
    }

    fn set_push_constants(&mut self, bytes: &[u8]) {
        self.raw.set_immediates(0, bytes);
    }

    fn place<'p, 'v>(
        &self,
        ctx: &Context,
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error> {
        Ring::place_for_good(ctx, count, value, last)
    }
}

impl Encode for Bundle<'_, '_> {
    fn use_pipeline(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.keeping(pipeline).set_pipeline(pipeline);
    }

    fn use_vertices(&mut self, slot: u32, vertices: &Region) {
        self.keeping(vertices).set_vertex_buffer(slot, vertices.raw_slice());
    }

    fn use_indices(&mut self, indices: &Region, format: wgpu::IndexFormat) {
        self.keeping(indices).set_index_buffer(indices.raw_slice(), format);
    }

    fn draw_vertices(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.raw.draw(vertices, instances);
    }

    fn draw_indices(&mut self, indices: Range<u32>, base_vertex: i32, instances: Range<u32>) {
        self.raw.draw_indexed(indices, base_vertex, instances);
    }

    /// A bundle has no command for several draws.
    fn draw_from(&mut self, draws: &Region, count: u32, is_indexed: bool) {
        let raw = self.keeping(draws);
        for index in 0..u64::from(count) {
            let offset = |size: usize| draws.offset + index * size as u64;
            if is_indexed {
                raw.draw_indexed_indirect(
                    draws.raw(),
                    offset(size_of::<DrawIndexedIndirectArgs>()),
                );
            } else {
                raw.draw_indirect(draws.raw(), offset(size_of::<DrawIndirectArgs>()));
            }
        }
    }

    fn is_bundle(&self) -> bool {
        true
    }

    fn in_pass(&mut self, _: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        unreachable!("the draw has been refused for a bundle")
    }
}
