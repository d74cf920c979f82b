//! The bytes of buffers.

use std::ops::Range;
use std::sync::Arc;

use inslang_vm::run::{Bound, Buffer};

use super::own_data;
use crate::gpu::Error;
use crate::gpu::buffer::Region;

/// A range of bytes in a buffer.
#[derive(Clone)]
pub struct Memory {
    buffer: Arc<Buffer>,
    bytes: Range<usize>,
}

impl Memory {
    /// `size` bytes, which start with `contents` and are otherwise zero.
    pub fn new(size: usize, contents: &[u8]) -> Self {
        let memory = Self { buffer: Arc::new(Buffer::zeroed(size)), bytes: 0..size };
        memory.write(contents);
        memory
    }

    /// The bytes of a region of a context on the CPU.
    pub fn of(region: &Region) -> Result<Self, Error> {
        let whole: &Self = own_data(region.backend_data(), region.named())?;
        let bytes = region.offset as usize..(region.offset + region.size) as usize;
        Ok(Self { buffer: whole.buffer.clone(), bytes })
    }

    pub fn read(&self) -> Vec<u8> {
        self.buffer.read(self.bytes.clone())
    }

    /// The three counts of an indirect dispatch.
    pub(super) fn groups(&self) -> [u32; 3] {
        bytemuck::pod_read_unaligned(&self.buffer.read(self.bytes.start..self.bytes.start + 12))
    }

    pub fn write(&self, bytes: &[u8]) {
        self.buffer.write(self.bytes.start, bytes);
    }

    pub(super) fn clear(&self) {
        self.write(&vec![0; self.bytes.len()]);
    }

    pub(super) fn bound(&self) -> Bound<'_> {
        Bound::Buffer(&self.buffer.words()[self.bytes.start / 4..self.bytes.end.div_ceil(4)])
    }
}
