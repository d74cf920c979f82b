//! A recursive-descent parser that never backtracks: it looks ahead over tokens to choose a form.
//!
//! An editor sends half-typed code, so a mistake costs as little as it can. [`braces`] first makes
//! the braces pair up. A missing `)` or `;`, a stray `)` and a dangling `a.` are left to
//! [`overlook`]. Any other mistake abandons the enclosing statement or declaration, and [`recovery`]
//! finds the next one (panic-mode recovery).

mod assembly;
mod braces;
mod decl;
mod expr;
mod function;
mod generics;
mod lookahead;
mod modifier;
mod overlook;
mod recovery;
mod stmt;
mod types;
mod variable;

use std::rc::Rc;

use super::ast::{Expr, ExprKind, File, Ident, Stmt};
use super::doc::{self, Subject};
use super::preprocess::Tokens;
use super::token::{Kind, Token, Word};
use super::{Scope, Unparsed};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;
use lookahead::{Declared, FileScope};

/// The mistake has been reported.
struct Failed;
type Parsed<T> = Result<T, Failed>;

pub(super) fn file(session: &mut Session, mut tokens: Tokens) -> File {
    tokens.repaired = braces::balance(session, &mut tokens.list);
    let (tokens, mut scope) = (Rc::new(tokens), FileScope { session });
    let mut parser = Parser::new(&mut scope, &tokens, 0);
    parser.keeps_docs = true;
    let mut decls = Vec::from_iter(tokens.glsl_version.map(|span| parser.glsl_import(span)));
    decls.append(&mut parser.declarations());
    File { decls, version: tokens.version }
}

/// The library's braces need no repair, and its comments matter only to an editor.
pub(super) fn library(session: &mut Session, list: Vec<Token>) -> File {
    let tokens = Rc::new(Tokens { list, ..Tokens::default() });
    let mut scope = FileScope { session };
    let mut parser = Parser::new(&mut scope, &tokens, 0);
    parser.keeps_docs = parser.session().is_analyzing;
    File { decls: parser.declarations(), version: None }
}

pub(super) fn body(scope: &mut dyn Scope, body: &Unparsed) -> Stmt {
    let mut parser = Parser::new(scope, &body.tokens, body.start);
    parser.knows_names = true;
    parser.keeps_docs = parser.session().is_analyzing;
    parser.statement()
}

pub(super) fn lone_expression(session: &mut Session, tokens: Tokens) -> Expr {
    let (tokens, mut scope) = (Rc::new(tokens), FileScope { session });
    let mut parser = Parser::new(&mut scope, &tokens, 0);
    let span = parser.token.span;
    let expr = parser.argument().and_then(|expr| match parser.token.kind {
        Kind::End => Ok(expr),
        _ => parser.expected("the end of the text"),
    });
    expr.unwrap_or(Expr { kind: ExprKind::Error, span })
}

struct Parser<'a> {
    scope: &'a mut dyn Scope,
    shared: &'a Rc<Tokens>,
    tokens: &'a [Token],
    at: usize,
    /// `tokens[at]`
    token: Token,
    /// Whether `scope` can tell what names mean. Outside bodies, the following tokens decide.
    knows_names: bool,
    keeps_docs: bool,
    /// What the enclosing blocks have declared so far.
    declared: Declared,
    /// What the declaration statement that just failed had declared.
    broken_locals: decl::Decls,
    /// The first clause of the `for` whose header just failed.
    broken_loop_start: Option<Box<Stmt>>,
    /// The first token of the statement or declaration that was last begun.
    item_start: usize,
    /// A `>` ends the expression.
    in_generic_args: bool,
    /// No mistake is reported before this token has been passed, as it would be a consequence.
    quiet_until: usize,
    /// The tokens that recovery has read.
    skipped: usize,
    /// The `{` of the enclosing list of members.
    members_start: Option<Span>,
    depth: u32,
    /// The depth of the deepest node of the current subtree.
    reach: u32,
}

impl<'a> Parser<'a> {
    fn new(scope: &'a mut dyn Scope, shared: &'a Rc<Tokens>, at: usize) -> Self {
        Parser {
            scope,
            shared,
            tokens: &shared.list,
            at,
            token: shared.list[at],
            knows_names: false,
            keeps_docs: false,
            declared: Declared::default(),
            broken_locals: Vec::new(),
            broken_loop_start: None,
            item_start: at,
            in_generic_args: false,
            quiet_until: 0,
            skipped: 0,
            members_start: None,
            depth: 0,
            reach: 0,
        }
    }

    fn session(&mut self) -> &mut Session {
        self.scope.session()
    }

    /// The token at an index; the end repeats.
    #[inline(always)]
    fn token_at(&self, at: usize) -> &'a Token {
        let tokens = self.tokens;
        &tokens[if at < tokens.len() { at } else { tokens.len() - 1 }]
    }

    #[inline(always)]
    fn peek(&self, ahead: usize) -> &'a Token {
        self.token_at(self.at + ahead)
    }

    #[inline(always)]
    fn move_to(&mut self, at: usize) {
        self.at = if at < self.tokens.len() { at } else { self.tokens.len() - 1 };
        self.token = self.tokens[self.at];
    }

    /// Returns the span of the token that it passes.
    fn advance(&mut self) -> Span {
        let span = self.token.span;
        self.move_to(self.at + 1);
        span
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.token.is(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn eat_word(&mut self, word: Word) -> bool {
        let found = self.token.is_word(word);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) {
            return Ok(());
        }
        self.missing(kind, &format!("`{}`", kind.symbol().unwrap_or_default()))
    }

    /// Steps over a `,`, or over `close`. Returns whether the list goes on. A list may end in a `,`,
    /// unless it is in square brackets.
    fn list_continues(&mut self, close: Kind) -> Parsed<bool> {
        if self.eat(Kind::Comma) {
            Ok(matches!(close, Kind::CloseBracket) || !self.eat(close))
        } else if self.eat(close) {
            Ok(false)
        } else {
            self.missing(close, &format!("`,` or `{}`", close.symbol().unwrap_or_default()))?;
            Ok(false)
        }
    }

    /// Where a new line or a `}` follows, a missing `;` loses nothing, and parsing goes on.
    fn expect_semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if self.skip_stray_paren(Kind::Semicolon, "`;`") {
            return self.expect_semicolon();
        }
        let reports = self.session().reports.len();
        let failure = self.expected("`;`");
        let previous = self.tokens[self.at.saturating_sub(1)].span;
        if self.token.has(Token::STARTS_LINE)
            && let Some(report) = self.session().reports.get_mut(reports)
        {
            report.related(previous, "a `;` may be missing after this").insert_after(previous, ";");
        }
        let starts_item = matches!(self.token.kind, Kind::Name | Kind::OpenBracket)
            && self.token.has(Token::STARTS_LINE);
        if starts_item || self.token.is(Kind::CloseBrace) { Ok(()) } else { failure }
    }

    fn name(&mut self) -> Parsed<Ident> {
        if !self.token.is(Kind::Name) || self.token.word.is_reserved() {
            return self.expected("a name");
        }
        Ok(Ident { name: self.token.text, span: self.advance() })
    }

    /// From `start` to the last token that was passed.
    #[inline(always)]
    fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens[if self.at > 0 { self.at - 1 } else { 0 }].span)
    }

    fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        let token = self.token;
        if token.is(Kind::Invalid) {
            self.quiet_until = self.quiet_until.max(self.at + 1);
        }
        let found = token.describe(&self.session().names);
        self.fail(Code::Syntax, token.span, format!("expected {wanted}, found {found}"))
    }

    fn fail<T>(&mut self, code: Code, span: Span, message: impl Into<String>) -> Parsed<T> {
        if self.at >= self.quiet_until || code != Code::Syntax {
            self.report(code, span, message);
        }
        if code == Code::Syntax && (!self.knows_names || self.members_start.is_some()) {
            self.damage().to_declarations = true;
        }
        self.quiet_until = self.quiet_until.max(self.at + 3);
        Err(Failed)
    }

    /// For a mistake that leaves the form of the text clear.
    fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if code == Code::Syntax && self.is_near_repair() {
            return;
        }
        self.session().report(code, span, message);
        if self.session().is_flooded() {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.session().halt();
        self.move_to(usize::MAX);
        self.quiet_until = usize::MAX;
    }

    /// Parses a part that lies one level deeper in the tree.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.reach;
        self.reach = self.depth;
        self.depth += 1;
        let part = if self.deepen() { parse(self) } else { Err(Failed) };
        self.depth -= 1;
        if outer > self.reach {
            self.reach = outer;
        }
        part
    }

    /// Notes that the current subtree gets a new root. Returns whether it is within the limit.
    #[inline(always)]
    fn deepen(&mut self) -> bool {
        self.reach += 1;
        self.reach <= limits::NESTING || self.report_depth()
    }

    fn report_depth(&mut self) -> bool {
        let (span, limit) = (self.token.span, limits::NESTING);
        self.session()
            .report(Code::LimitExceeded, span, format!("this is nested over {limit} levels deep"))
            .note(
                "each operator in a chain such as `a + b + c` is a level; use variables for parts",
            )
            .note("so is each `else if`; use a `switch`, or `if`s in a row that each return");
        self.give_up();
        false
    }

    /// The doc comments before the tokens from `start` up to the current one.
    fn doc_before(&mut self, start: usize) -> Option<Name> {
        self.doc(start, self.at, Subject::Next)
    }

    /// The `///<` comment that follows what was just parsed.
    fn doc_after(&mut self) -> Option<Name> {
        self.doc(self.at, self.at, Subject::Previous)
    }

    fn doc(&mut self, mut at: usize, last: usize, subject: Subject) -> Option<Name> {
        if !self.keeps_docs {
            return None;
        }
        while at <= last && !self.tokens[at].has(Token::AFTER_DOC) {
            at += 1;
        }
        if at > last {
            return None;
        }
        let (session, mut lines) = (self.scope.session(), Vec::new());
        for token in self.tokens[at..=last].iter().filter(|token| token.has(Token::AFTER_DOC)) {
            if let Some(&comments) = session.doc_comments.get(&token.span.start) {
                doc::collect(session.sources.text(comments), subject, &mut lines);
            }
        }
        let text = lines.join("\n");
        if text.trim().is_empty() { None } else { Some(session.names.intern(text.trim())) }
    }
}
