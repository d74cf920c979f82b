//! What the host binds for a shader.

use crate::StorageFormat;

/// The kind of resource that a binding takes, with all that a bind group layout says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform {
        /// The least size of the buffer in bytes.
        size: u64,
    },
    /// A storage buffer.
    Storage {
        /// The least size in bytes, counting one element of an array with no fixed length.
        min_size: u64,
        /// Whether the shader may write the buffer.
        writable: bool,
    },
    /// A texture that the shader samples or loads from.
    Texture {
        /// The shape of the texture's view.
        dimension: Dimension,
        /// The type that the shader reads texels as.
        sample_type: SampleType,
        /// Whether the texture has several samples for each texel.
        multisampled: bool,
    },
    /// A storage texture, which Slang calls `RWTexture` or `WTexture`.
    StorageTexture {
        /// The shape of the texture's view.
        dimension: Dimension,
        /// The exact format that the texture must have.
        format: StorageFormat,
        /// What the shader does with the texture.
        access: Access,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// An acceleration structure, for ray queries.
    AccelerationStructure,
}

impl BindingKind {
    /// The kind as a `VkDescriptorType`.
    pub const fn vulkan(self) -> i32 {
        match self {
            Self::Sampler(_) => 0,
            Self::Texture { .. } => 2,
            Self::StorageTexture { .. } => 3,
            Self::Uniform { .. } => 6,
            Self::Storage { .. } => 7,
            Self::AccelerationStructure => 1_000_150_000,
        }
    }

    /// Whether the shader may write the resource.
    pub const fn is_writable(self) -> bool {
        match self {
            Self::Storage { writable, .. } => writable,
            Self::StorageTexture { access, .. } => !matches!(access, Access::Read),
            Self::Uniform { .. }
            | Self::Texture { .. }
            | Self::Sampler(_)
            | Self::AccelerationStructure => false,
        }
    }
}

// Stored bytecode holds the position of a case, so a new one goes at the end.
listed_enum! {
    /// The shape of a texture's view.
    pub enum Dimension {
        /// A row of texels: `Texture1D`.
        D1,
        /// An image: `Texture2D`.
        D2,
        /// Layers of images: `Texture2DArray`.
        D2Array,
        /// A volume: `Texture3D`.
        D3,
        /// Six square faces: `TextureCube`.
        Cube,
        /// Layers of cubes: `TextureCubeArray`.
        CubeArray,
    }
}

/// The type that a shader reads a texture's texels as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    /// Floating-point values.
    Float {
        /// Whether the texture's format must allow filtering.
        filterable: bool,
    },
    /// Depths.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

listed_enum! {
    /// What a shader does with a storage texture.
    pub enum Access {
        /// The shader only loads texels.
        Read,
        /// The shader only stores texels.
        Write,
        /// The shader loads and stores texels.
        ReadWrite,
        /// The shader loads and stores texels, and also changes them atomically.
        Atomic,
    }
}

listed_enum! {
    /// What a sampler may do.
    pub enum SamplerKind {
        /// The sampler may blend texels.
        Filtering,
        /// The sampler must pick the nearest texel.
        NonFiltering,
        /// The sampler compares depths.
        Comparison,
    }
}

/// A specialization constant that tells a shader the exact length of a buffer.
///
/// A buffer is bound in whole words. The constant is a `uint`, 0 by default, that counts the bytes
/// which only fill the last word. A shader has one where it asks for the length of an array whose
/// elements are smaller than a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PaddingConstant {
    /// The buffer's descriptor set.
    pub set: u32,
    /// The buffer's number within the set.
    pub binding: u32,
    /// The constant's `SpecId`.
    pub id: u32,
}

impl PaddingConstant {
    /// The constant with this id, for the buffer at `set` and `binding`.
    pub const fn new(set: u32, binding: u32, id: u32) -> Self {
        Self { set, binding, id }
    }
}
