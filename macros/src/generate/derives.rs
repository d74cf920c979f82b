//! The user's derives. Their tokens must keep their spans, since rustc reports on them and they may
//! hold `$crate`. So the generated text has placeholders, which are replaced once it is tokens.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::code::ToCode;

pub struct Derive {
    /// The path of the derive macro, as text.
    pub path: String,
    placeholder: Ident,
}

impl Derive {
    pub fn all(paths: &[TokenStream]) -> Vec<Self> {
        let derive = |(index, path): (usize, &TokenStream)| Self {
            path: path.to_string(),
            placeholder: placeholder(index),
        };
        paths.iter().enumerate().map(derive).collect()
    }
}

impl ToCode for Derive {
    fn write(&self, text: &mut String) {
        self.placeholder.write(text);
    }
}

fn placeholder(index: usize) -> Ident {
    format_ident!("__derive{index}")
}

/// Replaces the placeholders, all of which stand in the attributes of top-level items.
pub fn insert_derives(items: TokenStream, paths: &[TokenStream]) -> TokenStream {
    if paths.is_empty() {
        return items;
    }
    let placeholders: Vec<_> = (0..paths.len()).map(placeholder).collect();
    let replace = |tree: TokenTree| {
        if let TokenTree::Ident(name) = &tree
            && let Some(index) = placeholders.iter().position(|placeholder| placeholder == name)
        {
            return paths[index].clone();
        }
        tree.into()
    };
    let in_attribute = |tree| match tree {
        TokenTree::Group(attribute) if attribute.delimiter() == Delimiter::Bracket => {
            match &Vec::from_iter(attribute.stream())[..] {
                [TokenTree::Ident(name), TokenTree::Group(list)] if name == "derive" => {
                    let list = list.stream().into_iter().map(replace);
                    quote!([derive(#(#list)*)])
                }
                _ => quote!(#attribute),
            }
        }
        other => other.into(),
    };
    items.into_iter().map(in_attribute).collect()
}
