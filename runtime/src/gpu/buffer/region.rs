//! A range of bytes on the device, and wgpu's rules for using one.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT};

#[cfg(feature = "cpu")]
use crate::cpu::Memory;
use crate::gpu::bind::Identity;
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
    /// The bytes on the CPU, unless `raw` is the user's.
    #[cfg(feature = "cpu")]
    memory: Option<Memory>,
}

impl Allocation {
    fn new(ctx: &Context, raw: wgpu::Buffer, label: Option<&str>, end: u64) -> Self {
        Self {
            identity: Identity::new(ctx),
            raw,
            label: label.map(String::from),
            end,
            #[cfg(feature = "cpu")]
            memory: None,
        }
    }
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
        #[cfg(feature = "cpu")]
        let (memory, contents) = match ctx.is_cpu() {
            true => (Some(Memory::new(size as usize, contents)), &[][..]),
            false => (None, contents),
        };
        let raw = ctx.guard(what, |device| {
            let raw = device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: padded,
                usage,
                mapped_at_creation: !contents.is_empty(),
            });
            // If the mapping is missing, creation has failed, and the guard knows why.
            if !contents.is_empty()
                && let Ok(mut bytes) = raw.get_mapped_range_mut(..)
            {
                bytes.slice(..contents.len()).copy_from_slice(contents);
                drop(bytes);
                raw.unmap();
            }
            raw
        })?;
        // Nothing else is ever submitted there, so wgpu would keep every buffer.
        if ctx.is_cpu() {
            ctx.flush()?;
        }
        let allocation = Allocation {
            #[cfg(feature = "cpu")]
            memory,
            ..Allocation::new(ctx, raw, label, size)
        };
        Ok(Self { allocation: Arc::new(allocation), offset: 0, size })
    }

    /// The first `size` bytes of `raw`.
    pub(crate) fn wrap(ctx: &Context, raw: wgpu::Buffer, label: Option<&str>, size: u64) -> Self {
        Self { allocation: Arc::new(Allocation::new(ctx, raw, label, size)), offset: 0, size }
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

    pub(crate) fn context(&self) -> &Context {
        self.identity().context()
    }

    pub(crate) fn raw(&self) -> &wgpu::Buffer {
        &self.allocation.raw
    }

    #[cfg(feature = "cpu")]
    pub(crate) fn memory(&self) -> Option<&Memory> {
        self.allocation.memory.as_ref()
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
        let (end, padded) = (self.offset + self.size, self.size.next_multiple_of(4));
        if end != self.allocation.end || self.offset + padded > self.raw().size() {
            Error::check_aligned(what, end, COPY_BUFFER_ALIGNMENT)?;
        }
        Ok(padded)
    }

    /// The bytes that it takes to fill the last word.
    pub(crate) fn padding(&self) -> u32 {
        (self.size.next_multiple_of(4) - self.size) as u32
    }

    /// Checks that a command of `ctx` can overwrite the region, and gives its size in whole words.
    pub(crate) fn writable_size(&self, ctx: &Context) -> Result<u64, Error> {
        let named = self.named();
        let what = format_args!("a write to {named}");
        self.check_usage(ctx, what, BufferUsages::COPY_DST)?;
        self.size_in_words(what)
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
        self.writable_size(ctx)?;
        #[cfg(feature = "cpu")]
        if let Some(executor) = ctx.executor() {
            let memory = Memory::of(self)?;
            return ctx.check_alive().and_then(|()| executor.access(|| memory.write(bytes)));
        }
        let (words, rest) = bytes.as_chunks::<4>();
        ctx.guard(self.named(), |_| {
            ctx.queue().write_buffer(self.raw(), self.offset, words.as_flattened());
            if !rest.is_empty() {
                let mut last = [0; 4];
                last[..rest.len()].copy_from_slice(rest);
                ctx.queue().write_buffer(self.raw(), self.offset + 4 * words.len() as u64, &last);
            }
        })
    }

    /// Starts to read the words that cover the region, and tells where it lies within them.
    pub(crate) fn read(&self) -> Result<(Readback, Range<usize>), Error> {
        let (ctx, named) = (self.context(), self.named());
        self.check_usage(ctx, format_args!("a read from {named}"), BufferUsages::COPY_SRC)?;
        #[cfg(feature = "cpu")]
        if let Some(executor) = ctx.executor() {
            let memory = Memory::of(self)?;
            let bytes = ctx.check_alive().and_then(|()| executor.access(|| memory.read()))?;
            return Ok((Readback::Ready(bytes), 0..self.size as usize));
        }
        let lead = self.offset % COPY_BUFFER_ALIGNMENT;
        let size = (lead + self.size).next_multiple_of(COPY_BUFFER_ALIGNMENT);
        // wgpu cannot map an empty buffer.
        let readback =
            Readback::start(ctx, size.max(COPY_BUFFER_ALIGNMENT), |encoder, staging| {
                encoder.copy_buffer_to_buffer(self.raw(), self.offset - lead, staging, 0, size);
            })?;
        Ok((readback, lead as usize..(lead + self.size) as usize))
    }
}
