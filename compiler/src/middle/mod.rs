//! From generic IR to simple, concrete IR. This floor knows no target.

pub(crate) mod differentiate;
pub(crate) mod simplify;
pub(crate) mod specialize;
