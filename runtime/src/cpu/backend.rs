//! The interpreter as a back end of the runtime.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use wgpu::{Features, TextureUsages};

use super::arguments::Resources;
use super::commands::{Commands, Queue, Runnable};
use super::memory::Memory;
use super::settings::OWN_FEATURES;
use super::texture::Image;
use super::{Checks, WaveSize};
use crate::gpu::backend::{Backend, BackendData, Recorder};
use crate::gpu::bind::{Arguments, PipelineLayout};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::compute::LoadedKernel;
use crate::gpu::error::Named;
use crate::gpu::readback::Readback;
use crate::gpu::texture::{Rows, View};
use crate::gpu::{Context, Error};
use crate::gpu::{platform, stack};

pub(super) struct Interpreter {
    queue: Arc<Queue>,
}

impl Interpreter {
    pub fn new(wave_size: WaveSize, checks: Option<Checks>) -> Self {
        Self { queue: Arc::new(Queue::new(wave_size, checks)) }
    }
}

impl Backend for Interpreter {
    fn is_cpu(&self) -> bool {
        true
    }

    fn features(&self, device: &wgpu::Device) -> Features {
        // Bytecode reaches coherent memory by atomic accesses, and may use float atomics for that.
        let coherence = Features::MEMORY_DECORATION_COHERENT | Features::MEMORY_DECORATION_VOLATILE;
        device.features() | OWN_FEATURES | coherence | Features::SHADER_FLOAT32_ATOMIC
    }

    fn possible_wave_sizes(&self, _: &wgpu::Device) -> Option<RangeInclusive<u32>> {
        None
    }

    fn lend_queue(&self) {
        self.queue.note_wgpu_queue_lent();
    }

    fn create_buffer(
        &self,
        ctx: &Context,
        descriptor: &wgpu::BufferDescriptor<'_>,
        size: u64,
        contents: &[u8],
    ) -> Result<(wgpu::Buffer, BackendData), Error> {
        let what = Named("buffer", descriptor.label);
        let raw = ctx.guard(what, |device| device.create_buffer(descriptor))?;
        // Nothing else is ever submitted to wgpu, which would otherwise keep every buffer.
        ctx.flush()?;
        Ok((raw, Some(Box::new(Memory::new(size as usize, contents)))))
    }

    fn write_buffer(&self, region: &Region, bytes: &[u8]) -> Result<(), Error> {
        let memory = Memory::of(region)?;
        region.context().check_alive()?;
        self.queue.take_turn(|| memory.write(bytes))
    }

    fn read_buffer(&self, region: &Region) -> Result<(Readback, Range<usize>), Error> {
        let memory = Memory::of(region)?;
        region.context().check_alive()?;
        let bytes = self.queue.take_turn(|| memory.read())?;
        Ok((Readback::Ready(bytes), 0..region.size as usize))
    }

    fn create_texture(
        &self,
        ctx: &Context,
        descriptor: &wgpu::TextureDescriptor<'_>,
    ) -> Result<(wgpu::Texture, BackendData), Error> {
        // wgpu would refuse `STORAGE_BINDING` for many formats, so only the image knows of it.
        let usage =
            (descriptor.usage - TextureUsages::STORAGE_BINDING) | TextureUsages::TEXTURE_BINDING;
        let sampled = wgpu::TextureDescriptor { usage, ..*descriptor };
        let what = Named("texture", descriptor.label);
        let raw = ctx.guard(what, |device| device.create_texture(&sampled))?;
        Ok((raw, Some(Box::new(Image::new(descriptor)?))))
    }

    fn texture_usage(&self, view: &View) -> TextureUsages {
        view.texture().usage() | Image::of(view).map_or(TextureUsages::empty(), |image| image.usage)
    }

    fn write_texture(&self, view: &View, _: &Rows, bytes: &[u8]) -> Result<(), Error> {
        let image = Image::of(view)?;
        self.queue.take_turn(|| image.view().write(bytes))
    }

    fn read_texture(&self, view: &View, rows: &Rows) -> Result<Readback, Error> {
        let (image, stride) = (Image::of(view)?, rows.aligned_stride() as usize);
        self.queue.take_turn(|| Readback::Ready(image.view().read(stride)))
    }

    /// wgpu would refuse a layout with most storage formats.
    fn uses_bind_groups(&self) -> bool {
        false
    }

    fn keep_block(&self, members: &Arguments<'_>) -> Result<BackendData, Error> {
        Ok(Some(Box::new(Resources::new(members)?)))
    }

    fn load_kernel(
        &self,
        ctx: &Context,
        code: &Arc<Code>,
        constants: Vec<(u32, f64)>,
        layout: &PipelineLayout,
        _: Option<&wgpu::PipelineCache>,
    ) -> Result<LoadedKernel, Error> {
        let runnable = Arc::new(Runnable::new(code, constants)?);
        let raw = empty_pipeline(ctx, code, layout)?;
        Ok(LoadedKernel::from_pipeline(raw, Some(Box::new(runnable))))
    }

    fn own_recorder(&self, ctx: &Context) -> Option<Box<dyn Recorder + Send + Sync>> {
        Some(Box::new(Commands::new(ctx, self.queue.clone())))
    }
}

/// A pipeline that does nothing, for `ComputePipeline::raw` to give.
fn empty_pipeline(
    ctx: &Context,
    code: &Code,
    layout: &PipelineLayout,
) -> Result<wgpu::ComputePipeline, Error> {
    let label = Some(code.table.name);
    let create = |device: &wgpu::Device| {
        let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout.raw),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    };
    platform::with_stack(stack::LEAST, || ctx.guard(code.named(), create))
}
