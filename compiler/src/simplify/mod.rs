//! Inlining, promotion of variables to values, folding, unrolling and removal of dead code.

use crate::ir::Module;
use crate::session::Session;

/// How much to do beyond what correctness needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Inlines and unrolls only where it must.
    Required,
    Full,
}

/// Simplifies a concrete module in place, and reports what had to be constant and is not.
///
/// Globals and structs keep their handles. Functions are renumbered, and only those stay that entry
/// points, initializers of globals and exported constants reach.
pub(crate) fn simplify(_session: &mut Session, _module: &mut Module, _effort: Effort) {}
