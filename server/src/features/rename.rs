//! Renames a declaration, unless that would change what any shader means.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use inslang_compiler::Severity;
use inslang_compiler::analysis::{Analysis, Declaration, DeclarationKind, FileId};
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::references::{Key, Occurrence, Search, search};
use super::{Failure, symbols, unseen};
use crate::text::lexer::{Language, Token, is_in_word, lex};
use crate::text::uri::canonical;
use crate::workspace::{ENTRIES, Program, Site, Span, Workspace};

struct Edit {
    span: Span,
    text: String,
}

pub fn prepare(
    workspace: &mut Workspace,
    asked: &TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, Failure> {
    let Some(site) = workspace.site(asked) else { return Ok(None) };
    let Some(range) = name_at(&site)? else { return Ok(None) };
    Ok(Some(PrepareRenameResponse::Range(site.view.span(&range).positions(workspace.encoding))))
}

pub fn rename(
    workspace: &mut Workspace,
    asked: &RenameParams,
) -> Result<Option<WorkspaceEdit>, Failure> {
    // The index does not follow every edit, and here no `#include` may be missed.
    workspace.forget_index();
    let Some(site) = workspace.site(&asked.text_document_position) else { return Ok(None) };
    let (Some(written), Some(mut found)) = (name_at(&site)?, search(workspace, &site)) else {
        return Ok(None);
    };
    if !is_name(&asked.new_name) {
        return Err(Failure::refusal(format!("`{}` is not a name", asked.new_name)));
    }
    if workspace.index().is_partial {
        let message =
            format!("the workspace has over {ENTRIES} files, so some uses may be unknown");
        return Err(Failure::refusal(message));
    }
    // In `[Range]`, what is written lacks the end of `RangeAttribute`.
    let unwritten = found.declaration.name.strip_prefix(&site.view.text()[written]);
    let new_name = [&asked.new_name, unwritten.unwrap_or_default()].concat();

    add_unchecked_text(&site, &mut found)?;
    let mut edits: BTreeMap<PathBuf, Vec<Edit>> = BTreeMap::new();
    for (key, occurrence) in &found.occurrences {
        let edit = edit(workspace, occurrence, &found.declaration.name, &new_name)?;
        edits.entry(key.path.clone()).or_default().push(edit);
    }
    unseen::refuse(workspace, &found)?;
    verify(workspace, &found, &edits)?;

    let to_protocol =
        |edit: Edit| TextEdit::new(edit.span.positions(workspace.encoding), edit.text);
    let changes = edits
        .into_iter()
        .map(|(path, edits)| (workspace.uri(&path), edits.into_iter().map(to_protocol).collect()));
    Ok(Some(WorkspaceEdit::new(HashMap::from_iter(changes))))
}

/// The name under the cursor, if it is of a kind that can be renamed.
fn name_at(site: &Site) -> Result<Option<Range<usize>>, Failure> {
    let analysis = site.program.analysis();
    let Some(file) = site.file() else { return Ok(None) };
    let Some(id) = analysis.declaration_at(file, site.offset) else { return Ok(None) };
    let Declaration { name, kind, place, .. } = &analysis[id];
    if *kind == DeclarationKind::Module {
        return Err(Failure::refusal("a module has the name of its file, or of its Rust module"));
    }
    if !is_name(name) || matches!(kind, DeclarationKind::Constructor | DeclarationKind::Subscript) {
        return Err(Failure::refusal("the language gives this its name"));
    }
    if place.as_ref().is_none_or(|place| site.program.span(place).is_none()) {
        return Err(not_ours(name));
    }
    let used = analysis.use_at(file, site.offset).map(|used| &used.place);
    Ok(used.or(place.as_ref()).map(|place| place.range.clone()))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_in_word)
}

fn not_ours(name: &str) -> Failure {
    Failure::refusal(format!(
        "`{name}` is declared in a library or an option, outside this project"
    ))
}

fn edit(workspace: &mut Workspace, at: &Occurrence, old: &str, new: &str) -> Result<Edit, Failure> {
    let span = at.span.clone().filter(|span| is_of_project(workspace, &span.document.path));
    let span = span.ok_or_else(|| not_ours(old))?;
    let unwritten = old.strip_prefix(span.text()).filter(|&rest| matches!(rest, "" | "Attribute"));
    let Some(unwritten) = unwritten else {
        return Err(Failure::refusal(format!("a macro writes `{old}` at {}", span.describe())));
    };
    Ok(Edit { span, text: new.strip_suffix(unwritten).unwrap_or(new).into() })
}

fn is_of_project(workspace: &mut Workspace, path: &Path) -> bool {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let is_downloaded = cargo_home.is_some_and(|home| path.starts_with(canonical(&home)));
    !is_downloaded && workspace.index().covers(path)
}

/// Looks for the name in directives and in skipped branches, where the compiler says nothing of it.
/// For a macro those are uses too, since the preprocessor has no scopes.
fn add_unchecked_text(site: &Site, found: &mut Search) -> Result<(), Failure> {
    let Search { declaration, occurrences, programs } = found;
    let name = &declaration.name;
    let is_macro = declaration.kind == DeclarationKind::Macro;
    let function = enclosing_function(&site.program, declaration);
    for program in programs {
        if is_macro && program.options.defines.iter().any(|(defined, _)| defined == name) {
            return Err(Failure::refusal(format!("`{name}` is also defined by an option")));
        }
        for (file, view) in program.views() {
            let tokens = lex(view.text(), Language::Slang).tokens;
            for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.text == name) {
                let span = view.span(&token.range());
                let is_in_scope = function.as_ref().is_none_or(|function| {
                    function.document.path == span.document.path
                        && function.range.contains(&span.range.start)
                });
                if !is_in_scope
                    || occurrences.contains_key(&Key::of(&span))
                    || !is_unchecked(program.analysis(), file, &tokens[..=at])
                {
                    continue;
                }
                if !is_macro {
                    return Err(Failure::refusal(format!(
                        "`{name}` also stands in a macro or a skipped branch at {}, where its \
                         meaning is not known",
                        span.describe()
                    )));
                }
                occurrences
                    .insert(Key::of(&span), Occurrence { span: Some(span), is_declaration: false });
            }
        }
    }
    Ok(())
}

/// For a local or a parameter, the text outside which it has no uses.
fn enclosing_function(program: &Program, declaration: &Declaration) -> Option<Span> {
    if !matches!(declaration.kind, DeclarationKind::Local | DeclarationKind::Parameter) {
        return None;
    }
    let function = &program.analysis()[declaration.parent?];
    let place = function.place.as_ref()?;
    let view = program.view_of(place.file)?;
    let tokens = lex(view.text(), Language::Slang).tokens;
    Some(view.span(&symbols::extent(&tokens, &place.range, function.kind)))
}

/// Whether the last token may be a use that the analysis does not have.
fn is_unchecked(analysis: &Analysis, file: FileId, tokens: &[Token]) -> bool {
    let name = tokens[tokens.len() - 1];
    if !name.is_in_directive {
        return analysis.skipped.iter().any(|skipped| skipped.touches(file, name.start));
    }
    match &tokens[tokens.iter().rposition(|token| token.starts_line).unwrap_or(0)..] {
        [_, Token { text: "define", .. }, defined, open @ Token { text: "(", .. }, rest @ ..]
            if defined.end() == open.start =>
        {
            let mut parameters = rest.iter().take_while(|token| token.text != ")");
            parameters.all(|parameter| parameter.text != name.text)
        }
        [_, Token { text: "define" | "undef" | "if" | "ifdef" | "ifndef" | "elif", .. }, _, ..] => {
            true
        }
        _ => false,
    }
}

/// Checks the programs again with the edits made. Each name must mean what it meant before.
fn verify(
    workspace: &Workspace,
    found: &Search,
    edits: &BTreeMap<PathBuf, Vec<Edit>>,
) -> Result<(), Failure> {
    let mut changed = workspace.with_texts(edits.iter().map(|(path, edits)| {
        let mut text = edits[0].span.document.text.clone();
        for edit in edits.iter().rev() {
            text.replace_range(edit.span.range.clone(), &edit.text);
        }
        (path.clone(), text)
    }));
    let errors = |program: &Program| -> Vec<String> {
        let all = program.analysis().diagnostics.iter();
        all.filter(|found| found.severity == Severity::Error)
            .map(|error| error.message.clone())
            .collect()
    };
    let meanings = |program: &Program| {
        Vec::from_iter(program.analysis().uses.iter().map(|used| used.declaration))
    };
    for before in &found.programs {
        let Some(after) = changed.program(&before.unit) else {
            return Err(Failure::refusal("the new name would break a `shader!`"));
        };
        let (known, now) = (errors(before), errors(&after));
        if now.len() > known.len() {
            let error = now.iter().find(|error| !known.contains(error)).unwrap_or(&now[0]);
            return Err(Failure::refusal(format!("the new name would cause an error: {error}")));
        }
        if meanings(before) != meanings(&after) {
            return Err(Failure::refusal("the new name would hide another, or be hidden by it"));
        }
    }
    Ok(())
}
