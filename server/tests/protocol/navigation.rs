//! Definitions and references.

use serde_json::json;

use crate::editor::{Editor, list};
use crate::inline_and_in_a_file;

const SHADER: &str = "#define SCALE 2
interface IShape { float area(); }
struct Disc : IShape {
    __init(float r) { radius = r; }
    float radius;
    float area() { return SCALE * radius; }
}
float twice(float x);
int twice(int x) { return 2 * x; }
float total<T : IShape>(T shape) { /* 🦀 */ return twice(shape.area()); }
float twice(float x) { return saturate(Disc(x).area()); }";

pub fn references(
    editor: &mut Editor,
    name: &str,
    cursor: &str,
    with_declaration: bool,
) -> Vec<String> {
    let mut params = editor.at(name, cursor);
    params["context"] = json!({ "includeDeclaration": with_declaration });
    let found = editor.request("textDocument/references", params);
    list(&found).iter().map(|location| editor.show(location)).collect()
}

#[test]
fn a_name_leads_to_its_definition() {
    inline_and_in_a_file(SHADER, |editor, name| {
        for (cursor, line) in [
            ("* $radius", "radius;"),
            ("return $SCALE", "SCALE 2"),
            ("return $twice", "twice(float x) { return saturate(Disc(x).area()); }"),
            ("($Disc(x)", "__init(float r) { radius = r; }"),
            ("shape.$area", "area(); }"),
        ] {
            assert_eq!(editor.definition(name, cursor), format!("{name}: {line}"));
        }
    });
}

#[test]
fn the_standard_library_opens_as_a_file_without_errors() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let found = editor.definition(name, "$saturate");
        let (file, line) = found.split_once(": ").unwrap();
        assert!(line.starts_with("saturate<"), "{found}");
        assert_eq!(editor.problems(file), [""; 0]);
    });
}

#[test]
fn includes_and_imports_lead_to_their_files() {
    let main = "#include \"common.h\"\nimport util.noise_fn;\nimport inslang.training;\n\
                static float a = noise(PI);";
    let mut editor = Editor::start(&[
        ("main.hlsl", main),
        ("common.h", "// Common.\nstatic const float PI = 3;"),
        ("util/noise-fn.slang", "// Noise.\nfloat noise(float x) { return x; }"),
    ]);
    let mut from = |cursor| editor.definition("main.hlsl", cursor);
    assert_eq!(from("\"com$mon"), "common.h: // Common.");
    assert_eq!(from("($PI"), "common.h: PI = 3;");
    assert_eq!(from("util.noi$se"), "util/noise-fn.slang: // Noise.");
    assert_eq!(from("= $noise"), "util/noise-fn.slang: noise(float x) { return x; }");
    assert!(from("$training").contains("training.slang: "));
}

#[test]
fn references_keep_overloads_apart_and_join_an_interface_with_its_types() {
    inline_and_in_a_file(SHADER, |editor, name| {
        assert_eq!(references(editor, name, "int $twice", true).len(), 1);
        assert_eq!(references(editor, name, "float $twice", true).len(), 3);
        let calls = ["area()); }"; 2].map(|line| format!("{name}: {line}"));
        assert_eq!(references(editor, name, "$area() { return", false), calls);
        assert_eq!(references(editor, name, "$saturate", true).len(), 1);
    });
}
