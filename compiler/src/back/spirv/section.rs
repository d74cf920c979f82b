//! The words of a module, as they are written.
//!
//! Instructions are encoded at once. Keeping each as an object of rspirv's took half of the
//! writer's time.

use rspirv::binary::Assemble;
use rspirv::dr::{ModuleHeader, Operand};
use rspirv::spirv::{Op, Word};

/// A run of encoded instructions.
#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<Word>,
}

impl Section {
    /// Adds an instruction whose operands are one word each.
    pub fn add(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: &[Word]) {
        let start = self.begin(op, ty, id);
        self.words.extend_from_slice(operands);
        self.end(start);
    }

    /// Adds such an instruction without a result, unless the section has it.
    pub fn add_once(&mut self, op: Op, operands: &[Word]) {
        let (first, mut rest) = ((operands.len() as Word + 1) << 16 | op as Word, &self.words[..]);
        while let Some(&head) = rest.first() {
            let (instruction, after) = rest.split_at(((head >> 16) as usize).clamp(1, rest.len()));
            if head == first && instruction[1..] == *operands {
                return;
            }
            rest = after;
        }
        self.add(op, None, None, operands);
    }

    /// Adds an instruction with operands of any kind.
    pub fn encode(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: &[Operand]) {
        let start = self.begin(op, ty, id);
        for operand in operands {
            operand.assemble_into(&mut self.words);
        }
        self.end(start);
    }

    /// Adds an instruction that has no result.
    pub fn statement(&mut self, op: Op, operands: &[Operand]) {
        self.encode(op, None, None, operands);
    }

    fn begin(&mut self, op: Op, ty: Option<Word>, id: Option<Word>) -> usize {
        let start = self.words.len();
        self.words.push(op as Word);
        if let Some(ty) = ty {
            self.words.push(ty);
        }
        if let Some(id) = id {
            self.words.push(id);
        }
        start
    }

    /// The first word of an instruction has the count of its words in the upper half.
    fn end(&mut self, start: usize) {
        let words = self.words.as_mut_slice();
        words[start] |= ((words.len() - start) as Word) << 16;
    }
}

/// The parts of a module, in the order of its logical layout.
#[derive(Default)]
pub(super) struct Sections {
    /// Assembly may name one that rspirv does not know.
    pub capabilities: Vec<Word>,
    pub extensions: Vec<String>,
    pub imports: Section,
    pub memory_model: Section,
    pub entry_points: Section,
    pub execution_modes: Section,
    pub strings: Section,
    pub names: Section,
    pub annotations: Section,
    /// Types, constants and global variables.
    pub declarations: Section,
    pub functions: Section,
}

impl Sections {
    pub fn assemble(self, header: &ModuleHeader) -> Vec<Word> {
        let mut start = Section { words: header.assemble() };
        for capability in self.capabilities {
            start.add(Op::Capability, None, None, &[capability]);
        }
        for extension in self.extensions {
            start.statement(Op::Extension, &[extension.into()]);
        }
        [
            start.words,
            self.imports.words,
            self.memory_model.words,
            self.entry_points.words,
            self.execution_modes.words,
            self.strings.words,
            self.names.words,
            self.annotations.words,
            self.declarations.words,
            self.functions.words,
        ]
        .concat()
    }
}
