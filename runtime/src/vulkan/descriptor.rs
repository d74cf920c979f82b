//! What a [`Handle`](super::Handle) stands for. These types have no values.

use std::marker::PhantomData;

use inslang_types::DescriptorType;

/// A resource that has a place in a descriptor heap.
pub trait Descriptor {
    /// The type of descriptor that the host writes at the handle's index.
    const TYPE: DescriptorType;
}

macro_rules! descriptors {
    ($($(#[$doc:meta])* $name:ident $(<$parameter:ident>)?,)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name $(<$parameter>)? (PhantomData<($($parameter,)?)>);

        impl $(<$parameter>)? Descriptor for $name $(<$parameter>)? {
            const TYPE: DescriptorType = DescriptorType::$name;
        }
    )*};
}

descriptors! {
    /// `SamplerState` or `SamplerComparisonState`
    Sampler,
    /// `Sampler2D` and the like, with the shape of its view
    CombinedImageSampler<Shape>,
    /// `Texture2D` and the like, with the shape of its view
    SampledImage<Shape>,
    /// `RWTexture2D` and the like, with the shape of its view
    StorageImage<Shape>,
    /// `Buffer`
    UniformTexelBuffer,
    /// `RWBuffer`
    StorageTexelBuffer,
    /// `ConstantBuffer<T>`
    UniformBuffer<T>,
    /// A structured buffer of `T`s, or a byte-address buffer, whose `T` is `u32`
    StorageBuffer<T>,
}

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}
    )*};
}

markers! {
    /// `RaytracingAccelerationStructure`, whose handle is a device address.
    AccelerationStructure,
    /// The shape of `Texture1D`.
    D1,
    /// The shape of `Texture2D`.
    D2,
    /// The shape of `Texture2DArray`, and of `Texture1DArray`.
    D2Array,
    /// The shape of `Texture3D`.
    D3,
    /// The shape of `TextureCube`.
    Cube,
    /// The shape of `TextureCubeArray`.
    CubeArray,
}
