//! The Slang compiler behind inslang: source in; SPIR-V, reflection and diagnostics out.
//!
//! A later release may add fields to the structs. Make [`Options`] with `..Default::default()`, and
//! read the others by name.

mod backend;
mod base;
mod bind;
mod bytecode;
mod callable;
mod check;
mod diagnostic;
mod differentiate;
mod driver;
mod ir;
mod layout;
mod legalize;
mod limits;
mod lower;
mod options;
mod read_spirv;
pub mod reflect;
mod serialize;
mod session;
mod simplify;
mod source;
mod specialize;
mod spirv;
mod stage;
mod syntax;
mod wgsl;

pub use base::Scalar;
pub use diagnostic::{Diagnostic, Location, Related, Severity, explain};
pub use driver::{Compilation, Source, compile, precompile};
pub use ir::{MatrixOrder, Stage, Topology};
pub use options::{EntryRequest, FloatMode, Instance, Optimization, Options, Target};
pub use source::{Disk, FileSystem, Origin};
