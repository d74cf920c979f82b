//! Arrays whose lengths depend on specialization constants: `groupshared` ones, and in Vulkan those of
//! one thread too.
//!
//! WGSL allows that only for the outermost array of a variable, so nested arrays are flattened. The
//! flat array gets a length that no device has memory for. Later passes and the interpreter work
//! with that, and the writers put the real length in its place.

use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::{BinaryOp, Map, Scalar};
use crate::ir::layout::Layouts;
use crate::ir::{
    BufferOp, Builder, DebugOp, GlobalId, LayoutRule, Length, MathOp, Module, Op, Rewritten,
    SpecializedSize, Storage, Ty, Value, rewrite,
};

/// The address of an array that is gone after flattening.
#[derive(Clone, Copy)]
struct Row {
    global: GlobalId,
    depth: usize,
    /// Which of the arrays at this depth it is.
    index: Option<Value>,
}

pub(crate) fn flatten_group_arrays(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
) {
    let mut dimensions = Map::default();
    for id in module.globals.handles() {
        // In wgpu any other stays without a length, which is an error where it is reached.
        if let Some(size) = module.globals[id].specialized_size.take()
            && (module.globals[id].storage == Storage::Workgroup || session.options.is_for_vulkan())
        {
            flatten(session, module, layouts, id, &size.dimensions);
            dimensions.insert(id, size.dimensions);
        }
    }
    if dimensions.is_empty() || session.has_errors() {
        return;
    }
    for id in module.functions.handles() {
        let mut rows = Map::default();
        rewrite(module, id, |builder, value| {
            visit(session, builder, &dimensions, &mut rows, value)
        });
    }
}

fn flatten(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    id: GlobalId,
    dimensions: &[Length],
) {
    let (mut element, mut default) = (module.globals[id].ty, 1u32);
    for length in dimensions {
        element = module.part_type(element, 0);
        let Some(len @ 1..) = length.default(module) else {
            let message = "with the defaults of its specialization constants, this array has no positive length";
            session.report(
                Code::InvalidSpecializationConstant,
                module.globals[id].symbol.span,
                message,
            );
            return;
        };
        default = default.saturating_mul(len as u32);
    }
    let size = layouts.measure(module, element, LayoutRule::Std430).size;
    let capacity = default.max(limits::GROUP_ARRAY_BYTES / size.max(1));
    let product =
        |left, right| Length::Binary(BinaryOp::Multiply, Scalar::I32, Box::new([left, right]));
    let dimensions = Vec::from_iter(dimensions.iter().cloned().reduce(product));
    module.globals[id].ty = module.terms.array(element, capacity);
    module.globals[id].specialized_size =
        Some(Box::new(SpecializedSize { dimensions, capacity, default }));
}

fn visit(
    session: &mut Session,
    builder: &mut Builder,
    dimensions: &Map<GlobalId, Vec<Length>>,
    rows: &mut Map<Value, Row>,
    value: Value,
) -> Rewritten {
    let inst = builder.inst(value).clone();
    if let Op::Global(global, _) = inst.op
        && let Some(size) = builder.module.globals[global].specialized_size.clone()
    {
        // This also makes the constants a part of each entry point that uses the array.
        let (len, capacity) =
            (size.dimensions[0].emit(builder, Scalar::U32), builder.uint(size.capacity));
        let fits = builder.binary(BinaryOp::LessEqual, len, capacity);
        builder.intrinsic(DebugOp::Assert, &[fits], Ty::VOID);
        rows.insert(value, Row { global, depth: 0, index: None });
        return Rewritten::Remove;
    }
    let Some(&Row { global, depth, index }) = inst.args.first().and_then(|first| rows.get(first))
    else {
        return Rewritten::Keep;
    };
    let len = dimensions[&global][depth].emit(builder, Scalar::U32);
    if inst.op.is(BufferOp::ArrayLength) {
        return Rewritten::Replace(len);
    }
    if inst.op != Op::ElementAddress {
        let name = &session.names[builder.module.globals[global].symbol.name];
        let message =
            format!("`{name}` has no fixed length, so it cannot be copied; use its elements");
        session.report_once(Code::InvalidType, inst.span, message);
        return Rewritten::Keep;
    }
    let (own, one) = (builder.convert(inst.args[1], Scalar::U32), builder.uint(1));
    let last = builder.binary(BinaryOp::Subtract, len, one);
    let mut flat = builder.intrinsic(MathOp::Min, &[own, last], Ty::UINT);
    if let Some(outer) = index {
        let first = builder.binary(BinaryOp::Multiply, outer, len);
        flat = builder.binary(BinaryOp::Add, first, flat);
    }
    if depth + 1 < dimensions[&global].len() {
        rows.insert(value, Row { global, depth: depth + 1, index: Some(flat) });
        return Rewritten::Remove;
    }
    let array = builder.global(global);
    Rewritten::Replace(builder.element_address(array, flat))
}
