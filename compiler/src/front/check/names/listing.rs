//! All that a lookup could find, for completion.
//!
//! Each function looks up every name that is declared anywhere, so the rules of lookup exist once.

use super::{Found, library, lookup, lookup_in_namespace, members};
use crate::base::Name;
use crate::front::check::{Database, DeclId, Kind, ModuleId, Ty, decls};

/// What an unqualified name can mean in the current scope, apart from the library's top level.
pub fn all_in_scope(db: &mut Database) -> Vec<Found> {
    let names = declared_names(db, |db, decl| db.decls[decl].module != ModuleId::LIBRARY);
    let mut found: Vec<Found> = names.into_iter().flat_map(|name| lookup(db, name)).collect();
    found.retain(|found| db.decls[found.decl].parent != DeclId::LIBRARY);
    found
}

pub fn all_in_namespace(db: &mut Database, namespace: DeclId) -> Vec<Found> {
    let mut found = Vec::new();
    for name in declared_names(db, |_, _| true) {
        lookup_in_namespace(db, namespace, name, &mut found);
    }
    found
}

pub fn all_members(db: &mut Database, ty: Ty) -> Vec<Found> {
    let is_member = |db: &Database, decl: DeclId| {
        let owner = db.decls[db.decls[decl].parent].kind;
        owner.has_instances() || owner == Kind::Enum
    };
    let mut names = declared_names(db, is_member);
    names.extend(library::extension_members().map(|name| db.session.names.intern(name)));
    names.sort();
    names.dedup();
    names.into_iter().flat_map(|name| members(db, ty, name)).collect()
}

/// The library's top-level declarations that are meant for users.
pub fn all_in_library(db: &mut Database) -> Vec<DeclId> {
    let mut all = Vec::new();
    for name in library::public_names() {
        let name = db.session.names.intern(name);
        library::load_library_name(db, name);
        all.extend(db.index.declared(DeclId::LIBRARY, name));
    }
    all
}

fn declared_names(db: &mut Database, is_wanted: fn(&Database, DeclId) -> bool) -> Vec<Name> {
    for module in db.index.binaries.clone() {
        decls::load_all_units(db, module);
    }
    let wanted = db.decls.iter().filter(|&(id, _)| is_wanted(db, id));
    let mut names: Vec<Name> = wanted.map(|(_, decl)| decl.name).collect();
    names.retain(|&name| name != Name::EMPTY);
    names.sort();
    names.dedup();
    names
}
