//! Notes what expressions mean, where the database has a record.

use super::Meaning;
use crate::base::source::Span;
use crate::front::check::record::Typing;
use crate::front::check::{Call, Database, ExprKind, Kind, Ty};
use crate::front::syntax::ast::{self, ExprKind as Syntax};

/// Notes the type of an expression, and the constructor that it calls.
pub(super) fn note_meaning(db: &mut Database, syntax: &ast::Expr, meaning: &Meaning) {
    let Some(record) = &mut db.record else { return };
    let typing = match *meaning {
        Meaning::Value(value) => Typing { ty: db.exprs[value].ty, is_type: false },
        Meaning::Type(ty) => Typing { ty, is_type: true },
        Meaning::Generic(_) | Meaning::Namespace(_) | Meaning::Functions(_) => return,
    };
    if !matches!(typing.ty, Ty::ERROR | Ty::LIST) {
        // The parts of a macro's expansion share a span, and the whole is noted last.
        record.typings.insert(syntax.span, typing);
    }
    if let (Syntax::Call(callee, _), &Meaning::Value(value)) = (&syntax.kind, meaning)
        && let ExprKind::Call(Call { callee: called, .. }) = db.exprs[value].kind
        && db.decls[called.decl].kind == Kind::Constructor
        // A call that converts nothing gives its argument, which may be a call too.
        && db.exprs[value].span == syntax.span
    {
        record.constructors.insert(last_name(callee), called.decl);
    }
}

/// The span of `B` in `A.B<C>`.
fn last_name(path: &ast::Expr) -> Span {
    match &path.kind {
        Syntax::Generic(generic, _) => last_name(generic),
        Syntax::Member(_, name) => name.span,
        _ => path.span,
    }
}
