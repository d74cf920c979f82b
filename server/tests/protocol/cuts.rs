//! The project's own shaders, cut off at seeded places.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{panic, thread};

use serde_json::json;
use walkdir::WalkDir;

use crate::editor::Editor;

fn repository() -> PathBuf {
    dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap()
}

/// Each shader file under a folder, and each Rust file with a `shader!`.
fn shaders(folder: &str) -> Vec<String> {
    let walk = WalkDir::new(repository().join(folder)).sort_by_file_name().into_iter();
    let is_built = |name: &str| matches!(name, "target" | "node_modules" | ".git");
    let entries = walk.filter_entry(|entry| !is_built(&entry.file_name().to_string_lossy()));
    let paths = entries.map(|entry| entry.unwrap().path().to_str().unwrap().to_owned());
    let is_shader = |path: &String| {
        let text = || std::fs::read_to_string(path);
        match path.rsplit('.').next() {
            Some("slang" | "slangh" | "hlsl") => text().is_ok(),
            Some("rs") => text().unwrap().contains("shader! {"),
            _ => false,
        }
    };
    paths.filter(is_shader).collect()
}

/// The compiler hides a panic that follows a mistake in the source, so only the hook sees it.
static HAS_PANICKED: LazyLock<&AtomicBool> = LazyLock::new(|| {
    static FLAG: AtomicBool = AtomicBool::new(false);
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        FLAG.fetch_or(thread::current().name() == Some("inslang"), Relaxed);
        print(info);
    }));
    &FLAG
});

/// A panic in the server is an error reply, which fails the request.
fn cut(files: impl Iterator<Item = String>, cuts: usize) {
    let mut editor = Editor::start(&[]);
    LazyLock::force(&HAS_PANICKED);
    let mut faults = Vec::new();
    let (mut asked, mut hovers, mut completions) = (0, 0, 0);
    for name in files {
        let text = editor.text(&name);
        let mut random = fastrand::Rng::with_seed(text.len() as u64);
        for count in 0..cuts {
            let offset = text.floor_char_boundary(random.usize(..=text.len()));
            // Every other cut takes only the rest of the line, as in the middle of typing.
            let line_end = text[offset..].find('\n').filter(|_| count % 2 == 1);
            let rest = line_end.map_or("", |end| &text[offset + end..]);
            editor.set_text(&name, &[&text[..offset], rest].concat());
            editor.diagnostics_of_last_edit(&name);

            let mut ask = |feature: &str| {
                let params = editor.at_offset(&name, offset);
                let answer = editor.try_request(&format!("textDocument/{feature}"), params);
                answer.unwrap_or_else(|error| panic!("{feature} in {name} at {offset}: {error:?}"))
            };
            hovers += usize::from(!ask("hover").is_null());
            completions += usize::from(!ask("completion").is_null());
            for feature in ["signatureHelp", "definition", "documentSymbol", "semanticTokens/full"]
            {
                ask(feature);
            }
            if HAS_PANICKED.swap(false, Relaxed) {
                faults.push(format!("{name} at {offset}"));
            }
            asked += 1;
        }
        editor.close(&name);
    }
    println!("{asked} cuts, {hovers} hovers, {completions} completions");
    assert!(faults.is_empty(), "the compiler panics in {faults:#?}");
    assert!(hovers > 0 && completions > asked / 10);
}

#[test]
fn a_sample_of_cuts_gets_answers() {
    cut(shaders("examples").into_iter().step_by(3), 6);
}

#[test]
fn the_cursor_may_stand_inside_any_token() {
    let text = "namespace n { int g(); } int f() { return n::g() << 1.5e3 /* é */ + '\\n'; } //";
    let mut editor = Editor::start(&[("a.slang", text)]);
    for (offset, _) in text.char_indices() {
        for feature in ["completion", "signatureHelp", "hover", "definition"] {
            let params = editor.at_offset("a.slang", offset);
            let answer = editor.try_request(&format!("textDocument/{feature}"), params);
            assert!(answer.is_ok(), "{feature} at {offset}: {answer:?}");
        }
    }
}

/// `SHARE=1/4` runs the second quarter of the files.
#[test]
#[ignore = "it is slow; see docs/testing.md"]
fn every_shader_survives_200_cuts() {
    let share = std::env::var("SHARE").unwrap_or("0/1".into());
    let (first, step) = share.split_once('/').unwrap();
    cut(shaders("").into_iter().skip(first.parse().unwrap()).step_by(step.parse().unwrap()), 200);
}

#[test]
fn the_examples_have_no_false_errors() {
    let mut editor = Editor::start(&[]);
    let folder =
        json!({ "uri": editor.uri(repository().join("examples").to_str().unwrap()), "name": "" });
    let event = json!({ "event": { "added": [folder], "removed": [] } });
    editor.notify("workspace/didChangeWorkspaceFolders", event);
    for name in shaders("examples") {
        assert_eq!(editor.problems(&name), [""; 0], "{name}");
        editor.close(&name);
    }
}
