//! Text to tokens to syntax trees.

pub(crate) mod ast;
mod doc;
mod lexer;
mod literal;
mod operator;
mod parse;
mod pieces;
mod preprocess;
mod token;

pub(crate) use token::keywords;

use std::rc::Rc;

use crate::base::Name;
use crate::base::session::Session;
use crate::base::source::{Origin, SourceId, Span};
pub(crate) use pieces::{CutText, LexedPieces};
use preprocess::{Tokens, preprocess};

/// The body of a function.
#[derive(Clone, Debug)]
pub(crate) enum Body {
    Unparsed(Unparsed),
    /// An item of the binary module that declares the function.
    Compiled(u32),
}

impl Body {
    /// Tells the unparsed bodies of a compilation apart.
    pub fn position(&self) -> Option<(usize, usize)> {
        let Self::Unparsed(body) = self else { return None };
        Some((Rc::as_ptr(&body.tokens).addr(), body.start))
    }
}

/// The tokens of a body, braces included.
#[derive(Clone)]
pub(crate) struct Unparsed {
    span: Span,
    tokens: Rc<Tokens>,
    start: usize,
}

impl std::fmt::Debug for Unparsed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Unparsed").field(&self.span).finish()
    }
}

/// What the parser must know of names to tell `X<1>(2)` from a comparison and `(X)-1` from a
/// subtraction. The parser itself tracks the names that the body declares.
pub(crate) trait Scope {
    fn session(&mut self) -> &mut Session;
    /// Whether an unqualified name is a type here.
    fn is_type(&mut self, name: Name) -> bool;
    /// Whether an unqualified name is a variable here.
    fn is_value(&mut self, name: Name) -> bool;
    /// Whether an unqualified name takes generic arguments here.
    fn is_generic(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, is a type.
    fn may_be_member_type(&mut self, name: Name) -> bool;
    /// Whether some member with this name, of any type or namespace, takes generic arguments.
    fn may_be_generic_member(&mut self, name: Name) -> bool;
}

/// Preprocesses and parses a file, all but the bodies of its functions.
pub(crate) fn parse_file(session: &mut Session, source: SourceId) -> ast::File {
    match preprocess(session, source) {
        Some(tokens) => parse::file(session, tokens),
        None => ast::File { decls: Vec::new(), version: None },
    }
}

/// The tokens of a file after preprocessing, with a space after each.
pub(crate) fn preprocessed_text(session: &mut Session, source: SourceId) -> Option<String> {
    let mut text = String::new();
    for token in
        preprocess(session, source)?.list.iter().filter(|token| !token.is(token::Kind::End))
    {
        text += token.spelling(&session.names);
        if !token.has(token::Token::JOINT) {
            text.push(' ');
        }
    }
    Some(text + "\n")
}

/// Parses a part of the standard library as [`parse_file`] does. The library has no directives
/// and no macros, so it skips the preprocessor.
pub(crate) fn parse_library(session: &mut Session, name: &str, text: &'static str) -> ast::File {
    let source = session.sources.add(name.into(), Origin::Library, text.into());
    let list = lexer::lex(session, text, session.sources[source].base);
    parse::library(session, list)
}

/// Does the same for text that has been cut into pieces, and so has no comments.
pub(crate) fn parse_library_pieces(
    session: &mut Session,
    lexed: &mut LexedPieces,
    name: &str,
    cut: CutText,
) -> ast::File {
    let source = session.sources.add(name.into(), Origin::Library, cut.text.into());
    let list = lexed.lex(session, cut, session.sources[source].base);
    parse::library(session, list)
}

/// Parses the body of a function, now that the names around it are known.
pub(crate) fn parse_body(scope: &mut dyn Scope, body: &Unparsed) -> ast::Stmt {
    parse::body(scope, body)
}

/// Parses a type or constant in the text of an option. Diagnostics show `label` as its file.
pub(crate) fn parse_expression(session: &mut Session, label: &str, text: &str) -> ast::Expr {
    let source = session.add_text(label.as_ref(), Origin::Option, text);
    match source.and_then(|source| preprocess(session, source)) {
        Some(tokens) => parse::lone_expression(session, tokens),
        None => ast::Expr { kind: ast::ExprKind::Error, span: Span::NONE },
    }
}
