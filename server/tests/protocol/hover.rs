//! Hover.

use crate::editor::Editor;
use crate::{MANIFEST, inline_and_in_a_file};

const SCENE: &str = "#define TWICE(x) (2 * (x))
/// A lamp.
struct Light {
    float power; ///< In watts.
    float3 colour;
    float falloff[2];
}
struct Material { Texture2D albedo; SamplerState smooth; }
StructuredBuffer<Light> lights;
[[vk::binding(3, 1)]] ConstantBuffer<Light> sun;
ParameterBlock<Material> material;
uniform float time;
float pick(float a) { return a; }
/// For whole numbers.
int pick(int a) { return a; }
[shader(\"fragment\")]
float4 shade(float2 uv : TEXCOORD0) : SV_Target {
    let tint = /* 🦀 */ lights[pick(1)].colour * sun.power * saturate(TWICE(time));
    return material.albedo.Sample(material.smooth, uv.yx) * tint.r;
}";

#[test]
fn a_name_shows_its_signature_and_its_comment() {
    inline_and_in_a_file(SCENE, |editor, name| {
        let chosen = "```slang\nint pick(int a)\n```\n\nFor whole numbers.";
        assert_eq!(editor.hover(name, "[pi$ck"), chosen);
        assert_eq!(editor.hover(name, "* $tint"), "```slang\nconst float3 tint\n```");
        assert_eq!(editor.hover(name, "uv.$yx"), "```slang\nfloat2\n```");
        assert_eq!(editor.hover(name, "(TW$ICE"), "```slang\n#define TWICE(x) (2 * (x))\n```");
        let library = editor.hover(name, "$saturate");
        assert!(library.contains("saturate<") && !library.ends_with("```"), "{library}");
        assert!(editor.hover(name, "$Sample(").contains("SamplerState"));

        let range = editor.ask("hover", name, ".col$our *")["range"].take();
        assert_eq!(editor.text_in(name, &range), "colour");
        assert_eq!(editor.hover(name, "colour $* sun"), "");
    });
}

#[test]
fn a_field_shows_each_layout_that_is_used() {
    inline_and_in_a_file(SCENE, |editor, name| {
        let power = editor.hover(name, "sun.$power");
        assert!(power.contains("// In Light\nfloat power\n```\n\nIn watts."), "{power}");
        assert!(
            power.ends_with("\n\n- std430: offset 0, size 4, then padding 12\n- std140: offset 0, size 4, then padding 12"),
            "{power}"
        );
        let falloff = editor.hover(name, "$falloff");
        assert!(
            falloff.ends_with("- std430: offset 28, size 8, then padding 12\n- std140: offset 32, size 32, then padding 0"),
            "{falloff}"
        );
        let light = editor.hover(name, "struct $Light");
        assert!(
            light.ends_with(
                "- std430: size 48, of which padding 24\n- std140: size 64, of which padding 16"
            ),
            "{light}"
        );
    });
}

#[test]
fn a_resource_shows_its_set_and_binding() {
    inline_and_in_a_file(SCENE, |editor, name| {
        assert!(editor.hover(name, "* $sun").ends_with("set 1, binding 3"));
        assert!(editor.hover(name, "$lights[").ends_with("set 0, binding 1"));
        assert!(editor.hover(name, "($time").contains("set 0, binding 0"));
        let block = editor.hover(name, "return $material");
        let members = "`material.albedo`: set 2, binding 0\n\n`material.smooth`: set 2, binding 1";
        assert!(block.ends_with(members), "{block}");
    });
}

#[test]
fn layouts_follow_the_options_of_the_module_and_rust_has_no_hover() {
    let rust =
        "inslang::shader! { #[layout(scalar)] #[file = \"scene.slang\"] mod scene; } fn main() {}";
    let mut editor = Editor::start(&[MANIFEST, ("src/main.rs", rust), ("scene.slang", SCENE)]);
    editor.open("scene.slang");
    assert!(
        editor
            .hover("scene.slang", "$colour")
            .ends_with("\n\n- scalar: offset 4, size 12, then padding 0")
    );
    assert_eq!(editor.hover("src/main.rs", "fn $main"), "");
}
