//! How a type meets each requirement of an interface.
//!
//! A method is met by a synthesized function with the requirement's signature, whose body is an
//! ordinary call. So whatever a user could call with those arguments will do: a field for a
//! property, a static method for an instance method, a built-in constructor.

use std::rc::Rc;

use super::{
    Constraint, Table, TableId, Wit, Witness, add_constraint, conformance, explain_unmet, holds,
    subst_constraint,
};
use crate::base::Name;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::front::check::bodies::{self, Dispatch};
use crate::front::check::names::{self, Found};
use crate::front::check::{
    Args, Database, DeclId, DeclRef, Kind, Query, Signature, Storage, Ty, Type, decls,
    differential, types,
};
use crate::front::syntax::ast::{AttributeKind, Ident, Keyword};

/// Whether a requirement is a type or an integer, and so a term and not a function.
pub fn is_term_requirement(db: &mut Database, decl: DeclId) -> bool {
    match db.decls[decl].kind {
        Kind::AssociatedType => true,
        Kind::Variable(Storage::Constant) => {
            let ty = db.type_of(decl);
            types::integer_scalar(db, ty).is_some()
        }
        _ => false,
    }
}

pub fn check_conformances(db: &mut Database, owner: DeclId) {
    let subject = db.self_type(owner);
    if names::is_broken(db, subject) || db.decls[owner].is_broken {
        return;
    }
    for &(interface, depth, span) in conformance::inherited_interfaces(db, owner).iter() {
        if !interface.needs_witness(db) {
            let message = format!("only built-in types conform to `{}`", interface.show(db));
            db.error(Code::InvalidBase, span, message);
            continue;
        }
        let table = db.conformances.tables.intern(Table { owner, subject, interface });
        let chosen = conformance::witness(db, subject, interface);
        if depth == 0
            || matches!(chosen.as_deref(), Some(Witness::Table(used, _)) if *used == table)
        {
            check_table(db, table);
        }
    }
}

fn check_table(db: &mut Database, table: TableId) {
    let Type::Named(interface) = db.types[db.conformances.tables[table].interface] else {
        return;
    };
    let members = db.decls[interface.decl].members.clone();
    let (terms, others): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|&member| is_term_requirement(db, member));
    let mut is_sound = true;
    for requirement in terms {
        is_sound &= table_term(db, table, requirement) != Ty::ERROR
            && check_promises(db, table, requirement);
    }
    // The signatures of methods mention the associated types, so they would only repeat errors.
    if !is_sound {
        return;
    }
    for requirement in others {
        match db.decls[requirement].kind {
            Kind::Property | Kind::Subscript => {
                let accessors = db.decls[requirement].members.clone();
                accessors.into_iter().all(|accessor| table_method(db, table, accessor).is_some())
            }
            Kind::Function | Kind::Constructor | Kind::Variable(_) => {
                table_method(db, table, requirement).is_some()
            }
            _ => true,
        };
    }
}

/// Checks the bounds of an associated type.
fn check_promises(db: &mut Database, table: TableId, requirement: DeclId) -> bool {
    let Table { subject, interface, .. } = db.conformances.tables[table];
    let args = db.types.with_this(interface, subject);
    db.constraints(requirement).iter().all(|&constraint| {
        let constraint = subst_constraint(db, constraint, args);
        holds(db, constraint) || {
            let reason = explain_unmet(db, constraint);
            report_unmet_bound(db, table, requirement, reason);
            false
        }
    })
}

/// The candidates of a name on the conforming type, those beside the conformance first.
pub fn witness_candidates(db: &mut Database, table: Table, name: Name) -> Vec<Found> {
    db.scope.is_witness = true;
    let mut found = names::members(db, table.subject, name);
    names::prefer_members_of(db, table.owner, &mut found);
    found
}

/// An associated type or integer, in terms of the table's owner.
pub fn table_term(db: &mut Database, id: TableId, requirement: DeclId) -> Ty {
    if db.decls[requirement].is_interface_clause() {
        return Ty::VOID;
    }
    match db.conformances.terms.get(&(id, requirement)) {
        Some(&Query::Done(term)) => return term,
        Some(_) => {
            report_unmet(db, id, requirement, Some("it is defined in terms of itself".into()));
            return Ty::ERROR;
        }
        None => db.conformances.terms.insert((id, requirement), Query::Running),
    };
    let table = db.conformances.tables[id];
    let name = Ident { name: db.decls[requirement].name, span: stated_at(db, table) };
    let term = db.within(table.owner, |db| {
        let found = witness_candidates(db, table, name.name);
        if found.is_empty() {
            report_unmet(db, id, requirement, None);
            return Ty::ERROR;
        }
        let (term, errors) =
            db.attempt(|db| bodies::requirement_term(db, requirement, found, name));
        if let Some(error) = errors.into_iter().next() {
            report_unmet(db, id, requirement, Some(error.message));
        }
        term
    });
    db.conformances.terms.insert((id, requirement), Query::Done(term));
    term
}

/// The function that meets a method, constructor, accessor or non-integer constant.
pub fn table_method(db: &mut Database, id: TableId, requirement: DeclId) -> Option<DeclId> {
    if let Some(&known) = db.conformances.methods.get(&(id, requirement)) {
        return known;
    }
    let made = make_method(db, id, requirement);
    let method = made.as_ref().ok().copied();
    db.conformances.methods.insert((id, requirement), method);
    if let Err(error) = made {
        report_unmet(
            db,
            id,
            requirement,
            error.map(|report| report.notes.first().unwrap_or(&report.message).clone()),
        );
    }
    method
}

/// A conformance that nobody states, which holds if the requirements can be met.
pub(super) fn structural_witness(db: &mut Database, subject: Ty, interface: Ty) -> Option<Wit> {
    let Type::Named(named) = db.types[interface] else { return None };
    if db.scope.is_witness && subject.is_abstract(db) {
        return None;
    }
    let owner = db.scope.decl;
    let table = db.conformances.tables.intern(Table { owner, subject, interface });
    for requirement in db.decls[named.decl].members.clone() {
        if !db.conformances.methods.contains_key(&(table, requirement)) {
            let method = make_method(db, table, requirement).ok();
            db.conformances.methods.insert((table, requirement), method);
        }
        db.conformances.methods[&(table, requirement)]?;
    }
    Some(Rc::new(Witness::Table(table, db.identity(owner))))
}

/// Synthesizes the function that meets a requirement. It fails with the reason, or with none if the
/// type has no member of the name.
fn make_method(
    db: &mut Database,
    id: TableId,
    requirement: DeclId,
) -> Result<DeclId, Option<Box<Report>>> {
    let table = db.conformances.tables[id];
    let (method, args) = declare_method(db, table, requirement);
    let target = DeclRef { decl: requirement, args };
    let has_default = db.decls[requirement].has_body();
    let body = match bodies::forwarding_body(db, method, table, target) {
        Ok(body) => {
            if let Some(&chosen) = body.callees.last() {
                check_override(db, chosen, requirement);
                differential::check_differentiable_witness(db, chosen, requirement);
            }
            body
        }
        Err(_) if has_default => bodies::calling_body(db, method, target, Dispatch::Default),
        Err(reason) => return Err(reason),
    };
    db.decls[method].body = Query::Done(Some(Rc::new(body)));
    Ok(method)
}

fn check_override(db: &mut Database, chosen: DeclId, requirement: DeclId) {
    if db.decls[requirement].kind != Kind::Function
        || db.decls.has_attribute(requirement, AttributeKind::Supplied)
        || db.decls[chosen].kind != Kind::Function
    {
        return;
    }
    if db.decls[requirement].has_body() {
        db.decls[chosen].overrides = true;
        if !db.decls[chosen].has(Keyword::Override) && db.decls.requirement_of(chosen).is_none() {
            let message =
                format!("`{}` replaces a default method, so it needs `override`", db.name(chosen));
            db.session
                .report(Code::InvalidModifier, db.decls[chosen].span, message)
                .related(db.decls[requirement].span, "the default is here");
        }
    } else if db.decls[chosen].has(Keyword::Override) {
        db.decls[chosen].overrides = true;
    }
}

/// A function like the requirement, for this table, and the arguments that make it so.
fn declare_method(db: &mut Database, table: Table, requirement: DeclId) -> (DeclId, Args) {
    let span = stated_at(db, table);
    let method =
        decls::add_synthesized(db, Kind::Function, table.owner, db.decls[requirement].name, span);
    let generic = match db.decls[requirement].kind {
        Kind::Accessor(_) => db.decls[requirement].parent,
        _ => requirement,
    };
    let mut args = db.types.parts(table.interface).to_vec();
    args.push(table.subject);
    for param in db.decls[generic].params.clone() {
        let Kind::GenericParam(kind) = db.decls[param].kind else { continue };
        let copy = decls::add_param(db, method, Ident { name: db.decls[param].name, span }, kind);
        db.decls[copy].ty = Query::Done(db.type_of(param));
        args.push(db.param_type(copy));
    }
    let args = db.types.list(&args);
    db.decls[method].constraints = Some(Rc::default());
    for &constraint in db.constraints(generic).iter() {
        let constraint: Constraint = db.within(method, |db| subst_constraint(db, constraint, args));
        add_constraint(db, method, constraint);
    }
    let signature = match db.decls[requirement].kind {
        Kind::Variable(_) => Signature {
            receiver: None,
            params: Vec::new(),
            result: db.type_of(requirement),
            throws: None,
        },
        _ => (*db.signature(requirement)).clone(),
    };
    let signature = db.within(method, |db| subst_signature(db, signature, args));
    db.decls[method].signature = Query::Done(Rc::new(signature));
    (method, args)
}

fn subst_signature(db: &mut Database, mut signature: Signature, args: Args) -> Signature {
    let receiver = signature.receiver.as_mut().map(|receiver| &mut receiver.ty);
    let params = signature.params.iter_mut().map(|param| &mut param.ty);
    for ty in params.chain(receiver).chain([&mut signature.result]).chain(&mut signature.throws) {
        *ty = types::subst(db, *ty, args);
    }
    signature
}

/// Where the owner of a table names the interface, or one that inherits it.
fn stated_at(db: &mut Database, table: Table) -> Span {
    if !db.decls[table.owner].kind.has_instances() && db.decls[table.owner].kind != Kind::Enum {
        return db.decls[table.owner].span;
    }
    let all = conformance::inherited_interfaces(db, table.owner);
    all.iter()
        .find(|&&(interface, _, _)| interface == table.interface)
        .map_or(db.decls[table.owner].span, |&(_, _, span)| span)
}

/// The associated type may be right as it is, and lack a conformance, so the error is not at it.
fn report_unmet_bound(db: &mut Database, id: TableId, requirement: DeclId, reason: String) {
    let table = db.conformances.tables[id];
    let (subject, interface) = (table.subject.show(db), table.interface.show(db));
    let message = match db.name(requirement) {
        "" => format!("`{subject}` is not what `{interface}` asks for: {reason}"),
        name => format!("the `{name}` of `{subject}` is not what `{interface}` asks for: {reason}"),
    };
    let (stated, place) = (stated_at(db, table), db.decls[requirement].span);
    db.session
        .report(Code::MissingRequirement, stated, message)
        .related(place, "the requirement is here");
}

fn report_unmet(db: &mut Database, id: TableId, mut requirement: DeclId, reason: Option<String>) {
    let table = db.conformances.tables[id];
    if names::is_broken(db, table.subject) || db.decls[table.owner].is_broken {
        return;
    }
    if let Kind::Accessor(_) = db.decls[requirement].kind {
        requirement = db.decls[requirement].parent;
    }
    let stated = stated_at(db, table);
    let (subject, interface) = (table.subject.show(db), table.interface.show(db));
    let wanted = types::show_declaration(db, requirement);
    let noun = db.decls[requirement].kind.noun();
    // A lone member of the name is where the fix goes.
    let (span, message) =
        match (db.index.declared(table.owner, db.decls[requirement].name), &reason) {
            (&[near], Some(_)) if db.decls[requirement].kind != Kind::Constructor => {
                let message =
                    format!("this does not meet the requirement `{wanted}` of `{interface}`");
                (db.decls[near].span, message)
            }
            _ => (
                stated,
                format!("`{subject}` lacks the {noun} `{wanted}` that `{interface}` requires"),
            ),
        };
    let report = db.session.report(Code::MissingRequirement, span, message);
    report.related(db.decls[requirement].span, "the requirement is here");
    report.notes.extend(reason);
}
