//! What a draw can be recorded into.

use std::borrow::BorrowMut;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use super::record::DrawState;
use crate::gpu::bind::{AnyPass, Deferral};
use crate::gpu::buffer::Region;
use crate::gpu::{Context, Error};
use crate::sealed::Sealed;

/// What [`RenderPipeline::draw`](super::RenderPipeline::draw) records into: a [`DrawRecorder`], a
/// [`BundleRecorder`](super::BundleRecorder), a `wgpu::RenderPass`, or on wgpu 31 a
/// `wgpu::RenderBundleEncoder`. The trait is sealed.
///
/// wgpu's own types do not tell what is set in them, so there each draw sets all of its state.
#[diagnostic::on_unimplemented(
    message = "a draw cannot be recorded into a `{Self}`",
    label = "expected a `DrawRecorder`, a `BundleRecorder` or a `wgpu::RenderPass`"
)]
pub trait DrawTarget: Sealed {
    #[doc(hidden)]
    fn record(&mut self, command: impl Record) -> Result<(), Error>;
}

/// A draw that waits for its encoder.
pub trait Record: Sized {
    /// Records into an encoder that has this state.
    fn after(self, encoder: &mut impl Encode, state: &mut DrawState) -> Result<(), Error>;

    /// Records into an encoder whose state is unknown.
    fn alone(self, encoder: &mut impl Encode) -> Result<(), Error> {
        DrawState::with_spare(|state| self.after(encoder, state))
    }
}

/// The commands that passes and bundles share.
pub trait Encode: AnyPass {
    fn use_pipeline(&mut self, pipeline: &wgpu::RenderPipeline);

    fn use_vertices(&mut self, slot: u32, vertices: &Region);

    fn use_indices(&mut self, indices: &Region, format: wgpu::IndexFormat);

    fn draw_vertices(&mut self, vertices: Range<u32>, instances: Range<u32>);

    fn draw_indices(&mut self, indices: Range<u32>, base_vertex: i32, instances: Range<u32>);

    /// Makes `count` draws with the arguments in a buffer.
    fn draw_from(&mut self, draws: &Region, count: u32, is_indexed: bool);

    /// Whether this is a bundle, which has no counts in buffers and no mesh shaders.
    fn is_bundle(&self) -> bool;

    /// Records a command that only a pass has.
    fn in_pass(&mut self, record: impl FnOnce(&mut wgpu::RenderPass<'_>));
}

impl Encode for wgpu::RenderPass<'_> {
    #[inline(always)]
    fn use_pipeline(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.set_pipeline(pipeline);
    }

    #[inline]
    fn use_vertices(&mut self, slot: u32, vertices: &Region) {
        self.set_vertex_buffer(slot, vertices.raw_slice());
    }

    #[inline]
    fn use_indices(&mut self, indices: &Region, format: wgpu::IndexFormat) {
        self.set_index_buffer(indices.raw_slice(), format);
    }

    #[inline(always)]
    fn draw_vertices(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.draw(vertices, instances);
    }

    #[inline(always)]
    fn draw_indices(&mut self, indices: Range<u32>, base_vertex: i32, instances: Range<u32>) {
        self.draw_indexed(indices, base_vertex, instances);
    }

    fn draw_from(&mut self, draws: &Region, count: u32, is_indexed: bool) {
        if is_indexed {
            self.multi_draw_indexed_indirect(draws.raw(), draws.offset, count);
        } else {
            self.multi_draw_indirect(draws.raw(), draws.offset, count);
        }
    }

    fn is_bundle(&self) -> bool {
        false
    }

    fn in_pass(&mut self, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        record(self);
    }
}

impl Sealed for wgpu::RenderPass<'_> {}
impl DrawTarget for wgpu::RenderPass<'_> {
    fn record(&mut self, command: impl Record) -> Result<(), Error> {
        command.alone(self)
    }
}

impl<T: DrawTarget> Sealed for &mut T {}
#[diagnostic::do_not_recommend]
impl<T: DrawTarget> DrawTarget for &mut T {
    #[inline(always)]
    fn record(&mut self, command: impl Record) -> Result<(), Error> {
        T::record(self, command)
    }
}

/// A render pass that remembers what its draws have set, so that each sets only the pipeline, groups
/// and buffers that differ. [`Batch::render_pass`](crate::Batch::render_pass) gives one.
///
/// It dereferences to wgpu's pass. A call through that may set anything, so the next draw sets all
/// of its state again. `P` is the pass, or a mutable reference to it.
pub struct DrawRecorder<'a, P = wgpu::RenderPass<'a>> {
    raw: P,
    state: DrawState,
    _deferral: Option<Deferral>,
    encoder: PhantomData<&'a ()>,
}

impl<'a, P: BorrowMut<wgpu::RenderPass<'a>>> DrawRecorder<'a, P> {
    /// Records into a pass of your own, or a mutable reference to one.
    ///
    /// The plain values of its draws are uploaded when the recorder is dropped, which must be before
    /// the pass is submitted.
    pub fn new(ctx: &Context, pass: P) -> Self {
        let deferral = Deferral::until_dropped(ctx, pass.borrow());
        Self { _deferral: Some(deferral), ..Self::of_batch(pass) }
    }

    /// A batch uploads the values of its passes itself.
    pub(crate) fn of_batch(pass: P) -> Self {
        Self { raw: pass, state: DrawState::default(), _deferral: None, encoder: PhantomData }
    }

    /// Gives up the recorder for the pass.
    pub fn into_raw(self) -> P {
        self.raw
    }
}

impl<'a, P: BorrowMut<wgpu::RenderPass<'a>>> Sealed for DrawRecorder<'a, P> {}
impl<'a, P: BorrowMut<wgpu::RenderPass<'a>>> DrawTarget for DrawRecorder<'a, P> {
    #[inline(always)]
    fn record(&mut self, command: impl Record) -> Result<(), Error> {
        command.after(self.raw.borrow_mut(), &mut self.state)
    }
}

impl<'a, P: BorrowMut<wgpu::RenderPass<'a>>> Deref for DrawRecorder<'a, P> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        self.raw.borrow()
    }
}

impl<'a, P: BorrowMut<wgpu::RenderPass<'a>>> DerefMut for DrawRecorder<'a, P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.state.distrust();
        self.raw.borrow_mut()
    }
}

impl<P> fmt::Debug for DrawRecorder<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawRecorder").finish_non_exhaustive()
    }
}
