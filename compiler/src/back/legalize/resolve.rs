//! Makes each access to a resource name its binding. Where a handle is only known at run time, the
//! access becomes a switch over the resources that it can name.

use super::sweep;
use super::trace::{Tracer, accessed_handles, evaluate};
use crate::base::diagnostic::Code;
use crate::base::reflect::{BindingKind, Count};
use crate::base::session::Session;
use crate::base::{Handle, Map, Name, Scalar};
use crate::interface::bind::{self, Bindings, Slot, Usage};
use crate::ir::layout::{Form, Layouts};
use crate::ir::{
    BufferOp, Builder, Case, Function, FunctionId, HandleOp, Intrinsic, Module, Op, Rewritten,
    SlotId, Storage, Summaries, Switch, Term, Ty, Value, rewrite,
};

/// The leaves that each accessed handle of a function can name.
type Candidates = Map<Value, Vec<u32>>;

pub(crate) fn resolve_handles(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &mut Bindings,
) {
    debug_assert!(!super::mentions_parameters(module), "handles have been introduced");
    if session.options.is_for_vulkan() {
        super::vulkan::update_texels_in_place(module);
        super::vulkan::name_assembly_resources(module);
    } else {
        super::texel_atomics::name_atomic_textures(session, module);
    }
    super::ray_queries::allocate_queries(session, module);
    let mut usages = vec![Usage::default(); bindings.leaves.len()];
    let candidates = trace_accesses(session, module, bindings, &mut usages);
    raise_coherence_of_bytes(module, bindings, &candidates);
    let summaries = Summaries::new(module);
    for (index, entry) in module.entry_points.iter().enumerate() {
        let functions = summaries.reach(entry.function).functions;
        for &leaf in functions.iter().flat_map(|id| candidates[id.index()].values()).flatten() {
            let users = &mut usages[leaf as usize].entry_points;
            if users.last() != Some(&index) {
                users.push(index);
            }
        }
    }
    bind::make_slots(session, module, layouts, bindings, &usages);
    if session.has_errors() {
        return;
    }
    for (id, candidates) in module.functions.handles().zip(&candidates) {
        if !candidates.is_empty() {
            let resolver = Resolver { bindings, layouts, candidates };
            rewrite(module, id, |builder, value| resolver.visit(builder, value));
        }
        sweep::remove_unused(&mut module.functions[id]);
    }
}

fn trace_accesses(
    session: &mut Session,
    module: &Module,
    bindings: &Bindings,
    usages: &mut [Usage],
) -> Vec<Candidates> {
    let trace = |(_, function): (FunctionId, &Function)| {
        let values = function.values_in(Function::BODY);
        let tracer = Tracer::new(module, function, bindings, &values);
        let mut candidates = Candidates::default();
        for &value in &values {
            let inst = &tracer.function.insts[value];
            let count = accessed_handles(function, inst);
            if count == 0 {
                continue;
            }
            let handles = &inst.args[..count];
            for &handle in handles {
                let leaves = candidates.entry(handle).or_insert_with(|| tracer.leaves(handle));
                if leaves.is_empty() {
                    let ty = module.display(&session.names, tracer.function.insts[handle].ty);
                    let message =
                        format!("this uses a `{ty}` that was never set to a shader parameter");
                    session.report(Code::UnsetResource, inst.span, message);
                }
                let mut leaves = leaves.iter().map(|&leaf| &bindings.leaves[leaf as usize]);
                if let Some(empty) = leaves.find(|leaf| leaf.count == Count::Fixed(0)) {
                    let message = format!("`{}` has no element to use", &session.names[empty.name]);
                    session.report_once(Code::UnsetResource, inst.span, message);
                }
            }
            let Op::Intrinsic(Intrinsic::Texture(access)) = inst.op else { continue };
            for (index, handle) in handles.iter().enumerate() {
                let partners = if count == 2 { &candidates[&handles[1 - index]][..] } else { &[] };
                for &leaf in &candidates[handle] {
                    usages[leaf as usize].note(access, inst.span, partners);
                }
            }
        }
        candidates
    };
    module.functions.iter().map(trace).collect()
}

/// A `globallycoherent` or `volatile` field holds for the whole buffer. A byte-address buffer has
/// the fields of whatever is loaded from it or stored to it.
fn raise_coherence_of_bytes(module: &Module, bindings: &mut Bindings, candidates: &[Candidates]) {
    if !module.has_coherent_memory() {
        return;
    }
    for ((_, function), candidates) in module.functions.iter().zip(candidates) {
        function.walk(Function::BODY, &mut |_, inst| {
            let ty = match inst.op {
                Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteLoad)) => inst.ty,
                Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteStore)) => {
                    function.insts[inst.args[2]].ty
                }
                _ => return,
            };
            let handle = function.insts[function.base_of(inst.args[0])].args[0];
            for &leaf in &candidates[&handle] {
                let coherence = &mut bindings.leaves[leaf as usize].decorations.coherence;
                *coherence = module.coherence_inside(ty).max(*coherence);
            }
        });
    }
}

struct Resolver<'a> {
    bindings: &'a Bindings,
    layouts: &'a Layouts,
    candidates: &'a Candidates,
}

/// Builds an access, given the address of the resource.
type Access<'a> = &'a dyn Fn(&mut Builder, Value) -> Value;

impl Resolver<'_> {
    fn visit(&self, builder: &mut Builder, value: Value) -> Rewritten {
        let inst = builder.inst(value);
        if !matches!(inst.op, Op::Contents | Op::Load | Op::Store | Op::Intrinsic(_)) {
            return Rewritten::Keep;
        }
        let Some(&first) = inst.args.first() else { return Rewritten::Keep };
        let count = accessed_handles(&builder.function, inst);
        let root = builder.inst(builder.function.base_of(first));
        if count == 0 && root.op != Op::Contents {
            return Rewritten::Keep;
        }
        let handle = if count == 0 { root.args[0] } else { first };
        let inst = inst.clone();
        let repeat = |builder: &mut Builder, addresses: &[Value]| {
            let args = [addresses, &inst.args[addresses.len()..]].concat();
            builder.emit(inst.op.clone(), &args, inst.ty)
        };
        Rewritten::Replace(match inst.op {
            Op::Contents => match self.known_slot(builder, handle) {
                Some(slot) => self.address(builder, handle, slot),
                None => return Rewritten::Keep,
            },
            Op::Intrinsic(Intrinsic::Buffer(BufferOp::Stride)) => {
                self.dispatch(builder, handle, inst.ty, &|builder, chosen| {
                    let stride = self.stride(builder, chosen);
                    builder.uint(stride)
                })
            }
            _ => self.dispatch(builder, handle, inst.ty, &|builder, resource| match count {
                0 => {
                    let address = rebase(builder, first, resource);
                    repeat(builder, &[address])
                }
                1 => repeat(builder, &[resource]),
                _ => self.dispatch(builder, inst.args[1], inst.ty, &|builder, sampler| {
                    repeat(builder, &[resource, sampler])
                }),
            }),
        })
    }

    fn stride(&self, builder: &Builder, buffer: Value) -> u32 {
        if let Op::Global(id, _) = builder.inst(builder.function.base_of(buffer)).op
            && let Storage::Bound(slot, _) = builder.module.globals[id].storage
            && let Slot { kind: BindingKind::Storage { .. }, contents: Some(contents), .. } =
                self.bindings.slots[slot]
            && let Form::Array { stride, .. } = self.layouts[contents].form
        {
            return stride;
        }
        unreachable!("only structured buffers have a stride")
    }

    fn known_slot(&self, builder: &mut Builder, handle: Value) -> Option<SlotId> {
        let &[leaf] = &self.candidates[&handle][..] else { return None };
        match &self.bindings.leaves[leaf as usize].slots[..] {
            &[slot] => Some(slot),
            slots => {
                let element = element_of(builder, handle);
                let index = evaluate(&builder.module.terms, &builder.function, element)?;
                slots.get(index as usize).or(slots.last()).copied()
            }
        }
    }

    /// The address of the resource that a handle names, given its slot.
    fn address(&self, builder: &mut Builder, handle: Value, slot: SlotId) -> Value {
        let slot = &self.bindings.slots[slot];
        let address = builder.global(slot.global);
        if slot.count == Count::One {
            return address;
        }
        let element = element_of(builder, handle);
        builder.element_address(address, element)
    }

    fn dispatch(&self, builder: &mut Builder, handle: Value, ty: Ty, access: Access) -> Value {
        let at_slot = |builder: &mut Builder, slot: SlotId| {
            let address = self.address(builder, handle, slot);
            access(builder, address)
        };
        if let Some(slot) = self.known_slot(builder, handle) {
            return at_slot(builder, slot);
        }
        let selector = builder.intrinsic(HandleOp::Leaf, &[handle], Ty::UINT);
        switch(builder, selector, &self.candidates[&handle], ty, &|builder, leaf| {
            let slots = &self.bindings.leaves[leaf as usize].slots;
            let elements: Vec<_> = (0..slots.len() as u32).collect();
            let selector = element_of(builder, handle);
            switch(builder, selector, &elements, ty, &|builder, chosen| {
                at_slot(builder, slots[chosen as usize])
            })
        })
    }
}

fn element_of(builder: &mut Builder, handle: Value) -> Value {
    let inst = builder.inst(handle);
    if !inst.op.is(HandleOp::New) {
        return builder.intrinsic(HandleOp::Element, &[handle], Ty::UINT);
    }
    let element = inst.args[1];
    let known = evaluate(&builder.module.terms, &builder.function, element);
    known.map_or(element, |known| builder.uint(known))
}

/// The same chain of fields and elements, from another root.
fn rebase(builder: &mut Builder, address: Value, root: Value) -> Value {
    let mut inst = builder.inst(address).clone();
    if inst.op == Op::Contents {
        return root;
    }
    inst.args[0] = rebase(builder, inst.args[0], root);
    let ty = builder.module.terms.in_space_of(inst.ty, builder.ty(root));
    builder.emit(inst.op, &inst.args, ty)
}

/// The last key also stands for any other value.
pub(super) fn switch(
    builder: &mut Builder,
    selector: Value,
    keys: &[u32],
    ty: Ty,
    arm: &dyn Fn(&mut Builder, u32) -> Value,
) -> Value {
    if let &[key] = keys {
        return arm(builder, key);
    }
    let result = if builder.module.terms[ty] != Term::Void {
        Some(builder.variable(Name::EMPTY, ty))
    } else {
        None
    };
    let mut cases = Vec::new();
    for &key in keys {
        let body = builder.new_region();
        builder.inside(body, |builder| {
            let value = arm(builder, key);
            result.inspect(|&result| builder.store(result, value));
        });
        cases.push(Case {
            values: vec![builder.module.terms.integer(Scalar::U32, key as i64)],
            body,
        });
    }
    let default = cases.pop().expect("a handle that is never set has been reported").body;
    let switch =
        builder.emit(Op::Switch(Box::new(Switch { cases, default })), &[selector], Ty::VOID);
    result.map_or(switch, |result| builder.load(result))
}
