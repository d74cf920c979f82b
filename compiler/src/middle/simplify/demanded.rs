//! Marks for unrolling the loops whose counters must become constants, as slangc does. A blur that
//! passes its counter as the offset of a sample is the usual case.
//!
//! This is a backward slice from each operand that must be a constant, with callees before callers.
//! A function that passes a parameter on to such an operand is always inlined.

use crate::base::{Map, Set};
use crate::ir::{
    Function, FunctionId, Inlining, Intrinsic, Module, Op, SampleOp, TextureOp, Unrolling, Value,
};

/// The place of the offset among the operands of a sample.
const OFFSET: usize = 3;

pub(super) fn unroll_for_constants(module: &mut Module, callees_first: &[FunctionId]) {
    let mut demanded_params: Map<FunctionId, Vec<usize>> = Map::default();
    for &id in callees_first {
        let function = &mut module.functions[id];
        let operands = demanded_operands(function, &demanded_params);
        let mut params = if operands.is_empty() { Vec::new() } else { slice(function, operands) };
        params.extend((0..function.params.len()).filter(|&at| function.params[at].is_constexpr));
        if !params.is_empty() {
            function.inlining = Inlining::Always;
            demanded_params.insert(id, params);
        }
    }
}

fn demanded_operands(function: &Function, params: &Map<FunctionId, Vec<usize>>) -> Vec<Value> {
    let mut operands = Vec::new();
    for inst in function.insts.values() {
        match inst.op {
            Op::Call(callee) if let Some(demanded) = params.get(&callee) => {
                operands.extend(demanded.iter().map(|&at| inst.args[at]));
            }
            // A gather can take any offset.
            Op::Intrinsic(Intrinsic::Texture(TextureOp::Sample(op)))
                if !matches!(op, SampleOp::Gather | SampleOp::GatherCompare) =>
            {
                operands.push(inst.args[OFFSET]);
            }
            _ => {}
        }
    }
    operands
}

/// Marks the loops that write a variable on which the values depend, and gives the parameters on which
/// they depend.
fn slice(function: &mut Function, mut pending: Vec<Value>) -> Vec<usize> {
    let (mut seen, mut params, mut has_variables) = (Set::default(), Vec::new(), false);
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let inst = &function.insts[value];
        match inst.op {
            Op::Param(at) => params.push(at as usize),
            Op::Variable(_) => {
                has_variables = true;
                for store in function.insts.values().filter(|inst| matches!(inst.op, Op::Store)) {
                    if function.base_of(store.args[0]) == value {
                        pending.extend_from_slice(&store.args);
                    }
                }
            }
            _ => pending.extend_from_slice(&inst.args),
        }
    }
    if !has_variables {
        return params;
    }
    for value in function.insts.handles() {
        let Op::Loop(body, Unrolling::None) = function.insts[value].op else { continue };
        let mut writes_one = false;
        function.walk(body, &mut |_, inst| {
            writes_one |=
                matches!(inst.op, Op::Store) && seen.contains(&function.base_of(inst.args[0]));
        });
        if writes_one {
            function.insts[value].op = Op::Loop(body, Unrolling::Preferred);
        }
    }
    params
}
