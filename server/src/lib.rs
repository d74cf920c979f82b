//! A language server for Slang, in files and in the `shader!` blocks of Rust files.
//!
//! `inslangc --language-server` runs it. Nothing is incremental: a module is checked afresh when
//! one of its files changes, which takes milliseconds.
//!
//! | Module | Job |
//! |---|---|
//! | `text` | Positions, URIs, and a lexer that accepts anything |
//! | `rust` | Finds `shader!` modules in Rust, and the crates that hold them |
//! | `workspace` | Knows the buffers, what a `use` means, and which program each file is checked as part of |
//! | `features` | Answers requests |
//! | `handshake`, `server` | Speak the protocol |

mod features;
mod handshake;
mod rust;
mod server;
mod text;
mod workspace;

pub use server::{Ending, serve};
