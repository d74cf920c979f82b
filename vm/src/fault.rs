//! What a thread did wrong, and where.

use std::fmt::{self, Display, Formatter};

/// A mistake that a shader has made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What happened.
    pub kind: FaultKind,
    /// The place in the source, and the thread that was there.
    pub site: Site,
}

/// A thread at a place in a shader's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The path of the source file.
    pub file: String,
    /// The line, counting from 1.
    pub line: u32,
    /// The thread.
    pub thread: Thread,
}

/// A thread of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thread {
    /// `SV_DispatchThreadID`
    pub id: [u32; 3],
    /// `SV_GroupID`
    pub group: [u32; 3],
    /// `SV_GroupThreadID`
    pub local: [u32; 3],
}

/// The kinds of [`Fault`]. All but `Assertion` are only found in checked mode.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FaultKind {
    /// An index lies outside its array, vector or matrix.
    IndexOutOfRange {
        /// The variable or buffer that is indexed. It is empty for a value with no name.
        name: String,
        /// The index that the shader has used.
        index: i64,
        /// The number of elements.
        len: u32,
    },
    /// A load or a store lies outside its texture.
    TexelOutOfRange {
        /// The texture's name in the shader.
        name: String,
        /// x, y, z or the layer, and the level.
        at: [i32; 4],
        /// The width, height and depth or layers of that level, and the number of levels.
        size: [u32; 4],
    },
    /// `groupshared` memory is read before any thread of the workgroup has written it.
    Uninitialized {
        /// The variable or its element: `tile[3]`.
        location: String,
    },
    /// Two threads use one place with no barrier between them, and one of them changes it.
    Race {
        /// The variable, buffer or texture, or its element: `tile[3]`.
        location: String,
        /// What the thread of the fault does.
        access: Access,
        /// What the other thread did.
        other_access: Access,
        /// The other thread, and the place of its access.
        other: Site,
    },
    /// Some threads of a workgroup wait at a barrier that others do not reach.
    DivergentBarrier {
        /// The first thread that is not there.
        absent: Thread,
    },
    /// A wave has made too many loop iterations.
    StepLimit {
        /// The `step_limit` of the checks, which the wave has passed.
        limit: u64,
    },
    /// An operation gave a NaN.
    NotANumber {
        /// The operation's [name](crate::format::Op::name) in the bytecode.
        operation: String,
        /// The operation's operands.
        operands: Vec<f64>,
    },
    /// The condition of an `assert` is false.
    Assertion,
}

/// One side of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// A plain load.
    Read,
    /// A plain store of these bits; for a texel, those of its first channel.
    Write(u32),
    /// An atomic operation.
    Atomic,
}

impl Fault {
    /// A failed `assert`, in the thread with this `SV_DispatchThreadID` among groups of this size.
    pub(crate) fn assertion(file: String, line: u32, id: [u32; 3], size: [u32; 3]) -> Self {
        let group = [0, 1, 2].map(|axis| id[axis] / size[axis]);
        let local = [0, 1, 2].map(|axis| id[axis] % size[axis]);
        Self {
            kind: FaultKind::Assertion,
            site: Site { file, line, thread: Thread { id, group, local } },
        }
    }
}

impl Display for Thread {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "thread {:?}", self.id)?;
        // A vertex or a fragment is in no group, and a group of one thread adds nothing.
        if self.id == self.group {
            return Ok(());
        }
        write!(f, " (thread {:?} of group {:?})", self.local, self.group)
    }
}

impl Display for Site {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}, {}", self.file, self.line, self.thread)
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Read => f.write_str("a read"),
            Self::Atomic => f.write_str("an atomic operation"),
            // Memory has no types, but the two readings are rarely both plausible.
            Self::Write(bits) if (1e-12..1e12).contains(&f32::from_bits(bits).abs()) => {
                write!(f, "a write of {bits:#x} ({:?} as a float)", f32::from_bits(bits))
            }
            Self::Write(bits) => write!(f, "a write of {}", bits as i32),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FaultKind::IndexOutOfRange { name, index, len } => {
                write!(f, "index {index} is out of range for a length of {len}")?;
                if !name.is_empty() {
                    write!(f, " in `{name}`")?;
                }
            }
            FaultKind::TexelOutOfRange {
                name,
                at: [at @ .., level],
                size: [size @ .., levels],
            } => write!(
                f,
                "texel {at:?} of level {level} is outside `{name}`, whose size is {size:?} with {levels} levels"
            )?,
            FaultKind::Uninitialized { location } => {
                write!(f, "`{location}` is read before it is written; is a barrier missing?")?
            }
            FaultKind::Race { location, access, other_access, other } => {
                let why = if other.thread.group == self.site.thread.group {
                    "no barrier for that memory lies between these accesses"
                } else {
                    "nothing orders the accesses of different workgroups"
                };
                write!(f, "data race on `{location}`: {why}")?;
                return write!(f, "\n  {other_access} at {other}\n  {access} at {}", self.site);
            }
            FaultKind::DivergentBarrier { absent } => {
                write!(f, "only some threads reach this barrier: {absent} does not")?
            }
            FaultKind::StepLimit { limit } => {
                write!(f, "a loop is still running after {limit} iterations")?
            }
            FaultKind::NotANumber { operation, operands } => {
                write!(f, "{operation} of {operands:?} gives NaN")?
            }
            FaultKind::Assertion => f.write_str("assertion failed")?,
        }
        write!(f, "\n  at {}", self.site)
    }
}

impl std::error::Error for Fault {}
