//! Running and debugging compute shaders with no GPU.
//!
//! [`Context::cpu`](crate::Context::cpu) and [`Context::checked`](crate::Context::checked) give a
//! context whose dispatches an interpreter runs. Everything else is used as on the GPU, and is
//! refused for the same reasons.

// The rest of the runtime knows this module only as `CpuSettings`, and as the `Backend` that those
// give for a device that runs nothing.

mod arguments;
mod backend;
mod commands;
pub(crate) mod function;
mod memory;
mod settings;
mod texture;

use std::any::Any;

pub use inslang_vm::format::WaveSize;
pub use inslang_vm::run::{Access, Checks, Fault, FaultKind, Site, Thread};

pub(crate) use settings::CpuSettings;

use crate::gpu::Error;
use crate::gpu::backend::BackendData;

/// What this back end has kept with a resource. It has nothing for one that the application made.
fn own_data<T: Any>(data: &BackendData, what: impl std::fmt::Display) -> Result<&T, Error> {
    data.as_deref().and_then(|data| data.downcast_ref()).ok_or_else(|| wrapped(what))
}

/// The error for a resource whose contents only wgpu has.
fn wrapped(what: impl std::fmt::Display) -> Error {
    Error::incompatible(what, "wraps a wgpu object, which the CPU back end cannot use")
}

/// The interpreter's error about `what`, as the runtime's.
fn failure(what: impl std::fmt::Display, error: inslang_vm::run::Error) -> Error {
    match error {
        inslang_vm::run::Error::Fault(fault) => Error::Fault(fault),
        other => Error::incompatible(what, format!("does not work on the CPU: {other}")),
    }
}
