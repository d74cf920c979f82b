//! Atomics on texels, which in Vulkan give the value from before.

use crate::back::legalize::{sweep, texel_atomics};
use crate::ir::{
    AtomicOp, BufferOp, Builder, ExtendedTextureOp, Intrinsic, Module, Op, Rewritten, Ty, Value,
    rewrite,
};

/// Simplification has brought each address to the atomic that takes it.
pub(in crate::back::legalize) fn update_texels_in_place(module: &mut Module) {
    for id in module.functions.handles() {
        if !module.functions[id].uses(|intrinsic| intrinsic == BufferOp::TexelAddress.into()) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value).clone();
            let Op::Intrinsic(Intrinsic::Atomic(op)) = inst.op else { return Rewritten::Keep };
            let address = builder.inst(inst.args[0]);
            if !address.op.is(BufferOp::TexelAddress) {
                return Rewritten::Keep;
            }
            let (texture, at) = (address.args[0], address.args[1]);
            let texture = texel_atomics::wrapped_resource(builder, texture);
            Rewritten::Replace(texel_update(builder, [texture, at], op, &inst.args[1..], inst.ty))
        });
        sweep::remove_unused(&mut module.functions[id]);
    }
}

/// The atomic operation on the texel that a texture and coordinates name.
pub(in crate::back::legalize) fn texel_update(
    builder: &mut Builder,
    texel: [Value; 2],
    op: AtomicOp,
    operands: &[Value],
    ty: Ty,
) -> Value {
    let position = AtomicOp::ALL.iter().position(|&own| own == op).expect("each is listed");
    let args = [&texel[..], &[builder.uint(position as u32)], operands].concat();
    builder.intrinsic(ExtendedTextureOp::Update, &args, ty)
}
