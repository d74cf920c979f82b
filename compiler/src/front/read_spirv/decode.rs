//! From bytes to instructions, and to a listing of them at which diagnostics can point.

use std::path::Path;

use rspirv::binary::{self, Consumer, Disassemble, ParseAction as Action, ParseState};
use rspirv::dr::{self, Operand};
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{MAGIC_NUMBER, Op, Word};

use super::problem::{Result, blame, invalid, require, unsupported};
use crate::base::Map;
use crate::base::session::Session;
use crate::base::source::{Origin, Span};

const HEADER_WORDS: usize = 5;
/// A longer line of the listing is cut.
const MAX_LINE: usize = 160;

pub(super) struct Instruction {
    /// For `OpSpecConstantOp`, the operation that it holds, whose operands it has too.
    pub op: Op,
    pub result_type: Word,
    /// Zero if it has none, like `result_type`.
    pub result: Word,
    pub operands: Vec<Operand>,
    pub is_spec_constant_op: bool,
    pub span: Span,
    name: &'static str,
}

pub(super) struct Binary {
    pub instructions: Vec<Instruction>,
    /// The registered number of the tool that wrote it.
    pub generator: u32,
    definitions: Map<Word, usize>,
}

impl Instruction {
    /// Without the `Op`.
    pub fn name(&self) -> &'static str {
        if self.is_spec_constant_op { "SpecConstantOp" } else { self.name }
    }

    pub fn id(&self, index: usize) -> Result<Word> {
        match self.operands.get(index).and_then(Operand::id_ref_any) {
            Some(id) => Ok(id),
            None => invalid("an operand is missing"),
        }
    }

    pub fn literal(&self, index: usize) -> Result<u32> {
        match self.operands.get(index) {
            Some(&(Operand::LiteralBit32(number) | Operand::LiteralExtInstInteger(number))) => {
                Ok(number)
            }
            _ => invalid("a number is missing"),
        }
    }

    /// A literal of up to 64 bits.
    pub fn bits(&self, index: usize) -> Result<u64> {
        match self.operands.get(index) {
            Some(&Operand::LiteralBit64(bits)) => Ok(bits),
            _ => self.literal(index).map(u64::from),
        }
    }

    pub fn text(&self, index: usize) -> Result<&str> {
        match self.operands.get(index) {
            Some(Operand::LiteralString(text)) => Ok(text),
            _ => invalid("a string is missing"),
        }
    }
}

impl Binary {
    pub fn definition(&self, id: Word) -> Result<&Instruction> {
        match self.definitions.get(&id) {
            Some(&index) => Ok(&self.instructions[index]),
            None => invalid(format!("nothing defines %{id}")),
        }
    }

    /// The type that a pointer type points to.
    pub fn pointee(&self, pointer: Word) -> Result<Word> {
        let ty = self.definition(pointer)?;
        require(ty.op == Op::TypePointer, "it needs a pointer")?;
        ty.id(1)
    }
}

pub(super) fn decode(session: &mut Session, path: &Path, bytes: &[u8]) -> Result<Binary> {
    let words = to_words(bytes)?;
    let frames = Frames::of(&words);
    let mut parsed = Parsed(Vec::new());
    let outcome = binary::parse_words(&frames.words, &mut parsed);

    let mut instructions = Vec::new();
    let mut listing = String::new();
    let mut add = |line: String, instruction: Instruction| {
        let start = listing.len() as u32;
        listing += &line[..line.floor_char_boundary(MAX_LINE)];
        instructions
            .push(Instruction { span: Span { start, end: listing.len() as u32 }, ..instruction });
        listing.push('\n');
    };
    let count = parsed.0.len();
    for (parsed, &first) in parsed.0.into_iter().zip(&frames.first_words) {
        let is_spec_constant_op = first & 0xffff == Op::SpecConstantOp as u32;
        let mut line = parsed.disassemble().replace("  ", " ");
        if is_spec_constant_op {
            line = line.replacen("Op", "OpSpecConstantOp ", 1);
        }
        let dr::Instruction { class, result_type, result_id, operands } = parsed;
        let (result_type, result) = (result_type.unwrap_or(0), result_id.unwrap_or(0));
        let (op, name, span) = (class.opcode, class.opname, Span::NONE);
        add(
            line,
            Instruction { op, result_type, result, operands, is_spec_constant_op, span, name },
        );
    }
    let failure = outcome.err().map(explain).or(frames.failure);
    if failure.is_some() {
        let opcode = frames.first_words.get(count).map_or(0, |first| first & 0xffff);
        let name = INSTRUCTION_TABLE.lookup_opcode(opcode).map_or("Unknown", |known| known.opname);
        let (op, operands, span) = (Op::Nop, Vec::new(), Span::NONE);
        let broken = Instruction {
            op,
            result_type: 0,
            result: 0,
            operands,
            is_spec_constant_op: false,
            span,
            name,
        };
        add(format!("Op{name} …"), broken);
    }

    let source = session.sources.add(path.into(), Origin::Root, listing.into());
    let base = session.sources[source].base;
    for Instruction { span, .. } in &mut instructions {
        *span = Span { start: base + span.start, end: base + span.end };
    }
    if let (Some(failure), Some(broken)) = (failure, instructions.last()) {
        return blame(broken, || invalid(failure));
    }
    let definitions = index_definitions(&instructions, words[3])?;
    Ok(Binary { instructions, generator: words[2] >> 16, definitions })
}

fn to_words(bytes: &[u8]) -> Result<Vec<Word>> {
    let (chunks, rest) = bytes.as_chunks();
    let read = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
        Some(MAGIC_NUMBER) => u32::from_le_bytes,
        Some(magic) if magic.swap_bytes() == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return invalid("it does not start with SPIR-V's magic number"),
    };
    require(chunks.len() >= HEADER_WORDS, "it ends inside its header")?;
    require(rest.is_empty(), "it ends inside a word")?;
    let words: Vec<_> = chunks.iter().map(|&chunk| read(chunk)).collect();
    match words[1].to_be_bytes() {
        [0, 1, 0..=6, 0] => Ok(words),
        [_, major, minor, _] => {
            unsupported(format!("its version is {major}.{minor}, not 1.0 to 1.6"))
        }
    }
}

/// The whole instructions at the start of a module, in a form that is safe for rspirv's parser.
///
/// That panics on a string that runs past the end, and on some `OpSpecConstantOp`s, of which it
/// misreads others. So it gets each of those as the plain operation.
struct Frames {
    words: Vec<Word>,
    /// As they were in the module, with that of the instruction that fails.
    first_words: Vec<Word>,
    failure: Option<String>,
}

impl Frames {
    fn of(words: &[Word]) -> Self {
        let (header, mut rest) = words.split_at(HEADER_WORDS);
        let mut frames = Frames { words: header.to_vec(), first_words: Vec::new(), failure: None };
        while let Some(&first) = rest.first() {
            frames.first_words.push(first);
            let failure = match rest.split_at_checked((first >> 16) as usize) {
                None => "the module ends inside it",
                Some(([], _)) => "its length is zero",
                Some((whole, after)) if first & 0xffff != Op::SpecConstantOp as u32 => {
                    frames.words.extend(whole);
                    rest = after;
                    continue;
                }
                Some((&[_, ty, result, opcode, ref operands @ ..], after))
                    if is_constant_operation(opcode) =>
                {
                    frames.words.extend([(operands.len() as u32 + 3) << 16 | opcode, ty, result]);
                    frames.words.extend(operands);
                    rest = after;
                    continue;
                }
                Some(_) => "it holds no operation that shaders may apply to constants",
            };
            frames.failure = Some(failure.into());
            break;
        }
        frames
    }
}

fn is_constant_operation(opcode: Word) -> bool {
    use Op::*;
    let is_between = |first: Op, last: Op| (first as Word..=last as Word).contains(&opcode);
    is_between(ConvertFToU, QuantizeToF16)
        || is_between(SNegate, FMod)
        || is_between(LogicalEqual, FUnordGreaterThanEqual)
        || is_between(ShiftRightLogical, Not)
        || [VectorShuffle, CompositeExtract, CompositeInsert, Bitcast]
            .iter()
            .any(|&known| known as Word == opcode)
}

fn explain(state: ParseState) -> String {
    match state {
        ParseState::OpcodeUnknown(_, _, opcode) => {
            format!("no instruction has the opcode {opcode}")
        }
        ParseState::OperandExpected(..) => "it has too few operands".into(),
        ParseState::OperandExceeded(..) => "it has too many operands".into(),
        ParseState::TypeUnsupported(..) => "its type has no usable width".into(),
        other => other.to_string(),
    }
}

fn index_definitions(instructions: &[Instruction], bound: Word) -> Result<Map<Word, usize>> {
    let mut definitions = Map::default();
    for (index, instruction) in
        instructions.iter().enumerate().filter(|(_, instruction)| instruction.result != 0)
    {
        blame(instruction, || {
            require(instruction.result < bound, "its id is not below the module's bound")?;
            require(
                definitions.insert(instruction.result, index).is_none(),
                "its id is defined twice",
            )
        })?;
    }
    Ok(definitions)
}

struct Parsed(Vec<dr::Instruction>);

impl Consumer for Parsed {
    fn initialize(&mut self) -> Action {
        Action::Continue
    }

    fn finalize(&mut self) -> Action {
        Action::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> Action {
        Action::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> Action {
        self.0.push(instruction);
        Action::Continue
    }
}
