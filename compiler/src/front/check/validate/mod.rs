//! Asks every query of every declaration in the user's modules, used or not, and applies the rules
//! that no query needs.

mod attributes;
mod declarations;
mod dynamic;
mod entry_points;
mod instances;
mod modifiers;
mod placement;
mod redefinitions;
mod resources;

pub(crate) use attributes::UserAttribute;
pub(super) use attributes::{attribute_meaning, check_statement_attributes, user_attribute};
pub(super) use declarations::report_groupshared_initializer;
pub(crate) use entry_points::{DynamicConformance, Entry, EntryPoints, Extent};
pub(super) use entry_points::{
    exported_conformances, has_unbound_type_params, points, requested_conformances,
};
pub(super) use modifiers::Bearer;
pub(super) use modifiers::check_modifiers;
pub(super) use placement::check_placement;

use super::{Database, DeclId, Kind, ModuleId, decls, differential, generics, names};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::syntax::ast::Keyword;

pub(super) fn validate(db: &mut Database) {
    let modules = db.modules.handles().filter(|&module| module != ModuleId::LIBRARY);
    let (sources, binaries): (Vec<_>, Vec<_>) =
        modules.partition(|&module| db.modules[module].binary.is_none());
    // A binary module was checked when it was made, but not against the other modules.
    for decl in
        binaries.into_iter().flat_map(|module| decls::top_level(db, module)).collect::<Vec<_>>()
    {
        if db.decls[decl].has(Keyword::Export) {
            redefinitions::check_redefinition(db, decl);
        }
    }
    let roots: Vec<DeclId> = sources.into_iter().map(|module| db.modules[module].scope).collect();
    validate_all(db, &roots);
}

pub(super) fn validate_all(db: &mut Database, roots: &[DeclId]) {
    let mut pending = roots.to_vec();
    while !pending.is_empty() {
        let mut all = Vec::new();
        for &root in pending.iter() {
            db.decls.list_declarations(root, &mut all);
        }
        // Bases come first, since they decide which members a name in a body can mean.
        let phases = [
            check_heading,
            declarations::check_declaration,
            check_definition,
            declarations::check_uses,
            differential::check_differentiation,
        ];
        for phase in phases {
            for &decl in &all {
                if !db.session.is_flooded() {
                    db.within(decl, |db| phase(db, decl));
                }
            }
        }
        pending = std::mem::take(&mut db.local_decls);
    }
    generics::check_obligations(db);
    report_overflow(db);
}

/// What grows past a limit becomes the error type in silence, since it has no place of its own.
pub(super) fn report_overflow(db: &mut Database) {
    if db.types.overflowed && !db.session.has_errors() {
        let span = db
            .exprs
            .iter()
            .map(|(_, expr)| expr)
            .find(|expr| expr.ty == super::Ty::ERROR)
            .map_or(Span::NONE, |expr| expr.span);
        db.session.report(
            Code::LimitExceeded,
            span,
            "a type, a generic value or an initializer grows too large",
        );
    }
}

fn check_heading(db: &mut Database, decl: DeclId) {
    let kind = db.decls[decl].kind;
    db.constraints(decl);
    for param in db.decls[decl].written_params().to_vec() {
        db.constant_value(param);
        if db.decls[param].is_value_param() {
            db.type_of(param);
        }
    }
    match kind {
        Kind::Alias | Kind::Extension | Kind::Enum | Kind::Field | Kind::Variable(_) => {
            db.type_of(decl);
        }
        Kind::EnumCase => drop(db.constant_value(decl)),
        Kind::Using => drop(names::used_namespace(db, decl)),
        _ if kind.has_signature() => drop(db.signature(decl)),
        _ => {}
    }
    if kind.has_instances() || kind == Kind::Enum {
        generics::inherited_interfaces(db, decl);
    }
}

fn check_definition(db: &mut Database, decl: DeclId) {
    generics::assume_equalities(db);
    let kind = db.decls[decl].kind;
    if matches!(kind, Kind::Struct | Kind::Extension | Kind::Enum)
        && !db.decls.is_declared_only(decl)
    {
        generics::check_conformances(db, decl);
    }
    if kind.has_signature() && !matches!(kind, Kind::Accessor(_)) {
        for (param, at) in db.signature(decl).params.iter().zip(0..) {
            if param.has_default {
                db.default_argument(decl, at);
            }
        }
    }
    if kind == Kind::Variable(super::Storage::Constant) && db.decls.requirement_of(decl).is_none() {
        db.constant_value(decl);
    }
    db.body(decl);
}
