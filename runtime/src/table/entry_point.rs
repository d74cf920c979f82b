//! The table of an entry point.

use super::{
    Binding, Constant, Feature, PaddingConstant, PushConstants, Stages, Topology, VertexBuffer,
    WaveSizes,
};
use crate::recompile::Recipe;

/// One entry point: the `ENTRY_POINT` of its generated module.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The entry point's name in the shader.
    pub name: &'static str,
    /// A SPIR-V module that holds just this entry point. It is empty if there is only WGSL.
    pub spirv: &'static [u32],
    /// For an entry point that needs [`Feature::ShaderFloat32Atomics`], a module that uses
    /// compare-and-swap loops instead, for devices that lack the feature.
    pub spirv_without_float_atomics: Option<&'static [u32]>,
    /// For an entry point that needs [`Feature::CoherentMemory`], a module that uses atomic
    /// accesses instead. That module needs neither this feature, [`Feature::VolatileMemory`] nor
    /// [`Feature::ShaderFloat32Atomics`].
    pub spirv_without_coherence: Option<&'static [u32]>,
    /// The entry point's name within [`spirv`](Self::spirv).
    pub spirv_name: &'static str,
    /// A WGSL module that holds just this entry point, or an empty string. Where there is WGSL, the
    /// runtime loads it and not the SPIR-V.
    pub wgsl: &'static str,
    /// The entry point's name within [`wgsl`](Self::wgsl).
    pub wgsl_name: &'static str,
    /// Bytecode for the interpreter. It is empty without the `cpu` feature, and for an entry point
    /// that needs a GPU.
    pub bytecode: &'static [u8],
    /// The stage, with what only that stage has.
    pub stage: Stage,
    /// The bindings that the entry point uses, and every member of the parameter blocks that it
    /// uses.
    pub bindings: &'static [Binding],
    /// The push constants that the entry point uses.
    pub push_constants: Option<PushConstants>,
    /// The specialization constants that the entry point uses.
    pub constants: &'static [Constant],
    /// The constants that make the lengths of the entry point's buffers exact.
    pub padding_constants: &'static [PaddingConstant],
    /// The sizes that `[WaveSize]` allows, if the entry point has that attribute and uses waves.
    pub wave_sizes: Option<WaveSizes>,
    /// The optional device features that the entry point needs.
    pub features: &'static [Feature],
    /// Which of its module's permutations this is, if the module has any.
    pub permutation: Option<Permutation>,
    pub(crate) logging: Option<LoggingCode>,
    /// The parameter blocks that the entry point uses.
    pub(crate) blocks: &'static [BlockUse],
    /// What it takes to compile the module again. Only the `compiler` feature gives one.
    pub(crate) recipe: Option<&'static Recipe>,
    /// The path of the entry point's own Rust module, if the entry point takes plain values.
    pub(crate) path: &'static str,
    /// The code that is known to be the compiler's. Safe code can change the fields above.
    pub(crate) vouched: Option<Modules>,
}

/// Every module of an entry point that wgpu may be given.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Modules {
    spirv: &'static [u32],
    stand_ins: [Option<&'static [u32]>; 2],
    wgsl: &'static str,
    logging: Option<LoggingCode>,
}

impl core::fmt::Debug for Modules {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Modules").finish_non_exhaustive()
    }
}

/// The version of an entry point in which `assert` and `printf` write to the runtime's log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LoggingCode {
    pub spirv: &'static [u32],
    pub wgsl: &'static str,
    pub messages: &'static [u8],
    pub features: &'static [Feature],
}

impl EntryPoint {
    /// Whether the entry point takes `uniform` parameters, global `uniform`s or push constants.
    /// Whoever makes the pipeline from this table must supply those too.
    pub const fn takes_plain_values(&self) -> bool {
        let mut index = 0;
        while index < self.bindings.len() {
            if self.bindings[index].holds_values {
                return true;
            }
            index += 1;
        }
        self.push_constants.is_some()
    }
}

impl EntryPoint {
    /// Lets the runtime believe the marks of finite loops in the code that the table has now.
    ///
    /// # Safety
    ///
    /// All of that code must be what inslang's compiler has written for wgpu, unchanged.
    #[doc(hidden)]
    pub const unsafe fn vouched(self) -> Self {
        Self { vouched: Some(self.modules()), ..self }
    }

    /// Whether the table still has just the code that was [`vouched`](Self::vouched) for.
    #[cfg(feature = "runtime")]
    pub(crate) fn has_vouched_code(&self) -> bool {
        self.vouched == Some(self.modules())
    }

    const fn modules(&self) -> Modules {
        let stand_ins = [self.spirv_without_float_atomics, self.spirv_without_coherence];
        Modules { spirv: self.spirv, stand_ins, wgsl: self.wgsl, logging: self.logging }
    }
}

/// Generated code calls a method only for what the entry point has, which keeps it short.
impl EntryPoint {
    /// An entry point that has no code yet, and needs nothing but its bindings.
    pub const fn new(name: &'static str, stage: Stage, bindings: &'static [Binding]) -> Self {
        Self {
            name,
            spirv: &[],
            spirv_without_float_atomics: None,
            spirv_without_coherence: None,
            spirv_name: "",
            wgsl: "",
            wgsl_name: "",
            bytecode: &[],
            stage,
            bindings,
            push_constants: None,
            constants: &[],
            padding_constants: &[],
            wave_sizes: None,
            features: &[],
            permutation: None,
            logging: None,
            blocks: &[],
            recipe: None,
            path: "",
            vouched: None,
        }
    }

    /// Sets the SPIR-V module, and the entry point's name within it.
    pub const fn with_spirv(self, spirv: &'static [u32], spirv_name: &'static str) -> Self {
        Self { spirv, spirv_name, ..self }
    }

    /// Sets the WGSL module, and the entry point's name within it.
    pub const fn with_wgsl(self, wgsl: &'static str, wgsl_name: &'static str) -> Self {
        Self { wgsl, wgsl_name, ..self }
    }

    /// Sets [`spirv_without_float_atomics`](Self::spirv_without_float_atomics).
    pub const fn with_spirv_without_float_atomics(self, spirv: &'static [u32]) -> Self {
        Self { spirv_without_float_atomics: Some(spirv), ..self }
    }

    /// Sets [`spirv_without_coherence`](Self::spirv_without_coherence).
    pub const fn with_spirv_without_coherence(self, spirv: &'static [u32]) -> Self {
        Self { spirv_without_coherence: Some(spirv), ..self }
    }

    #[doc(hidden)]
    pub const fn with_logging(
        self,
        spirv: &'static [u32],
        wgsl: &'static str,
        messages: &'static [u8],
        features: &'static [Feature],
    ) -> Self {
        Self { logging: Some(LoggingCode { spirv, wgsl, messages, features }), ..self }
    }

    /// Sets [`bytecode`](Self::bytecode).
    pub const fn with_bytecode(self, bytecode: &'static [u8]) -> Self {
        Self { bytecode, ..self }
    }

    /// Sets [`push_constants`](Self::push_constants).
    pub const fn with_push_constants(self, range: PushConstants) -> Self {
        Self { push_constants: Some(range), ..self }
    }

    /// Sets [`constants`](Self::constants).
    pub const fn with_constants(self, constants: &'static [Constant]) -> Self {
        Self { constants, ..self }
    }

    /// Sets [`padding_constants`](Self::padding_constants).
    pub const fn with_padding_constants(
        self,
        padding_constants: &'static [PaddingConstant],
    ) -> Self {
        Self { padding_constants, ..self }
    }

    /// Sets [`wave_sizes`](Self::wave_sizes).
    pub const fn with_wave_sizes(self, wave_sizes: Option<WaveSizes>) -> Self {
        Self { wave_sizes, ..self }
    }

    /// Sets [`features`](Self::features).
    pub const fn with_features(self, features: &'static [Feature]) -> Self {
        Self { features, ..self }
    }

    /// Sets [`permutation`](Self::permutation).
    pub const fn with_permutation(self, index: u32, label: &'static str) -> Self {
        Self { permutation: Some(Permutation { index, label }), ..self }
    }

    #[doc(hidden)]
    pub const fn with_blocks(self, blocks: &'static [BlockUse]) -> Self {
        Self { blocks, ..self }
    }

    #[doc(hidden)]
    pub const fn with_path(self, path: &'static str) -> Self {
        Self { path, ..self }
    }

    /// The path of the Rust module that holds this entry point and its siblings.
    #[cfg(feature = "runtime")]
    pub(crate) fn shader_module(&self) -> &'static str {
        self.path.rsplit_once("::").map_or("", |(parent, _)| parent)
    }

    #[doc(hidden)]
    pub const fn with_recipe(self, recipe: &'static Recipe) -> Self {
        Self { recipe: Some(recipe), ..self }
    }
}

/// One combination of the switches of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permutation {
    /// Its place in the generated `Permutation::ALL`.
    pub index: u32,
    /// The value of each switch, for messages: `(SKINNED = true, LIGHTS = Four)`.
    pub label: &'static str,
}

/// A parameter block that an entry point uses.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockUse {
    pub name: &'static str,
    /// The same in every module that imports the block.
    pub id: u64,
    pub set: u32,
    pub member_count: u32,
}

/// The stage of an entry point, with the facts that only that stage has.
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
        /// The shader's workgroup.
        workgroup: Workgroup,
        /// The bytes that the shader gives to the mesh shader.
        payload_size: u32,
    },
    /// A mesh shader.
    Mesh {
        /// The shader's workgroup.
        workgroup: Workgroup,
        /// The most vertices that one group gives.
        vertices: u32,
        /// The most primitives that one group gives.
        primitives: u32,
        /// Whether the primitives are points, lines or triangles.
        topology: Topology,
    },
    /// A shader of a ray-tracing pipeline, with the set that holds just its stage.
    Ray(Stages),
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
            Self::Ray(stage) => stage,
        }
    }
}

/// The workgroup of a compute, task or mesh shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Workgroup {
    /// The threads along each axis, where every specialization constant has its default.
    pub size: [u32; 3],
    /// For each axis, the id of the specialization constant that sets its size. The SPIR-V holds
    /// the default as a literal `LocalSize`, which the host must patch.
    pub size_constants: [Option<u32>; 3],
    /// The bytes of `groupshared` memory.
    pub memory: u32,
    /// For each axis, the id of a `uint` specialization constant that the shader adds to its group
    /// id, so that a dispatch can be split. It is zero by default. This is `None` if the shader
    /// never asks which group it is in.
    pub base_constants: Option<[u32; 3]>,
    /// Whether the shader asks how many groups there are, so that a dispatch cannot be split.
    pub reads_count: bool,
}

impl Workgroup {
    /// A workgroup of a fixed size, with so many bytes of `groupshared` memory.
    pub const fn new(size: [u32; 3], memory: u32) -> Self {
        Self { size, size_constants: [None; 3], memory, base_constants: None, reads_count: false }
    }

    /// Sets [`size_constants`](Self::size_constants).
    pub const fn with_size_constants(self, size_constants: [Option<u32>; 3]) -> Self {
        Self { size_constants, ..self }
    }

    /// Sets [`base_constants`](Self::base_constants).
    pub const fn with_base_constants(self, ids: [u32; 3]) -> Self {
        Self { base_constants: Some(ids), ..self }
    }

    /// Sets [`reads_count`](Self::reads_count).
    pub const fn with_reads_count(self, reads_count: bool) -> Self {
        Self { reads_count, ..self }
    }
}
