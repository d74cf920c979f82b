//! The seam between the runtime and whatever runs its shaders: a GPU, or the interpreter.
//!
//! Every resource has a wgpu object on both back ends. For the interpreter those belong to a device
//! that runs nothing, so the runtime's checks and wgpu's serve both. The runtime makes its checks
//! first, and then hands the work to the context's [`Backend`].

mod choice;
mod encoder;
mod gpu;

use std::any::Any;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

pub(crate) use choice::BackendChoice;
pub(crate) use encoder::Encoder;
pub(crate) use gpu::Gpu;

use super::bind::{Arguments, PipelineLayout};
use super::buffer::Region;
use super::code::Code;
use super::compute::{Kernel, LoadedKernel};
use super::profile::Submission;
use super::readback::Readback;
use super::texture::{Rows, View};
use super::{Context, Error, Grid};

/// What a back end keeps with a resource, besides the resource's wgpu object.
pub(crate) type BackendData = Option<Box<dyn Any + Send + Sync>>;

/// Holds the contents of resources, and runs commands. Its arguments have been checked.
pub(crate) trait Backend: Send + Sync {
    /// Whether this is the interpreter, which cannot draw or use the application's wgpu objects.
    fn is_cpu(&self) -> bool;

    /// The features that shaders may use.
    fn features(&self, device: &wgpu::Device) -> wgpu::Features;

    /// The wave sizes that a driver may pick from. It is `None` if the back end always takes one
    /// that the shader allows.
    fn possible_wave_sizes(&self, device: &wgpu::Device) -> Option<RangeInclusive<u32>>;

    /// Learns that the application has asked for wgpu's queue.
    fn lend_queue(&self);

    /// Creates a buffer whose `size` bytes start with `contents`, and are otherwise zero. The
    /// descriptor's size may be larger, since wgpu works in whole words.
    fn create_buffer(
        &self,
        ctx: &Context,
        descriptor: &wgpu::BufferDescriptor<'_>,
        size: u64,
        contents: &[u8],
    ) -> Result<(wgpu::Buffer, BackendData), Error>;

    /// Fills a region with these bytes, before the next submission.
    fn write_buffer(&self, region: &Region, bytes: &[u8]) -> Result<(), Error>;

    /// Starts to read bytes that cover a region, and tells where the region lies within them.
    fn read_buffer(&self, region: &Region) -> Result<(Readback, Range<usize>), Error>;

    /// Creates a texture whose texels are zero.
    fn create_texture(
        &self,
        ctx: &Context,
        descriptor: &wgpu::TextureDescriptor<'_>,
    ) -> Result<(wgpu::Texture, BackendData), Error>;

    /// The usages that a view's texture may be put to.
    fn texture_usage(&self, view: &View) -> wgpu::TextureUsages;

    /// Fills the first mip of a view with tightly packed rows, before the next submission.
    fn write_texture(&self, view: &View, rows: &Rows, bytes: &[u8]) -> Result<(), Error>;

    /// Starts to read the first mip of a view, with each row padded to [`Rows::aligned_stride`].
    fn read_texture(&self, view: &View, rows: &Rows) -> Result<Readback, Error>;

    /// Whether shaders reach their resources through wgpu's bind groups. Otherwise those stay
    /// empty.
    fn uses_bind_groups(&self) -> bool;

    /// What the back end needs to bind the members of a parameter block later.
    fn keep_block(&self, members: &Arguments<'_>) -> Result<BackendData, Error>;

    /// Makes a compute shader ready to run, with these specialization constants.
    fn load_kernel(
        &self,
        ctx: &Context,
        code: &Arc<Code>,
        constants: Vec<(u32, f64)>,
        layout: &PipelineLayout,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<LoadedKernel, Error>;

    /// What records a new batch's commands, unless that is wgpu's [`Encoder`].
    fn own_recorder(&self, ctx: &Context) -> Option<Box<dyn Recorder + Send + Sync>>;
}

/// Collects the commands of one batch. A command that fails records nothing.
pub(crate) trait Recorder {
    /// Checks the arguments and the grid of a dispatch, and records it.
    fn dispatch(
        &mut self,
        kernel: &Kernel,
        arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<(), Error>;

    /// Fills a region with these bytes.
    fn write(&mut self, target: &Region, bytes: &[u8]) -> Result<(), Error>;

    /// Fills a region with zeros.
    fn clear(&mut self, target: &Region) -> Result<(), Error>;

    /// Copies a region to one of the same size in another buffer.
    fn copy(&mut self, from: &Region, to: &Region) -> Result<(), Error>;

    /// Fills each mip of a view from the one before.
    fn generate_mipmaps(&mut self, view: &View) -> Result<(), Error>;

    /// Learns that the application is about to record into wgpu's encoder.
    fn lend_encoder(&mut self);

    /// Names the next dispatch or pass, which a profiler is to time by itself.
    fn time_next(&mut self, label: String);

    /// Starts the commands. It gives their times, if any were timed.
    fn submit(self: Box<Self>) -> Result<Option<Submission>, Error>;
}
