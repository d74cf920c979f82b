//! The state that all phases of one compilation share.

use crate::base::Names;
use crate::diagnostic::{Code, Report};
use crate::source::{Sources, Span};

#[derive(Default)]
pub(crate) struct Session {
    pub names: Names,
    pub sources: Sources,
    pub reports: Vec<Report>,
}

impl Session {
    /// Records an error or a warning; the code says which.
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        self.reports.push_mut(Report {
            code,
            span,
            message: message.into(),
            related: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(|report| !report.code.is_warning())
    }
}
