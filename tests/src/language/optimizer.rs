//! Simplification keeps the meaning of random programs, and removes what it promises to.

use std::sync::Arc;

use inslang_compiler::{Disk, Optimization, Options, Source, Target, compile};
use inslang_tests::case::Case;
use inslang_tests::check::compare_buffers;
use inslang_tests::{cases_folder, cpu};

use super::program::{INPUTS, LENT, Numbers, Program};

/// `SEEDS=1000` tries more.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// Runs a case on the interpreter, since `random` compares the targets. On failure, leaves it in a file.
pub fn check_text(name: &str, text: String) {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.slang"));
    std::fs::write(&path, text).unwrap();
    let mut case = Case::read(&path).unwrap();
    case.options.targets = vec![Target::Bytecode];
    for optimization in [Optimization::Full, Optimization::None] {
        let compiled = case.compile(&case.text, optimization);
        let module = compiled.module.ok_or_else(|| format!("{:?}", compiled.diagnostics));
        let output =
            module.and_then(|module| cpu::run(&module, &case)?.ok_or("it did not run".into()));
        if let Err(why) = output.and_then(|output| compare_buffers(&case, &output.buffers)) {
            panic!("{} with {optimization:?}: {why}", path.display());
        }
    }
    std::fs::remove_file(path).unwrap();
}

pub fn join(numbers: impl IntoIterator<Item = impl std::fmt::Debug>) -> String {
    numbers.into_iter().map(|number| format!("{number:?} ")).collect()
}

const MAIN: &str = r#"
#include "put.slangh"
StructuredBuffer<uint> x;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (uint k = 0; k < x[10]; k++)
    {
        Bag bag = { x[1], { x[2], x[3], x[4] }, { x[5], x[6] } };
        uint lent = x[7];
        Pair pair = { x[8], x[9] };
        state = 1;
        put(top(k, x[0], bag, lent, pair));
        put(uint3(lent, pair.x, pair.y));
    }
}
"#;

#[test]
fn random_programs_compute_what_they_say() {
    for seed in seeds(12) {
        let mut program = Program::random(seed, Numbers::Integers);
        let inputs = [(); INPUTS].map(|()| program.below(1000) as u32);
        let mut text = format!("{}{MAIN}//< x: {}8\n", program.text, join(inputs));
        for k in 0..8 {
            let mut slots = inputs.map(f64::from);
            let result = program.run(k, &mut slots);
            text +=
                &format!("//= {result} {}\n", join(slots[LENT].iter().map(|&value| value as u32)));
        }
        check_text(&format!("integers_{seed}"), text);
    }
}

/// The IR of a case in `cases/simplify/`, after simplification.
fn simplified(name: &str, optimization: Optimization) -> String {
    let mut case = Case::read(&cases_folder().join("simplify").join(name)).unwrap();
    case.options.dump_ir = true;
    after_simplification(&case, optimization)
}

pub fn after_simplification(case: &Case, optimization: Optimization) -> String {
    let ir = case.compile(&case.text, optimization).ir;
    let (_, after) = ir.split_once("### after simplification").unwrap();
    after.split("###").next().unwrap().to_owned()
}

#[test]
fn no_dispatch_remains_where_the_type_is_known() {
    for optimization in [Optimization::Full, Optimization::None] {
        let ir = simplified("known_types.slang", optimization);
        assert!(!ir.contains("switch"), "{ir}");
        assert!(optimization == Optimization::None || !ir.contains("call"), "{ir}");
    }
}

#[test]
fn an_array_that_is_passed_by_value_is_not_copied() {
    let ir = simplified("by_value.slang", Optimization::Full);
    assert!(!ir.contains("variable") && !ir.contains("[1000] = load"), "{ir}");
}

/// The bytes of SPIR-V for twenty levels of functions that each call the one below twice.
fn size_of_doubling_calls(marker: &str, statement: &str) -> usize {
    let mut text = format!(
        "RWStructuredBuffer<float> sink;
        StructuredBuffer<float> weights;
        struct Scene {{ StructuredBuffer<float> weights; float scale; }}
        {marker} float level0(Scene scene, float x) {{ return scene.weights[int(x) & 3] * x; }}
        [shader(\"compute\")] [numthreads(1, 1, 1)]
        void main() {{ Scene scene = {{ weights, 2 }}; var x = diffPair(sink[0]); {statement} }}\n"
    );
    for level in 1..=20 {
        let below = format!("level{}", level - 1);
        text += &format!(
            "{marker} float level{level}(Scene scene, float x)
            {{ return {below}(scene, x) + {below}(scene, x * 0.5); }}\n"
        );
    }
    let source = Source::Text { path: "doubling.slang".into(), text };
    let compiled = compile(&source, &Options::default(), Arc::new(Disk));
    let module = compiled.module.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics));
    4 * module.entry_points[0].spirv.len()
}

#[test]
fn calls_that_pass_the_same_resources_share_their_code() {
    let size = size_of_doubling_calls("", "sink[0] = level20(scene, x.p);");
    assert!(size < 9_000, "{size}");
}

#[test]
fn derivatives_share_their_code_too() {
    let backward = "bwd_diff(level20)(scene, x, 1); sink[0] = x.d;";
    let forward = "sink[0] = fwd_diff(level20)(scene, diffPair(x.p, 1.0)).d;";
    for statement in [backward, forward] {
        let size = size_of_doubling_calls("[Differentiable]", statement);
        assert!(size < 100_000, "{size}");
    }
}
