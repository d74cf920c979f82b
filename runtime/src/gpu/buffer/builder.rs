//! Creating buffers of every kind.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{Buffer, Region, TailBuffer, Uniform, UniformArray};
use crate::gpu::{Context, Error};
use crate::host::Header;

/// Options for a new [`Buffer`], [`Uniform`], [`UniformArray`] or [`TailBuffer`], from its `builder` function.
#[derive(Debug)]
#[must_use]
pub struct BufferBuilder<'a, B> {
    ctx: &'a Context,
    label: Option<&'a str>,
    usage: BufferUsages,
    product: PhantomData<fn() -> B>,
}

impl<'a, B> BufferBuilder<'a, B> {
    pub(super) fn new(ctx: &'a Context, usage: BufferUsages) -> Self {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self { ctx, label: None, usage, product: PhantomData }
    }

    /// Names the buffer in errors and in graphics debuggers.
    pub fn label(self, label: &'a str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Adds usages, such as `INDIRECT`.
    ///
    /// Every buffer can be copied to and from. A [`Buffer`] also has `STORAGE`, `VERTEX` and
    /// `INDEX`, a [`Uniform`] or [`UniformArray`] has `UNIFORM`, and a [`TailBuffer`] has `STORAGE`.
    pub fn usage(self, usage: BufferUsages) -> Self {
        Self { usage: self.usage | usage, ..self }
    }

    fn allocate(self, size: u64, contents: &[u8]) -> Result<Region, Error> {
        Region::allocate(self.ctx, self.label, self.usage, size, contents)
    }
}

impl<T: Pod> BufferBuilder<'_, Buffer<T>> {
    /// Creates the buffer with these elements.
    pub fn data(self, data: &[T]) -> Result<Buffer<T>, Error> {
        self.allocate(size_of_val(data) as u64, bytemuck::cast_slice(data)).map(Buffer::new)
    }

    /// Creates the buffer with `len` elements whose bytes are all zero.
    pub fn zeroed(self, len: usize) -> Result<Buffer<T>, Error> {
        self.allocate((len as u64).saturating_mul(Buffer::<T>::STRIDE), &[]).map(Buffer::new)
    }
}

impl<T: Pod> BufferBuilder<'_, Uniform<T>> {
    /// Creates the uniform buffer with this value.
    pub fn data(self, value: &T) -> Result<Uniform<T>, Error> {
        let region = self.allocate(Buffer::<T>::STRIDE, bytemuck::bytes_of(value))?;
        Uniform::from_buffer(Buffer::new(region))
    }

    /// Creates the uniform buffer with all bytes zero.
    pub fn zeroed(self) -> Result<Uniform<T>, Error> {
        self.data(&T::zeroed())
    }
}

impl<T: Pod> BufferBuilder<'_, UniformArray<T>> {
    /// Creates the array with these values.
    pub fn data(self, values: &[T]) -> Result<UniformArray<T>, Error> {
        let array = self.zeroed(values.len())?;
        array.write(values)?;
        Ok(array)
    }

    /// Creates the array with `len` values whose bytes are all zero.
    pub fn zeroed(self, len: usize) -> Result<UniformArray<T>, Error> {
        let alignment = self.ctx.limits().min_uniform_buffer_offset_alignment;
        let stride = Buffer::<T>::STRIDE.next_multiple_of(u64::from(alignment).max(16));
        UniformArray::from_region(self.allocate((len as u64).saturating_mul(stride), &[])?, stride)
    }
}

impl<H: Header> BufferBuilder<'_, TailBuffer<H>> {
    /// Creates the buffer with these fixed fields, followed by these elements.
    pub fn data(self, header: &H, tail: &[H::Element]) -> Result<TailBuffer<H>, Error> {
        let mut bytes = bytemuck::bytes_of(header).to_vec();
        bytes.resize(H::TAIL_OFFSET, 0);
        bytes.extend_from_slice(bytemuck::cast_slice(tail));
        self.allocate(bytes.len() as u64, &bytes).map(TailBuffer::from_region)
    }

    /// Creates the buffer with a tail of `len` elements, and all bytes zero.
    pub fn zeroed(self, len: usize) -> Result<TailBuffer<H>, Error> {
        let tail = (len as u64).saturating_mul(Buffer::<H::Element>::STRIDE);
        self.allocate(tail.saturating_add(H::TAIL_OFFSET as u64), &[]).map(TailBuffer::from_region)
    }
}
