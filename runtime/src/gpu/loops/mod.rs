//! Spares the loops that the compiler has proved finite the counter that wgpu gives to every loop.
//!
//! A driver may assume that an endless loop is never reached, and drop bounds checks on that ground.
//! So naga makes each loop end after 2⁶⁴ iterations, which can double the time of a short one. wgpu
//! turns that off only for a whole module, so the other loops get the same counter here.
//!
//! All of this relies on [code from our compiler](super::code::Code::is_from_compiler).

use std::collections::HashSet;

use inslang_types::FINITE_LOOP;

use super::spirv::{
    BOUND, HEADER_WORDS, Instruction, OP_LABEL, OP_LOOP_MERGE, OP_SELECTION_MERGE, OP_TYPE_INT,
    OP_TYPE_POINTER, OP_TYPE_VECTOR, OP_VARIABLE, append, instructions,
};

const OP_NAME: u32 = 5;
const OP_TYPE_BOOL: u32 = 20;
const OP_CONSTANT: u32 = 43;
const OP_CONSTANT_COMPOSITE: u32 = 44;
const OP_FUNCTION: u32 = 54;
const OP_LOAD: u32 = 61;
const OP_STORE: u32 = 62;
const OP_COMPOSITE_CONSTRUCT: u32 = 80;
const OP_COMPOSITE_EXTRACT: u32 = 81;
const OP_I_SUB: u32 = 130;
const OP_ALL: u32 = 155;
const OP_SELECT: u32 = 169;
const OP_I_EQUAL: u32 = 170;
const OP_BRANCH: u32 = 249;
const OP_BRANCH_CONDITIONAL: u32 = 250;
const STORAGE_CLASS_FUNCTION: u32 = 7;

/// Whether every loop of some WGSL is marked. Each starts a line, and is the only kind of loop.
pub(super) fn all_end_in_wgsl(wgsl: &str) -> bool {
    let mut comments = wgsl.lines().filter_map(|line| line.trim_start().strip_prefix("loop {"));
    comments.all(|comment| comment.strip_prefix(" // ") == Some(FINITE_LOOP))
}

/// The module with a counter in each loop that is not marked, so that all of its loops end.
///
/// It is `None` if no loop is marked, and so nothing is gained over wgpu's counters.
pub(super) fn bound_in_spirv(spirv: &[u32]) -> Option<Vec<u32>> {
    with_counters(spirv, u64::MAX)
}

fn with_counters(spirv: &[u32], iterations: u64) -> Option<Vec<u32>> {
    let all =
        instructions(spirv).map(|Instruction { opcode, operands }| (opcode, &spirv[operands]));
    let all = Vec::from_iter(all);
    let (head, functions) = all.split_at(all.iter().position(|each| each.0 == OP_FUNCTION)?);
    let finite = HashSet::<u32>::from_iter(head.iter().filter_map(marked_id));
    if finite.is_empty() {
        return None;
    }

    let mut patch = Patch { head, bound: spirv[BOUND], declarations: Vec::new(), code: Vec::new() };
    let (mut shared, mut label, mut variables_at, mut unbounded_merge) = (None, 0, None, None);
    for &(opcode, operands) in functions {
        // A header ends with its `OpLoopMerge` and a branch to the body.
        if let Some(merge) = unbounded_merge.take() {
            let (OP_BRANCH, &[body]) = (opcode, operands) else { return None };
            let shared = shared.get_or_insert_with(|| patch.declare_shared(iterations));
            let counter = patch.add_counter(shared, variables_at?);
            patch.count_down(shared, counter, body, merge);
            continue;
        }
        append(&mut patch.code, opcode, operands);
        match (opcode, operands) {
            (OP_FUNCTION, _) => variables_at = None,
            (OP_LABEL, &[id]) => {
                label = id;
                variables_at.get_or_insert(patch.code.len());
            }
            (OP_LOOP_MERGE, &[merge, ..]) if !finite.contains(&label) => {
                unbounded_merge = Some(merge);
            }
            _ => {}
        }
    }

    let mut patched = spirv[..HEADER_WORDS].to_vec();
    patched[BOUND] = patch.bound;
    for &(opcode, operands) in head {
        append(&mut patched, opcode, operands);
    }
    Some([patched, patch.declarations, patch.code].concat())
}

/// The id that an instruction gives the name of a finite loop's header.
fn marked_id(&(opcode, operands): &(u32, &[u32])) -> Option<u32> {
    let (OP_NAME, [id, name @ ..]) = (opcode, operands) else { return None };
    let name = name.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    if name.eq(FINITE_LOOP.bytes()) { Some(*id) } else { None }
}

/// The ids of the types and constants that all counters use.
struct Shared {
    bool: u32,
    bool2: u32,
    uint: u32,
    uint2: u32,
    pointer: u32,
    zero: u32,
    one: u32,
    zeros: u32,
    start: u32,
}

struct Patch<'a> {
    /// The instructions before the first function.
    head: &'a [(u32, &'a [u32])],
    bound: u32,
    /// What is added to those.
    declarations: Vec<u32>,
    /// The functions, as far as they have been copied.
    code: Vec<u32>,
}

impl Patch<'_> {
    fn id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    /// SPIR-V forbids declaring a scalar or a vector type twice.
    fn ty(&mut self, opcode: u32, operands: &[u32]) -> u32 {
        let is_same = |known: &&(u32, &[u32])| known.0 == opcode && known.1[1..] == *operands;
        if let Some((_, known)) = self.head.iter().find(is_same) {
            return known[0];
        }
        let id = self.id();
        append(&mut self.declarations, opcode, &[&[id], operands].concat());
        id
    }

    fn constant(&mut self, opcode: u32, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        append(&mut self.declarations, opcode, &[&[ty, id], operands].concat());
        id
    }

    fn value(&mut self, opcode: u32, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        append(&mut self.code, opcode, &[&[ty, id], operands].concat());
        id
    }

    fn declare_shared(&mut self, iterations: u64) -> Shared {
        let (bool, uint) = (self.ty(OP_TYPE_BOOL, &[]), self.ty(OP_TYPE_INT, &[32, 0]));
        let [bool2, uint2] = [bool, uint].map(|scalar| self.ty(OP_TYPE_VECTOR, &[scalar, 2]));
        let pointer = self.ty(OP_TYPE_POINTER, &[STORAGE_CLASS_FUNCTION, uint2]);
        let [zero, one, high, low] = [0, 1, (iterations >> 32) as u32, iterations as u32]
            .map(|number| self.constant(OP_CONSTANT, uint, &[number]));
        let [zeros, start] = [[zero, zero], [high, low]]
            .map(|parts| self.constant(OP_CONSTANT_COMPOSITE, uint2, &parts));
        Shared { bool, bool2, uint, uint2, pointer, zero, one, zeros, start }
    }

    /// Declares a variable at the start of the function's first block.
    fn add_counter(&mut self, shared: &Shared, at: usize) -> u32 {
        let id = self.id();
        let words =
            [5 << 16 | OP_VARIABLE, shared.pointer, id, STORAGE_CLASS_FUNCTION, shared.start];
        self.code.splice(at..at, words);
        id
    }

    /// Goes from a loop's header to its `body`, or to its `merge` block if the counter is zero.
    ///
    /// As in naga, the counter is a high and a low word. It counts down, since counting up hangs
    /// some of Intel's drivers.
    fn count_down(&mut self, shared: &Shared, counter: u32, body: u32, merge: u32) {
        let [test, leave] = [self.id(), self.id()];
        append(&mut self.code, OP_BRANCH, &[test]);
        append(&mut self.code, OP_LABEL, &[test]);
        let left = self.value(OP_LOAD, shared.uint2, &[counter]);
        let are_zero = self.value(OP_I_EQUAL, shared.bool2, &[left, shared.zeros]);
        let is_spent = self.value(OP_ALL, shared.bool, &[are_zero]);
        let borrows = self.value(OP_COMPOSITE_EXTRACT, shared.bool, &[are_zero, 1]);
        let borrow = self.value(OP_SELECT, shared.uint, &[borrows, shared.one, shared.zero]);
        let step = self.value(OP_COMPOSITE_CONSTRUCT, shared.uint2, &[borrow, shared.one]);
        let next = self.value(OP_I_SUB, shared.uint2, &[left, step]);
        append(&mut self.code, OP_STORE, &[counter, next]);
        append(&mut self.code, OP_SELECTION_MERGE, &[body, 0]);
        append(&mut self.code, OP_BRANCH_CONDITIONAL, &[is_spent, leave, body]);
        append(&mut self.code, OP_LABEL, &[leave]);
        append(&mut self.code, OP_BRANCH, &[merge]);
    }
}

#[cfg(test)]
mod tests;
