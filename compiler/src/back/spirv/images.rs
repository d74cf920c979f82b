//! Textures and samplers.

use rspirv::dr::Operand;
use rspirv::spirv::{
    Capability, Decoration, Dim, ImageFormat, ImageOperands, Op, Scope, StorageClass, Word,
};

use super::function::Body;
use super::{Writer, ids, literal};
use crate::base::Scalar;
use crate::base::image_format;
use crate::base::reflect::{BindingKind, Dimension, SampleType, StorageFormat};
use crate::interface::bind::{Slot, texel_scalar};
use crate::ir::{Inst, SampleOp, TexelAtomic, TexelOp, TextureOp, TextureQuery, Value};

impl Writer<'_> {
    /// The type of one texture or sampler.
    pub(super) fn handle_type(&mut self, slot: &Slot) -> Word {
        let (dimension, channel, is_depth, multisampled, format) = match slot.kind {
            BindingKind::Texture { dimension, sample_type, multisampled } => {
                let channel = match sample_type {
                    SampleType::Sint => Scalar::I32,
                    SampleType::Uint => Scalar::U32,
                    _ => Scalar::F32,
                };
                (dimension, channel, sample_type == SampleType::Depth, multisampled, None)
            }
            BindingKind::StorageTexture { dimension, format, .. } => {
                (dimension, texel_scalar(format), false, false, Some(self.image_format(format)))
            }
            BindingKind::AccelerationStructure => {
                return self.ray_type(Op::TypeAccelerationStructureKHR);
            }
            _ => return self.declare_once(Op::TypeSampler, None, &[]),
        };
        let (dim, is_array) = match dimension {
            Dimension::D1 => {
                self.capability(if format.is_some() {
                    Capability::Image1D
                } else {
                    Capability::Sampled1D
                });
                (Dim::Dim1D, false)
            }
            Dimension::D2 => (Dim::Dim2D, false),
            Dimension::D2Array => {
                // Naga takes coordinates apart into this type, and panics unless it is declared.
                self.shape(Scalar::I32, 2);
                (Dim::Dim2D, true)
            }
            Dimension::D3 => (Dim::Dim3D, false),
            Dimension::Cube => (Dim::DimCube, false),
            Dimension::CubeArray => {
                self.capability(Capability::SampledCubeArray);
                (Dim::DimCube, true)
            }
        };
        let operands = vec![
            Operand::IdRef(self.shape(channel, 1)),
            dim.into(),
            literal(is_depth as u32),
            literal(is_array as u32),
            literal(multisampled as u32),
            literal(1 + format.is_some() as u32),
            format.unwrap_or(ImageFormat::Unknown).into(),
        ];
        self.declare_once(Op::TypeImage, None, &operands)
    }

    fn image_format(&mut self, format: StorageFormat) -> ImageFormat {
        use ImageFormat::*;
        let format = image_format::to_spirv(format);
        if format == Unknown {
            self.capability(Capability::StorageImageReadWithoutFormat);
            self.capability(Capability::StorageImageWriteWithoutFormat);
        } else if !matches!(
            format,
            Rgba8
                | Rgba8Snorm
                | Rgba8ui
                | Rgba8i
                | Rgba16ui
                | Rgba16i
                | Rgba16f
                | R32ui
                | R32i
                | R32f
                | Rgba32ui
                | Rgba32i
                | Rgba32f
        ) {
            self.capability(Capability::StorageImageExtendedFormats);
        }
        format
    }
}

impl<'w> Body<'_, 'w> {
    /// Loads a texture or a sampler; also gives its type and its slot.
    pub fn handle(&mut self, address: Value) -> (Word, Word, &'w Slot) {
        let chain = self.chain(address);
        let slot = self.writer.bindings.slot_at(self.writer.module, self.function, address);
        let (ty, mut pointer) = (self.writer.handle_type(slot), chain[0]);
        let index = self.function.insts[address].args.get(1).copied();
        if index.is_some() {
            let pointer_ty = self.writer.pointer(StorageClass::UniformConstant, ty);
            pointer = self.apply(Op::AccessChain, pointer_ty, &chain);
        }
        let handle = self.apply(Op::Load, ty, &[pointer]);
        if self.writer.has_non_uniform_indices
            && index.is_some_and(|index| !self.is_constant(index))
        {
            self.writer.extension("SPV_EXT_descriptor_indexing");
            self.writer.capability(Capability::ShaderNonUniform);
            self.writer.capability(match slot.kind {
                BindingKind::StorageTexture { .. } => {
                    Capability::StorageImageArrayNonUniformIndexing
                }
                _ => Capability::SampledImageArrayNonUniformIndexing,
            });
            self.mark_non_uniform(pointer);
            self.mark_non_uniform(handle);
        }
        (handle, ty, slot)
    }

    pub fn mark_non_uniform(&mut self, id: Word) {
        self.writer.non_uniform.insert(id);
        self.writer.decorate(id, Decoration::NonUniform, None);
    }

    pub fn image(&mut self, op: TextureOp, inst: &Inst) -> Word {
        match op {
            TextureOp::Sample(op) => self.sample(op, inst),
            TextureOp::Texel(op) => self.texel(op, inst),
            TextureOp::Atomic(op) => self.texel_atomic(op, inst),
            TextureOp::Query(query) => self.query(query, inst),
            TextureOp::Extended(_) => unreachable!("only Vulkan has the capabilities for it"),
        }
    }

    fn texel(&mut self, op: TexelOp, inst: &Inst) -> Word {
        let (image, _, slot) = self.handle(inst.args[0]);
        let (at, last) = (self.value(inst.args[1]), self.value(inst.args[2]));
        let mut operands = ids(&[image, at]);
        let instruction = match (op, slot.kind) {
            (TexelOp::Store, _) => {
                self.statement(Op::ImageWrite, &[image, at, last]);
                return 0;
            }
            (TexelOp::Load, BindingKind::Texture { multisampled, .. }) => {
                let mask = if multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
                operands.extend([mask.into(), Operand::IdRef(last)]);
                Op::ImageFetch
            }
            (TexelOp::Load, _) => Op::ImageRead,
        };
        let ty = self.writer.ty(inst.ty);
        self.emit(instruction, ty, &operands)
    }

    fn query(&mut self, query: TextureQuery, inst: &Inst) -> Word {
        let (image, _, slot) = self.handle(inst.args[0]);
        self.writer.capability(Capability::ImageQuery);
        let has_levels = matches!(slot.kind, BindingKind::Texture { multisampled: false, .. });
        let mut args = vec![image];
        let instruction = match query {
            TextureQuery::Size if has_levels => {
                args.push(self.value(inst.args[1]));
                Op::ImageQuerySizeLod
            }
            TextureQuery::Size => Op::ImageQuerySize,
            TextureQuery::Levels => Op::ImageQueryLevels,
            TextureQuery::Layers => return self.layers(image, has_levels),
            TextureQuery::Samples => Op::ImageQuerySamples,
        };
        let ty = self.writer.ty(inst.ty);
        self.apply(instruction, ty, &args)
    }

    fn layers(&mut self, image: Word, has_levels: bool) -> Word {
        let [uint, uint3] = [1, 3].map(|len| self.writer.shape(Scalar::U32, len));
        let level = self.writer.uint(0);
        let size = if has_levels {
            self.apply(Op::ImageQuerySizeLod, uint3, &[image, level])
        } else {
            self.apply(Op::ImageQuerySize, uint3, &[image])
        };
        self.emit(Op::CompositeExtract, uint, &[Operand::IdRef(size), literal(2)])
    }

    fn texel_atomic(&mut self, intrinsic: TexelAtomic, inst: &Inst) -> Word {
        let mut image = self.chain(inst.args[0]);
        if image.len() > 1 {
            let slot =
                self.writer.bindings.slot_at(self.writer.module, self.function, inst.args[0]);
            let ty = self.writer.handle_type(slot);
            let pointer = self.writer.pointer(StorageClass::UniformConstant, ty);
            image[0] = self.apply(Op::AccessChain, pointer, &image);
        }
        let scalar = self.shape_of(self.type_of(inst.args[2])).0;
        let (ty, zero) = (self.writer.shape(scalar, 1), self.writer.uint(0));
        let (pointer, at) =
            (self.writer.pointer(StorageClass::Image, ty), self.value(inst.args[1]));
        let texel = self.apply(Op::ImageTexelPointer, pointer, &[image[0], at, zero]);
        let op = match (intrinsic, scalar) {
            (TexelAtomic::Add, _) => Op::AtomicIAdd,
            (TexelAtomic::Min, Scalar::I32) => Op::AtomicSMin,
            (TexelAtomic::Min, _) => Op::AtomicUMin,
            (TexelAtomic::Max, Scalar::I32) => Op::AtomicSMax,
            (TexelAtomic::Max, _) => Op::AtomicUMax,
            (TexelAtomic::And, _) => Op::AtomicAnd,
            (TexelAtomic::Or, _) => Op::AtomicOr,
            (TexelAtomic::Xor, _) => Op::AtomicXor,
        };
        let (scope, value) = (self.writer.uint(Scope::Device as u32), self.value(inst.args[2]));
        self.apply(op, ty, &[texel, scope, zero, value]);
        0
    }

    fn sample(&mut self, intrinsic: SampleOp, inst: &Inst) -> Word {
        let (image, image_ty, _) = self.handle(inst.args[0]);
        let (at, extra) = (self.value(inst.args[2]), self.values(&inst.args[4..]));
        let sampler = self.handle(inst.args[1]).0;
        let joined_ty = self.writer.declare_once(Op::TypeSampledImage, None, &ids(&[image_ty]));
        let joined = self.apply(Op::SampledImage, joined_ty, &[image, sampler]);
        // Vulkan wants the decoration on the very operand that the access takes.
        if [image, sampler].iter().any(|part| self.writer.non_uniform.contains(part)) {
            self.mark_non_uniform(joined);
        }
        // So many of the extra arguments come before the mask.
        let (op, fixed, mut mask) = match intrinsic {
            SampleOp::Implicit => (Op::ImageSampleImplicitLod, 0, ImageOperands::NONE),
            SampleOp::Bias => (Op::ImageSampleImplicitLod, 0, ImageOperands::BIAS),
            SampleOp::Level => (Op::ImageSampleExplicitLod, 0, ImageOperands::LOD),
            SampleOp::Gradient => (Op::ImageSampleExplicitLod, 0, ImageOperands::GRAD),
            SampleOp::Compare => (Op::ImageSampleDrefImplicitLod, 1, ImageOperands::NONE),
            SampleOp::CompareLevel => (Op::ImageSampleDrefExplicitLod, 1, ImageOperands::LOD),
            SampleOp::Gather => (Op::ImageGather, 1, ImageOperands::NONE),
            SampleOp::GatherCompare => (Op::ImageDrefGather, 1, ImageOperands::NONE),
        };
        let mut operands = ids(&[&[joined, at], &extra[..]].concat());
        if self
            .function
            .constant(inst.args[3])
            .is_some_and(|constant| !self.writer.module.terms.is_zero(constant))
        {
            mask |= ImageOperands::CONST_OFFSET;
            operands.push(Operand::IdRef(self.value(inst.args[3])));
        }
        if !mask.is_empty() {
            operands.insert(2 + fixed, mask.into());
        }
        let ty = self.writer.ty(inst.ty);
        self.emit(op, ty, &operands)
    }
}
