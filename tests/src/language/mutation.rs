//! Breaks the valid cases one token at a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use inslang_compiler::{Optimization, Severity};

use super::case::Case;

/// Breaking a declaration can rightly break each of its uses, so only these two are held to one
/// error: any mistake of syntax, and a misspelled use of a name.
#[test]
fn one_mistake_gives_one_error() {
    super::for_each_case(|case| {
        let tokens = tokens(&case.text);
        // A macro can repeat a mistake.
        let has_macros = case.text.contains("#define");
        if has_macros || case.diagnostics.iter().any(|expected| expected.code.starts_with('E')) {
            return Ok(());
        }
        let samples = std::env::var("SAMPLES").map_or(12, |count| count.parse().unwrap());
        let failures = (0..samples).filter_map(|sample: u32| {
            let mut hasher = DefaultHasher::new();
            (case.path.file_name(), sample).hash(&mut hasher);
            let seed = hasher.finish() as usize;
            let token = tokens[(seed >> 16) % tokens.len()].clone();
            check(case, token, seed).err()
        });
        let failures: String = failures.collect();
        if failures.is_empty() { Ok(()) } else { Err(failures) }
    });
}

fn check(case: &Case, token: Range<usize>, seed: usize) -> super::Outcome {
    const STRAYS: [&str; 10] = ["(", ")", "{", "}", "[", ";", ",", "=", "1", "<"];
    let old = &case.text[token.clone()];
    let (new, is_misspelled) = match seed % 4 {
        0 => (String::new(), false),
        1 => (format!("{old} {old}"), false),
        2 if old.starts_with(char::is_alphabetic) => (format!("{old}_typo"), true),
        _ => (STRAYS[(seed >> 2) % STRAYS.len()].to_owned(), false),
    };
    let mut text = case.text.clone();
    text.replace_range(token.clone(), &format!(" {new} "));

    let mut errors = case.compile(&text, Optimization::Full).diagnostics;
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    let is_single = errors.iter().any(|error| {
        error.code == "E0100"
            || is_misspelled
                && matches!(error.code, "E0200" | "E0201")
                && error.message.contains(&format!("`{new}`"))
    });
    if errors.iter().any(|error| error.code == "E0001") || is_single && errors.len() > 1 {
        let line = text[..token.start].matches('\n').count() + 1;
        let errors: String = errors.iter().take(3).map(|error| format!("\n{error}")).collect();
        return Err(format!("\nwith `{new}` for `{old}` in line {line}:{errors}"));
    }
    Ok(())
}

/// The words and marks outside comments, strings and directives.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_skipped = rest.starts_with("//") || first == '#';
        let len = match first {
            _ if is_skipped => {
                rest.match_indices('\n').map(|it| it.0).find(|&end| !rest[..end].ends_with('\\'))
            }
            '"' | '\'' => rest[1..].find(first).map(|end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let end = at + len.unwrap_or(rest.len());
        if !is_skipped && !first.is_whitespace() {
            tokens.push(at..end);
        }
        at = end;
    }
    tokens
}
