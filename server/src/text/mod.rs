//! Text as the editor has it.

pub mod lexer;
mod lines;
pub mod uri;

pub use lines::{Encoding, Lines};
