//! What the preprocessor has done, which an editor asks about and no syntax tree shows.

use crate::base::Name;
use crate::base::source::{SourceId, Span};

#[derive(Default)]
pub(crate) struct Preprocessed {
    pub definitions: Vec<MacroDefinition>,
    pub uses: Vec<MacroUse>,
    /// The path in each `#include` and `__include`, with the file that it names.
    pub includes: Vec<(Span, SourceId)>,
    /// The branches of conditionals that were not taken.
    pub skipped: Vec<Span>,
}

pub(crate) struct MacroDefinition {
    pub name: Name,
    pub span: Span,
    /// All that follows `#define`.
    pub line: Span,
    /// The file that was being preprocessed, which may have included the definition.
    pub main_file: SourceId,
}

pub(crate) struct MacroUse {
    pub name: Name,
    pub span: Span,
    /// The name in the definition that was in force.
    pub definition: Span,
}
