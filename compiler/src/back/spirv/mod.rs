//! Writes a legalized program as SPIR-V: for wgpu, version 1.3 in the forms that naga reads rightly.
//! [`vulkan`] has what the Vulkan profile writes in another way.
//!
//! A row of a Slang matrix is a column in SPIR-V, so products swap their operands.

mod constants;
mod function;
mod globals;
mod images;
mod intrinsics;
mod lengths;
mod mesh;
mod operators;
mod rays;
mod section;
mod types;
mod vulkan;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op, Word,
};

use crate::back::legalize::assert_fit_for_shading_languages;
use crate::base::diagnostic::Code;
use crate::base::reflect::{EntryPoint, Feature};
use crate::base::session::Session;
use crate::base::{Handle, Map, Scalar, Set};
use crate::interface::Program;
use crate::interface::bind::Bindings;
use crate::interface::stage::Entry;
use crate::ir::layout::Layouts;
use crate::ir::{
    BuiltIn, FunctionId, GlobalId, Module, Port, Reach, Stage, Storage, Summaries, Ty,
};
use section::Sections;

/// Fills in the SPIR-V of the program's reflection.
pub(crate) fn write(session: &mut Session, program: &mut Program) {
    assert_fit_for_shading_languages(program);
    let Program { module, bindings, entries, reflection } = program;
    let is_for_vulkan = session.options.is_for_vulkan();
    let fixed = if is_for_vulkan { Set::default() } else { lengths::fix_lengths(session, module) };
    if !session.options.adds_alternatives() {
        refuse_wgsl_features(session, module, &reflection.entry_points);
    }
    // Fixed lengths have a warning of their own.
    if fixed.is_empty() && !session.options.adds_alternatives() && !session.has_errors() {
        warn_of_unloadable(session, module, &reflection.entry_points);
    }
    let (summaries, mut layouts) = (Summaries::new(module), Layouts::default());
    let count = entries.len();
    let per_module = if session.options.single_module { count.max(1) } else { 1 };
    let keeps_names = session.options.keep_entry_names || per_module > 1;
    for first in (0..count).step_by(per_module) {
        if (first..first + per_module).any(|index| has_only_wgsl(&reflection.entry_points[index])) {
            continue;
        }
        let mut writer = Writer::new(session, module, bindings, &mut layouts);
        writer.fixed.clone_from(&fixed);
        let reflected = &mut reflection.entry_points[first..first + per_module];
        writer.has_meshes =
            reflected.iter().any(|entry| entry.features.contains(&Feature::MeshShader));
        let reaches = Vec::from_iter(
            module.entry_points[first..first + per_module]
                .iter()
                .map(|source| summaries.reach(source.function)),
        );
        if is_for_vulkan {
            writer.start_for_vulkan(reflected, &reaches);
        } else if writer.has_meshes {
            writer.minor_version = 4;
        }
        let written = &entries[first..first + per_module];
        writer.has_non_uniform_indices = written.iter().any(|entry| entry.has_non_uniform_indices);
        for (index, out) in (first..).zip(reflected.iter_mut()) {
            out.spirv_name = if keeps_names { &out.declaration.name } else { "main" }.to_owned();
            writer.entry_point(index, &entries[index], &reaches[index - first], &out.spirv_name);
        }
        if is_for_vulkan {
            let features = writer.finish_for_vulkan();
            for out in reflected.iter_mut() {
                out.vulkan_features.clone_from(&features);
            }
        }
        let errors = std::mem::take(&mut writer.vulkan.errors);
        let words = writer.finish();
        for (code, span, message) in errors {
            session.report_once(code, span, message);
        }
        if session.options.single_module {
            reflection.spirv = words;
        } else {
            reflected[0].spirv = words;
        }
    }
}

/// Outside the Vulkan profile, the library has these features in terms that only WGSL has.
fn has_only_wgsl(entry: &EntryPoint) -> bool {
    entry
        .features
        .iter()
        .any(|feature| matches!(feature, Feature::RayTracingPipeline | Feature::CooperativeMatrix))
}

fn refuse_wgsl_features(session: &mut Session, module: &Module, reflected: &[EntryPoint]) {
    for (source, entry) in
        module.entry_points.iter().zip(reflected).filter(|(_, entry)| has_only_wgsl(entry))
    {
        let what = if source.stage.traces_rays() {
            "a ray-tracing pipeline"
        } else {
            "cooperative matrices"
        };
        let message =
            format!("`{}` needs {what}, which wgpu takes only as WGSL", entry.declaration.name);
        session.report(Code::Unsupported, source.span, message).note(
            "for wgpu, choose `-target wgsl`; for SPIR-V, `#[target(vulkan)]` or `-profile vulkan`",
        );
    }
}

fn warn_of_unloadable(session: &mut Session, module: &Module, reflected: &[EntryPoint]) {
    for (source, entry) in module.entry_points.iter().zip(reflected) {
        if entry.needs_wgsl {
            let name = &entry.declaration.name;
            let message =
                format!("the SPIR-V of `{name}` is valid for Vulkan, but wgpu cannot load it");
            let span = module.functions[source.function].symbol.span;
            session.report(Code::NeedsWgsl, span, message).note("for wgpu, choose `-target wgsl`");
        }
    }
}

struct Writer<'a> {
    session: &'a Session,
    module: &'a Module,
    bindings: &'a Bindings,
    layouts: &'a mut Layouts,
    out: Sections,
    last_id: Word,
    /// Of the entry point that is being written.
    stage: Stage,
    /// The ids of types and constants, by term; 0 until they are declared. So for the next three.
    terms: Vec<Word>,
    shapes: [[Word; 4]; Scalar::ALL.len()],
    globals: Vec<Word>,
    functions: Vec<Word>,
    /// Other types and constants, by the opcode, the type and the operands of their instruction.
    declared: Map<Vec<Word>, Word>,
    /// Room for a key of `declared`, so that finding one allocates nothing.
    key: Vec<Word>,
    /// The type of the buffers in each array of them.
    blocks: Map<GlobalId, Word>,
    /// The specialization constants that give the length of an array, and so keep their defaults.
    fixed: Set<GlobalId>,
    /// Arrays and structs with offsets and strides.
    buffer_types: Map<Ty, Word>,
    /// Variables that hold the constants which are indexed at run time.
    tables: Map<Ty, Word>,
    files: Map<std::path::PathBuf, Word>,
    glsl: Word,
    has_meshes: bool,
    /// From SPIR-V 1.4 on, an entry point lists every variable that it uses.
    minor_version: u8,
    is_for_vulkan: bool,
    vulkan: vulkan::Vulkan,
    /// Whether each resource that a run-time index selects is decorated `NonUniform`.
    has_non_uniform_indices: bool,
    /// The ids that have that decoration.
    non_uniform: Set<Word>,
}

impl<'a> Writer<'a> {
    fn new(
        session: &'a Session,
        module: &'a Module,
        bindings: &'a Bindings,
        layouts: &'a mut Layouts,
    ) -> Self {
        let mut writer = Self {
            session,
            module,
            bindings,
            layouts,
            out: Sections::default(),
            last_id: 1,
            stage: Stage::Compute,
            terms: vec![0; module.terms.len()],
            shapes: Default::default(),
            globals: vec![0; module.globals.len()],
            functions: vec![0; module.functions.len()],
            declared: Map::default(),
            key: Vec::new(),
            blocks: Map::default(),
            fixed: Set::default(),
            buffer_types: Map::default(),
            tables: Map::default(),
            files: Map::default(),
            glsl: 1,
            has_meshes: false,
            minor_version: 3,
            is_for_vulkan: session.options.is_for_vulkan(),
            vulkan: vulkan::Vulkan::default(),
            has_non_uniform_indices: false,
            non_uniform: Set::default(),
        };
        writer.capability(Capability::Shader);
        writer.out.imports.encode(
            Op::ExtInstImport,
            None,
            Some(writer.glsl),
            &["GLSL.std.450".into()],
        );
        writer
    }

    fn finish(mut self) -> Vec<Word> {
        let has = |capability: Capability| self.out.capabilities.contains(&(capability as Word));
        let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let model = if has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        self.out.memory_model.statement(Op::MemoryModel, &[addressing.into(), model.into()]);
        let mut header = dr::ModuleHeader::new(self.last_id + 1);
        header.set_version(1, self.minor_version);
        self.out.assemble(&header)
    }

    fn entry_point(&mut self, index: usize, entry: &Entry, reach: &Reach, name: &str) {
        let module = self.module;
        let source = &module.entry_points[index];
        self.stage = source.stage;
        let mut globals = entry.declared.clone();
        // As with slangc, the stage before need not give an input that nothing reads. One that is
        // evaluated for each sample has an effect all the same.
        globals.retain(|&global| {
    !self.is_for_vulkan || !matches!(module.globals[global].storage, Storage::Input(Port::Location { sampling, .. }) if sampling != crate::ir::Sampling::Sample)
});
        globals.extend(reach.globals.iter().map(|&(global, _)| global));
        globals.sort();
        globals.dedup();
        let (mut interface, mut modes) = (Vec::new(), Vec::new());
        let mut grid = None;
        for &global in &globals {
            let id = self.global(global);
            let storage = module.globals[global].storage;
            match storage {
                Storage::SpecializationConstant { .. } => {}
                Storage::Input(_) | Storage::Output(_) => interface.push(Operand::IdRef(id)),
                _ if self.minor_version >= 4 => interface.push(Operand::IdRef(id)),
                _ => {}
            }
            if storage == Storage::Output(Port::BuiltIn(BuiltIn::MeshGrid)) {
                grid = Some(id);
            }
            if storage == Storage::Output(Port::BuiltIn(BuiltIn::Position))
                && entry.has_invariant_position
            {
                self.decorate(id, Decoration::Invariant, None);
            }
            if storage == Storage::Output(Port::BuiltIn(BuiltIn::Depth)) {
                modes.push(vec![ExecutionMode::DepthReplacing.into()]);
            }
        }
        for &function in &reach.functions {
            if self.functions[function.index()] == 0 {
                self.functions[function.index()] = function::write(self, function);
            }
        }

        let mut function = self.function_id(source.function);
        if self.has_meshes {
            self.enable_meshes();
        }
        if self.minor_version >= 4 {
            interface.extend(self.tables.values().copied().map(Operand::IdRef));
        }
        if let (Some(grid), Some(payload)) = (grid, entry.payload) {
            function = self.task_function(function, grid, self.globals[payload.index()]);
        }
        if self.is_for_vulkan {
            function =
                self.declare_stage((source, entry), reach, &globals, function, &mut interface);
        } else if source.stage.has_workgroups() {
            let [x, y, z] = entry.size.map(Operand::LiteralBit32);
            modes.push(vec![ExecutionMode::LocalSize.into(), x, y, z]);
        }
        modes.extend(entry.mesh.into_iter().flat_map(mesh::execution_modes));

        #[warn(clippy::wildcard_enum_match_arm)]
        let model = match source.stage {
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Task => ExecutionModel::TaskEXT,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => {
                modes.push(vec![ExecutionMode::OriginUpperLeft.into()]);
                if source.early_depth_test {
                    modes.push(vec![ExecutionMode::EarlyFragmentTests.into()]);
                }
                ExecutionModel::Fragment
            }
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Hull => ExecutionModel::TessellationControl,
            Stage::Domain => ExecutionModel::TessellationEvaluation,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
            _ => unreachable!("every stage is listed"),
        };
        let function = Operand::IdRef(function);
        let operands = [vec![model.into(), function.clone(), name.into()], interface].concat();
        self.out.entry_points.statement(Op::EntryPoint, &operands);
        for mut mode in modes {
            mode.insert(0, function.clone());
            self.out.execution_modes.statement(Op::ExecutionMode, &mode);
        }
    }

    /// Callees are written before their callers.
    fn function_id(&self, function: FunctionId) -> Word {
        self.functions[function.index()]
    }

    #[inline(always)]
    fn id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// Adds a type, a constant or a variable to the module.
    fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Operand]) -> Word {
        let id = self.id();
        self.out.declarations.encode(op, ty, Some(id), operands);
        id
    }

    /// The same, unless it is there already. Every operand is one word.
    fn declare_once(&mut self, op: Op, ty: Option<Word>, operands: &[Operand]) -> Word {
        self.key.clear();
        self.key.extend_from_slice(&[op as Word, ty.unwrap_or(0)]);
        for operand in operands {
            operand.assemble_into(&mut self.key);
        }
        if let Some(&id) = self.declared.get(&self.key) {
            return id;
        }
        let id = self.declare(op, ty, operands);
        self.declared.insert(self.key.clone(), id);
        id
    }

    fn capability(&mut self, capability: Capability) {
        if !self.out.capabilities.contains(&(capability as Word)) {
            self.out.capabilities.push(capability as Word);
        }
    }

    fn extension(&mut self, name: &str) {
        if !self.out.extensions.iter().any(|own| own == name) {
            self.out.extensions.push(name.to_owned());
        }
    }

    fn decorate(&mut self, id: Word, decoration: Decoration, value: Option<Operand>) {
        let (id, decoration) = (Operand::IdRef(id), decoration.into());
        match value {
            Some(value) => self.out.annotations.statement(Op::Decorate, &[id, decoration, value]),
            None => self.out.annotations.statement(Op::Decorate, &[id, decoration]),
        }
    }

    fn name(&mut self, id: Word, name: &str) {
        self.out.names.statement(Op::Name, &[Operand::IdRef(id), short(name).into()]);
    }
}

/// The name of a deeply nested generic instance could overflow an instruction.
fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(200)]
}

fn ids(words: &[Word]) -> Vec<Operand> {
    let mut operands = Vec::with_capacity(words.len());
    for &word in words {
        operands.push(Operand::IdRef(word));
    }
    operands
}

fn literal(value: u32) -> Operand {
    Operand::LiteralBit32(value)
}
