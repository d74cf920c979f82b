//! The operands of inline assembly, `printf` and `abort` that are no plain values.

use crate::back::legalize::texel_atomics::wrapped_resource;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{Handle, Scalar};
use crate::ir::{
    AddressSpace, Builder, DebugOp, Intrinsic, Module, Op, Resource, Rewritten, StructTag, Term,
    Ty, Value, VulkanOp, rewrite,
};

/// Gives a block of assembly the address of each resource that it names, for handles to be resolved
/// like those of any other access.
pub(in crate::back::legalize) fn name_assembly_resources(module: &mut Module) {
    for id in module.functions.handles() {
        if !module.functions[id].uses(|intrinsic| intrinsic == VulkanOp::Assembly.into()) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            if builder.inst(value).op.is(VulkanOp::Assembly) {
                for index in 1..builder.inst(value).args.len() {
                    let operand = builder.inst(value).args[index];
                    builder.function.insts[value].args[index] = resource_address(builder, operand);
                }
            }
            Rewritten::Keep
        });
    }
}

fn resource_address(builder: &mut Builder, mut operand: Value) -> Value {
    if builder.module.has_tag(builder.ty(operand), StructTag::ResourceWrapper) {
        operand = wrapped_resource(builder, operand);
    }
    let is_resource = matches!(builder.module.terms[builder.ty(operand)], Term::Resource(_));
    if !is_resource || builder.inst(operand).op.is(VulkanOp::SceneAt) {
        return operand;
    }
    let bound = builder.module.terms.intern(Term::Resource(Resource::Bound));
    let pointer = builder.module.terms.pointer(bound, AddressSpace::Generic);
    builder.emit(Op::Contents, &[operand], pointer)
}

/// Strings have no values in SPIR-V, so each becomes the number of its interned text. The pack of a
/// `printf` or an `abort` becomes its values.
pub(in crate::back::legalize) fn expand_text_operands(
    session: &mut Session,
    builder: &mut Builder,
    intrinsic: Intrinsic,
    args: &[Value],
    ty: Ty,
) -> Value {
    let mut operands = vec![args[0]];
    if intrinsic == VulkanOp::Assembly.into() {
        operands.extend(&args[1..]);
    } else {
        for value in builder.parts(args[1]) {
            add_printed(session, builder, value, intrinsic == DebugOp::Print.into(), &mut operands);
        }
    }
    for operand in &mut operands {
        if builder.module.terms[builder.ty(*operand)] != Term::String {
            continue;
        }
        let constant = builder.function.constant(*operand);
        match constant.map(|constant| builder.module.terms[constant]) {
            Some(Term::Text(text)) => *operand = builder.uint(text.index() as u32),
            _ => {
                let message = "this string must be known while compiling";
                session.report_once(Code::NotConstant, builder.span, message.into());
            }
        }
    }
    let expanded = match intrinsic {
        Intrinsic::Debug(_) => VulkanOp::Print.into(),
        other => other,
    };
    builder.intrinsic(expanded, &operands, ty)
}

/// Vulkan's layer prints scalars and vectors of 32 or 64 bits. The message of an `abort` is bytes.
fn add_printed(
    session: &mut Session,
    builder: &mut Builder,
    mut value: Value,
    widens: bool,
    operands: &mut Vec<Value>,
) {
    if builder.module.is_indirect(builder.ty(value)) {
        value = builder.field(value, 0);
    }
    match builder.module.terms[builder.ty(value)] {
        Term::Scalar(scalar) | Term::Vector(scalar, _) => {
            let is_widened = scalar == Scalar::Bool || widens && scalar.size() < 4;
            operands
                .push(builder.convert(value, if is_widened { scalar.channel() } else { scalar }));
        }
        term @ (Term::Matrix(..) | Term::Struct(..) | Term::Array(..))
            if !widens || matches!(term, Term::Matrix(..)) =>
        {
            for part in builder.parts(value) {
                add_printed(session, builder, part, widens, operands);
            }
        }
        _ => {
            let ty = builder.module.display(&session.names, builder.ty(value));
            let message = format!("Vulkan prints scalars, vectors and pointers, and not a `{ty}`");
            session.report_once(Code::InvalidPrint, builder.span, message);
        }
    }
}
