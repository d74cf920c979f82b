//! Buffers that hold fixed fields and then an array.

use std::fmt;
use std::marker::PhantomData;

use super::{Buffer, BufferBuilder, Region};
use crate::gpu::{Context, Error};
use crate::host::Header;

/// A struct whose last field is an array of no fixed length, such as
/// `struct Queue { uint count; float items[]; }`. Clones share its memory.
pub struct TailBuffer<H> {
    region: Region,
    header: PhantomData<fn() -> H>,
}

impl<H: Header> TailBuffer<H> {
    const TAIL_OFFSET: u64 = H::TAIL_OFFSET as u64;

    /// Creates a buffer with these fixed fields, followed by these elements.
    pub fn new(ctx: &Context, header: &H, tail: &[H::Element]) -> Result<Self, Error> {
        Self::builder(ctx).data(header, tail)
    }

    /// Starts a buffer with a label or with more usages.
    pub fn builder(ctx: &Context) -> BufferBuilder<'_, Self> {
        BufferBuilder::new(ctx, wgpu::BufferUsages::STORAGE)
    }

    /// Wraps the fixed fields and as many whole elements as a buffer of the context's device holds.
    pub fn from_wgpu(ctx: &Context, buffer: wgpu::Buffer) -> Result<Self, Error> {
        let size = buffer.size();
        let spare = size.saturating_sub(Self::TAIL_OFFSET) % Buffer::<H::Element>::STRIDE;
        let region = Region::wrap(ctx, buffer, size - spare);
        region.check_holds("a tail buffer", Self::TAIL_OFFSET)?;
        Ok(Self::from_region(region))
    }

    /// The wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        self.region.raw()
    }

    /// The struct's final array as a buffer, to read or write.
    pub fn tail(&self) -> Buffer<H::Element> {
        Buffer::new(self.region.part(Self::TAIL_OFFSET..self.region.size))
    }

    /// Replaces the fixed fields.
    pub fn write_header(&self, header: &H) -> Result<(), Error> {
        let head = self.head();
        head.write(&bytemuck::bytes_of(header)[..head.len()])
    }

    /// Waits for the work submitted so far, and returns the fixed fields.
    pub fn read_header(&self) -> Result<H, Error> {
        let (bytes, mut header) = (self.head().read()?, H::zeroed());
        bytemuck::bytes_of_mut(&mut header)[..bytes.len()].copy_from_slice(&bytes);
        Ok(header)
    }

    /// The bytes of the fixed fields. The Rust struct's final padding may overlap the array.
    fn head(&self) -> Buffer<u8> {
        Buffer::new(self.region.part(0..Self::TAIL_OFFSET.min(size_of::<H>() as u64)))
    }
}

impl<H> TailBuffer<H> {
    pub(super) fn from_region(region: Region) -> Self {
        Self { region, header: PhantomData }
    }

    pub(crate) fn region(&self) -> &Region {
        &self.region
    }
}

impl<H> Clone for TailBuffer<H> {
    fn clone(&self) -> Self {
        Self::from_region(self.region.clone())
    }
}

impl<H> fmt::Debug for TailBuffer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TailBuffer").field("label", &self.region.label()).finish_non_exhaustive()
    }
}
