//! The runtime: typed resources and pipelines over wgpu.
//!
//! Generated code describes a shader with a [`table`](crate::table) and hands over its resources
//! as [`Arguments`](bind::Arguments). Neither names wgpu, so neither fixes how a shader is run.

mod acceleration;
mod adapter;
mod batch;
mod bind;
mod buffer;
mod compute;
mod context;
mod error;
mod indirect;
mod live;
mod platform;
mod readback;
mod render;
mod requirements;
mod sampler;
mod shader;
mod stack;
pub mod texture;

pub use acceleration::{AccelerationStructure, Geometry};
pub use adapter::ContextBuilder;
pub use batch::Batch;
pub use bind::{Bind, Block, BlockLayout};
pub use buffer::{Buffer, BufferBuilder, TailBuffer, Uniform};
pub use compute::{ComputePipeline, Grid};
pub use context::Context;
pub use error::Error;
pub use render::{
    Draw, DrawBindings, Index, MeshShader, RenderPipeline, RenderPipelineBuilder, TaskShader,
    VertexBuffers,
};
pub use sampler::{ComparisonSampler, Sampler};
pub use shader::{ComputeShader, FragmentShader, NoFragment, Shader, VertexShader};
pub use texture::{DepthTexture2d, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube};

#[cfg(feature = "cpu")]
pub(crate) use bind::Paddings;
#[cfg(any(feature = "cpu", feature = "compiler"))]
pub(crate) use context::lock;
#[cfg(feature = "cpu")]
pub(crate) use {
    adapter::asks_for_checks,
    bind::{Arguments, Resource},
    buffer::Region,
    error::Named,
    platform::IS_WEB,
};

pub(crate) mod private {
    pub use super::bind::{Arguments, Members, pack};
    pub use super::render::Payload;
    pub use super::shader::{Constants, Output, Semantic};
}
