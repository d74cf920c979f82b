//! Where a pipeline has the context's [log](crate::gpu::log), which is in no table.

use std::collections::BTreeMap;

use inslang_vm::format::log::SLOT;
use wgpu::Features;

use super::sets::BlockSets;
use crate::gpu::Context;
use crate::gpu::code::Code;
use crate::gpu::relocate::{Location, Move, Origin};
use crate::table::{Binding, BindingKind, Stage, Stages, ToWgpu};

#[derive(Clone, Copy)]
pub(super) struct LogPlace {
    pub location: Location,
    /// The stages that write to it.
    pub stages: Stages,
}

impl LogPlace {
    /// A place beside the bindings of these sets, if any stage wants the log and can have it.
    pub fn choose(
        ctx: &Context,
        stages: &[&Code],
        blocks: &BlockSets,
        sets: &BTreeMap<u32, Vec<Binding>>,
    ) -> Option<Self> {
        // A block's group is made before any pipeline, so it cannot take one more binding.
        let is_open = |set: &u32| !blocks.holds(*set);
        let used = sets.keys().copied().find(is_open);
        let set = used.or((0..ctx.limits().max_bind_groups).find(is_open));
        let mut writers = Stages::default();
        for code in stages.iter().filter(|code| code.logging.is_some()) {
            match obstacle(ctx, code, set, sets) {
                Some(reason) => ctx.silenced().warn_once(code.table, reason),
                None => writers = writers.union(code.stage.mask()),
            }
        }
        if writers.is_empty() {
            return None;
        }
        let taken = sets.get(&set?).into_iter().flatten().map(|binding| binding.binding);
        let binding = (0..).find(|&free| taken.clone().all(|number| number != free))?;
        Some(Self { location: Location { set: set?, binding }, stages: writers })
    }

    pub fn binding(self) -> Binding {
        let Location { set, binding } = self.location;
        let kind = BindingKind::Storage { min_size: 4, writable: true };
        Binding::new("the log", set, binding, kind, self.stages)
    }

    pub fn relocation(self) -> Move {
        let from = Origin::Binding(Location { set: SLOT.set, binding: SLOT.binding });
        Move { from, to: self.location }
    }
}

/// Why a stage cannot write to a log in this set.
fn obstacle(
    ctx: &Context,
    code: &Code,
    set: Option<u32>,
    sets: &BTreeMap<u32, Vec<Binding>>,
) -> Option<&'static str> {
    let is_counted = |binding: &&Binding| {
        matches!(binding.kind, BindingKind::Storage { .. })
            && binding.visibility.contains(code.stage.mask())
    };
    let buffers = sets.values().flatten().filter(is_counted).count();
    let can_write = match code.stage {
        Stage::Compute(_) | Stage::Fragment => true,
        Stage::Vertex(_) => ctx.features().contains(Features::VERTEX_WRITABLE_STORAGE),
        _ => false,
    };
    let logging = code.logging.as_ref()?;
    let has_features =
        logging.features.iter().all(|feature| ctx.features().contains(feature.to_wgpu()));
    if !has_features {
        Some("their arguments need a feature that the device lacks")
    } else if logging.wgsl.is_empty() != code.wgsl.is_empty() {
        Some("their arguments need WGSL; add `#[target(wgsl)]`")
    } else if !can_write {
        Some("its stage cannot write to a buffer on this device")
    } else if buffers >= ctx.limits().max_storage_buffers_per_shader_stage as usize {
        Some("it has all the storage buffers that the device allows")
    } else if set.is_none() {
        Some("parameter blocks take all of the device's bind groups")
    } else {
        None
    }
}
