//! The forms in which a draw takes its bindings and vertex buffers.

use crate::gpu::bind::{Group, Sink};
use crate::gpu::buffer::Region;
use crate::gpu::{Bind, Buffer};
use crate::sealed::{Seal, Sealed};

/// The resources of a draw: one value that serves both stages, a pair with one for each, or
/// [`PreparedBindings`](super::PreparedBindings).
///
/// `Form` only tells those apart, and is always inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the bindings of `{V}` and `{F}`",
    label = "expected their module's `Bindings`, or a pair of their own"
)]
pub trait DrawBindings<V, F, Form> {
    #[doc(hidden)]
    const SEAL: Seal;

    #[doc(hidden)]
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>);

    #[doc(hidden)]
    #[inline(always)]
    fn kept_groups(&self) -> &[Group] {
        &[]
    }
}

pub enum Shared {}
pub enum Pair {}

impl<V, F, B: Bind<V> + Bind<F>> DrawBindings<V, F, Shared> for B {
    const SEAL: Seal = Seal;

    #[inline(always)]
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        Bind::<V>::bind(self, sink);
        Bind::<F>::bind(self, sink);
    }
}

impl<V, F, A: Bind<V>, B: Bind<F>> DrawBindings<V, F, Pair> for (A, B) {
    const SEAL: Seal = Seal;

    #[inline(always)]
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        Bind::<V>::bind(&self.0, sink);
        Bind::<F>::bind(&self.1, sink);
    }
}

/// The vertex buffers of a draw, in the order of their slots: `()`, a `&Buffer`, or a tuple. A buffer
/// that only some permutations read is an `Option`.
pub trait VertexBuffers: Sealed {
    #[doc(hidden)]
    fn regions(&self) -> impl AsRef<[Option<&Region>]>;
}

pub trait VertexBuffer: Sealed {
    fn region(&self) -> Option<&Region>;
}

impl<T> Sealed for &Buffer<T> {}
impl<T> VertexBuffer for &Buffer<T> {
    #[inline(always)]
    fn region(&self) -> Option<&Region> {
        Some(Buffer::region(self))
    }
}

impl<T> Sealed for Option<&Buffer<T>> {}
impl<T> VertexBuffer for Option<&Buffer<T>> {
    #[inline(always)]
    fn region(&self) -> Option<&Region> {
        self.map(Buffer::region)
    }
}

impl Sealed for () {}
impl VertexBuffers for () {
    #[inline(always)]
    fn regions(&self) -> impl AsRef<[Option<&Region>]> {
        []
    }
}

impl<B: VertexBuffer> VertexBuffers for B {
    #[inline(always)]
    fn regions(&self) -> impl AsRef<[Option<&Region>]> {
        [self.region()]
    }
}

macro_rules! tuples {
    ($only:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: VertexBuffer, $($rest: VertexBuffer),+> Sealed for ($first, $($rest),+) {}
        impl<$first: VertexBuffer, $($rest: VertexBuffer),+> VertexBuffers for ($first, $($rest),+) {
            #[expect(non_snake_case, reason = "the type parameters double as names")]
            #[inline(always)]
            fn regions(&self) -> impl AsRef<[Option<&Region>]> {
                let ($first, $($rest),+) = self;
                [$first.region(), $($rest.region()),+]
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
