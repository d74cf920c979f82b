//! Errors and warnings.

mod code;
mod explain;
mod public;
mod render;

pub(crate) use code::Code;
pub use explain::explain;
pub use public::{Diagnostic, Location, Related, Severity};

use crate::base::source::Span;

/// What `#pragma warning` makes of a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WarningLevel {
    Off,
    Error,
}

/// The text in which `#pragma warning` gives a warning another level.
#[derive(Clone, Copy)]
pub(crate) struct WarningRange {
    pub code: Code,
    pub level: WarningLevel,
    pub span: Span,
}

/// An error or warning as a phase records it.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Report {
    /// Points at another place that explains this one.
    pub fn related(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        self.related.push((span, message.into()));
        self
    }

    pub fn note(&mut self, message: impl Into<String>) -> &mut Self {
        self.notes.push(message.into());
        self
    }
}
