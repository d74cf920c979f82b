//! Diagnostics for people and for editors.

use inslang_compiler::{Diagnostic, Location};
use serde_json::{Value, json};

use crate::args::ErrorFormat;

pub fn render(diagnostics: &[Diagnostic], format: ErrorFormat) -> String {
    let render = |diagnostic| match format {
        ErrorFormat::Human => format!("{diagnostic}\n\n"),
        ErrorFormat::Json => format!("{}\n", to_json(diagnostic)),
    };
    diagnostics.iter().map(render).collect()
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let related = diagnostic.related.iter();
    let related =
        related.map(|it| json!({ "message": it.message, "location": location(&it.location) }));
    json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": diagnostic.location.as_ref().map(location),
        "related": Value::from_iter(related),
        "notes": diagnostic.notes,
        "rendered": diagnostic.to_string(),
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
