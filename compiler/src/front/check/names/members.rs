//! The members of a type: its own, its base's, its extensions' and its interfaces'.

use super::{Found, library};
use crate::base::Name;
use crate::front::check::{
    Database, DeclId, Kind, LibraryItem, Ty, Type, decls, differential, generics,
};

/// Each source of members is further than all of the one before it.
const EXTENSION: u32 = 1;
const REQUIREMENT: u32 = 2;
const BLANKET_EXTENSION: u32 = 200;
const DEFAULT_METHOD: u32 = 201;
const BASE_STRUCT: u32 = 4;

pub fn members(db: &mut Database, ty: Ty, name: Name) -> Vec<Found> {
    let mut found = Vec::new();
    library::load_library_member(db, name);
    if name == Name::DIFFERENTIAL {
        differential::supply_differential(db, ty);
    }
    // Every differentiable type has these two, so the interface must be loaded to supply them.
    if matches!(name, Name::DZERO | Name::DADD) {
        library::library_decl(db, LibraryItem::Differentiable);
    }
    if ty.is_abstract(db) || !db.types.is_closed(ty) {
        requirements_named(db, ty, name, &mut found);
    }
    let (mut next, mut distance) = (Some(ty), 0);
    while let Some(ty) = next.take() {
        if let Type::Named(named) = db.types[ty]
            && db.decls[named.decl].kind != Kind::Interface
        {
            library::load_method(db, named.decl, name);
            let own = db.index.declared(named.decl, name).iter();
            let own = own.filter(|&&decl| !matches!(db.decls[decl].kind, Kind::GenericParam(_)));
            found.extend(own.map(|&decl| Found { decl, outer: named.args, distance }));
            // A member that is no function hides all others, and asking for less avoids cycles.
            if found.iter().any(|found| !db.decls[found.decl].kind.is_overloadable()) {
                break;
            }
            if db.decls[named.decl].kind == Kind::Struct && name != Name::INIT {
                next = decls::base_struct(db, named);
            }
        }
        shared_members(db, ty, name, distance, &mut found);
        distance += BASE_STRUCT;
    }
    found
}

fn requirements_named(db: &mut Database, ty: Ty, name: Name, found: &mut Vec<Found>) {
    for ((interface, _), distance) in generics::bounds(db, ty).into_iter().zip(REQUIREMENT..) {
        let Type::Named(named) = db.types[interface] else { continue };
        for decl in db.index.declared(named.decl, name).to_vec() {
            if !matches!(db.decls[decl].kind, Kind::GenericParam(_)) {
                found.push(Found { decl, outer: db.types.with_this(interface, ty), distance });
            }
        }
    }
}

pub fn extensions_declare(db: &mut Database, ty: Ty, name: Name) -> bool {
    let mut found = Vec::new();
    shared_members(db, ty, name, 0, &mut found);
    !found.is_empty()
}

fn shared_members(db: &mut Database, ty: Ty, name: Name, distance: u32, found: &mut Vec<Found>) {
    let Some(shared) = db.index.shared_members.get(&name) else { return };
    for decl in shared.clone() {
        let owner = db.decls[decl].parent;
        if db.decls[owner].kind == Kind::Extension {
            if decls::is_imported(db, decl)
                && let Some(outer) = generics::extension_arguments(db, owner, ty)
            {
                let target = db.type_of(owner);
                let rank = if target.is_abstract(db) { BLANKET_EXTENSION } else { EXTENSION };
                found.push(Found { decl, outer, distance: distance + rank });
            }
        } else if db.decls.has_default(decl) && decls::is_imported(db, decl) && !db.scope.is_witness
        {
            for (interface, _) in generics::conformances_to(db, ty, owner) {
                let outer = db.types.with_this(interface, ty);
                if found.iter().all(|found| found.decl != decl || found.outer != outer) {
                    found.push(Found { decl, outer, distance: distance + DEFAULT_METHOD });
                }
            }
        }
    }
}

/// Inside an extension, its own members come before others of the type.
pub fn prefer_members_of(db: &Database, owner: DeclId, found: &mut [Found]) {
    for member in found {
        member.distance =
            if db.decls[member.decl].parent == owner { 0 } else { member.distance + 1 };
    }
}

/// Whether a type may have members that an earlier error has hidden.
pub fn is_broken(db: &mut Database, ty: Ty) -> bool {
    match db.types[ty] {
        Type::Error => true,
        Type::Named(named) => {
            db.decls[named.decl].is_broken
                || decls::base_struct(db, named).is_some_and(|base| is_broken(db, base))
        }
        Type::Param(param, _) if db.decls[db.decls[param].parent].is_broken => true,
        Type::Member(member) if db.decls[member.decl].is_broken => true,
        _ if ty.is_abstract(db) => {
            generics::bounds(db, ty).into_iter().any(|(bound, _)| is_broken(db, bound))
        }
        _ => false,
    }
}
