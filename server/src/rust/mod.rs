//! As much of Rust as it takes to find `shader!` modules, and the crates that hold them.

mod braces;
mod cargo;
mod conditions;
mod excerpt;
mod header;
mod outline;
mod shader;
mod source;

pub use cargo::{Packages, package_folder};
pub use excerpt::Excerpt;
pub use outline::{Outline, Target};
pub use shader::{Body, Shader};
pub use source::RustPath;
