//! The runtime's tests that only a browser can run. `tests/src/examples/browser.rs` opens them.

#![cfg(target_family = "wasm")]

use inslang::wgpu::{self, TextureFormat};
use inslang::{Buffer, Context, Draw, Error, Grid, RenderPipeline, Sampler, Texture2d};
use wasm_bindgen::prelude::*;

type Result<T = ()> = std::result::Result<T, Error>;

inslang::shader! {
    mod brighten {
        struct Light { float3 color; float power; }

        RWStructuredBuffer<Light> lights;

        [shader("compute")] [numthreads(64, 1, 1)]
        void scaleAll(uint3 id : SV_DispatchThreadID, uniform float factor) {
            if (id.x < lights.getCount())
                lights[id.x].power *= factor;
        }
    }

    #[define(TERM = 0)]
    mod cells {
        struct Inner { uint a; uint b; }
        struct Odd { uint first; Inner inner; uint list[3]; }
        [[vk::push_constant]] ConstantBuffer<Odd> odd;
        uniform uint gain;
        RWStructuredBuffer<uint> cells;

        extern uint linked(uint x) { return x; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void store(uniform uint at) { cells[at] = gain * linked(at) + TERM; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void unpack(uniform uint at) { cells[0] = odd.first + odd.inner.b + odd.list[at]; }
    }

    mod points {
        [shader("vertex")]
        float4 place(uniform float4x4 model, uniform float4x4 view, uniform float4x4 projection) : SV_Position {
            return mul(projection, mul(view, mul(model, float4(0, 0, 0, 1))));
        }
    }

    mod guarded {
        [shader("compute")] [numthreads(4, 1, 1)]
        void check(uint3 id : SV_DispatchThreadID, StructuredBuffer<uint> empty) { assert(id.x != 6 + empty.getCount()); }
    }

    // With the feature `hot-reload`, a native program would watch this file.
    #[file = "paint.slang"]
    mod paint;

    #[allow_warnings]
    mod diverging {
        RWStructuredBuffer<uint> cells;

        [shader("compute")] [numthreads(4, 1, 1)]
        void run(uint i : SV_DispatchThreadID) {
            if (i < 100) { GroupMemoryBarrierWithGroupSync(); cells[i] = 1; }
        }
    }
}

#[wasm_bindgen]
extern "C" {
    fn report(outcome: &str);
}

/// Reports "passed", or else the first failure.
#[wasm_bindgen]
pub async fn run() {
    std::panic::set_hook(Box::new(|panic| report(&panic.to_string())));
    let ctx = &open().await;
    first_shader(ctx).await.expect("the first shader");
    values(ctx).await.expect("values");
    drawing(ctx).await.expect("drawing");
    algorithms(ctx).await.expect("algorithms");
    asserts(&open().await).await.expect("asserts");
    variants(ctx).await.expect("variants");
    depth();
    lacking(ctx).expect("what browsers lack");
    refusals(ctx).await.expect("refusals");
    refused_pipelines(ctx).await.expect("refused pipelines");
    loss(&open().await).await.expect("a lost device");
    report("passed");
}

async fn open() -> Context {
    Context::builder().build_async().await.expect("a context")
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, expected: &str) {
    let message = result.err().expect("the call should fail").to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}

async fn first_shader(ctx: &Context) -> Result {
    use brighten::{Light, scale_all};
    let lights = ctx.buffer(&[Light::new([1.0, 0.5, 0.0], 10.0), Light::default()])?;
    let bindings = scale_all::Bindings { lights: &lights, factor: 3.0 };
    scale_all::pipeline(ctx)?.dispatch_threads(&bindings, [2, 1, 1])?;
    assert_eq!(lights.read_async().await?[0].power, 30.0);
    Ok(())
}

/// Half of the values go through a batch, and half through a pass that is submitted later.
async fn values(ctx: &Context) -> Result {
    let (store, cells) = (cells::store::pipeline(ctx)?, &ctx.buffer_zeroed(200)?);
    let (mut batch, mut encoder) =
        (ctx.batch(), ctx.device().create_command_encoder(&Default::default()));
    let mut pass = encoder.begin_compute_pass(&Default::default());
    for at in 0..100 {
        batch.dispatch_groups(&store, &cells::store::Bindings { gain: 3, cells, at }, [1; 3])?;
        let later = cells::store::Bindings { gain: 3, cells, at: 100 + at };
        store.record(&mut pass, &later, Grid::Groups([1; 3]))?;
    }
    drop(pass);
    batch.submit()?;
    ctx.wait_async().await?;
    ctx.queue().submit([encoder.finish()]);
    assert!(cells.read_async().await?.into_iter().eq((0..200).map(|at| 3 * at)));

    let odd = cells::Odd::new(1, cells::Inner::new(0, 20), [0, 0, 300]);
    let groups = Buffer::builder(ctx).usage(wgpu::BufferUsages::INDIRECT).data(&[1, 1, 1])?;
    let bindings = cells::unpack::Bindings { odd, cells, at: 2 };
    cells::unpack::pipeline(ctx)?.dispatch_indirect(&bindings, &groups)?;
    assert_eq!(cells.read_async().await?[0], 321);
    Ok(())
}

fn point_pipeline(
    ctx: &Context,
) -> inslang::RenderPipelineBuilder<'_, points::place::Shader, paint::shade::Shader> {
    RenderPipeline::builder(ctx, points::place::Shader, paint::shade::Shader)
        .topology(wgpu::PrimitiveTopology::PointList)
}

/// Draws a red and a green pixel.
fn draw(ctx: &Context, format: TextureFormat, target: &Texture2d) -> Result {
    let shift = |x| {
        let columns = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0; 4], [x, 0.0, 0.0, 1.0]];
        inslang::ColumnMajor::from_columns(columns)
    };
    let (pipeline, mut batch) = (point_pipeline(ctx).color(format).build()?, ctx.batch());
    let mut pass = batch.render_pass(&[target.mip(0)?.cleared(wgpu::Color::BLACK)], None);
    for (x, color) in [(-1.0, [1.0, 0.0, 0.0, 1.0]), (0.0, [0.0, 1.0, 0.0, 1.0])] {
        let place =
            points::Bindings { model: shift(x), view: shift(0.25), projection: shift(0.25) };
        pipeline.draw(&mut pass, &(place, paint::Bindings { color }), (), Draw::vertices(0..1))?;
    }
    drop(pass);
    batch.submit()
}

async fn drawing(ctx: &Context) -> Result {
    let format = TextureFormat::Rgba8Unorm;
    let target = Texture2d::builder(ctx, [2, 1], format).mipmapped().zeroed()?;
    draw(ctx, format, &target)?;
    assert_eq!(target.read_async::<[u8; 4]>().await?, [[255, 0, 0, 255], [0, 255, 0, 255]]);
    target.generate_mipmaps()?;
    let mean = target.mip(1)?.read_async::<u8>().await?;
    assert!(matches!(mean[..], [127 | 128, 127 | 128, 0, 255]), "{mean:?}");
    Ok(())
}

async fn variants(ctx: &Context) -> Result {
    let program = cells::variant().define("TERM", "countbits(at + 6)").compile()?;
    let (pipeline, cells) =
        (cells::store::Pipeline::from_program(ctx, &program, &())?, &ctx.buffer_zeroed(2)?);
    pipeline.dispatch_groups(&cells::store::Bindings { gain: 10, cells, at: 1 }, [1; 3])?;
    assert_eq!(cells.read_async().await?, [0, 13]);
    assert_fails(cells::variant().define("TERM", "gian").compile().map_err(Error::from), "`gain`");
    Ok(())
}

/// Ever deeper code compiles until it meets a bound, and never exhausts the stack.
fn depth() {
    // Each shape has a start, what opens a level, a core, what closes a level, and an end.
    let shapes = [
        ["int f(int x) {", "if (x == 1) return 2; else ", "return 0;", "", "}"],
        ["int f(int x) {", "for (; x < 9; x++) {", "x++;", "}", "return x; }"],
        ["int f(int x) { return ", "x * x + ", "x", "", "; }"],
        ["int f(int x) { return ", "(", "x", ")", "; }"],
        ["int f(int x) { return ", "max(x, ", "x", ")", "; }"],
        ["int f(int x) { return ", "x > 1 ? x : ", "x", "", "; }"],
        ["", "struct S {", "", "}", "int f(int x) { return x; }"],
        ["int f(int x) { ", "Optional<", "int", ">", " y; return x; }"],
        ["#define M(x) x\nint f(int x) { return ", "M(", "x", ")", "; }"],
    ];
    for [start, open, core, close, end] in shapes {
        let compile = |levels| {
            let source = [start, &open.repeat(levels), core, &close.repeat(levels), end].concat();
            let source = format!("{source}\nexport uint linked(uint x) {{ return f(int(x)); }}");
            cells::variant().link(source).compile().map_err(Error::from)
        };
        let refused = (20..500).step_by(10).map(compile).position(|outcome| outcome.is_err());
        assert!(refused > Some(0), "`{open}` is refused at {refused:?}");
        assert_fails(compile(500), "E0003");
    }
}

fn lacking(ctx: &Context) -> Result {
    assert_fails(Context::new(), "build_async");
    assert!(matches!(Context::cpu(), Err(Error::NoAdapter { .. })));
    assert_fails(ctx.buffer(&[1])?.read(), "read_async");
    assert_fails(ctx.wait(), "wait_async");
    assert_fails(Sampler::linear(ctx, wgpu::AddressMode::ClampToBorder), "CLAMP_TO_BORDER");
    let lines =
        wgpu::PrimitiveState { polygon_mode: wgpu::PolygonMode::Line, ..Default::default() };
    assert_fails(point_pipeline(ctx).primitive(lines).build(), "POLYGON_MODE_LINE");
    assert_fails(point_pipeline(ctx).color(TextureFormat::R16Unorm).build(), "16BIT_NORM");
    Ok(())
}

/// Only the browser sees that a pipeline does not suit its target.
async fn refusals(ctx: &Context) -> Result {
    let target = Texture2d::builder(ctx, [2, 1], TextureFormat::Rgba8Unorm).zeroed()?;
    draw(ctx, TextureFormat::Rgba16Float, &target)?;
    assert_fails(target.read_async::<u8>().await, "the submitted commands (in an earlier call)");
    draw(ctx, TextureFormat::Rgba16Float, &target)?;
    assert_fails(ctx.wait_async().await, "RGBA16Float");

    // A program that awaits nothing of ours learns of it when it next submits.
    draw(ctx, TextureFormat::Rgba16Float, &target)?;
    ctx.device().push_error_scope(wgpu::ErrorFilter::Validation).pop().await;
    assert_fails(ctx.batch().submit(), "RGBA16Float");
    first_shader(ctx).await
}

/// A pipeline that the browser has refused keeps giving the browser's reason.
async fn refused_pipelines(ctx: &Context) -> Result {
    let (reason, cells) = ("uniform control flow", &ctx.buffer_zeroed(4)?);
    let pipeline = diverging::run::pipeline(ctx)?;
    let dispatch = || pipeline.dispatch_groups(&diverging::Bindings { cells }, [1; 3]);
    dispatch()?;
    assert_fails(cells.read_async().await, reason);
    assert_fails(dispatch(), reason);
    assert_fails(diverging::run::pipeline(ctx), reason);

    // The shader gives floats.
    let pipeline = point_pipeline(ctx).color(TextureFormat::Rgba8Uint).build()?;
    let reason = ctx.wait_async().await.expect_err("the browser should refuse the pipeline");
    let target = Texture2d::builder(ctx, [2, 1], TextureFormat::Rgba8Unorm).zeroed()?;
    let mut batch = ctx.batch();
    let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::BLACK)], None);
    let zero = inslang::ColumnMajor::from_columns([[0.0; 4]; 4]);
    let place = points::Bindings { model: zero, view: zero, projection: zero };
    let bindings = (place, paint::Bindings { color: [0.0; 4] });
    assert_eq!(pipeline.draw(&mut pass, &bindings, (), Draw::vertices(0..1)), Err(reason));
    first_shader(ctx).await
}

async fn loss(ctx: &Context) -> Result {
    let cells = ctx.buffer(&[1])?;
    ctx.device().destroy();
    assert_eq!(cells.read_async().await, Err(Error::DeviceLost));
    assert_eq!(cells.write(&[2]), Err(Error::DeviceLost));
    assert_eq!(ctx.wait_async().await, Err(Error::DeviceLost));
    Ok(())
}

/// Compacts, sorts and scans seeded random numbers, beside plain Rust.
async fn algorithms(ctx: &Context) -> Result {
    for (seed, len) in [(1, 0), (2, 1), (3, 2049), (4, 30_000)] {
        let (numbers, kept) = (ctx.buffer_zeroed::<u32>(len)?, ctx.buffer_zeroed(len)?);
        inslang::algorithms::fill_random(&numbers, seed)?;
        let mut expected = numbers.read_async().await?;
        let keep = ctx.buffer(&Vec::from_iter(expected.iter().map(|number| number % 3)))?;
        let (count, mut batch) = (ctx.buffer(&[0])?, ctx.batch());
        batch.compact(&numbers, &keep, &kept, &count)?;
        batch.sort(kept.counted_by(&count))?;
        batch.inclusive_scan(kept.counted_by(&count))?;
        batch.submit()?;

        expected.retain(|number| number % 3 != 0);
        expected.sort();
        for at in 1..expected.len() {
            expected[at] = expected[at].wrapping_add(expected[at - 1]);
        }
        expected.resize(len, 0);
        assert_eq!(kept.read_async().await?, expected);
    }
    let square = ctx.array([2, 2], &[1.0f32, 2.0, 3.0, 4.0])?;
    let product = inslang::algorithms::matmul(&square, &square.transposed()?)?;
    assert_eq!(product.read_async().await?, [5.0, 11.0, 11.0, 25.0]);
    Ok(())
}

async fn asserts(ctx: &Context) -> Result {
    let bindings = guarded::Bindings { empty: &ctx.buffer(&[])? };
    guarded::check::pipeline(ctx)?.dispatch_groups(&bindings, [2, 1, 1])?;
    let Err(Error::Fault(fault)) = ctx.wait_async().await else { panic!("the assert has failed") };
    assert_eq!(fault.site.thread.id, [6, 0, 0]);
    ctx.wait_async().await
}
