//! From a generated `Bindings` struct to wgpu's bind groups.

pub(crate) mod arguments;
mod block;
mod cache;
mod calls;
mod group;
mod layout;
mod log_place;
mod padding;
mod pass;
mod plan;
mod ring;
mod sets;
mod signature;
mod sink;
mod tracker;
mod values;

pub use arguments::pack;
pub(crate) use arguments::{Arguments, Key, NO_KEY};
pub use block::{Block, BlockLayout, Members};
pub(crate) use cache::{BindGroupCache, Identity, unique_id};
pub(crate) use calls::Calls;
pub(crate) use layout::{Group, PipelineLayout};
pub(crate) use padding::Paddings;
pub(crate) use pass::AnyPass;
pub(crate) use plan::Plan;
pub(crate) use ring::{Contents, Deferral, Placed, Ring};
pub(crate) use signature::Signature;
pub use sink::Sink;
pub(crate) use tracker::Tracker;
pub(crate) use values::{Placement, Values, room_for_immediates};

use super::NoFragment;

const GIVEN_DIFFERENTLY: &str = "is given differently for each stage";

/// The resources for the entry point `S`: its own `Bindings`, or those of its whole module.
///
/// Only [`shader!`](crate::shader) implements this trait. Do not implement it yourself: its
/// method is hidden, and may change in any release.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the bindings of `{S}`",
    label = "expected the `Bindings` of this entry point, or of its module"
)]
pub trait Bind<S> {
    #[doc(hidden)]
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>);
}

impl<B> Bind<NoFragment> for B {
    #[inline(always)]
    fn bind<'a>(&'a self, _: &mut impl Sink<'a>) {}
}
