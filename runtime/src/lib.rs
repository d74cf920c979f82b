//! [Slang](https://shader-slang.org) shaders inline in Rust: checked by `cargo build`, run through
//! [wgpu](https://wgpu.rs).
//!
//! ```
//! inslang::shader! {
//!     pub mod saxpy {
//!         struct Params { float a; float3 bias; }
//!
//!         ConstantBuffer<Params> params;
//!         StructuredBuffer<float> x;
//!         RWStructuredBuffer<float> y;
//!
//!         [shader("compute")] [numthreads(64, 1, 1)]
//!         void run(uint3 id : SV_DispatchThreadID) {
//!             if (id.x < y.getCount())
//!                 y[id.x] += params.a * x[id.x] + params.bias.z;
//!         }
//!     }
//! }
//!
//! # #[cfg(not(feature = "runtime"))] fn main() {}
//! # #[cfg(feature = "runtime")]
//! fn main() -> Result<(), inslang::Error> {
//!     let ctx = inslang::Context::new()?;
//!     let params = ctx.uniform(&saxpy::Params::new(2.0, [0.0, 0.0, 1.0]))?;
//!     let x = ctx.buffer(&[1.0f32, 2.0, 3.0])?;
//!     let y = ctx.buffer(&[10.0f32, 20.0, 30.0])?;
//!
//!     let bindings = saxpy::run::Bindings { params: &params, x: &x, y: &y };
//!     saxpy::run::pipeline(&ctx)?.dispatch_threads(&bindings, [3, 1, 1])?;
//!     assert_eq!(y.read()?, [13.0, 25.0, 37.0]);
//!     Ok(())
//! }
//! ```
//!
//! # Cargo features
//!
//! | Feature | Gives |
//! |---|---|
//! | `wgpu` (default) | The runtime. Without it, [`shader!`] generates SPIR-V, structs and [`table`]s. |
//! | `wgpu-30` | The runtime on wgpu 30, for Bevy and egui. It wins over `wgpu`. |
//! | `runtime` | The runtime on whichever wgpu the application has chosen, for libraries. |
//! | `cpu` (default) | An interpreter for compute shaders, and their bytecode. See [`Context::cpu`]. |
//! | `algorithms` | Reductions, scans, sorting, matrix products and the like, in `inslang::algorithms`. |
//! | `compiler` | The compiler at run time, and `variant()` in each generated module. |
//! | `hot-reload` | Pipelines follow edits to their shaders' files. |
//! | `gles` | wgpu's OpenGL back end, besides Vulkan, Metal and Direct3D 12. |
//! | `static-dxc` | DXC in the program, without which Direct3D 12 lacks waves, `half` and 64-bit integers. |
//! | `ash` | Set layouts, push ranges, vertex input and device features from the tables of [`vulkan`]. |
//! | `glam`, `glam-033`, `mint` | Conversions between those crates' types and the shader's, and glam's types as fields. |
//! | `serde` | `Serialize` and `Deserialize` for the data that generated structs hold. |

#[cfg(target_endian = "big")]
compile_error!("inslang shares memory layouts with the GPU, and needs a little-endian target");

// The runtime's modules ask for a wgpu, and not for `runtime`, so that this error stays alone.
#[cfg(all(feature = "runtime", not(any(feature = "wgpu", feature = "wgpu-30"))))]
compile_error!("inslang's runtime needs a version of wgpu: add the feature `wgpu` or `wgpu-30`");

#[cfg(feature = "wgpu-30")]
pub extern crate wgpu30 as wgpu;
#[cfg(all(feature = "wgpu", not(feature = "wgpu-30")))]
pub extern crate wgpu31 as wgpu;

#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
mod adapter;
#[cfg(all(feature = "algorithms", any(feature = "wgpu", feature = "wgpu-30")))]
pub mod algorithms;
#[cfg(all(feature = "cpu", any(feature = "wgpu", feature = "wgpu-30")))]
pub mod cpu;
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
// Some of what a back end is offered only serves the interpreter.
#[cfg_attr(not(feature = "cpu"), allow(dead_code))]
mod gpu;
mod host;
mod macros;
#[cfg(feature = "compiler")]
mod recompile;
#[cfg(not(feature = "compiler"))]
mod recompile {
    /// Without the compiler, no module has a recipe.
    #[derive(Debug, PartialEq)]
    pub enum Recipe {}
}
mod sealed;
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
mod sync;
pub mod table;
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
mod version;
pub mod vulkan;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(feature = "ash")]
pub use ash;

pub use bytemuck;
#[cfg(feature = "glam")]
pub use glam;
#[cfg(feature = "glam-033")]
pub use glam033;
pub use half;
#[cfg(feature = "compiler")]
pub use inslang_compiler as compiler;

#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub use adapter::ContextBuilder;
#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
pub use gpu::*;
pub use host::*;
#[cfg(feature = "compiler")]
pub use recompile::{CompileError, Program, Variant};
