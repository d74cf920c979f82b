//! Follows a directive through the text of the `macro_rules!` body, or the call, that holds it.
//!
//! A token that was put in for `$x` has the position that it had in the call. So the tokens of
//! `#define A 1 $x` are just those of `#define A 1` with `$x` on the next line, and only the text
//! tells the two apart.

use proc_macro2::Spacing;

use super::directive::Extent;
use super::tokens::{Kind, Position, Token, tree_len};

/// The directive at the start of `tokens`, or `None` if the text leaves a doubt or cannot be read.
pub fn follow(tokens: &[Token]) -> Option<Extent> {
    let hash = tokens[0].place().filter(|place| tokens[0].is_as_typed(place))?;
    let text = std::fs::read_to_string(tokens[0].span.unwrap().local_file()?).ok()?;
    let file = File::new(hash.file, text.trim_start_matches('\u{feff}'));

    let mut rest = file.from(hash.start)?.strip_prefix('#')?;
    let mut extent = Extent { len: 1, has_parameters: false };
    loop {
        let next = skip_trivia(rest, &[' ', '\t']);
        if next.is_empty() || next.starts_with(['\r', '\n', ')', ']', '}']) {
            return Some(extent);
        }
        extent.has_parameters |= extent.len == 3 && rest.starts_with('(');
        let tokens = &tokens[extent.len..];
        let (taken, after) = match next.strip_prefix('$').map(str::trim_start) {
            Some(repetition) if repetition.starts_with('(') => {
                let after = skip_repetition(repetition)?;
                (file.trees_before(tokens, skip_trivia(after, &[' ', '\t', '\r', '\n']))?, after)
            }
            Some(variable) => {
                let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
                (variable_len(tokens)?, variable.trim_start_matches(is_in_name))
            }
            None => {
                let docs = tokens.iter().take_while(|token| token.kind == Kind::Doc).count();
                if !file.is_at(tokens.get(docs)?, next) {
                    return None;
                }
                let taken = docs + tree_len(&tokens[docs..]);
                (taken, file.from(tokens[taken - 1].place()?.end)?)
            }
        };
        extent.len += taken;
        rest = after;
    }
}

struct File<'a> {
    name: String,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> File<'a> {
    fn new(name: String, text: &'a str) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { name, text, line_starts: line_starts.collect() }
    }

    /// The text from a position to the end.
    fn from(&self, Position { line, column }: Position) -> Option<&'a str> {
        let mut rest = self.text[*self.line_starts.get(line.checked_sub(1)?)?..].chars();
        for _ in 1..column {
            rest.next()?;
        }
        Some(rest.as_str())
    }

    /// Whether the token stands at the start of `rest`, which reaches to the end of the text.
    fn is_at(&self, token: &Token, rest: &str) -> bool {
        let Some(place) = token.place().filter(|place| place.file == self.name) else {
            return false;
        };
        self.from(place.start).is_some_and(|found| found.len() == rest.len())
    }

    /// How many tokens come before the one at the start of `rest`.
    fn trees_before(&self, tokens: &[Token], rest: &str) -> Option<usize> {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if self.is_at(token, rest) {
                return Some(at);
            }
            if token.kind == Kind::Close {
                return None;
            }
            at += tree_len(&tokens[at..]);
        }
        // The module's own closing brace is not among the tokens.
        if rest.starts_with('}') { Some(at) } else { None }
    }
}

/// How many tokens stand for one `$x`: a tree, or the characters of one Rust operator.
fn variable_len(tokens: &[Token]) -> Option<usize> {
    if tokens.first()?.kind == Kind::Close {
        return None;
    }
    let continues = |[first, second]: &&[Token; 2]| match (first.place(), second.place()) {
        (Some(place), Some(next)) if first.kind == Kind::Punct(Spacing::Joint) => {
            matches!(second.kind, Kind::Punct(_)) && (place == next || place.touches(&next))
        }
        _ => false,
    };
    Some(tree_len(tokens) + tokens.array_windows().take_while(continues).count())
}

/// Skips `(…) separator *`. `None` if a bracket might hide in a literal or a comment.
fn skip_repetition(text: &str) -> Option<&str> {
    let mut depth = 0;
    let close = text.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    if ["\"", "'", "//", "/*"].iter().any(|mark| text[..close].contains(mark)) {
        return None;
    }
    let after = text[close + 1..].trim_start();
    // The separator may itself be one of the marks, as in `$(…)+*`.
    let mark = after.find(['*', '+', '?'])?;
    let rest = &after[mark + 1..];
    Some(if mark == 0 { rest.strip_prefix(['*', '+']).unwrap_or(rest) } else { rest })
}

/// Skips comments, and these kinds of space.
fn skip_trivia<'a>(mut text: &'a str, spaces: &[char]) -> &'a str {
    loop {
        text = text.trim_start_matches(spaces);
        if text.starts_with("//") {
            text = text.trim_start_matches(|letter| letter != '\n');
        } else if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/").map_or("", |(_, after)| after);
        } else {
            return text;
        }
    }
}
