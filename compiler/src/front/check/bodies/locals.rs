//! Declarations inside a body.

use std::rc::Rc;

use super::{BodyContext, exprs};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::validate::{self, Bearer};
use crate::front::check::{
    DeclId, ExprId, ExprKind, Frozen, Kind, Local, Query, StmtKind, Storage, Ty, Type, constants,
    decls, names, types,
};
use crate::front::syntax::ast::{self, DeclKind, Keyword};

pub(super) fn local_declaration(cx: &mut BodyContext, syntax: &Rc<ast::Decl>) -> Option<StmtKind> {
    let ast::Ident { name, span } = syntax.name;
    if let (Some(record), Some(doc)) = (&mut cx.db.record, syntax.doc) {
        record.docs.insert(span, doc);
    }
    let has = |keyword| syntax.modifiers.has(keyword);
    let is_const = has(Keyword::Const) || has(Keyword::Constexpr) || has(Keyword::Let);
    let variable = match &syntax.kind {
        DeclKind::Variable(variable) => variable,
        DeclKind::Error => {
            cx.declare_local(name, span, Ty::ERROR, None);
            return None;
        }
        DeclKind::Function(_) => {
            cx.db.error(
                Code::InvalidDeclaration,
                span,
                "a function cannot stand in another function; move it out, or use a lambda",
            );
            cx.declare_local(name, span, Ty::ERROR, None);
            return None;
        }
        _ => {
            let decl = declare_in_block(cx, syntax)?;
            cx.db.local_decls.push(decl);
            return None;
        }
    };
    validate::check_modifiers(cx.db, syntax, Bearer::Local);
    let written = variable.ty.as_ref().map(|written| exprs::variable_type(cx, written));
    let value = variable.init.as_ref().map(|init| initial_value(cx, init, written));
    let ty = match (value.map(|value| cx.ty(value)), written) {
        (_, Some(ty)) if !ty.lacks_length(cx.db) => ty,
        (Some(ty), _) => ty,
        (None, Some(ty)) => ty,
        (None, None) => decls::missing_type(cx.db, syntax.name),
    };
    let ty = if decls::stores(cx.db, ty, &|db, ty| ty.is_unsized_data(db)) {
        cx.db.error(
            Code::InvalidType,
            span,
            format!("a variable needs a size, and `{}` has none", ty.show(cx.db)),
        );
        Ty::ERROR
    } else {
        ty
    };
    validate::check_placement(cx.db, syntax, Bearer::Local, ty);
    if has(Keyword::Groupshared) || has(Keyword::Static) && !is_const {
        let value = if has(Keyword::Groupshared) {
            value
        } else {
            value.or_else(|| exprs::default_constructed(cx, ty, span))
        };
        return static_local(cx, syntax, ty, value);
    }
    let value = value.or_else(|| implicit_value(cx, ty, span));
    if is_const && value.is_none() && ty != Ty::ERROR {
        let code = if has(Keyword::Static) { Code::InvalidDeclaration } else { Code::NoEffect };
        cx.db.error(code, span, format!("the constant `{}` needs a value", cx.db.text(name)));
    }
    let order = match (written, value) {
        (None, Some(value)) => types::order_of(cx.db, value),
        _ => exprs::stated_order(cx, syntax, ty),
    };
    let frozen = if is_const { Some(Frozen::Const) } else { None };
    let local = cx.declare_local(name, span, ty, frozen);
    cx.db.locals[local].is_precise = has(Keyword::Precise);
    cx.db.locals[local].order = order;
    if is_const {
        cx.db.locals[local].constant = value;
    }
    Some(StmtKind::Declare(local, value))
}

/// What a variable without an initializer starts as, if its type says.
fn implicit_value(cx: &mut BodyContext, ty: Ty, span: Span) -> Option<ExprId> {
    if ty.as_kind(cx.db, Kind::Struct).is_none() && !ty.is_abstract(cx.db) {
        return None;
    }
    let value = exprs::default_value(cx, ty, span);
    if matches!(cx.db.exprs[value].kind, ExprKind::Zero) { None } else { Some(value) }
}

/// Checks an initializer, and converts it to the written type. `T[]` takes its length from it.
pub(super) fn initial_value(
    cx: &mut BodyContext,
    syntax: &ast::Expr,
    written: Option<Ty>,
) -> ExprId {
    let value = cx.value(syntax);
    let ty = cx.ty(value);
    match written.map(|written| (written, cx.db.types[written], cx.db.types[ty])) {
        Some((_, Type::Array(a, Ty::UNSIZED), Type::Array(b, _))) if a == b => value,
        Some((written, ..)) => exprs::coerce(cx, value, written),
        None if matches!(ty, Ty::LIST | Ty::NONE) => cx.fail(
            Code::InvalidInitializer,
            syntax.span,
            format!("`{}` does not tell the type; write it", ty.show(cx.db)),
        ),
        None => value,
    }
}

fn static_local(
    cx: &mut BodyContext,
    syntax: &Rc<ast::Decl>,
    ty: Ty,
    value: Option<ExprId>,
) -> Option<StmtKind> {
    let decl = declare_in_block(cx, syntax)?;
    cx.db.decls[decl].ty = Query::Done(ty);
    cx.db.decls[decl].body = Query::Done(None);
    if cx.db.decls[decl].kind == Kind::Variable(Storage::Groupshared) && value.is_some() {
        validate::report_groupshared_initializer(cx.db, decl);
    }
    Some(StmtKind::InitializeOnce(cx.db.own_reference(decl), value?))
}

/// Opens a scope for the declaration, which also holds the constants that it may mention.
fn declare_in_block(cx: &mut BodyContext, syntax: &Rc<ast::Decl>) -> Option<DeclId> {
    let block =
        decls::add_synthesized(cx.db, Kind::Block, cx.db.scope.decl, Name::EMPTY, syntax.name.span);
    cx.bind_name(syntax.name.name, syntax.name.span, None);
    for local in cx.frame.visible_locals() {
        let Some(value) =
            cx.db.locals[local].constant.and_then(|value| constants::fold(cx.db, value))
        else {
            continue;
        };
        let Local { name, span, ty, .. } = cx.db.locals[local];
        let constant =
            decls::add_synthesized(cx.db, Kind::Variable(Storage::Constant), block, name, span);
        cx.db.decls[constant].ty = Query::Done(ty);
        cx.db.decls[constant].value = Query::Done(Some(value));
        names::declare(cx.db, block, constant);
    }
    cx.db.scope.decl = block;
    decls::collect(cx.db, block, syntax)
}
