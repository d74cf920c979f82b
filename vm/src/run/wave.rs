//! The operations that combine the lanes of a wave.

use super::group::{Group, Wave};
use super::lanes::{Combine, Lanes, Mask, Number, lanes_of, read_bits, write_bits};
use crate::format::{Instruction, LANES, Op, Type};

impl Op {
    pub(super) fn combines_lanes(self) -> bool {
        self.is_between(Self::WaveSum, Self::WaveReadLane)
    }
}

impl Group<'_> {
    /// `parts` are one wave, and are all at this instruction.
    pub fn across_lanes(&self, parts: &mut [Wave]) {
        let Instruction { op, ty, .. } = self.plan.program.kernel.code[parts[0].current()];
        let [_, outputs, inputs] = self.operands(&parts[0]);
        let input = inputs[0] as usize;
        let mut words = [0; 4];
        match op {
            Op::WaveReadLane => return self.read_lanes(parts, outputs[0], inputs),
            Op::WavePrefixSum | Op::WavePrefixProduct => {
                let mut below = if op == Op::WavePrefixSum { 0 } else { one(ty) };
                for Wave { registers, control, .. } in parts {
                    for lane in lanes_of(control.active) {
                        let own = read_bits(registers, inputs, ty, lane);
                        write_bits(registers, outputs, lane, below);
                        below = combination(op).apply(ty, below, own);
                    }
                }
                return;
            }
            Op::WaveBallot => {
                for (word, part) in words.iter_mut().zip(&*parts) {
                    *word = part.registers[input].mask() & part.control.active;
                }
            }
            Op::WaveReadFirst => {
                if let Some(part) = parts.iter().find(|part| part.control.active != 0) {
                    words[0] =
                        part.registers[input].0[part.control.active.trailing_zeros() as usize];
                }
            }
            // Votes are these two, so they are worth loops that rustc vectorizes.
            Op::WaveOr | Op::WaveAnd if ty.words() == 1 => {
                let flip = if op == Op::WaveAnd { u32::MAX } else { 0 };
                let of_part =
                    |part: &Wave| union(&part.registers[input], flip, part.control.active);
                words[0] = parts.iter().fold(0, |bits, part| bits | of_part(part)) ^ flip;
            }
            _ => {
                let values = parts.iter().flat_map(|Wave { registers, control, .. }| {
                    lanes_of(control.active).map(|lane| read_bits(registers, inputs, ty, lane))
                });
                let total = values.reduce(|a, b| combination(op).apply(ty, a, b)).unwrap_or(0);
                words = [total as u32, (total >> 32) as u32, 0, 0];
            }
        }
        for part in parts {
            for (&output, word) in outputs.iter().zip(words) {
                part.registers[output as usize] = Lanes::splat(word);
            }
        }
    }

    /// A lane past the end of the wave wraps around.
    fn read_lanes(&self, parts: &mut [Wave], output: u32, inputs: &[u32]) {
        const MOST: usize = 4 * LANES;
        let mut values = [0; MOST];
        for (values, part) in values.as_chunks_mut().0.iter_mut().zip(&*parts) {
            *values = part.registers[inputs[0] as usize].0;
        }
        let last_lane = (self.plan.wave_size as usize - 1) % MOST;
        for part in parts {
            let lanes = part.registers[inputs[1] as usize].0;
            part.registers[output as usize] =
                Lanes(lanes.map(|lane| values[lane as usize & last_lane]));
        }
    }
}

/// The bits that differ from `flip` in some active lane.
fn union(values: &Lanes, flip: u32, active: Mask) -> u32 {
    let mut kept = Lanes::splat(flip);
    kept.blend(values, active);
    kept.0.iter().fold(0, |bits, value| bits | (value ^ flip))
}

fn combination(op: Op) -> Combine {
    match op {
        Op::WaveSum | Op::WavePrefixSum => Combine::Add,
        Op::WaveProduct | Op::WavePrefixProduct => Combine::Multiply,
        Op::WaveMin => Combine::Min,
        Op::WaveMax => Combine::Max,
        Op::WaveAnd => Combine::And,
        Op::WaveOr => Combine::Or,
        _ => Combine::Xor,
    }
}

fn one(ty: Type) -> u64 {
    match ty {
        Type::F32 => 1f32.bits(),
        Type::F64 => 1f64.bits(),
        _ => 1,
    }
}
