//! What each target can do, the passes that fit a program to it, and the writers.

pub(crate) mod bytecode;
pub(crate) mod capabilities;
pub(crate) mod features;
pub(crate) mod legalize;
pub(crate) mod profile;
pub(crate) mod spirv;
pub(crate) mod termination;
pub(crate) mod wgsl;
