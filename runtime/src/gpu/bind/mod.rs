//! From a generated `Bindings` struct to wgpu's bind groups.

pub(crate) mod arguments;
mod block;
mod cache;
mod group;
mod layout;
mod padding;

pub(crate) use arguments::Signature;
pub use arguments::{Arguments, pack};
pub use block::{Block, BlockLayout, Members};
pub(crate) use cache::{BindGroupCache, Identity, unique_id};
pub(crate) use layout::{Bound, PipelineLayout};
pub(crate) use padding::Paddings;

use super::NoFragment;

/// The resources for the entry point `S`: its own `Bindings`, or those of its whole module.
///
/// Only [`shader!`](crate::shader) implements this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the bindings of `{S}`",
    label = "expected the `Bindings` of this entry point, or of its module"
)]
pub trait Bind<S> {
    // The blanket implementations rule out a supertrait. What seals the trait is that `Arguments`
    // can only be named through `__private`.
    #[doc(hidden)]
    fn bind<'a>(&'a self, arguments: &mut Arguments<'a>);
}

impl<B> Bind<NoFragment> for B {
    fn bind<'a>(&'a self, _: &mut Arguments<'a>) {}
}
