//! Finding the place to go on from after a mistake.

use super::{Failed, Parsed, Parser};
use crate::base::limits;
use crate::base::session::Damage;
use crate::base::source::Span;
use crate::front::syntax::ast::{Stmt, StmtKind};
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

    /// Skips the rest of an attribute that began at token `start`, if its line ends it.
    pub(super) fn recover_attribute(&mut self, start: usize) -> Parsed<()> {
        let ends_line = |at: usize| {
            let next = self.token_at(at + 1);
            next.has(Token::STARTS_LINE) || matches!(next.kind, Kind::OpenBrace | Kind::End)
        };
        let mut at = self.at;
        while at - self.at < limits::LOOKAHEAD && self.quiet_until != usize::MAX {
            let next = self.token_at(at + 1);
            if self.token_at(at).is(Kind::CloseBracket)
                && matches!(next.kind, Kind::Name | Kind::OpenBracket)
            {
                self.skip_damaged(start, at + 1);
                return Ok(());
            }
            if ends_line(at) || matches!(self.token_at(at).kind, Kind::OpenBrace | Kind::CloseBrace)
            {
                break;
            }
            at += 1;
        }
        Err(Failed)
    }

    /// Whether parameters and their `)` stand at `at`, outside any body, without a `(`.
    pub(super) fn lacks_open_paren(&self, at: usize) -> bool {
        let first = self.token_at(at);
        matches!(first.kind, Kind::Name | Kind::CloseParen)
            && !self.knows_names
            && !first.has(Token::STARTS_LINE)
            && self.is_inside_group(at)
    }

    /// Skips to the body of a function whose parameters have a mistake from token `start` on.
    pub(super) fn recover_params(&mut self, start: usize) -> Parsed<()> {
        let mut rest = self.tokens[self.at..].iter().take(limits::LOOKAHEAD);
        let ends = |token: &Token| {
            matches!(token.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::End)
        };
        let body = self.at + rest.position(ends).ok_or(Failed)?;
        // A `{` after `=` starts a default value.
        let is_body =
            self.tokens[body].is(Kind::OpenBrace) && !self.tokens[body - 1].is(Kind::Equal);
        if !is_body || self.knows_names || self.quiet_until == usize::MAX {
            return Err(Failed);
        }
        // The body may use a parameter whose name is lost.
        self.move_to(body);
        self.skip_braces();
        self.distrust_item();
        self.skip_damaged(start, body);
        self.quiet_until = self.quiet_until.min(body + 1);
        Ok(())
    }

    /// Moves to token `end`, and notes that the text from `start` on may have declared its names.
    fn skip_damaged(&mut self, start: usize, end: usize) {
        for token in self.tokens[start..end].iter().filter(|token| token.is(Kind::Name)) {
            self.damage().names.insert(token.text);
        }
        self.move_to(end);
        self.in_generic_args = false;
        self.distrust_item();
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
    pub(super) fn doubtful_start(&self, mut start: usize) -> usize {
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
    pub(super) fn is_inside_group(&self, mut at: usize) -> bool {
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
