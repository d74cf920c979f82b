//! The ring of uniform memory that holds the plain values of dispatches and draws.
//!
//! Values are appended to the current page, and reached by dynamic offsets, so a page needs one bind
//! group for each pipeline and not one for each value. A pass leases each page that it reads until
//! its commands have run or are dropped, and only a page without leases is written again. So a value
//! stays right however late, and in whatever order, the application submits its passes.
//!
//! wgpu does not tell when a pass of the application is about to be submitted, so its values are
//! uploaded at once. Those of a batch wait for its submission, and go in one write, and those of
//! a `DrawRecorder` wait for its end.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, MutexGuard};

use wgpu::BufferUsages;

use super::cache::Tag;
use super::pass::PassId;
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
    size: usize,
    /// Each pass that reads the page holds a clone.
    lease: Arc<()>,
}

impl Page {
    #[inline]
    fn is_leased(&self) -> bool {
        Arc::strong_count(&self.lease) > 1
    }
}

/// Where the values of one command lie.
pub struct Placed {
    pub(crate) page: Arc<Page>,
    pub(crate) offsets: Vec<u32>,
}

impl Placed {
    #[inline]
    pub(crate) fn page_id(&self) -> u64 {
        self.page.tag.id()
    }
}

/// The bytes of a value, which zeros must follow up to `size`.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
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
    /// The passes whose values are uploaded later.
    deferred: Vec<PassId>,
    /// Whether this is the ring of bundles.
    is_lasting: bool,
}

impl Ring {
    /// Stores the values of one command of a pass, all in one page. `hold` must keep the page's
    /// lease for as long as the command may run.
    #[inline]
    pub(super) fn place<'p, 'v>(
        ctx: &Context,
        pass: Option<PassId>,
        hold: impl FnOnce(Arc<()>),
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error> {
        let mut ring = ctx.ring();
        let placed = ring.store(ctx, count, value, last)?;
        if pass.is_none() || ring.lessee != pass {
            ring.lessee = pass;
            hold(placed.page.lease.clone());
        }
        if !pass.is_some_and(|pass| ring.deferred.contains(&pass)) {
            Self::upload_now(ring, ctx)?;
        }
        Ok(placed)
    }

    /// Stores the values of one command of a bundle, which may run at any time.
    pub fn place_for_good<'p, 'v>(
        ctx: &Context,
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error> {
        let mut ring = ctx.lasting_ring();
        let placed = ring.store(ctx, count, value, last)?;
        Self::upload_now(ring, ctx)?;
        Ok(placed)
    }

    /// A ring that never writes a page again. wgpu frees each with the last bundle that reads it.
    pub fn lasting() -> Self {
        Self { is_lasting: true, ..Self::default() }
    }

    #[inline]
    fn store<'p, 'v>(
        &mut self,
        ctx: &Context,
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error> {
        let alignment = ctx.limits().min_uniform_buffer_offset_alignment as usize;
        let (mut room, mut index) = (0, 0);
        while index < count {
            (room, index) = (room + align(value(index).size, alignment), index + 1);
        }
        let page = self.page_with_room(ctx, room, alignment)?;
        let placed = last.get_or_insert_with(|| Placed { page: page.clone(), offsets: Vec::new() });
        if !Arc::ptr_eq(&placed.page, page) {
            placed.page = page.clone();
        }
        placed.offsets.clear();
        while placed.offsets.len() < count {
            let index = placed.offsets.len();
            placed.offsets.push(self.append(index, &value(index), alignment));
        }
        Ok(placed)
    }

    fn upload_now(mut ring: MutexGuard<'_, Self>, ctx: &Context) -> Result<(), Error> {
        let size = ring.bytes.len() - ring.uploaded;
        if size == 0 {
            return Ok(());
        }
        ring.upload(ctx)?;
        // This may submit, which runs the application's callbacks.
        drop(ring);
        ctx.note_pending(size as u64)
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
    #[inline]
    fn append(&mut self, index: usize, value: &Contents<'_>, alignment: usize) -> u32 {
        if index == self.recent.len() {
            self.recent.push(0..0);
        }
        let last = self.recent[index].clone();
        if self.bytes[last.clone()] != *value.bytes || last.start + value.size > self.bytes.len() {
            let start = align(self.bytes.len(), alignment);
            self.bytes.resize(start, 0);
            self.bytes.extend_from_slice(value.bytes);
            self.bytes.resize(start + value.size, 0);
            self.recent[index] = start..start + value.bytes.len();
        }
        self.recent[index].start as u32
    }

    /// Makes sure that the current page has room for so many more bytes.
    #[inline]
    fn page_with_room(
        &mut self,
        ctx: &Context,
        room: usize,
        alignment: usize,
    ) -> Result<&Arc<Page>, Error> {
        if !self.is_lasting && self.current.as_ref().is_some_and(|page| !page.is_leased()) {
            self.start_over(ctx);
        }
        let end = align(self.bytes.len(), alignment) + room;
        if self.current.as_ref().is_none_or(|page| end > page.size) {
            self.turn_page(ctx, room)?;
        }
        Ok(self.current.as_ref().expect("there is a page by now"))
    }

    #[cold]
    fn turn_page(&mut self, ctx: &Context, room: usize) -> Result<(), Error> {
        self.upload(ctx)?;
        // A lasting page stays small, since one bundle keeps all of it alive.
        let last = self.current.as_ref().filter(|_| !self.is_lasting);
        let last_size = last.map_or(0, |page| page.size);
        let is_spare = |page: &Arc<Page>| !page.is_leased() && page.size >= last_size.max(room);
        let page = match self.others.iter().position(is_spare) {
            Some(at) => self.others.remove(at),
            None => new_page(ctx, last_size, room)?,
        };
        match self.current.replace(page) {
            Some(full) if self.is_lasting => ctx.bind_groups().forget(&full.tag),
            full => self.others.extend(full),
        }
        self.start_over(ctx);
        Ok(())
    }

    /// Goes to the start of the current page, and frees the pages that will not be needed again.
    fn start_over(&mut self, ctx: &Context) {
        self.bytes.clear();
        self.recent.clear();
        (self.uploaded, self.lessee) = (0, None);

        let size = self.current.as_ref().map_or(0, |page| page.size);
        let mut spare_pages = 0;
        self.others.retain(|page| {
            if page.is_leased() {
                return true;
            }
            if page.size >= size && spare_pages < MOST_SPARE_PAGES {
                spare_pages += 1;
                return true;
            }
            ctx.bind_groups().forget(&page.tag);
            false
        });
    }
}

/// Rounds up to a power of two without dividing.
#[inline(always)]
fn align(size: usize, alignment: usize) -> usize {
    (size + alignment - 1) & !(alignment - 1)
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
    Ok(Arc::new(Page {
        tag: Tag::new(),
        raw,
        size: descriptor.size as usize,
        lease: Arc::default(),
    }))
}

/// While this lives, the values of a pass are not uploaded one by one.
pub(crate) struct Deferral {
    ctx: Context,
    pass: Option<PassId>,
    uploads: bool,
}

impl Deferral {
    /// For the pass of a batch, which must call [`Ring::upload`] before it submits.
    pub fn new(ctx: &Context, pass: &impl Hash) -> Self {
        let pass = PassId::of(pass);
        ctx.ring().deferred.extend(pass);
        Self { ctx: ctx.clone(), pass, uploads: false }
    }

    /// For a pass of the application, whose values are uploaded when this is dropped.
    pub fn until_dropped(ctx: &Context, pass: &impl Hash) -> Self {
        let mut deferral = Self::new(ctx, pass);
        deferral.uploads = true;
        deferral
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut ring = self.ctx.ring();
        if let Some(at) = ring.deferred.iter().position(|&pass| Some(pass) == self.pass) {
            ring.deferred.remove(at);
        }
        if self.uploads {
            // Only a lost or full device refuses the write, and the next call tells of that.
            _ = Ring::upload_now(ring, &self.ctx);
        }
    }
}
