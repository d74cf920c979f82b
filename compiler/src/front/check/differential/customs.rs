//! `[ForwardDerivative]`, `[BackwardDerivative]`, `[PrimalSubstitute]` and their `Of` forms.
//!
//! As for a requirement, a synthesized function has the exact signature that is needed, and its
//! body is an ordinary call of what the user wrote.

use std::rc::Rc;

use super::{Customs, Direction, functions, requested_directions};
use crate::base::Handle;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::{self, Object, Overloads};
use crate::front::check::names::{self, Found};
use crate::front::check::{Args, Database, DeclId, ModuleId, Query, Ty, decls, types};
use crate::front::syntax::ast::{self, AttributeKind, Ident};

/// A pair of attributes that name a custom function.
struct CustomAttributes {
    /// It stands on the original, and names the custom function.
    on_original: AttributeKind,
    /// It stands on the custom function, and names the original.
    on_custom: AttributeKind,
    /// The direction of the derivative, or `None` for a primal substitute.
    role: Option<Direction>,
}

const ATTRIBUTES: [CustomAttributes; 3] = [
    CustomAttributes {
        on_original: AttributeKind::ForwardDerivative,
        on_custom: AttributeKind::ForwardDerivativeOf,
        role: Some(Direction::Forward),
    },
    CustomAttributes {
        on_original: AttributeKind::BackwardDerivative,
        on_custom: AttributeKind::BackwardDerivativeOf,
        role: Some(Direction::Reverse),
    },
    CustomAttributes {
        on_original: AttributeKind::PrimalSubstitute,
        on_custom: AttributeKind::PrimalSubstituteOf,
        role: None,
    },
];

pub(super) fn names_custom(db: &Database, decl: DeclId) -> bool {
    ATTRIBUTES.iter().any(|pair| {
        db.decls.has_attribute(decl, pair.on_original)
            || db.decls.has_attribute(decl, pair.on_custom)
    })
}

/// Any function of any module may say that it is for this one, so all are searched, once.
pub fn customs(db: &mut Database, decl: DeclId) -> Customs {
    while db.differentials.searched < db.decls.len() {
        let next = DeclId::new(db.differentials.searched);
        db.differentials.searched += 1;
        let declaration = &db.decls[next];
        if declaration.module != ModuleId::LIBRARY
            && declaration.function().is_some()
            && !declaration.syntax.modifiers.attributes.is_empty()
        {
            db.within(next, |db| register_customs(db, next));
        }
    }
    db.differentials.customs.get(&decl).copied().unwrap_or_default()
}

fn register_customs(db: &mut Database, decl: DeclId) {
    let argument = |db: &Database, kind| db.decls.attribute(decl, kind)?.args.first().cloned();
    for CustomAttributes { on_original, on_custom, role } in ATTRIBUTES {
        if let Some(written) = argument(db, on_original)
            && let Some(custom) = bodies::functions_named(db, &written)
        {
            let made = make_custom(db, decl, &custom, role, written.span);
            add_custom(db, made.map(|made| (decl, made)), role, written.span);
        }
        if let Some(written) = argument(db, on_custom) {
            register_for_original(db, decl, &written, role);
        }
    }
}

fn register_for_original(
    db: &mut Database,
    custom: DeclId,
    written: &ast::Expr,
    role: Option<Direction>,
) {
    let Some(originals) = bodies::functions_named(db, written) else { return };
    let name = Ident { name: db.decls[custom].name, span: written.span };
    let mut outcome = Err(String::new());
    for original in originals.candidates.iter().rev().map(|found| found.decl) {
        let found = db.within(original, |db| seen_from(db, original, custom));
        let overloads =
            Overloads { name, candidates: vec![found], object: Object::Type, explicit: None };
        let made = make_custom(db, original, &overloads, role, written.span);
        if made.is_ok() || outcome.is_err() {
            outcome = made.map(|made| (original, made));
        }
    }
    if let Ok((original, _)) = outcome {
        db.note_use(originals.name, original);
    }
    add_custom(db, outcome, role, written.span);
}

/// The custom function, with the generic arguments that it has inside the original.
fn seen_from(db: &mut Database, original: DeclId, custom: DeclId) -> Found {
    let members = db.decls.owner(original).map_or_else(Vec::new, |owner| {
        let ty = db.self_type(owner);
        names::members(db, ty, db.decls[custom].name)
    });
    let alone = Found { decl: custom, outer: Args::EMPTY, distance: 0 };
    members.into_iter().find(|member| member.decl == custom).unwrap_or(alone)
}

/// Records a synthesized function as a custom one of its original, or reports why there is none.
fn add_custom(
    db: &mut Database,
    made: Result<(DeclId, DeclId), String>,
    role: Option<Direction>,
    span: Span,
) {
    let problem = made.and_then(|(original, made)| {
        if db.decls.has_attribute(original, AttributeKind::Intrinsic) {
            let message =
                format!("`{}` is built in, and keeps its own derivative", db.name(original));
            db.session
                .report(Code::NoEffect, span, message)
                .note("call it from a function of your own");
            return Ok(());
        }
        let original = decls::definition(db, original).unwrap_or(original);
        let customs = db.differentials.customs.entry(original).or_default();
        let slot = match role {
            Some(Direction::Forward) => &mut customs.forward,
            Some(Direction::Reverse) => &mut customs.backward,
            None => &mut customs.substitute,
        };
        match slot.replace(made) {
            Some(_) => Err(format!("`{}` already has one of these", db.name(original))),
            None => Ok(()),
        }
    });
    if let Err(message) = problem {
        db.session.report(Code::InvalidDerivative, span, message);
    }
}

fn make_custom(
    db: &mut Database,
    original: DeclId,
    custom: &Overloads,
    role: Option<Direction>,
    span: Span,
) -> Result<DeclId, String> {
    let name = db.name(original).to_owned();
    if db.decls.requirement_of(original).is_some() && !db.decls[original].has_body() {
        return Err(format!(
            "`{name}` is a requirement; each type that meets it has its own derivative"
        ));
    }
    let (signature, pairs) = match role {
        Some(direction) => functions::derivative_signature(db, original, direction, true),
        None => ((*db.signature(original)).clone(), Vec::new()),
    };
    let made = functions::twin(db, original, signature);
    db.decls[made].span = span;
    let this_pair = db
        .signature(original)
        .receiver
        .map(|_| pairs.first().is_some_and(|&pair| pair != Ty::VOID));
    let (body, errors) = bodies::custom_body(db, made, custom, this_pair, span);
    let custom_name = db.text(custom.name.name).to_owned();
    if let Some(error) = errors.first() {
        let what = match role {
            Some(Direction::Forward) => "the forward derivative of",
            Some(Direction::Reverse) => "the backward derivative of",
            None => "a substitute for",
        };
        let reason = error.notes.first().unwrap_or(&error.message);
        let wanted = types::show_declaration(db, made);
        return Err(format!(
            "`{custom_name}` cannot be {what} `{name}`, which is like `{wanted}`: {reason}"
        ));
    }
    let is_differentiable =
        |chosen: &DeclId| requested_directions(db, *chosen).any() || names_derivative(db, *chosen);
    if role.is_none()
        && requested_directions(db, original).any()
        && !body.callees.last().is_some_and(is_differentiable)
    {
        return Err(format!(
            "`{custom_name}` stands for `{name}` in derivatives, so it needs `[Differentiable]` too"
        ));
    }
    db.decls[made].body = Query::Done(Some(Rc::new(body)));
    Ok(made)
}

fn names_derivative(db: &Database, decl: DeclId) -> bool {
    db.decls.is_marked(decl, AttributeKind::ForwardDerivative)
        || db.decls.is_marked(decl, AttributeKind::BackwardDerivative)
        || db.decls.is_marked(decl, AttributeKind::TreatAsDifferentiable)
}
