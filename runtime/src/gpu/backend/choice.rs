//! Which back end the user has asked for.

use std::env;

use crate::gpu::Error;

/// The back end that a builder or `INSLANG_BACKEND` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BackendChoice {
    Any,
    Gpu,
    Cpu,
    Checked,
}

impl BackendChoice {
    pub fn from_environment() -> Result<Self, Error> {
        let (variable, has_cpu) = ("INSLANG_BACKEND", cfg!(feature = "cpu"));
        let value = env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
        let expected = match value.to_lowercase().as_str() {
            "" => return Ok(Self::Any),
            "gpu" => return Ok(Self::Gpu),
            "cpu" if has_cpu => return Ok(Self::Cpu),
            "checked" if has_cpu => return Ok(Self::Checked),
            _ if has_cpu => "`gpu`, `cpu` or `checked`",
            _ => "`gpu`, since inslang was built without its feature `cpu`",
        };
        Err(Error::Environment { variable, value, expected: expected.into() })
    }
}
