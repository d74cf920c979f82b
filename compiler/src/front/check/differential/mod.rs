//! The language side of automatic differentiation: which types and functions carry derivatives,
//! what the derivatives' signatures are, and the errors that keep one from being lost in silence.

mod customs;
mod differentiable;
mod flow;
mod functions;
mod no_diff;

pub(super) use customs::customs;
pub(super) use differentiable::{
    arithmetic_requirements, derivative_fields, differentiable_fields, is_arithmetic_requirement,
    is_differentiable_interface, pair_or_stand_in, supply_differential,
};
pub(super) use functions::{derivative_of, derivative_slots, for_floats, pointer_pairs};
pub(super) use no_diff::{check_no_diff, excuse, is_differentiable_call};

use super::{Database, DeclId, ExprId, Kind, ModuleId, Primitive, Ty, decls};
use crate::base::diagnostic::Code;
use crate::base::{Map, Name, Set};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{BufferOp, Intrinsic, IntrinsicClass, Mode as Direction, StaticOp};

#[derive(Default)]
pub(crate) struct Differentials {
    /// The synthesized derivatives, by original, direction, and whether `this` is a plain
    /// parameter.
    derivatives: Map<(DeclId, Direction, bool), DeclId>,
    /// What each synthesized derivative was made from.
    origins: Map<DeclId, Origin>,
    /// The custom derivatives of each function that has any.
    customs: Map<DeclId, Customs>,
    /// How many declarations have been searched for custom derivatives.
    searched: usize,
    /// The structs that were synthesized as a `Differential`.
    synthesized: Set<DeclId>,
    /// The expressions under a `no_diff`.
    excused: Set<ExprId>,
    /// The arguments whose derivatives a call would lose, each with the error to give if the function
    /// around the call is differentiated.
    pub(super) underived_arguments: Map<ExprId, Name>,
}

impl Differentials {
    /// What a `fwd_diff` or `bwd_diff` is the derivative of.
    pub fn origin(&self, derivative: DeclId) -> Option<&Origin> {
        self.origins.get(&derivative)
    }

    /// The structs that the compiler has synthesized as a `Differential`.
    pub fn synthesized(&self) -> &Set<DeclId> {
        &self.synthesized
    }
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub direction: Direction,
    pub original: DeclId,
    /// The pair types of [`crate::ir::Differentiable`], over the original's generic parameters.
    pub pairs: Vec<Ty>,
}

/// Synthesized functions over the original's generic parameters, which call what the user wrote.
#[derive(Clone, Copy, Default)]
pub(crate) struct Customs {
    pub forward: Option<DeclId>,
    pub backward: Option<DeclId>,
    pub substitute: Option<DeclId>,
}

/// The directions in which a function can be differentiated.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Directions {
    pub forward: bool,
    pub backward: bool,
}

impl Directions {
    const BOTH: Self = Self { forward: true, backward: true };

    pub fn any(self) -> bool {
        self.forward || self.backward
    }
}

/// What the compiler is asked to derive from a function's body, or to expect of a requirement.
pub(super) fn requested_directions(db: &Database, decl: DeclId) -> Directions {
    let backward = db.decls.is_marked(decl, AttributeKind::Differentiable)
        || db.decls.is_marked(decl, AttributeKind::BackwardDifferentiable);
    Directions {
        forward: backward || db.decls.is_marked(decl, AttributeKind::ForwardDifferentiable),
        backward,
    }
}

/// Whether it counts as differentiable with derivatives of zero, unless it has custom ones.
pub(super) fn is_treated_as_differentiable(db: &Database, decl: DeclId) -> bool {
    db.decls.is_marked(decl, AttributeKind::TreatAsDifferentiable)
        || db.decls.requirement_of(decl).is_some_and(|interface| {
            db.decls.is_marked(interface, AttributeKind::TreatAsDifferentiable)
        })
}

pub(super) fn directions(db: &mut Database, decl: DeclId) -> Directions {
    if let Some(origin) = db.differentials.origins.get(&decl) {
        return match origin.direction {
            Direction::Forward => directions(db, origin.original),
            Direction::Reverse => Directions::default(),
        };
    }
    if db.decls[decl].module == ModuleId::LIBRARY
        || db.decls.is_synthesized(decl)
        || is_treated_as_differentiable(db, decl)
        || db.decls.is_marked(decl, AttributeKind::MaybeDifferentiable)
    {
        return Directions::BOTH;
    }
    // The attributes of a prototype count before those of its definition.
    let decl = match decls::definition(db, decl) {
        Some(definition) if !requested_directions(db, decl).any() => definition,
        _ => decl,
    };
    let (requested, customs) = (requested_directions(db, decl), customs::customs(db, decl));
    let is_replaced = customs.substitute.is_some();
    Directions {
        forward: requested.forward || customs.forward.is_some() || is_replaced,
        backward: requested.backward || customs.backward.is_some() || is_replaced,
    }
}

/// Whether derivatives go through a call, in a function that may need reverse mode.
fn passes_derivatives(db: &mut Database, callee: DeclId, needs_backward: bool) -> bool {
    if db.decls[callee].module == ModuleId::LIBRARY {
        return !lacks_derivative(db, callee);
    }
    let directions = directions(db, callee);
    directions.backward
        || directions.forward && !needs_backward
        || customs::customs(db, callee).forward.is_some()
}

/// Whether a function of the library drops the derivatives of its arguments: it reads textures
/// or other threads, or works on bits.
fn lacks_derivative(db: &mut Database, decl: DeclId) -> bool {
    if let Some(primitive) = db.decls[decl].primitive {
        let Primitive::Intrinsic(intrinsic) = primitive else { return false };
        return matches!(intrinsic.class(), IntrinsicClass::Observing | IntrinsicClass::Effect)
            && !matches!(
                intrinsic,
                Intrinsic::Buffer(BufferOp::ArrayLength) | Intrinsic::Static(StaticOp::Assert)
            );
    }
    db.decls.has_attribute(decl, AttributeKind::Underived)
        || db.body(decl).is_some_and(|body| {
            body.callees.iter().any(|&callee| callee != decl && lacks_derivative(db, callee))
        })
}

/// The rules for one of the user's declarations.
pub(super) fn check_differentiation(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    if matches!(declaration.kind, Kind::Struct | Kind::Extension) {
        return differentiable::check_derivative_members(db, decl);
    }
    let is_accessor = matches!(declaration.kind, Kind::Accessor(_));
    if !declaration.kind.has_signature()
        || declaration.syntax.modifiers.attributes.is_empty() && !is_accessor
    {
        return;
    }
    if customs::names_custom(db, decl) {
        customs::customs(db, decl);
    }
    if let Some(attribute) = db.decls.attribute(decl, AttributeKind::MaybeDifferentiable)
        && db.decls.requirement_of(decl).is_none()
    {
        let message = "`[MaybeDifferentiable]` is only for the requirements of an interface";
        db.error(Code::InvalidAttribute, attribute.name.span, message);
    }
    if requested_directions(db, decl).any() && !is_treated_as_differentiable(db, decl) {
        flow::check_derivative_flow(db, decl);
    }
}

/// What meets a differentiable requirement must be differentiable too.
pub(super) fn check_differentiable_witness(db: &mut Database, chosen: DeclId, requirement: DeclId) {
    let wanted = requested_directions(db, requirement);
    if !wanted.any()
        || !db.decls[chosen].kind.has_signature()
        || is_treated_as_differentiable(db, requirement)
    {
        return;
    }
    let has = directions(db, chosen);
    if wanted.forward && !has.forward || wanted.backward && !has.backward {
        let attribute = if wanted.backward { "Differentiable" } else { "ForwardDifferentiable" };
        let message = format!(
            "`{}` meets a differentiable requirement, so it needs `[{attribute}]`",
            db.name(chosen)
        );
        let place = db.decls[requirement].span;
        db.session
            .report(Code::NotDifferentiable, db.decls[chosen].span, message)
            .related(place, "the requirement is here");
    }
}
