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

    use crate::Context;

    pub fn spirv_source(words: Cow<'_, [u32]>) -> wgpu::ShaderSource<'_> {
        wgpu::ShaderSource::SpirV(words)
    }

    pub fn wait_until_idle(device: &wgpu::Device) {
        match device.as_core() {
            // `wgpu::Device::poll` panics if the device is lost while it waits.
            Some(core) => _ = core.poll(wgpu::wgt::PollType::wait_indefinitely()),
            None => _ = device.poll(wgpu::PollType::wait_indefinitely()),
        }
    }

    /// wgpu reports a loss only to one callback, which may be the application's. So ask its core.
    pub fn is_lost(device: &wgpu::Device) -> bool {
        device.as_core().is_some_and(|core| !core.is_valid())
    }

    /// A native device calls back only while someone polls it.
    pub fn poll_in_background(ctx: &Context, on_loss: impl FnOnce() + Clone + Send + 'static) {
        let ctx = ctx.clone();
        let poll = move || {
            if ctx.wait().is_err() {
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

    use crate::Context;

    pub fn spirv_source(_: Cow<'_, [u32]>) -> wgpu::ShaderSource<'_> {
        unreachable!("every entry point carries WGSL on the web")
    }

    pub fn wait_until_idle(_: &wgpu::Device) {}

    pub fn is_lost(_: &wgpu::Device) -> bool {
        false
    }

    /// The browser polls.
    pub fn poll_in_background(_: &Context, _: impl FnOnce()) {}
}
