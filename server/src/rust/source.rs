//! The tokens of a Rust file, and the paths in it.

use std::cell::RefCell;

use super::conditions::Conditions;
use crate::text::lexer::Lexed;

/// A file's text and tokens, with the end of each block as [`super::braces::pair`] gives it.
pub(super) struct Source<'t> {
    pub text: &'t str,
    pub lexed: Lexed<'t>,
    pub ends: Vec<usize>,
    /// All modules of a file see one configuration.
    pub conditions: RefCell<Conditions>,
}

#[derive(Clone, Default)]
pub struct RustPath {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<String>,
}

pub(super) fn unraw(name: &str) -> String {
    name.trim_start_matches("r#").to_owned()
}
