//! Which instructions, types and address spaces each form of the IR allows.

use super::{Checked, IrForm, require};
use crate::ir::{
    AddressSpace, BufferOp, CastOp, DebugOp, Function, Inst, Intrinsic, MeshOp, Module, Op, RayOp,
    Resource, Term, VulkanOp,
};

pub(super) fn check_instruction(
    module: &Module,
    function: &Function,
    inst: &Inst,
    form: IrForm,
) -> Checked {
    match inst.op {
        Op::Param(index) => {
            require((index as usize) < function.params.len(), "there is no such parameter")?;
        }
        Op::Swizzle { len, .. } => require((1..=4).contains(&len), "a swizzle has 1 to 4 lanes")?,
        Op::CallValue => require(!inst.args.is_empty(), "it has no function to call")?,
        Op::Intrinsic(intrinsic) => {
            let takes_them = intrinsic.signature().takes(inst.args.len());
            require(takes_them, "it has the wrong number of arguments")?;
            require(allows(form, intrinsic), "this form of the IR has no such intrinsic")?;
        }
        _ => {}
    }
    if form >= IrForm::Concrete {
        check_address_space(module, function, inst, form)?;
    }
    if form == IrForm::Legalized {
        require(is_legal_type(module, module.terms[inst.ty]), "legalization replaces its type")?;
    }
    Ok(())
}

/// It has no wildcard, so that whoever adds an intrinsic must say where it may stand.
fn allows(form: IrForm, intrinsic: Intrinsic) -> bool {
    use IrForm::{Concrete, Generic, Legalized, Simplified};
    let (anywhere, until_legalization) = (Generic..=Legalized, Generic..=Simplified);
    let forms = match intrinsic {
        Intrinsic::Math(_)
        | Intrinsic::Bits(_)
        | Intrinsic::Geometry(_)
        | Intrinsic::Atomic(_)
        | Intrinsic::Barrier(_)
        | Intrinsic::Wave(_)
        | Intrinsic::Derivative(_)
        | Intrinsic::Experimental(_)
        | Intrinsic::Texture(_) => anywhere,
        Intrinsic::Annotation(_)
        | Intrinsic::Autodiff(_)
        | Intrinsic::Static(_)
        | Intrinsic::Requires(_)
        | Intrinsic::Input(_)
        | Intrinsic::Thread(_) => until_legalization,
        Intrinsic::Generic(_) => Generic..=Generic,
        Intrinsic::Handle(_) => Concrete..=Simplified,
        Intrinsic::Cast(op) => match op {
            CastOp::PackHalf2 | CastOp::UnpackHalf2 | CastOp::BitCast => anywhere,
            CastOp::Reinterpret => until_legalization,
        },
        Intrinsic::Debug(op) => match op {
            DebugOp::Assert | DebugOp::CheckIterations => anywhere,
            DebugOp::Print | DebugOp::Message => until_legalization,
            DebugOp::PrintValues => Legalized..=Legalized,
        },
        Intrinsic::Buffer(op) => match op {
            BufferOp::ArrayLength => anywhere,
            BufferOp::Stride
            | BufferOp::ByteLoad
            | BufferOp::ByteStore
            | BufferOp::TexelAddress => until_legalization,
            BufferOp::StoreBits => Simplified..=Legalized,
        },
        Intrinsic::Ray(op) => match op {
            RayOp::Proceed | RayOp::Confirm | RayOp::Generate | RayOp::Terminate | RayOp::Hit => {
                anywhere
            }
            RayOp::Start => until_legalization,
            RayOp::Initialize => Simplified..=Legalized,
        },
        Intrinsic::Vulkan(op) => match op {
            VulkanOp::Assembly | VulkanOp::Abort | VulkanOp::OnlyIn | VulkanOp::SceneAt => anywhere,
            VulkanOp::Dereference
            | VulkanOp::AddressOf
            | VulkanOp::Heap
            | VulkanOp::Alias
            | VulkanOp::Append => until_legalization,
            VulkanOp::EmitVertex => Concrete..=Legalized,
            VulkanOp::Physical | VulkanOp::Print | VulkanOp::Interpolate | VulkanOp::Exact => {
                Simplified..=Legalized
            }
        },
        Intrinsic::Mesh(op) => match op {
            MeshOp::Counts => anywhere,
            MeshOp::Payload | MeshOp::Grid => until_legalization,
        },
    };
    forms.contains(&form)
}

fn is_legal_type(module: &Module, ty: Term) -> bool {
    match ty {
        Term::Scalar(scalar) | Term::Vector(scalar, _) => {
            !scalar.is_integer() || scalar.size() >= 4 || module.keeps_narrow_integers
        }
        Term::Resource(resource) => matches!(resource, Resource::Bound | Resource::RayQuery),
        Term::String | Term::Atomic(_) => false,
        _ => true,
    }
}

fn check_address_space(module: &Module, function: &Function, inst: &Inst, form: IrForm) -> Checked {
    let Some(space) = module.terms.address_space(inst.ty) else { return Ok(()) };
    let actual = match inst.op {
        Op::Variable(_) => Some(AddressSpace::Function),
        Op::Global(id, _) => Some(module.globals[id].storage.address_space()),
        Op::FieldAddress(_) | Op::ElementAddress => {
            module.terms.address_space(function.insts[inst.args[0]].ty)
        }
        Op::Intrinsic(Intrinsic::Vulkan(VulkanOp::Physical)) => Some(AddressSpace::Physical),
        Op::Contents
        | Op::Intrinsic(
            Intrinsic::Buffer(BufferOp::TexelAddress) | Intrinsic::Vulkan(VulkanOp::Dereference),
        ) => Some(AddressSpace::Generic),
        _ => None,
    };
    if form == IrForm::Concrete {
        let may_be_right =
            space == AddressSpace::Generic || actual.is_none_or(|known| known == space);
        return require(may_be_right, "its address space is wrong");
    }
    require(actual.is_some(), "the address leads into no known memory")?;
    require(actual == Some(space), "its address space is wrong")?;
    require(
        form < IrForm::Legalized || space != AddressSpace::Generic,
        "its address space is unknown",
    )
}

/// The uses of addresses that only show to be wrong once calls are inlined.
pub(super) fn check_address_uses(module: &Module) -> Checked {
    let mut verdict = Ok(());
    for (_, function) in module.functions.iter() {
        function.walk(Function::BODY, &mut |_, inst| {
            for &arg in &inst.args {
                let address = &function.insts[arg];
                let Some(space) = module.terms.address_space(address.ty) else { continue };
                if space == AddressSpace::Constant && inst.op != Op::Load {
                    verdict = Err("a specialization constant is written");
                } else if matches!(address.op, Op::Constant(_)) && !inst.op.is_terminator() {
                    verdict = Err("an address is a constant");
                }
            }
        });
    }
    verdict
}
