//! Questions about types: `is`, `as`, `sizeof`, `alignof` and `countof`.

use super::{Meaning, access, calls, convert, reference, written};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Constraint, Database, ExprId, ExprKind, LibraryItem, Operation, Ty, Type, decls, generics,
    names, types,
};
use crate::front::syntax::ast::{self, Measure};

impl BodyContext<'_, '_> {
    /// Checks code that runs only if `condition` holds, which may prove optional constraints.
    pub fn assuming<T>(
        &mut self,
        condition: Option<ExprId>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.db.scope.assumed.len();
        let mut pending = Vec::from_iter(condition);
        while let Some(condition) = pending.pop() {
            match self.db.exprs[condition].kind {
                ExprKind::Conditional(a, b, no)
                    if matches!(self.db.exprs[no].kind, ExprKind::Int(0)) =>
                {
                    pending.extend([a, b])
                }
                ExprKind::Term(term) => {
                    if let Type::Apply(Operation::Conforms, pair) = self.db.types[term] {
                        self.db
                            .scope
                            .assumed
                            .push((self.db.types[pair][0], self.db.types[pair][1]));
                    }
                }
                _ => {}
            }
        }
        let result = check(self);
        self.db.scope.assumed.truncate(before);
        result
    }
}

/// A type, or a value and its type.
pub(super) fn type_or_value(cx: &mut BodyContext, syntax: &ast::Expr) -> (Option<ExprId>, Ty) {
    match cx.meaning(syntax) {
        Meaning::Value(value) => (Some(value), cx.ty(value)),
        other => (None, written::expect_type(cx.db, other, syntax.span)),
    }
}

pub(super) fn type_test(
    cx: &mut BodyContext,
    subject: &ast::Expr,
    wanted: &ast::Expr,
    span: Span,
) -> ExprId {
    let ((value, ty), wanted) = (type_or_value(cx, subject), written::written_type(cx, wanted));
    let value = value.map(|value| access::look_through(cx, value));
    let ty = value.map_or(ty, |value| cx.ty(value));
    let operation = if wanted.is_interface(cx.db) && is_optional_bound(cx.db, ty, wanted) {
        Operation::Conforms
    } else if wanted.is_interface(cx.db) && generics::witness(cx.db, ty, wanted).is_some() {
        return cx.push(ExprKind::Int(1), Ty::BOOL, span);
    } else if check_comparable(cx.db, ty, wanted, span) {
        Operation::SameType
    } else {
        return cx.error_value(span);
    };
    let is_base = value.is_some_and(|value| convert::upcast(cx, value, wanted).is_some());
    let term =
        if is_base { cx.db.types.int(1) } else { types::apply(cx.db, operation, &[ty, wanted]) };
    let answer = reference::term_value(cx, term, Ty::BOOL, span);
    match value {
        Some(value) if cx.db.types.contents(ty).opened => {
            cx.push(ExprKind::Sequence(value, answer), Ty::BOOL, span)
        }
        _ => answer,
    }
}

pub(super) fn type_cast(
    cx: &mut BodyContext,
    value: &ast::Expr,
    wanted: &ast::Expr,
    span: Span,
) -> ExprId {
    let (value, wanted) = (cx.value(value), written::written_type(cx, wanted));
    let value = access::look_through(cx, value);
    let value = convert::upcast(cx, value, wanted).unwrap_or(value);
    if !check_comparable(cx.db, cx.ty(value), wanted, span) {
        return cx.error_value(span);
    }
    calls::call_library(cx, LibraryItem::As, &[wanted], &[value], span)
}

fn is_optional_bound(db: &mut Database, subject: Ty, interface: Ty) -> bool {
    let wanted = Constraint::Conforms { subject, interface, optional: true };
    db.decls
        .generic_levels(db.scope.decl)
        .into_iter()
        .any(|level| db.constraints(level).contains(&wanted))
}

fn check_comparable(db: &mut Database, ty: Ty, wanted: Ty, span: Span) -> bool {
    let is_known = |side| db.types.is_closed(side) && !side.is_abstract(db);
    let message = if ty == Ty::ERROR || wanted == Ty::ERROR {
        return false;
    } else if wanted.is_interface(db) {
        let (ty, wanted) = (ty.show(db), wanted.show(db));
        format!(
            "testing for the interface `{wanted}` needs the constraint `where optional {ty} : {wanted}`"
        )
    } else if is_known(ty) && is_known(wanted) && !derives_from(db, ty, wanted) {
        format!("a `{}` is never a `{}`", ty.show(db), wanted.show(db))
    } else {
        return true;
    };
    db.error(Code::InvalidOperands, span, message);
    false
}

fn derives_from(db: &mut Database, ty: Ty, base: Ty) -> bool {
    let Type::Named(named) = db.types[ty] else { return ty == base };
    ty == base || decls::base_struct(db, named).is_some_and(|next| derives_from(db, next, base))
}

pub(super) fn measure(
    cx: &mut BodyContext,
    measure: Measure,
    args: &[ast::Expr],
    span: Span,
) -> ExprId {
    let (subject, layout) = match (measure, args) {
        (_, [subject]) => (subject, None),
        (Measure::Size | Measure::Align, [subject, layout]) => (subject, Some(layout)),
        _ => {
            return cx.fail(
                Code::InvalidOperands,
                span,
                "expected a type or a value, and at most a layout",
            );
        }
    };
    let (_, ty) = type_or_value(cx, subject);
    let term = match (measure, cx.db.types[ty]) {
        (_, Type::Error) => Ty::ERROR,
        (Measure::Count, Type::Tuple(pack)) => types::apply(cx.db, Operation::CountOf, &[pack]),
        (Measure::Count, Type::Expand(_, pack)) => types::apply(cx.db, Operation::CountOf, &[pack]),
        (Measure::Count, _) if ty.is_pack(cx.db) => types::apply(cx.db, Operation::CountOf, &[ty]),
        (Measure::Count, _) => match cx.db.types.elements_of(ty) {
            Some((_, len)) if len != Ty::UNSIZED => len,
            _ => {
                return cx.fail(
                    Code::InvalidOperands,
                    span,
                    format!("`{}` has no fixed count", ty.show(cx.db)),
                );
            }
        },
        (_, Type::Void | Type::None | Type::List | Type::Function(..)) => {
            return cx.fail(
                Code::InvalidOperands,
                span,
                format!("`{}` has no size", ty.show(cx.db)),
            );
        }
        _ => {
            let layout = match layout {
                Some(layout) => written::written_type(cx, layout),
                None => names::library_type(cx.db, LibraryItem::ScalarLayout, &[]),
            };
            let interface = names::library_type(cx.db, LibraryItem::LayoutInterface, &[]);
            if layout != Ty::ERROR && generics::witness(cx.db, layout, interface).is_none() {
                return cx.fail(
                    Code::UnmetConstraint,
                    span,
                    format!("`{}` is not a layout", layout.show(cx.db)),
                );
            }
            types::apply(
                cx.db,
                if measure == Measure::Size { Operation::SizeOf } else { Operation::AlignOf },
                &[ty, layout],
            )
        }
    };
    reference::term_value(cx, term, Ty::INT, span)
}
