//! What a caller can ask of one compilation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::reflect::BlockLayouts;
use crate::base::source::{Source, normalize};
use crate::base::{MatrixOrder, RegisterClass, Stage};

/// The settings of one compilation. The defaults are slangc's.
///
/// ```
/// use inslang_compiler::{Options, Profile, Target};
///
/// let options = Options::default().with_targets(vec![Target::Wgsl]).with_profile(Profile::WebGpu);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The kinds of code to write. If there are none, it is SPIR-V.
    pub targets: Vec<Target>,
    /// What will run the SPIR-V and the WGSL.
    pub profile: Profile,
    /// The `x` of SPIR-V 1.x under [`Profile::Vulkan`], from 3 to 6. The default is 5. Mesh shaders and
    /// rays raise it to 4.
    pub spirv_minor_version: Option<u8>,
    /// Under [`Profile::Vulkan`], the descriptor heap takes the lowest free set from this one on.
    pub bindless_set: Option<u32>,
    /// Whether atomics on floats become compare-and-swap loops, which need no feature of the
    /// device. [`Profile::WebGpu`] implies it.
    pub emulate_float_atomics: bool,
    /// Whether each access to a `globallycoherent` or `volatile` buffer becomes an atomic one,
    /// which needs no feature of the device. [`Profile::WebGpu`] implies it.
    pub emulate_coherence: bool,
    /// Whether an entry point that calls `assert` or `printf` gets its
    /// [`logging`](crate::reflect::EntryPoint::logging) code, which only inslang's runtime can use.
    pub add_logging_code: bool,
    /// Whether the loops that are proved to end get a mark under [`Profile::Wgpu`], which only
    /// inslang's runtime reads. The instructions stay the same.
    pub mark_finite_loops: bool,
    /// Whether drivers may fuse and reorder arithmetic on floats.
    pub float_mode: FloatMode,
    /// The entry points to emit. If there are none, every function marked `[shader]` is one.
    pub entry_points: Vec<EntryRequest>,
    /// Macros, as name and replacement text.
    pub defines: Vec<(String, String)>,
    /// Macros that are undefined on purpose at times, so that `#if` takes them as 0 without a warning.
    pub optional_macros: Vec<String>,
    /// Where `#include` and `import` look after the folder of the file that holds them.
    pub include_dirs: Vec<PathBuf>,
    /// Binary modules from [`precompile`](crate::precompile), each with the name that imports it.
    pub modules: Vec<(String, Arc<[u8]>)>,
    /// Modules in source, each with the name that imports it.
    pub source_modules: Vec<(String, Arc<SourceModule>)>,
    /// The [`block_layouts`](crate::reflect::Module::block_layouts) of the binary modules, all together.
    /// Their parameter blocks then keep their layouts, or a use is an error.
    pub block_layouts: BlockLayouts,
    /// Further modules of the program, which nothing need import. They see the names of the main
    /// module, and their `export`s supply its `extern`s.
    pub linked: Vec<Source>,
    /// Whether [`precompile`](crate::precompile) leaves out source locations.
    pub strip_locations: bool,
    /// Bytecode names the source files under this folder by relative paths, so that it is the same
    /// wherever it was built.
    pub source_root: Option<PathBuf>,
    /// Whose the files under [`source_root`](Self::source_root) are. Without it, binary modules of one
    /// name and text are one module.
    pub provenance: Option<Provenance>,
    /// The order of matrices whose declaration names none.
    pub matrix_order: MatrixOrder,
    /// Whether buffers that name no layout use scalar layout, and not std140 or std430.
    pub scalar_layout: bool,
    /// The rules for buffers that name no layout, unless [`scalar_layout`](Self::scalar_layout) is set.
    pub buffer_layout: BufferLayout,
    /// What is added to the numbers of each class of `register`. Of two for one class and space, the last holds.
    pub binding_shifts: Vec<BindingShift>,
    /// Whether vertex and mesh shaders negate the `y` of the position that they give.
    pub invert_y: bool,
    /// Whether `&&` and `||` evaluate both operands.
    pub disable_short_circuit: bool,
    /// The language of the main module, and of others whose files do not end in `.slang`. By default,
    /// files that end in `.hlsl` or `.fx` are HLSL.
    pub language: Option<Language>,
    /// The year of the language in files without a `#language` line.
    pub language_version: Option<LanguageVersion>,
    /// How much the code is simplified.
    pub optimization: Optimization,
    /// Whether the SPIR-V holds source lines and the names of variables.
    pub debug_info: bool,
    /// Whether `OpEntryPoint` has the function's name, and not `main`.
    pub keep_entry_names: bool,
    /// Whether all entry points go into one module, and not each into its own.
    pub single_module: bool,
    /// Whether an entry point whose SPIR-V wgpu cannot load gets a warning, and not WGSL beside it.
    /// Stand-ins for devices that lack a feature are left out too. [`Self::single_module`] implies this.
    pub spirv_stands_alone: bool,
    /// The types that interface values from the host can hold, each as `Type:IFace` or
    /// `Type:IFace=id`.
    pub conformances: Vec<String>,
    /// Slang text for each `type_param` of the module, in the order of declaration.
    pub type_arguments: Vec<String>,
    /// The instances of generic entry points. An entry point may have several.
    pub instances: Vec<Instance>,
    /// Slang text for some types. A generic entry point that takes just one type, and that no
    /// instance names, is compiled for each. So is an instance with `_` in its arguments.
    pub listed_types: Vec<String>,
    /// The codes of warnings that are not reported, such as `W0001`, or `all`.
    pub disabled_warnings: Vec<String>,
    /// The codes of warnings that are errors. `all` stands for every one.
    pub denied_warnings: Vec<String>,
    /// Whether [`Compilation::ir`](crate::Compilation::ir) is filled.
    pub dump_ir: bool,
    /// Checks the IR after each pass. It only finds faults of the compiler, so tests turn it on.
    pub verify_ir: bool,
}

/// Gives each field a method that sets it, since other crates cannot write a struct literal.
macro_rules! setters {
    ($($setter:ident($field:ident: $ty:ty);)*) => {
        impl Options {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $setter(self, $field: $ty) -> Self {
                Self { $field, ..self }
            }
        )*}
    };
}

setters! {
    with_targets(targets: Vec<Target>);
    with_profile(profile: Profile);
    with_spirv_minor_version(spirv_minor_version: Option<u8>);
    with_bindless_set(bindless_set: Option<u32>);
    with_emulate_float_atomics(emulate_float_atomics: bool);
    with_emulate_coherence(emulate_coherence: bool);
    with_add_logging_code(add_logging_code: bool);
    with_mark_finite_loops(mark_finite_loops: bool);
    with_float_mode(float_mode: FloatMode);
    with_entry_points(entry_points: Vec<EntryRequest>);
    with_defines(defines: Vec<(String, String)>);
    with_optional_macros(optional_macros: Vec<String>);
    with_include_dirs(include_dirs: Vec<PathBuf>);
    with_modules(modules: Vec<(String, Arc<[u8]>)>);
    with_source_modules(source_modules: Vec<(String, Arc<SourceModule>)>);
    with_block_layouts(block_layouts: BlockLayouts);
    with_linked(linked: Vec<Source>);
    with_strip_locations(strip_locations: bool);
    with_source_root(source_root: Option<PathBuf>);
    with_provenance(provenance: Option<Provenance>);
    with_matrix_order(matrix_order: MatrixOrder);
    with_scalar_layout(scalar_layout: bool);
    with_buffer_layout(buffer_layout: BufferLayout);
    with_binding_shifts(binding_shifts: Vec<BindingShift>);
    with_invert_y(invert_y: bool);
    with_disable_short_circuit(disable_short_circuit: bool);
    with_language(language: Option<Language>);
    with_language_version(language_version: Option<LanguageVersion>);
    with_optimization(optimization: Optimization);
    with_debug_info(debug_info: bool);
    with_keep_entry_names(keep_entry_names: bool);
    with_single_module(single_module: bool);
    with_spirv_stands_alone(spirv_stands_alone: bool);
    with_conformances(conformances: Vec<String>);
    with_type_arguments(type_arguments: Vec<String>);
    with_instances(instances: Vec<Instance>);
    with_listed_types(listed_types: Vec<String>);
    with_disabled_warnings(disabled_warnings: Vec<String>);
    with_denied_warnings(denied_warnings: Vec<String>);
    with_dump_ir(dump_ir: bool);
    with_verify_ir(verify_ir: bool);
}

impl Options {
    pub(crate) fn writes(&self, target: Target) -> bool {
        self.targets.contains(&target) || (self.targets.is_empty() && target == Target::Spirv)
    }

    /// Whether the interface stays as it is declared, with none of the changes that wgpu needs.
    pub(crate) fn is_for_vulkan(&self) -> bool {
        self.profile == Profile::Vulkan
    }

    /// Whether the host must know what each pointer and descriptor handle leads to.
    pub(crate) fn reflects_referents(&self) -> bool {
        self.is_for_vulkan()
    }

    /// Whether an entry point also gets WGSL or stand-ins, where its SPIR-V cannot always be loaded.
    pub(crate) fn adds_alternatives(&self) -> bool {
        !self.single_module && !self.spirv_stands_alone
    }

    /// The language of the module in this file.
    pub fn language_of(&self, path: &Path, is_main: bool) -> Language {
        match (self.language, path.extension().and_then(|ending| ending.to_str())) {
            (_, Some("slang")) if !is_main => Language::Slang,
            (Some(language), _) => language,
            (None, Some("hlsl" | "fx")) => Language::Hlsl,
            (None, _) => Language::Slang,
        }
    }
}

/// A module to import, which is read under options of its own, as if it had been precompiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceModule {
    /// The module's text. Sources with one path are one module.
    pub source: Source,
    /// Only the options that say how text is read count: [`Options::defines`],
    /// [`Options::include_dirs`], [`Options::modules`], [`Options::source_modules`], [`Options::language`],
    /// [`Options::language_version`] and [`Options::disable_short_circuit`].
    pub options: Options,
}

impl SourceModule {
    /// A module that is read under these options.
    pub fn new(source: Source, options: Options) -> Self {
        Self { source, options }
    }
}

/// What tells the modules that [`precompile`](crate::precompile) writes from others of the same name
/// and text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Provenance {
    /// Names the package, in the same way on every machine.
    pub package: String,
    /// Tells the main module from others with its path. It is empty for a file, so that the file is
    /// one module whether it is compiled or imported.
    pub main_key: String,
}

impl Provenance {
    /// The provenance of a main module in a package.
    pub fn new(package: impl Into<String>, main_key: impl Into<String>) -> Self {
        Self { package: package.into(), main_key: main_key.into() }
    }

    /// The text that goes into a module's identity. `None` for a file outside the package's folder.
    pub(crate) fn of_module(&self, folder: &Path, path: &Path, is_main: bool) -> Option<String> {
        let path = normalize(path);
        let relative = path.strip_prefix(normalize(folder)).ok()?;
        let relative = relative.to_string_lossy().replace('\\', "/");
        let key = if is_main { &self.main_key } else { "" };
        Some(format!("{} {relative} {key}", self.package))
    }
}

/// A kind of code that the compiler writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V, for wgpu or Vulkan.
    Spirv,
    /// WGSL, for wgpu or a browser.
    Wgsl,
    /// Compute shaders for the interpreter.
    Bytecode,
}

/// What will run the SPIR-V and the WGSL, which decides what they may contain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The native back ends of wgpu.
    #[default]
    Wgpu,
    /// A browser alone: what WebGPU lacks is a warning, and waves get the directives that browsers
    /// need and wgpu refuses.
    WebGpu,
    /// Vulkan itself: SPIR-V with slangc's interface, which may have pointers, descriptor handles and
    /// every stage. wgpu cannot load it.
    Vulkan,
}

/// A function to use as an entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryRequest {
    /// The function's name.
    pub name: String,
    /// Needed where the function's attributes do not give the stage.
    pub stage: Option<Stage>,
}

impl EntryRequest {
    /// Asks for the function of this name. Without a `stage`, its attributes must give one.
    pub fn new(name: impl Into<String>, stage: Option<Stage>) -> Self {
        Self { name: name.into(), stage }
    }
}

/// A generic entry point with its arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The name of the generic function.
    pub entry_point: String,
    /// The name of the entry point that this instance becomes.
    pub name: String,
    /// Slang text for each generic parameter. If [`Options::type_arguments`] is too short, the
    /// module's remaining `type_param`s take theirs from the front.
    pub arguments: Vec<String>,
}

impl Instance {
    /// Asks for an entry point called `name`, which is the generic `entry_point` with these
    /// arguments.
    pub fn new(
        name: impl Into<String>,
        entry_point: impl Into<String>,
        arguments: Vec<String>,
    ) -> Self {
        Self { entry_point: entry_point.into(), name: name.into(), arguments }
    }
}

/// How much the code is simplified. The results of a shader do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// Only what it takes to make the code legal.
    None,
    /// Inlining, folding and removal of dead code.
    #[default]
    Full,
}

/// How much freedom a driver has with arithmetic on floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloatMode {
    /// It may fuse and reorder operations, except those that a `precise` value is computed from.
    #[default]
    Fast,
    /// Every operation keeps its own rounding, and positions are invariant.
    Precise,
}

/// Whose rules place the data in buffers that name no layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferLayout {
    /// std140 in constant buffers, and std430 in others. Byte-address buffers have scalar layout.
    #[default]
    Vulkan,
    /// The same, with std430 in byte-address buffers too.
    OpenGl,
    /// Direct3D's packing in constant buffers and push constants, and scalar layout in others.
    Direct3d,
    /// C's layout everywhere.
    C,
}

/// Moves the bindings of one class of `register`, which is then numbered apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindingShift {
    /// The resources that move, whether or not they have a `register`.
    pub class: RegisterClass,
    /// What is added to their numbers.
    pub shift: u32,
    /// The set in which it holds. `None` stands for all that have no shift of their own.
    pub space: Option<u32>,
}

impl BindingShift {
    /// A shift in one space, or in all.
    pub fn new(class: RegisterClass, shift: u32, space: Option<u32>) -> Self {
        Self { class, shift, space }
    }
}

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Slang.
    Slang,
    /// Slang with `__HLSL__` set, in which the variable of a `for` lives on after the loop.
    Hlsl,
}

/// A version of Slang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LanguageVersion {
    /// What a file is by default.
    Slang2018 = 2018,
    /// `#language slang 2025`
    Slang2025 = 2025,
    /// `#language slang 2026`
    Slang2026 = 2026,
}

impl LanguageVersion {
    /// The version that `#language` gives this name: a year, `legacy`, `default` or `latest`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "2018" | "legacy" | "default" => Some(Self::Slang2018),
            "2025" => Some(Self::Slang2025),
            "2026" | "latest" => Some(Self::Slang2026),
            _ => None,
        }
    }

    /// The year, unless it is the default.
    pub(crate) fn stated_year(self) -> Option<u32> {
        if self == Self::Slang2018 { None } else { Some(self as u32) }
    }
}
