//! What the user wrote inside `shader!`.

pub mod inline;
pub mod options;

use std::path::PathBuf;

use inslang_compiler::Source;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Token, braced};

use inline::InlineSource;
use options::Options;

/// `$crate; modules…`
pub struct Invocation {
    /// The path of the `inslang` crate.
    pub runtime: TokenStream,
    pub modules: Vec<ModuleInput>,
}

pub struct ModuleInput {
    /// Those that go on to the Rust module.
    pub attributes: Vec<TokenStream>,
    pub visibility: TokenStream,
    pub name: Ident,
    pub options: Options,
    /// Mistakes that leave the other modules readable.
    pub errors: Vec<syn::Error>,
    inline: Option<InlineSource>,
}

impl Parse for Invocation {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime = TokenStream::from(input.parse::<TokenTree>()?);
        input.parse::<Token![;]>()?;
        let mut modules = Vec::new();
        while !input.is_empty() {
            modules.push(input.parse()?);
        }
        Ok(Self { runtime, modules })
    }
}

impl Parse for ModuleInput {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (mut options, mut attributes, mut errors) =
            (Options::default(), Vec::new(), Vec::new());
        while input.parse::<Option<Token![#]>>()?.is_some() {
            let attribute = input.parse::<Group>()?;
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
            braced!(body in input);
            Some(InlineSource::new(body.parse()?))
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
        Ok(Self { attributes, visibility, name, options, errors, inline })
    }
}

impl ModuleInput {
    pub fn inline(&self) -> Option<&InlineSource> {
        self.inline.as_ref()
    }

    /// What to compile. Inline source includes files as if it lay beside `Cargo.toml`.
    pub fn source(&self) -> Source {
        match &self.options.file {
            Some(file) => Source::File(in_crate(&file.value())),
            None => Source::Text {
                path: in_crate(&format!("{}.inline", self.name)),
                text: self.inline().map(|inline| inline.text().to_owned()).unwrap_or_default(),
            },
        }
    }

    /// Where to report what concerns no token of an inline body.
    pub fn anchor(&self) -> Span {
        self.options.file.as_ref().map_or(self.name.span(), syn::LitStr::span)
    }

    /// The body's `//!` comments, or a stand-in if the module has no documentation.
    pub fn inner_doc(&self) -> Option<String> {
        match self.inline().map_or(&[][..], InlineSource::doc) {
            [] if self.options.has_doc => None,
            [] => Some(format!("The shader module `{}`.", self.name)),
            lines => Some(crate::generate::as_prose(&lines.join("\n"))),
        }
    }
}

/// A path that is relative to the folder of the user's `Cargo.toml`.
fn in_crate(path: &str) -> PathBuf {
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
