//! Times kernels on the interpreter beside the default adapter, which should be lavapipe.

use std::time::{Duration, Instant};

use inslang::cpu::Checks;
use inslang::{Buffer, Context, Error};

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

type Dispatch = fn(&Context, &Buffer<f32>, &Buffer<f32>) -> Result<(), Error>;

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
            let bindings = $name::Bindings { input: &input.cast()?, output: &output.cast()? };
            $name::run::pipeline(ctx)?.dispatch_groups(&bindings, $name::GROUPS)?;
            ctx.wait()
        },
    }),*]};
}

/// A context with the kernels' input.
struct Executor(Context, Buffer<f32>);

impl Executor {
    fn run(&self, kernel: &Kernel) -> Result<(Duration, Vec<f32>), Error> {
        let output = self.0.buffer(&vec![0.0; kernel.output_length as usize])?;
        let start = Instant::now();
        (kernel.dispatch)(&self.0, &self.1, &output)?;
        Ok((start.elapsed(), output.read()?))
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
