//! From the reports of the phases to the diagnostics that callers get.

use super::Session;
use crate::base::Set;
use crate::base::diagnostic::{
    Code, Diagnostic, Related, Report, Severity, Suggestion, WarningLevel,
};
use crate::base::limits;
use crate::base::options::Options;
use crate::base::source::{Origin, Span};

impl Session {
    /// The reports in source order, each once, without the warnings that are turned off.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut reports = std::mem::take(&mut self.reports);
        reports.truncate(self.trusted_reports.unwrap_or(usize::MAX));
        reports.retain(|report| !self.may_be_due_to_syntax_error(report));
        for report in &mut reports {
            self.leave_library(report);
        }
        // A failure of the compiler after a mistake in the source is most likely its consequence.
        if reports.iter().any(|report| report.code != Code::Internal && !report.code.is_warning()) {
            reports.retain(|report| report.code != Code::Internal);
        }
        // Such a warning says nothing new once its place has been reached.
        let errors = reports.iter().filter(|report| !report.code.is_warning());
        let failed: Set<Span> = errors.map(|report| report.span).collect();
        reports
            .retain(|report| report.code != Code::ErrorIfReached || !failed.contains(&report.span));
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
        if errors > limits::ERRORS
            && let Some(last) = diagnostics.last_mut()
        {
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
            let message = format!("`{text}` is not the code of a warning");
            self.report(Code::Unsupported, Span::NONE, message).about(text);
        }
    }

    /// Moves a report out of the library, to the first related place that the user wrote.
    fn leave_library(&self, report: &mut Report) {
        let is_users = |&(span, _): &(Span, String)| !self.sources.is_library(span);
        if self.sources.is_library(report.span)
            && let Some(at) = report.related.iter().position(is_users)
        {
            (report.span, _) = report.related.remove(at);
        }
    }

    /// How a report is shown, after the options and `#pragma warning`. `None` hides it.
    fn severity(&self, report: &Report) -> Option<Severity> {
        if !report.code.is_warning() {
            return Some(Severity::Error);
        }
        let is_named = |code: &String| Code::warning(code) == Some(report.code);
        let has_level = |level| {
            self.warning_levels.iter().any(|range| {
                range.code == report.code
                    && range.level == level
                    && range.span.contains(report.span)
            })
        };
        let is_in_library = report.span != Span::NONE && self.sources.is_library(report.span);
        let Options { disabled_warnings: disabled, denied_warnings: denied, .. } = &self.options;
        if is_in_library || has_level(WarningLevel::Off) || disabled.iter().any(is_named) {
            return None;
        }
        // An option that names the warning wins over one for all warnings.
        if denied.iter().any(is_named) {
            return Some(Severity::Error);
        }
        let has_all = |codes: &[String]| codes.iter().any(|code| code == "all");
        if has_all(disabled) {
            return None;
        }
        let is_denied = has_level(WarningLevel::Error) || has_all(denied);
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
        let suggestion = report.edit.as_ref().map(|edit| {
            let is_written_there = self.sources.text(edit.span) == edit.old;
            let location = if is_written_there { self.sources.locate(edit.span) } else { None };
            Suggestion { text: edit.new.clone(), location }
        });
        let subject = report.subject.clone();
        Diagnostic { severity, code, message, location, related, notes, subject, suggestion }
    }
}
