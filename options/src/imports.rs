//! The other `shader!` modules that a module names, with `use` or `#[import]`.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Token, braced};

/// Another `shader!` module that a module imports.
pub struct Import {
    /// The module's name in Slang's `import`.
    pub name: String,
    /// The module's Rust path, from inside the importing module.
    pub path: TokenStream,
    /// The last name of the path.
    pub span: Span,
    /// For `super::name` in an attribute: that name, and the path that it would be in a `use`.
    sibling: Option<(String, TokenStream)>,
}

#[derive(Clone, Default)]
struct Path {
    is_global: bool,
    segments: Vec<Ident>,
}

impl Path {
    /// Reads segments, and tells whether a `::` ends them.
    fn extend(&mut self, input: ParseStream) -> syn::Result<bool> {
        if self.segments.is_empty() {
            self.is_global = input.parse::<Option<Token![::]>>()?.is_some();
        }
        while self.segments.is_empty() || input.peek(Ident::peek_any) {
            self.segments.push(Ident::parse_any(input)?);
            if input.parse::<Option<Token![::]>>()?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// No shader module holds another, so `self` and a lone name can only mean what is beside it.
    fn import(mut self, name: Option<String>) -> Import {
        let (first, span) =
            (self.segments[0].clone(), self.segments[self.segments.len() - 1].span());
        let parent = Ident::new("super", first.span());
        let is_attribute = name.is_some();
        let name = name.unwrap_or_else(|| {
            self.segments.iter().map(Ident::to_string).collect::<Vec<_>>().join("::")
        });
        let sibling = match &self.segments[..] {
            [_, last] if is_attribute && first == "super" => {
                Some((last.to_string(), quote_spanned!(span=> #first::#last)))
            }
            _ => None,
        };
        if first == "self" {
            self.segments[0] = parent;
        } else if !self.is_global && (self.segments.len() == 1 || is_attribute && first == "super")
        {
            self.segments.insert(0, parent);
        }
        let root = if self.is_global { quote_spanned!(first.span()=> ::) } else { quote!() };
        let segments = self.segments;
        Import { name, path: quote_spanned!(span=> #root #(#segments)::*), span, sibling }
    }
}

impl Import {
    /// Whether [`prefer_sibling`](Self::prefer_sibling) can change the path.
    pub fn may_be_sibling(&self) -> bool {
        self.sibling.is_some()
    }

    /// Makes `super::name` in an attribute mean what it does in a `use`, if the same `shader!` holds
    /// another module of that name. Otherwise the path starts outside the module, where the attribute
    /// stands. A macro cannot try both, since one `super` too many is an error.
    pub fn prefer_sibling(&mut self, is_sibling: impl FnOnce(&str) -> bool) {
        if let Some((name, path)) = &self.sibling
            && is_sibling(name)
        {
            self.path = path.clone();
        }
    }

    /// The path in an attribute, which stands outside the module.
    pub(crate) fn from_attribute(name: String, input: ParseStream) -> syn::Result<Self> {
        let mut path = Path::default();
        if path.extend(input)? {
            return Err(input.error("expected the name of a module"));
        }
        Ok(path.import(Some(name)))
    }
}

/// Turns each `use` of a body into Slang's `import`, and `pub use` into `__exported import`.
pub fn replace_uses(
    body: TokenStream,
    imports: &mut Vec<Import>,
    errors: &mut Vec<syn::Error>,
) -> TokenStream {
    let is_word = |tree: &TokenTree, word| matches!(tree, TokenTree::Ident(ident) if ident == word);
    let is_end =
        |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ';');
    let (mut trees, mut kept) = (body.into_iter(), Vec::new());
    while let Some(tree) = trees.next() {
        // Elsewhere it is a name like any other in Slang.
        let starts_item = |last: &TokenTree| match last {
            TokenTree::Group(group) => group.delimiter() != Delimiter::Parenthesis,
            _ => is_end(last) || is_word(last, "pub") || is_word(last, "public"),
        };
        if !is_word(&tree, "use") || !kept.last().is_none_or(starts_item) {
            kept.push(tree);
            continue;
        }
        let is_public =
            kept.pop_if(|last| is_word(last, "pub") || is_word(last, "public")).is_some();
        let (first, tokens) =
            (imports.len(), trees.by_ref().take_while(|tree| !is_end(tree)).collect());
        errors.extend(read_use(tokens, imports).err());
        for Import { name, span, .. } in &imports[first..] {
            let exported = if is_public { quote!(__exported) } else { quote!() };
            let mut name = Literal::string(name);
            name.set_span(*span);
            kept.extend(quote_spanned!(*span=> #exported import #name;));
        }
    }
    kept.into_iter().collect()
}

/// Adds the modules that the tokens between a `use` and its `;` name.
pub fn read_use(tokens: TokenStream, imports: &mut Vec<Import>) -> syn::Result<()> {
    (|input: ParseStream| read_tree(input, Path::default(), imports)).parse2(tokens)
}

/// `a::b`, `a::b::*` or `a::{b, c}`
fn read_tree(input: ParseStream, mut path: Path, imports: &mut Vec<Import>) -> syn::Result<()> {
    if !path.extend(input)? || input.parse::<Option<Token![*]>>()?.is_some() {
        if input.peek(Token![as]) {
            return Err(input.error(
                "a shader sees all names of a module that it uses, so `as` has no meaning",
            ));
        }
        imports.push(path.import(None));
        return Ok(());
    }
    let group;
    braced!(group in input);
    while !group.is_empty() {
        read_tree(&group, path.clone(), imports)?;
        if !group.is_empty() {
            group.parse::<Token![,]>()?;
        }
    }
    Ok(())
}
