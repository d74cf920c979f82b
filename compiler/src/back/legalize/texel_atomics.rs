//! Turns an atomic on the address of a texel into an intrinsic that names its texture.

use crate::base::UnaryOp;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{
    AtomicOp, BufferOp, Builder, Intrinsic, Module, Op, Rewritten, StaticOp, Term, TexelAtomic, Ty,
    Value, rewrite,
};

/// Simplification has brought each address to the atomic that takes it.
pub(super) fn name_atomic_textures(session: &mut Session, module: &mut Module) {
    for id in module.functions.handles() {
        if module.functions[id].uses(|intrinsic| intrinsic == BufferOp::TexelAddress.into()) {
            rewrite(module, id, |builder, value| visit(session, builder, value));
            super::sweep::remove_unused(&mut module.functions[id]);
        }
    }
}

fn visit(session: &mut Session, builder: &mut Builder, value: Value) -> Rewritten {
    let inst = builder.inst(value);
    let (Op::Intrinsic(Intrinsic::Atomic(atomic)), &[address, .., operand]) =
        (&inst.op, &inst.args[..])
    else {
        return Rewritten::Keep;
    };
    let (atomic, ty, address) = (*atomic, inst.ty, builder.inst(address));
    if !address.op.is(BufferOp::TexelAddress) {
        return Rewritten::Keep;
    }
    let (texture, at) = (address.args[0], address.args[1]);
    let texture = wrapped_resource(builder, texture);
    let (update, operand) = match atomic {
        AtomicOp::Add => (TexelAtomic::Add, operand),
        AtomicOp::Subtract => (TexelAtomic::Add, builder.unary(UnaryOp::Negate, operand)),
        AtomicOp::Min => (TexelAtomic::Min, operand),
        AtomicOp::Max => (TexelAtomic::Max, operand),
        AtomicOp::And => (TexelAtomic::And, operand),
        AtomicOp::Or => (TexelAtomic::Or, operand),
        AtomicOp::Xor => (TexelAtomic::Xor, operand),
        AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange | AtomicOp::CompareExchange => {
            let message = "wgpu cannot exchange a texel atomically; use a buffer";
            session.report(Code::InvalidAtomic, builder.span, message);
            return Rewritten::Keep;
        }
    };
    builder.intrinsic(update, &[texture, at, operand], Ty::VOID);
    let why = "wgpu's atomics on a texture do not give the original value; use a buffer";
    let why = builder.module.terms.intern(Term::Text(session.names.intern(why)));
    let why = builder.constant(why);
    Rewritten::Replace(builder.intrinsic(StaticOp::Unavailable, &[why], ty))
}

/// The library's structs hold their resource in their first field.
pub(super) fn wrapped_resource(builder: &mut Builder, mut value: Value) -> Value {
    while let Term::Struct(..) = builder.module.terms[builder.ty(value)] {
        value = match builder.inst(value) {
            whole if whole.op == Op::Construct => whole.args[0],
            _ => builder.field(value, 0),
        };
    }
    value
}
