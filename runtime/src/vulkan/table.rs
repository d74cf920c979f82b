//! What an entry point needs from its host, and what it exchanges with other stages.

use std::ffi::CStr;

use inslang_types::{DescriptorType, Primitives, Stage, Stages, VulkanFeature};

use crate::table::{Constant, VertexBuffer};

/// One entry point: the `ENTRY_POINT` of its generated module.
///
/// The macro makes the tables. A later release may add fields, so read them by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The entry point's name in the shader.
    pub name: &'static str,
    /// The entry point's stage.
    pub stage: Stage,
    /// A SPIR-V module that holds just this entry point.
    pub spirv: &'static [u32],
    /// The entry point's name within [`spirv`](Self::spirv).
    pub spirv_name: &'static CStr,
    /// The bindings that it uses, with every member of the parameter blocks and heaps that it uses.
    pub bindings: &'static [Binding],
    /// The bytes of its push constants, which start at offset zero. Zero if it has none.
    pub push_constant_size: u32,
    /// The bytes of its shader record, which follow the group's handle. Zero if it has none.
    pub shader_record_size: u32,
    /// The buffers of a vertex shader, in the order of their binding numbers.
    pub vertex_buffers: &'static [VertexBuffer],
    /// The specialization constants that it uses.
    pub constants: &'static [Constant],
    /// What it needs of the device. [`extensions`](Self::extensions) follow from these.
    pub features: &'static [VulkanFeature],
    /// What it takes from the stage before it, or from vertex buffers.
    pub inputs: &'static [Varying],
    /// What it gives to the stage after it, or to render targets.
    pub outputs: &'static [Varying],
    /// Its payloads, callable data and hit attributes.
    pub exchanges: &'static [Exchange],
    /// What a hull, domain or geometry shader declares of its patches or primitives.
    pub primitives: Primitives,
}

impl EntryPoint {
    /// An entry point that needs nothing. Its fields are then set one by one.
    pub const fn new(
        name: &'static str,
        stage: Stage,
        spirv: &'static [u32],
        spirv_name: &'static CStr,
    ) -> Self {
        Self {
            name,
            stage,
            spirv,
            spirv_name,
            bindings: &[],
            push_constant_size: 0,
            shader_record_size: 0,
            vertex_buffers: &[],
            constants: &[],
            features: &[],
            inputs: &[],
            outputs: &[],
            exchanges: &[],
            primitives: Primitives::NONE,
        }
    }

    /// The device extensions that the entry point needs, each once.
    pub fn extensions(&self) -> Vec<&'static CStr> {
        extensions_of(self.features)
    }
}

pub(super) fn extensions_of(features: &[VulkanFeature]) -> Vec<&'static CStr> {
    sorted_set(features.iter().flat_map(|feature| feature.extensions()).copied())
}

pub(super) fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(items))
}

/// A resource, or an array of them, in a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The name in the shader, with dots for the fields that lead to it.
    pub name: &'static str,
    /// The descriptor set.
    pub set: u32,
    /// The binding's number within the set.
    pub binding: u32,
    /// The type of its descriptors.
    pub descriptor: DescriptorType,
    /// How many descriptors it has, or `None` if the host chooses.
    pub count: Option<u32>,
    /// The stages of the module that use it.
    pub stages: Stages,
    /// Whether handles index it. Heaps of several types may have one number, and then need mutable
    /// descriptors.
    pub is_heap: bool,
}

impl Binding {
    /// A binding that is no heap.
    pub const fn new(
        name: &'static str,
        [set, binding]: [u32; 2],
        descriptor: DescriptorType,
        count: Option<u32>,
        stages: Stages,
    ) -> Self {
        Self { name, set, binding, descriptor, count, stages, is_heap: false }
    }

    /// Sets [`is_heap`](Self::is_heap).
    pub const fn as_heap(self) -> Self {
        Self { is_heap: true, ..self }
    }

    /// Whether a combined image sampler can stand here, as it does where a texture and a sampler
    /// have one number.
    pub(super) const fn takes_combined_sampler(&self) -> bool {
        use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
        matches!(self.descriptor, CombinedImageSampler | SampledImage | Sampler)
    }
}

/// A scalar or a vector that passes between stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The name of the parameter or field.
    pub name: &'static str,
    /// Its semantic in capitals and with its index, such as `COLOR0`, or an empty string.
    pub semantic: &'static str,
    /// Its location.
    pub location: u32,
    /// The type of its components, as Slang names it.
    pub scalar: &'static str,
    /// How many components it has.
    pub components: u32,
    /// Whether it is given once for a patch or a primitive, and not for each vertex.
    pub is_shared: bool,
}

impl Varying {
    /// A varying with all its fields.
    pub const fn new(
        name: &'static str,
        semantic: &'static str,
        location: u32,
        scalar: &'static str,
        components: u32,
        is_shared: bool,
    ) -> Self {
        Self { name, semantic, location, scalar, components, is_shared }
    }
}

/// A whole value that one stage gives and another takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// The stages between which it passes.
    pub route: Route,
    /// Whether this entry point takes the value, rather than gives it.
    pub is_taken: bool,
    /// The value's type, as Slang names it.
    pub type_name: &'static str,
    /// What the type is made of, such as `3 float, 1 uint`. Both sides must have the same.
    pub contents: &'static str,
}

impl Exchange {
    /// An exchange with all its fields.
    pub const fn new(
        route: Route,
        is_taken: bool,
        type_name: &'static str,
        contents: &'static str,
    ) -> Self {
        Self { route, is_taken, type_name, contents }
    }
}

/// The ways that an [`Exchange`] can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// From `TraceRay` to a hit or miss shader.
    RayPayload,
    /// From `CallShader` to a callable shader.
    CallableData,
    /// From `ReportHit`, or a triangle, to a hit shader.
    HitAttributes,
    /// From `DispatchMesh` to a mesh shader.
    TaskPayload,
}
