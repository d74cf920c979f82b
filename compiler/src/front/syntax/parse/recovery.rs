//! Finding the place to go on from after a mistake.

use super::Parser;
use crate::base::limits;
use crate::base::session::Damage;
use crate::base::source::Span;
use crate::front::syntax::token::{Kind, Token, Word};

impl Parser<'_> {
    pub(super) fn damage(&mut self) -> &mut Damage {
        &mut self.session().damage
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
