//! `break`, `continue`, `return`, `throw` and `catch`.

use super::frame::Target;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Checker, Frozen, Handler, Label, StmtKind, Ty};
use crate::front::syntax::ast::{self, Ident};

impl Checker<'_> {
    pub(super) fn with_target<T>(
        &mut self,
        target: Target,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.cx.frame.targets.push(target);
        let result = check(self);
        self.cx.frame.targets.pop();
        result
    }

    /// The innermost target that `accepts` takes. `Err` if a `defer` is in the way, which is reported.
    fn find_target(
        &mut self,
        jump: &str,
        span: Span,
        accepts: impl Fn(&Target) -> Option<Label>,
    ) -> Result<Option<Label>, ()> {
        for target in self.cx.frame.targets.iter().rev() {
            if let Target::Defer = target {
                self.error(Code::MisplacedJump, span, format!("{jump} cannot leave a `defer`"));
                return Err(());
            }
            if let Some(label) = accepts(target) {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn jump(
        &mut self,
        found: Result<Option<Label>, ()>,
        kind: fn(Label) -> StmtKind,
        span: Span,
        problem: String,
    ) -> StmtKind {
        if found == Ok(None) {
            self.error(Code::MisplacedJump, span, problem);
        }
        found.ok().flatten().map_or(StmtKind::Error, kind)
    }

    pub(super) fn leave(&mut self, name: Option<Ident>, span: Span) -> StmtKind {
        let found = self.find_target("`break`", span, |target| match *target {
            Target::Loop(label, own) | Target::Switch(label, own) => {
                name.is_none_or(|it| own == Some(it.name)).then_some(label)
            }
            _ => None,
        });
        let problem = match name {
            Some(name) => {
                format!("no loop or `switch` around this has the label `{}`", self.text(name.name))
            }
            None => "`break` must stand in a loop or a `switch`".into(),
        };
        self.jump(found, StmtKind::Break, span, problem)
    }

    pub(super) fn next_iteration(&mut self, span: Span) -> StmtKind {
        let found = self.find_target("`continue`", span, |it| {
            if let Target::Loop(label, _) = *it { Some(label) } else { None }
        });
        self.cx.frame.continued.extend(found.ok().flatten());
        self.jump(found, StmtKind::Continue, span, "`continue` must stand in a loop".into())
    }

    pub(super) fn give_back(&mut self, syntax: Option<&ast::Expr>, span: Span) -> StmtKind {
        if self.find_target("`return`", span, |_| None).is_err() {
            return StmtKind::Error;
        }
        let value = match (syntax, self.cx.frame.result) {
            (Some(syntax), None) => Some(self.initial_value(syntax, None)),
            (Some(syntax), Some(Ty::VOID)) => {
                let value = self.value(syntax);
                if !matches!(self.ty(value), Ty::VOID | Ty::ERROR) {
                    self.error(
                        Code::TypeMismatch,
                        syntax.span,
                        "this function returns nothing, so `return` takes no value",
                    );
                }
                Some(value)
            }
            (Some(syntax), Some(ty)) if !self.cx.frame.lambdas.is_empty() => {
                Some(self.later_lambda_result(syntax, ty))
            }
            (Some(syntax), Some(ty)) => Some(self.value_as(syntax, ty)),
            (None, None | Some(Ty::VOID | Ty::ERROR)) => None,
            (None, Some(ty)) => Some(match self.cx.frame.constructed {
                Some(this) => self.local_value(this, span),
                None => self.fail(
                    Code::TypeMismatch,
                    span,
                    format!("this `return` needs a value of type `{}`", self.show(ty)),
                ),
            }),
        };
        if let (true, Some(place)) = (self.cx.frame.returns_place, value) {
            self.expect_writable(place, "return a reference to", span);
        }
        let ty = value.map_or(Ty::VOID, |it| self.ty(it));
        self.cx.frame.result.get_or_insert(ty);
        StmtKind::Return(value)
    }

    pub(super) fn throw(&mut self, syntax: &ast::Expr, span: Span) -> StmtKind {
        let error = self.initial_value(syntax, None);
        StmtKind::Throw(error, self.handler_for(self.ty(error), span))
    }

    /// The `catch` that takes an error of this type; `None` if it leaves the function.
    pub(in crate::front::check) fn handler_for(&mut self, error: Ty, span: Span) -> Option<Label> {
        let found = self.find_target("an error", span, |target| match target {
            Target::Catch(handlers) => handlers
                .iter()
                .find(|it| it.1.is_none_or(|ty| ty == error || ty == Ty::ERROR))
                .map(|it| it.0),
            _ => None,
        });
        let declared = self.cx.frame.throws;
        if found == Ok(None)
            && error != Ty::ERROR
            && declared != Some(error)
            && declared != Some(Ty::ERROR)
        {
            let error = self.show(error);
            let message = format!(
                "nothing catches this `{error}`; add a `catch`, or declare the function `throws {error}`"
            );
            self.error(Code::UnhandledThrow, span, message);
        }
        found.ok().flatten()
    }

    pub(super) fn catch(&mut self, body: &ast::Stmt, handlers: &[ast::Handler]) -> StmtKind {
        let mut caught = Vec::new();
        for handler in handlers {
            caught.push((
                Label(self.fresh_label()),
                handler.error.as_ref().map(|it| self.value_type(&it.1)),
            ));
        }
        let body = self.with_target(Target::Catch(caught.clone()), |this| {
            this.in_block(|this| this.statement(body))
        });
        let handlers = handlers.iter().zip(caught).map(|(handler, (label, ty))| {
            self.in_block(|this| {
                let error = handler.error.as_ref().zip(ty).map(|((it, _), ty)| {
                    this.declare_local(it.name, it.span, ty, Some(Frozen::Const))
                });
                Handler { label, error, body: this.statement(&handler.body) }
            })
        });
        StmtKind::Catch(Box::new(body), handlers.collect())
    }
}
