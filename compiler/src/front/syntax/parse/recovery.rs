//! Finding the place to go on from after a mistake.

use super::{Parsed, Parser};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Damage;
use crate::base::source::Span;
use crate::front::syntax::ast::{Ident, Stmt, StmtKind};
use crate::front::syntax::token::{Kind, Token, Word};

impl Parser<'_> {
    pub(super) fn damage(&mut self) -> &mut Damage {
        &mut self.session().damage
    }

    /// Whether the cursor is in a declaration whose braces were guessed at.
    pub(super) fn is_near_repair(&self) -> bool {
        let (start, cursor) = (self.tokens[self.item_start].span, self.token.span);
        self.shared.repaired.iter().any(|place| place.contains(start) || place.contains(cursor))
    }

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

    /// Whether a `)` starts a line, and a declaration follows it.
    pub(super) fn at_stray_paren(&mut self) -> bool {
        self.token.is(Kind::CloseParen)
            && self.token.has(Token::STARTS_LINE)
            && (self.peek(1).is(Kind::OpenBracket) || self.is_typed_name(self.at + 1))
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

    /// Skips a statement that has failed. The blocks in what is skipped are kept, so that a mistake
    /// in the header of a loop does not cost its body.
    pub(super) fn recover_statement(&mut self, start: usize) -> StmtKind {
        let (failed_at, loop_start) = (self.at, self.broken_loop_start.take());
        self.recover(start);
        let (end, quiet_until) = (self.at, self.quiet_until);
        let broken_locals = std::mem::take(&mut self.broken_locals);
        let mut kept = Vec::from_iter(loop_start.map(|statement| *statement));
        let mut at = failed_at.max(start + 1);
        while at < end && self.quiet_until != usize::MAX {
            let follows_header = matches!(self.tokens[at - 1].kind, Kind::CloseParen | Kind::Name);
            if !(follows_header && self.tokens[at].is(Kind::OpenBrace)) {
                at += 1;
                continue;
            }
            self.move_to(at);
            // It may be no block at all, so its mistakes prove nothing.
            self.quiet_until = quiet_until.max(end);
            kept.push(self.statement());
            at = self.at.max(at + 1);
        }
        self.move_to(self.at.max(end));
        self.broken_locals = broken_locals;
        if kept.is_empty() {
            return StmtKind::Error;
        }
        kept.push(Stmt::new(StmtKind::Error, self.tokens[start].span));
        StmtKind::Block(kept)
    }

    /// Skips the rest of the statement or declaration that began at token `start`.
    pub(super) fn recover(&mut self, start: usize) {
        if self.quiet_until == usize::MAX {
            return;
        }
        let end = self.item_end(start);
        for token in self.tokens[start..end].iter().filter(|token| token.is(Kind::Name)) {
            let damage = self.damage();
            damage.names.insert(token.text);
            damage.to_any_name |= matches!(token.word, Word::Import | Word::Include | Word::Using);
        }
        self.move_to(end.max(self.at));
        let place = self.span_from(self.tokens[self.doubtful_start(start)].span);
        self.damage().places.push(place);
        self.in_generic_args = false;
        self.quiet_until = self.quiet_until.max(self.at + 1);
        // Mistakes at many levels of one nest make each level read it again.
        self.skipped += end - start;
        if self.skipped > limits::TOKENS {
            self.give_up();
        }
    }

    /// Notes that a declaration lost its name, which other text in its scope may use.
    pub(super) fn lose_name(&mut self) {
        if !self.knows_names && self.members_start.is_none() {
            self.damage().to_any_name = true;
            return;
        }
        let (mut end, mut braces) = (self.at, 0);
        while braces >= 0 && !self.tokens[end].is(Kind::End) {
            braces += self.tokens[end].is(Kind::OpenBrace) as i32
                - self.tokens[end].is(Kind::CloseBrace) as i32;
            end += 1;
        }
        self.skipped += end - self.at;
        let start = self.members_start.unwrap_or(self.token.span).start;
        let place = Span { start, end: self.tokens[end].span.start };
        self.damage().places.push(place);
    }

    /// A `;` in the middle of a line may be a stray one, which cut the item before it short.
    fn doubtful_start(&self, mut start: usize) -> usize {
        if start > 0
            && !self.tokens[start].has(Token::STARTS_LINE)
            && self.tokens[start - 1].is(Kind::Semicolon)
        {
            start -= 1;
            while start > 0
                && !matches!(
                    self.tokens[start - 1].kind,
                    Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace
                )
            {
                start -= 1;
            }
        }
        start
    }

    /// The first plausible end, past the current token, of the item that starts at `at`.
    fn item_end(&self, mut at: usize) -> usize {
        let (mut braces, mut header) = (0, 0);
        loop {
            let token = self.token_at(at);
            match token.kind {
                Kind::End => return at,
                Kind::CloseBrace if braces == 0 => return at,
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces -= 1,
                // The two `;` in the header of a `for` do not end it.
                Kind::Name if braces == 0 && token.is_word(Word::For) => header = 2,
                _ => {}
            }
            at += 1;
            if braces > 0 || !matches!(token.kind, Kind::Semicolon | Kind::CloseBrace) {
                continue;
            }
            let next = self.token_at(at);
            if token.is(Kind::Semicolon) && header > 0 && !next.has(Token::STARTS_LINE) {
                header -= 1;
            } else if at > self.at && self.may_start_item(next) && !self.is_inside_group(at) {
                return at;
            }
        }
    }

    fn may_start_item(&self, token: &Token) -> bool {
        match token.kind {
            Kind::Name => !matches!(token.word, Word::Else | Word::Catch),
            Kind::OpenBracket => true,
            Kind::OpenBrace | Kind::PlusPlus | Kind::MinusMinus => self.knows_names,
            _ => false,
        }
    }

    /// Whether a bracket that was opened earlier closes before a brace or the second `;`.
    fn is_inside_group(&self, mut at: usize) -> bool {
        let (mut groups, mut semicolons) = (0, 0);
        loop {
            match self.token_at(at).kind {
                Kind::Semicolon if semicolons == 0 => semicolons += 1,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => return false,
                Kind::OpenParen | Kind::OpenBracket => groups += 1,
                Kind::CloseParen | Kind::CloseBracket if groups == 0 => return true,
                Kind::CloseParen | Kind::CloseBracket => groups -= 1,
                _ => {}
            }
            at += 1;
        }
    }
}
