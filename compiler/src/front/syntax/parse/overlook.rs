//! The mistakes that leave the form of the text plain: each is reported, and nothing is skipped.

use super::{Parsed, Parser};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::Ident;
use crate::front::syntax::token::{Kind, Token, Word};

impl Parser<'_> {
    /// Reports that a token of this kind is missing. Parsing goes on where the mistake is plain.
    pub(super) fn missing(&mut self, kind: Kind, wanted: &str) -> Parsed<()> {
        if kind == Kind::CloseParen && self.ends_all_groups() {
            self.overlook(wanted);
            return Ok(());
        }
        // In `[f(a [b)]` the `)` is right, and the `[` is not.
        if kind != Kind::CloseBracket && self.skip_stray_paren(kind, wanted) {
            return self.expect(kind);
        }
        self.expected(wanted)
    }

    /// Whether no `)` can follow, since the cursor is at the end of a statement, a header or an
    /// attribute.
    fn ends_all_groups(&self) -> bool {
        let is_end =
            matches!(self.token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
                || self.token.word.starts_statement()
                || self.token.is(Kind::Name) && self.token.has(Token::STARTS_LINE);
        is_end && !self.is_inside_group(self.at) || self.token.is(Kind::CloseBracket)
    }

    /// Reports and passes a `)` that stands just before the token that is wanted.
    pub(super) fn skip_stray_paren(&mut self, kind: Kind, wanted: &str) -> bool {
        let is_stray = self.token.is(Kind::CloseParen) && self.peek(1).is(kind);
        if is_stray {
            self.overlook(wanted);
            self.advance();
        }
        is_stray
    }

    /// Whether a stray mark starts a line, and a declaration follows it.
    pub(super) fn at_stray_mark(&mut self) -> bool {
        let next = self.peek(1);
        let is_stray = match self.token.kind {
            Kind::CloseParen | Kind::Dot => true,
            // Otherwise it starts a tuple type.
            Kind::OpenParen => self.group_end(self.at).is_none(),
            _ => false,
        };
        is_stray
            && self.token.has(Token::STARTS_LINE)
            && (next.is(Kind::OpenBracket) || self.is_typed_name(self.at + 1))
    }

    /// The name after a `.`. It is empty where what follows cannot be one, or starts a statement.
    pub(super) fn member_name(&mut self) -> Parsed<Ident> {
        let is_name = self.token.is(Kind::Name) && !self.token.word.is_reserved();
        if is_name && !(self.token.has(Token::STARTS_LINE) && self.starts_local_declaration()) {
            return self.name_or_operator();
        }
        let is_dangling = self.token.has(Token::STARTS_LINE)
            || matches!(
                self.token.kind,
                Kind::Semicolon
                    | Kind::Comma
                    | Kind::CloseParen
                    | Kind::CloseBracket
                    | Kind::CloseBrace
            );
        if !is_dangling || !self.knows_names {
            return self.name_or_operator();
        }
        let dot = self.tokens[self.at - 1].span;
        if self.at >= self.quiet_until {
            self.report(Code::Syntax, dot, "expected the name of a member after this");
        }
        self.distrust_item();
        Ok(Ident { name: Name::EMPTY, span: dot })
    }

    /// Whether what looks like a declaration is a dangling `a.` and the start of the next line.
    pub(super) fn is_dangling_access(&mut self) -> bool {
        let Some((last, _)) = self.type_shape(self.at) else { return false };
        last > self.at
            && self.tokens[last].has(Token::STARTS_LINE)
            && self.tokens[last - 1].is(Kind::Dot)
            && self.is_value(self.token.text)
    }

    /// Whether a type and a name stand at the cursor, which no member access can go on with.
    fn starts_local_declaration(&mut self) -> bool {
        let Some((_, end)) = self.type_shape(self.at) else { return false };
        let next = self.token_at(end);
        let is_comparison =
            self.tokens[end - 1].is(Kind::Greater) && !self.is_type(self.token.text);
        next.is(Kind::Name)
            && !matches!(next.word, Word::Is | Word::As)
            && !next.word.starts_statement()
            && !is_comparison
    }

    /// Reports a mistake, after which parsing goes on as if it were not there.
    pub(super) fn overlook(&mut self, wanted: &str) {
        let token = self.token;
        if self.at >= self.quiet_until && !token.is(Kind::Invalid) {
            let found = token.describe(&self.session().names);
            self.report(Code::Syntax, token.span, format!("expected {wanted}, found {found}"));
        }
        if !self.knows_names {
            self.damage().to_declarations |= !token.is(Kind::OpenBrace);
        }
        self.distrust_item();
    }

    /// The item up to the cursor may not mean what it is parsed as, so its errors are not shown.
    pub(super) fn distrust_item(&mut self) {
        let place = self.span_from(self.tokens[self.doubtful_start(self.item_start)].span);
        self.damage().places.push(place);
        self.quiet_until = self.quiet_until.max(self.at + 2);
    }
}
