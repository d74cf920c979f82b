//! The bodies of the functions that the compiler synthesizes.
//!
//! Each is checked like a call that the user might have written, so the ordinary rules of overloads
//! and conversions decide what meets a requirement, or what serves as a custom derivative.

use super::exprs::{self, Meaning, Object, Overloads};
use super::{BodyContext, functions};
use crate::base::Name;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::front::check::{
    Body, Call, Database, DeclId, DeclRef, ExprId, ExprKind, Kind, Mode, Parameter, Stmt, StmtKind,
    Table, Ty, generics,
};
use crate::front::syntax::ast::{AccessorKind, AttributeKind, Ident};

/// Which body a call of an interface's method runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dispatch {
    Normal,
    /// The default in the interface, and not the method of the conforming type.
    Default,
}

/// A body that passes the receiver and the arguments of `decl` on to another function.
pub fn calling_body(db: &mut Database, decl: DeclId, callee: DeclRef, dispatch: Dispatch) -> Body {
    let (result, span) = (db.signature(decl).result, db.decls[decl].span);
    db.within(decl, |db| {
        synthesized_body(db, decl, |cx, receiver, args| {
            let args = receiver.into_iter().chain(args.iter().copied()).collect();
            let call =
                Call { callee, args, is_default: dispatch == Dispatch::Default, handler: None };
            cx.push(ExprKind::Call(call), result, span)
        })
    })
}

/// The body of a method that meets a requirement by using a member of the conforming type.
/// It fails with the first error, or with none if the type has no member of that name.
pub fn forwarding_body(
    db: &mut Database,
    method: DeclId,
    table: Table,
    requirement: DeclRef,
) -> Result<Body, Option<Box<Report>>> {
    let mut is_absent = false;
    let (body, errors) = db.within(method, |db| {
        db.attempt(|db| {
            synthesized_body(db, method, |cx, receiver, args| {
                let value = forward(cx, table, requirement, receiver, args);
                is_absent = value.is_none();
                value.unwrap_or_else(|| cx.error_value(Span::NONE))
            })
        })
    });
    if is_absent {
        return Err(None);
    }
    match errors.into_iter().next() {
        Some(error) => Err(Some(Box::new(error))),
        None => Ok(body),
    }
}

/// The body of a function that calls a custom derivative, and the errors in that call.
pub fn custom_body(
    db: &mut Database,
    decl: DeclId,
    custom: &Overloads,
    this_pair: Option<bool>,
    span: Span,
) -> (Body, Vec<Report>) {
    db.within(decl, |db| {
        db.attempt(|db| {
            synthesized_body(db, decl, |cx, receiver, args| {
                let args: Vec<ExprId> = receiver.into_iter().chain(args.iter().copied()).collect();
                call_custom(cx, custom, &args, this_pair, span)
            })
        })
    })
}

/// Uses the conforming type as the requirement describes. `None` if it lacks the name.
fn forward(
    cx: &mut BodyContext,
    table: Table,
    target: DeclRef,
    receiver: Option<ExprId>,
    args: &[ExprId],
) -> Option<ExprId> {
    let (method, requirement) = (cx.db.scope.decl, &cx.db.decls[target.decl]);
    let (kind, holder) = (requirement.kind, cx.db.decls[requirement.parent].kind);
    let name = Ident { name: requirement.name, span: cx.db.decls[method].span };
    let object = receiver.map_or(Object::Type, Object::Value);
    cx.db.scope.is_witness = true;
    if kind == Kind::Constructor {
        return Some(match cx.db.decls.attribute(target.decl, AttributeKind::ImplicitConversion) {
            Some(_) => args[0],
            None => exprs::construct(cx, table.subject, args, name.span),
        });
    }
    let (indices, new_value) = match kind {
        Kind::Accessor(AccessorKind::Set) => (&args[..args.len() - 1], args.last()),
        _ => (args, None),
    };
    let place = if holder == Kind::Subscript {
        exprs::index(cx, receiver?, indices, name.span)
    } else {
        let found = generics::witness_candidates(cx.db, table, name.name);
        if found.is_empty() {
            return None;
        }
        let mut meaning = exprs::meaning_of(cx, found, object, name);
        if kind == Kind::Function {
            let written = cx.db.decls[method].written_params().to_vec();
            if let (Meaning::Functions(overloads), false) = (&mut meaning, written.is_empty()) {
                overloads.explicit =
                    Some(written.into_iter().map(|param| cx.db.param_type(param)).collect());
            }
            let args = exprs::flatten_packs(cx, args);
            let call = exprs::call(cx, meaning, &args, name.span);
            check_exact_parts(cx.db, call, target.decl);
            return Some(call);
        }
        cx.expect_value(meaning, name.span)
    };
    Some(match new_value {
        Some(&value) => exprs::assign(cx, place, value, name.span),
        None => place,
    })
}

/// Types may convert, but a method keeps its requirement's directions, and its lack of a result.
fn check_exact_parts(db: &mut Database, call: ExprId, requirement: DeclId) {
    let ExprKind::Call(Call { callee, .. }) = db.exprs[call].kind else { return };
    let wanted = db.signature(requirement);
    let found = db.signature(callee.decl);
    let span = db.exprs[call].span;
    if wanted.result == Ty::VOID && !matches!(db.ty(call), Ty::VOID | Ty::ERROR) {
        db.error(Code::TypeMismatch, span, "it must return `void`");
    }
    for (wanted, found) in wanted.params.iter().zip(&found.params) {
        let keyword = match wanted.mode {
            mode if mode == found.mode => continue,
            Mode::In => "in",
            Mode::Out => "out",
            Mode::ConstRef => "__constref",
            Mode::InOut | Mode::Ref => continue,
        };
        let message = format!("the parameter `{}` must be `{keyword}`", db.text(found.name));
        db.error(Code::TypeMismatch, span, message);
    }
}

/// If the original has a `this`, that is the first argument, and `this_pair` says whether it
/// is a pair. A method gets its primal, and a static function all of it.
fn call_custom(
    cx: &mut BodyContext,
    custom: &Overloads,
    args: &[ExprId],
    this_pair: Option<bool>,
    span: Span,
) -> ExprId {
    let (made, first) = (cx.db.scope.decl, custom.candidates[0].decl);
    let (mut object, mut args) = (Object::Type, args);
    if let Some(is_pair) = this_pair
        && cx.db.signature(first).receiver.is_some()
    {
        let mut this = args[0];
        if is_pair {
            this = cx.push(ExprKind::Field(this, 0), cx.db.types.parts(cx.ty(this))[0], span);
        }
        (object, args) = (Object::Value(this), &args[1..]);
    }
    let own = cx.db.decls[made].written_params().to_vec();
    let is_parallel = !own.is_empty() && own.len() == cx.db.decls[first].written_params().len();
    let own = if is_parallel {
        Some(own.into_iter().map(|param| cx.db.param_type(param)).collect())
    } else {
        None
    };
    let explicit = custom.explicit.clone().or(own);
    let overloads =
        Overloads { name: custom.name, candidates: custom.candidates.clone(), object, explicit };
    let args = exprs::flatten_packs(cx, args);
    let call = exprs::call(cx, Meaning::Functions(overloads), &args, span);
    if let ExprKind::Call(found) = &cx.db.exprs[call].kind {
        let (found, wanted) = (cx.db.signature(found.callee.decl), cx.db.signature(made));
        let mut params = found.params.iter().rev().zip(wanted.params.iter().rev());
        let keyword = |mode| match mode {
            Mode::In | Mode::ConstRef => "in",
            Mode::Out => "out",
            Mode::InOut | Mode::Ref => "inout",
        };
        let differs = |(found, wanted): &(&Parameter, &Parameter)| {
            keyword(wanted.mode) != keyword(found.mode) && wanted.name != Name::THIS
        };
        if let Some((found, wanted)) = params.find(differs) {
            let message =
                format!("`{}` must be `{}`", cx.db.text(found.name), keyword(wanted.mode));
            return cx.fail(Code::TypeMismatch, span, message);
        }
    }
    if cx.db.signature(made).result == Ty::VOID && !matches!(cx.ty(call), Ty::VOID | Ty::ERROR) {
        return cx.fail(Code::TypeMismatch, span, "it must return `void`");
    }
    call
}

/// The body of a function that the compiler synthesizes: it returns what `build` makes of the
/// receiver and the arguments.
pub(super) fn synthesized_body(
    db: &mut Database,
    decl: DeclId,
    build: impl FnOnce(&mut BodyContext, Option<ExprId>, &[ExprId]) -> ExprId,
) -> Body {
    db.scope.is_witness = true;
    let cx = &mut BodyContext::new(db);
    let params = functions::enter_function(cx, decl);
    let (signature, span) = (cx.db.signature(decl), cx.db.decls[decl].span);
    let values: Vec<ExprId> = params.iter().map(|&param| cx.local_value(param, span)).collect();
    let (receiver, args) = values.split_at(signature.receiver.is_some().into());
    let value = build(cx, receiver.first().copied(), args);
    let kind = match signature.result {
        Ty::VOID => StmtKind::Expr(value),
        result => StmtKind::Return(Some(exprs::coerce(cx, value, result))),
    };
    functions::finish_body(cx, params, Stmt { kind, span })
}
