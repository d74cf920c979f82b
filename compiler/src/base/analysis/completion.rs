//! What [`complete`](crate::complete) and [`vocabulary`](crate::vocabulary) give.

use super::DeclarationKind;

/// The name to put in the source where [`complete`](crate::complete) is to look.
pub const CURSOR: &str = "__inslang_cursor";

/// What can stand in the place of [`CURSOR`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// How a name there is looked up.
    pub lookup: Lookup,
    /// What can be named there. Each overload is a candidate of its own.
    pub candidates: Vec<Candidate>,
}

/// How a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookup {
    /// The name stands alone. It can also be a word of the [`Vocabulary`], which the candidates
    /// leave out.
    Scope,
    /// The name follows a `.` or `::`. After a type, the candidates include its constructors.
    Member,
}

/// Something that can be named.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The name to write.
    pub name: String,
    /// What the name means.
    pub kind: DeclarationKind,
    /// As in [`Declaration::signature`](super::Declaration::signature). For a component it is the
    /// type.
    pub signature: String,
    /// For a function, the part of the signature that each parameter takes.
    pub parameters: Vec<String>,
    /// The text of the doc comment.
    pub doc: Option<String>,
}

impl Candidate {
    pub(crate) fn new(name: &str, kind: DeclarationKind, signature: String) -> Self {
        Self { name: name.to_owned(), kind, signature, parameters: Vec::new(), doc: None }
    }
}

/// The words that are the same in every shader, without those that start with `__`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vocabulary {
    /// The top-level declarations of the standard library.
    pub library: Vec<Candidate>,
    /// `void`, and the scalar, vector and matrix types.
    pub types: Vec<String>,
    /// The keywords, most of which can be names too.
    pub keywords: Vec<String>,
    /// The built-in attributes, such as `numthreads` and `vk::binding`.
    pub attributes: Vec<String>,
    /// The semantics of system values, such as `SV_Position`.
    pub semantics: Vec<String>,
}
