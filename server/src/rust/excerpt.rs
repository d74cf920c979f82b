//! The body of an inline module as Slang text, with a map back to the Rust file.
//!
//! Most of the body is copied. What differs is `use`, where a directive ends, and that comments nest.

use std::ops::Range;

use super::header::Header;
use super::source::Source;
use crate::text::lexer::Token;

pub struct Excerpt {
    pub text: String,
    /// The text between the braces, in the Rust file.
    pub body: Range<usize>,
    /// They cover the text, in ascending order of both ranges.
    pieces: Vec<Piece>,
}

struct Piece {
    excerpt: Range<usize>,
    original: Range<usize>,
    is_copy: bool,
}

struct Replacement {
    original: Range<usize>,
    text: String,
}

impl Excerpt {
    pub fn to_original(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.piece(|piece| piece.excerpt.start <= range.start);
        let start = first.original_offset(range.start, first.original.start);
        if range.is_empty() {
            return start..start;
        }
        let last = self.piece(|piece| piece.excerpt.start < range.end);
        start..last.original_offset(range.end, last.original.end)
    }

    /// `None` outside the body.
    pub fn to_excerpt(&self, offset: usize) -> Option<usize> {
        if offset < self.body.start || offset > self.body.end {
            return None;
        }
        let piece = self.piece(|piece| piece.original.start <= offset);
        Some(piece.excerpt.start + if piece.is_copy { offset - piece.original.start } else { 0 })
    }

    fn piece(&self, starts_before: impl Fn(&Piece) -> bool) -> &Piece {
        &self.pieces[self.pieces.partition_point(starts_before).max(1) - 1]
    }

    fn push(&mut self, text: &str, original: Range<usize>, is_copy: bool) {
        let excerpt = self.text.len()..self.text.len() + text.len();
        self.text += text;
        self.pieces.push(Piece { excerpt, original, is_copy });
    }
}

impl Piece {
    fn original_offset(&self, offset: usize, if_replaced: usize) -> usize {
        if self.is_copy { self.original.start + (offset - self.excerpt.start) } else { if_replaced }
    }
}

/// `tokens` are those of the body. Its `use` items are added to the header.
pub(super) fn of_body(
    source: &Source,
    body: Range<usize>,
    tokens: &[Token],
    header: &mut Header,
) -> Excerpt {
    let mut replacements = Vec::new();
    let (mut at, mut depth) = (0, 0);
    while let rest @ [token, ..] = &tokens[at..] {
        at += if token.text == "#" && rest.get(1).is_some_and(Token::is_word) {
            replace_line_ends(rest, &mut replacements)
        } else if token.text == "use" && depth == 0 && starts_item(&tokens[..at]) {
            let visibility = tokens[..at].last().filter(|last| last.is_word());
            replace_use(visibility, rest, header, &mut replacements)
        } else {
            depth += token.nesting();
            1
        };
    }
    for comment in source.lexed.comments.iter().filter(|comment| body.contains(&comment.start)) {
        if source.text[comment.clone()].strip_prefix("/*").is_some_and(|rest| rest.contains("/*")) {
            replacements.push(Replacement { original: comment.clone(), text: " ".into() });
        }
    }
    replacements.sort_by_key(|replacement| replacement.original.start);

    let mut excerpt = Excerpt { text: String::new(), body: body.clone(), pieces: Vec::new() };
    let mut copied = body.start;
    for Replacement { original, text } in replacements {
        // A comment may lie in text that is already replaced.
        if original.start >= copied {
            excerpt.push(&source.text[copied..original.start], copied..original.start, true);
            copied = original.end;
            excerpt.push(&text, original, false);
        }
    }
    excerpt.push(&source.text[copied..body.end], copied..body.end, true);
    excerpt
}

/// Elsewhere `use` is a name like any other in Slang.
fn starts_item(before: &[Token]) -> bool {
    before.last().is_none_or(|last| matches!(last.text, ";" | "}" | "]" | "pub" | "public"))
}

/// Puts the directive at the start of `tokens` on one line of its own, and tells how many tokens it
/// has. A bracket that is open continues it.
fn replace_line_ends(tokens: &[Token], replacements: &mut Vec<Replacement>) -> usize {
    let line_end = |at: usize| Replacement { original: at..at, text: "\n".into() };
    replacements.push(line_end(tokens[0].start));
    let mut depth = 0;
    for (len, [last, next]) in (1..).zip(tokens.array_windows()) {
        if depth == 0 && (next.starts_line || next.nesting() < 0) {
            replacements.push(line_end(next.start));
            return len;
        }
        if next.starts_line {
            replacements.push(Replacement { original: last.end()..next.start, text: " ".into() });
        }
        depth += next.nesting();
    }
    tokens.len()
}

/// Turns the `use` at the start of `tokens` into imports, and tells how many tokens it has.
fn replace_use(
    visibility: Option<&Token>,
    tokens: &[Token],
    header: &mut Header,
    replacements: &mut Vec<Replacement>,
) -> usize {
    let mut depth = 0;
    let tree_len = tokens[1..].iter().position(|token| {
        let is_unfinished = depth == 0 && token.starts_line;
        depth += token.nesting();
        token.text == ";" || is_unfinished
    });
    let mut len = tree_len.map_or(tokens.len(), |len| len + 1);
    let known = header.imports.len();
    header.read_use(&tokens[1..len]);
    len += usize::from(tokens.get(len).is_some_and(|token| token.text == ";"));

    let keyword = if visibility.is_some() { "__exported import" } else { "import" };
    let (mut start, mut pending) = (visibility.unwrap_or(&tokens[0]).start, "");
    for import in &header.imports[known..] {
        let Range { start: name_start, end: name_end } = import.range;
        let (original, text) = (start..name_start.max(start), format!("{pending} {keyword} "));
        replacements.push(Replacement { original, text });
        let (original, text) = (name_start.max(start)..name_end, format!("{:?}", import.name));
        replacements.push(Replacement { original, text });
        (start, pending) = (name_end, ";");
    }
    replacements.push(Replacement { original: start..tokens[len - 1].end(), text: pending.into() });
    len
}
