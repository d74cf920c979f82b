//! Times our kernels, as the runtime loads them, beside those of `slangc -O2` for the same source.

mod gpu;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use inslang::ComputeShader;
use inslang_tests::wgpu::BufferBindingType::Storage;
use inslang_tests::wgpu::ShaderRuntimeChecks;

use gpu::{BUFFER_BYTES, Gpu};

inslang::shader! {
    #[file = "benches/kernels/matmul.slang"] mod matmul;
    #[file = "benches/kernels/nbody.slang"] mod nbody;
    #[file = "benches/kernels/reduction.slang"] mod reduction;
    #[file = "benches/kernels/blur.slang"] mod blur;
    #[file = "benches/kernels/path_tracer.slang"] mod path_tracer;
    #[file = "benches/kernels/unproved.slang"] mod unproved;
    #[file = "../examples/shaders/gaussians.slang"] mod gaussians;
    #[file = "../examples/shaders/network.slang"] mod network;
}

/// For each kernel.
const PATIENCE: Duration = Duration::from_secs(8);

fn main() {
    let gpu = &Gpu::new(Storage { read_only: true });
    println!("{}; the fastest dispatch in {PATIENCE:?}\n", gpu.device.adapter_info().name);
    println!("| Kernel | inslang | slangc -O2 | Ratio | With all of wgpu's checks | With none |");
    println!("|---|---|---|---|---|---|");

    let mut random = fastrand::Rng::with_seed(1);
    gpu.write_input(&Vec::from_iter((0..BUFFER_BYTES / 4).map(|_| random.f32())));
    let kernel = |name| in_repository(&format!("tests/benches/kernels/{name}.slang"));
    let ratios = [
        compare::<matmul::run::Shader>(gpu, &kernel("matmul"), [32, 32], || ()),
        compare::<nbody::run::Shader>(gpu, &kernel("nbody"), [128, 1], || ()),
        compare::<reduction::run::Shader>(gpu, &kernel("reduction"), [16384, 1], || ()),
        compare::<blur::run::Shader>(gpu, &kernel("blur"), [64, 64], || ()),
    ];
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("| Geometric mean | | | {mean:.2} | | |");
    compare::<path_tracer::run::Shader>(gpu, &kernel("path_tracer"), [32, 32], || ());
    compare::<unproved::run::Shader>(gpu, &kernel("unproved"), [256, 1], || ());

    let gpu = &Gpu::new(Storage { read_only: false });
    let example = |name| in_repository(&format!("examples/shaders/{name}.slang"));
    let initialize = gpu.by_default::<gaussians::initialize::Shader>();
    compare::<gaussians::backward::Shader>(gpu, &example("gaussians"), [8, 8], || {
        gpu.dispatch(&initialize, [1, 1]);
    });
    let initialize = gpu.by_default::<network::initialize::Shader>();
    compare::<network::backward::Shader>(gpu, &example("network"), [8, 1], || {
        gpu.dispatch(&initialize, [10, 1]);
    });
}

/// Checks that both compilers' kernels give the same output, prints a row, and returns the ratio.
fn compare<S: ComputeShader>(gpu: &Gpu, path: &Path, groups: [u32; 2], prepare: impl Fn()) -> f64 {
    let (name, entry) = (path.file_stem().unwrap().display(), S::ENTRY_POINT);
    let kernels = [
        gpu.by_default::<S>(),
        gpu.passthrough(&slangc(path, entry.name)),
        gpu.through_naga(entry.spirv, ShaderRuntimeChecks::checked()),
        gpu.through_naga(entry.spirv, ShaderRuntimeChecks::unchecked()),
    ];

    gpu.take_output();
    let [found, expected, ..] = kernels.each_ref().map(|kernel| {
        prepare();
        gpu.dispatch(kernel, groups);
        gpu.take_output()
    });
    let largest = expected.iter().fold(0f32, |most, value| most.max(value.abs()));
    let written = expected.iter().filter(|value| **value != 0.0).count();
    let close = found.iter().zip(&expected).filter(|(a, b)| (*a - *b).abs() < 1e-3 * largest);
    // Rounding sends a few rays another way.
    assert!(expected.len() - close.count() <= written / 200, "the outputs of `{name}` differ");

    let (mut times, start) = ([Duration::MAX; 4], Instant::now());
    while start.elapsed() < PATIENCE {
        for (time, kernel) in times.iter_mut().zip(&kernels) {
            *time = gpu.dispatch(kernel, groups).min(*time);
        }
    }
    let [ours, theirs, checked, unchecked] = times;
    let ratio = ours.div_duration_f64(theirs);
    println!(
        "| {name} | {ours:.2?} | {theirs:.2?} | {ratio:.2} | {checked:.2?} | {unchecked:.2?} |"
    );
    ratio
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn slangc(shader: &Path, entry: &str) -> Vec<u32> {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peer.spv");
    let mut command = Command::new("slangc");
    command.arg(shader).args(["-entry", entry, "-target", "spirv", "-O2", "-o"]).arg(&output);
    command.arg("-I").arg(in_repository("compiler/modules"));
    assert!(command.status().expect("slangc is on the PATH").success());
    bytemuck::pod_collect_to_vec(&std::fs::read(output).unwrap())
}
