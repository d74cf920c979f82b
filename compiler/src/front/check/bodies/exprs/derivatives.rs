//! `fwd_diff(f)`, `bwd_diff(f)` and `no_diff x` in expressions.

use super::{Meaning, Object, Overloads, describe};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::names::{self, Found};
use crate::front::check::{Call, DeclRef, ExprId, ExprKind, LibraryItem, Ty, differential};
use crate::front::syntax::ast;
use crate::ir::Mode as Direction;

pub(super) fn derivative_meaning(
    cx: &mut BodyContext,
    function: &ast::Expr,
    is_backward: bool,
) -> Meaning {
    match functions_named(cx, function) {
        Some(overloads) => derivatives_of(cx, overloads, is_backward, function.span),
        None => Meaning::Value(cx.error_value(function.span)),
    }
}

pub(super) fn derivatives_of(
    cx: &mut BodyContext,
    mut overloads: Overloads,
    is_backward: bool,
    span: Span,
) -> Meaning {
    let first = overloads.candidates[0].decl;
    overloads.candidates.retain(|found| {
        let directions = differential::directions(cx.db, found.decl);
        cx.db.signature(found.decl).throws.is_none()
            && if is_backward { directions.backward } else { directions.forward }
    });
    if overloads.candidates.is_empty() {
        let (name, place) = (cx.db.name(first).to_owned(), cx.db.decls[first].span);
        let has_other_direction = differential::directions(cx.db, first).any();
        let message = if cx.db.signature(first).throws.is_some() {
            format!("`{name}` throws, so it cannot be differentiated")
        } else if !has_other_direction {
            format!("`{name}` is not differentiable")
        } else if is_backward {
            format!("`{name}` is only differentiable forward")
        } else {
            format!("`{name}` is only differentiable in reverse")
        };
        cx.db
            .error(Code::NotDifferentiable, span, message)
            .related(place, "mark it `[Differentiable]`");
        return Meaning::Value(cx.error_value(span));
    }
    // Which parameters a derivative has depends on the types of the original.
    if overloads.candidates.iter().any(|found| {
        let signature = cx.db.signature(found.decl);
        signature.result == Ty::ERROR || signature.params.iter().any(|param| param.ty == Ty::ERROR)
    }) {
        return Meaning::Value(cx.error_value(span));
    }
    let direction = if is_backward { Direction::Reverse } else { Direction::Forward };
    let is_this_explicit = matches!(overloads.object, Object::Type);
    for found in &mut overloads.candidates {
        let original = differential::for_floats(cx.db, found.decl);
        *found = Found {
            decl: differential::derivative_of(cx.db, original, direction, is_this_explicit),
            ..*found
        };
    }
    Meaning::Functions(overloads)
}

pub fn functions_named(cx: &mut BodyContext, syntax: &ast::Expr) -> Option<Overloads> {
    match cx.meaning(syntax) {
        Meaning::Functions(overloads) => return Some(overloads),
        Meaning::Value(value) if cx.ty(value) == Ty::ERROR => {}
        other => {
            let message = format!("expected a function, found {}", describe(cx.db, &other));
            cx.db.error(Code::WrongKindOfName, syntax.span, message);
        }
    }
    None
}

/// `no_diff value`
pub(super) fn without_derivative(cx: &mut BodyContext, value: ExprId) -> ExprId {
    let (ty, span) = (cx.ty(value), cx.db.exprs[value].span);
    differential::excuse(cx.db, value);
    if matches!(ty, Ty::ERROR | Ty::VOID | Ty::LIST | Ty::NONE)
        || differential::is_differentiable_call(cx.db, value)
    {
        return value;
    }
    let callee = DeclRef {
        decl: names::library_decl(cx.db, LibraryItem::Detach),
        args: cx.db.types.list(&[ty]),
    };
    let call = Call { callee, args: [value].into(), is_default: false, handler: None };
    cx.push(ExprKind::Call(call), ty, span)
}
