//! Random programs must give the same results on every target, with and without optimization,
//! through a binary module, and with slangc.

mod expressions;
mod program;
mod statements;
mod types;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use inslang_compiler::reflect::Module;
use inslang_compiler::{Optimization, Severity, Target};
use inslang_tests::case::Case;
use inslang_tests::{Outcome, cpu, gpu, validate};

use super::optimizer::join;

/// Programs in one shader. Each shader has a fixed cost, and drivers are slow on long ones.
const PACK: u64 = 10;
/// Each runs every program, on inputs of its own.
const THREADS: u64 = 4;
/// Enough for an element of each thread: a scalar takes at most 16 bytes.
const BUFFER_WORDS: u64 = THREADS * PACK * program::SCALARS as u64 * 4;

/// That says nothing about this compiler, so it is printed and fails no test.
const SLANGC_FAILS: &str = "slangc crashes, hangs or writes invalid SPIR-V";

const PRELUDE: &str = "ConstantBuffer<All> uniforms;
StructuredBuffer<All> plain;
StructuredBuffer<All, ScalarDataLayout> packed;
ByteAddressBuffer bytes;
RWStructuredBuffer<All> output;
RWStructuredBuffer<uint> result;
RWStructuredBuffer<uint> cells;
groupshared uint groupCells[THREADS];
static const uint SHARED = THREADS;
static uint lane;

static uint trace = 0;
void note(uint value) { trace = (trace ^ value) * 0x9e3779b1u + 1u; }
bool tick() { note(7); return trace % 3u == 0u; }
Array<T, N> filled<T, let N : int>(T first, T rest)
{
    T all[N];
    [ForceUnroll] for (int i = 0; i < N; i++) all[i] = i == 0 ? first : rest;
    return all;
}
";

type Buffers = BTreeMap<String, Vec<u8>>;

/// `PROGRAMS=100..200` chooses others.
fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("PROGRAMS") else { return default };
    let (first, end) = text.split_once("..").expect("`PROGRAMS` is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

fn shader(seeds: Range<u64>) -> String {
    let mut text = format!("static const uint THREADS = {THREADS};\n{PRELUDE}");
    let (mut members, mut calls) = (String::new(), String::new());
    for (seed, place) in seeds.zip(0..) {
        let program = program::program(seed, &format!("m{seed}"));
        writeln!(text, "\nnamespace p{seed}\n{{\n{program}}}").unwrap();
        writeln!(members, "p{seed}::Data m{seed};").unwrap();
        writeln!(calls, "finish({place} * {THREADS} + thread, p{seed}::run(thread, word));")
            .unwrap();
    }
    // Passthrough needs the bindings to have no gaps.
    format!(
        "{text}
struct All {{ uint first;\n{members}}};
void finish(uint at, uint value) {{ result[at] = trace + value; trace = 0; }}

[shader(\"compute\")] [numthreads({THREADS}, 1, 1)]
void main(uint thread : SV_GroupIndex)
{{
output[thread].first = uniforms.first + plain[1].first + packed[1].first;
let word = bytes.Load(thread * 4);
lane = thread;
cells[lane] = groupCells[lane] = word;
{calls}}}
"
    )
}

/// A case with its buffers, and no code yet.
fn blank_case() -> Case {
    let mut random = fastrand::Rng::with_seed(0);
    // Each word is a normal float as well, and some are a false `bool`.
    let mut word =
        |_| if random.u8(..4) == 0 { 0 } else { random.u32(..) & 0x87ff_ffff | 0x3800_0000 };
    let mut text = format!("//= output: {BUFFER_WORDS}*_\n//= {}*_\n", THREADS * PACK);
    writeln!(text, "//= cells: {}*_", THREADS + 1).unwrap();
    for name in ["uniforms", "plain", "packed", "bytes", "output"] {
        let count = if name == "output" { 0 } else { BUFFER_WORDS / 2 };
        writeln!(text, "//< {name}: {}", join((0..count).map(&mut word))).unwrap();
    }
    Case::parse("random.slang".as_ref(), text).unwrap()
}

fn compile(case: &Case, text: &str, optimization: Optimization) -> Result<Module, String> {
    let compiled = case.compile(text, optimization);
    let error =
        compiled.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    compiled.module.ok_or_else(|| error.unwrap().to_string())
}

fn interpret(module: &Module, case: &Case) -> Result<Buffers, String> {
    Ok(cpu::run(module, case)?.ok_or("it has no bytecode")?.buffers)
}

fn compare(expected: &Buffers, found: &Buffers, what: &str) -> Outcome {
    for name in ["result", "output", "cells"] {
        if let Some(at) = expected[name].iter().zip(&found[name]).position(|(a, b)| a != b) {
            return Err(format!(
                "{what} differs from the interpreter at word {} of `{name}`",
                at / 4
            ));
        }
    }
    Ok(())
}

fn on_every_target(case: &mut Case, text: &str) -> Outcome {
    let mut expected = None;
    for optimization in [Optimization::None, Optimization::Full] {
        let module = compile(case, text, optimization)?;
        validate::with_spirv_val(&module.entry_points[0].spirv, "vulkan1.1")?;
        let interpreted = interpret(&module, case)?;
        let expected = expected.get_or_insert_with(|| interpreted.clone());
        compare(expected, &interpreted, "optimized bytecode")?;
        for target in [Target::Spirv, Target::Wgsl] {
            let what = format!("{target:?} with {optimization:?}");
            let found = gpu::run(&module, case, target).map_err(|why| format!("{what}: {why}"))?;
            compare(expected, &found, &what)?;
        }
    }
    let linked = case.compile_through_binary_module(text)?;
    compare(&expected.expect("it has run"), &interpret(&linked, case)?, "its binary module")
}

fn beside_slangc(case: &mut Case, text: &str) -> Outcome {
    let mut module = compile(case, text, Optimization::Full)?;
    let expected = interpret(&module, case)?;
    let source = save("slangc", text);
    let (mut command, output) = (Command::new("sh"), source.with_extension("spv"));
    command.args(["-c", r#"ulimit -t 15 && exec slangc "$@""#, "sh"]);
    command.arg(&source).args(["-target", "spirv", "-O0", "-o"]).arg(&output);
    let ended = command.output().expect("there is a shell");
    if ended.status.code().is_none() {
        return Err(SLANGC_FAILS.into());
    }
    if !ended.status.success() {
        return Err(format!("slangc: {}", String::from_utf8_lossy(&ended.stderr)));
    }
    module.entry_points[0].spirv = bytemuck::pod_collect_to_vec(&std::fs::read(output).unwrap());
    // Invalid code could lose the device, which all tests share.
    let flags = ["--target-env", "vulkan1.3", "--scalar-block-layout"];
    validate::with_flags(&module.entry_points[0].spirv, &flags).map_err(|_| SLANGC_FAILS)?;
    case.bypasses_naga = true;
    compare(&expected, &gpu::run(&module, case, Target::Spirv)?, "slangc's SPIR-V")
}

fn save(name: &str, text: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random_{name}.slang"));
    std::fs::write(&path, text).unwrap();
    path
}

/// Where a shader fails, tries its programs one by one, and leaves each that fails in a file.
fn check_all(seeds: Range<u64>, check: fn(&mut Case, &str) -> Outcome) {
    let mut case = blank_case();
    let mut failure = |seeds: Range<u64>| {
        let text = shader(seeds.clone());
        let why = check(&mut case, &text).err()?;
        Some(format!("{}: {why}", save(&format!("{}_{}", seeds.start, seeds.end), &text).display()))
    };
    let mut failures = Vec::new();
    for first in seeds.clone().step_by(PACK as usize) {
        let pack = first..seeds.end.min(first + PACK);
        if let Some(together) = failure(pack.clone()) {
            let alone: Vec<_> = pack.filter_map(|seed| failure(seed..seed + 1)).collect();
            failures.extend(if alone.is_empty() { vec![together] } else { alone });
        }
    }
    for fault in failures.extract_if(.., |failure| failure.ends_with(SLANGC_FAILS)) {
        println!("{fault}");
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn all_targets_agree() {
    check_all(seeds(0..20), on_every_target);
}

#[test]
#[ignore = "needs slangc"]
fn slangc_agrees() {
    check_all(seeds(0..50), beside_slangc);
}
