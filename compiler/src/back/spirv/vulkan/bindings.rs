//! The variables of bindings, push constants and shader records, and their types.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

use crate::back::spirv::function::Body;
use crate::back::spirv::{Writer, ids, literal};
use crate::base::reflect::{Access, BindingKind, Count, DescriptorType, Layout, VulkanFeature};
use crate::base::{Scalar, image_format};
use crate::interface::bind::{ImageFormatChoice, Site, Slot};
use crate::ir::{
    self, Coherence, GlobalId, Resource, Storage, Term, TextureClass, TextureShape, Value,
};

/// The type of an image, as far as its accesses must know it.
#[derive(Clone, Copy)]
pub(super) struct Image {
    /// What each channel is read as.
    pub channel: Scalar,
    pub dim: Dim,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub is_depth: bool,
    /// Whether it is read and written without a sampler.
    pub is_storage: bool,
    pub format: ImageFormat,
}

impl Writer<'_> {
    /// `None` for a slot that holds no image.
    pub(super) fn image_of(&self, slot: &Slot) -> Option<Image> {
        use DescriptorType::{InputAttachment, StorageImage, StorageTexelBuffer};
        use TextureShape::*;
        let leaf = &self.bindings.leaves[slot.leaf];
        let (element, shape, class) = match leaf.resource {
            Resource::Texture { shape, class, element } => (element, Some(shape), Some(class)),
            Resource::Buffer { contents, .. } if leaf.holds_texels => (contents, None, None),
            _ => return None,
        };
        let scalar = self.module.terms.scalar_of(element)?;
        let dim = match shape {
            None => Dim::DimBuffer,
            _ if slot.descriptor == InputAttachment => Dim::DimSubpassData,
            Some(D1 | D1Array) => Dim::Dim1D,
            Some(D2 | D2Array | D2Multisampled | D2MultisampledArray) => Dim::Dim2D,
            Some(D3) => Dim::Dim3D,
            Some(Cube | CubeArray) => Dim::DimCube,
        };
        Some(Image {
            channel: if scalar.size() == 8 { scalar } else { scalar.channel() },
            dim,
            is_array: shape.is_some_and(TextureShape::is_array),
            is_multisampled: shape.is_some_and(TextureShape::is_multisampled),
            is_depth: class == Some(TextureClass::Depth),
            is_storage: matches!(
                slot.descriptor,
                StorageImage | StorageTexelBuffer | InputAttachment
            ),
            format: match slot.format {
                ImageFormatChoice::Unknown => ImageFormat::Unknown,
                ImageFormatChoice::Known(format) => image_format::to_spirv(format),
                ImageFormatChoice::Wide if scalar == Scalar::I64 => ImageFormat::R64i,
                ImageFormatChoice::Wide => ImageFormat::R64ui,
            },
        })
    }

    pub(super) fn image_type(&mut self, image: Image) -> Word {
        let Image { channel, dim, is_array, is_multisampled, is_depth, is_storage, format } = image;
        let needs = [
            match (dim, is_storage) {
                (Dim::Dim1D, false) => Some(Capability::Sampled1D),
                (Dim::Dim1D, true) => Some(Capability::Image1D),
                (Dim::DimBuffer, false) => Some(Capability::SampledBuffer),
                (Dim::DimBuffer, true) => Some(Capability::ImageBuffer),
                (Dim::DimCube, _) if is_array => Some(Capability::SampledCubeArray),
                (Dim::DimSubpassData, _) => Some(Capability::InputAttachment),
                (_, true) if is_multisampled => Some(Capability::StorageImageMultisample),
                _ => None,
            },
            (is_storage && is_multisampled && is_array).then_some(Capability::ImageMSArray),
            (channel.size() == 8).then_some(Capability::Int64ImageEXT),
        ];
        let of_format = Operand::ImageFormat(format).required_capabilities();
        for capability in needs.into_iter().flatten().chain(of_format) {
            self.capability(capability);
        }
        let operands = [
            Operand::IdRef(self.shape(channel, 1)),
            dim.into(),
            literal(is_depth.into()),
            literal(is_array.into()),
            literal(is_multisampled.into()),
            literal(1 + u32::from(is_storage)),
            format.into(),
        ];
        self.declare_once(Op::TypeImage, None, &operands)
    }

    pub(super) fn sampled_image_type(&mut self, image: Image) -> Word {
        let image = self.image_type(image);
        self.declare_once(Op::TypeSampledImage, None, &ids(&[image]))
    }

    /// The type of one descriptor that is no uniform or storage buffer.
    pub(super) fn descriptor_type(&mut self, slot: &Slot) -> Word {
        match (slot.descriptor, self.image_of(slot)) {
            (DescriptorType::CombinedImageSampler, Some(image)) => self.sampled_image_type(image),
            (_, Some(image)) => self.image_type(image),
            (DescriptorType::AccelerationStructure, _) => {
                self.declare_once(Op::TypeAccelerationStructureKHR, None, &[])
            }
            _ => self.declare_once(Op::TypeSampler, None, &[]),
        }
    }

    pub(in crate::back::spirv) fn vulkan_binding(
        &mut self,
        global: GlobalId,
        slot: &Slot,
        class: StorageClass,
    ) -> Word {
        let whole = self.module.globals[global].ty;
        let mut ty = match self.module.terms[whole] {
            _ if class == StorageClass::UniformConstant => self.descriptor_type(slot),
            Term::Array(one, _) | Term::RuntimeArray(one) => self.stated_block(one, class),
            _ => self.stated_block(whole, class),
        };
        self.blocks.insert(global, ty);
        ty = match slot.count {
            Count::One => ty,
            Count::Fixed(len) => self.array(ty, Some(len)),
            Count::Unbounded => {
                self.capability(Capability::RuntimeDescriptorArray);
                self.array(ty, None)
            }
        };
        let id = self.variable(class, ty, None);
        let decorations = &self.bindings.leaves[slot.leaf].decorations;
        if let Site::Binding { set, binding } = slot.site {
            self.decorate(id, Decoration::DescriptorSet, Some(literal(set)));
            self.decorate(id, Decoration::Binding, Some(literal(binding)));
        }
        if slot.descriptor == DescriptorType::InputAttachment {
            let index = decorations.input_attachment.unwrap_or(0);
            self.decorate(id, Decoration::InputAttachmentIndex, Some(literal(index)));
        }
        if slot.kind.is_writable() && !self.vulkan.has_memory_model {
            if decorations.coherence >= Coherence::Coherent {
                self.decorate(id, Decoration::Coherent, None);
            }
            if decorations.coherence == Coherence::Volatile {
                self.decorate(id, Decoration::Volatile, None);
            }
        }
        match slot.kind {
            BindingKind::Storage { writable: false, .. }
                if class == StorageClass::StorageBuffer =>
            {
                self.decorate(id, Decoration::NonWritable, None);
            }
            BindingKind::StorageTexture { access: Access::Write, .. } => {
                self.decorate(id, Decoration::NonReadable, None);
            }
            _ => {}
        }
        if slot.kind.is_writable() && self.has_other_view(global) {
            self.decorate(id, Decoration::Aliased, None);
        }
        match slot.layout {
            _ if class == StorageClass::UniformConstant => {}
            Some(Layout::Scalar | Layout::C | Layout::Direct3d) => {
                self.need(VulkanFeature::ScalarBlockLayout);
            }
            Some(Layout::Std430) if class == StorageClass::Uniform => {
                self.need(VulkanFeature::UniformBufferStandardLayout);
            }
            _ => {}
        }
        if slot.is_mutable {
            self.need(VulkanFeature::MutableDescriptorType);
        }
        id
    }

    /// Whether a byte-address buffer is accessed as scalars of more than one type.
    fn has_other_view(&self, view: GlobalId) -> bool {
        let storage = self.module.globals[view].storage;
        let Storage::Bound(slot, _) = storage else { return false };
        let original = self.bindings.slots[slot].global;
        let mut globals = self.module.globals.iter();
        view != original
            && globals.any(|(id, other)| other.storage == storage && id != view && id != original)
    }

    /// Declares what it takes to have scalars of 8 or 16 bits in this kind of memory.
    pub(in crate::back::spirv) fn allow_narrow_scalars(&mut self, ty: ir::Ty, class: StorageClass) {
        use Capability::*;
        let capabilities = match class {
            StorageClass::Uniform => {
                [UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess]
            }
            StorageClass::PushConstant => [StoragePushConstant8, StoragePushConstant16],
            _ => [StorageBuffer8BitAccess, StorageBuffer16BitAccess],
        };
        for (capability, size) in capabilities.into_iter().zip([1, 2]) {
            let has_size = |term| matches!(term, Term::Scalar(scalar) | Term::Vector(scalar, _) | Term::Matrix(scalar, ..) if scalar.size() == size);
            if self.module.contains(ty, &has_size) {
                self.capability(capability);
            }
        }
    }
}

impl Body<'_, '_> {
    /// Declares how the address selects from an array of descriptors. If the threads of a wave may
    /// select different ones, this marks `id` so.
    pub fn note_descriptor_index(&mut self, address: Value, id: Word) {
        use {Capability::*, DescriptorType::*};
        let (function, root) = (self.function, self.function.base_of(address));
        let ir::Op::Global(global, _) = function.insts[root].op else { return };
        let Storage::Bound(slot, _) = self.writer.module.globals[global].storage else { return };
        let slot = &self.writer.bindings.slots[slot];
        if slot.count == Count::One || address == root {
            return;
        }
        let mut step = &function.insts[address];
        while step.args[0] != root {
            step = &function.insts[step.args[0]];
        }
        if function.constant(step.args[1]).is_some() {
            return;
        }
        let (dynamic, non_uniform) = match slot.descriptor {
            UniformBuffer => {
                (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing)
            }
            StorageBuffer => {
                (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing)
            }
            StorageImage => (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing),
            UniformTexelBuffer => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            StorageTexelBuffer => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            DescriptorType::InputAttachment => {
                (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing)
            }
            AccelerationStructure => (Shader, Shader),
            _ => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        };
        self.writer.capability(dynamic);
        if self.writer.bindings.leaves[slot.leaf].is_non_uniform {
            self.writer.capability(ShaderNonUniform);
            self.writer.capability(non_uniform);
            self.mark_non_uniform(id);
        }
    }

    /// Marks a value that is made from descriptors, if any of them is marked.
    pub(super) fn inherit_non_uniform(&mut self, id: Word, sources: &[Word]) -> Word {
        if sources.iter().any(|source| self.writer.non_uniform.contains(source)) {
            self.mark_non_uniform(id);
        }
        id
    }

    /// The pointer to one descriptor that is no uniform or storage buffer, and its type.
    pub(super) fn descriptor_pointer(&mut self, address: Value) -> (Word, Word) {
        let slot = self.writer.bindings.slot_at(self.writer.module, self.function, address);
        let (chain, ty) = (self.chain(address), self.writer.descriptor_type(slot));
        if let [variable] = chain[..] {
            return (variable, ty);
        }
        let pointer = self.writer.pointer(StorageClass::UniformConstant, ty);
        (self.access_chain(address, pointer, &chain), ty)
    }

    /// Loads a descriptor. An acceleration structure may be given by its device address instead.
    pub fn descriptor(&mut self, address: Value) -> Word {
        let inst = &self.function.insts[address];
        if inst.op.is(ir::VulkanOp::SceneAt) {
            let ty = self.writer.declare_once(Op::TypeAccelerationStructureKHR, None, &[]);
            let bits = self.value(inst.args[0]);
            return self.apply(Op::ConvertUToAccelerationStructureKHR, ty, &[bits]);
        }
        let (pointer, ty) = self.descriptor_pointer(address);
        let loaded = self.apply(Op::Load, ty, &[pointer]);
        self.inherit_non_uniform(loaded, &[pointer])
    }
}
