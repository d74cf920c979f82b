//! The checker refuses an `Optional` of a resource, but cannot see those that generics make.

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{Function, Module, Op, StructTag};

pub(crate) fn check_optionals(session: &mut Session, module: &Module) {
    if module.structs.values().all(|declared| declared.tag != Some(StructTag::Optional)) {
        return;
    }
    let is_refused = |ty| module.has_tag(ty, StructTag::Optional) && module.holds_resource(ty);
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
