//! Guesses from indentation which brace is missing or stray.
//!
//! Counting pairs the braces rightly before and after the mistake. Those around it are each paired
//! with the partner of a neighbour, which shows as a `}` that does not stand below its `{`.

use std::ops::Range;

use super::has_members;
use crate::base::limits;
use crate::base::source::Sources;
use crate::front::syntax::token::{Kind, Token, Word};

#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// Removes the token with this index.
    Remove(usize),
    /// Inserts a brace before the token with this index.
    Insert(Kind, usize),
}

pub(super) struct Guess {
    /// The index of the brace that has no partner.
    pub brace: usize,
    pub edit: Edit,
}

/// The tokens of a file, with their indentation and the pairs that counting gives.
pub(super) struct Layout<'t> {
    tokens: &'t [Token],
    /// For each token, the column at which its line starts.
    indents: Vec<u32>,
    /// For each `{`, the index of its `}`.
    closers: Vec<Option<usize>>,
}

impl<'t> Layout<'t> {
    pub fn new(sources: &Sources, tokens: &'t [Token]) -> Self {
        let (mut indents, mut indent) = (Vec::with_capacity(tokens.len()), 0);
        let (mut closers, mut open) = (vec![None; tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            if at == 0 || token.has(Token::STARTS_LINE) {
                indent = sources.indentation(token.span);
            }
            indents.push(indent);
            if token.is(Kind::OpenBrace) {
                open.push(at);
            } else if token.is(Kind::CloseBrace)
                && let Some(opener) = open.pop()
            {
                closers[opener] = Some(at);
            }
        }
        Self { tokens, indents, closers }
    }

    /// `unpaired` is a `}` that closes nothing, or the end of a text in which a `{` is open.
    pub fn guess(&self, unpaired: usize) -> Guess {
        if self.tokens[unpaired].is(Kind::CloseBrace) {
            return self.guess_at_close(unpaired);
        }
        let brace = self.unclosed_brace();
        let edit = if self.is_stray_open(brace) {
            Edit::Remove(brace)
        } else {
            Edit::Insert(Kind::CloseBrace, self.block_end(brace))
        };
        Guess { brace, edit }
    }

    /// The tokens from the last unindented declaration before a guess up to the first after it.
    pub fn top_level_around(&self, guess: &Guess) -> Range<usize> {
        let (Edit::Remove(edited) | Edit::Insert(_, edited)) = guess.edit;
        let (first, last) = (guess.brace.min(edited), guess.brace.max(edited.saturating_sub(1)));
        let starts_declaration = |&at: &usize| {
            self.starts_line(at)
                && self.indents[at] <= self.indents[0]
                && matches!(self.tokens[at].kind, Kind::Name | Kind::OpenBracket)
        };
        let before = (0..first).rev().find(starts_declaration);
        let after = (last + 1..self.tokens.len()).find(starts_declaration);
        before.map_or(0, |at| self.statement_start(at))..after.unwrap_or(self.tokens.len())
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.tokens[at].has(Token::STARTS_LINE)
    }

    /// Whether a line starts here whose indentation says how deep it is, as that of a label does not.
    fn starts_telling_line(&self, at: usize) -> bool {
        let is_label = self.tokens[at].is_word(Word::Case)
            || self.tokens.get(at + 1).is_some_and(|next| next.is(Kind::Colon));
        self.starts_line(at) && !is_label
    }

    fn statement_start(&self, at: usize) -> usize {
        let is_boundary = |token: &Token| {
            matches!(token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
        };
        let horizon = at.saturating_sub(limits::LOOKAHEAD);
        self.tokens[horizon..at]
            .iter()
            .rposition(is_boundary)
            .map_or(horizon, |last| horizon + last + 1)
    }

    /// Where the `}` of a `{` should stand. A header may go on in deeper lines.
    fn indent_of_open(&self, brace: usize) -> u32 {
        if self.starts_line(brace) {
            return self.indents[brace];
        }
        self.indents[brace].min(self.indents[self.statement_start(brace)])
    }

    /// Inside the innermost `{` that is left open, the first that took the `}` of an outer one.
    fn unclosed_brace(&self) -> usize {
        let is_open =
            |&at: &usize| self.tokens[at].is(Kind::OpenBrace) && self.closers[at].is_none();
        let unclosed = (0..self.tokens.len()).rfind(is_open).expect("a brace is open");
        let mut suspect = unclosed;
        for at in unclosed..self.tokens.len() {
            // What follows the suspect's `}` is paired rightly.
            if self.closers[suspect] == Some(at) {
                break;
            }
            if let Some(closer) = self.closers[at]
                && self.starts_line(closer)
                && self.indents[closer] < self.indent_of_open(at)
            {
                suspect = at;
            }
        }
        suspect
    }

    /// Whether a `{` stands where no block or list starts, and has nothing indented below it.
    fn is_stray_open(&self, brace: usize) -> bool {
        let (before, next) = (&self.tokens[..brace], brace + 1);
        let Some(previous) = before.last() else { return true };
        if previous.is(Kind::OpenBrace) && self.indents[brace] == self.indent_of_open(brace - 1)
            || self.tokens[next].is(Kind::OpenBrace) && self.indents[next] == self.indents[brace]
        {
            return !matches!(previous.kind, Kind::Equal | Kind::Comma);
        }
        if self.starts_line(next) && self.indents[next] > self.indent_of_open(brace) {
            return false;
        }
        let can_start_contents = self.starts_line(next)
            || matches!(self.tokens[next].kind, Kind::Name | Kind::OpenBracket | Kind::End);
        match previous.kind {
            Kind::Equal | Kind::FatArrow => false,
            Kind::CloseParen => !can_start_contents,
            _ if matches!(previous.word, Word::Else | Word::Do | Word::Get | Word::Set) => false,
            _ => {
                let header = &before[self.statement_start(brace)..];
                let is_header = header.iter().any(|token| {
                    has_members(token.word) || token.is_word(Word::Where) || token.is(Kind::Arrow)
                });
                !is_header
            }
        }
    }

    /// The first token after a `{` that is not indented as a part of its block.
    fn block_end(&self, brace: usize) -> usize {
        let (indent, end) = (self.indent_of_open(brace), self.tokens.len() - 1);
        let end = self.closers[brace].unwrap_or(end);
        let header = &self.tokens[self.statement_start(brace)..brace];
        if header.iter().any(|token| token.is_word(Word::Namespace))
            && self.indents[brace + 1] <= indent
        {
            return end;
        }
        let mut at = brace + 1;
        while at < end && !(self.starts_telling_line(at) && self.indents[at] <= indent) {
            at = self.closers[at].unwrap_or(at) + 1;
        }
        // In `{ 1, 2;` and in the `;` after a struct, the brace belongs before the `;`.
        let is_list = header.last().is_some_and(|token| token.is(Kind::Equal))
            || header.iter().any(|token| token.is_word(Word::Enum));
        if is_list && self.tokens[at - 1].is(Kind::Semicolon) { at - 1 } else { at }
    }

    /// Follows a `}` back to the line that it should close. If that line's `{` is taken, the `}`
    /// that took it is the next suspect.
    fn guess_at_close(&self, mut brace: usize) -> Guess {
        loop {
            let stray = Guess { brace, edit: Edit::Remove(brace) };
            let indent = self.indents[brace];
            let is_outer = |&at: &usize| self.starts_telling_line(at) && self.indents[at] <= indent;
            let line = if self.starts_line(brace) { (0..brace).rfind(is_outer) } else { None };
            let Some(line) = line.filter(|&line| self.indents[line] == indent) else {
                return stray;
            };
            let contents = self.header_end(line, brace);
            match (line..contents).rev().find_map(|at| self.closers[at]) {
                Some(taken) if taken < brace => brace = taken,
                Some(_) => return stray,
                None if matches!(
                    self.tokens[contents - 1].kind,
                    Kind::Semicolon | Kind::CloseBrace
                ) =>
                {
                    return stray;
                }
                None => return Guess { brace, edit: Edit::Insert(Kind::OpenBrace, contents) },
            }
        }
    }

    /// The start of the first line after a header such as `if (…)`, at most `limit`.
    fn header_end(&self, line: usize, limit: usize) -> usize {
        let mut groups = 0;
        for at in line..limit {
            let token = &self.tokens[at];
            let goes_on = groups > 0 || token.is(Kind::Colon) || token.is_word(Word::Where);
            if at > line && self.starts_line(at) && !goes_on {
                return at;
            }
            groups += i32::from(token.is(Kind::OpenParen)) - i32::from(token.is(Kind::CloseParen));
        }
        limit
    }
}
