//! Tests of the compiler that are more than one file in `cases/`.

mod analysis;
mod binary;
mod bytecode;
mod damaged_spirv;
mod derivatives;
mod half_typed;
mod memory_model;
mod mutation;
mod optimizer;
mod profiles;
mod program;
mod random;
mod spirv_decorations;
mod termination;
mod textures;
