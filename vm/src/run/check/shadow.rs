//! Shadow memory for happens-before race detection: the history of each word, as far as a race can
//! show in it.
//!
//! Two accesses are ordered if one thread makes both, or one workgroup or wave with its barrier
//! between them.
//! So of any number of readers two suffice: if a later writer races with one, it races with one of
//! these. The same holds for atomics.

use std::collections::HashMap;

use crate::run::Access;

const PAGE: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Read,
    /// A plain store to these bits of the word.
    Write {
        value: u32,
        bits: u32,
    },
    AtomicRead,
    AtomicWrite,
    AtomicUpdate,
}

impl Touch {
    pub fn access(self) -> Access {
        match self {
            Self::Read => Access::Read,
            Self::Write { value, bits } => {
                Access::Write(value.unbounded_shr(bits.trailing_zeros()))
            }
            _ => Access::Atomic,
        }
    }

    fn clashes_with(self, other: Self) -> bool {
        use Touch::*;
        match (self, other) {
            // Several threads may raise one flag.
            (Write { value: a, bits: a_bits }, Write { value: b, bits: b_bits }) => {
                (a ^ b) & a_bits & b_bits != 0
            }
            // A load takes the whole word, though the thread may only want another part.
            (Write { bits, .. }, _) | (_, Write { bits, .. }) => bits == u32::MAX,
            (Read, AtomicWrite | AtomicUpdate) | (AtomicWrite | AtomicUpdate, Read) => true,
            _ => false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Event {
    pub group: u64,
    pub thread: u32,
    pub wave_index: u32,
    /// How many barriers for its wave the thread had passed.
    pub wave_barriers: u32,
    pub instruction: u32,
    pub touch: Touch,
}

pub enum Problem {
    Uninitialized,
    Race(Event),
}

/// Up to two events, each with the number of barriers before it.
type Pair = [Option<(Event, u32)>; 2];

#[derive(Clone, Copy, Default)]
struct History {
    reads: Pair,
    writes: Pair,
    atomics: Pair,
}

pub struct Shadow {
    pages: HashMap<u64, Box<[History]>>,
    barriers: u32,
    is_initialized: bool,
}

impl Shadow {
    pub fn new(is_initialized: bool) -> Self {
        Self { pages: HashMap::new(), barriers: 0, is_initialized }
    }

    pub fn pass_barrier(&mut self) {
        self.barriers = self.barriers.wrapping_add(1);
    }

    pub fn record(&mut self, cell: u64, event: Event) -> Result<(), Problem> {
        let page = self.pages.entry(cell / PAGE);
        let page = page.or_insert_with(|| vec![History::default(); PAGE as usize].into());
        let (history, now) = (&mut page[(cell % PAGE) as usize], self.barriers);
        let is_ordered = |&(earlier, then): &(Event, u32)| {
            let is_in_wave = earlier.wave_index == event.wave_index
                && earlier.wave_barriers != event.wave_barriers;
            earlier.group == event.group
                && (earlier.thread == event.thread || then != now || is_in_wave)
        };
        for earlier @ &(other, _) in
            [&history.writes, &history.atomics, &history.reads].into_iter().flatten().flatten()
        {
            if other.touch.clashes_with(event.touch) && !is_ordered(earlier) {
                return Err(Problem::Race(other));
            }
        }
        let is_set =
            self.is_initialized || history.writes[0].is_some() || history.atomics[0].is_some();
        let pair = match event.touch {
            Touch::Write { .. } => &mut history.writes,
            Touch::AtomicWrite => &mut history.atomics,
            _ if !is_set => return Err(Problem::Uninitialized),
            Touch::AtomicUpdate => &mut history.atomics,
            Touch::Read | Touch::AtomicRead => &mut history.reads,
        };
        if let Some(slot) = pair.iter_mut().find(|slot| slot.as_ref().is_none_or(is_ordered)) {
            *slot = Some((event, now));
        }
        Ok(())
    }
}
