//! What a shader needs from its host, as plain constants.
//!
//! The runtime builds its pipelines from these tables. They do not depend on wgpu, so they also
//! serve a program that uses ash or vulkano; the `vulkan` methods give Vulkan's numbers.
//!
//! The macro makes the tables. A later release may add fields, so read them by name.

mod entry_point;
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub(crate) mod to_wgpu;

use std::any::{Any, TypeId};

use bytemuck::Pod;
pub use entry_point::{BlockUse, EntryPoint, Permutation, Stage, Workgroup};
pub use inslang_types::{
    Access, BindingKind, Channel, Dimension, Feature, PaddingConstant, SampleType, SamplerKind,
    Stages, StorageFormat, Topology, VertexFormat, WaveSize, WaveSizes,
};
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub use to_wgpu::ToWgpu;

/// A resource that a shader reaches through a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The name in the shader, with dots for the fields that lead to it.
    pub name: &'static str,
    /// The descriptor set, which wgpu calls a bind group.
    pub set: u32,
    /// The binding's number within the set.
    pub binding: u32,
    /// The kind of resource that the host must bind.
    pub kind: BindingKind,
    /// The length, if this is an array of resources.
    pub count: Option<u32>,
    /// The stages that can use the binding.
    pub visibility: Stages,
    /// Whether this is the uniform buffer in which the compiler has gathered global `uniform`s, or
    /// an entry point's `uniform` parameters. `Bindings` has those as plain values.
    pub holds_values: bool,
}

impl Binding {
    /// A binding of a single resource.
    pub const fn new(
        name: &'static str,
        set: u32,
        binding: u32,
        kind: BindingKind,
        visibility: Stages,
    ) -> Self {
        Self { name, set, binding, kind, count: None, visibility, holds_values: false }
    }

    /// Sets [`holds_values`](Self::holds_values).
    pub const fn for_values(self) -> Self {
        Self { holds_values: true, ..self }
    }

    /// Sets the [`visibility`](Self::visibility).
    pub const fn visible_to(self, stages: Stages) -> Self {
        Self { visibility: stages, ..self }
    }

    /// Makes the binding an array of this length.
    pub const fn with_count(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }
}

/// A range of push constants, which starts at offset zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushConstants {
    /// The name in the shader.
    pub name: &'static str,
    /// The size in bytes, a multiple of four.
    pub size: u32,
}

impl PushConstants {
    /// A range of `size` bytes.
    pub const fn new(name: &'static str, size: u32) -> Self {
        Self { name, size }
    }
}

/// A specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constant {
    /// The name in the shader.
    pub name: &'static str,
    /// The constant's `SpecId`.
    pub id: u32,
}

impl Constant {
    /// The constant with this name and `SpecId`.
    pub const fn new(name: &'static str, id: u32) -> Self {
        Self { name, id }
    }
}

/// A field that has the user-defined attribute `A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotated<A> {
    /// The field's name in the shader.
    pub name: &'static str,
    /// The field's distance in bytes from the start of the struct.
    pub offset: usize,
    /// The attribute's arguments.
    pub attribute: A,
    /// The Rust types of the struct and of the field.
    types: Option<[TypeId; 2]>,
}

impl<A> Annotated<A> {
    /// The field with this name and offset, and its attribute.
    pub const fn new(name: &'static str, offset: usize, attribute: A) -> Self {
        Self { name, offset, attribute, types: None }
    }

    #[doc(hidden)]
    pub const fn with_types<Owner: Pod, Field: Pod>(mut self) -> Self {
        self.types = Some([TypeId::of::<Owner>(), TypeId::of::<Field>()]);
        self
    }

    /// This field of `owner`, or `None` if the field is no `T` or belongs to another struct.
    pub fn get_mut<'a, T: Pod>(&self, owner: &'a mut impl Pod) -> Option<&'a mut T> {
        if self.types != Some([Any::type_id(owner), TypeId::of::<T>()]) {
            return None;
        }
        let bytes = bytemuck::bytes_of_mut(owner).get_mut(self.offset..)?;
        bytemuck::try_from_bytes_mut(bytes.get_mut(..size_of::<T>())?).ok()
    }
}

/// A buffer of vertex inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The name of the generated struct that the buffer holds.
    pub name: &'static str,
    /// The distance in bytes from one element to the next.
    pub stride: u32,
    /// Whether the buffer advances for each instance, and not for each vertex.
    pub per_instance: bool,
    /// The inputs within an element.
    pub attributes: &'static [VertexAttribute],
}

impl VertexBuffer {
    /// A buffer that advances for each vertex.
    pub const fn new(
        name: &'static str,
        stride: u32,
        attributes: &'static [VertexAttribute],
    ) -> Self {
        Self { name, stride, per_instance: false, attributes }
    }

    /// Makes the buffer advance for each instance.
    pub const fn for_instances(self) -> Self {
        Self { per_instance: true, ..self }
    }
}

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// The input's location in the shader.
    pub location: u32,
    /// The input's distance in bytes from the start of an element.
    pub offset: u32,
    /// How the bytes are read.
    pub format: VertexFormat,
}

impl VertexAttribute {
    /// The input at this location and offset.
    pub const fn new(location: u32, offset: u32, format: VertexFormat) -> Self {
        Self { location, offset, format }
    }
}
