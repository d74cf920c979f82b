//! Serves the first few megabytes from huge pages, by bumping a pointer, and the rest from the system.
//!
//! A small shader never needs more. With the system's allocator, it spends a fifth of its time in
//! page faults, `malloc` and `free`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const HUGE_PAGE: usize = 2 << 20;
const CAPACITY: usize = 2 * HUGE_PAGE;
/// A larger block would soon use up the region, whose blocks are never used again.
const LARGEST_BLOCK: usize = 128 << 10;

pub struct Allocator {
    /// It has room to align the region, which a loader need not do for a `static`.
    bytes: UnsafeCell<MaybeUninit<[u8; CAPACITY + HUGE_PAGE]>>,
    /// How much of the region has been given out.
    used: AtomicUsize,
}

// SAFETY: `used` gives each byte to one caller only.
unsafe impl Sync for Allocator {}

impl Allocator {
    pub const fn new() -> Self {
        Self { bytes: UnsafeCell::new(MaybeUninit::uninit()), used: AtomicUsize::new(0) }
    }

    fn region(&self) -> *mut u8 {
        self.bytes.get().cast::<u8>().map_addr(|address| address.next_multiple_of(HUGE_PAGE))
    }

    fn owns(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.region().addr()) < CAPACITY
    }

    fn bump(&self, layout: Layout) -> Option<*mut u8> {
        if layout.size() > LARGEST_BLOCK || layout.align() > LARGEST_BLOCK {
            return None;
        }
        let start_after = |used: usize| (used + layout.align() - 1) & !(layout.align() - 1);
        let take = |used| Some(start_after(used) + layout.size()).filter(|&end| end <= CAPACITY);
        let used = self.used.fetch_update(Relaxed, Relaxed, take).ok()?;
        if used == 0 {
            prefer_huge_pages(self.region(), CAPACITY);
        }
        Some(self.region().wrapping_add(start_after(used)))
    }
}

/// Gives the block back. The kernel may ignore the advice.
fn prefer_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // SAFETY: `sysconf` only reads, and this advice changes no contents.
        unsafe {
            let offset = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(offset).cast(), offset + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: the blocks of the region are aligned and disjoint, and all others are the system's.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.bump(layout) {
            Some(block) => block,
            // SAFETY: the caller's promises are the same.
            None => prefer_huge_pages(unsafe { System.alloc(layout) }, layout.size()),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.owns(block) {
            // SAFETY: the block came from the system, with this layout.
            unsafe { System.dealloc(block, layout) };
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block of `layout`, and a valid size for its alignment.
        unsafe {
            if !self.owns(block) {
                return prefer_huge_pages(System.realloc(block, layout, new_size), new_size);
            }
            if new_size <= layout.size() {
                return block;
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size());
            }
            moved
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match self.bump(layout) {
            // SAFETY: the block has just been taken.
            Some(block) => unsafe {
                block.write_bytes(0, layout.size());
                block
            },
            // SAFETY: the caller's promises are the same.
            None => unsafe { System.alloc_zeroed(layout) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_contents_inside_and_beyond_the_region() {
        static HEAP: Allocator = Allocator::new();
        let mut blocks = Vec::new();
        for index in 0..600usize {
            let (size, mark) = (1 + index * index % (2 * LARGEST_BLOCK), index as u8);
            let layout = Layout::from_size_align(size, 1 << (index % 13)).unwrap();
            let new_size = if index % 2 == 0 { 2 * size } else { size.div_ceil(2) };
            // SAFETY: each block is used within its size.
            let block = unsafe {
                let block = HEAP.alloc_zeroed(layout);
                assert!(std::slice::from_raw_parts(block, size).iter().all(|&byte| byte == 0));
                block.write_bytes(mark, size);
                HEAP.realloc(block, layout, new_size)
            };
            assert!(block.addr().is_multiple_of(layout.align()));
            let resized = Layout::from_size_align(new_size, layout.align()).unwrap();
            blocks.push((block, resized, size.min(new_size), mark));
        }
        assert!(HEAP.owns(blocks[0].0) && !HEAP.owns(blocks[599].0));
        for (block, layout, kept, mark) in blocks {
            // SAFETY: the block is live, and its first `kept` bytes have been written.
            unsafe {
                assert!(std::slice::from_raw_parts(block, kept).iter().all(|&byte| byte == mark));
                HEAP.dealloc(block, layout);
            }
        }
    }
}
