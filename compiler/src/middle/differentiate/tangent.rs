//! Tangents and adjoints, which have the type of their primal.

use crate::base::Name;
use crate::ir::{AutodiffOp, Builder, Module, Term, Ty, Value};

/// Longer arrays are handled by a loop.
const UNROLLED: u32 = 16;

pub(super) fn detach(b: &mut Builder, value: Value) -> Value {
    b.intrinsic(AutodiffOp::Detach, &[value], b.ty(value))
}

pub(super) fn for_each_element(
    b: &mut Builder,
    len: u32,
    mut body: impl FnMut(&mut Builder, Value),
) {
    if len <= UNROLLED {
        for index in 0..len {
            let index = b.uint(index);
            body(b, index);
        }
    } else {
        let count = b.uint(len);
        b.for_each_index(count, body);
    }
}

/// Stores a `float`, converted, in each float that has a derivative.
pub(super) fn fill_floats(b: &mut Builder, address: Value, float: Value) {
    let ty = b.pointee(address);
    match (b.module.terms[ty], b.module.terms.scalar_of(ty)) {
        _ if !b.module.carries_derivative(ty) => {}
        (_, Some(scalar)) => {
            let converted = b.convert(float, scalar);
            let filled = b.splat(ty, converted);
            b.store(address, filled);
        }
        (Term::Array(_, len), _) => for_each_element(b, len, |b, index| {
            let element = b.element_address(address, index);
            fill_floats(b, element, float);
        }),
        _ => {
            for index in 0..b.module.fields(ty).len() as u32 {
                if b.module.fields(ty)[index as usize].derivative.is_some() {
                    let field = b.field_address(address, index);
                    fill_floats(b, field, float);
                }
            }
        }
    }
}

/// The fields of a struct that have a derivative, each with its field in the `Differential`.
fn derivative_fields(module: &Module, ty: Ty, differential: Ty) -> Vec<(u32, u32)> {
    let count = module.fields(differential).len() as u32;
    let fields = module.fields(ty).iter().zip(0..);
    fields
        .filter_map(|(field, index)| {
            Some((index, field.derivative.filter(|&target| target < count)?))
        })
        .collect()
}

/// Whether each float of a `Differential` is the derivative of one in its type.
pub(super) fn holds_all_of(module: &Module, ty: Ty, differential: Ty) -> bool {
    match (module.terms[ty], module.terms[differential]) {
        _ if ty == differential || !module.carries_derivative(differential) => true,
        (Term::Array(element, _), Term::Array(inner, _)) => holds_all_of(module, element, inner),
        (Term::Struct(..), Term::Struct(..)) => {
            module.fields(differential).iter().zip(0..).all(|(target, index)| {
                let source = module.fields(ty).iter().find(|field| field.derivative == Some(index));
                holds_all_of(module, source.map_or(Ty::VOID, |field| field.ty), target.ty)
            })
        }
        _ => false,
    }
}

/// Whether the type has its own `dadd`, and a tangent cannot hold each field that this gives.
pub(super) fn loses_sums(module: &Module, ty: Ty) -> bool {
    let Some(dadd) = module.own_arithmetic(ty).dadd else { return false };
    let differential = module.functions[dadd].result;
    ty != differential
        && derivative_fields(module, ty, differential).len() < module.fields(differential).len()
}

fn is_own_differential(module: &Module, ty: Ty, differential: Ty) -> bool {
    ty == differential && !module.contains(ty, &|term| matches!(term, Term::Struct(..)))
}

/// What is no float, like the flag of an `Optional`, is taken from the primal.
pub(super) fn to_differential(b: &mut Builder, primal: Value, tangent: Value, to: Ty) -> Value {
    convert_tangent(b, Some(primal), tangent, to)
}

/// The same where there is no primal. Each `Optional` then has its value.
pub(super) fn tangent_to_differential(b: &mut Builder, tangent: Value, to: Ty) -> Value {
    convert_tangent(b, None, tangent, to)
}

fn convert_tangent(b: &mut Builder, primal: Option<Value>, tangent: Value, to: Ty) -> Value {
    let ty = b.ty(tangent);
    if is_own_differential(b.module, ty, to) {
        return match primal {
            Some(primal) if !b.module.carries_derivative(ty) => primal,
            None if ty == Ty::BOOL => b.bool(true),
            _ => tangent,
        };
    }
    // The fields that are no derivatives hold what the type's own `dzero` and `dadd` put there.
    let own = b.module.own_arithmetic(ty);
    let result = if ty == to && (own.dzero.is_some() || own.dadd.is_some()) {
        b.spill(tangent)
    } else if let Some(dzero) = own.dzero {
        let zero = b.call(dzero, &[]);
        b.spill(zero)
    } else {
        b.variable(Name::EMPTY, to)
    };
    if let (Term::Array(_, len), Term::Array(element, _)) = (b.module.terms[ty], b.module.terms[to])
    {
        for_each_element(b, len, |b, index| {
            let primal = primal.map(|primal| b.element(primal, index));
            let (tangent, address) = (b.element(tangent, index), b.element_address(result, index));
            let part = convert_tangent(b, primal, tangent, element);
            b.store(address, part);
        });
    }
    for (field, target) in derivative_fields(b.module, ty, to) {
        let (primal, tangent) = (primal.map(|all| b.field(all, field)), b.field(tangent, field));
        let address = b.field_address(result, target);
        let part = convert_tangent(b, primal, tangent, b.pointee(address));
        b.store(address, part);
    }
    b.load(result)
}

pub(super) fn from_differential(b: &mut Builder, differential: Value, ty: Ty) -> Value {
    let from = b.ty(differential);
    if ty == from && b.module.is_differentiated_whole(ty) {
        return differential;
    }
    if !b.module.carries_derivative(ty) && !b.module.holds_own_arithmetic(ty) {
        return b.zero(ty);
    }
    if is_own_differential(b.module, ty, from) {
        return differential;
    }
    let result = b.variable(Name::EMPTY, ty);
    if let (Term::Array(element, len), Term::Array(..)) = (b.module.terms[ty], b.module.terms[from])
    {
        for_each_element(b, len, |b, index| {
            let (address, part) =
                (b.element_address(result, index), b.element(differential, index));
            let part = from_differential(b, part, element);
            b.store(address, part);
        });
    }
    for (field, source) in derivative_fields(b.module, ty, from) {
        let (address, part) = (b.field_address(result, field), b.field(differential, source));
        let part = from_differential(b, part, b.pointee(address));
        b.store(address, part);
    }
    b.load(result)
}
