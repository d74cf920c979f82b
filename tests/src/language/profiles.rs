//! What one profile has and another lacks. `cases/profiles` has what they all lack.

use std::sync::Arc;

use inslang_compiler::{
    Compilation, Disk, Optimization, Options, Profile, Source, Target, compile,
};

const TEXEL_ATOMIC: &str = "RWTexture2D<uint> counts;
RWStructuredBuffer<uint> sink;
void count(uint2 at) { InterlockedAdd(counts[at], 1); }
[numthreads(1, 1, 1)] void counted() { count(sink[0]); }
[numthreads(1, 1, 1)] void plain() { sink[0] = 1; }";

fn compile_text(text: &str, options: Options) -> Compilation {
    let source = Source::Text { path: "main.slang".into(), text: text.into() };
    compile(&source, &options.with_verify_ir(true), Arc::new(Disk))
}

#[test]
fn the_interpreter_names_the_profile_that_would_serve() {
    let options = Options::default().with_targets(vec![Target::Bytecode]);
    let [error] = &compile_text(TEXEL_ATOMIC, options).diagnostics[..] else { panic!() };
    assert_eq!(
        error.message,
        "this needs atomics on a texture, which the interpreter does not have"
    );
    assert_eq!(error.location.as_ref().unwrap().line, 3);
    assert!(error.notes[0].starts_with("it runs on wgpu"));
}

#[test]
fn beside_spirv_an_entry_point_only_goes_without_bytecode() {
    let options = Options::default().with_targets(vec![Target::Spirv, Target::Bytecode]);
    let module = compile_text(TEXEL_ATOMIC, options).module.unwrap();
    let [counted, plain] = &module.entry_points[..] else { panic!() };
    assert!(counted.bytecode.is_empty() && !counted.spirv.is_empty());
    assert!(!plain.bytecode.is_empty());
}

#[test]
fn what_only_browsers_lack_is_a_warning() {
    let options = Options::default().with_targets(vec![Target::Wgsl]).with_profile(Profile::WebGpu);
    let compilation = compile_text(TEXEL_ATOMIC, options);
    let codes: Vec<_> = compilation.diagnostics.iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["W0801"]);
    assert!(compilation.module.unwrap().entry_points.iter().all(|entry| !entry.wgsl.is_empty()));
}

#[test]
fn a_storage_texture_that_browsers_lack_is_a_warning() {
    let warnings = |format: &str, statement: &str| {
        let text = format!(
            "[format(\"{format}\")] RWTexture2D<float> image;
             [numthreads(1, 1, 1)] void main() {{ {statement} }}"
        );
        let options =
            Options::default().with_targets(vec![Target::Wgsl]).with_profile(Profile::WebGpu);
        let all = compile_text(&text, options).diagnostics.into_iter();
        String::from_iter(all.map(|warning| format!("{} {}", warning.code, warning.message)))
    };
    let (write, change) = ("image[uint2(0)] = 1;", "image[uint2(0)] += 1;");
    assert_eq!(warnings("r32f", change) + &warnings("rgba8", write), "");
    assert!(
        warnings("rgba8", change).starts_with("W0801 this entry point reads and writes `image`")
    );
    assert!(warnings("r8", write).starts_with("W0801 this entry point uses `image`"));
}

#[test]
fn the_chain_of_calls_does_not_depend_on_inlining() {
    let text = "RWStructuredBuffer<uint> sink;
uint inner() { return getRealtimeClockLow(); }
uint middle(uint x) { return x + inner(); }
uint outer() { return middle(sink[1]); }
[numthreads(1, 1, 1)] void main() { sink[0] = outer(); }";
    for optimization in [Optimization::None, Optimization::Full] {
        let options = Options::default().with_optimization(optimization);
        let [error] = &compile_text(text, options).diagnostics[..] else { panic!() };
        assert_eq!(error.location.as_ref().unwrap().line, 2);
        let chain: Vec<_> =
            error.related.iter().map(|call| (call.location.line, &*call.message)).collect();
        let expected = [
            (3, "`inner` is called here"),
            (4, "`middle` is called here"),
            (5, "`outer` is called here"),
            (5, "reached from `main`"),
        ];
        assert_eq!(chain, expected);
    }
}
