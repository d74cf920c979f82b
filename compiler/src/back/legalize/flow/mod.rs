//! Reduces control flow to what WGSL has, and naga reads rightly from SPIR-V.
//!
//! Afterwards there is no `Block`, no result of a construct and no parameter of a loop. An `Exit`
//! leaves the innermost loop or switch, and a `Continue` names the innermost loop.

mod blocks;
mod flags;
mod variables;

use crate::base::Name;
use crate::ir::{
    AddressSpace, Builder, Function, FunctionId, Inst, Module, Op, Operands, RegionId, Ty, Value,
};

pub(super) fn restructure(module: &mut Module, id: FunctionId) {
    let function = module.functions[id].take_body();
    let mut flow = Flow { builder: Builder::new(module, function), variables: Vec::new() };
    variables::carry_in_variables(&mut flow);
    blocks::dissolve_blocks(&mut flow.builder);
    flags::shorten_jumps(&mut flow);
    let Flow { builder: Builder { mut function, .. }, variables } = flow;
    function.regions[Function::BODY].splice(..0, variables);
    module.functions[id] = function;
}

struct Flow<'m> {
    builder: Builder<'m>,
    /// They go to the top of the function, where they need not be set to zero again and again.
    variables: Vec<Value>,
}

impl Flow<'_> {
    fn variable(&mut self, ty: Ty) -> Value {
        let ty = self.builder.module.terms.pointer(ty, AddressSpace::Function);
        let inst = Inst {
            op: Op::Variable(Name::EMPTY),
            args: Operands::Empty,
            ty,
            span: self.builder.span,
        };
        *self.variables.push_mut(self.builder.function.insts.push(inst))
    }
}

/// Empties a region, and returns what it held. The region keeps room for about as much again.
fn take(builder: &mut Builder, region: RegionId) -> Vec<Value> {
    let values = &mut builder.function.regions[region];
    std::mem::replace(values, Vec::with_capacity(values.capacity()))
}
