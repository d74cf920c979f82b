//! Shifts of bindings, under which a class of register is numbered apart from the others.

use super::number::Group;
use super::{Leaf, Site};
use crate::base::RegisterClass;
use crate::base::diagnostic::Code;
use crate::base::options::BindingShift;
use crate::base::reflect::Role;
use crate::base::session::Session;
use crate::ir::{BufferKind, ExplicitBinding, Resource, TextureClass};

/// What is added to the numbers of a class in a set.
pub(super) fn shift_of(shifts: &[BindingShift], class: Option<RegisterClass>, set: u32) -> u32 {
    let of =
        |space| shifts.iter().rfind(|shift| Some(shift.class) == class && shift.space == space);
    of(Some(set)).or(of(None)).map_or(0, |found| found.shift)
}

/// Warns of each `register` that [`split_by_class`] drops.
pub(super) fn warn_of_unshifted_registers(session: &mut Session, groups: &[Group]) {
    if session.options.binding_shifts.is_empty() {
        return;
    }
    for group in groups.iter().filter(|group| group.block.is_none()) {
        if let Some(ExplicitBinding { register_class: Some(class), span, .. }) = group.explicit
            && session.options.binding_shifts.iter().all(|shift| shift.class != class)
        {
            let message = "this `register` is ignored, since only other classes have a shift";
            session
                .report(Code::NoEffect, span, message)
                .note("give its class a shift, which may be 0");
        }
    }
}

/// Gives the leaves of each shifted class a group of their own. Blocks and `[[vk::binding]]` stay whole.
pub(super) fn split_by_class(
    shifts: &[BindingShift],
    leaves: &mut [Leaf],
    groups: Vec<Group>,
) -> Vec<Group> {
    let mut split: Vec<Group> = Vec::new();
    for group in groups {
        let is_fixed = group.explicit.is_some_and(|explicit| explicit.register_class.is_none());
        if shifts.is_empty() || group.block.is_some() || is_fixed {
            split.push(group);
            continue;
        }
        let first = split.len();
        for leaf in group.leaves {
            let class = class_of(&leaves[leaf..])
                .filter(|&class| shifts.iter().any(|shift| shift.class == class));
            if !split[first..].iter().any(|part| part.class == class) {
                // As in slangc, a `register` of a class without a shift counts for nothing.
                let explicit = group.explicit.filter(|explicit| explicit.register_class == class);
                split.push(Group { explicit, class, ..Group::default() });
            }
            let part =
                split[first..].iter_mut().find(|part| part.class == class).expect("it was added");
            part.leaves.push(leaf);
            if let Site::Binding { binding, .. } = &mut leaves[leaf].site {
                *binding = part.len;
                part.len += 1;
            }
        }
    }
    split
}

/// The class of the first leaf. A combined texture and sampler has none.
fn class_of(leaves: &[Leaf]) -> Option<RegisterClass> {
    if leaves.iter().take(2).any(|leaf| leaf.role == Role::CombinedSampler) {
        return None;
    }
    Some(match leaves[0].resource {
        Resource::Buffer { kind: BufferKind::Constant, .. } => RegisterClass::ConstantBuffer,
        Resource::Buffer { kind, .. } if kind.is_writable() => RegisterClass::Writable,
        Resource::Texture { class: TextureClass::ReadWrite | TextureClass::WriteOnly, .. } => {
            RegisterClass::Writable
        }
        Resource::Sampler { .. } => RegisterClass::Sampler,
        _ => RegisterClass::ReadOnly,
    })
}
