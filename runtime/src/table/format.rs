//! The formats that a shader can name, with wgpu's names and Vulkan's numbers.

macro_rules! formats {
    ($(#[$doc:meta])* $name:ident = wgpu::$wgpu:ident { $($format:ident = $vulkan:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("wgpu's `", stringify!($format), "`.")] $format = $vulkan,)*
        }

        impl $name {
            /// The format as a `VkFormat`.
            pub const fn vulkan(self) -> i32 {
                self as i32
            }

            /// The format as wgpu's.
            #[cfg(feature = "wgpu")]
            pub const fn to_wgpu(self) -> wgpu::$wgpu {
                match self {
                    $(Self::$format => wgpu::$wgpu::$format,)*
                }
            }
        }
    };
}

formats! {
    /// The format of a storage texture.
    StorageFormat = wgpu::TextureFormat {
        R8Unorm = 9, R8Snorm = 10, R8Uint = 13, R8Sint = 14,
        Rg8Unorm = 16, Rg8Snorm = 17, Rg8Uint = 20, Rg8Sint = 21,
        Rgba8Unorm = 37, Rgba8Snorm = 38, Rgba8Uint = 41, Rgba8Sint = 42,
        Bgra8Unorm = 44, Rgb10a2Unorm = 64, Rgb10a2Uint = 68,
        R16Unorm = 70, R16Snorm = 71, R16Uint = 74, R16Sint = 75, R16Float = 76,
        Rg16Unorm = 77, Rg16Snorm = 78, Rg16Uint = 81, Rg16Sint = 82, Rg16Float = 83,
        Rgba16Unorm = 91, Rgba16Snorm = 92, Rgba16Uint = 95, Rgba16Sint = 96, Rgba16Float = 97,
        R32Uint = 98, R32Sint = 99, R32Float = 100,
        Rg32Uint = 101, Rg32Sint = 102, Rg32Float = 103,
        Rgba32Uint = 107, Rgba32Sint = 108, Rgba32Float = 109,
        Rg11b10Ufloat = 122,
    }
}

formats! {
    /// The format of a vertex attribute.
    VertexFormat = wgpu::VertexFormat {
        Unorm8 = 9, Snorm8 = 10, Uint8 = 13, Sint8 = 14,
        Unorm8x2 = 16, Snorm8x2 = 17, Uint8x2 = 20, Sint8x2 = 21,
        Unorm8x4 = 37, Snorm8x4 = 38, Uint8x4 = 41, Sint8x4 = 42,
        Unorm8x4Bgra = 44, Unorm10_10_10_2 = 64, Snorm10_10_10_2 = 65,
        Unorm16 = 70, Snorm16 = 71, Uint16 = 74, Sint16 = 75, Float16 = 76,
        Unorm16x2 = 77, Snorm16x2 = 78, Uint16x2 = 81, Sint16x2 = 82, Float16x2 = 83,
        Unorm16x4 = 91, Snorm16x4 = 92, Uint16x4 = 95, Sint16x4 = 96, Float16x4 = 97,
        Uint32 = 98, Sint32 = 99, Float32 = 100,
        Uint32x2 = 101, Sint32x2 = 102, Float32x2 = 103,
        Uint32x3 = 104, Sint32x3 = 105, Float32x3 = 106,
        Uint32x4 = 107, Sint32x4 = 108, Float32x4 = 109,
        Float64 = 112, Float64x2 = 115, Float64x3 = 118, Float64x4 = 121,
    }
}
