//! Pointers to memory that has no device address: variables, and the contents of bound buffers.
//!
//! Such a pointer has no bits, so each use of it must come to stand beside the `&` that made it.

use crate::base::Set;
use crate::base::session::Session;
use crate::ir::{
    Function, FunctionId, Global, Inlining, Module, Op, Rewritten, Storage, Symbol, Term, Value,
    VulkanOp, rewrite,
};

pub(crate) fn prepare_pointees(session: &Session, module: &mut Module) {
    let mut has_logical_pointers = false;
    for id in module.functions.handles() {
        let (function, mut variables) = (&module.functions[id], Set::default());
        if !function.uses(|intrinsic| intrinsic == VulkanOp::AddressOf.into())
            || session.sources.is_library(function.symbol.span)
        {
            continue;
        }
        function.walk(Function::BODY, &mut |_, inst| {
            if inst.op.is(VulkanOp::AddressOf) {
                variables.extend(function.variable_of(inst.args[0]));
                // A place behind a pointer is the result of a call.
                has_logical_pointers |=
                    !matches!(function.insts[function.base_of(inst.args[0])].op, Op::Call(_));
            }
        });
        make_global(module, id, &variables);
    }
    if has_logical_pointers {
        inline_users_of_pointers(module);
    }
}

/// Simplification follows a local variable only through its own address. So one that a `Ptr` may
/// change becomes a global of its thread, which is sound since no function calls itself.
fn make_global(module: &mut Module, id: FunctionId, variables: &Set<Value>) {
    rewrite(module, id, |builder, value| {
        let (&Op::Variable(name), true) = (&builder.inst(value).op, variables.contains(&value))
        else {
            return Rewritten::Keep;
        };
        let (ty, symbol) =
            (builder.pointee(value), Symbol { name, mangled: name, span: builder.span });
        let global = builder.module.globals.push(Global::new(symbol, ty, Storage::Private));
        let (address, zero) = (builder.global(global), builder.zero(ty));
        builder.store(address, zero);
        Rewritten::Replace(address)
    });
}

fn inline_users_of_pointers(module: &mut Module) {
    for id in module.functions.handles() {
        let is_pointer =
            |term| matches!(term, Term::Struct(id, _) if module.structs[id].is_pointer());
        let function = &module.functions[id];
        let mut types = function.params.iter().map(|param| param.ty).chain([function.result]);
        if function.inlining == Inlining::Automatic
            && types.any(|ty| module.contains(ty, &is_pointer))
        {
            module.functions[id].inlining = Inlining::Always;
        }
    }
}
