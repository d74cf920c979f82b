//! Replaces the types that shading languages lack.
//!
//! | Type | Becomes |
//! |---|---|
//! | An integer of 8 or 16 bits | One of 32, which is wrapped after each operation, except in Vulkan |
//! | A vector of one component | Its scalar |
//! | A matrix of integers or bools, or with one row or column | An array of rows |
//! | An empty array or struct | One with a part that nothing uses |
//! | `Atomic<T>` | `T` |
//! | A handle | `uint2` |

use crate::base::session::Session;
use crate::base::{BinaryOp, Handle, Scalar};
use crate::ir::{
    Builder, Field, Function, HandleOp, Intrinsic, Module, Op, Resource, Rewritten, Term, Ty,
    Value, rewrite,
};

pub(super) fn replace_missing_types(session: &mut Session, module: &mut Module) {
    let unused = session.names.intern("unused");
    let mut types = Types { replacements: Vec::new() };
    for id in module.structs.handles() {
        for index in 0..module.structs[id].fields.len() {
            let ty = module.structs[id].fields[index].ty;
            module.structs[id].fields[index].ty = types.part(module, ty);
        }
        let structure = &mut module.structs[id];
        if structure.fields.is_empty() {
            structure.fields.push(Field::new(unused, structure.symbol.span, Ty::UINT));
        }
    }
    for id in module.globals.handles() {
        module.globals[id].ty = types.part(module, module.globals[id].ty);
    }
    for id in module.functions.handles() {
        module.functions[id].result = types.replace(module, module.functions[id].result);
        for index in 0..module.functions[id].params.len() {
            module.functions[id].params[index].ty =
                types.part(module, module.functions[id].params[index].ty);
        }
        let values = module.functions[id].values_in(Function::BODY);
        let is_affected = |value: Value| {
            let inst = &module.functions[id].insts[value];
            // The fields of a struct may have changed, though its name has not.
            let (ty, is_whole) = (inst.ty, matches!(inst.op, Op::Constant(_) | Op::Construct));
            (is_whole && matches!(module.terms[ty], Term::Struct(..) | Term::Array(..)))
                || types.replace(module, ty) != ty
        };
        if values.into_iter().any(is_affected) {
            rewrite(module, id, |builder, value| types.visit(builder, value));
        }
    }
}

struct Types {
    /// By the index of a term.
    replacements: Vec<Option<Ty>>,
}

fn widen(module: &Module, scalar: Scalar) -> Scalar {
    if scalar.is_integer() && scalar.size() < 4 && !module.keeps_narrow_integers {
        scalar.channel()
    } else {
        scalar
    }
}

impl Types {
    /// The type of a field or of a parameter, which cannot be void.
    fn part(&mut self, module: &mut Module, ty: Ty) -> Ty {
        if ty == Ty::VOID { Ty::UINT } else { self.replace(module, ty) }
    }

    /// Takes a type or a constant.
    fn replace(&mut self, module: &mut Module, ty: Ty) -> Ty {
        if ty.index() >= self.replacements.len() {
            self.replacements.resize(module.terms.len(), None);
        }
        if let Some(known) = self.replacements[ty.index()] {
            return known;
        }
        let term = match module.terms[ty] {
            Term::Scalar(scalar) | Term::Vector(scalar, 1) => Term::Scalar(widen(module, scalar)),
            Term::Vector(scalar, len) => Term::Vector(widen(module, scalar), len),
            Term::Matrix(scalar, rows, columns) if !scalar.is_float() || rows.min(columns) == 1 => {
                let row = module.terms.vector(scalar, columns);
                Term::Array(self.replace(module, row), rows)
            }
            Term::Array(element, len) => Term::Array(self.part(module, element), len.max(1)),
            Term::RuntimeArray(element) if element_is_handle(module, element) => {
                Term::Vector(Scalar::U32, 2)
            }
            Term::Pointer(pointee, space) => Term::Pointer(self.part(module, pointee), space),
            Term::Atomic(inner) => module.terms[inner],
            Term::Resource(resource)
                if !matches!(resource, Resource::Bound | Resource::RayQuery) =>
            {
                Term::Vector(Scalar::U32, 2)
            }
            Term::String => Term::Scalar(Scalar::U32),
            Term::Text(_) => Term::Number(Scalar::U32, 0),
            Term::Number(scalar, bits) => Term::Number(widen(module, scalar), bits),
            Term::Zero(of) => {
                let of = self.part(module, of);
                let zero = module.terms.zero(of);
                module.terms[zero]
            }
            Term::Composite(of, parts) => {
                let of = self.replace(module, of);
                let parts: Vec<_> = module.terms[parts]
                    .clone()
                    .iter()
                    .map(|&part| self.replace(module, part))
                    .collect();
                match module.terms[of] {
                    _ if parts.is_empty() => Term::Zero(of),
                    Term::Scalar(_) => module.terms[parts[0]],
                    _ => Term::Composite(of, module.terms.list(&parts)),
                }
            }
            other => other,
        };
        let new = module.terms.intern(term);
        self.replacements[ty.index()] = Some(new);
        new
    }

    /// The arguments have their new types by now.
    fn visit(&mut self, builder: &mut Builder, value: Value) -> Rewritten {
        let old = builder.ty(value);
        let ty = self.replace(builder.module, old);
        builder.function.insts[value].ty = ty;
        let inst = builder.inst(value);
        let is_scalar = |ty: Ty| matches!(builder.module.terms[ty], Term::Scalar(_));
        let Some(&first) = inst.args.first() else {
            match inst.op {
                Op::Constant(constant) => {
                    builder.function.insts[value].op =
                        Op::Constant(self.replace(builder.module, constant));
                }
                Op::Construct => return Rewritten::Replace(builder.zero(ty)),
                _ => {}
            }
            return Rewritten::Keep;
        };
        Rewritten::Replace(match inst.op {
            Op::Construct | Op::Splat if is_scalar(ty) => first,
            Op::Element if is_scalar(builder.ty(first)) => first,
            Op::ElementAddress if is_scalar(builder.pointee(first)) => first,
            Op::Swizzle { .. } if is_scalar(builder.ty(first)) => builder.splat(ty, first),
            Op::Swizzle { lanes, len: 1 } => builder.part(first, lanes[0] as u32),
            Op::Intrinsic(Intrinsic::Handle(HandleOp::New)) => {
                builder.function.insts[value].op = Op::Construct;
                return Rewritten::Keep;
            }
            Op::Intrinsic(Intrinsic::Handle(HandleOp::Leaf)) => builder.part(first, 0),
            Op::Intrinsic(Intrinsic::Handle(HandleOp::Element)) => builder.part(first, 1),
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Intrinsic(_) => {
                match builder
                    .module
                    .terms
                    .scalar_of(old)
                    .filter(|&narrow| widen(builder.module, narrow) != narrow)
                {
                    Some(narrow) => {
                        let inst = inst.clone();
                        let wide = builder.emit(inst.op, &inst.args, ty);
                        wrap(builder, wide, narrow)
                    }
                    None => return Rewritten::Keep,
                }
            }
            _ => return Rewritten::Keep,
        })
    }
}

fn element_is_handle(module: &Module, element: Ty) -> bool {
    module.contains(
        element,
        &|term| matches!(term, Term::Resource(resource) if resource != Resource::Bound),
    )
}

/// Brings 32-bit integers into the range of a narrower type.
fn wrap(builder: &mut Builder, value: Value, narrow: Scalar) -> Value {
    let ty = builder.ty(value);
    if narrow.is_unsigned_integer() {
        let mask = builder.number(ty, super::bits::mask(narrow) as f64);
        return builder.binary(BinaryOp::BitAnd, value, mask);
    }
    let distances = builder.module.terms.with_scalar(ty, Scalar::U32);
    let distance = builder.number(distances, (32 - 8 * narrow.size()) as f64);
    let high = builder.binary(BinaryOp::ShiftLeft, value, distance);
    builder.binary(BinaryOp::ShiftRight, high, distance)
}
