//! The ways to ask for the interpreter.

use super::ContextBuilder;
use crate::cpu::{Checks, WaveSize};
use crate::gpu::backend::BackendChoice;
use crate::gpu::{Context, Error};

impl Context {
    /// A context that runs compute shaders on the CPU, and needs no driver. It cannot draw.
    pub fn cpu() -> Result<Self, Error> {
        Self::builder().cpu().build()
    }

    /// Like [`cpu`](Self::cpu), but a dispatch stops with [`Error::Fault`] at a shader's first
    /// mistake.
    pub fn checked(checks: Checks) -> Result<Self, Error> {
        Self::builder().checked(checks).build()
    }
}

impl ContextBuilder {
    /// Takes the interpreter, as [`Context::cpu`] does.
    pub fn cpu(self) -> Self {
        // This overrides whatever the environment or an earlier call has asked for.
        Self { choice: Some(BackendChoice::Cpu), adapter: None, ..self }
    }

    /// Takes the interpreter in checked mode, as [`Context::checked`] does.
    pub fn checked(mut self, checks: Checks) -> Self {
        self.cpu.checks = Some(checks);
        self.cpu()
    }

    /// Gives waves this size if the context runs on the CPU, in place of what `INSLANG_WAVE_SIZE`
    /// says, or else 32. A GPU has its own size.
    pub fn cpu_wave_size(mut self, size: WaveSize) -> Self {
        self.cpu.wave_size = Some(size);
        self
    }
}
