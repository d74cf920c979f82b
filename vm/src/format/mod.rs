//! The bytecode: kernels of scalar register instructions, which a wave of threads runs together.
//!
//! A register holds 32 bits for each lane of a wave. A 64-bit number takes two, the low word first;
//! a bool is 0 or 1; a `half` is a rounded `f32`. An instruction may overwrite its outputs in every
//! lane, except for [`Op::Move`], which keeps those of the lanes that are not active.
//!
//! The lanes that are furthest back in a function run first, and others join them where they wait.
//! For structured code in source order, threads thus meet again as early as they can.

mod decode;
mod disassemble;
mod encode;
pub mod log;
mod op;
mod pattern;
pub(crate) mod print;
mod verify;

pub use inslang_types::{Dimension, WaveSize, WaveSizes};
#[cfg(feature = "interpreter")]
pub(crate) use op::OpKind;
pub use op::{Op, Type};
pub use pattern::{Conversion, Piece, parse_pattern};

/// The threads that the interpreter computes at once, which are those of a wave by default.
pub const LANES: usize = 32;
/// The version that is written. Files of every earlier one are read too.
pub const VERSION: u32 = 2;
const MAGIC: &[u8; 4] = b"ISBC";

/// The contents of a bytecode file. Its `Display` is the disassembly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    /// A kernel for each compute entry point.
    pub kernels: Vec<Kernel>,
}

/// A compute entry point, with all that it calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kernel {
    /// The entry point's name.
    pub name: String,
    /// The registers that give the size of a workgroup: constant or specialization presets.
    pub workgroup_size: [u32; 3],
    /// The wave sizes at which the code is right, or `None` if it is right at any.
    pub wave_sizes: Option<WaveSizes>,
    /// How many registers there are, with the presets.
    pub registers: u32,
    /// The values of the first registers, which no instruction writes.
    pub presets: Vec<Preset>,
    /// The memory, textures and samplers that instructions name by index.
    pub resources: Vec<Resource>,
    /// What [`Op::Print`] names by index.
    pub prints: Vec<Print>,
    /// The paths of source files.
    pub files: Vec<String>,
    /// The places in those files that instructions come from.
    pub places: Vec<Place>,
    /// The first instruction of each function. A function calls only earlier ones, and the last is
    /// the entry point.
    pub functions: Vec<u32>,
    /// The instructions of all functions.
    pub code: Vec<Instruction>,
    /// The operands of all instructions.
    pub operands: Vec<u32>,
}

/// The value of a register that is set before a thread starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    /// A constant with these bits.
    Constant(u32),
    /// A specialization constant.
    Specialization {
        /// The constant's `SpecId`.
        id: u32,
        /// The constant's type. It has 32 bits, or else is `F64`, and this is its low word.
        ty: Type,
        /// The constant's bits, unless the host sets it.
        default: u32,
    },
    /// The length of the array that ends a buffer.
    Length {
        /// The buffer, as an index into [`Kernel::resources`].
        resource: u32,
        /// The byte at which the array starts.
        offset: u32,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// A system value, and its axis if it has three.
    System(System, u8),
    /// The high word of a specialization constant that is a `double`.
    HighWord {
        /// The constant's `SpecId`.
        id: u32,
        /// The word, unless the host sets the constant.
        default: u32,
    },
}

op::numbered! {
    /// A fact about a thread or its dispatch.
    System {
        /// `SV_DispatchThreadID`
        DispatchThreadId,
        /// `SV_GroupID`
        GroupId,
        /// `SV_GroupThreadID`
        GroupThreadId,
        /// `SV_GroupIndex`
        GroupIndex,
        /// The workgroups of the dispatch.
        GroupCount,
        /// The thread's number in its wave.
        LaneIndex,
        /// The wave's number in its workgroup.
        WaveIndex,
        /// The waves of a workgroup.
        WaveCount,
        /// The threads of a wave.
        LaneCount,
    }
}

/// A variable, a buffer, a texture or a sampler.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// The name that messages use. It is empty for a resource that the compiler has synthesized.
    pub name: String,
    /// The bytes of an element if the resource is an array, or else 0. Only messages use this.
    pub stride: u32,
    /// The kind of resource, and where it lies.
    pub kind: ResourceKind,
}

/// The kinds of [`Resource`]. Outside a memory, loads give zero and stores do nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// A variable of this many words, of which each thread has its own.
    Private(u32),
    /// A variable of this many words, which the threads of a workgroup share.
    Group(u32),
    /// Constant words.
    Table(Vec<u32>),
    /// The push constant.
    PushConstant,
    /// A uniform or read-only storage buffer.
    Buffer(Slot),
    /// A storage buffer that may be written.
    WritableBuffer(Slot),
    /// A texture, or an array of them.
    Texture(Slot, Dimension),
    /// A sampler, or an array of them.
    Sampler(Slot),
}

/// Where the host binds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The number in that set.
    pub binding: u32,
}

/// A call of `printf`.
#[derive(Clone, Debug, PartialEq)]
pub struct Print {
    /// The format string, which [`parse_pattern`] reads.
    pub pattern: String,
    /// For each conversion, the types of the argument's components.
    pub arguments: Vec<Vec<Type>>,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// An index into [`Kernel::files`].
    pub file: u32,
    /// The line, counting from 1.
    pub line: u32,
}

/// An operation, and the place of its operands: literals, then output and then input registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What the instruction does.
    pub op: Op,
    /// The type that it works on; `U32` where that does not matter.
    pub ty: Type,
    /// An index into [`Kernel::places`].
    pub place: u32,
    /// The index of the first operand in [`Kernel::operands`].
    pub start: u32,
    /// How many literals it has.
    pub literals: u32,
    /// How many registers it writes.
    pub outputs: u32,
    /// How many registers it reads.
    pub inputs: u32,
}

impl Kernel {
    /// Appends an instruction, given its literals, outputs and inputs.
    pub fn push(&mut self, op: Op, ty: Type, place: u32, [literals, outputs, inputs]: [&[u32]; 3]) {
        self.code.push(Instruction {
            op,
            ty,
            place,
            start: self.operands.len() as u32,
            literals: literals.len() as u32,
            outputs: outputs.len() as u32,
            inputs: inputs.len() as u32,
        });
        // The lists are short, and at opt-level 0, where the macro runs, a copy costs five pushes.
        self.push_operands(literals);
        self.push_operands(outputs);
        self.push_operands(inputs);
    }

    #[inline(always)]
    fn push_operands(&mut self, mut operands: &[u32]) {
        while let [operand, rest @ ..] = operands {
            self.operands.push(*operand);
            operands = rest;
        }
    }

    /// The literals, outputs and inputs of one of the kernel's instructions.
    #[inline]
    pub fn operands_of(&self, instruction: &Instruction) -> [&[u32]; 3] {
        let (all, literals) = (self.operands.as_slice(), instruction.start as usize);
        let outputs = literals + instruction.literals as usize;
        let inputs = outputs + instruction.outputs as usize;
        let end = inputs + instruction.inputs as usize;
        [&all[literals..outputs], &all[outputs..inputs], &all[inputs..end]]
    }
}

/// Why bytes are not a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a bytecode file does.
    NotBytecode,
    /// The file has this version, which is not from 1 to [`VERSION`].
    Version(u32),
    /// The file breaks this rule of the format.
    Damaged(String),
}

impl std::fmt::Display for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotBytecode => write!(f, "this is not inslang bytecode"),
            Self::Version(version) => write!(
                f,
                "the bytecode has version {version}, and only 1 to {VERSION} are known; compile the shader again"
            ),
            Self::Damaged(why) => write!(f, "the bytecode is damaged: {why}"),
        }
    }
}

impl std::error::Error for LoadError {}

/// FNV-1a, which any change of one byte changes.
fn checksum(bytes: &[u8]) -> u32 {
    let (mut hash, mut at) = (0x811c_9dc5u32, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}
