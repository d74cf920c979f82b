//! The words that inslang's compiler, macro, runtime and interpreter share: binding kinds, texture
//! shapes and formats, stages, features and wave sizes.
//!
//! Programs do not depend on this crate. They find its types in `inslang::table` and in
//! `inslang_compiler::reflect`.
//!
//! An enum that will grow is `#[non_exhaustive]`, so a `match` in another crate needs a wildcard.
//! Where such a `match` must handle every case, it turns on `clippy::wildcard_enum_match_arm`,
//! which reports the wildcard as soon as it hides a case.
#![no_std]
#![forbid(unsafe_code)]

/// Defines an enum without fields, together with the list of its cases and their Rust names.
macro_rules! listed_enum {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$doc:meta])* $case:ident $(= $number:literal)?,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$doc])* $case $(= $number)?,)* }

        impl $name {
            /// Every case, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$case,)*];

            /// The name of this case in Rust.
            pub const fn identifier(self) -> &'static str {
                match self { $(Self::$case => stringify!($case),)* }
            }
        }
    };
}

mod binding;
mod feature;
mod format;
mod primitives;
mod stage;
mod vulkan;
mod wave_size;

pub use binding::{Access, BindingKind, Dimension, PaddingConstant, SampleType, SamplerKind};
pub use feature::Feature;
pub use format::{Channel, StorageFormat, VertexFormat};
pub use primitives::{Domain, Primitives};
pub use stage::{Stage, Stages, Topology};
pub use vulkan::{DescriptorType, VulkanFeature};
pub use wave_size::{WaveSize, WaveSizes};

/// How the compiler tells the runtime that a loop ends. It is the name of the loop's header block in
/// SPIR-V, and a comment after `loop {` in WGSL.
pub const FINITE_LOOP: &str = "finite";
