//! `globallycoherent` and `volatile` buffers, with and without the device's features.

use inslang::cpu::Checks;
use inslang::wgpu::Features;
use inslang::{Context, shader};

use super::{Result, ctx};

shader! {
    #[define(MODIFIER = globallycoherent)]
    mod sum {
        MODIFIER RWStructuredBuffer<uint> partial;
        RWStructuredBuffer<uint> state;

        /// The last group to finish adds up what the others wrote.
        [shader("compute")] [numthreads(1, 1, 1)]
        void run(uint3 group : SV_GroupID) {
            partial[group.x] = group.x + 1;
            DeviceMemoryBarrier();
            uint finished;
            InterlockedAdd(state[0], 1, finished);
            if (finished == 3) {
                DeviceMemoryBarrier();
                state[1] = partial[0] + partial[1] + partial[2] + partial[3];
            }
        }
    }
}

#[test]
fn every_device_gets_code_that_it_can_run() -> Result {
    assert!(sum::run::ENTRY_POINT.spirv_without_coherence.is_some());
    let volatile = sum::variant().define("MODIFIER", "volatile").compile()?;
    let with = |features| Context::builder().features(features).build();
    let coherent_only = with(ctx().device().features() & Features::MEMORY_DECORATION_COHERENT)?;
    let checked = Context::checked(Checks::default())?;
    for ctx in [ctx(), &with(Features::empty())?, &coherent_only, &checked] {
        let variant = sum::run::Pipeline::from_program(ctx, &volatile, &())?;
        for pipeline in [sum::run::pipeline(ctx)?, variant] {
            let (partial, state) = (&ctx.buffer_zeroed(4)?, &ctx.buffer_zeroed(2)?);
            pipeline.dispatch_groups(&sum::Bindings { partial, state }, [4, 1, 1])?;
            assert_eq!(state.read()?, [4, 10]);
        }
    }
    Ok(())
}

inslang::shader! {
    mod uneven {
        RWStructuredBuffer<uint> values;
        groupshared uint tile[64];

        [shader("compute")] [numthreads(64, 1, 1)]
        void run(uint t : SV_GroupIndex) {
            for (uint i = 0; i < t / 32 * values[t]; i++) DeviceMemoryBarrier();
            tile[t] = t + 1;
            GroupMemoryBarrierWithGroupSync();
            values[t] = tile[63 - t];
        }
    }
}

#[test]
fn in_spirv_some_threads_may_pass_a_fence_without_the_others() -> Result {
    let values = &ctx().buffer(&[2; 64])?;
    uneven::run::pipeline(ctx())?.dispatch_groups(&uneven::Bindings { values }, [1; 3])?;
    assert_eq!(values.read()?, Vec::from_iter((1..=64).rev()));
    Ok(())
}
