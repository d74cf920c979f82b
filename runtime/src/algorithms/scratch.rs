//! Memory that an algorithm borrows from its context while it records.
//!
//! It goes back at once, before the commands have run. That is safe because a device runs one
//! command after another, and no algorithm reads what an earlier one has left there.

use std::ops::Deref;

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::gpu::buffer::Region;
use crate::gpu::{Buffer, Context, Error};

const LABEL: Option<&str> = Some("inslang scratch");

/// A buffer with any contents.
pub(super) struct Scratch<T>(Option<Buffer<T>>);

impl<T: Pod> Scratch<T> {
    /// A buffer of at least `len` elements, and of whole words.
    pub fn new(ctx: &Context, len: usize) -> Result<Self, Error> {
        let size = (len.max(1) * size_of::<T>()).next_multiple_of(4) as u64;
        let spare = ctx.spares().scratch.take(size);
        let whole = match spare {
            Some(spare) => Region::revive(ctx, LABEL, spare),
            None => {
                let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
                let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | copies;
                Region::allocate(ctx, LABEL, usage, size, &[])?
            }
        };
        Ok(Self(Some(Buffer::new(whole.part(0..size)))))
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Buffer<T>;

    fn deref(&self) -> &Buffer<T> {
        self.0.as_ref().expect("only dropping takes the buffer")
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        let region = self.region().clone();
        let ctx = region.context().clone();
        self.0 = None;
        if let Some(spare) = region.retire() {
            ctx.spares().scratch.give(spare.size, spare);
        }
    }
}
