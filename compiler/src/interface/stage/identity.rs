//! What tells a thread from the others of its dispatch or draw, for the report of a failed `assert`.

use inslang_vm::format::log::SIZE_BITS;

use super::wrap::{load_global, workgroup_extents};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{Builder, BuiltIn, EntryPoint, GlobalId, Stage, Term, Value};

/// The dispatch id and the group's size, the vertex and its instance, or the pixel. `base` has the
/// constants of the first group, where a large dispatch is split.
pub(super) fn thread_identity(
    builder: &mut Builder,
    entry: &EntryPoint,
    base: Option<[GlobalId; 3]>,
    mut read: impl FnMut(&mut Builder, BuiltIn) -> Value,
) -> Value {
    let mut words = [builder.uint(0); 4];
    if entry.stage == Stage::Vertex {
        words[0] = read(builder, BuiltIn::VertexIndex);
        words[1] = read(builder, BuiltIn::InstanceIndex);
    } else if entry.stage == Stage::Fragment {
        let position = read(builder, BuiltIn::FragmentPosition);
        let pixel = builder.convert(position, Scalar::U32);
        words[..2].copy_from_slice(&builder.parts(pixel)[..2]);
    } else {
        // naga panics at a part of a vector that it can fold, so the size is never made a vector.
        let (id, size) =
            (read(builder, BuiltIn::DispatchThreadId), workgroup_extents(builder, entry));
        for axis in 0..3 {
            let (mut own, extent) = (builder.part(id, axis), size[axis as usize]);
            if let Some(base) = base {
                let first_group = load_global(builder, base[axis as usize]);
                let first = builder.binary(BinaryOp::Multiply, first_group, extent);
                own = builder.binary(BinaryOp::Add, own, first);
            }
            words[axis as usize] = own;
            let (one, place) = (builder.uint(1), builder.uint(1 << (axis * SIZE_BITS)));
            let last = builder.binary(BinaryOp::Subtract, extent, one);
            let field = builder.binary(BinaryOp::Multiply, last, place);
            words[3] = builder.binary(BinaryOp::Add, words[3], field);
        }
    }
    let ty = builder.module.terms.intern(Term::Vector(Scalar::U32, 4));
    builder.construct(ty, &words)
}
