//! Each algorithm on 16 million elements, beside a kernel that only copies them.
//!
//! ```sh
//! cargo bench -p inslang --features algorithms --bench algorithms
//! ```

use std::time::{Duration, Instant};

use inslang::algorithms::fill_random;
use inslang::half::f16;
use inslang::{Array, Batch, Context, Error, wgpu};

inslang::shader! {
    mod plain {
        [shader("compute")] [numthreads(256, 1, 1)]
        void copy(uint3 id : SV_DispatchThreadID, StructuredBuffer<float> from, RWStructuredBuffer<float> to) {
            if (id.x < to.getCount()) to[id.x] = from[id.x];
        }
    }
}

const SIDE: usize = 4096;
const LEN: usize = SIDE * SIDE;
/// The side of the matrices that are multiplied.
const PRODUCT_SIDE: usize = 1024;
const ROUNDS: usize = 3;

type Record<'a> = &'a dyn Fn(&mut Batch) -> Result<(), Error>;

/// The least time from recording to the end of the work. `prepare` runs before each round.
fn fastest(ctx: &Context, prepare: Record, record: Record) -> Result<Duration, Error> {
    let run = |record: Record| {
        let (start, mut batch) = (Instant::now(), ctx.batch());
        record(&mut batch)?;
        batch.submit()?;
        ctx.wait().map(|()| start.elapsed())
    };
    // The first round also makes the pipelines.
    (0..=ROUNDS).try_fold(Duration::MAX, |least, _| {
        run(prepare)?;
        Ok(least.min(run(record)?))
    })
}

fn main() -> Result<(), Error> {
    let ctx = &Context::new()?;
    let [floats, others] = [ctx.buffer_zeroed::<f32>(LEN)?, ctx.buffer_zeroed(LEN)?];
    let keep = &ctx
        .buffer(&Vec::from_iter((0..LEN as u32).map(|at| at.wrapping_mul(2_654_435_761) >> 31)))?;
    let (result, count, bins) = (&ctx.buffer(&[0.0])?, &ctx.buffer(&[0])?, &ctx.buffer(&[0; 256])?);
    let square = |buffer| Array::from_buffer(Clone::clone(buffer), [SIDE; 2]);
    let (from, to) = (&square(&floats)?, &square(&others)?);
    let (floats, others) = (&floats, &others);
    let (copy, bindings) =
        (plain::copy::pipeline(ctx)?, plain::Bindings { from: floats, to: others });

    let algorithms: [(&str, Record); 10] = [
        ("A copy", &|batch| batch.dispatch_threads(&copy, &bindings, [LEN as u32, 1, 1])),
        ("`sum`", &|batch| batch.sum(floats, result)),
        ("`argmax`", &|batch| batch.argmax(floats, count)),
        ("`inclusive_scan`", &|batch| batch.inclusive_scan(floats)),
        ("`compact`, keeping half", &|batch| batch.compact(floats, keep, others, count)),
        ("`histogram`, 256 bins", &|batch| batch.histogram(floats, 0.0..1.0, bins)),
        ("`sort`", &|batch| batch.sort(floats)),
        ("`sort_by_key`", &|batch| batch.sort_by_key(floats, others)),
        ("`transpose`", &|batch| batch.transpose(from, to)),
        ("`fill_random`", &|batch| batch.fill_random(others, 1)),
    ];
    // A name after `--` picks the rows that have it, besides the copy.
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("{ctx:?}\n\n| {LEN} floats | Time | Copies |\n|---|---|---|");
    let mut copy_time = None;
    for (name, record) in algorithms {
        if copy_time.is_none() || name.contains(&filter) {
            let time = fastest(ctx, &|batch| batch.fill_random(floats, 0), record)?;
            let copies = time.div_duration_f64(*copy_time.get_or_insert(time));
            println!("| {name} | {time:.1?} | {copies:.2} |");
        }
    }
    if !"`matmul`".contains(&filter) {
        return Ok(());
    }

    let shape = [PRODUCT_SIDE; 2];
    let (factor, product) = (&ctx.array_zeroed::<f32, 2>(shape)?, &ctx.array_zeroed(shape)?);
    fill_random(factor.buffer(), 0)?;
    let time = fastest(ctx, &|_| Ok(()), &|batch| batch.matmul(factor, factor, product))?;
    println!("| `matmul` of {PRODUCT_SIDE} × {PRODUCT_SIDE} | {time:.1?} | |");
    if ctx.device().features().contains(wgpu::Features::SHADER_F16) {
        let factor =
            &ctx.array(shape, &Vec::from_iter(factor.read()?.into_iter().map(f16::from_f32)))?;
        let product = &ctx.array_zeroed(shape)?;
        let time = fastest(ctx, &|_| Ok(()), &|batch| batch.matmul(factor, factor, product))?;
        println!("| The same in `f16` | {time:.1?} | |");
    }
    Ok(())
}
