//! Removes the instructions that the passes here leave unused.

use crate::base::Handle;
use crate::ir::{Function, IntrinsicClass, Op, RegionId};

pub(super) fn remove_unused(function: &mut Function) {
    let mut used = vec![false; function.insts.len()];
    sweep(function, Function::BODY, &mut used);
}

/// Goes backwards, so that every user of a value comes before it.
fn sweep(function: &mut Function, region: RegionId, used: &mut [bool]) {
    let mut values = std::mem::take(&mut function.regions[region]);
    let (mut next, mut first_kept) = (values.len(), values.len());
    while next > 0 {
        next -= 1;
        let value = values[next];
        let inst = &function.insts[value];
        if !used[value.index()] && !has_effect(&inst.op) {
            continue;
        }
        first_kept -= 1;
        values[first_kept] = value;
        for arg in &inst.args {
            used[arg.index()] = true;
        }
        if inst.op.is_construct() {
            for inner in inst.op.regions() {
                sweep(function, inner, used);
            }
        }
    }
    values.drain(..first_kept);
    function.regions[region] = values;
}

fn has_effect(op: &Op) -> bool {
    match op {
        Op::Store | Op::Call(_) => true,
        Op::Intrinsic(intrinsic) => intrinsic.class() == IntrinsicClass::Effect,
        _ => op.is_construct() || op.is_terminator(),
    }
}
