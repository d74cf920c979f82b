//! A prefix sum of any length, with group memory. All its dispatches go into one submission.

use inslang::{Batch, Buffer, Context, Error};

inslang::shader! {
    mod scan {
        static const uint blockSize = 256;

        RWStructuredBuffer<uint> values;
        /// One for each block of `values`.
        RWStructuredBuffer<uint> totals;

        groupshared uint sums[blockSize];

        /// Sums within each block.
        [shader("compute")] [numthreads(blockSize, 1, 1)]
        void scanBlocks(uint3 id : SV_DispatchThreadID, uint3 block : SV_GroupID, uint lane : SV_GroupIndex) {
            bool inside = id.x < values.getCount();
            uint sum = 0;
            if (inside) sum = values[id.x];
            for (uint reach = 1; reach < blockSize; reach *= 2) {
                sums[lane] = sum;
                GroupMemoryBarrierWithGroupSync();
                if (lane >= reach) sum += sums[lane - reach];
                GroupMemoryBarrierWithGroupSync();
            }
            if (inside) values[id.x] = sum;
            if (lane == blockSize - 1) totals[block.x] = sum;
        }

        /// Adds the sum of all earlier blocks, once `totals` is a prefix sum itself.
        [shader("compute")] [numthreads(blockSize, 1, 1)]
        void addTotals(uint3 id : SV_DispatchThreadID, uint3 block : SV_GroupID) {
            if (block.x > 0 && id.x < values.getCount())
                values[id.x] += totals[block.x - 1];
        }
    }
}

/// Records the dispatches that replace each value with the sum up to and including it.
fn prefix_sum(ctx: &Context, batch: &mut Batch, values: &Buffer<u32>) -> Result<(), Error> {
    let threads = [values.len() as u32, 1, 1];
    let totals = ctx.buffer_zeroed(values.len().div_ceil(scan::BLOCK_SIZE as usize))?;
    // The module's own `Bindings` serve each of its entry points.
    let bindings = scan::Bindings { values, totals: &totals };

    batch.dispatch_threads(&scan::scan_blocks::pipeline(ctx)?, &bindings, threads)?;
    if totals.len() > 1 {
        prefix_sum(ctx, batch, &totals)?;
        batch.dispatch_threads(&scan::add_totals::pipeline(ctx)?, &bindings, threads)?;
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let ctx = Context::new()?;
    let mut numbers: Vec<u32> = (0..100_000).map(|at| at * 7919 % 101).collect();
    let values = ctx.buffer(&numbers)?;

    let mut batch = ctx.batch();
    prefix_sum(&ctx, &mut batch, &values)?;
    batch.submit()?;

    for at in 1..numbers.len() {
        numbers[at] += numbers[at - 1];
    }
    assert!(values.read()? == numbers, "the sums differ from the CPU's");
    println!(
        "{} sums agree with the CPU; the last is {}",
        numbers.len(),
        numbers[numbers.len() - 1]
    );
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
