//! Constraints, conformances, and the inference of generic arguments.

mod conformance;
mod infer;
mod requirements;

pub(crate) use conformance::{Conformances, Table, TableId, Wit, Witness};
pub(super) use infer::Unsolved;

use std::rc::Rc;

use super::{Args, Checker, DeclId, DeclRef, Kind, LibraryItem, Ty, Type};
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
    pub fn new(checker: &Checker, target: DeclRef, span: Span) -> Self {
        Self { scope: checker.cx.scope, assumed: checker.cx.assumed.clone(), target, span }
    }
}

impl Checker<'_> {
    /// What a declaration demands of its generic arguments. For an associated type, what it
    /// promises; an interface's last constraint is that `This` conforms to it.
    pub fn constraints(&mut self, decl: DeclId) -> Rc<Vec<Constraint>> {
        if self.decls[decl].constraints.is_none() {
            self.decls[decl].constraints = Some(Rc::default());
            self.within(decl, |this| this.check_constraints_of(decl));
        }
        self.decls[decl].constraints.clone().unwrap_or_default()
    }

    fn add_constraint(&mut self, decl: DeclId, constraint: Constraint) {
        Rc::make_mut(self.decls[decl].constraints.get_or_insert_default()).push(constraint);
    }

    fn check_constraints_of(&mut self, decl: DeclId) {
        let syntax = self.decls[decl].syntax.clone();
        let kind = self.decls[decl].kind;
        if matches!(kind, Kind::AssociatedType | Kind::GlobalTypeParam)
            || self.is_extern(decl) && (kind == Kind::Alias || self.is_declared_only(decl))
        {
            let own = self.own_reference(decl);
            let subject = self.types.intern(Type::Member(own));
            for &(interface, _) in self.bases(decl).iter() {
                self.add_constraint(
                    decl,
                    Constraint::Conforms { subject, interface, optional: false },
                );
            }
        }
        for constraint in &syntax.generics.constraints {
            self.check_constraint(decl, constraint);
        }
        if kind == Kind::Interface {
            let (subject, interface) = (self.self_type(decl), self.declared_type(decl));
            self.add_constraint(decl, Constraint::Conforms { subject, interface, optional: false });
        }
    }

    fn check_constraint(&mut self, decl: DeclId, syntax: &ast::Constraint) {
        match syntax {
            ast::Constraint::Conforms { subject: written, bound, optional } => {
                let (subject, bounds) = (self.written_type(written), self.written_type(bound));
                if subject != Ty::ERROR && self.types.is_closed(subject) {
                    let message = format!(
                        "`{}` is not generic, so it cannot be constrained",
                        self.show(subject)
                    );
                    self.error(Code::InvalidDeclaration, written.span, message);
                    return;
                }
                for interface in self.conjuncts(bounds) {
                    if self.is_interface(interface) {
                        self.add_constraint(
                            decl,
                            Constraint::Conforms { subject, interface, optional: *optional },
                        );
                        continue;
                    }
                    self.index.broken.insert(decl);
                    if interface != Ty::ERROR {
                        let message = format!("`{}` is not an interface", self.show(interface));
                        self.error(Code::InvalidBase, bound.span, message)
                            .note("to ask for one type, write `where T == Type`");
                    }
                }
            }
            ast::Constraint::Equals(left, right) => {
                let (a, b) = (self.generic_argument(left), self.generic_argument(right));
                let (a, b) = (self.types.unordered(a), self.types.unordered(b));
                if self.is_interface(b) {
                    let message = format!(
                        "`{}` is an interface; write `:` to ask for a conformance",
                        self.show(b)
                    );
                    self.error(Code::InvalidDeclaration, right.span, message);
                } else if a != Ty::ERROR && b != Ty::ERROR {
                    self.add_constraint(decl, Constraint::Equals(a, b));
                }
            }
            ast::Constraint::NonEmpty(pack) => {
                let (span, pack) = (pack.span, self.generic_argument(pack));
                if pack != Ty::ERROR && !self.is_pack(pack) {
                    self.error(
                        Code::InvalidPack,
                        span,
                        format!("`nonempty` needs a pack, not `{}`", self.show(pack)),
                    );
                }
                self.add_constraint(decl, Constraint::NonEmpty(pack));
            }
            ast::Constraint::Converts { to, from, implicit } => {
                let from = self.generic_argument(from);
                let subject = self.written_type(to);
                let item = if *implicit {
                    LibraryItem::ImplicitlyConvertible
                } else {
                    LibraryItem::Convertible
                };
                let interface = self.library_type(item, &[from]);
                self.add_constraint(
                    decl,
                    Constraint::Conforms { subject, interface, optional: false },
                );
            }
        }
    }

    pub fn subst_constraint(&mut self, constraint: Constraint, args: Args) -> Constraint {
        match constraint {
            Constraint::Conforms { subject, interface, optional } => {
                let (subject, interface) = (self.subst(subject, args), self.subst(interface, args));
                Constraint::Conforms { subject, interface, optional }
            }
            Constraint::Equals(a, b) => {
                Constraint::Equals(self.subst(a, args), self.subst(b, args))
            }
            Constraint::NonEmpty(pack) => Constraint::NonEmpty(self.subst(pack, args)),
        }
    }

    /// Puts the `where A == B` around the current scope in force.
    pub(super) fn assume_equalities(&mut self) {
        for level in self.generic_levels(self.cx.scope) {
            for &constraint in self.constraints(level).iter() {
                let Constraint::Equals(a, b) = constraint else { continue };
                let (mut a, mut b) = (self.canonical(a), self.canonical(b));
                if self.types.mentions(b, a)
                    || !self.is_abstract(a) && self.is_abstract(b) && !self.is_value_term(a)
                {
                    (a, b) = (b, a);
                }
                if self.is_pack(a) && !self.is_pack(b) {
                    a = self.each(a);
                }
                if a != b {
                    self.cx.equalities.push((a, b));
                }
            }
        }
    }

    /// The first of a declaration's own constraints that the arguments break.
    pub(super) fn unmet_constraint(&mut self, target: DeclRef) -> Option<Constraint> {
        let all = self.constraints(target.decl);
        let is_interface = self.decls[target.decl].kind == Kind::Interface;
        let own = &all[..all.len().saturating_sub(is_interface.into())];
        own.iter().find_map(|&constraint| {
            let constraint = self.subst_constraint(constraint, target.args);
            (!self.holds(constraint)).then_some(constraint)
        })
    }

    pub(in crate::front::check) fn holds(&mut self, constraint: Constraint) -> bool {
        match constraint {
            Constraint::Conforms { optional: true, .. } => true,
            Constraint::Conforms { subject, interface, .. } => {
                interface == Ty::ERROR
                    || self.witness(subject, interface).is_some()
                    || self.is_broken(subject)
            }
            Constraint::Equals(a, b) => {
                let (a, b) = (self.canonical(a), self.canonical(b));
                match self.types[a] {
                    _ if a == b || a == Ty::ERROR || b == Ty::ERROR => true,
                    _ if self.is_pack(b) || !self.is_pack(a) => false,
                    Type::Pack(all) => self.types[all]
                        .clone()
                        .iter()
                        .all(|&it| self.holds(Constraint::Equals(it, b))),
                    _ => {
                        let element = self.each(a);
                        self.canonical(element) == b
                    }
                }
            }
            Constraint::NonEmpty(pack) => match self.types[pack] {
                Type::Pack(all) => {
                    self.types[all].clone().iter().any(|&it| self.holds(Constraint::NonEmpty(it)))
                }
                Type::Expand(_, over) => self.holds(Constraint::NonEmpty(over)),
                _ if !self.is_pack(pack) => true,
                _ => {
                    let levels = self.generic_levels(self.cx.scope);
                    levels.into_iter().any(|level| self.constraints(level).contains(&constraint))
                }
            },
        }
    }

    pub(super) fn explain_unmet(&self, constraint: Constraint) -> String {
        match constraint {
            Constraint::Conforms { subject, interface, .. } => {
                match (self.types[interface], self.show(subject)) {
                    (Type::Named(it), to)
                        if self.has_attribute(it.decl, AttributeKind::Structural) =>
                    {
                        format!(
                            "`{}` does not convert to `{to}`",
                            self.show(self.types[it.args][0])
                        )
                    }
                    (Type::Named(it), shown)
                        if self.has_attribute(it.decl, AttributeKind::Shapes) =>
                    {
                        let scalars = self
                            .attribute_text(it.decl, AttributeKind::Shapes)
                            .unwrap_or_default()
                            .replace(' ', ", ");
                        format!("`{shown}` is not a scalar, vector or matrix of {scalars}")
                    }
                    (_, shown) if subject == interface => format!(
                        "`{shown}` is the interface itself, and not a type that conforms to it; \
                         pass the value to a generic function, which opens it"
                    ),
                    (_, shown) => {
                        format!("`{shown}` does not conform to `{}`", self.show(interface))
                    }
                }
            }
            Constraint::Equals(a, b) => format!("`{}` is not `{}`", self.show(a), self.show(b)),
            Constraint::NonEmpty(_) => "the pack must not be empty".into(),
        }
    }

    pub(super) fn check_obligations(&mut self) {
        while let Some(Obligation { scope, assumed, target, span }) = self.obligations.pop() {
            self.within(scope, |this| {
                this.cx.assumed = assumed;
                this.assume_equalities();
                if let Some(unmet) = this.unmet_constraint(target) {
                    let (message, place) =
                        (this.explain_unmet(unmet), this.decls[target.decl].span);
                    let reason = format!("`{}` asks for it", this.name(target.decl));
                    this.error(Code::UnmetConstraint, span, message).related(place, reason);
                }
            });
        }
    }
}
