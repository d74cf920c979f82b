//! Errors and warnings.

mod code;
mod explain;
mod public;
mod render;

pub use code::Code;
pub use explain::explain;
pub use public::{Diagnostic, Location, Related, Severity, Suggestion};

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
    pub subject: Option<String>,
    pub edit: Option<Edit>,
}

/// A change to the source that would probably fix a mistake.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub span: Span,
    /// The span has this text, unless a macro has written it.
    pub old: String,
    pub new: String,
}

impl Report {
    pub fn new(code: Code, span: Span, message: String) -> Self {
        let (related, notes) = (Vec::new(), Vec::new());
        Self { code, span, message, related, notes, subject: None, edit: None }
    }

    /// Names what the options or an `import` asked for, which a caller may have a place for.
    pub fn about(&mut self, subject: impl Into<String>) -> &mut Self {
        self.subject = Some(subject.into());
        self
    }

    /// Offers the name that was probably meant where `written` stands, if there is one.
    pub fn did_you_mean(&mut self, written: &str, meant: Option<String>) -> &mut Self {
        if let Some(meant) = meant {
            self.message += &format!("; did you mean `{meant}`?");
            self.replace(written, meant);
        }
        self
    }

    /// Offers other text in the place of what is reported.
    pub fn replace(&mut self, written: &str, new: String) -> &mut Self {
        self.edit = Some(Edit { span: self.span, old: written.into(), new });
        self
    }

    /// Offers to put text after a token.
    pub fn insert_after(&mut self, token: Span, text: &str) -> &mut Self {
        let span = Span { start: token.end, end: token.end };
        self.edit = Some(Edit { span, old: String::new(), new: text.into() });
        self
    }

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
