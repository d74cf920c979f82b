//! Finds a name in text that the compiler's analysis says nothing of, but that a build may read.
//!
//! A rename would leave such a use behind. What the word means there is not known, so each check
//! errs towards refusing.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use inslang_compiler::analysis::DeclarationKind;

use super::Failure;
use super::references::{Key, Search};
use crate::text::lexer::{Language, Token, lex};
use crate::workspace::{Document, Mention, Program, Span, Unit, View, Workspace, file_stem};

/// The words by which a module reaches declarations outside its own text.
const REACHING: [&str; 5] = ["use", "import", "include", "__include", "file"];

/// Fails if the name may have a use that the search has not found.
pub fn refuse(workspace: &mut Workspace, found: &Search) -> Result<(), Failure> {
    let name = &found.declaration.name;
    let refusal = |span: Span, place: &str| {
        let at = span.describe();
        Err(Failure::refusal(format!("`{name}` also stands at {at}, in {place}")))
    };
    if found.declaration.kind == DeclarationKind::Local {
        return Ok(());
    }
    if let Some(span) = in_options(found) {
        return refusal(span, "an option, which a rename does not change");
    }
    if found.declaration.kind == DeclarationKind::Parameter {
        return Ok(());
    }
    let namesakes = namesakes(workspace, found);
    if let Some(span) = behind_skipped_lines(workspace, found, &namesakes) {
        return refusal(span, "text that a skipped `#include` or `import` would join to this");
    }
    if let Some(span) = in_unexpanded_modules(workspace, found, &namesakes) {
        return refusal(span, "a module that another macro writes, or that a `cfg_attr` changes");
    }
    Ok(())
}

fn in_options(found: &Search) -> Option<Span> {
    let shaders = found.programs.iter().filter_map(|program| program.shader.as_ref());
    let mut words =
        shaders.flat_map(|shader| shader.option_words.iter().map(|word| shader.span(word)));
    words.find(|word| is_the_name(word.text(), found))
}

fn is_the_name(word: &str, found: &Search) -> bool {
    let (word, name) = (word.trim_start_matches("r#"), &found.declaration.name);
    word == name || name.strip_suffix("Attribute") == Some(word)
}

/// The first word that is spelled like the name and that the search has not found. `span` tells
/// where a range of the text lies.
fn other_word(
    tokens: &[Token],
    found: &Search,
    span: impl Fn(Range<usize>) -> Span,
) -> Option<Span> {
    let words = tokens.iter().filter(|token| is_the_name(token.text, found));
    words
        .map(|word| span(word.range()))
        .find(|span| !found.occurrences.contains_key(&Key::of(span)))
}

/// A Slang text, and all that may include or import it, also indirectly.
struct Reach {
    view: View,
    mentions: Vec<Mention>,
    /// The text itself, and those with the mentions.
    units: Vec<Unit>,
}

impl Reach {
    fn of(workspace: &mut Workspace, unit: Unit, view: View) -> Self {
        let (index, mut mentions, mut units) = (workspace.index(), Vec::new(), vec![unit]);
        let mut next = 0;
        while let Some(unit) = units.get(next) {
            next += 1;
            let Unit::File(path) = unit else { continue };
            let Some(document) = workspace.document(path) else { continue };
            for mention in index.mentions_of(&document) {
                mentions.push(mention.clone());
                if !units.contains(&mention.by) {
                    units.push(mention.by.clone());
                }
            }
        }
        Self { view, mentions, units }
    }

    fn programs(&self, workspace: &mut Workspace) -> Vec<Arc<Program>> {
        let mut programs = Vec::new();
        for unit in &self.units {
            match unit {
                Unit::Shader { .. } => programs.extend(workspace.program(unit)),
                Unit::File(path) => {
                    let document = workspace.document(path);
                    programs.extend(document.iter().flat_map(|file| workspace.programs_of(file)));
                }
            }
        }
        programs
    }

    fn is_read_by(&self, program: &Program) -> bool {
        program.file_of(&self.view).is_some()
    }

    /// Whether the program does not read the text, but might under other macros.
    fn is_skipped_by(&self, workspace: &Workspace, program: &Program) -> bool {
        let is_skipped = |Mention { by, offset, .. }: &Mention| {
            let file = view_of(workspace, by).and_then(|view| program.file_of(&view));
            let mut skipped = program.analysis().skipped.iter();
            file.is_some_and(|file| skipped.any(|branch| branch.touches(file, *offset)))
        };
        !self.is_read_by(program) && self.mentions.iter().any(is_skipped)
    }
}

fn view_of(workspace: &Workspace, unit: &Unit) -> Option<View> {
    match unit {
        Unit::File(path) => workspace.document(path).map(View::of_file),
        Unit::Shader { rust_file, index } => {
            View::of_body(&workspace.document(rust_file)?.shaders().nth(*index)?)
        }
    }
}

/// Each Slang text that has the name where the search has not found it.
fn namesakes(workspace: &mut Workspace, found: &Search) -> Vec<(Span, Reach)> {
    let name = &found.declaration.name;
    let stem = name.strip_suffix("Attribute").unwrap_or(name);
    let mut namesakes = Vec::new();
    for path in &workspace.index().paths {
        let document = workspace.document(path).filter(|document| document.text.contains(stem));
        for (unit, view) in document.iter().flat_map(Workspace::texts) {
            let tokens = lex(view.text(), Language::Slang).tokens;
            if let Some(word) = other_word(&tokens, found, |range| view.span(&range)) {
                namesakes.push((word, Reach::of(workspace, unit, view)));
            }
        }
    }
    namesakes
}

/// A namesake that would be in one program with the declaration, if a branch were not skipped.
fn behind_skipped_lines(
    workspace: &mut Workspace,
    found: &Search,
    namesakes: &[(Span, Reach)],
) -> Option<Span> {
    let mut homes = Vec::new();
    for occurrence in found.occurrences.values().filter(|found| found.is_declaration) {
        let Some(span) = &occurrence.span else { continue };
        for (unit, view) in Workspace::texts(&span.document) {
            if view.offset(span.range.start).is_some() {
                homes.push(Reach::of(workspace, unit, view));
            }
        }
    }
    for (word, namesake) in namesakes {
        for program in namesake.programs(workspace) {
            let is_skipped = |reach: &Reach| reach.is_skipped_by(workspace, &program);
            let is_joined = if is_skipped(namesake) {
                homes.iter().any(|home| home.is_read_by(&program) || is_skipped(home))
            } else {
                namesake.is_read_by(&program) && homes.iter().any(is_skipped)
            };
            if is_joined {
                return Some(word.clone());
            }
        }
    }
    None
}

/// A namesake in such a module, or in a file that it names.
fn in_unexpanded_modules(
    workspace: &mut Workspace,
    found: &Search,
    namesakes: &[(Span, Reach)],
) -> Option<Span> {
    for pieces in unexpanded_modules(workspace) {
        let lexed = Vec::from_iter(pieces.iter().map(|piece| lex(piece.text(), Language::Rust)));
        let tokens = || lexed.iter().flat_map(|lexed| &lexed.tokens);
        if !tokens().any(|token| REACHING.contains(&token.text)) {
            continue;
        }
        for (piece, lexed) in pieces.iter().zip(&lexed) {
            let span = |range: Range<usize>| Span {
                document: piece.document.clone(),
                range: piece.range.start + range.start..piece.range.start + range.end,
            };
            if let Some(word) = other_word(&lexed.tokens, found, span) {
                return Some(word);
            }
        }
        let stems: HashSet<String> =
            tokens().map(|token| file_stem(Path::new(token.text.trim_matches('"')))).collect();
        let is_named =
            |unit: &Unit| matches!(unit, Unit::File(path) if stems.contains(&file_stem(path)));
        if let Some((word, _)) =
            namesakes.iter().find(|(_, reach)| reach.units.iter().any(is_named))
        {
            return Some(word.clone());
        }
    }
    None
}

/// The pieces of Rust text from which rustc makes modules that the server does not know: a macro
/// that leads to `shader!` with all its calls, or the attributes of a conditional `#[file]`.
fn unexpanded_modules(workspace: &mut Workspace) -> Vec<Vec<Span>> {
    let index = workspace.index();
    let documents =
        Vec::from_iter(index.rust_paths.iter().flat_map(|path| workspace.document(path)));
    let span = |document: &Arc<Document>, range: &Range<usize>| Span {
        document: document.clone(),
        range: range.clone(),
    };
    let (mut modules, mut wrappers) = (Vec::new(), BTreeMap::<String, Vec<Span>>::new());
    for document in documents.iter().filter(|document| document.text.contains("shader")) {
        let outline = document.outline();
        modules.extend(outline.conditional_files.iter().map(|range| vec![span(document, range)]));
        // Another file may import the macro under this name.
        wrappers.extend(outline.aliases.iter().map(|alias| (alias.clone(), Vec::new())));
    }
    let mut pending = Vec::from_iter(wrappers.keys().cloned().chain(["shader".to_owned()]));
    while let Some(called) = pending.pop() {
        for document in documents.iter().filter(|document| document.text.contains(&called)) {
            for each in &document.outline().macros {
                let text = span(document, &each.range);
                if !each.is_definition && each.name == called {
                    wrappers.entry(called.clone()).or_default().push(text);
                } else if each.is_definition && is_template_for(&called, text.text()) {
                    if !wrappers.contains_key(&each.name) {
                        pending.push(each.name.clone());
                    }
                    wrappers.entry(each.name.clone()).or_default().push(text);
                }
            }
        }
    }
    modules.extend(wrappers.into_values());
    modules
}

/// Whether the rules of a macro call another. A `shader!` without a `$` is served as it stands.
fn is_template_for(called: &str, rules: &str) -> bool {
    let tokens = lex(rules, Language::Rust).tokens;
    tokens.array_windows().any(|[name, bang]| name.text == called && bang.text == "!")
        && (called != "shader" || rules.contains('$'))
}
