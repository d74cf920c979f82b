//! Filters, sorts and bins three million readings of each of three types, and times every kernel.

use std::ops::Range;

use inslang::algorithms::{self, Number};
use inslang::{Context, Error, Profiler};

inslang::shader! {
    #[types(float, int, uint)]
    mod kernels {
        [shader("compute")] [numthreads(128, 1, 1)]
        void markAbove<T : IComparable>(
            uint3 id : SV_DispatchThreadID, StructuredBuffer<T> readings, RWStructuredBuffer<uint> keep, uniform T floor)
        {
            if (id.x < readings.getCount()) keep[id.x] = uint(readings[id.x] >= floor);
        }
    }
}

/// Sorts the readings from `range.start` on, and counts those within `range` in four bins.
fn survey<T>(ctx: &Context, len: u32, range: Range<T>) -> Result<(), Error>
where
    T: kernels::Element + Number + PartialOrd,
{
    let [readings, kept] = [ctx.buffer_zeroed::<T>(len as _)?, ctx.buffer_zeroed(len as _)?];
    let keep = ctx.buffer_zeroed(len as _)?;
    let (count, bins) = (ctx.buffer(&[0])?, ctx.buffer(&[0; 4])?);
    algorithms::fill_random(&readings, 7)?;

    // The count stays on the device, so all of this is one submission.
    let mut batch = ctx.batch();
    let mark =
        kernels::mark_above::Bindings { readings: &readings, keep: &keep, floor: range.start };
    batch.dispatch_threads(&kernels::mark_above::pipeline::<T>(ctx)?, &mark, [len, 1, 1])?;
    batch.compact(&readings, &keep, &kept, &count)?;
    batch.sort(kept.counted_by(&count))?;
    batch.histogram(kept.counted_by(&count), range.clone(), &bins)?;
    batch.submit()?;

    let (kept, bins) = (kept.slice(..count.read()?[0] as usize)?, bins.read()?);
    assert!(kept.read_with(<[T]>::is_sorted)?);
    let in_range = readings.read_with(|all| all.iter().filter(|&x| range.contains(x)).count())?;
    assert_eq!(bins.iter().sum::<u32>() as usize, in_range);
    println!("{range:?}: {} kept, in the bins {bins:?}", kept.len());
    Ok(())
}

fn main() -> Result<(), Error> {
    let (ctx, len) = (&Context::new()?, if cfg!(test) { 30_000 } else { 3_000_000 });
    let profiler = Profiler::new(ctx)?;
    profiler.run(|| survey(ctx, len, 0.5f32..0.9))?;
    profiler.run(|| survey(ctx, len, -1000..i32::MAX))?;
    profiler.run(|| survey(ctx, len, 1 << 30..u32::MAX))?;
    println!("{}", profiler.read()?);
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
