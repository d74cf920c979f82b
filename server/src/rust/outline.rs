//! The modules and `use` items of one Rust file.

use std::ops::Range;
use std::path::Path;

use super::braces;
use super::shader::{self, Shader};
use super::source::{RustPath, Source, unraw};
use crate::text::lexer::{Language, Token, lex_with_open_strings};

/// Each string that lacks its closing quote costs another pass over the file.
const OPEN_STRINGS: usize = 8;

#[derive(Default)]
pub struct Outline {
    /// The file itself comes first, and then each `mod` in it.
    pub scopes: Vec<Scope>,
    pub shaders: Vec<Shader>,
    /// The other names under which the file imports `shader!`.
    pub aliases: Vec<String>,
    /// Every other macro that the file defines or calls.
    pub macros: Vec<Macro>,
    /// The attributes of each module whose `#[file]` depends on a condition.
    pub conditional_files: Vec<Range<usize>>,
}

/// A `macro_rules!`, or a call of a macro.
pub struct Macro {
    pub name: String,
    pub is_definition: bool,
    /// Its brackets, with all between them.
    pub range: Range<usize>,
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
        let mut open_strings = Vec::new();
        loop {
            let lexed = lex_with_open_strings(text, Language::Rust, &open_strings);
            let ends = braces::pair(text, &lexed.tokens);
            let source = Source { text, ends, lexed, conditions: Default::default() };
            match Self::read(&source, crate_folder) {
                (_, Some(open)) if open_strings.len() < OPEN_STRINGS => open_strings.push(open),
                (outline, _) => return outline,
            }
        }
    }

    /// It also gives the start of the first string in a `shader!` that lacks its closing quote.
    fn read(source: &Source, crate_folder: &Path) -> (Self, Option<usize>) {
        let tokens = &source.lexed.tokens[..];
        let (scopes, aliases) = (vec![Scope::default()], aliases(tokens));
        let (mut outline, mut open_string) = (Self { scopes, aliases, ..Self::default() }, None);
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
                [name, "!", "{" | "(" | "["]
                    if name == "shader" || outline.aliases.iter().any(|alias| alias == name) =>
                {
                    let call = shader::read_all(source, at + 2, scope, crate_folder);
                    for shader in call.shaders {
                        let target = Target::Shader(outline.shaders.len());
                        items.push((Some(shader.name.clone()), target));
                        outline.shaders.push(shader);
                    }
                    outline.conditional_files.extend(call.conditional_files);
                    open_string = open_string.or(first_open_string(&tokens[at..call.end]));
                    call.end
                }
                ["macro_rules", "!", name] | [name, "!", "{" | "(" | "["]
                    if tokens[at].is_word() =>
                {
                    let is_definition = word(0) == "macro_rules";
                    let range = bracketed(source, at + 2 + usize::from(is_definition));
                    outline.macros.push(Macro { name: unraw(name), is_definition, range });
                    at + 1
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
        (outline, open_string)
    }
}

/// Each `name` of a `shader as name`.
fn aliases(tokens: &[Token]) -> Vec<String> {
    let renamings = tokens.array_windows().filter(|[before, old, keyword, _]| {
        matches!(before.text, "::" | "{" | ",") && [old.text, keyword.text] == ["shader", "as"]
    });
    renamings.map(|[.., new]| unraw(new.text)).collect()
}

/// In Slang no string spans lines. In an attribute one may, and then the argument ends with it.
fn first_open_string(tokens: &[Token]) -> Option<usize> {
    tokens.iter().enumerate().find_map(|(at, token)| {
        let mut lines = token.text.lines();
        let spans_lines = token.text.starts_with('"')
            && lines.next().is_some_and(|line| !line.ends_with('\\'))
            && lines.next().is_some();
        let ends_argument =
            tokens.get(at + 1).is_some_and(|next| matches!(next.text, "]" | ")" | ","));
        if spans_lines && !ends_argument { Some(token.start) } else { None }
    })
}

/// From the bracket with this index to the one that closes it.
fn bracketed(source: &Source, open: usize) -> Range<usize> {
    let (tokens, text_end) =
        (&source.lexed.tokens[open.min(source.ends.len())..], source.text.len());
    let mut depth = 0;
    let close = tokens.iter().find(|token| {
        depth += token.nesting();
        depth <= 0
    });
    tokens.first().map_or(text_end, |open| open.start)..close.map_or(text_end, Token::end)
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
