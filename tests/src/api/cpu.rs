//! The CPU back end: what it shares with the GPU, and what it refuses.

use std::process::{Command, Output};

use inslang::{Buffer, Context, Error, RenderPipeline, Texture2d, wgpu};

use super::{Result, assert_fails};

inslang::shader! {
    mod double {
        RWStructuredBuffer<uint> values;

        [shader("compute")] [numthreads(2, 1, 1)]
        void run(uint3 id : SV_DispatchThreadID) {
            printf("doubling %u\n", values[id.x]);
            values[id.x] *= 2;
        }

        [shader("vertex")] float4 corner() : SV_Position { return 0; }
        [shader("fragment")] float4 paint() : SV_Target { return 1; }
    }
}

fn double(ctx: &Context, values: &Buffer<u32>) -> Result {
    double::run::pipeline(ctx)?.dispatch_threads(&double::run::Bindings { values }, [2, 1, 1])
}

/// Runs tests of this binary in a process with another environment.
pub fn rerun(variables: &[(&str, &str)], args: &[&str]) -> String {
    let mut tests = Command::new(std::env::current_exe().unwrap());
    let Output { status, stdout, .. } =
        tests.envs(variables.iter().copied()).args(args).output().unwrap();
    let report = String::from_utf8_lossy(&stdout).into_owned();
    assert!(status.success() && !report.contains(" 0 passed"), "{report}");
    report
}

/// The same tests expect the same values of both executors, and checked mode objects to none.
#[test]
fn the_compute_tests_pass_here_too() {
    let modules = ["bindings", "buffers", "dispatch", "errors", "host_types", "source", "textures"];
    // These use wgpu's own objects or its allocator.
    let need_gpu = [
        "records_into_the_pass_of_an_adopted_device",
        "the_cache_of_bind_groups",
        "wraps_and_exposes_wgpu_buffers",
        "a_context_that_cannot_be_made",
    ];
    let filters = modules.map(|module| format!("api::{module}::"));
    let mut args = Vec::from_iter(filters.iter().map(String::as_str));
    args.extend(need_gpu.into_iter().flat_map(|test| ["--skip", test]));
    for (backend, lanes) in [("cpu", "32"), ("checked", "32"), ("cpu", "128"), ("cpu", "4")] {
        rerun(&[("INSLANG_BACKEND", backend), ("INSLANG_WAVE_SIZE", lanes)], &args);
    }
}

#[test]
fn a_new_context_runs_a_kernel() -> Result {
    let ctx = Context::new()?;
    let values = ctx.buffer(&[3, 4])?;
    double(&ctx, &values)?;
    println!("is_cpu: {}", ctx.is_cpu());
    assert_eq!(values.read()?, [6, 8]);
    Ok(())
}

#[test]
fn without_an_adapter_it_takes_the_cpu_and_prints() {
    // No system has this back end of wgpu without the feature for it.
    let variables = [("INSLANG_BACKEND", ""), ("WGPU_BACKEND", "webgpu")];
    let report = rerun(&variables, &["cpu::a_new_context_runs_a_kernel", "--show-output"]);
    assert!(report.contains("doubling 3\ndoubling 4\nis_cpu: true\n"), "{report}");
}

#[test]
fn drawing_is_an_error() -> Result {
    let (ctx, format) = (Context::cpu()?, wgpu::TextureFormat::Rgba8Unorm);
    let pipeline = RenderPipeline::builder(&ctx, double::corner::Shader, double::paint::Shader);
    assert_fails(pipeline.color(format).build(), "drawing needs a GPU");

    let (target, mut batch) = (Texture2d::builder(&ctx, [1, 1], format).zeroed()?, ctx.batch());
    drop(batch.render_pass(&[target.cleared(wgpu::Color::RED)], None));
    assert_fails(batch.submit(), "a render pass");
    let samples = Texture2d::builder(&ctx, [1, 1], format).samples(4);
    assert_fails(samples.zeroed(), "needs a GPU for multisampling");
    Ok(())
}

#[test]
fn work_given_to_wgpu_is_never_lost_silently() -> Result {
    let ctx = Context::cpu()?;
    let values = ctx.buffer(&[1, 2])?;
    let wrapped = Buffer::<u32>::from_wgpu(&ctx, values.raw().clone());
    assert_fails(wrapped.read(), "wraps a wgpu object");
    assert_fails(double(&ctx, &wrapped), "wraps a wgpu object");

    ctx.queue().write_buffer(values.raw(), 0, &[9; 8]);
    assert!(matches!(values.read(), Err(Error::NeedsGpu { .. })));
    assert_fails(double(&ctx, &values), "`Context::queue` needs a GPU");
    Ok(())
}

#[test]
#[cfg(not(feature = "wgpu-30"))] // It does not show who holds a resource.
fn dropped_resources_are_freed() -> Result {
    use std::sync::Arc;

    let ctx = Context::cpu()?;
    let values = ctx.buffer(&[1, 2])?;
    double(&ctx, &values)?;
    let texture = Texture2d::builder(&ctx, [4, 4], wgpu::TextureFormat::Rgba8Unorm).mipmapped();
    let (texture, uniform) = (texture.data(&[0u32; 16])?, ctx.uniform(&1u8)?);
    // SAFETY: the buffers are only counted, and never mapped.
    let buffers =
        [values.raw(), uniform.raw()].map(|raw| Arc::downgrade(&unsafe { raw.as_core() }.unwrap()));
    let image = Arc::downgrade(&texture.raw().as_core().unwrap());
    drop((values, texture, uniform));
    assert_eq!((buffers.map(|buffer| buffer.strong_count()), image.strong_count()), ([0; 2], 0));
    Ok(())
}

inslang::shader! {
    mod gains {
        public struct Gain { public uint factor; }
        public ParameterBlock<Gain> gain;
    }

    mod amplify {
        use super::gains;
        RWStructuredBuffer<uint> values;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { values[0] *= gain.factor; }
    }
}

#[test]
fn an_imported_block_serves_at_the_importers_group() -> Result {
    assert_ne!(amplify::gain::GROUP, gains::gain::GROUP);
    let ctx = &Context::cpu()?;
    let (data, values) = (&ctx.uniform(&gains::GainStd140::new(7))?, &ctx.buffer(&[2])?);
    let gain = &gains::gain::Block::new(ctx, &gains::gain::Members { data })?;
    amplify::run::pipeline(ctx)?.dispatch_groups(&amplify::Bindings { gain, values }, [1; 3])?;
    assert_eq!(values.read()?, [14]);
    Ok(())
}
