//! Just enough of Slang's syntax to find the bodies of functions in a text, and the words in them.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name or a number.
    Word,
    Mark(u8),
    /// A whole directive, with its continued lines.
    Directive,
}

pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The words of a directive, in order.
pub fn words(directive: &str) -> impl Iterator<Item = &str> {
    let parts = directive.split(|letter: char| letter.is_ascii() && !is_in_word(letter as u8));
    parts.filter(|word| !word.is_empty())
}

/// The tokens of a text, without its comments and strings.
pub fn tokens(text: &str) -> Vec<Token> {
    let (bytes, mut tokens, mut start) = (text.as_bytes(), Vec::new(), 0);
    while start < bytes.len() {
        let rest = &bytes[start..];
        let (kind, len) = match *rest {
            [b'/', b'/', ..] => (None, len_through(rest, b'\n')),
            [b'/', b'*', ..] => {
                (None, text[start + 2..].find("*/").map_or(rest.len(), |at| at + 4))
            }
            [quote @ (b'"' | b'\''), ..] => (None, len_through(rest, quote)),
            [b'#', ..] => (Some(Kind::Directive), len_through(rest, b'\n')),
            [first, ..] if is_in_word(first) => {
                (Some(Kind::Word), rest.iter().take_while(|&&byte| is_in_word(byte)).count())
            }
            [first, ..] if !first.is_ascii_whitespace() => (Some(Kind::Mark(first)), 1),
            _ => (None, 1),
        };
        if let Some(kind) = kind {
            tokens.push(Token { kind, range: start..start + len });
        }
        start += len;
    }
    tokens
}

/// The length up to and with the next `end` or line end that no backslash escapes.
fn len_through(bytes: &[u8], end: u8) -> usize {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [] => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if byte == end || byte == b'\n' => return at + 1,
            _ => at += 1,
        }
    }
}

/// The first `{ … }` outside other brackets, unless the declaration ends before it.
pub fn next_braces(tokens: &[Token]) -> Option<Range<usize>> {
    let (mut depth, mut open) = (0, None);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Mark(b';' | b'}') if depth == 0 => return None,
            Kind::Mark(b'{') if depth == 0 => (open, depth) = (Some(at), 1),
            Kind::Mark(b'}') if depth == 1 && open.is_some() => return Some(open?..at + 1),
            // A body with a mistake may lack a closing parenthesis.
            Kind::Mark(b'(' | b')') if open.is_some() => {}
            Kind::Mark(b'{' | b'(') => depth += 1,
            Kind::Mark(b'}' | b')') => depth -= 1,
            _ => {}
        }
    }
    None
}
