//! The ring of uniform memory that holds the plain values of dispatches and draws.
//!
//! Values are appended to the current page, and reached by dynamic offsets, so a page needs one bind
//! group for each pipeline and not one for each value. A pass leases each page that it reads until
//! its commands have run or are dropped, and only a page without leases is written again. So a value
//! stays right however late, and in whatever order, the application submits its passes.
//!
//! wgpu does not tell when a pass of the application is about to be submitted, so its values are
//! uploaded at once. Those of a batch wait for its submission, and go in one write.

use std::ops::Range;
use std::sync::Arc;

use wgpu::BufferUsages;

use super::cache::Tag;
use super::pass::{AnyPass, PassId};
use crate::gpu::{Context, Error};

const WHAT: &str = "the values of `uniform`s";

/// Each new page is twice as large as the last, within these bounds.
const LEAST_PAGE_SIZE: usize = 16 << 10;
const MOST_PAGE_SIZE: usize = 4 << 20;
/// Unused pages beyond this many are freed, so that one huge batch does not keep its memory.
const MOST_SPARE_PAGES: usize = 8;

/// A shader sees the size of a uniform rounded up to a multiple of this.
pub(super) const SIZE_UNIT: u32 = 16;

pub struct Page {
    pub(super) tag: Tag,
    pub(super) raw: wgpu::Buffer,
    /// Each pass that reads the page holds a clone.
    lease: Arc<()>,
}

impl Page {
    fn size(&self) -> usize {
        self.raw.size() as usize
    }

    fn is_leased(&self) -> bool {
        Arc::strong_count(&self.lease) > 1
    }
}

/// Where the values of one command lie.
pub(crate) struct Placed {
    pub page: Arc<Page>,
    pub offsets: Vec<u32>,
}

impl Placed {
    pub fn page_id(&self) -> u64 {
        self.page.tag.id()
    }
}

/// The bytes of a value, which zeros must follow up to `size`.
pub(super) struct Contents<'a> {
    pub bytes: &'a [u8],
    pub size: usize,
}

#[derive(Default)]
pub(crate) struct Ring {
    current: Option<Arc<Page>>,
    /// What the current page holds so far.
    bytes: Vec<u8>,
    /// How many of those bytes wgpu has been given.
    uploaded: usize,
    /// Where the first, second and further values of the last commands lie. A value that stays the
    /// same from one command to the next is stored once.
    recent: Vec<Range<usize>>,
    /// The last pass that has leased the current page.
    lessee: Option<PassId>,
    /// The other pages, leased or spare.
    others: Vec<Arc<Page>>,
    /// The open passes of batches.
    deferred: Vec<PassId>,
}

impl Ring {
    /// Stores the values of one command of `pass`, all in one page.
    pub(super) fn place(
        ctx: &Context,
        pass: &impl AnyPass,
        values: &[Contents<'_>],
    ) -> Result<Placed, Error> {
        let alignment = ctx.limits().min_uniform_buffer_offset_alignment as usize;
        let room = values.iter().map(|value| value.size.next_multiple_of(alignment)).sum();
        let (mut ring, id) = (ctx.ring(), PassId::of(pass));
        let page = ring.page_with_room(ctx, room, alignment)?;
        if id.is_none() || ring.lessee != id {
            ring.lessee = id;
            pass.hold(page.lease.clone());
        }
        let offsets = values.iter().enumerate();
        let offsets = offsets.map(|(index, value)| ring.append(index, value, alignment)).collect();

        let is_deferred = id.is_some_and(|id| ring.deferred.contains(&id));
        if !is_deferred && ring.uploaded < ring.bytes.len() {
            ring.upload(ctx)?;
            // This may submit, which runs the application's callbacks.
            drop(ring);
            ctx.note_pending(room as u64)?;
        }
        Ok(Placed { page, offsets })
    }

    /// Gives wgpu the values that it does not have yet, for its next submission.
    pub fn upload(&mut self, ctx: &Context) -> Result<(), Error> {
        if let Some(page) = &self.current
            && self.uploaded < self.bytes.len()
        {
            let (offset, bytes) = (self.uploaded as u64, &self.bytes[self.uploaded..]);
            ctx.guard(WHAT, |_| ctx.queue().write_buffer(&page.raw, offset, bytes))?;
            self.uploaded = self.bytes.len();
        }
        Ok(())
    }

    /// Adds a command's value with this index to the current page, and gives its offset.
    fn append(&mut self, index: usize, value: &Contents<'_>, alignment: usize) -> u32 {
        if index == self.recent.len() {
            self.recent.push(0..0);
        }
        let last = self.recent[index].clone();
        if self.bytes[last.clone()] != *value.bytes || last.start + value.size > self.bytes.len() {
            let start = self.bytes.len().next_multiple_of(alignment);
            self.bytes.resize(start, 0);
            self.bytes.extend_from_slice(value.bytes);
            self.bytes.resize(start + value.size, 0);
            self.recent[index] = start..start + value.bytes.len();
        }
        self.recent[index].start as u32
    }

    /// Makes sure that the current page has room for so many more bytes.
    fn page_with_room(
        &mut self,
        ctx: &Context,
        room: usize,
        alignment: usize,
    ) -> Result<Arc<Page>, Error> {
        if self.current.as_ref().is_some_and(|page| !page.is_leased()) {
            self.start_over(ctx);
        }
        if let Some(page) = &self.current
            && self.bytes.len().next_multiple_of(alignment) + room <= page.size()
        {
            return Ok(page.clone());
        }

        self.upload(ctx)?;
        let last_size = self.current.as_ref().map_or(0, |page| page.size());
        let is_spare = |page: &Arc<Page>| !page.is_leased() && page.size() >= last_size.max(room);
        let page = match self.others.iter().position(is_spare) {
            Some(at) => self.others.remove(at),
            None => new_page(ctx, last_size, room)?,
        };
        self.others.extend(self.current.replace(page.clone()));
        self.start_over(ctx);
        Ok(page)
    }

    /// Goes to the start of the current page, and frees the pages that will not be needed again.
    fn start_over(&mut self, ctx: &Context) {
        self.bytes.clear();
        self.recent.clear();
        (self.uploaded, self.lessee) = (0, None);

        let size = self.current.as_ref().map_or(0, |page| page.size());
        let mut spare_pages = 0;
        self.others.retain(|page| {
            if page.is_leased() {
                return true;
            }
            if page.size() >= size && spare_pages < MOST_SPARE_PAGES {
                spare_pages += 1;
                return true;
            }
            ctx.bind_groups().forget(&page.tag);
            false
        });
    }
}

fn new_page(ctx: &Context, last_size: usize, room: usize) -> Result<Arc<Page>, Error> {
    let wanted = (2 * last_size).clamp(LEAST_PAGE_SIZE, MOST_PAGE_SIZE) as u64;
    let descriptor = wgpu::BufferDescriptor {
        label: Some("inslang uniforms"),
        size: wanted.min(ctx.limits().max_buffer_size).max(room as u64),
        usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    };
    let raw = ctx.guard(WHAT, |device| device.create_buffer(&descriptor))?;
    Ok(Arc::new(Page { tag: Tag::new(), raw, lease: Arc::default() }))
}

/// While this lives, the values of a batch's pass are not uploaded one by one. The batch must call
/// [`Ring::upload`] before it submits.
pub(crate) struct Deferral {
    ctx: Context,
    pass: Option<PassId>,
}

impl Deferral {
    pub fn new(ctx: &Context, pass: &impl AnyPass) -> Self {
        let pass = PassId::of(pass);
        ctx.ring().deferred.extend(pass);
        Self { ctx: ctx.clone(), pass }
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        self.ctx.ring().deferred.retain(|&pass| Some(pass) != self.pass);
    }
}
