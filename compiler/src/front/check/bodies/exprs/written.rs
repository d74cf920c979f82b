//! Expressions in the places where a type or a generic argument stands.

use std::rc::Rc;

use super::{Meaning, convert, describe};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::decls::{self, DeclId, Kind};
use crate::front::check::{Database, Mode, Parameter, Ty, Type, constants, names, types};
use crate::front::syntax::ast::{self, DeclKind, ExprKind, Keyword, MeshRole};
use crate::ir::MatrixOrder;

pub fn written_type(cx: &mut BodyContext, syntax: &ast::Expr) -> Ty {
    let ty = ordered_type(cx, syntax);
    cx.db.types.unordered(ty)
}

/// A written type, with its matrix order.
pub fn ordered_type(cx: &mut BodyContext, syntax: &ast::Expr) -> Ty {
    let meaning = cx.ordered_meaning(syntax);
    expect_ordered_type(cx.db, meaning, syntax.span)
}

/// The type of a variable, field, parameter or element.
pub fn value_type(cx: &mut BodyContext, syntax: &ast::Expr) -> Ty {
    let ty = written_type(cx, syntax);
    let message = match cx.db.types[ty] {
        Type::Void => "a value cannot have the type `void`",
        Type::Both(..) => {
            "a conjunction of interfaces is a constraint, not the type of a value; \
                 declare an interface that inherits from both"
        }
        Type::Vector(..) | Type::Matrix(..) => {
            return types::check_inhabited(cx.db, ty, syntax.span);
        }
        _ => return ty,
    };
    cx.db.error(Code::InvalidType, syntax.span, message);
    Ty::ERROR
}

/// The type of a variable or field, which unlike a parameter cannot stand for a whole pack.
pub fn variable_type(cx: &mut BodyContext, syntax: &ast::Expr) -> Ty {
    let ty = value_type(cx, syntax);
    if !ty.is_pack(cx.db) {
        return ty;
    }
    let message = format!("a variable cannot hold a pack; write `Tuple<{}>`", ty.show(cx.db));
    cx.db.error(Code::InvalidPack, syntax.span, message);
    Ty::ERROR
}

pub fn expect_type(db: &mut Database, meaning: Meaning, span: Span) -> Ty {
    let ty = expect_ordered_type(db, meaning, span);
    db.types.unordered(ty)
}

pub fn expect_ordered_type(db: &mut Database, meaning: Meaning, span: Span) -> Ty {
    match meaning {
        Meaning::Type(ty) => types::canonical(db, ty),
        Meaning::Generic(found)
            if db.decls[db.decls[found.decl].params[0]].is_pack() && !db.is_inside(found.decl) =>
        {
            let message =
                format!("`{0}` needs generic arguments; `{0}<>` has none", db.name(found.decl));
            db.error(Code::GenericArguments, span, message);
            Ty::ERROR
        }
        Meaning::Generic(found) => types::instantiate(db, found, &[], span),
        Meaning::Value(value) if db.exprs[value].ty == Ty::ERROR => Ty::ERROR,
        other => {
            let message = format!("expected a type, found {}", describe(db, &other));
            db.error(Code::WrongKindOfName, span, message);
            Ty::ERROR
        }
    }
}

/// A type, or a constant.
pub fn generic_argument(cx: &mut BodyContext, syntax: &ast::Expr) -> Ty {
    generic_argument_for(cx, None, syntax)
}

/// Terms have no types, so this is the last chance to see that an enum parameter gets that enum.
pub(super) fn generic_argument_for(
    cx: &mut BodyContext,
    param: Option<DeclId>,
    syntax: &ast::Expr,
) -> Ty {
    match cx.ordered_meaning(syntax) {
        Meaning::Value(mut value) => {
            if let Some(param) = param.filter(|&param| {
                cx.db.decls[param].is_value_param()
                    && !cx.db.decls[param].is_pack()
                    && !cx.db.decls[param].ty.is_running()
            }) {
                let wanted = cx.db.type_of(param);
                if wanted.as_kind(cx.db, Kind::Enum).is_some() && cx.db.types.is_closed(wanted) {
                    value = convert::coerce(cx, value, wanted);
                }
            }
            constants::expect_constant(cx.db, value, "a generic argument")
        }
        other => expect_ordered_type(cx.db, other, syntax.span),
    }
}

pub(super) fn array_type(cx: &mut BodyContext, element: Ty, sizes: &[ast::Expr], span: Span) -> Ty {
    let len = match sizes {
        [] => Ty::UNSIZED,
        [size] => {
            let value = cx.value(size);
            constants::expect_length(cx.db, value)
        }
        _ => {
            cx.db.error(Code::InvalidType, span, "an array has one length; write `T[2][3]`");
            Ty::ERROR
        }
    };
    let ty = types::hoist_order(cx.db, Type::Array(element, len));
    types::check_shape(cx.db, ty, span)
}

/// The order that a declaration in the current scope states for its value or result of type `ty`.
pub fn stated_order(cx: &mut BodyContext, syntax: &ast::Decl, ty: Ty) -> Option<MatrixOrder> {
    if !ty.takes_order(cx.db) {
        return None;
    }
    // As in slangc, the keyword of a declaration does nothing to an array.
    let mut keywords = syntax.modifiers.keywords.iter();
    if !matches!(cx.db.types[ty], Type::Array(..))
        && let Some(order) = keywords.find_map(|(keyword, _)| keyword.matrix_order())
    {
        return Some(order);
    }
    let written = match &syntax.kind {
        DeclKind::Variable(variable) => variable.ty.as_ref()?,
        DeclKind::Function(function) => function.result.as_ref()?,
        DeclKind::Property(accessed) | DeclKind::Subscript(accessed) => &accessed.ty,
        _ => return None,
    };
    // The type has been checked before, so what it reports and demands is known.
    let obligations = cx.db.obligations.len();
    let (ordered, _) = cx.attempt(|cx| ordered_type(cx, written));
    cx.db.obligations.truncate(obligations);
    cx.db.types.order(ordered)
}

/// The alias that a type names, as in `A`, `::A`, `Outer.A` or `A<int>`.
pub fn named_alias(cx: &mut BodyContext, written: &ast::Expr) -> Option<DeclId> {
    let mut found = Vec::new();
    match &written.kind {
        &ExprKind::Name(name) => found = names::lookup(cx.db, name),
        &ExprKind::GlobalName(name) => {
            names::lookup_in_namespace(cx.db, DeclId::ROOT, name, &mut found)
        }
        ExprKind::Member(outer, name) => match cx.attempt(|cx| cx.meaning(outer)).0 {
            Meaning::Namespace(outer) => {
                names::lookup_in_namespace(cx.db, outer, name.name, &mut found)
            }
            Meaning::Type(outer) => found = names::members(cx.db, outer, name.name),
            _ => {}
        },
        ExprKind::Generic(generic, _) => return named_alias(cx, generic),
        _ => {}
    }
    let nearest = found.iter().min_by_key(|found| found.distance)?.decl;
    if cx.db.decls[nearest].kind == Kind::Alias { Some(nearest) } else { None }
}

pub fn parameters(cx: &mut BodyContext, all: &[Rc<ast::Decl>]) -> Vec<Parameter> {
    let mut params = Vec::new();
    for syntax in all {
        let ast::Ident { name, span } = syntax.name;
        let (ty, has_default) = match &syntax.kind {
            DeclKind::Variable(ast::Variable { ty: Some(ty), init, .. }) => {
                (value_type(cx, ty), init.is_some())
            }
            DeclKind::Variable(_) => {
                cx.db.error(Code::InvalidDeclaration, span, "a parameter needs a type");
                (Ty::ERROR, false)
            }
            _ => (Ty::ERROR, false),
        };
        let mode = syntax.modifiers.keywords.iter().find_map(|(keyword, _)| match keyword {
            Keyword::Out => Some(Mode::Out),
            Keyword::InOut => Some(Mode::InOut),
            Keyword::Ref | Keyword::Groupshared => Some(Mode::Ref),
            Keyword::ConstRef => Some(Mode::ConstRef),
            _ => None,
        });
        let follows_default = params.last().is_some_and(|param: &Parameter| param.has_default);
        if follows_default && !has_default && !ty.is_pack(cx.db) {
            let message = "this parameter needs a default value, since the one before has one";
            cx.db.error(Code::InvalidDeclaration, span, message);
        }
        if matches!(mode, Some(Mode::Out | Mode::InOut)) && ty.is_pack(cx.db) {
            cx.db.error(
                Code::InvalidPack,
                span,
                "a pack cannot be `out` or `inout`; return a `Tuple`",
            );
        }
        if has_default && matches!(mode, Some(Mode::Out | Mode::InOut)) {
            cx.db.error(
                Code::InvalidDeclaration,
                span,
                "an `out` or `inout` parameter cannot have a default value",
            );
        }
        // Unlike an `out` parameter, an output of a mesh shader need not be written whole.
        let is_output =
            decls::mesh_role(cx.db, syntax, ty).is_some_and(|role| role != MeshRole::Payload);
        let mode = if is_output { Some(Mode::Ref) } else { mode };
        let (mode, syntax) = (mode.unwrap_or(Mode::In), Some(syntax.clone()));
        params.push(Parameter { name, span, ty, mode, has_default, syntax });
    }
    params
}
