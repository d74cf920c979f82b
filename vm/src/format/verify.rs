//! What the interpreter relies on:
//!
//! - Every index names something of the right kind, and no instruction writes a preset.
//! - Every instruction has the type and the operands of its operation.
//! - Control stays within a function, and calls cannot recurse.

use std::ops::Range;

use super::{Instruction, Kernel, LoadError, Op, Piece, Preset, ResourceKind, Type, parse_pattern};

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Kernel {
    /// Checks the rules of the format.
    pub fn verify(&self) -> Result<(), LoadError> {
        let damaged = |why| LoadError::Damaged(format!("in `{}`, {why}", self.name));
        self.verify_tables().map_err(|why| damaged(why.to_owned()))?;
        for function in 0..self.functions.len() {
            let range = self.function_range(function);
            for at in range.clone() {
                self.verify_instruction(&self.code[at], function, &range)
                    .map_err(|why| damaged(format!("instruction {at} {why}")))?;
            }
        }
        Ok(())
    }

    fn function_range(&self, function: usize) -> Range<usize> {
        let end = self.functions.get(function + 1).map_or(self.code.len(), |&next| next as usize);
        self.functions[function] as usize..end
    }

    fn verify_tables(&self) -> Verdict {
        require(self.presets.len() <= self.registers as usize, "the presets lack registers")?;
        for register in self.workgroup_size {
            let preset = self.presets.get(register as usize);
            let is_known =
                matches!(preset, Some(Preset::Constant(_) | Preset::Specialization { .. }));
            require(is_known, "the workgroup has no size")?;
        }
        for preset in &self.presets {
            let is_sound = match *preset {
                Preset::Constant(_) | Preset::HighWord { .. } => true,
                Preset::Specialization { ty, .. } => ty.words() == 1 || ty == Type::F64,
                Preset::Length { resource, stride, .. } => stride > 0 && self.names('m', resource),
                Preset::System(_, axis) => axis < 3,
            };
            require(is_sound, "a preset is invalid")?;
        }
        for print in &self.prints {
            let pieces = parse_pattern(&print.pattern).map_err(|_| "a pattern is invalid")?;
            let wanted =
                pieces.iter().filter(|piece| matches!(piece, Piece::Conversion(_))).count();
            require(wanted == print.arguments.len(), "a pattern does not match its arguments")?;
        }
        let has_files = self.places.iter().all(|place| (place.file as usize) < self.files.len());
        require(has_files, "a place has no file")?;

        require(self.functions.first() == Some(&0), "the code does not start with a function")?;
        for function in 0..self.functions.len() {
            let last = self.code.get(self.function_range(function)).and_then(<[_]>::last);
            require(last.is_some_and(|last| last.op == Op::Return), "a function does not return")?;
        }
        Ok(())
    }

    /// Whether a resource is of the kind that a letter of a signature stands for.
    fn names(&self, letter: char, resource: u32) -> bool {
        self.resources.get(resource as usize).is_some_and(|resource| {
            let letters = match resource.kind {
                ResourceKind::Private(_) => "mvl",
                ResourceKind::Group(_) | ResourceKind::WritableBuffer(_) => "mva",
                ResourceKind::Table(_) | ResourceKind::PushConstant | ResourceKind::Buffer(_) => {
                    "m"
                }
                ResourceKind::Texture(..) => "t",
                ResourceKind::Sampler(_) => "s",
            };
            letters.contains(letter)
        })
    }

    fn verify_instruction(
        &self,
        instruction: &Instruction,
        function: usize,
        range: &Range<usize>,
    ) -> Verdict {
        let signature = instruction.op.signature();
        require(signature.types.contains(instruction.ty), "has the wrong type")?;
        require((instruction.place as usize) < self.places.len(), "has no place")?;
        let end: u64 =
            [instruction.start, instruction.literals, instruction.outputs, instruction.inputs]
                .map(u64::from)
                .iter()
                .sum();
        require(end <= self.operands.len() as u64, "lacks its operands")?;
        let [literals, outputs, inputs] = self.operands_of(instruction);
        let counts_fit = literals.len() == signature.literals.len()
            && fits(signature.outputs, instruction.ty, outputs.len())
            && fits(signature.inputs, instruction.ty, inputs.len());
        require(counts_fit, "has the wrong number of operands")?;

        require(
            outputs.iter().chain(inputs).all(|&register| register < self.registers),
            "lacks a register",
        )?;
        require(
            outputs.iter().all(|&register| register as usize >= self.presets.len()),
            "writes a preset",
        )?;
        for (letter, &literal) in signature.literals.chars().zip(literals) {
            let index = literal as usize;
            match letter {
                'n' => {}
                'j' => require(range.contains(&index), "jumps out of its function")?,
                'f' => require(index < function, "calls a function that is not before its own")?,
                'p' => {
                    let print = self.prints.get(index).ok_or("has no pattern")?;
                    let words: usize = print.arguments.iter().flatten().map(|ty| ty.words()).sum();
                    require(words == inputs.len(), "does not match its pattern")?;
                }
                _ => require(self.names(letter, literal), "names the wrong kind of resource")?,
            }
        }
        Ok(())
    }
}

fn fits(letters: &str, ty: Type, count: usize) -> bool {
    let fixed = letters.matches('w').count() + letters.matches('T').count() * ty.words();
    if letters.ends_with('*') { count >= fixed } else { count == fixed }
}
