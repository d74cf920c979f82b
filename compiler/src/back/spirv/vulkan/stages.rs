//! The declarations of entry points: their system values and execution modes.

use rspirv::dr::Operand;
use rspirv::spirv::{
    self, Capability, Decoration, ExecutionMode, FunctionControl, GlslStd450Op, Op, StorageClass,
    Word,
};

use crate::back::spirv::function::Body;
use crate::back::spirv::{Writer, ids};
use crate::base::reflect::VulkanFeature;
use crate::base::{Handle, Scalar};
use crate::interface::stage::Entry;
use crate::ir::{
    BuiltIn, Coherence, Domain, EntryPoint, Extent, GlobalId, Inst, Partitioning, Port, Reach,
    Stage, Storage, Tessellated, Topology, Ty, VulkanBuiltIn,
};

impl Writer<'_> {
    /// The system value in SPIR-V, with the capability that it takes in this stage.
    pub(in crate::back::spirv) fn vulkan_built_in(
        &mut self,
        built_in: VulkanBuiltIn,
    ) -> (spirv::BuiltIn, Option<Capability>) {
        use {Capability as C, VulkanBuiltIn as Own, spirv::BuiltIn::*};
        let is_before_geometry = matches!(self.stage, Stage::Vertex | Stage::Domain);
        let for_routing = |own, in_geometry| match self.stage {
            Stage::Mesh => None,
            _ if is_before_geometry && self.minor_version >= 5 => Some(own),
            _ if is_before_geometry => Some(C::ShaderViewportIndexLayerEXT),
            _ => Some(in_geometry),
        };
        match built_in {
            Own::PointSize => match self.stage {
                Stage::Geometry => (PointSize, Some(C::GeometryPointSize)),
                Stage::Hull | Stage::Domain => (PointSize, Some(C::TessellationPointSize)),
                _ => (PointSize, None),
            },
            Own::CullDistances => (CullDistance, Some(C::CullDistance)),
            Own::Layer => (Layer, for_routing(C::ShaderLayer, C::Geometry)),
            Own::Viewport => (ViewportIndex, for_routing(C::ShaderViewportIndex, C::MultiViewport)),
            Own::BaseVertex => (BaseVertex, Some(C::DrawParameters)),
            Own::BaseInstance => (BaseInstance, Some(C::DrawParameters)),
            Own::DeviceIndex => (DeviceIndex, Some(C::DeviceGroup)),
            Own::ShadingRate => (ShadingRateKHR, Some(C::FragmentShadingRateKHR)),
            Own::PrimitiveShadingRate => {
                self.need(VulkanFeature::PrimitiveFragmentShadingRate);
                (PrimitiveShadingRateKHR, Some(C::FragmentShadingRateKHR))
            }
            Own::StencilReference => (FragStencilRefEXT, Some(C::StencilExportEXT)),
            Own::PointCoordinates => (PointCoord, None),
            Own::FullyCovered => (FullyCoveredEXT, Some(C::FragmentFullyCoveredEXT)),
            Own::SamplePosition => (SamplePosition, Some(C::SampleRateShading)),
            Own::FragmentSize => (FragSizeEXT, Some(C::FragmentDensityEXT)),
            Own::FragmentInvocations => (FragInvocationCountEXT, Some(C::FragmentDensityEXT)),
            Own::Invocation => (InvocationId, None),
            Own::DomainLocation => (TessCoord, None),
            Own::OuterFactors => (TessLevelOuter, None),
            Own::InnerFactors => (TessLevelInner, None),
            Own::DepthAtLeast | Own::DepthAtMost => (FragDepth, None),
            Own::VertexInDraw | Own::InstanceInDraw => unreachable!("the wrapper computes it"),
        }
    }

    /// Adds the decorations that go with a system value's variable.
    pub(in crate::back::spirv) fn qualify_built_in(
        &mut self,
        id: Word,
        name: spirv::BuiltIn,
        is_integer_input: bool,
    ) {
        use spirv::BuiltIn::*;
        self.vulkan.built_ins.insert((name, self.stage), id);
        let decoration = match name {
            TessLevelOuter | TessLevelInner => Decoration::Patch,
            CullPrimitiveEXT | PrimitiveId | Layer | ViewportIndex | PrimitiveShadingRateKHR
                if self.stage == Stage::Mesh =>
            {
                Decoration::PerPrimitiveEXT
            }
            // These change when a thread goes on after a ray, or has reported a hit.
            SubgroupLocalInvocationId | SubgroupSize if self.stage.traces_rays() => {
                Decoration::Volatile
            }
            RayTmaxKHR if self.stage == Stage::Intersection => Decoration::Volatile,
            _ if self.stage == Stage::Fragment && is_integer_input && name != SampleMask => {
                Decoration::Flat
            }
            _ => return,
        };
        if decoration != Decoration::Volatile || !self.vulkan.has_memory_model {
            self.decorate(id, decoration, None);
        }
    }

    /// The variable of a system value that assembly names.
    pub(super) fn built_in_input(&mut self, name: spirv::BuiltIn, ty: Ty) -> Word {
        let id = self.vulkan.built_ins.get(&(name, self.stage)).copied().unwrap_or_else(|| {
            let is_integer = self.module.terms.scalar_of(ty).is_some_and(Scalar::is_integer);
            let ty = self.ty(ty);
            let id = self.variable(StorageClass::Input, ty, None);
            self.decorate(id, Decoration::BuiltIn, Some(name.into()));
            self.qualify_built_in(id, name, is_integer);
            id
        });
        self.vulkan.attached.variables.push(id);
        id
    }

    fn mode(&mut self, mode: ExecutionMode, operands: &[Word]) {
        self.vulkan.attached.modes.push((Op::ExecutionMode, [&[mode as Word], operands].concat()));
    }

    fn local_size(&mut self, source: &EntryPoint, entry: &Entry) {
        if source.workgroup_size.iter().all(|extent| matches!(extent, Extent::Fixed(_))) {
            return self.mode(ExecutionMode::LocalSize, &entry.size);
        }
        self.need(VulkanFeature::Maintenance4);
        let mut operands = vec![ExecutionMode::LocalSizeId as Word];
        for (extent, size) in source.workgroup_size.into_iter().zip(entry.size) {
            operands.push(match extent {
                Extent::Fixed(_) => self.uint(size),
                Extent::SpecializationConstant(id) => self.global(id),
            });
        }
        self.vulkan.attached.modes.push((Op::ExecutionModeId, operands));
    }

    fn primitive_modes(&mut self, source: &EntryPoint, entry: &Entry) {
        use ExecutionMode::*;
        let modes = source.modes;
        if let Some((corners, topology)) = entry.primitives {
            let input = match corners {
                1 => InputPoints,
                2 => InputLines,
                4 => InputLinesAdjacency,
                6 => InputTrianglesAdjacency,
                _ => Triangles,
            };
            let output = match topology {
                Topology::Points => OutputPoints,
                Topology::Lines => OutputLineStrip,
                Topology::Triangles => OutputTriangleStrip,
            };
            self.mode(input, &[]);
            self.mode(output, &[]);
            self.mode(OutputVertices, modes.max_vertices.as_slice());
            return self.mode(Invocations, &[modes.instances.unwrap_or(1)]);
        }
        if source.stage == Stage::Hull {
            self.mode(OutputVertices, modes.control_points.as_slice());
        }
        let chosen = [
            modes.domain.map(|domain| match domain {
                Domain::Isolines => Isolines,
                Domain::Triangles => Triangles,
                Domain::Quads => Quads,
            }),
            modes.partitioning.map(|partitioning| match partitioning {
                Partitioning::Integer => SpacingEqual,
                Partitioning::FractionalEven => SpacingFractionalEven,
                Partitioning::FractionalOdd => SpacingFractionalOdd,
            }),
            modes.tessellated.and_then(|tessellated| match tessellated {
                Tessellated::Points => Some(PointMode),
                Tessellated::Lines => None,
                Tessellated::Clockwise => Some(VertexOrderCw),
                Tessellated::CounterClockwise => Some(VertexOrderCcw),
            }),
        ];
        for mode in chosen.into_iter().flatten() {
            self.mode(mode, &[]);
        }
    }

    /// The modes and features that follow from the variables of an entry point.
    fn modes_of_globals(&mut self, stage: Stage, globals: &[GlobalId]) {
        for &global in globals {
            match self.module.globals[global].storage {
                Storage::Output(Port::BuiltIn(BuiltIn::Vulkan(built_in))) => {
                    let modes: &[_] = match built_in {
                        VulkanBuiltIn::DepthAtLeast => {
                            &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater]
                        }
                        VulkanBuiltIn::DepthAtMost => {
                            &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess]
                        }
                        VulkanBuiltIn::StencilReference => &[ExecutionMode::StencilRefReplacingEXT],
                        _ => &[],
                    };
                    for &mode in modes {
                        self.mode(mode, &[]);
                    }
                }
                Storage::Output(Port::Location { blend_source: Some(_), .. }) => {
                    self.need(VulkanFeature::DualSrcBlend);
                }
                Storage::Bound(slot, _) if self.bindings.slots[slot].kind.is_writable() => {
                    match stage {
                        Stage::Fragment => self.need(VulkanFeature::FragmentStoresAndAtomics),
                        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => {
                            self.need(VulkanFeature::VertexPipelineStoresAndAtomics);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// Gives the entry point's function, and adds the variables that its code has declared to its interface.
    pub(in crate::back::spirv) fn declare_stage(
        &mut self,
        (source, entry): (&EntryPoint, &Entry),
        reach: &Reach,
        globals: &[GlobalId],
        mut function: Word,
        interface: &mut Vec<Operand>,
    ) -> Word {
        match source.stage {
            Stage::Geometry => self.capability(Capability::Geometry),
            Stage::Hull | Stage::Domain => self.capability(Capability::Tessellation),
            Stage::Task => self.need(VulkanFeature::TaskShader),
            stage if stage.traces_rays() => self.capability(Capability::RayTracingKHR),
            _ => {}
        }
        if let Stage::Geometry | Stage::Hull | Stage::Domain = source.stage {
            self.primitive_modes(source, entry);
        }
        if source.stage.has_workgroups() {
            self.local_size(source, entry);
            if reach.intrinsics.iter().any(|(intrinsic, _)| intrinsic.takes_derivatives()) {
                let (mode, capability) = if source.modes.has_linear_quads {
                    (
                        ExecutionMode::DerivativeGroupLinearKHR,
                        Capability::ComputeDerivativeGroupLinearKHR,
                    )
                } else {
                    (
                        ExecutionMode::DerivativeGroupQuadsKHR,
                        Capability::ComputeDerivativeGroupQuadsKHR,
                    )
                };
                self.capability(capability);
                self.mode(mode, &[]);
            }
        }
        if source.reconverges.is_some() {
            self.extension("SPV_KHR_maximal_reconvergence");
            self.need(VulkanFeature::ShaderMaximalReconvergence);
            self.mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        for (is_set, mode) in [
            (source.modes.has_quad_derivatives, ExecutionMode::QuadDerivativesKHR),
            (source.modes.has_full_quads, ExecutionMode::RequireFullQuadsKHR),
        ] {
            if is_set && source.stage == Stage::Fragment {
                self.capability(Capability::QuadControlKHR);
                self.mode(mode, &[]);
            }
        }
        self.modes_of_globals(source.stage, globals);

        let mut attached = std::mem::take(&mut self.vulkan.attached);
        attached.modes.sort_by(|(_, first), (_, second)| first.cmp(second));
        attached.modes.dedup();
        let ordered = ExecutionMode::PixelInterlockOrderedEXT as Word;
        if attached.modes.iter().any(|(_, operands)| operands[..] == [ordered]) {
            self.make_writes_coherent(globals);
            if !attached.has_interlock {
                function = self.in_critical_section(function);
            }
        }
        for (op, operands) in attached.modes {
            self.out.execution_modes.add(op, None, None, &[&[function], &operands[..]].concat());
        }
        for id in attached.variables.into_iter().map(Operand::IdRef) {
            if !interface.contains(&id) {
                interface.push(id);
            }
        }
        // What a function declares may depend on the stage, so no other entry point shares it.
        self.functions.fill(0);
        function
    }

    /// An interlock orders only the accesses to coherent memory.
    fn make_writes_coherent(&mut self, globals: &[GlobalId]) {
        for &global in globals {
            if let Storage::Bound(slot, _) = self.module.globals[global].storage
                && let slot = &self.bindings.slots[slot]
                && slot.kind.is_writable()
                && self.bindings.leaves[slot.leaf].decorations.coherence == Coherence::Ordinary
            {
                let operands = [self.globals[global.index()], Decoration::Coherent as Word];
                self.out.annotations.add_once(Op::Decorate, &operands);
            }
        }
    }

    /// A function that calls `body` while no other fragment of the pixel runs.
    fn in_critical_section(&mut self, body: Word) -> Word {
        let void = self.ty(Ty::VOID);
        let signature = self.declare_once(Op::TypeFunction, None, &ids(&[void]));
        let [function, label, call] = [(); 3].map(|()| self.id());
        let code = &mut self.out.functions;
        code.add(
            Op::Function,
            Some(void),
            Some(function),
            &[FunctionControl::NONE.bits(), signature],
        );
        code.add(Op::Label, None, Some(label), &[]);
        code.add(Op::BeginInvocationInterlockEXT, None, None, &[]);
        code.add(Op::FunctionCall, Some(void), Some(call), &[body]);
        code.add(Op::EndInvocationInterlockEXT, None, None, &[]);
        code.add(Op::Return, None, None, &[]);
        code.add(Op::FunctionEnd, None, None, &[]);
        function
    }
}

impl Body<'_, '_> {
    /// The first argument is the address of an input. The second says where it is evaluated: at the
    /// centroid, at a sample or at an offset, which the third gives.
    pub fn interpolate(&mut self, inst: &Inst) -> Word {
        use GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
        self.writer.capability(Capability::InterpolationFunction);
        let op = [InterpolateAtCentroid, InterpolateAtSample, InterpolateAtOffset]
            [self.known(inst, 1) as usize];
        let mut args = vec![self.writer.glsl, op as Word, self.address(inst.args[0])];
        if op != InterpolateAtCentroid {
            args.push(self.value(inst.args[2]));
        }
        let ty = self.writer.ty(inst.ty);
        self.apply(Op::ExtInst, ty, &args)
    }
}
