//! Runs `inslangc --language-server` in headless Neovim, with the settings from the manual.
#![cfg(feature = "language-server")]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const RUST: &str = r#"inslang::shader! {
    pub mod lamps {
        struct Light { float power; float3 colour; }
    }
    pub mod scene {
        use super::lamps;
        float3 shade(Light light) { /* é🦀 */ return light.colour * light.powr; }
    }
    #[file = "blur.slang"]
    #[define(TAPS = 5)]
    pub mod blur;
}
"#;

#[test]
#[ignore = "it needs nvim"]
fn neovim_gets_each_kind_of_answer() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(package.join("../docs/editors.md")).unwrap();
    let (settings, _) = manual.split_once("```lua").unwrap().1.split_once("```").unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("init.lua", settings),
        ("Cargo.toml", "[package]\nname = 'game'\nedition = '2024'\n[lib]\npath = 'lib.rs'"),
        ("lib.rs", RUST),
        ("blur.slang", "static float weights[TAPS];\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let built = Path::new(env!("CARGO_BIN_EXE_inslangc")).with_file_name("");
    let path = env::var_os("PATH").unwrap();
    let output = Command::new("nvim")
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"])
        .arg(package.join("tests/neovim/session.lua"))
        .env("PATH", env::join_paths([built].into_iter().chain(env::split_paths(&path))).unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .current_dir(folder.path())
        .output()
        .expect("nvim is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let saved = fs::read_to_string(folder.path().join("lib.rs")).unwrap();
    assert_eq!(saved, RUST.replace("powr", "power").replace("colour", "tint"));
}
