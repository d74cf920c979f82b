//! What keeps other crates from implementing a trait, so that a later release can add to it.

/// Seals a trait that only this crate implements.
pub trait Sealed {}

/// Seals a trait whose blanket implementations rule out a supertrait. No other crate can name this
/// type, so none can define a constant of it.
#[cfg(feature = "runtime")]
pub struct Seal;

/// Seals a trait that `shader!` implements. Generated code reaches it through `__private`.
pub trait Generated {}
