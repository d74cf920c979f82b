//! What a shader needs from its host, as plain constants.
//!
//! The runtime builds its pipelines from these tables. They do not depend on wgpu, so they also
//! serve a program that uses ash or vulkano; the `vulkan` methods give Vulkan's numbers.
//!
//! Only the macro makes tables. A later release may add fields, so read them by name.

mod feature;
mod format;

pub use feature::Feature;
pub use format::{StorageFormat, VertexFormat};

/// One entry point: the `ENTRY_POINT` of its generated module.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EntryPoint {
    /// The name in the shader.
    pub name: &'static str,
    /// A SPIR-V module that holds just this entry point; empty if it carries only WGSL.
    pub spirv: &'static [u32],
    /// If it needs [`Feature::ShaderFloat32Atomics`]: the same module with compare-and-swap loops,
    /// for a device that lacks them.
    pub spirv_without_float_atomics: Option<&'static [u32]>,
    /// If it needs [`Feature::CoherentMemory`]: the same module with atomic accesses. That needs
    /// neither this feature, [`Feature::VolatileMemory`] nor [`Feature::ShaderFloat32Atomics`].
    pub spirv_without_coherence: Option<&'static [u32]>,
    /// The entry point's name within [`spirv`](Self::spirv).
    pub spirv_name: &'static str,
    /// The same in WGSL, or nothing. Where there is any, the runtime loads it and not the SPIR-V.
    pub wgsl: &'static str,
    /// The entry point's name within [`wgsl`](Self::wgsl).
    pub wgsl_name: &'static str,
    /// The same for the interpreter. Empty without the `cpu` feature, or if it needs a GPU.
    pub bytecode: &'static [u8],
    /// The stage, with what only that stage has.
    pub stage: Stage,
    /// The bindings that it uses, and every member of the parameter blocks that it uses.
    pub bindings: &'static [Binding],
    /// The push constants that it uses.
    pub push_constants: Option<PushConstants>,
    /// The specialization constants that it uses.
    pub constants: &'static [Constant],
    /// The constants that make the lengths of its buffers exact.
    pub padding_constants: &'static [PaddingConstant],
    /// Its `[WaveSize]`, if it has one and uses waves.
    pub wave_sizes: Option<WaveSizes>,
    /// The optional device features that it needs.
    pub features: &'static [Feature],
    #[cfg(feature = "compiler")]
    #[doc(hidden)]
    pub recipe: &'static crate::recompile::Recipe,
}

/// The stage of an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// A compute shader.
    Compute(Workgroup),
    /// A vertex shader, with its buffers in the order of their slots.
    Vertex(&'static [VertexBuffer]),
    /// A fragment shader.
    Fragment,
    /// A task shader.
    Task {
        /// Its workgroup.
        workgroup: Workgroup,
        /// The bytes that it gives to the mesh shader.
        payload_size: u32,
    },
    /// A mesh shader.
    Mesh {
        /// Its workgroup.
        workgroup: Workgroup,
        /// The most vertices that one group gives.
        vertices: u32,
        /// The most primitives that one group gives.
        primitives: u32,
        /// What those are.
        topology: Topology,
    },
}

/// The primitives of a mesh shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Each has one vertex.
    Points,
    /// Each has two.
    Lines,
    /// Each has three.
    Triangles,
}

impl Stage {
    /// The set that holds just this stage.
    pub const fn mask(self) -> Stages {
        match self {
            Self::Compute(_) => Stages::COMPUTE,
            Self::Vertex(_) => Stages::VERTEX,
            Self::Fragment => Stages::FRAGMENT,
            Self::Task { .. } => Stages::TASK,
            Self::Mesh { .. } => Stages::MESH,
        }
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stages(u32);

impl Stages {
    /// No stage.
    pub const NONE: Self = Self(0);
    /// The vertex stage.
    pub const VERTEX: Self = Self(0x01);
    /// The fragment stage.
    pub const FRAGMENT: Self = Self(0x10);
    /// The compute stage.
    pub const COMPUTE: Self = Self(0x20);
    /// The task stage.
    pub const TASK: Self = Self(0x40);
    /// The mesh stage.
    pub const MESH: Self = Self(0x80);

    /// The stages that are in either set.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every stage of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set as `VkShaderStageFlags`.
    pub const fn vulkan(self) -> u32 {
        self.0
    }
}

/// The workgroup of a compute, task or mesh shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workgroup {
    /// Threads along each axis, where every specialization constant has its default.
    pub size: [u32; 3],
    /// For each axis, the id of the specialization constant that sets its size. The SPIR-V holds
    /// the default as a literal `LocalSize`, which the host must patch.
    pub size_constants: [Option<u32>; 3],
    /// Bytes of `groupshared` memory.
    pub memory: u32,
    /// For each axis, the id of a `uint` specialization constant that the shader adds to its group
    /// id, so that a dispatch can be split. It is zero by default. `None` if the shader never asks
    /// which group it is in.
    pub base_constants: Option<[u32; 3]>,
    /// Whether the shader asks how many groups there are, so that a dispatch cannot be split.
    pub reads_count: bool,
}

/// A resource that a shader reaches through a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The name in the shader, with dots for the fields that lead to it.
    pub name: &'static str,
    /// The descriptor set, or bind group.
    pub set: u32,
    /// The number within the set.
    pub binding: u32,
    /// What is bound.
    pub kind: BindingKind,
    /// The length, if this is an array of resources.
    pub count: Option<u32>,
    /// The stages that can use it.
    pub visibility: Stages,
}

/// What a [`Binding`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform {
        /// The least size in bytes.
        size: u64,
    },
    /// A storage buffer.
    Storage {
        /// The least size in bytes, counting one element of an array with no fixed length.
        min_size: u64,
        /// Whether the shader may write it.
        writable: bool,
    },
    /// A texture to sample or load from.
    Texture {
        /// Its shape.
        dimension: Dimension,
        /// What reading it gives.
        sample_type: SampleType,
        /// Whether it has several samples for each texel.
        multisampled: bool,
    },
    /// A storage texture.
    StorageTexture {
        /// Its shape.
        dimension: Dimension,
        /// Its format, exactly.
        format: StorageFormat,
        /// What the shader does with it.
        access: Access,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// An acceleration structure, for ray queries.
    AccelerationStructure,
}

impl BindingKind {
    /// The kind as a `VkDescriptorType`.
    pub const fn vulkan(self) -> i32 {
        match self {
            Self::Sampler(_) => 0,
            Self::Texture { .. } => 2,
            Self::StorageTexture { .. } => 3,
            Self::Uniform { .. } => 6,
            Self::Storage { .. } => 7,
            Self::AccelerationStructure => 1_000_150_000,
        }
    }

    /// Whether the shader may write the resource.
    pub const fn is_writable(self) -> bool {
        matches!(
            self,
            Self::Storage { writable: true, .. }
                | Self::StorageTexture {
                    access: Access::Write | Access::ReadWrite | Access::Atomic,
                    ..
                }
        )
    }
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dimension {
    /// A row of texels.
    D1,
    /// An image.
    D2,
    /// Layers of images.
    D2Array,
    /// Six square faces.
    Cube,
    /// Layers of cubes.
    CubeArray,
    /// A volume.
    D3,
}

/// What reading a texture gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleType {
    /// Floating-point values.
    Float {
        /// Whether the format must allow filtering.
        filterable: bool,
    },
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
    /// Depths.
    Depth,
}

/// What a shader does with a storage texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// It only loads.
    Read,
    /// It only stores.
    Write,
    /// It loads and stores.
    ReadWrite,
    /// It also changes texels atomically.
    Atomic,
}

/// What a sampler may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SamplerKind {
    /// It may blend texels.
    Filtering,
    /// It must pick the nearest texel.
    NonFiltering,
    /// It compares depths.
    Comparison,
}

/// A range of push constants, which starts at offset zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushConstants {
    /// The name in the shader.
    pub name: &'static str,
    /// The size in bytes, a multiple of four.
    pub size: u32,
}

/// A specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    /// The name in the shader.
    pub name: &'static str,
    /// The `SpecId`.
    pub id: u32,
}

/// A `uint` specialization constant, 0 by default, for the bytes at the end of a bound buffer that
/// only fill its last word. A shader has one where it asks for the length of an array whose elements
/// are smaller than a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaddingConstant {
    /// The buffer's descriptor set.
    pub set: u32,
    /// The buffer's number within the set.
    pub binding: u32,
    /// The constant's `SpecId`.
    pub id: u32,
}

/// The numbers of lanes in a wave at which a shader is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSizes {
    /// The least.
    pub min: u32,
    /// The greatest.
    pub max: u32,
    /// The one to ask for where there is a choice, if the shader names one.
    pub preferred: Option<u32>,
}

/// A field that has the user-defined attribute `A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annotated<A> {
    /// The field's name in the shader.
    pub name: &'static str,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// The attribute's arguments.
    pub attribute: A,
}

/// A buffer of vertex inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexBuffer {
    /// The name of the generated struct that it holds.
    pub name: &'static str,
    /// Bytes from one element to the next.
    pub stride: u32,
    /// Whether it advances for each instance, and not for each vertex.
    pub per_instance: bool,
    /// The inputs within an element.
    pub attributes: &'static [VertexAttribute],
}

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    /// The shader's location.
    pub location: u32,
    /// Bytes from the start of the element.
    pub offset: u32,
    /// How the bytes are read.
    pub format: VertexFormat,
}
