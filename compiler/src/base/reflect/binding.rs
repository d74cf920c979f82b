//! Bindings, parameter blocks and push constants.

use super::{Declaration, Type};
use crate::base::Stage;

/// A buffer, texture or sampler that the host binds.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The innermost variable or field of [`path`](Self::path).
    pub declaration: Declaration,
    /// The variable, then fields and, in arrays of buffers, indices: `["material", "albedo"]`.
    /// Empty for [`Role::LooseUniforms`] and [`Role::EntryUniforms`].
    pub path: Vec<String>,
    /// Why it exists.
    pub role: Role,
    /// The descriptor set, which is wgpu's group.
    pub set: u32,
    /// The number in that set.
    pub binding: u32,
    /// Whether it is an array of textures or samplers.
    pub count: Count,
    /// Its type, inferred from its uses in the whole module.
    pub kind: BindingKind,
    /// The stages of the entry points that use it.
    pub visibility: Stages,
    /// The innermost block that holds it: an index into [`Module::blocks`](super::Module::blocks).
    pub block: Option<usize>,
    /// The entry point whose parameter it is: an index into
    /// [`Module::entry_points`](super::Module::entry_points).
    pub entry_point: Option<usize>,
}

/// Why a [`Binding`] exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user declared it. The plain data of a `ParameterBlock` has the block's path.
    Declared,
    /// It holds the module's global uniforms, as the fields of a struct named `Globals`.
    LooseUniforms,
    /// It holds an entry point's `uniform` parameters, as the fields of a struct named `Uniforms`.
    EntryUniforms,
    /// The counter of an append or consume buffer: the buffer's path, then `counter`.
    Counter,
    /// The sampler of a combined texture and sampler: the texture's path, then `sampler`.
    CombinedSampler,
}

/// How many resources one binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Fixed(u32),
    /// An array whose length the host chooses.
    Unbounded,
}

/// The type of a [`Binding`].
#[derive(Clone, Debug, PartialEq)]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform(Type),
    /// A storage buffer.
    Storage {
        /// What it holds.
        contents: Contents,
        /// Whether shaders may write to it.
        writable: bool,
    },
    /// A texture that is sampled or fetched from.
    Texture {
        /// The dimension of its view.
        dimension: Dimension,
        /// What its texels are read as.
        sample_type: SampleType,
        /// Whether it has several samples per texel.
        multisampled: bool,
    },
    /// An `RWTexture` or a `WTexture`.
    StorageTexture {
        /// The dimension of its view.
        dimension: Dimension,
        /// The format of its texels.
        format: TexelFormat,
        /// What shaders do with it.
        access: Access,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// A `RaytracingAccelerationStructure`.
    AccelerationStructure,
}

/// What a storage buffer holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// Any number of elements: a structured buffer.
    Elements {
        /// The type of each.
        element: Type,
        /// Bytes from one to the next.
        stride: u32,
    },
    /// One value, whose last field may be a runtime-sized array.
    Whole(Type),
    /// Bytes, in multiples of four.
    Bytes,
}

/// The dimension of a texture view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `Texture1D`
    D1,
    /// `Texture2D`
    D2,
    /// `Texture2DArray`
    D2Array,
    /// `Texture3D`
    D3,
    /// `TextureCube`
    Cube,
    /// `TextureCubeArray`
    CubeArray,
}

/// What the texels of a texture are read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    /// Floats.
    Float {
        /// Whether its format must allow filtering.
        filterable: bool,
    },
    /// Depths.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

/// What a sampler may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerKind {
    /// It may blend texels.
    Filtering,
    /// It takes the nearest texel.
    NonFiltering,
    /// It compares depths.
    Comparison,
}

/// What shaders do with a storage texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// They only read.
    Read,
    /// They only write.
    Write,
    /// They do both.
    ReadWrite,
    /// They also change texels atomically.
    Atomic,
}

macro_rules! texel_formats {
    ($($variant:ident $name:literal)*) => {
        /// The format of a storage texture. The variants have the names of wgpu's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TexelFormat {
            $(#[doc = concat!("`[format(\"", $name, "\")]`")] $variant,)*
        }

        impl TexelFormat {
            pub(crate) const ALL: &[TexelFormat] = &[$(Self::$variant,)*];

            /// Its name in Slang's `[format]` attribute.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

texel_formats! {
    R8Unorm "r8" R8Snorm "r8_snorm" R8Uint "r8ui" R8Sint "r8i"
    Rg8Unorm "rg8" Rg8Snorm "rg8_snorm" Rg8Uint "rg8ui" Rg8Sint "rg8i"
    Rgba8Unorm "rgba8" Rgba8Snorm "rgba8_snorm" Rgba8Uint "rgba8ui" Rgba8Sint "rgba8i"
    R16Unorm "r16" R16Snorm "r16_snorm" R16Uint "r16ui" R16Sint "r16i" R16Float "r16f"
    Rg16Unorm "rg16" Rg16Snorm "rg16_snorm" Rg16Uint "rg16ui" Rg16Sint "rg16i" Rg16Float "rg16f"
    Rgba16Unorm "rgba16" Rgba16Snorm "rgba16_snorm" Rgba16Uint "rgba16ui" Rgba16Sint "rgba16i"
    Rgba16Float "rgba16f"
    R32Uint "r32ui" R32Sint "r32i" R32Float "r32f"
    Rg32Uint "rg32ui" Rg32Sint "rg32i" Rg32Float "rg32f"
    Rgba32Uint "rgba32ui" Rgba32Sint "rgba32i" Rgba32Float "rgba32f"
    Rgb10a2Unorm "rgb10_a2" Rgb10a2Uint "rgb10_a2ui" Rg11b10Ufloat "r11f_g11f_b10f"
    Bgra8Unorm "bgra8"
}

/// A set of stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(pub(crate) u8);

impl Stages {
    /// Whether the stage is in the set.
    pub fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u8) != 0
    }

    /// Whether no stage is in the set.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The stages that are in either set, as for a binding that two modules share.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn insert(&mut self, stage: Stage) {
        self.0 |= 1 << stage as u8;
    }
}

/// A `ParameterBlock<T>`: a set of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The variable or field.
    pub declaration: Declaration,
    /// As in [`Binding::path`].
    pub path: Vec<String>,
    /// The name of `T`.
    pub type_name: String,
    /// Its set.
    pub set: u32,
    /// All its members, used or not, but not those of blocks inside it: indices into
    /// [`Module::bindings`](super::Module::bindings).
    pub bindings: Vec<usize>,
}

/// A push constant, which wgpu calls immediate data. It starts at offset 0.
#[derive(Clone, Debug, PartialEq)]
pub struct PushConstant {
    /// The variable.
    pub declaration: Declaration,
    /// [`Role::Declared`], or [`Role::EntryUniforms`].
    pub role: Role,
    /// What it holds.
    pub ty: Type,
    /// The stages of the entry points that use it.
    pub visibility: Stages,
}
