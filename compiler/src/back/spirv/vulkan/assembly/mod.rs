//! Assembles a `spirv_asm` block, by rspirv's grammar.
//!
//! The parser has taken all Slang out of the block, and left words with spaces between them:
//!
//! | Word | Stands for |
//! |---|---|
//! | `;` | The end of an instruction |
//! | `%name`, `result` | An id of the block |
//! | `$1`, `&1` | The value or the address that is the intrinsic's argument of this number |
//! | `$$1`, `~1` | The type of that argument, and the type of a texel that holds it |
//! | `?1`, `^1` | The type of that texture's image, and that of the image with a sampler |
//! | `!1`, `"1` | That argument as a literal number, and as a literal string |
//! | `builtin:Name:1` | The variable of a system value, with that argument's type |
//! | `=` and `:` | Themselves, as in `%sum : $$1 = OpIAdd $2 $3` |
//! | Anything else | An instruction, a number, or names of SPIR-V's with `\|` between them |

mod pointers;
mod words;

use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::grammar::{
    GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, Instruction, OperandKind, OperandQuantifier,
    reflect,
};
use rspirv::spirv::{Capability, Op, Scope, StorageClass, Word};

use crate::back::spirv::function::Body;
use crate::back::spirv::ids;
use crate::base::diagnostic::Code;
use crate::base::reflect::VulkanFeature;
use crate::base::{Map, Scalar};
use crate::ir::{AddressSpace, Inst, Term, Ty, Value, VulkanOp, number_to_memory};

type Assembled<T> = Result<T, String>;

impl Body<'_, '_> {
    /// Gives the id of `result`, or 0 if there is none.
    pub(super) fn assemble(&mut self, inst: &Inst) -> Word {
        let text = self.text(inst, 0);
        let mut block = Block { body: self, inst, ids: Map::default(), is_open: true };
        let assembled = block.instructions(text);
        assembled.unwrap_or_else(|message| {
            self.refuse(Code::InvalidAssembly, inst.span, message);
            0
        })
    }
}

struct Block<'b, 'a, 'w> {
    body: &'b mut Body<'a, 'w>,
    inst: &'b Inst,
    ids: Map<&'w str, Id>,
    /// Whether control reaches the next instruction without a label.
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Id {
    word: Word,
    is_defined: bool,
}

/// An instruction whose result and type have been found among its words.
struct Line<'w> {
    grammar: &'static Instruction<'static>,
    ty: Option<&'w str>,
    result: Option<&'w str>,
    operands: Vec<&'w str>,
}

impl<'w> Line<'w> {
    fn parse(words: &[&'w str]) -> Assembled<Self> {
        let (mut result, mut ty, rest) = match words {
            [result, ":", ty, "=", rest @ ..] => (Some(*result), Some(*ty), rest),
            [result, "=", rest @ ..] => (Some(*result), None, rest),
            _ => (None, None, words),
        };
        let (&name, mut operands) = rest.split_first().ok_or("an instruction must follow `=`")?;
        let grammar = match name.parse() {
            Ok(opcode) => INSTRUCTION_TABLE.lookup_opcode(opcode),
            Err(_) => {
                INSTRUCTION_TABLE.iter().find(|known| Some(known.opname) == name.strip_prefix("Op"))
            }
        };
        let grammar = grammar.ok_or_else(|| format!("SPIR-V has no instruction `{name}`"))?;
        for (kind, found) in
            [(OperandKind::IdResultType, &mut ty), (OperandKind::IdResult, &mut result)]
        {
            let is_wanted = grammar.operands.iter().any(|operand| operand.kind == kind);
            if is_wanted && found.is_none() {
                let (&first, rest) = operands
                    .split_first()
                    .ok_or_else(|| format!("`{name}` needs more operands"))?;
                (*found, operands) = (Some(first), rest);
            } else if !is_wanted && found.is_some() {
                return Err(format!("`{name}` has no result of a type"));
            }
        }
        Ok(Self { grammar, ty, result, operands: operands.to_vec() })
    }
}

impl<'w> Block<'_, '_, 'w> {
    fn instructions(&mut self, text: &'w str) -> Assembled<Word> {
        for line in text.split(';') {
            match Vec::from_iter(line.split_whitespace())[..] {
                [] => {}
                [result, ":", ty, "=", "__truncate", value]
                | ["__truncate", ty, result, value]
                | ["__truncate", ty, result, _, value] => {
                    self.truncate(ty, result, value)?;
                }
                ref words => self.instruction(Line::parse(words)?)?,
            }
        }
        if !self.is_open {
            self.body.start_unreachable_block();
        }
        let undefined = self.ids.iter().filter(|(_, id)| !id.is_defined).map(|(name, _)| name);
        if let Some(name) = undefined.min() {
            return Err(format!("no instruction of this block defines `{name}`"));
        }
        let result = self.ids.get("result").map(|result| result.word);
        Ok(result.map_or(0, |result| self.body.pointer_as_bits(result, self.inst.ty)))
    }

    /// Slang's own instruction, which keeps the first components of a vector of four.
    fn truncate(&mut self, ty: &'w str, result: &'w str, value: &'w str) -> Assembled<()> {
        let wanted = self.named_type(ty).ok_or("`__truncate` needs a type of Slang's")?;
        let len = self.body.writer.module.terms.element_count(wanted).unwrap_or(1);
        let (ty, value) = (self.body.writer.ty(wanted), self.id(value)?);
        let id = self.define(result, None)?;
        let (op, operands) = match len {
            1 => (Op::CompositeExtract, vec![value, 0]),
            _ => (Op::VectorShuffle, [value; 2].into_iter().chain(0..len).collect()),
        };
        self.body.blocks.add(op, Some(ty), Some(id), &operands);
        Ok(())
    }

    fn instruction(&mut self, line: Line<'w>) -> Assembled<()> {
        let op = line.grammar.opcode;
        match (op, &line.operands[..], line.result) {
            (Op::Extension, &[name], _) => {
                let name = self.string(name)?;
                self.body.writer.extension(name);
                return Ok(());
            }
            (Op::ExtInstImport | Op::String, &[text], Some(result)) => {
                let (text, writer) = (self.string(text)?, &mut *self.body.writer);
                let id = if op == Op::String { writer.string(text) } else { writer.import(text) };
                return self.define(result, Some(id)).map(drop);
            }
            _ => {}
        }
        self.check_no_pointer_is_moved(&line)?;
        let ty = line.ty.map(|ty| self.id(ty)).transpose()?;
        let operands = self.operands(&line)?;
        let is_shared = (op.is_type() || op.is_constant()) && is_interned(op);
        // An id that has been mentioned already cannot be that of an earlier, equal declaration.
        if let Some(result) =
            line.result.filter(|result| is_shared && !self.ids.contains_key(result))
        {
            let id = self.body.writer.declare_once(op, ty, &ids(&operands));
            return self.define(result, Some(id)).map(drop);
        }
        let id = line.result.map(|result| self.define(result, None)).transpose()?;
        self.place(op, ty, id, &operands);
        Ok(())
    }

    /// Memory holds the bits of a pointer, and not SPIR-V's pointer.
    fn check_no_pointer_is_moved(&self, line: &Line) -> Assembled<()> {
        let moved = match line.grammar.opcode {
            Op::Load => line.ty,
            Op::Store => line.operands.get(1).copied(),
            _ => None,
        };
        let value = moved
            .and_then(|word| self.argument(word.strip_prefix('$')?.trim_start_matches('$')).ok());
        match value.and_then(|value| self.body.pointee_of(self.body.type_of(value))) {
            Some(_) => Err("assembly cannot load or store a pointer; use a `uint64_t`".into()),
            None => Ok(()),
        }
    }

    /// Adds an instruction to the section of the module that it belongs in.
    fn place(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: &[Word]) {
        let (body, first) = (&mut *self.body, operands.first().copied().unwrap_or(0));
        let writer = &mut *body.writer;
        let section = match op {
            Op::Capability => {
                if !writer.out.capabilities.contains(&first) {
                    writer.out.capabilities.push(first);
                }
                return;
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                return writer.vulkan.attached.modes.push((op, operands[1..].to_vec()));
            }
            Op::Name | Op::MemberName => &mut writer.out.names,
            _ if op.is_annotation() && id.is_none() => {
                return writer.out.annotations.add_once(op, operands);
            }
            Op::DecorationGroup => &mut writer.out.annotations,
            Op::Variable if first == StorageClass::Function as Word => &mut body.variables,
            Op::Variable => {
                writer.vulkan.attached.variables.extend(id);
                &mut writer.out.declarations
            }
            _ if op.is_type() || op.is_constant() => &mut writer.out.declarations,
            _ => {
                writer.vulkan.attached.has_interlock |= op == Op::BeginInvocationInterlockEXT;
                if op == Op::ReadClockKHR {
                    let is_of_device = first == writer.uint(Scope::Device as u32);
                    writer.capability(Capability::ShaderClockKHR);
                    writer.need(if is_of_device {
                        VulkanFeature::ShaderDeviceClock
                    } else {
                        VulkanFeature::ShaderSubgroupClock
                    });
                }
                self.is_open = !reflect::is_block_terminator(op);
                &mut body.blocks
            }
        };
        section.add(op, ty, id, operands);
    }

    fn operands(&mut self, line: &Line<'w>) -> Assembled<Vec<Word>> {
        use OperandKind::{IdResult, IdResultType};
        let name = line.grammar.opname;
        let expected = line.grammar.operands.iter();
        let mut expected =
            expected.filter(|operand| !matches!(operand.kind, IdResult | IdResultType)).peekable();
        // A constant's literal is as wide as its type.
        let is_constant = matches!(line.grammar.opcode, Op::Constant | Op::SpecConstant);
        let named_type = line.ty.filter(|_| is_constant).and_then(|ty| self.named_type(ty));
        let scalar = named_type.and_then(|ty| self.body.writer.module.terms.scalar_of(ty));
        let (mut words, mut takes_more) = (Vec::new(), false);
        for &word in &line.operands {
            let next = expected.peek().map(|operand| operand.kind);
            expected.next_if(|operand| operand.quantifier != OperandQuantifier::ZeroOrMore);
            if next.is_none() && !takes_more {
                return Err(format!("`Op{name}` has too many operands"));
            }
            takes_more |= next.is_some_and(has_parameters);
            self.operand(word, next, scalar, &mut words)?;
        }
        if expected.any(|operand| operand.quantifier == OperandQuantifier::One) {
            return Err(format!("`Op{name}` needs more operands"));
        }
        Ok(words)
    }

    fn operand(
        &mut self,
        word: &'w str,
        kind: Option<OperandKind>,
        scalar: Option<Scalar>,
        words: &mut Vec<Word>,
    ) -> Assembled<()> {
        use OperandKind::{IdMemorySemantics, IdRef, IdScope, LiteralExtInstInteger};
        let first = word.chars().next().unwrap_or_default();
        let bits = match first {
            '"' if kind == Some(IdRef) => {
                let text = self.string(word)?;
                self.body.writer.string(text).into()
            }
            '"' => {
                Operand::from(self.string(word)?).assemble_into(words);
                return Ok(());
            }
            '!' => self.literal(&word[1..])?,
            '0'..='9' | '-' | '.' => number(word, scalar)?,
            _ if is_id(word) => self.id(word)?.into(),
            _ if kind == Some(LiteralExtInstInteger) => {
                let found = GLSL_STD_450_INSTRUCTION_TABLE.iter().find(|own| own.opname == word);
                let found =
                    found.ok_or_else(|| format!("`GLSL.std.450` has no instruction `{word}`"))?;
                Word::from(found.opcode).into()
            }
            _ => {
                let mut mask = 0;
                for name in word.split('|') {
                    mask |= words::named(kind, name)
                        .ok_or_else(|| format!("SPIR-V has no `{name}` here"))?;
                }
                mask.into()
            }
        };
        let is_literal = first != '"' && !is_id(word);
        if is_literal && matches!(kind, Some(IdScope | IdMemorySemantics | IdRef)) {
            words.push(self.body.writer.uint(bits as Word));
        } else if is_literal && scalar.is_some_and(|scalar| scalar.size() == 8) {
            words.extend([bits as Word, (bits >> 32) as Word]);
        } else {
            words.push(bits as Word);
        }
        Ok(())
    }

    /// The intrinsic's argument that a number in the text names.
    fn argument(&self, number: &str) -> Assembled<Value> {
        let found = number.parse().ok().and_then(|index: usize| self.inst.args.get(index));
        found.copied().ok_or_else(|| format!("`{number}` is no operand of this block"))
    }

    fn named_type(&self, word: &str) -> Option<Ty> {
        Some(self.body.type_of(self.argument(word.strip_prefix("$$")?).ok()?))
    }

    fn literal(&self, number: &str) -> Assembled<u64> {
        let constant = self.body.function.constant(self.argument(number)?);
        match constant.map(|constant| self.body.writer.module.terms[constant]) {
            Some(Term::Number(scalar, bits)) => Ok(literal_bits(scalar, bits)),
            _ => Err("an operand after `!` must be a number that is known while compiling".into()),
        }
    }

    fn string(&self, word: &str) -> Assembled<&'w str> {
        let names = &self.body.writer.session.names;
        let number = word.strip_prefix('"').ok_or("this instruction takes a string")?;
        let index = self.literal(number)? as usize;
        names.get(index).ok_or_else(|| "this instruction takes a string".into())
    }

    fn id(&mut self, word: &'w str) -> Assembled<Word> {
        if let Some(ty) = self.named_type(word) {
            let pointer = self.body.physical_type(ty)?;
            return Ok(pointer.unwrap_or_else(|| self.body.writer.ty(ty)));
        }
        if let Some((name, number)) =
            word.strip_prefix("builtin:").and_then(|rest| rest.split_once(':'))
        {
            let name = name.parse().map_err(|()| format!("SPIR-V has no built-in `{name}`"))?;
            let ty = self.body.type_of(self.argument(number)?);
            return Ok(self.body.writer.built_in_input(name, ty));
        }
        Ok(match word {
            "glsl450" => self.body.writer.glsl,
            "debugPrintf" => self.body.writer.import("NonSemantic.DebugPrintf"),
            "__void" => self.body.writer.ty(Ty::VOID),
            // Only an execution mode names it, and that leaves it out until the function is known.
            "__entryPoint" => 0,
            _ if let Some(number) = word.strip_prefix('~') => {
                let ty = self.body.type_of(self.argument(number)?);
                let scalar =
                    self.body.writer.module.terms.scalar_of(ty).ok_or("a texel holds numbers")?;
                self.body.writer.shape(scalar.channel(), 4)
            }
            _ if let Some(number) = word.strip_prefix(['?', '^']) => self
                .image_type(self.argument(number)?, word.starts_with('^'))
                .ok_or("only a texture has the type of an image")?,
            _ if let Some(number) = word.strip_prefix(['$', '&']) => {
                let value = self.argument(number)?;
                let id = self.value(value, word.starts_with('&'));
                self.body.bits_as_pointer(id, self.body.type_of(value))?
            }
            _ if word == "result" || word.starts_with('%') => {
                let writer = &mut *self.body.writer;
                self.ids
                    .entry(word)
                    .or_insert_with(|| Id { word: writer.id(), is_defined: false })
                    .word
            }
            _ => return Err(format!("expected an id, found `{word}`")),
        })
    }

    fn image_type(&mut self, texture: Value, has_sampler: bool) -> Option<Word> {
        let (ty, writer) = (self.body.type_of(texture), &mut *self.body.writer);
        writer.module.terms.address_space(ty).filter(|&space| space == AddressSpace::Handle)?;
        let image =
            writer.image_of(writer.bindings.slot_at(writer.module, self.body.function, texture))?;
        Some(if has_sampler { writer.sampled_image_type(image) } else { writer.image_type(image) })
    }

    fn value(&mut self, value: Value, wants_address: bool) -> Word {
        let body = &mut *self.body;
        match body.writer.module.terms.address_space(body.type_of(value)) {
            Some(AddressSpace::Handle) if wants_address => body.descriptor_pointer(value).0,
            Some(AddressSpace::Handle) => body.descriptor(value),
            Some(_) => body.address(value),
            None if body.function.insts[value].op.is(VulkanOp::SceneAt) => body.descriptor(value),
            None => body.value(value),
        }
    }

    /// Gives the name its id, which is a new one unless it is `known`.
    fn define(&mut self, name: &'w str, known: Option<Word>) -> Assembled<Word> {
        if name != "result" && !name.starts_with('%') {
            return Err(format!("a result is `result` or starts with `%`, unlike `{name}`"));
        }
        let word = match (self.ids.get(name), known) {
            (Some(Id { is_defined: true, .. }), _) => {
                return Err(format!("`{name}` is defined twice"));
            }
            (Some(_), Some(_)) => {
                return Err(format!("`{name}` must be defined before it is used"));
            }
            (Some(id), None) => id.word,
            (None, known) => known.unwrap_or_else(|| self.body.writer.id()),
        };
        self.ids.insert(name, Id { word, is_defined: true });
        Ok(word)
    }
}

fn is_id(word: &str) -> bool {
    word.starts_with(['$', '&', '%', '~', '?', '^'])
        || word.starts_with("builtin:")
        || matches!(word, "result" | "glsl450" | "debugPrintf" | "__void" | "__entryPoint")
}

/// Whether equal declarations of this kind are one. The others can differ in their decorations.
fn is_interned(op: Op) -> bool {
    use Op::*;
    !matches!(
        op,
        TypeStruct
            | TypeArray
            | TypeRuntimeArray
            | SpecConstant
            | SpecConstantTrue
            | SpecConstantFalse
    )
}

/// Whether some cases of this kind are followed by operands of their own.
fn has_parameters(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(
        kind,
        Decoration
            | ExecutionMode
            | ImageOperands
            | MemoryAccess
            | LoopControl
            | LiteralSpecConstantOpInteger
            | TensorAddressingOperands
            | TensorOperands
    )
}

/// A narrow signed integer fills its word with its sign.
fn literal_bits(scalar: Scalar, bits: u64) -> u64 {
    if scalar.is_float() { number_to_memory(scalar, bits) } else { bits }
}

fn number(word: &str, scalar: Option<Scalar>) -> Assembled<u64> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let integer = match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16),
        None => digits.trim_end_matches(['u', 'U', 'l', 'L']).parse(),
    };
    match (integer, scalar.filter(|scalar| scalar.is_float())) {
        (Ok(integer), None) => Ok((sign * integer) as u64),
        (_, float) => {
            let value: f64 = word
                .trim_end_matches(['f', 'h'])
                .parse()
                .map_err(|_| format!("`{word}` is no number"))?;
            Ok(literal_bits(float.unwrap_or(Scalar::F32), value.to_bits()))
        }
    }
}
