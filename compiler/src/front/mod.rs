//! From Slang source, binary modules or SPIR-V to the IR. This floor knows the language, and no target.

pub(crate) mod check;
pub(crate) mod lower;
pub(crate) mod read_spirv;
pub(crate) mod serialize;
pub(crate) mod syntax;
