//! Pointers and descriptor handles. Each is a struct of the library around its bits, so only the
//! operations here know what it leads to.

use super::{
    Function, GlobalId, Inst, LayoutRule, MatrixOrder, Module, Struct, StructId, StructTag, Term,
    Terms, Ty,
};
use crate::base::options::{BufferLayout, Options};
use crate::base::reflect::Layout;

/// What the values of one instance of `Ptr` or `DescriptorHandle` lead to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indirection {
    pub owner: StructId,
    /// The type in memory, or the resource.
    pub target: Ty,
    pub layout: LayoutRule,
    /// The order of the target's matrices, if it names one.
    pub order: Option<MatrixOrder>,
}

/// The constants that a [`VulkanOp::Dereference`](super::VulkanOp::Dereference) ends with.
#[derive(Clone, Copy)]
pub(crate) struct Dereference {
    pub layout: LayoutRule,
    pub is_writable: bool,
    /// What the address is known to be a multiple of.
    pub alignment: u32,
}

impl Dereference {
    pub fn of(terms: &Terms, function: &Function, inst: &Inst) -> Self {
        use LayoutRule::{C, Default, Scalar, Std140, Std430};
        let [layout, is_writable, alignment] = [2, 3, 4].map(|index| {
            function.integer(terms, inst.args[index]).expect("the library passes constants")
        });
        Self {
            layout: [Default, Std140, Std430, Scalar, C][layout as usize],
            is_writable: is_writable != 0,
            alignment: alignment as u32,
        }
    }
}

impl LayoutRule {
    /// The layout of what a pointer with this rule leads to.
    pub fn of_pointee(self, options: &Options) -> Layout {
        self.or(if options.buffer_layout == BufferLayout::C { Layout::C } else { Layout::Scalar })
    }
}

impl Struct {
    /// Whether it holds a device address.
    pub fn is_pointer(&self) -> bool {
        matches!(self.tag, Some(StructTag::Pointer | StructTag::PointerWrapper))
    }
}

impl Module {
    /// The order of the matrices that a pointer of this type leads to.
    pub fn order_behind(&self, pointer: Ty) -> Option<MatrixOrder> {
        let Term::Struct(id, _) = self.terms[pointer] else { return None };
        self.indirections.iter().find(|indirection| indirection.owner == id)?.order
    }

    /// Whether the type is a pointer or a descriptor handle, which lies in memory as its one field does.
    pub fn is_indirect(&self, ty: Ty) -> bool {
        matches!(self.terms[ty], Term::Struct(id, _)
            if self.structs[id].is_pointer() || self.structs[id].tag == Some(StructTag::DescriptorHandle))
    }
}

/// Marks an array of descriptors that the compiler has declared, and says where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heap {
    /// All types but samplers share one binding.
    Mutable,
    /// Each type of descriptor has a binding.
    ByType,
    /// In the binding of this `__DynamicResource`.
    Over(GlobalId),
}
