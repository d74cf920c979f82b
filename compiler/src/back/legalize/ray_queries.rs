//! Gives each `TraceRayInline` a variable of its own, since targets cannot copy or choose a query.
//!
//! Until then a query is a number, which simplification carries like any other. Every function that
//! takes one has been inlined.

use super::resolve::switch;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{
    Builder, Function, Intrinsic, Module, Op, RayOp, Resource, Rewritten, StructId, StructTag,
    Term, Ty, Value, rewrite,
};

/// The elements of an array could be started by one call in a loop, and would share its variable.
pub(crate) fn refuse_arrays_of_queries(session: &mut Session, module: &Module) {
    let is_query = |id: StructId| module.structs[id].tag == Some(StructTag::RayQuery);
    if !module.structs.handles().any(is_query) {
        return;
    }
    let is_query = |term| matches!(term, Term::Struct(id, _) if is_query(id));
    let is_array =
        |term| matches!(term, Term::Array(element, _) if module.contains(element, &is_query));
    let holds_array = |ty| module.contains(module.terms.pointee(ty).unwrap_or(ty), &is_array);
    let mut insts = module.functions.iter().flat_map(|(_, function)| function.insts.iter());
    if let Some(span) = insts.find(|(_, inst)| holds_array(inst.ty)).map(|(_, inst)| inst.span) {
        let message = "an array cannot hold a `RayQuery`; give each its own variable";
        session.report(Code::Unsupported, span, message);
    }
}

pub(super) fn allocate_queries(session: &mut Session, module: &mut Module) {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if !function.uses(Intrinsic::is_ray_query) {
            continue;
        }
        let mut starts = function.values_in(Function::BODY);
        starts.retain(|&value| function.insts[value].op.is(RayOp::Start));
        let (name, ty) = (
            session.names.intern("query"),
            module.terms.intern(Term::Resource(Resource::RayQuery)),
        );
        let mut variables = None;
        rewrite(module, id, |builder, value| {
            // They come before the first instruction.
            let variables: &Vec<_> = variables
                .get_or_insert_with(|| starts.iter().map(|_| builder.variable(name, ty)).collect());
            if !matches!(builder.inst(value).op, Op::Intrinsic(Intrinsic::Ray(_))) {
                return Rewritten::Keep;
            }
            Rewritten::Replace(match starts.iter().position(|&start| start == value) {
                Some(index) => {
                    let mut args = builder.inst(value).args.to_vec();
                    args.insert(1, variables[index]);
                    builder.intrinsic(RayOp::Initialize, &args, Ty::VOID);
                    builder.uint(index as u32 + 1)
                }
                None => on_variable(session, builder, value, variables),
            })
        });
    }
}

/// Repeats an operation on a query for each variable that its number may name. They count from 1.
fn on_variable(
    session: &mut Session,
    builder: &mut Builder,
    value: Value,
    variables: &[Value],
) -> Value {
    let inst = builder.inst(value).clone();
    let known = builder
        .function
        .constant(inst.args[0])
        .and_then(|constant| builder.module.terms.as_integer(constant));
    let mut numbers: Vec<_> = (1..=variables.len() as u32).collect();
    numbers.retain(|&number| known.is_none_or(|known| known == i64::from(number)));
    if numbers.is_empty() {
        let message = "this uses a `RayQuery` before `TraceRayInline` has started it";
        session.report_once(Code::UnsetResource, inst.span, message.to_owned());
        return builder.zero(inst.ty);
    }
    switch(builder, inst.args[0], &numbers, inst.ty, &|builder, number| {
        let args = [&[variables[number as usize - 1]], &inst.args[1..]].concat();
        builder.emit(inst.op.clone(), &args, inst.ty)
    })
}
