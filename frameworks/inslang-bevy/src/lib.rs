//! Slang shaders from [`inslang::shader!`] as Bevy's materials, and kernels on Bevy's device.

mod constant_buffer;
mod gpu;
mod shaders;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use constant_buffer::ConstantBuffer;
pub use gpu::Gpu;
pub use shaders::shader_ref;

/// Makes [`shader_ref`] and [`Gpu`] work. Add it after `DefaultPlugins`, and before any
/// `MaterialPlugin` whose material is written in Slang.
pub struct InslangPlugin;

impl Plugin for InslangPlugin {
    fn build(&self, app: &mut App) {
        shaders::serve(app);
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.init_gpu_resource::<gpu::DeviceContext>();
        }
    }
}

inslang::shader! {
    /// What Bevy's pipeline for 3D meshes gives to the shaders of a material.
    pub mod mesh_pipeline {
        /// The set that holds a material's bindings.
        public static const int MATERIAL = 3;

        /// What Bevy's vertex shader gives for a mesh with normals and texture coordinates.
        public struct VertexOutput {
            public float4 position : SV_Position;
            [[vk::location(0)]] public float4 worldPosition;
            [[vk::location(1)]] public float3 worldNormal;
            [[vk::location(2)]] public float2 uv;
        }

        /// The first fields of Bevy's `View`.
        public struct View {
            public float4x4 clipFromWorld;
            public float4x4 unjitteredClipFromWorld;
            public float4x4 worldFromClip;
            public float4x4 worldFromView;
            public float4x4 viewFromWorld;
            public float4x4 clipFromView;
            public float4x4 viewFromClip;
            public float3 worldPosition;
        }

        /// The camera.
        [[vk::binding(0, 0)]] public ConstantBuffer<View> view;
    }
}

const _: () = assert!(mesh_pipeline::MATERIAL as usize == bevy::pbr::MATERIAL_BIND_GROUP_INDEX);
