//! Atomics on places in memory.

use super::place::{At, Place, Places};
use super::storage::Floats;
use crate::back::legalize::memory::on_word;
use crate::back::legalize::vulkan::texel_update;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{Scalar, Set};
use crate::ir::{
    AddressSpace, AtomicOp, Builder, Function, GlobalId, Inst, Module, Op, Term, Ty, Value,
};

/// The globals in which a `float` is compared and exchanged, which SPIR-V does only to integers.
pub(super) fn globals_with_compared_floats(module: &Module) -> Set<GlobalId> {
    let mut globals = Set::default();
    for function in module.functions.values() {
        function.walk(Function::BODY, &mut |_, inst| {
            if inst.op.is(AtomicOp::CompareExchange)
                && inst.ty == Ty::FLOAT
                && let Op::Global(id, _) = function.insts[function.base_of(inst.args[0])].op
            {
                globals.insert(id);
            }
        });
    }
    globals
}

/// The type that the atomic works on. In a byte-address buffer, that need not be its address's.
fn scalar_of(builder: &Builder, inst: &Inst) -> Option<Scalar> {
    let ty = inst.args.get(1).map_or(inst.ty, |&operand| builder.ty(operand));
    if let Term::Scalar(scalar) = builder.module.terms[ty] { Some(scalar) } else { None }
}

const MISPLACED: &str =
    "an atomic must lie in a writable buffer, behind a pointer or in `groupshared` memory";
const COMPARED_FLOAT: &str =
    "Vulkan compares and exchanges integers and `float`s, and no texel of floats";

/// Reports an atomic on a variable, unless that is `groupshared`.
pub(super) fn check_variable(session: &mut Session, builder: &Builder, inst: &Inst) {
    let is_float = scalar_of(builder, inst).is_some_and(Scalar::is_float);
    let message = match builder.address_space(inst.args[0]) {
        AddressSpace::Workgroup if is_float && inst.op.is(AtomicOp::CompareExchange) => {
            COMPARED_FLOAT
        }
        AddressSpace::Workgroup => return,
        _ => MISPLACED,
    };
    session.report(Code::InvalidAtomic, inst.span, message);
}

pub(super) fn apply(
    session: &mut Session,
    places: &mut Places,
    builder: &mut Builder,
    op: AtomicOp,
    inst: &Inst,
    place: Place,
) -> Value {
    let scalar = scalar_of(builder, inst).expect("the library's atomics are on scalars");
    let compares_floats = op == AtomicOp::CompareExchange && scalar.is_float();
    let mut args = inst.args.to_vec();
    let (address, is_word) = match place.at {
        At::Nowhere => return builder.zero(inst.ty),
        _ if !place.is_writable && op != AtomicOp::Load => {
            return refuse(session, builder, inst, MISPLACED);
        }
        At::Typed(address, Floats::AsBits) if scalar == Scalar::F32 => (address, true),
        At::Physical { .. } | At::Bytes { .. } if compares_floats && scalar == Scalar::F32 => {
            (places.address_as(builder, place.at, Scalar::U32, 1), true)
        }
        _ if compares_floats => return refuse(session, builder, inst, COMPARED_FLOAT),
        At::Typed(address, _) => (address, false),
        At::Physical { .. } | At::Bytes { .. } => {
            (places.address_as(builder, place.at, scalar, 1), false)
        }
        At::Texels { image, texel: Some(texel), component: None } => {
            return texel_update(builder, [image, texel], op, &args[1..], inst.ty);
        }
        At::Texels { .. } => {
            return refuse(session, builder, inst, "an atomic needs a texel of one number");
        }
    };
    args[0] = address;
    if is_word {
        on_word(builder, op, &mut args, scalar)
    } else {
        builder.intrinsic(op, &args, inst.ty)
    }
}

fn refuse(session: &mut Session, builder: &mut Builder, inst: &Inst, message: &str) -> Value {
    session.report(Code::InvalidAtomic, inst.span, message);
    builder.zero(inst.ty)
}
