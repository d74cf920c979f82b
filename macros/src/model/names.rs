//! Slang names as Rust names.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use inslang_compiler::reflect::Declaration;
use inslang_compiler::{Location, Related};
use proc_macro2::{Ident, Span};

use crate::report::Reporter;

/// Rust's keywords, in ascending order for a binary search.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords that cannot be raw identifiers.
const RESERVED: &[&str] = &["crate", "self", "Self", "super", "_"];

/// `computeMain` and `MVPMatrix` become `compute_main` and `mvp_matrix`.
pub fn snake_case(name: &str) -> String {
    if is_snake_case(name) {
        return name.into();
    }
    let (chars, mut snake) =
        (name.chars().collect::<Vec<_>>(), String::with_capacity(2 * name.len()));
    for (at, &char) in chars.iter().enumerate() {
        let starts_word = char.is_uppercase() && at > 0 && {
            let next_is_lower = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
            chars[at - 1].is_lowercase() || chars[at - 1].is_alphanumeric() && next_is_lower
        };
        if starts_word {
            snake.push('_');
        }
        if char.is_ascii_alphanumeric() {
            snake.push(char.to_ascii_lowercase());
        } else if char.is_alphanumeric() {
            snake.extend(char.to_lowercase());
        } else {
            snake.push('_');
        }
    }
    snake
}

/// Most names need no change, and at opt-level 0 this loop makes no call.
fn is_snake_case(name: &str) -> bool {
    let mut bytes = name.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9' | b'_', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes.is_empty()
}

pub fn screaming_case(name: &str) -> String {
    snake_case(name).to_uppercase()
}

/// `light_data` and `Pair<float>` become `LightData` and `PairFloat`; `VSInput` stays.
pub fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for word in name.split(|char: char| !char.is_alphanumeric()) {
        let mut chars = word.chars();
        camel.extend(chars.next().into_iter().flat_map(char::to_uppercase).chain(chars));
    }
    camel
}

/// Makes any name an identifier.
pub fn ident(name: &str) -> Ident {
    let span = Span::call_site();
    if KEYWORDS.binary_search(&name).is_ok() {
        Ident::new_raw(name, span)
    } else if RESERVED.contains(&name) {
        Ident::new(&format!("{name}_"), span)
    } else if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        ident(&format!("_{name}_"))
    } else if name.is_ascii() {
        Ident::new(name, span)
    } else {
        // Slang allows more letters than Rust, and only rustc knows which.
        let escaped =
            || name.escape_default().filter(|&letter| letter.is_alphanumeric() || letter == '_');
        std::panic::catch_unwind(|| Ident::new(name, Span::call_site()))
            .unwrap_or_else(|_| ident(&escaped().collect::<String>()))
    }
}

/// Tells apart declarations that have one name in different scopes of the shader.
pub struct Qualifier<'a> {
    /// For each name, the scopes that all its declarations share.
    shared: HashMap<&'a str, &'a [String]>,
}

impl<'a> Qualifier<'a> {
    pub fn new(all: impl Iterator<Item = &'a Declaration>) -> Self {
        let mut shared = HashMap::<&str, &[String]>::new();
        for Declaration { name, scopes, .. } in
            all.filter(|declaration| !declaration.scopes.is_empty())
        {
            let common = shared.entry(name).or_insert(scopes);
            *common = &common[..common.iter().zip(scopes).take_while(|(a, b)| a == b).count()];
        }
        Self { shared }
    }

    /// `Lamp.` for the struct `Lamp.Params` if there is another `Params`, and otherwise nothing.
    pub fn prefix(&self, declaration: &Declaration) -> String {
        let shared = self.shared.get(&*declaration.name).map_or(0, |scopes| scopes.len());
        declaration.scopes.iter().skip(shared).map(|scope| format!("{scope}.")).collect()
    }

    pub fn qualify(&self, declaration: &Declaration) -> Declaration {
        declaration.renamed(self.prefix(declaration) + &declaration.name)
    }
}

/// The names that are taken in one Rust namespace.
#[derive(Default)]
pub struct Scope {
    /// For each Rust name, the Slang name that took it, and where that stands.
    taken: BTreeMap<String, (String, Option<Location>)>,
}

impl Scope {
    /// Takes `rust` for what the user called `slang`. If it is taken, that is an error.
    pub fn declare(
        &mut self,
        rust: &str,
        slang: &str,
        location: Option<&Location>,
        reporter: &mut Reporter,
    ) -> Ident {
        let ident = ident(rust);
        let owner = (slang.to_owned(), location.cloned());
        if let Some((other, place)) = self.taken.insert(ident.to_string(), owner) {
            let message = format!("`{other}` and `{slang}` are both `{ident}` in Rust; rename one");
            let related =
                place.map(|location| Related::new(format!("`{other}` is here"), location));
            reporter.error(location, message, related);
        }
        ident
    }

    /// Takes a name if it is free, and tells whether it was.
    pub fn try_take(&mut self, name: &Ident) -> bool {
        let Entry::Vacant(free) = self.taken.entry(name.to_string()) else { return false };
        free.insert((name.to_string(), None));
        true
    }

    /// Takes a name for something generated, which gives way to the user's names.
    pub fn invent(&mut self, preferred: &str, otherwise: &str) -> Ident {
        let (mut name, mut number) = (ident(preferred), 1);
        while !self.try_take(&name) {
            name =
                if number == 1 { ident(otherwise) } else { ident(&format!("{otherwise}{number}")) };
            number += 1;
        }
        name
    }
}
