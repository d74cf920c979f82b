//! Diagnostics and quick fixes.

use serde_json::json;

use crate::editor::{Editor, list};
use crate::{MANIFEST, inline_and_in_a_file};

const NONE: [&str; 0] = [];

#[test]
fn errors_come_and_go_with_unsaved_edits() {
    inline_and_in_a_file("float f(float depth) { /* é🦀 */ return depth; }", |editor, name| {
        assert_eq!(editor.problems(name), NONE);
        editor.replace(name, "return depth", "return dept");
        assert_eq!(editor.problems(name), ["E0200 dept"]);
        editor.replace(name, "return dept", "return depth");
        assert_eq!(editor.problems(name), NONE);
    });
}

#[test]
fn options_are_read_as_the_macro_reads_them() {
    let main = "inslang::shader! {
        mod lib { static const int N = 2; }
        #[import(lib = super::lib)]
        #[cfg_attr(feature = \"wide\", define(WIDTH = 4))]
        mod user { import lib; static const int A = N * WIDTH + typo; }
    }";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", main)]);
    editor.open("src/main.rs");
    assert_eq!(editor.problems("src/main.rs"), ["E0200 typo"]);
}

#[test]
fn conditions_are_settled_in_one_way() {
    let main = "inslang::shader! {
        #[cfg_attr(not(feature = \"fast\"), define(A = 1))]
        #[cfg_attr(feature = \"fast\", define(A = wrong))]
        #[cfg_attr(all(unix, feature = \"wide\"), cfg_attr(not(any()), define(B = 1)))]
        #[cfg_attr(any(windows, feature = \"fast\"), define(B = wrong))]
        mod a { static const int X = A + B + typo; }
        #[cfg_attr(feature = \"fast\", file = \"missing.slang\")]
        #[cfg_attr(not(feature = \"fast\"), file = \"b.slang\")]
        mod b;
    }";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", main), ("b.slang", "")]);
    assert_eq!(editor.problems("src/main.rs"), ["E0200 typo"]);
}

#[test]
fn the_macro_may_have_another_name() {
    let main = "slang! { mod a { static const int X = typo; } }\nuse inslang::{shader as slang};";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", main)]);
    assert_eq!(editor.problems("src/main.rs"), ["E0200 typo"]);
}

#[test]
fn an_open_string_ends_with_its_line() {
    let main = "const TEXT: &str = \"two\nlines\";
inslang::shader! {
    #[doc = \"two\nlines\"]
    mod a {
        void f() {
            printf(\"hi
        }
    }
    #[file = \"b.slang\"] #[define(Z)] mod b;
}";
    let slang = "int f() { return Z + typo; }";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", main), ("b.slang", slang)]);
    assert_eq!(editor.problems("b.slang"), ["E0200 typo"]);
    let problems = editor.problems("src/main.rs");
    assert!(matches!(&problems[..], [only] if only.ends_with("\"hi")), "{problems:?}");
}

#[test]
fn a_module_with_switches_is_read_as_its_first_permutation() {
    let main = "inslang::shader! {
        #[permutations(FOG, QUALITY { Low = 2, High }, extern TAPS { Few = 3, Many })]
        mod user {
            extern static const int TAPS;
            #if FOG
            static const int A = hidden;
            #endif
            static const int B[TAPS] = { QUALITY, QUALITY_HIGH, typo };
        }
    }";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", main)]);
    editor.open("src/main.rs");
    assert_eq!(editor.problems("src/main.rs"), ["E0200 typo"]);
}

#[test]
fn columns_can_count_bytes_and_lines_can_end_in_any_way() {
    let text = "\u{feff}int a = /* 🦀 */ b;\r\n#line 70 \"other.slang\"\r\nint c = /* é */ d;";
    let text = text.replace("int", "static int");
    let offer = json!({ "capabilities": { "general": { "positionEncodings": ["utf-8"] } } });
    let mut editor = Editor::start_with(&[], offer);
    editor.set_text("a.slang", &text[3..]);
    assert_eq!(editor.capabilities["positionEncoding"], "utf-8");
    assert_eq!(editor.problems("a.slang"), ["E0200 b", "E0200 d"]);

    let mut editor = Editor::start(&[("a.slang", &text)]);
    assert_eq!(editor.problems("a.slang"), ["E0200 b", "E0200 d"]);
}

#[test]
fn each_suggestion_is_a_quick_fix() {
    let slang = "struct Ray { float3 origin; }
[[vk::bindng(0)]] RWStructuredBuffer<float> result;
[shader(\"comput\")] [numthreads(1, 1, 1)]
void run() {
    Ray ray = {};
    float3 unit = normalise(ray.orign)
    vec3 half_way = mix(unit, ray.origin, 0.5);
    result[0] = half_way.x;
}";
    inline_and_in_a_file(slang, |editor, name| {
        let mut titles = Vec::new();
        while let Some(problem) = editor.diagnostics(name).first() {
            let mut params = editor.document(name);
            params["range"] = problem["range"].clone();
            params["context"] = json!({ "diagnostics": [] });
            let actions = editor.request("textDocument/codeAction", params);
            let action = list(&actions).first().unwrap_or_else(|| panic!("no fix for {problem}"));
            titles.push(action["title"].as_str().unwrap().to_owned());
            editor.apply(&action["edit"]);
        }
        titles.sort();
        let changes = ["\"compute\"", "float3", "lerp", "normalize", "origin", "vk::binding"];
        assert_eq!(titles[..6], changes.map(|word| format!("Change to `{word}`")));
        assert_eq!(titles[6..], ["Insert `;`"]);
    });
}

#[test]
fn a_diagnostic_has_its_severity_and_its_related_places() {
    inline_and_in_a_file("[unknown] void f() { int a; float a; }", |editor, name| {
        let found = editor.diagnostics(name);
        assert_eq!([&found[0]["severity"], &found[1]["severity"]], [2, 1]);
        let first = editor.show(&found[1]["relatedInformation"][0]["location"]);
        assert_eq!(first, format!("{name}: a; float a; }}"));
    });
}

#[test]
fn a_module_also_gets_the_errors_of_later_phases() {
    let rust = "inslang::shader! { mod m {
        RWStructuredBuffer<int> result;
        int f<let N : int>() { static_assert(N > 1, \"too few\"); return N; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void run() { result[0] = f<1>(); }
    } }";
    let mut editor = Editor::start(&[MANIFEST, ("src/lib.rs", rust)]);
    editor.open("src/lib.rs");
    let found = editor.wait_until("src/lib.rs", |latest| !list(&latest["diagnostics"]).is_empty());
    assert_eq!(found[0]["code"], "E0315");
}

#[test]
fn an_error_in_a_closed_file_is_shown_there_while_its_importer_is_open() {
    let mut editor =
        Editor::start(&[("a.slang", "import b;"), ("b.slang", "int f() { return x; }")]);
    editor.open("a.slang");
    let found = editor.wait_until("b.slang", |_| true);
    assert_eq!(editor.text_in("b.slang", &found[0]["range"]), "x");
    editor.close("a.slang");
    editor.wait_until("b.slang", |latest| list(&latest["diagnostics"]).is_empty());
}

#[test]
fn a_body_is_read_as_the_macro_reads_it() {
    let rust = "inslang::shader! {
        #[define(HALF = .5f, FAST)]
        #[allow_warnings]
        mod m {
            //! Of the module.
            #define MIX(a, b) (a * HALF + // A comment.
                b * HALF)
            #define JOIN(a, b) a # # b
            /* outer /* inner */ still outer */
            [unknown] float JOIN(u, se)(float use) { return MIX(use, FAST); } #define LAST 1
            static int last = LAST + missing;
        }
        #[layout(diagonal)] mod wrong_option { error }
        #[file = \"missing.slang\"] mod absent;
    }
    macro_rules! wrapper { ($ty:ty) => { inslang::shader! { mod w { $ty f(); } } } }
    vulkano_shaders::shader! { ty: \"compute\", src: \"void main() {}\" }";
    let mut editor = Editor::start(&[MANIFEST, ("src/lib.rs", rust)]);
    let expected = ["E0200 missing", "option diagonal", "E0105 \"missing.slang\""];
    assert_eq!(editor.problems("src/lib.rs"), expected);
}

#[test]
fn a_missing_brace_costs_only_its_own_module() {
    let rust = "
inslang::shader! {
    mod first {
        void f(bool b) {
            if (b) {
        }
    }
    mod second {
        int g() { return missing; }
    }
}
fn main() {}";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", rust)]);
    let problems = editor.problems("src/main.rs");
    assert!(problems.len() == 2 && problems[0].starts_with("E0100"), "{problems:?}");
    assert_eq!(problems[1], "E0200 missing");
}
