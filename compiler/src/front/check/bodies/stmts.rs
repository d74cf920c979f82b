//! Statements.

use super::frame::Target;
use super::{BodyContext, exprs, jumps, locals};
use crate::base::diagnostic::Code;
use crate::base::{Map, Name};
use crate::front::check::{
    Arm, ExprId, ExprKind, Frozen, Label, LibraryItem, Loop, Stmt, StmtKind, Ty, Type, constants,
    types, validate,
};
use crate::front::syntax::ast::{self, Attribute, AttributeKind, Ident, StmtKind as Syntax};
use crate::ir::Unrolling;

pub(super) fn statement(cx: &mut BodyContext, syntax: &ast::Stmt) -> Stmt {
    labelled(cx, syntax, None)
}

fn nested(cx: &mut BodyContext, syntax: &ast::Stmt) -> Box<Stmt> {
    Box::new(cx.in_block(|cx| statement(cx, syntax)))
}

fn labelled(cx: &mut BodyContext, syntax: &ast::Stmt, name: Option<Name>) -> Stmt {
    let span = syntax.span;
    if !syntax.attributes.is_empty() {
        validate::check_statement_attributes(cx.db, syntax);
    }
    let kind = match &syntax.kind {
        _ if cx.db.session.is_flooded() => StmtKind::Error,
        Syntax::Error => StmtKind::Error,
        Syntax::Empty => StmtKind::Block(Vec::new()),
        Syntax::Expr(value) => StmtKind::Expr(exprs::discarded(cx, value)),
        Syntax::Decls(_) | Syntax::Block(_) => {
            let all = if let Syntax::Block(all) = &syntax.kind {
                all
            } else {
                std::slice::from_ref(syntax)
            };
            StmtKind::Block(cx.in_block(|cx| statements(cx, all)))
        }
        Syntax::If(condition, then, otherwise) => {
            let condition = boolean_condition(cx, condition);
            let then = cx.assuming(Some(condition), |cx| nested(cx, then));
            StmtKind::If(condition, then, otherwise.as_ref().map(|branch| nested(cx, branch)))
        }
        Syntax::IfLet(name, value, then, otherwise) => {
            if_let(cx, *name, value, then, otherwise.as_deref())
        }
        Syntax::For { init, condition, step, body } => cx.in_block_of_for(|cx| {
            let mut all = statements(cx, init.as_deref().map_or(&[], std::slice::from_ref));
            let kind = loop_statement(cx, syntax, name, condition.as_ref(), step.as_ref(), body);
            all.push(Stmt { kind, span });
            StmtKind::Block(all)
        }),
        Syntax::DoWhile(body, condition) => {
            loop_statement(cx, syntax, name, Some(condition), None, body)
        }
        Syntax::Switch(selector, body) => switch(cx, name, selector, body),
        Syntax::Case(_) => {
            cx.db.error(
                Code::InvalidSwitch,
                span,
                "a label must stand directly in the body of a `switch`",
            );
            StmtKind::Error
        }
        Syntax::Labelled(label, inner) => return labelled(cx, inner, Some(label.name)),
        Syntax::Break(label) => jumps::leave(cx, *label, span),
        Syntax::Continue => jumps::continue_statement(cx, span),
        Syntax::Return(value) => jumps::return_statement(cx, value.as_ref(), span),
        Syntax::Discard => StmtKind::Discard,
        Syntax::Defer(deferred) => {
            StmtKind::Defer(cx.with_target(Target::Defer, |cx| nested(cx, deferred)))
        }
        Syntax::Throw(error) => jumps::throw(cx, error, span),
        Syntax::Catch(body, handlers) => jumps::catch(cx, body, handlers),
    };
    Stmt { kind, span }
}

/// Checks statements in the current block, which their declarations join.
fn statements(cx: &mut BodyContext, all: &[ast::Stmt]) -> Vec<Stmt> {
    let mut checked = Vec::with_capacity(all.len());
    for syntax in all {
        match &syntax.kind {
            Syntax::Decls(decls) => {
                let kinds = decls.iter().filter_map(|decl| locals::local_declaration(cx, decl));
                checked.extend(kinds.map(|kind| Stmt { kind, span: syntax.span }));
            }
            _ => checked.push(statement(cx, syntax)),
        }
    }
    checked
}

fn boolean_condition(cx: &mut BodyContext, syntax: &ast::Expr) -> ExprId {
    let value = cx.value(syntax);
    if let Type::Vector(_, len) | Type::Matrix(_, len, _) = cx.db.types[cx.ty(value)]
        && !cx.db.types.is_one(len)
    {
        let message = format!(
            "a condition is one bool, not a `{}`; use `any(…)` or `all(…)`",
            cx.ty(value).show(cx.db)
        );
        return cx.fail(Code::TypeMismatch, syntax.span, message);
    }
    exprs::coerce(cx, value, Ty::BOOL)
}

fn if_let(
    cx: &mut BodyContext,
    name: Ident,
    syntax: &ast::Expr,
    then: &ast::Stmt,
    otherwise: Option<&ast::Stmt>,
) -> StmtKind {
    let (mut value, span) = (cx.value(syntax), syntax.span);
    if matches!(cx.db.types[cx.ty(value)], Type::Named(named) if cx.db.decls[named.decl].item == Some(LibraryItem::Conditional))
    {
        value = exprs::call_method(cx, value, Name::GET, &[], span);
    }
    if cx.ty(value).optional_of(cx.db).is_none() && cx.ty(value) != Ty::ERROR {
        let message =
            format!("`if (let …)` needs an `Optional`, not a `{}`", cx.ty(value).show(cx.db));
        value = cx.fail(Code::TypeMismatch, span, message);
    }
    let holder = cx.new_local(Name::EMPTY, span, cx.ty(value), None);
    let optional = cx.local_value(holder, span);
    let (held, present) = exprs::optional_parts(cx, optional);
    let then = cx.in_block(|cx| {
        let local = cx.declare_local(name.name, name.span, cx.ty(held), Some(Frozen::Const));
        vec![Stmt { kind: StmtKind::Declare(local, Some(held)), span }, statement(cx, then)]
    });
    let test = StmtKind::If(
        present,
        Box::new(Stmt { kind: StmtKind::Block(then), span }),
        otherwise.map(|branch| nested(cx, branch)),
    );
    StmtKind::Block(
        [StmtKind::Declare(holder, Some(value)), test].map(|kind| Stmt { kind, span }).into(),
    )
}

fn loop_statement(
    cx: &mut BodyContext,
    syntax: &ast::Stmt,
    name: Option<Name>,
    condition: Option<&ast::Expr>,
    step: Option<&ast::Expr>,
    body: &ast::Stmt,
) -> StmtKind {
    forget_opened_types(cx);
    let label = Label(cx.db.fresh_label());
    let condition = condition.map(|test| boolean_condition(cx, test));
    let step = step.map(|step| exprs::discarded(cx, step));
    let body = cx.with_target(Target::Loop(label, name), |cx| nested(cx, body));
    forget_opened_types(cx);
    let mut bound = |kind| {
        let limit = Attribute::find(&syntax.attributes, kind)?.args.first();
        Some(limit.and_then(|limit| {
            let value = cx.value(limit);
            let term = constants::expect_constant(cx.db, value, "the bound of a loop");
            cx.db.types.as_int(term).and_then(|count| u32::try_from(count).ok())
        }))
    };
    let unrolling = match (bound(AttributeKind::ForceUnroll), bound(AttributeKind::Unroll)) {
        (Some(limit), _) => Unrolling::Forced(limit.filter(|&count| count > 0)),
        (_, Some(_)) => Unrolling::Preferred,
        _ => Unrolling::None,
    };
    let limit = Attribute::find(&syntax.attributes, AttributeKind::MaxIters)
        .and_then(|attribute| attribute.args.first());
    let max_iterations = limit.map(|limit| {
        let value = cx.value(limit);
        constants::expect_constant(cx.db, value, "the bound of a loop")
    });
    let tests_first = matches!(syntax.kind, Syntax::For { .. });
    let is_continued = cx.frame.continued.contains(&label);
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
fn forget_opened_types(cx: &mut BodyContext) {
    if cx.frame.has_opened_locals {
        for local in cx.frame.visible_locals() {
            if cx.db.locals[local].frozen.is_none() && cx.db.locals[local].is_written {
                cx.db.locals[local].slot = None;
            }
        }
    }
}

fn switch(
    cx: &mut BodyContext,
    name: Option<Name>,
    selector: &ast::Expr,
    body: &[ast::Stmt],
) -> StmtKind {
    let mut selector = cx.value(selector);
    let (mut ty, span) = (cx.ty(selector), cx.db.exprs[selector].span);
    match types::integer_scalar(cx.db, ty) {
        Some(scalar) => {
            let wide = if scalar.size() < 4 || !scalar.is_integer() {
                Ty::INT
            } else {
                Ty::scalar(scalar)
            };
            selector = exprs::convert_element(cx, selector, wide, span);
        }
        None if ty != Ty::ERROR => {
            let message =
                format!("a `switch` needs an integer or an enum, not a `{}`", ty.show(cx.db));
            (selector, ty) = (cx.fail(Code::InvalidSwitch, span, message), Ty::ERROR);
        }
        None => {}
    }
    let label = Label(cx.db.fresh_label());
    let arms =
        cx.with_target(Target::Switch(label, name), |cx| cx.in_block(|cx| arms(cx, ty, body)));
    StmtKind::Switch(label, selector, arms)
}

/// The first arm, which has no label, holds what stands before the first `case`.
fn arms(cx: &mut BodyContext, ty: Ty, body: &[ast::Stmt]) -> Vec<Arm> {
    let (mut arms, mut seen) = (vec![Arm::default()], Map::default());
    for syntax in without_labelled_blocks(body) {
        let Syntax::Case(value) = &syntax.kind else {
            let (checked, last) = (statements(cx, std::slice::from_ref(syntax)), arms.len() - 1);
            for stmt in &checked {
                if let StmtKind::Declare(local, _) = stmt.kind {
                    cx.db.locals[local].outlives_region = true;
                }
            }
            arms[last].body.extend(checked);
            continue;
        };
        if arms.len() == 1 || !arms[arms.len() - 1].body.is_empty() {
            arms.push(Arm::default());
        }
        let term = value.as_ref().map(|label| case_label(cx, label, ty));
        let last = arms.len() - 1;
        match seen.insert(term, syntax.span) {
            _ if term == Some(Ty::ERROR) => {}
            Some(earlier) => {
                cx.db
                    .error(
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

fn case_label(cx: &mut BodyContext, syntax: &ast::Expr, ty: Ty) -> Ty {
    let mut value = cx.value(syntax);
    // The label of an integer may be the case of an enum.
    value = match (&cx.db.exprs[value].kind, cx.db.types[ty]) {
        (ExprKind::Int(_), Type::Scalar(_)) => exprs::convert_element(cx, value, ty, syntax.span),
        _ => exprs::coerce(cx, value, ty),
    };
    constants::expect_constant(cx.db, value, "the value of a `case`")
}

/// The body of a `switch`, where a block that holds labels gives way to its statements.
fn without_labelled_blocks(body: &[ast::Stmt]) -> Vec<&ast::Stmt> {
    let mut all = Vec::new();
    for stmt in body {
        match &stmt.kind {
            Syntax::Block(inner)
                if inner.iter().any(|stmt| matches!(stmt.kind, Syntax::Case(_))) =>
            {
                all.extend(without_labelled_blocks(inner))
            }
            _ => all.push(stmt),
        }
    }
    all
}
