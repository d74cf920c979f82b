//! Zeroing and adding derivatives: by a type's own `dzero` and `dadd` where it has them, and
//! otherwise part by part.
//!
//! A *tangent* has the type of its primal, and a *differential* has that type's `Differential`.

use super::tangent::{for_each_element, from_differential, tangent_to_differential};
use crate::base::{BinaryOp, Name, Scalar};
use crate::ir::{Builder, Module, Term, Ty, Value};

/// The tangent or adjoint that stands for no change.
pub(super) fn zero_tangent(b: &mut Builder, ty: Ty) -> Value {
    if !b.module.holds_own_arithmetic(ty) {
        return b.zero(ty);
    }
    if let Some(dzero) = b.module.own_arithmetic(ty).dzero {
        let differential = b.call(dzero, &[]);
        return from_differential(b, differential, ty);
    }
    if let Term::Array(element, _) = b.module.terms[ty] {
        let element = zero_tangent(b, element);
        return b.splat(ty, element);
    }
    let mut parts = Vec::new();
    for field in b.module.fields(ty).to_vec() {
        let has_tangent = field.derivative.is_some();
        parts.push(if has_tangent { zero_tangent(b, field.ty) } else { b.zero(field.ty) });
    }
    b.construct(ty, &parts)
}

/// The address of a new variable that holds [`zero_tangent`].
pub(super) fn tangent_variable(b: &mut Builder, ty: Ty) -> Value {
    if !b.module.holds_own_arithmetic(ty) {
        return b.variable(Name::EMPTY, ty);
    }
    let zero = zero_tangent(b, ty);
    b.spill(zero)
}

/// `*address += value`, for tangents.
pub(super) fn accumulate(b: &mut Builder, address: Value, value: Value) {
    let ty = b.ty(value);
    if !b.module.carries_derivative(ty) {
        return;
    }
    if let Some(dadd) = b.module.own_arithmetic(ty).dadd {
        let differential = b.module.functions[dadd].result;
        let old = b.load(address);
        let operands = [old, value].map(|term| tangent_to_differential(b, term, differential));
        let sum = b.call(dadd, &operands);
        let sum = from_differential(b, sum, ty);
        return b.store(address, sum);
    }
    match b.module.terms[ty] {
        Term::Struct(..) => {
            for index in 0..b.module.fields(ty).len() as u32 {
                if b.module.fields(ty)[index as usize].derivative.is_some() {
                    let (address, part) = (b.field_address(address, index), b.field(value, index));
                    accumulate(b, address, part);
                }
            }
        }
        Term::Array(_, len) => for_each_element(b, len, |b, index| {
            let (address, part) = (b.element_address(address, index), b.element(value, index));
            accumulate(b, address, part);
        }),
        _ => {
            let old = b.load(address);
            let sum = b.binary(BinaryOp::Add, old, value);
            b.store(address, sum);
        }
    }
}

/// The type of the part of `primal` whose derivative is this part of its differential, or void.
fn primal_part(module: &Module, primal: Ty, index: u32) -> Ty {
    if let Term::Array(element, _) = module.terms[primal] {
        return element;
    }
    let field = module.fields(primal).iter().find(|field| field.derivative == Some(index));
    field.map_or(Ty::VOID, |field| field.ty)
}

/// `primal.dzero()`, whose type is `differential`.
pub(crate) fn zero_differential(b: &mut Builder, primal: Ty, differential: Ty) -> Value {
    if !b.module.holds_own_arithmetic(primal) {
        return b.zero(differential);
    }
    if let Some(dzero) = b.module.own_arithmetic(primal).dzero {
        return b.call(dzero, &[]);
    }
    if let Term::Array(element, _) = b.module.terms[differential] {
        let element = zero_differential(b, primal_part(b.module, primal, 0), element);
        return b.splat(differential, element);
    }
    let mut parts = Vec::new();
    for (field, index) in b.module.fields(differential).to_vec().into_iter().zip(0..) {
        parts.push(zero_differential(b, primal_part(b.module, primal, index), field.ty));
    }
    b.construct(differential, &parts)
}

/// `primal.dadd(left, right)`. A flag, as in `Optional`, is set if either is. If `primal` is void,
/// no type's own `dadd` is called.
pub(crate) fn sum(b: &mut Builder, primal: Ty, left: Value, right: Value) -> Value {
    if let Some(dadd) = b.module.own_arithmetic(primal).dadd {
        return b.call(dadd, &[left, right]);
    }
    let ty = b.ty(left);
    match (b.module.terms[ty], b.module.terms.scalar_of(ty)) {
        (_, Some(Scalar::Bool)) => b.binary(BinaryOp::BitOr, left, right),
        (_, Some(_)) => b.binary(BinaryOp::Add, left, right),
        (Term::Struct(..), _) => {
            let mut fields = Vec::new();
            for ((left, right), index) in b.parts(left).into_iter().zip(b.parts(right)).zip(0..) {
                fields.push(sum(b, primal_part(b.module, primal, index), left, right));
            }
            b.construct(ty, &fields)
        }
        (Term::Array(_, len), _) => {
            let (result, primal) = (b.variable(Name::EMPTY, ty), primal_part(b.module, primal, 0));
            for_each_element(b, len, |b, index| {
                let (left, right) = (b.element(left, index), b.element(right, index));
                let element = sum(b, primal, left, right);
                let address = b.element_address(result, index);
                b.store(address, element);
            });
            b.load(result)
        }
        _ => left,
    }
}
