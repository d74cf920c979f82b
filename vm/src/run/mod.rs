//! The interpreter. It decodes each instruction once for a wave of threads, runs the waves of a
//! workgroup in turns between barriers, and spreads workgroups over rayon's threads.
//!
//! Registers always have 32 lanes. A smaller wave leaves some idle, and a wider one has several
//! sets of registers.

mod arithmetic;
mod atomic;
mod buffer;
mod check;
mod control;
mod dispatch;
mod group;
mod lanes;
mod memory;
mod print;
mod register;
mod texture;
mod wave;
mod wide;

use std::fmt;
use std::sync::atomic::AtomicU32;

pub use crate::fault::{Access, Fault, FaultKind, Site, Thread};
pub use buffer::Buffer;
pub use inslang_types::{Channel, StorageFormat};
pub use texture::{AddressMode, Comparison, Filter, Image, Sampler, TexelFormat, TextureView};

use crate::format::{
    Kernel, LoadError, Module, Op, Preset, ResourceKind, Slot, WaveSize, WaveSizes,
};
use arithmetic::{Compute, Operands};

/// A kernel that is ready to run.
pub struct Program {
    kernel: Kernel,
    steps: Vec<Step>,
    /// The words of each resource that is a constant table. The others have none.
    tables: Vec<Vec<AtomicU32>>,
}

/// An instruction, decoded.
struct Step {
    op: Op,
    /// The function that does the work, if the operation needs only registers.
    compute: Option<Compute>,
    /// The first operands. With `compute`, the literals are left out.
    operands: Operands,
    /// How many registers it writes.
    outputs: u32,
}

impl Program {
    /// Loads the kernel of this name from a bytecode file.
    pub fn load(bytes: &[u8], name: &str) -> Result<Self, Error> {
        let mut kernels = Module::decode(bytes).map_err(Error::Load)?.kernels.into_iter();
        let kernel = kernels.find(|kernel| kernel.name == name);
        let missing = || Error::Invalid(format!("the bytecode has no compute shader `{name}`"));
        Ok(Self::prepare(kernel.ok_or_else(missing)?))
    }

    fn prepare(kernel: Kernel) -> Self {
        let steps = kernel.code.iter().map(|instruction| {
            let [literals, outputs, inputs] = kernel.operands_of(instruction);
            let last = inputs.last().and_then(|&register| kernel.constant(register));
            let compute = arithmetic::select(instruction.op, instruction.ty, last);
            let literals = if compute.is_some() { &[] } else { literals };
            let mut given = literals.iter().chain(outputs).chain(inputs).copied();
            let operands = std::array::from_fn(|_| given.next().unwrap_or(0));
            Step { op: instruction.op, compute, operands, outputs: instruction.outputs }
        });
        let tables = kernel.resources.iter().map(|resource| match &resource.kind {
            ResourceKind::Table(words) => words.iter().copied().map(AtomicU32::new).collect(),
            _ => Vec::new(),
        });
        Self { steps: steps.collect(), tables: tables.collect(), kernel }
    }

    /// The slots at which a dispatch must bind a resource.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.kernel.resources.iter().filter_map(|resource| match resource.kind {
            ResourceKind::Buffer(slot)
            | ResourceKind::WritableBuffer(slot)
            | ResourceKind::Texture(slot, _)
            | ResourceKind::Sampler(slot) => Some(slot),
            _ => None,
        })
    }

    /// The wave sizes at which the kernel can run, or `None` if any will do.
    pub fn wave_sizes(&self) -> Option<WaveSizes> {
        self.kernel.wave_sizes
    }

    /// Runs a dispatch to its end. `print` gets the text of each `printf`, on this thread.
    ///
    /// Waves have the size that the kernel prefers, or else the allowed one nearest to the default.
    pub fn run(&self, dispatch: &Dispatch, print: &mut dyn FnMut(&str)) -> Result<(), Error> {
        let size = match self.wave_sizes() {
            Some(sizes) => sizes.choose(sizes.preferred().unwrap_or_default()),
            None => WaveSize::default(),
        };
        self.run_with_wave_size(size, dispatch, print)
    }

    /// Like [`run`](Self::run), with waves of this size. It fails if the kernel needs another.
    pub fn run_with_wave_size(
        &self,
        size: WaveSize,
        dispatch: &Dispatch,
        print: &mut dyn FnMut(&str),
    ) -> Result<(), Error> {
        if let Some(own) = self.wave_sizes().filter(|own| !own.contains(size)) {
            let (name, asked) = (&self.kernel.name, size.lanes());
            let why = format!("`{name}` was compiled for waves of {own}, not {asked}");
            return Err(Error::Invalid(why));
        }
        dispatch::run(self, dispatch, size, print)
    }
}

impl Kernel {
    fn constant(&self, register: u32) -> Option<u32> {
        match self.presets.get(register as usize) {
            Some(&Preset::Constant(bits)) => Some(bits),
            _ => None,
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.kernel.name).finish_non_exhaustive()
    }
}

/// The inputs of one run of a kernel.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Dispatch<'a> {
    /// The workgroups along each axis.
    pub groups: [u32; 3],
    /// The resources. Those that the kernel does not use are ignored.
    pub bindings: &'a [(Slot, Bound<'a>)],
    /// The bytes of the push constant.
    pub push_constant: &'a [u8],
    /// The ids and values of specialization constants, where a bool is 0 or 1. Constants that are
    /// not listed keep their defaults.
    pub constants: &'a [(u32, f64)],
    /// Turns on checked mode.
    pub checks: Option<Checks>,
}

impl<'a> Dispatch<'a> {
    /// A dispatch of this many workgroups along each axis, with nothing bound.
    pub fn new(groups: [u32; 3]) -> Self {
        Self { groups, ..Self::default() }
    }

    /// Sets [`bindings`](Self::bindings).
    #[must_use]
    pub fn with_bindings(self, bindings: &'a [(Slot, Bound<'a>)]) -> Self {
        Self { bindings, ..self }
    }

    /// Sets [`push_constant`](Self::push_constant).
    #[must_use]
    pub fn with_push_constant(self, push_constant: &'a [u8]) -> Self {
        Self { push_constant, ..self }
    }

    /// Sets [`constants`](Self::constants).
    #[must_use]
    pub fn with_constants(self, constants: &'a [(u32, f64)]) -> Self {
        Self { constants, ..self }
    }

    /// Sets [`checks`](Self::checks).
    #[must_use]
    pub fn with_checks(self, checks: Option<Checks>) -> Self {
        Self { checks, ..self }
    }
}

/// What is bound to a [`Slot`].
#[derive(Clone)]
#[non_exhaustive]
pub enum Bound<'a> {
    /// The words of a buffer. They are atomic so that a kernel's races harm only its results.
    Buffer(&'a [AtomicU32]),
    /// One texture, or the elements of an array.
    Textures(Vec<TextureView<'a>>),
    /// One sampler, or the elements of an array.
    Samplers(Vec<Sampler>),
}

/// The settings of checked mode, which stops at an index out of range, a read of uninitialized
/// group memory, a data race, a barrier that only some threads reach, and an endless loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// The loop iterations that a wave of threads may make in all. A million by default.
    pub step_limit: u64,
    /// Whether to stop at the first operation that gives a NaN. Off by default.
    pub trap_nan: bool,
}

impl Checks {
    /// Sets [`step_limit`](Self::step_limit).
    #[must_use]
    pub fn with_step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// Sets [`trap_nan`](Self::trap_nan).
    #[must_use]
    pub fn with_trap_nan(self, trap_nan: bool) -> Self {
        Self { trap_nan, ..self }
    }
}

impl Default for Checks {
    fn default() -> Self {
        Self { step_limit: 1_000_000, trap_nan: false }
    }
}

/// Why a kernel did not run to its end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a module.
    Load(LoadError),
    /// The request does not suit the kernel, for this reason.
    Invalid(String),
    /// A thread did something wrong.
    Fault(Box<Fault>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::Invalid(why) => f.write_str(why),
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
