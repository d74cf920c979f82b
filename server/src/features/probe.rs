//! Asks the compiler what can stand in the place of a word, in text that may be half-typed.

use std::ops::Range;

use inslang_compiler::analysis::{CURSOR, Completion};

use crate::text::lexer::{Token, opening};
use crate::workspace::Site;

/// `tokens` are those of the site's text. `lead` goes before the cursor, in the place of `word`.
///
/// The text is first tried as it is. If the parser loses the statement, the statement is cut down to
/// the cursor and what stands before its dot.
pub fn probe(site: &Site, tokens: &[Token], word: &Range<usize>, lead: &str) -> Option<Completion> {
    let text = site.view.text();
    let ask = |text| site.program.complete(&site.view, text);
    if let Some(found) = ask([&text[..word.start], lead, CURSOR, &text[word.end..]].concat()) {
        return Some(found);
    }
    let before = &tokens[..tokens.partition_point(|token| token.start < word.start)];
    let receiver = &text[receiver_start(before).unwrap_or(word.start)..word.start];
    let statement = before.iter().rfind(|token| token.ends_statement()).map_or(0, Token::end);
    let mut after = tokens.iter().skip_while(|token| token.start < word.end);
    let next = after.find(|token| token.starts_line || token.ends_statement());
    let rest = &text[next.map_or(text.len(), |next| next.start)..];

    // A block keeps the variables of a loop's header in scope.
    let (head, close) = match open_loop(before) {
        Some([keyword, paren]) if paren.start < statement => {
            ([&text[..keyword.start], "{", &text[paren.end()..statement]].concat(), "}")
        }
        _ => (text[..statement].to_owned(), ""),
    };
    // Outside a body, only the type of a declaration is looked up.
    [";", " __name;"]
        .into_iter()
        .find_map(|end| ask([&head, "\n", receiver, lead, CURSOR, end, close, "\n", rest].concat()))
}

/// Where `a.b[i].` starts, if the tokens end in such a dot.
fn receiver_start(mut tokens: &[Token]) -> Option<usize> {
    let mut start = None;
    loop {
        tokens = match tokens {
            [rest @ .., Token { text: "." | "::", .. }]
            | [rest @ .., Token { text: "-", .. }, Token { text: ">", .. }] => rest,
            _ => return start,
        };
        while let Some(open) = opening(tokens) {
            start = Some(tokens[open].start);
            tokens = &tokens[..open];
            // In `a > (b).c`, nothing is generic.
            if tokens.last().is_some_and(|last| last.text == ">" && Some(last.end()) != start) {
                return start;
            }
        }
        match tokens {
            [rest @ .., name] if name.is_word() && name.text != "return" => {
                (start, tokens) = (Some(name.start), rest);
            }
            _ => return start,
        }
    }
}

/// The `for` and the `(` of a loop whose header the tokens end in.
fn open_loop<'t>(tokens: &[Token<'t>]) -> Option<[Token<'t>; 2]> {
    let mut depth = 0;
    for &[keyword, paren] in tokens.array_windows().rev() {
        depth += paren.nesting();
        if matches!(paren.text, "{" | "}") {
            break;
        }
        if depth > 0 && keyword.text == "for" {
            return Some([keyword, paren]);
        }
        depth = depth.min(0);
    }
    None
}
