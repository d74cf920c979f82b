//! Questions about types: `is`, `as`, `sizeof`, `alignof` and `countof`.

use super::Meaning;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Checker, Constraint, ExprId, ExprKind, LibraryItem, Operation, Ty, Type,
};
use crate::front::syntax::ast::{self, Measure};

impl Checker<'_> {
    /// A type, or a value and its type.
    pub(super) fn subject(&mut self, syntax: &ast::Expr) -> (Option<ExprId>, Ty) {
        match self.meaning(syntax) {
            Meaning::Value(value) => (Some(value), self.ty(value)),
            other => (None, self.expect_type(other, syntax.span)),
        }
    }

    pub(super) fn type_test(
        &mut self,
        subject: &ast::Expr,
        wanted: &ast::Expr,
        span: Span,
    ) -> ExprId {
        let ((value, ty), wanted) = (self.subject(subject), self.written_type(wanted));
        let value = value.map(|it| self.look_through(it));
        let ty = value.map_or(ty, |it| self.ty(it));
        let operation = if self.is_interface(wanted) && self.is_optional_bound(ty, wanted) {
            Operation::Conforms
        } else if self.is_interface(wanted) && self.witness(ty, wanted).is_some() {
            return self.push(ExprKind::Int(1), Ty::BOOL, span);
        } else if self.check_comparable(ty, wanted, span) {
            Operation::SameType
        } else {
            return self.error_value(span);
        };
        let is_base = value.is_some_and(|it| self.upcast(it, wanted).is_some());
        let term = if is_base { self.types.int(1) } else { self.apply(operation, &[ty, wanted]) };
        let answer = self.term_value(term, Ty::BOOL, span);
        match value {
            Some(value) if self.types.contents(ty).opened => {
                self.push(ExprKind::Sequence(value, answer), Ty::BOOL, span)
            }
            _ => answer,
        }
    }

    pub(super) fn type_cast(
        &mut self,
        value: &ast::Expr,
        wanted: &ast::Expr,
        span: Span,
    ) -> ExprId {
        let (value, wanted) = (self.value(value), self.written_type(wanted));
        let value = self.look_through(value);
        let value = self.upcast(value, wanted).unwrap_or(value);
        if !self.check_comparable(self.ty(value), wanted, span) {
            return self.error_value(span);
        }
        self.call_library(LibraryItem::As, &[wanted], &[value], span)
    }

    fn is_optional_bound(&mut self, subject: Ty, interface: Ty) -> bool {
        let wanted = Constraint::Conforms { subject, interface, optional: true };
        self.generic_levels(self.cx.scope)
            .into_iter()
            .any(|level| self.constraints(level).contains(&wanted))
    }

    fn check_comparable(&mut self, ty: Ty, wanted: Ty, span: Span) -> bool {
        let is_known = |it| self.types.is_closed(it) && !self.is_abstract(it);
        let message = if ty == Ty::ERROR || wanted == Ty::ERROR {
            return false;
        } else if self.is_interface(wanted) {
            let (ty, wanted) = (self.show(ty), self.show(wanted));
            format!(
                "testing for the interface `{wanted}` needs the constraint `where optional {ty} : {wanted}`"
            )
        } else if is_known(ty) && is_known(wanted) && !self.derives_from(ty, wanted) {
            format!("a `{}` is never a `{}`", self.show(ty), self.show(wanted))
        } else {
            return true;
        };
        self.error(Code::InvalidOperands, span, message);
        false
    }

    fn derives_from(&mut self, ty: Ty, base: Ty) -> bool {
        let Type::Named(it) = self.types[ty] else { return ty == base };
        ty == base || self.base_struct(it).is_some_and(|next| self.derives_from(next, base))
    }

    /// Checks code that runs only if `condition` holds, which may prove optional constraints.
    pub(in crate::front::check) fn assuming<T>(
        &mut self,
        condition: Option<ExprId>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.cx.assumed.len();
        let mut pending = Vec::from_iter(condition);
        while let Some(condition) = pending.pop() {
            match self.exprs[condition].kind {
                ExprKind::Conditional(a, b, no)
                    if matches!(self.exprs[no].kind, ExprKind::Int(0)) =>
                {
                    pending.extend([a, b])
                }
                ExprKind::Term(term) => {
                    if let Type::Apply(Operation::Conforms, pair) = self.types[term] {
                        self.cx.assumed.push((self.types[pair][0], self.types[pair][1]));
                    }
                }
                _ => {}
            }
        }
        let result = check(self);
        self.cx.assumed.truncate(before);
        result
    }

    pub(super) fn measure(&mut self, measure: Measure, args: &[ast::Expr], span: Span) -> ExprId {
        let (subject, layout) = match (measure, args) {
            (_, [subject]) => (subject, None),
            (Measure::Size | Measure::Align, [subject, layout]) => (subject, Some(layout)),
            _ => {
                return self.fail(
                    Code::InvalidOperands,
                    span,
                    "expected a type or a value, and at most a layout",
                );
            }
        };
        let (_, ty) = self.subject(subject);
        let term = match (measure, self.types[ty]) {
            (_, Type::Error) => Ty::ERROR,
            (Measure::Count, Type::Tuple(pack)) => self.apply(Operation::CountOf, &[pack]),
            (Measure::Count, Type::Expand(_, pack)) => self.apply(Operation::CountOf, &[pack]),
            (Measure::Count, _) if self.is_pack(ty) => self.apply(Operation::CountOf, &[ty]),
            (Measure::Count, _) => match self.elements_of(ty) {
                Some((_, len)) if len != Ty::UNSIZED => len,
                _ => {
                    return self.fail(
                        Code::InvalidOperands,
                        span,
                        format!("`{}` has no fixed count", self.show(ty)),
                    );
                }
            },
            (_, Type::Void | Type::None | Type::List | Type::Function(..)) => {
                return self.fail(
                    Code::InvalidOperands,
                    span,
                    format!("`{}` has no size", self.show(ty)),
                );
            }
            _ => {
                let layout = match layout {
                    Some(layout) => self.written_type(layout),
                    None => self.library_type(LibraryItem::ScalarLayout, &[]),
                };
                let interface = self.library_type(LibraryItem::LayoutInterface, &[]);
                if layout != Ty::ERROR && self.witness(layout, interface).is_none() {
                    return self.fail(
                        Code::UnmetConstraint,
                        span,
                        format!("`{}` is not a layout", self.show(layout)),
                    );
                }
                self.apply(
                    if measure == Measure::Size { Operation::SizeOf } else { Operation::AlignOf },
                    &[ty, layout],
                )
            }
        };
        self.term_value(term, Ty::INT, span)
    }
}
