//! Entry points and their execution modes.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, ExecutionMode, ExecutionModel, FPFastMathMode, Op, Word};

use super::annotations::{Scope, identifier, keeps_rounding};
use super::decode::Instruction;
use super::problem::{Result, blame, invalid, require, unsupported};
use super::{Item, Reader};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Map, Scalar};
use crate::ir::{Decorations, EntryPoint, Extent, List, Module, Notes, Stage, Term, Ty};

/// Comes first, since a stage that is refused explains more than the first of its instructions.
pub(super) fn check_stages(declarations: &[Instruction]) -> Result<()> {
    let mut entries =
        declarations.iter().filter(|declared| declared.op == Op::EntryPoint).peekable();
    require(entries.peek().is_some(), "it has no `OpEntryPoint`")?;
    entries.try_for_each(|entry| blame(entry, || stage(entry).map(drop)))
}

fn stage(entry: &Instruction) -> Result<Stage> {
    match entry.operands.first() {
        Some(Operand::ExecutionModel(ExecutionModel::GLCompute)) => Ok(Stage::Compute),
        Some(Operand::ExecutionModel(ExecutionModel::Vertex)) => Ok(Stage::Vertex),
        Some(Operand::ExecutionModel(ExecutionModel::Fragment)) => Ok(Stage::Fragment),
        _ => unsupported("only compute, vertex and fragment shaders can be read"),
    }
}

/// A stage that has a module to itself cannot see which bindings the other one takes, so those that
/// we add to it, such as the sampler of a combined sampler, keep well clear.
fn first_extra_binding(entries: &[EntryPoint]) -> u32 {
    let has = |stage| entries.iter().any(|entry| entry.stage == stage);
    match (has(Stage::Vertex), has(Stage::Fragment)) {
        (true, false) => 256,
        (false, true) => 512,
        _ => 0,
    }
}

impl Reader<'_> {
    pub fn entry_points(
        &mut self,
        module: &mut Module,
        declarations: &[Instruction],
    ) -> Result<()> {
        let mut modes: Map<Word, Vec<&Instruction>> = Map::default();
        let mut namesakes: Map<&str, u32> = Map::default();
        let mut size = None;
        for instruction in declarations {
            blame(instruction, || {
                match instruction.op {
                    Op::EntryPoint => *namesakes.entry(instruction.text(2)?).or_default() += 1,
                    Op::ExecutionMode | Op::ExecutionModeId => {
                        modes.entry(instruction.id(0)?).or_default().push(instruction)
                    }
                    Op::ConstantComposite | Op::SpecConstantComposite
                        if self.annotations.of(instruction.result).built_in
                            == Some(BuiltIn::WorkgroupSize) =>
                    {
                        size = Some(self.extents(module, instruction, 0)?);
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        let mut names = Scope::default();
        for instruction in declarations.iter().filter(|declared| declared.op == Op::EntryPoint) {
            blame(instruction, || {
                let (stage, written) = (stage(instruction)?, instruction.text(2)?);
                let mut name = identifier(written).unwrap_or("main".into());
                if namesakes[&written] > 1 {
                    let suffix = if stage == Stage::Task { "task" } else { stage.name() };
                    name = format!("{name}_{suffix}");
                }
                let name = names.unique(&name, String::new);
                let requests = &self.session.options.entry_points;
                let is_requested = requests.is_empty()
                    || requests.iter().any(|request| {
                        [written, &name].contains(&&*request.name)
                            && request.stage.is_none_or(|wanted| wanted == stage)
                    });
                if is_requested {
                    let modes = modes.get(&instruction.id(1)?).map_or(&[][..], Vec::as_slice);
                    let entry = self.entry_point(module, instruction, &name, modes, size)?;
                    module.entry_points.push(entry);
                }
                Ok(())
            })?;
        }
        self.report_missing(module, &namesakes);
        module.first_extra_binding = first_extra_binding(&module.entry_points);
        Ok(())
    }

    fn report_missing(&mut self, module: &Module, written: &Map<&str, u32>) {
        for request in self.session.options.entry_points.clone() {
            let is_met = |entry: &EntryPoint| {
                (written.contains_key(&*request.name)
                    || self.session.names[entry.name] == request.name)
                    && request.stage.is_none_or(|stage| stage == entry.stage)
            };
            if !module.entry_points.iter().any(is_met) {
                let mut all: Vec<_> = written.keys().map(|name| format!("`{name}`")).collect();
                all.sort();
                let stage = request
                    .stage
                    .map_or(String::new(), |stage| format!("{stage:?} ").to_lowercase());
                let message = format!("the module has no {stage}entry point `{}`", request.name);
                self.session
                    .report(Code::InvalidEntryPoint, Span::NONE, message)
                    .note(format!("it has {}", all.join(", ")));
            }
        }
    }

    /// `size` is that of the `WorkgroupSize` constant, which wins over any mode.
    fn entry_point(
        &mut self,
        module: &mut Module,
        instruction: &Instruction,
        name: &str,
        modes: &[&Instruction],
        size: Option<[Extent; 3]>,
    ) -> Result<EntryPoint> {
        let (stage, symbol) = (stage(instruction)?, self.symbol(name, instruction.span));
        let (mut local_size, mut early_depth_test) = (None, false);
        for mode in modes {
            blame(mode, || {
                let Some(&Operand::ExecutionMode(kind)) = mode.operands.get(1) else {
                    return invalid("it names no mode");
                };
                use ExecutionMode::*;
                match kind {
                    LocalSize | LocalSizeId => local_size = Some(self.extents(module, mode, 2)?),
                    EarlyFragmentTests => early_depth_test = true,
                    // The first is wgpu's own rule, and the others are promises about the depth.
                    OriginUpperLeft | DepthReplacing | DepthGreater | DepthLess
                    | DepthUnchanged => {}
                    // Only operations on a subgroup can tell which threads run together.
                    MaximallyReconvergesKHR | SubgroupUniformControlFlowKHR
                        if !self.has_subgroup_operations() => {}
                    FPFastMathDefault => {
                        let allowed = self.integer(module, mode.id(3)?)? as u32;
                        if keeps_rounding(FPFastMathMode::from_bits_truncate(allowed))? {
                            return unsupported("use `NoContraction`, or `-fp-mode precise`");
                        }
                    }
                    _ => return unsupported(format!("wgpu has no mode `{kind:?}`")),
                }
                Ok(())
            })?;
        }
        let workgroup_size = match size.or(local_size) {
            _ if stage != Stage::Compute => {
                [Extent::Fixed(module.terms.integer(Scalar::U32, 1)); 3]
            }
            Some(size) => size,
            None => return invalid("it has no `LocalSize`"),
        };
        let (function, params) = self.connect_varyings(module, instruction, symbol, stage)?;
        Ok(EntryPoint {
            modes: Default::default(),
            name: symbol.name,
            span: symbol.span,
            stage,
            function,
            args: List::EMPTY,
            params,
            result: Decorations::default(),
            workgroup_size,
            early_depth_test,
            wave_sizes: None,
            reconverges: None,
            notes: Notes::default(),
        })
    }

    fn has_subgroup_operations(&self) -> bool {
        let mut all = self.binary.instructions.iter();
        all.any(|instruction| instruction.name().starts_with("GroupNonUniform"))
    }

    /// The three operands from `first` on.
    fn extents(
        &self,
        module: &mut Module,
        instruction: &Instruction,
        first: usize,
    ) -> Result<[Extent; 3]> {
        let mut extent = |index: usize| {
            if let Ok(len) = instruction.literal(index) {
                return Ok(Extent::Fixed(module.terms.integer(Scalar::U32, len.into())));
            }
            match self.constant_item(instruction.id(index)?)? {
                Item::Constant(len)
                    if matches!(module.terms[len], Term::Number(Scalar::I32 | Scalar::U32, _)) =>
                {
                    Ok(Extent::Fixed(len))
                }
                Item::SpecializationConstant(id)
                    if matches!(module.globals[id].ty, Ty::INT | Ty::UINT) =>
                {
                    Ok(Extent::SpecializationConstant(id))
                }
                _ => unsupported(
                    "the size of a workgroup must be integers or specialization constants, with no arithmetic",
                ),
            }
        };
        Ok([extent(first)?, extent(first + 1)?, extent(first + 2)?])
    }
}
