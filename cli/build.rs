//! Links the command so that it starts quickly: on a small shader, starting is most of its time.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let cfg = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let links_glibc_dynamically =
        cfg("OS") == "linux" && cfg("ENV") == "gnu" && !cfg("FEATURE").contains("crt-static");
    if links_glibc_dynamically {
        // At a random address, the loader would first patch 26,000 pointers in constant tables.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
