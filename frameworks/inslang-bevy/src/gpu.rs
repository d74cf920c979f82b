//! inslang's runtime on Bevy's device.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use inslang::bytemuck::Pod;
use inslang::{Buffer, Context, wgpu};

#[derive(Resource)]
pub(crate) struct DeviceContext(Context);

impl FromWorld for DeviceContext {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        Self(Context::from_wgpu(device, wgpu::Queue::clone(world.resource::<RenderQueue>())))
    }
}

/// Lets a system of the render world run kernels on Bevy's device and buffers.
#[derive(SystemParam)]
pub struct Gpu<'w> {
    context: Res<'w, DeviceContext>,
    buffers: Res<'w, RenderAssets<GpuShaderBuffer>>,
}

impl Gpu<'_> {
    /// The context, which is replaced if Bevy replaces its device.
    pub fn context(&self) -> &Context {
        &self.context.0
    }

    /// The memory of a buffer asset, or `None` until Bevy has prepared it. Ask again in each frame,
    /// since a change of the asset can replace its memory.
    pub fn buffer<T: Pod>(&self, asset: &Handle<ShaderBuffer>) -> Option<Buffer<T>> {
        let prepared = self.buffers.get(asset)?;
        Some(Buffer::from_wgpu(self.context(), wgpu::Buffer::clone(&prepared.buffer)))
    }
}
