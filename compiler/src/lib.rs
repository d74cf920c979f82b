//! The Slang compiler behind inslang: source in; SPIR-V, reflection and diagnostics out.
//!
//! The structs are `#[non_exhaustive]`, since a later release may add fields. Start [`Options`] from
//! its default, and change it with the `with_` methods or by assigning to its fields.

mod api;
mod back;
mod base;
mod front;
mod interface;
mod ir;
mod middle;

pub use api::{
    Compilation, analyze, compile, compile_and_precompile, complete, module_identity, precompile,
    preprocess, vocabulary,
};
pub use base::analysis;
pub use base::diagnostic::{Code, Diagnostic, Location, Related, Severity, Suggestion, explain};
pub use base::options::{
    BindingShift, BufferLayout, EntryRequest, FloatMode, Instance, Language, LanguageVersion,
    Optimization, Options, Profile, Provenance, SourceModule, Target,
};
pub use base::source::{Disk, FileSystem, Origin, Source, normalize};
pub use base::{MatrixOrder, RegisterClass, Scalar, Stage, Topology, reflect};
