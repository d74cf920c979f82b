//! `break`, `continue`, `return`, `throw` and `catch`.

use super::frame::Target;
use super::{BodyContext, exprs, lambdas, locals, stmts};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Database, Frozen, Handler, Label, StmtKind, Ty};
use crate::front::syntax::ast::{self, Ident};

impl BodyContext<'_, '_> {
    pub(super) fn with_target<T>(
        &mut self,
        target: Target,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.frame.targets.push(target);
        let result = check(self);
        self.frame.targets.pop();
        result
    }
}

/// The innermost target that `accepts` takes. `Err` if a `defer` is in the way, which is reported.
fn find_target(
    cx: &mut BodyContext,
    jump: &str,
    span: Span,
    accepts: impl Fn(&Target) -> Option<Label>,
) -> Result<Option<Label>, ()> {
    for target in cx.frame.targets.iter().rev() {
        if let Target::Defer = target {
            cx.db.error(Code::MisplacedJump, span, format!("{jump} cannot leave a `defer`"));
            return Err(());
        }
        if let Some(label) = accepts(target) {
            return Ok(Some(label));
        }
    }
    Ok(None)
}

fn jump(
    db: &mut Database,
    found: Result<Option<Label>, ()>,
    kind: fn(Label) -> StmtKind,
    span: Span,
    problem: String,
) -> StmtKind {
    if found == Ok(None) {
        db.error(Code::MisplacedJump, span, problem);
    }
    found.ok().flatten().map_or(StmtKind::Error, kind)
}

pub(super) fn leave(cx: &mut BodyContext, name: Option<Ident>, span: Span) -> StmtKind {
    let found = find_target(cx, "`break`", span, |target| match *target {
        Target::Loop(label, own) | Target::Switch(label, own) => {
            if name.is_none_or(|wanted| own == Some(wanted.name)) { Some(label) } else { None }
        }
        _ => None,
    });
    let problem = match name {
        Some(name) => {
            format!("no loop or `switch` around this has the label `{}`", cx.db.text(name.name))
        }
        None => "`break` must stand in a loop or a `switch`".into(),
    };
    jump(cx.db, found, StmtKind::Break, span, problem)
}

pub(super) fn continue_statement(cx: &mut BodyContext, span: Span) -> StmtKind {
    let found = find_target(cx, "`continue`", span, |target| {
        if let Target::Loop(label, _) = *target { Some(label) } else { None }
    });
    cx.frame.continued.extend(found.ok().flatten());
    jump(cx.db, found, StmtKind::Continue, span, "`continue` must stand in a loop".into())
}

pub(super) fn return_statement(
    cx: &mut BodyContext,
    syntax: Option<&ast::Expr>,
    span: Span,
) -> StmtKind {
    if find_target(cx, "`return`", span, |_| None).is_err() {
        return StmtKind::Error;
    }
    let value = match (syntax, cx.frame.result) {
        (Some(syntax), None) => Some(locals::initial_value(cx, syntax, None)),
        (Some(syntax), Some(Ty::VOID)) => {
            let value = cx.value(syntax);
            if !matches!(cx.ty(value), Ty::VOID | Ty::ERROR) {
                cx.db.error(
                    Code::TypeMismatch,
                    syntax.span,
                    "this function returns nothing, so `return` takes no value",
                );
            }
            Some(value)
        }
        (Some(syntax), Some(ty)) if !cx.frame.lambdas.is_empty() => {
            Some(lambdas::later_lambda_result(cx, syntax, ty))
        }
        (Some(syntax), Some(ty)) => Some(cx.value_as(syntax, ty)),
        (None, None | Some(Ty::VOID | Ty::ERROR)) => None,
        (None, Some(ty)) => Some(match cx.frame.constructed {
            Some(this) => cx.local_value(this, span),
            None => cx.fail(
                Code::TypeMismatch,
                span,
                format!("this `return` needs a value of type `{}`", ty.show(cx.db)),
            ),
        }),
    };
    if let (true, Some(place)) = (cx.frame.returns_place, value) {
        exprs::expect_writable(cx, place, "return a reference to", span);
    }
    let ty = value.map_or(Ty::VOID, |value| cx.ty(value));
    cx.frame.result.get_or_insert(ty);
    StmtKind::Return(value)
}

pub(super) fn throw(cx: &mut BodyContext, syntax: &ast::Expr, span: Span) -> StmtKind {
    let error = locals::initial_value(cx, syntax, None);
    StmtKind::Throw(error, handler_for(cx, cx.ty(error), span))
}

/// The `catch` that takes an error of this type; `None` if it leaves the function.
pub(super) fn handler_for(cx: &mut BodyContext, error: Ty, span: Span) -> Option<Label> {
    let found = find_target(cx, "an error", span, |target| match target {
        Target::Catch(handlers) => handlers
            .iter()
            .find(|(_, caught)| caught.is_none_or(|ty| ty == error || ty == Ty::ERROR))
            .map(|&(label, _)| label),
        _ => None,
    });
    let declared = cx.frame.throws;
    if found == Ok(None)
        && error != Ty::ERROR
        && declared != Some(error)
        && declared != Some(Ty::ERROR)
    {
        let error = error.show(cx.db);
        let message = format!(
            "nothing catches this `{error}`; add a `catch`, or declare the function `throws {error}`"
        );
        cx.db.error(Code::UnhandledThrow, span, message);
    }
    found.ok().flatten()
}

pub(super) fn catch(cx: &mut BodyContext, body: &ast::Stmt, handlers: &[ast::Handler]) -> StmtKind {
    let mut caught = Vec::new();
    for handler in handlers {
        caught.push((
            Label(cx.db.fresh_label()),
            handler.error.as_ref().map(|(_, written)| exprs::value_type(cx, written)),
        ));
    }
    let body = cx.with_target(Target::Catch(caught.clone()), |cx| {
        cx.in_block(|cx| stmts::statement(cx, body))
    });
    let handlers = handlers.iter().zip(caught).map(|(handler, (label, ty))| {
        cx.in_block(|cx| {
            let error = handler.error.as_ref().zip(ty).map(|((name, _), ty)| {
                cx.declare_local(name.name, name.span, ty, Some(Frozen::Const))
            });
            Handler { label, error, body: stmts::statement(cx, &handler.body) }
        })
    });
    StmtKind::Catch(Box::new(body), handlers.collect())
}
