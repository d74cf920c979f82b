//! The formats of storage textures.

use super::Leaf;
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::reflect::{Access, Channel, Feature, StorageFormat};
use crate::base::session::Session;
use crate::ir::{DeclaredFormat, Module, Normalized, Ty};

use StorageFormat::*;

/// The type that shaders read the channels of a format as.
pub(crate) fn texel_scalar(format: StorageFormat) -> Scalar {
    match format.channel() {
        Channel::Uint => Scalar::U32,
        Channel::Sint => Scalar::I32,
        Channel::Unorm | Channel::Srgb | Channel::Snorm | Channel::Float => Scalar::F32,
    }
}

/// What a device needs beyond WebGPU's guarantees, for a storage texture with this access.
pub(crate) fn storage_features(format: StorageFormat, access: Access) -> &'static [Feature] {
    match format {
        _ if access == Access::Atomic => &[Feature::TextureAtomics],
        R32Uint | R32Sint | R32Float => &[],
        Bgra8Unorm if access == Access::Write => &[Feature::Bgra8Storage],
        Bgra8Unorm => &[Feature::Bgra8Storage, Feature::AdapterSpecificFormats],
        R16Unorm | R16Snorm | Rg16Unorm | Rg16Snorm | Rgba16Unorm | Rgba16Snorm => {
            &[Feature::TextureFormat16BitNorm, Feature::AdapterSpecificFormats]
        }
        Rgba8Unorm | Rgba8Snorm | Rgba8Uint | Rgba8Sint | Rgba16Uint | Rgba16Sint | Rgba16Float
        | Rg32Uint | Rg32Sint | Rg32Float | Rgba32Uint | Rgba32Sint | Rgba32Float
            if access != Access::ReadWrite =>
        {
            &[]
        }
        _ => &[Feature::AdapterSpecificFormats],
    }
}

/// The format that the attribute names, or else the one that fits the element type.
pub(super) fn format_of(
    session: &mut Session,
    module: &Module,
    leaf: &Leaf,
    element: Ty,
    is_used: bool,
) -> StorageFormat {
    let scalar = module.terms.scalar_of(element).unwrap_or(Scalar::F32);
    let default = default_format(module, leaf, element);
    let Some((declared, span)) = leaf.decorations.format else { return default };
    let name = declared.name(&session.names);
    let message = match declared {
        DeclaredFormat::Known(format) if texel_scalar(format) == scalar.channel() => return format,
        DeclaredFormat::Unspecified => return default,
        DeclaredFormat::R64Uint | DeclaredFormat::R64Sint if !is_used => return default,
        DeclaredFormat::Known(format) => {
            let (read_as, declared) = (texel_scalar(format).name(), scalar.name());
            format!("texels of the format `{name}` are read as `{read_as}`, not `{declared}`")
        }
        _ => format!("wgpu has no storage texture format `{name}`"),
    };
    session.report(Code::InvalidBinding, span, message);
    Rgba32Float
}

/// A storage buffer stands in for a texel buffer only where the bytes are those of the element type.
pub(super) fn check_unconverted(session: &mut Session, module: &Module, leaf: &Leaf, element: Ty) {
    let scalar = module.terms.scalar_of(element).unwrap_or(Scalar::F32);
    let own = match module.terms.element_count(element) {
        Some(3) => None,
        channels => Some(default_formats(scalar, None)[channels.unwrap_or(1).min(3) as usize - 1]),
    };
    let converts = match leaf.decorations.format {
        None => leaf.decorations.normalized.is_some(),
        Some((DeclaredFormat::Known(format), _)) => own != Some(format),
        Some((DeclaredFormat::Unspecified, _)) => false,
        Some(_) => true,
    };
    if converts {
        let message = format!(
            "`{}` converts a format, which only a texel buffer does, and wgpu has none",
            &session.names[leaf.name]
        );
        session
            .report(Code::Unsupported, leaf.span, message)
            .note("hold `uint`s, and unpack them in the shader");
    }
}

/// The format that fits the element type.
pub(super) fn default_format(module: &Module, leaf: &Leaf, element: Ty) -> StorageFormat {
    let scalar = module.terms.scalar_of(element).unwrap_or(Scalar::F32);
    let channels = module.terms.element_count(element).unwrap_or(1);
    default_formats(scalar, leaf.decorations.normalized)[channels.clamp(1, 3) as usize - 1]
}

/// For one, two and four channels.
fn default_formats(scalar: Scalar, normalized: Option<Normalized>) -> [StorageFormat; 3] {
    match (scalar, normalized) {
        (Scalar::I8, _) => [R8Sint, Rg8Sint, Rgba8Sint],
        (Scalar::U8, _) => [R8Uint, Rg8Uint, Rgba8Uint],
        (Scalar::I16, _) => [R16Sint, Rg16Sint, Rgba16Sint],
        (Scalar::U16, _) => [R16Uint, Rg16Uint, Rgba16Uint],
        (Scalar::I32 | Scalar::I64, _) => [R32Sint, Rg32Sint, Rgba32Sint],
        (Scalar::U32 | Scalar::U64 | Scalar::Bool, _) => [R32Uint, Rg32Uint, Rgba32Uint],
        (_, Some(Normalized::Unsigned)) => [R8Unorm, Rg8Unorm, Rgba8Unorm],
        (_, Some(Normalized::Signed)) => [R8Snorm, Rg8Snorm, Rgba8Snorm],
        (Scalar::F16, None) => [R16Float, Rg16Float, Rgba16Float],
        (_, None) => [R32Float, Rg32Float, Rgba32Float],
    }
}
