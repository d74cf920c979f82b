//! Times our kernels beside those of `slangc -O2` for the same source, on one device.

mod gpu;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use inslang_compiler::{Disk, Options, Source, compile};
use inslang_tests::wgpu::BufferBindingType::Storage;
use inslang_tests::wgpu::ShaderRuntimeChecks;

use gpu::{BUFFER_BYTES, Gpu};

/// Each shader, with the groups of its `run`.
const PLAIN: [(&str, [u32; 2]); 5] = [
    ("matmul", [32, 32]),
    ("nbody", [128, 1]),
    ("reduction", [16384, 1]),
    ("blur", [64, 64]),
    ("path_tracer", [32, 32]),
];
/// Each example, with the groups of its `initialize` and of its `backward`.
const BACKWARD: [(&str, u32, [u32; 2]); 2] = [("gaussians", 1, [8, 8]), ("network", 10, [8, 1])];
/// For each kernel.
const PATIENCE: Duration = Duration::from_secs(8);

fn main() {
    let gpu = Gpu::new(Storage { read_only: false });
    println!("{}; the fastest dispatch in {PATIENCE:?}\n", gpu.device.adapter_info().name);
    println!("| Kernel | inslang | slangc -O2 | Ratio | inslang with wgpu's checks |");
    println!("|---|---|---|---|---|");

    for (name, initializers, groups) in BACKWARD {
        let path = in_repository(&format!("examples/shaders/{name}.slang"));
        let initialize = gpu.passthrough(&inslang(&path, "initialize"));
        compare(&gpu, &path, "backward", groups, || {
            _ = gpu.dispatch(&initialize, [initializers, 1])
        });
    }

    let gpu = Gpu::new(Storage { read_only: true });
    let mut random = fastrand::Rng::with_seed(1);
    gpu.write_input(&Vec::from_iter((0..BUFFER_BYTES / 4).map(|_| random.f32())));
    let ratios = PLAIN.map(|(name, groups)| {
        let path = in_repository(&format!("tests/benches/kernels/{name}.slang"));
        compare(&gpu, &path, "run", groups, || ())
    });
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("| Geometric mean of the last five | | | {mean:.2} | |");
}

/// Checks that both compilers' kernels give the same output, prints a row, and returns the ratio.
fn compare(gpu: &Gpu, path: &Path, entry: &str, groups: [u32; 2], prepare: impl Fn()) -> f64 {
    let (name, spirv) = (path.file_stem().unwrap().display(), inslang(path, entry));
    let pipelines = [
        gpu.through_naga(&spirv, ShaderRuntimeChecks::unchecked()),
        gpu.passthrough(&slangc(path, entry)),
        gpu.through_naga(&spirv, ShaderRuntimeChecks::checked()),
    ];

    gpu.take_output();
    let [found, expected, _] = pipelines.each_ref().map(|pipeline| {
        prepare();
        gpu.dispatch(pipeline, groups);
        gpu.take_output()
    });
    let largest = expected.iter().fold(0f32, |most, value| most.max(value.abs()));
    let written = expected.iter().filter(|value| **value != 0.0).count();
    let close = found.iter().zip(&expected).filter(|(a, b)| (*a - *b).abs() < 1e-3 * largest);
    // Rounding sends a few rays another way.
    assert!(expected.len() - close.count() <= written / 200, "the outputs of `{name}` differ");

    let (mut times, start) = ([Duration::MAX; 3], Instant::now());
    while start.elapsed() < PATIENCE {
        for (time, pipeline) in times.iter_mut().zip(&pipelines) {
            *time = gpu.dispatch(pipeline, groups).min(*time);
        }
    }
    let [ours, theirs, checked] = times;
    let ratio = ours.div_duration_f64(theirs);
    println!("| {name} | {ours:.2?} | {theirs:.2?} | {ratio:.2} | {checked:.2?} |");
    ratio
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn inslang(shader: &Path, entry: &str) -> Vec<u32> {
    let compiled = compile(&Source::File(shader.into()), &Options::default(), Arc::new(Disk));
    let mut entries = compiled.module.expect("the shader compiles").entry_points.into_iter();
    entries.find(|candidate| candidate.declaration.name == entry).unwrap().spirv
}

fn slangc(shader: &Path, entry: &str) -> Vec<u32> {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peer.spv");
    let mut command = Command::new("slangc");
    command.arg(shader).args(["-entry", entry, "-target", "spirv", "-O2", "-o"]).arg(&output);
    command.arg("-I").arg(in_repository("compiler/modules"));
    assert!(command.status().expect("slangc is on the PATH").success());
    bytemuck::pod_collect_to_vec(&std::fs::read(output).unwrap())
}
