//! Passes the results of constructs and the parameters of loops in variables.
//!
//! Naga would do the same with a phi, but its HLSL may then read the variable too late.

use super::{Flow, take};
use crate::base::Map;
use crate::ir::{Function, Op, Operands, RegionId, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Carried {
    Result(Value, u32),
    Param(Value, u32),
}

pub(super) fn carry_in_variables(flow: &mut Flow) {
    let mut variables = Map::default();
    for value in flow.builder.function.values_in(Function::BODY) {
        let carried = match flow.builder.inst(value).op {
            Op::Result(construct, index) => Carried::Result(construct, index),
            Op::LoopParam(construct, index) => Carried::Param(construct, index),
            _ => continue,
        };
        let variable =
            *variables.entry(carried).or_insert_with(|| flow.variable(flow.builder.ty(value)));
        let inst = &mut flow.builder.function.insts[value];
        (inst.op, inst.args) = (Op::Load, Operands::One([variable]));
    }
    store_arguments(flow, Function::BODY, &variables);
}

fn store_arguments(flow: &mut Flow, region: RegionId, variables: &Map<Carried, Value>) {
    for value in take(&mut flow.builder, region) {
        let builder = &mut flow.builder;
        let inst = &mut builder.function.insts[value];
        let is_construct = inst.op.is_construct();
        let carrier = match inst.op {
            Op::Exit(construct) => Some((construct, Carried::Result as fn(Value, u32) -> Carried)),
            Op::Continue(construct) => Some((construct, Carried::Param as _)),
            Op::Loop(..) => Some((value, Carried::Param as _)),
            _ => None,
        };
        if let Some((construct, carried)) = carrier {
            (builder.region, builder.span) = (region, inst.span);
            for (arg, index) in std::mem::take(&mut inst.args).into_iter().zip(0..) {
                if let Some(&variable) = variables.get(&carried(construct, index)) {
                    builder.store(variable, arg);
                }
            }
        }
        builder.function.regions[region].push(value);
        if is_construct {
            for inner in builder.inst(value).op.regions() {
                store_arguments(flow, inner, variables);
            }
        }
    }
}
