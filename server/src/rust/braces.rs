//! Pairs braces, also while one is missing.

use crate::text::lexer::Token;

/// For the index of each `{`, the index of the token that ends its block. A block that nothing
/// ends runs to `tokens.len()`.
pub fn pair(text: &str, tokens: &[Token]) -> Vec<usize> {
    by_counting(tokens).unwrap_or_else(|| by_indentation(text, tokens))
}

fn by_counting(tokens: &[Token]) -> Option<Vec<usize>> {
    let (mut ends, mut open) = (vec![tokens.len(); tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => open.push(at),
            "}" => ends[open.pop()?] = at,
            _ => {}
        }
    }
    if open.is_empty() { Some(ends) } else { None }
}

struct Open {
    brace: usize,
    /// The index of the first token of the brace's line.
    line: usize,
    indentation: usize,
}

/// A `}` that starts a line ends every block whose line is indented at least as far. Any other `}`
/// can only end a block of its own line.
fn by_indentation(text: &str, tokens: &[Token]) -> Vec<usize> {
    let (mut ends, mut open) = (vec![tokens.len(); tokens.len()], Vec::<Open>::new());
    let (mut line, mut indentation) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.starts_line {
            let before = text[..token.start].rsplit('\n').next().unwrap_or_default();
            let spaces = before.bytes().take_while(u8::is_ascii_whitespace);
            (line, indentation) = (at, spaces.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum());
        }
        match token.text {
            "{" => open.push(Open { brace: at, line, indentation }),
            "}" if token.starts_line => {
                while let Some(block) = open.pop_if(|block| block.indentation >= indentation) {
                    ends[block.brace] = at;
                }
            }
            "}" => {
                if let Some(block) = open.pop_if(|block| block.line == line) {
                    ends[block.brace] = at;
                }
            }
            _ => {}
        }
    }
    ends
}
