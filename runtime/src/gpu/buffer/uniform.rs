//! Uniform buffers.

use std::fmt;

use bytemuck::Pod;

use super::{Buffer, BufferBuilder, Region};
use crate::gpu::{Context, Error};

/// One `T` on the device: what a `ConstantBuffer<T>` or a `cbuffer` takes. Clones share it.
pub struct Uniform<T>(Buffer<T>);

impl<T: Pod> Uniform<T> {
    /// Starts a uniform buffer with a label or with more usages.
    pub fn builder(ctx: &Context) -> BufferBuilder<'_, Self> {
        BufferBuilder::new(ctx, wgpu::BufferUsages::UNIFORM)
    }

    /// The first element of a buffer, or of a slice of one, that has the `UNIFORM` usage.
    pub fn from_buffer(buffer: Buffer<T>) -> Result<Self, Error> {
        let (region, what) = (buffer.region(), "a uniform");
        region.check_usage(region.context(), what, wgpu::BufferUsages::UNIFORM)?;
        region.check_holds(what, Buffer::<T>::STRIDE)?;
        buffer.slice(..1).map(Self)
    }

    /// Wraps the start of a buffer of the context's device.
    pub fn from_wgpu(ctx: &Context, buffer: wgpu::Buffer) -> Result<Self, Error> {
        Self::from_buffer(Buffer::from_wgpu(ctx, buffer))
    }

    /// The same memory as a buffer of one element, to copy, clear, or write from a shader.
    pub fn as_buffer(&self) -> &Buffer<T> {
        &self.0
    }

    /// The wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        self.0.raw()
    }

    /// Replaces the value.
    ///
    /// The write takes effect before the next submission; [`Batch::set`](crate::Batch::set) takes
    /// effect between the commands of one.
    pub fn write(&self, value: &T) -> Result<(), Error> {
        self.0.write(std::slice::from_ref(value))
    }

    /// Waits for the work submitted so far, and returns the value.
    pub fn read(&self) -> Result<T, Error> {
        Ok(self.0.read()?[0])
    }
}

impl<T> Uniform<T> {
    #[inline(always)]
    pub(crate) fn region(&self) -> &Region {
        &self.0.region
    }
}

impl<T> Clone for Uniform<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Uniform<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Uniform").field("label", &self.0.region().label()).finish_non_exhaustive()
    }
}
