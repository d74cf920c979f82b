//! How a query on a declaration has an expression checked. Each function starts a body of its own,
//! without locals, in the current scope.

use std::rc::Rc;

use super::exprs::{self, Object, Overloads};
use super::{BodyContext, functions};
use crate::base::diagnostic::Code;
use crate::front::check::names::Found;
use crate::front::check::{
    Body, Database, DeclId, ExprId, ExprKind, Extent, Kind, ModuleId, Parameter, Query, Stmt,
    StmtKind, Storage, Ty, Type, constants, generics, types,
};
use crate::front::syntax::ast::{self, DeclKind, Ident};
use crate::front::syntax::parse_expression;
use crate::ir::MatrixOrder;

/// The code of a function, or the initializer of a variable or a field.
pub fn check_body(db: &mut Database, decl: DeclId) -> Option<Body> {
    let cx = &mut BodyContext::new(db);
    if !matches!(cx.db.decls[decl].kind, Kind::Field | Kind::Variable(_)) {
        return functions::function_body(cx, decl);
    }
    let ty = cx.db.type_of(decl);
    functions::initializer(cx, decl, Some(ty))
}

/// The type of a variable's initial value. The checked initializer is kept as its body.
pub fn infer_from_initializer(db: &mut Database, decl: DeclId, written: Option<Ty>) -> Ty {
    let body = functions::initializer(&mut BodyContext::new(db), decl, written).map(Rc::new);
    db.decls[decl].body = Query::Done(body.clone());
    match body.as_ref().map(|body| &body.code.kind) {
        Some(&StmtKind::Return(Some(value))) => db.ty(value),
        _ => Ty::ERROR,
    }
}

/// A body that returns the default value of a parameter.
pub fn check_default_argument(db: &mut Database, param: &Parameter) -> Body {
    generics::assume_equalities(db);
    let cx = &mut BodyContext::new(db);
    let value = match param.syntax.as_ref().map(|syntax| &syntax.kind) {
        Some(DeclKind::Variable(variable)) => {
            variable.init.as_ref().map(|init| cx.value_as(init, param.ty))
        }
        _ => None,
    };
    functions::finish_body(cx, Vec::new(), Stmt { kind: StmtKind::Return(value), span: param.span })
}

/// The type that an expression names.
pub fn written_type(db: &mut Database, syntax: &ast::Expr) -> Ty {
    exprs::written_type(&mut BodyContext::new(db), syntax)
}

/// The type that an expression names, with its matrix order.
pub fn ordered_type(db: &mut Database, syntax: &ast::Expr) -> Ty {
    exprs::ordered_type(&mut BodyContext::new(db), syntax)
}

/// A type that a value can have.
pub fn value_type(db: &mut Database, syntax: &ast::Expr) -> Ty {
    exprs::value_type(&mut BodyContext::new(db), syntax)
}

/// A type that a variable or a field can have.
pub fn variable_type(db: &mut Database, syntax: &ast::Expr) -> Ty {
    exprs::variable_type(&mut BodyContext::new(db), syntax)
}

/// A type or a constant.
pub fn generic_argument(db: &mut Database, syntax: &ast::Expr) -> Ty {
    exprs::generic_argument(&mut BodyContext::new(db), syntax)
}

/// The types and modes of the parameters of a function.
pub fn parameters(db: &mut Database, all: &[Rc<ast::Decl>]) -> Vec<Parameter> {
    exprs::parameters(&mut BodyContext::new(db), all)
}

/// The matrix order that a declaration states for its value or result.
pub fn stated_order(db: &mut Database, syntax: &ast::Decl, ty: Ty) -> Option<MatrixOrder> {
    exprs::stated_order(&mut BodyContext::new(db), syntax, ty)
}

/// The alias that a written type names, if it does.
pub fn named_alias(db: &mut Database, written: &ast::Expr) -> Option<DeclId> {
    exprs::named_alias(&mut BodyContext::new(db), written)
}

/// The namespace that an expression must name.
pub fn namespace(db: &mut Database, syntax: &ast::Expr) -> Option<DeclId> {
    exprs::namespace(&mut BodyContext::new(db), syntax)
}

/// The functions that an expression must name.
pub fn functions_named(db: &mut Database, syntax: &ast::Expr) -> Option<Overloads> {
    exprs::functions_named(&mut BodyContext::new(db), syntax)
}

/// The type that values of both types convert to.
pub fn join_types(db: &mut Database, first: Ty, second: Ty) -> Option<Ty> {
    exprs::join_types(&mut BodyContext::new(db), first, second)
}

/// A constant as a term, converted to `ty` if that is given. `what` names the place that needs it.
pub fn constant(db: &mut Database, syntax: &ast::Expr, ty: Option<Ty>, what: &str) -> Ty {
    let cx = &mut BodyContext::new(db);
    let value = match ty {
        Some(ty) => cx.value_as(syntax, ty),
        None => cx.value(syntax),
    };
    constants::expect_constant(db, value, what)
}

/// An integer constant that does not depend on generic arguments.
pub fn integer(db: &mut Database, syntax: &ast::Expr, what: &str) -> Option<i64> {
    let term = constant(db, syntax, None, what);
    if term != Ty::ERROR && db.types.as_int(term).is_none() {
        db.error(
            Code::NotConstant,
            syntax.span,
            format!("{what} cannot depend on a generic argument"),
        );
    }
    db.types.as_int(term)
}

/// An argument of `[numthreads]`.
pub fn workgroup_extent(db: &mut Database, syntax: &ast::Expr) -> Extent {
    let value = BodyContext::new(db).value(syntax);
    if let ExprKind::Global(global) = db.exprs[value].kind
        && db.decls[global.decl].kind == Kind::Variable(Storage::Specialization)
    {
        return Extent::Specialized(global.decl);
    }
    Extent::Fixed(constants::expect_constant(db, value, "the size of a workgroup"))
}

/// An argument of a user's attribute, folded to a string, or to a number for each component.
pub fn attribute_literals(db: &mut Database, syntax: &ast::Expr, ty: Ty) -> Vec<ExprId> {
    let cx = &mut BodyContext::new(db);
    let value = cx.value_as(syntax, ty);
    let components = match cx.db.types[cx.ty(value)] {
        Type::Vector(_, len) if let Some(len) = cx.db.types.as_int(len) => {
            (0..len as u32).map(|at| exprs::part(cx, value, at, syntax.span)).collect()
        }
        _ => vec![value],
    };
    let mut literals = Vec::new();
    for value in components {
        let literal = match (
            cx.db.exprs[value].kind.clone(),
            constants::fold_float(cx.db, value),
            constants::fold_to_int(cx.db, value),
        ) {
            (kind @ (ExprKind::Text(_) | ExprKind::Error), ..) => kind,
            (_, Some(number), _) => ExprKind::Float(number),
            (.., Some(number)) => ExprKind::Int(number),
            _ => {
                let message = "the argument of an attribute must be a constant number or string";
                cx.db.error(Code::NotConstant, syntax.span, message);
                return Vec::new();
            }
        };
        literals.push(cx.push(literal, cx.ty(value), syntax.span));
    }
    literals
}

/// The type or the integer with which one of these members meets a requirement.
pub fn requirement_term(
    db: &mut Database,
    requirement: DeclId,
    members: Vec<Found>,
    name: Ident,
) -> Ty {
    let cx = &mut BodyContext::new(db);
    let meaning = exprs::meaning_of(cx, members, Object::Type, name);
    if cx.db.decls[requirement].kind == Kind::AssociatedType {
        if types::predates_ordered_arguments(cx.db) {
            return exprs::expect_type(cx.db, meaning, name.span);
        }
        return exprs::expect_ordered_type(cx.db, meaning, name.span);
    }
    let (value, ty) = (cx.expect_value(meaning, name.span), cx.db.type_of(requirement));
    if cx.db.types.is_closed(ty) && ![ty, Ty::ERROR].contains(&cx.ty(value)) {
        cx.db.error(
            Code::TypeMismatch,
            name.span,
            format!("its type must be `{}`", ty.show(cx.db)),
        );
    }
    constants::expect_constant(cx.db, value, "this requirement")
}

/// Checks an expression only so that the record has its names. Its errors are dropped.
pub fn record_expression(db: &mut Database, syntax: &ast::Expr) {
    BodyContext::new(db).attempt(|cx| cx.ordered_meaning(syntax));
}

/// A generic argument that an option gives as text. Diagnostics call its source `label`.
pub fn option_argument(db: &mut Database, label: &str, text: &str) -> Ty {
    let syntax = parse_expression(db.session, label, text);
    db.within(db.modules[ModuleId::ROOT].scope, |db| generic_argument(db, &syntax))
}

/// Evaluates an [`unsigned_argument`] in the scope of the declaration that has the attribute.
pub fn attribute_argument(
    db: &mut Database,
    decl: DeclId,
    attribute: &ast::Attribute,
    at: usize,
) -> Option<u32> {
    db.within(decl, |db| unsigned_argument(db, attribute, at))
}

/// The argument of an attribute, as a number that is not negative.
pub fn unsigned_argument(db: &mut Database, attribute: &ast::Attribute, at: usize) -> Option<u32> {
    let syntax = attribute.args.get(at)?;
    let value = integer(db, syntax, "the argument of this attribute")?;
    let unsigned = u32::try_from(value).ok();
    if unsigned.is_none() {
        db.error(Code::InvalidAttribute, syntax.span, format!("{value} is out of range here"));
    }
    unsigned
}
