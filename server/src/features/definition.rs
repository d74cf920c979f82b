//! The way from a name or a path to where it is declared.

use std::path::Path;

use inslang_compiler::Origin;
use inslang_compiler::analysis::{DeclarationKind, FileId};
use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse, TextDocumentPositionParams};

use super::Failure;
use crate::rust::Body;
use crate::text::uri;
use crate::workspace::{Site, Span, Workspace};

pub fn find(
    workspace: &mut Workspace,
    asked: &GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>, Failure> {
    let at = &asked.text_document_position_params;
    let span = match workspace.site(at) {
        Some(site) => declared(workspace, &site)?,
        None => file_of_module(workspace, at),
    };
    Ok(span.map(|span| workspace.location(&span).into()))
}

/// Follows the path in `#[file]`.
fn file_of_module(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Span> {
    let document = workspace.document(&uri::to_path(&at.text_document.uri))?;
    let offset = document.offset(at.position, workspace.encoding);
    document.shaders().find_map(|shader| match &shader.body {
        Body::File { path, written } if written.contains(&offset) => span_in(workspace, path, 0..0),
        _ => None,
    })
}

fn declared(workspace: &Workspace, site: &Site) -> Result<Option<Span>, Failure> {
    let Some(Target { file, range }) = target(site) else { return Ok(None) };
    if let Some(view) = site.program.view_of(file) {
        return Ok(Some(match (range, view.shader()) {
            (Some(range), _) => view.span(&range),
            (None, Some(shader)) => Span { range: shader.name_range.clone(), ..view.span(&(0..0)) },
            (None, None) => view.span(&(0..0)),
        }));
    }
    let file = &site.program.analysis()[file];
    // An option is in no file, and a binary module has no text.
    if !matches!(file.origin, Origin::Library | Origin::File) {
        return Ok(None);
    }
    let path = workspace.library.write(file).map_err(|error| {
        Failure::refusal(format!("cannot write a copy of the standard library: {error}"))
    })?;
    Ok(span_in(workspace, &path, range.unwrap_or_default()))
}

struct Target {
    file: FileId,
    /// `None` for the file as a whole.
    range: Option<std::ops::Range<usize>>,
}

fn target(site: &Site) -> Option<Target> {
    let (analysis, file) = (site.program.analysis(), site.file()?);
    let mut includes = analysis.includes.iter();
    if let Some(include) = includes.find(|include| include.place.touches(file, site.offset)) {
        return Some(Target { file: include.file, range: None });
    }
    let constructor = analysis.use_at(file, site.offset).and_then(|used| used.constructor);
    let named = constructor.or_else(|| analysis.declaration_at(file, site.offset))?;
    let declaration = &analysis[analysis[named].definition.unwrap_or(named)];
    let place = declaration.place.clone()?;
    let is_module = declaration.kind == DeclarationKind::Module;
    Some(Target { file: place.file, range: if is_module { None } else { Some(place.range) } })
}

fn span_in(workspace: &Workspace, path: &Path, range: std::ops::Range<usize>) -> Option<Span> {
    Some(Span { document: workspace.document(path)?, range })
}
