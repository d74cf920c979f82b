//! The declarations that `fwd_diff(f)` and `bwd_diff(f)` stand for.

use std::rc::Rc;

use super::{Direction, Origin, differentiable, no_diff};
use crate::base::Name;
use crate::front::check::bodies::{self, Dispatch};
use crate::front::check::{
    Builtin, Constraint, Database, DeclId, Kind, LibraryItem, Mode, ModuleId, Parameter, Query,
    ScalarSet, Signature, Ty, decls, generics, names,
};
use crate::front::syntax::ast::AttributeKind;

/// The receiver, a parameter or the result of a function.
pub struct Slot {
    pub ty: Ty,
    /// Whether a derivative passes through it.
    pub carries: bool,
}

/// The receiver if there is one, each parameter and the result.
/// `marks` has the attributes, which for a witness is its requirement.
pub fn derivative_slots(db: &mut Database, decl: DeclId, marks: DeclId) -> Vec<Slot> {
    slots_where(db, decl, marks, differentiable::is_differentiable)
}

/// For each of the [`derivative_slots`]: its `DifferentialPtrPair` if it is a differentiable
/// pointer, or else void.
pub fn pointer_pairs(db: &mut Database, decl: DeclId, marks: DeclId) -> Vec<Ty> {
    let slots = slots_where(db, decl, marks, differentiable::is_differentiable_pointer).into_iter();
    slots
        .map(
            |Slot { ty, carries: is_pointer }| {
                if is_pointer { differentiable::pointer_pair_of(db, ty) } else { Ty::VOID }
            },
        )
        .collect()
}

fn slots_where(
    db: &mut Database,
    decl: DeclId,
    marks: DeclId,
    test: fn(&mut Database, Ty) -> bool,
) -> Vec<Slot> {
    let (own, marked) = (db.signature(decl), db.signature(marks));
    let types = |signature: &Signature| {
        let params = signature.params.iter().map(|param| param.ty);
        signature
            .receiver
            .map(|receiver| receiver.ty)
            .into_iter()
            .chain(params)
            .chain([signature.result])
            .collect::<Vec<_>>()
    };
    let origin = db.differentials.origins.get(&marks).map_or(marks, |origin| origin.original);
    let is_accessor = matches!(db.decls[origin].kind, Kind::Accessor(_));
    let holder = if is_accessor { db.decls[origin].parent } else { origin };
    let is_no_diff = no_diff::is_no_diff(db, holder);
    let this = marked.receiver.map(|_| db.decls.is_marked(origin, AttributeKind::NoDiffThis));
    // The new value of a setter has no syntax, and is marked like the result of a getter.
    let params = marked.params.iter().map(|param| {
        param
            .syntax
            .as_ref()
            .map_or(is_accessor && is_no_diff, |syntax| no_diff::is_no_diff_in(db, origin, syntax))
    });
    let excluded: Vec<bool> = this.into_iter().chain(params).chain([is_no_diff]).collect();
    db.within(marks, |db| {
        generics::assume_equalities(db);
        let slots = types(&own).into_iter().zip(types(&marked)).zip(excluded);
        slots
            .map(|((own, marked), is_excluded)| Slot {
                ty: own,
                carries: !is_excluded && test(db, marked),
            })
            .collect()
    })
}

/// A synthesized function with the generic parameters of another, in the same place.
pub(super) fn twin(db: &mut Database, original: DeclId, signature: Signature) -> DeclId {
    let twin = decls::add_twin(db, original);
    db.decls[twin].constraints = Some(db.constraints(original));
    db.decls[twin].signature = Query::Done(Rc::new(signature));
    twin
}

/// The signature of a derivative, and the pair type of each slot. `this` either becomes the
/// first parameter, or stays the receiver and has no derivative.
pub(super) fn derivative_signature(
    db: &mut Database,
    original: DeclId,
    direction: Direction,
    is_this_explicit: bool,
) -> (Signature, Vec<Ty>) {
    let slots = derivative_slots(db, original, original);
    let pointers = pointer_pairs(db, original, original);
    let mut signature = (*db.signature(original)).clone();
    let span = db.decls[original].span;
    db.within(original, |db| {
        generics::assume_equalities(db);
        let pair = |(Slot { ty, carries }, pointer)| {
            if carries && differentiable::has_differential(db, ty) {
                differentiable::pair_of(db, ty)
            } else {
                pointer
            }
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
            .filter_map(|(param, &pair)| derivative_parameter(db, param, pair, direction))
            .collect();
        signature.result = match direction {
            Direction::Forward => signature.params.pop().map_or(Ty::ERROR, |result| result.ty),
            Direction::Reverse => Ty::VOID,
        };
        (signature, pairs)
    })
}

fn derivative_parameter(
    db: &mut Database,
    param: Parameter,
    pair: Ty,
    direction: Direction,
) -> Option<Parameter> {
    if differentiable::is_pointer_pair(db, pair) {
        let param = Parameter { ty: pair, has_default: false, syntax: None, ..param };
        return derivative_parameter(db, param, Ty::VOID, direction);
    }
    let (ty, mode) = match (direction, param.mode, pair) {
        (Direction::Forward, _, Ty::VOID) => return Some(param),
        (Direction::Forward, mode, _) => (pair, mode),
        (_, Mode::Out, Ty::VOID) => return None,
        (_, Mode::Out, _) => (differentiable::differential_of(db, param.ty), Mode::In),
        (_, Mode::ConstRef, Ty::VOID) => (param.ty, Mode::ConstRef),
        (_, _, Ty::VOID) => (param.ty, Mode::In),
        _ => (pair, Mode::InOut),
    };
    // Its `const` would no longer hold.
    let syntax = if pair == Ty::VOID { param.syntax } else { None };
    Some(Parameter { ty, mode, has_default: false, syntax, ..param })
}

pub fn derivative_of(
    db: &mut Database,
    original: DeclId,
    direction: Direction,
    is_this_explicit: bool,
) -> DeclId {
    let key = (original, direction, is_this_explicit);
    if let Some(&known) = db.differentials.derivatives.get(&key) {
        return known;
    }
    let (signature, pairs) = derivative_signature(db, original, direction, is_this_explicit);
    let derivative = twin(db, original, signature);
    let original = if db.decls.has_attribute(original, AttributeKind::Intrinsic) {
        wrap_function(db, original)
    } else {
        original
    };
    db.differentials.derivatives.insert(key, derivative);
    db.differentials.origins.insert(derivative, Origin { direction, original, pairs });
    derivative
}

/// A function of the library that takes any numbers has a derivative only where they are floats.
pub fn for_floats(db: &mut Database, function: DeclId) -> DeclId {
    if db.decls[function].module != ModuleId::LIBRARY || db.decls.is_synthesized(function) {
        return function;
    }
    let mut constraints = db.constraints(function).to_vec();
    let before = constraints.len();
    for at in 0..before {
        if let Constraint::Conforms { subject, interface, .. } = constraints[at]
            && let Some((Builtin::Class(class), _)) = interface.as_builtin(db)
            && ScalarSet::FLOATS.is_within(class.scalars)
            && class.scalars != ScalarSet::FLOATS
        {
            let interface = names::library_type(db, LibraryItem::Floats, &[]);
            constraints.push(Constraint::Conforms { subject, interface, optional: false });
        }
    }
    if constraints.len() == before {
        return function;
    }
    let narrowed = wrap_function(db, function);
    db.decls[narrowed].constraints = Some(Rc::new(constraints));
    narrowed
}

/// A function that only calls another, such as an intrinsic, which is no function in the IR.
fn wrap_function(db: &mut Database, inner: DeclId) -> DeclId {
    let signature = db.signature(inner);
    let wrapper = twin(db, inner, (*signature).clone());
    let callee = db.own_reference(inner);
    let body = bodies::calling_body(db, wrapper, callee, Dispatch::Normal);
    db.decls[wrapper].body = Query::Done(Some(Rc::new(body)));
    wrapper
}
