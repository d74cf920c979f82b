//! Constraints, conformances, and the inference of generic arguments.

mod conformance;
mod infer;
mod requirements;

pub(crate) use conformance::{Conformances, Table, TableId, Wit, Witness};
pub(super) use conformance::{
    associated, bounds, conformances_to, direct_bases, inherited_interfaces, witness,
};
pub(super) use infer::Unsolved;
pub(super) use infer::{explain_unsolved, extension_arguments, infer};
pub(super) use requirements::{
    check_conformances, is_term_requirement, table_method, table_term, witness_candidates,
};

use std::rc::Rc;

use super::{
    Args, Database, DeclId, DeclRef, Kind, LibraryItem, Ty, Type, bodies, decls, names, types,
};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::syntax::ast::{self, AttributeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    Conforms { subject: Ty, interface: Ty, optional: bool },
    Equals(Ty, Ty),
    NonEmpty(Ty),
}

/// A written type whose arguments must meet its constraints.
pub(super) struct Obligation {
    scope: DeclId,
    assumed: Vec<(Ty, Ty)>,
    target: DeclRef,
    span: Span,
}

impl Obligation {
    pub fn new(db: &Database, target: DeclRef, span: Span) -> Self {
        Self { scope: db.scope.decl, assumed: db.scope.assumed.clone(), target, span }
    }
}

fn add_constraint(db: &mut Database, decl: DeclId, constraint: Constraint) {
    Rc::make_mut(db.decls[decl].constraints.get_or_insert_default()).push(constraint);
}

pub(super) fn check_constraints_of(db: &mut Database, decl: DeclId) {
    let syntax = db.decls[decl].syntax.clone();
    let kind = db.decls[decl].kind;
    if matches!(kind, Kind::AssociatedType | Kind::GlobalTypeParam)
        || db.decls.is_extern(decl) && (kind == Kind::Alias || db.decls.is_declared_only(decl))
    {
        let own = db.own_reference(decl);
        let subject = db.types.intern(Type::Member(own));
        for &(interface, _) in db.bases(decl).iter() {
            add_constraint(db, decl, Constraint::Conforms { subject, interface, optional: false });
        }
    }
    for constraint in &syntax.generics.constraints {
        check_constraint(db, decl, constraint);
    }
    if kind == Kind::Interface {
        let (subject, interface) = (db.self_type(decl), db.declared_type(decl));
        add_constraint(db, decl, Constraint::Conforms { subject, interface, optional: false });
    }
}

fn check_constraint(db: &mut Database, decl: DeclId, syntax: &ast::Constraint) {
    match syntax {
        ast::Constraint::Conforms { subject: written, bound, optional } => {
            let subject = bodies::written_type(db, written);
            let bounds = bodies::written_type(db, bound);
            if subject != Ty::ERROR && db.types.is_closed(subject) {
                let message =
                    format!("`{}` is not generic, so it cannot be constrained", subject.show(db));
                db.error(Code::InvalidDeclaration, written.span, message);
                return;
            }
            for interface in db.types.conjuncts(bounds) {
                if interface.is_interface(db) {
                    add_constraint(
                        db,
                        decl,
                        Constraint::Conforms { subject, interface, optional: *optional },
                    );
                    continue;
                }
                db.decls[decl].is_broken = true;
                if interface != Ty::ERROR {
                    let message = format!("`{}` is not an interface", interface.show(db));
                    db.error(Code::InvalidBase, bound.span, message)
                        .note("to ask for one type, write `where T == Type`");
                }
            }
        }
        ast::Constraint::Equals(left, right) => {
            let (a, b) = (bodies::generic_argument(db, left), bodies::generic_argument(db, right));
            let (a, b) = (db.types.unordered(a), db.types.unordered(b));
            if b.is_interface(db) {
                let message =
                    format!("`{}` is an interface; write `:` to ask for a conformance", b.show(db));
                db.error(Code::InvalidDeclaration, right.span, message);
            } else if a != Ty::ERROR && b != Ty::ERROR {
                add_constraint(db, decl, Constraint::Equals(a, b));
            }
        }
        ast::Constraint::NonEmpty(pack) => {
            let (span, pack) = (pack.span, bodies::generic_argument(db, pack));
            if pack != Ty::ERROR && !pack.is_pack(db) {
                db.error(
                    Code::InvalidPack,
                    span,
                    format!("`nonempty` needs a pack, not `{}`", pack.show(db)),
                );
            }
            add_constraint(db, decl, Constraint::NonEmpty(pack));
        }
        ast::Constraint::Converts { to, from, implicit } => {
            let from = bodies::generic_argument(db, from);
            let subject = bodies::written_type(db, to);
            let item = if *implicit {
                LibraryItem::ImplicitlyConvertible
            } else {
                LibraryItem::Convertible
            };
            let interface = names::library_type(db, item, &[from]);
            add_constraint(db, decl, Constraint::Conforms { subject, interface, optional: false });
        }
    }
}

pub(super) fn subst_constraint(
    db: &mut Database,
    constraint: Constraint,
    args: Args,
) -> Constraint {
    match constraint {
        Constraint::Conforms { subject, interface, optional } => {
            let subject = types::subst(db, subject, args);
            let interface = types::subst(db, interface, args);
            Constraint::Conforms { subject, interface, optional }
        }
        Constraint::Equals(a, b) => {
            Constraint::Equals(types::subst(db, a, args), types::subst(db, b, args))
        }
        Constraint::NonEmpty(pack) => Constraint::NonEmpty(types::subst(db, pack, args)),
    }
}

/// Puts the `where A == B` around the current scope in force.
pub(super) fn assume_equalities(db: &mut Database) {
    for level in db.decls.generic_levels(db.scope.decl) {
        for &constraint in db.constraints(level).iter() {
            let Constraint::Equals(a, b) = constraint else { continue };
            let (mut a, mut b) = (types::canonical(db, a), types::canonical(db, b));
            if db.types.mentions(b, a)
                || !a.is_abstract(db) && b.is_abstract(db) && !a.is_value_term(db)
            {
                (a, b) = (b, a);
            }
            if a.is_pack(db) && !b.is_pack(db) {
                a = db.types.each(a);
            }
            if a != b {
                db.scope.equalities.push((a, b));
            }
        }
    }
}

/// The first of a declaration's own constraints that the arguments break.
fn unmet_constraint(db: &mut Database, target: DeclRef) -> Option<Constraint> {
    let all = db.constraints(target.decl);
    let is_interface = db.decls[target.decl].kind == Kind::Interface;
    let own = &all[..all.len().saturating_sub(is_interface.into())];
    own.iter().find_map(|&constraint| {
        let constraint = subst_constraint(db, constraint, target.args);
        if holds(db, constraint) { None } else { Some(constraint) }
    })
}

pub(super) fn holds(db: &mut Database, constraint: Constraint) -> bool {
    match constraint {
        Constraint::Conforms { optional: true, .. } => true,
        Constraint::Conforms { subject, interface, .. } => {
            interface == Ty::ERROR
                || conformance::witness(db, subject, interface).is_some()
                || names::is_broken(db, subject)
        }
        Constraint::Equals(a, b) => {
            let (a, b) = (types::canonical(db, a), types::canonical(db, b));
            match db.types[a] {
                _ if a == b || a == Ty::ERROR || b == Ty::ERROR => true,
                _ if b.is_pack(db) || !a.is_pack(db) => false,
                Type::Pack(all) => db.types[all]
                    .clone()
                    .iter()
                    .all(|&element| holds(db, Constraint::Equals(element, b))),
                _ => {
                    let element = db.types.each(a);
                    types::canonical(db, element) == b
                }
            }
        }
        Constraint::NonEmpty(pack) => match db.types[pack] {
            Type::Pack(all) => db.types[all]
                .clone()
                .iter()
                .any(|&element| holds(db, Constraint::NonEmpty(element))),
            Type::Expand(_, over) => holds(db, Constraint::NonEmpty(over)),
            _ if !pack.is_pack(db) => true,
            _ => {
                let levels = db.decls.generic_levels(db.scope.decl);
                levels.into_iter().any(|level| db.constraints(level).contains(&constraint))
            }
        },
    }
}

pub(super) fn explain_unmet(db: &Database, constraint: Constraint) -> String {
    match constraint {
        Constraint::Conforms { subject, interface, .. } => {
            match (db.types[interface], subject.show(db)) {
                (Type::Named(named), to)
                    if db.decls.has_attribute(named.decl, AttributeKind::Structural) =>
                {
                    format!("`{}` does not convert to `{to}`", db.types[named.args][0].show(db))
                }
                (Type::Named(named), shown)
                    if db.decls.has_attribute(named.decl, AttributeKind::Shapes) =>
                {
                    let scalars = decls::attribute_text(db, named.decl, AttributeKind::Shapes)
                        .unwrap_or_default()
                        .replace(' ', ", ");
                    format!("`{shown}` is not a scalar, vector or matrix of {scalars}")
                }
                (_, shown) if subject == interface => format!(
                    "`{shown}` is the interface itself, and not a type that conforms to it; \
                         pass the value to a generic function, which opens it"
                ),
                (_, shown) => {
                    format!("`{shown}` does not conform to `{}`", interface.show(db))
                }
            }
        }
        Constraint::Equals(a, b) => format!("`{}` is not `{}`", a.show(db), b.show(db)),
        Constraint::NonEmpty(_) => "the pack must not be empty".into(),
    }
}

pub(super) fn check_obligations(db: &mut Database) {
    while let Some(Obligation { scope, assumed, target, span }) = db.obligations.pop() {
        db.within(scope, |db| {
            db.scope.assumed = assumed;
            assume_equalities(db);
            if let Some(unmet) = unmet_constraint(db, target) {
                let (message, place) = (explain_unmet(db, unmet), db.decls[target.decl].span);
                let reason = format!("`{}` asks for it", db.name(target.decl));
                db.error(Code::UnmetConstraint, span, message).related(place, reason);
            }
        });
    }
}
