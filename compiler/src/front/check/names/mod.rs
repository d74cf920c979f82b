//! From a name to the declarations that it can mean.

mod foreign;
mod library;
mod listing;
mod members;
mod suggest;

#[cfg(test)]
pub(super) use library::load_whole_library;
pub(super) use library::{
    library_decl, library_function, library_overloads, library_text, library_type,
    load_conformances, load_library_key, note_binary,
};
pub(super) use listing::{all_in_library, all_in_namespace, all_in_scope, all_members};
pub(super) use members::{extensions_declare, is_broken, members, prefer_members_of};
pub(super) use suggest::{
    report_inaccessible, report_unknown_in_namespace, report_unknown_member, report_unknown_name,
};

use super::{Args, Database, Decl, DeclId, Kind, LibraryItem, Query, Ty, bodies, decls, types};
use crate::base::{Handle, Map, Name, ShortList};
use crate::front::syntax::LexedPieces;
use crate::front::syntax::ast::{AttributeKind, DeclKind};

#[derive(Default)]
pub(super) struct Index {
    declared: Map<(DeclId, Name), ShortList<DeclId>>,
    /// The members of extensions and interfaces, which a type can have without declaring them.
    shared_members: Map<Name, Vec<DeclId>>,
    /// The extensions that state conformances.
    pub conforming_extensions: Vec<DeclId>,
    usings: Vec<DeclId>,
    pub type_params: Vec<DeclId>,
    facts: Vec<NameFacts>,
    loaded_chunks: Map<u16, Vec<DeclId>>,
    deferred_methods: Vec<library::DeferredMethod>,
    /// The chunks of extensions that lookup has asked for, but whose structs are not loaded.
    waiting_extensions: Vec<u16>,
    /// An empty list that has room, which spares the next lookup an allocation.
    spare_list: Vec<Found>,
    lexed_pieces: LexedPieces,
    items: Map<LibraryItem, DeclId>,
    has_library_conformances: bool,

    binaries: Vec<super::ModuleId>,
    has_binary_conformances: bool,
    pub has_user_operators: bool,
    /// Whether some interface has a `__constraint`.
    pub has_interface_clauses: bool,

    /// Whether an extension gives some type an implicit conversion.
    pub has_implicit_extensions: bool,
}

/// What is known of a name in any scope, so that most lookups end at once.
#[derive(Clone, Copy, Default)]
struct NameFacts {
    is_declared: bool,
    is_member: bool,
    is_type: bool,
    is_generic: bool,
    is_loaded: bool,
    is_loaded_from_binaries: bool,
    is_loaded_as_member: bool,
    names_deferred_method: bool,
    /// The scalar, vector or matrix type of this name, or [`Ty::ERROR`] if there is none.
    numeric: Option<Ty>,
}

/// A declaration that lookup reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub decl: DeclId,
    /// The arguments of the declarations around it.
    pub outer: Args,
    /// Among equally good candidates, the nearest wins.
    pub distance: u32,
}

/// Leaves room for the distances among the members of one type.
const SCOPE_DISTANCE: u32 = 1 << 10;

impl Index {
    /// Takes back the result of a lookup.
    pub(super) fn recycle(&mut self, mut list: Vec<Found>) {
        list.clear();
        self.spare_list = list;
    }

    fn facts(&mut self, name: Name) -> &mut NameFacts {
        if name.index() >= self.facts.len() {
            self.facts.resize(name.index() + 256, NameFacts::default());
        }
        &mut self.facts[name.index()]
    }

    pub(super) fn declared(&self, scope: DeclId, name: Name) -> &[DeclId] {
        match self.declared.get(&(scope, name)) {
            Some(decls) => decls,
            None => &[],
        }
    }
}

/// Makes a declaration findable in a scope.
pub(super) fn declare(db: &mut Database, scope: DeclId, decl: DeclId) {
    let Decl { name, kind, module, .. } = db.decls[decl];
    let is_generic = !db.decls[decl].written_params().is_empty();
    let place = db.decls[scope].kind;
    match kind {
        Kind::Using => db.index.usings.push(decl),
        Kind::AssociatedType if name == Name::EMPTY => db.index.has_interface_clauses = true,
        Kind::GlobalTypeParam => db.index.type_params.push(decl),
        _ => {}
    }
    if kind == Kind::Error && place.has_instances() && name == Name::EMPTY {
        db.decls[scope].is_broken = true;
    }
    if name == Name::EMPTY || matches!(kind, Kind::Using | Kind::Extension) {
        return;
    }
    if module != super::ModuleId::LIBRARY && kind == Kind::Function {
        db.index.has_user_operators |= db.session.names.is_operator(name);
    }
    if kind == Kind::Constructor && place == Kind::Extension {
        db.index.has_implicit_extensions |=
            db.decls.has_attribute(decl, AttributeKind::ImplicitConversion);
    }
    let is_member = place.has_instances() && !matches!(kind, Kind::GenericParam(_));
    let facts = db.index.facts(name);
    facts.is_declared = true;
    facts.is_member |= is_member;
    facts.is_type |= kind.is_type();
    facts.is_generic |= is_generic;
    if is_member && place != Kind::Struct && place != Kind::Lambda {
        db.index.shared_members.entry(name).or_default().push(decl);
    }
    db.index.declared.entry((db.decls.declaring_scope(scope), name)).or_default().push(decl);
}

/// The scalar, vector or matrix type of this name.
pub(super) fn builtin_type(db: &mut Database, name: Name) -> Option<Ty> {
    let ty = match db.index.facts(name).numeric {
        Some(ty) => ty,
        None => {
            let ty = if name == Name::VOID {
                Some(Ty::VOID)
            } else {
                types::numeric_type_named(db, name)
            };
            *db.index.facts(name).numeric.insert(ty.unwrap_or(Ty::ERROR))
        }
    };
    if ty != Ty::ERROR { Some(ty) } else { None }
}

/// What an unqualified name means outside the locals. Functions of all scopes are gathered;
/// anything else hides what lies further out.
pub(super) fn lookup(db: &mut Database, name: Name) -> Vec<Found> {
    library::load_imported_name(db, name);
    if !db.index.facts(name).is_declared && builtin_type(db, name).is_some() {
        return Vec::new();
    }
    let mut found = std::mem::take(&mut db.index.spare_list);
    let (mut scope, mut distance) = (db.scope.decl, 0);
    // A declaration is not in scope in its own type, so a field may be `Light Light;`.
    let own = &db.decls[scope];
    let is_own_heading = own.name == name && (own.ty.is_running() || own.signature.is_running());
    let mut itself = None;
    loop {
        let before = found.len();
        lookup_in(db, scope, name, &mut found);
        if is_own_heading
            && let Some(at) = found.iter().position(|found| found.decl == db.scope.decl)
        {
            itself = Some(found[at]);
            found.truncate(before);
        }
        for candidate in &mut found[before..] {
            candidate.distance += distance;
        }
        if found[before..].iter().any(|candidate| !db.decls[candidate.decl].kind.is_overloadable())
        {
            if before > 0 {
                found.truncate(before);
            }
            break;
        }
        if scope == DeclId::LIBRARY {
            // Slang has no `assert`, so ours must not compete with a shader's own.
            let is_assert = |ours: &Found| db.decls[ours.decl].item == Some(LibraryItem::Assert);
            if before > 0 && found.get(before).is_some_and(is_assert) {
                found.truncate(before);
            }
            break;
        }
        // Each declaration in a body has a scope of its own, but none is nearer than the others.
        distance += if db.decls[scope].kind == Kind::Block { 0 } else { SCOPE_DISTANCE };
        scope = db.decls[scope].parent;
    }
    if found.is_empty() && builtin_type(db, name).is_none() {
        found.extend(itself);
    }
    link(db, &mut found);
    found
}

fn lookup_in(db: &mut Database, scope: DeclId, name: Name, found: &mut Vec<Found>) {
    let declaration = &db.decls[scope];
    let kind = declaration.kind;
    if let Some(&decl) =
        declaration.written_params().iter().find(|&&param| db.decls[param].name == name)
    {
        return found.push(Found { decl, outer: Args::EMPTY, distance: 0 });
    }
    match kind {
        Kind::Root | Kind::Section(_) => {
            lookup_in_namespace(db, db.decls.declaring_scope(scope), name, found)
        }
        Kind::Extension if db.decls[scope].ty.is_running() => {}
        Kind::Struct | Kind::Interface | Kind::Extension => {
            library::load_library_member(db, name);
            if db.index.facts(name).is_member {
                let ty = db.self_type(scope);
                let mut members = members::members(db, ty, name);
                members::prefer_members_of(db, scope, &mut members);
                if members.is_empty() {
                    lookup_declared(db, scope, name, found)
                } else {
                    found.extend(members)
                }
            }
        }
        Kind::Block | Kind::Enum => {
            lookup_declared(db, scope, name, found);
            lookup_through_usings(db, scope, name, found);
        }
        _ => {}
    }
}

fn lookup_declared(db: &mut Database, scope: DeclId, name: Name, found: &mut Vec<Found>) {
    if !db.index.facts(name).is_declared {
        return;
    }
    let before = found.len();
    for &decl in db.index.declared(scope, name) {
        // The name of a `cbuffer` is only for the host.
        if decls::is_imported(db, decl)
            && !db.decls[decl].is_constant_block()
            && found[..before].iter().all(|known| known.decl != decl)
        {
            // A module's own names come before those that it imports.
            let is_imported =
                ![db.module(), super::ModuleId::LIBRARY].contains(&db.decls[decl].module);
            found.push(Found { decl, outer: Args::EMPTY, distance: is_imported.into() });
        }
    }
    if found.len() > before && db.decls[scope].param_count() > 0 {
        let outer = db.identity(scope);
        for new in &mut found[before..] {
            new.outer = outer;
        }
    }
}

pub(super) fn lookup_in_namespace(
    db: &mut Database,
    namespace: DeclId,
    name: Name,
    found: &mut Vec<Found>,
) {
    library::load_imported_name(db, name);
    if namespace == DeclId::LIBRARY {
        library::load_library_name(db, name);
    }
    let before = found.len();
    lookup_declared(db, namespace, name, found);
    // Another module's hidden names must not shadow anything; they only improve the error.
    if found.len() > before && db.modules.len() > 2 {
        let mut new = found.split_off(before);
        new.retain(|candidate| decls::is_accessible(db, candidate.decl));
        found.extend(new);
    }
    lookup_through_usings(db, namespace, name, found);
}

/// A `using` inside a namespace adds to it for everyone; one at the top is the module's own.
fn lookup_through_usings(db: &mut Database, scope: DeclId, name: Name, found: &mut Vec<Found>) {
    if db.index.usings.is_empty() {
        return;
    }
    let (mut reached, mut at) = (vec![scope], 0);
    while let Some(&scope) = reached.get(at) {
        for using in db.index.usings.clone() {
            let declaration = &db.decls[using];
            let applies = declaration.module == db.module()
                || scope != DeclId::ROOT && decls::is_imported(db, using);
            let is_later = db.decls[db.scope.decl].kind == Kind::Using && using > db.scope.decl;
            if applies
                && !is_later
                && db.decls.declaring_scope(declaration.parent) == scope
                && let Some(namespace) = used_namespace(db, using)
                && !reached.contains(&namespace)
            {
                reached.push(namespace);
                // The scope's own names come before those that it borrows.
                let before = found.len();
                lookup_declared(db, namespace, name, found);
                for borrowed in &mut found[before..] {
                    borrowed.distance += 2;
                }
            }
        }
        at += 1;
    }
}

/// The namespace that a `using` names, which it keeps as its only member.
pub(super) fn used_namespace(db: &mut Database, using: DeclId) -> Option<DeclId> {
    if let (Query::Pending, DeclKind::Using(path)) =
        (&db.decls[using].ty, &db.decls[using].syntax.clone().kind)
    {
        db.decls[using].ty = Query::Running;
        let namespace = db.within(using, |db| bodies::namespace(db, path));
        db.decls[using].members.extend(namespace);
    }
    db.decls[using].members.first().copied()
}

/// Replaces an `extern` type or constant with the `export` that supplies it.
pub(super) fn link(db: &mut Database, found: &mut Vec<Found>) {
    for candidate in found.iter_mut() {
        candidate.decl = decls::supplier(db, candidate.decl);
    }
    found.dedup_by_key(|candidate| (candidate.decl, candidate.outer));
}

/// Whether the name means a scalar, vector or matrix type in every scope.
pub(super) fn is_builtin_type(db: &mut Database, name: Name) -> bool {
    builtin_type(db, name).is_some() && !db.index.facts(name).is_declared
}

/// Whether a member of this name, of any type or namespace, is a type.
pub(super) fn may_be_member_type(db: &mut Database, name: Name) -> bool {
    library::load_any_member(db, name);
    library::load_imported_name(db, name);
    db.index.facts(name).is_type
}

/// Whether a member of this name, of any type or namespace, takes generic arguments.
pub(super) fn may_be_generic_member(db: &mut Database, name: Name) -> bool {
    library::load_any_member(db, name);
    library::load_imported_name(db, name);
    db.index.facts(name).is_generic
}
