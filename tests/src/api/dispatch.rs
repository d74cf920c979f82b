//! Pipelines, batches and the sizes of dispatches.

use inslang::{Buffer, ComputePipeline, Context, Grid, wgpu};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod steps {
        ConstantBuffer<uint> digit;
        RWStructuredBuffer<uint> values;

        [shader("compute")] [numthreads(1, 1, 1)]
        void append(uint3 id : SV_DispatchThreadID) { values[id.x] = values[id.x] * 10 + digit; }

        [shader("compute")] [numthreads(2, 1, 1)]
        void number(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
            if (id.x < values.getCount()) values[id.x] += id.x + group.x;
        }

        [shader("compute")] [numthreads(1, 2, 1)]
        void cube(uint3 id : SV_DispatchThreadID) {
            values[(id.z * 10 + id.y) * 5 + id.x] += id.z * 100 + id.y * 10 + id.x;
        }
    }

    mod mixed {
        RWStructuredBuffer<uint> values;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add(uint3 id : SV_DispatchThreadID, uniform uint amount) { values[id.x] += amount; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void twice(uint3 id : SV_DispatchThreadID) { values[id.x] *= 2; }
    }

    mod loose {
        uniform uint amount;
        RWStructuredBuffer<uint> total;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add() { total[0] += amount; }
    }

    mod tuned {
        [vk::constant_id(3)] const uint WIDTH = 2;
        [SpecializationConstant] const float scale = 0.5;
        [SpecializationConstant] const bool negate = false;
        [SpecializationConstant] const int unused = -1;
        RWStructuredBuffer<float> marks;

        [shader("compute")] [numthreads(WIDTH, 1, 1)]
        void mark(uint3 id : SV_DispatchThreadID) { marks[id.x] = negate ? -scale : scale; }
    }
}

#[test]
fn a_batch_orders_writes_between_dispatches() -> Result {
    let (digit, values) = (ctx().uniform(&0)?, ctx().buffer(&[0, 9])?);
    let (append, saved) = (steps::append::pipeline(ctx())?, ctx().buffer_zeroed(2)?);
    let all = steps::Bindings { digit: &digit, values: &values };
    let mut batch = ctx().batch();
    for next in 1..=3 {
        batch.set(&digit, &next)?;
        batch.dispatch_groups(&append, &all, [2, 1, 1])?;
    }
    batch.copy(&values, &saved)?;
    batch.clear(&values)?;
    batch.dispatch_threads(&append, &all, [1, 1, 1])?;
    batch.submit()?;
    assert_eq!((saved.read()?, values.read()?), (vec![123, 9123], vec![3, 0]));
    Ok(())
}

/// Whatever a batch remembers of earlier dispatches, each must get its own kernel and resources.
#[test]
fn a_batch_repeats_dispatches_in_any_order() -> Result {
    let limits = wgpu::Limits {
        max_compute_workgroups_per_dimension: 2,
        max_immediate_size: ctx().device().limits().max_immediate_size.min(4),
        ..wgpu::Limits::downlevel_defaults()
    };
    let (ctx, mut random) =
        (Context::builder().limits(limits).build()?, fastrand::Rng::with_seed(7));
    let (add, double) = (mixed::add::pipeline(&ctx)?, mixed::twice::pipeline(&ctx)?);
    let mut expected = [[0u32; 3]; 20];
    let buffers = expected.iter().map(|values| ctx.buffer(values)).collect::<Result<Vec<_>>>()?;
    let counts = Buffer::builder(&ctx).usage(wgpu::BufferUsages::INDIRECT).data(&[2, 1, 1])?;

    let mut batch = ctx.batch();
    for amount in 0..300 {
        let (at, len) = (random.usize(..20).min(random.usize(..20)), random.u32(1..=3));
        let (bindings, groups) = (mixed::Bindings { values: &buffers[at], amount }, [len, 1, 1]);
        let (len, factor, term) = match random.u32(..10) {
            0 => batch.clear(&buffers[at]).map(|()| (3, 0, 0))?,
            1 => batch.dispatch_indirect(&add, &bindings, &counts).map(|()| (2, 1, amount))?,
            2..5 => batch.dispatch_groups(&double, &bindings, groups).map(|()| (len, 2, 0))?,
            _ => batch.dispatch_groups(&add, &bindings, groups).map(|()| (len, 1, amount))?,
        };
        expected[at][..len as usize].iter_mut().for_each(|value| *value = *value * factor + term);
    }
    batch.submit()?;
    assert_eq!(buffers.iter().map(Buffer::read).collect::<Result<Vec<_>>>()?, expected);
    Ok(())
}

#[test]
fn a_batch_takes_more_writes_than_one_staging_buffer_holds() -> Result {
    let expected: Vec<u32> = (0..30_000).collect();
    let (buffer, mut batch) = (ctx().buffer_zeroed(expected.len())?, ctx().batch());
    for range in [0..3000, 3000..6000, 6000..29_999, 29_999..30_000] {
        batch.write(&buffer.slice(range.clone())?, &expected[range])?;
    }
    batch.submit()?;
    assert_eq!(buffer.read()?, expected);
    Ok(())
}

#[test]
fn splits_a_dispatch_past_the_limit_on_groups() -> Result {
    let builder = Context::builder().limits(wgpu::Limits::downlevel_defaults());
    let (ctx, count) = (builder.build()?, 2 * 65_535 + 7);
    let values = ctx.buffer_zeroed(count as usize)?;
    let bindings = steps::number::Bindings { values: &values };
    steps::number::pipeline(&ctx)?.dispatch_threads(&bindings, [count, 1, 1])?;
    assert!(values.read()?.into_iter().eq((0..count).map(|id| id + id / 2)));
    Ok(())
}

#[test]
fn splits_along_every_axis() -> Result {
    let limits = wgpu::Limits {
        max_compute_workgroups_per_dimension: 3,
        ..wgpu::Limits::downlevel_defaults()
    };
    let ctx = Context::builder().limits(limits).build()?;
    let values = ctx.buffer_zeroed(200)?;
    let (cube, bindings) =
        (steps::cube::pipeline(&ctx)?, steps::cube::Bindings { values: &values });
    cube.dispatch_groups(&bindings, [5, 5, 4])?;
    cube.dispatch_groups(&bindings, [5, 0, 4])?;
    assert!(values.read()?.into_iter().eq((0..200).map(|at| at / 5 * 10 + at % 5)));
    assert_fails(cube.dispatch_groups(&bindings, [u32::MAX; 3]), "workgroups_per_dimension");
    Ok(())
}

#[test]
fn dispatches_indirectly_and_on_slices() -> Result {
    let groups = Buffer::builder(ctx()).usage(wgpu::BufferUsages::INDIRECT).data(&[9, 2, 1, 1])?;
    let (digit, values) = (ctx().uniform(&7)?, ctx().buffer_zeroed::<u32>(67)?);
    let bindings = steps::append::Bindings { digit: &digit, values: &values.slice(64..)? };
    steps::append::pipeline(ctx())?.dispatch_indirect(&bindings, &groups.slice(1..)?)?;
    assert_eq!(values.slice(63..)?.read()?, [0, 7, 7, 0]);
    Ok(())
}

#[test]
fn an_indirect_dispatch_past_the_limit_runs_whole_or_is_reported() -> Result {
    let ctx = Context::builder().limits(wgpu::Limits::downlevel_defaults()).build()?;
    let counts = Buffer::builder(&ctx).usage(wgpu::BufferUsages::INDIRECT).zeroed(70)?;
    let (counts, values) = (counts.slice(65..68)?, &ctx.buffer_zeroed(2 * 65_536)?);
    let (pipeline, bindings) = (steps::number::pipeline(&ctx)?, steps::number::Bindings { values });
    let run = |groups: [u32; 3]| {
        let mut batch = ctx.batch();
        batch.clear(values)?;
        batch.write(&counts, &groups)?;
        batch.dispatch_indirect(&pipeline, &bindings, &counts)?;
        batch.clear(&counts)?;
        batch.submit()
    };
    let numbered =
        |groups| (0..2 * 65_536).map(move |id| if id / 2 < groups { id + id / 2 } else { 0 });

    run([65_536, 1, 1])?;
    if ctx.is_cpu() {
        assert!(values.read()?.into_iter().eq(numbered(65_536)));
        return Ok(());
    }
    assert_fails(
        values.read(),
        "indirect dispatch of [65536, 1, 1] groups of shader `number` needs",
    );
    run([1, 1, 70_000])?;
    assert_fails(ctx.wait(), "`max_compute_workgroups_per_dimension` to be 70000");
    run([1, 65_536, 1])?;
    drop(values.read_async());
    assert_fails(pollster::block_on(values.read_async()), "[1, 65536, 1]");

    counts.write(&[u32::MAX, 1, 1])?;
    let mut encoder = ctx.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pipeline.record(&mut pass, &bindings, Grid::Indirect(&counts))?;
    drop(pass);
    ctx.wait()?;
    ctx.queue().submit([encoder.finish()]);
    assert_fails(values.read(), "to be 4294967295");

    run([70_000, 0, 1])?;
    run([65_535, 1, 1])?;
    assert!(values.read()?.into_iter().eq(numbered(65_535)));
    Ok(())
}

#[test]
fn records_into_the_pass_of_an_adopted_device() -> Result {
    let (device, queue) = (ctx().device(), ctx().queue());
    let adopted = Context::from_wgpu(device.clone(), queue.clone());
    let values = adopted.buffer(&[5u32, 5])?;
    let raw = steps::number::pipeline(&adopted)?.raw().clone();
    let pipeline = ComputePipeline::<steps::number::Shader>::from_wgpu(&adopted, raw)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    let bindings = steps::number::Bindings { values: &values };
    pipeline.record(&mut pass, &bindings, Grid::Threads([2, 1, 1]))?;
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(values.read()?, [5, 6]);
    Ok(())
}

#[test]
fn constants_set_values_and_the_workgroup_size() -> Result {
    let run = |pipeline: &tuned::mark::Pipeline| {
        let marks = ctx().buffer_zeroed(4)?;
        pipeline.dispatch_groups(&tuned::Bindings { marks: &marks }, [1, 1, 1])?;
        marks.read()
    };
    let with = |constants| tuned::mark::pipeline_with(ctx(), constants);
    let wide = tuned::Constants { width: 3, negate: true, ..Default::default() };
    assert_eq!(run(&tuned::mark::pipeline(ctx())?)?, [0.5, 0.5, 0.0, 0.0]);
    assert_eq!(run(&with(wide)?)?, [-0.5, -0.5, -0.5, 0.0]);
    assert_eq!((tuned::mark::WORKGROUP_SIZE, with(wide)?.workgroup_size()), ([2, 1, 1], [3, 1, 1]));

    assert_eq!(with(wide)?.raw(), with(wide)?.raw());
    assert_ne!(with(wide)?.raw(), tuned::mark::pipeline(ctx())?.raw());
    assert_fails(with(tuned::Constants { scale: f32::NAN, ..wide }), "only finite numbers");
    assert_fails(with(tuned::Constants { width: 0, ..wide }), "workgroup size of 0");
    assert_fails(with(tuned::Constants { width: 1 << 20, ..wide }), "`max_compute_");
    Ok(())
}

#[test]
fn only_the_latest_unused_pipelines_are_kept() -> Result {
    let ctx = Context::new()?;
    let with = |scale: u8| {
        tuned::mark::pipeline_with(
            &ctx,
            tuned::Constants { scale: scale.into(), ..Default::default() },
        )
    };
    let held = with(0)?;
    let (forgotten, asked_again) = (with(1)?.raw().clone(), with(2)?.raw().clone());
    for scale in 3..70 {
        with(scale)?;
        with(2)?;
    }
    assert_eq!((with(0)?.raw(), with(2)?.raw()), (held.raw(), &asked_again));
    assert_ne!(with(1)?.raw(), &forgotten);
    Ok(())
}

#[test]
fn the_cache_of_bind_groups_frees_dropped_buffers() -> Result {
    let ctx = Context::new()?;
    if ctx.device().generate_allocator_report().is_none() {
        return super::skip("a report of its memory");
    }
    let allocated = || ctx.device().generate_allocator_report().unwrap().total_allocated_bytes;
    let values = ctx.buffer_zeroed(1 << 22)?;
    let bindings = steps::number::Bindings { values: &values };
    steps::number::pipeline(&ctx)?.dispatch_groups(&bindings, [1, 1, 1])?;
    ctx.wait()?;
    let before = allocated();
    drop(values);
    ctx.wait()?;
    assert!(allocated() <= before - (4 << 22));
    Ok(())
}

#[test]
fn threads_share_a_context_and_hand_over_a_batch() -> Result {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Context, inslang::Batch, inslang::Error, loose::add::Pipeline)>();
    is_shareable::<(loose::Bindings, inslang::Uniform<u32>, inslang::TailBuffer<()>)>();
    is_shareable::<(inslang::Texture2d, inslang::Sampler, inslang::Block<()>)>();

    let total = &ctx().buffer(&[0])?;
    let record = |amount| -> Result<inslang::Batch> {
        let (add, mut batch) = (loose::add::pipeline(ctx())?, ctx().batch());
        add.dispatch_groups(&loose::Bindings { amount, total }, [1, 1, 1])?;
        batch.dispatch_groups(&add, &loose::Bindings { amount: 100 * amount, total }, [1, 1, 1])?;
        total.read().map(|_| batch)
    };
    std::thread::scope(|scope| {
        let threads = [1, 2, 3, 4].map(|amount| scope.spawn(move || record(amount)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap()?.submit())
    })?;
    assert_eq!(total.read()?, [1010]);
    Ok(())
}
