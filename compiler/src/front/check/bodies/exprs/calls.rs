//! Calls, once the callee and the arguments are known.

use super::overload::{self, Match};
use super::{
    Meaning, Object, Overloads, access, any_error, constructors, convert, failed_call, places,
    pointers, reference,
};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::{BodyContext, jumps};
use crate::front::check::{
    Call, Database, DeclRef, ExprId, ExprKind, Kind, LibraryItem, Mode, Ty, Type, count, decls,
    generics, names, types,
};
use crate::front::syntax::ast::{self, AttributeKind, Ident};

pub fn call(cx: &mut BodyContext, callee: Meaning, args: &[ExprId], span: Span) -> ExprId {
    if any_error(cx.db, args) {
        places::assume_written(cx.db, args);
        return cx.error_value(span);
    }
    match callee {
        Meaning::Functions(overloads) => match overload::resolve(cx, &overloads, args) {
            Ok(chosen) => {
                cx.db.note_use(overloads.name, chosen.callee.decl);
                if cx.db.decls[chosen.callee.decl].item == Some(LibraryItem::AddressOf) {
                    return pointers::address_of(cx, args[0], pointers::Taken::ByFunction, span);
                }
                finish_call(cx, chosen, overloads.object, span)
            }
            Err(failure) => {
                failed_call::report_failed_call(cx, &overloads, args, failure, span);
                places::assume_written(cx.db, args);
                cx.error_value(span)
            }
        },
        Meaning::Type(ty) => constructors::construct(cx, ty, args, span),
        Meaning::Generic(found) => constructors::construct_generic(cx, found, args, span),
        other => {
            let callee = cx.expect_value(other, span);
            call_value(cx, callee, args, span)
        }
    }
}

fn call_value(cx: &mut BodyContext, callee: ExprId, args: &[ExprId], span: Span) -> ExprId {
    let callee = access::look_through(cx, callee);
    let ty = cx.ty(callee);
    if let Type::Function(params, result) = cx.db.types[ty] {
        let params = cx.db.types[params].clone();
        if params.len() != args.len() {
            let message = format!(
                "this function takes {}, not {}",
                count(params.len(), "argument"),
                args.len()
            );
            return cx.fail(Code::NoMatchingCall, span, message);
        }
        let args = args
            .iter()
            .zip(params.iter())
            .map(|(&arg, &ty)| convert::coerce(cx, arg, ty))
            .collect();
        return cx.push(ExprKind::CallValue(callee, args), result, span);
    }
    if names::is_broken(cx.db, ty) {
        places::assume_written(cx.db, args);
        return cx.error_value(span);
    }
    let candidates = names::members(cx.db, ty, Name::CALL_OPERATOR);
    if candidates.is_empty() {
        let message = format!("a value of type `{}` cannot be called", ty.show(cx.db));
        return cx.fail(Code::WrongKindOfName, cx.db.exprs[callee].span, message);
    }
    let name = Ident { name: Name::CALL_OPERATOR, span };
    let overloads = Overloads { name, candidates, object: Object::Value(callee), explicit: None };
    call(cx, Meaning::Functions(overloads), args, span)
}

pub(super) fn call_library(
    cx: &mut BodyContext,
    item: LibraryItem,
    explicit: &[Ty],
    args: &[ExprId],
    span: Span,
) -> ExprId {
    let candidates = names::library_overloads(cx.db, item);
    let name = Ident { name: cx.db.decls[candidates[0].decl].name, span };
    let overloads =
        Overloads { name, candidates, object: Object::Type, explicit: Some(explicit.to_vec()) };
    call(cx, Meaning::Functions(overloads), args, span)
}

/// Warns of a mistake, and gives an expression that makes it an error if an entry point reaches it.
/// slangc lets such mistakes pass in code that nothing calls, and so real libraries have them.
pub fn refuse_if_reached(cx: &mut BodyContext, code: Code, span: Span, message: &str) -> ExprId {
    cx.db.warn(Code::ErrorIfReached, span, message);
    let string = names::library_type(cx.db, LibraryItem::String, &[]);
    let [message, code] = [message, code.text()].map(|text| {
        let text = cx.db.session.names.intern(text);
        cx.push(ExprKind::Text(text), string, span)
    });
    let never = cx.push(ExprKind::Int(0), Ty::BOOL, span);
    call_library(cx, LibraryItem::Refuse, &[], &[never, message, code], span)
}

pub fn call_method(
    cx: &mut BodyContext,
    object: ExprId,
    name: Name,
    args: &[ExprId],
    span: Span,
) -> ExprId {
    let name = Ident { name, span };
    let method = access::member(cx, Meaning::Value(object), name, span);
    call(cx, method, args, span)
}

pub(super) fn finish_call(
    cx: &mut BodyContext,
    chosen: Match,
    object: Object,
    span: Span,
) -> ExprId {
    let Match { callee, mut args, lossy, .. } = chosen;
    reference::check_use(cx.db, callee.decl, span);
    for (arg, to) in lossy {
        convert::warn_lossy(cx.db, arg, to);
    }
    let signature = cx.db.signature(callee.decl);
    for (&arg, param) in args.iter().zip(&signature.params) {
        if param.mode.writes() {
            places::mark_written(cx.db, arg);
        }
    }
    match reference::receiver_for(cx, callee, object, span) {
        Ok(Some(receiver)) => args.insert(0, receiver),
        Ok(None) => {}
        Err(error) => return error,
    }
    if cx.db.decls[callee.decl].kind == Kind::Subscript {
        return reference::accessed(cx, callee, args, span);
    }
    match signature.receiver.map(|receiver| receiver.mode) {
        Some(Mode::InOut) => {
            if places::why_not_writable(cx, args[0]).is_some() {
                let what = format!("call the`[mutating]` method `{}` on", cx.db.name(callee.decl));
                places::expect_writable(cx, args[0], &what, span);
            } else {
                places::mark_written(cx.db, args[0]);
            }
        }
        Some(Mode::Ref) => places::mark_written(cx.db, args[0]),
        _ => {}
    }
    let mut handler = None;
    if let Some(error) = signature.throws {
        let error = types::subst(cx.db, error, callee.args);
        if cx.frame.tried.take_if(|tried| *tried == span).is_some() || cx.db.scope.is_witness {
            handler = jumps::handler_for(cx, error, span);
        } else {
            let message =
                format!("`{}` can throw, so the call needs `try`", cx.db.name(callee.decl));
            cx.db.error(Code::UnhandledThrow, span, message);
        }
    }
    cx.frame.callees.push(callee.decl);
    let result = types::subst(cx.db, signature.result, callee.args);
    let call = cx.push(
        ExprKind::Call(Call { callee, args: args.into(), is_default: false, handler }),
        result,
        span,
    );
    if signature.receiver.is_some() { call } else { after_object(cx, object, call) }
}

/// A static member ignores the value before the dot, which may still tell its type at run time.
pub(super) fn after_object(cx: &mut BodyContext, object: Object, member: ExprId) -> ExprId {
    match object {
        Object::Value(value)
            if cx.db.types.contents(cx.ty(value)).opened
                || matches!(cx.db.exprs[value].kind, ExprKind::Call(_)) =>
        {
            cx.push(ExprKind::Sequence(value, member), cx.ty(member), cx.db.exprs[member].span)
        }
        _ => member,
    }
}

pub(super) fn try_call(cx: &mut BodyContext, call: &ast::Expr, span: Span) -> ExprId {
    let outer = cx.frame.tried.replace(call.span);
    let value = cx.value(call);
    let unused = std::mem::replace(&mut cx.frame.tried, outer);
    if unused.is_some() && cx.ty(value) != Ty::ERROR {
        cx.db.error(
            Code::UnhandledThrow,
            span,
            "`try` must stand before a call of a function that throws",
        );
    }
    value
}

pub(super) fn function_value(cx: &mut BodyContext, overloads: Overloads, span: Span) -> ExprId {
    let found = overloads.candidates[0];
    let is_alone = overloads.candidates[1..].iter().all(|other| {
        other.distance > found.distance || decls::has_same_parameters(cx.db, found.decl, other.decl)
    });
    let mut given = Vec::new();
    let args = match types::given_arguments(cx.db, found, overloads.explicit.as_deref(), &mut given)
    {
        Ok(()) => generics::infer(cx.db, found.decl, &given, &[]).ok(),
        Err(_) => None,
    };
    let signature = cx.db.signature(found.decl);
    let is_plain = signature.receiver.is_none()
        && signature.throws.is_none()
        && signature.params.iter().all(|param| param.mode == Mode::In);
    let (true, true, Some(args)) = (is_alone, is_plain, args) else {
        let message = format!("`{}` must be called", cx.db.text(overloads.name.name));
        cx.db.error(Code::WrongKindOfName, span, message)
                .note("a function is a value only if it is not overloaded, and has no `this` or `out` parameters");
        return cx.error_value(span);
    };
    let params: Vec<Ty> =
        signature.params.iter().map(|param| types::subst(cx.db, param.ty, args)).collect();
    let ty = Type::Function(cx.db.types.list(&params), types::subst(cx.db, signature.result, args));
    let ty = cx.db.types.intern(ty);
    cx.push(ExprKind::FunctionValue(DeclRef { decl: found.decl, args }), ty, span)
}

/// An expression whose value is not used.
pub fn discarded(cx: &mut BodyContext, syntax: &ast::Expr) -> ExprId {
    let value = cx.value(syntax);
    check_discard(cx.db, value);
    match cx.db.exprs[value].kind {
        ExprKind::List(_) => cx.fail(
            Code::WrongKindOfName,
            syntax.span,
            "this list does nothing; is a type missing?",
        ),
        ExprKind::FunctionValue(_) => {
            cx.db.warn(Code::NoEffect, syntax.span, "this does not call the function; add `()`");
            cx.push(ExprKind::Zero, Ty::VOID, syntax.span)
        }
        _ => value,
    }
}

fn check_discard(db: &mut Database, value: ExprId) {
    match db.exprs[value].kind {
        ExprKind::Call(Call { callee: DeclRef { decl, .. }, .. })
            if db.decls.has_attribute(decl, AttributeKind::NoDiscard)
                && db.decls[decl].kind == Kind::Function
                && db.ty(value) != Ty::VOID =>
        {
            let message = format!("the result of `{}` must be used", db.name(decl));
            db.error(Code::DiscardedResult, db.exprs[value].span, message)
                .note("cast it to `void` to drop it");
        }
        ExprKind::Conditional(_, a, b) => {
            check_discard(db, a);
            check_discard(db, b);
        }
        ExprKind::Sequence(_, last) => check_discard(db, last),
        _ => {}
    }
}
