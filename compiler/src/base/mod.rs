//! The ground floor: what every phase uses, and the plain data that callers give and get.
//!
//! The containers stay cheap at opt-level 0, where the macro runs.

mod arena;
mod hash;
pub(crate) mod image_format;
mod map;
mod name;
mod operator;
mod scalar;
mod short_list;
mod vocabulary;

pub mod analysis;
pub(crate) mod diagnostic;
pub(crate) mod limits;
pub(crate) mod number;
pub(crate) mod options;
pub mod reflect;
pub(crate) mod session;
pub(crate) mod source;
pub(crate) mod spelling;

pub(crate) use arena::{Arena, Handle, Interner, handle};
pub(crate) use map::{Map, Set};
pub(crate) use name::{Name, Names};
pub(crate) use operator::{BinaryOp, UnaryOp};
pub use scalar::Scalar;
pub(crate) use short_list::ShortList;
pub use vocabulary::{MatrixOrder, RegisterClass, Stage, Topology};
