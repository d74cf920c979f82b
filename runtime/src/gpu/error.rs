//! Everything that can go wrong at run time.

use std::fmt;

use inslang_vm::fault::Fault;

#[cfg(feature = "compiler")]
use crate::recompile::CompileError;
#[cfg(not(feature = "compiler"))]
use absent::Absent as CompileError;

/// Why a call failed. Each message names the binding, buffer or limit at fault.
///
/// `Debug` prints the message too, so that it is what a user sees when `main` returns the error.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// wgpu found no adapter.
    #[error("no graphics adapter was found ({reason}); {INSTALL_ADVICE}")]
    NoAdapter { reason: String },

    /// An environment variable has a value that cannot be honoured.
    #[error("{variable} is `{value}`, but must be {expected}")]
    Environment { variable: &'static str, value: String, expected: String },

    /// The device lacks a feature.
    #[error("{what} needs wgpu features that the device lacks: {}", FeatureNames(*.features))]
    MissingFeatures { what: String, features: wgpu::Features },

    /// Something is larger than one of [`wgpu::Limits`] allows.
    #[error("{what} needs `{limit}` to be {needed}, but the device's is {available}")]
    LimitExceeded { what: String, limit: &'static str, needed: u64, available: u64 },

    /// A buffer holds less than its use needs.
    #[error("{what} needs at least {needed} bytes, but its buffer {}", Holds(*.size))]
    BufferTooSmall { what: String, needed: u64, size: u64 },

    /// A slice starts or ends where the device cannot.
    #[error("{what} needs a multiple of {alignment} bytes, but has a slice boundary at byte {at}")]
    Misaligned { what: String, at: u64, alignment: u64 },

    /// A range of elements, mips or layers reaches outside its resource.
    #[error("the range {start}..{end} is outside {what}, of length {len}")]
    OutOfRange { what: String, start: usize, end: usize, len: usize },

    /// Data does not have the size of its destination.
    #[error("{what} takes {expected} bytes, but {found} were given")]
    SizeMismatch { what: String, expected: u64, found: u64 },

    /// One buffer or texture is both read and written by a single command.
    #[error("{read} reads the resource that {written} writes; use two, or bind it only once")]
    Aliased { read: String, written: String },

    /// A resource does not suit its use: it has the wrong format, usage or context, for example.
    #[error("{what} {problem}")]
    Incompatible { what: String, problem: String },

    /// A variant of a module has errors. It only occurs with the feature `compiler`.
    #[error(transparent)]
    Compile(#[from] CompileError),

    /// A call that waits for the device was made on the web.
    #[error("`{call}` would block, which a browser does not allow; use `{instead}`")]
    WouldBlock { call: &'static str, instead: &'static str },

    /// The context runs on the CPU, which only does compute.
    #[error(
        "{what} needs a GPU, but the context runs compute shaders on the CPU; {INSTALL_ADVICE}"
    )]
    NeedsGpu { what: String },

    /// An `assert` has failed, or checked mode has found a mistake in a shader.
    #[error("{0}")]
    Fault(Box<Fault>),

    /// The device has crashed, or was removed or destroyed. Nothing made from it works any more.
    #[error("the device was lost")]
    DeviceLost,

    /// The device has run out of memory.
    #[error("the device has no memory left for {what}")]
    OutOfMemory { what: String },

    /// wgpu refused something for a reason that has no variant of its own.
    #[error("wgpu refused {what}: {message}")]
    Wgpu { what: String, message: String },
}

#[cfg(not(feature = "compiler"))]
mod absent {
    /// Stands for the cause of an error that cannot occur with this build's features, so that
    /// `Error` has the same variants in every build. The field is private so that no `match` can
    /// rely on there being no such value.
    #[derive(Clone, Debug, PartialEq, thiserror::Error)]
    #[error(transparent)]
    pub struct Absent(std::convert::Infallible);
}

const INSTALL_ADVICE: &str = if cfg!(target_vendor = "apple") {
    "inslang needs Metal, which virtual machines may not have"
} else if cfg!(target_family = "wasm") {
    "use a browser that has WebGPU, on a page that is served over HTTPS or from localhost"
} else if cfg!(windows) {
    "install your GPU's driver, with Direct3D 12 or Vulkan"
} else {
    "install your GPU's Vulkan driver, or Mesa's lavapipe, which runs on the CPU \
     (Debian and Ubuntu: `apt install libvulkan1 mesa-vulkan-drivers`)"
};

impl Error {
    pub(crate) fn incompatible(what: impl fmt::Display, problem: impl Into<String>) -> Self {
        Self::Incompatible { what: what.to_string(), problem: problem.into() }
    }

    /// Fails unless `needed` is within the limit.
    pub(crate) fn check_limit(
        what: impl fmt::Display,
        limit: &'static str,
        needed: impl Into<u64>,
        available: impl Into<u64>,
    ) -> Result<(), Self> {
        let (needed, available) = (needed.into(), available.into());
        if needed > available {
            return Err(Self::LimitExceeded { what: what.to_string(), limit, needed, available });
        }
        Ok(())
    }

    /// Fails unless `at` is a multiple of `alignment`.
    pub(crate) fn check_aligned(
        what: impl fmt::Display,
        at: u64,
        alignment: u64,
    ) -> Result<(), Self> {
        if !at.is_multiple_of(alignment) {
            return Err(Self::Misaligned { what: what.to_string(), at, alignment });
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct FeatureNames(wgpu::Features);

impl fmt::Display for FeatureNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter_names().map(|(name, _)| name).collect();
        f.write_str(&names.join(", "))?;
        if self.0.intersects(wgpu::Features::all_experimental_mask()) {
            f.write_str("; only `ContextBuilder::experimental` asks for experimental ones")?;
        }
        Ok(())
    }
}

struct Holds(u64);

impl fmt::Display for Holds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => f.write_str("is empty"),
            size => write!(f, "holds {size}"),
        }
    }
}

/// How a message refers to something: "binding `y`", or "the buffer" where there is no name.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a>(pub &'static str, pub Option<&'a str>);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(kind, Some(name)) => write!(f, "{kind} `{name}`"),
            Self(kind, None) => write!(f, "the {kind}"),
        }
    }
}
