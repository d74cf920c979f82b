//! Loads and stores.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::check::Touch;
use super::group::{Group, Outcome, Wave};
use super::lanes::{Lanes, Mask, each_lane, lanes_of};
use super::register::Register;
use super::{Sampler, Step, TextureView};

/// Where a resource lies.
#[derive(Clone, Copy)]
pub enum Space<'a> {
    /// These rows of [`Wave::private`].
    Private {
        first: usize,
        words: usize,
    },
    Shared(&'a [AtomicU32]),
    Textures(&'a [TextureView<'a>]),
    Samplers(&'a [Sampler]),
}

/// A word in some memory, for each lane.
#[derive(Clone, Copy)]
struct Cursor {
    resource: u32,
    addresses: Lanes,
    offset: u32,
    is_uniform: bool,
}

impl Cursor {
    #[inline(always)]
    fn new(wave: &Wave, resource: u32, offset: u32, address: u32) -> Self {
        let register = &wave.registers[address as usize];
        let is_uniform = register.is_uniform() || register.lanes().is_uniform();
        Self { resource, addresses: *register.lanes(), offset, is_uniform }
    }

    #[inline(always)]
    fn word(&self, lane: usize) -> usize {
        word_index(self.addresses.0[lane], self.offset)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.offset = self.offset.wrapping_add(4);
    }
}

#[inline(always)]
pub fn word_index(address: u32, offset: u32) -> usize {
    (address.wrapping_add(offset) / 4) as usize
}

#[inline(always)]
fn word_at(words: &[AtomicU32], index: usize) -> u32 {
    words.get(index).map_or(0, |word| word.load(Relaxed))
}

/// Loads a word for every lane.
#[inline(never)]
fn gather(words: &[AtomicU32], addresses: &Lanes, offset: u32, out: &mut Lanes) {
    each_lane!(lane => out.0[lane] = word_at(words, word_index(addresses.0[lane], offset)));
}

impl<'a> Space<'a> {
    /// The words of a memory that threads share. Any other resource has none.
    pub fn words(self) -> &'a [AtomicU32] {
        if let Self::Shared(words) = self { words } else { &[] }
    }

    #[inline(always)]
    fn read(self, private: &[Lanes], at: &Cursor, active: Mask, out: &mut Lanes) {
        if let Self::Private { first, words } = self {
            let rows = &private[first..first + words];
            if at.is_uniform {
                return *out = *rows.get(at.word(0)).unwrap_or(&Lanes::ZERO);
            }
            return each_lane!(lane => out.0[lane] = rows.get(at.word(lane)).map_or(0, |row| row.0[lane]));
        }
        let words = self.words();
        let load = |lane| word_at(words, at.word(lane));
        if at.is_uniform {
            *out = Lanes::splat(load(0));
        } else if active == Mask::MAX {
            gather(words, &at.addresses, at.offset, out);
        } else {
            for lane in lanes_of(active) {
                out.0[lane] = load(lane);
            }
        }
    }

    #[inline(always)]
    fn write(self, private: &mut [Lanes], at: &Cursor, active: Mask, values: &Lanes) {
        if let Self::Private { first, words } = self {
            let rows = &mut private[first..first + words];
            if !at.is_uniform {
                for lane in lanes_of(active) {
                    if let Some(row) = rows.get_mut(at.word(lane)) {
                        row.0[lane] = values.0[lane];
                    }
                }
            } else if let Some(row) = rows.get_mut(at.word(0)) {
                row.blend(values, active);
            }
            return;
        }
        let words = self.words();
        let store = |lane| {
            if let Some(word) = words.get(at.word(lane)) {
                word.store(values.0[lane], Relaxed);
            }
        };
        if active == Mask::MAX {
            each_lane!(lane => store(lane));
        } else {
            for lane in lanes_of(active) {
                store(lane);
            }
        }
    }
}

impl Group<'_> {
    /// Does the most common loads, those of up to a vector from shared memory, from the step alone
    /// and without checks. It tells whether this was one.
    #[inline(always)]
    pub(super) fn load_quickly(
        &self,
        registers: &mut [Register],
        active: Mask,
        step: &Step,
    ) -> bool {
        let [resource, mut offset, ref rest @ ..] = step.operands;
        let (Space::Shared(words), Some((outputs, &[address, ..]))) =
            (&self.spaces[resource as usize], rest.split_at_checked(step.outputs as usize))
        else {
            return false;
        };
        let addresses = &registers[address as usize];
        if addresses.is_uniform() {
            let address = addresses.lane(0);
            for &output in outputs {
                let word = word_at(words, word_index(address, offset));
                registers[output as usize] = Register::splat(word);
                offset = offset.wrapping_add(4);
            }
        } else if active == Mask::MAX {
            let addresses = *addresses.lanes();
            for &output in outputs {
                gather(words, &addresses, offset, registers[output as usize].lanes_mut());
                offset = offset.wrapping_add(4);
            }
        } else {
            return false;
        }
        true
    }

    pub fn load(&mut self, wave: &mut Wave) -> Outcome {
        let [literals, outputs, inputs] = self.operands(wave);
        let mut at = Cursor::new(wave, literals[0], literals[1], inputs[0]);
        let space = self.spaces[at.resource as usize];
        for &output in outputs {
            self.observe(wave, &at, None)?;
            space.read(
                &wave.private,
                &at,
                wave.control.active,
                wave.registers[output as usize].lanes_mut(),
            );
            at.advance();
        }
        Ok(())
    }

    pub fn store(&mut self, wave: &mut Wave) -> Outcome {
        let [literals, _, inputs] = self.operands(wave);
        let mut at = Cursor::new(wave, literals[0], literals[1], inputs[0]);
        let space = self.spaces[at.resource as usize];
        for &input in &inputs[1..] {
            let values = wave.registers[input as usize].lanes();
            self.observe(wave, &at, Some(values))?;
            space.write(&mut wave.private, &at, wave.control.active, values);
            at.advance();
        }
        Ok(())
    }

    pub fn copy(&mut self, wave: &mut Wave) -> Outcome {
        let [literals, _, inputs] = self.operands(wave);
        let mut to = Cursor::new(wave, literals[0], literals[1], inputs[0]);
        let mut from = Cursor::new(wave, literals[2], literals[3], inputs[1]);
        let [target, source] = [&to, &from].map(|cursor| self.spaces[cursor.resource as usize]);
        let room = match target {
            Space::Private { words, .. } => words,
            _ => target.words().len(),
        };
        let mut values = Lanes::ZERO;
        for _ in 0..room.min(literals[4] as usize) {
            self.observe(wave, &from, None)?;
            source.read(&wave.private, &from, wave.control.active, &mut values);
            self.observe(wave, &to, Some(&values))?;
            target.write(&mut wave.private, &to, wave.control.active, &values);
            from.advance();
            to.advance();
        }
        Ok(())
    }

    pub fn clear(&self, wave: &mut Wave) {
        let [literals, _, _] = self.operands(wave);
        if let Space::Private { first, words } = self.spaces[literals[0] as usize] {
            wave.private[first..first + words].fill(Lanes::ZERO);
        }
    }

    pub fn store_bits(&mut self, wave: &mut Wave) -> Outcome {
        let [literals, _, inputs] = self.operands(wave);
        let words = self.spaces[literals[0] as usize].words();
        for lane in lanes_of(wave.control.active) {
            let [address, kept, added] =
                [0, 1, 2].map(|input| wave.registers[inputs[input] as usize].lane(lane));
            let index = word_index(address, literals[1]);
            let Some(word) = words.get(index) else { continue };
            self.check_access(
                wave,
                lane,
                literals[0],
                index,
                Touch::Write { value: added, bits: !kept },
            )?;
            word.update(Relaxed, Relaxed, |old| old & kept | added);
        }
        Ok(())
    }

    /// Shows the checker a load, or a store of these values.
    #[inline(always)]
    fn observe(&mut self, wave: &Wave, at: &Cursor, stored: Option<&Lanes>) -> Outcome {
        if self.checker.is_some() { self.check_lanes(wave, at, stored) } else { Ok(()) }
    }

    #[cold]
    fn check_lanes(&mut self, wave: &Wave, at: &Cursor, stored: Option<&Lanes>) -> Outcome {
        let len = self.spaces[at.resource as usize].words().len();
        for lane in lanes_of(wave.control.active).filter(|&lane| at.word(lane) < len) {
            let touch = stored
                .map_or(Touch::Read, |values| Touch::Write { value: values.0[lane], bits: !0 });
            self.check_access(wave, lane, at.resource, at.word(lane), touch)?;
        }
        Ok(())
    }
}
