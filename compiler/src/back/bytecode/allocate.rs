//! Finishes a function: drops what nothing reads, and lets temporaries share registers.
//!
//! This is Poletto and Sarkar's linear scan. An instruction may write all lanes of a register, so a
//! temporary must hold its own for as long as any lane needs it. Within an iteration a wave only
//! moves forwards, so that is from its first mention to its last, and through all of each loop that
//! has just one of the two.

use std::ops::Range;

use inslang_vm::format::{Kernel, Op, Type};

use super::{PRESET, Register, SIGNATURE};

pub(super) type Label = u32;
const NONE: u32 = u32::MAX;

/// A function whose jumps name labels.
#[derive(Default)]
pub(super) struct Draft {
    pub code: Kernel,
    temporaries: u32,
    /// By label, an index into the code.
    labels: Vec<u32>,
}

fn is_jump(op: Op) -> bool {
    matches!(op, Op::Jump | Op::JumpIf | Op::JumpUnless)
}

impl Draft {
    #[inline(always)]
    pub fn temporary(&mut self) -> Register {
        self.temporaries += 1;
        self.temporaries - 1
    }

    pub fn temporaries(&mut self, count: u32) -> Vec<Register> {
        self.temporaries += count;
        (self.temporaries - count..self.temporaries).collect()
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(NONE);
        self.labels.len() as u32 - 1
    }

    /// Puts a label before the next instruction.
    pub fn mark(&mut self, label: Label) {
        self.labels[label as usize] = self.code.code.len() as u32;
    }

    /// Adds the function to a kernel, with temporaries from `first` on. Returns the next free one.
    pub fn append_to(mut self, kernel: &mut Kernel, first: Register) -> Register {
        let start = kernel.code.len();
        kernel.functions.push(start as u32);
        let (is_needed, reads) = self.find_needed();
        let mut positions = Vec::with_capacity(is_needed.len());
        for (instruction, &is_needed) in self.code.code.iter().zip(&is_needed) {
            positions.push(kernel.code.len() as u32);
            if is_needed {
                let operands = self.code.operands_of(instruction);
                match instruction.op {
                    Op::Load => load_used(kernel, instruction.place, operands, &reads),
                    op => kernel.push(op, instruction.ty, instruction.place, operands),
                }
            }
        }
        for target in self.labels.iter_mut().filter(|target| **target != NONE) {
            *target = positions[*target as usize];
        }
        let mut loops = Vec::new();
        for at in start..kernel.code.len() {
            if is_jump(kernel.code[at].op) {
                let target = &mut kernel.operands[kernel.code[at].start as usize];
                *target = self.labels[*target as usize];
                if *target as usize <= at {
                    loops.push(*target - start as u32..(at - start) as u32);
                }
            }
        }
        let lives = lives(kernel, start, self.temporaries, &loops);
        share_registers(kernel, start, &lives, first)
    }

    /// Whether each instruction is needed, and how often those that are read each temporary.
    fn find_needed(&self) -> (Vec<bool>, Vec<u32>) {
        let code = &self.code.code;
        let mut reads = vec![0; self.temporaries as usize];
        let count = |reads: &mut [u32], inputs: &[Register], change: i32| {
            for &input in inputs {
                if input < SIGNATURE {
                    reads[input as usize] = reads[input as usize].wrapping_add_signed(change);
                }
            }
        };
        for instruction in code.iter() {
            let [_, _, inputs] = self.code.operands_of(instruction);
            count(&mut reads, inputs, 1);
        }

        let (mut is_needed, mut next_needed) = (vec![true; code.len()], code.len());
        for at in (0..code.len()).rev() {
            let (op, [literals, outputs, inputs]) = (code[at].op, self.code.operands_of(&code[at]));
            let is_idle = if is_jump(op) {
                (at + 1..=next_needed).contains(&(self.labels[literals[0] as usize] as usize))
            } else {
                !outputs.is_empty()
                    && !op.is_atomic()
                    && outputs
                        .iter()
                        .all(|&output| output < SIGNATURE && reads[output as usize] == 0)
            };
            if is_idle {
                is_needed[at] = false;
                count(&mut reads, inputs, -1);
            } else {
                next_needed = at;
            }
        }
        (is_needed, reads)
    }
}

/// Loads only the words that are read. Checked mode then has no cause to object to the others.
fn load_used(
    kernel: &mut Kernel,
    place: u32,
    [literals, outputs, inputs]: [&[u32]; 3],
    reads: &[u32],
) {
    let is_read = |register: &Register| reads[*register as usize] > 0;
    let mut offset = literals[1];
    for run in outputs.chunk_by(|a, b| is_read(a) == is_read(b)) {
        if is_read(&run[0]) {
            let operands = [&[literals[0], offset], run, inputs];
            kernel.push(Op::Load, Type::U32, place, operands);
        }
        offset = offset.wrapping_add(4 * run.len() as u32);
    }
}

/// The indices of an instruction's outputs and inputs among the kernel's operands.
#[inline(always)]
fn registers_of(kernel: &Kernel, at: usize) -> Range<usize> {
    let instruction = &kernel.code[at];
    let first = instruction.start + instruction.literals;
    first as usize..(first + instruction.outputs + instruction.inputs) as usize
}

/// For each temporary, the first and the last instruction that need it, counted from `start`.
/// `loops` have their last instruction as their end, and inner ones come first.
fn lives(kernel: &Kernel, start: usize, temporaries: u32, loops: &[Range<u32>]) -> Vec<[u32; 2]> {
    let len = kernel.code.len() - start;
    let mut lives = vec![[NONE; 2]; temporaries as usize];
    for at in 0..len {
        for &register in &kernel.operands[registers_of(kernel, start + at)] {
            if register < SIGNATURE {
                let life = &mut lives[register as usize];
                *life = [if life[0] == NONE { at as u32 } else { life[0] }, at as u32];
            }
        }
    }
    if loops.is_empty() {
        return lives;
    }
    let (mut innermost, mut parents) = (vec![NONE; len], vec![NONE; loops.len()]);
    for (index, range) in loops.iter().enumerate().rev() {
        parents[index] = innermost[range.end as usize];
        innermost[range.start as usize..=range.end as usize].fill(index as u32);
    }
    for life in lives.iter_mut().filter(|life| life[0] != NONE) {
        let [first, last] = *life;
        let mut around = innermost[last as usize];
        while around != NONE && loops[around as usize].start > first {
            (life[1], around) = (loops[around as usize].end, parents[around as usize]);
        }
        around = innermost[first as usize];
        while around != NONE && loops[around as usize].end < last {
            (life[0], around) = (loops[around as usize].start, parents[around as usize]);
        }
    }
    lives
}

/// An output never gets the register of an input, so an instruction may write before it has read.
fn share_registers(
    kernel: &mut Kernel,
    start: usize,
    lives: &[[u32; 2]],
    mut next: Register,
) -> Register {
    let len = kernel.code.len() - start;
    // For the start and the end of lives: the first temporary at each instruction, and each one's next.
    let mut heads = vec![[NONE; 2]; len];
    let mut links = vec![[NONE; 2]; lives.len()];
    for (temporary, life) in lives.iter().enumerate().filter(|(_, life)| life[0] != NONE) {
        for side in [0, 1] {
            let head = &mut heads[life[side] as usize][side];
            links[temporary][side] = std::mem::replace(head, temporary as u32);
        }
    }
    let (mut assigned, mut free) = (vec![NONE; lives.len()], Vec::new());
    for (at, &[mut born, mut dying]) in heads.iter().enumerate() {
        while born != NONE {
            assigned[born as usize] = free.pop().unwrap_or_else(|| {
                next += 1;
                next - 1
            });
            born = links[born as usize][0];
        }
        let registers = registers_of(kernel, start + at);
        for register in &mut kernel.operands[registers] {
            if *register < SIGNATURE {
                *register = assigned[*register as usize];
            }
        }
        while dying != NONE {
            free.push(assigned[dying as usize]);
            dying = links[dying as usize][1];
        }
    }
    next
}

/// Numbers all registers of a kernel in one sequence.
pub(super) fn join_classes(kernel: &mut Kernel, signatures: u32, temporaries: u32) {
    let presets = kernel.presets.len() as u32;
    kernel.registers = presets + signatures + temporaries;
    for at in 0..kernel.code.len() {
        let registers = registers_of(kernel, at);
        for register in &mut kernel.operands[registers] {
            *register = match *register {
                PRESET.. => *register - PRESET,
                SIGNATURE.. => *register - SIGNATURE + presets,
                _ => *register + presets + signatures,
            };
        }
    }
}
