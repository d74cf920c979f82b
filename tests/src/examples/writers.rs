//! HLSL, GLSL and Metal, as the command writes them.

#[path = "../../../cli/src/translate.rs"]
mod translate;

use inslang_compiler::reflect::Feature;
use translate::Language;

/// What naga's writer for the language does not have.
fn lacks(language: &str, feature: Feature) -> bool {
    use Feature::*;
    match language {
        "glsl" => matches!(
            feature,
            RayQuery | MeshShader | ShaderF16 | TextureBindingArray | ShaderFloat32Atomics
        ),
        "hlsl" => matches!(feature, ShaderFloat32Atomics),
        _ => matches!(feature, ShaderF64),
    }
}

#[test]
fn every_example_converts() {
    let mut failures = Vec::new();
    for (name, entry) in super::entry_points(inslang_compiler::Profile::Wgpu) {
        for language in ["hlsl", "glsl", "metal"] {
            let is_possible = !entry.features.iter().any(|&feature| lacks(language, feature));
            match Language::named(language).unwrap().translate(&entry.wgsl) {
                Ok(text) => assert!(text.contains('{'), "{name} has no code in {language}"),
                Err(error) if is_possible => failures.push(format!("{name}: {error}")),
                Err(_) => {}
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
