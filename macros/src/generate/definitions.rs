//! What an editor shows of the generated items, and where it finds their Slang declarations.

use std::collections::HashMap;

use inslang_compiler::Origin;
use inslang_compiler::reflect::Declaration;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::code::{Code, code};
use crate::editor::is_editor;
use crate::input::ModuleInput;
use crate::model::names::ident;

/// Starts a name that [`place_names`] is to move. An offset, a `_` and the real name follow.
const MARK: &str = "__declared_at_";

/// The name in the definition of a generated item. In an editor it notes where the shader declares
/// the item. Unlike a span, that note survives in the cache.
pub fn defined_name(name: &Ident, declaration: &Declaration) -> Code {
    if !is_editor() {
        return Code::token(name);
    }
    let offset = match &declaration.location {
        Some(location) if location.origin == Origin::Root => location.range.start.to_string(),
        _ => String::new(),
    };
    Code::token(format!("{MARK}{offset}_{}", name.to_string().trim_start_matches("r#")))
}

/// The attributes of an item that only other generated code names. Within one crate rust-analyzer
/// completes `#[doc(hidden)]` items too, but on a stable toolchain no unstable ones.
pub fn unlisted() -> Code {
    if is_editor() {
        code!(#[doc(hidden)] #[unstable(feature = "generated", issue = "none")])
    } else {
        code!(#[doc(hidden)])
    }
}

/// Gives each [`defined_name`] the span of its declaration, to which go-to-definition then leads.
/// No span reaches into another file, so what is declared there leads to the module.
///
/// Every other token goes to the start of the declaration that it was generated for. Parsing gave it
/// an offset in the generated text, which rust-analyzer would take for one in this crate's source.
pub fn place_names(items: TokenStream, input: &ModuleInput) -> TokenStream {
    if !is_editor() {
        return items;
    }
    place_items(items, input.anchor(), input)
}

/// Places the items of a module, or the insides of any brackets. `home` is what they were made for.
fn place_items(tokens: TokenStream, home: Span, input: &ModuleInput) -> TokenStream {
    let ends_item = |tree: &TokenTree| match tree {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(punct) => punct.as_char() == ';',
        _ => false,
    };
    let (mut defined, mut placed) = (HashMap::new(), Vec::new());
    for item in Vec::from_iter(tokens).split_inclusive(ends_item) {
        let names = Vec::from_iter(item.iter().map(|tree| declared(tree, input)));
        defined.extend(names.iter().flatten().map(|name| (name.to_string(), name.span())));
        let own = if item.iter().filter_map(word).any(|word| word == "impl") {
            // An `impl` belongs to the type that its header names last.
            item.iter().rev().find_map(|tree| defined.get(&word(tree)?).copied())
        } else {
            names.iter().flatten().next().map(Ident::span)
        };
        let home = own.unwrap_or(home);
        let start = generated_at(start_of(home));
        for (tree, name) in item.iter().zip(names) {
            if let Some(name) = name {
                placed.push(name.into());
                continue;
            }
            let mut tree = match tree {
                TokenTree::Group(old) => {
                    Group::new(old.delimiter(), place_items(old.stream(), home, input)).into()
                }
                other => other.clone(),
            };
            tree.set_span(start);
            placed.push(tree);
        }
    }
    TokenStream::from_iter::<Vec<TokenTree>>(placed)
}

fn word(tree: &TokenTree) -> Option<String> {
    if let TokenTree::Ident(word) = tree { Some(word.to_string()) } else { None }
}

/// The real name of a [`defined_name`], at its declaration.
fn declared(tree: &TokenTree, input: &ModuleInput) -> Option<Ident> {
    let word = word(tree)?;
    let (offset, name) = word.strip_prefix(MARK)?.split_once('_')?;
    let spans = offset.parse().ok().and_then(|offset| input.inline()?.spans(&(offset..offset)));
    let mut name = ident(name);
    name.set_span(generated_at(spans.map_or_else(|| start_of(input.anchor()), |(first, _)| first)));
    Some(name)
}

/// An empty span leads to a token, but stays out of what the editor says about that token.
fn start_of(span: Span) -> Span {
    span.unwrap().start().into()
}

/// The place of `span`, with the macro's own hygiene. rust-analyzer then refuses to rename what is
/// defined there. It would otherwise overwrite a `#[file]` path, or miss the uses in Slang. The
/// price is that go-to-definition lists the `shader!` call as a second place.
fn generated_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}
