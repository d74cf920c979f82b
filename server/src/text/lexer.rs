//! Splits Rust or Slang into words, literals and single characters.
//!
//! rustc's and the compiler's lexers refuse half-typed text, and this one accepts anything. It serves
//! only to find one's way around: what the text means is for the compiler to say.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rust,
    Slang,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number, a string or a character.
    Literal,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    pub starts_line: bool,
    /// Whether the token is part of a line of Slang that starts with `#`.
    pub is_in_directive: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// 1 for an opening bracket of any kind, and -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// Whether a new statement or declaration starts after the token.
    pub fn ends_statement(&self) -> bool {
        self.is_in_directive || matches!(self.text, ";" | "{" | "}")
    }
}

pub struct Lexed<'t> {
    pub tokens: Vec<Token<'t>>,
    pub comments: Vec<Range<usize>>,
}

pub fn lex(text: &str, language: Language) -> Lexed<'_> {
    lex_with_open_strings(text, language, &[])
}

/// A string that starts at one of these offsets ends with its line, also in Rust.
pub fn lex_with_open_strings<'t>(text: &'t str, language: Language, open: &[usize]) -> Lexed<'t> {
    let mut lexed = Lexed { tokens: Vec::new(), comments: Vec::new() };
    let (mut at, mut starts_line, mut is_in_directive) = (0, true, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_whitespace() || first == '\u{feff}' {
            starts_line |= matches!(first, '\n' | '\r');
            at += first.len_utf8();
        } else if let Some(len) = continuation_len(rest) {
            at += len;
        } else if let Some(len) = comment_len(rest, language) {
            lexed.comments.push(at..at + len);
            at += len;
        } else {
            let rules = if open.contains(&at) { Language::Slang } else { language };
            let (kind, len) = token(rest, first, rules);
            if starts_line {
                is_in_directive = language == Language::Slang && first == '#';
            }
            let text = &rest[..len];
            lexed.tokens.push(Token { kind, text, start: at, starts_line, is_in_directive });
            (at, starts_line) = (at + len, false);
        }
    }
    lexed
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The index of the bracket that opens what the last token closes, which may be a `>`.
pub fn opening(tokens: &[Token]) -> Option<usize> {
    let close = tokens.last()?.text;
    let open = match close {
        ")" => "(",
        "]" => "[",
        ">" => "<",
        _ => return None,
    };
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().rev().take_while(|(_, token)| token.text != ";") {
        depth += i32::from(token.text == close) - i32::from(token.text == open);
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

fn continuation_len(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'\\', b'\n', ..] => Some(2),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        _ => None,
    }
}

fn comment_len(rest: &str, language: Language) -> Option<usize> {
    let bytes = rest.as_bytes();
    match bytes {
        [b'/', b'/', ..] => return Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => {}
        _ => return None,
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < bytes.len() {
        match bytes[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if language == Language::Rust => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Some(at)
}

fn token(rest: &str, first: char, language: Language) -> (Kind, usize) {
    if first.is_ascii_digit() {
        let end = rest.find(|next| !is_in_word(next) && next != '.');
        return (Kind::Literal, end.unwrap_or(rest.len()));
    }
    if is_in_word(first) {
        let len = word_len(rest);
        if language == Language::Rust && matches!(&rest[..len], "r" | "br" | "cr") {
            let hashes = &rest[len..rest.len() - rest[len..].trim_start_matches('#').len()];
            let open = len + hashes.len();
            if let Some(contents) = rest[open..].strip_prefix('"') {
                let close = contents.find(&format!("\"{hashes}"));
                let end = close.map(|close| open + close + hashes.len() + 2);
                return (Kind::Literal, end.unwrap_or(rest.len()));
            }
            // A raw identifier.
            return (Kind::Word, open + word_len(&rest[open..]));
        }
        return (Kind::Word, len);
    }
    // Otherwise a `'` starts a lifetime.
    let is_character =
        rest.starts_with("'\\") || first == '\'' && rest.chars().nth(2) == Some('\'');
    if first == '"' || is_character {
        return (Kind::Literal, quoted_len(rest, language == Language::Rust && first == '"'));
    }
    (Kind::Punctuation, if rest.starts_with("::") { 2 } else { first.len_utf8() })
}

fn word_len(rest: &str) -> usize {
    rest.find(|next| !is_in_word(next)).unwrap_or(rest.len())
}

fn quoted_len(rest: &str, may_span_lines: bool) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' if !may_span_lines => return at,
            _ if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    rest.len()
}
