//! Memory that is `globallycoherent` or `volatile`, where wgpu has no decoration for it.
//!
//! naga takes the two only on storage buffers, and only on devices with the features. Elsewhere
//! each access becomes an atomic one, which is as strong.

use crate::back::profile::is_emulated;
use crate::base::diagnostic::Code;
use crate::base::options::Options;
use crate::base::reflect::BindingKind;
use crate::base::session::Session;
use crate::base::{Map, Set};
use crate::interface::bind::{Bindings, Slot};
use crate::ir::{
    AtomicOp, Capability, Coherence, Function, GlobalId, Intrinsic, Module, Op, Reach, Rewritten,
    Storage, TexelOp, TextureOp, Ty, rewrite,
};

/// The decoration that a slot has in SPIR-V and WGSL.
pub(crate) fn declared_coherence(options: &Options, bindings: &Bindings, slot: &Slot) -> Coherence {
    let is_storage_buffer = matches!(slot.kind, BindingKind::Storage { .. });
    if !is_storage_buffer || is_emulated(options, Capability::CoherentMemory) {
        return Coherence::Ordinary;
    }
    bindings.leaves[slot.leaf].decorations.coherence
}

/// The globals whose loads and stores must be atomic.
pub(super) fn accessed_atomically(
    session: &Session,
    module: &Module,
    bindings: &Bindings,
) -> Set<GlobalId> {
    let atomic = module.globals.iter().filter(|(_, global)| match global.storage {
        // Group memory is coherent by itself.
        Storage::Workgroup => {
            global.decorations.coherence.max(module.coherence_inside(global.ty))
                == Coherence::Volatile
        }
        Storage::Bound(slot, _) => {
            let slot = &bindings.slots[slot];
            is_emulated(&session.options, Capability::CoherentMemory)
                && matches!(slot.kind, BindingKind::Storage { writable: true, .. })
                && bindings.leaves[slot.leaf].decorations.coherence != Coherence::Ordinary
        }
        _ => false,
    });
    atomic.map(|(id, _)| id).collect()
}

/// The globals hold words. An access becomes a read-modify-write, since naga writes an atomic load
/// or store as a plain one in HLSL.
pub(super) fn make_accesses_atomic(module: &mut Module, globals: &Set<GlobalId>) {
    if globals.is_empty() {
        return;
    }
    for id in module.functions.handles() {
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value);
            let (Op::Load | Op::Store, &[address, ..]) = (&inst.op, &inst.args[..]) else {
                return Rewritten::Keep;
            };
            let root = builder.inst(builder.function.base_of(address));
            if !matches!(root.op, Op::Global(global, _) if globals.contains(&global)) {
                return Rewritten::Keep;
            }
            let (operation, operand) = match inst.args.get(1) {
                Some(&stored) => (AtomicOp::Exchange, stored),
                None => (AtomicOp::Or, builder.uint(0)),
            };
            Rewritten::Replace(builder.intrinsic(operation, &[address, operand], Ty::UINT))
        });
    }
}

/// A texture has neither the decorations nor atomics that give a value. That matters only to an
/// entry point that both writes and reads it.
pub(crate) fn refuse_coherent_textures(
    session: &mut Session,
    module: &Module,
    bindings: &Bindings,
    reaches: &[Reach],
) {
    let is_coherent =
        |leaf: usize| bindings.leaves[leaf].decorations.coherence != Coherence::Ordinary;
    if !(0..bindings.leaves.len()).any(is_coherent) {
        return;
    }
    for reach in reaches {
        let (mut reads, mut writes) = (Vec::new(), Map::default());
        for &id in &reach.functions {
            let function = &module.functions[id];
            function.walk(Function::BODY, &mut |_, inst| {
                let Op::Intrinsic(Intrinsic::Texture(access)) = inst.op else { return };
                let leaf = || bindings.slot_at(module, function, inst.args[0]).leaf;
                match access {
                    TextureOp::Texel(TexelOp::Load) => reads.push((leaf(), inst.span)),
                    TextureOp::Texel(TexelOp::Store) | TextureOp::Atomic(_) => {
                        writes.entry(leaf()).or_insert(inst.span);
                    }
                    TextureOp::Sample(_) | TextureOp::Query(_) | TextureOp::Extended(_) => {}
                }
            });
        }
        for (leaf, read) in reads {
            if !is_coherent(leaf) {
                continue;
            }
            let Some(write) = writes.remove(&leaf) else { continue };
            let name = &session.names[bindings.leaves[leaf].name];
            let message = format!(
                "wgpu cannot keep a texture coherent, so this may not see what other groups \
                 write to `{name}`"
            );
            if let Some(report) = session.report_once(Code::Unsupported, read, message) {
                report.related(write, "written here");
                report.note("use a `globallycoherent` buffer, or read it in a later dispatch");
            }
        }
    }
}
