//! `[WaveSize]` holds, or there is no pipeline.

use std::sync::atomic::AtomicU32;

use inslang::cpu::WaveSize;
use inslang::table::WaveSizes;
use inslang::{Context, shader};
use inslang_vm::format::Slot;
use inslang_vm::run::{Bound, Dispatch, Program};

use super::{Result, assert_fails, ctx};

shader! {
    #[define(LEAST = 4, MOST = 128, HINT = ForceInline)]
    mod sized {
        RWStructuredBuffer<uint> lanes;
        void note(uint thread) { uint sum = WaveActiveSum(1u); if (thread == 0) lanes[0] = sum; }

        [shader("compute")] [WaveSize(128)] [numthreads(128, 1, 1)]
        void widest(uint thread : SV_GroupIndex) { note(thread); }

        [shader("compute")] [WaveSize(16, 64, 64)] [numthreads(128, 1, 1)]
        void preferring() { lanes[0] = WaveGetLaneCount(); }

        [shader("compute")] [WaveSize(LEAST, MOST)] [HINT] [numthreads(128, 1, 1)]
        void ranged(uint thread : SV_GroupIndex) { note(thread); }

        [shader("compute")] [WaveSize(128)] [MaximallyReconverges] [numthreads(1, 1, 1)]
        void waveless() { lanes[0] = 7; }
    }
}

fn lanes_of<S: inslang::ComputeShader>(
    ctx: &Context,
    pipeline: inslang::ComputePipeline<S>,
) -> Result<u32>
where
    for<'a> sized::Bindings<'a>: inslang::Bind<S>,
{
    let lanes = &ctx.buffer_zeroed(1)?;
    pipeline.dispatch_groups(&sized::Bindings { lanes }, [1; 3])?;
    Ok(lanes.read()?[0])
}

#[test]
fn a_device_with_other_waves_makes_no_pipeline() -> Result {
    needs!(SUBGROUP);
    let info = ctx().device().adapter_info();
    let expected = format!(
        "needs waves of 128 lanes by its `[WaveSize]`, but the device's have {}",
        info.subgroup_min_size
    );
    assert_fails(sized::widest::pipeline(ctx()), &expected);
    let ranged = sized::ranged::pipeline(ctx())?;
    assert_fails(sized::widest::Pipeline::from_wgpu(ctx(), ranged.raw().clone()), &expected);
    assert!((info.subgroup_min_size..=info.subgroup_max_size).contains(&lanes_of(ctx(), ranged)?));
    assert_eq!(lanes_of(ctx(), sized::waveless::pipeline(ctx())?)?, 7);
    Ok(())
}

#[test]
fn a_variant_has_its_own_sizes() -> Result {
    needs!(SUBGROUP);
    let with_least = |least| {
        let program = sized::variant().define("LEAST", least).compile()?;
        sized::ranged::Pipeline::from_program(ctx(), &program, &())
    };
    with_least(4)?;
    assert_fails(with_least(128), "needs waves of 128 lanes");
    Ok(())
}

#[test]
fn the_interpreter_takes_a_size_that_the_kernel_allows() -> Result {
    needs!(SUBGROUP);
    for (size, expected) in WaveSize::ALL.into_iter().zip([64, 64, 16, 32, 64, 64]) {
        let ctx = &Context::builder().cpu().cpu_wave_size(size).build()?;
        assert_eq!(lanes_of(ctx, sized::widest::pipeline(ctx)?)?, 128);
        assert_eq!(lanes_of(ctx, sized::preferring::pipeline(ctx)?)?, expected);
        assert_eq!(lanes_of(ctx, sized::ranged::pipeline(ctx)?)?, size.lanes());
    }
    Ok(())
}

#[test]
fn tables_and_bytecode_hold_the_sizes() {
    let entry = sized::preferring::ENTRY_POINT;
    assert_eq!(entry.wave_sizes, Some(WaveSizes::new(16, 64, Some(64)).unwrap()));
    assert_eq!(sized::waveless::ENTRY_POINT.wave_sizes, None);

    let (program, words) =
        (Program::load(entry.bytecode, entry.name).unwrap(), [AtomicU32::new(0)]);
    let bindings = &[(Slot { set: 0, binding: 0 }, Bound::Buffer(&words))];
    let dispatch = Dispatch::new([1; 3]).with_bindings(bindings);
    program.run(&dispatch, &mut |_| {}).unwrap();
    let refused = program.run_with_wave_size(WaveSize::ALL[0], &dispatch, &mut |_| {});
    assert!(refused.unwrap_err().to_string().contains("waves of 16 to 64 lanes, not 4"));
    assert_eq!(words.map(AtomicU32::into_inner), [64]);
}

#[test]
fn what_cannot_hold_does_not_compile() {
    for (name, value, expected) in [
        ("MOST", "48", "powers of two"),
        ("LEAST", "128, 64", "in that range"),
        ("MOST", "8, 16", "in that range"),
        ("HINT", "MaximallyReconverges", "needs maximal reconvergence"),
    ] {
        let error = sized::variant().define(name, value).compile().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
