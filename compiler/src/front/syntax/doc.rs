//! The text of doc comments.

/// Which declaration a doc comment is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    /// `///` and `/** */`
    Next,
    /// `///<` and `/**< */`
    Previous,
}

/// Appends the lines of the doc comments in `trivia`, which holds only comments and space.
pub(super) fn collect<'a>(mut trivia: &'a str, subject: Subject, lines: &mut Vec<&'a str>) {
    while let Some(start) = trivia.find('/') {
        let rest = &trivia[start..];
        let (body, is_block) = match rest.strip_prefix("/*") {
            Some(rest) => (rest.split("*/").next().unwrap_or(rest), true),
            None => (rest.get(2..).unwrap_or("").split(['\r', '\n']).next().unwrap_or(""), false),
        };
        trivia = rest.get(body.len() + if is_block { 4 } else { 2 }..).unwrap_or("");

        let mark = if is_block { '*' } else { '/' };
        let Some(body) = body.strip_prefix(mark).filter(|text| !text.starts_with(mark)) else {
            continue;
        };
        let body = match (body.strip_prefix('<'), subject) {
            (Some(body), Subject::Previous) => body,
            (None, Subject::Next) => body,
            _ => continue,
        };
        for line in body.split('\n') {
            let line = if is_block {
                line.trim_start().strip_prefix('*').unwrap_or(line.trim_start())
            } else {
                line
            };
            lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end());
        }
    }
}
