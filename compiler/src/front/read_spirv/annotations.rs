//! Names and decorations.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Decoration, FPFastMathMode, Op, Word};

use super::decode::Instruction;
use super::problem::{Result, invalid, unsupported};
use crate::base::reflect::Access;
use crate::base::{Map, Set};
use crate::ir::{Coherence, Interpolation, MatrixOrder, Sampling};

/// What the module says of an id, or of a member of a struct.
#[derive(Clone, Copy, Default)]
pub(super) struct Annotation<'a> {
    pub name: &'a str,
    pub block: Option<BlockKind>,
    pub built_in: Option<BuiltIn>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    pub blend_source: Option<u32>,
    pub spec_id: Option<u32>,
    pub offset: Option<u32>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    /// In the IR's terms, where a row is what SPIR-V calls a column.
    pub matrix_order: Option<MatrixOrder>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub access: Option<Access>,
    pub coherence: Coherence,
    /// Other variables may name the same memory.
    pub is_aliased: bool,
    /// `NoContraction` on a result, or `Invariant` on an output.
    pub is_precise: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// Its variable's storage class says what it is.
    Block,
    /// A storage buffer, as SPIR-V before 1.3 declares one.
    BufferBlock,
}

#[derive(Default)]
pub(super) struct Annotations<'a> {
    all: Map<(Word, Option<u32>), Annotation<'a>>,
    /// Whether anything is `NonUniform`. Compilers differ in which step from an index to its
    /// resource they decorate, so every index into an array of resources then counts as such.
    pub has_non_uniform: bool,
}

impl<'a> Annotations<'a> {
    pub fn of(&self, id: Word) -> Annotation<'a> {
        self.all.get(&(id, None)).copied().unwrap_or_default()
    }

    pub fn of_member(&self, id: Word, member: u32) -> Annotation<'a> {
        self.all.get(&(id, Some(member))).copied().unwrap_or_default()
    }

    pub fn strengthen(&mut self, variable: Word, coherence: Coherence) {
        let own = self.all.entry((variable, None)).or_default();
        own.coherence = own.coherence.max(coherence);
    }

    pub fn add(&mut self, instruction: &'a Instruction) -> Result<()> {
        let is_member = matches!(
            instruction.op,
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString
        );
        let member = if is_member { Some(instruction.literal(1)?) } else { None };
        let own = self.all.entry((instruction.id(0)?, member)).or_default();
        let at = 1 + is_member as usize;
        let Some(&Operand::Decoration(decoration)) = instruction.operands.get(at) else {
            own.name = instruction.text(at)?;
            return Ok(());
        };
        let number = || instruction.literal(at + 1).map(Some);
        use Decoration::*;
        match decoration {
            Block => own.block = Some(BlockKind::Block),
            BufferBlock => own.block = Some(BlockKind::BufferBlock),
            BuiltIn => match instruction.operands.get(at + 1) {
                Some(&Operand::BuiltIn(built_in)) => own.built_in = Some(built_in),
                _ => return invalid("it names no built-in"),
            },
            DescriptorSet => own.set = number()?,
            Binding => own.binding = number()?,
            Location => own.location = number()?,
            Index => own.blend_source = number()?,
            SpecId => own.spec_id = number()?,
            Offset => own.offset = number()?,
            ArrayStride => own.array_stride = number()?,
            MatrixStride => own.matrix_stride = number()?,
            ColMajor => own.matrix_order = Some(MatrixOrder::RowMajor),
            RowMajor => own.matrix_order = Some(MatrixOrder::ColumnMajor),
            Flat => own.interpolation = Some(Interpolation::Flat),
            NoPerspective => drop(own.interpolation.get_or_insert(Interpolation::Linear)),
            Centroid => own.sampling = Some(Sampling::Centroid),
            Sample => own.sampling = Some(Sampling::Sample),
            NonWritable => own.access = Some(Access::Read),
            NonReadable => drop(own.access.get_or_insert(Access::Write)),
            Component if number()? == Some(0) => {}
            Component => {
                return unsupported(
                    "in wgpu a varying has a location to itself, and no `Component`",
                );
            }
            Coherent => own.coherence = own.coherence.max(Coherence::Coherent),
            Volatile => own.coherence = Coherence::Volatile,
            Aliased => own.is_aliased = true,
            NoContraction | Invariant => own.is_precise = true,
            NonUniform => self.has_non_uniform = true,
            FPFastMathMode => match instruction.operands.get(at + 1) {
                Some(&Operand::FPFastMathMode(mode)) => own.is_precise |= keeps_rounding(mode)?,
                _ => return invalid("it names no mode"),
            },
            // These only allow a driver to do less, so code that does without them is right too.
            RelaxedPrecision | Restrict | Uniform | UniformId | NoSignedWrap | NoUnsignedWrap => {}
            // These concern physical pointers, which are refused.
            RestrictPointer | AliasedPointer => {}
            // These are for tools. A block gives its offsets whatever its packing is called.
            GLSLShared | GLSLPacked | CounterBuffer | UserSemantic | UserTypeGOOGLE => {}
            PerVertexKHR => return unsupported("inputs for each vertex need Slang source"),
            other => {
                return unsupported(format!("wgpu has nothing like the decoration `{other:?}`"));
            }
        }
        Ok(())
    }
}

/// Whether a fast-math mode forbids fusing or rearranging arithmetic.
pub(super) fn keeps_rounding(mode: FPFastMathMode) -> Result<bool> {
    use FPFastMathMode as Mode;
    if mode.contains(Mode::FAST) {
        return Ok(false);
    }
    if !mode.contains(Mode::NOT_NAN | Mode::NOT_INF | Mode::NSZ | Mode::ALLOW_RECIP) {
        return unsupported(
            "wgpu cannot ask a driver to keep NaNs, infinities, signed zeros or divisions",
        );
    }
    Ok(!mode.contains(Mode::ALLOW_CONTRACT | Mode::ALLOW_REASSOC))
}

/// Hands out identifiers that stay distinct when the host changes their case.
#[derive(Default)]
pub(super) struct Scope {
    taken: Set<String>,
    last_suffix: u32,
}

impl Scope {
    /// The identifier nearest to `name`, or to `fallback` if that has no letters.
    pub fn unique(&mut self, name: &str, fallback: impl FnOnce() -> String) -> String {
        let base = identifier(name).unwrap_or_else(fallback);
        let mut candidate = base.clone();
        while !self.taken.insert(candidate.replace('_', "").to_ascii_lowercase()) {
            self.last_suffix += 1;
            candidate = format!("{base}_{}", self.last_suffix + 1);
        }
        candidate
    }
}

/// Names may hold any text: `input.position`, `in.var.COLOR`, `shade(vf3;`.
pub(super) fn identifier(name: &str) -> Option<String> {
    let name = ["in.var.", "out.var.", "type."]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    let name = name.split('(').next()?.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { None } else { Some(words.join("_")) }
}
