//! The operations that combine the lanes of a wave.

use super::group::{Group, Wave};
use super::lanes::{Combine, Lanes, Number, each_lane, lanes_of, read_bits, write_bits};
use super::register::Register;
use crate::format::{Instruction, LANES, Op, Type};

impl Group<'_> {
    /// Runs an operation on a whole wave, whose `parts` are all at that instruction.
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
                        part.registers[input].lane(part.control.active.trailing_zeros() as usize);
                }
            }
            // Votes and counts are common enough for loops that rustc vectorizes.
            Op::WaveOr if ty.words() == 1 => words[0] = fold(parts, input, 0, |a, b| a | b),
            Op::WaveAnd if ty.words() == 1 => words[0] = fold(parts, input, !0, |a, b| a & b),
            Op::WaveSum if matches!(ty, Type::U32 | Type::I32) => {
                words[0] = fold(parts, input, 0, u32::wrapping_add);
            }
            _ => {
                let (combine, mut total) = (combination(op), None);
                for Wave { registers, control, .. } in &*parts {
                    let values =
                        lanes_of(control.active).map(|lane| read_bits(registers, inputs, ty, lane));
                    total = match total {
                        None => values.reduce(|a, b| combine.apply(ty, a, b)),
                        Some(below) => Some(values.fold(below, |a, b| combine.apply(ty, a, b))),
                    };
                }
                let total = total.unwrap_or(0);
                words = [total as u32, (total >> 32) as u32, 0, 0];
            }
        }
        for part in parts {
            for (&output, word) in outputs.iter().zip(words) {
                part.registers[output as usize] = Register::splat(word);
            }
        }
    }

    /// Gives each lane the value of the lane that it names. A lane past the end of the wave wraps
    /// around.
    fn read_lanes(&self, parts: &mut [Wave], output: u32, inputs: &[u32]) {
        let last_lane = self.plan.wave_size as usize - 1;
        let (value, index) = (inputs[0] as usize, inputs[1] as usize);
        if let [Wave { registers, .. }] = parts {
            let (values, lanes) = (&registers[value].lanes().0, &registers[index].lanes().0);
            let mut read = Lanes::ZERO;
            each_lane!(lane => read.0[lane] = values[(lanes[lane] as usize & last_lane) % LANES]);
            *registers[output as usize].lanes_mut() = read;
            return;
        }
        // The last wave of a group may lack some parts.
        let mut values = [Lanes::ZERO; 4];
        for (values, part) in values.iter_mut().zip(&*parts) {
            *values = *part.registers[value].lanes();
        }
        for part in parts {
            let lanes = part.registers[index].lanes().0.map(|lane| lane as usize & last_lane);
            *part.registers[output as usize].lanes_mut() =
                Lanes(lanes.map(|lane| values[lane / LANES].0[lane % LANES]));
        }
    }
}

/// Combines the active lanes of a register.
#[inline(always)]
fn fold(parts: &[Wave], register: usize, identity: u32, combine: impl Fn(u32, u32) -> u32) -> u32 {
    parts.iter().fold(identity, |total, part| {
        let mut active = Lanes::splat(identity);
        active.blend(part.registers[register].lanes(), part.control.active);
        active.0.into_iter().fold(total, &combine)
    })
}

fn combination(op: Op) -> Combine {
    match op {
        Op::WaveSum | Op::WavePrefixSum => Combine::Add,
        Op::WaveProduct | Op::WavePrefixProduct => Combine::Multiply,
        Op::WaveMin => Combine::Min,
        Op::WaveMax => Combine::Max,
        Op::WaveAnd => Combine::And,
        Op::WaveOr => Combine::Or,
        Op::WaveXor => Combine::Xor,
        _ => unreachable!("{op:?} is not a reduction"),
    }
}

fn one(ty: Type) -> u64 {
    match ty {
        Type::F32 => 1f32.bits(),
        Type::F64 => 1f64.bits(),
        _ => 1,
    }
}
