//! Entry points.

pub use inslang_types::{
    Domain, Feature, PaddingConstant, Primitives, VulkanFeature, WaveSize, WaveSizes,
};

use super::Declaration;
use crate::base::{Scalar, Stage, Topology};

/// A compiled entry point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The entry point's name, doc comment and attributes.
    pub declaration: Declaration,
    /// For an instance that is made for a listed type: which, and of what.
    pub listed: Option<ListedInstance>,
    /// The entry point's stage.
    pub stage: Stage,
    /// A SPIR-V module that holds the entry point alone.
    pub spirv: Vec<u32>,
    /// If the entry point needs [`Feature::ShaderFloat32Atomics`], this is a module with
    /// compare-and-swap loops instead. Otherwise it is empty.
    pub spirv_without_float_atomics: Vec<u32>,
    /// If the entry point needs [`Feature::CoherentMemory`], this is a module with atomic accesses
    /// instead. Otherwise it is empty. That module needs neither this feature,
    /// [`Feature::VolatileMemory`] nor float atomics.
    pub spirv_without_coherence: Vec<u32>,
    /// The code in which `assert` and `printf` work, if it is asked for and the entry point calls any.
    pub logging: Option<LoggingCode>,
    /// The entry point's name within [`spirv`](Self::spirv).
    pub spirv_name: String,
    /// A WGSL module that holds the entry point alone, or an empty string.
    pub wgsl: String,
    /// The entry point's name within [`wgsl`](Self::wgsl), which differs from its own where WGSL
    /// reserves that.
    pub wgsl_name: String,
    /// A bytecode file that holds the entry point alone. It is empty unless bytecode was asked for
    /// and this is a compute shader that the interpreter can run.
    pub bytecode: Vec<u8>,
    /// Whether wgpu takes the entry point only as WGSL, since naga's SPIR-V reader lacks something
    /// that it does. It then has [`wgsl`](Self::wgsl) even where only SPIR-V is asked for.
    pub needs_wgsl: bool,
    /// The bindings that the entry point uses: ascending indices into
    /// [`Module::bindings`](super::Module::bindings).
    pub bindings: Vec<usize>,
    /// The push constant that the entry point uses: an index into
    /// [`Module::push_constants`](super::Module::push_constants).
    pub push_constant: Option<usize>,
    /// The shader record that the entry point uses: an index into
    /// [`Module::shader_records`](super::Module::shader_records).
    pub shader_record: Option<usize>,
    /// What the entry point exchanges with the other stages of a ray-tracing pipeline.
    pub ray_data: Vec<RayData>,
    /// The specialization constants that the code reads, which are the only ones that wgpu accepts
    /// for it: indices into
    /// [`Module::specialization_constants`](super::Module::specialization_constants).
    pub specialization_constants: Vec<usize>,
    /// The constants that make the lengths of the entry point's buffers exact.
    pub padding_constants: Vec<PaddingConstant>,
    /// The entry point's `[WaveSize]`, if it has one and uses waves. The host must see to it.
    pub wave_sizes: Option<WaveSizes>,
    /// What the entry point needs of the device.
    pub features: Vec<Feature>,
    /// What it needs under the Vulkan profile, where [`features`](Self::features) is empty.
    pub vulkan_features: Vec<VulkanFeature>,
    /// The workgroup, if the entry point is a compute, task or mesh shader.
    pub workgroup: Option<Workgroup>,
    /// What each group gives, if the entry point is a mesh shader.
    pub mesh: Option<Mesh>,
    /// What a hull, domain or geometry shader declares of its patches or primitives.
    pub primitives: Primitives,
    /// What a task shader gives to its mesh shader, or what a mesh shader takes.
    pub payload: Option<Payload>,
    /// Vertex attributes, or the varyings that a fragment shader takes. System values are left out.
    pub inputs: Vec<Varying>,
    /// The varyings that a vertex shader gives, or render targets.
    pub outputs: Vec<Varying>,
    /// Whether the entry point writes `SV_Depth`.
    pub writes_depth: bool,
}

/// What one group of a mesh shader gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mesh {
    /// The most vertices that one group gives.
    pub vertices: u32,
    /// The most primitives that one group gives.
    pub primitives: u32,
    /// Whether the primitives are points, lines or triangles.
    pub topology: Topology,
}

/// The value that passes from a task shader to a mesh shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Payload {
    /// The payload's type, as Slang names it.
    pub type_name: String,
    /// The payload's size in bytes.
    pub size: u32,
}

/// A value that passes between the stages of a ray-tracing pipeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayData {
    /// Who gives the value and who takes it.
    pub storage: RayStorage,
    /// The value's type, as Slang names it.
    pub type_name: String,
    /// The value's type under scalar layout, unless it takes no bytes.
    pub ty: Option<super::Type>,
}

/// The kinds of [`RayData`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayStorage {
    /// What `TraceRay` passes.
    Payload,
    /// What a hit or miss shader gets of that.
    IncomingPayload,
    /// What `CallShader` passes.
    Callable,
    /// What a callable shader gets of that.
    IncomingCallable,
    /// What `ReportHit` gives, and a hit shader reads.
    Attributes,
}

/// The workgroups of a compute shader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Workgroup {
    /// Threads along each axis, with specialization constants at their defaults.
    pub size: [u32; 3],
    /// For each axis, the constant that sets it, for which the host patches `LocalSize`: an index
    /// into [`Module::specialization_constants`](super::Module::specialization_constants).
    pub size_constants: [Option<usize>; 3],
    /// Bytes of `groupshared` memory, as wgpu counts them.
    pub memory: u32,
    /// The ids of three `uint` specialization constants, 0 by default, that are added to
    /// `SV_GroupID`, so that one dispatch can be split into several. `None` where the shader cannot
    /// tell its workgroups apart.
    pub base_ids: Option<[u32; 3]>,
    /// Whether the shader asks how many workgroups there are, which splitting would change.
    pub reads_count: bool,
}

/// A scalar or vector that passes between stages.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Varying {
    /// The innermost parameter or field of [`path`](Self::path).
    pub declaration: Declaration,
    /// The parameter, then fields: `["input", "normal"]`. A returned value starts with `""`.
    pub path: Vec<String>,
    /// The name of the parameter's or result's type, if that is a struct.
    pub struct_name: Option<String>,
    /// For an input of a vertex shader, the [`Declaration::scopes`] of that struct.
    pub struct_scopes: Vec<String>,
    /// For an input of a vertex shader, the varying's share of that struct's
    /// [default](super::Struct::default).
    pub default: Option<Vec<u8>>,
    /// Which piece this is of an array or a matrix, which take a location for each element or
    /// vector. The vectors of a vertex attribute are its columns, unless it is row-major.
    pub part: Option<Part>,
    /// The varying's location.
    pub location: u32,
    /// Whether `[[vk::location]]` or `SV_Target` gave the location, and not the varying's place
    /// among the others.
    pub has_explicit_location: bool,
    /// The varying's `[[vk::index]]`, for dual-source blending.
    pub blend_source: Option<u32>,
    /// The type of the varying's components.
    pub scalar: Scalar,
    /// The number of components, from one to four. A render target with more channels gets zeros,
    /// and an alpha of one.
    pub components: u32,
    /// The varying's semantic as written: `TEXCOORD3`.
    pub semantic: Option<String>,
    /// How the varying varies over a primitive.
    pub interpolation: Interpolation,
    /// Where in a pixel the varying is evaluated.
    pub sampling: Sampling,
    /// Whether a hull shader gives it once for the patch, and not for each control point.
    pub is_per_patch: bool,
}

/// One of the consecutive locations that a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The position of this location among the field's, counting from 0.
    pub index: u32,
    /// How many locations the field takes.
    pub count: u32,
}

/// An entry point with one more binding, to which its `assert`s and `printf`s write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggingCode {
    /// What takes the place of [`EntryPoint::spirv`].
    pub spirv: Vec<u32>,
    /// What takes the place of [`EntryPoint::wgsl`].
    pub wgsl: String,
    /// The patterns and source lines that the log refers to, in a form that only this release reads.
    pub messages: Vec<u8>,
    /// What it needs of the device, and the entry point does not.
    pub features: Vec<Feature>,
}

/// The instance of a generic entry point for one of [`Options::listed_types`](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedInstance {
    /// The name that the instances for all those types share.
    pub generic: String,
    /// The place of the type in the list.
    pub index: usize,
}

/// How a [`Varying`] varies over a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Perspective-correct interpolation, which is the default for floats.
    Perspective,
    /// `noperspective`
    Linear,
    /// `nointerpolation`, and every integer.
    Flat,
    /// From the `OutputPrimitives` of a mesh shader.
    PerPrimitive,
}

/// Where in a pixel a [`Varying`] is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// At the pixel's centre, which is the default.
    Center,
    /// `centroid`
    Centroid,
    /// `sample`
    Sample,
}

/// A function for the host to call: a kernel of one thread, whose only buffer holds these fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callable {
    /// The function's name, doc comment and attributes.
    pub declaration: Declaration,
    /// The parameters that take any bytes, by ascending offset.
    pub params: Vec<Parameter>,
    /// What the function returns, unless that takes no bytes.
    pub result: Option<super::Field>,
    /// The bytes of the buffer.
    pub size: u32,
    /// A bytecode file that holds just the function's kernel, under the function's name.
    pub bytecode: Vec<u8>,
}

/// A parameter of a [`Callable`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The parameter's name, place and type.
    pub field: super::Field,
    /// Whether the parameter is `out` or `inout`.
    pub is_written: bool,
}
