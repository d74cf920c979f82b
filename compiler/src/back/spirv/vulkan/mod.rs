//! What the writer does for the Vulkan profile, and naga could not read.

mod assembly;
mod bindings;
mod blocks;
mod features;
mod images;
mod lengths;
mod memory;
mod messages;
mod stages;

use rspirv::dr::Operand;
use rspirv::spirv::{self, Capability, Op, Word};

use super::function::Body;
use super::{Writer, ids};
use crate::base::diagnostic::Code;
use crate::base::reflect::{EntryPoint, VulkanFeature};
use crate::base::source::Span;
use crate::base::{Map, Set};
use crate::ir::{CooperativeMatrix, Function, Inst, Reach, Stage, Term, Value, VulkanOp};

/// The writer's state for this profile.
#[derive(Default)]
pub(super) struct Vulkan {
    /// Cooperative matrices need Vulkan's own memory model, in which each access says who sees it.
    has_memory_model: bool,
    /// Those that no capability implies.
    features: Vec<VulkanFeature>,
    /// The sets of extended instructions, by name.
    imports: Map<String, Word>,
    built_ins: Map<(spirv::BuiltIn, Stage), Word>,
    /// The values that have been decorated `NoContraction`.
    exact: Set<Word>,
    attached: Attached,
    pub errors: Vec<(Code, Span, String)>,
}

/// What the code of the entry point that is being written adds to its declaration.
#[derive(Default)]
struct Attached {
    variables: Vec<Word>,
    /// Each is an `OpExecutionMode` or an `OpExecutionModeId`, with the operands after the function.
    modes: Vec<(Op, Vec<Word>)>,
    /// Whether the code marks its critical section itself.
    has_interlock: bool,
}

impl Writer<'_> {
    /// Settles what must be known before the first instruction of these entry points.
    pub(super) fn start_for_vulkan(&mut self, entries: &[EntryPoint], reaches: &[Reach]) {
        self.has_meshes =
            entries.iter().any(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh));
        let mut intrinsics = reaches.iter().flat_map(|reach| &reach.intrinsics);
        let has_rays = entries.iter().any(|entry| entry.stage.traces_rays())
            || intrinsics.any(|(intrinsic, _)| intrinsic.is_ray_query());
        let least = if self.has_meshes || has_rays { 4 } else { 3 };
        self.minor_version = self.session.options.spirv_minor_version.unwrap_or(5).clamp(least, 6);
        let (module, names) = (self.module, &self.session.names);
        for function in
            reaches.iter().flat_map(|reach| &reach.functions).map(|&id| &module.functions[id])
        {
            function.walk(Function::BODY, &mut |_, inst| {
                let text = || {
                    function
                        .integer(&module.terms, inst.args[0])
                        .and_then(|number| names.get(number as usize))
                };
                self.vulkan.has_memory_model |=
                    matches!(module.terms[inst.ty], Term::CooperativeMatrix(_))
                        || inst.op.is(VulkanOp::Assembly)
                            && text().is_some_and(|text| {
                                text.contains("OpCapability VulkanMemoryModel")
                            });
            });
        }
    }

    pub(super) fn need(&mut self, feature: VulkanFeature) {
        self.vulkan.features.push(feature);
    }

    fn import(&mut self, name: &str) -> Word {
        if name == "GLSL.std.450" {
            return self.glsl;
        }
        if let Some(&known) = self.vulkan.imports.get(name) {
            return known;
        }
        if name.starts_with("NonSemantic.") {
            self.extension("SPV_KHR_non_semantic_info");
            self.need(VulkanFeature::ShaderNonSemanticInfo);
        }
        let id = self.id();
        self.out.imports.encode(Op::ExtInstImport, None, Some(id), &[name.into()]);
        self.vulkan.imports.insert(name.to_owned(), id);
        id
    }

    fn string(&mut self, text: &str) -> Word {
        let id = self.id();
        self.out.strings.encode(Op::String, None, Some(id), &[text.into()]);
        id
    }

    pub(super) fn cooperative_matrix(&mut self, matrix: CooperativeMatrix) -> Word {
        let CooperativeMatrix { scalar, scope, rows, columns, usage } = matrix;
        self.capability(Capability::CooperativeMatrixKHR);
        let mut operands = vec![self.shape(scalar, 1)];
        operands.extend(
            [scope.into(), rows.into(), columns.into(), usage.into()].map(|n| self.uint(n)),
        );
        self.declare_once(Op::TypeCooperativeMatrixKHR, None, &ids(&operands))
    }

    /// Adds what follows from all that has been written, and gives the features that it needs.
    pub(super) fn finish_for_vulkan(&mut self) -> Vec<VulkanFeature> {
        if self.vulkan.has_memory_model {
            self.capability(Capability::VulkanMemoryModel);
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
        let mut features = std::mem::take(&mut self.vulkan.features);
        for capability in self.out.capabilities.clone() {
            features.extend(features::of_capability(capability));
            let Some(capability) = Capability::from_u32(capability) else { continue };
            // Any one of these gives the capability.
            let choices = Operand::Capability(capability).required_extensions();
            let is_declared = |name: &&str| self.out.extensions.iter().any(|own| own == name);
            let of_khronos = choices.iter().find(|name| name.starts_with("SPV_KHR"));
            if let Some(name) = of_khronos.or(choices.first())
                && !choices.iter().any(is_declared)
            {
                self.extension(name);
            }
        }
        features.sort();
        features.dedup();
        features
    }
}

impl Body<'_, '_> {
    /// Gives the id of the result, or 0 if there is none.
    pub fn vulkan_intrinsic(&mut self, op: VulkanOp, inst: &Inst) -> Word {
        match op {
            VulkanOp::Assembly => {
                // Only a forged binary module comes here for wgpu, where it could mark any loop finite.
                assert!(self.writer.is_for_vulkan, "only the Vulkan profile has assembly");
                self.assemble(inst)
            }
            VulkanOp::Abort => self.abort(inst),
            VulkanOp::Physical => self.physical_pointer(inst),
            VulkanOp::EmitVertex => {
                self.statement(Op::EmitVertex, &[]);
                0
            }
            VulkanOp::Print => self.print(inst),
            VulkanOp::Interpolate => self.interpolate(inst),
            VulkanOp::Exact => self.exact(inst.args[0]),
            // An acceleration structure is converted in the block that uses it.
            VulkanOp::SceneAt | VulkanOp::OnlyIn => 0,
            VulkanOp::Dereference
            | VulkanOp::AddressOf
            | VulkanOp::Heap
            | VulkanOp::Alias
            | VulkanOp::Append => {
                unreachable!("`{}` is gone after legalization", op.name())
            }
        }
    }

    /// Decorates the operation that gives the value. One on matrices has become one on each row.
    fn exact(&mut self, value: Value) -> Word {
        let (inst, id) = (&self.function.insts[value], self.value(value));
        match inst.op {
            crate::ir::Op::Construct => {
                for &part in &inst.args {
                    self.exact(part);
                }
            }
            crate::ir::Op::Binary(_) | crate::ir::Op::Intrinsic(_)
                if self.writer.vulkan.exact.insert(id) =>
            {
                self.writer.decorate(id, spirv::Decoration::NoContraction, None)
            }
            _ => {}
        }
        id
    }

    fn refuse(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.writer.vulkan.errors.push((code, span, message.into()));
    }

    /// The value of an argument that the library or legalization has made a constant.
    fn known(&self, inst: &Inst, index: usize) -> u32 {
        let number = self.function.integer(&self.writer.module.terms, inst.args[index]);
        number.expect("the argument is a constant") as u32
    }
}
