//! Running and debugging compute shaders with no GPU.
//!
//! [`Context::cpu`] and [`Context::checked`] give a context whose dispatches an interpreter runs.
//! Everything else is used as on the GPU, and is refused for the same reasons.

// Each resource still has its wgpu object, of a device that runs nothing, so the runtime's checks
// and wgpu's serve both back ends. Only the bytes lie here.

mod arguments;
mod commands;
mod device;
pub(crate) mod function;
mod memory;
mod texture;

pub use inslang_vm::format::WaveSize;
pub use inslang_vm::run::{Access, Checks, Fault, FaultKind, Site, Thread};

pub(crate) use arguments::Resources;
pub(crate) use commands::{Command, Executor, Kernel};
pub(crate) use device::{OWN_FEATURES, adapter};
pub(crate) use memory::Memory;
pub(crate) use texture::{Image, sampler};

use crate::{Context, Error};

impl Context {
    /// A context that runs compute shaders on the CPU, and needs no driver. It cannot draw.
    pub fn cpu() -> Result<Self, Error> {
        Self::builder().cpu().build()
    }

    /// Like [`cpu`](Self::cpu), but a dispatch stops with [`Error::Fault`] at a shader's first mistake.
    pub fn checked(checks: Checks) -> Result<Self, Error> {
        Self::builder().checked(checks).build()
    }
}

/// The error for a resource that has no bytes here.
fn wrapped(what: impl std::fmt::Display) -> Error {
    Error::incompatible(what, "wraps a wgpu object, which the CPU back end cannot use")
}

/// Words what the interpreter says about `what`.
fn failure(what: impl std::fmt::Display, error: inslang_vm::run::Error) -> Error {
    match error {
        inslang_vm::run::Error::Fault(fault) => Error::Fault(fault),
        other => Error::incompatible(what, format!("does not work on the CPU: {other}")),
    }
}
