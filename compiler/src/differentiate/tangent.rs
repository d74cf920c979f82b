//! Tangents and adjoints, which have the type of their primal.

use crate::base::{BinaryOp, Name};
use crate::ir::{Builder, Intrinsic, Module, Term, Ty, Value};

/// Longer arrays are handled by a loop.
const UNROLLED: u32 = 16;

impl Module {
    /// Whether a value of the type has a float that is not `no_diff`.
    pub(crate) fn carries_derivative(&self, ty: Ty) -> bool {
        match self.terms[ty] {
            Term::Array(element, len) => len > 0 && self.carries_derivative(element),
            Term::Struct(id, _) => {
                let mut fields = self.structs[id].fields.iter();
                fields.any(|field| field.derivative.is_some() && self.carries_derivative(field.ty))
            }
            _ => self.terms.scalar_of(ty).is_some_and(|scalar| scalar.is_float()),
        }
    }
}

pub(super) fn detach(b: &mut Builder, value: Value) -> Value {
    b.intrinsic(Intrinsic::Detach, &[value], b.ty(value))
}

fn for_each_element(b: &mut Builder, len: u32, mut body: impl FnMut(&mut Builder, Value)) {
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

/// `*address += value`
pub(super) fn accumulate(b: &mut Builder, address: Value, value: Value) {
    let ty = b.ty(value);
    match b.module.terms[ty] {
        _ if !b.module.carries_derivative(ty) => {}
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

/// The sum of two values of a `Differential` type. A flag, as in `Optional`, is set if either is.
pub(crate) fn sum(b: &mut Builder, left: Value, right: Value) -> Value {
    let ty = b.ty(left);
    match (b.module.terms[ty], b.module.terms.scalar_of(ty)) {
        (_, Some(crate::base::Scalar::Bool)) => b.binary(BinaryOp::BitOr, left, right),
        (_, Some(_)) => b.binary(BinaryOp::Add, left, right),
        (Term::Struct(..), _) => {
            let fields = b.parts(left).into_iter().zip(b.parts(right));
            let fields: Vec<Value> = fields.map(|(left, right)| sum(b, left, right)).collect();
            b.construct(ty, &fields)
        }
        (Term::Array(_, len), _) => {
            let result = b.variable(Name::EMPTY, ty);
            for_each_element(b, len, |b, index| {
                let (left, right) = (b.element(left, index), b.element(right, index));
                let (address, element) = (b.element_address(result, index), sum(b, left, right));
                b.store(address, element);
            });
            b.load(result)
        }
        _ => left,
    }
}

/// The fields of a struct that have a derivative, each with its field in the `Differential`.
fn derivative_fields(module: &Module, ty: Ty, differential: Ty) -> Vec<(u32, u32)> {
    let count = module.fields(differential).len() as u32;
    let fields = module.fields(ty).iter().zip(0..);
    fields
        .filter_map(|(field, index)| Some((index, field.derivative.filter(|&it| it < count)?)))
        .collect()
}

/// Whether each float of a `Differential` is the derivative of one in its type.
pub(super) fn holds_all_of(module: &Module, ty: Ty, differential: Ty) -> bool {
    match (module.terms[ty], module.terms[differential]) {
        _ if ty == differential || !module.carries_derivative(differential) => true,
        (Term::Array(element, _), Term::Array(inner, _)) => holds_all_of(module, element, inner),
        (Term::Struct(..), Term::Struct(..)) => {
            module.fields(differential).iter().zip(0..).all(|(target, index)| {
                let source = module.fields(ty).iter().find(|it| it.derivative == Some(index));
                holds_all_of(module, source.map_or(Ty::VOID, |it| it.ty), target.ty)
            })
        }
        _ => false,
    }
}

fn is_own_differential(module: &Module, ty: Ty, differential: Ty) -> bool {
    ty == differential && !module.contains(ty, &|term| matches!(term, Term::Struct(..)))
}

/// What is no float, like the flag of an `Optional`, is taken from the primal.
pub(super) fn to_differential(b: &mut Builder, primal: Value, tangent: Value, to: Ty) -> Value {
    let ty = b.ty(tangent);
    if is_own_differential(b.module, ty, to) {
        return if b.module.carries_derivative(ty) { tangent } else { primal };
    }
    let result = b.variable(Name::EMPTY, to);
    if let (Term::Array(_, len), Term::Array(element, _)) = (b.module.terms[ty], b.module.terms[to])
    {
        for_each_element(b, len, |b, index| {
            let (primal, tangent) = (b.element(primal, index), b.element(tangent, index));
            let (address, part) =
                (b.element_address(result, index), to_differential(b, primal, tangent, element));
            b.store(address, part);
        });
    }
    for (field, target) in derivative_fields(b.module, ty, to) {
        let (primal, tangent) = (b.field(primal, field), b.field(tangent, field));
        let address = b.field_address(result, target);
        let part = to_differential(b, primal, tangent, b.pointee(address));
        b.store(address, part);
    }
    b.load(result)
}

pub(super) fn from_differential(b: &mut Builder, differential: Value, ty: Ty) -> Value {
    let from = b.ty(differential);
    if !b.module.carries_derivative(ty) {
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
