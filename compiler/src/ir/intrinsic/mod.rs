//! Intrinsics: the operations that the standard library cannot write in Slang.
//!
//! A library function marked `[__intrinsic("name")]` lowers to the intrinsic of that name, with its
//! parameters as arguments, `this` first. Binary modules store these names, so none may change.
//!
//! To add an intrinsic, add a case to its family in `families.rs` and declare it in the library.
//! The folder, differentiation and the writers match each family without a wildcard, so rustc then
//! points at what is left to write. A differentiable [`MathOp`] also needs its partial derivatives in
//! `library/derivatives.slang`, which a test asks for.

mod families;
mod signature;

use super::Capability;
pub(crate) use families::*;
pub(crate) use signature::{Signature, TypeRule};

/// Declares an enum whose cases are families, with the methods that [`families`] gives each.
macro_rules! group {
    ($(#[$meta:meta])* $group:ident { $($case:ident($family:ident),)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum $group {
            $($case($family),)*
        }

        $(impl From<$family> for Intrinsic {
            #[inline(always)]
            fn from(op: $family) -> Self {
                $group::$case(op).into()
            }
        })*

        impl $group {
            pub fn named(name: &str) -> Option<Self> {
                $(if let Some(op) = $family::named(name) {
                    return Some(Self::$case(op));
                })*
                None
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$case(op) => op.name(),)* }
            }

            pub fn signature(self) -> Signature {
                match self { $(Self::$case(op) => op.signature(),)* }
            }
        }
    };
}

group! {
    Intrinsic {
        Math(MathOp),
        Bits(BitOp),
        Geometry(GeometryOp),
        Cast(CastOp),
        Annotation(AnnotationOp),
        Autodiff(AutodiffOp),
        Generic(GenericOp),
        Static(StaticOp),
        Requires(Capability),
        Debug(DebugOp),
        Buffer(BufferOp),
        Atomic(AtomicOp),
        Barrier(Barrier),
        Thread(ThreadQuery),
        Wave(WaveOp),
        Derivative(DerivativeOp),
        Input(InputOp),
        Texture(TextureOp),
        Ray(RayOp),
        Mesh(MeshOp),
        Handle(HandleOp),
        Vulkan(VulkanOp),
        Experimental(ExperimentalOp),
    }
}

group! {
    /// An access to the texture that is the first argument.
    TextureOp {
        Sample(SampleOp),
        Texel(TexelOp),
        Atomic(TexelAtomic),
        Query(TextureQuery),
        Extended(ExtendedTextureOp),
    }
}

/// What an optimizer may do with an intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntrinsicClass {
    /// It is pure, and applies to each component of scalars, vectors or matrices of one shape.
    Componentwise,
    /// It depends on its arguments alone.
    Pure,
    /// It reads memory or other threads, so it can be removed when unused, but not moved or merged.
    Observing,
    /// It must run where it stands.
    Effect,
    /// It gives nothing and says something about its operand. It lives as long as the operand does.
    Annotation,
}

impl Intrinsic {
    pub fn class(self) -> IntrinsicClass {
        use IntrinsicClass::{Componentwise, Effect, Observing, Pure};
        match self {
            Self::Math(_) => Componentwise,
            Self::Bits(op) => match op {
                BitOp::Count | BitOp::Reverse | BitOp::FirstHigh | BitOp::FirstLow => Componentwise,
                BitOp::Extract | BitOp::Insert => Pure,
            },
            Self::Geometry(_) | Self::Cast(_) | Self::Generic(_) => Pure,
            Self::Thread(_) | Self::Input(_) | Self::Handle(_) => Pure,
            Self::Annotation(_) => IntrinsicClass::Annotation,
            Self::Autodiff(op) => match op {
                AutodiffOp::Detach | AutodiffOp::Underived => Pure,
                AutodiffOp::PreferStore | AutodiffOp::PreferRecompute => Effect,
                AutodiffOp::EndPreference => Effect,
            },
            Self::Static(op) => match op {
                StaticOp::HoldsOnlyFloats
                | StaticOp::StringHash
                | StaticOp::Unavailable
                | StaticOp::Has => Pure,
                StaticOp::Assert => Effect,
            },
            Self::Requires(_) => Effect,
            Self::Buffer(op) => match op {
                BufferOp::Stride | BufferOp::TexelAddress => Pure,
                BufferOp::ArrayLength | BufferOp::ByteLoad => Observing,
                BufferOp::ByteStore | BufferOp::StoreBits => Effect,
            },
            // Even an atomic load is an effect, since a loop may be waiting on it.
            Self::Atomic(_) | Self::Barrier(_) | Self::Debug(_) | Self::Mesh(_) => Effect,
            Self::Wave(_) | Self::Derivative(_) => Observing,
            Self::Texture(op) => match op {
                TextureOp::Query(_) => Pure,
                TextureOp::Extended(ExtendedTextureOp::Update) => Effect,
                TextureOp::Extended(_) => Observing,
                TextureOp::Sample(_) | TextureOp::Texel(TexelOp::Load) => Observing,
                TextureOp::Atomic(_) | TextureOp::Texel(TexelOp::Store) => Effect,
            },
            Self::Ray(RayOp::Hit) => Observing,
            Self::Ray(_) => Effect,
            Self::Experimental(ExperimentalOp::Trace | ExperimentalOp::MatrixStore) => Effect,
            Self::Experimental(_) => Observing,
            Self::Vulkan(op) => match op {
                VulkanOp::Dereference
                | VulkanOp::AddressOf
                | VulkanOp::Physical
                | VulkanOp::Heap
                | VulkanOp::Alias
                | VulkanOp::SceneAt
                | VulkanOp::Interpolate
                | VulkanOp::Exact => Pure,
                VulkanOp::Assembly
                | VulkanOp::Abort
                | VulkanOp::Print
                | VulkanOp::OnlyIn
                | VulkanOp::Append
                | VulkanOp::EmitVertex => Effect,
            },
        }
    }

    pub fn gives_nothing(self) -> bool {
        matches!(self.signature().result, TypeRule::Void)
    }

    /// Whether it needs the neighbours of a fragment.
    pub fn takes_derivatives(self) -> bool {
        use SampleOp::{Bias, Compare, Implicit};
        matches!(
            self,
            Self::Derivative(_)
                | Self::Texture(
                    TextureOp::Sample(Implicit | Bias | Compare)
                        | TextureOp::Extended(ExtendedTextureOp::Sample | ExtendedTextureOp::Level)
                )
        )
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Self::Atomic(_))
    }

    /// Whether it is a barrier or a fence for the whole workgroup.
    pub fn is_barrier(self) -> bool {
        matches!(self, Self::Barrier(_)) && !self.is_wave_barrier()
    }

    pub fn is_wave_barrier(self) -> bool {
        matches!(self, Self::Barrier(Barrier::GroupInWave | Barrier::AllInWave))
    }

    /// Whether it is a barrier that orders memory and does not wait.
    pub fn is_fence(self) -> bool {
        use Barrier::{AllFence, DeviceFence, GroupFence};
        matches!(self, Self::Barrier(GroupFence | DeviceFence | AllFence))
    }

    pub fn is_wave_operation(self) -> bool {
        matches!(self, Self::Wave(_))
    }

    pub fn is_ray_query(self) -> bool {
        matches!(self, Self::Ray(_))
    }

    pub fn is_texture_access(self) -> bool {
        matches!(self, Self::Texture(_))
    }
}

impl TextureOp {
    /// How many of the first arguments are handles: the texture, and perhaps a sampler.
    pub fn handle_count(self) -> usize {
        use ExtendedTextureOp::{Level, Sample, SampleAtLevel};
        if let Self::Sample(_) | Self::Extended(Sample | SampleAtLevel | Level) = self {
            2
        } else {
            1
        }
    }
}

/// How an [`ExtendedTextureOp`] samples. The library's `__Form` has the same bits.
#[derive(Clone, Copy)]
pub(crate) struct SampleForm {
    pub level: SampleLevel,
    pub compares: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum SampleLevel {
    Implicit,
    Bias,
    Given,
    Gradient,
}

impl SampleForm {
    pub fn from_bits(bits: u32) -> Self {
        use SampleLevel::{Bias, Given, Gradient, Implicit};
        Self {
            level: [Implicit, Bias, Given, Gradient][bits as usize & 3],
            compares: bits & 4 != 0,
        }
    }
}
