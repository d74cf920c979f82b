//! The forms in which a draw takes its bindings and vertex buffers.

use crate::gpu::bind::Arguments;
use crate::gpu::buffer::Region;
use crate::gpu::{Bind, Buffer};
use crate::sealed::{Seal, Sealed};

/// The resources of a draw: one value that serves both stages, or a pair with one for each.
///
/// `Form` only tells the two apart, and is always inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the bindings of `{V}` and `{F}`",
    label = "expected their module's `Bindings`, or a pair of their own"
)]
pub trait DrawBindings<V, F, Form> {
    #[doc(hidden)]
    const SEAL: Seal;

    #[doc(hidden)]
    fn bind<'a>(&'a self, arguments: &mut Arguments<'a>);
}

pub enum Shared {}
pub enum Pair {}

impl<V, F, B: Bind<V> + Bind<F>> DrawBindings<V, F, Shared> for B {
    const SEAL: Seal = Seal;

    fn bind<'a>(&'a self, arguments: &mut Arguments<'a>) {
        Bind::<V>::bind(self, arguments);
        Bind::<F>::bind(self, arguments);
    }
}

impl<V, F, A: Bind<V>, B: Bind<F>> DrawBindings<V, F, Pair> for (A, B) {
    const SEAL: Seal = Seal;

    fn bind<'a>(&'a self, arguments: &mut Arguments<'a>) {
        Bind::<V>::bind(&self.0, arguments);
        Bind::<F>::bind(&self.1, arguments);
    }
}

/// The vertex buffers of a draw, in the order of their slots: `()`, a `&Buffer`, or a tuple.
pub trait VertexBuffers: Sealed {
    #[doc(hidden)]
    fn regions(&self) -> Vec<&Region>;
}

impl Sealed for () {}
impl VertexBuffers for () {
    fn regions(&self) -> Vec<&Region> {
        Vec::new()
    }
}

impl<T> Sealed for &Buffer<T> {}
impl<T> VertexBuffers for &Buffer<T> {
    fn regions(&self) -> Vec<&Region> {
        vec![self.region()]
    }
}

macro_rules! tuples {
    ($only:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first, $($rest),+> Sealed for (&Buffer<$first>, $(&Buffer<$rest>),+) {}
        impl<$first, $($rest),+> VertexBuffers for (&Buffer<$first>, $(&Buffer<$rest>),+) {
            #[expect(non_snake_case, reason = "the type parameters double as names")]
            fn regions(&self) -> Vec<&Region> {
                let ($first, $($rest),+) = self;
                vec![$first.region(), $($rest.region()),+]
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
