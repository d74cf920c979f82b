//! The arrays of descriptors that a `DescriptorHandle` indexes: one for each type of resource.
//!
//! As in slangc, they lie in a set of their own, and arrays of several types may share a binding.
//! A `__DynamicResource` likewise gets a parameter for each type that it is used as.

use super::{Bindings, Leaf, Site};
use crate::base::Map;
use crate::base::diagnostic::Code;
use crate::base::reflect::{DescriptorType, Role};
use crate::base::session::Session;
use crate::ir::{
    Builder, Global, GlobalId, Heap, Inst, Intrinsic, Module, Op, Rewritten, Storage, Symbol, Term,
    Ty, Value, VulkanOp, rewrite,
};

/// Makes each array a shader parameter, so that all later passes treat it as a declared one.
pub(crate) fn declare_heaps(session: &mut Session, module: &mut Module) {
    let is_wanted =
        |intrinsic| matches!(intrinsic, Intrinsic::Vulkan(VulkanOp::Heap | VulkanOp::Alias));
    let mut declared = Map::default();
    for id in module.functions.handles() {
        if !module.functions[id].uses(is_wanted) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value).clone();
            if !matches!(inst.op, Op::Intrinsic(intrinsic) if is_wanted(intrinsic)) {
                return Rewritten::Keep;
            }
            let Some((heap, index)) = source_of(builder, &inst) else {
                let message = "a `__DynamicResource` must be converted where its global is named";
                session.report(Code::Unsupported, inst.span, message);
                return Rewritten::Keep;
            };
            let global = *declared
                .entry((inst.ty, heap))
                .or_insert_with(|| declare(session, builder, heap, inst.ty));
            let whole = builder.global(global);
            let address = index.map_or(whole, |index| builder.element_address(whole, index));
            Rewritten::Replace(builder.emit(Op::Load, &[address], inst.ty))
        });
    }
}

/// Where the resource of a `Heap` or an `Alias` lies, and its index there.
fn source_of(builder: &Builder, inst: &Inst) -> Option<(Heap, Option<Value>)> {
    if inst.op.is(VulkanOp::Heap) {
        let is_mutable = builder.function.integer(&builder.module.terms, inst.args[1]) != Some(0);
        return Some((if is_mutable { Heap::Mutable } else { Heap::ByType }, Some(inst.args[0])));
    }
    let load = Some(builder.inst(inst.args[0])).filter(|load| load.op == Op::Load)?;
    let (whole, index) = match builder.inst(load.args[0]) {
        element if element.op == Op::ElementAddress => {
            (builder.inst(element.args[0]), Some(element.args[1]))
        }
        whole => (whole, None),
    };
    let Op::Global(id, _) = whole.op else { return None };
    (builder.module.globals[id].storage == Storage::Parameter).then_some((Heap::Over(id), index))
}

fn declare(session: &mut Session, builder: &mut Builder, heap: Heap, resource: Ty) -> GlobalId {
    let (module, name) = (&mut *builder.module, session.names.intern("descriptor_heap"));
    let (symbol, shape) = match heap {
        Heap::Over(id) => (module.globals[id].symbol, module.terms[module.globals[id].ty]),
        Heap::Mutable | Heap::ByType => {
            (Symbol { name, mangled: name, span: builder.span }, Term::RuntimeArray(resource))
        }
    };
    let ty = match shape {
        Term::RuntimeArray(_) => module.terms.intern(Term::RuntimeArray(resource)),
        Term::Array(_, len) => module.terms.array(resource, len),
        _ => resource,
    };
    let mut global = Global::new(symbol, ty, Storage::Parameter);
    global.decorations.heap = Some(heap);
    module.globals.push(global)
}

/// Gives each array that is used its binding. A `__DynamicResource` leaves its own to them.
pub(super) fn place_heaps(
    session: &mut Session,
    module: &Module,
    bindings: &mut Bindings,
    is_used: impl Fn(usize) -> bool,
) {
    use DescriptorType::{CombinedImageSampler, InputAttachment, Sampler};
    let Bindings { leaves, roots, .. } = bindings;
    let set = heap_set(session, leaves);
    for index in (0..leaves.len()).filter(|&index| is_used(index)) {
        let Leaf { descriptor, role, span, .. } = leaves[index];
        let Some(heap) = leaves[index].decorations.heap else { continue };
        if descriptor == InputAttachment || role == Role::Counter {
            let message = "a descriptor heap holds no subpass input, and no buffer with a counter";
            session.report_once(Code::Unsupported, span, message.into());
        }
        leaves[index].site = match (descriptor, heap) {
            (_, Heap::Over(id)) => leaves[roots[&id].first_leaf as usize].site,
            (Sampler | CombinedImageSampler, _) | (_, Heap::ByType) => {
                Site::Binding { set, binding: descriptor as u32 }
            }
            (_, Heap::Mutable) => Site::Binding { set, binding: MUTABLE_BINDING },
        };
    }
    for (&id, root) in roots.iter() {
        let ty = module.globals[id].ty;
        let element = match module.terms[ty] {
            Term::Array(one, _) | Term::RuntimeArray(one) => one,
            _ => ty,
        };
        if module.has_tag(element, crate::ir::StructTag::DynamicResource) {
            leaves[root.first_leaf as usize].site = Site::Nowhere;
        }
    }
}

/// Where slangc puts all descriptors but samplers.
const MUTABLE_BINDING: u32 = 2;

/// The lowest set that holds nothing, from the one that the options give.
fn heap_set(session: &Session, leaves: &[Leaf]) -> u32 {
    let is_free = |set: &u32| leaves.iter().all(|leaf| leaf.site.set() != Some(*set));
    (session.options.bindless_set.unwrap_or(0)..=u32::MAX).find(is_free).unwrap_or(0)
}
