//! Diagnostics as callers get them: plain data that needs no source at hand.

use std::ops::Range;
use std::path::PathBuf;

use super::Code;
use crate::base::source::{Origin, Sources, Span};

/// An error or a warning. `Display` writes it in rustc's format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the diagnostic stops the compilation.
    pub severity: Severity,
    /// The stable code, such as `E0200`.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// The source text that is wrong. A diagnostic about an option or a whole file has none.
    pub location: Option<Location>,
    /// Other places that explain the diagnostic.
    pub related: Vec<Related>,
    /// Further explanation and advice.
    pub notes: Vec<String>,
    /// The name that the diagnostic is about, where an option or an `import` gave that name.
    pub subject: Option<String>,
    /// What was probably meant.
    pub suggestion: Option<Suggestion>,
}

impl Diagnostic {
    /// Whether the diagnostic has this code.
    pub fn is(&self, code: Code) -> bool {
        self.code == code.text()
    }
}

/// Text that would probably fix a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suggestion {
    /// What to write.
    pub text: String,
    /// The text to replace, which is empty for an insertion. What a macro has written has no place.
    pub location: Option<Location>,
}

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The compilation gives no output.
    Error,
    /// The program is valid, but perhaps not what was meant.
    Warning,
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// What the place has to do with the diagnostic.
    pub message: String,
    /// The source text that the message is about.
    pub location: Location,
}

impl Related {
    /// A place, and what is there.
    pub fn new(message: impl Into<String>, location: Location) -> Self {
        Self { message: message.into(), location }
    }
}

/// A range of source text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// What kind of text the range is in.
    pub origin: Origin,
    /// The file, or the name that `#line` gave it.
    pub file: PathBuf,
    /// The path by which the file was read, where `#line` has given it another name.
    pub renamed_from: Option<PathBuf>,
    /// The offsets of the first byte and of the byte after the last, in that text.
    pub range: Range<usize>,
    /// The line of the start, from 1.
    pub line: u32,
    /// The column of the start, from 1, in characters.
    pub column: u32,
    /// The text of that line. Outside diagnostics, a very long one is left empty.
    pub source_line: String,
}

/// A copy of a longer line for each declaration on it would take quadratic memory.
const LONG_LINE: usize = 1024;

impl Sources {
    /// A span in the form that outlives the compilation.
    pub fn locate(&self, span: Span) -> Option<Location> {
        self.locate_with_line(span, LONG_LINE)
    }

    /// Like [`Self::locate`], but keeps a source line of up to `longest` bytes.
    pub fn locate_with_line(&self, span: Span, longest: usize) -> Option<Location> {
        let position = self.position(span)?;
        let file = &self[position.source];
        let start = (span.start - file.base) as usize;
        let is_too_long = position.line_text.len() > longest;
        Some(Location {
            origin: file.origin,
            file: position.path.into(),
            renamed_from: if position.is_renamed { Some(file.path.clone()) } else { None },
            range: start..start + self.text(span).len(),
            line: position.line,
            column: position.column,
            source_line: if is_too_long { String::new() } else { position.line_text.into() },
        })
    }
}
