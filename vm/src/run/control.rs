//! Which lanes of a wave run, and where the others wait.

use super::lanes::Mask;

#[derive(Default)]
pub struct Control {
    /// The next instruction of the active lanes.
    pub at: usize,
    pub active: Mask,
    /// Where the next lanes of this function wait, or `usize::MAX`.
    pub next_meeting: usize,
    /// For each call, from the furthest instruction to the nearest.
    waiting: Vec<(usize, Mask)>,
    /// Where the entries of this function start in `waiting`.
    base: usize,
    calls: Vec<Call>,
}

struct Call {
    resume_at: usize,
    active: Mask,
    base: usize,
}

impl Control {
    pub fn start(&mut self, at: usize, active: Mask) {
        self.waiting.clear();
        self.calls.clear();
        (self.at, self.active, self.next_meeting, self.base) = (at, active, usize::MAX, 0);
    }

    pub fn is_finished(&self) -> bool {
        self.active == 0
    }

    /// Whether both are at one instruction, by way of the same calls.
    pub fn is_with(&self, other: &Self) -> bool {
        let path = |it: &Call| it.resume_at;
        self.at == other.at && self.calls.iter().map(path).eq(other.calls.iter().map(path))
    }

    /// Sends some of the active lanes to an instruction.
    #[inline(always)]
    pub fn jump(&mut self, lanes: Mask, target: usize) {
        if lanes == self.active && target <= self.next_meeting {
            self.at = target;
        } else if lanes != 0 {
            self.park(lanes, target);
            self.park(self.active & !lanes, self.at);
            self.active = 0;
            self.meet();
        }
    }

    fn park(&mut self, lanes: Mask, target: usize) {
        if lanes == 0 {
            return;
        }
        let mut index = self.waiting.len();
        while index > self.base && self.waiting[index - 1].0 < target {
            index -= 1;
        }
        if index > self.base && self.waiting[index - 1].0 == target {
            self.waiting[index - 1].1 |= lanes;
        } else {
            self.waiting.insert(index, (target, lanes));
        }
    }

    /// Wakes the nearest lanes that wait. There must be some.
    pub fn meet(&mut self) {
        if let Some((at, lanes)) = self.waiting.pop() {
            self.at = at;
            self.active |= lanes;
        }
        self.find_meeting();
    }

    fn find_meeting(&mut self) {
        self.next_meeting = self.waiting[self.base..].last().map_or(usize::MAX, |it| it.0);
    }

    pub fn call(&mut self, target: usize) {
        self.calls.push(Call { resume_at: self.at, active: self.active, base: self.base });
        (self.at, self.base, self.next_meeting) = (target, self.waiting.len(), usize::MAX);
    }

    /// The active lanes return.
    pub fn leave(&mut self) {
        self.active = 0;
        if self.waiting.len() > self.base {
            self.meet();
        } else if let Some(call) = self.calls.pop() {
            (self.at, self.active, self.base) = (call.resume_at, call.active, call.base);
            self.find_meeting();
        }
    }
}
