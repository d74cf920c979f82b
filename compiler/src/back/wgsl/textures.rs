//! Textures and samplers.

use super::expression::{Text, call};
use super::function::Body;
use crate::base::reflect::{
    Access, BindingKind, Dimension, SampleType, SamplerKind, StorageFormat,
};
use crate::ir::{Inst, SampleOp, TexelAtomic, TexelOp, TextureOp, TextureQuery, Value};

/// The type of one texture or sampler.
pub(super) fn handle_type(kind: BindingKind) -> String {
    let shape = |dimension| match dimension {
        Dimension::D1 => "1d",
        Dimension::D2 => "2d",
        Dimension::D2Array => "2d_array",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        Dimension::CubeArray => "cube_array",
    };
    match kind {
        BindingKind::Texture { dimension, sample_type, multisampled } => {
            let (samples, shape) =
                (if multisampled { "multisampled_" } else { "" }, shape(dimension));
            let channel = match sample_type {
                SampleType::Depth => return format!("texture_depth_{samples}{shape}"),
                SampleType::Float { .. } => "f32",
                SampleType::Sint => "i32",
                SampleType::Uint => "u32",
            };
            format!("texture_{samples}{shape}<{channel}>")
        }
        BindingKind::StorageTexture { dimension, format, access } => {
            let access = match access {
                Access::Read => "read",
                Access::Write => "write",
                Access::ReadWrite => "read_write",
                Access::Atomic => "atomic",
            };
            let format = texel_format(format);
            format!("texture_storage_{}<{format}, {access}>", shape(dimension))
        }
        BindingKind::Sampler(SamplerKind::Comparison) => "sampler_comparison".to_owned(),
        BindingKind::AccelerationStructure => "acceleration_structure".to_owned(),
        _ => "sampler".to_owned(),
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn texel_format(format: StorageFormat) -> &'static str {
    match format {
        StorageFormat::R8Unorm => "r8unorm",
        StorageFormat::R8Snorm => "r8snorm",
        StorageFormat::R8Uint => "r8uint",
        StorageFormat::R8Sint => "r8sint",
        StorageFormat::Rg8Unorm => "rg8unorm",
        StorageFormat::Rg8Snorm => "rg8snorm",
        StorageFormat::Rg8Uint => "rg8uint",
        StorageFormat::Rg8Sint => "rg8sint",
        StorageFormat::Rgba8Unorm => "rgba8unorm",
        StorageFormat::Rgba8Snorm => "rgba8snorm",
        StorageFormat::Rgba8Uint => "rgba8uint",
        StorageFormat::Rgba8Sint => "rgba8sint",
        StorageFormat::R16Unorm => "r16unorm",
        StorageFormat::R16Snorm => "r16snorm",
        StorageFormat::R16Uint => "r16uint",
        StorageFormat::R16Sint => "r16sint",
        StorageFormat::R16Float => "r16float",
        StorageFormat::Rg16Unorm => "rg16unorm",
        StorageFormat::Rg16Snorm => "rg16snorm",
        StorageFormat::Rg16Uint => "rg16uint",
        StorageFormat::Rg16Sint => "rg16sint",
        StorageFormat::Rg16Float => "rg16float",
        StorageFormat::Rgba16Unorm => "rgba16unorm",
        StorageFormat::Rgba16Snorm => "rgba16snorm",
        StorageFormat::Rgba16Uint => "rgba16uint",
        StorageFormat::Rgba16Sint => "rgba16sint",
        StorageFormat::Rgba16Float => "rgba16float",
        StorageFormat::R32Uint => "r32uint",
        StorageFormat::R32Sint => "r32sint",
        StorageFormat::R32Float => "r32float",
        StorageFormat::Rg32Uint => "rg32uint",
        StorageFormat::Rg32Sint => "rg32sint",
        StorageFormat::Rg32Float => "rg32float",
        StorageFormat::Rgba32Uint => "rgba32uint",
        StorageFormat::Rgba32Sint => "rgba32sint",
        StorageFormat::Rgba32Float => "rgba32float",
        StorageFormat::Rgb10a2Unorm => "rgb10a2unorm",
        StorageFormat::Rgb10a2Uint => "rgb10a2uint",
        StorageFormat::Rg11b10Ufloat => "rg11b10ufloat",
        StorageFormat::Bgra8Unorm => "bgra8unorm",
        _ => unreachable!("every format is listed"),
    }
}

fn atomic_function(op: TexelAtomic) -> &'static str {
    match op {
        TexelAtomic::Add => "textureAtomicAdd",
        TexelAtomic::Min => "textureAtomicMin",
        TexelAtomic::Max => "textureAtomicMax",
        TexelAtomic::And => "textureAtomicAnd",
        TexelAtomic::Or => "textureAtomicOr",
        TexelAtomic::Xor => "textureAtomicXor",
    }
}

#[derive(Clone, Copy)]
struct Texture {
    is_array: bool,
    is_depth: bool,
    is_storage: bool,
    has_levels: bool,
}

impl Body<'_, '_> {
    fn describe(&self, address: Value) -> Texture {
        let slot = self.writer.bindings.slot_at(self.writer.module, self.function, address);
        let (dimension, is_depth, is_storage, has_levels) = match slot.kind {
            BindingKind::Texture { dimension, sample_type, multisampled } => {
                (dimension, sample_type == SampleType::Depth, false, !multisampled)
            }
            BindingKind::StorageTexture { dimension, .. } => (dimension, false, true, false),
            _ => unreachable!("the binding is a texture"),
        };
        let is_array = matches!(dimension, Dimension::D2Array | Dimension::CubeArray);
        Texture { is_array, is_depth, is_storage, has_levels }
    }

    /// WGSL takes the layer apart from the others, as an integer.
    fn coordinates(&mut self, texture: Texture, at: Value) -> Vec<Text> {
        if !texture.is_array {
            return vec![self.value(at)];
        }
        let ((scalar, len), at) = (self.shape_of(self.type_of(at)), self.named(at));
        let (place, layer) = if len == 3 { ("xy", "z") } else { ("xyz", "w") };
        let [place, layer] = [place, layer].map(|lanes| Text::name(at.clone()).member(lanes));
        vec![place, if scalar.is_float() { call("i32", [layer]) } else { layer }]
    }

    pub fn texture(&mut self, op: TextureOp, inst: &Inst) -> Text {
        let (texture, args) = (self.describe(inst.args[0]), &inst.args[..]);
        let name = self.value(args[0]);
        let mut on_texel = |function, name, has_last_argument| {
            let mut texts = vec![name];
            texts.extend(self.coordinates(texture, args[1]));
            if has_last_argument {
                texts.push(self.value(args[2]));
            }
            call(function, texts)
        };
        let result = match op {
            TextureOp::Extended(_) => unreachable!("only Vulkan has the capabilities for it"),
            TextureOp::Query(TextureQuery::Levels) => call("textureNumLevels", [name]),
            TextureOp::Query(TextureQuery::Layers) => call("textureNumLayers", [name]),
            TextureOp::Query(TextureQuery::Samples) => call("textureNumSamples", [name]),
            TextureOp::Query(TextureQuery::Size) => self.size(texture, name.text, inst),
            TextureOp::Texel(TexelOp::Load) => on_texel("textureLoad", name, !texture.is_storage),
            TextureOp::Texel(TexelOp::Store) => on_texel("textureStore", name, true),
            TextureOp::Atomic(op) => on_texel(atomic_function(op), name, true),
            TextureOp::Sample(op) => self.sample(texture, op, args, vec![name]),
        };
        // WGSL reads one number from a depth texture, where the IR has four.
        let reads_texel = matches!(
            op,
            TextureOp::Sample(SampleOp::Implicit | SampleOp::Level)
                | TextureOp::Texel(TexelOp::Load)
        );
        if reads_texel && texture.is_depth { call("vec4f", [result]) } else { result }
    }

    fn size(&mut self, texture: Texture, name: String, inst: &Inst) -> Text {
        let level = if texture.has_levels { Some(self.value(inst.args[1])) } else { None };
        let size = call("textureDimensions", [Text::name(name.clone())].into_iter().chain(level));
        if texture.is_array {
            call("vec3u", [size, call("textureNumLayers", [Text::name(name)])])
        } else {
            size
        }
    }

    fn sample(
        &mut self,
        texture: Texture,
        intrinsic: SampleOp,
        args: &[Value],
        mut texts: Vec<Text>,
    ) -> Text {
        texts.push(self.value(args[1]));
        texts.extend(self.coordinates(texture, args[2]));
        let mut extra = self.values(&args[4..]);
        let function = match intrinsic {
            SampleOp::Implicit => "textureSample",
            SampleOp::Bias => "textureSampleBias",
            SampleOp::Level => {
                if texture.is_depth {
                    extra = vec![call("i32", extra)];
                }
                "textureSampleLevel"
            }
            SampleOp::Gradient => "textureSampleGrad",
            SampleOp::Compare => "textureSampleCompare",
            SampleOp::CompareLevel => {
                extra.pop();
                "textureSampleCompareLevel"
            }
            SampleOp::Gather => {
                // A depth texture has one component, so WGSL takes no number for it.
                if let Some(component) = extra.pop()
                    && !texture.is_depth
                {
                    texts.insert(0, component);
                }
                "textureGather"
            }
            SampleOp::GatherCompare => "textureGatherCompare",
        };
        texts.extend(extra);
        if self
            .function
            .constant(args[3])
            .is_some_and(|constant| !self.writer.module.terms.is_zero(constant))
        {
            texts.push(self.value(args[3]));
        }
        call(function, texts)
    }
}
