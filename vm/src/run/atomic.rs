//! Atomics, which the lanes of a wave do in ascending order.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, PoisonError};

use super::check::Touch;
use super::group::{Group, Outcome, Wave};
use super::lanes::{Combine, Number, lanes_of, read_bits, write_bits};
use super::memory::word_index;
use crate::format::{Instruction, Op};

/// Memory is made of 32-bit words, so 64-bit atomics take turns.
static WIDE: Mutex<()> = Mutex::new(());

impl Group<'_> {
    pub fn atomic(&mut self, wave: &mut Wave) -> Outcome {
        let Instruction { op, ty, .. } = self.plan.program.kernel.code[wave.current()];
        let [literals, outputs, inputs] = self.operands(wave);
        let (memory, width) = (self.spaces[literals[0] as usize].words(), ty.words());
        let touch = match op {
            Op::AtomicLoad => Touch::AtomicRead,
            Op::AtomicStore => Touch::AtomicWrite,
            _ => Touch::AtomicUpdate,
        };
        let _turn = if width == 2 {
            Some(WIDE.lock().unwrap_or_else(PoisonError::into_inner))
        } else {
            None
        };
        for lane in lanes_of(wave.control.active) {
            let index = word_index(wave.registers[inputs[0] as usize].lane(lane), literals[1]);
            let mut values =
                inputs[1..].chunks(width).map(|at| read_bits(&wave.registers, at, ty, lane));
            let (first, second) = (values.next().unwrap_or(0), values.next().unwrap_or(0));
            let change = |old: u64| {
                let combine = match op {
                    Op::AtomicLoad => return old,
                    Op::AtomicStore | Op::AtomicExchange => return first,
                    Op::AtomicCompareExchange => return if old == first { second } else { old },
                    Op::AtomicAdd => Combine::Add,
                    Op::AtomicSubtract => Combine::Subtract,
                    Op::AtomicMin => Combine::Min,
                    Op::AtomicMax => Combine::Max,
                    Op::AtomicAnd => Combine::And,
                    Op::AtomicOr => Combine::Or,
                    Op::AtomicXor => Combine::Xor,
                    _ => unreachable!("{op:?} is not an atomic operation"),
                };
                combine.apply(ty, old, first)
            };
            let words = memory.get(index..index + width).unwrap_or(&[]);
            for word in index..index + words.len() {
                self.check_access(wave, lane, literals[0], word, touch)?;
            }
            write_bits(&mut wave.registers, outputs, lane, update(words, change));
        }
        Ok(())
    }
}

/// Changes a number of one or two words, and gives its value from before.
#[inline(always)]
fn update(words: &[AtomicU32], change: impl Fn(u64) -> u64) -> u64 {
    match words {
        [word] => word.update(SeqCst, SeqCst, |old| change(old as u64) as u32) as u64,
        [low, high] => {
            let old = u64::from_words(low.load(SeqCst), high.load(SeqCst));
            let new = change(old);
            low.store(new as u32, SeqCst);
            high.store((new >> 32) as u32, SeqCst);
            old
        }
        _ => 0,
    }
}
