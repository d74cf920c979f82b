//! The bounds on what a module's attributes can make large.

/// The permutations of one module. The build compiles each.
pub const PERMUTATIONS: usize = 256;

/// The combinations of a module's switches, before `except` leaves any out.
pub const COMBINATIONS: usize = 65_536;

/// The resources in an unbounded array to which `#[array_len]` gives no length.
pub const SLICE_LEN: u32 = 256;
