//! Each fault of checked mode, with its place, its thread and its values.

use inslang::cpu::{Access, Checks, Fault, FaultKind, Site};
use inslang::{Bind, Buffer, ComputePipeline, ComputeShader, Context, Error, Texture2d, wgpu};

use super::Result;

inslang::shader! {
    mod wrong {
        RWStructuredBuffer<int> data;
        groupshared int tile[64];

        [shader("compute")] [numthreads(64, 1, 1)]
        void past_buffer(uint3 id : SV_DispatchThreadID) {
            data[id.x] = 1;
        }

        [shader("compute")] [numthreads(4, 1, 1)]
        void before_array(int id : SV_DispatchThreadID) {
            int steps[3] = { data[0], data[1], data[2] };
            data[4 + id] = steps[2 - id];
        }

        [shader("compute")] [numthreads(64, 1, 1)]
        void unwritten(uint id : SV_GroupIndex) {
            if (id != 40) tile[id] = 1;
            GroupMemoryBarrierWithGroupSync();
            data[id] = tile[63 - id];
        }

        [shader("compute")] [numthreads(64, 1, 1)]
        void overwrite(uint id : SV_GroupIndex) {
            tile[id] = 1;
            GroupMemoryBarrierWithGroupSync();
            int next = tile[(id + 1) % 64];
            tile[id] = next + 6;
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void across_groups(int group : SV_GroupID) {
            data[5] = group + 10;
        }

        [shader("compute")] [numthreads(2, 1, 1)]
        void weak_barrier(uint id : SV_GroupIndex) {
            data[id] = 3;
            GroupMemoryBarrierWithGroupSync();
            data[2 + id] = data[1 - id];
        }

        [shader("compute")] [numthreads(64, 1, 1)]
        void early_return(uint id : SV_GroupIndex) {
            if (id >= data.getCount()) return;
            AllMemoryBarrierWithGroupSync();
        }

        [shader("compute")] [numthreads(4, 1, 1)]
        void endless(int id : SV_GroupIndex) {
            for (int left = id + 6; left != 0; left -= 2)
                data[id] = left;
        }

        [shader("compute")] [numthreads(4, 1, 1)]
        void root(int id : SV_GroupIndex) {
            data[id] = int(sqrt(float(2 - id)));
        }

        [shader("compute")] [numthreads(4, 1, 1)]
        void claim(int id : SV_GroupIndex) {
            assert(data[id] + id < 2);
        }
    }

    mod twice {
        RWStructuredBuffer<int> left;
        RWStructuredBuffer<int> right;

        [shader("compute")] [numthreads(2, 1, 1)]
        void run(uint id : SV_GroupIndex) { if (id == 0) left[64] = 1; else right[0] = 2; }
    }

    mod images {
        [format("rgba8")] RWTexture2D<float4> image;

        [shader("compute")] [numthreads(4, 1, 1)]
        void paint(uint3 id : SV_DispatchThreadID) { image[id.xy] += 0.5; }
    }

    mod right {
        RWStructuredBuffer<int> data;
        RWStructuredBuffer<uint16_t> small;
        RWStructuredBuffer<half> halves;
        groupshared int count;
        groupshared int4 parts[64];

        [shader("compute")] [numthreads(64, 1, 1)]
        void run(uint id : SV_GroupIndex, uint3 thread : SV_DispatchThreadID) {
            if (id == 0) count = 0;
            parts[id].y = 2;
            GroupMemoryBarrierWithGroupSync();
            int4 other = parts[63 - id];
            InterlockedAdd(count, other.y);
            GroupMemoryBarrierWithGroupSync();
            if (id == 0) InterlockedAdd(data[0], count);
            data[1] = 1;
            small[thread.x] += uint16_t(id);
            halves[thread.x] += half(id);
        }
    }
}

/// Dispatches groups on a buffer of zeros.
fn run<S: ComputeShader>(ctx: &Context, groups: u32, len: usize) -> Result<Buffer<i32>>
where
    for<'a> wrong::Bindings<'a>: Bind<S>,
{
    let data = ctx.buffer_zeroed(len)?;
    let pipeline = ComputePipeline::<S>::new(ctx, &Default::default())?;
    pipeline.dispatch_groups(&wrong::Bindings { data: &data }, [groups, 1, 1])?;
    Ok(data)
}

fn checked() -> Context {
    Context::checked(Checks::default()).unwrap()
}

#[track_caller]
fn fault<T>(result: Result<T>) -> Fault {
    match result {
        Err(Error::Fault(fault)) => *fault,
        other => panic!("expected a fault, not {:?}", other.err()),
    }
}

/// The site lies in this file, on a line with this text.
#[track_caller]
fn assert_at(site: &Site, text: &str, thread: u32) {
    let line = include_str!("checked.rs").lines().nth(site.line as usize - 1).unwrap();
    assert!(line.contains(text), "{site}: {line}");
    assert_eq!((site.file.as_str(), site.thread.id), (file!(), [thread, 0, 0]));
}

#[test]
fn an_index_out_of_range() -> Result {
    let Fault { kind, site, .. } = fault(run::<wrong::past_buffer::Shader>(&checked(), 2, 100));
    assert_eq!(kind, FaultKind::IndexOutOfRange { name: "data".into(), index: 100, len: 100 });
    assert_at(&site, "data[id.x] = 1", 100);
    assert_eq!((site.thread.group, site.thread.local), ([1, 0, 0], [36, 0, 0]));

    let Fault { kind, site, .. } = fault(run::<wrong::before_array::Shader>(&checked(), 1, 8));
    assert_eq!(kind, FaultKind::IndexOutOfRange { name: "steps".into(), index: -1, len: 3 });
    assert_at(&site, "steps[2 - id]", 3);
    Ok(())
}

#[test]
fn a_texel_out_of_range_or_raced_for() -> Result {
    needs!(TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
    let paint = |size, groups| {
        let ctx = checked();
        let image = Texture2d::builder(&ctx, size, wgpu::TextureFormat::Rgba8Unorm);
        let image = image.usage(wgpu::TextureUsages::STORAGE_BINDING).zeroed()?;
        images::paint::pipeline(&ctx)?
            .dispatch_groups(&images::Bindings { image: &image }, groups)?;
        image.read::<u8>()
    };
    assert_eq!(paint([4, 1], [1, 1, 1])?, [128; 16]);
    let message = fault(paint([3, 1], [1, 1, 1])).to_string();
    assert!(message.contains("texel [3, 0, 0] of level 0 is outside `image`"), "{message}");
    let message = fault(paint([4, 1], [1, 1, 2])).to_string();
    assert!(message.contains("data race on `image[0, 0, 0]`"), "{message}");
    Ok(())
}

#[test]
fn uninitialized_group_memory() {
    let Fault { kind, site, .. } = fault(run::<wrong::unwritten::Shader>(&checked(), 1, 64));
    assert_eq!(kind, FaultKind::Uninitialized { location: "tile[40]".into() });
    assert_at(&site, "tile[63 - id]", 23);
}

#[test]
fn a_race_in_a_group() {
    let Fault { kind, site, .. } = fault(run::<wrong::overwrite::Shader>(&checked(), 1, 1));
    let FaultKind::Race { location, access, other_access, other } = kind else {
        panic!("{kind:?}")
    };
    assert_eq!((&*location, access, other_access), ("tile[1]", Access::Write(7), Access::Read));
    assert_at(&site, "tile[id] = next + 6", 1);
    assert_at(&other, "int next = tile", 0);
}

#[test]
fn races_in_a_buffer() {
    let message = fault(run::<wrong::across_groups::Shader>(&checked(), 2, 8)).to_string();
    for part in ["`data[5]`", "different workgroups", "a write of 10", "a write of 11"] {
        assert!(message.contains(part), "{message}");
    }
    let message = fault(run::<wrong::weak_barrier::Shader>(&checked(), 1, 8)).to_string();
    assert!(message.contains("`data[1]`: no barrier for that memory"), "{message}");
}

#[test]
fn a_race_through_two_bindings_of_one_buffer() -> Result {
    let ctx = checked();
    let (run, left) = (twice::run::pipeline(&ctx)?, &ctx.buffer_zeroed(65)?);
    run.dispatch_groups(&twice::Bindings { left, right: left }, [1; 3])?;
    let bindings = twice::Bindings { left, right: &left.slice(64..)? };
    let message = fault(run.dispatch_groups(&bindings, [1; 3])).to_string();
    assert!(message.contains("data race on `right[0]`"), "{message}");
    Ok(())
}

#[test]
fn a_barrier_that_some_threads_miss() -> Result {
    for len in [20, 32, 50] {
        let Fault { kind, site, .. } =
            fault(run::<wrong::early_return::Shader>(&checked(), 1, len));
        assert!(
            matches!(kind, FaultKind::DivergentBarrier { absent } if absent.id[0] == len as u32)
        );
        assert_at(&site, "AllMemoryBarrierWithGroupSync", 0);
    }
    run::<wrong::early_return::Shader>(&checked(), 1, 64).map(drop)
}

#[test]
fn a_loop_past_the_step_limit() -> Result {
    let ctx = Context::checked(Checks::default().with_step_limit(50))?;
    let Fault { kind, site, .. } = fault(run::<wrong::endless::Shader>(&ctx, 1, 4));
    assert_eq!(kind, FaultKind::StepLimit { limit: 50 });
    assert_at(&site, "for (int left", 1);
    Ok(())
}

#[test]
fn the_first_nan_if_asked() -> Result {
    assert_eq!(run::<wrong::root::Shader>(&checked(), 1, 4)?.read()?, [1, 1, 0, 0]);
    let ctx = Context::checked(Checks::default().with_trap_nan(true))?;
    let Fault { kind, site, .. } = fault(run::<wrong::root::Shader>(&ctx, 1, 4));
    assert_eq!(kind, FaultKind::NotANumber { operation: "Sqrt".into(), operands: vec![-1.0] });
    assert_at(&site, "sqrt(float(2 - id))", 3);
    Ok(())
}

#[test]
fn an_assertion_fails_without_checked_mode() -> Result {
    let Fault { kind, site, .. } = fault(run::<wrong::claim::Shader>(&Context::cpu()?, 1, 4));
    assert_eq!(kind, FaultKind::Assertion);
    assert_at(&site, "assert(data[id] + id < 2)", 2);
    Ok(())
}

/// Atomics, a flag that many raise, neighbours within a word, and unset parts that are not used.
#[test]
fn sound_sharing_is_no_fault() -> Result {
    needs!(SHADER_F16);
    let ctx = checked();
    let (data, small) = (ctx.buffer_zeroed(2)?, ctx.buffer_zeroed(128)?);
    let halves = ctx.buffer_zeroed(128)?;
    let bindings = right::Bindings { data: &data, small: &small, halves: &halves };
    right::run::pipeline(&ctx)?.dispatch_groups(&bindings, [2, 1, 1])?;
    assert_eq!(data.read()?, [256, 1]);
    assert!(small.read()?.into_iter().eq((0..64).chain(0..64)));
    assert!(halves.read()?.into_iter().map(|half| half.to_f32() as u16).eq((0..64).chain(0..64)));
    Ok(())
}

inslang::shader! {
    mod guards {
        groupshared uint few[2];

        // The two calls keep it a function, in which `lane` is a parameter.
        void keep(uint lane) {
            if (lane < 2) for (uint round = 0; round <= lane; round++) few[lane] = round * round * round + 1;
            GroupMemoryBarrierWithGroupSync();
        }

        [shader("compute")] [numthreads(4, 1, 1)]
        void run(uint lane : SV_GroupIndex, RWStructuredBuffer<uint> seen) {
            keep(lane);
            keep(3 - lane);
            seen[lane] = few[lane % 2];
        }
    }
}

#[test]
fn an_index_is_judged_behind_its_guard() -> Result {
    let ctx = &Context::checked(Checks::default())?;
    let seen = &ctx.buffer(&[0; 4])?;
    guards::run::pipeline(ctx)?.dispatch_groups(&guards::Bindings { seen }, [1; 3])?;
    assert_eq!(seen.read()?, [1, 2, 1, 2]);
    Ok(())
}
