//! A range of bytes on the device, and wgpu's rules for using one.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT};

use crate::gpu::backend::BackendData;
use crate::gpu::bind::{Identity, Key};
use crate::gpu::error::Named;
use crate::gpu::readback::Readback;
use crate::gpu::{Context, Error};

/// The untyped part of every buffer.
#[derive(Clone)]
pub struct Region {
    allocation: Arc<Allocation>,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

struct Allocation {
    identity: Identity,
    raw: wgpu::Buffer,
    label: Option<String>,
    /// Where the user's bytes end. wgpu works in whole words, so spare ones may follow.
    end: u64,
    /// The size of `raw`.
    capacity: u64,
    backend_data: BackendData,
}

/// A buffer without its context, which can therefore keep it.
#[cfg(feature = "algorithms")]
pub(crate) struct Retired {
    raw: wgpu::Buffer,
    backend_data: BackendData,
    /// The size that it was allocated with.
    pub size: u64,
}

/// A shader may see a uniform as larger than its Rust type, up to a multiple of this.
const UNIFORM_UNIT: u64 = 16;

impl Region {
    /// Allocates `size` bytes, which start with `contents` and are otherwise zero.
    pub(crate) fn allocate(
        ctx: &Context,
        label: Option<&str>,
        usage: BufferUsages,
        size: u64,
        contents: &[u8],
    ) -> Result<Self, Error> {
        let what = Named("buffer", label);
        let unit = if usage.contains(BufferUsages::UNIFORM) {
            UNIFORM_UNIT
        } else {
            COPY_BUFFER_ALIGNMENT
        };
        let padded = size.checked_next_multiple_of(unit).unwrap_or(u64::MAX);
        Error::check_limit(what, "max_buffer_size", padded, ctx.limits().max_buffer_size)?;
        let descriptor =
            wgpu::BufferDescriptor { label, size: padded, usage, mapped_at_creation: false };
        let (raw, backend_data) = ctx.backend().create_buffer(ctx, &descriptor, size, contents)?;
        Ok(Self::new(ctx, raw, label, size, backend_data))
    }

    /// The first `size` bytes of a buffer that the application has made.
    pub(crate) fn wrap(ctx: &Context, raw: wgpu::Buffer, size: u64) -> Self {
        Self::new(ctx, raw, None, size, None)
    }

    fn new(
        ctx: &Context,
        raw: wgpu::Buffer,
        label: Option<&str>,
        size: u64,
        backend_data: BackendData,
    ) -> Self {
        let (identity, label) = (Identity::new(ctx), label.map(String::from));
        let capacity = raw.size();
        let allocation = Allocation { identity, raw, label, end: size, capacity, backend_data };
        Self { allocation: Arc::new(allocation), offset: 0, size }
    }

    /// The whole buffer, if nothing else refers to it.
    #[cfg(feature = "algorithms")]
    pub(crate) fn retire(self) -> Option<Retired> {
        let Allocation { raw, backend_data, end, .. } = Arc::into_inner(self.allocation)?;
        Some(Retired { raw, backend_data, size: end })
    }

    #[cfg(feature = "algorithms")]
    pub(crate) fn revive(ctx: &Context, label: Option<&str>, retired: Retired) -> Self {
        Self::new(ctx, retired.raw, label, retired.size, retired.backend_data)
    }

    /// A part of this region, which the caller has checked to lie within it.
    pub(crate) fn part(&self, bytes: Range<u64>) -> Self {
        let (offset, size) = (self.offset + bytes.start, bytes.end - bytes.start);
        Self { allocation: self.allocation.clone(), offset, size }
    }

    #[inline]
    pub(crate) fn identity(&self) -> &Identity {
        &self.allocation.identity
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        [self.allocation.identity.id(), self.offset, self.size]
    }

    /// Compares word by word, which a debug build does without a call.
    #[inline(always)]
    pub(crate) fn has_key(&self, key: &Key) -> bool {
        key[0] == self.allocation.identity.id() && key[1] == self.offset && key[2] == self.size
    }

    /// The key and the dynamic offset with which to bind `size` bytes as a uniform. Every valid
    /// slice of a buffer has the same key. Any other keeps its own, and is checked when it is bound.
    #[inline(always)]
    pub(crate) fn split_offset(&self, size: u64, alignment: u64) -> (Key, u32) {
        let Allocation { identity, capacity, .. } = &*self.allocation;
        let is_aligned = self.offset & (alignment - 1) == 0;
        if is_aligned && self.offset + size <= *capacity && self.offset <= u32::MAX as u64 {
            ([identity.id(), 0, 0], self.offset as u32)
        } else {
            (self.key(), 0)
        }
    }

    pub(crate) fn context(&self) -> &Context {
        self.identity().context()
    }

    #[inline]
    pub(crate) fn raw(&self) -> &wgpu::Buffer {
        &self.allocation.raw
    }

    pub(crate) fn backend_data(&self) -> &BackendData {
        &self.allocation.backend_data
    }

    pub(crate) fn raw_slice(&self) -> wgpu::BufferSlice<'_> {
        self.raw().slice(self.offset..self.offset + self.size)
    }

    pub(crate) fn label(&self) -> Option<&str> {
        self.allocation.label.as_deref()
    }

    pub(crate) fn named(&self) -> Named<'_> {
        Named("buffer", self.label())
    }

    /// Fails unless a command of `ctx` can use this region as `usage`.
    pub(crate) fn check_usage(
        &self,
        ctx: &Context,
        what: impl Display + Copy,
        usage: BufferUsages,
    ) -> Result<(), Error> {
        ctx.check_owns(what, self.context())?;
        if let Some((name, _)) = (usage - self.raw().usage()).iter_names().next() {
            let problem = format!("needs a buffer that was created with `BufferUsages::{name}`");
            return Err(Error::incompatible(what, problem));
        }
        Ok(())
    }

    /// Fails unless the region holds `needed` bytes.
    pub(crate) fn check_holds(&self, what: impl Display, needed: u64) -> Result<(), Error> {
        if self.size < needed {
            return Err(Error::BufferTooSmall { what: what.to_string(), needed, size: self.size });
        }
        Ok(())
    }

    /// Fails unless the region starts with `size` bytes of arguments for an indirect command.
    pub(crate) fn check_indirect(
        &self,
        ctx: &Context,
        what: impl Display + Copy,
        size: usize,
    ) -> Result<(), Error> {
        self.check_usage(ctx, what, BufferUsages::INDIRECT)?;
        self.check_holds(what, size as u64)?;
        Error::check_aligned(what, self.offset, COPY_BUFFER_ALIGNMENT)
    }

    /// The size in whole words, if rounding up to them reaches only spare bytes.
    pub(crate) fn size_in_words(&self, what: impl Display + Copy) -> Result<u64, Error> {
        Error::check_aligned(what, self.offset, COPY_BUFFER_ALIGNMENT)?;
        let (end, padded) = (self.offset + self.size, self.padded_size());
        if end != self.allocation.end || self.offset + padded > self.raw().size() {
            Error::check_aligned(what, end, COPY_BUFFER_ALIGNMENT)?;
        }
        Ok(padded)
    }

    /// The size, rounded up to whole words.
    pub(crate) fn padded_size(&self) -> u64 {
        self.size.next_multiple_of(4)
    }

    /// The bytes that a shader must take off the size that is bound. An empty region is bound as a
    /// stand-in, and has more than any of those holds.
    pub(crate) fn padding(&self) -> u32 {
        if self.size == 0 { 1 << 30 } else { (self.padded_size() - self.size) as u32 }
    }

    /// Checks that a command of `ctx` can overwrite the region in whole words.
    pub(crate) fn check_writable(&self, ctx: &Context) -> Result<(), Error> {
        let named = self.named();
        let what = format_args!("a write to {named}");
        self.check_usage(ctx, what, BufferUsages::COPY_DST)?;
        self.size_in_words(what).map(drop)
    }

    /// Checks that `size` bytes are just enough to fill the region.
    pub(crate) fn check_filled_by(&self, size: u64) -> Result<(), Error> {
        if size != self.size {
            let what = self.named().to_string();
            return Err(Error::SizeMismatch { what, expected: self.size, found: size });
        }
        Ok(())
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let ctx = self.context();
        self.check_filled_by(bytes.len() as u64)?;
        self.check_writable(ctx)?;
        ctx.backend().write_buffer(self, bytes)
    }

    /// Starts to read the words that cover the region, and tells where it lies within them.
    pub(crate) fn read(&self) -> Result<(Readback, Range<usize>), Error> {
        let (ctx, named) = (self.context(), self.named());
        self.check_usage(ctx, format_args!("a read from {named}"), BufferUsages::COPY_SRC)?;
        ctx.backend().read_buffer(self)
    }
}
