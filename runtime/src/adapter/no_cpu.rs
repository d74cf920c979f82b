//! Stands in for the CPU back end in a build without it.

use crate::gpu::Error;
use crate::gpu::backend::Backend;

#[derive(Clone, Debug, Default)]
pub(crate) struct CpuSettings {}

impl CpuSettings {
    pub async fn adapter(&self, _: Option<&Error>) -> Result<Option<wgpu::Adapter>, Error> {
        Ok(None)
    }

    pub fn features_of_its_own(_: &wgpu::Adapter) -> wgpu::Features {
        wgpu::Features::empty()
    }

    pub fn backend(&self, _: &wgpu::Device) -> Option<Box<dyn Backend>> {
        None
    }
}
