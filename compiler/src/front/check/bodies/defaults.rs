//! The value of `S s = {};` for the structs that the host sees.

use super::{BodyContext, exprs, functions};
use crate::base::{Name, Set, limits};
use crate::front::check::{
    Body, Database, DeclId, Kind, ModuleId, Stmt, StmtKind, Ty, Type, names, types,
};

/// Whether one of the user's structs has a constructor, or a field with an initializer.
pub fn declares_default(db: &Database, decl: DeclId) -> bool {
    let mut members = db.decls[decl].members.iter().map(|&member| &db.decls[member]);
    db.decls[decl].module != ModuleId::LIBRARY
        && members.any(|member| {
            member.kind == Kind::Constructor
                || member.kind == Kind::Field && member.has_initializer()
        })
}

/// For each struct in these types that has a default of its own, a body that returns it.
pub fn struct_defaults(db: &mut Database, roots: Vec<Ty>) -> Vec<(DeclId, Body)> {
    let mut pending = Vec::from_iter(roots.into_iter().map(|ty| (ty, 0)));
    let (mut seen, mut defaults) = (Set::default(), Vec::new());
    while let Some((ty, depth)) = pending.pop() {
        // Specialization reports a type that never ends.
        if depth > limits::STRUCT_DEPTH || seen.len() > limits::INSTANCES || !seen.insert(ty) {
            continue;
        }
        pending.extend(db.types.parts(ty).iter().map(|&part| (part, depth)));
        let Type::Named(named) = db.types[ty] else { continue };
        let decl = named.decl;
        if db.decls[decl].kind != Kind::Struct || !db.types.is_closed(ty) {
            continue;
        }
        for field in db.fields(decl).iter() {
            pending.push((types::subst(db, field.ty, named.args), depth + 1));
        }
        if db.decls[decl].module != ModuleId::LIBRARY {
            defaults.extend(default_body(db, decl, ty).map(|body| (decl, body)));
        }
    }
    defaults
}

/// It is checked inside the struct, so that a library and its importers get the same value.
fn default_body(db: &mut Database, decl: DeclId, ty: Ty) -> Option<Body> {
    db.within(decl, |db| {
        if !declares_default(db, decl) && names::members(db, ty, Name::INIT).is_empty() {
            return None;
        }
        let span = db.decls[decl].span;
        let cx = &mut BodyContext::new(db);
        let (value, errors) = cx.attempt(|cx| exprs::default_value(cx, ty, span));
        let code = Stmt { kind: StmtKind::Return(Some(value)), span };
        if errors.is_empty() { Some(functions::finish_body(cx, Vec::new(), code)) } else { None }
    })
}
