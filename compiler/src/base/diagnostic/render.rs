//! Diagnostics as text, in rustc's format.

use std::fmt::{self, Display, Formatter};

use super::{Diagnostic, Location, Severity};
use crate::base::source::Origin;

/// The characters of a source line that are shown on either side of the start of a range.
const CONTEXT: usize = 120;
const TAB: &str = "    ";

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let places =
            self.location.iter().chain(self.related.iter().map(|related| &related.location));
        let gutter = places.map(|at| at.line.to_string().len()).max().unwrap_or(0);
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)?;
        if let Some(location) = &self.location {
            location.write_snippet(f, gutter, "^")?;
        }
        for note in &self.notes {
            let note = note.replace('\n', &format!("\n{:gutter$}         ", ""));
            write!(f, "\n{:gutter$} = note: {note}", "")?;
        }
        for related in &self.related {
            write!(f, "\nnote: {}", related.message)?;
            related.location.write_snippet(f, gutter, "-")?;
        }
        Ok(())
    }
}

/// `file:line:column`
impl Display for Location {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

impl Location {
    /// The place and its marked source line, on new lines, as a diagnostic shows them.
    pub fn snippet(&self) -> impl Display {
        fmt::from_fn(|f| self.write_snippet(f, self.line.to_string().len(), "^"))
    }

    fn write_snippet(&self, f: &mut Formatter, gutter: usize, mark: &str) -> fmt::Result {
        // A binary module holds no text.
        if self.origin == Origin::Module {
            return write!(f, "\n{:gutter$}--> {self}", "");
        }
        let line = &self.source_line;
        let offset =
            |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
        let column = self.column as usize - 1;
        let (from, start) = (offset(line, column.saturating_sub(CONTEXT)), offset(line, column));
        let to = start + offset(&line[start..], CONTEXT);
        let end = line.floor_char_boundary(to.min(start + self.range.len()));
        let before = if from > 0 { "..." } else { "" };
        let after = if to < line.len() { "..." } else { "" };

        let shown = printable(&line[from..to]);
        let indent = before.len() + width(&line[from..start]);
        let marks = mark.repeat(width(&line[start..end]).max(1));
        write!(f, "\n{:gutter$}--> {self}\n{:gutter$} |", "", "")?;
        write!(f, "\n{:>gutter$} | {before}{shown}{after}", self.line)?;
        write!(f, "\n{:gutter$} | {:indent$}{marks}", "", "")
    }
}

/// Keeps control characters in the source from reaching the terminal.
fn printable(text: &str) -> String {
    text.replace('\t', TAB).replace(char::is_control, "\u{fffd}")
}

/// The cells that a terminal gives the text.
fn width(text: &str) -> usize {
    let cells = |c| match c as u32 {
        0x09 => TAB.len(),
        0x300..=0x36f | 0x200b..=0x200f | 0xfe00..=0xfe0f => 0,
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff => 2,
        0xff00..=0xff60 | 0x1f300..=0x1faff | 0x20000..=0x3fffd => 2,
        _ => 1,
    };
    text.chars().map(cells).sum()
}
