//! From the declarations that a name leads to, to what it means.

use super::{Meaning, Object, Overloads, calls, convert, describe, overload, written};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, ShortList};
use crate::front::check::bodies::BodyContext;
use crate::front::check::names::{self, Found};
use crate::front::check::record::Referent;
use crate::front::check::{
    Args, Database, DeclId, DeclRef, ExprId, ExprKind, Kind, Storage, Ty, Type, decls, generics,
    types,
};
use crate::front::syntax::ast::{self, AttributeKind, Ident};

pub(super) fn name_meaning(cx: &mut BodyContext, name: Ident) -> Meaning {
    if let Some(local) = cx.use_local(name.name) {
        if let Some(record) = &mut cx.db.record {
            record.note_use(name, Referent::Local(local));
        }
        return Meaning::Value(cx.local_value(local, name.span));
    }
    if name.name == Name::THIS {
        let message = "`this` exists only in methods that are not `static`, and in constructors";
        return Meaning::Value(cx.fail(Code::NeedsInstance, name.span, message));
    }
    if name.name == Name::THIS_TYPE {
        let is_owner = |kind| matches!(kind, Kind::Struct | Kind::Interface | Kind::Extension);
        let owner = cx
            .db
            .decls
            .ancestors(cx.db.scope.decl)
            .find(|&scope| is_owner(cx.db.decls[scope].kind));
        if let Some(owner) = owner {
            return Meaning::Type(cx.db.self_type(owner));
        }
    }
    let found = names::lookup(cx.db, name.name);
    found_or_builtin(cx, found, Object::Implicit, name)
}

pub(super) fn global_meaning(cx: &mut BodyContext, name: Ident) -> Meaning {
    let mut found = Vec::new();
    names::lookup_in_namespace(cx.db, DeclId::ROOT, name.name, &mut found);
    if found.is_empty() {
        names::lookup_in_namespace(cx.db, DeclId::LIBRARY, name.name, &mut found);
    }
    found_or_builtin(cx, found, Object::Type, name)
}

fn found_or_builtin(
    cx: &mut BodyContext,
    found: Vec<Found>,
    object: Object,
    name: Ident,
) -> Meaning {
    if !found.is_empty() {
        return meaning_of(cx, found, object, name);
    }
    if let Some(ty) = names::builtin_type(cx.db, name.name) {
        return Meaning::Type(ty);
    }
    names::report_unknown_name(cx.db, name, cx.frame.local_names());
    Meaning::Value(cx.error_value(name.span))
}

pub(super) fn with_generic_arguments(
    cx: &mut BodyContext,
    generic: &ast::Expr,
    args: &[ast::Expr],
    span: Span,
) -> Meaning {
    let meaning = cx.meaning(generic);
    let params = match &meaning {
        Meaning::Generic(found) => ShortList::new(cx.db.decls[found.decl].written_params()),
        Meaning::Functions(overloads) if let [only] = overloads.candidates[..] => {
            ShortList::new(cx.db.decls[only.decl].written_params())
        }
        _ => ShortList::Empty,
    };
    let args: Vec<Ty> = args
        .iter()
        .enumerate()
        .map(|(at, arg)| written::generic_argument_for(cx, params.get(at).copied(), arg))
        .collect();
    match meaning {
        Meaning::Generic(found) => Meaning::Type(types::instantiate(cx.db, found, &args, span)),
        _ if args.contains(&Ty::ERROR) => Meaning::Value(cx.error_value(span)),
        Meaning::Functions(overloads) => {
            Meaning::Functions(Overloads { explicit: Some(args), ..overloads })
        }
        Meaning::Type(Ty::ERROR) => meaning,
        Meaning::Value(value) if cx.ty(value) == Ty::ERROR => meaning,
        other => {
            let message = format!("{} takes no generic arguments", describe(cx.db, &other));
            Meaning::Value(cx.fail(Code::GenericArguments, span, message))
        }
    }
}

/// Decides what a name means among the declarations that lookup found, of which there is at least
/// one.
pub fn meaning_of(
    cx: &mut BodyContext,
    mut found: Vec<Found>,
    object: Object,
    name: Ident,
) -> Meaning {
    let span = name.span;
    assert!(!found.is_empty(), "an unknown name is reported before it gets here");
    if found.len() > 1 {
        found.sort_by_key(|found| found.distance);
    }
    if let Some(broken) = found.iter().find(|found| cx.db.decls[found.decl].kind == Kind::Error) {
        cx.db.note_use(name, broken.decl);
        return Meaning::Value(cx.error_value(span));
    }
    if cx.db.decls[found[0].decl].kind.is_overloadable() {
        found.retain(|found| cx.db.decls[found.decl].kind.is_overloadable());
        if let Some(record) = &mut cx.db.record {
            let referent = if found.len() == 1 { Referent::Decl } else { Referent::Guess };
            record.note_use(name, referent(found[0].decl));
        }
        return Meaning::Functions(Overloads { name, candidates: found, object, explicit: None });
    }
    let Found { decl, outer, .. } = choose_among(cx.db, &found, name);
    cx.db.index.recycle(found);
    cx.db.note_use(name, decl);
    check_use(cx.db, decl, span);
    let target = DeclRef { decl, args: outer };
    Meaning::Value(match cx.db.decls[decl].kind {
        Kind::Namespace => return Meaning::Namespace(decl),
        Kind::GenericParam(kind) if !kind.is_value => {
            return Meaning::Type(cx.db.param_type(decl));
        }
        Kind::GenericParam(kind) => {
            let (term, mut ty) = (cx.db.param_type(decl), cx.db.type_of(decl));
            if kind.is_pack {
                ty = cx.db.types.expand(ty, term);
            }
            term_value(cx, term, ty, span)
        }
        kind if kind.is_type() && cx.db.decls[decl].written_params().is_empty() => {
            return Meaning::Type(types::type_of_reference(cx.db, target));
        }
        kind if kind.is_type() => return Meaning::Generic(Found { decl, outer, distance: 0 }),
        Kind::EnumCase => {
            let ty = types::named(cx.db, cx.db.decls[decl].parent, outer);
            let value = cx.db.constant_value(decl).unwrap_or(Ty::ERROR);
            let value = types::subst(cx.db, value, outer);
            term_value(cx, value, ty, span)
        }
        Kind::Variable(Storage::Constant) => {
            let value = variable(cx, target, Storage::Constant, span);
            calls::after_object(cx, object, value)
        }
        Kind::Variable(storage) => variable(cx, target, storage, span),
        Kind::Field => field(cx, target, object, span),
        Kind::Property => match receiver_for(cx, target, object, span) {
            Ok(receiver) => accessed(cx, target, receiver.into_iter().collect(), span),
            Err(error) => error,
        },
        _ => cx.error_value(span),
    })
}

/// Picks the nearest of some declarations that cannot be overloaded. A tie is an error.
fn choose_among(db: &mut Database, found: &[Found], name: Ident) -> Found {
    let is_forward = |db: &Database, decl: DeclId| matches!(&db.decls[decl].syntax.kind, ast::DeclKind::Struct(body) if body.members.is_none());
    let mut best = found[0];
    for &other in found[1..].iter().filter(|rival| rival.distance == found[0].distance) {
        let (a, b) = (&db.decls[best.decl], &db.decls[other.decl]);
        let is_redefinition = a.module == b.module
            && db.decls.declaring_scope(a.parent) == db.decls.declaring_scope(b.parent);
        if is_forward(db, best.decl) || overload::is_more_specific(db, other, best) {
            best = other;
        } else if !is_redefinition
            && best.decl != other.decl
            && !overload::is_more_specific(db, best, other)
        {
            let (first, second) = (db.decls[best.decl].span, db.decls[other.decl].span);
            db.error(
                Code::AmbiguousName,
                name.span,
                format!("`{}` is ambiguous", db.text(name.name)),
            )
            .related(first, "it could be this")
            .related(second, "or this");
            break;
        }
    }
    best
}

/// Reports the use of what is hidden or deprecated.
pub(super) fn check_use(db: &mut Database, decl: DeclId, span: Span) {
    if !db.scope.is_witness && !decls::is_accessible(db, decl) {
        names::report_inaccessible(db, decl, span);
    }
    if let Some(advice) = decls::attribute_text(db, decl, AttributeKind::Deprecated) {
        db.warn(Code::Deprecated, span, format!("`{}` is deprecated: {advice}", db.name(decl)));
    }
}

pub(super) fn term_value(cx: &mut BodyContext, term: Ty, ty: Ty, span: Span) -> ExprId {
    let term = types::canonical(cx.db, term);
    match (cx.db.types[term], types::integer_scalar(cx.db, ty)) {
        (Type::Error, _) => cx.error_value(span),
        (Type::Int(value), Some(scalar)) => cx.push(ExprKind::Int(scalar.wrap(value)), ty, span),
        _ => cx.push(ExprKind::Term(term), ty, span),
    }
}

fn variable(cx: &mut BodyContext, target: DeclRef, storage: Storage, span: Span) -> ExprId {
    let DeclRef { decl, args } = target;
    let ty = cx.db.type_of(decl);
    let ty = types::subst(cx.db, ty, args);
    if storage != Storage::Constant {
        if storage != Storage::Specialization {
            cx.frame.runtime_input.get_or_insert(decl);
        }
        return cx.push(ExprKind::Global(target), ty, span);
    }
    let term = if cx.db.decls.requirement_of(decl).is_some() {
        if generics::is_term_requirement(cx.db, decl) {
            Some(generics::associated(cx.db, target))
        } else {
            None
        }
    } else if decls::is_open(cx.db, decl) {
        types::integer_scalar(cx.db, ty).map(|_| cx.db.types.intern(Type::Member(target)))
    } else if is_being_defined(cx.db, decl)
        && args != cx.db.identity(decl)
        && types::integer_scalar(cx.db, ty).is_some()
    {
        Some(cx.db.types.intern(Type::Deferred(target)))
    } else if cx.db.decls[decl].body.is_running() {
        cx.db.report_cycle(decl);
        Some(Ty::ERROR)
    } else {
        cx.db.constant_value(decl).map(|value| types::subst(cx.db, value, args))
    };
    match term {
        Some(term) => term_value(cx, term, ty, span),
        None => {
            cx.frame.callees.push(decl);
            cx.push(ExprKind::Initializer(target, None), ty, span)
        }
    }
}

fn is_being_defined(db: &Database, decl: DeclId) -> bool {
    db.decls[decl].value.is_running() || db.decls[decl].body.is_running()
}

fn field(cx: &mut BodyContext, target: DeclRef, object: Object, span: Span) -> ExprId {
    let parent = cx.db.decls[target.decl].parent;
    let owner = types::named(cx.db, parent, target.args);
    let whole = match instance(cx, target.decl, owner, object, span) {
        Ok(whole) => whole,
        Err(error) => return error,
    };
    let Some((at, bits)) = decls::field_position(cx.db, target.decl) else {
        return cx.error_value(span);
    };
    let (ty, stored) = (cx.db.type_of(target.decl), cx.db.fields(parent)[at as usize].ty);
    let stored = types::subst(cx.db, stored, target.args);
    let field = cx.push(ExprKind::Field(whole, at), stored, span);
    bits.map_or(field, |bits| cx.push(ExprKind::BitField(field, bits), ty, span))
}

/// The `this` for a method, property or subscript, if it has one.
pub(super) fn receiver_for(
    cx: &mut BodyContext,
    target: DeclRef,
    object: Object,
    span: Span,
) -> Result<Option<ExprId>, ExprId> {
    let Some(receiver) = cx.db.signature(target.decl).receiver else { return Ok(None) };
    let ty = types::subst(cx.db, receiver.ty, target.args);
    instance(cx, target.decl, ty, object, span).map(Some)
}

fn instance(
    cx: &mut BodyContext,
    member: DeclId,
    owner: Ty,
    object: Object,
    span: Span,
) -> Result<ExprId, ExprId> {
    let block = cx.db.decls[cx.db.decls[member].parent].block_variable;
    let value = match object {
        Object::Value(value) => Some(value),
        // The members of a `cbuffer` need nothing before them.
        _ if let Some(decl) = block => {
            Some(variable(cx, DeclRef { decl, args: Args::EMPTY }, Storage::Parameter, span))
        }
        // `Base::method()` is about `this` too.
        Object::Implicit | Object::Type => {
            cx.use_local(Name::THIS).map(|this| cx.local_value(this, span))
        }
    };
    let owner = types::canonical(cx.db, owner);
    if owner == Ty::ERROR || value.is_some_and(|value| cx.ty(value) == Ty::ERROR) {
        return Err(cx.error_value(span));
    }
    if let Some(converted) = value.and_then(|value| convert::upcast(cx, value, owner)) {
        return Ok(converted);
    }
    let (noun, name) = (cx.db.decls[member].kind.noun(), cx.db.name(member));
    let message = format!("the {noun} `{name}` needs a value of type `{}`", owner.show(cx.db));
    Err(cx.fail(Code::NeedsInstance, span, message))
}

pub(super) fn accessed(
    cx: &mut BodyContext,
    target: DeclRef,
    args: Vec<ExprId>,
    span: Span,
) -> ExprId {
    let ty = cx.db.signature(target.decl).result;
    let ty = types::subst(cx.db, ty, target.args);
    cx.frame.callees.extend(cx.db.decls.accessor(target.decl, ast::AccessorKind::Get));
    cx.push(ExprKind::Accessed(target, args.into()), ty, span)
}
