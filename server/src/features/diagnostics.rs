//! Errors and warnings, and the fixes that the compiler suggests.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::{Code, Severity, Suggestion};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, TextEdit, WorkspaceEdit,
};

use crate::text::uri;
use crate::workspace::{Program, Span, Workspace};

#[derive(Default)]
pub struct Report {
    /// Every open document has an entry, and so has each other file with an error.
    pub by_file: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// The modules in which only a full compilation can find more.
    pub uncompiled: Vec<Arc<Program>>,
}

struct Finding {
    span: Span,
    diagnostic: Diagnostic,
    fix: Option<Fix>,
}

struct Fix {
    title: String,
    span: Span,
    text: String,
}

pub fn of_open_documents(workspace: &mut Workspace) -> Report {
    let mut report = Report::default();
    for document in workspace.open_documents() {
        report.by_file.entry(document.path.clone()).or_default();
        for program in workspace.programs_of(&document) {
            for Finding { span, diagnostic, .. } in findings(workspace, &program) {
                let is_error = diagnostic.severity == Some(DiagnosticSeverity::ERROR);
                if is_error || span.document.path == document.path {
                    let known = report.by_file.entry(span.document.path.clone()).or_default();
                    if !known.contains(&diagnostic) {
                        known.push(diagnostic);
                    }
                }
            }
            if is_worth_compiling(&program) && program.compiled().is_none() {
                report.uncompiled.push(program);
            }
        }
    }
    report
}

pub fn fixes(workspace: &mut Workspace, asked: &CodeActionParams) -> Option<CodeActionResponse> {
    let document = workspace.document(&uri::to_path(&asked.text_document.uri))?;
    let mut actions = Vec::new();
    for program in workspace.programs_of(&document) {
        for Finding { span, diagnostic, fix } in findings(workspace, &program) {
            let Some(fix) = fix else { continue };
            let edited = workspace.location(&fix.span);
            let is_asked = |range: lsp_types::Range| {
                range.start <= asked.range.end && asked.range.start <= range.end
            };
            if span.document.path != document.path
                || !is_asked(diagnostic.range) && !is_asked(edited.range)
            {
                continue;
            }
            let edits = [(edited.uri, vec![TextEdit::new(edited.range, fix.text)])];
            let action = CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(WorkspaceEdit::new(HashMap::from(edits))),
                is_preferred: Some(true),
                ..CodeAction::default()
            }
            .into();
            if !actions.contains(&action) {
                actions.push(action);
            }
        }
    }
    Some(actions)
}

/// The later phases judge by a target and by entry points, which only a `shader!` module is known
/// to have.
fn is_worth_compiling(program: &Program) -> bool {
    program.shader.as_ref().is_some_and(|shader| shader.mistakes.is_empty())
        && program.analysis().diagnostics.iter().all(|found| found.severity != Severity::Error)
}

fn findings(workspace: &Workspace, program: &Program) -> Vec<Finding> {
    let plain = |span: Span, message| {
        let diagnostic = Diagnostic {
            range: span.positions(workspace.encoding),
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("inslang".into()),
            message,
            ..Diagnostic::default()
        };
        Finding { span, diagnostic, fix: None }
    };
    // As in the macro, a wrong option could make the compiler see mistakes that are not there.
    if let Some(shader) = program.shader.as_ref().filter(|shader| !shader.mistakes.is_empty()) {
        let mistakes = shader.mistakes.iter();
        return mistakes
            .map(|wrong| plain(shader.span(&wrong.range), wrong.message.clone()))
            .collect();
    }
    let reported = match program.compiled() {
        Some(compilation) if is_worth_compiling(program) => &compilation.diagnostics,
        _ => &program.analysis().diagnostics,
    };
    let finding = |found: &inslang_compiler::Diagnostic| {
        let located = found.location.as_ref().and_then(|location| program.locate(location));
        let lines = std::iter::once(&found.message).chain(&found.notes).map(String::as_str);
        let mut finding =
            plain(located.or_else(|| program.anchor())?, Vec::from_iter(lines).join("\n"));
        let diagnostic = &mut finding.diagnostic;
        diagnostic.code = Some(NumberOrString::String(found.code.into()));
        if found.severity == Severity::Warning {
            diagnostic.severity = Some(DiagnosticSeverity::WARNING);
        }
        // rustc may well find a module that another macro has written.
        if found.is(Code::ModuleNotFound)
            && let Some(name) = &found.subject
            && program.lost_imports.contains(name)
        {
            diagnostic.severity = Some(DiagnosticSeverity::WARNING);
            diagnostic.message = format!(
                "the language server finds no `shader!` module for `{name}`, so it shows no later errors"
            );
        }
        for related in &found.related {
            if let Some(span) = program.locate(&related.location) {
                let (location, message) = (workspace.location(&span), related.message.clone());
                let all = diagnostic.related_information.get_or_insert_default();
                all.push(DiagnosticRelatedInformation { location, message });
            }
        }
        finding.fix = found.suggestion.as_ref().and_then(|suggestion| fix(program, suggestion));
        Some(finding)
    };
    reported.iter().filter_map(finding).collect()
}

fn fix(program: &Program, suggestion: &Suggestion) -> Option<Fix> {
    let span = program.locate(suggestion.location.as_ref()?)?;
    let text = suggestion.text.clone();
    let verb = if span.range.is_empty() { "Insert" } else { "Change to" };
    Some(Fix { title: format!("{verb} `{text}`"), span, text })
}
