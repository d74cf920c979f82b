//! Many uniforms in one buffer.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;

use super::{Buffer, BufferBuilder, Region, Uniform, resolve};
use crate::gpu::{Context, Error};

/// An array of `T` in one buffer, aligned so that each element is a [`Uniform<T>`]: the data of each
/// object in a scene, for example. Clones share it.
///
/// It indexes and iterates as a slice of uniforms. Draws with different elements share one bind
/// group, and differ only in a dynamic offset.
pub struct UniformArray<T> {
    region: Region,
    stride: u64,
    elements: Arc<[Uniform<T>]>,
}

impl<T: Pod> UniformArray<T> {
    /// Creates an array that holds these values.
    pub fn new(ctx: &Context, values: &[T]) -> Result<Self, Error> {
        Self::builder(ctx).data(values)
    }

    /// Starts an array with a label or with more usages.
    pub fn builder(ctx: &Context) -> BufferBuilder<'_, Self> {
        BufferBuilder::new(ctx, wgpu::BufferUsages::UNIFORM)
    }

    pub(super) fn from_region(region: Region, stride: u64) -> Result<Self, Error> {
        let element = |index: u64| {
            let start = index * stride;
            Uniform::from_buffer(Buffer::new(region.part(start..start + stride)))
        };
        let elements = (0..region.size / stride).map(element).collect::<Result<_, _>>()?;
        Ok(Self { region, stride, elements })
    }

    /// The wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        self.region.raw()
    }

    /// The distance in bytes from one element to the next, which depends on the device.
    pub fn stride(&self) -> u64 {
        self.stride
    }

    /// Replaces all values in one write, which takes effect before the next submission.
    pub fn write(&self, values: &[T]) -> Result<(), Error> {
        if values.len() != self.len() {
            let size = |len: usize| len as u64 * Buffer::<T>::STRIDE;
            let (what, expected) = (self.region.named().to_string(), size(self.len()));
            return Err(Error::SizeMismatch { what, expected, found: size(values.len()) });
        }
        self.write_at(0, values)
    }

    /// Like [`write`](Self::write), for as many values as are given, from the index `first` on.
    pub fn write_at(&self, first: usize, values: &[T]) -> Result<(), Error> {
        let range = first..first.saturating_add(values.len());
        let range = resolve(self.region.named(), range, self.len())?;
        let mut bytes = vec![0; values.len() * self.stride as usize];
        for (element, value) in bytes.chunks_exact_mut(self.stride as usize).zip(values) {
            element[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(value));
        }
        let part = range.start as u64 * self.stride..range.end as u64 * self.stride;
        self.region.part(part).write(&bytes)
    }

    /// Waits for the work submitted so far, and returns the values.
    pub fn read(&self) -> Result<Vec<T>, Error> {
        let bytes = Buffer::<u8>::new(self.region.clone()).read()?;
        let elements = bytes.chunks_exact(self.stride as usize);
        Ok(elements
            .map(|element| bytemuck::pod_read_unaligned(&element[..size_of::<T>()]))
            .collect())
    }
}

impl<T> Deref for UniformArray<T> {
    type Target = [Uniform<T>];

    #[inline(always)]
    fn deref(&self) -> &[Uniform<T>] {
        &self.elements
    }
}

impl<'a, T> IntoIterator for &'a UniformArray<T> {
    type Item = &'a Uniform<T>;
    type IntoIter = std::slice::Iter<'a, Uniform<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Clone for UniformArray<T> {
    fn clone(&self) -> Self {
        Self { region: self.region.clone(), stride: self.stride, elements: self.elements.clone() }
    }
}

impl<T> fmt::Debug for UniformArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformArray")
            .field("label", &self.region.label())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
