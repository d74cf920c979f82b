//! The modules and `use` items of one Rust file.

use std::path::Path;

use super::braces;
use super::shader::{self, Shader};
use super::source::{RustPath, Source, unraw};
use crate::text::lexer::{Language, Token, lex};

#[derive(Default)]
pub struct Outline {
    /// The file itself comes first, and then each `mod` in it.
    pub scopes: Vec<Scope>,
    pub shaders: Vec<Shader>,
}

#[derive(Default)]
pub struct Scope {
    pub parent: Option<usize>,
    pub name: String,
    /// The value of `#[path]`.
    pub path: Option<String>,
    /// Whether it is `mod name;`, whose items are in another file.
    pub is_in_own_file: bool,
    pub items: Vec<Item>,
}

pub struct Item {
    /// `None` for a glob import.
    pub name: Option<String>,
    pub target: Target,
    /// Whether it stands in a block, which may be a function's or that of a macro like `cfg_if!`.
    is_in_block: bool,
}

pub enum Target {
    Scope(usize),
    Shader(usize),
    Path(RustPath),
}

struct Block {
    end: usize,
    scope: usize,
    is_module: bool,
}

impl Outline {
    /// The paths in options start at `crate_folder`.
    pub fn new(text: &str, crate_folder: &Path) -> Self {
        let lexed = lex(text, Language::Rust);
        let source = Source { text, ends: braces::pair(text, &lexed.tokens), lexed };
        let tokens = &source.lexed.tokens[..];
        let mut outline = Self { scopes: vec![Scope::default()], shaders: Vec::new() };
        let mut blocks = vec![Block { end: tokens.len(), scope: 0, is_module: true }];
        let (mut at, mut path) = (0, None);
        while at < tokens.len() {
            while blocks.pop_if(|block| block.end <= at).is_some() {}
            let Block { scope, is_module, .. } = blocks[blocks.len() - 1];
            let word = |ahead: usize| tokens.get(at + ahead).map_or("", |token| token.text);
            let mut items = Vec::new();
            at = match [word(0), word(1), word(2)] {
                ["#", "[", "path"] => {
                    path = Some(word(4).trim_matches('"').to_owned());
                    at + 3
                }
                ["mod", name, after @ (";" | "{")] => {
                    let (inner, is_in_own_file) = (outline.scopes.len(), after == ";");
                    let (parent, name, path) = (Some(scope), unraw(name), path.take());
                    items.push((Some(name.clone()), Target::Scope(inner)));
                    outline.scopes.push(Scope {
                        parent,
                        name,
                        path,
                        is_in_own_file,
                        items: vec![],
                    });
                    if !is_in_own_file {
                        let end = source.ends[at + 2];
                        blocks.push(Block { end, scope: inner, is_module: true });
                    }
                    at + 3
                }
                ["use", ..] | ["extern", "crate", _] => {
                    let is_global = word(0) == "extern";
                    let tree = &tokens[at + 1 + usize::from(is_global)..];
                    read_use_tree(tree, RustPath { is_global, segments: Vec::new() }, &mut items);
                    at + 1
                }
                ["shader", "!", "{" | "(" | "["] => {
                    let (shaders, end) = shader::read_all(&source, at + 2, scope, crate_folder);
                    for shader in shaders {
                        let target = Target::Shader(outline.shaders.len());
                        items.push((Some(shader.name.clone()), target));
                        outline.shaders.push(shader);
                    }
                    end
                }
                ["{", ..] => {
                    blocks.push(Block { end: source.ends[at], scope, is_module: false });
                    at + 1
                }
                _ => at + 1,
            };
            let item = |(name, target)| Item { name, target, is_in_block: !is_module };
            outline.scopes[scope].items.extend(items.into_iter().map(item));
        }
        for scope in &mut outline.scopes {
            // Lookup takes the first item that fits.
            scope.items.sort_by_key(|item| (item.name.is_none(), item.is_in_block));
        }
        outline
    }
}

/// Adds each name that the use tree at the start of `tokens` brings in.
fn read_use_tree(tokens: &[Token], mut path: RustPath, items: &mut Vec<(Option<String>, Target)>) {
    // The length of the path before each open brace.
    let mut prefixes = Vec::new();
    let (mut alias, mut is_glob, mut previous) = (None, false, "");
    for token in tokens {
        let prefix = prefixes.last().copied().unwrap_or(0);
        match token.text {
            "::" => path.is_global |= path.segments.is_empty(),
            "*" => is_glob = true,
            "{" => prefixes.push(path.segments.len()),
            "as" => {}
            name if previous == "as" => alias = Some(unraw(name)),
            "self" if prefix > 0 => {}
            name if token.is_word() => path.segments.push(unraw(name)),
            "," | "}" | ";" => {
                if !matches!(previous, "," | "{" | "}") {
                    let name = alias.take().or_else(|| path.segments.last().cloned());
                    items.push((if is_glob { None } else { name }, Target::Path(path.clone())));
                }
                is_glob = false;
                path.segments.truncate(prefix);
                if token.text == ";" || token.text == "}" && prefixes.pop().is_none() {
                    return;
                }
            }
            _ => return,
        }
        previous = token.text;
    }
}
