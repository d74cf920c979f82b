//! Tokens for the standard library, whose text `build.rs` has cut into numbered pieces.
//!
//! A shader loads more of the library's text than it has of its own, and that text repeats a few hundred
//! words. So each piece is lexed once, and its tokens are copied from then on.

use super::lexer;
use super::token::{Kind, Token};
use crate::base::Name;
use crate::base::session::Session;
use crate::base::source::Span;

/// Pieces with at most one space or line ending between them. No token lies in two pieces.
#[derive(Clone, Copy)]
pub(crate) struct CutText {
    pub text: &'static str,
    /// Three bytes for each piece: its number in little-endian order, and its length.
    pub pieces: &'static [u8],
}

/// The tokens of the pieces that have been seen.
#[derive(Default)]
pub(crate) struct LexedPieces {
    /// By the number of a piece: one more than the index of its first token, or zero.
    firsts: Vec<u32>,
    /// The tokens of each piece, and then an end. Their spans count from the start of the piece.
    tokens: Vec<Token>,
}

impl LexedPieces {
    /// Makes room for pieces with numbers below `count`.
    pub fn prepare(&mut self, count: usize) {
        if self.firsts.is_empty() {
            self.firsts = vec![0; count];
            self.tokens.reserve(1024);
        }
    }

    /// Gives what [`lexer::lex`] gives for the text, if its first byte has the offset `base`.
    pub(super) fn lex(&mut self, session: &mut Session, cut: CutText, base: u32) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(cut.pieces.len() / 2 + 1);
        let (bytes, mut rest, mut at) = (cut.text.as_bytes(), cut.pieces, 0);
        let mut flags = Token::STARTS_LINE;
        // The patterns and plain indices cost no calls at opt-level 0, where the macro runs.
        while let [low, high, len, ref after @ ..] = *rest {
            if let gap @ (b' ' | b'\n') = bytes[at] {
                flags |= Token::AFTER_SPACE | if gap == b'\n' { Token::STARTS_LINE } else { 0 };
                at += 1;
            }
            let first = &mut self.firsts.as_mut_slice()[low as usize | (high as usize) << 8];
            if *first == 0 {
                *first = self.tokens.len() as u32 + 1;
                lexer::lex_piece(session, &cut.text[at..at + len as usize], &mut self.tokens);
            }
            let (known, mut next, start) =
                (self.tokens.as_slice(), *first as usize - 1, base + at as u32);
            while !known[next].is(Kind::End) {
                let token = known[next];
                let span = Span { start: start + token.span.start, end: start + token.span.end };
                tokens.push(Token { flags: token.flags | flags, span, ..token });
                (flags, next) = (0, next + 1);
            }
            (rest, at) = (after, at + len as usize);
        }
        let end = base + at as u32;
        let last = Token::new(Kind::End, Name::EMPTY, Span { start: end, end });
        tokens.push(Token { flags: Token::STARTS_LINE, ..last });
        tokens
    }

    /// Whether the pieces give the tokens of the whole text.
    #[cfg(test)]
    pub fn agrees_with_lexer(&mut self, session: &mut Session, cut: CutText) -> bool {
        let parts = |token: Token| (token.kind, token.word, token.flags, token.text, token.span);
        let whole = lexer::lex(session, cut.text, 1).into_iter().map(parts);
        self.lex(session, cut, 1).into_iter().map(parts).eq(whole)
    }
}
