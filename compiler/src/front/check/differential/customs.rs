//! `[ForwardDerivative]`, `[BackwardDerivative]`, `[PrimalSubstitute]` and their `Of` forms.
//!
//! As for a requirement, a made-up function has the exact signature that is needed, and its body is
//! an ordinary call of what the user wrote.

use std::rc::Rc;

use super::{Customs, Direction};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Handle, Name};
use crate::front::check::exprs::{Meaning, Object, Overloads};
use crate::front::check::names::Found;
use crate::front::check::{
    Args, Checker, DeclId, ExprId, ExprKind, Mode, ModuleId, Parameter, Query, Ty,
};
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

impl Checker<'_> {
    pub(super) fn names_custom(&self, decl: DeclId) -> bool {
        ATTRIBUTES.iter().any(|pair| {
            self.has_attribute(decl, pair.on_original) || self.has_attribute(decl, pair.on_custom)
        })
    }

    /// Any function of any module may say that it is for this one, so all are searched, once.
    pub fn customs(&mut self, decl: DeclId) -> Customs {
        while self.differentials.searched < self.decls.len() {
            let next = DeclId::new(self.differentials.searched);
            self.differentials.searched += 1;
            let it = &self.decls[next];
            if it.module != ModuleId::LIBRARY
                && it.function().is_some()
                && !it.syntax.modifiers.attributes.is_empty()
            {
                self.within(next, |this| this.register_customs(next));
            }
        }
        self.differentials.customs.get(&decl).copied().unwrap_or_default()
    }

    fn register_customs(&mut self, decl: DeclId) {
        let argument = |this: &Self, kind| this.attribute(decl, kind)?.args.first().cloned();
        for CustomAttributes { on_original, on_custom, role } in ATTRIBUTES {
            if let Some(written) = argument(self, on_original)
                && let Some(custom) = self.functions_named(&written)
            {
                let made = self.make_custom(decl, &custom, role, written.span);
                self.add_custom(made.map(|it| (decl, it)), role, written.span);
            }
            if let Some(written) = argument(self, on_custom) {
                self.register_for_original(decl, &written, role);
            }
        }
    }

    fn register_for_original(
        &mut self,
        custom: DeclId,
        written: &ast::Expr,
        role: Option<Direction>,
    ) {
        let Some(originals) = self.functions_named(written) else { return };
        let name = Ident { name: self.decls[custom].name, span: written.span };
        let mut outcome = Err(String::new());
        for original in originals.candidates.iter().rev().map(|it| it.decl) {
            let found = self.within(original, |this| this.seen_from(original, custom));
            let overloads =
                Overloads { name, candidates: vec![found], object: Object::Type, explicit: None };
            let made = self.make_custom(original, &overloads, role, written.span);
            if made.is_ok() || outcome.is_err() {
                outcome = made.map(|made| (original, made));
            }
        }
        self.add_custom(outcome, role, written.span);
    }

    /// The custom function, with the generic arguments that it has inside the original.
    fn seen_from(&mut self, original: DeclId, custom: DeclId) -> Found {
        let members = self.owner(original).map_or_else(Vec::new, |owner| {
            let ty = self.self_type(owner);
            self.members(ty, self.decls[custom].name)
        });
        let alone = Found { decl: custom, outer: Args::EMPTY, distance: 0 };
        members.into_iter().find(|it| it.decl == custom).unwrap_or(alone)
    }

    /// Takes the original and the made-up function, or why there is none.
    fn add_custom(
        &mut self,
        made: Result<(DeclId, DeclId), String>,
        role: Option<Direction>,
        span: Span,
    ) {
        let problem = made.and_then(|(original, made)| {
            let original = self.definition(original).unwrap_or(original);
            let customs = self.differentials.customs.entry(original).or_default();
            let slot = match role {
                Some(Direction::Forward) => &mut customs.forward,
                Some(Direction::Reverse) => &mut customs.backward,
                None => &mut customs.substitute,
            };
            match slot.replace(made) {
                Some(_) => Err(format!("`{}` already has one of these", self.name(original))),
                None => Ok(()),
            }
        });
        if let Err(message) = problem {
            self.session.report(Code::InvalidDerivative, span, message);
        }
    }

    fn make_custom(
        &mut self,
        original: DeclId,
        custom: &Overloads,
        role: Option<Direction>,
        span: Span,
    ) -> Result<DeclId, String> {
        let name = self.name(original).to_owned();
        if self.requirement_of(original).is_some() && !self.decls[original].has_body() {
            return Err(format!(
                "`{name}` is a requirement; each type that meets it has its own derivative"
            ));
        }
        if self.has_attribute(original, AttributeKind::Intrinsic) {
            return Err(format!("`{name}` is built in; call it from a function of your own"));
        }
        let (signature, pairs) = match role {
            Some(direction) => self.derivative_signature(original, direction, true),
            None => ((*self.signature(original)).clone(), Vec::new()),
        };
        let made = self.twin(original, signature);
        self.decls[made].span = span;
        let this_pair = self
            .signature(original)
            .receiver
            .map(|_| pairs.first().is_some_and(|&it| it != Ty::VOID));
        let (body, errors) = self.within(made, |this| {
            this.attempt(|this| {
                this.made_up_body(made, |this, receiver, args| {
                    let args: Vec<ExprId> =
                        receiver.into_iter().chain(args.iter().copied()).collect();
                    this.call_custom(custom, &args, this_pair, span)
                })
            })
        });
        let custom_name = self.text(custom.name.name).to_owned();
        if let Some(error) = errors.first() {
            let what = match role {
                Some(Direction::Forward) => "the forward derivative of",
                Some(Direction::Reverse) => "the backward derivative of",
                None => "a substitute for",
            };
            let reason = error.notes.first().unwrap_or(&error.message);
            let wanted = self.show_declaration(made);
            return Err(format!(
                "`{custom_name}` cannot be {what} `{name}`, which is like `{wanted}`: {reason}"
            ));
        }
        let is_differentiable = |chosen: &DeclId| {
            self.requested_directions(*chosen).any() || self.names_derivative(*chosen)
        };
        if role.is_none()
            && self.requested_directions(original).any()
            && !body.callees.last().is_some_and(is_differentiable)
        {
            return Err(format!(
                "`{custom_name}` stands for `{name}` in derivatives, so it needs `[Differentiable]` too"
            ));
        }
        self.decls[made].body = Query::Done(Some(Rc::new(body)));
        Ok(made)
    }

    fn names_derivative(&self, decl: DeclId) -> bool {
        self.is_marked(decl, AttributeKind::ForwardDerivative)
            || self.is_marked(decl, AttributeKind::BackwardDerivative)
            || self.is_marked(decl, AttributeKind::TreatAsDifferentiable)
    }

    /// If the original has a `this`, that is the first argument, and `this_pair` says whether it
    /// is a pair. A method gets its primal, and a static function all of it.
    fn call_custom(
        &mut self,
        custom: &Overloads,
        args: &[ExprId],
        this_pair: Option<bool>,
        span: Span,
    ) -> ExprId {
        let (made, first) = (self.cx.scope, custom.candidates[0].decl);
        let (mut object, mut args) = (Object::Type, args);
        if let Some(is_pair) = this_pair
            && self.signature(first).receiver.is_some()
        {
            let mut this = args[0];
            if is_pair {
                this =
                    self.push(ExprKind::Field(this, 0), self.types.parts(self.ty(this))[0], span);
            }
            (object, args) = (Object::Value(this), &args[1..]);
        }
        let own = self.decls[made].written_params().to_vec();
        let is_parallel = !own.is_empty() && own.len() == self.decls[first].written_params().len();
        let own = is_parallel.then(|| own.into_iter().map(|it| self.param_type(it)).collect());
        let explicit = custom.explicit.clone().or(own);
        let overloads = Overloads {
            name: custom.name,
            candidates: custom.candidates.clone(),
            object,
            explicit,
        };
        let args = self.flatten_packs(args);
        let call = self.call(Meaning::Functions(overloads), &args, span);
        if let ExprKind::Call(found) = &self.exprs[call].kind {
            let (found, wanted) = (self.signature(found.callee.decl), self.signature(made));
            let mut params = found.params.iter().rev().zip(wanted.params.iter().rev());
            let keyword = |mode| match mode {
                Mode::In | Mode::ConstRef => "in",
                Mode::Out => "out",
                Mode::InOut | Mode::Ref => "inout",
            };
            let differs = |(found, wanted): &(&Parameter, &Parameter)| {
                keyword(wanted.mode) != keyword(found.mode) && wanted.name != Name::THIS
            };
            if let Some((found, wanted)) = params.find(differs) {
                let message =
                    format!("`{}` must be `{}`", self.text(found.name), keyword(wanted.mode));
                return self.fail(Code::TypeMismatch, span, message);
            }
        }
        if self.signature(made).result == Ty::VOID && !matches!(self.ty(call), Ty::VOID | Ty::ERROR)
        {
            return self.fail(Code::TypeMismatch, span, "it must return `void`");
        }
        call
    }
}
