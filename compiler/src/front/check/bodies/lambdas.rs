//! A lambda is a struct of copies of the variables that it uses, with an `operator()`.

use std::mem;
use std::rc::Rc;

use super::frame::OpenLambda;
use super::{BodyContext, Dispatch, exprs, flow, functions, stmts, synthesized};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Handle, Name};
use crate::front::check::{
    Body, Database, DeclId, DeclRef, ExprId, ExprKind, FieldInfo, FieldRole, Kind, LibraryItem,
    LocalId, Mode, Parameter, Query, Receiver, Signature, Ty, Type, decls, names, types,
};
use crate::front::syntax::ast;

pub(super) fn lambda(
    cx: &mut BodyContext,
    params: &[Rc<ast::Decl>],
    syntax: &ast::Stmt,
    span: Span,
) -> ExprId {
    let params = exprs::parameters(cx, params);
    let first = LocalId::new(cx.db.locals.len());
    let frame = &mut cx.frame;
    frame.lambdas.push(OpenLambda { first_local: first, captures: Vec::new() });
    let outer = (
        frame.result.take(),
        frame.throws.take(),
        frame.constructed.take(),
        mem::take(&mut frame.targets),
    );
    let (mut locals, code) = cx.in_block(|cx| {
        let locals: Vec<LocalId> =
            params.iter().map(|param| functions::declare_parameter(cx, param)).collect();
        (locals, stmts::statement(cx, syntax))
    });
    let frame = &mut cx.frame;
    let result = frame.result.unwrap_or(Ty::VOID);
    (frame.result, frame.throws, frame.constructed, frame.targets) = outer;
    let captures = frame.lambdas.pop().expect("this lambda is open").captures;

    let types: Vec<Ty> = captures.iter().map(|&local| cx.db.locals[local].ty).collect();
    if types.iter().chain([&result]).any(|&ty| cx.db.types.contents(ty).opened) {
        let message =
            "a lambda cannot capture or return a value whose type comes from an interface value";
        return cx.fail(Code::Unsupported, span, message);
    }
    if result == Ty::ERROR || params.iter().any(|param| param.ty == Ty::ERROR) {
        return cx.error_value(span);
    }
    let (ty, method) = declare_lambda(cx.db, &types, params, result, span);
    locals.insert(0, cx.new_local(Name::THIS, span, ty, None));
    let values = captures.iter().map(|&local| cx.local_value(local, span)).collect();
    let body = Body { params: locals, captures, code, runtime_input: None, callees: Vec::new() };
    if let Some(message) = flow::check_flow(cx.db, method, &body) {
        cx.db.error(Code::MissingReturn, span, message);
    }
    cx.db.decls[method].body = Query::Done(Some(Rc::new(body)));
    cx.push(ExprKind::Construct(values), ty, span)
}

/// The first `return` settles a lambda's result type, and the others must agree with it.
pub(super) fn later_lambda_result(cx: &mut BodyContext, syntax: &ast::Expr, ty: Ty) -> ExprId {
    let value = cx.value(syntax);
    if matches!(cx.ty(value), Ty::ERROR | Ty::LIST | Ty::NONE)
        || [Ty::ERROR, cx.ty(value)].contains(&ty)
    {
        return exprs::coerce(cx, value, ty);
    }
    let message = format!(
        "this lambda returns a `{}` above, and a `{}` here",
        ty.show(cx.db),
        cx.ty(value).show(cx.db)
    );
    cx.fail(Code::TypeMismatch, syntax.span, message)
}

/// A function that calls a lambda without captures, if that has the wanted `functype`.
pub(super) fn lambda_as_function(
    cx: &mut BodyContext,
    lambda: ExprId,
    wanted: Ty,
) -> Option<ExprId> {
    let (ty, span) = (cx.ty(lambda), cx.db.exprs[lambda].span);
    let named =
        ty.as_kind(cx.db, Kind::Lambda).filter(|named| cx.db.fields(named.decl).is_empty())?;
    let signature = cx.db.signature(cx.db.index.declared(named.decl, Name::CALL_OPERATOR)[0]);
    if types::lambda_type(cx.db, ty) != Some(wanted)
        || signature.params.iter().any(|param| param.mode != Mode::In)
    {
        return None;
    }
    let decl = decls::add_synthesized(cx.db, Kind::Function, named.decl, Name::EMPTY, span);
    cx.db.decls[decl].signature =
        Query::Done(Rc::new(Signature { receiver: None, ..(*signature).clone() }));
    let body = cx.db.within(decl, |db| {
        synthesized::synthesized_body(db, decl, |cx, _, args| {
            let ty = cx.db.declared_type(named.decl);
            let object = cx.push(ExprKind::Construct([].into()), ty, span);
            exprs::call_method(cx, object, Name::CALL_OPERATOR, args, span)
        })
    });
    cx.db.decls[decl].body = Query::Done(Some(Rc::new(body)));
    Some(cx.push(ExprKind::FunctionValue(DeclRef { decl, ..named }), wanted, span))
}

/// A lambda that calls the function.
pub(super) fn function_object(cx: &mut BodyContext, function: ExprId) -> ExprId {
    let (ExprKind::FunctionValue(callee), Type::Function(types, result)) =
        (cx.db.exprs[function].kind.clone(), cx.db.types[cx.ty(function)])
    else {
        return function;
    };
    let span = cx.db.exprs[function].span;
    let params =
        cx.db.types[types].iter().map(|&ty| Parameter::by_value(Name::EMPTY, span, ty)).collect();
    let (ty, method) = declare_lambda(cx.db, &[], params, result, span);
    let body = synthesized::calling_body(cx.db, method, callee, Dispatch::Normal);
    cx.db.decls[method].body = Query::Done(Some(Rc::new(body)));
    cx.push(ExprKind::Construct([].into()), ty, span)
}

fn declare_lambda(
    db: &mut Database,
    captures: &[Ty],
    params: Vec<Parameter>,
    result: Ty,
    span: Span,
) -> (Ty, DeclId) {
    let name = db.session.names.intern("lambda");
    let decl = decls::add_synthesized(db, Kind::Lambda, db.scope.decl, name, span);
    let ty = db.declared_type(decl);
    let args: Vec<Ty> = [result].into_iter().chain(params.iter().map(|param| param.ty)).collect();
    let is_plain = params.iter().all(|param| param.mode == Mode::In);
    let interface = if is_plain {
        Some((names::library_type(db, LibraryItem::FunctionInterface, &args), span))
    } else {
        None
    };
    db.decls[decl].bases = Query::Done(interface.into_iter().collect());
    db.decls[decl].fields = Query::Done(
        captures.iter().map(|&ty| FieldInfo { ty, role: FieldRole::Capture }).collect(),
    );

    let method = decls::add_synthesized(db, Kind::Function, decl, Name::CALL_OPERATOR, span);
    let receiver = Some(Receiver { ty, mode: Mode::In });
    db.decls[method].signature =
        Query::Done(Rc::new(Signature { receiver, params, result, throws: None }));
    names::declare(db, decl, method);
    (ty, method)
}
