//! The arguments of Slang's general `_Texture`, and the library type that each combination is.

use crate::front::check::LibraryItem;

pub(super) struct TextureForm {
    pub shape: TextureShape,
    pub access: TextureAccess,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub is_shadow: bool,
    /// Whether the texture comes with its sampler.
    pub is_combined: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextureShape {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
}

#[derive(Clone, Copy)]
pub(super) enum TextureAccess {
    Read,
    ReadWrite,
    Write,
    RasterizerOrdered,
    Feedback,
}

impl TextureShape {
    pub fn of(item: LibraryItem) -> Option<Self> {
        match item {
            LibraryItem::Shape1D => Some(Self::D1),
            LibraryItem::Shape2D => Some(Self::D2),
            LibraryItem::Shape3D => Some(Self::D3),
            LibraryItem::ShapeCube => Some(Self::Cube),
            LibraryItem::ShapeBuffer => Some(Self::Buffer),
            _ => None,
        }
    }
}

impl TextureAccess {
    /// The access that Slang gives this number.
    pub fn numbered(number: i64) -> Option<Self> {
        let all =
            [Self::Read, Self::ReadWrite, Self::Write, Self::RasterizerOrdered, Self::Feedback];
        all.get(usize::try_from(number).ok()?).copied()
    }
}

impl TextureForm {
    /// The name under which the library declares the type, if there is such a type.
    pub fn type_name(&self) -> String {
        let access = match self.access {
            TextureAccess::Read => "",
            TextureAccess::ReadWrite => "RW",
            TextureAccess::Write => "W",
            TextureAccess::RasterizerOrdered => "RasterizerOrdered",
            TextureAccess::Feedback => "Feedback",
        };
        let kind = match self.shape {
            TextureShape::Buffer => "",
            _ if self.is_combined => "Sampler",
            _ if self.is_shadow => "DepthTexture",
            _ => "Texture",
        };
        let shape = match self.shape {
            TextureShape::D1 => "1D",
            TextureShape::D2 => "2D",
            TextureShape::D3 => "3D",
            TextureShape::Cube => "Cube",
            TextureShape::Buffer => "Buffer",
        };
        let samples = if self.is_multisampled { "MS" } else { "" };
        let array = if self.is_array { "Array" } else { "" };
        let shadow = if self.is_shadow && self.is_combined { "Shadow" } else { "" };
        [access, kind, shape, samples, array, shadow].concat()
    }
}
