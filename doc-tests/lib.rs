//! Makes a doctest of every Rust block in `README.md` and `docs/*.md`.
//!
//! A block that names a file finds it in this folder.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
