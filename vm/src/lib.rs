//! inslang's bytecode for compute shaders, and an interpreter for it.
//!
//! [`mod@format`] describes, writes, reads and verifies the bytecode. With the `interpreter`
//! feature, `run` executes it.
//!
//! This crate is a part of inslang, and its types change with each release. Only the encoded
//! bytecode is stable.
#![forbid(unsafe_code)]

pub mod fault;
pub mod format;
#[cfg(feature = "interpreter")]
pub mod run;
