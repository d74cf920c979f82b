//! The back end that leaves everything to wgpu.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use wgpu::COPY_BUFFER_ALIGNMENT;

use super::{Backend, BackendData, Recorder};
use crate::gpu::bind::{Arguments, PipelineLayout};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::compute::LoadedKernel;
use crate::gpu::error::Named;
use crate::gpu::readback::Readback;
use crate::gpu::texture::{Rows, View};
use crate::gpu::{Context, Error};

pub(crate) struct Gpu;

impl Backend for Gpu {
    fn is_cpu(&self) -> bool {
        false
    }

    fn features(&self, device: &wgpu::Device) -> wgpu::Features {
        device.features()
    }

    fn possible_wave_sizes(&self, device: &wgpu::Device) -> Option<RangeInclusive<u32>> {
        let info = device.adapter_info();
        Some(info.subgroup_min_size..=info.subgroup_max_size)
    }

    fn lend_queue(&self) {}

    fn create_buffer(
        &self,
        ctx: &Context,
        descriptor: &wgpu::BufferDescriptor<'_>,
        _: u64,
        contents: &[u8],
    ) -> Result<(wgpu::Buffer, BackendData), Error> {
        let mapped_at_creation = !contents.is_empty();
        let created = ctx.guard(Named("buffer", descriptor.label), |device| {
            let raw =
                device.create_buffer(&wgpu::BufferDescriptor { mapped_at_creation, ..*descriptor });
            // If the mapping is missing, creation has failed, and the guard knows why.
            if mapped_at_creation && let Ok(mut bytes) = raw.get_mapped_range_mut(..) {
                bytes.slice(..contents.len()).copy_from_slice(contents);
                drop(bytes);
                raw.unmap();
            }
            (raw, None)
        })?;
        ctx.note_pending(descriptor.size)?;
        Ok(created)
    }

    fn write_buffer(&self, region: &Region, bytes: &[u8]) -> Result<(), Error> {
        let (ctx, buffer) = (region.context(), region.raw());
        let (words, rest) = bytes.as_chunks::<4>();
        ctx.guard(region.named(), |_| {
            ctx.queue().write_buffer(buffer, region.offset, words.as_flattened());
            if !rest.is_empty() {
                let mut last = [0; 4];
                last[..rest.len()].copy_from_slice(rest);
                ctx.queue().write_buffer(buffer, region.offset + 4 * words.len() as u64, &last);
            }
        })?;
        ctx.note_pending(region.size)
    }

    fn read_buffer(&self, region: &Region) -> Result<(Readback, Range<usize>), Error> {
        let lead = region.offset % COPY_BUFFER_ALIGNMENT;
        let size = (lead + region.size).next_multiple_of(COPY_BUFFER_ALIGNMENT);
        // wgpu cannot map an empty buffer.
        let staging_size = size.max(COPY_BUFFER_ALIGNMENT);
        let readback = Readback::start(region.context(), staging_size, |encoder, staging| {
            encoder.copy_buffer_to_buffer(region.raw(), region.offset - lead, staging, 0, size);
        })?;
        Ok((readback, lead as usize..(lead + region.size) as usize))
    }

    fn create_texture(
        &self,
        ctx: &Context,
        descriptor: &wgpu::TextureDescriptor<'_>,
    ) -> Result<(wgpu::Texture, BackendData), Error> {
        ctx.guard(Named("texture", descriptor.label), |device| {
            (device.create_texture(descriptor), None)
        })
    }

    fn texture_usage(&self, view: &View) -> wgpu::TextureUsages {
        view.texture().usage()
    }

    fn write_texture(&self, view: &View, rows: &Rows, bytes: &[u8]) -> Result<(), Error> {
        let (ctx, layout) = (view.context(), rows.layout(rows.bytes_per_row));
        ctx.guard(view.named(), |_| {
            ctx.queue().write_texture(view.corner(), bytes, layout, rows.extent)
        })?;
        ctx.note_pending(bytes.len() as u64)
    }

    fn read_texture(&self, view: &View, rows: &Rows) -> Result<Readback, Error> {
        let stride = rows.aligned_stride();
        Readback::start(view.context(), u64::from(stride) * rows.count(), |encoder, buffer| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout: rows.layout(stride) };
            encoder.copy_texture_to_buffer(view.corner(), target, rows.extent);
        })
    }

    fn uses_bind_groups(&self) -> bool {
        true
    }

    fn keep_block(&self, _: &Arguments<'_>) -> Result<BackendData, Error> {
        Ok(None)
    }

    fn load_kernel(
        &self,
        ctx: &Context,
        code: &Arc<Code>,
        constants: Vec<(u32, f64)>,
        layout: &PipelineLayout,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<LoadedKernel, Error> {
        LoadedKernel::compile(ctx, code, constants, layout, cache)
    }

    fn own_recorder(&self, _: &Context) -> Option<Box<dyn Recorder + Send + Sync>> {
        None
    }
}
