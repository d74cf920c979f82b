//! The fragments of a `macro_rules!` wrapper, such as `$e:expr` and `$t:ty`.
//!
//! rustc hands one over in invisible brackets, and does not say of which kind it is. An expression
//! must keep its precedence, while brackets around a type or a statement would be a mistake.

use proc_macro2::{TokenStream, TokenTree};

/// The words that start a statement or an item, in Rust and in Slang.
const STATEMENTS: [&str; 12] = [
    "let", "return", "if", "while", "for", "break", "continue", "const", "static", "struct",
    "enum", "pub",
];

/// Whether the fragment is an expression with an operator outside all brackets.
pub fn needs_brackets(fragment: TokenStream) -> bool {
    let trees = Vec::from_iter(fragment);
    if let [TokenTree::Ident(first), ..] = &trees[..]
        && STATEMENTS.iter().any(|word| first == word)
    {
        return false;
    }
    let is_operator = |tree: &TokenTree| match tree {
        TokenTree::Punct(punct) => "+-*/%&|^=!<>".contains(punct.as_char()),
        TokenTree::Ident(word) => word == "as",
        _ => false,
    };
    trees.iter().any(is_operator) && !is_generic_type(&trees)
}

/// Whether it is a path with arguments, such as `a::B<C<2>, -1>::D`. No expression looks the same,
/// since Rust refuses `a < b > c`.
fn is_generic_type(trees: &[TokenTree]) -> bool {
    let symbol = |tree: Option<&TokenTree>| match tree {
        Some(TokenTree::Punct(punct)) => Some(punct.as_char()),
        _ => None,
    };
    let mut depth = 0;
    for (at, tree) in trees.iter().enumerate() {
        let next = trees.get(at + 1);
        match symbol(Some(tree)) {
            Some('<') if symbol(next) != Some('<') => depth += 1,
            Some('>') if depth > 1 => depth -= 1,
            Some('>') if depth == 1 && (next.is_none() || symbol(next) == Some(':')) => depth = 0,
            Some(',' | '-') if depth > 0 => {}
            Some(':') | None => {}
            Some(_) => return false,
        }
    }
    depth == 0 && trees.iter().any(|tree| symbol(Some(tree)) == Some('<'))
}
