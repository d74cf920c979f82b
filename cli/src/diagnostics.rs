//! Diagnostics for people and for editors.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use inslang_compiler::{Diagnostic, Location, Severity};
use serde_json::{Value, json};

use crate::args::ErrorFormat;

/// The text for people has colours, which [`anstream`] removes unless they go to a terminal.
pub fn render(diagnostics: &[Diagnostic], format: ErrorFormat) -> String {
    let render = |diagnostic| match format {
        ErrorFormat::Human => format!("{}\n\n", annotate(diagnostic, &Renderer::styled())),
        ErrorFormat::Json => format!("{}\n", to_json(diagnostic)),
    };
    diagnostics.iter().map(render).collect()
}

fn annotate(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut main = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
    if let Some(location) = &diagnostic.location {
        main = with_place(main, location, AnnotationKind::Primary);
    }
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(note));
    let mut groups = vec![main.elements(notes)];
    for related in &diagnostic.related {
        let note = Group::with_title(Level::NOTE.primary_title(&related.message));
        groups.push(with_place(note, &related.location, AnnotationKind::Context));
    }
    renderer.render(&groups)
}

fn with_place<'a>(group: Group<'a>, location: &'a Location, kind: AnnotationKind) -> Group<'a> {
    let (path, line) = (location.file.to_string_lossy(), location.line as usize);
    let column = location.column as usize;
    // A binary module holds no text.
    if location.origin == inslang_compiler::Origin::Module {
        return group.element(Origin::path(path).line(line).char_column(column));
    }
    let text = &location.source_line;
    let start = text.char_indices().nth(column - 1).map_or(text.len(), |(offset, _)| offset);
    let end = text.floor_char_boundary(start + location.range.len());
    let snippet = Snippet::source(text).path(path).line_start(line);
    group.element(snippet.annotation(kind.span(start..end)))
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let related = diagnostic.related.iter().map(
        |related| json!({ "message": related.message, "location": location(&related.location) }),
    );
    json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": diagnostic.location.as_ref().map(location),
        "related": Value::from_iter(related),
        "notes": diagnostic.notes,
        "rendered": annotate(diagnostic, &Renderer::plain()),
    })
}

fn location(location: &Location) -> Value {
    json!({
        "file": location.file.to_string_lossy(),
        "line": location.line,
        "column": location.column,
        "byteStart": location.range.start,
        "byteEnd": location.range.end,
    })
}
