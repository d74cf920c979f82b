//! Which lanes of a wave run, and where the others wait.
//!
//! This is reconvergence by the minimum program counter: the lanes that are furthest back in a
//! function run first, and pick up the others where those wait.

use std::ops::{BitAnd, BitOrAssign, Not};

use super::lanes::Mask;

/// A set of lanes, a bit for each.
pub trait LaneSet: Copy + Eq + BitAnd<Output = Self> + BitOrAssign + Not<Output = Self> {
    const EMPTY: Self;
}

impl LaneSet for u32 {
    const EMPTY: Self = 0;
}

impl LaneSet for u128 {
    const EMPTY: Self = 0;
}

#[derive(Default)]
pub struct Control<M = Mask> {
    /// The next instruction of the active lanes.
    pub at: usize,
    pub active: M,
    /// Where the next lanes of this function wait, or `usize::MAX`.
    pub next_meeting: usize,
    /// The lanes that wait: for each open call in turn, from the furthest instruction to the
    /// nearest.
    waiting: Vec<Waiting<M>>,
    /// Where the entries of this function start in `waiting`.
    base: usize,
    calls: Vec<Call<M>>,
}

/// Lanes that wait at an instruction for others to catch up.
struct Waiting<M> {
    at: usize,
    lanes: M,
}

struct Call<M> {
    resume_at: usize,
    active: M,
    base: usize,
}

impl<M: LaneSet> Control<M> {
    pub fn start(&mut self, at: usize, active: M) {
        self.waiting.clear();
        self.calls.clear();
        (self.at, self.active, self.next_meeting, self.base) = (at, active, usize::MAX, 0);
    }

    pub fn is_finished(&self) -> bool {
        self.active == M::EMPTY
    }

    /// Whether both are at one instruction, by way of the same calls.
    pub fn is_with(&self, other: &Self) -> bool {
        let path = |call: &Call<M>| call.resume_at;
        self.at == other.at && self.calls.iter().map(path).eq(other.calls.iter().map(path))
    }

    /// Where some of the lanes stand, to compare with others. It cannot run on from there.
    pub fn view(&self, select: impl Fn(M) -> Mask) -> Control {
        let calls = self.calls.iter().map(|&Call { resume_at, active, base }| Call {
            resume_at,
            active: select(active),
            base,
        });
        Control {
            at: self.at,
            active: select(self.active),
            calls: calls.collect(),
            ..Control::default()
        }
    }

    /// Sends some of the active lanes to an instruction.
    #[inline(always)]
    pub fn jump(&mut self, lanes: M, target: usize) {
        if lanes == self.active && target <= self.next_meeting {
            self.at = target;
        } else if lanes != M::EMPTY {
            self.park(lanes, target);
            self.park(self.active & !lanes, self.at);
            self.active = M::EMPTY;
            self.meet();
        }
    }

    fn park(&mut self, lanes: M, target: usize) {
        if lanes == M::EMPTY {
            return;
        }
        let mut index = self.waiting.len();
        while index > self.base && self.waiting[index - 1].at < target {
            index -= 1;
        }
        if index > self.base && self.waiting[index - 1].at == target {
            self.waiting[index - 1].lanes |= lanes;
        } else {
            self.waiting.insert(index, Waiting { at: target, lanes });
        }
    }

    /// Wakes the nearest lanes that wait. There must be some.
    pub fn meet(&mut self) {
        if let Some(Waiting { at, lanes }) = self.waiting.pop() {
            self.at = at;
            self.active |= lanes;
        }
        self.find_meeting();
    }

    fn find_meeting(&mut self) {
        self.next_meeting =
            self.waiting[self.base..].last().map_or(usize::MAX, |nearest| nearest.at);
    }

    pub fn call(&mut self, target: usize) {
        self.calls.push(Call { resume_at: self.at, active: self.active, base: self.base });
        (self.at, self.base, self.next_meeting) = (target, self.waiting.len(), usize::MAX);
    }

    /// The active lanes return.
    pub fn leave(&mut self) {
        self.active = M::EMPTY;
        if self.waiting.len() > self.base {
            self.meet();
        } else if let Some(call) = self.calls.pop() {
            (self.at, self.active, self.base) = (call.resume_at, call.active, call.base);
            self.find_meeting();
        }
    }
}
