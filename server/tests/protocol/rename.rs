//! Renaming, and its refusals.

use serde_json::Value;

use crate::editor::Editor;
use crate::{MANIFEST, inline_and_in_a_file};

/// Makes the edits, or gives the reason for the refusal.
pub fn rename(editor: &mut Editor, name: &str, cursor: &str, new_name: &str) -> Result<(), String> {
    let mut params = editor.at(name, cursor);
    params["newName"] = new_name.into();
    let edit = editor.try_request("textDocument/rename", params).map_err(|error| error.message)?;
    editor.apply(&edit);
    Ok(())
}

#[test]
fn all_that_must_keep_one_name_is_renamed_together() {
    let slang = "#ifndef STEPS
#define STEPS 2
#endif
#define ALL (STEPS * 2)
interface IShape { float area(); }
struct Disc : IShape { float area() { return STEPS; } }
struct Box : IShape { float area() { /* 🦀 */ return Disc().area(); } }
[__AttributeUsage(_AttributeTargets.Var)] struct UnitAttribute { int power; }
struct Other { [Unit(1)] float area; }";
    inline_and_in_a_file(slang, |editor, name| {
        let range = editor.ask("prepareRename", name, ").ar$ea");
        assert_eq!(editor.text_in(name, &range), "area");
        let expected = (editor.text(name).replace("area(", "size("))
            .replace("STEPS", "TAPS")
            .replace("Unit", "Scale");
        rename(editor, name, ").ar$ea", "size").unwrap();
        rename(editor, name, "return $STEPS", "TAPS").unwrap();
        rename(editor, name, "[$Unit", "Scale").unwrap();
        assert_eq!(editor.text(name), expected);
    });
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let slang = "static float gain = 2;
static float bias = 1;
static float rate = 1;
#define BIASED(gain) (gain + bias)
float f(float x) { return abs(x) * gain; }
float g(float y) {
#ifdef SLOW
    y *= rate;
#endif
    return y;
}
float h(float y) { return y; }";
    inline_and_in_a_file(slang, |editor, name| {
        for (cursor, new_name, reason) in [
            ("float $gain", "x", "hide another"),
            ("float $gain", "bias", "cause an error"),
            ("float $gain", "return", "cause an error"),
            ("float $gain", "1 + 1", "not a name"),
            ("$abs", "size", "outside this project"),
            ("float $bias", "offset", "a macro or a skipped branch"),
            ("float $rate", "speed", "a macro or a skipped branch"),
            ("g(float $y", "z", "a macro or a skipped branch"),
        ] {
            let refusal = rename(editor, name, cursor, new_name).unwrap_err();
            assert!(refusal.contains(reason), "{cursor}: {refusal}");
        }
        rename(editor, name, "h(float $y", "z").unwrap();
        rename(editor, name, "float $gain", "factor").unwrap();
        assert!(editor.text(name).contains("(gain + bias)"));
    });
}

#[test]
fn a_name_in_an_option_is_not_left_behind_and_rust_is_left_alone() {
    let rust = "inslang::shader! {
        #[entry_points(run: compute)] #[file = \"a.slang\"] mod a;
    }
    fn main() {}";
    let slang = "[numthreads(1, 1, 1)] void run() {}";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", rust), ("a.slang", slang)]);
    assert!(rename(&mut editor, "a.slang", "$run", "go").unwrap_err().contains("`run`"));
    assert_eq!(editor.ask("prepareRename", "src/main.rs", "fn $main"), Value::Null);
}
