//! Which arguments of a function must stay constants when its calls share one copy of it.
//!
//! It is a backward slice, from the operands that need a constant and from the conditions of
//! branches, to the parameters.

use super::Program;
use crate::base::{BinaryOp, Map, Set};
use crate::ir::{
    Function, FunctionId, Inst, Intrinsic, IntrinsicClass, Module, Op, SampleOp, StaticOp,
    TextureOp, Unrolling, Value,
};

/// Which constants in an argument go into the copy. Each keeps all that the one before it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Keep {
    Nothing,
    /// Bools and integers, which may switch off code that the stage or the bindings cannot serve.
    Modes,
    All,
}

#[derive(Clone)]
pub(super) struct Needs {
    /// There is one for each parameter.
    pub params: Vec<Keep>,
    /// It has code that is an error unless it folds away, so every condition matters.
    is_fragile: bool,
}

pub(super) fn needs_of<'a>(
    known: &'a mut Map<FunctionId, Needs>,
    module: &Module,
    program: &Program,
    id: FunctionId,
) -> &'a Needs {
    if !known.contains_key(&id) {
        let needs = find(known, module, program, id);
        known.insert(id, needs);
    }
    &known[&id]
}

fn find(
    known: &mut Map<FunctionId, Needs>,
    module: &Module,
    program: &Program,
    id: FunctionId,
) -> Needs {
    let function = &program.bodies[id];
    let is_library = program.summary(id).is_some_and(|summary| summary.is_library);
    let (mut wanted, mut conditions, mut is_fragile) = (Vec::new(), Vec::new(), false);
    // By variable or construct: what it is given.
    let mut sources = Map::<Value, Vec<Value>>::default();
    function.walk(Function::BODY, &mut |_, inst| match inst.op {
        Op::If(..) | Op::Switch(_) => conditions.push(inst.args[0]),
        Op::Loop(_, Unrolling::Forced(_)) | Op::Intrinsic(Intrinsic::Requires(_)) => {
            is_fragile = true
        }
        Op::Store => sources.entry(function.base_of(inst.args[0])).or_default().extend(&inst.args),
        Op::Exit(label) | Op::Continue(label) => {
            sources.entry(label).or_default().extend(&inst.args)
        }
        Op::Intrinsic(Intrinsic::Static(StaticOp::Assert)) => {
            is_fragile |= !is_library;
            wanted.push((inst.args[0], Keep::All));
        }
        Op::Intrinsic(Intrinsic::Texture(TextureOp::Sample(op))) => {
            wanted.push((inst.args[3], Keep::All));
            if let SampleOp::CompareLevel | SampleOp::Gather = op {
                wanted.push((inst.args[inst.args.len() - 1], Keep::All));
            }
        }
        Op::Call(callee) => {
            let needs = needs_of(known, module, program, callee);
            is_fragile |= needs.is_fragile;
            for (&arg, &keep) in inst.args.iter().zip(&needs.params) {
                wanted.push((arg, keep));
                if module.terms.pointee(function.insts[arg].ty).is_some() {
                    sources.entry(function.base_of(arg)).or_default().extend(&inst.args);
                }
            }
        }
        _ => {}
    });
    let for_conditions = if is_fragile { Keep::All } else { Keep::Modes };
    wanted.extend(conditions.into_iter().map(|condition| (condition, for_conditions)));

    let declared = function
        .params
        .iter()
        .map(|param| if param.is_constexpr { Keep::All } else { Keep::Nothing });
    let (mut params, mut seen) = (Vec::from_iter(declared), Set::default());
    while let Some((value, keep)) = wanted.pop() {
        let inst = &function.insts[value];
        if !seen.insert((value, keep)) || ends_slice(inst, keep) {
            continue;
        }
        match inst.op {
            Op::Param(index) => params[index as usize] = keep.max(params[index as usize]),
            Op::Result(construct, _) | Op::LoopParam(construct, _) => {
                wanted.push((construct, keep))
            }
            _ => {}
        }
        let operands = inst.args.iter().chain(sources.get(&value).into_iter().flatten());
        wanted.extend(operands.map(|&operand| (operand, keep)));
    }
    Needs { params, is_fragile }
}

/// Whether the instruction's operands can stay unknown.
fn ends_slice(inst: &Inst, keep: Keep) -> bool {
    match inst.op {
        Op::Contents => true,
        Op::Intrinsic(intrinsic) if intrinsic.class() == IntrinsicClass::Observing => true,
        // What is compared by its order is a count or an index, and no mode.
        Op::Binary(
            BinaryOp::Less | BinaryOp::LessEqual | BinaryOp::Greater | BinaryOp::GreaterEqual,
        ) => keep != Keep::All,
        _ => keep == Keep::Nothing,
    }
}
