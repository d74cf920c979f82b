//! The rules of Slang 2026 on interfaces that are marked `dyn`, and on the types that conform to them.

use super::declarations;
use crate::base::diagnostic::Code;
use crate::front::check::{Database, DeclId, Kind, Ty, decls, differential};
use crate::front::syntax::ast::{AttributeKind, Keyword};

pub(super) fn check_dynamic_interfaces(db: &mut Database, decl: DeclId) {
    if db.modules[db.decls[decl].module].version < 2026 {
        return;
    }
    let kind = db.decls[decl].kind;
    match kind {
        Kind::Interface if db.decls[decl].has(Keyword::Dyn) => check_dyn_interface(db, decl),
        Kind::Struct | Kind::Extension
            if db.bases(decl).iter().any(|&(base, _)| is_dyn(db, base)) =>
        {
            check_dyn_conformer(db, decl)
        }
        _ => {}
    }
}

fn is_dyn(db: &Database, ty: Ty) -> bool {
    ty.as_kind(db, Kind::Interface).is_some_and(|named| db.decls[named.decl].has(Keyword::Dyn))
}

fn check_dyn_interface(db: &mut Database, decl: DeclId) {
    let mut faults = Vec::new();
    if !db.decls[decl].written_params().is_empty() {
        faults.push((decl, "be generic"));
    }
    if db.bases(decl).iter().any(|&(base, _)| !is_dyn(db, base)) {
        faults.push((decl, "inherit from an interface that is not `dyn`"));
    }
    for &member in &db.decls[decl].members {
        faults.push((
            member,
            match db.decls[member].kind {
                Kind::AssociatedType => "have an associated type",
                _ if !db.decls[member].written_params().is_empty() => "have a generic method",
                _ if db.decls.has_attribute(member, AttributeKind::Mutating) => {
                    "have a `[mutating]` method"
                }
                _ if differential::requested_directions(db, member).any() => {
                    "have a differentiable method"
                }
                _ => continue,
            },
        ));
    }
    for (place, fault) in faults {
        declarations::reject(
            db,
            Code::InvalidDynamicType,
            place,
            format!("a `dyn` interface cannot {fault}"),
        );
    }
}

fn check_dyn_conformer(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    if declaration.kind == Kind::Extension || !declaration.params.is_empty() {
        let what =
            if declaration.kind == Kind::Extension { "an extension" } else { "a generic type" };
        return declarations::reject(
            db,
            Code::InvalidDynamicType,
            decl,
            format!("{what} cannot conform to a `dyn` interface"),
        );
    }
    for field in declaration.members.clone() {
        if db.decls[field].kind != Kind::Field {
            continue;
        }
        let ty = db.type_of(field);
        if decls::stores(db, ty, &|db, ty| ty.is_resource(db) || ty.lacks_length(db)) {
            let message = format!(
                "a type that conforms to a `dyn` interface holds only data of a fixed size, not a `{}`",
                ty.show(db)
            );
            declarations::reject(db, Code::InvalidDynamicType, field, message);
        }
    }
}
