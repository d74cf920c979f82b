//! Text to tokens to syntax trees.

pub(crate) mod ast;

use crate::base::Name;
use crate::session::Session;
use crate::source::SourceId;

/// The unparsed tokens of a function body, braces included.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub span: crate::source::Span,
}

/// What the parser must know of names to tell `X<1>(2)` from a comparison and `(X)-1` from a
/// subtraction. The parser itself tracks the names that the body declares.
pub(crate) trait Scope {
    fn session(&mut self) -> &mut Session;
    /// Whether an unqualified name is a type here.
    fn is_type(&mut self, name: Name) -> bool;
    /// Whether an unqualified name takes generic arguments here.
    fn is_generic(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, is a type.
    fn may_be_member_type(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, takes generic arguments.
    fn may_be_generic_member(&mut self, name: Name) -> bool;
}

/// Preprocesses and parses a file, all but the bodies of its functions.
pub(crate) fn parse_file(_session: &mut Session, _source: SourceId) -> ast::File {
    todo!()
}

/// The same for a piece of the standard library.
pub(crate) fn parse_library(_session: &mut Session, _name: &str, _text: &'static str) -> ast::File {
    todo!()
}

pub(crate) fn parse_body(_scope: &mut dyn Scope, _body: &Body) -> ast::Stmt {
    todo!()
}

/// Parses a type or constant in the text of an option. Diagnostics show `label` as its file.
pub(crate) fn parse_expression(_session: &mut Session, _label: &str, _text: &str) -> ast::Expr {
    todo!()
}
