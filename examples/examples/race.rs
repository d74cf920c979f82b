//! Checked mode finds a missing barrier, which a GPU may forgive for years.

use inslang::cpu::{Checks, FaultKind};
use inslang::{Context, Error};

inslang::shader! {
    mod sum {
        [SpecializationConstant] const bool isFixed = false;
        RWStructuredBuffer<uint> values;
        groupshared uint sums[64];

        [shader("compute")] [numthreads(64, 1, 1)]
        void run(uint lane : SV_GroupIndex) {
            sums[lane] = values[lane];
            GroupMemoryBarrierWithGroupSync();
            for (uint reach = 32; reach > 0; reach /= 2) {
                if (lane < reach)
                    sums[lane] += sums[lane + reach];
                // The threads that are left fit in one wave, but only on some GPUs.
                if (isFixed)
                    GroupMemoryBarrierWithGroupSync();
            }
            if (lane == 0)
                values[0] = sums[0];
        }
    }
}

fn total(ctx: &Context, is_fixed: bool) -> Result<u32, Error> {
    let values = ctx.buffer(&Vec::from_iter(1..=64))?;
    let pipeline = sum::run::pipeline_with(ctx, sum::Constants { is_fixed })?;
    pipeline.dispatch_groups(&sum::Bindings { values: &values }, [1, 1, 1])?;
    Ok(values.read()?[0])
}

fn main() -> Result<(), Error> {
    let ctx = Context::checked(Checks::default())?;
    let Err(Error::Fault(fault)) = total(&ctx, false) else { panic!("the race was missed") };
    println!("Without the barrier: {fault}\n");
    assert!(matches!(fault.kind, FaultKind::Race { .. }));

    let total = total(&ctx, true)?;
    println!("With it, the sum is {total}.");
    assert_eq!(total, 64 * 65 / 2);
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
