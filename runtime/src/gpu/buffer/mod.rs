//! Typed buffers.

mod array;
mod builder;
mod region;
mod tail;
mod uniform;
mod uniform_array;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use bytemuck::Pod;

pub use array::{Array, Array2, Array3};
pub use builder::BufferBuilder;
pub use region::Region;
#[cfg(feature = "algorithms")]
pub(crate) use region::Retired;
pub use tail::TailBuffer;
pub use uniform::Uniform;
pub use uniform_array::UniformArray;

use super::{Context, Error};

/// An array of `T` on the device: what a `StructuredBuffer<T>` or a vertex input takes.
///
/// A `Buffer` is a handle. Its clones, [slices](Self::slice) and [casts](Self::cast) share its
/// memory, which is freed with the last of them.
pub struct Buffer<T> {
    region: Region,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// Starts a buffer with a label or with more usages.
    pub fn builder(ctx: &Context) -> BufferBuilder<'_, Self> {
        use wgpu::BufferUsages as Usages;
        BufferBuilder::new(ctx, Usages::STORAGE | Usages::VERTEX | Usages::INDEX)
    }

    /// Wraps as many whole elements as a buffer of the context's device holds.
    pub fn from_wgpu(ctx: &Context, buffer: wgpu::Buffer) -> Self {
        let size = buffer.size() - buffer.size() % Self::STRIDE;
        Self::new(Region::wrap(ctx, buffer, size))
    }

    /// The whole wgpu buffer, of which this may be a [range](Self::byte_range).
    pub fn raw(&self) -> &wgpu::Buffer {
        self.region.raw()
    }

    /// Where the elements lie within [`raw`](Self::raw).
    pub fn byte_range(&self) -> Range<u64> {
        self.region.offset..self.region.offset + self.region.size
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        (self.region.size / Self::STRIDE) as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.region.size == 0
    }

    /// A range of the elements, to bind, read or write by itself.
    ///
    /// To be bound, it must start at a multiple of the device's
    /// `min_storage_buffer_offset_alignment`, which is at most 256 bytes.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        let Range { start, end } = resolve(self.region.named(), range, self.len())?;
        Ok(Self::new(self.region.part(start as u64 * Self::STRIDE..end as u64 * Self::STRIDE)))
    }

    /// The same bytes as elements of another type, which must fill them exactly.
    pub fn cast<U: Pod>(&self) -> Result<Buffer<U>, Error> {
        let (size, stride) = (self.region.size, Buffer::<U>::STRIDE);
        if !size.is_multiple_of(stride) {
            let problem = format!("has {size} bytes, which elements of {stride} bytes cannot fill");
            return Err(Error::incompatible(self.region.named(), problem));
        }
        Ok(Buffer::new(self.region.clone()))
    }

    /// Replaces all elements. To replace some, write to a [`slice`](Self::slice).
    ///
    /// The write takes effect before the next submission; [`Batch::write`](super::Batch::write)
    /// takes effect between the commands of one.
    pub fn write(&self, data: &[T]) -> Result<(), Error> {
        self.region.write(bytemuck::cast_slice(data))
    }

    /// Sets every byte to zero.
    pub fn clear(&self) -> Result<(), Error> {
        let mut batch = self.region.context().batch();
        batch.clear(self)?;
        batch.submit()
    }

    /// Replaces all elements with those of a separate buffer of the same length.
    pub fn copy_from(&self, source: &Self) -> Result<(), Error> {
        let mut batch = self.region.context().batch();
        batch.copy(source, self)?;
        batch.submit()
    }

    /// Waits for the work submitted so far, and returns the elements.
    pub fn read(&self) -> Result<Vec<T>, Error> {
        let (readback, range) = self.region.read()?;
        readback.wait(|bytes| bytemuck::pod_collect_to_vec(&bytes[range]))
    }

    /// Like [`read`](Self::read), into memory that you have. It must be as long as the buffer.
    pub fn read_into(&self, target: &mut [T]) -> Result<(), Error> {
        let target: &mut [u8] = bytemuck::cast_slice_mut(target);
        self.region.check_filled_by(target.len() as u64)?;
        let (readback, range) = self.region.read()?;
        readback.wait(|bytes| target.copy_from_slice(&bytes[range]))
    }

    /// Waits for the work submitted so far, and lends the elements to `look` where they have arrived.
    pub fn read_with<R>(&self, look: impl FnOnce(&[T]) -> R) -> Result<R, Error> {
        let (readback, range) = self.region.read()?;
        readback.wait(|bytes| lend(&bytes[range], look))
    }

    /// Like [`read_with`](Self::read_with), without blocking. The future works under any executor.
    pub fn read_with_async<R, F: FnOnce(&[T]) -> R>(
        &self,
        look: F,
    ) -> impl Future<Output = Result<R, Error>> + use<T, R, F> {
        let started = self.region.read();
        async move {
            let (readback, range) = started?;
            readback.wait_async(|bytes| lend(&bytes[range], look)).await
        }
    }

    /// Returns the elements as they are after the work submitted before this call, without
    /// blocking.
    ///
    /// The future works under any executor, and needs no one to poll the device.
    pub fn read_async(&self) -> impl Future<Output = Result<Vec<T>, Error>> + Send + use<T> {
        let started = self.region.read();
        async move {
            let (readback, range) = started?;
            readback.wait_async(|bytes| bytemuck::pod_collect_to_vec(&bytes[range])).await
        }
    }
}

impl<T> Buffer<T> {
    const STRIDE: u64 = {
        assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty");
        size_of::<T>() as u64
    };

    pub(crate) fn new(region: Region) -> Self {
        if region.padding() > 0 {
            region.context().note_padded_buffer();
        }
        Self { region, element: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn region(&self) -> &Region {
        &self.region
    }
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self::new(self.region.clone())
    }
}

impl<T: Pod> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, len) = (self.region.label(), self.len());
        f.debug_struct("Buffer").field("label", &label).field("len", &len).finish_non_exhaustive()
    }
}

/// Lends bytes as elements. They are copied only if they are not aligned for `T`.
fn lend<T: Pod, R>(bytes: &[u8], look: impl FnOnce(&[T]) -> R) -> R {
    match bytemuck::try_cast_slice(bytes) {
        Ok(elements) => look(elements),
        Err(_) => look(&bytemuck::pod_collect_to_vec(bytes)),
    }
}

/// `range` as a plain range, if it lies within `0..len`.
pub(crate) fn resolve(
    what: impl fmt::Display,
    range: impl RangeBounds<usize>,
    len: usize,
) -> Result<Range<usize>, Error> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    if start > end || end > len {
        return Err(Error::OutOfRange { what: what.to_string(), start, end, len });
    }
    Ok(start..end)
}
