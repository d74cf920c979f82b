//! Accesses to textures, texel buffers and subpass inputs, with their types as they are declared.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Dim, ImageFormat, ImageOperands, Op, Scope, StorageClass, Word};

use super::bindings::Image;
use super::memory::Memory;
use crate::back::spirv::function::Body;
use crate::back::spirv::ids;
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::reflect::DescriptorType;
use crate::ir::{
    AtomicOp, Coherence, ExtendedTextureOp, Inst, SampleForm, SampleLevel, SampleOp, TexelOp,
    TextureOp, TextureQuery, Ty, Value,
};

/// A read through a sampler, apart from its texture, sampler, coordinates and offset.
#[derive(Default)]
struct Sampling {
    /// The depth to compare with.
    depth: Option<Value>,
    /// For a gather, its component. A gather that compares has none.
    gather: Option<Option<Value>>,
    /// A bias, a level or two gradients.
    level: Option<(ImageOperands, Vec<Value>)>,
    lowest_level: Option<Value>,
    has_status: bool,
}

impl Body<'_, '_> {
    pub fn vulkan_image(&mut self, op: TextureOp, inst: &Inst) -> Word {
        let slot = self.writer.bindings.slot_at(self.writer.module, self.function, inst.args[0]);
        let image = self.writer.image_of(slot).expect("the argument is a texture");
        match op {
            TextureOp::Sample(op) => self.sample_with(image, inst, plain_sampling(op, inst)),
            TextureOp::Extended(ExtendedTextureOp::Sample | ExtendedTextureOp::SampleAtLevel) => {
                let sampling = self.extended_sampling(inst);
                self.sample_with(image, inst, sampling)
            }
            TextureOp::Texel(TexelOp::Load) => self.read_texel(image, inst, false),
            TextureOp::Extended(ExtendedTextureOp::LoadWithStatus) => {
                self.read_texel(image, inst, true)
            }
            TextureOp::Texel(TexelOp::Store) => self.write_texel(image, inst),
            TextureOp::Extended(ExtendedTextureOp::Update) => self.update_texel(image, inst),
            TextureOp::Extended(ExtendedTextureOp::Level) => {
                self.writer.capability(Capability::ImageQuery);
                let args = [self.sampled_image(image, inst), self.value(inst.args[2])];
                let ty = self.writer.ty(inst.ty);
                self.apply(Op::ImageQueryLod, ty, &args)
            }
            TextureOp::Query(query) => self.query_image(image, query, inst),
            TextureOp::Atomic(_) => unreachable!("those are wgpu's atomics, which give nothing"),
        }
    }

    fn is_combined(&self, texture: Value) -> bool {
        let slot = self.writer.bindings.slot_at(self.writer.module, self.function, texture);
        slot.descriptor == DescriptorType::CombinedImageSampler
    }

    /// The image of a descriptor, without the sampler that it may have.
    fn bare_image(&mut self, image: Image, texture: Value) -> Word {
        let descriptor = self.descriptor(texture);
        if !self.is_combined(texture) {
            return descriptor;
        }
        let ty = self.writer.image_type(image);
        let bare = self.apply(Op::Image, ty, &[descriptor]);
        self.inherit_non_uniform(bare, &[descriptor])
    }

    fn sampled_image(&mut self, image: Image, inst: &Inst) -> Word {
        let texture = self.descriptor(inst.args[0]);
        if self.is_combined(inst.args[0]) {
            return texture;
        }
        let (parts, ty) =
            ([texture, self.descriptor(inst.args[1])], self.writer.sampled_image_type(image));
        let joined = self.apply(Op::SampledImage, ty, &parts);
        self.inherit_non_uniform(joined, &parts)
    }

    /// Converts a scalar or a vector to another, dropping components or repeating the first.
    fn fit(
        &mut self,
        mut value: Word,
        (from, have): (Scalar, u32),
        (to, want): (Scalar, u32),
    ) -> Word {
        if have != want {
            let ty = self.writer.shape(from, want);
            let lanes = (0..want).map(|lane| if lane < have { lane } else { 0 });
            value = match (have, want) {
                (_, 1) => self.apply(Op::CompositeExtract, ty, &[value, 0]),
                (1, _) => self.apply(Op::CompositeConstruct, ty, &[value; 4][..want as usize]),
                _ => self.apply(
                    Op::VectorShuffle,
                    ty,
                    &Vec::from_iter([value; 2].into_iter().chain(lanes)),
                ),
            };
        }
        self.convert(value, from, to, want)
    }

    /// Runs an access that gives a texel, or a struct of a status and a texel, as the IR types it.
    fn give_texel(&mut self, op: Op, args: &[Word], shape: (Scalar, u32), ty: Ty) -> Word {
        let texel_ty = self.writer.shape(shape.0, shape.1);
        let [_, wanted] = self.writer.module.fields(ty) else {
            let texel = self.apply(op, texel_ty, args);
            return self.fit(texel, shape, self.shape_of(ty));
        };
        self.writer.capability(Capability::SparseResidency);
        let uint = self.writer.ty(Ty::UINT);
        let pair = self.writer.declare_once(Op::TypeStruct, None, &ids(&[uint, texel_ty]));
        let pair = self.apply(op, pair, args);
        let status = self.apply(Op::CompositeExtract, uint, &[pair, 0]);
        let texel = self.apply(Op::CompositeExtract, texel_ty, &[pair, 1]);
        let (texel, ty) = (self.fit(texel, shape, self.shape_of(wanted.ty)), self.writer.ty(ty));
        self.apply(Op::CompositeConstruct, ty, &[status, texel])
    }

    fn extended_sampling(&self, inst: &Inst) -> Sampling {
        let form = SampleForm::from_bits(self.known(inst, 4));
        let [depth, x, y, lowest] = [5, 6, 7, 8].map(|index| inst.args[index]);
        let terms = &self.writer.module.terms;
        let clamps = self.function.constant(lowest).is_none_or(|level| !terms.is_zero(level));
        Sampling {
            depth: form.compares.then_some(depth),
            gather: None,
            level: match form.level {
                SampleLevel::Implicit => None,
                SampleLevel::Bias => Some((ImageOperands::BIAS, vec![x])),
                SampleLevel::Given => Some((ImageOperands::LOD, vec![x])),
                SampleLevel::Gradient => Some((ImageOperands::GRAD, vec![x, y])),
            },
            lowest_level: clamps.then_some(lowest),
            has_status: !self.writer.module.fields(inst.ty).is_empty(),
        }
    }

    fn sample_with(&mut self, image: Image, inst: &Inst, sampling: Sampling) -> Word {
        let Sampling { depth, gather, level, lowest_level, has_status } = sampling;
        let obstacle = match image.dim {
            _ if image.is_multisampled => Some("a multisampled texture can only be loaded from"),
            Dim::Dim1D | Dim::Dim3D if gather.is_some() => {
                Some("only 2D and cube textures can be gathered from")
            }
            Dim::Dim3D if depth.is_some() => Some("Vulkan cannot compare with a 3D texture"),
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            self.refuse(Code::InvalidTextureUse, inst.span, obstacle);
        }
        if let Some(Some(component)) = gather
            && self.function.constant(component).is_none()
        {
            self.refuse(
                Code::NotConstant,
                inst.span,
                "the component must be a constant from 0 to 3",
            );
        }
        let mut args = vec![self.sampled_image(image, inst), self.value(inst.args[2])];
        args.extend(depth.or(gather.flatten()).map(|value| self.value(value)));
        let (mut mask, levels) = level.unwrap_or((ImageOperands::NONE, Vec::new()));
        let is_explicit = mask.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        let mut operands = self.values(&levels).to_vec();
        let offset = self.function.constant(inst.args[3]);
        if offset.is_none_or(|offset| !self.writer.module.terms.is_zero(offset)) {
            mask |=
                if offset.is_some() { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET };
            operands.push(self.value(inst.args[3]));
            if image.dim == Dim::DimCube {
                self.refuse(Code::InvalidTextureUse, inst.span, "a cube takes no offset");
            } else if offset.is_none() && gather.is_none() {
                self.refuse(Code::NotConstant, inst.span, "the offset must be a constant");
            } else if offset.is_none() {
                self.writer.capability(Capability::ImageGatherExtended);
            }
        }
        if let Some(lowest) = lowest_level {
            self.writer.capability(Capability::MinLod);
            mask |= ImageOperands::MIN_LOD;
            operands.push(self.value(lowest));
        }
        if !mask.is_empty() {
            args.push(mask.bits());
            args.extend(operands);
        }
        let [plain, sparse] = match (gather.is_some(), depth.is_some(), is_explicit) {
            (true, false, _) => [Op::ImageGather, Op::ImageSparseGather],
            (true, true, _) => [Op::ImageDrefGather, Op::ImageSparseDrefGather],
            (_, false, false) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
            (_, false, true) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
            (_, true, false) => {
                [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod]
            }
            (_, true, true) => {
                [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod]
            }
        };
        let len = if depth.is_some() && gather.is_none() { 1 } else { 4 };
        self.give_texel(
            if has_status { sparse } else { plain },
            &args,
            (image.channel, len),
            inst.ty,
        )
    }

    /// The operands with which an access to a storage image takes part in Vulkan's memory model.
    fn texel_visibility(
        &mut self,
        texture: Value,
        shared: ImageOperands,
    ) -> (ImageOperands, Option<Word>) {
        let bindings = self.writer.bindings;
        let slot = bindings.slot_at(self.writer.module, self.function, texture);
        if !self.writer.vulkan.has_memory_model || !slot.kind.is_writable() {
            return (ImageOperands::NONE, None);
        }
        if bindings.leaves[slot.leaf].decorations.coherence == Coherence::Ordinary {
            return (ImageOperands::NON_PRIVATE_TEXEL, None);
        }
        (ImageOperands::NON_PRIVATE_TEXEL | shared, Some(self.writer.uint(Scope::Device as u32)))
    }

    fn read_texel(&mut self, image: Image, inst: &Inst, has_status: bool) -> Word {
        if image.dim == Dim::DimCube {
            let message = "a cube can only be sampled; bind it as a `Texture2DArray`";
            self.refuse(Code::InvalidTextureUse, inst.span, message);
        }
        if image.is_storage
            && image.format == ImageFormat::Unknown
            && image.dim != Dim::DimSubpassData
        {
            self.writer.capability(Capability::StorageImageReadWithoutFormat);
        }
        let mut args = vec![self.bare_image(image, inst.args[0]), self.value(inst.args[1])];
        let (mut mask, scope) =
            self.texel_visibility(inst.args[0], ImageOperands::MAKE_TEXEL_VISIBLE);
        let has_levels = !image.is_storage && image.dim != Dim::DimBuffer;
        let mut last = None;
        if image.is_multisampled || has_levels {
            mask |= if image.is_multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
            last = Some(self.value(inst.args[2]));
        }
        if !mask.is_empty() {
            args.extend([mask.bits()].into_iter().chain(last).chain(scope));
        }
        let op = match (image.is_storage, has_status) {
            (false, false) => Op::ImageFetch,
            (false, true) => Op::ImageSparseFetch,
            (true, false) => Op::ImageRead,
            (true, true) => Op::ImageSparseRead,
        };
        self.give_texel(op, &args, (image.channel, 4), inst.ty)
    }

    /// The coordinates of a texel to write, and its sample, which the library gives as the last of them.
    fn texel_and_sample(&mut self, image: Image, at: Value) -> (Word, Option<Word>) {
        let (given, (scalar, len)) = (self.value(at), self.shape_of(self.type_of(at)));
        if !image.is_multisampled {
            return (given, None);
        }
        let ty = self.writer.shape(scalar, 1);
        let sample = self.apply(Op::CompositeExtract, ty, &[given, len - 1]);
        (self.fit(given, (scalar, len), (scalar, len - 1)), Some(sample))
    }

    fn write_texel(&mut self, image: Image, inst: &Inst) -> Word {
        if image.format == ImageFormat::Unknown {
            self.writer.capability(Capability::StorageImageWriteWithoutFormat);
        }
        let (at, sample) = self.texel_and_sample(image, inst.args[1]);
        let (value, shape) = (self.value(inst.args[2]), self.shape_of(self.type_of(inst.args[2])));
        let texel = self.fit(value, shape, (image.channel, 4));
        let mut args = vec![self.descriptor(inst.args[0]), at, texel];
        let (mut mask, scope) =
            self.texel_visibility(inst.args[0], ImageOperands::MAKE_TEXEL_AVAILABLE);
        mask.set(ImageOperands::SAMPLE, sample.is_some());
        if !mask.is_empty() {
            args.extend([mask.bits()].into_iter().chain(sample).chain(scope));
        }
        self.statement(Op::ImageWrite, &args);
        0
    }

    fn update_texel(&mut self, image: Image, inst: &Inst) -> Word {
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        let op = AtomicOp::ALL[self.known(inst, 2) as usize];
        if !matches!(image.format, R32f | R32i | R32ui | R64i | R64ui) {
            let message = "an atomic needs a texel of one number of 32 or 64 bits";
            self.refuse(Code::InvalidAtomic, inst.span, message);
        } else if op == AtomicOp::CompareExchange && image.channel.is_float() {
            self.refuse(
                Code::InvalidAtomic,
                inst.span,
                "Vulkan cannot compare and exchange a texel of floats",
            );
        }
        let (at, sample) = self.texel_and_sample(image, inst.args[1]);
        let sample = sample.unwrap_or_else(|| self.writer.uint(0));
        let (texture, _) = self.descriptor_pointer(inst.args[0]);
        let ty = self.writer.shape(image.channel, 1);
        let pointer = self.writer.pointer(StorageClass::Image, ty);
        let texel = self.apply(Op::ImageTexelPointer, pointer, &[texture, at, sample]);
        self.inherit_non_uniform(texel, &[texture]);
        self.atomic_at(op, texel, Memory::Image, image.channel, &inst.args[3..])
    }

    fn query_image(&mut self, image: Image, query: TextureQuery, inst: &Inst) -> Word {
        self.writer.capability(Capability::ImageQuery);
        let (bare, uint) = (self.bare_image(image, inst.args[0]), self.writer.ty(Ty::UINT));
        let level = match query {
            TextureQuery::Levels => return self.apply(Op::ImageQueryLevels, uint, &[bare]),
            TextureQuery::Samples => return self.apply(Op::ImageQuerySamples, uint, &[bare]),
            TextureQuery::Size => self.value(inst.args[1]),
            TextureQuery::Layers => self.writer.uint(0),
        };
        let axes = match image.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D => 3,
            _ => 2,
        };
        let len = axes + u32::from(image.is_array);
        let ty = self.writer.shape(Scalar::U32, len);
        let size = if image.is_storage || image.is_multisampled || image.dim == Dim::DimBuffer {
            self.apply(Op::ImageQuerySize, ty, &[bare])
        } else {
            self.apply(Op::ImageQuerySizeLod, ty, &[bare, level])
        };
        if query == TextureQuery::Layers {
            return self.emit(
                Op::CompositeExtract,
                uint,
                &[Operand::IdRef(size), Operand::LiteralBit32(axes)],
            );
        }
        self.fit(size, (Scalar::U32, len), self.shape_of(inst.ty))
    }
}

fn plain_sampling(op: SampleOp, inst: &Inst) -> Sampling {
    let extra = &inst.args[4..];
    let at_level = |mask, values: &[Value]| Sampling {
        level: Some((mask, values.to_vec())),
        ..Sampling::default()
    };
    match op {
        SampleOp::Implicit => Sampling::default(),
        SampleOp::Bias => at_level(ImageOperands::BIAS, extra),
        SampleOp::Level => at_level(ImageOperands::LOD, extra),
        SampleOp::Gradient => at_level(ImageOperands::GRAD, extra),
        SampleOp::Compare => Sampling { depth: Some(extra[0]), ..Sampling::default() },
        SampleOp::CompareLevel => {
            Sampling { depth: Some(extra[0]), ..at_level(ImageOperands::LOD, &extra[1..]) }
        }
        SampleOp::Gather => Sampling { gather: Some(Some(extra[0])), ..Sampling::default() },
        SampleOp::GatherCompare => {
            Sampling { depth: Some(extra[0]), gather: Some(None), ..Sampling::default() }
        }
    }
}
