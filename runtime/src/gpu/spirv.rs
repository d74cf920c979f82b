//! The little of SPIR-V that the runtime reads and patches itself.

use std::ops::Range;

pub(super) const HEADER_WORDS: usize = 5;
/// The word of the header that is greater than every id.
pub(super) const BOUND: usize = 3;

pub(super) const OP_EXECUTION_MODE: u32 = 16;
pub(super) const OP_TYPE_INT: u32 = 21;
pub(super) const OP_TYPE_VECTOR: u32 = 23;
pub(super) const OP_TYPE_POINTER: u32 = 32;
pub(super) const OP_VARIABLE: u32 = 59;
pub(super) const OP_DECORATE: u32 = 71;
pub(super) const OP_LOOP_MERGE: u32 = 246;
pub(super) const OP_SELECTION_MERGE: u32 = 247;
pub(super) const OP_LABEL: u32 = 248;

pub(super) struct Instruction {
    pub opcode: u32,
    /// Where the words after the first lie within the module.
    pub operands: Range<usize>,
}

/// The instructions of a module that our compiler has written.
pub(super) fn instructions(spirv: &[u32]) -> impl Iterator<Item = Instruction> {
    let mut at = HEADER_WORDS;
    std::iter::from_fn(move || {
        let (first, start) = (*spirv.get(at)?, at + 1);
        at += (first as usize >> 16).max(1);
        Some(Instruction { opcode: first & 0xffff, operands: start..at })
    })
}

/// Adds an instruction to the end of some words.
pub(super) fn append(words: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | opcode);
    words.extend(operands);
}

/// Rewrites `OpExecutionMode %entry LocalSize x y z`, since naga takes only literal sizes.
pub(super) fn set_local_size(spirv: &mut [u32], size: [u32; 3]) {
    const LOCAL_SIZE: u32 = 17;
    let is_size = |Instruction { opcode, operands }: &Instruction| {
        *opcode == OP_EXECUTION_MODE && matches!(spirv[operands.clone()], [_, LOCAL_SIZE, _, _, _])
    };
    let found = instructions(spirv).find(is_size);
    if let Some(Instruction { operands, .. }) = found {
        spirv[operands][2..].copy_from_slice(&size);
    }
}
