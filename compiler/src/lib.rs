//! The Slang compiler behind inslang: source in; SPIR-V, reflection and diagnostics out.
#![allow(dead_code)]

mod base;
mod diagnostic;
mod differentiate;
mod driver;
mod ir;
mod layout;
mod limits;
mod options;
pub mod reflect;
mod session;
mod simplify;
mod source;
mod specialize;
mod syntax;

pub use base::Scalar;
pub use diagnostic::{Diagnostic, Location, Related, Severity, explain};
pub use driver::{Compilation, Source, compile};
pub use ir::{MatrixOrder, Stage};
pub use options::{EntryRequest, Instance, Optimization, Options};
pub use source::{Disk, FileSystem, Origin};
