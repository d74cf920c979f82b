//! The types, values and bases of declarations.

use std::rc::Rc;

use super::{DeclId, Kind, Query, Storage};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Scalar, limits};
use crate::front::check::{
    Database, DeclRef, LibraryItem, Operation, StmtKind, Ty, Type, bodies, constants, names, types,
};
use crate::front::syntax::ast::{self, AttributeKind, DeclKind};

pub(super) fn check_type_of(db: &mut Database, decl: DeclId) -> Ty {
    let syntax = db.decls[decl].syntax.clone();
    match (db.decls[decl].kind, &syntax.kind) {
        (Kind::GenericParam(_), _) => value_param_type(db, decl),
        (Kind::GlobalTypeParam, _) => super::type_params::type_param_argument(db, decl),
        (_, DeclKind::Alias { target, .. }) => {
            let (ty, keywords) = (bodies::ordered_type(db, target), &syntax.modifiers.keywords);
            types::with_order(
                db,
                ty,
                keywords.iter().find_map(|(keyword, _)| keyword.matrix_order()),
            )
        }
        (_, DeclKind::Extension { target, .. }) => bodies::written_type(db, target),
        (_, DeclKind::Enum { bases, .. }) => {
            let mut tag = Ty::INT;
            for (at, base) in bases.iter().enumerate() {
                let ty = bodies::written_type(db, base);
                let message = match db.types[ty] {
                    _ if ty == Ty::ERROR || ty.is_interface(db) => continue,
                    Type::Scalar(scalar) if !scalar.is_float() && at == 0 => {
                        tag = ty;
                        continue;
                    }
                    Type::Scalar(scalar) if !scalar.is_float() => {
                        "an enum has one type for its values, which comes first"
                    }
                    _ => "the values of an enum must be integers",
                };
                db.error(Code::InvalidBase, base.span, message);
            }
            tag
        }
        (_, DeclKind::ConstantBlock(_)) => {
            let contents = db.declared_type(db.decls[decl].members[0]);
            names::library_type(db, LibraryItem::ConstantBuffer, &[contents])
        }
        (Kind::Error, _) => Ty::ERROR,
        (_, DeclKind::Variable(variable)) => {
            let written = variable.ty.as_ref().map(|ty| bodies::variable_type(db, ty));
            match written {
                Some(ty) if variable.init.is_none() || !ty.lacks_length(db) => ty,
                _ if variable.init.is_some() => bodies::infer_from_initializer(db, decl, written),
                _ => missing_type(db, syntax.name),
            }
        }
        _ => Ty::ERROR,
    }
}

pub fn missing_type(db: &mut Database, name: ast::Ident) -> Ty {
    let message = format!("`{}` needs a type or an initial value", db.text(name.name));
    db.error(Code::InvalidDeclaration, name.span, message);
    Ty::ERROR
}

/// The syntax of a generic parameter that the user wrote, and of the declaration that has it.
fn written_param(db: &Database, param: DeclId) -> (Rc<ast::Decl>, usize) {
    let owner = &db.decls[db.decls[param].parent];
    (owner.syntax.clone(), (db.decls[param].first_param - owner.first_param) as usize)
}

fn value_param_type(db: &mut Database, param: DeclId) -> Ty {
    let (owner, at) = written_param(db, param);
    let Some(syntax) =
        owner.generics.params.get(at).and_then(|written| written.value_type.as_ref())
    else {
        return Ty::INT;
    };
    let ty = bodies::written_type(db, syntax);
    if ty == Ty::ERROR || types::integer_scalar(db, ty).is_some() || ty.is_abstract(db) {
        return ty;
    }
    let message =
        format!("a generic value must be an integer, a bool or an enum, not `{}`", ty.show(db));
    db.error(Code::InvalidType, syntax.span, message);
    Ty::ERROR
}

pub fn enum_scalar(db: &mut Database, decl: DeclId) -> Scalar {
    let ty = db.type_of(decl);
    if let Type::Scalar(scalar) = db.types[ty] { scalar } else { Scalar::I32 }
}

pub(super) fn check_constant_value(db: &mut Database, decl: DeclId) -> Option<Ty> {
    match db.decls[decl].kind {
        Kind::GenericParam(_) => param_default(db, decl),
        Kind::EnumCase => Some(case_value(db, decl)),
        Kind::Variable(Storage::Constant) => {
            let ty = db.type_of(decl);
            types::integer_scalar(db, ty)?;
            match db.body(decl)?.code.kind {
                StmtKind::Return(Some(value)) => constants::fold(db, value),
                _ => None,
            }
        }
        _ => None,
    }
}

fn param_default(db: &mut Database, param: DeclId) -> Option<Ty> {
    let (owner, at) = written_param(db, param);
    let syntax = owner.generics.params.get(at)?.default.as_ref()?;
    let default = bodies::generic_argument(db, syntax);
    let later_params = db.decls[db.decls[param].parent].params[at..].to_vec();
    for later in later_params {
        let ty = db.param_type(later);
        if db.types.mentions(default, ty) {
            let message =
                format!("this default uses `{}`, which does not come before it", db.name(later));
            db.error(Code::GenericArguments, syntax.span, message);
            return Some(Ty::ERROR);
        }
    }
    if default != Ty::ERROR && default.is_value_term(db) != db.decls[param].is_value_param() {
        let message =
            format!("`{}` cannot be the default of `{}`", default.show(db), db.name(param));
        db.error(Code::GenericArguments, syntax.span, message);
        return Some(Ty::ERROR);
    }
    Some(default)
}

fn case_value(db: &mut Database, case: DeclId) -> Ty {
    let (parent, syntax) = (db.decls[case].parent, db.decls[case].syntax.clone());
    let scalar = enum_scalar(db, parent);
    if let DeclKind::EnumCase(Some(value)) = &syntax.kind {
        let value = bodies::constant(db, value, None, "the value of an enum case");
        return types::apply(db, Operation::Convert(scalar), &[value]);
    }
    let is_flags = db.decls.has_attribute(parent, AttributeKind::Flags);
    let cases = db.decls[parent].members.clone();
    let before = &cases[..cases.partition_point(|&other| other < case)];
    // In order, so that a long enum does not recurse once per case.
    let unknown =
        before.iter().rposition(|&other| !matches!(db.decls[other].value, Query::Pending));
    let mut previous = None;
    for &earlier in &before[unknown.unwrap_or(0)..] {
        previous = db.constant_value(earlier);
    }
    let one = db.types.int(1);
    match previous {
        None => db.types.int(is_flags.into()),
        Some(previous) if is_flags && db.types.as_int(previous) != Some(0) => {
            types::apply(db, Operation::Binary(BinaryOp::ShiftLeft, scalar), &[previous, one])
        }
        Some(previous) => {
            types::apply(db, Operation::Binary(BinaryOp::Add, scalar), &[previous, one])
        }
    }
}

pub(super) fn check_bases(db: &mut Database, decl: DeclId) -> Vec<(Ty, Span)> {
    let syntax = db.decls[decl].syntax.clone();
    let written = match &syntax.kind {
        DeclKind::Struct(body) | DeclKind::Interface(body) | DeclKind::Extension { body, .. } => {
            &body.bases
        }
        DeclKind::Enum { bases, .. } | DeclKind::Alias { bases, .. } => bases,
        DeclKind::AssociatedType { bounds } | DeclKind::GlobalTypeParam { bounds } => bounds,
        _ => return Vec::new(),
    };
    let kind = db.decls[decl].kind;
    let mut bases = Vec::new();
    for (at, syntax) in written.iter().enumerate() {
        let ty = bodies::written_type(db, syntax);
        for base in db.types.conjuncts(ty) {
            let is_struct =
                base.as_kind(db, Kind::Struct).is_some() && base.as_builtin(db).is_none();
            let term = db.types[base];
            let problem = match term {
                Type::Error => {
                    db.decls[decl].is_broken = true;
                    continue;
                }
                Type::Named(named) if inherits_from(db, named.decl, decl) => {
                    format!("`{}` inherits from itself", db.name(decl))
                }
                Type::Named(named)
                    if kind != Kind::AssociatedType
                        && kind != Kind::GlobalTypeParam
                        && is_sealed(db, named.decl) =>
                {
                    format!(
                        "only its own module can inherit from `{}`, which is {}",
                        base.show(db),
                        if is_struct { "not `[open]`" } else { "`[sealed]`" }
                    )
                }
                _ if base.is_interface(db) => {
                    bases.push((base, syntax.span));
                    continue;
                }
                _ if kind == Kind::Enum => continue,
                _ if !is_struct || kind != Kind::Struct => {
                    format!("`{}` is not an interface", base.show(db))
                }
                _ if at > 0 => "a struct has one base struct, which comes first".into(),
                _ if db.modules[db.module()].version >= 2026 => {
                    "structs cannot inherit from structs in Slang 2026; hold it as a field".into()
                }
                _ => {
                    bases.push((base, syntax.span));
                    continue;
                }
            };
            db.decls[decl].is_broken = true;
            db.error(Code::InvalidBase, syntax.span, problem);
        }
    }
    bases
}

/// A struct is sealed to other modules unless it says otherwise, and an interface is open.
fn is_sealed(db: &Database, base: DeclId) -> bool {
    let declaration = &db.decls[base];
    ![db.module(), super::ModuleId::LIBRARY].contains(&declaration.module)
        && match declaration.kind {
            Kind::Struct => db.decls.attribute(base, AttributeKind::Open).is_none(),
            _ => db.decls.has_attribute(base, AttributeKind::Sealed),
        }
}

/// Whether `decl` is `ancestor`, or names it among its bases at any depth.
pub fn inherits_from(db: &mut Database, decl: DeclId, ancestor: DeclId) -> bool {
    let (mut seen, mut at) = (vec![decl], 0);
    while let Some(&next) = seen.get(at) {
        if next == ancestor {
            return true;
        }
        for &(base, _) in db.bases(next).iter() {
            if let Type::Named(base) = db.types[base]
                && !seen.contains(&base.decl)
            {
                seen.push(base.decl);
            }
        }
        if seen.len() > limits::ANCESTORS {
            let message =
                format!("`{}` inherits from over {} types", db.name(decl), limits::ANCESTORS);
            db.error(Code::LimitExceeded, db.decls[decl].span, message);
            db.session.halt();
            return true;
        }
        at += 1;
    }
    false
}

pub fn base_struct(db: &mut Database, target: DeclRef) -> Option<Ty> {
    if db.decls[target.decl].builtin.is_some() {
        return None;
    }
    let &(base, _) = db.bases(target.decl).first()?;
    base.as_kind(db, Kind::Struct)?;
    Some(types::subst(db, base, target.args))
}
