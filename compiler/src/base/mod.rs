//! Containers that every phase uses. They stay cheap at opt-level 0, where the macro runs.

mod arena;
mod hash;
mod name;
mod operator;
mod scalar;

pub(crate) use arena::{Arena, Handle, Interner, handle};
pub(crate) use hash::{Map, Set};
pub(crate) use name::{Name, Names};
pub(crate) use operator::{BinaryOp, UnaryOp};
pub use scalar::Scalar;
