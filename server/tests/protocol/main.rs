//! Speaks the protocol to the server, as an editor does.

mod completion;
mod cuts;
mod diagnostics;
mod editor;
mod hover;
mod navigation;
mod outline;
mod projects;
mod rename;
mod session;

use editor::Editor;

const MANIFEST: (&str, &str) =
    ("Cargo.toml", "[package]\nname = 'game'\nedition = '2024'\n[workspace]\n");

/// Runs a test on the Slang text as a file, and again as an inline module among Rust. It is given
/// the name of the open file.
fn inline_and_in_a_file(slang: &str, test: impl Fn(&mut Editor, &str)) {
    let indented = slang.replace('\n', "\n        ");
    let rust = format!(
        "// Größe 🦀 shader! {{\nconst BRACES: (char, &str) = ('{{', r#\"\"}}\"#);\n\
         inslang::shader! {{\n    /* ü🦀 */ pub mod effect {{ {indented}\n    }}\n}}\n\
         fn last<'a>(_: &'a str) {{}}\n"
    );
    for (name, text) in [("effect.slang", slang), ("src/lib.rs", &rust)] {
        println!("in {name}");
        let mut editor = Editor::start(&[MANIFEST, (name, text)]);
        editor.open(name);
        test(&mut editor, name);
    }
}
