//! Bindings, parameter blocks and push constants.

pub use inslang_types::{
    Access, BindingKind, Channel, Dimension, SampleType, SamplerKind, Stages, StorageFormat,
};

use super::{Declaration, Type};

/// A buffer, texture or sampler that the host binds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The innermost variable or field of [`path`](Self::path).
    pub declaration: Declaration,
    /// The variable, then fields and, in arrays of buffers, indices: `["material", "albedo"]`.
    /// Empty for [`Role::LooseUniforms`] and [`Role::EntryUniforms`].
    pub path: Vec<String>,
    /// Why it exists.
    pub role: Role,
    /// The descriptor set, which is wgpu's group.
    pub set: u32,
    /// The number in that set.
    pub binding: u32,
    /// Whether it is an array of textures or samplers.
    pub count: Count,
    /// Its type, inferred from its uses in the whole module.
    pub kind: BindingKind,
    /// What a uniform or storage buffer holds. Other kinds have `None`.
    pub contents: Option<Contents>,
    /// The stages of the entry points that use it.
    pub visibility: Stages,
    /// The innermost block that holds it: an index into [`Module::blocks`](super::Module::blocks).
    pub block: Option<usize>,
    /// The entry point whose parameter it is: an index into
    /// [`Module::entry_points`](super::Module::entry_points).
    pub entry_point: Option<usize>,
}

/// Why a [`Binding`] exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The user declared it. The plain data of a `ParameterBlock` has the block's path.
    Declared,
    /// It holds the module's global uniforms, as the fields of a struct named `Globals`.
    LooseUniforms,
    /// It holds an entry point's `uniform` parameters, as the fields of a struct named `Uniforms`.
    EntryUniforms,
    /// The counter of an append or consume buffer: the buffer's path, then `counter`.
    Counter,
    /// The sampler of a combined texture and sampler: the texture's path, then `sampler`.
    CombinedSampler,
}

/// How many resources one binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Fixed(u32),
    /// An array whose length the host chooses.
    Unbounded,
}

/// What a buffer holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// Any number of elements: a structured buffer.
    Elements {
        /// The type of each.
        element: Type,
        /// Bytes from one to the next.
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
    /// The variable or field.
    pub declaration: Declaration,
    /// As in [`Binding::path`].
    pub path: Vec<String>,
    /// The name of `T`.
    pub type_name: String,
    /// Its set.
    pub set: u32,
    /// All its members, used or not, but not those of blocks inside it: indices into
    /// [`Module::bindings`](super::Module::bindings).
    pub bindings: Vec<usize>,
}

/// A push constant, which wgpu calls immediate data. It starts at offset 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PushConstant {
    /// The variable.
    pub declaration: Declaration,
    /// [`Role::Declared`], or [`Role::EntryUniforms`].
    pub role: Role,
    /// What it holds.
    pub ty: Type,
    /// The stages of the entry points that use it.
    pub visibility: Stages,
}
