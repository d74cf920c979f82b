//! The functions that callers use, and the order in which they run the passes.

mod analyze;
mod callable;
mod driver;
#[cfg(test)]
mod explanation_tests;
mod generate;
mod guard;
mod passes;

pub use analyze::{analyze, complete, vocabulary};
pub use driver::{
    Compilation, compile, compile_and_precompile, module_identity, precompile, preprocess,
};
