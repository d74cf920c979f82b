//! The modules of one `shader!`, whose options are read by the macro's own code.

use std::ops::Range;
use std::path::{Path, PathBuf};

use inslang_options::Options;
use proc_macro2::{TokenStream, TokenTree};

use super::excerpt::{self, Excerpt};
use super::outline::{RustPath, Source, unraw};
use crate::text::lexer::Token;

/// syn recurses into brackets, so their number in one option is bounded.
const BRACKETS: usize = 256;

/// A module in a `shader!`. Its ranges are in the Rust file.
pub struct Shader {
    pub name: String,
    pub name_range: Range<usize>,
    pub range: Range<usize>,
    /// The Rust module that holds it, in the file's outline.
    pub scope: usize,
    pub options: inslang_compiler::Options,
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

pub struct Import {
    /// The module's name in Slang's `import`.
    pub name: String,
    /// The path from inside the importing module.
    pub path: RustPath,
    /// The last name of the path.
    pub range: Range<usize>,
    /// Whether the path has one `super` too many, if it names a module of the same `shader!`.
    may_be_sibling: bool,
}

/// A mistake in an option or a `use`.
pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
}

/// What has been read of one module.
pub(super) struct Header<'t> {
    text: &'t str,
    options: Options,
    written_file: Range<usize>,
    pub imports: Vec<Import>,
    mistakes: Vec<Mistake>,
}

impl<'t> Header<'t> {
    fn new(text: &'t str, crate_folder: &Path) -> Self {
        let options = Options::new(crate_folder.into(), spell);
        Self { text, options, written_file: 0..0, imports: Vec::new(), mistakes: Vec::new() }
    }

    /// Reads the tokens between a `use` and its `;`.
    pub fn read_use(&mut self, tokens: &[Token]) {
        self.read(tokens, |options, stream| {
            inslang_options::read_use(stream, &mut options.imports)
        });
    }

    fn read_attribute(&mut self, tokens: &[Token]) {
        self.read(tokens, |options, stream| options.read(stream).map(drop));
        if let [Token { text: "file", .. }, .., path] = tokens {
            self.written_file = path.range();
        }
    }

    fn read(&mut self, tokens: &[Token], parse: fn(&mut Options, TokenStream) -> syn::Result<()>) {
        let ([first, .., last] | [first @ last]) = tokens else { return };
        if tokens.iter().filter(|token| token.nesting() > 0).count() > BRACKETS {
            let message = format!("the language server reads at most {BRACKETS} brackets here");
            return self.mistakes.push(Mistake { range: first.range(), message });
        }
        // rustc reports tokens that are no Rust.
        let Ok(stream) = self.text[first.start..last.end()].parse() else { return };
        let in_file = |span: proc_macro2::Span| {
            first.start + span.byte_range().start..first.start + span.byte_range().end
        };
        if let Err(error) = parse(&mut self.options, stream) {
            self.mistakes
                .push(Mistake { range: in_file(error.span()), message: error.to_string() });
        }
        for import in self.options.imports.drain(..) {
            let may_be_sibling = import.may_be_sibling();
            let (path, range) = (rust_path(import.path), in_file(import.span));
            self.imports.push(Import { name: import.name, path, range, may_be_sibling });
        }
    }
}

/// Reads the modules after the bracket at `open`, and tells at which token the macro's call ends.
pub(super) fn read_all(
    source: &Source,
    open: usize,
    scope: usize,
    crate_folder: &Path,
) -> (Vec<Shader>, usize) {
    let tokens = &source.lexed.tokens[..source.ends[open]];
    let (mut shaders, mut header) = (Vec::new(), Header::new(source.text, crate_folder));
    let (mut at, mut start) = (open + 1, open + 1);
    while at < tokens.len() {
        let word = |ahead: usize| tokens.get(at + ahead).map_or("", |token| token.text);
        match [word(0), word(1), word(2)] {
            ["#", "[", _] => {
                let len = attribute_len(&tokens[at + 2..]);
                header.read_attribute(&tokens[at + 2..at + 2 + len]);
                at += 2 + len + usize::from(word(2 + len) == "]");
            }
            ["pub", "(", _] => at += attribute_len(&tokens[at + 2..]) + 3,
            ["mod", _, after @ (";" | "{")] => {
                let end = if after == "{" { source.ends[at + 2] } else { at + 2 };
                let end = end.min(tokens.len());
                let header = std::mem::replace(&mut header, Header::new(source.text, crate_folder));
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
    (shaders, at.min(tokens.len()))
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
        options: header.options.compiler,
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

/// The tokens come from the text itself, so no spaces need be guessed at.
fn spell(tokens: TokenStream) -> syn::Result<String> {
    let whole = tokens
        .into_iter()
        .map(|tree| tree.span())
        .reduce(|all, next| all.join(next).unwrap_or(all));
    Ok(whole.and_then(|span| span.source_text()).unwrap_or_default())
}

fn rust_path(tokens: TokenStream) -> RustPath {
    let mut path = RustPath::default();
    for tree in tokens {
        match tree {
            TokenTree::Ident(name) => path.segments.push(unraw(&name.to_string())),
            _ => path.is_global |= path.segments.is_empty(),
        }
    }
    path
}
