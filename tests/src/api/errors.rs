//! What wgpu would panic on is an error that names its cause.

use inslang::{Buffer, Context, Error, wgpu};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod copy {
        StructuredBuffer<uint> from;
        RWStructuredBuffer<uint> to;
        RWStructuredBuffer<double> wide;
        groupshared uint scratch[2048];

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { to[0] = from[0]; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void widen() { wide[0] = wide[1] * 3; }

        [shader("compute")] [numthreads(8, 1, 1)]
        void share(uint id : SV_GroupIndex) {
            scratch[from[id]] = id;
            GroupMemoryBarrierWithGroupSync();
            to[id] = scratch[id];
        }
    }
}

fn run(ctx: &Context, from: &Buffer<u32>, to: &Buffer<u32>) -> Result {
    copy::run::pipeline(ctx)?.dispatch_groups(&copy::run::Bindings { from, to }, [1, 1, 1])
}

#[test]
fn a_buffer_that_cannot_be_bound() -> Result {
    let (a, b) = (ctx().buffer_zeroed(128)?, ctx().buffer_zeroed(1)?);
    assert_fails(run(ctx(), &b, &a.slice(1..)?), "binding `to` needs a multiple of");
    let (low, high) = (a.slice(..64)?, a.slice(64..)?);
    assert_fails(run(ctx(), &low, &high), "`from` reads the resource that binding `to` writes");
    let uniform = ctx().uniform(&0)?;
    assert_fails(
        run(ctx(), uniform.as_buffer(), &b),
        "`from` needs a buffer that was created with",
    );
    assert_fails(run(&Context::new()?, &a, &b), "`from` belongs to another context");
    Ok(())
}

#[test]
fn indirect_arguments_that_cannot_be_used() -> Result {
    let (plain, pipeline) = (ctx().buffer(&[1, 1, 1])?, copy::run::pipeline(ctx())?);
    let groups = Buffer::builder(ctx()).usage(wgpu::BufferUsages::INDIRECT).data(&[1, 1, 1])?;
    let bindings = copy::run::Bindings { from: &plain, to: &groups };
    assert_fails(pipeline.dispatch_indirect(&bindings, &plain), "`BufferUsages::INDIRECT`");
    assert_fails(pipeline.dispatch_indirect(&bindings, &groups.slice(1..)?), "at least 12 bytes");
    assert_fails(pipeline.dispatch_indirect(&bindings, &groups), "that binding `to` writes");
    Ok(())
}

#[test]
fn a_device_that_is_too_small() -> Result {
    let limits = wgpu::Limits {
        max_compute_workgroup_storage_size: 4096,
        max_storage_buffer_binding_size: 256,
        ..wgpu::Limits::downlevel_defaults()
    };
    let ctx = Context::builder().features(wgpu::Features::empty()).limits(limits).build()?;
    assert_eq!(copy::widen::FEATURES, wgpu::Features::SHADER_F64);
    assert_fails(
        copy::widen::pipeline(&ctx),
        "`widen` needs wgpu features that the device lacks: SHADER_F64",
    );
    assert_fails(copy::share::pipeline(&ctx), "`max_compute_workgroup_storage_size` to be 8192");
    let (large, small) = (ctx.buffer_zeroed(65)?, ctx.buffer_zeroed(64)?);
    assert_fails(
        run(&ctx, &large, &small),
        "`from` needs `max_storage_buffer_binding_size` to be 260",
    );
    Ok(())
}

#[test]
fn a_context_that_cannot_be_made() {
    let limits = wgpu::Limits { max_bind_groups: 1000, ..wgpu::Limits::downlevel_defaults() };
    assert_fails(Context::builder().limits(limits).build(), "`max_bind_groups` to be 1000");
    // The variable would take precedence.
    if std::env::var_os("WGPU_BACKEND").is_none() {
        let none = Context::builder().backends(wgpu::Backends::empty());
        assert_fails(none.build(), "no graphics adapter was found");
    }
}

#[test]
fn a_lost_device() -> Result {
    let ctx = Context::new()?;
    let (a, b) = (ctx.buffer(&[1])?, ctx.buffer(&[2])?);
    run(&ctx, &a, &b)?;
    ctx.device().destroy();
    assert_eq!(run(&ctx, &a, &b), Err(Error::DeviceLost));
    assert_eq!(b.read(), Err(Error::DeviceLost));
    assert_eq!(pollster::block_on(b.read_async()), Err(Error::DeviceLost));
    assert_eq!(b.write(&[3]), Err(Error::DeviceLost));
    assert_eq!(ctx.buffer(&[1]).err(), Some(Error::DeviceLost));
    assert_eq!(copy::share::pipeline(&ctx).err(), Some(Error::DeviceLost));
    Ok(())
}

#[test]
fn a_batch_outlives_a_failed_command() -> Result {
    let (a, b, mut batch) = (ctx().buffer(&[1])?, ctx().buffer(&[2])?, ctx().batch());
    let mut record = |from, to| {
        batch.dispatch_groups(
            &copy::run::pipeline(ctx())?,
            &copy::run::Bindings { from, to },
            [1; 3],
        )
    };
    assert!(matches!(record(&a, &a), Err(Error::Aliased { .. })));
    record(&a, &b)?;
    batch.submit()?;
    assert_eq!(b.read()?, [1]);
    Ok(())
}
