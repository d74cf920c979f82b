//! What syntax errors have made unreliable, so that later phases' errors about it are not shown.

use super::Session;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::{Name, Set};

#[derive(Default)]
pub(crate) struct Damage {
    /// Text that may not mean what it was parsed as.
    pub places: Vec<Span>,
    /// The names in skipped text, which may have declared them.
    pub names: Set<Name>,
    /// A type may lack a member, or a function an overload.
    pub to_declarations: bool,
    /// An import or the name of a declaration is lost, so any name may be missing.
    pub to_any_name: bool,
}

impl Session {
    /// Whether a report may be the mere consequence of a syntax error, and should not be shown.
    pub fn may_be_due_to_syntax_error(&mut self, report: &Report) -> bool {
        let damage = &self.damage;
        let mut is_lost =
            || damage.names.contains(&self.names.intern(self.sources.text(report.span)));
        let follows = match report.code {
            code if code.is_about_syntax() => return false,
            Code::Unsupported | Code::LimitExceeded | Code::ModuleNotFound => return false,
            Code::UnknownName => damage.to_any_name || is_lost(),
            Code::UnknownMember => damage.to_declarations || is_lost(),
            _ => damage.to_declarations,
        };
        follows || damage.places.iter().any(|place| place.contains(report.span))
    }
}
