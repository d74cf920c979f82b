//! Finds the resources among a shader's parameters, numbers them, and infers their wgpu types.
//!
//! [`collect`] goes by declarations alone, and gives slangc's numbers. [`make_slots`] comes after
//! simplification, when the uses are known.

mod blocks;
mod collect;
mod conflicts;
mod displace;
mod heap;
mod infer;
mod number;
mod optional;
mod shift;
mod size;
mod slots;
mod texel;
mod vulkan;

pub(crate) use collect::{collect, leaf_count};
pub(crate) use conflicts::check_conflicts;
pub(crate) use heap::declare_heaps;
pub(crate) use infer::{Usage, byte_layout, default_layout};
pub(crate) use optional::check_optionals;
pub(crate) use slots::{array_of, make_slots};
pub(crate) use texel::{storage_features, texel_scalar};
pub(crate) use vulkan::descriptor_type;

use crate::base::reflect::{
    BindingKind, BlockLayouts, Count, DescriptorType, Layout, Role, Stages, StorageFormat,
};
use crate::base::source::Span;
use crate::base::{Arena, Map, Name};
use crate::interface::attributes::BindingAttributes;
use crate::ir::layout::LaidId;
use crate::ir::{
    Decorations, Function, GlobalId, Module, Op, Resource, SlotId, Storage, Ty, Value,
};

#[derive(Clone, Default)]
pub(crate) struct Bindings {
    /// In depth-first order, so that a resource inside a constant buffer lies at a fixed distance
    /// from it, whichever buffer of that type a handle names.
    pub leaves: Vec<Leaf>,
    pub blocks: Vec<Block>,
    /// By global of `Storage::Parameter`.
    pub roots: Map<GlobalId, Root>,
    pub slots: Arena<SlotId, Slot>,
    /// What importers must know about the members of blocks.
    pub block_layouts: BlockLayouts,
}

impl Bindings {
    /// The slot that an address leads into, once handles are resolved.
    pub fn slot_at(&self, module: &Module, function: &Function, address: Value) -> &Slot {
        match function.insts[function.base_of(address)].op {
            Op::Global(id, _) if let Storage::Bound(slot, _) = module.globals[id].storage => {
                &self.slots[slot]
            }
            _ => unreachable!("handles have been resolved"),
        }
    }
}

/// Where the parts of a shader parameter went.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub first_leaf: u32,
    pub data: Option<Data>,
}

/// The place of a parameter's plain data.
#[derive(Clone, Copy)]
pub(crate) struct Data {
    /// A constant buffer.
    pub leaf: u32,
    /// `None` where the parameter has the buffer to itself.
    pub field: Option<u32>,
}

/// A resource as it is declared. Inside arrays, it stands for those of all the elements.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub ty: Ty,
    pub resource: Resource,
    pub name: Name,
    pub span: Span,
    pub decorations: Decorations,
    pub attributes: BindingAttributes,
    pub path: Vec<Step>,
    pub role: Role,
    /// Whether it stands in for a texel buffer.
    pub holds_texels: bool,
    pub descriptor: DescriptorType,
    /// Whether the threads of a wave may pick different elements. Only the Vulkan profile finds out.
    pub is_non_uniform: bool,
    pub count: Count,
    pub site: Site,
    pub block: Option<usize>,
    /// For a member of a block, once it has slots.
    pub block_visibility: Option<Stages>,
    pub entry_point: Option<usize>,
    /// One, or one for each element of an array that is split.
    pub slots: Vec<SlotId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Name(Name),
    /// Into an array of this length.
    Index(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    Binding {
        set: u32,
        binding: u32,
    },
    /// Slangc has no number for it, so it gets one above all others in the set.
    Extra {
        set: u32,
    },
    PushConstant,
    ShaderRecord,
    /// It holds nothing.
    Nowhere,
}

#[derive(Clone)]
pub(crate) struct Block {
    pub leaf: usize,
    pub set: u32,
}

/// What the host binds in one place.
#[derive(Clone)]
pub(crate) struct Slot {
    pub leaf: usize,
    /// Which element of a split array it is.
    pub element: Option<u32>,
    /// Never [`Site::Extra`].
    pub site: Site,
    pub count: Count,
    pub kind: BindingKind,
    /// What a buffer holds. For a structured or byte-address buffer, that is a runtime-sized array.
    pub contents: Option<LaidId>,
    pub global: GlobalId,
    pub descriptor: DescriptorType,
    pub format: ImageFormatChoice,
    /// That of the contents.
    pub layout: Option<Layout>,
    /// Whether descriptors of other types lie in the same binding of a heap.
    pub is_mutable: bool,
}

/// The format that the type of a storage image or a texel buffer states in the Vulkan profile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImageFormatChoice {
    Unknown,
    Known(StorageFormat),
    /// One integer of 64 bits.
    Wide,
}
