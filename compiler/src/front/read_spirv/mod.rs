//! Reads SPIR-V from any compiler into a concrete module, which the back end then treats like one
//! from Slang.
//!
//! A column of a SPIR-V matrix is a row in the IR, so products swap their operands. Every operand's
//! type is checked here, since later phases trust them.

mod aliases;
mod annotations;
mod body;
mod buffers;
mod coherence;
mod constants;
mod decode;
mod entry_points;
mod problem;
mod types;
mod variables;
mod varyings;

use std::path::Path;

use rspirv::dr::Operand;
use rspirv::spirv::{Op, SourceLanguage, Word};

use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Set};
use crate::ir::layout::Layouts;
use crate::ir::{FunctionId, GlobalId, IrForm, Module, Symbol, Ty};
use annotations::{Annotations, Scope};
use decode::{Binary, Instruction};
use problem::{Result, blame, invalid, require};
use types::Type;

/// The registered numbers of DXC and slangc.
const HLSL_GENERATORS: [u32; 2] = [14, 40];

pub(crate) fn read(session: &mut Session, path: &Path) -> Option<Module> {
    let bytes = session.load_binary_root(path)?;
    session.options.keep_entry_names = true;
    let outcome = decode::decode(session, path, &bytes).and_then(|binary| {
        let mut module = Module::default();
        Reader::new(session, &binary).read(&mut module)?;
        Ok(module)
    });
    let mut module = outcome.map_err(|problem| problem.report(session)).ok()?;
    module.check_recursion(session, |_| false);
    module.checkpoint(session, IrForm::Concrete, "reading SPIR-V");
    if session.has_errors() { None } else { Some(module) }
}

/// What an id outside functions stands for.
#[derive(Clone, Copy)]
enum Item {
    Type(Type),
    Constant(Ty),
    SpecializationConstant(GlobalId),
    /// A constant that depends on specialization. Each function that uses it works it out.
    Computed,
    Variable(GlobalId),
    /// One of the variables that share this byte-address buffer.
    Alias(GlobalId),
    Function(FunctionId),
}

struct Reader<'a> {
    session: &'a mut Session,
    binary: &'a Binary,
    annotations: Annotations<'a>,
    items: Map<Word, Item>,
    /// The specialization constants, and operations on them, that the length of an array needs.
    fixed: Set<Word>,
    /// The variables that code uses, each with the member that it goes to if that is known.
    used: Set<(Word, Option<u32>)>,
    aliases: aliases::Aliases,
    layouts: Layouts,
    struct_names: Scope,
    resource_names: Scope,
    constant_names: Scope,
}

impl<'a> Reader<'a> {
    fn new(session: &'a mut Session, binary: &'a Binary) -> Self {
        let (annotations, items, fixed, used, layouts) = Default::default();
        let (aliases, struct_names, resource_names, constant_names) = Default::default();
        Self {
            session,
            binary,
            annotations,
            items,
            fixed,
            used,
            aliases,
            layouts,
            struct_names,
            resource_names,
            constant_names,
        }
    }

    fn read(&mut self, module: &mut Module) -> Result<()> {
        let all = &self.binary.instructions[..];
        let (declarations, code) = all.split_at(
            all.iter().position(|instruction| instruction.op == Op::Function).unwrap_or(all.len()),
        );
        let is_hlsl = |instruction: &Instruction| {
            matches!(
                instruction.operands.first(),
                Some(Operand::SourceLanguage(SourceLanguage::HLSL | SourceLanguage::Slang))
            )
        };
        module.has_transposed_matrices =
            !HLSL_GENERATORS.contains(&self.binary.generator) && !declarations.iter().any(is_hlsl);
        entry_points::check_stages(declarations)?;
        self.find_fixed_constants(declarations);
        for instruction in declarations {
            blame(instruction, || self.declare(module, instruction))?;
        }
        body::check_constants(self, module, declarations)?;

        let functions = self.split_functions(code)?;
        for function in &functions {
            blame(&function[0], || body::declare_function(self, module, function))?;
        }
        for function in &functions {
            blame(&function[0], || body::define_function(self, module, function))?;
        }
        self.entry_points(module, declarations)
    }

    fn declare(&mut self, module: &mut Module, instruction: &'a Instruction) -> Result<()> {
        use Op::*;
        let item = match instruction.op {
            _ if instruction.is_spec_constant_op => self.constant_operation(module, instruction)?,
            _ if self.is_remark(instruction) => return Ok(()),
            // What a module needs shows in its instructions, which are refused one by one.
            Capability | Extension | ExtInstImport | MemoryModel => return Ok(()),
            EntryPoint | ExecutionMode | ExecutionModeId => return Ok(()),
            Name | MemberName | Decorate | MemberDecorate | DecorateId | DecorateString
            | MemberDecorateString => {
                require(self.items.is_empty(), "it follows a type")?;
                return self.annotations.add(instruction);
            }
            TypeFunction => return Ok(()),
            op if op.is_type() => Item::Type(self.declare_type(module, instruction)?),
            Variable => self.variable(module, instruction)?,
            _ => self.constant(module, instruction)?,
        };
        if self.items.is_empty() {
            self.find_aliases();
            self.find_coherent_accesses();
        }
        self.items.insert(instruction.result, item);
        Ok(())
    }

    /// Whether it is only there for debuggers.
    fn is_remark(&self, instruction: &Instruction) -> bool {
        use Op::*;
        match instruction.op {
            Nop | Line | NoLine | Source | SourceContinued | SourceExtension | String
            | ModuleProcessed => true,
            ExtInst | ExtInstWithForwardRefsKHR => {
                self.instruction_set(instruction).is_ok_and(|set| {
                    set.starts_with("NonSemantic.")
                        || matches!(set, "DebugInfo" | "OpenCL.DebugInfo.100")
                })
            }
            _ => false,
        }
    }

    fn instruction_set(&self, instruction: &Instruction) -> Result<&'a str> {
        let import = self.binary.definition(instruction.id(0)?)?;
        require(import.op == Op::ExtInstImport, "it names no instruction set")?;
        import.text(0)
    }

    /// Each runs from its `OpFunction` to just before its `OpFunctionEnd`.
    fn split_functions(&self, mut code: &'a [Instruction]) -> Result<Vec<&'a [Instruction]>> {
        let mut functions = Vec::new();
        while let Some(first) = code.first() {
            let mut len = 0;
            if !self.is_remark(first) {
                blame(first, || {
                    require(first.op == Op::Function, "it stands between functions")?;
                    len = code
                        .iter()
                        .take_while(|instruction| instruction.op != Op::FunctionEnd)
                        .count();
                    require(len < code.len(), "the module ends before its `OpFunctionEnd`")
                })?;
                functions.push(&code[..len]);
            }
            code = &code[len + 1..];
        }
        Ok(functions)
    }

    fn item(&self, id: Word) -> Result<Item> {
        match self.items.get(&id) {
            Some(&item) => Ok(item),
            None => invalid(format!("%{id} is not defined before this use")),
        }
    }

    fn function(&self, id: Word) -> Result<FunctionId> {
        match self.item(id)? {
            Item::Function(function) => Ok(function),
            _ => invalid(format!("%{id} is not a function")),
        }
    }

    fn symbol(&mut self, name: &str, span: Span) -> Symbol {
        let name = self.session.names.intern(name);
        Symbol { name, mangled: name, span }
    }

    /// For something whose name the host never sees.
    fn inner_symbol(&mut self, instruction: &Instruction, kind: &str) -> Symbol {
        let name = annotations::identifier(self.annotations.of(instruction.result).name);
        self.symbol(
            &name.unwrap_or_else(|| format!("{kind}{}", instruction.result)),
            instruction.span,
        )
    }
}
