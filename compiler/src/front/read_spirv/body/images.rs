//! Sampling, loading from and storing to images.

use rspirv::dr::Operand;
use rspirv::spirv::{ImageOperands, Op};

use super::Body;
use super::operators::Domain::{self, Float, Signed};
use crate::base::{BinaryOp, Scalar};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require, unsupported};
use crate::front::read_spirv::types::SAMPLER;
use crate::ir::{
    Resource, SampleOp, StaticOp, Term, TexelOp, TextureClass, TextureQuery, TextureShape, Ty,
    Value,
};

use TextureShape::*;

#[derive(Clone, Copy)]
struct Image {
    handle: Value,
    shape: TextureShape,
    is_storage: bool,
    channel: Scalar,
}

impl Image {
    /// How many coordinates name a place in one layer.
    fn axes(self) -> u32 {
        match self.shape {
            D1 | D1Array => 1,
            D2 | D2Array | D2Multisampled | D2MultisampledArray => 2,
            D3 | Cube | CubeArray => 3,
        }
    }

    fn is_array(self) -> bool {
        matches!(self.shape, D1Array | D2Array | CubeArray)
    }
}

/// The indices of the operands that follow the mask.
#[derive(Default)]
struct Extras {
    bias: Option<usize>,
    level: Option<usize>,
    gradients: Option<usize>,
    offset: Option<usize>,
    /// One for each texel of a gather.
    offsets: Option<usize>,
    sample: Option<usize>,
}

impl Extras {
    fn of(instruction: &Instruction, image: Image) -> Result<Self> {
        let mut extras = Extras::default();
        let mut operands = instruction.operands.iter().zip(1..);
        let Some((mask, mut next)) = operands.find_map(|(operand, next)| match operand {
            Operand::ImageOperands(mask) => Some((*mask, next)),
            _ => None,
        }) else {
            return Ok(extras);
        };
        for flag in mask.iter() {
            let (place, count) = match flag {
                ImageOperands::BIAS => (&mut extras.bias, 1),
                ImageOperands::LOD => (&mut extras.level, 1),
                ImageOperands::GRAD => (&mut extras.gradients, 2),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => (&mut extras.offset, 1),
                ImageOperands::CONST_OFFSETS => (&mut extras.offsets, 1),
                ImageOperands::SAMPLE => (&mut extras.sample, 1),
                ImageOperands::MIN_LOD => {
                    return unsupported("wgpu cannot clamp the level of one sample");
                }
                ImageOperands::OFFSETS => return unsupported("its four offsets must be constants"),
                ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND
                    if image.channel.is_signed_integer()
                        != (flag == ImageOperands::SIGN_EXTEND) =>
                {
                    return unsupported("in wgpu, texels have the signedness of their image");
                }
                // The rest are hints, or have made the image's variable coherent. They come last.
                _ => continue,
            };
            *place = Some(next);
            next += count;
        }
        Ok(extras)
    }
}

impl Body<'_, '_> {
    pub(super) fn image(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let first = self.operand(instruction, 0)?;
        let value = match instruction.op {
            Op::SampledImage => {
                let sampler = self.operand(instruction, 1)?;
                return self.assemble(ty, &[first, sampler]);
            }
            Op::Image => return Ok(self.separate(first)?.0.handle),
            Op::ImageFetch | Op::ImageRead => {
                self.read_texel(instruction, self.describe(first)?, ty)?
            }
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                self.size(instruction, self.describe(first)?)?
            }
            Op::ImageQueryLevels | Op::ImageQuerySamples => {
                let (image, asks_samples) =
                    (self.describe(first)?, instruction.op == Op::ImageQuerySamples);
                require(
                    !image.is_storage && asks_samples == (image.shape == D2Multisampled),
                    "the image has none",
                )?;
                let intrinsic =
                    if asks_samples { TextureQuery::Samples } else { TextureQuery::Levels };
                self.builder.intrinsic(intrinsic, &[first], Ty::UINT)
            }
            Op::ImageQueryLod => return unsupported("wgpu cannot ask which level a sampler takes"),
            Op::ImageQueryFormat | Op::ImageQueryOrder => return unsupported(""),
            _ => self.sample(instruction, first)?,
        };
        Ok(self.with_sign_of(value, ty))
    }

    fn describe(&self, handle: Value) -> Result<Image> {
        if let Term::Resource(Resource::Texture { shape, class, element }) = self.term(handle)
            && let Some((channel, _)) = self.shape(element)
        {
            return Ok(Image {
                handle,
                shape,
                is_storage: class == TextureClass::ReadWrite,
                channel,
            });
        }
        invalid("it needs an image")
    }

    /// The image and the sampler.
    fn separate(&mut self, combined: Value) -> Result<(Image, Value)> {
        let module = &self.builder.module;
        let is_combined = matches!(module.fields(self.ty(combined)), [_, sampler] if module.terms[sampler.ty] == SAMPLER);
        require(is_combined, "it needs a sampled image")?;
        let (handle, sampler) = (self.builder.field(combined, 0), self.builder.field(combined, 1));
        let image = self.describe(handle)?;
        require(!image.is_storage, "a storage image cannot be sampled")?;
        Ok((image, sampler))
    }

    /// The first `len` components of an operand, which may have more, in 32 bits.
    fn components(
        &mut self,
        instruction: &Instruction,
        index: usize,
        domain: Domain,
        len: u32,
    ) -> Result<Value> {
        let value = self.numbers(instruction, index, domain)?;
        require(self.len(value) >= len, "an operand has too few components")?;
        let ty = self.shaped(self.scalar(value).channel(), len);
        Ok(self.builder.resize(value, ty))
    }

    fn texel_place(
        &mut self,
        instruction: &Instruction,
        image: Image,
        extras: &Extras,
    ) -> Result<Value> {
        let at = self.components(instruction, 1, Signed, image.axes() + image.is_array() as u32)?;
        let Some(offset) = extras.offset else { return Ok(at) };
        let offset = self.components(instruction, offset, Signed, image.axes())?;
        let offset = self.builder.resize(offset, self.ty(at));
        Ok(self.binary(BinaryOp::Add, at, offset))
    }

    fn read_texel(&mut self, instruction: &Instruction, image: Image, ty: Ty) -> Result<Value> {
        require(
            image.is_storage == (instruction.op == Op::ImageRead),
            "it is for the other kind of image",
        )?;
        let extras = Extras::of(instruction, image)?;
        let at = self.texel_place(instruction, image, &extras)?;
        let level = match extras.sample.or(extras.level) {
            Some(index) => self.components(instruction, index, Signed, 1)?,
            None => self.builder.zero(Ty::INT),
        };
        let texel = self.shaped(image.channel, self.shape(ty).map_or(4, |shape| shape.1));
        Ok(self.builder.intrinsic(TexelOp::Load, &[image.handle, at, level], texel))
    }

    pub(super) fn write_texel(&mut self, instruction: &Instruction) -> Result<()> {
        let handle = self.operand(instruction, 0)?;
        let image = self.describe(handle)?;
        require(image.is_storage, "it needs a storage image")?;
        let at = self.texel_place(instruction, image, &Extras::of(instruction, image)?)?;
        let texel = self.numbers(
            instruction,
            2,
            if image.channel.is_float() { Float } else { Domain::Integer },
        )?;
        self.builder.intrinsic(TexelOp::Store, &[handle, at, texel], Ty::VOID);
        Ok(())
    }

    fn size(&mut self, instruction: &Instruction, image: Image) -> Result<Value> {
        let level = if instruction.op == Op::ImageQuerySizeLod {
            self.uint(instruction, 1)?
        } else {
            self.builder.uint(0)
        };
        let all = self.shaped(Scalar::U32, 3);
        let size = self.builder.intrinsic(TextureQuery::Size, &[image.handle, level], all);
        let mut parts = self.builder.parts(size).to_vec();
        parts.truncate(image.axes() as usize - matches!(image.shape, Cube | CubeArray) as usize);
        if image.is_array() {
            let why = "wgpu cannot ask for the number of layers from SPIR-V; pass it in a uniform";
            let why =
                self.builder.module.terms.intern(Term::Text(self.reader.session.names.intern(why)));
            let why = self.builder.constant(why);
            parts.push(self.builder.intrinsic(StaticOp::Unavailable, &[why], Ty::UINT));
        }
        let ty = self.shaped(Scalar::U32, parts.len() as u32);
        Ok(if let [width] = parts[..] { width } else { self.builder.construct(ty, &parts) })
    }

    fn sample(&mut self, instruction: &Instruction, combined: Value) -> Result<Value> {
        use Op::*;
        let (image, sampler) = self.separate(combined)?;
        let extras = Extras::of(instruction, image)?;
        let op = instruction.op;
        let projects = (ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod).contains(&op);
        let compares = matches!(
            op,
            ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
                | ImageDrefGather
        );
        let (axes, len) = (image.axes(), image.axes() + image.is_array() as u32);
        let offset_ty = self.shaped(Scalar::I32, axes);
        let offset = match extras.offset {
            Some(index) => self.components(instruction, index, Signed, axes)?,
            None => self.builder.zero(offset_ty),
        };
        let mut args =
            vec![image.handle, sampler, self.components(instruction, 1, Float, len)?, offset];
        if compares {
            args.push(self.components(instruction, 2, Float, 1)?);
        }
        if projects {
            require(len < 4, "it cannot project these coordinates")?;
            let all = self.components(instruction, 1, Float, len + 1)?;
            let divisor = self.builder.part(all, len);
            for arg in args[2..].iter_mut().step_by(2) {
                let divisor = self.builder.splat(self.ty(*arg), divisor);
                *arg = self.binary(BinaryOp::Divide, *arg, divisor);
            }
        }
        let (intrinsic, last) = match (op, compares, extras.bias, extras.level, extras.gradients) {
            (ImageGather, _, None, None, None) => {
                (SampleOp::Gather, vec![self.components(instruction, 2, Signed, 1)?])
            }
            (ImageDrefGather, _, None, None, None) => (SampleOp::GatherCompare, vec![]),
            (ImageGather | ImageDrefGather, ..) => {
                return unsupported("wgpu gathers only from the first level");
            }
            (_, true, None, None, None) => (SampleOp::Compare, vec![]),
            (_, true, None, Some(level), None) => {
                (SampleOp::CompareLevel, vec![self.components(instruction, level, Float, 1)?])
            }
            (_, true, ..) => return unsupported("wgpu compares with no bias and no gradients"),
            (_, _, None, None, None) => (SampleOp::Implicit, vec![]),
            (_, _, Some(bias), None, None) => {
                (SampleOp::Bias, vec![self.components(instruction, bias, Float, 1)?])
            }
            (_, _, None, Some(level), None) => {
                (SampleOp::Level, vec![self.components(instruction, level, Float, 1)?])
            }
            (_, _, None, None, Some(x)) => (
                SampleOp::Gradient,
                vec![
                    self.components(instruction, x, Float, axes)?,
                    self.components(instruction, x + 1, Float, axes)?,
                ],
            ),
            _ => return invalid("it chooses the level in more than one way"),
        };
        args.extend(last);
        let ty = self.shaped(image.channel, if compares && op != ImageDrefGather { 1 } else { 4 });
        let Some(offsets) = extras.offsets else {
            return Ok(self.builder.intrinsic(intrinsic, &args, ty));
        };
        require(matches!(op, ImageGather | ImageDrefGather), "only a gather takes four offsets")?;
        let array = self.builder.module.terms.array(offset_ty, 4);
        let offsets = self.exactly(instruction, offsets, array)?;
        Ok(self.gather_each(intrinsic, &mut args, offsets, ty))
    }

    /// The last texel of a gather is the one at its offset.
    fn gather_each(
        &mut self,
        intrinsic: SampleOp,
        args: &mut [Value],
        offsets: Value,
        ty: Ty,
    ) -> Value {
        let mut texels = Vec::new();
        for offset in self.builder.parts(offsets) {
            args[3] = offset;
            let four = self.builder.intrinsic(intrinsic, args, ty);
            texels.push(self.builder.part(four, 3));
        }
        self.builder.construct(ty, &texels)
    }
}
