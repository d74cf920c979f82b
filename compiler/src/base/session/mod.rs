//! The state that all phases of one compilation share.

mod damage;
mod load;
mod preprocessed;
mod publish;

pub(crate) use damage::Damage;
pub(crate) use load::{ModuleFile, ModulePath};
pub(crate) use preprocessed::{MacroDefinition, MacroUse, Preprocessed};

use std::sync::Arc;

use crate::base::diagnostic::{Code, Report, WarningRange};
use crate::base::options::Options;
use crate::base::source::{Disk, FileSystem, Sources, Span};
use crate::base::{Map, Names, limits};

pub(crate) struct Session {
    pub options: Options,
    pub files: Arc<dyn FileSystem>,
    pub names: Names,
    pub sources: Sources,
    /// The lexer's table of keywords, which it makes for the first file.
    pub words: Vec<u8>,
    /// The doc comments before a token, by the offset of the token.
    pub doc_comments: Map<u32, Span>,
    pub damage: Damage,
    pub reports: Vec<Report>,
    /// The number of reports after which the rest may be mere consequences, and are not shown.
    trusted_reports: Option<usize>,
    is_halted: bool,
    /// Set for `analyze`, which wants every doc comment, and all that can be known after an error.
    pub is_analyzing: bool,
    /// It stays empty unless the session is analyzing.
    pub preprocessed: Preprocessed,
    /// Where `#pragma warning` has turned a warning off, or into an error.
    pub warning_levels: Vec<WarningRange>,
    /// Who asked for the instance around a static assertion. Its last operand is an index here.
    pub requesters: Vec<Vec<(Span, String)>>,
    /// The text that `Options::dump_ir` asks for; each phase appends its own.
    pub ir_dump: String,
    /// Set once a binary module is open, whose code no checker of this compilation has seen.
    pub has_binary_modules: bool,
    stack_start: usize,
}

impl Default for Session {
    fn default() -> Self {
        Self::new(Options::default(), Arc::new(Disk))
    }
}

impl Session {
    pub fn new(options: Options, files: Arc<dyn FileSystem>) -> Self {
        Self {
            options,
            files,
            names: Names::default(),
            sources: Sources::default(),
            words: Vec::new(),
            doc_comments: Map::default(),
            damage: Damage::default(),
            reports: Vec::new(),
            trusted_reports: None,
            is_halted: false,
            is_analyzing: false,
            preprocessed: Preprocessed::default(),
            warning_levels: Vec::new(),
            requesters: Vec::new(),
            ir_dump: String::new(),
            has_binary_modules: false,
            stack_start: stack_address(),
        }
    }

    /// Records an error or a warning; the code says which.
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        self.reports.push_mut(Report::new(code, span, message.into()))
    }

    /// Reports IR that no checked source gives. A binary module with right checksums can hold any.
    pub fn report_inconsistency(&mut self, what: &str) {
        assert!(self.has_binary_modules, "{what}");
        let message = format!("the code of a binary module is inconsistent ({what})");
        self.report(Code::InvalidModule, Span::NONE, message)
            .note("build the module again from its source");
        self.halt();
    }

    /// The bytes of stack that are in use, on the thread that made the session.
    pub fn stack_in_use(&self) -> usize {
        self.stack_start.abs_diff(stack_address())
    }

    /// Marks the last error as one after which no work makes sense. Later reports are dropped.
    pub fn halt(&mut self) {
        self.lose_context();
        self.is_halted = true;
    }

    /// Marks the last error as one that hides text, such as a missing file, which may have declared
    /// anything. Later reports are dropped, and only an analysis goes on.
    pub fn lose_context(&mut self) {
        self.trusted_reports.get_or_insert(self.reports.len());
        self.is_halted |= !self.is_analyzing;
    }

    /// Whether the errors are so many, or so grave, that looking for more is a waste of time.
    pub fn is_flooded(&self) -> bool {
        self.is_halted
            || self.reports.len() > limits::REPORTS
                && !self.reports[self.reports.len() - 1].code.is_warning()
    }

    /// Reports a place once, though it is compiled in several instances or inlined in several calls.
    pub fn report_once(&mut self, code: Code, span: Span, message: String) -> Option<&mut Report> {
        if self.reports.iter().any(|report| report.code == code && report.span == span) {
            return None;
        }
        Some(self.report(code, span, message))
    }

    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(|report| !report.code.is_warning())
    }
}

fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
