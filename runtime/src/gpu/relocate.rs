//! Moves a shader's push constants and resources to other bindings, by patching its code.
//!
//! The compiler gives push constants a type that is also valid for a uniform, so only the
//! declaration of the variable changes.

use super::spirv::{Instruction, OP_DECORATE, OP_TYPE_POINTER, OP_VARIABLE, instructions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub set: u32,
    pub binding: u32,
}

/// Where the compiler has put some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    PushConstants,
    Binding(Location),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub from: Origin,
    pub to: Location,
}

const STORAGE_CLASS_UNIFORM: u32 = 2;
pub(super) const STORAGE_CLASS_PUSH_CONSTANT: u32 = 9;
pub(super) const DECORATION_BINDING: u32 = 33;
pub(super) const DECORATION_SET: u32 = 34;

/// The module with all of the moves made at once, so that one may take the place of another.
pub(super) fn in_spirv(original: &[u32], moves: &[Move]) -> Vec<u32> {
    let target = |origin| moves.iter().find(|each| each.from == origin).map(|each| each.to);
    let mut patched = original.to_vec();

    let decorations = |wanted: u32| {
        instructions(original).filter_map(move |Instruction { opcode, operands }| {
            match original[operands.clone()] {
                [id, decoration, _] if (opcode, decoration) == (OP_DECORATE, wanted) => {
                    Some((id, operands.end - 1))
                }
                _ => None,
            }
        })
    };
    let sets = Vec::from_iter(decorations(DECORATION_SET));
    for (variable, binding_at) in decorations(DECORATION_BINDING) {
        let Some(&(_, set_at)) = sets.iter().find(|&&(id, _)| id == variable) else { continue };
        let location = Location { set: original[set_at], binding: original[binding_at] };
        if let Some(Location { set, binding }) = target(Origin::Binding(location)) {
            (patched[set_at], patched[binding_at]) = (set, binding);
        }
    }

    let Some(Location { set, binding }) = target(Origin::PushConstants) else { return patched };
    let mut added = Vec::new();
    for Instruction { opcode, operands } in instructions(original) {
        match (opcode, &mut patched[operands]) {
            (OP_TYPE_POINTER, [_, class @ STORAGE_CLASS_PUSH_CONSTANT, _]) => {
                *class = STORAGE_CLASS_UNIFORM;
            }
            (OP_VARIABLE, [_, id, class @ STORAGE_CLASS_PUSH_CONSTANT]) => {
                *class = STORAGE_CLASS_UNIFORM;
                let decorate = 4 << 16 | OP_DECORATE;
                added.extend([decorate, *id, DECORATION_SET, set]);
                added.extend([decorate, *id, DECORATION_BINDING, binding]);
            }
            _ => {}
        }
    }
    // If there are push constants, there is at least the decoration `Block`.
    if let Some(first) = instructions(original).find(|each| each.opcode == OP_DECORATE) {
        let at = first.operands.end;
        patched.splice(at..at, added);
    }
    patched
}

/// The same for WGSL. The compiler starts a line with each declaration, and none with a comment.
pub(super) fn in_wgsl(original: &str, moves: &[Move]) -> String {
    let place = |Location { set, binding }| format!("@group({set}) @binding({binding}) ");
    let replacements = Vec::from_iter(moves.iter().map(|each| match each.from {
        Origin::PushConstants => ("var<immediate>".to_owned(), place(each.to) + "var<uniform>"),
        Origin::Binding(location) => (place(location), place(each.to)),
    }));
    let mut patched = String::with_capacity(original.len());
    for line in original.split_inclusive('\n') {
        match replacements.iter().find(|(old, _)| line.starts_with(old)) {
            Some((old, new)) => patched.extend([new, &line[old.len()..]]),
            None => patched.push_str(line),
        }
    }
    patched
}
