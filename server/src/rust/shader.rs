//! The modules of one `shader!`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::excerpt::{self, Excerpt};
use super::header::{Header, Import, Mistake};
use super::source::{Source, unraw};
use crate::text::lexer::Token;

/// A module in a `shader!`. Its ranges are in the Rust file.
pub struct Shader {
    pub name: String,
    pub name_range: Range<usize>,
    pub range: Range<usize>,
    /// The Rust module that holds it, in the file's outline.
    pub scope: usize,
    pub options: inslang_compiler::Options,
    /// Each word in the arguments of its options, under any condition.
    pub option_words: Vec<Range<usize>>,
    pub body: Body,
    pub imports: Vec<Import>,
    pub mistakes: Vec<Mistake>,
}

pub enum Body {
    Inline(Excerpt),
    /// The file that `#[file]` names, and where that path is written.
    File {
        path: PathBuf,
        written: Range<usize>,
    },
}

/// One call of the macro.
pub(super) struct Call {
    pub shaders: Vec<Shader>,
    /// The attributes of each module whose `#[file]` depends on a condition.
    pub conditional_files: Vec<Range<usize>>,
    /// The index of the token at which the call ends.
    pub end: usize,
}

/// Reads the modules after the bracket at `open`.
pub(super) fn read_all(source: &Source, open: usize, scope: usize, crate_folder: &Path) -> Call {
    let tokens = &source.lexed.tokens[..source.ends[open]];
    let (mut shaders, mut header) = (Vec::new(), Header::new(source.text, crate_folder));
    let (mut at, mut start) = (open + 1, open + 1);
    let mut conditional_files = Vec::new();
    while at < tokens.len() {
        let word = |ahead: usize| tokens.get(at + ahead).map_or("", |token| token.text);
        match [word(0), word(1), word(2)] {
            ["#", "[", _] => {
                let len = attribute_len(&tokens[at + 2..]);
                let conditions = &mut source.conditions.borrow_mut();
                header.read_attribute(&tokens[at + 2..at + 2 + len], conditions);
                at += 2 + len + usize::from(word(2 + len) == "]");
            }
            ["pub", "(", _] => at += attribute_len(&tokens[at + 2..]) + 3,
            ["mod", _, after @ (";" | "{")] => {
                let end = if after == "{" { source.ends[at + 2] } else { at + 2 };
                let end = end.min(tokens.len());
                let header = std::mem::replace(&mut header, Header::new(source.text, crate_folder));
                if header.option_words.iter().any(|word| &source.text[word.clone()] == "file") {
                    conditional_files.push(tokens[start].start..tokens[at].start);
                }
                // In a `macro_rules!` wrapper the text is not known until the call.
                if tokens[start..end].iter().all(|token| token.text != "$") {
                    shaders.extend(finish(source, header, start, at + 1..end, scope));
                }
                (at, start) = (end + 1, end + 1);
            }
            ["{", ..] => (at, start) = (source.ends[at] + 1, source.ends[at] + 1),
            [")" | "]", ..] if tokens[open].text != "{" => break,
            _ => at += 1,
        }
    }
    // proc-macro2 keeps every text that it has parsed, until it is told that no span is left.
    drop(header);
    proc_macro2::extra::invalidate_current_thread_spans();
    prefer_siblings(&mut shaders);
    Call { shaders, conditional_files, end: at.min(tokens.len()) }
}

/// Does for the modules of one `shader!` what [`inslang_options::Import::prefer_sibling`] does.
fn prefer_siblings(shaders: &mut [Shader]) {
    let names = Vec::from_iter(shaders.iter().map(|shader| shader.name.clone()));
    for Shader { name, imports, .. } in shaders {
        for Import { path, .. } in imports.iter_mut().filter(|import| import.may_be_sibling) {
            if path.segments.last().is_some_and(|last| last != name && names.contains(last)) {
                path.segments.remove(0);
            }
        }
    }
}

/// `module` runs from the name to the `;` or `}`, and `start` is the first attribute.
fn finish(
    source: &Source,
    mut header: Header,
    start: usize,
    module: Range<usize>,
    scope: usize,
) -> Option<Shader> {
    let tokens = &source.lexed.tokens;
    let (name, open, close) =
        (tokens[module.start], tokens[module.start + 1], tokens.get(module.end));
    let body = if open.text == "{" {
        let range = open.end()..close.map_or(source.text.len(), |close| close.start);
        let inside = &tokens[module.start + 2..module.end];
        Body::Inline(excerpt::of_body(source, range, inside, &mut header))
    } else {
        Body::File { path: header.options.file_path()?, written: header.written_file }
    };
    Some(Shader {
        name: unraw(name.text),
        name_range: name.range(),
        range: tokens[start].start..close.map_or(source.text.len(), Token::end),
        scope,
        options: header.options.for_first_permutation(),
        option_words: header.option_words,
        body,
        imports: header.imports,
        mistakes: header.mistakes,
    })
}

/// The number of tokens before the closing bracket, or before the next item if that is missing.
fn attribute_len(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += token.nesting();
        depth < 0 || token.text == "mod" || token.starts_line && matches!(token.text, "#" | "pub")
    });
    end.unwrap_or(tokens.len())
}
