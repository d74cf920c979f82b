//! The bodies of functions, and the initializers of variables.

use super::{BodyContext, division, exprs, flow, intrinsic_op, locals, stmts};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Body, Database, DeclId, ExprId, ExprKind, Frozen, Kind, LocalId, Mode, Parameter, Stmt,
    StmtKind, Storage, Ty, generics, types,
};
use crate::front::syntax::ast::{AccessorKind, DeclKind, Keyword};
use crate::front::syntax::{self, parse_body};

/// A body that returns the initial value. That of a field has `this` as a parameter if it uses it.
pub(super) fn initializer(cx: &mut BodyContext, decl: DeclId, ty: Option<Ty>) -> Option<Body> {
    let syntax = cx.db.decls[decl].syntax.clone();
    let DeclKind::Variable(variable) = &syntax.kind else {
        return None;
    };
    let Some(init) = &variable.init else { return implicit_initializer(cx, decl, ty?) };
    generics::assume_equalities(cx.db);
    let this = if cx.db.decls[decl].kind == Kind::Field {
        let ty = cx.db.self_type(cx.db.decls[decl].parent);
        Some(cx.declare_local(Name::THIS, init.span, ty, Some(Frozen::Receiver)))
    } else {
        None
    };
    let value = locals::initial_value(cx, init, ty);
    let params = this.filter(|&this| mentions_local(cx.db, value, this));
    Some(finish_body(
        cx,
        params.into_iter().collect(),
        Stmt { kind: StmtKind::Return(Some(value)), span: init.span },
    ))
}

/// A `static` variable without an initializer runs the constructor that takes no arguments.
fn implicit_initializer(cx: &mut BodyContext, decl: DeclId, ty: Ty) -> Option<Body> {
    if cx.db.decls[decl].kind != Kind::Variable(Storage::Static) {
        return None;
    }
    let span = cx.db.decls[decl].span;
    let value = exprs::default_constructed(cx, ty, span)?;
    Some(finish_body(cx, Vec::new(), Stmt { kind: StmtKind::Return(Some(value)), span }))
}

fn mentions_local(db: &Database, value: ExprId, local: LocalId) -> bool {
    match &db.exprs[value].kind {
        ExprKind::Local(used) => *used == local,
        kind => kind.operands().into_iter().any(|operand| mentions_local(db, operand, local)),
    }
}

pub(super) fn function_body(cx: &mut BodyContext, decl: DeclId) -> Option<Body> {
    let tokens = match cx.db.decls[decl].function()?.body.clone() {
        Some(syntax::Body::Unparsed(tokens)) => tokens,
        Some(syntax::Body::Compiled(_)) => return None,
        None => return intrinsic_op::instruction_body(cx.db, decl),
    };
    let params = enter_function(cx, decl);
    let syntax = parse_body(cx, &tokens);
    let span = syntax.span;
    let code = match cx.frame.result {
        Some(ty) if cx.db.decls[decl].kind == Kind::Constructor => {
            let start = exprs::field_defaults(cx, ty, cx.db.decls[decl].span);
            let this = cx.declare_local(Name::THIS, span, ty, None);
            cx.frame.constructed = Some(this);
            let (code, value) = (stmts::statement(cx, &syntax), cx.local_value(this, span));
            let [start, end] =
                [StmtKind::Declare(this, Some(start)), StmtKind::Return(Some(value))]
                    .map(|kind| Stmt { kind, span: Span::NONE });
            Stmt { kind: StmtKind::Block(vec![start, code, end]), span }
        }
        _ => stmts::statement(cx, &syntax),
    };
    let mut body = finish_body(cx, params, code);
    if let Some(message) = flow::check_flow(cx.db, decl, &body) {
        body.code = refuse_end(cx, decl, body.code, &message);
    }
    if cx.frame.has_zero_divisor {
        division::check_divisions(cx.db, &body.code);
    }
    Some(body)
}

/// Makes it an error to reach the end of a function that returns nothing there.
fn refuse_end(cx: &mut BodyContext, decl: DeclId, code: Stmt, message: &str) -> Stmt {
    let span = cx.db.decls[decl].span;
    if cx.frame.returns_place {
        cx.db.error(Code::MissingReturn, span, message);
        return code;
    }
    let refusal = exprs::refuse_if_reached(cx, Code::MissingReturn, span, message);
    let result = cx.db.signature(decl).result;
    let filler = cx.push(ExprKind::Zero, result, span);
    let [refusal, end] =
        [StmtKind::Expr(refusal), StmtKind::Return(Some(filler))].map(|kind| Stmt { kind, span });
    Stmt { span: code.span, kind: StmtKind::Block(vec![code, refusal, end]) }
}

/// Declares `this` and the parameters.
pub(super) fn enter_function(cx: &mut BodyContext, decl: DeclId) -> Vec<LocalId> {
    generics::assume_equalities(cx.db);
    let (signature, span) = (cx.db.signature(decl), cx.db.decls[decl].span);
    cx.frame.result = Some(types::canonical(cx.db, signature.result));
    cx.frame.throws = signature.throws;
    cx.frame.returns_place = cx.db.decls[decl].kind == Kind::Accessor(AccessorKind::Ref);
    let this = signature.receiver.map(|receiver| {
        let frozen = if receiver.mode.writes() { None } else { Some(Frozen::Receiver) };
        cx.declare_local(Name::THIS, span, receiver.ty, frozen)
    });
    this.into_iter()
        .chain(signature.params.iter().map(|param| declare_parameter(cx, param)))
        .collect()
}

pub(super) fn declare_parameter(cx: &mut BodyContext, param: &Parameter) -> LocalId {
    let is_const = param.has(Keyword::Const) || param.mode == Mode::ConstRef;
    let order = param.syntax.as_ref().and_then(|syntax| exprs::stated_order(cx, syntax, param.ty));
    let frozen = if is_const { Some(Frozen::Const) } else { None };
    let local = cx.declare_local(param.name, param.span, param.ty, frozen);
    cx.db.locals[local].order = order;
    cx.db.locals[local].is_precise = param.has(Keyword::Precise);
    local
}

pub(super) fn finish_body(cx: &mut BodyContext, params: Vec<LocalId>, code: Stmt) -> Body {
    let frame = &mut cx.frame;
    assert!(frame.targets.is_empty() && frame.lambdas.is_empty(), "a statement is still open");
    Body {
        params,
        captures: Vec::new(),
        code,
        runtime_input: frame.runtime_input,
        callees: std::mem::take(&mut frame.callees),
    }
}
