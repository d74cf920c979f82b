//! What OpenGL refuses although no feature or limit says so.

use std::fmt::Display;

use wgpu::{TextureFormat, TextureUsages};

use super::{Context, Error, Platform};

impl Context {
    /// Whether the context is on OpenGL, or stands in for it.
    pub(crate) fn has_rules_of_opengl(&self) -> bool {
        self.api() == wgpu::Backend::Gl || self.platform() == Some(Platform::OpenGlEs)
    }
}

/// Whether only some drivers can draw to this format.
pub(super) fn is_drawing_optional(format: TextureFormat) -> bool {
    use TextureFormat::{R32Float, Rg32Float, Rgba32Float};
    matches!(format, R32Float | Rg32Float | Rgba32Float)
}

/// Whether a storage texture can have this format. Those of 16-bit fractions and of 64 bits also
/// need a feature.
fn is_storage_format(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(format, R32Float | R32Sint | R32Uint | R64Uint)
        || matches!(format, Rgba8Unorm | Rgba8Snorm | Rgba8Sint | Rgba8Uint)
        || matches!(format, Rgba16Float | Rgba16Sint | Rgba16Uint)
        || matches!(format, Rgba32Float | Rgba32Sint | Rgba32Uint)
        || format.required_features() == wgpu::Features::TEXTURE_FORMAT_16BIT_NORM
}

/// Fails if the context has OpenGL's rules, and those forbid these usages of a format.
pub(super) fn check_format(
    ctx: &Context,
    what: impl Display,
    format: TextureFormat,
    usage: TextureUsages,
) -> Result<(), Error> {
    if !ctx.has_rules_of_opengl() {
        return Ok(());
    }
    let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let reason = if usage.contains(TextureUsages::STORAGE_BINDING) && !is_storage_format(format) {
        "OpenGL lacks for storage textures; use `r32f`, `r32i`, `r32ui` or a format of four channels"
    } else if usage.intersects(copies) && format.is_depth_stencil_format() {
        "OpenGL cannot copy to or from the host"
    } else if usage.contains(TextureUsages::RENDER_ATTACHMENT)
        && is_drawing_optional(format)
        // A real driver answers for itself.
        && ctx.platform() == Some(Platform::OpenGlEs)
    {
        "OpenGL cannot draw to on every driver"
    } else {
        return Ok(());
    };
    Err(Error::incompatible(what, format!("has the format {format:?}, which {reason}")))
}
