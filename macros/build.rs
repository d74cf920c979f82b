//! Marks this build of the macro, so that it never takes an expansion that another build has kept.
//!
//! Cargo runs this again when a file of the package changes, or one of its build dependencies.
//! Those are the macro's own dependencies for just that reason.

use std::time::SystemTime;
use std::{env, fs};

fn main() {
    let folder = env::var("OUT_DIR").unwrap_or_default() + "/expansions";
    _ = fs::remove_dir_all(&folder);
    _ = fs::create_dir(&folder);
    println!("cargo::rustc-env=EXPANSIONS={folder}");
    println!("cargo::rustc-env=BUILD={:?}", SystemTime::now());
}
