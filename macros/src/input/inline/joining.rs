//! Which neighbouring Rust tokens are one Slang token.

use proc_macro2::Spacing;

use super::tokens::{Kind, Token};

/// The characters that Slang reads as one operator, or as a part of one, when they touch.
const PAIRS: [&str; 22] = [
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==", "!=", "<=", ">=", "<<", ">>",
    "&&", "||", "->", "=>", "::", "..",
];

/// Whether two characters belong to one operator.
///
/// rustc's own mark, [`Spacing`], does not tell. Rust has no `++` or `--`, so the body of a
/// `macro_rules!` loses their mark, and a `$t:tt` keeps the mark that it had in the call.
pub fn is_one_operator(first: &Token, second: &Token, is_on_long_line: bool) -> syn::Result<bool> {
    let (Kind::Punct(spacing), Kind::Punct(_)) = (first.kind, second.kind) else {
        return Ok(false);
    };
    let pair = format!("{}{}", first.text, second.text);
    if !PAIRS.contains(&&*pair) {
        return Ok(false);
    }
    let (is_joint, is_step) = (spacing == Spacing::Joint, pair == "++" || pair == "--");
    if is_joint && !is_step && is_on_long_line {
        return Ok(true);
    }
    let (Some(place), Some(next)) = (first.place(), second.place()) else {
        return Ok(first.gap(second).map_or(is_joint, |gap| gap == 0));
    };
    let as_typed = [first.is_as_typed(&place), second.is_as_typed(&next)];
    if as_typed == [true; 2] {
        return Ok(place.touches(&next));
    }
    if !is_step {
        return Ok(is_joint);
    }

    let is_variable = |token: &Token| Some(token.span.source_text()?.starts_with('$'));
    // A procedural macro has read both from one text.
    if is_joint && place == next && is_variable(first) == Some(false) {
        return Ok(true);
    }
    let is_beside_variable = match as_typed {
        [true, _] => is_variable(second) == Some(true),
        [_, true] => is_variable(first) == Some(true),
        _ => false,
    };
    if is_beside_variable && place.precedes_on_line(&next) {
        return Ok(false);
    }
    let sign = &first.text;
    let message = format!(
        "after passing through another macro, this could be `{pair}` or `{sign} {sign}`; \
         write `x {sign}= 1` for the first, or `{sign}({sign}x)` for the second"
    );
    Err(syn::Error::new(first.span, message))
}

/// How many tokens rustc has cut the number at the start into: `.5`, `1.f`, `1.e-3` or `1#INF`.
pub fn number_len(tokens: &[Token]) -> usize {
    // Every token comes here, and at opt-level 0 this pattern makes no call.
    if !matches!(tokens[0].text.as_bytes(), [b'.' | b'0'..=b'9', ..]) {
        return 1;
    }
    let len = number_shape(tokens).unwrap_or(1);
    let has_gap = |[first, second]: &[Token; 2]| match (first.place(), second.place()) {
        (Some(place), Some(next)) => place.precedes_on_line(&next) && !place.touches(&next),
        _ => false,
    };
    // A space cannot make `.5` or `1.f` mean anything else, and those are too common to ask about.
    if len > 3 && tokens[..len].array_windows().any(has_gap) { 1 } else { len }
}

fn number_shape(tokens: &[Token]) -> Option<usize> {
    let text = |at: usize| tokens.get(at).map_or("", |token| &token.text);
    let is_number = |at: usize| text(at).starts_with(|first: char| first.is_ascii_digit());
    if text(0) == "." && is_number(1) {
        return Some(2);
    }
    if !is_number(0) {
        return None;
    }
    let is_hex = text(0).starts_with("0x");
    let is_digit = |digit: char| digit.is_digit(if is_hex { 16 } else { 10 });
    let exponent = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
    let is_whole = text(0).trim_start_matches("0x").chars().all(is_digit);

    let mut len = 1;
    if is_whole && text(1) == "." {
        let word = text(2);
        let suffix = match word.trim_start_matches(is_digit).strip_prefix(exponent) {
            Some(power) => power.trim_start_matches(|digit: char| digit.is_ascii_digit()),
            None => word,
        };
        let is_suffix = matches!(&*suffix.to_lowercase(), "" | "f" | "h" | "l" | "hf" | "lf");
        if word == "." && text(3) != "." {
            // In `1..xxx` the first dot ends the number.
            return Some(2);
        } else if is_suffix && tokens.get(2).is_some_and(|token| token.kind == Kind::Word) {
            len = 3;
        }
    }
    match (text(len), text(len + 1)) {
        ("+" | "-", _) if text(len - 1).ends_with(exponent) && is_number(len + 1) => Some(len + 2),
        ("#", word) if word.starts_with("INF") => Some(len + 2),
        _ => Some(len),
    }
}
