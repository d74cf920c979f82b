//! `fwd_diff(f)` and `bwd_diff(f)`.

use std::rc::Rc;

use super::{Direction, Origin};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::exprs::{Meaning, Object, Overloads};
use crate::front::check::names::Found;
use crate::front::check::{
    Builtin, Call, Checker, Constraint, DeclId, ExprKind, Kind, LibraryItem, Mode, ModuleId,
    Parameter, Query, ScalarSet, Signature, Ty,
};
use crate::front::syntax::ast::{self, AttributeKind};

impl Checker<'_> {
    /// For the receiver if there is one, each parameter and the result: its type, and whether it
    /// carries a derivative. `marks` has the attributes, which for a witness is its requirement.
    pub fn derivative_slots(&mut self, decl: DeclId, marks: DeclId) -> Vec<(Ty, bool)> {
        self.slots_where(decl, marks, Self::is_differentiable)
    }

    /// For the same slots: the `DifferentialPtrPair` of each differentiable pointer, or else void.
    pub fn pointer_pairs(&mut self, decl: DeclId, marks: DeclId) -> Vec<Ty> {
        let slots = self.slots_where(decl, marks, Self::is_differentiable_pointer).into_iter();
        slots.map(|(ty, it)| if it { self.pointer_pair_of(ty) } else { Ty::VOID }).collect()
    }

    fn slots_where(
        &mut self,
        decl: DeclId,
        marks: DeclId,
        test: fn(&mut Self, Ty) -> bool,
    ) -> Vec<(Ty, bool)> {
        let (own, marked) = (self.signature(decl), self.signature(marks));
        let types = |it: &Signature| {
            let params = it.params.iter().map(|it| it.ty);
            it.receiver
                .map(|it| it.ty)
                .into_iter()
                .chain(params)
                .chain([it.result])
                .collect::<Vec<_>>()
        };
        let origin = self.differentials.origins.get(&marks).map_or(marks, |it| it.original);
        let is_accessor = matches!(self.decls[origin].kind, Kind::Accessor(_));
        let holder = if is_accessor { self.decls[origin].parent } else { origin };
        let is_no_diff = self.is_no_diff(holder);
        let this = marked.receiver.map(|_| self.is_marked(origin, AttributeKind::NoDiffThis));
        // The new value of a setter has no syntax, and is marked like the result of a getter.
        let params = marked.params.iter().map(|it| {
            it.syntax
                .as_ref()
                .map_or(is_accessor && is_no_diff, |it| self.is_no_diff_in(origin, it))
        });
        let excluded: Vec<bool> = this.into_iter().chain(params).chain([is_no_diff]).collect();
        self.within(marks, |this| {
            this.assume_equalities();
            let slots = types(&own).into_iter().zip(types(&marked)).zip(excluded);
            slots
                .map(|((own, marked), is_excluded)| (own, !is_excluded && test(this, marked)))
                .collect()
        })
    }

    /// A made-up function with the generic parameters of another, in the same place.
    pub(super) fn twin(&mut self, original: DeclId, signature: Signature) -> DeclId {
        let twin = self.add_twin(original);
        self.decls[twin].constraints = Some(self.constraints(original));
        self.decls[twin].signature = Query::Done(Rc::new(signature));
        twin
    }

    /// The signature of a derivative, and the pair type of each slot. `this` either becomes the
    /// first parameter, or stays the receiver and has no derivative.
    pub(super) fn derivative_signature(
        &mut self,
        original: DeclId,
        direction: Direction,
        is_this_explicit: bool,
    ) -> (Signature, Vec<Ty>) {
        let slots = self.derivative_slots(original, original);
        let pointers = self.pointer_pairs(original, original);
        let mut signature = (*self.signature(original)).clone();
        let span = self.decls[original].span;
        self.within(original, |this| {
            this.assume_equalities();
            let pair = |((ty, carries), pointer)| {
                if carries && this.has_differential(ty) { this.pair_of(ty) } else { pointer }
            };
            let mut pairs: Vec<Ty> = slots.into_iter().zip(pointers).map(pair).collect();
            if let Some(receiver) = signature.receiver.take_if(|_| is_this_explicit) {
                let param = Parameter::by_value(Name::THIS, span, receiver.ty);
                signature.params.insert(0, Parameter { mode: receiver.mode, ..param });
            }
            if let Some(receiver) = &mut signature.receiver {
                pairs[0] = Ty::VOID;
                if direction == Direction::Reverse && receiver.mode.writes() {
                    receiver.mode = Mode::In;
                }
            }
            let result = Parameter {
                mode: Mode::Out,
                ..Parameter::by_value(Name::EMPTY, span, signature.result)
            };
            let all = std::mem::take(&mut signature.params).into_iter().chain([result]);
            let all = all.zip(&pairs[signature.receiver.is_some().into()..]);
            signature.params = all
                .filter_map(|(param, &pair)| this.derivative_parameter(param, pair, direction))
                .collect();
            signature.result = match direction {
                Direction::Forward => signature.params.pop().map_or(Ty::ERROR, |it| it.ty),
                Direction::Reverse => Ty::VOID,
            };
            (signature, pairs)
        })
    }

    fn derivative_parameter(
        &mut self,
        param: Parameter,
        pair: Ty,
        direction: Direction,
    ) -> Option<Parameter> {
        if self.is_pointer_pair(pair) {
            let param = Parameter { ty: pair, has_default: false, syntax: None, ..param };
            return self.derivative_parameter(param, Ty::VOID, direction);
        }
        let (ty, mode) = match (direction, param.mode, pair) {
            (Direction::Forward, _, Ty::VOID) => return Some(param),
            (Direction::Forward, mode, _) => (pair, mode),
            (_, Mode::Out, Ty::VOID) => return None,
            (_, Mode::Out, _) => (self.differential_of(param.ty), Mode::In),
            (_, Mode::ConstRef, Ty::VOID) => (param.ty, Mode::ConstRef),
            (_, _, Ty::VOID) => (param.ty, Mode::In),
            _ => (pair, Mode::InOut),
        };
        // Its `const` would no longer hold.
        let syntax = param.syntax.filter(|_| pair == Ty::VOID);
        Some(Parameter { ty, mode, has_default: false, syntax, ..param })
    }

    fn derivative_of(
        &mut self,
        original: DeclId,
        direction: Direction,
        is_this_explicit: bool,
    ) -> DeclId {
        let key = (original, direction, is_this_explicit);
        if let Some(&known) = self.differentials.derivatives.get(&key) {
            return known;
        }
        let (signature, pairs) = self.derivative_signature(original, direction, is_this_explicit);
        let derivative = self.twin(original, signature);
        let original = if self.has_attribute(original, AttributeKind::Intrinsic) {
            self.wrap_function(original)
        } else {
            original
        };
        self.differentials.derivatives.insert(key, derivative);
        self.differentials.origins.insert(derivative, Origin { direction, original, pairs });
        derivative
    }

    /// A function of the library that takes any numbers has a derivative only where they are floats.
    fn for_floats(&mut self, function: DeclId) -> DeclId {
        if self.decls[function].module != ModuleId::LIBRARY || self.is_made_up(function) {
            return function;
        }
        let mut constraints = self.constraints(function).to_vec();
        let before = constraints.len();
        for at in 0..before {
            if let Constraint::Conforms { subject, interface, .. } = constraints[at]
                && let Some((Builtin::Class(class), _)) = self.as_builtin(interface)
                && ScalarSet::FLOATS.is_within(class.scalars)
                && class.scalars != ScalarSet::FLOATS
            {
                let interface = self.library_type(LibraryItem::Floats, &[]);
                constraints.push(Constraint::Conforms { subject, interface, optional: false });
            }
        }
        if constraints.len() == before {
            return function;
        }
        let narrowed = self.wrap_function(function);
        self.decls[narrowed].constraints = Some(Rc::new(constraints));
        narrowed
    }

    /// A function that only calls another, such as an intrinsic, which is no function in the IR.
    fn wrap_function(&mut self, inner: DeclId) -> DeclId {
        let signature = self.signature(inner);
        let wrapper = self.twin(inner, (*signature).clone());
        let (callee, span) = (self.own_reference(inner), self.decls[inner].span);
        let body = self.within(wrapper, |this| {
            this.made_up_body(wrapper, |this, receiver, args| {
                let args = receiver.into_iter().chain(args.iter().copied()).collect();
                let call = Call { callee, args, is_default: false, handler: None };
                this.push(ExprKind::Call(call), signature.result, span)
            })
        });
        self.decls[wrapper].body = Query::Done(Some(Rc::new(body)));
        wrapper
    }

    pub(in crate::front::check) fn derivative_meaning(
        &mut self,
        function: &ast::Expr,
        is_backward: bool,
    ) -> Meaning {
        match self.functions_named(function) {
            Some(overloads) => self.derivatives_of(overloads, is_backward, function.span),
            None => Meaning::Value(self.error_value(function.span)),
        }
    }

    pub(in crate::front::check) fn derivatives_of(
        &mut self,
        mut overloads: Overloads,
        is_backward: bool,
        span: Span,
    ) -> Meaning {
        let first = overloads.candidates[0].decl;
        overloads.candidates.retain(|it| {
            let directions = self.directions(it.decl);
            self.signature(it.decl).throws.is_none()
                && if is_backward { directions.backward } else { directions.forward }
        });
        if overloads.candidates.is_empty() {
            let (name, place) = (self.name(first).to_owned(), self.decls[first].span);
            let message = match self.directions(first).any() {
                _ if self.signature(first).throws.is_some() => {
                    format!("`{name}` throws, so it cannot be differentiated")
                }
                true if is_backward => format!("`{name}` is only differentiable forward"),
                true => format!("`{name}` is only differentiable in reverse"),
                false => format!("`{name}` is not differentiable"),
            };
            self.error(Code::NotDifferentiable, span, message)
                .related(place, "mark it `[Differentiable]`");
            return Meaning::Value(self.error_value(span));
        }
        // Which parameters a derivative has depends on the types of the original.
        if overloads.candidates.iter().any(|it| {
            let signature = self.signature(it.decl);
            signature.result == Ty::ERROR || signature.params.iter().any(|it| it.ty == Ty::ERROR)
        }) {
            return Meaning::Value(self.error_value(span));
        }
        let direction = if is_backward { Direction::Reverse } else { Direction::Forward };
        let is_this_explicit = matches!(overloads.object, Object::Type);
        for found in &mut overloads.candidates {
            let original = self.for_floats(found.decl);
            *found =
                Found { decl: self.derivative_of(original, direction, is_this_explicit), ..*found };
        }
        Meaning::Functions(overloads)
    }

    pub(super) fn functions_named(&mut self, syntax: &ast::Expr) -> Option<Overloads> {
        match self.meaning(syntax) {
            Meaning::Functions(overloads) => return Some(overloads),
            Meaning::Value(value) if self.ty(value) == Ty::ERROR => {}
            other => {
                let message = format!("expected a function, found {}", self.describe(&other));
                self.error(Code::WrongKindOfName, syntax.span, message);
            }
        }
        None
    }
}
