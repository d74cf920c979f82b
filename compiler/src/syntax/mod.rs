//! Text to tokens to syntax trees.

pub(crate) mod ast;

use crate::base::Name;

/// The unparsed tokens of a function body, braces included.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub span: crate::source::Span,
}

/// What the parser must know of names to tell `X<1>(2)` from a comparison and `(X)-1` from a
/// subtraction. The parser itself tracks the names that the body declares.
pub(crate) trait Scope {
    fn session(&mut self) -> &mut crate::session::Session;
    /// Whether an unqualified name is a type here.
    fn is_type(&mut self, name: Name) -> bool;
    /// Whether an unqualified name takes generic arguments here.
    fn is_generic(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, is a type.
    fn may_be_member_type(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, takes generic arguments.
    fn may_be_generic_member(&mut self, name: Name) -> bool;
}
