//! Memory that the host and kernels share.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Bytes, held as the words that [`Bound::Buffer`](super::Bound::Buffer) takes.
#[derive(Debug)]
pub struct Buffer(Box<[AtomicU32]>);

impl Buffer {
    /// A buffer of at least `size` bytes, which are zero.
    pub fn zeroed(size: usize) -> Self {
        Self(std::iter::repeat_with(AtomicU32::default).take(size.div_ceil(4)).collect())
    }

    /// All the words of the buffer.
    pub fn words(&self) -> &[AtomicU32] {
        &self.0
    }

    /// Copies out a range of bytes, which must lie within the buffer.
    pub fn read(&self, range: Range<usize>) -> Vec<u8> {
        let words = self.0[range.start / 4..range.end.div_ceil(4)].iter();
        let words: Vec<_> = words.map(|word| word.load(Relaxed).to_le_bytes()).collect();
        let mut bytes = words.into_flattened();
        bytes.drain(..range.start % 4);
        bytes.truncate(range.len());
        bytes
    }

    /// Replaces bytes from `start`, a multiple of four. The rest of the last word becomes zero.
    pub fn write(&self, start: usize, bytes: &[u8]) {
        let (words, (whole, rest)) = (&self.0[start / 4..], bytes.as_chunks());
        for (word, &bytes) in words.iter().zip(whole) {
            word.store(u32::from_le_bytes(bytes), Relaxed);
        }
        if !rest.is_empty() {
            let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | byte as u32);
            words[whole.len()].store(last, Relaxed);
        }
    }
}
