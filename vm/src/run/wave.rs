//! The operations that combine the lanes of a wave.

use super::group::{Group, Wave};
use super::lanes::{Combine, Lanes, Number, lanes_of, read_bits, write_bits};
use crate::format::{Instruction, LANES, Op, Type};

impl Group<'_> {
    pub fn across_lanes(&self, wave: &mut Wave) {
        let Instruction { op, ty, .. } = self.plan.program.kernel.code[wave.current()];
        let [_, outputs, inputs] = self.operands(wave);
        let (active, registers) = (wave.control.active, &mut wave.registers[..]);
        let input = registers[inputs[0] as usize];
        registers[outputs[0] as usize] = match op {
            Op::WaveBallot => Lanes::splat(input.mask() & active),
            Op::WaveReadFirst => Lanes::splat(input.0[active.trailing_zeros() as usize % LANES]),
            Op::WaveReadLane => {
                Lanes(registers[inputs[1] as usize].0.map(|lane| input.0[lane as usize % LANES]))
            }
            Op::WavePrefixSum | Op::WavePrefixProduct => {
                let mut below = if op == Op::WavePrefixSum { 0 } else { one(ty) };
                for lane in lanes_of(active) {
                    let own = read_bits(registers, inputs, ty, lane);
                    write_bits(registers, outputs, lane, below);
                    below = combination(op).apply(ty, below, own);
                }
                return;
            }
            _ => {
                let values = lanes_of(active).map(|lane| read_bits(registers, inputs, ty, lane));
                let total = values.reduce(|a, b| combination(op).apply(ty, a, b)).unwrap_or(0);
                if let Some(&high) = outputs.get(1) {
                    registers[high as usize] = Lanes::splat((total >> 32) as u32);
                }
                Lanes::splat(total as u32)
            }
        };
    }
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
