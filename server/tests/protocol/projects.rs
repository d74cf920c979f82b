//! Modules across files and crates, and the options that each file is checked under.

use std::process::Command;

use serde_json::json;

use crate::MANIFEST;
use crate::editor::{Editor, list};
use crate::navigation::references;
use crate::outline::semantic_tokens;
use crate::rename::rename;

const NONE: [&str; 0] = [];

fn game() -> Editor {
    let manifest = "[package]\nname = 'game'\nedition = '2024'\n[workspace]\n\
                    [dependencies]\nnoise = { package = 'noise-lib', path = 'noise' }";
    let main = "mod render;
use render::lighting as lamps;
inslang::shader! {
    mod scene {
        use crate::{lamps, render::post::bloom};
        use noise::simplex;
        float shade(Light light) { return light.power * glow() * wave(1); }
    }
    #[file = \"shaders/blur.slang\"]
    #[define(TAPS = 5)]
    #[include_dir = \"shaders/common\"]
    #[import(lights = crate::render::lighting)]
    mod blur;
}";
    let render = "pub mod post { inslang::shader! {
    pub mod bloom { use super::super::lighting; float glow() { Light l = {}; return l.power; } }
} }
inslang::shader! {
    #[define(REAL = float)]
    pub mod lighting { struct Light { REAL power; } }
}";
    let blur = "import lights;\ntypedef float Weight;\n#include \"kernel.slangh\"\n\
                float blur(Light light) { return weights[TAPS - 1] * light.power; }";
    Editor::start(&[
        ("Cargo.toml", manifest),
        ("src/main.rs", main),
        ("src/render/mod.rs", render),
        ("shaders/blur.slang", blur),
        ("shaders/common/kernel.slangh", "static Weight weights[TAPS];"),
        ("noise/Cargo.toml", "[package]\nname = 'noise-lib'\nedition = '2024'"),
        ("noise/src/lib.rs", "#[path = \"kinds.rs\"] mod hidden; pub use hidden::*;"),
        ("noise/src/kinds.rs", "inslang::shader! { #[file = \"simplex.slang\"] pub mod simplex; }"),
        ("noise/simplex.slang", "float wave(float x) { return x; }"),
    ])
}

#[test]
fn use_leads_through_modules_reexports_and_crates() {
    let (mut editor, main) = (game(), "src/main.rs");
    assert_eq!(editor.problems(main), NONE);
    assert_eq!(editor.definition(main, "light.$power"), "src/render/mod.rs: power; } }");
    assert_eq!(
        editor.definition(main, "$wave"),
        "noise/simplex.slang: wave(float x) { return x; }"
    );
    assert!(editor.definition(main, "{la$mps,").starts_with("src/render/mod.rs: lighting {"));
    assert!(editor.definition(main, "post::$bloom").starts_with("src/render/mod.rs: bloom {"));
    assert_eq!(editor.definition(main, "shaders/$blur"), "shaders/blur.slang: import lights;");
    assert_eq!(semantic_tokens(&mut editor, main)[..2], ["lamps namespace", "bloom namespace"]);
    assert!(!editor.root.join("Cargo.lock").exists());

    // The macros of a library are its own.
    editor.replace(main, "float shade", "REAL shade");
    assert_eq!(editor.problems(main), ["E0200 REAL"]);
}

#[test]
fn a_file_is_checked_under_the_options_of_its_module() {
    let mut editor = game();
    assert_eq!(editor.problems("shaders/blur.slang"), NONE);
    assert_eq!(editor.problems("shaders/common/kernel.slangh"), NONE);
    assert!(editor.hover("shaders/common/kernel.slangh", "$weights").contains("[5]"));

    editor.replace("src/main.rs", "TAPS = 5", "STEPS = 5");
    assert_eq!(editor.problems("shaders/blur.slang"), ["E0200 TAPS"]);
    editor.close("src/main.rs");
    editor.replace("src/render/mod.rs", "REAL power", "REAL watts");
    assert_eq!(editor.problems("shaders/blur.slang"), ["E0201 power"]);

    editor.replace("shaders/blur.slang", "#include", "//");
    assert_eq!(editor.problems("shaders/common/kernel.slangh"), ["E0200 Weight", "E0200 TAPS"]);
}

#[test]
fn references_and_renames_reach_files_that_are_closed() {
    let (mut editor, render) = (game(), "src/render/mod.rs");
    let found = references(&mut editor, render, "REAL $power", false);
    let files: Vec<_> = found.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(files, ["shaders/blur.slang", "src/main.rs", render]);

    rename(&mut editor, render, "REAL $power", "watts").unwrap();
    for name in files {
        assert!(!editor.text(name).contains("power") && editor.text(name).contains(".watts"));
        assert_eq!(editor.problems(name), NONE);
    }
}

#[test]
fn use_leads_into_a_crate_from_a_registry() {
    let manifest = format!("{}[dependencies]\nfar = '1'", MANIFEST.1);
    let config = "[source.crates-io]\nreplace-with = 'near'\n[source.near]\ndirectory = 'vendor'";
    let mut editor = Editor::start(&[
        ("Cargo.toml", &manifest),
        (".cargo/config.toml", config),
        ("src/lib.rs", "inslang::shader! { mod m { use far::sky; static int a = BLUE; } }"),
        ("vendor/far/Cargo.toml", "[package]\nname = 'far'\nversion = '1.0.0'\nedition = '2024'"),
        ("vendor/far/.cargo-checksum.json", "{\"files\": {}}"),
        (
            "vendor/far/src/lib.rs",
            "inslang::shader! { pub mod sky { static const int BLUE = 1; } }",
        ),
    ]);
    // Until cargo has chosen the versions, the import is lost, which is no error of the user's.
    let found = editor.diagnostics("src/lib.rs");
    assert!(found.len() == 1 && found[0]["severity"] == 2, "{found:?}");

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["generate-lockfile", "--offline", "--quiet"]).current_dir(&editor.root);
    assert!(cargo.status().unwrap().success());
    editor.notify("textDocument/didSave", editor.document("src/lib.rs"));
    assert_eq!(editor.problems("src/lib.rs"), NONE);
    assert_eq!(editor.definition("src/lib.rs", "$BLUE"), "vendor/far/src/lib.rs: BLUE = 1; } }");
}

#[test]
fn cycles_end() {
    let rust = "#[path = \"lib.rs\"] mod again; mod x { pub use super::y::*; } mod y { pub use super::x::*; }
    inslang::shader! {
        mod a { use super::b; }
        mod b { use super::a; }
        mod c { use crate::x::nothing; }
    }";
    let mut editor = Editor::start(&[
        MANIFEST,
        ("src/lib.rs", rust),
        ("a.slangh", "#pragma once\n#include \"b.slangh\"\nstatic int a = b;"),
        ("b.slangh", "#pragma once\n#include \"a.slangh\"\nstatic int b = 1;"),
    ]);
    assert!(editor.problems("src/lib.rs").contains(&"E0211 nothing".into()));
    assert!(editor.hover("a.slangh", "int $a").contains("static int a"));
}

#[test]
fn a_part_of_a_module_is_checked_with_the_rest() {
    let mut editor = Editor::start(&[
        ("whole.slang", "module whole;\n__include part;\nstatic int shared_value = 1;"),
        ("part.slang", "implementing whole;\nint f() { return shared_value; }"),
    ]);
    assert_eq!(editor.problems("part.slang"), NONE);
    assert_eq!(editor.definition("whole.slang", "$part"), "part.slang: implementing whole;");
    let offered = editor.ask("completion", "part.slang", "return $");
    assert!(list(&offered["items"]).iter().any(|item| item["label"] == "shared_value"));
}

#[test]
fn other_files_take_the_editors_settings_and_follow_the_disk() {
    let params = json!({
        "capabilities": { "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } },
        "initializationOptions": { "includeDirs": ["lib"], "defines": { "N": 2, "T": "int" } },
    });
    let mut editor = Editor::start_with(&[("a.slang", "import b;\nstatic T a = b + N;")], params);
    assert_eq!(editor.problems("a.slang"), ["E0211 b"]);
    assert_eq!(editor.requests_from_server[0].method, "client/registerCapability");

    editor.write("lib/b.slang", "static const int b = 1;");
    let changes = json!({ "changes": [{ "uri": editor.uri("lib/b.slang"), "type": 1 }] });
    editor.notify("workspace/didChangeWatchedFiles", changes);
    editor.wait_until("a.slang", |latest| list(&latest["diagnostics"]).is_empty());
}

#[test]
fn buffers_count_before_they_are_ever_saved() {
    let mut editor = Editor::start(&[]);
    editor.set_text("untitled:Untitled-1", "static int a = b;");
    assert_eq!(editor.problems("untitled:Untitled-1"), ["E0200 b"]);
    editor.set_text("new/b.slang", "static const int b = 1;");
    editor.set_text("a.slang", "import new.b;\nstatic int a = b;");
    assert_eq!(editor.problems("a.slang"), NONE);
}
