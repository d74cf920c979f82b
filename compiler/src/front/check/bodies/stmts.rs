//! Statements.

use super::frame::Target;
use crate::base::diagnostic::Code;
use crate::base::{Map, Name};
use crate::front::check::{
    Arm, Checker, ExprId, ExprKind, Frozen, Label, LibraryItem, Loop, Stmt, StmtKind, Ty, Type,
};
use crate::front::syntax::ast::{self, Attribute, AttributeKind, Ident, StmtKind as Syntax};
use crate::ir::Unrolling;

impl Checker<'_> {
    pub(super) fn statement(&mut self, syntax: &ast::Stmt) -> Stmt {
        self.labelled(syntax, None)
    }

    fn nested(&mut self, syntax: &ast::Stmt) -> Box<Stmt> {
        Box::new(self.in_block(|this| this.statement(syntax)))
    }

    fn labelled(&mut self, syntax: &ast::Stmt, name: Option<Name>) -> Stmt {
        let span = syntax.span;
        if !syntax.attributes.is_empty() {
            self.check_statement_attributes(syntax);
        }
        let kind = match &syntax.kind {
            _ if self.session.is_flooded() => StmtKind::Error,
            Syntax::Error => StmtKind::Error,
            Syntax::Empty => StmtKind::Block(Vec::new()),
            Syntax::Expr(value) => StmtKind::Expr(self.discarded(value)),
            Syntax::Decls(_) | Syntax::Block(_) => {
                let all = if let Syntax::Block(all) = &syntax.kind {
                    all
                } else {
                    std::slice::from_ref(syntax)
                };
                StmtKind::Block(self.in_block(|this| this.statements(all)))
            }
            Syntax::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                let then = self.assuming(Some(condition), |this| this.nested(then));
                StmtKind::If(condition, then, otherwise.as_ref().map(|it| self.nested(it)))
            }
            Syntax::IfLet(name, value, then, otherwise) => {
                self.if_let(*name, value, then, otherwise.as_deref())
            }
            Syntax::For { init, condition, step, body } => self.in_block(|this| {
                let mut all = this.statements(init.as_deref().map_or(&[], std::slice::from_ref));
                let kind = this.repetition(syntax, name, condition.as_ref(), step.as_ref(), body);
                all.push(Stmt { kind, span });
                StmtKind::Block(all)
            }),
            Syntax::DoWhile(body, condition) => {
                self.repetition(syntax, name, Some(condition), None, body)
            }
            Syntax::Switch(selector, body) => self.switch(name, selector, body),
            Syntax::Case(_) => {
                self.error(
                    Code::InvalidSwitch,
                    span,
                    "a label must stand directly in the body of a `switch`",
                );
                StmtKind::Error
            }
            Syntax::Labelled(label, inner) => return self.labelled(inner, Some(label.name)),
            Syntax::Break(label) => self.leave(*label, span),
            Syntax::Continue => self.next_iteration(span),
            Syntax::Return(value) => self.give_back(value.as_ref(), span),
            Syntax::Discard => StmtKind::Discard,
            Syntax::Defer(deferred) => {
                StmtKind::Defer(self.with_target(Target::Defer, |this| this.nested(deferred)))
            }
            Syntax::Throw(error) => self.throw(error, span),
            Syntax::Catch(body, handlers) => self.catch(body, handlers),
        };
        Stmt { kind, span }
    }

    /// In the current block, which their declarations join.
    fn statements(&mut self, all: &[ast::Stmt]) -> Vec<Stmt> {
        let mut checked = Vec::with_capacity(all.len());
        for syntax in all {
            match &syntax.kind {
                Syntax::Decls(decls) => {
                    let kinds = decls.iter().filter_map(|decl| self.local_declaration(decl));
                    checked.extend(kinds.map(|kind| Stmt { kind, span: syntax.span }));
                }
                _ => checked.push(self.statement(syntax)),
            }
        }
        checked
    }

    fn condition(&mut self, syntax: &ast::Expr) -> ExprId {
        let value = self.value(syntax);
        if let Type::Vector(_, len) | Type::Matrix(_, len, _) = self.types[self.ty(value)]
            && !self.is_one(len)
        {
            let message = format!(
                "a condition is one bool, not a `{}`; use `any(…)` or `all(…)`",
                self.show(self.ty(value))
            );
            return self.fail(Code::TypeMismatch, syntax.span, message);
        }
        self.coerce(value, Ty::BOOL)
    }

    fn if_let(
        &mut self,
        name: Ident,
        syntax: &ast::Expr,
        then: &ast::Stmt,
        otherwise: Option<&ast::Stmt>,
    ) -> StmtKind {
        let (mut value, span) = (self.value(syntax), syntax.span);
        if matches!(self.types[self.ty(value)], Type::Named(named) if self.decls[named.decl].item == Some(LibraryItem::Conditional))
        {
            value = self.call_method(value, "get", &[], span);
        }
        if self.optional_of(self.ty(value)).is_none() && self.ty(value) != Ty::ERROR {
            let message =
                format!("`if (let …)` needs an `Optional`, not a `{}`", self.show(self.ty(value)));
            value = self.fail(Code::TypeMismatch, span, message);
        }
        let holder = self.new_local(Name::EMPTY, span, self.ty(value), None);
        let optional = self.local_value(holder, span);
        let (held, present) = self.optional_parts(optional);
        let then = self.in_block(|this| {
            let local =
                this.declare_local(name.name, name.span, this.ty(held), Some(Frozen::Const));
            vec![Stmt { kind: StmtKind::Declare(local, Some(held)), span }, this.statement(then)]
        });
        let test = StmtKind::If(
            present,
            Box::new(Stmt { kind: StmtKind::Block(then), span }),
            otherwise.map(|it| self.nested(it)),
        );
        StmtKind::Block(
            [StmtKind::Declare(holder, Some(value)), test].map(|kind| Stmt { kind, span }).into(),
        )
    }

    fn repetition(
        &mut self,
        syntax: &ast::Stmt,
        name: Option<Name>,
        condition: Option<&ast::Expr>,
        step: Option<&ast::Expr>,
        body: &ast::Stmt,
    ) -> StmtKind {
        self.forget_opened_types();
        let label = Label(self.fresh_label());
        let (condition, step) =
            (condition.map(|it| self.condition(it)), step.map(|it| self.discarded(it)));
        let body = self.with_target(Target::Loop(label, name), |this| this.nested(body));
        self.forget_opened_types();
        let mut bound = |kind| {
            let limit = Attribute::find(&syntax.attributes, kind)?.args.first();
            Some(limit.and_then(|it| {
                let value = self.value(it);
                let term = self.expect_constant(value, "the bound of a loop");
                self.types.as_int(term).and_then(|it| u32::try_from(it).ok())
            }))
        };
        let unrolling = match (bound(AttributeKind::ForceUnroll), bound(AttributeKind::Unroll)) {
            (Some(limit), _) => Unrolling::Forced(limit.filter(|&it| it > 0)),
            (_, Some(_)) => Unrolling::Preferred,
            _ => Unrolling::None,
        };
        let limit = Attribute::find(&syntax.attributes, AttributeKind::MaxIters)
            .and_then(|it| it.args.first());
        let max_iterations = limit.map(|it| {
            let value = self.value(it);
            self.expect_constant(value, "the bound of a loop")
        });
        let tests_first = matches!(syntax.kind, Syntax::For { .. });
        let is_continued = self.cx.frame.continued.contains(&label);
        StmtKind::Loop(Loop {
            label,
            condition,
            tests_first,
            is_continued,
            step,
            body,
            unrolling,
            max_iterations,
        })
    }

    /// A later part of a loop may assign to a variable before an earlier part runs again.
    fn forget_opened_types(&mut self) {
        if self.cx.frame.has_opened_locals {
            for local in self.cx.frame.visible_locals() {
                if self.locals[local].frozen.is_none() && self.locals[local].is_written {
                    self.locals[local].slot = None;
                }
            }
        }
    }

    fn switch(&mut self, name: Option<Name>, selector: &ast::Expr, body: &[ast::Stmt]) -> StmtKind {
        let mut selector = self.value(selector);
        let (mut ty, span) = (self.ty(selector), self.exprs[selector].span);
        match self.integer_scalar(ty) {
            Some(scalar) => {
                let wide = if scalar.size() < 4 || !scalar.is_integer() {
                    Ty::INT
                } else {
                    Ty::scalar(scalar)
                };
                selector = self.convert_element(selector, wide, span);
            }
            None if ty != Ty::ERROR => {
                let message =
                    format!("a `switch` needs an integer or an enum, not a `{}`", self.show(ty));
                (selector, ty) = (self.fail(Code::InvalidSwitch, span, message), Ty::ERROR);
            }
            None => {}
        }
        let label = Label(self.fresh_label());
        let arms = self.with_target(Target::Switch(label, name), |this| {
            this.in_block(|this| this.arms(ty, body))
        });
        StmtKind::Switch(label, selector, arms)
    }

    /// The first arm, which has no label, holds what stands before the first `case`.
    fn arms(&mut self, ty: Ty, body: &[ast::Stmt]) -> Vec<Arm> {
        let (mut arms, mut seen) = (vec![Arm::default()], Map::default());
        for syntax in without_labelled_blocks(body) {
            let Syntax::Case(value) = &syntax.kind else {
                let (checked, last) =
                    (self.statements(std::slice::from_ref(syntax)), arms.len() - 1);
                arms[last].body.extend(checked);
                continue;
            };
            if arms.len() == 1 || !arms[arms.len() - 1].body.is_empty() {
                arms.push(Arm::default());
            }
            let term = value.as_ref().map(|it| self.case_label(it, ty));
            let last = arms.len() - 1;
            match seen.insert(term, syntax.span) {
                _ if term == Some(Ty::ERROR) => {}
                Some(earlier) => {
                    self.error(
                        Code::InvalidSwitch,
                        syntax.span,
                        "this label is already in the `switch`",
                    )
                    .related(earlier, "the first is here");
                }
                None => {
                    arms[last].is_default |= term.is_none();
                    arms[last].values.extend(term);
                }
            }
        }
        arms
    }

    fn case_label(&mut self, syntax: &ast::Expr, ty: Ty) -> Ty {
        let mut value = self.value(syntax);
        // The label of an integer may be the case of an enum.
        value = match (&self.exprs[value].kind, self.types[ty]) {
            (ExprKind::Int(_), Type::Scalar(_)) => self.convert_element(value, ty, syntax.span),
            _ => self.coerce(value, ty),
        };
        self.expect_constant(value, "the value of a `case`")
    }
}

/// The body of a `switch`, where a block that holds labels gives way to its statements.
fn without_labelled_blocks(body: &[ast::Stmt]) -> Vec<&ast::Stmt> {
    let mut all = Vec::new();
    for stmt in body {
        match &stmt.kind {
            Syntax::Block(inner) if inner.iter().any(|it| matches!(it.kind, Syntax::Case(_))) => {
                all.extend(without_labelled_blocks(inner))
            }
            _ => all.push(stmt),
        }
    }
    all
}
