//! Completion and signature help, mostly on half-typed code.

use crate::editor::{Editor, list};
use crate::inline_and_in_a_file;

const SHADER: &str = "#define LIMIT 4
interface IShape { float area(); }
struct Disc : IShape {
    /// In metres.
    float radius;
    float3 centre;
    private int secret;
    static Disc unit() { return {}; }
    float area() { return METHOD; }
}
extension Disc { property float width { get { return 2 * radius; } } }
enum Side { Left, Right }
namespace geo { float turn(float angle, int times) { return angle; } float turn(float a) { return a; } }
[__AttributeUsage(_AttributeTargets.Var)] struct UnitAttribute { int power; }
ConstantBuffer<Disc> disc;
Texture2D image;
// TOP
void other() { int elsewhere; }
void run<T : IShape>(T shape, float2 uv, float2x2 turn) {
    { int ended; }
    Disc discs[2];
    // BODY
    int later;
}";

/// Types a line, with `$` for the cursor, at one of the shader's marks.
fn type_line(
    editor: &mut Editor,
    name: &str,
    mark: &str,
    line: &str,
    feature: &str,
) -> serde_json::Value {
    let original = editor.text(name);
    editor.replace(name, mark, &line.replace('$', ""));
    let offset = original.find(mark).unwrap() + line.find('$').unwrap();
    let answer = editor.request(&format!("textDocument/{feature}"), editor.at_offset(name, offset));
    editor.set_text(name, &original);
    answer
}

fn labels(editor: &mut Editor, name: &str, mark: &str, line: &str) -> Vec<String> {
    let answer = type_line(editor, name, mark, line, "completion");
    let labels =
        list(&answer["items"]).iter().map(|item| item["label"].as_str().unwrap().to_owned());
    let mut labels: Vec<String> = labels.collect();
    labels.sort();
    labels
}

fn assert_offers(labels: &[String], wanted: &str, unwanted: &str) {
    let has = |word: &&str| labels.iter().any(|label| label == word);
    let missing: Vec<_> = wanted.split_whitespace().filter(|word| !has(word)).collect();
    let wrong: Vec<_> = unwanted.split_whitespace().filter(has).collect();
    assert!(missing.is_empty() && wrong.is_empty(), "lacks {missing:?} and has {wrong:?}");
}

#[test]
fn members_are_offered_whatever_is_unfinished_around_them() {
    inline_and_in_a_file(SHADER, |editor, name| {
        for line in [
            "disc.$",
            "disc.ra$",
            "float r = discs[1].$;",
            "float r = max(1, (discs[int(uv.x)].$",
            "if (uv.x > Disc.unit().$",
            "if (disc.$ > ) {",
            "float2 both = { 1, disc.$",
            "for (Disc each_one = disc; each_one.$",
            "while (true) { discs[disc.$",
            "uv = float2(disc.$ + , ]",
        ] {
            let offered = labels(editor, name, "// BODY", line);
            assert_eq!(offered, ["area", "centre", "radius", "width"], "{line}");
        }
        let items = type_line(editor, name, "// BODY", "disc.$", "completion")["items"].take();
        let radius = list(&items).iter().find(|item| item["label"] == "radius").unwrap();
        assert_eq!(radius["detail"], "float radius");
        assert_eq!(radius["documentation"]["value"], "In metres.");
    });
}

#[test]
fn each_kind_of_receiver_has_its_members() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let mut after = |line| labels(editor, name, "// BODY", line);
        assert_eq!(after("shape.$"), ["area"]);
        assert_eq!(after("geo::$"), ["turn"]);
        assert_offers(&after("Side.$"), "Left Right", "radius");
        assert_offers(&after("Disc::$"), "unit", "radius area __init");
        assert_offers(&after("image.$"), "Sample Load GetDimensions", "x Store");
        assert_offers(&after("uv.$"), "x y r g xy rg", "z b xyz radius");
        assert_offers(&after("disc.centre.zy$"), "zy zyx zyz xyz", "zyw zyr");
        assert_offers(&after("turn.$"), "_m00 _m11", "_m02 x");
    });
}

#[test]
fn names_in_scope_are_offered() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let visible =
            "uv shape discs T disc Disc geo other LIMIT normalize Texture2D float3 return";
        for line in ["$", "u$", "float a = max(1, $", "if (uv.x < $) {", "uv = uv * (n$ + ;"] {
            println!("{line}");
            assert_offers(
                &labels(editor, name, "// BODY", line),
                visible,
                "ended later elsewhere radius",
            );
        }
        assert_offers(&labels(editor, name, "METHOD", "$"), "radius secret width this disc", "uv");
        for line in ["Di$", "void f(int a, $", "struct S { $ }", "StructuredBuffer<$"] {
            println!("{line}");
            assert_offers(&labels(editor, name, "// TOP", line), "Disc Side float4", "uv");
        }
        let header = labels(editor, name, "// TOP", "void f<A : IShape, let N : int>(vector<A, $");
        assert_offers(&header, "A N", "T");
        for line in ["float na$", "// disc.$", "printf(\"disc.$\");", "float a = 1.$"] {
            assert_eq!(labels(editor, name, "// BODY", line), [""; 0], "{line}");
        }
    });
}

#[test]
fn attributes_semantics_and_directives_are_offered() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let mut at_top = |line| labels(editor, name, "// TOP", line);
        assert_offers(&at_top("[$"), "numthreads shader vk::binding Unit", "disc __intrinsic");
        assert_offers(&at_top("[shader(\"compute\")] [num$]"), "numthreads", "disc");
        assert_offers(&at_top("[[vk::$"), "binding push_constant", "numthreads");
        assert_offers(&at_top("void f(uint3 id : $"), "SV_DispatchThreadID", "disc");
        assert_offers(&at_top("float4 f() : SV_$"), "SV_Target", "disc");
        assert_offers(&at_top("struct S : $"), "IShape", "SV_Target");
        assert_offers(&at_top("#if$"), "ifdef define", "disc");
        assert_offers(&at_top("#if LI$"), "LIMIT", "disc");
        assert_offers(&labels(editor, name, "// BODY", "discs[$"), "uv", "numthreads");
        assert_offers(&labels(editor, name, "// BODY", "uv = true ? f(1) : $"), "uv", "SV_Target");
    });
}

#[test]
fn signature_help_marks_the_overload_and_the_parameter() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let mut active = |line| {
            let help = type_line(editor, name, "// BODY", line, "signatureHelp");
            let signature = &help["signatures"][help["activeSignature"].as_u64()? as usize];
            let parameter = &signature["parameters"][help["activeParameter"].as_u64()? as usize];
            let mut label = signature["label"].as_str()?.to_owned();
            label.insert(parameter["label"][1].as_u64()? as usize, '»');
            label.insert(parameter["label"][0].as_u64()? as usize, '«');
            Some(label)
        };
        let second = "float turn(float angle, «int times»)";
        assert_eq!(active("geo::turn(max(1, 2), $").unwrap(), second);
        assert_eq!(active("if (uv.x > geo.turn(1, (2 + $").unwrap(), second);
        assert_eq!(active("geo::turn($1);").unwrap(), "float turn(«float a»)");
        assert!(active("Disc(1, $").unwrap().starts_with("__init(float radius, «float3 centre»"));
        assert!(active("uv = lerp(uv, uv, $").unwrap().contains("»)"));
        assert!(active("image.Sample($").unwrap().contains("(«SamplerState"));
        assert_eq!(active("geo::turn(1)$"), None);
    });
}
