//! Atomics: which memory has them, and those that wgpu lacks.

use crate::back::profile::is_emulated;
use crate::base::diagnostic::Code;
use crate::base::reflect::BindingKind;
use crate::base::session::Session;
use crate::base::{BinaryOp, Map, Scalar, UnaryOp};
use crate::interface::bind::Bindings;
use crate::ir::{
    AtomicOp, Builder, Capability, Function, GlobalId, Inst, Intrinsic, MathOp, Module, Op,
    Storage, Term, Ty, Value,
};

/// What the atomics on a global ask of its storage type. Each allows all that those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Naga retypes the scalar, so nothing that contains it may be copied whole.
    Scalars,
    /// Naga has no atomic components of vectors.
    NoVectors,
    /// A float operation that only a loop over integers can do, or memory that is atomic throughout.
    Words,
}

pub(super) fn find_needs(
    session: &mut Session,
    module: &Module,
    bindings: &Bindings,
) -> Map<GlobalId, Need> {
    let mut needs = Map::default();
    let has_float_atomics = !is_emulated(&session.options, Capability::FloatAtomics);
    for (_, function) in module.functions.iter() {
        for value in function.values_in(Function::BODY) {
            let inst = &function.insts[value];
            let Op::Intrinsic(Intrinsic::Atomic(intrinsic)) = inst.op else { continue };
            match need(module, bindings, function, inst, intrinsic, has_float_atomics) {
                Ok((id, need)) => {
                    let most = needs.entry(id).or_insert(need);
                    *most = need.max(*most);
                }
                Err(message) => {
                    session.report(Code::InvalidAtomic, inst.span, message);
                }
            }
        }
    }
    needs
}

fn need(
    module: &Module,
    bindings: &Bindings,
    function: &Function,
    inst: &Inst,
    intrinsic: AtomicOp,
    has_float_atomics: bool,
) -> Result<(GlobalId, Need), &'static str> {
    const MISPLACED: &str = "an atomic must lie in a writable buffer or in `groupshared` memory";
    let Op::Global(id, _) = function.insts[function.base_of(inst.args[0])].op else {
        return Err(MISPLACED);
    };
    let is_shared = match module.globals[id].storage {
        Storage::Workgroup => true,
        Storage::Bound(slot, _)
            if matches!(bindings.slots[slot].kind, BindingKind::Storage { writable: true, .. }) =>
        {
            false
        }
        _ => return Err(MISPLACED),
    };
    let pointee = |address: Value| {
        module.terms.pointee(function.insts[address].ty).map(|pointee| module.terms[pointee])
    };
    let target = match pointee(inst.args[0]) {
        Some(Term::Atomic(inner)) => Some(module.terms[inner]),
        other => other,
    };
    let is_native = has_float_atomics
        && matches!(
            intrinsic,
            AtomicOp::Load
                | AtomicOp::Store
                | AtomicOp::Exchange
                | AtomicOp::Add
                | AtomicOp::Subtract
        );
    match target {
        Some(Term::Scalar(Scalar::F32)) if is_shared || !is_native => return Ok((id, Need::Words)),
        Some(Term::Scalar(Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64)) => {
        }
        _ => return Err("wgpu's atomics are on integers of 32 or 64 bits, and on `float`"),
    }
    let address = &function.insts[inst.args[0]];
    let is_component = address.op == Op::ElementAddress
        && matches!(pointee(address.args[0]), Some(Term::Vector(..)));
    Ok((id, if is_component { Need::NoVectors } else { Need::Scalars }))
}

/// The operation on a scalar that is held as its own type.
pub(super) fn on_scalar(
    builder: &mut Builder,
    intrinsic: AtomicOp,
    args: &mut [Value],
    ty: Ty,
) -> Value {
    if intrinsic == AtomicOp::Subtract && ty == Ty::FLOAT {
        args[1] = builder.unary(UnaryOp::Negate, args[1]);
        return builder.intrinsic(AtomicOp::Add, args, ty);
    }
    builder.intrinsic(intrinsic, args, ty)
}

/// The operation on a scalar that is held as a `uint`.
pub(in crate::back::legalize) fn on_word(
    builder: &mut Builder,
    intrinsic: AtomicOp,
    args: &mut [Value],
    scalar: Scalar,
) -> Value {
    let ty = Ty::scalar(scalar);
    let combine = match intrinsic {
        AtomicOp::Min if scalar != Scalar::U32 => Op::Intrinsic(MathOp::Min.into()),
        AtomicOp::Max if scalar != Scalar::U32 => Op::Intrinsic(MathOp::Max.into()),
        AtomicOp::Add if scalar.is_float() => Op::Binary(BinaryOp::Add),
        AtomicOp::Subtract if scalar.is_float() => Op::Binary(BinaryOp::Subtract),
        // These do the same to a word's bits as to the scalar.
        AtomicOp::Load
        | AtomicOp::Store
        | AtomicOp::Exchange
        | AtomicOp::CompareExchange
        | AtomicOp::Add
        | AtomicOp::Subtract
        | AtomicOp::Min
        | AtomicOp::Max
        | AtomicOp::And
        | AtomicOp::Or
        | AtomicOp::Xor => {
            for arg in &mut args[1..] {
                *arg = builder.bit_cast(*arg, Ty::UINT);
            }
            if intrinsic == AtomicOp::Store {
                return builder.intrinsic(intrinsic, args, Ty::VOID);
            }
            let before = builder.intrinsic(intrinsic, args, Ty::UINT);
            return builder.bit_cast(before, ty);
        }
    };
    let (address, operand) = (args[0], args[1]);
    let first = builder.intrinsic(AtomicOp::Load, &[address], Ty::UINT);
    let seen = builder.spill(first);
    builder.repeat(|builder, label| {
        let expected = builder.load(seen);
        let before = builder.bit_cast(expected, ty);
        let after = builder.emit(combine, &[before, operand], ty);
        let after = builder.bit_cast(after, Ty::UINT);
        let found =
            builder.intrinsic(AtomicOp::CompareExchange, &[address, expected, after], Ty::UINT);
        let is_done = builder.binary(BinaryOp::Equal, found, expected);
        builder.if_else(is_done, |builder| builder.exit(label, &[]), |_| {});
        builder.store(seen, found);
    });
    let before = builder.load(seen);
    builder.bit_cast(before, ty)
}
