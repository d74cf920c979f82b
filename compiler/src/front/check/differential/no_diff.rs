//! `no_diff`: on a declaration, in its type or an alias of that, and before an expression.

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Call, Checker, DeclId, DeclRef, ExprId, ExprKind, Kind, LibraryItem, ModuleId, Ty,
};
use crate::front::syntax::ast::{self, AccessorKind, Keyword};

impl Checker<'_> {
    /// For a field or alias; for a function, property or subscript, of its result.
    pub(super) fn is_no_diff(&mut self, decl: DeclId) -> bool {
        let syntax = self.decls[decl].syntax.clone();
        self.is_no_diff_in(decl, &syntax)
    }

    /// The same, for what has no handle of its own, such as a parameter.
    pub(super) fn is_no_diff_in(&mut self, scope: DeclId, syntax: &ast::Decl) -> bool {
        let ty = match &syntax.kind {
            ast::DeclKind::Variable(it) => it.ty.as_ref(),
            ast::DeclKind::Function(it) => it.result.as_ref(),
            ast::DeclKind::Property(it) | ast::DeclKind::Subscript(it) => Some(&it.ty),
            ast::DeclKind::Alias { target, .. } => Some(target),
            _ => None,
        };
        syntax.modifiers.has(Keyword::NoDiff)
            || ty.is_some_and(|it| self.is_no_diff_type(scope, it))
    }

    fn is_no_diff_type(&mut self, scope: DeclId, written: &ast::Expr) -> bool {
        match &written.kind {
            ast::ExprKind::Modified(keyword, inner) => {
                *keyword == Keyword::NoDiff || self.is_no_diff_type(scope, inner)
            }
            ast::ExprKind::Index(element, _) => self.is_no_diff_type(scope, element),
            _ if self.decls[scope].module == ModuleId::LIBRARY => false,
            _ => {
                let alias = self.within(scope, |this| this.named_alias(written));
                // An alias that names itself has the error type.
                alias.is_some_and(|it| self.type_of(it) != Ty::ERROR && self.is_no_diff(it))
            }
        }
    }

    pub(in crate::front::check) fn check_no_diff(&mut self, value: ExprId, span: Span) {
        let is_in_plain_function = self
            .ancestors(self.cx.scope)
            .find(|&it| self.decls[it].kind != Kind::Block)
            .is_some_and(|it| {
                let it = &self.decls[it];
                it.kind == Kind::Function
                    && it.syntax.modifiers.attributes.is_empty()
                    && it.module != ModuleId::LIBRARY
            });
        let message = match self.exprs[value].kind {
            ExprKind::Local(_)
            | ExprKind::Field(..)
            | ExprKind::Binary(..)
            | ExprKind::Unary(..) => {
                "`no_diff` stands before a call or a subscript; write `detach(…)` around another value"
            }
            _ if is_in_plain_function && self.ty(value) != Ty::ERROR => {
                "`no_diff` means nothing here, since this function is not `[Differentiable]`"
            }
            _ => return,
        };
        self.error(Code::NotDifferentiable, span, message);
    }

    /// `no_diff value`
    pub(in crate::front::check) fn without_derivative(&mut self, value: ExprId) -> ExprId {
        let (ty, span) = (self.ty(value), self.exprs[value].span);
        self.differentials.excused.insert(value);
        if matches!(ty, Ty::ERROR | Ty::VOID | Ty::LIST | Ty::NONE)
            || self.is_differentiable_call(value)
        {
            return value;
        }
        let callee =
            DeclRef { decl: self.library_decl(LibraryItem::Detach), args: self.types.list(&[ty]) };
        let call = Call { callee, args: [value].into(), is_default: false, handler: None };
        self.push(ExprKind::Call(call), ty, span)
    }

    /// As in slangc, `no_diff` only excuses a call: one that is differentiable stays so.
    fn is_differentiable_call(&mut self, value: ExprId) -> bool {
        let callee = match self.exprs[value].kind {
            ExprKind::Construct(_) | ExprKind::Splat(_) | ExprKind::Convert(_) => return true,
            ExprKind::Let(_, _, inner) | ExprKind::Wrap(inner) => {
                return self.is_differentiable_call(inner);
            }
            ExprKind::Call(ref call) => Some(call.callee.decl),
            ExprKind::Accessed(target, _) => self.accessor(target.decl, AccessorKind::Get),
            _ => None,
        };
        let caller = self.ancestors(self.cx.scope).find(|&it| self.decls[it].kind != Kind::Block);
        let needs_backward = caller.is_some_and(|it| self.requested_directions(it).backward);
        callee.is_some_and(|it| self.passes_derivatives(it, needs_backward))
    }
}
