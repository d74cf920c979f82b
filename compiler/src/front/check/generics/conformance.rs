//! Finds the evidence that a type conforms to an interface.
//!
//! The search is depth first, and takes a goal that it meets again as unproven. An answer is cached
//! only for a closed type, and only if no such cycle and no unfinished query went into it.

use std::rc::Rc;

use super::{Constraint, infer, requirements};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::{Interner, Map, handle};
use crate::front::check::{
    Args, Builtin, Database, DeclId, DeclRef, Kind, ModuleId, Query, Ty, Type, decls, names, types,
};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::PackPart;

handle!(TableId);

/// One conformance, in terms of the generic parameters of the declaration that states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    pub owner: DeclId,
    pub subject: Ty,
    pub interface: Ty,
}

pub(crate) type Wit = Rc<Witness>;

#[derive(Debug)]
pub(crate) enum Witness {
    /// The interface has no requirements, and membership is built in.
    Builtin,
    /// A constraint of a generic declaration around the current scope.
    Constraint(DeclId, u32),
    Table(TableId, Args),
    /// A base of the interface that the inner witness is for.
    Base(Wit, DeclId, u32),
    /// A constraint of an associated type of the interface that the inner witness is for.
    Bound(Wit, DeclId, u32),
    Opened(Ty),
    Pack(Vec<(Ty, Wit)>),
    Each(Wit),
    Pick(PackPart, Wit),
    Expand(Wit, Ty),
}

type Evidence = Vec<(Ty, Wit)>;

/// An interface that a declaration conforms to, how many bases away, and where it says so.
pub(crate) type Inherited = (Ty, u32, Span);

#[derive(Default)]
pub(crate) struct Conformances {
    pub tables: Interner<TableId, Table>,
    pub(super) methods: Map<(TableId, DeclId), Option<DeclId>>,
    pub(super) terms: Map<(TableId, DeclId), Query<Ty>>,
    inherited: Map<DeclId, Rc<[Inherited]>>,
    /// How many extensions are in `inherited`.
    settled_extensions: usize,
    /// By interface.
    candidates: Map<DeclId, Candidates>,
    known: Map<(Ty, DeclId, ModuleId), Evidence>,
    searching: Vec<(Ty, DeclId)>,
}

pub fn witness(db: &mut Database, ty: Ty, interface: Ty) -> Option<Wit> {
    let ty = types::canonical(db, db.types.unordered(ty));
    let interface = types::canonical(db, interface);
    let Type::Named(wanted) = db.types[interface] else { return None };
    match db.types[ty] {
        Type::Pack(all) => {
            let all = db.types[all].clone();
            let all = all.iter().map(|&element| Some((element, witness(db, element, interface)?)));
            return Some(Rc::new(Witness::Pack(all.collect::<Option<_>>()?)));
        }
        Type::Expand(pattern, over) => {
            return Some(Rc::new(Witness::Expand(witness(db, pattern, interface)?, over)));
        }
        _ => {}
    }
    let is_builtin = match db.decls[wanted.decl].builtin {
        Some(Builtin::Class(class)) => {
            let element = if ty.is_pack(db) { db.types.each(ty) } else { ty };
            let is_promised =
                |db: &mut Database| bounds(db, ty).iter().any(|&(bound, _)| bound == interface);
            return if types::is_in_class(db, element, class) || is_promised(db) {
                Some(Rc::new(Witness::Builtin))
            } else {
                None
            };
        }
        Some(Builtin::EnumType) => types::is_enum(db, ty),
        _ => false,
    };
    if is_builtin {
        return Some(Rc::new(Witness::Builtin));
    }
    for (found, witness) in conformances_to(db, ty, wanted.decl) {
        if types::canonical(db, found) == interface {
            return Some(witness);
        }
    }
    db.decls.attribute(wanted.decl, AttributeKind::Structural)?;
    requirements::structural_witness(db, ty, interface)
}

/// All instances of an interface that the type conforms to, the most direct first.
pub fn conformances_to(db: &mut Database, ty: Ty, interface: DeclId) -> Evidence {
    let ty = db.types.unordered(ty);
    let key = (ty, interface, db.module());
    if let Some(known) = db.conformances.known.get(&key) {
        return known.clone();
    }
    let searching = &mut db.conformances.searching;
    if searching.contains(&(ty, interface)) || searching.len() == limits::CONFORMANCE_DEPTH {
        db.provisional += 1;
        return Vec::new();
    }
    searching.push((ty, interface));
    let before = db.provisional;
    let found = search_conformances(db, ty, interface);
    db.conformances.searching.pop();
    if db.provisional == before && db.types.is_closed(ty) {
        db.conformances.known.insert(key, found.clone());
    }
    found
}

fn search_conformances(db: &mut Database, ty: Ty, interface: DeclId) -> Evidence {
    let mut ranked: Vec<(u32, Ty, Wit)> = Vec::new();
    for (bound, witness) in bounds(db, ty) {
        if matches!(db.types[bound], Type::Named(named) if named.decl == interface) {
            ranked.push((0, bound, witness));
        }
    }
    if let Type::Named(named) = db.types[ty] {
        if db.decls[named.decl].kind == Kind::Interface {
            return Vec::new();
        }
        stated_conformances(db, named, interface, 0, &mut ranked);
    }
    let is_settled =
        db.decls[interface].param_count() == 1 && ranked.iter().any(|&(rank, _, _)| rank == 0);
    if !is_settled && !ty.is_pack(db) {
        extension_conformances(db, ty, interface, &mut ranked);
    }
    ranked.sort_by_key(|&(rank, _, _)| rank);
    let mut found: Evidence = Vec::new();
    for (_, instance, witness) in ranked {
        if found.iter().all(|&(known, _)| known != instance) {
            found.push((instance, witness));
        }
    }
    found
}

fn extension_conformances(
    db: &mut Database,
    ty: Ty,
    interface: DeclId,
    ranked: &mut Vec<(u32, Ty, Wit)>,
) {
    const BLANKET: u32 = 1 << 16;
    names::load_conformances(db, interface);
    for &decl in candidate_extensions(db, interface).iter() {
        if decls::is_imported(db, decl)
            && let inherited = inherited_interfaces(db, decl)
            && includes(db, &inherited, interface)
            && let Some(args) = infer::extension_arguments(db, decl, ty)
        {
            let target = db.type_of(decl);
            let rank = if target.is_abstract(db) { BLANKET } else { 0 };
            stated_conformances(db, DeclRef { decl, args }, interface, rank, ranked);
        }
    }
}

/// The memo of [`candidate_extensions`], which holds while both counts do.
struct Candidates {
    extensions: Rc<[DeclId]>,
    declared: usize,
    settled: usize,
}

/// The extensions that are not known to lack the interface. A large library has hundreds of others.
fn candidate_extensions(db: &mut Database, interface: DeclId) -> Rc<[DeclId]> {
    let all = &db.index.conforming_extensions;
    let (declared, settled) = (all.len(), db.conformances.settled_extensions);
    if let Some(memo) = db.conformances.candidates.get(&interface)
        && (memo.declared, memo.settled) == (declared, settled)
    {
        return memo.extensions.clone();
    }
    let may_conform = |decl: &DeclId| {
        db.conformances.inherited.get(decl).is_none_or(|known| includes(db, known, interface))
    };
    let extensions: Rc<[DeclId]> = all.iter().copied().filter(may_conform).collect();
    let memo = Candidates { extensions: extensions.clone(), declared, settled };
    db.conformances.candidates.insert(interface, memo);
    extensions
}

fn includes(db: &Database, inherited: &[Inherited], interface: DeclId) -> bool {
    inherited
        .iter()
        .any(|&(ty, _, _)| matches!(db.types[ty], Type::Named(named) if named.decl == interface))
}

fn stated_conformances(
    db: &mut Database,
    owner: DeclRef,
    wanted: DeclId,
    rank: u32,
    ranked: &mut Vec<(u32, Ty, Wit)>,
) {
    for &(interface, depth, _) in inherited_interfaces(db, owner.decl).iter() {
        if matches!(db.types[interface], Type::Named(named) if named.decl == wanted) {
            let subject = db.self_type(owner.decl);
            let table =
                db.conformances.tables.intern(Table { owner: owner.decl, subject, interface });
            let witness = Rc::new(Witness::Table(table, owner.args));
            ranked.push((rank + depth, types::subst(db, interface, owner.args), witness));
        }
    }
}

/// The interfaces that a declaration names, and those that they and its base struct inherit.
pub fn inherited_interfaces(db: &mut Database, decl: DeclId) -> Rc<[Inherited]> {
    if let Some(known) = db.conformances.inherited.get(&decl) {
        return known.clone();
    }
    let before = db.provisional;
    let subject = db.self_type(decl);
    let mut all: Vec<Inherited> = db.bases(decl).iter().map(|&(ty, span)| (ty, 0, span)).collect();
    let mut at = 0;
    while let Some(&(ty, depth, span)) = all.get(at) {
        for base in direct_bases(db, ty, subject) {
            if all.iter().all(|&(known, _, _)| known != base) {
                all.push((base, depth + 1, span));
            }
        }
        at += 1;
    }
    all.retain(|&(base, _, _)| base.is_interface(db));
    let all: Rc<[_]> = all.into();
    if db.provisional == before {
        db.conformances.inherited.insert(decl, all.clone());
        db.conformances.settled_extensions += usize::from(db.decls[decl].kind == Kind::Extension);
    }
    all
}

/// The bases of a struct, or of an interface as `subject` conforms to it.
pub fn direct_bases(db: &mut Database, ty: Ty, subject: Ty) -> Vec<Ty> {
    let Type::Named(named) = db.types[ty] else { return Vec::new() };
    let bases = db.bases(named.decl);
    if bases.is_empty() {
        return Vec::new();
    }
    let args = if ty.is_interface(db) { db.types.with_this(ty, subject) } else { named.args };
    bases.iter().map(|&(base, _)| types::subst(db, base, args)).collect()
}

/// The interfaces that constraints promise of a type, each before its bases.
pub fn bounds(db: &mut Database, ty: Ty) -> Evidence {
    let mut found = Vec::new();
    if db.types.is_closed(ty) && !ty.is_abstract(db) {
        return found;
    }
    match db.types[ty] {
        Type::Opened(_, interface) => found.push((interface, Rc::new(Witness::Opened(ty)))),
        Type::Each(pack) => {
            let each = |(bound, witness)| (bound, Rc::new(Witness::Each(witness)));
            found.extend(constrained_bounds(db, pack).into_iter().map(each));
        }
        _ => {}
    }
    let mut prefix = ty;
    while let Type::Member(member) = db.types[prefix] {
        promised_bounds(db, ty, member, &mut found);
        prefix = db.types.this_of(&db.decls, member);
        for clause in clauses_about(db, prefix) {
            promised_bounds(db, ty, clause, &mut found);
        }
    }
    found.extend(constrained_bounds(db, ty));
    let mut at = 0;
    while let Some((interface, witness)) = found.get(at).cloned() {
        let Type::Named(DeclRef { decl, .. }) = db.types[interface] else { break };
        for (base, index) in direct_bases(db, interface, ty).into_iter().zip(0..) {
            if found.iter().all(|&(known, _)| known != base) {
                found.push((base, Rc::new(Witness::Base(witness.clone(), decl, index))));
            }
        }
        at += 1;
    }
    found
}

fn constrained_bounds(db: &mut Database, ty: Ty) -> Evidence {
    if let Type::Pick(part, pack) = db.types[ty] {
        let picked = |(bound, witness)| (bound, Rc::new(Witness::Pick(part, witness)));
        return constrained_bounds(db, pack).into_iter().map(picked).collect();
    }
    let mut levels = db.decls.generic_levels(db.scope.decl);
    if let Type::Param(param, _) = db.types[ty]
        && !levels.contains(&db.decls[param].parent)
    {
        levels.push(db.decls[param].parent);
    }
    let mut found = Vec::new();
    for level in levels {
        if db.decls[level].kind == Kind::AssociatedType {
            continue;
        }
        for (&constraint, index) in db.constraints(level).iter().zip(0..) {
            if let Constraint::Conforms { subject, interface, optional } = constraint
                && (subject == ty || types::canonical(db, subject) == ty)
                && (!optional
                    || db.scope.assumes_all
                    || db.scope.assumed.contains(&(ty, interface)))
            {
                found.push((interface, Rc::new(Witness::Constraint(level, index))));
            }
        }
    }
    found
}

/// What the declaration of an associated type promises of `ty`, which is it or a member of it.
fn promised_bounds(db: &mut Database, ty: Ty, member: DeclRef, found: &mut Evidence) {
    for (&constraint, index) in db.constraints(member.decl).iter().zip(0..) {
        if let Constraint::Conforms { subject, interface, .. } = constraint
            && types::subst(db, subject, member.args) == ty
        {
            let this = db.types.this_of(&db.decls, member);
            let through = decls::interface_of(db, member);
            // What stands for an `extern` type or a `type_param` is in no table.
            let of = witness(db, this, through).unwrap_or_else(|| Rc::new(Witness::Builtin));
            let witness = Witness::Bound(of, member.decl, index);
            found.push((types::subst(db, interface, member.args), Rc::new(witness)));
        }
    }
}

/// The `__constraint`s in the interfaces that a type is promised to conform to. The parser makes each an
/// associated type without a name, so that its witnesses have a place in the interface's table.
fn clauses_about(db: &mut Database, ty: Ty) -> Vec<DeclRef> {
    let mut clauses = Vec::new();
    if !db.index.has_interface_clauses {
        return clauses;
    }
    for (interface, _) in bounds(db, ty) {
        let Type::Named(named) = db.types[interface] else { continue };
        for decl in db.decls[named.decl].members.clone() {
            // A clause is not in force in itself.
            if db.decls[decl].is_interface_clause() && !db.is_inside(decl) {
                clauses.push(DeclRef { decl, args: db.types.with_this(interface, ty) });
            }
        }
    }
    clauses
}

/// An associated type or constant, resolved as far as its conformance is known.
pub fn associated(db: &mut Database, member: DeclRef) -> Ty {
    let term = db.types.intern(Type::Member(member));
    if term == Ty::ERROR || db.decls.requirement_of(member.decl).is_none() {
        return term;
    }
    let (this, interface) = (db.types.this_of(&db.decls, member), decls::interface_of(db, member));
    match witness(db, this, interface).as_deref() {
        Some(&Witness::Table(table, args)) => {
            let value = requirements::table_term(db, table, member.decl);
            return types::subst_ordered(db, value, args);
        }
        None if db.types.is_closed(this) && !this.is_abstract(db) => return Ty::ERROR,
        _ => {}
    }
    let mut prefix = term;
    while let Type::Member(outer) = db.types[prefix] {
        for &constraint in db.constraints(outer.decl).iter() {
            if let Constraint::Equals(left, right) = constraint
                && spells(db, left, outer, term)
            {
                return types::subst(db, right, outer.args);
            }
        }
        prefix = db.types.this_of(&db.decls, outer);
        for clause in clauses_about(db, prefix) {
            for &constraint in db.constraints(clause.decl).iter() {
                if let Constraint::Equals(left, right) = constraint
                    && spells(db, left, outer, term)
                {
                    return types::subst(db, right, clause.args);
                }
            }
        }
    }
    term
}

/// Whether `path`, a chain of members that starts at the declaration of `root`, is `term`.
/// Substituting in it to compare would ask this very question again.
fn spells(db: &Database, path: Ty, root: DeclRef, term: Ty) -> bool {
    match (db.types[path], db.types[term]) {
        (Type::Member(a), Type::Member(b)) if a.decl == b.decl => {
            match db.types[db.types.this_of(&db.decls, a)] {
                Type::Member(_) => {
                    spells(db, db.types.this_of(&db.decls, a), root, db.types.this_of(&db.decls, b))
                }
                _ => b == root,
            }
        }
        _ => false,
    }
}
