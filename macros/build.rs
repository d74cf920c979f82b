//! Empties the cache of expansions, and marks it so that no entry of another build is ever taken.
//!
//! Cargo runs this again when a file of the package changes, or one of its build dependencies.
//! Those are the macro's own dependencies for just that reason.

use std::time::SystemTime;
use std::{env, fs};

fn main() {
    let folder = env::var("OUT_DIR").unwrap_or_default() + "/expansions";
    _ = fs::remove_dir_all(&folder);
    _ = fs::create_dir(&folder);
    // The macro reads the mark when it runs. Compiled in, it would make each build's bytes differ.
    _ = fs::write(format!("{folder}/build"), format!("{:?}", SystemTime::now()));
    println!("cargo::rustc-env=EXPANSIONS={folder}");
}
