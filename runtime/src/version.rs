//! All that differs between the two versions of wgpu that the runtime supports.

#[cfg(feature = "wgpu-30")]
pub(crate) use wgpu_30::*;
#[cfg(not(feature = "wgpu-30"))]
pub(crate) use wgpu_31::*;

#[cfg(not(feature = "wgpu-30"))]
mod wgpu_31 {
    use wgpu::{Features, Limits};

    /// The features that only serve debugging, and make shaders slower.
    pub const DEBUG_FEATURES: Features = Features::DEBUG_PRINTF;

    macro_rules! vertex_format {
        ($case:ident) => {
            wgpu::VertexFormat::$case
        };
    }
    pub(crate) use vertex_format;

    /// Keeps these items if the encoder of a bundle holds on to what its commands name.
    macro_rules! if_bundles_keep_resources {
        ($($item:item)*) => { $($item)* };
    }
    pub(crate) use if_bundles_keep_resources;

    /// The compiler's WGSL, as this version reads it.
    pub fn adapt_wgsl(wgsl: String) -> String {
        wgsl
    }

    /// Whether wgpu can hand this format to a browser.
    pub fn is_in_browsers(format: wgpu::VertexFormat) -> bool {
        use wgpu::VertexFormat::{Float64, Float64x2, Float64x3, Float64x4, Snorm10_10_10_2};
        !matches!(format, Float64 | Float64x2 | Float64x3 | Float64x4 | Snorm10_10_10_2)
    }

    /// A texture of one mip and one sample, without a label.
    pub fn texture_descriptor(
        size: wgpu::Extent3d,
        shape: wgpu::TextureViewDimension,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage,
            view_formats: &[],
            // OpenGL must know which shape shaders will see.
            texture_binding_view_dimension: Some(shape),
        }
    }

    pub fn tlas_instance(blas: &wgpu::Blas, rows: [f32; 12]) -> wgpu::TlasInstance {
        wgpu::TlasInstance::from_blas_transformed(blas, rows)
    }

    /// The limits on storage buffers and on storage textures that only vertex shaders have.
    pub const fn vertex_storage_limits(limits: &mut Limits) -> [&mut u32; 2] {
        [
            &mut limits.max_storage_buffers_in_vertex_stage,
            &mut limits.max_storage_textures_in_vertex_stage,
        ]
    }

    /// The limits on storage buffers and on storage textures that only fragment shaders have.
    pub const fn fragment_storage_limits(limits: &mut Limits) -> [&mut u32; 2] {
        [
            &mut limits.max_storage_buffers_in_fragment_stage,
            &mut limits.max_storage_textures_in_fragment_stage,
        ]
    }

    #[cfg(not(target_family = "wasm"))]
    pub mod native {
        use std::any::Any;
        use std::sync::Arc;

        pub fn wait_until_idle(device: &wgpu::Device) {
            match device.as_core() {
                // `wgpu::Device::poll` panics if the device is lost while it waits.
                Some(core) => _ = core.poll(wgpu::wgt::PollType::wait_indefinitely()),
                None => _ = device.poll(wgpu::PollType::wait_indefinitely()),
            }
        }

        /// wgpu reports a loss only to one callback, which may be the application's. So ask its
        /// core.
        pub fn is_lost(device: &wgpu::Device) -> bool {
            device.as_core().is_some_and(|core| !core.is_valid())
        }

        /// The part of a module that its pipelines hold too.
        pub struct SharedModule(Option<Arc<dyn Any + Send + Sync>>);

        impl SharedModule {
            pub fn new(module: &wgpu::ShaderModule) -> Self {
                Self(module.as_core().map(|core| core as Arc<dyn Any + Send + Sync>))
            }

            pub fn may_be_in_use(&self) -> bool {
                self.0.as_ref().is_some_and(|core| Arc::strong_count(core) > 1)
            }
        }
    }
}

#[cfg(feature = "wgpu-30")]
mod wgpu_30 {
    use wgpu::{Features, Limits};

    pub const DEBUG_FEATURES: Features = Features::empty();

    macro_rules! vertex_format {
        // A module that asks for this format does not compile, so no table holds it.
        (Snorm10_10_10_2) => {
            panic!("wgpu 30 lacks the vertex format `Snorm10_10_10_2`")
        };
        ($case:ident) => {
            wgpu::VertexFormat::$case
        };
    }
    pub(crate) use vertex_format;

    /// The encoder only borrows them, for longer than a draw can promise.
    macro_rules! if_bundles_keep_resources {
        ($($item:item)*) => {};
    }
    pub(crate) use if_bundles_keep_resources;

    /// It has doubles without a directive, and does not know the one for them.
    pub fn adapt_wgsl(wgsl: String) -> String {
        wgsl.replacen("enable wgpu_f64;", "", 1)
    }

    pub fn is_in_browsers(format: wgpu::VertexFormat) -> bool {
        use wgpu::VertexFormat::{Float64, Float64x2, Float64x3, Float64x4};
        !matches!(format, Float64 | Float64x2 | Float64x3 | Float64x4)
    }

    pub fn texture_descriptor(
        size: wgpu::Extent3d,
        shape: wgpu::TextureViewDimension,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage,
            view_formats: &[],
        }
    }

    pub fn tlas_instance(blas: &wgpu::Blas, rows: [f32; 12]) -> wgpu::TlasInstance {
        wgpu::TlasInstance::new(blas, rows, 0, u8::MAX)
    }

    /// Every stage has the same limits.
    pub const fn vertex_storage_limits(limits: &mut Limits) -> [&mut u32; 2] {
        [
            &mut limits.max_storage_buffers_per_shader_stage,
            &mut limits.max_storage_textures_per_shader_stage,
        ]
    }

    pub use vertex_storage_limits as fragment_storage_limits;

    #[cfg(not(target_family = "wasm"))]
    pub mod native {
        use std::panic::{AssertUnwindSafe, catch_unwind};

        pub fn wait_until_idle(device: &wgpu::Device) {
            // wgpu panics if the device is lost while it waits, and offers no other way to wait.
            _ = catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::wait_indefinitely())));
        }

        /// WebGPU specifies that a lost device reports no errors, so this makes a harmless mistake
        /// and looks for its error.
        pub fn is_lost(device: &wgpu::Device) -> bool {
            let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let invalid = wgpu::SamplerDescriptor { lod_min_clamp: -1.0, ..Default::default() };
            drop(device.create_sampler(&invalid));
            pollster::block_on(scope.pop()).is_none()
        }

        /// wgpu does not tell who else holds a module.
        pub struct SharedModule {
            _module: wgpu::ShaderModule,
        }

        impl SharedModule {
            pub fn new(module: &wgpu::ShaderModule) -> Self {
                Self { _module: module.clone() }
            }

            pub fn may_be_in_use(&self) -> bool {
                true
            }
        }
    }
}
