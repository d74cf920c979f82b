//! Moves a stage's values into the immediates, behind those of another stage, by patching its SPIR-V.
//!
//! wgpu has one range of immediates for all stages, and setting it is far cheaper than a uniform.
//! The compiler gives each buffer a struct of its own, so that struct's offsets can change.

use std::collections::HashMap;

use super::relocate::{DECORATION_BINDING, DECORATION_SET, Origin, STORAGE_CLASS_PUSH_CONSTANT};
use super::spirv::{
    BOUND, Instruction, OP_DECORATE, OP_TYPE_INT, OP_TYPE_POINTER, OP_TYPE_VECTOR, OP_VARIABLE,
    append, instructions,
};

const OP_TYPE_FLOAT: u32 = 22;
const OP_TYPE_MATRIX: u32 = 24;
const OP_TYPE_STRUCT: u32 = 30;
const OP_ACCESS_CHAIN: u32 = 65;
const OP_MEMBER_DECORATE: u32 = 72;
const DECORATION_OFFSET: u32 = 35;

/// The module with a value at this offset in its push constants. It is `None` if the value holds
/// more than scalars, vectors and matrices of 32 bits, which not every device has there.
pub(super) fn to_immediates(original: &[u32], origin: Origin, offset: u32) -> Option<Vec<u32>> {
    let all = instructions(original)
        .map(|Instruction { opcode, operands }| (opcode, &original[operands]));
    let all = Vec::from_iter(all);
    let Some((pointer, variable)) = find_variable(&all, origin) else {
        return Some(original.to_vec());
    };
    let pointee = |pointer| {
        all.iter().find_map(|instruction| match *instruction {
            (OP_TYPE_POINTER, &[id, _, pointee]) if id == pointer => Some(pointee),
            _ => None,
        })
    };
    let block = pointee(pointer)?;
    if !is_plain(&all, block) {
        return None;
    }

    // Other uniforms share the types of its pointers, so those get twins.
    let (mut pointers, mut twins, mut bound) = (vec![variable], HashMap::new(), original[BOUND]);
    let mut declarations = Vec::new();
    let mut twin = |ty: u32| {
        let pointee = pointee(ty)?;
        Some(*twins.entry(ty).or_insert_with(|| {
            let id = bound;
            bound += 1;
            declarations.extend([
                4 << 16 | OP_TYPE_POINTER,
                id,
                STORAGE_CLASS_PUSH_CONSTANT,
                pointee,
            ]);
            id
        }))
    };
    let (mut patched, mut declared_at) = (original[..BOUND + 2].to_vec(), 0);
    for &(opcode, operands) in &all {
        let mut operands = operands.to_vec();
        match (opcode, &mut operands[..]) {
            (OP_DECORATE, [id, DECORATION_SET | DECORATION_BINDING, _]) if *id == variable => {
                continue;
            }
            (OP_MEMBER_DECORATE, [id, _, DECORATION_OFFSET, at]) if *id == block => *at += offset,
            (OP_VARIABLE, [ty, id, class]) if *id == variable => {
                (*ty, *class, declared_at) =
                    (twin(*ty)?, STORAGE_CLASS_PUSH_CONSTANT, patched.len());
            }
            (OP_ACCESS_CHAIN, [ty, id, base, ..]) if pointers.contains(base) => {
                pointers.push(*id);
                *ty = twin(*ty)?;
            }
            _ => {}
        }
        append(&mut patched, opcode, &operands);
    }
    patched[BOUND] = bound;
    patched.splice(declared_at..declared_at, declarations);
    Some(patched)
}

/// The type and the id of the variable that holds these values, if the code reads them.
fn find_variable(all: &[(u32, &[u32])], origin: Origin) -> Option<(u32, u32)> {
    let has = |id, decoration, value| all.contains(&(OP_DECORATE, &[id, decoration, value]));
    all.iter().find_map(|instruction| {
        let (OP_VARIABLE, &[ty, id, class]) = *instruction else { return None };
        let is_wanted = match origin {
            Origin::PushConstants => class == STORAGE_CLASS_PUSH_CONSTANT,
            Origin::Binding(at) => {
                has(id, DECORATION_SET, at.set) && has(id, DECORATION_BINDING, at.binding)
            }
        };
        if is_wanted { Some((ty, id)) } else { None }
    })
}

fn is_plain(all: &[(u32, &[u32])], ty: u32) -> bool {
    all.iter().any(|instruction| match *instruction {
        (OP_TYPE_INT | OP_TYPE_FLOAT, &[id, 32, ..]) => id == ty,
        (OP_TYPE_VECTOR | OP_TYPE_MATRIX, &[id, part, _]) => id == ty && is_plain(all, part),
        (OP_TYPE_STRUCT, &[id, ref members @ ..]) => {
            id == ty && members.iter().all(|&member| is_plain(all, member))
        }
        _ => false,
    })
}
