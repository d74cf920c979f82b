//! Breaks the valid cases one token at a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use inslang_compiler::{Optimization, Severity};
use inslang_tests::case::Case;
use inslang_tests::{case_files, cases_folder};

/// No mistake may break the compiler. Changing a declaration can rightly break each of its uses, so
/// only two kinds are held to one error: any mistake of syntax, and a misspelled use of a name. A
/// few read as several mistakes, such as a `;` that cuts a valid declaration out of a longer one.
#[test]
fn one_mistake_gives_one_error() {
    let samples: u32 = std::env::var("SAMPLES").map_or(20, |count| count.parse().unwrap());
    let (mut tried, mut cascades) = (0usize, Vec::new());
    for path in case_files(&cases_folder(), "slang") {
        let case = Case::read(&path).unwrap();
        // A denied warning is an error too.
        let own = case.compile(&case.text, Optimization::Full).diagnostics;
        if own.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            continue;
        }
        let tokens = tokens(&case.text);
        for sample in 0..samples {
            let mut hasher = DefaultHasher::new();
            (case.path.file_name(), sample).hash(&mut hasher);
            let seed = hasher.finish() as usize;
            let token = tokens[(seed >> 16) % tokens.len()].clone();
            cascades.extend(cascade(&case, token, seed).unwrap_or_else(|why| panic!("{why}")));
            tried += 1;
        }
    }
    println!(
        "{}\n\n{} of {tried} mistakes give several errors",
        cascades.join("\n\n"),
        cascades.len()
    );
    assert!(cascades.len() <= tried.div_ceil(100), "that is more than 1 in 100");
}

/// Breaks one token, and describes the errors if there are too many.
fn cascade(case: &Case, token: Range<usize>, seed: usize) -> Result<Option<String>, String> {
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
    let line = text[..token.start].matches('\n').count() + 1;
    let shown: String = errors.iter().take(3).map(|error| format!("\n{error}")).collect();
    let description = format!("with `{new}` for `{old}` at {}:{line}:{shown}", case.path.display());
    if errors.iter().any(|error| error.code == "E0001") {
        return Err(description);
    }
    Ok(if is_single && errors.len() > 1 { Some(description) } else { None })
}

/// The words and marks outside comments, strings and directives.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_skipped = rest.starts_with("//") || first == '#';
        let len = match first {
            _ if is_skipped => rest
                .match_indices('\n')
                .map(|(end, _)| end)
                .find(|&end| !rest[..end].ends_with('\\')),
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
