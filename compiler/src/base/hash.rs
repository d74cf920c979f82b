//! A cheap, unseeded hash: the same input gives the same output on every run.

use std::hash::Hasher;

#[derive(Clone, Copy, Default)]
pub(crate) struct WordHasher(u64);

/// 2^64 divided by the golden ratio.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

impl Hasher for WordHasher {
    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ (self.0 >> 29) ^ word).wrapping_mul(SPREAD);
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut rest = bytes;
        // A pattern costs no calls at opt-level 0, as splitting a slice does.
        while let [a, b, c, d, ref after @ ..] = *rest {
            self.write_u64(a as u64 | (b as u64) << 8 | (c as u64) << 16 | (d as u64) << 24);
            rest = after;
        }
        while let [byte, ref after @ ..] = *rest {
            self.write_u64(byte as u64);
            rest = after;
        }
    }

    #[inline(always)]
    fn write_u8(&mut self, word: u8) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_u16(&mut self, word: u16) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_isize(&mut self, word: isize) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}
