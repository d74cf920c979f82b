//! Lists the pages, so that a new one cannot be forgotten.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=../docs");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let modules = pages.chain([root.join("README.md")]).map(|page| {
        let name = page.file_stem().unwrap().to_string_lossy().to_lowercase().replace('-', "_");
        format!("#[doc = include_str!({page:?})] mod r#{name} {{}}\n")
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::write(out.join("pages.rs"), modules.collect::<String>()).unwrap();
}
