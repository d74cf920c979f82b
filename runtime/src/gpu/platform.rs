//! What differs on the web, where nothing may block and only WGSL is read.

use super::Error;

pub(crate) const IS_WEB: bool = cfg!(target_family = "wasm");

/// Fails on the web, whose only thread must return to the browser before anything can arrive.
pub(crate) fn check_may_block(call: &'static str, instead: &'static str) -> Result<(), Error> {
    if IS_WEB { Err(Error::WouldBlock { call, instead }) } else { Ok(()) }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) use native::*;
#[cfg(target_family = "wasm")]
pub(crate) use web::*;

#[cfg(not(target_family = "wasm"))]
mod native {
    use std::borrow::Cow;

    use crate::gpu::{Context, Error};
    pub use crate::version::native::{SharedModule, wait_until_idle};

    pub fn spirv_source(words: Cow<'_, [u32]>) -> wgpu::ShaderSource<'_> {
        wgpu::ShaderSource::SpirV(words)
    }

    /// Tells whether a device is lost.
    pub struct Loss;

    impl Loss {
        /// A native device has only one callback for its loss, which is the application's.
        pub fn watch(_: &wgpu::Device) -> Self {
            Self
        }

        pub fn has_happened(&self, device: &wgpu::Device) -> bool {
            crate::version::native::is_lost(device)
        }
    }

    /// Works on a thread with so many bytes of stack. wgpu's error scopes belong to their thread,
    /// so `work` must open its own.
    pub fn with_stack<T: Send>(
        bytes: usize,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name("inslang pipeline".into());
            let thread = builder.stack_size(bytes).spawn_scoped(scope, work);
            let thread = thread.map_err(|error| {
                let problem = format!("needs a thread with {} MiB of stack: {error}", bytes >> 20);
                Error::incompatible("making a pipeline", problem)
            })?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// A native device calls back only while someone polls it.
    pub fn poll_in_background(ctx: &Context, on_loss: impl FnOnce() + Clone + Send + 'static) {
        let ctx = ctx.clone();
        let poll = move || {
            if ctx.wait_until_idle().is_err() {
                on_loss();
            }
        };
        if std::thread::Builder::new().name("inslang readback".into()).spawn(poll.clone()).is_err()
        {
            poll();
        }
    }
}

#[cfg(target_family = "wasm")]
mod web {
    use std::borrow::Cow;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use crate::gpu::{Context, Error};

    pub fn spirv_source(_: Cow<'_, [u32]>) -> wgpu::ShaderSource<'_> {
        unreachable!("every entry point carries WGSL on the web")
    }

    pub fn wait_until_idle(_: &wgpu::Device) {}

    pub struct Loss(Arc<AtomicBool>);

    impl Loss {
        /// In a browser each callback waits for the same promise, so the application keeps its own.
        pub fn watch(device: &wgpu::Device) -> Self {
            let is_lost = Arc::<AtomicBool>::default();
            let watched = Self(is_lost.clone());
            device.set_device_lost_callback(move |_, _| is_lost.store(true, Relaxed));
            watched
        }

        pub fn has_happened(&self, _: &wgpu::Device) -> bool {
            self.0.load(Relaxed)
        }
    }

    /// There are no threads, and the browser compiles shaders on its own.
    pub fn with_stack<T>(_: usize, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        work()
    }

    /// The browser holds the modules, so none takes stack to drop.
    pub struct SharedModule;

    impl SharedModule {
        pub fn new(_: &wgpu::ShaderModule) -> Self {
            Self
        }

        pub fn may_be_in_use(&self) -> bool {
            false
        }
    }

    /// The browser polls.
    pub fn poll_in_background(_: &Context, _: impl FnOnce()) {}
}
