//! Diagnostics as callers get them: plain data that needs no source at hand.

use std::ops::Range;
use std::path::PathBuf;

use super::WarningLevel;
use super::{Code, Report};
use crate::base::Set;
use crate::limits;
use crate::session::Session;
use crate::source::{Origin, Sources, Span};

/// An error or a warning. `Display` writes it in rustc's format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// The stable code, such as `E0200`.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// Where, unless it concerns no place in the source.
    pub location: Option<Location>,
    /// Other places that explain it.
    pub related: Vec<Related>,
    /// Further explanation and advice.
    pub notes: Vec<String>,
}

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// There is no output.
    Error,
    /// The program is valid, but perhaps not what was meant.
    Warning,
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// What is there.
    pub message: String,
    /// Where.
    pub location: Location,
}

/// A range of source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// What kind of text it is in.
    pub origin: Origin,
    /// The file, or the name that `#line` gave it.
    pub file: PathBuf,
    /// The bytes in the text.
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

    fn locate_with_line(&self, span: Span, longest: usize) -> Option<Location> {
        let position = self.position(span)?;
        let file = &self[position.source];
        let start = (span.start - file.base) as usize;
        Some(Location {
            origin: file.origin,
            file: position.path.into(),
            range: start..start + self.text(span).len(),
            line: position.line,
            column: position.column,
            source_line: Some(position.line_text)
                .filter(|line| line.len() <= longest)
                .unwrap_or("")
                .into(),
        })
    }
}

impl Session {
    /// The reports in source order, each once, without the warnings that are turned off.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut reports = std::mem::take(&mut self.reports);
        reports.truncate(self.halted_at.unwrap_or(usize::MAX));
        reports.retain(|report| !self.may_be_due_to_syntax_error(report));
        reports.iter_mut().for_each(|report| self.leave_library(report));
        // A failure of the compiler after a mistake in the source is most likely its consequence.
        if reports.iter().any(|report| report.code != Code::Internal && !report.code.is_warning()) {
            reports.retain(|report| report.code != Code::Internal);
        }
        reports.sort_by_key(|report| report.span.start);

        let (mut seen, mut diagnostics) = (Set::default(), Vec::<Diagnostic>::new());
        let (mut errors, mut warnings) = (0, 0);
        for report in &reports {
            let Some(severity) = self.severity(report) else { continue };
            let count = if severity == Severity::Error { &mut errors } else { &mut warnings };
            if seen.insert((report.span, &report.message)) {
                *count += 1;
                if *count <= limits::ERRORS {
                    diagnostics.push(self.publish(report, severity));
                }
            }
        }
        if let Some(last) = diagnostics.last_mut().filter(|_| errors > limits::ERRORS) {
            last.notes.push(format!("{} more errors are not shown", errors - limits::ERRORS));
        }
        diagnostics
    }

    /// Reports options that name no warning. A number may be one of slangc's that we never give.
    pub fn check_warning_options(&mut self) {
        let named = self.options.denied_warnings.iter().chain(&self.options.disabled_warnings);
        let mut unknown: Vec<String> = named.filter(|text| *text != "all").cloned().collect();
        unknown.retain(|text| Code::warning(text).is_none() && text.parse::<u32>().is_err());
        for text in unknown {
            self.report(
                Code::Unsupported,
                Span::NONE,
                format!("`{text}` is not the code of a warning"),
            );
        }
    }

    /// Moves a report out of the library, to the first related place that the user wrote.
    fn leave_library(&self, report: &mut Report) {
        if self.sources.is_library(report.span)
            && let Some(at) = report.related.iter().position(|it| !self.sources.is_library(it.0))
        {
            report.span = report.related.remove(at).0;
        }
    }

    fn severity(&self, report: &Report) -> Option<Severity> {
        let names_it = |text: &String| Code::warning(text) == Some(report.code);
        if !report.code.is_warning() {
            return Some(Severity::Error);
        }
        let is_in_library = report.span != Span::NONE && self.sources.is_library(report.span);
        let has_level = |wanted| {
            self.warning_levels.iter().any(|&(code, level, span)| {
                (code, level) == (report.code, wanted)
                    && (span.start..span.end).contains(&report.span.start)
            })
        };
        if is_in_library
            || has_level(WarningLevel::Off)
            || self.options.disabled_warnings.iter().any(|it| names_it(it) || it == "all")
        {
            return None;
        }
        let is_denied = has_level(WarningLevel::Error)
            || self.options.denied_warnings.iter().any(|it| names_it(it) || it == "all");
        Some(if is_denied { Severity::Error } else { Severity::Warning })
    }

    fn publish(&self, report: &Report, severity: Severity) -> Diagnostic {
        let (mut related, mut notes) = (Vec::new(), Vec::new());
        for (span, message) in &report.related {
            match self
                .sources
                .locate_with_line(*span, usize::MAX)
                .filter(|at| at.origin != Origin::Library)
            {
                Some(location) => related.push(Related { message: message.clone(), location }),
                None => notes.push(format!("{message} (in the standard library)")),
            }
        }
        notes.extend_from_slice(&report.notes);
        let (code, message) = (report.code.text(), report.message.clone());
        let location = self.sources.locate_with_line(report.span, usize::MAX);
        Diagnostic { severity, code, message, location, related, notes }
    }
}
