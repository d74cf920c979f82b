//! The ground floor: what every phase uses, and the plain data that callers give and get.
//!
//! The containers stay cheap at opt-level 0, where the macro runs.

mod arena;
mod hash;
pub(crate) mod image_format;
mod name;
mod operator;
mod scalar;
mod vocabulary;

pub mod analysis;
pub(crate) mod diagnostic;
pub(crate) mod limits;
pub(crate) mod number;
pub(crate) mod options;
pub mod reflect;
pub(crate) mod session;
pub(crate) mod source;

pub(crate) use arena::{Arena, Handle, Interner, handle};
pub(crate) use hash::{Map, Set};
pub(crate) use name::{Name, Names};
pub(crate) use operator::{BinaryOp, UnaryOp};
pub use scalar::Scalar;
pub use vocabulary::{MatrixOrder, Stage, Topology};
