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

#[test]
fn a_name_in_any_option_is_refused() {
    let rust = "inslang::shader! {
        mod lib { public interface IMaterial {} public struct Glass : IMaterial {} }
        #[specialize(twice = scale<Two>)] #[entry_points(fill: compute)] #[array_len(maps = 4)]
        #[conformance(Glass: IMaterial = 2)] #[type_arguments(Metal)]
        #[cfg_attr(any(), vertex_buffer(Vertex { tint }))]
        #[allow(unused)]
        mod a {
            use super::lib;
            struct Two {} struct Metal {} struct Vertex { float4 tint; }
            Texture2D maps[];
            static const int unused = 0;
            [numthreads(1, 1, 1)] void fill() { int compute; }
            [shader(\"compute\")] [numthreads(1, 1, 1)] void scale<T>() {}
        }
        mod b { Texture2D<float> maps[2]; }
    }";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", rust)]);
    let mut rename = |cursor| rename(&mut editor, "src/main.rs", cursor, "other");
    for cursor in [
        "struct $Two",
        "void $scale",
        "$maps[]",
        "struct $Glass",
        "$IMaterial {",
        "$Metal {",
        "$tint;",
    ] {
        assert!(rename(cursor).unwrap_err().contains("in an option"), "{cursor}");
    }
    for cursor in ["int $unused", "int $compute", "$maps[2]"] {
        rename(cursor).unwrap();
    }
}

#[test]
fn a_use_that_only_another_build_reads_is_not_left_behind() {
    let main = "inslang::shader! {
        pub mod lib {
            public int wrapped(); public int passed(); public int named(); public int aliased();
            public int slow(); public int chosen(); public int free();
        }
        mod user {
            use crate::lib;
            #ifdef SLOW
            #include \"outer.slang\"
            #else
            #include \"quick.slang\"
            #endif
            int f() { return either(); }
        }
        #[cfg_attr(unix, file = \"quick.slang\")] #[cfg_attr(windows, file = \"windows.slang\")]
        mod per_system;
    }
    use inslang::shader as slang;
    macro_rules! make {
        ($name:ident, $($code:tt)*) => {
            inslang::shader! { mod $name { use crate::lib; int f() { return wrapped(); } $($code)* } }
        };
    }
    macro_rules! make_a { ($($code:tt)*) => { make!(a, $($code)*); }; }
    macro_rules! alone { ($name:ident) => { inslang::shader! { mod $name { int free(); } } }; }
    fn free() {}";
    let other = "make_a!(int g() { return passed(); } #include \"named.slang\");
    crate::slang! { mod c { use crate::lib; int f() { return aliased(); } } }";
    let mut editor = Editor::start(&[
        MANIFEST,
        ("src/main.rs", main),
        ("src/other.rs", other),
        ("named.slang", "int h() { return named(); }"),
        ("outer.slang", "#include \"inner.slang\""),
        ("inner.slang", "int either() { return slow(); }"),
        ("quick.slang", "int either() { return 1; }"),
        ("windows.slang", "int f() { return chosen(); }"),
        ("apart.slang", "int free();"),
    ]);
    for (name, cursor, place) in [
        ("src/main.rs", "int $wrapped", "main.rs:21"),
        ("src/main.rs", "int $passed", "other.rs:1"),
        ("src/main.rs", "int $named", "named.slang:1"),
        ("src/main.rs", "int $aliased", "other.rs:2"),
        ("src/main.rs", "int $slow", "inner.slang:1"),
        ("src/main.rs", "int $chosen", "windows.slang:1"),
        ("quick.slang", "$either", "inner.slang:1"),
        ("inner.slang", "$either", "also stands"),
    ] {
        let refusal = rename(&mut editor, name, cursor, "other").unwrap_err();
        assert!(refusal.contains(place), "{cursor}: {refusal}");
    }
    rename(&mut editor, "src/main.rs", "public int $free", "other").unwrap();
}
