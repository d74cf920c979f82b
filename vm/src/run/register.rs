//! A register, which remembers whether all of its lanes are the same.
//!
//! Counters, their comparisons and many addresses are. An operation on such registers computes one
//! lane, a jump tests one, and a load reads one word.

use super::lanes::{Lanes, Mask};

/// One register of a wave.
#[derive(Clone, Copy)]
pub struct Register {
    lanes: Lanes,
    /// If this is false, the lanes may still be the same.
    is_uniform: bool,
}

impl Register {
    #[inline(always)]
    pub fn splat(bits: u32) -> Self {
        Self { lanes: Lanes::splat(bits), is_uniform: true }
    }

    pub fn of(lanes: Lanes) -> Self {
        Self { lanes, is_uniform: lanes.is_uniform() }
    }

    #[inline(always)]
    pub fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> &mut Lanes {
        self.is_uniform = false;
        &mut self.lanes
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> u32 {
        self.lanes.0[lane]
    }

    /// Whether all lanes are known to be the same.
    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    /// Takes the lanes of the mask from `new`.
    #[inline(always)]
    pub fn blend(&mut self, new: &Self, mask: Mask) {
        self.lanes.blend(&new.lanes, mask);
        self.is_uniform = new.is_uniform && mask == Mask::MAX;
    }

    /// The lanes that are not zero.
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        match self.is_uniform {
            true if self.lane(0) == 0 => 0,
            true => Mask::MAX,
            false => self.lanes.mask(),
        }
    }
}
