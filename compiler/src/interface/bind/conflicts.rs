//! Bindings that one entry point cannot use together.

use super::{Bindings, Site, Slot};
use crate::base::Map;
use crate::base::diagnostic::Code;
use crate::base::reflect::{BindingKind, Count};
use crate::base::session::Session;
use crate::ir::{Module, Reach};

pub(crate) fn check_conflicts(
    session: &mut Session,
    module: &Module,
    bindings: &Bindings,
    reaches: &[Reach],
) {
    assert_eq!(reaches.len(), module.entry_points.len(), "each entry point has its reach");
    let is_for_vulkan = session.options.is_for_vulkan();
    for (entry, reach) in module.entry_points.iter().zip(reaches) {
        let slots: Vec<_> = reach.slots(module).map(|id| &bindings.slots[id]).collect();
        let mut report = |first: &Slot, second: &Slot, problem: &str| {
            let [first, second] = [first, second].map(|slot| module.globals[slot.global].symbol);
            let names = &session.names;
            let message = format!(
                "`{}` uses both `{}` and `{}`, {problem}",
                &names[entry.name], &names[first.name], &names[second.name]
            );
            session
                .report(Code::BindingConflict, second.span, message)
                .related(first.span, "the other is declared here");
        };
        let mut taken: Map<Site, &Slot> = Map::default();
        for &slot in &slots {
            match (slot.site, taken.insert(slot.site, slot)) {
                // In Vulkan, they are views of one descriptor.
                (Site::Binding { .. }, _) if is_for_vulkan => {}
                (Site::ShaderRecord, Some(other)) => {
                    report(other, slot, "but a shader has only one record")
                }
                (Site::Binding { set, binding }, Some(other)) => {
                    report(other, slot, &format!("which share binding {binding} of set {set}"));
                }
                (Site::PushConstant, Some(other)) => {
                    report(other, slot, "but a pipeline has only one push constant");
                }
                _ => {}
            }
        }
        for array in slots.iter().filter(|slot| slot.count != Count::One && !is_for_vulkan) {
            let is_neighbour = |slot: &&&Slot| {
                matches!(slot.kind, BindingKind::Uniform { .. })
                    && slot.site.set() == array.site.set()
            };
            if let Some(uniform) = slots.iter().find(is_neighbour) {
                let problem = "but wgpu allows no uniform buffer in the set of an array of \
                               resources; give the array a block of its own";
                report(uniform, array, problem);
            }
        }
    }
}
