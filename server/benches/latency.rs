//! How long an editor waits on a shader of 2,000 lines, beside slangc's time to check that file.
//!
//! ```sh
//! cargo bench -p inslang-language-server    # slangc must be on the PATH
//! ```

#[path = "../tests/protocol/editor.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod editor;

use std::process::Command;
use std::time::Instant;

use editor::{Editor, list};

const LINES: usize = 2000;
const RUNS: usize = 100;

/// One piece of a renderer. `@` makes the names of each copy its own.
const PIECE: &str = "
/// A surface that scatters light.
struct Surface@ : ISurface
{
    float3 albedo;
    float roughness;

    float3 scatter(float3 normal, float3 toLight, float3 toEye)
    {
        float3 halfway = normalize(toLight + toEye);
        float cosine = saturate(dot(normal, halfway));
        float alpha = roughness * roughness;
        float base = cosine * cosine * (alpha - 1.0) + 1.0;
        return albedo * (1.0 / 3.14159 + alpha / (3.14159 * base * base));
    }
}

float3 shade@(float2 uv, float3 position, float3 normal)
{
    float4 texel = image.SampleLevel(smooth, uv * @.0, 0);
    Surface@ surface = { texel.rgb, max(texel.a, 0.05) };
    float3 total = 0;
    for (int i = 0; i < 4; ++i)
    {
        float3 offset = lights[i].xyz - position;
        if (dot(offset, normal) > 0)
            total += lit(surface, normal, offset) * lights[i].w / dot(offset, offset);
    }
    return lerp(total, texel.bgr, smoothstep(0.2, 0.8, frac(position.y)));
}
";

fn shader() -> String {
    let mut text = "interface ISurface { float3 scatter(float3 normal, float3 toLight, float3 toEye); }
Texture2D image;
SamplerState smooth;
StructuredBuffer<float4> lights;
float3 lit<S : ISurface>(S surface, float3 n, float3 l) { return surface.scatter(n, normalize(l), n); }
"
    .to_owned();
    let mut calls = String::new();
    for copy in 0..LINES.div_ceil(PIECE.lines().count() + 1) {
        text += &PIECE.replace('@', &copy.to_string());
        calls += &format!("    sum += shade{copy}(uv, position, normal);\n");
    }
    format!(
        "{text}[shader(\"fragment\")]
float4 main(float2 uv : UV, float3 position : POSITION, float3 normal : NORMAL) : SV_Target
{{
    float3 sum = 0;
{calls}    // EDIT
    return float4(sum, 1);
}}
"
    )
}

/// The run that other work has disturbed least.
fn fastest_ms(runs: usize, mut work: impl FnMut(usize)) -> f64 {
    let time = |run| {
        let start = Instant::now();
        work(run);
        1e3 * start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

fn main() {
    let slang = shader();
    let rust = format!("inslang::shader! {{ mod scene {{\n{slang}}} }}\n");
    let mut editor = Editor::start(&[("scene.slang", &slang), ("scene.rs", &rust)]);

    let mut slangc = Command::new("slangc");
    slangc.arg(editor.root.join("scene.slang")).args(["-O0", "-no-codegen"]);
    let peer =
        fastest_ms(15, |_| assert!(slangc.status().expect("slangc is on the PATH").success()));
    println!("{} lines; slangc -no-codegen takes {peer:.1} ms", slang.lines().count());

    for (name, text) in [("scene.slang", &slang), ("scene.rs", &rust)] {
        let report =
            |what: &str, ms: f64| println!("{name:12}{what:24}{ms:7.2} ms   1/{:.0}", peer / ms);
        assert!(editor.diagnostics(name).is_empty());
        let diagnostics = fastest_ms(RUNS, |run| {
            editor.set_text(name, &text.replace("// EDIT", &format!("sum += wrong{run};")));
            assert_eq!(editor.diagnostics_of_last_edit(name).len(), 1);
        });
        report("edit to diagnostics", diagnostics);

        for (what, typed) in
            [("complete a member", "sum += max(1, image."), ("complete a name", "sum += s")]
        {
            editor.set_text(name, &text.replace("// EDIT", typed));
            editor.diagnostics_of_last_edit(name);
            let cursor = editor.at_offset(name, text.find("// EDIT").unwrap() + typed.len());
            // The server checks the shader afresh for each request.
            let completion = fastest_ms(RUNS, |_| {
                let answer = editor.request("textDocument/completion", cursor.clone());
                assert!(!list(&answer["items"]).is_empty());
            });
            report(what, completion);
        }
        editor.close(name);
    }
}
