//! Arrays of two and three axes, and their views.

use std::fmt;
use std::ops::{Range, RangeBounds};

use bytemuck::Pod;

use super::{Buffer, Uniform, resolve};
use crate::gpu::{Context, Error};

/// Elements of a buffer with a shape: what an `Array2D<T>`, an `Array3D<T>` or their `RW` forms take.
///
/// Its shape always fits its buffer. Clones and views share the buffer's memory.
pub struct Array<T, const AXES: usize> {
    buffer: Buffer<T>,
    layout: Layout<AXES>,
    /// The layout as the shader's `__ArrayShape`.
    on_device: Uniform<[u32; 8]>,
}

/// An [`Array`] of rows and columns.
pub type Array2<T> = Array<T, 2>;
/// An [`Array`] of layers, rows and columns.
pub type Array3<T> = Array<T, 3>;

/// Where the elements lie in the buffer, counted in elements.
#[derive(Clone, Copy, Debug)]
struct Layout<const AXES: usize> {
    shape: [usize; AXES],
    strides: [usize; AXES],
    first: usize,
}

const WHAT: &str = "an array";

impl<const AXES: usize> Layout<AXES> {
    /// The last axis is contiguous. A count that overflows saturates, and then fits no buffer.
    fn packed(shape: [usize; AXES]) -> Self {
        let strides = std::array::from_fn(|axis| element_count(&shape[axis + 1..]));
        Self { shape, strides, first: 0 }
    }

    /// The least length of a buffer that holds all elements.
    fn end(&self) -> usize {
        if self.shape.contains(&0) {
            return 0;
        }
        let steps = self.shape.iter().zip(self.strides);
        let reaches = steps.map(|(count, stride)| (count - 1).saturating_mul(stride));
        reaches.fold(self.first + 1, usize::saturating_add)
    }

    /// The shape and the strides of three axes, of which the last has one element if it is added.
    fn of_three_axes(&self) -> [[usize; 3]; 2] {
        let (mut shape, mut strides) = ([1; 3], [0; 3]);
        shape[..AXES].copy_from_slice(&self.shape);
        strides[..AXES].copy_from_slice(&self.strides);
        [shape, strides]
    }

    fn for_shaders(&self) -> Result<[u32; 8], Error> {
        let [[a, b, c], [x, y, z]] = self.of_three_axes();
        let numbers = [a, b, c, self.first, x, y, z, 0];
        if numbers.iter().any(|&number| u32::try_from(number).is_err()) {
            let Self { shape, strides, .. } = self;
            let problem = format!("needs more than 32 bits for {shape:?} with strides {strides:?}");
            return Err(Error::incompatible(WHAT, problem));
        }
        Ok(numbers.map(|number| number as u32))
    }

    /// The elements in the order of their indices, from the buffer's bytes that start at `first`.
    fn gather<T: Pod>(&self, bytes: &[u8]) -> Vec<T> {
        let [shape, strides] = self.of_three_axes();
        let mut elements = Vec::with_capacity(element_count(&shape));
        for i in 0..shape[0] {
            for j in 0..shape[1] {
                for k in 0..shape[2] {
                    let at = (i * strides[0] + j * strides[1] + k * strides[2]) * size_of::<T>();
                    elements.push(bytemuck::pod_read_unaligned(&bytes[at..at + size_of::<T>()]));
                }
            }
        }
        elements
    }
}

fn element_count(shape: &[usize]) -> usize {
    shape.iter().copied().fold(1, usize::saturating_mul)
}

impl Context {
    /// Creates an array that holds `data`, in which the last index changes fastest.
    pub fn array<T: Pod, const AXES: usize>(
        &self,
        shape: [usize; AXES],
        data: &[T],
    ) -> Result<Array<T, AXES>, Error> {
        Array::from_buffer(self.buffer(data)?, shape)
    }

    /// Creates an array whose bytes are all zero.
    pub fn array_zeroed<T: Pod, const AXES: usize>(
        &self,
        shape: [usize; AXES],
    ) -> Result<Array<T, AXES>, Error> {
        Array::from_buffer(self.buffer_zeroed(element_count(&shape))?, shape)
    }
}

impl<T: Pod, const AXES: usize> Array<T, AXES> {
    /// All elements of a buffer, in which the last index changes fastest.
    pub fn from_buffer(buffer: Buffer<T>, shape: [usize; AXES]) -> Result<Self, Error> {
        let (count, len) = (element_count(&shape), buffer.len());
        if count != len {
            let problem =
                format!("of the shape {shape:?} has {count} elements, but {len} were given");
            return Err(Error::incompatible(WHAT, problem));
        }
        Self::new(buffer, Layout::packed(shape))
    }

    /// Elements of a buffer that are `strides` apart along each axis. A stride of 0 repeats one.
    pub fn with_strides(
        buffer: Buffer<T>,
        shape: [usize; AXES],
        strides: [usize; AXES],
    ) -> Result<Self, Error> {
        Self::new(buffer, Layout { shape, strides, first: 0 })
    }

    fn new(buffer: Buffer<T>, layout: Layout<AXES>) -> Result<Self, Error> {
        const { assert!(AXES == 2 || AXES == 3, "an array has two or three axes") };
        let what = format_args!("the buffer of an array of the shape {:?}", layout.shape);
        resolve(what, ..layout.end(), buffer.len())?;
        let on_device = buffer.region.context().uniform(&layout.for_shaders()?)?;
        Ok(Self { buffer, layout, on_device })
    }

    /// The number of elements along each axis.
    pub fn shape(&self) -> [usize; AXES] {
        self.layout.shape
    }

    /// How many elements of the buffer one step along each axis is.
    pub fn strides(&self) -> [usize; AXES] {
        self.layout.strides
    }

    /// The whole buffer, of which a view may have only some elements.
    pub fn buffer(&self) -> &Buffer<T> {
        &self.buffer
    }

    /// A view of a range of indices along one axis.
    pub fn slice(&self, axis: usize, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        resolve("the axes of an array", axis..=axis, AXES)?;
        let mut layout = self.layout;
        let what = format_args!("axis {axis} of an array");
        let Range { start, end } = resolve(what, range, layout.shape[axis])?;
        layout.shape[axis] = end - start;
        layout.first =
            if layout.shape.contains(&0) { 0 } else { layout.first + start * layout.strides[axis] };
        Self::new(self.buffer.clone(), layout)
    }

    /// A view of a range of indices along each axis.
    pub fn view(&self, ranges: [Range<usize>; AXES]) -> Result<Self, Error> {
        let mut ranges = ranges.into_iter().enumerate();
        ranges.try_fold(self.clone(), |view, (axis, range)| view.slice(axis, range))
    }

    /// A view in which rows and columns have changed places.
    pub fn transposed(&self) -> Result<Self, Error> {
        let mut layout = self.layout;
        layout.shape.swap(AXES - 2, AXES - 1);
        layout.strides.swap(AXES - 2, AXES - 1);
        Self::new(self.buffer.clone(), layout)
    }

    /// Waits for the work submitted so far, and returns the elements, the last index changing fastest.
    pub fn read(&self) -> Result<Vec<T>, Error> {
        let (readback, range) = self.covered()?.region.read()?;
        readback.wait(|bytes| self.layout.gather(&bytes[range]))
    }

    /// Like [`read`](Self::read), without blocking. The future works under any executor.
    pub fn read_async(&self) -> impl Future<Output = Result<Vec<T>, Error>> + Send + use<T, AXES> {
        let (layout, started) = (self.layout, self.covered().and_then(|part| part.region.read()));
        async move {
            let (readback, range) = started?;
            readback.wait_async(|bytes| layout.gather(&bytes[range])).await
        }
    }

    /// The part of the buffer from the first element to the last.
    fn covered(&self) -> Result<Buffer<T>, Error> {
        self.buffer.slice(self.layout.first..self.layout.end())
    }
}

impl<T: Pod> Array3<T> {
    /// A view of one layer.
    pub fn layer(&self, index: usize) -> Result<Array2<T>, Error> {
        let Layout { shape: [_, shape @ ..], strides: [_, strides @ ..], first } =
            self.slice(0, index..=index)?.layout;
        Array::new(self.buffer.clone(), Layout { shape, strides, first })
    }
}

impl<T: Pod> Array2<T> {
    /// A view that has a layer for each `Part` of an element.
    #[cfg(feature = "algorithms")]
    pub(crate) fn parts<Part: Pod>(&self) -> Result<Array3<Part>, Error> {
        let parts = size_of::<T>() / size_of::<Part>();
        let Layout { shape: [rows, columns], strides: [down, across], first } = self.layout;
        let (shape, strides) = ([parts, rows, columns], [1, down * parts, across * parts]);
        Array::new(self.buffer.cast()?, Layout { shape, strides, first: first * parts })
    }
}

impl<T, const AXES: usize> Array<T, AXES> {
    /// The resources of the shader's two bindings.
    #[inline(always)]
    pub(crate) fn bindings(&self) -> (&Buffer<T>, &Uniform<[u32; 8]>) {
        (&self.buffer, &self.on_device)
    }
}

impl<T, const AXES: usize> Clone for Array<T, AXES> {
    fn clone(&self) -> Self {
        Self { buffer: self.buffer.clone(), layout: self.layout, on_device: self.on_device.clone() }
    }
}

impl<T, const AXES: usize> fmt::Debug for Array<T, AXES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { shape, strides, .. } = &self.layout;
        f.debug_struct("Array")
            .field("shape", shape)
            .field("strides", strides)
            .finish_non_exhaustive()
    }
}
