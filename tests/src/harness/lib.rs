//! Compiles and runs the files in `cases/`, whose README describes them. Both test programs use it.

#![expect(missing_docs, reason = "only the tests beside it use this library")]

#[cfg(feature = "wgpu-30")]
pub extern crate wgpu30 as wgpu;
#[cfg(not(feature = "wgpu-30"))]
pub extern crate wgpu31 as wgpu;

pub mod case;
pub mod check;
pub mod cpu;
pub mod files;
pub mod foreign;
pub mod gpu;
pub mod reflection;
pub mod reread;
pub mod stored;
pub mod validate;
mod value;

use std::path::{Path, PathBuf};

/// An error says what went wrong, for a person to read.
pub type Outcome = Result<(), String>;

/// `INSLANG_CASES` says where the cases are once the tests have been packed for another machine.
pub fn cases_folder() -> PathBuf {
    let in_repository = || Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    std::env::var_os("INSLANG_CASES").map_or_else(in_repository, PathBuf::from)
}

/// The files with this extension in and below the folder, apart from those in `support` folders.
pub fn case_files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("support") {
            files.extend(case_files(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}
