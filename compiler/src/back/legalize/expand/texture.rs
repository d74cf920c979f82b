//! Brings the texture intrinsics into the forms that wgpu has, or says why one has none.
//!
//! Afterwards a texel is four 32-bit numbers, an offset is a constant, and a layer is whole.

use super::Expander;
use crate::base::diagnostic::Code;
use crate::base::reflect::{BindingKind, SampleType};
use crate::base::{BinaryOp, Scalar};
use crate::ir::{
    MathOp, Op, Resource, SampleOp, Storage, Term, TexelOp, TextureOp, TextureQuery, TextureShape,
    Ty, Value,
};

/// What every device allows.
const OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

#[derive(Clone, Copy)]
struct Texture {
    shape: TextureShape,
    channel: Scalar,
    is_depth: bool,
}

impl Texture {
    /// Whether wgpu holds this 1D texture as a 2D one that is one texel high.
    fn is_raised(self) -> bool {
        self.shape == TextureShape::D1Array || self.shape == TextureShape::D1 && self.is_depth
    }

    /// How many numbers name a place in one layer, as wgpu holds the texture.
    fn axes(self) -> u32 {
        use TextureShape::*;
        match self.shape {
            D1 if !self.is_raised() => 1,
            D1 | D1Array | D2 | D2Array | D2Multisampled | D2MultisampledArray => 2,
            D3 | Cube | CubeArray => 3,
        }
    }

    /// Why wgpu cannot sample it in this way.
    fn obstacle(self, intrinsic: SampleOp) -> Option<&'static str> {
        Some(match (intrinsic, self.shape) {
            (_, TextureShape::D2Multisampled) => "a multisampled texture can only be loaded from",
            (
                SampleOp::Gather | SampleOp::GatherCompare,
                TextureShape::D1 | TextureShape::D1Array | TextureShape::D3,
            ) => "only 2D and cube textures can be gathered from",
            _ if intrinsic != SampleOp::Gather && !self.channel.is_float() => {
                "a texture of integers cannot be sampled; use `Load` or `Gather`"
            }
            (SampleOp::Bias | SampleOp::Gradient, _) if self.is_depth => {
                "wgpu samples a depth texture with no bias or gradients; use `SampleLevel`"
            }
            _ => return None,
        })
    }
}

impl Expander<'_, '_> {
    pub(super) fn texture(&mut self, intrinsic: TextureOp, args: &[Value], ty: Ty) -> Value {
        let texture = self.describe(args[0]);
        let result = match intrinsic {
            TextureOp::Query(
                TextureQuery::Levels | TextureQuery::Layers | TextureQuery::Samples,
            ) => Ok(self.builder.intrinsic(intrinsic, args, ty)),
            TextureOp::Query(TextureQuery::Size) => Ok(self.size(texture, args[0], args[1])),
            TextureOp::Texel(TexelOp::Load) if texture.shape.is_cube() => Err((
                Code::InvalidTextureUse,
                "a cube can only be sampled; bind it as a `Texture2DArray`",
            )),
            TextureOp::Texel(op) => Ok(self.texel(texture, op, args)),
            TextureOp::Atomic(_) => {
                let at = self.coordinates(texture, args[1], Scalar::I32);
                Ok(self.builder.intrinsic(intrinsic, &[args[0], at, args[2]], Ty::VOID))
            }
            TextureOp::Sample(op) => self.sample(texture, op, args),
            TextureOp::Extended(_) => unreachable!("only Vulkan has the capabilities for it"),
        };
        match result {
            Ok(value) if ty == Ty::VOID => value,
            Ok(value) => self.builder.resize(value, ty),
            Err((code, message)) => {
                self.session.report(code, self.builder.span, message);
                self.builder.zero(ty)
            }
        }
    }

    fn describe(&self, address: Value) -> Texture {
        if let Op::Global(id, _) = self.builder.inst(self.builder.function.base_of(address)).op
            && let Storage::Bound(slot, _) = self.builder.module.globals[id].storage
            && let slot = &self.bindings.slots[slot]
            && let Resource::Texture { shape, element, .. } =
                self.bindings.leaves[slot.leaf].resource
            && let Some(scalar) = self.builder.module.terms.scalar_of(element)
        {
            let is_depth =
                matches!(slot.kind, BindingKind::Texture { sample_type: SampleType::Depth, .. });
            return Texture { shape, channel: scalar.channel(), is_depth };
        }
        unreachable!("handles have been resolved")
    }

    fn shaped(&mut self, scalar: Scalar, len: u32) -> Ty {
        if len == 1 { Ty::scalar(scalar) } else { self.builder.module.terms.vector(scalar, len) }
    }

    /// The intrinsic's result has a component for the layers too, which naga's SPIR-V reader lacks.
    fn size(&mut self, texture: Texture, address: Value, level: Value) -> Value {
        let shape = texture.shape;
        let len = texture.axes() - shape.is_cube() as u32 + shape.is_array() as u32;
        let (ty, level) = (self.shaped(Scalar::U32, len), self.builder.convert(level, Scalar::I32));
        let size = self.builder.intrinsic(TextureQuery::Size, &[address, level], ty);
        if !shape.is_array() {
            return size;
        }
        let plane = self.shaped(Scalar::U32, 2);
        self.builder.resize(size, plane)
    }

    fn coordinates(&mut self, texture: Texture, given: Value, scalar: Scalar) -> Value {
        let given = self.builder.convert(given, scalar);
        if !texture.shape.is_array() && !texture.is_raised() {
            return given;
        }
        let mut parts = self.builder.components(given);
        if texture.shape.is_array()
            && scalar.is_float()
            && let Some(layer) = parts.last_mut()
        {
            *layer = self.builder.intrinsic(MathOp::Round, &[*layer], Ty::FLOAT);
        }
        if texture.is_raised() {
            let middle = if scalar.is_float() { 0.5 } else { 0.0 };
            parts.insert(1, self.builder.number(Ty::scalar(scalar), middle));
        }
        let ty = self.shaped(scalar, parts.len() as u32);
        self.builder.construct(ty, &parts)
    }

    fn texel(&mut self, texture: Texture, intrinsic: TexelOp, args: &[Value]) -> Value {
        let at = self.coordinates(texture, args[1], Scalar::I32);
        let texel = self.shaped(texture.channel, 4);
        if intrinsic == TexelOp::Store {
            let value = self.builder.resize(args[2], texel);
            return self.builder.intrinsic(intrinsic, &[args[0], at, value], Ty::VOID);
        }
        let level = self.builder.convert(args[2], Scalar::I32);
        self.builder.intrinsic(intrinsic, &[args[0], at, level], texel)
    }

    fn sample(
        &mut self,
        texture: Texture,
        mut intrinsic: SampleOp,
        given: &[Value],
    ) -> Result<Value, (Code, &'static str)> {
        if let Some(obstacle) = texture.obstacle(intrinsic) {
            return Err((Code::InvalidTextureUse, obstacle));
        }
        let mut args = given.to_vec();
        args[2] = self.coordinates(texture, args[2], Scalar::F32);
        let axes = texture.axes();
        let offset_ty = self.shaped(Scalar::I32, axes);
        args[3] = match self.known_offset(args[3], offset_ty) {
            Some(offset) if self.builder.module.terms.is_zero(offset) => {
                self.builder.constant(offset)
            }
            _ if texture.shape.is_cube() => {
                return Err((Code::InvalidTextureUse, "a cube takes no offset"));
            }
            Some(offset) => self.builder.constant(offset),
            None if matches!(intrinsic, SampleOp::Gather | SampleOp::GatherCompare) => {
                args[2] = self.move_by_texels(texture, args[0], args[2], args[3]);
                self.builder.zero(offset_ty)
            }
            None => return Err((Code::NotConstant, "the offset must be a constant from -8 to 7")),
        };
        let last = self.builder.function.constant(args[args.len() - 1]);
        let last = last.map(|constant| self.builder.module.terms[constant]);
        match intrinsic {
            // A 1D texture has one level.
            SampleOp::Bias | SampleOp::Gradient if texture.shape == TextureShape::D1 => {
                intrinsic = SampleOp::Level;
                args.splice(4.., [self.builder.zero(Ty::FLOAT)]);
            }
            SampleOp::Gradient => {
                let ty = self.shaped(Scalar::F32, axes);
                (args[4], args[5]) =
                    (self.builder.resize(args[4], ty), self.builder.resize(args[5], ty));
            }
            SampleOp::Level if texture.is_depth => {
                args[4] = self.builder.intrinsic(MathOp::Round, &[args[4]], Ty::FLOAT)
            }
            SampleOp::CompareLevel if !matches!(last, Some(Term::Number(_, 0))) => {
                return Err((
                    Code::InvalidTextureUse,
                    "wgpu compares only at level 0; bind a view of the level",
                ));
            }
            // A depth has only a red channel, and the others are as in any format that lacks them.
            SampleOp::Gather
                if texture.is_depth
                    && let Some(Term::Number(_, channel @ 1..4)) = last =>
            {
                let ty = self.shaped(texture.channel, 4);
                return Ok(self.builder.number(ty, f64::from(channel == 3)));
            }
            SampleOp::Gather if !matches!(last, Some(Term::Number(_, 0..4))) => {
                return Err((Code::NotConstant, "the component must be a constant from 0 to 3"));
            }
            _ => {}
        }
        let len =
            if matches!(intrinsic, SampleOp::Compare | SampleOp::CompareLevel) { 1 } else { 4 };
        let ty = self.shaped(texture.channel, len);
        Ok(self.builder.intrinsic(intrinsic, &args, ty))
    }

    /// The offset as a constant of the type, if it is one within range.
    fn known_offset(&mut self, offset: Value, ty: Ty) -> Option<Ty> {
        let (constant, module) =
            (self.builder.function.constant(offset)?, &mut *self.builder.module);
        let mut parts = match module.terms[constant] {
            Term::Zero(_) => Vec::new(),
            Term::Composite(_, parts) => module.terms[parts].to_vec(),
            _ => vec![constant],
        };
        let numbers = parts
            .iter()
            .map(|&part| module.terms.as_integer(part).filter(|number| OFFSETS.contains(number)));
        if numbers.collect::<Option<Vec<_>>>()?.iter().all(|&number| number == 0) {
            return Some(module.terms.zero(ty));
        }
        let Some(len) = module.terms.element_count(ty) else { return Some(parts[0]) };
        parts.resize(len as usize, module.terms.zero(Ty::INT));
        let parts = module.terms.list(&parts);
        Some(module.terms.intern(Term::Composite(ty, parts)))
    }

    /// A gather reads the first level, where a texel has a known size.
    fn move_by_texels(
        &mut self,
        texture: Texture,
        address: Value,
        at: Value,
        offset: Value,
    ) -> Value {
        let level = self.builder.uint(0);
        let size = self.size(texture, address, level);
        let [offset, size] =
            [offset, size].map(|integers| self.builder.convert(integers, Scalar::F32));
        let step = self.builder.binary(BinaryOp::Divide, offset, size);
        let step = self.builder.resize(step, self.builder.ty(at));
        self.builder.binary(BinaryOp::Add, at, step)
    }
}
