//! Options under `#[cfg_attr]`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parenthesized;
use syn::parse::{ParseStream, Parser};

use crate::{OPTIONS, separated, until_comma};

/// `cfg_attr(predicate, attributes…)`
pub struct Conditional {
    /// The condition, as `#[cfg]` takes it.
    pub predicate: TokenStream,
    /// The inside of each attribute.
    pub attributes: Vec<TokenStream>,
}

impl Conditional {
    /// Reads the inside of an attribute, if it is a `cfg_attr` that holds an option. Any other is
    /// left to rustc.
    pub fn of(attribute: TokenStream) -> Option<Self> {
        let mut parts = parts.parse2(attribute).ok()??.into_iter();
        let conditional = Self { predicate: parts.next()?, attributes: parts.collect() };
        if conditional.attributes.iter().any(holds_option) { Some(conditional) } else { None }
    }
}

/// What the commas of a `cfg_attr` part.
fn parts(input: ParseStream) -> syn::Result<Option<Vec<TokenStream>>> {
    if first_word(input)? != "cfg_attr" {
        input.parse::<TokenStream>()?;
        return Ok(None);
    }
    let (list, mut parts);
    parenthesized!(list in input);
    parts = Vec::new();
    separated(&list, |part| {
        parts.push(until_comma(part)?);
        Ok(())
    })?;
    Ok(Some(parts))
}

fn first_word(input: ParseStream) -> syn::Result<String> {
    Ok(Ident::parse_any(input)?.to_string())
}

fn holds_option(attribute: &TokenStream) -> bool {
    let is_option = |input: ParseStream| {
        let name = first_word(input)?;
        input.parse::<TokenStream>()?;
        Ok(OPTIONS.split(", ").any(|option| option == name))
    };
    is_option.parse2(attribute.clone()).unwrap_or(false)
        || Conditional::of(attribute.clone()).is_some()
}
