//! Times kernels on the interpreter beside the default adapter, which should be lavapipe.
//!
//! The adapter has all of wgpu's checks, with a counter in every loop.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use inslang::cpu::Checks;
use inslang::{Buffer, ComputePipeline, ComputeShader, Context, Error, wgpu};

inslang::shader! {
    #[file = "benches/kernels/matmul.slang"] mod matmul;
    #[file = "benches/kernels/nbody.slang"] mod nbody;
    #[file = "benches/kernels/mandelbrot.slang"] mod mandelbrot;
    #[file = "benches/kernels/reduction.slang"] mod reduction;
    #[file = "benches/kernels/blur.slang"] mod blur;
}

const ROUNDS: usize = 7;
/// Enough for every kernel.
const INPUT_LENGTH: usize = 1 << 22;

/// Gives the time of one dispatch.
type Dispatch = fn(&Context, &Buffer<f32>, &Buffer<f32>) -> Result<Duration, Error>;

struct Kernel {
    name: &'static str,
    output_length: u32,
    dispatch: Dispatch,
}

macro_rules! kernels {
    ($($name:ident)*) => {[$(Kernel {
        name: stringify!($name),
        output_length: $name::OUTPUT_LENGTH,
        dispatch: |ctx, input, output| {
            static PIPELINE: OnceLock<$name::run::Pipeline> = OnceLock::new();
            let bindings = $name::Bindings { input: &input.cast()?, output: &output.cast()? };
            let own = $name::run::pipeline(ctx)?;
            let pipeline =
                if ctx.is_cpu() { &own } else { PIPELINE.get_or_init(|| with_all_checks(ctx, &own)) };
            let start = Instant::now();
            pipeline.dispatch_groups(&bindings, $name::GROUPS)?;
            ctx.wait()?;
            Ok(start.elapsed())
        },
    }),*]};
}

/// The same code, as wgpu loads it by default.
fn with_all_checks<S: ComputeShader>(
    ctx: &Context,
    own: &ComputePipeline<S>,
) -> ComputePipeline<S> {
    let (device, source) = (ctx.device(), wgpu::ShaderSource::SpirV(S::ENTRY_POINT.spirv.into()));
    let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(own.raw_layout()),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    ComputePipeline::from_wgpu(ctx, raw).expect("the context is on a GPU")
}

/// A context with the kernels' input.
struct Executor(Context, Buffer<f32>);

impl Executor {
    fn run(&self, kernel: &Kernel) -> Result<(Duration, Vec<f32>), Error> {
        let output = self.0.buffer(&vec![0.0; kernel.output_length as usize])?;
        Ok(((kernel.dispatch)(&self.0, &self.1, &output)?, output.read()?))
    }
}

fn main() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let input = Vec::from_iter((0..INPUT_LENGTH).map(|_| random.f32()));
    let executor = |ctx: Context| ctx.buffer(&input).map(|input| Executor(ctx, input));
    let (peer, cpu) = (executor(Context::new()?)?, executor(Context::cpu()?)?);
    assert!(!peer.0.is_cpu(), "the benchmark needs a Vulkan driver");
    // It takes far longer than the rest.
    let checked = std::env::args().any(|arg| arg == "--checked");
    let checked =
        if checked { Some(executor(Context::checked(Checks::default())?)?) } else { None };

    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let adapter = peer.0.device().adapter_info().name;
    println!("{adapter}; {threads} threads; the least of {ROUNDS} dispatches\n");
    println!("| Kernel | Interpreter | Adapter | Ratio |\n|---|---|---|---|");
    let kernels = kernels!(matmul nbody mandelbrot reduction blur);
    let mut product = 1.0;
    for kernel in &kernels {
        let mut least = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            let [(ours, found), (theirs, expected)] = [cpu.run(kernel)?, peer.run(kernel)?];
            assert_agree(kernel.name, &found, &expected);
            least = [least[0].min(ours), least[1].min(theirs)];
        }
        let [ours, theirs] = least.map(|time| time.as_secs_f64() * 1e3);
        print!("| {} | {ours:.1} ms | {theirs:.1} ms | {:.2} |", kernel.name, ours / theirs);
        if let Some(checked) = &checked {
            print!(" checked: {:.1?}", checked.run(kernel)?.0);
        }
        println!();
        product *= ours / theirs;
    }
    println!("| Geometric mean | | | {:.2} |", product.powf(1.0 / kernels.len() as f64));
    Ok(())
}

/// At the edge of the Mandelbrot set, a few values depend on whether products are rounded.
fn assert_agree(name: &str, found: &[f32], expected: &[f32]) {
    let is_close = |(a, b): &(&f32, &f32)| (*a - *b).abs() <= 1e-4 * (1.0 + b.abs());
    let close = found.iter().zip(expected).filter(is_close).count();
    assert!(close >= expected.len() - expected.len() / 200, "`{name}` agrees in {close} values");
    assert!(expected.iter().any(|&value| value != 0.0), "`{name}` wrote nothing");
}
