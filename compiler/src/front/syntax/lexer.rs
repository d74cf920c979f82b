//! Text to tokens.

use super::token::{Kind, Token, Word};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;

/// The tokens of `text`, whose first byte has the offset `base`. The last one is [`Kind::End`].
pub(super) fn lex(session: &mut Session, text: &str, base: u32) -> Vec<Token> {
    let mut lexer = Lexer::new(session, text, base);
    if text.starts_with('\u{feff}') {
        lexer.at = 3;
    }
    let mut tokens = Vec::with_capacity(text.len().min(1 << 20) / 3 + 8);
    let mut flags = Token::STARTS_LINE;
    // The preprocessor reports a list that is cut short here.
    let mut room = limits::TOKENS + 1;
    loop {
        flags |= lexer.skip_trivia();
        if lexer.at >= lexer.bytes.len() || room == 0 {
            let end = Token::new(Kind::End, Name::EMPTY, lexer.span_from(lexer.at));
            tokens.push(Token { flags: flags | Token::STARTS_LINE, ..end });
            return tokens;
        }
        tokens.push(lexer.token(flags));
        flags = 0;
        room -= 1;
    }
}

/// Appends the tokens of a text that has no space or comment, and a [`Kind::End`].
pub(super) fn lex_piece(session: &mut Session, text: &str, tokens: &mut Vec<Token>) {
    let mut lexer = Lexer::new(session, text, 0);
    while lexer.at < lexer.bytes.len() {
        tokens.push(lexer.token(0));
    }
    tokens.push(Token::new(Kind::End, Name::EMPTY, Span::NONE));
}

/// What decoding has left for bytes that are not UTF-8.
const DAMAGED: char = char::REPLACEMENT_CHARACTER;

struct Lexer<'a> {
    session: &'a mut Session,
    text: &'a str,
    bytes: &'a [u8],
    base: u32,
    at: usize,
}

#[inline(always)]
fn is_word_byte(byte: u8) -> bool {
    // A table, since nearly every byte of the source is asked.
    static WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    WORD_BYTES[byte as usize]
}

impl<'a> Lexer<'a> {
    fn new(session: &'a mut Session, text: &'a str, base: u32) -> Self {
        if session.words.is_empty() {
            session.words = Word::table(&mut session.names);
        }
        Self { session, text, bytes: text.as_bytes(), base, at: 0 }
    }

    /// Zero past the end.
    #[inline(always)]
    fn byte(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.bytes.len() { self.bytes[self.at + ahead] } else { 0 }
    }

    #[inline(always)]
    fn span_from(&self, start: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + self.at as u32 }
    }

    /// The length of the backslash and line ending that stand here, or zero.
    fn splice(&self) -> usize {
        match (self.byte(0), self.byte(1), self.byte(2)) {
            (b'\\', b'\r', b'\n') => 3,
            (b'\\', b'\r' | b'\n', _) => 2,
            _ => 0,
        }
    }

    /// Returns the flags of the next token.
    fn skip_trivia(&mut self) -> u8 {
        let (mut flags, mut doc) = (0, Span::NONE);
        loop {
            match self.byte(0) {
                b' ' | b'\t' | 0x0b | 0x0c => {
                    let (bytes, mut at) = (self.bytes, self.at + 1);
                    while at < bytes.len() && bytes[at] == b' ' {
                        at += 1;
                    }
                    self.at = at;
                }
                b'\n' | b'\r' => {
                    flags |= Token::STARTS_LINE;
                    self.at += 1;
                }
                b'/' if matches!(self.byte(1), b'/' | b'*') => {
                    let start = self.at;
                    if self.skip_comment() {
                        let comment = self.span_from(start);
                        doc = if flags & Token::AFTER_DOC == 0 { comment } else { doc.to(comment) };
                        flags |= Token::AFTER_DOC;
                    }
                }
                b'\\' if self.splice() > 0 => {
                    self.at += self.splice();
                    continue;
                }
                _ => break,
            }
            flags |= Token::AFTER_SPACE;
        }
        if flags & Token::AFTER_DOC != 0 {
            self.session.doc_comments.insert(self.base + self.at as u32, doc);
        }
        flags
    }

    /// Returns whether it is a doc comment.
    fn skip_comment(&mut self) -> bool {
        let (bytes, start) = (self.bytes, self.at);
        let opener = self.byte(1);
        let is_doc = self.byte(2) == opener && self.byte(3) != opener && self.byte(3) != b'/';
        let mut at = start + 2;
        if opener == b'/' {
            while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
                if bytes[at] == b'\\' {
                    self.at = at;
                    at += self.splice().saturating_sub(1);
                    self.check_continuation();
                }
                at += 1;
            }
            self.at = at;
            return is_doc;
        }
        while at + 1 < bytes.len() && (bytes[at] != b'*' || bytes[at + 1] != b'/') {
            at += 1;
        }
        self.at = at + 2;
        if self.at > bytes.len() {
            self.at = start + 2;
            let span = self.span_from(start);
            self.session.report(Code::Syntax, span, "this comment has no closing `*/`");
            self.session.lose_context();
            self.at = bytes.len();
            return false;
        }
        is_doc
    }

    /// In Shift JIS and its kin, the second byte of a character can be that of a backslash, which
    /// would make the next line of code a part of the comment.
    fn check_continuation(&mut self) {
        if self.splice() > 0 && self.text[..self.at].ends_with(DAMAGED) {
            let span = self.span_from(self.at - DAMAGED.len_utf8());
            let message = "this character is not valid UTF-8, and seems to continue the comment";
            self.session.report(Code::Encoding, span, message).note("save the file as UTF-8");
        }
    }

    fn token(&mut self, mut flags: u8) -> Token {
        let start = self.at;
        let kind = match self.bytes[start] {
            b'R' if self.byte(1) == b'"' => self.raw_string(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => self.name(),
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(1).is_ascii_digit() => self.number(),
            b'"' => self.quoted(b'"', Kind::String),
            b'\'' => self.quoted(b'\'', Kind::Character),
            _ => self.punctuation(),
        };
        let kind = match kind {
            Kind::String | Kind::Character if self.text[start..self.at].contains(DAMAGED) => {
                Kind::Invalid
            }
            other => other,
        };
        let (mut text, mut word) = (Name::EMPTY, Word::Other);
        match kind {
            Kind::Name => {
                text = self.intern_spliced(start);
                let words = self.session.words.as_slice();
                if (text.0 as usize) < words.len() {
                    word = Word::numbered(words[text.0 as usize]);
                }
            }
            Kind::Number | Kind::String | Kind::Character | Kind::Invalid => {
                text = self.session.names.intern(&self.text[start..self.at]);
            }
            Kind::Greater if matches!(self.byte(0), b'>' | b'=') => flags |= Token::JOINT,
            _ => {}
        }
        Token { kind, word, flags, text, span: self.span_from(start) }
    }

    /// Interns the name that ends here, with the pieces of it on continued lines.
    fn intern_spliced(&mut self, start: usize) -> Name {
        if self.byte(0) != b'\\' {
            return self.session.names.intern(&self.text[start..self.at]);
        }
        let mut whole = self.text[start..self.at].to_owned();
        while self.splice() > 0 && is_word_byte(self.byte(self.splice())) {
            self.at += self.splice();
            let piece = self.at;
            self.skip_word();
            whole += &self.text[piece..self.at];
        }
        self.session.names.intern(&whole)
    }

    #[inline(always)]
    fn skip_word(&mut self) {
        let (bytes, mut at) = (self.bytes, self.at);
        while at < bytes.len() && is_word_byte(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }

    fn name(&mut self) -> Kind {
        let start = self.at;
        self.skip_word();
        while self.byte(0) >= 0x80 {
            let letter = self.text[self.at..].chars().next().unwrap_or_default();
            if !letter.is_alphanumeric() {
                if self.at > start {
                    break;
                }
                self.at += letter.len_utf8();
                return Kind::Invalid;
            }
            self.at += letter.len_utf8();
            self.skip_word();
        }
        Kind::Name
    }

    fn number(&mut self) -> Kind {
        let is_hex = self.byte(0) == b'0' && self.byte(1) | 0x20 == b'x';
        let exponent = if is_hex { b'p' } else { b'e' };
        let skip_digits = |lexer: &mut Self| {
            while lexer.byte(0).is_ascii_digit() || is_hex && lexer.byte(0).is_ascii_hexdigit() {
                lexer.at += 1;
            }
        };
        self.at += 2 * is_hex as usize;
        skip_digits(self);
        // In `1.xxx` and `1.rrr` the dot starts a swizzle.
        if self.byte(0) == b'.' && !matches!(self.byte(1), b'x' | b'r') {
            self.at += 1;
            skip_digits(self);
        }
        if self.byte(0) | 0x20 == exponent && matches!(self.byte(1), b'+' | b'-') {
            self.at += 2;
        } else if self.byte(0) == b'#' && self.bytes[self.at..].starts_with(b"#INF") {
            self.at += 1;
        }
        self.skip_word();
        Kind::Number
    }

    fn quoted(&mut self, quote: u8, kind: Kind) -> Kind {
        self.at += 1;
        while self.at < self.bytes.len() {
            match self.byte(0) {
                b'\n' | b'\r' => break,
                b'\\' if self.at + 1 < self.bytes.len() => self.at += self.splice().max(2),
                byte => {
                    self.at += 1;
                    if byte == quote {
                        return kind;
                    }
                }
            }
        }
        Kind::Invalid
    }

    /// `R"delimiter(text)delimiter"`
    fn raw_string(&mut self) -> Kind {
        let rest = &self.text[self.at + 2..];
        let Some(open) = rest.bytes().take(17).position(|byte| byte == b'(') else {
            return self.name();
        };
        let close = format!("){}\"", &rest[..open]);
        let end = rest.find(&close);
        self.at += 2 + end.map_or(rest.len(), |end| end + close.len());
        if end.is_some() { Kind::String } else { Kind::Invalid }
    }

    fn punctuation(&mut self) -> Kind {
        use Kind::*;
        let (kind, len) = match (self.byte(0), self.byte(1)) {
            (b'(', _) => (OpenParen, 1),
            (b')', _) => (CloseParen, 1),
            (b'[', _) => (OpenBracket, 1),
            (b']', _) => (CloseBracket, 1),
            (b'{', _) => (OpenBrace, 1),
            (b'}', _) => (CloseBrace, 1),
            (b',', _) => (Comma, 1),
            (b';', _) => (Semicolon, 1),
            (b'?', _) => (Question, 1),
            (b'~', _) => (Tilde, 1),
            (b'$', _) => (Dollar, 1),
            (b'>', _) => (Greater, 1),
            (b':', b':') => (Scope, 2),
            (b':', _) => (Colon, 1),
            (b'.', b'.') if self.byte(2) == b'.' => (Ellipsis, 3),
            (b'.', _) => (Dot, 1),
            (b'#', b'#') => (HashHash, 2),
            (b'#', _) => (Hash, 1),
            (b'+', b'+') => (PlusPlus, 2),
            (b'+', b'=') => (PlusEqual, 2),
            (b'+', _) => (Plus, 1),
            (b'-', b'-') => (MinusMinus, 2),
            (b'-', b'=') => (MinusEqual, 2),
            (b'-', b'>') => (Arrow, 2),
            (b'-', _) => (Minus, 1),
            (b'*', b'=') => (StarEqual, 2),
            (b'*', _) => (Star, 1),
            (b'/', b'=') => (SlashEqual, 2),
            (b'/', _) => (Slash, 1),
            (b'%', b'=') => (PercentEqual, 2),
            (b'%', _) => (Percent, 1),
            (b'&', b'&') => (AmpAmp, 2),
            (b'&', b'=') => (AmpEqual, 2),
            (b'&', _) => (Amp, 1),
            (b'|', b'|') => (BarBar, 2),
            (b'|', b'=') => (BarEqual, 2),
            (b'|', _) => (Bar, 1),
            (b'^', b'=') => (CaretEqual, 2),
            (b'^', _) => (Caret, 1),
            (b'!', b'=') => (BangEqual, 2),
            (b'!', _) => (Bang, 1),
            (b'=', b'=') => (EqualEqual, 2),
            (b'=', b'>') => (FatArrow, 2),
            (b'=', _) => (Equal, 1),
            (b'<', b'<') if self.byte(2) == b'=' => (ShiftLeftEqual, 3),
            (b'<', b'<') => (ShiftLeft, 2),
            (b'<', b'=') => (LessEqual, 2),
            (b'<', _) => (Less, 1),
            _ => (Invalid, 1),
        };
        self.at += len;
        kind
    }
}

/// Why the text of a [`Kind::Invalid`] token is none.
pub(super) fn invalid_token_message(text: &str) -> String {
    match text.chars().next().unwrap_or_default() {
        _ if text.contains(DAMAGED) => {
            "a character here is not valid UTF-8; save the file as UTF-8".to_owned()
        }
        '\0' => "unexpected character U+0000; if the file is UTF-16, save it as UTF-8".to_owned(),
        '"' | 'R' => "this string has no closing `\"`".to_owned(),
        '\'' => "this character literal has no closing `'`".to_owned(),
        shown @ '!'..='~' => format!("unexpected character `{shown}`"),
        other => format!("unexpected character U+{:04X}", other as u32),
    }
}
