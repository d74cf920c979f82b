//! The interpreter at every size of wave, beside a model of each function in Rust.

use std::sync::atomic::AtomicU32;

use inslang::cpu::{Checks, FaultKind, WaveSize};
use inslang::{Context, Error};
use inslang_vm::format::Slot;
use inslang_vm::run::{Bound, Dispatch, Program};

use super::Result;
use super::cpu::rerun;

inslang::shader! {
    mod lanes {
        /// The last wave is partly empty at every size but 4.
        static const uint THREADS = 228;
        static const uint SLOTS = 64;
        StructuredBuffer<uint> values;
        RWStructuredBuffer<uint> results;

        static uint next;
        void put(uint value) { results[next++] = value; }
        void put(bool value) { put(uint(value)); }
        void put(uint4 set) { for (int i = 0; i < 4; i++) put(set[i]); }

        /// A thread whose value is zero takes no part.
        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void functions(uint thread : SV_GroupIndex) {
            uint x = values[thread];
            next = thread * SLOTS;
            // These read lanes by number, so all must be active.
            uint rotated = WaveRotate(thread, 3), across = QuadReadAcrossDiagonal(thread);
            if (x == 0) return;
            put(thread < 128 ? rotated : 0);
            put(across);
            put(uint4(WaveGetLaneCount(), WaveGetLaneIndex(), WaveGetWaveIndex(), WaveGetNumWaves()));
            put(WaveActiveBallot(x > 4));
            put(WaveGetLaneLtMask());
            put(WaveGetLaneGtMask());
            put(WaveGetLaneEqMask());
            put(WaveIsFirstLane());
            put(WaveActiveAnyTrue(x == 9));
            put(WaveActiveAllTrue(x != 9));
            put(WaveActiveAllEqual(x));
            put(QuadAny(x == 9));
            put(uint4(WaveActiveSum(x), WaveActiveProduct(x | 1), WaveActiveMin(x), WaveActiveMax(x)));
            put(uint4(WaveActiveBitAnd(~x), WaveActiveBitOr(x), WaveActiveBitXor(x), WaveReadLaneFirst(thread)));
            put(uint4(WavePrefixSum(x), WavePrefixMax(x), WavePrefixCountBits(x > 4), WaveActiveCountBits(x > 4)));
            put(uint(WaveActiveSum(uint64_t(x) << 31) >> 31));
            put(uint(WavePrefixSum(float(x))));

            uint4 alike = WaveMatch(x);
            put(alike);
            put(WaveMultiSum(thread, alike));
            put(WaveMultiPrefixInclusiveSum(thread, alike));
            put(WaveMultiPrefixCountBits(true, alike));

            WaveMask active = WaveGetActiveMask(), large = WaveMaskBallot(active, x > 4);
            put(WaveMaskSum(active, x));
            put(WaveMaskReadLaneFirst(active, thread));
            put(WaveMaskIsFirstLane(active));
            put(WaveMaskSum(large, x));
            put(WaveMaskIsFirstLane(large));

            uint met = 0;
            for (uint round = 0; round < x; round++)
                met += WaveActiveCountBits(true);
            put(met);
            put(WaveActiveCountBits(true));
        }

        groupshared uint staged[THREADS];

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void reverse(uint thread : SV_GroupIndex, uniform uint absent) {
            staged[thread] = values[thread];
            if (thread != absent) GroupMemoryBarrierWithGroupSync();
            results[thread] = staged[THREADS - 1 - thread];
        }
    }
}

const THREADS: usize = lanes::THREADS as usize;

/// What `functions` gives in a thread that takes part.
fn model(values: &[u32], size: usize, thread: usize) -> Vec<u32> {
    let (first, lane, x) = (thread - thread % size, thread % size, values[thread]);
    let value = |lane: usize| values.get(first + lane).copied().unwrap_or(0);
    let active = |holds: &dyn Fn(usize) -> bool| {
        Vec::from_iter((0..size).filter(|&other| value(other) != 0 && holds(other)))
    };
    let set = |lanes: &[usize]| {
        let bits = lanes.iter().fold(0u128, |bits, lane| bits | 1 << lane);
        [0, 32, 64, 96].map(|shift| (bits >> shift) as u32)
    };
    let values_of = |lanes: &[usize]| Vec::from_iter(lanes.iter().map(|&lane| value(lane)));
    let sum = |lanes: &[usize]| values_of(lanes).iter().sum::<u32>();
    let below = |lanes: &[usize]| lanes.partition_point(|&other| other < lane);
    let thread_sum = |lanes: &[usize]| lanes.iter().map(|lane| (first + lane) as u32).sum::<u32>();

    let (all, large) = (active(&|_| true), active(&|other| value(other) > 4));
    let (alike, xs) = (active(&|other| value(other) == x), values_of(&all));
    let earlier = &all[..below(&all)];
    let fold = |start, step: fn(u32, u32) -> u32| xs.iter().copied().fold(start, step);
    let is_whole = !all.iter().any(|&other| other < 32 && value(other) <= 4);
    let masked = active(&|other| if other < 32 { value(other) > 4 } else { is_whole });

    let mut row = vec![if thread < 128 { first + (lane + 3) % size } else { 0 }, thread ^ 3];
    row.extend([size, lane, thread / size, THREADS.div_ceil(size)]);
    let mut row = Vec::from_iter(row.into_iter().map(|number| number as u32));
    for lanes in [large.clone(), (0..lane).collect(), (lane + 1..size).collect(), vec![lane]] {
        row.extend(set(&lanes));
    }
    let in_quad = (0..4).any(|other| value(lane & !3 | other) == 9);
    row.extend(
        [all[0] == lane, xs.contains(&9), !xs.contains(&9), alike == all, in_quad].map(u32::from),
    );
    row.extend([
        sum(&all),
        fold(1, |a, b| a.wrapping_mul(b | 1)),
        fold(9, u32::min),
        fold(0, u32::max),
    ]);
    row.extend([fold(!0, |a, b| a & !b), fold(0, |a, b| a | b), fold(0, |a, b| a ^ b)]);
    row.extend([
        thread_sum(&all[..1]),
        sum(earlier),
        values_of(earlier).into_iter().fold(0, u32::max),
    ]);
    row.extend([below(&large) as u32, large.len() as u32, sum(&all), sum(earlier)]);
    row.extend(set(&alike));
    row.extend([thread_sum(&alike), thread_sum(&alike[..=below(&alike)]), below(&alike) as u32]);
    row.extend([sum(&all), thread_sum(&all[..1]), u32::from(all[0] == lane)]);
    row.extend([sum(&masked), u32::from(masked.first() == Some(&lane))]);
    row.extend([xs.iter().map(|&other| other.min(x)).sum(), all.len() as u32]);
    row
}

/// Random values, then some with which only lanes past 32 or 64 take part, or all agree.
fn inputs() -> [Vec<u32>; 4] {
    let mut random = fastrand::Rng::with_seed(5);
    let mut from_lane = |start| {
        Vec::from_iter((0..THREADS).map(|at| if at % 128 < start { 0 } else { random.u32(..10) }))
    };
    [from_lane(0), from_lane(35), from_lane(97), vec![7; THREADS]]
}

#[test]
fn the_library_is_right_at_every_size() -> Result {
    needs!(SHADER_INT64, SUBGROUP);
    for (size, input) in
        WaveSize::ALL.into_iter().flat_map(|size| inputs().map(|input| (size, input)))
    {
        let ctx = Context::builder().checked(Checks::default()).cpu_wave_size(size).build()?;
        let (values, results) =
            (&ctx.buffer(&input)?, &ctx.buffer_zeroed(THREADS * lanes::SLOTS as usize)?);
        let bindings = lanes::functions::Bindings { values, results };
        lanes::functions::pipeline(&ctx)?.dispatch_groups(&bindings, [1; 3])?;
        for (thread, row) in results.read()?.chunks(lanes::SLOTS as usize).enumerate() {
            let mut expected = Vec::new();
            if input[thread] != 0 {
                expected = model(&input, size.lanes() as usize, thread);
            }
            expected.resize(row.len(), 0);
            assert_eq!(row, expected, "thread {thread} at {size:?}");
        }
    }
    Ok(())
}

#[test]
fn barriers_hold_and_are_checked_at_every_size() -> Result {
    for size in WaveSize::ALL {
        let ctx = Context::builder().checked(Checks::default()).cpu_wave_size(size).build()?;
        let input = Vec::from_iter(0..lanes::THREADS);
        let (values, results) = (&ctx.buffer(&input)?, &ctx.buffer_zeroed(THREADS)?);
        let run = |absent| {
            let bindings = lanes::reverse::Bindings { values, results, absent };
            lanes::reverse::pipeline(&ctx)?.dispatch_groups(&bindings, [1; 3])
        };
        run(u32::MAX)?;
        assert!(results.read()?.iter().eq(input.iter().rev()));
        let Err(Error::Fault(fault)) = run(99) else { panic!("no fault at {size:?}") };
        let FaultKind::DivergentBarrier { absent } = fault.kind else { panic!("{fault}") };
        assert_eq!(absent.local, [99, 0, 0]);
    }
    Ok(())
}

#[test]
fn a_context_on_the_cpu_has_the_size_of_the_environment() -> Result {
    needs!(SHADER_INT64, SUBGROUP);
    let ctx = Context::cpu();
    let expected = match std::env::var("INSLANG_WAVE_SIZE").as_deref() {
        Ok("48") => {
            super::assert_fails(ctx, "must be 4, 8, 16, 32, 64 or 128");
            return Ok(());
        }
        Ok(lanes) => lanes.parse().unwrap(),
        Err(_) => 32,
    };
    let ctx = ctx?;
    let (values, results) =
        (&ctx.buffer(&[1; THREADS])?, &ctx.buffer_zeroed(THREADS * lanes::SLOTS as usize)?);
    let bindings = lanes::functions::Bindings { values, results };
    lanes::functions::pipeline(&ctx)?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(results.read()?[2], expected);
    assert_eq!(ctx.device().adapter_info().subgroup_min_size, expected);
    Ok(())
}

#[test]
fn the_environment_chooses_the_size() -> Result {
    needs!(SHADER_INT64, SUBGROUP);
    for size in ["8", "128", "48"] {
        rerun(&[("INSLANG_WAVE_SIZE", size)], &["waves::a_context_on_the_cpu"]);
    }
    Ok(())
}

#[test]
fn bytecode_of_version_1_runs_with_32_lanes_and_refuses_others() {
    let program = Program::load(include_bytes!("../../shaders/lanes_v1.bc"), "main").unwrap();
    let words = [0; 8].map(AtomicU32::new);
    let bindings = &[(Slot { set: 0, binding: 0 }, Bound::Buffer(&words))];
    let dispatch = Dispatch::new([1; 3]).with_bindings(bindings);
    program.run(&dispatch, &mut |_| {}).unwrap();
    let refused = program.run_with_wave_size(WaveSize::new(64).unwrap(), &dispatch, &mut |_| {});
    assert!(refused.unwrap_err().to_string().contains("waves of 32 lanes, not 64"));
    assert_eq!(words.map(AtomicU32::into_inner), [32, 0xaaaa_aaaa, 1, 496, 32, 0xaa, 2, 284]);
}
