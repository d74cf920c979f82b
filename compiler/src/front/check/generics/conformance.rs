//! Finds the evidence that a type conforms to an interface.

use std::rc::Rc;

use super::Constraint;
use crate::base::source::Span;
use crate::base::{Interner, Map, handle};
use crate::front::check::{
    Args, Builtin, Checker, DeclId, DeclRef, Kind, ModuleId, Query, Ty, Type,
};
use crate::front::syntax::ast::AttributeKind;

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
    Pick(crate::ir::PackPart, Wit),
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
    known: Map<(Ty, DeclId, ModuleId), Evidence>,
    searching: Vec<(Ty, DeclId)>,
}

/// Extensions whose constraints ask for ever larger types would be searched without end.
const SEARCH_DEPTH: usize = 64;

impl Checker<'_> {
    pub fn witness(&mut self, ty: Ty, interface: Ty) -> Option<Wit> {
        let (ty, interface) = (self.canonical(self.types.unordered(ty)), self.canonical(interface));
        let Type::Named(wanted) = self.types[interface] else { return None };
        match self.types[ty] {
            Type::Pack(all) => {
                let all = self.types[all].clone();
                let all = all.iter().map(|&it| Some((it, self.witness(it, interface)?)));
                return Some(Rc::new(Witness::Pack(all.collect::<Option<_>>()?)));
            }
            Type::Expand(pattern, over) => {
                return Some(Rc::new(Witness::Expand(self.witness(pattern, interface)?, over)));
            }
            _ => {}
        }
        let is_builtin = match self.decls[wanted.decl].builtin {
            Some(Builtin::Class(class)) => {
                let element = if self.is_pack(ty) { self.each(ty) } else { ty };
                return self.is_in_class(element, class).then(|| Rc::new(Witness::Builtin));
            }
            Some(Builtin::EnumType) => self.is_enum(ty),
            _ => false,
        };
        if is_builtin {
            return Some(Rc::new(Witness::Builtin));
        }
        for (found, witness) in self.conformances_to(ty, wanted.decl) {
            if self.canonical(found) == interface {
                return Some(witness);
            }
        }
        self.attribute(wanted.decl, AttributeKind::Structural)?;
        self.structural_witness(ty, interface)
    }

    /// All instances of an interface that the type conforms to, the most direct first.
    pub(in crate::front::check) fn conformances_to(
        &mut self,
        ty: Ty,
        interface: DeclId,
    ) -> Evidence {
        let ty = self.types.unordered(ty);
        let key = (ty, interface, self.module());
        if let Some(known) = self.conformances.known.get(&key) {
            return known.clone();
        }
        let searching = &mut self.conformances.searching;
        if searching.contains(&(ty, interface)) || searching.len() == SEARCH_DEPTH {
            self.provisional += 1;
            return Vec::new();
        }
        searching.push((ty, interface));
        let before = self.provisional;
        let found = self.search_conformances(ty, interface);
        self.conformances.searching.pop();
        if self.provisional == before && self.types.is_closed(ty) {
            self.conformances.known.insert(key, found.clone());
        }
        found
    }

    fn search_conformances(&mut self, ty: Ty, interface: DeclId) -> Evidence {
        let mut ranked: Vec<(u32, Ty, Wit)> = Vec::new();
        for (bound, witness) in self.bounds(ty) {
            if matches!(self.types[bound], Type::Named(it) if it.decl == interface) {
                ranked.push((0, bound, witness));
            }
        }
        if let Type::Named(it) = self.types[ty] {
            if self.decls[it.decl].kind == Kind::Interface {
                return Vec::new();
            }
            self.stated_conformances(it, interface, 0, &mut ranked);
        }
        let is_settled =
            self.decls[interface].param_count() == 1 && ranked.iter().any(|it| it.0 == 0);
        if !is_settled && !self.is_pack(ty) {
            self.extension_conformances(ty, interface, &mut ranked);
        }
        ranked.sort_by_key(|it| it.0);
        let mut found: Evidence = Vec::new();
        for (_, instance, witness) in ranked {
            if found.iter().all(|it| it.0 != instance) {
                found.push((instance, witness));
            }
        }
        found
    }

    fn extension_conformances(
        &mut self,
        ty: Ty,
        interface: DeclId,
        ranked: &mut Vec<(u32, Ty, Wit)>,
    ) {
        const BLANKET: u32 = 1 << 16;
        self.load_conformances(interface);
        for at in 0..self.index.conforming_extensions.len() {
            let decl = self.index.conforming_extensions[at];
            let is_wanted = |this: &Self, it: &Inherited| matches!(this.types[it.0], Type::Named(it) if it.decl == interface);
            if self.is_imported(decl)
                && self.inherited_interfaces(decl).iter().any(|it| is_wanted(self, it))
                && let Some(args) = self.extension_arguments(decl, ty)
            {
                let target = self.type_of(decl);
                let rank = if self.is_abstract(target) { BLANKET } else { 0 };
                self.stated_conformances(DeclRef { decl, args }, interface, rank, ranked);
            }
        }
    }

    fn stated_conformances(
        &mut self,
        owner: DeclRef,
        wanted: DeclId,
        rank: u32,
        ranked: &mut Vec<(u32, Ty, Wit)>,
    ) {
        for &(interface, depth, _) in self.inherited_interfaces(owner.decl).iter() {
            if matches!(self.types[interface], Type::Named(it) if it.decl == wanted) {
                let subject = self.self_type(owner.decl);
                let table = self.conformances.tables.intern(Table {
                    owner: owner.decl,
                    subject,
                    interface,
                });
                let witness = Rc::new(Witness::Table(table, owner.args));
                ranked.push((rank + depth, self.subst(interface, owner.args), witness));
            }
        }
    }

    /// The interfaces that a declaration names, and those that they and its base struct inherit.
    pub fn inherited_interfaces(&mut self, decl: DeclId) -> Rc<[Inherited]> {
        if let Some(known) = self.conformances.inherited.get(&decl) {
            return known.clone();
        }
        let before = self.provisional;
        let subject = self.self_type(decl);
        let mut all: Vec<Inherited> =
            self.bases(decl).iter().map(|&(ty, span)| (ty, 0, span)).collect();
        let mut at = 0;
        while let Some(&(ty, depth, span)) = all.get(at) {
            for base in self.direct_bases(ty, subject) {
                if all.iter().all(|it| it.0 != base) {
                    all.push((base, depth + 1, span));
                }
            }
            at += 1;
        }
        all.retain(|it| self.is_interface(it.0));
        let all: Rc<[_]> = all.into();
        if self.provisional == before {
            self.conformances.inherited.insert(decl, all.clone());
        }
        all
    }

    /// The bases of a struct, or of an interface as `subject` conforms to it.
    pub fn direct_bases(&mut self, ty: Ty, subject: Ty) -> Vec<Ty> {
        let Type::Named(it) = self.types[ty] else { return Vec::new() };
        let bases = self.bases(it.decl);
        if bases.is_empty() {
            return Vec::new();
        }
        let args = if self.is_interface(ty) { self.with_this(ty, subject) } else { it.args };
        bases.iter().map(|&(base, _)| self.subst(base, args)).collect()
    }

    /// The interfaces that constraints promise of a type, each before its bases.
    pub(in crate::front::check) fn bounds(&mut self, ty: Ty) -> Evidence {
        let mut found = Vec::new();
        if self.types.is_closed(ty) && !self.is_abstract(ty) {
            return found;
        }
        match self.types[ty] {
            Type::Opened(_, interface) => found.push((interface, Rc::new(Witness::Opened(ty)))),
            Type::Each(pack) => {
                let each = |(bound, witness)| (bound, Rc::new(Witness::Each(witness)));
                found.extend(self.constrained_bounds(pack).into_iter().map(each));
            }
            _ => {}
        }
        let mut prefix = ty;
        while let Type::Member(member) = self.types[prefix] {
            self.promised_bounds(ty, member, &mut found);
            prefix = self.this_of(member);
        }
        found.extend(self.constrained_bounds(ty));
        let mut at = 0;
        while let Some((interface, witness)) = found.get(at).cloned() {
            let Type::Named(DeclRef { decl, .. }) = self.types[interface] else { break };
            for (base, index) in self.direct_bases(interface, ty).into_iter().zip(0..) {
                if found.iter().all(|it| it.0 != base) {
                    found.push((base, Rc::new(Witness::Base(witness.clone(), decl, index))));
                }
            }
            at += 1;
        }
        found
    }

    fn constrained_bounds(&mut self, ty: Ty) -> Evidence {
        if let Type::Pick(part, pack) = self.types[ty] {
            let picked = |(bound, witness)| (bound, Rc::new(Witness::Pick(part, witness)));
            return self.constrained_bounds(pack).into_iter().map(picked).collect();
        }
        let mut levels = self.generic_levels(self.cx.scope);
        if let Type::Param(param, _) = self.types[ty]
            && !levels.contains(&self.decls[param].parent)
        {
            levels.push(self.decls[param].parent);
        }
        let mut found = Vec::new();
        for level in levels {
            if self.decls[level].kind == Kind::AssociatedType {
                continue;
            }
            for (&constraint, index) in self.constraints(level).iter().zip(0..) {
                if let Constraint::Conforms { subject, interface, optional } = constraint
                    && (subject == ty || self.canonical(subject) == ty)
                    && (!optional
                        || self.cx.assumes_all
                        || self.cx.assumed.contains(&(ty, interface)))
                {
                    found.push((interface, Rc::new(Witness::Constraint(level, index))));
                }
            }
        }
        found
    }

    /// What the declaration of an associated type promises of `ty`, which is it or a member of it.
    fn promised_bounds(&mut self, ty: Ty, member: DeclRef, found: &mut Evidence) {
        for (&constraint, index) in self.constraints(member.decl).iter().zip(0..) {
            if let Constraint::Conforms { subject, interface, .. } = constraint
                && self.subst(subject, member.args) == ty
            {
                let (this, through) = (self.this_of(member), self.interface_of(member));
                // What stands for an `extern` type or a `type_param` is in no table.
                let of = self.witness(this, through).unwrap_or_else(|| Rc::new(Witness::Builtin));
                let witness = Witness::Bound(of, member.decl, index);
                found.push((self.subst(interface, member.args), Rc::new(witness)));
            }
        }
    }

    /// An associated type or constant, resolved as far as its conformance is known.
    pub fn associated(&mut self, member: DeclRef) -> Ty {
        let term = self.types.intern(Type::Member(member));
        if term == Ty::ERROR || self.requirement_of(member.decl).is_none() {
            return term;
        }
        let (this, interface) = (self.this_of(member), self.interface_of(member));
        match self.witness(this, interface).as_deref() {
            Some(&Witness::Table(table, args)) => {
                let value = self.table_term(table, member.decl);
                return self.subst_ordered(value, args);
            }
            None if self.types.is_closed(this) && !self.is_abstract(this) => return Ty::ERROR,
            _ => {}
        }
        let mut prefix = term;
        while let Type::Member(outer) = self.types[prefix] {
            for &constraint in self.constraints(outer.decl).iter() {
                if let Constraint::Equals(left, right) = constraint
                    && self.spells(left, outer, term)
                {
                    return self.subst(right, outer.args);
                }
            }
            prefix = self.this_of(outer);
        }
        term
    }

    /// Whether `path`, a chain of members that starts at the declaration of `root`, is `term`.
    /// Substituting in it to compare would ask this very question again.
    fn spells(&self, path: Ty, root: DeclRef, term: Ty) -> bool {
        match (self.types[path], self.types[term]) {
            (Type::Member(a), Type::Member(b)) if a.decl == b.decl => {
                match self.types[self.this_of(a)] {
                    Type::Member(_) => self.spells(self.this_of(a), root, self.this_of(b)),
                    _ => b == root,
                }
            }
            _ => false,
        }
    }
}
