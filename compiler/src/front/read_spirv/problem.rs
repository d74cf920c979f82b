//! Why a module cannot be read.

use super::decode::Instruction;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;

pub(super) type Result<T> = std::result::Result<T, Problem>;

pub(super) struct Problem {
    code: Code,
    detail: String,
    /// The name of the instruction, and its line in the listing.
    place: Option<(&'static str, Span)>,
}

impl Problem {
    /// Blames the instruction, unless another one has been blamed.
    pub fn at(mut self, instruction: &Instruction) -> Self {
        self.place.get_or_insert((instruction.name(), instruction.span));
        self
    }

    pub fn report(self, session: &mut Session) {
        let verdict = match self.code {
            Code::InvalidSpirv => "is invalid",
            Code::LimitExceeded => "exceeds a limit",
            _ => "is not supported",
        };
        let (mut message, span) = match self.place {
            Some((name, span)) => (format!("`Op{name}` {verdict}"), span),
            None => (format!("the SPIR-V module {verdict}"), Span::NONE),
        };
        if !self.detail.is_empty() {
            message += &format!(": {}", self.detail);
        }
        session.report(self.code, span, message);
    }
}

fn fail<T>(code: Code, detail: impl Into<String>) -> Result<T> {
    Err(Problem { code, detail: detail.into(), place: None })
}

pub(super) fn invalid<T>(detail: impl Into<String>) -> Result<T> {
    fail(Code::InvalidSpirv, detail)
}

pub(super) fn unsupported<T>(detail: impl Into<String>) -> Result<T> {
    fail(Code::Unsupported, detail)
}

pub(super) fn too_large<T>(detail: impl Into<String>) -> Result<T> {
    fail(Code::LimitExceeded, detail)
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { invalid(otherwise) }
}

/// Blames the instruction for whatever goes wrong in `read`.
pub(super) fn blame<T>(instruction: &Instruction, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|problem| problem.at(instruction))
}
