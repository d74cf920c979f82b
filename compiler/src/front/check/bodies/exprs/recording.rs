//! Notes what expressions mean, where the database has a record.

use super::{Meaning, access, pointers};
use crate::base::analysis::CURSOR;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::record::{Cursor, Sought, Typing};
use crate::front::check::{Call, ExprId, ExprKind, Kind, Ty};
use crate::front::syntax::ast::{self, ExprKind as Syntax};

/// Notes the type of an expression, and the constructor that it calls.
pub(super) fn note_meaning(cx: &mut BodyContext, syntax: &ast::Expr, meaning: &Meaning) {
    note_cursor(cx, syntax);
    let db = &mut *cx.db;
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

/// If the expression ends in the cursor, notes where its name would be looked up.
fn note_cursor(cx: &mut BodyContext, syntax: &ast::Expr) {
    let sought = match &syntax.kind {
        Syntax::Name(name) | Syntax::GlobalName(name) if cx.db.text(*name) == CURSOR => {
            Sought::InScope(cx.frame.visible_locals())
        }
        Syntax::Member(object, name) if cx.db.text(name.name) == CURSOR => {
            match cx.ordered_meaning(object) {
                Meaning::Value(value) => Sought::OfValue(types_with_members(cx, value)),
                Meaning::Type(ty) => Sought::OfType(cx.db.types.unordered(ty)),
                Meaning::Namespace(namespace) => Sought::InNamespace(namespace),
                Meaning::Generic(_) | Meaning::Functions(_) => return,
            }
        }
        _ => return,
    };
    if let Some(record) = &mut cx.db.record {
        record.cursor.get_or_insert(Cursor { scope: cx.db.scope.decl, sought });
    }
}

/// The types whose members a dot after the value reaches.
fn types_with_members(cx: &mut BodyContext, value: ExprId) -> Vec<Ty> {
    let value = access::look_through(cx, value);
    let mut types = vec![cx.ty(value)];
    if pointers::is_indirect(cx.db, cx.ty(value)) {
        let pointee = pointers::dereference(cx, value, cx.db.exprs[value].span);
        types.extend(types_with_members(cx, pointee));
    }
    types
}

/// The span of `B` in `A.B<C>`.
fn last_name(path: &ast::Expr) -> Span {
    match &path.kind {
        Syntax::Generic(generic, _) => last_name(generic),
        Syntax::Member(_, name) => name.span,
        _ => path.span,
    }
}
