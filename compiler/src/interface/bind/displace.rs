//! Takes slangc's number from each leaf that wgpu could not bind there.

use super::{Bindings, Leaf, Site, Usage};
use crate::base::limits;
use crate::base::reflect::{BindingKind, Role};
use crate::base::session::Session;
use crate::base::{Map, RegisterClass, Set};
use crate::ir::layout::Layouts;
use crate::ir::{Module, Stage};

/// A pipeline has one push constant. An entry point's `uniform` parameters give way to a declared
/// one, and a fragment shader's also to those of a vertex shader. Nor can they be too large.
pub(super) fn move_entry_uniforms(
    session: &Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &mut Bindings,
    usages: &[Usage],
) {
    let pushed: Vec<_> = (bindings.leaves.iter().zip(usages).enumerate())
        .filter(|(_, (leaf, _))| leaf.site == Site::PushConstant)
        .map(|(index, (leaf, usage))| (index, leaf.role, &usage.entry_points))
        .collect();
    let block_sets: Set<_> = bindings.blocks.iter().map(|block| block.set).collect();
    let set = (0..).find(|set| !block_sets.contains(set)).unwrap_or(0);
    for &(index, _, _) in pushed.iter().filter(|&&(_, role, _)| role == Role::EntryUniforms) {
        let Some(owner) = bindings.leaves[index].entry_point else { continue };
        let laid = bindings.leaves[index].lay_out(session, module, layouts);
        let stage = |entry: usize| module.entry_points[entry].stage;
        let is_in_the_way = |role, user: usize| match (stage(owner), stage(user)) {
            (Stage::Fragment, Stage::Vertex | Stage::Mesh | Stage::Task)
            | (Stage::Mesh, Stage::Task) => true,
            (Stage::Vertex | Stage::Mesh | Stage::Task, Stage::Fragment)
            | (Stage::Task, Stage::Mesh) => role == Role::Declared,
            _ => role == Role::Declared && user == owner,
        };
        if layouts[laid].footprint.size > limits::PUSH_CONSTANT_BYTES
            || pushed
                .iter()
                .any(|(_, role, users)| users.iter().any(|&user| is_in_the_way(*role, user)))
        {
            bindings.leaves[index].site = Site::Extra { set };
        }
    }
}

fn class_of(kind: BindingKind) -> RegisterClass {
    match kind {
        BindingKind::Storage { writable: true, .. } | BindingKind::StorageTexture { .. } => {
            RegisterClass::Writable
        }
        BindingKind::Uniform { .. } => RegisterClass::ConstantBuffer,
        BindingKind::Sampler(_) => RegisterClass::Sampler,
        _ => RegisterClass::ReadOnly,
    }
}

/// `register(b0)` and `register(t0)` are separate in Direct3D, and Vulkan lets a sampler share the
/// binding of its texture. In wgpu, each needs a number of its own.
pub(super) fn separate_classes(leaves: &mut [Leaf], kinds: &[BindingKind]) {
    let is_register = |leaf: &Leaf| {
        leaf.decorations.binding.is_some_and(|binding| binding.register_class.is_some())
    };
    /// The least of the claims to a site keeps it.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct Claim {
        class: RegisterClass,
        is_register: bool,
    }
    let mut keepers: Map<Site, Claim> = Map::default();
    for (leaf, &kind) in leaves.iter().zip(kinds) {
        let claim = Claim { class: class_of(kind), is_register: is_register(leaf) };
        let keeper = keepers.entry(leaf.site).or_insert(claim);
        *keeper = claim.min(*keeper);
    }
    for (leaf, &kind) in leaves.iter_mut().zip(kinds) {
        let (class, keeper) = (class_of(kind), keepers[&leaf.site]);
        if let Site::Binding { set, .. } = leaf.site
            && class != keeper.class
            && (class == RegisterClass::Sampler || keeper.is_register || is_register(leaf))
        {
            leaf.site = Site::Extra { set };
        }
    }
}

/// The lowest set that holds nothing.
pub(super) fn spare_set(leaves: &[Leaf]) -> u32 {
    let taken: Set<_> = leaves.iter().filter_map(|leaf| leaf.site.set()).collect();
    (0..).find(|set| !taken.contains(set)).unwrap_or(0)
}
