//! The formats that a shader can name. Each has wgpu's name, and Vulkan's number as its value.
//!
//! The runtime builds its conversions from the two lists here, so they cannot differ.

/// What the channels of a format hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from 0 to 1, with sRGB's curve on all channels but alpha.
    Srgb,
    /// A fraction from -1 to 1.
    Snorm,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float. One of 11 or 10 bits has no sign.
    Float,
}

/// Calls a macro with each [`StorageFormat`]: its `VkFormat`, its name in Slang, what its channels
/// hold, and their widths.
#[doc(hidden)]
#[macro_export]
macro_rules! with_storage_formats {
    ($callback:ident) => {
        $callback! {
            R8Unorm = 9, "r8", Unorm, [8, 0, 0, 0];
            R8Snorm = 10, "r8_snorm", Snorm, [8, 0, 0, 0];
            R8Uint = 13, "r8ui", Uint, [8, 0, 0, 0];
            R8Sint = 14, "r8i", Sint, [8, 0, 0, 0];
            Rg8Unorm = 16, "rg8", Unorm, [8, 8, 0, 0];
            Rg8Snorm = 17, "rg8_snorm", Snorm, [8, 8, 0, 0];
            Rg8Uint = 20, "rg8ui", Uint, [8, 8, 0, 0];
            Rg8Sint = 21, "rg8i", Sint, [8, 8, 0, 0];
            Rgba8Unorm = 37, "rgba8", Unorm, [8, 8, 8, 8];
            Rgba8Snorm = 38, "rgba8_snorm", Snorm, [8, 8, 8, 8];
            Rgba8Uint = 41, "rgba8ui", Uint, [8, 8, 8, 8];
            Rgba8Sint = 42, "rgba8i", Sint, [8, 8, 8, 8];
            R16Unorm = 70, "r16", Unorm, [16, 0, 0, 0];
            R16Snorm = 71, "r16_snorm", Snorm, [16, 0, 0, 0];
            R16Uint = 74, "r16ui", Uint, [16, 0, 0, 0];
            R16Sint = 75, "r16i", Sint, [16, 0, 0, 0];
            R16Float = 76, "r16f", Float, [16, 0, 0, 0];
            Rg16Unorm = 77, "rg16", Unorm, [16, 16, 0, 0];
            Rg16Snorm = 78, "rg16_snorm", Snorm, [16, 16, 0, 0];
            Rg16Uint = 81, "rg16ui", Uint, [16, 16, 0, 0];
            Rg16Sint = 82, "rg16i", Sint, [16, 16, 0, 0];
            Rg16Float = 83, "rg16f", Float, [16, 16, 0, 0];
            Rgba16Unorm = 91, "rgba16", Unorm, [16, 16, 16, 16];
            Rgba16Snorm = 92, "rgba16_snorm", Snorm, [16, 16, 16, 16];
            Rgba16Uint = 95, "rgba16ui", Uint, [16, 16, 16, 16];
            Rgba16Sint = 96, "rgba16i", Sint, [16, 16, 16, 16];
            Rgba16Float = 97, "rgba16f", Float, [16, 16, 16, 16];
            R32Uint = 98, "r32ui", Uint, [32, 0, 0, 0];
            R32Sint = 99, "r32i", Sint, [32, 0, 0, 0];
            R32Float = 100, "r32f", Float, [32, 0, 0, 0];
            Rg32Uint = 101, "rg32ui", Uint, [32, 32, 0, 0];
            Rg32Sint = 102, "rg32i", Sint, [32, 32, 0, 0];
            Rg32Float = 103, "rg32f", Float, [32, 32, 0, 0];
            Rgba32Uint = 107, "rgba32ui", Uint, [32, 32, 32, 32];
            Rgba32Sint = 108, "rgba32i", Sint, [32, 32, 32, 32];
            Rgba32Float = 109, "rgba32f", Float, [32, 32, 32, 32];
            Rgb10a2Unorm = 64, "rgb10_a2", Unorm, [10, 10, 10, 2];
            Rgb10a2Uint = 68, "rgb10_a2ui", Uint, [10, 10, 10, 2];
            Rg11b10Ufloat = 122, "r11f_g11f_b10f", Float, [11, 11, 10, 0];
            Bgra8Unorm = 44, "bgra8", Unorm, [8, 8, 8, 8];
        }
    };
}

macro_rules! define_storage_formats {
    ($($case:ident = $vulkan:literal, $slang:literal, $channel:ident, $bits:expr;)*) => {
        listed_enum! {
            /// The format of a storage texture. The cases have the names of wgpu's.
            #[non_exhaustive]
            pub enum StorageFormat {
                $(#[doc = concat!("`[format(\"", $slang, "\")]`")] $case = $vulkan,)*
            }
        }

        impl StorageFormat {
            /// The format as a `VkFormat`.
            pub const fn vulkan(self) -> i32 {
                self as i32
            }

            /// The format's name in Slang's `[format]` attribute.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$case => $slang,)* }
            }

            /// What the format's channels hold.
            pub const fn channel(self) -> Channel {
                match self { $(Self::$case => Channel::$channel,)* }
            }

            /// The width of each channel, from the lowest bit. A channel that it lacks has 0.
            pub const fn bits(self) -> [u8; 4] {
                match self { $(Self::$case => $bits,)* }
            }
        }
    };
}

with_storage_formats!(define_storage_formats);

/// Calls a macro with each [`VertexFormat`]: its `VkFormat`, what its channels hold, the bytes of
/// each number that the host stores, and how many of those there are.
#[doc(hidden)]
#[macro_export]
macro_rules! with_vertex_formats {
    ($callback:ident) => {
        $callback! {
            Unorm8 = 9, Unorm, 1, 1;
            Snorm8 = 10, Snorm, 1, 1;
            Uint8 = 13, Uint, 1, 1;
            Sint8 = 14, Sint, 1, 1;
            Unorm8x2 = 16, Unorm, 1, 2;
            Snorm8x2 = 17, Snorm, 1, 2;
            Uint8x2 = 20, Uint, 1, 2;
            Sint8x2 = 21, Sint, 1, 2;
            Unorm8x4 = 37, Unorm, 1, 4;
            Snorm8x4 = 38, Snorm, 1, 4;
            Uint8x4 = 41, Uint, 1, 4;
            Sint8x4 = 42, Sint, 1, 4;
            Unorm8x4Bgra = 44, Unorm, 1, 4;
            Unorm10_10_10_2 = 64, Unorm, 4, 1;
            Snorm10_10_10_2 = 65, Snorm, 4, 1;
            Unorm16 = 70, Unorm, 2, 1;
            Snorm16 = 71, Snorm, 2, 1;
            Uint16 = 74, Uint, 2, 1;
            Sint16 = 75, Sint, 2, 1;
            Float16 = 76, Float, 2, 1;
            Unorm16x2 = 77, Unorm, 2, 2;
            Snorm16x2 = 78, Snorm, 2, 2;
            Uint16x2 = 81, Uint, 2, 2;
            Sint16x2 = 82, Sint, 2, 2;
            Float16x2 = 83, Float, 2, 2;
            Unorm16x4 = 91, Unorm, 2, 4;
            Snorm16x4 = 92, Snorm, 2, 4;
            Uint16x4 = 95, Uint, 2, 4;
            Sint16x4 = 96, Sint, 2, 4;
            Float16x4 = 97, Float, 2, 4;
            Uint32 = 98, Uint, 4, 1;
            Sint32 = 99, Sint, 4, 1;
            Float32 = 100, Float, 4, 1;
            Uint32x2 = 101, Uint, 4, 2;
            Sint32x2 = 102, Sint, 4, 2;
            Float32x2 = 103, Float, 4, 2;
            Uint32x3 = 104, Uint, 4, 3;
            Sint32x3 = 105, Sint, 4, 3;
            Float32x3 = 106, Float, 4, 3;
            Uint32x4 = 107, Uint, 4, 4;
            Sint32x4 = 108, Sint, 4, 4;
            Float32x4 = 109, Float, 4, 4;
            Float64 = 112, Float, 8, 1;
            Float64x2 = 115, Float, 8, 2;
            Float64x3 = 118, Float, 8, 3;
            Float64x4 = 121, Float, 8, 4;
        }
    };
}

macro_rules! define_vertex_formats {
    ($($case:ident = $vulkan:literal, $channel:ident, $size:literal, $count:literal;)*) => {
        listed_enum! {
            /// The format of a vertex attribute.
            #[non_exhaustive]
            pub enum VertexFormat {
                $(#[doc = concat!("wgpu's `", stringify!($case), "`.")] $case = $vulkan,)*
            }
        }

        impl VertexFormat {
            /// The format as a `VkFormat`.
            pub const fn vulkan(self) -> i32 {
                self as i32
            }

            /// What the format's channels hold.
            pub const fn channel(self) -> Channel {
                match self { $(Self::$case => Channel::$channel,)* }
            }

            /// The bytes of each number that the host stores. A packed format is one word.
            pub const fn scalar_size(self) -> u32 {
                match self { $(Self::$case => $size,)* }
            }

            /// How many numbers the host stores for one attribute.
            pub const fn scalar_count(self) -> u32 {
                match self { $(Self::$case => $count,)* }
            }
        }
    };
}

with_vertex_formats!(define_vertex_formats);
