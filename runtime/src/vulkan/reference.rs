//! Values that stand for something on the device.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::descriptor::{AccelerationStructure, Descriptor};

/// The device address of a `T`: a shader's `T*`. The default is `nullptr`.
///
/// `T` has the layout that the pointer uses, and is [`c_void`](std::ffi::c_void) for a `void*`. The
/// address keeps nothing alive, and a shader that follows a wrong one can lose the device.
#[repr(transparent)]
pub struct DevicePtr<T>(u64, PhantomData<fn() -> T>);

impl<T> DevicePtr<T> {
    /// `nullptr`
    pub const NULL: Self = Self::new(0);

    /// The pointer to what lies at an address from `vkGetBufferDeviceAddress`.
    pub const fn new(address: u64) -> Self {
        Self(address, PhantomData)
    }

    /// The pointer as a `VkDeviceAddress`.
    pub const fn address(self) -> u64 {
        self.0
    }

    /// Whether this is `nullptr`.
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// The pointer `count` elements further on, as `pointer + count` is in a shader.
    pub const fn offset(self, count: i64) -> Self {
        Self::new(self.0.wrapping_add_signed(count.wrapping_mul(size_of::<T>() as i64)))
    }

    /// The same address, as that of a `U`.
    pub const fn cast<U>(self) -> DevicePtr<U> {
        DevicePtr::new(self.0)
    }
}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "DevicePtr({:#x})", self.0)
    }
}

/// A shader's `DescriptorHandle`, which stands for a resource of the kind `R`.
///
/// [`descriptor`](super::descriptor) has the kinds. The default has the index 0.
#[repr(transparent)]
pub struct Handle<R>([u32; 2], PhantomData<fn() -> R>);

impl<R: Descriptor> Handle<R> {
    /// The handle of the descriptor at this index of its heap.
    pub const fn new(index: u32) -> Self {
        Self::from_words([index, 0])
    }

    /// The descriptor's index in its heap.
    pub const fn index(self) -> u32 {
        self.0[0]
    }
}

impl Handle<AccelerationStructure> {
    /// The handle for an address from `vkGetAccelerationStructureDeviceAddressKHR`.
    pub const fn at(address: u64) -> Self {
        Self::from_words([address as u32, (address >> 32) as u32])
    }
}

impl<R> Handle<R> {
    /// The handle with this `uint2`, for a `getDescriptorFromHandle` of the shader's own.
    pub const fn from_words(words: [u32; 2]) -> Self {
        Self(words, PhantomData)
    }

    /// The handle's `uint2`.
    pub const fn words(self) -> [u32; 2] {
        self.0
    }
}

impl<R> fmt::Debug for Handle<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Handle({}, {})", self.0[0], self.0[1])
    }
}

/// A derive would ask the same of `T`, which a struct that points to itself could not give.
macro_rules! like_its_number {
    ($($name:ident)*) => {$(
        // SAFETY: a transparent wrapper of integers.
        unsafe impl<T> Zeroable for $name<T> {}
        // SAFETY: as above.
        unsafe impl<T: 'static> Pod for $name<T> {}

        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self::zeroed()
            }
        }

        impl<T> Eq for $name<T> {}

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> Ord for $name<T> {
            fn cmp(&self, other: &Self) -> Ordering {
                self.0.cmp(&other.0)
            }
        }

        impl<T> PartialOrd for $name<T> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        #[cfg(feature = "serde")]
        impl<T> serde::Serialize for $name<T> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, T> serde::Deserialize<'de> for $name<T> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(deserializer).map(|number| Self(number, PhantomData))
            }
        }

        impl<T> Hash for $name<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }
    )*};
}

like_its_number!(DevicePtr Handle);
