//! What a program shows to the host: the inputs and outputs of its stages, its bindings, and
//! reflection. This floor knows no one writer.

mod attributes;
pub(crate) mod bind;
mod declare;
pub(crate) mod describe;
pub(crate) mod stage;

use crate::base::reflect;
use crate::ir::Module;

/// A module in the form that any target can take: its resources have their
/// bindings, and its bytes their places.
#[derive(Clone, Default)]
pub(crate) struct Program {
    pub module: Module,
    pub bindings: bind::Bindings,
    pub entries: Vec<stage::Entry>,
    /// Complete but for what only the target knows.
    pub reflection: reflect::Module,
}

impl Program {
    /// The writers go through the three lists of entry points by one index.
    pub fn assert_described(&self) {
        let count = self.module.entry_points.len();
        assert_eq!(self.entries.len(), count, "each entry point has been wrapped");
        assert_eq!(
            self.reflection.entry_points.len(),
            count,
            "each entry point has been described"
        );
    }
}
