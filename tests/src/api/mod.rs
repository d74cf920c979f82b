//! The macro and the runtime, used as a user would.

mod bindings;
mod blocks;
mod buffers;
mod callable;
mod checked;
mod coherence;
mod cpu;
mod defaults;
mod dispatch;
mod drawing;
mod errors;
mod experimental;
mod gradients;
mod host_types;
mod imports;
mod inline_cases;
mod lengths;
mod matrix_order;
mod names;
mod outside;
mod precise;
mod profiles;
mod recompile;
mod round_trip;
mod same_names;
mod samples;
mod small_stack;
mod source;
mod textures;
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

#[track_caller]
fn assert_fails<T>(result: Result<T>, expected: &str) {
    let message = result.err().expect("the call should fail").to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}
