//! Lets an editor find the Slang declaration of a generated item.

use inslang_compiler::Origin;
use inslang_compiler::reflect::Declaration;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use crate::code::{Code, substitute};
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

/// Gives each [`defined_name`] the span of its declaration, to which go-to-definition then leads.
/// No span reaches into another file, so what is declared there leads to the module.
pub fn place_names(items: TokenStream, input: &ModuleInput) -> TokenStream {
    if !is_editor() {
        return items;
    }
    substitute(items, &|word| {
        let (offset, name) = word.strip_prefix(MARK)?.split_once('_')?;
        let spans = offset.parse().ok().and_then(|offset| input.inline()?.spans(&(offset..offset)));
        let mut name = ident(name);
        name.set_span(spans.map_or_else(|| input.anchor(), |(first, _)| first));
        Some(name.into_token_stream())
    })
}
