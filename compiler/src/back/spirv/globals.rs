//! Global variables, bindings and the interface of a stage.

use rspirv::dr::Operand;
use rspirv::spirv::{self, Capability, Decoration, Op, StorageClass, Word};

use super::constants::number_literal;
use super::{Writer, literal};
use crate::back::legalize::declared_coherence;
use crate::base::reflect::{Access, BindingKind, Count};
use crate::base::{Handle, Scalar};
use crate::interface::bind::{Site, Slot};
use crate::ir::{
    AddressSpace, BuiltIn, Coherence, Global, GlobalId, Interpolation, Port, RayStorage, Sampling,
    Stage, Storage, Term, Topology, Ty,
};

pub(super) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::PushConstant => StorageClass::PushConstant,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::Input => StorageClass::Input,
        AddressSpace::Output => StorageClass::Output,
        AddressSpace::Payload => StorageClass::TaskPayloadWorkgroupEXT,
        AddressSpace::Physical => StorageClass::PhysicalStorageBuffer,
        AddressSpace::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
        AddressSpace::Ray(storage) => match storage {
            RayStorage::Payload => StorageClass::RayPayloadKHR,
            RayStorage::IncomingPayload => StorageClass::IncomingRayPayloadKHR,
            RayStorage::Callable => StorageClass::CallableDataKHR,
            RayStorage::IncomingCallable => StorageClass::IncomingCallableDataKHR,
            RayStorage::Attributes => StorageClass::HitAttributeKHR,
        },
        AddressSpace::Constant => unreachable!("a specialization constant is no variable"),
        AddressSpace::Generic => unreachable!("every address has a space after legalization"),
    }
}

impl Writer<'_> {
    /// SPIR-V holds that in an array.
    pub(super) fn is_sample_mask(&self, global: GlobalId) -> bool {
        const MASK: Port = Port::BuiltIn(BuiltIn::SampleMask);
        matches!(self.module.globals[global].storage, Storage::Input(MASK) | Storage::Output(MASK))
    }

    pub(super) fn variable(
        &mut self,
        class: StorageClass,
        ty: Word,
        initial: Option<Word>,
    ) -> Word {
        let pointer = self.pointer(class, ty);
        let mut operands = vec![class.into()];
        operands.extend(initial.map(Operand::IdRef));
        self.declare(Op::Variable, Some(pointer), &operands)
    }

    pub(super) fn global(&mut self, global: GlobalId) -> Word {
        if self.globals[global.index()] == 0 {
            let id = self.declare_global(global);
            if !self.fixed.contains(&global) {
                self.name(id, &self.session.names[self.module.globals[global].symbol.name]);
            }
            self.globals[global.index()] = id;
        }
        self.globals[global.index()]
    }

    fn declare_global(&mut self, global: GlobalId) -> Word {
        let (source, initial) = (&self.module.globals[global], self.module.initial_value(global));
        if let Storage::SpecializationConstant { id } = source.storage {
            let constant =
                self.specialization_constant(source.ty, initial, self.fixed.contains(&global));
            if !self.fixed.contains(&global) {
                self.decorate(constant, Decoration::SpecId, id.map(literal));
            }
            return constant;
        }
        let class = storage_class(source.storage.address_space());
        if let Storage::Bound(slot, _) = source.storage {
            let slot = &self.bindings.slots[slot];
            return if self.is_for_vulkan {
                self.vulkan_binding(global, slot, class)
            } else {
                self.binding(slot, source.ty, class)
            };
        }
        let initial = match initial {
            _ if class != StorageClass::Private || source.specialized_size.is_some() => None,
            Some(constant) => Some(self.constant(constant)),
            None => Some(self.null(source.ty)),
        };
        let mut ty = match &source.specialized_size {
            Some(size) => self.specialized_array(source.ty, &size.dimensions[0]),
            None => self.ty(source.ty),
        };
        if self.is_sample_mask(global) {
            ty = self.array(ty, Some(1));
        }
        let id = self.variable(class, ty, initial);
        match source.storage {
            Storage::Input(Port::BuiltIn(built_in)) | Storage::Output(Port::BuiltIn(built_in)) => {
                self.built_in(id, built_in, source);
            }
            Storage::Input(port) | Storage::Output(port) => self.location(id, port),
            _ => {}
        }
        id
    }

    fn specialization_constant(&mut self, ty: Ty, default: Option<Ty>, is_fixed: bool) -> Word {
        let bits = match default.map(|constant| self.module.terms[constant]) {
            Some(Term::Number(_, bits)) => bits,
            _ => 0,
        };
        let scalar = self.module.terms.scalar_of(ty).expect("the type has been checked");
        let ty = Some(self.ty(ty));
        match scalar {
            _ if is_fixed => self.number(scalar, bits),
            Scalar::Bool if bits == 0 => self.declare(Op::SpecConstantFalse, ty, &[]),
            Scalar::Bool => self.declare(Op::SpecConstantTrue, ty, &[]),
            _ => self.declare(Op::SpecConstant, ty, &[number_literal(scalar, bits)]),
        }
    }

    fn binding(&mut self, slot: &Slot, ty: Ty, class: StorageClass) -> Word {
        let ty = match self.module.terms[ty] {
            Term::Array(one, _) | Term::RuntimeArray(one) => one,
            _ => ty,
        };
        let mut ty = match slot.kind {
            BindingKind::Uniform { .. } | BindingKind::Storage { .. } => self.block(ty, class),
            _ => self.handle_type(slot),
        };
        if slot.is_buffer_array() {
            self.blocks.insert(slot.global, ty);
        }
        if slot.count != Count::One {
            ty = if let Count::Fixed(len) = slot.count {
                self.array(ty, Some(len))
            } else {
                self.capability(Capability::RuntimeDescriptorArray);
                self.extension("SPV_EXT_descriptor_indexing");
                self.array(ty, None)
            };
        }
        let id = self.variable(class, ty, None);
        if let Site::Binding { set, binding } = slot.site {
            self.decorate(id, Decoration::DescriptorSet, Some(literal(set)));
            self.decorate(id, Decoration::Binding, Some(literal(binding)));
        }
        let coherence = declared_coherence(&self.session.options, self.bindings, slot);
        if coherence >= Coherence::Coherent {
            self.decorate(id, Decoration::Coherent, None);
        }
        if coherence == Coherence::Volatile {
            self.decorate(id, Decoration::Volatile, None);
        }
        let access = match slot.kind {
            BindingKind::Storage { writable: false, .. } => Access::Read,
            BindingKind::Storage { writable: true, .. } => Access::ReadWrite,
            BindingKind::StorageTexture { access, .. } => access,
            _ => return id,
        };
        match access {
            Access::Read => self.decorate(id, Decoration::NonWritable, None),
            Access::Write => self.decorate(id, Decoration::NonReadable, None),
            Access::ReadWrite | Access::Atomic => {}
        }
        id
    }

    fn location(&mut self, id: Word, port: Port) {
        let Port::Location {
            location,
            blend_source,
            interpolation,
            sampling,
            is_per_vertex,
            is_per_patch,
        } = port
        else {
            return;
        };
        if is_per_patch {
            self.decorate(id, Decoration::Patch, None);
        }
        self.decorate(id, Decoration::Location, Some(literal(location)));
        if let Some(index) = blend_source {
            self.decorate(id, Decoration::Index, Some(literal(index)));
        }
        match interpolation {
            _ if is_per_vertex => {
                self.extension("SPV_KHR_fragment_shader_barycentric");
                self.capability(Capability::FragmentBarycentricKHR);
                self.decorate(id, Decoration::PerVertexKHR, None);
            }
            Interpolation::Flat => self.decorate(id, Decoration::Flat, None),
            Interpolation::Linear => self.decorate(id, Decoration::NoPerspective, None),
            Interpolation::PerPrimitive => {
                self.enable_meshes();
                self.decorate(id, Decoration::Flat, None);
                self.decorate(id, Decoration::PerPrimitiveEXT, None);
            }
            Interpolation::Perspective => {}
        }
        match sampling {
            Sampling::Centroid => self.decorate(id, Decoration::Centroid, None),
            Sampling::Sample => {
                self.capability(Capability::SampleRateShading);
                self.decorate(id, Decoration::Sample, None);
            }
            Sampling::Center => {}
        }
    }

    fn built_in(&mut self, id: Word, built_in: BuiltIn, global: &Global) {
        use spirv::BuiltIn::*;
        let wave = Some(Capability::GroupNonUniform);
        let (name, need) = match built_in {
            BuiltIn::DispatchThreadId => (GlobalInvocationId, None),
            BuiltIn::GroupId => (WorkgroupId, None),
            BuiltIn::GroupThreadId => (LocalInvocationId, None),
            BuiltIn::GroupIndex => (LocalInvocationIndex, None),
            BuiltIn::GroupCount => (NumWorkgroups, None),
            BuiltIn::LaneIndex => (SubgroupLocalInvocationId, wave),
            BuiltIn::LaneCount => (SubgroupSize, wave),
            BuiltIn::WaveIndex => (SubgroupId, wave),
            BuiltIn::WaveCount => (NumSubgroups, wave),
            BuiltIn::VertexIndex => (VertexIndex, None),
            BuiltIn::InstanceIndex => (InstanceIndex, None),
            BuiltIn::DrawIndex => (DrawIndex, Some(Capability::DrawParameters)),
            BuiltIn::ViewIndex => (ViewIndex, Some(Capability::MultiView)),
            BuiltIn::Position => (Position, None),
            BuiltIn::ClipDistances => (ClipDistance, Some(Capability::ClipDistance)),
            BuiltIn::FragmentPosition => (FragCoord, None),
            BuiltIn::FrontFacing => (FrontFacing, None),
            BuiltIn::PrimitiveIndex if self.is_for_vulkan && self.stage != Stage::Fragment => {
                (PrimitiveId, None)
            }
            BuiltIn::PrimitiveIndex => (PrimitiveId, Some(Capability::Geometry)),
            BuiltIn::Vulkan(built_in) => self.vulkan_built_in(built_in),
            BuiltIn::SampleIndex => {
                self.capability(Capability::SampleRateShading);
                (SampleId, None)
            }
            BuiltIn::Barycentrics { perspective } => {
                self.extension("SPV_KHR_fragment_shader_barycentric");
                let name = if perspective { BaryCoordKHR } else { BaryCoordNoPerspKHR };
                (name, Some(Capability::FragmentBarycentricKHR))
            }
            BuiltIn::SampleMask => (SampleMask, None),
            BuiltIn::CullPrimitive => (CullPrimitiveEXT, None),
            BuiltIn::Corners(Topology::Points) => (PrimitivePointIndicesEXT, None),
            BuiltIn::Corners(Topology::Lines) => (PrimitiveLineIndicesEXT, None),
            BuiltIn::Corners(Topology::Triangles) => (PrimitiveTriangleIndicesEXT, None),
            BuiltIn::MeshGrid => return,
            BuiltIn::Depth => (FragDepth, None),
        };
        if let Some(capability) = need {
            self.capability(capability);
        }
        self.decorate(id, Decoration::BuiltIn, Some(name.into()));
        if self.is_for_vulkan {
            let is_integer = self.module.terms.scalar_of(global.ty).is_some_and(Scalar::is_integer);
            return self.qualify_built_in(
                id,
                name,
                is_integer && matches!(global.storage, Storage::Input(_)),
            );
        }
        if self.stage == Stage::Mesh && matches!(name, CullPrimitiveEXT | PrimitiveId) {
            self.decorate(id, Decoration::PerPrimitiveEXT, None);
        }
        if self.stage == Stage::Fragment && global.ty == Ty::UINT && name != SampleMask {
            self.decorate(id, Decoration::Flat, None);
        }
    }
}
