//! The Slang compiler behind inslang: source in; SPIR-V, reflection and diagnostics out.
#![allow(dead_code)]

mod base;
mod diagnostic;
mod ir;
mod session;
mod simplify;
mod source;
mod syntax;
