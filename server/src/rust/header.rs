//! The options and `use` items of a `shader!` module, which the macro's own code reads.

use std::ops::Range;
use std::path::Path;

use inslang_options::{Conditional, Options};
use proc_macro2::{TokenStream, TokenTree};

use super::conditions::Conditions;
use super::source::{RustPath, unraw};
use crate::text::lexer::Token;

/// syn recurses into brackets, so their number in one option is bounded.
const BRACKETS: usize = 256;

pub struct Import {
    /// The module's name in Slang's `import`.
    pub name: String,
    /// The path from inside the importing module.
    pub path: RustPath,
    /// The last name of the path.
    pub range: Range<usize>,
    /// Whether the path has one `super` too many, if it names a module of the same `shader!`.
    pub(super) may_be_sibling: bool,
}

/// A mistake in an option or a `use`.
pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
}

/// What has been read of one module.
pub(super) struct Header<'t> {
    text: &'t str,
    pub options: Options,
    pub written_file: Range<usize>,
    pub option_words: Vec<Range<usize>>,
    pub imports: Vec<Import>,
    pub mistakes: Vec<Mistake>,
}

impl<'t> Header<'t> {
    pub fn new(text: &'t str, crate_folder: &Path) -> Self {
        let options = Options::new(crate_folder.into(), spell);
        Self {
            text,
            options,
            written_file: 0..0,
            option_words: Vec::new(),
            imports: Vec::new(),
            mistakes: Vec::new(),
        }
    }

    /// Reads the tokens between a `use` and its `;`.
    pub fn read_use(&mut self, tokens: &[Token]) {
        self.read(tokens, |options, stream| {
            inslang_options::read_use(stream, &mut options.imports)
        });
    }

    pub fn read_attribute(&mut self, tokens: &[Token], conditions: &mut Conditions) {
        let mut is_option = true;
        self.read(tokens, |options, stream| {
            is_option = read_option(options, stream, conditions)?;
            Ok(())
        });
        if is_option {
            let words = tokens.iter().skip(1).filter(|token| token.is_word());
            self.option_words.extend(words.map(Token::range));
        }
        if let [Token { text: "file", .. }, .., path] = tokens {
            self.written_file = path.range();
        }
    }

    fn read(
        &mut self,
        tokens: &[Token],
        parse: impl FnOnce(&mut Options, TokenStream) -> syn::Result<()>,
    ) {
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

/// Tells whether the attribute is an option, or holds one under any condition.
fn read_option(
    options: &mut Options,
    attribute: TokenStream,
    conditions: &mut Conditions,
) -> syn::Result<bool> {
    let Some(Conditional { predicate, attributes }) = Conditional::of(attribute.clone()) else {
        return options.read(attribute);
    };
    if conditions.holds(predicate) {
        for attribute in attributes {
            read_option(options, attribute, conditions)?;
        }
    }
    Ok(true)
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
