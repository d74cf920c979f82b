//! The runtime: typed resources and pipelines over wgpu.
//!
//! Generated code describes a shader with a [`table`](crate::table) and hands over its resources
//! to a [`Sink`](bind::Sink). Neither fixes how a shader is run: that is up to the
//! context's [`backend`].

mod acceleration;
pub(crate) mod backend;
mod batch;
pub(crate) mod bind;
pub(crate) mod buffer;
pub(crate) mod code;
pub(crate) mod compute;
pub(crate) mod context;
mod emulation;
pub(crate) mod error;
mod indirect;
mod live;
mod log;
mod loops;
mod opengl;
pub(crate) mod platform;
pub(crate) mod profile;
#[cfg(not(feature = "wgpu-30"))]
mod rays;
pub(crate) mod readback;
pub(crate) mod relocate;
mod render;
pub(crate) mod requirements;
mod sampler;
mod shader;
mod shift;
mod spares;
mod spirv;
pub(crate) mod stack;
pub mod texture;
mod timer;
#[cfg(feature = "compiler")]
mod variant;
mod verdicts;

pub use acceleration::{AccelerationStructure, Geometry};
pub use batch::Batch;
pub use bind::{Bind, Block, BlockLayout};
pub use buffer::{Array, Array2, Array3, Buffer, BufferBuilder, TailBuffer, Uniform, UniformArray};
pub use compute::{ComputePipeline, ComputePipelineBuilder, Grid};
pub use context::Context;
pub use emulation::Platform;
pub use error::Error;
pub use inslang_vm::fault::{Fault, FaultKind, Site, Thread};
pub use profile::{Profile, Profiler};
#[cfg(not(feature = "wgpu-30"))]
pub use rays::{BindAll, RayPipeline, RayPipelineBuilder};
pub use render::{
    BundleRecorder, Draw, DrawBindings, DrawRecorder, DrawTarget, Index, MeshShader,
    PreparedBindings, RenderPipeline, RenderPipelineBuilder, TaskShader, VertexBuffers,
};
pub use sampler::{ComparisonSampler, Sampler};
pub use shader::{
    AnyHitShader, ClosestHitShader, ComputeShader, FragmentShader, MissShader, NoFragment,
    RayGenerationShader, Shader, VertexShader,
};
pub use texture::{DepthTexture2d, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube};
pub use timer::{PassTime, Timer};

pub(crate) mod private {
    pub use crate::gpu::bind::{Members, Sink, pack};
    pub use crate::gpu::render::Payload;
    pub use crate::gpu::shader::{Constants, Output, features_of, limits_of, pick};
}
