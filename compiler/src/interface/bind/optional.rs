//! The checker refuses an `Optional` of a resource, but cannot see those that generics make.

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{Function, Module, Op, Term};

pub(crate) fn check_optionals(session: &mut Session, module: &Module) {
    let is_refused = |ty| {
        let Term::Struct(id, _) = module.terms[ty] else { return false };
        let symbol = module.structs[id].symbol;
        session.names[symbol.name].starts_with("Optional<")
            && session.sources.is_library(symbol.span)
            && module.holds_resource(ty)
    };
    let mut found = Vec::new();
    for (_, function) in module.functions.iter() {
        function.walk(Function::BODY, &mut |_, inst| {
            if matches!(inst.op, Op::Constant(_)) && is_refused(inst.ty) {
                found.push((inst.span, inst.ty));
            }
        });
    }
    found.retain(|&(span, _)| !session.sources.is_library(span));
    for (span, ty) in found {
        let ty = module.display(&session.names, ty);
        let message = format!("a `{ty}` cannot be `none`: a resource is never absent");
        session.report(Code::InvalidType, span, message);
    }
}
