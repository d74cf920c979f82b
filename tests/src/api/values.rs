//! Plain values on every device: `uniform` parameters, global `uniform`s and push constants.

use inslang::wgpu::{self, Features, Limits, TextureFormat};
use inslang::{Buffer, Context, Draw, Grid, RenderPipeline, Texture2d};

use super::{Result, assert_fails};

macro_rules! modules {
    ($($name:ident: $target:ident),*) => {
        inslang::shader! {$(
            #[target($target)]
            mod $name {
                struct Inner { float a; float b; }
                struct Odd { float first; Inner inner; float list[3]; float2x2 small; float3 last[2]; }
                [[vk::push_constant]] ConstantBuffer<Odd> odd;
                uniform uint gain;
                RWStructuredBuffer<uint> cells;

                [shader("compute")] [numthreads(1, 1, 1)]
                void store(uniform uint at, uniform uint amount) { cells[at] = gain * amount; }

                [shader("compute")] [numthreads(1, 1, 1)]
                void unpack(uniform uint at) {
                    float all[] = { odd.first, odd.inner.b, odd.list[at], odd.small[0][1], odd.last[1].z };
                    for (uint i = 0; i < 5; i++) cells[i] = gain * uint(all[i]);
                }
            }
        )*}
    };
}
modules!(spirv: spirv, wgsl: wgsl);

inslang::shader! {
    mod left {
        uniform float lift;
        struct Varyings { float4 at : SV_Position; float3 color; }

        [shader("vertex")]
        Varyings place(uniform float4x4 model, uniform float4x4 view, uniform float4x4 projection) {
            float4 at = mul(projection, mul(view, mul(model, float4(1, 0, 0, 1))));
            return { float4((at.x + 0.5) / 2 - 1, 0, 0, 1), float3(at.x, lift, 0) };
        }

        [shader("fragment")]
        float4 shade(Varyings input, uniform float blue) : SV_Target {
            return float4(input.color.xy, blue, lift) / 255;
        }
    }

    mod right {
        uniform float alpha;

        [shader("fragment")]
        float4 shade(float3 color, uniform float blue) : SV_Target { return float4(color.xy, blue, alpha) / 255; }
    }

    mod crowded {
        struct Part { uint term; }
        struct Sink { RWStructuredBuffer<uint> sums; }
        ParameterBlock<Sink> sink;
        ParameterBlock<Part> part;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add(uniform uint at) { sink.sums[at] = part.term + at; }
    }
}

/// Devices with room for all push constants, for few, for none, and without dynamic offsets.
fn devices() -> Result<[Context; 4]> {
    let bare = || Context::builder().features(Features::empty());
    let small = super::ctx().device().limits().max_immediate_size.min(128);
    let fixed = Limits { max_dynamic_uniform_buffers_per_pipeline_layout: 0, ..limits() };
    Ok([
        super::ctx().clone(),
        Context::builder().limits(Limits { max_immediate_size: small, ..limits() }).build()?,
        bare().limits(limits()).build()?,
        bare().limits(fixed).build()?,
    ])
}

fn limits() -> Limits {
    Limits::downlevel_defaults()
}

macro_rules! unpacks {
    ($ctx:expr, $module:ident) => {{
        let cells = &$ctx.buffer_zeroed(5)?;
        let odd = $module::Odd::new(
            1.0,
            $module::Inner::new(0.0, 2.0),
            [0.0, 0.0, 3.0],
            glam::Mat2::from_cols_array(&[0.0, 0.0, 4.0, 0.0]),
            [[0.0; 3], [0.0, 0.0, 5.0]],
        );
        let bindings = $module::unpack::Bindings { odd, gain: 10, cells, at: 2 };
        $module::unpack::pipeline($ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(cells.read()?, [10, 20, 30, 40, 50]);
    }};
}

#[test]
fn push_constants_of_any_layout_arrive() -> Result {
    for ctx in devices()?.iter().chain([&Context::cpu()?]) {
        unpacks!(ctx, spirv);
        unpacks!(ctx, wgsl);
    }
    Ok(())
}

/// The values fill several pages of the ring.
#[test]
fn each_dispatch_of_interleaved_batches_keeps_its_values() -> Result {
    for ctx in devices()? {
        let (store, cells) = (wgsl::store::pipeline(&ctx)?, &ctx.buffer_zeroed(600)?);
        for round in 1..=3 {
            let mut batches = [ctx.batch(), ctx.batch(), ctx.batch()];
            for at in 0..600 {
                let bindings = wgsl::store::Bindings { gain: round, cells, at, amount: at };
                batches[at as usize % 3].dispatch_groups(&store, &bindings, [1; 3])?;
            }
            let [first, dropped, last] = batches;
            drop(dropped);
            last.submit()?;
            ctx.wait()?;
            first.submit()?;
            let expected = (0..600).map(|at| if at % 3 == 1 { 0 } else { round * at });
            assert!(cells.read()?.into_iter().eq(expected));
        }
    }
    Ok(())
}

fn record_own_pass(
    ctx: &Context,
    cells: &Buffer<u32>,
    places: std::ops::Range<u32>,
) -> Result<wgpu::CommandBuffer> {
    let mut encoder = ctx.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    for at in places {
        let bindings = spirv::store::Bindings { gain: at, cells, at, amount: 2 };
        spirv::store::pipeline(ctx)?.record(&mut pass, &bindings, Grid::Groups([1; 3]))?;
    }
    drop(pass);
    Ok(encoder.finish())
}

#[test]
fn an_own_pass_keeps_its_values_however_late_it_is_submitted() -> Result {
    for ctx in devices()? {
        let cells = &ctx.buffer_zeroed(400)?;
        let late = record_own_pass(&ctx, cells, 0..100)?;
        for start in [100, 200, 300] {
            // A batch that is open meanwhile must not be taken for the owner of the pass.
            let mut open = ctx.batch();
            let bindings = spirv::store::Bindings { gain: 7, cells, at: 0, amount: 7 };
            open.dispatch_groups(&spirv::store::pipeline(&ctx)?, &bindings, [1; 3])?;
            ctx.queue().submit([record_own_pass(&ctx, cells, start..start + 100)?]);
            ctx.wait()?;
        }
        ctx.queue().submit([late]);
        assert!(cells.read()?.into_iter().eq((0..400).map(|at| 2 * at)));
    }
    Ok(())
}

#[test]
fn the_ring_is_reused() -> Result {
    let ctx = Context::builder().features(Features::empty()).build()?;
    let (store, cells) = (spirv::store::pipeline(&ctx)?, &ctx.buffer_zeroed(100)?);
    let mut allocations = Vec::new();
    for gain in 0..30 {
        let mut batch = ctx.batch();
        for at in 0..100 {
            let bindings = spirv::store::Bindings { gain, cells, at, amount: at };
            batch.dispatch_groups(&store, &bindings, [1; 3])?;
        }
        batch.submit()?;
        ctx.queue().submit([record_own_pass(&ctx, cells, 0..20)?]);
        ctx.wait()?;
        let Some(report) = ctx.device().generate_allocator_report() else {
            return super::skip("a report of its memory");
        };
        allocations.push((report.allocations.len(), report.total_allocated_bytes));
    }
    assert_eq!(allocations[10], allocations[29]);
    assert!(allocations[29].0 < 20, "{allocations:?}");
    Ok(())
}

#[test]
fn both_stages_have_values_from_one_module_or_two() -> Result {
    let (format, identity) = (TextureFormat::Rgba8Unorm, glam::Mat4::IDENTITY.into());
    let place = |column: f32| left::place::Bindings {
        lift: 10.0 + column,
        model: glam::Mat4::from_scale(glam::Vec3::splat(column)).into(),
        view: identity,
        projection: identity,
    };
    for ctx in devices()? {
        let points = wgpu::PrimitiveTopology::PointList;
        let one = RenderPipeline::builder(&ctx, left::place::Shader, left::shade::Shader);
        let one = one.topology(points).color(format).build()?;
        let two = RenderPipeline::builder(&ctx, left::place::Shader, right::shade::Shader);
        let two = two.topology(points).color(format).build()?;
        let (target, mut batch) = (Texture2d::builder(&ctx, [4, 1], format).zeroed()?, ctx.batch());

        let mut pass = batch.render_pass(&[target.preserved()], None);
        for column in [0.0, 2.0] {
            let shade = left::shade::Bindings { lift: 10.0 + column, blue: 20.0 + column };
            one.draw(&mut pass, &(place(column), shade), (), Draw::vertices(0..1))?;
            let shade = right::shade::Bindings { alpha: 40.0 + column, blue: 30.0 + column };
            two.draw(&mut pass, &(place(column + 1.0), shade), (), Draw::vertices(0..1))?;
        }
        let split = (place(0.0), left::shade::Bindings { lift: 0.0, blue: 0.0 });
        assert_fails(one.draw(&mut pass, &split, (), Draw::vertices(0..1)), "given differently");
        drop(pass);
        batch.submit()?;
        let expected = [[0, 10, 20, 10], [1, 11, 30, 40], [2, 12, 22, 12], [3, 13, 32, 42]];
        assert_eq!(target.read::<[u8; 4]>()?, expected);
    }
    Ok(())
}

#[test]
fn values_join_a_block_if_no_group_is_free() -> Result {
    let limits = Limits { max_bind_groups: 2, ..limits() };
    let ctx = Context::builder().features(Features::empty()).limits(limits).build()?;
    let (sums, data) = (&ctx.buffer_zeroed(2)?, &ctx.uniform(&crowded::Part::new(5))?);
    let sink = &crowded::sink::Block::new(&ctx, &crowded::sink::Members { sums })?;
    let part = &crowded::part::Block::new(&ctx, &crowded::part::Members { data })?;
    let (add, mut batch) = (crowded::add::pipeline(&ctx)?, ctx.batch());
    for at in 0..2 {
        batch.dispatch_groups(&add, &crowded::Bindings { sink, part, at }, [1; 3])?;
    }
    batch.submit()?;
    assert_eq!(sums.read()?, [5, 6]);

    let sink = &crowded::sink::Block::from_wgpu(&ctx, sink.raw().clone());
    assert_fails(add.dispatch_groups(&crowded::Bindings { sink, part, at: 0 }, [1; 3]), "no room");
    Ok(())
}

inslang::shader! {
    mod global {
        uniform uint amount;
        RWStructuredBuffer<uint> total;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add() { total[0] += amount; }
    }
}

#[test]
fn a_raw_pipeline_has_the_layout_of_its_table() -> Result {
    let ctx = super::ctx();
    let (raw, total) = (global::add::pipeline(ctx)?.raw().clone(), &ctx.buffer(&[0])?);
    let amount = ctx.uniform(&100)?;
    let entries = [(0, amount.raw()), (1, total.raw())].map(|(binding, buffer)| {
        wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
    });
    let layout = &raw.get_bind_group_layout(0);
    let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };

    let mut batch = ctx.batch();
    let mut pass = batch.encoder().begin_compute_pass(&Default::default());
    pass.set_pipeline(&raw);
    pass.set_bind_group(0, &ctx.device().create_bind_group(&descriptor), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    let wrapped = global::add::Pipeline::from_wgpu(ctx, raw)?;
    for amount in [1, 20] {
        batch.dispatch_groups(&wrapped, &global::Bindings { amount, total }, [1; 3])?;
    }
    batch.submit()?;
    assert_eq!(total.read()?, [121]);
    Ok(())
}
