//! What a caller can ask of one compilation.

use std::path::PathBuf;

use crate::base::{MatrixOrder, Stage};

/// The settings of one compilation. The defaults are slangc's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The kinds of code to write. If there are none, it is SPIR-V.
    pub targets: Vec<Target>,
    /// Whether WGSL is for a browser alone: what WebGPU lacks is a warning, and waves get the
    /// directives that browsers need and wgpu refuses.
    pub webgpu: bool,
    /// Whether atomics on floats become compare-and-swap loops, which need no feature of the
    /// device. [`webgpu`](Self::webgpu) implies it.
    pub emulate_float_atomics: bool,
    /// Whether each access to a `globallycoherent` or `volatile` buffer becomes an atomic one, which
    /// needs no feature of the device. [`webgpu`](Self::webgpu) implies it.
    pub emulate_coherence: bool,
    /// Whether drivers may fuse and reorder arithmetic on floats.
    pub float_mode: FloatMode,
    /// The entry points to emit. If there are none, every function marked `[shader]` is one.
    pub entry_points: Vec<EntryRequest>,
    /// Macros, as name and replacement text.
    pub defines: Vec<(String, String)>,
    /// Where `#include` and `import` look after the folder of the file that holds them.
    pub include_dirs: Vec<PathBuf>,
    /// Binary modules from [`precompile`](crate::precompile), each with the name that imports it.
    pub modules: Vec<(String, std::sync::Arc<[u8]>)>,
    /// The [`block_layouts`](crate::base::reflect::Module::block_layouts) of those modules, one after
    /// another. Their parameter blocks then keep their layouts, or a use is an error.
    pub block_layouts: String,
    /// Further modules of the program, which nothing need import. They see the names of the main
    /// module, and their `export`s supply its `extern`s.
    pub linked: Vec<crate::base::source::Source>,
    /// Whether [`precompile`](crate::precompile) leaves out source locations.
    pub strip_locations: bool,
    /// The order of matrices whose declaration names none.
    pub matrix_order: MatrixOrder,
    /// Whether buffers that name no layout use scalar layout, and not std140 or std430.
    pub scalar_layout: bool,
    /// How much the code is simplified.
    pub optimization: Optimization,
    /// Whether the SPIR-V holds source lines and the names of variables.
    pub debug_info: bool,
    /// Whether `OpEntryPoint` has the function's name, and not `main`.
    pub keep_entry_names: bool,
    /// Whether all entry points go into one module, and not each into its own.
    pub single_module: bool,
    /// The types that interface values from the host can hold, each as `Type:IFace` or
    /// `Type:IFace=id`.
    pub conformances: Vec<String>,
    /// Slang text for each `type_param` of the module, in the order of declaration.
    pub type_arguments: Vec<String>,
    /// The instances of generic entry points. An entry point may have several.
    pub instances: Vec<Instance>,
    /// The codes of warnings that are not reported, such as `W0001`, or `all`.
    pub disabled_warnings: Vec<String>,
    /// The codes of warnings that are errors. `all` stands for every one.
    pub denied_warnings: Vec<String>,
    /// Whether [`Compilation::ir`](crate::Compilation::ir) is filled.
    pub dump_ir: bool,
    /// Checks the IR after each pass. It only finds faults of the compiler, so tests turn it on.
    pub verify_ir: bool,
}

impl Options {
    pub(crate) fn emulates_coherence(&self) -> bool {
        self.emulate_coherence || self.webgpu
    }

    pub(crate) fn writes(&self, target: Target) -> bool {
        self.targets.contains(&target) || (self.targets.is_empty() && target == Target::Spirv)
    }
}

/// A kind of code that the compiler writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// SPIR-V 1.3, for wgpu or Vulkan.
    Spirv,
    /// WGSL, for wgpu or a browser.
    Wgsl,
    /// Compute shaders for the interpreter.
    Bytecode,
}

/// A function to use as an entry point.
#[derive(Clone, Debug)]
pub struct EntryRequest {
    /// The function's name.
    pub name: String,
    /// Needed where the function's attributes do not give the stage.
    pub stage: Option<Stage>,
}

/// A generic entry point with its arguments.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The name of the generic function.
    pub entry_point: String,
    /// The name of the entry point that this instance becomes.
    pub name: String,
    /// Slang text for each generic parameter. If [`Options::type_arguments`] is too short, the
    /// module's remaining `type_param`s take theirs from the front.
    pub arguments: Vec<String>,
}

/// How much the code is simplified. The results of a shader do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimization {
    /// Only what it takes to make the code legal.
    None,
    /// Inlining, folding and removal of dead code.
    #[default]
    Full,
}

/// How much freedom a driver has with arithmetic on floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatMode {
    /// It may fuse and reorder operations, except those that a `precise` value is computed from.
    #[default]
    Fast,
    /// Every operation keeps its own rounding, and positions are invariant.
    Precise,
}
