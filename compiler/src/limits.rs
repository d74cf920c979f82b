//! Bounds on the input, far above real use. Past one, the answer is an error and not a crash or a
//! hang.

/// The bytes of all sources of a compilation.
pub(crate) const SOURCE_BYTES: usize = 16 << 20;
/// The tokens that the preprocessor handles for one file, with its includes and macro expansions.
pub(crate) const TOKENS: usize = 4 << 20;
pub(crate) const INCLUDE_DEPTH: u32 = 200;
/// Macro calls in the arguments of macro calls.
pub(crate) const MACRO_DEPTH: u32 = 256;
/// The depth of a syntax tree. Each operator in a chain such as `a + b + c` adds a level.
pub(crate) const NESTING: u32 = 2048;
/// The errors that one compilation shows.
pub(crate) const ERRORS: usize = 200;
/// The stack of the compiler's thread, which must hold every phase at [`NESTING`] levels. Only the
/// pages that are used cost memory.
pub(crate) const STACK_BYTES: usize = 256 << 20;
