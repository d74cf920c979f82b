//! Bindings, parameter blocks and push constants.

pub use inslang_types::{
    Access, BindingKind, Channel, DescriptorType, Dimension, SampleType, SamplerKind, Stages,
    StorageFormat,
};

use super::{Declaration, Type};

/// A buffer, texture or sampler that the host binds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The innermost variable or field of [`path`](Self::path).
    pub declaration: Declaration,
    /// The variable, then fields and, in arrays of buffers, indices: `["material", "albedo"]`.
    /// It is empty for [`Role::LooseUniforms`] and [`Role::EntryUniforms`].
    pub path: Vec<String>,
    /// Why the binding exists.
    pub role: Role,
    /// The descriptor set, which is wgpu's group.
    pub set: u32,
    /// The number in that set.
    pub binding: u32,
    /// Whether the binding is an array of textures or samplers.
    pub count: Count,
    /// The binding's type, inferred from its uses in the whole module.
    pub kind: BindingKind,
    /// The binding's type in Vulkan. Only the Vulkan profile has combined samplers, texel buffers and
    /// input attachments.
    pub descriptor: DescriptorType,
    /// What a uniform or storage buffer holds. Other kinds have `None`.
    pub contents: Option<Contents>,
    /// The stages of the entry points that use the binding.
    pub visibility: Stages,
    /// The innermost block that holds the binding: an index into
    /// [`Module::blocks`](super::Module::blocks).
    pub block: Option<usize>,
    /// The entry point whose parameter the binding is: an index into
    /// [`Module::entry_points`](super::Module::entry_points).
    pub entry_point: Option<usize>,
}

/// Why a [`Binding`] exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The user declared the binding. The plain data of a `ParameterBlock` has the block's path.
    Declared,
    /// The binding holds the module's global uniforms, as the fields of a struct named `Globals`.
    LooseUniforms,
    /// The binding holds an entry point's `uniform` parameters, as the fields of a struct named
    /// `Uniforms`.
    EntryUniforms,
    /// The counter of an append or consume buffer: the buffer's path, then `counter`.
    Counter,
    /// The sampler of a combined texture and sampler: the texture's path, then `sampler`.
    CombinedSampler,
    /// The descriptors of one type that handles index. Several such arrays may have one number.
    Heap,
    /// The counts and strides of an `Array2D` or the like: the path of its elements, and one more name.
    ArrayShape {
        /// 2 or 3.
        axes: u32,
    },
}

/// How many resources one binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// The binding is not an array.
    One,
    /// An array of this length.
    Fixed(u32),
    /// An array whose length the host chooses.
    Unbounded,
}

/// What a buffer holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Contents {
    /// Any number of elements: a structured buffer.
    Elements {
        /// The type of each element.
        element: Type,
        /// The distance in bytes from one element to the next.
        stride: u32,
    },
    /// One value. In a storage buffer, its last field may be a runtime-sized array.
    Whole(Type),
    /// Bytes, in multiples of four.
    Bytes,
}

impl Contents {
    /// The type of each element, or of the one value. A buffer of bytes has none.
    pub fn ty(&self) -> Option<&Type> {
        match self {
            Self::Elements { element: ty, .. } | Self::Whole(ty) => Some(ty),
            Self::Bytes => None,
        }
    }
}

/// A `ParameterBlock<T>`: a set of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The variable or field that is the block.
    pub declaration: Declaration,
    /// The variable, and then the fields that lead to the block.
    pub path: Vec<String>,
    /// The name of `T`.
    pub type_name: String,
    /// The block's set.
    pub set: u32,
    /// All the block's members, used or not, but not those of blocks inside it: indices into
    /// [`Module::bindings`](super::Module::bindings).
    pub bindings: Vec<usize>,
}

/// A push constant, which wgpu calls immediate data, or a shader record. It starts at offset 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PushConstant {
    /// The variable that is the push constant.
    pub declaration: Declaration,
    /// Why the push constant exists: [`Role::Declared`], or [`Role::EntryUniforms`].
    pub role: Role,
    /// What the push constant holds.
    pub ty: Type,
    /// The stages of the entry points that use the push constant.
    pub visibility: Stages,
}

/// What a pointer or a descriptor handle leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Referent {
    /// For a handle, the type of its descriptor.
    pub descriptor: Option<DescriptorType>,
    /// For the handle of a texture, the shape of its view.
    pub dimension: Option<Dimension>,
    /// The memory behind a pointer, or in a buffer. A `void*` has none.
    pub contents: Option<Contents>,
}
