//! The language side of automatic differentiation: which types and functions carry derivatives,
//! what the derivatives' signatures are, and the errors that keep one from being lost in silence.

mod customs;
mod flow;
mod functions;
mod no_diff;
mod types;

use super::{Checker, DeclId, ExprId, Kind, ModuleId, Primitive, Ty};
use crate::base::diagnostic::Code;
use crate::base::{Map, Set};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{BufferOp, Intrinsic, IntrinsicClass, Mode as Direction, StaticOp};

#[derive(Default)]
pub(crate) struct Differentials {
    /// By original, direction, and whether `this` is an ordinary first parameter.
    derivatives: Map<(DeclId, Direction, bool), DeclId>,
    /// By the made-up declaration of a derivative.
    pub origins: Map<DeclId, Origin>,
    /// By the function that they are for.
    customs: Map<DeclId, Customs>,
    /// How many declarations have been searched for custom derivatives.
    searched: usize,
    /// The structs that were made up as a `Differential`.
    pub synthesized: Set<DeclId>,
    /// The expressions under a `no_diff`.
    excused: Set<ExprId>,
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub direction: Direction,
    pub original: DeclId,
    /// As in [`crate::ir::Differentiable`], over the original's generic parameters.
    pub pairs: Vec<Ty>,
}

/// Made-up functions over the original's generic parameters, which call what the user wrote.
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

impl Checker<'_> {
    /// Whether the function has the attribute, or else the property or subscript that it accesses.
    pub fn is_marked(&self, decl: DeclId, kind: AttributeKind) -> bool {
        let it = &self.decls[decl];
        self.has_attribute(decl, kind)
            || matches!(it.kind, Kind::Accessor(_)) && self.has_attribute(it.parent, kind)
    }

    /// What the compiler is asked to derive from a function's body, or to expect of a requirement.
    pub fn requested_directions(&self, decl: DeclId) -> Directions {
        let backward = self.is_marked(decl, AttributeKind::Differentiable)
            || self.is_marked(decl, AttributeKind::BackwardDifferentiable);
        Directions {
            forward: backward || self.is_marked(decl, AttributeKind::ForwardDifferentiable),
            backward,
        }
    }

    /// Whether it counts as differentiable with derivatives of zero, unless it has custom ones.
    pub fn is_treated_as_differentiable(&self, decl: DeclId) -> bool {
        self.is_marked(decl, AttributeKind::TreatAsDifferentiable)
            || self
                .requirement_of(decl)
                .is_some_and(|it| self.is_marked(it, AttributeKind::TreatAsDifferentiable))
    }

    pub fn directions(&mut self, decl: DeclId) -> Directions {
        if let Some(origin) = self.differentials.origins.get(&decl) {
            return match origin.direction {
                Direction::Forward => self.directions(origin.original),
                Direction::Reverse => Directions::default(),
            };
        }
        if self.decls[decl].module == ModuleId::LIBRARY
            || self.is_made_up(decl)
            || self.is_treated_as_differentiable(decl)
            || self.is_marked(decl, AttributeKind::MaybeDifferentiable)
        {
            return Directions::BOTH;
        }
        let decl = self
            .definition(decl)
            .filter(|_| !self.requested_directions(decl).any())
            .unwrap_or(decl);
        let (requested, customs) = (self.requested_directions(decl), self.customs(decl));
        let is_replaced = customs.substitute.is_some();
        Directions {
            forward: requested.forward || customs.forward.is_some() || is_replaced,
            backward: requested.backward || customs.backward.is_some() || is_replaced,
        }
    }

    /// Whether derivatives go through a call, in a function that may need reverse mode.
    fn passes_derivatives(&mut self, callee: DeclId, needs_backward: bool) -> bool {
        if self.decls[callee].module == ModuleId::LIBRARY {
            return !self.lacks_derivative(callee);
        }
        let directions = self.directions(callee);
        directions.backward
            || directions.forward && !needs_backward
            || self.customs(callee).forward.is_some()
    }

    /// Whether a function of the library drops the derivatives of its arguments: it reads textures
    /// or other threads, or works on bits.
    fn lacks_derivative(&mut self, decl: DeclId) -> bool {
        if let Some(primitive) = self.decls[decl].primitive {
            let Primitive::Intrinsic(intrinsic) = primitive else { return false };
            return matches!(intrinsic.class(), IntrinsicClass::Observing | IntrinsicClass::Effect)
                && !matches!(
                    intrinsic,
                    Intrinsic::Buffer(BufferOp::ArrayLength) | Intrinsic::Static(StaticOp::Assert)
                );
        }
        self.has_attribute(decl, AttributeKind::Underived)
            || self.body(decl).is_some_and(|body| {
                body.callees.iter().any(|&it| it != decl && self.lacks_derivative(it))
            })
    }

    /// The rules for one of the user's declarations.
    pub(super) fn check_differentiation(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        if matches!(it.kind, Kind::Struct | Kind::Extension) {
            return self.check_derivative_members(decl);
        }
        let is_accessor = matches!(it.kind, Kind::Accessor(_));
        if !it.kind.has_signature() || it.syntax.modifiers.attributes.is_empty() && !is_accessor {
            return;
        }
        if self.names_custom(decl) {
            self.customs(decl);
        }
        if let Some(attribute) = self.attribute(decl, AttributeKind::MaybeDifferentiable)
            && self.requirement_of(decl).is_none()
        {
            let message = "`[MaybeDifferentiable]` is only for the requirements of an interface";
            self.error(Code::InvalidAttribute, attribute.name.span, message);
        }
        if self.requested_directions(decl).any() && !self.is_treated_as_differentiable(decl) {
            self.check_derivative_flow(decl);
        }
    }

    /// What meets a differentiable requirement must be differentiable too.
    pub(super) fn check_differentiable_witness(&mut self, chosen: DeclId, requirement: DeclId) {
        let wanted = self.requested_directions(requirement);
        if !wanted.any()
            || !self.decls[chosen].kind.has_signature()
            || self.is_treated_as_differentiable(requirement)
        {
            return;
        }
        let has = self.directions(chosen);
        if wanted.forward && !has.forward || wanted.backward && !has.backward {
            let attribute =
                if wanted.backward { "Differentiable" } else { "ForwardDifferentiable" };
            let message = format!(
                "`{}` meets a differentiable requirement, so it needs `[{attribute}]`",
                self.name(chosen)
            );
            let place = self.decls[requirement].span;
            self.session
                .report(Code::NotDifferentiable, self.decls[chosen].span, message)
                .related(place, "the requirement is here");
        }
    }
}
