//! How a type meets each requirement of an interface.
//!
//! A method is met by a made-up function with the requirement's signature, whose body is an ordinary
//! call. So whatever a user could call with those arguments will do: a field for a property, a
//! static method for an instance method, a built-in constructor.

use std::rc::Rc;

use super::{Constraint, Table, TableId, Wit, Witness};
use crate::base::Name;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::front::check::exprs::{Meaning, Object};
use crate::front::check::names::Found;
use crate::front::check::{
    Args, Call, Checker, DeclId, DeclRef, ExprId, ExprKind, Kind, Mode, Query, Signature, Storage,
    Ty, Type,
};
use crate::front::syntax::ast::{AccessorKind, AttributeKind, Ident, Keyword};

impl Checker<'_> {
    /// Whether a requirement is a type or an integer, and so a term and not a function.
    pub fn is_term_requirement(&mut self, decl: DeclId) -> bool {
        match self.decls[decl].kind {
            Kind::AssociatedType => true,
            Kind::Variable(Storage::Constant) => {
                let ty = self.type_of(decl);
                self.integer_scalar(ty).is_some()
            }
            _ => false,
        }
    }

    pub(in crate::front::check) fn check_conformances(&mut self, owner: DeclId) {
        let subject = self.self_type(owner);
        if self.is_broken(subject) || self.index.broken.contains(&owner) {
            return;
        }
        for &(interface, depth, span) in self.inherited_interfaces(owner).iter() {
            if !self.needs_witness(interface) {
                let message = format!("only built-in types conform to `{}`", self.show(interface));
                self.error(Code::InvalidBase, span, message);
                continue;
            }
            let table = self.conformances.tables.intern(Table { owner, subject, interface });
            let chosen = self.witness(subject, interface);
            if depth == 0
                || matches!(chosen.as_deref(), Some(Witness::Table(it, _)) if *it == table)
            {
                self.check_table(table);
            }
        }
    }

    fn check_table(&mut self, table: TableId) {
        let Type::Named(interface) = self.types[self.conformances.tables[table].interface] else {
            return;
        };
        let members = self.decls[interface.decl].members.clone();
        let (terms, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&it| self.is_term_requirement(it));
        let mut is_sound = true;
        for requirement in terms {
            is_sound &= self.table_term(table, requirement) != Ty::ERROR
                && self.check_promises(table, requirement);
        }
        for requirement in others.into_iter().filter(|_| is_sound) {
            match self.decls[requirement].kind {
                Kind::Property | Kind::Subscript => {
                    let accessors = self.decls[requirement].members.clone();
                    accessors.into_iter().all(|it| self.table_method(table, it).is_some())
                }
                Kind::Function | Kind::Constructor | Kind::Variable(_) => {
                    self.table_method(table, requirement).is_some()
                }
                _ => true,
            };
        }
    }

    /// Checks the bounds of an associated type.
    fn check_promises(&mut self, table: TableId, requirement: DeclId) -> bool {
        let Table { subject, interface, .. } = self.conformances.tables[table];
        let args = self.with_this(interface, subject);
        self.constraints(requirement).iter().all(|&constraint| {
            let constraint = self.subst_constraint(constraint, args);
            self.holds(constraint) || {
                let reason = self.explain_unmet(constraint);
                self.report_unmet_bound(table, requirement, reason);
                false
            }
        })
    }

    /// The candidates of a name on the conforming type, those beside the conformance first.
    fn candidates(&mut self, table: Table, name: Name) -> Vec<Found> {
        self.cx.frame.is_witness = true;
        let mut found = self.members(table.subject, name);
        self.prefer_members_of(table.owner, &mut found);
        found
    }

    /// An associated type or integer, in terms of the table's owner.
    pub fn table_term(&mut self, id: TableId, requirement: DeclId) -> Ty {
        match self.conformances.terms.get(&(id, requirement)) {
            Some(&Query::Done(term)) => return term,
            Some(_) => {
                self.report_unmet(id, requirement, Some("it is defined in terms of itself".into()));
                return Ty::ERROR;
            }
            None => self.conformances.terms.insert((id, requirement), Query::Running),
        };
        let table = self.conformances.tables[id];
        let name = Ident { name: self.decls[requirement].name, span: self.stated_at(table) };
        let term = self.within(table.owner, |this| {
            let found = this.candidates(table, name.name);
            if found.is_empty() {
                this.report_unmet(id, requirement, None);
                return Ty::ERROR;
            }
            let (term, errors) = this.attempt(|this| {
                let meaning = this.meaning_of(found, Object::Type, name);
                if this.decls[requirement].kind == Kind::AssociatedType {
                    if this.predates_ordered_arguments() {
                        return this.expect_type(meaning, name.span);
                    }
                    return this.expect_ordered_type(meaning, name.span);
                }
                let (value, ty) =
                    (this.expect_value(meaning, name.span), this.type_of(requirement));
                if this.types.is_closed(ty) && ![ty, Ty::ERROR].contains(&this.ty(value)) {
                    this.error(
                        Code::TypeMismatch,
                        name.span,
                        format!("its type must be `{}`", this.show(ty)),
                    );
                }
                this.expect_constant(value, "this requirement")
            });
            if let Some(error) = errors.into_iter().next() {
                this.report_unmet(id, requirement, Some(error.message));
            }
            term
        });
        self.conformances.terms.insert((id, requirement), Query::Done(term));
        term
    }

    /// The function that meets a method, constructor, accessor or non-integer constant.
    pub fn table_method(&mut self, id: TableId, requirement: DeclId) -> Option<DeclId> {
        if let Some(&known) = self.conformances.methods.get(&(id, requirement)) {
            return known;
        }
        let made = self.make_method(id, requirement);
        let method = made.as_ref().ok().copied();
        self.conformances.methods.insert((id, requirement), method);
        if let Err(error) = made {
            self.report_unmet(
                id,
                requirement,
                error.map(|it| it.notes.first().unwrap_or(&it.message).clone()),
            );
        }
        method
    }

    /// A conformance that nobody states, which holds if the requirements can be met.
    pub(super) fn structural_witness(&mut self, subject: Ty, interface: Ty) -> Option<Wit> {
        let Type::Named(it) = self.types[interface] else { return None };
        if self.cx.frame.is_witness && self.is_abstract(subject) {
            return None;
        }
        let owner = self.cx.scope;
        let table = self.conformances.tables.intern(Table { owner, subject, interface });
        for requirement in self.decls[it.decl].members.clone() {
            if !self.conformances.methods.contains_key(&(table, requirement)) {
                let method = self.make_method(table, requirement).ok();
                self.conformances.methods.insert((table, requirement), method);
            }
            self.conformances.methods[&(table, requirement)]?;
        }
        Some(Rc::new(Witness::Table(table, self.identity(owner))))
    }

    /// Fails with the reason, or with none if the type has no member of the name.
    fn make_method(
        &mut self,
        id: TableId,
        requirement: DeclId,
    ) -> Result<DeclId, Option<Box<Report>>> {
        let table = self.conformances.tables[id];
        let (method, args) = self.declare_method(table, requirement);
        let target = DeclRef { decl: requirement, args };
        let has_default = self.decls[requirement].has_body();
        let mut is_absent = false;
        let (mut body, errors) = self.within(method, |this| {
            this.attempt(|this| {
                this.made_up_body(method, |this, receiver, args| {
                    this.forward(table, target, receiver, args).unwrap_or_else(|| {
                        is_absent = true;
                        this.error_value(Span::NONE)
                    })
                })
            })
        });
        if is_absent || !errors.is_empty() {
            if !has_default {
                return Err(errors.into_iter().next().filter(|_| !is_absent).map(Box::new));
            }
            body = self.within(method, |this| {
                this.made_up_body(method, |this, receiver, args| {
                    let args = receiver.into_iter().chain(args.iter().copied()).collect();
                    let call = Call { callee: target, args, is_default: true, handler: None };
                    let result = this.signature(method).result;
                    this.push(ExprKind::Call(call), result, this.decls[method].span)
                })
            });
        } else if let Some(&chosen) = body.callees.last() {
            self.check_override(chosen, requirement);
            self.check_differentiable_witness(chosen, requirement);
        }
        self.decls[method].body = Query::Done(Some(Rc::new(body)));
        Ok(method)
    }

    fn check_override(&mut self, chosen: DeclId, requirement: DeclId) {
        if self.decls[requirement].kind != Kind::Function
            || self.has_attribute(requirement, AttributeKind::Supplied)
            || self.decls[chosen].kind != Kind::Function
        {
            return;
        }
        if self.decls[requirement].has_body() {
            self.index.overriders.insert(chosen);
            if !self.decls[chosen].has(Keyword::Override) && self.requirement_of(chosen).is_none() {
                let message = format!(
                    "`{}` replaces a default method, so it needs `override`",
                    self.name(chosen)
                );
                self.session
                    .report(Code::InvalidModifier, self.decls[chosen].span, message)
                    .related(self.decls[requirement].span, "the default is here");
            }
        } else if self.decls[chosen].has(Keyword::Override) {
            self.index.overriders.insert(chosen);
        }
    }

    /// A function like the requirement, for this table, and the arguments that make it so.
    fn declare_method(&mut self, table: Table, requirement: DeclId) -> (DeclId, Args) {
        let span = self.stated_at(table);
        let method =
            self.add_made_up(Kind::Function, table.owner, self.decls[requirement].name, span);
        let generic = match self.decls[requirement].kind {
            Kind::Accessor(_) => self.decls[requirement].parent,
            _ => requirement,
        };
        let mut args = self.types.parts(table.interface).to_vec();
        args.push(table.subject);
        for param in self.decls[generic].params.clone() {
            let Kind::GenericParam(kind) = self.decls[param].kind else { continue };
            let copy = self.add_param(method, Ident { name: self.decls[param].name, span }, kind);
            self.decls[copy].ty = Query::Done(self.type_of(param));
            args.push(self.param_type(copy));
        }
        let args = self.types.list(&args);
        self.decls[method].constraints = Some(Rc::default());
        for &constraint in self.constraints(generic).iter() {
            let constraint: Constraint =
                self.within(method, |this| this.subst_constraint(constraint, args));
            self.add_constraint(method, constraint);
        }
        let signature = match self.decls[requirement].kind {
            Kind::Variable(_) => Signature {
                receiver: None,
                params: Vec::new(),
                result: self.type_of(requirement),
                throws: None,
            },
            _ => (*self.signature(requirement)).clone(),
        };
        let signature = self.within(method, |this| this.subst_signature(signature, args));
        self.decls[method].signature = Query::Done(Rc::new(signature));
        (method, args)
    }

    fn subst_signature(&mut self, mut signature: Signature, args: Args) -> Signature {
        let receiver = signature.receiver.as_mut().map(|it| &mut it.ty);
        let params = signature.params.iter_mut().map(|it| &mut it.ty);
        for ty in params.chain(receiver).chain([&mut signature.result]).chain(&mut signature.throws)
        {
            *ty = self.subst(*ty, args);
        }
        signature
    }

    /// Uses the conforming type as the requirement describes. `None` if it lacks the name.
    fn forward(
        &mut self,
        table: Table,
        target: DeclRef,
        receiver: Option<ExprId>,
        args: &[ExprId],
    ) -> Option<ExprId> {
        let (method, requirement) = (self.cx.scope, &self.decls[target.decl]);
        let (kind, holder) = (requirement.kind, self.decls[requirement.parent].kind);
        let name = Ident { name: requirement.name, span: self.decls[method].span };
        let object = receiver.map_or(Object::Type, Object::Value);
        self.cx.frame.is_witness = true;
        if kind == Kind::Constructor {
            return Some(match self.attribute(target.decl, AttributeKind::ImplicitConversion) {
                Some(_) => args[0],
                None => self.construct(table.subject, args, name.span),
            });
        }
        let (indices, new_value) = match kind {
            Kind::Accessor(AccessorKind::Set) => (&args[..args.len() - 1], args.last()),
            _ => (args, None),
        };
        let place = if holder == Kind::Subscript {
            self.index(receiver?, indices, name.span)
        } else {
            let found = self.candidates(table, name.name);
            if found.is_empty() {
                return None;
            }
            let mut meaning = self.meaning_of(found, object, name);
            if kind == Kind::Function {
                let written = self.decls[method].written_params().to_vec();
                if let (Meaning::Functions(overloads), false) = (&mut meaning, written.is_empty()) {
                    overloads.explicit =
                        Some(written.into_iter().map(|it| self.param_type(it)).collect());
                }
                let args = self.flatten_packs(args);
                let call = self.call(meaning, &args, name.span);
                self.check_exact_parts(call, target.decl);
                return Some(call);
            }
            self.expect_value(meaning, name.span)
        };
        Some(match new_value {
            Some(&value) => self.assign(place, value, name.span),
            None => place,
        })
    }

    /// Types may convert, but a method keeps its requirement's directions, and its lack of a result.
    fn check_exact_parts(&mut self, call: ExprId, requirement: DeclId) {
        let ExprKind::Call(Call { callee, .. }) = self.exprs[call].kind else { return };
        let (wanted, found, span) =
            (self.signature(requirement), self.signature(callee.decl), self.exprs[call].span);
        if wanted.result == Ty::VOID && !matches!(self.ty(call), Ty::VOID | Ty::ERROR) {
            self.error(Code::TypeMismatch, span, "it must return `void`");
        }
        for (wanted, found) in wanted.params.iter().zip(&found.params) {
            let keyword = match wanted.mode {
                mode if mode == found.mode => continue,
                Mode::In => "in",
                Mode::Out => "out",
                Mode::ConstRef => "__constref",
                Mode::InOut | Mode::Ref => continue,
            };
            let message = format!("the parameter `{}` must be `{keyword}`", self.text(found.name));
            self.error(Code::TypeMismatch, span, message);
        }
    }

    /// Where the owner of a table names the interface, or one that inherits it.
    fn stated_at(&mut self, table: Table) -> Span {
        if !self.decls[table.owner].kind.has_instances()
            && self.decls[table.owner].kind != Kind::Enum
        {
            return self.decls[table.owner].span;
        }
        let all = self.inherited_interfaces(table.owner);
        all.iter()
            .find(|it| it.0 == table.interface)
            .map_or(self.decls[table.owner].span, |it| it.2)
    }

    /// The associated type may be right as it is, and lack a conformance, so the error is not at it.
    fn report_unmet_bound(&mut self, id: TableId, requirement: DeclId, reason: String) {
        let table = self.conformances.tables[id];
        let message = format!(
            "the `{}` of `{}` is not what `{}` asks for: {reason}",
            self.name(requirement),
            self.show(table.subject),
            self.show(table.interface)
        );
        let (stated, place) = (self.stated_at(table), self.decls[requirement].span);
        self.session
            .report(Code::MissingRequirement, stated, message)
            .related(place, "the requirement is here");
    }

    fn report_unmet(&mut self, id: TableId, mut requirement: DeclId, reason: Option<String>) {
        let table = self.conformances.tables[id];
        if self.is_broken(table.subject) || self.index.broken.contains(&table.owner) {
            return;
        }
        if let Kind::Accessor(_) = self.decls[requirement].kind {
            requirement = self.decls[requirement].parent;
        }
        let stated = self.stated_at(table);
        let (subject, interface) = (self.show(table.subject), self.show(table.interface));
        let (wanted, noun) =
            (self.show_declaration(requirement), self.decls[requirement].kind.noun());
        // A lone member of the name is where the fix goes.
        let (span, message) = match (self.filed(table.owner, self.decls[requirement].name), &reason)
        {
            (&[near], Some(_)) if self.decls[requirement].kind != Kind::Constructor => {
                let message =
                    format!("this does not meet the requirement `{wanted}` of `{interface}`");
                (self.decls[near].span, message)
            }
            _ => (
                stated,
                format!("`{subject}` lacks the {noun} `{wanted}` that `{interface}` requires"),
            ),
        };
        let report = self.session.report(Code::MissingRequirement, span, message);
        report.related(self.decls[requirement].span, "the requirement is here");
        report.notes.extend(reason);
    }
}
