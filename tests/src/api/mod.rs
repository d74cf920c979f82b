//! The macro and the runtime, used as a user would.

/// Ends a test early on a device that lacks these features, or this limit.
macro_rules! needs {
    ($limit:ident >= $least:literal) => {
        needs!(@ super::ctx().device().limits().$limit >= $least, stringify!($limit))
    };
    ($($feature:ident),+) => {$(
        let has_it = super::ctx().device().features().contains(inslang::wgpu::Features::$feature);
        needs!(@ has_it, stringify!($feature));
    )+};
    (@ $is_met:expr, $what:expr) => {
        if !$is_met {
            return super::skip($what);
        }
    };
}

mod algorithms;
mod arrays;
mod bindings;
mod blocks;
mod buffers;
mod callable;
mod checked;
mod coherence;
mod constants;
mod cpu;
mod defaults;
mod dispatch;
mod drawing;
mod errors;
mod experimental;
mod fields;
mod generic;
mod gradients;
mod host_types;
mod imports;
mod inline_cases;
mod lengths;
mod log;
mod matrix_order;
mod names;
mod options;
mod outside;
mod permutations;
mod platforms;
mod precise;
mod profiler;
mod profiles;
#[cfg(not(feature = "wgpu-30"))]
mod ray_pipelines;
mod recompile;
mod recording;
mod round_trip;
mod same_names;
mod samples;
mod shared_vertices;
mod small_stack;
mod source;
mod textures;
mod values;
mod wave_size;
mod waves;
mod wgsl;
mod wrappers;

use std::sync::LazyLock;

use inslang::Context;

type Result<T = ()> = std::result::Result<T, inslang::Error>;

/// One device for all tests, which also shows that threads can share it.
fn ctx() -> &'static Context {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| Context::new().unwrap());
    &CONTEXT
}

/// Whether that device is OpenGL's, or stands in for it.
fn is_opengl() -> bool {
    ctx().device().adapter_info().backend == inslang::wgpu::Backend::Gl
        || ctx().platform() == Some(inslang::Platform::OpenGlEs)
}

/// The lavapipe of `scripts/test` has everything, so there no test may skip itself.
fn skip(lacking: &str) -> Result {
    let is_another_device =
        ctx().platform().is_some() || std::env::var_os("INSLANG_OWN_GPU").is_some();
    assert!(is_another_device, "the device lacks {lacking}");
    println!("skipped, since the device lacks {lacking}");
    Ok(())
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, expected: &str) {
    let message = result.err().expect("the call should fail").to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}
