//! What the user wrote inside `shader!`.

pub mod inline;
pub mod library;

use std::path::PathBuf;

use inslang_compiler::Source;
use inslang_options::{Conditional, Options, replace_uses};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::buffer::Cursor;
use syn::parse::{Parse, ParseStream};
use syn::{Token, braced, bracketed};

use crate::host::Host;
use inline::InlineSource;
use library::Library;

/// `$crate; modules…` from the user, `$crate; [siblings] module` from under a `#[cfg]`, or
/// `$crate; [siblings] @ module libraries…` from inside an importer.
pub struct Invocation {
    /// The path of the `inslang` crate.
    pub runtime: TokenStream,
    pub host: Host,
    /// The names of the modules in the user's `shader!`.
    pub siblings: Vec<Ident>,
    pub modules: Vec<ModuleInput>,
    /// What the first imports of the one module have answered, and the same as tokens.
    pub libraries: Vec<Library>,
    pub received: TokenStream,
}

pub struct ModuleInput {
    /// The attributes that pass on to the Rust module.
    pub attributes: Vec<TokenStream>,
    pub visibility: TokenStream,
    pub name: Ident,
    pub options: Options,
    /// Mistakes that leave the other modules readable.
    pub errors: Vec<syn::Error>,
    /// The first `#[cfg_attr]` that holds an option, and its index among the attributes. While there
    /// is one, the options are incomplete.
    pub conditional: Option<(usize, Conditional)>,
    /// The whole module, as it was written.
    pub tokens: TokenStream,
    inline: Option<InlineSource>,
}

impl Parse for Invocation {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime = TokenStream::from(input.parse::<TokenTree>()?);
        input.parse::<Token![;]>()?;
        let mut siblings = Vec::new();
        if input.peek(syn::token::Bracket) {
            let names;
            bracketed!(names in input);
            while !names.is_empty() {
                siblings.push(names.parse()?);
            }
        }
        let is_importer = input.parse::<Option<Token![@]>>()?.is_some();
        let (mut modules, mut libraries) = (Vec::<ModuleInput>::new(), Vec::new());
        while !input.is_empty() && (modules.is_empty() || !is_importer) {
            modules.push(input.parse()?);
        }
        if siblings.is_empty() {
            siblings.extend(modules.iter().map(|module| module.name.clone()));
        }
        for ModuleInput { name, options, .. } in &mut modules {
            for import in &mut options.imports {
                import.prefer_sibling(|wanted| {
                    *name != wanted && siblings.iter().any(|sibling| sibling == wanted)
                });
            }
        }
        let start = input.cursor();
        while !input.is_empty() {
            libraries.push(input.parse()?);
        }
        let received = tokens_since(start, input);
        Ok(Self { runtime, host: Host::default(), siblings, modules, libraries, received })
    }
}

impl Parse for ModuleInput {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let start = input.cursor();
        let mut options = Options::new(in_crate(""), InlineSource::fragment);
        let (mut attributes, mut errors) = (Vec::new(), Vec::new());
        let (mut conditional, mut index) = (None, 0);
        while input.parse::<Option<Token![#]>>()?.is_some() {
            let attribute = input.parse::<Group>()?;
            if conditional.is_none() {
                conditional = Conditional::of(attribute.stream()).map(|found| (index, found));
            }
            index += 1;
            match options.read(attribute.stream()) {
                Ok(true) => {}
                Ok(false) => attributes.push(quote!(# #attribute)),
                Err(error) => errors.push(error),
            }
        }
        let visibility = parse_visibility(input)?;
        if input.parse::<Option<Token![mod]>>()?.is_none() {
            return Err(input.error("expected a module, such as `pub mod name { …Slang… }`"));
        }
        let name = input.parse::<Ident>()?;

        let inline = if input.parse::<Option<Token![;]>>()?.is_some() {
            None
        } else {
            let body;
            let braces = braced!(body in input).span.join();
            let body = replace_uses(body.parse()?, &mut options.imports, &mut errors);
            Some(InlineSource::module(body, name.span(), braces).unwrap_or_else(|error| {
                errors.push(error);
                InlineSource::default()
            }))
        };
        match (&options.file, &inline) {
            (Some(file), Some(_)) => {
                let message = "a module with `#[file]` cannot have a body too; end it with `;`";
                errors.push(syn::Error::new(file.span(), message));
            }
            (None, None) if errors.is_empty() => {
                let message = "this module needs a body, or `#[file = \"path/to/source.slang\"]`";
                errors.push(syn::Error::new(name.span(), message));
            }
            _ => {}
        }
        let tokens = tokens_since(start, input);
        Ok(Self { attributes, visibility, name, options, errors, conditional, tokens, inline })
    }
}

impl ModuleInput {
    pub fn inline(&self) -> Option<&InlineSource> {
        self.inline.as_ref()
    }

    /// What to compile. Inline source includes files as if it lay beside `Cargo.toml`.
    pub fn source(&self) -> Source {
        match self.options.file_path() {
            Some(path) => Source::File(path),
            None => Source::Text {
                path: in_crate(&format!("{}.inline", self.name)),
                text: self.inline().map(|inline| inline.text().to_owned()).unwrap_or_default(),
            },
        }
    }

    pub fn is_public(&self) -> bool {
        self.visibility.to_string().trim() == "pub"
    }

    /// Where to report what concerns no token of an inline body.
    pub fn anchor(&self) -> Span {
        self.options.file.as_ref().map_or(self.name.span(), syn::LitStr::span)
    }
}

fn tokens_since(mut cursor: Cursor, input: ParseStream) -> TokenStream {
    let mut tokens = TokenStream::new();
    while cursor < input.cursor()
        && let Some((tree, next)) = cursor.token_tree()
    {
        tokens.extend([tree]);
        cursor = next;
    }
    tokens
}

/// A path that is relative to the folder of the user's `Cargo.toml`.
pub fn in_crate(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path)
}

fn parse_visibility(input: ParseStream) -> syn::Result<TokenStream> {
    // A `$vis:vis` from another macro.
    if input.cursor().group(Delimiter::None).is_some() {
        return Ok(input.parse::<TokenTree>()?.into());
    }
    let mut visibility = TokenStream::new();
    if input.peek(Token![pub]) {
        visibility.extend([input.parse::<TokenTree>()?]);
        if input.peek(syn::token::Paren) {
            visibility.extend([input.parse::<TokenTree>()?]);
        }
    }
    Ok(visibility)
}
