//! The compiler on generated programs.

use std::process::Command;
use std::sync::Arc;

use inslang_compiler::{Disk, Options, Source, compile, precompile};

use crate::measure::{fastest, fastest_ms, scratch, table, write};

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn program(declarations: &str, statements: &str) -> String {
    format!(
        "RWStructuredBuffer<float> data;\n{declarations}
        [shader(\"compute\")] [numthreads(1, 1, 1)]
        void run() {{ float x = data[0];\n{statements} data[0] = x; }}"
    )
}

/// Ten lines.
fn function(at: usize) -> String {
    format!(
        "public float f{at}(float x)
        {{
            float3 sum = float3(x, {at}, 1);
            for (int i = 0; i < int(x); i++)
            {{
                if (sum.x > {at}.5) sum = normalize(sum.yzx) * x;
                sum += sin(sum * i);
            }}
            return dot(sum, sum);
        }}\n"
    )
}

fn calls(count: usize) -> String {
    repeat(count, |at| format!("x = f{at}(x);\n"))
}

/// A name, the smaller size, and the program of a size.
type Family = (&'static str, usize, fn(usize) -> String);

const FAMILIES: [Family; 6] = [
    ("functions", 500, |n| program(&repeat(n, function), &calls(n))),
    ("statements", 2000, |n| {
        program("", &repeat(n, |at| format!("if (x > {at}) x = x * data[{at}] + 1;\n")))
    }),
    ("nesting of calls", 100, |n| {
        let link = |at| {
            format!(
                "float f{at}(float x) {{ return x > {at} ? x : f{}(x * data[{at}]) + 1; }}\n",
                at + 1
            )
        };
        program(&(repeat(n, link) + &function(n)), &calls(1))
    }),
    ("instances", 500, |n| {
        let generic = "struct Row<let N : int> { float scale; float at(float x) { return scale * x + data[N]; } }";
        program(generic, &repeat(n, |at| format!("x = Row<{at}>(x).at(x);\n")))
    }),
    ("imports", 200, |n| {
        (0..n).for_each(|at| drop(write(&format!("m{at}.slang"), function(at))));
        program(&repeat(n, |at| format!("import m{at};\n")), &calls(n))
    }),
    ("entry points", 200, |n| {
        let entry = |at| {
            format!(
                "[shader(\"compute\")] [numthreads(1, 1, 1)] void e{at}() {{ data[1] = f{at}(data[2]); }}\n"
            )
        };
        program(&repeat(n, |at| function(at) + &entry(at)), "")
    }),
];

pub fn tenfold() {
    let rows = FAMILIES.into_iter().map(|(name, size, program)| {
        let [small, large] = [size, 10 * size].map(|size| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_inslangc"));
            fastest(
                5,
                command.arg(write("scaled.slang", program(size))).arg("-o").arg(scratch("out.spv")),
            )
        });
        let (time, memory) = (large.wall_ms / small.wall_ms, large.peak_mb / small.peak_mb);
        (format!("{size} {name}"), [small.wall_ms, large.wall_ms, time, memory])
    });
    table(["ms", "tenfold ms", "time ratio", "memory ratio"], rows);
}

/// Calls one function of a library of 5,000 lines.
pub fn import() {
    let library = Source::File(write("from_source.slang", repeat(500, function)));
    write(
        "from_binary.inslang-module",
        precompile(&library, &Options::default(), Arc::new(Disk)).binary.unwrap(),
    );
    let [source, binary] = ["from_source", "from_binary"].map(|name| {
        let user =
            Source::File(write("user.slang", program(&format!("import {name};"), "x = f250(x);")));
        fastest_ms(25, || compile(&user, &Options::default(), Arc::new(Disk)).module.unwrap())
    });
    println!(
        "from source {source:.2} ms, from the binary module {binary:.2} ms: {:.1} times faster",
        source / binary
    );
}
