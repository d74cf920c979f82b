//! Buffers that a context keeps for the next call that needs one of about their size.

/// The memory that reads and algorithms have used before.
pub(crate) struct Spares {
    pub staging: Pool<wgpu::Buffer>,
    #[cfg(feature = "algorithms")]
    pub scratch: Pool<super::buffer::Retired>,
}

impl Default for Spares {
    fn default() -> Self {
        // A rare large read should not hold on to the host's memory. An algorithm's scratch is
        // about as large as its input, and is wanted again with it.
        Self {
            staging: Pool::new(256 << 20),
            #[cfg(feature = "algorithms")]
            scratch: Pool::new(u64::MAX),
        }
    }
}

/// Buffers with their sizes, from the one that was returned first.
pub(crate) struct Pool<B> {
    buffers: Vec<(u64, B)>,
    most_bytes: u64,
}

impl<B> Pool<B> {
    /// More than any one algorithm borrows.
    const MOST_BUFFERS: usize = 12;

    fn new(most_bytes: u64) -> Self {
        Self { buffers: Vec::new(), most_bytes }
    }

    /// The smallest buffer of at least `size` bytes, unless that is far too large.
    pub fn take(&mut self, size: u64) -> Option<B> {
        let fitting = size..=size.saturating_mul(2).max(256);
        let all = self.buffers.iter().enumerate().filter(|(_, (own, _))| fitting.contains(own));
        if let Some((index, _)) = all.min_by_key(|(_, (own, _))| *own) {
            return Some(self.buffers.remove(index).1);
        }
        // The buffer that the caller now makes will serve in the place of a slightly smaller one.
        let outgrown = self.buffers.iter().position(|(own, _)| (size / 2..size).contains(own));
        if let Some(index) = outgrown {
            self.buffers.remove(index);
        }
        None
    }

    pub fn give(&mut self, size: u64, buffer: B) {
        if size > self.most_bytes {
            return;
        }
        self.buffers.push((size, buffer));
        while self.buffers.len() > Self::MOST_BUFFERS
            || self.buffers.iter().map(|(size, _)| size).sum::<u64>() > self.most_bytes
        {
            self.buffers.remove(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_that_keeps_growing_leaves_one_buffer() {
        let mut pool = Pool::new(u64::MAX);
        for size in (1000..100_000).step_by(100) {
            assert_eq!(pool.take(size), None);
            pool.give(size, size);
        }
        assert_eq!(pool.buffers.len(), 1);
        assert_eq!(pool.take(4), None);
        assert_eq!(pool.take(60_000), Some(99_900));
    }
}
