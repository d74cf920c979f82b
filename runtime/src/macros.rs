//! The `shader!` facade, which hands `$crate` to the procedural macro.

/// Compiles Slang modules during the build, and generates a Rust module for each.
///
/// | Form | Meaning |
/// |---|---|
/// | `pub mod name { …Slang… }` | Inline source. One `shader!` may hold several modules. |
/// | `#[file = "shaders/x.slang"] pub mod x;` | Source from a file, relative to `Cargo.toml`. |
/// | `#[file = "shaders/x.spv"] pub mod x;` | SPIR-V from any compiler. |
/// | `use crate::lighting;` in a module | Imports another module, from any crate. `pub use` passes it on. |
///
/// # Options
///
/// | Attribute on the module | Meaning |
/// |---|---|
/// | `#[entry_points(VSMain: vertex, shade)]` | Compiles just these functions. One without `[shader]` needs its stage. |
/// | `#[define(TAPS = 5, FAST)]` | Defines preprocessor macros. |
/// | `#[permutations(SKINNED, extern LIGHTS { One = 1, Four = 4 })]` | Compiles every combination of these switches, and generates the key `Permutation`. |
/// | `#[import(noise = noise_lib::simplex)]` | Makes Slang's `import noise;` mean that module. |
/// | `#[include_dir = "shaders/common"]` | Adds a folder in which to look for files. |
/// | `#[derive(Hash)]` | Derives more traits for the generated structs. |
/// | `#[fields(glam)]` | Gives the generated structs glam's vectors and matrices as their fields. |
/// | `#[layout(row_major, scalar)]` | Changes the default layout of matrices, or of all buffers. |
/// | `#[specialize(sum = reduce<Add, float>)]` | Names an instance of a generic entry point. |
/// | `#[types(float, int)]` | Lists the types for entry points that stay generic in Rust. |
/// | `#[type_arguments(Glass)]` | Gives the module's `type_param`s their arguments. |
/// | `#[conformance(Glass: IMaterial = 2)]` | Gives a type its id for dynamic dispatch. |
/// | `#[target(vulkan)]` | Compiles for [Vulkan itself](crate::vulkan), with pointers, bindless resources and every stage. |
/// | `#[target(spirv, wgsl)]` | Generates these kinds of code. The default is SPIR-V, and WGSL for the web. |
/// | `#[allow_warnings(W0001)]` | Turns off these warnings. Without a list, it turns off all but W0700. |
/// | `#[array_len(textures = 64)]` | Gives an unbounded array of textures a length. |
/// | `#[vertex_buffer(Vertex { at, tint: Unorm8x4 })]` | Groups vertex inputs into a buffer. |
/// | `#[instance_buffer(Placement)]` | Like `#[vertex_buffer]`, for a buffer that advances per instance. |
///
/// Doc comments, `#[cfg]` and lint attributes pass to the Rust module.
///
/// # Generated items
///
/// - A [`Pod`](bytemuck::Pod) struct for each type that crosses to the host, with its padding.
/// - The module's enums and `static const` values.
/// - A module for each entry point, with `SPIRV`, `ENTRY_POINT` (a
///   [`table::EntryPoint`](crate::table::EntryPoint)), `FEATURES`, `LIMITS`, `Bindings`, `Shader`
///   and, for a compute shader, `WORKGROUP_SIZE` and `pipeline`.
/// - A module for each `ParameterBlock`, with `GROUP`, `Members` and `Block`.
/// - A function for each that the shader marks `[HostCallable]`, which runs it on the CPU.
/// - `Bindings`, which every entry point accepts, and `Constants`, if there are any to specialize.
#[macro_export]
macro_rules! shader {
    ($($modules:tt)*) => {
        $crate::__private::expand! { $crate; $($modules)* }
    };
}

/// Keeps generated items that need the interpreter, if the feature `cpu` is on.
#[cfg(feature = "cpu")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_cpu {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "cpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_cpu {
    ($($items:tt)*) => {};
}

/// Keeps the folder of the user's crate if hot reload needs it, so that no other program holds it.
#[cfg(all(feature = "hot-reload", not(target_family = "wasm")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __watched_folder {
    ($folder:literal) => {
        ::core::option::Option::Some($folder)
    };
}

#[cfg(not(all(feature = "hot-reload", not(target_family = "wasm"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __watched_folder {
    ($folder:literal) => {
        ::core::option::Option::None
    };
}
