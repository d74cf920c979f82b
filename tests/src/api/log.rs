//! `assert` and `printf` on the GPU. A fault reaches any read of its context, so each test has its own.

use std::process::Command;

use inslang::wgpu::{self, TextureFormat};
use inslang::{
    Context, Draw, Error, Fault, FaultKind, Platform, RenderPipeline, Texture2d, shader,
};

use super::Result;

const FIRST_LINE: u32 = line!();
shader! {
    mod guarded {
        struct Settings { uint limit; }
        ParameterBlock<Settings> settings;

        [shader("compute")] [numthreads(4, 2, 1)]
        void check(uint3 id : SV_DispatchThreadID, RWStructuredBuffer<uint> seen) {
            assert(id.x + 10 * id.y != settings.limit);
            if (all(id == 0)) seen[0] = seen.getCount();
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void alone() { assert(settings.limit == 0); }
    }

    mod drawn {
        [shader("vertex")]
        float4 cover(uint id : SV_VertexID, uniform uint bad) : SV_Position {
            assert(id != bad);
            return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
        }

        [shader("fragment")]
        float4 shade(float4 at : SV_Position, uniform uint2 pixel) : SV_Target {
            assert(any(uint2(at.xy) != pixel));
            return 1;
        }
    }

    mod wide {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run(RWStructuredBuffer<uint> seen) {
            seen[0] += 1;
            assert(uint64_t(seen[0]) == 0);
        }
    }

    #[target(wgsl)]
    mod talk {
        void say<T>(String pattern, T value) { printf(pattern, value); }

        [shader("compute")] [numthreads(1, 1, 1)]
        void greet(uniform int number) {
            printf("<%d %5.2f %x %u>\n", number, float2(0.5, number), 255u, number < 0);
            say("<%g>\n", float2x3(1, 2, 3, 4, 5, number));
        }

        [shader("compute")] [numthreads(64, 1, 1)]
        void flood() { printf("%c", 126); }
    }
}

#[track_caller]
fn fault_of<T>(outcome: Result<T>) -> Fault {
    match outcome {
        Err(Error::Fault(fault)) => *fault,
        other => panic!("expected a fault, and got {:?}", other.map(drop)),
    }
}

fn settings(ctx: &Context, limit: u32) -> Result<guarded::settings::Block> {
    let data = &ctx.uniform(&guarded::Settings::new(limit))?;
    guarded::settings::Block::new(ctx, &guarded::settings::Members { data })
}

#[test]
fn a_failed_assert_is_the_fault_of_the_next_read_as_on_the_cpu() -> Result {
    let run = |ctx: &Context, limit| {
        let (settings, seen) = (&settings(ctx, limit)?, &ctx.buffer(&[0; 3])?);
        let bindings = guarded::check::Bindings { settings, seen };
        guarded::check::pipeline(ctx)?.dispatch_groups(&bindings, [2, 2, 1])?;
        seen.read()
    };
    let ctx = &Context::new()?;
    assert_eq!(run(ctx, 99)?, [3, 0, 0]);
    let fault = fault_of(run(ctx, 35));
    assert_eq!(fault, fault_of(run(&Context::cpu()?, 35)));
    assert_eq!((fault.kind, fault.site.line), (FaultKind::Assertion, FIRST_LINE + 8));
    assert_eq!((fault.site.thread.id, fault.site.thread.group), ([5, 3, 0], [1, 1, 0]));
    assert!(fault.site.file.ends_with("log.rs"));
    assert_eq!(run(ctx, 99)?, [3, 0, 0]);

    ctx.disable_gpu_debugging();
    assert_eq!(run(ctx, 35)?, [3, 0, 0]);
    Ok(())
}

#[test]
fn a_shader_runs_without_an_assert_that_needs_a_missing_feature() -> Result {
    let ctx = &Context::builder().platform(Platform::WebGpu).build()?;
    let seen = &ctx.buffer(&[4])?;
    wide::run::pipeline(ctx)?.dispatch_groups(&wide::Bindings { seen }, [1; 3])?;
    assert_eq!(seen.read()?, [5]);
    Ok(())
}

#[test]
fn an_abandoned_read_hides_no_fault() -> Result {
    let ctx = &Context::new()?;
    let bindings = guarded::alone::Bindings { settings: &settings(ctx, 1)? };
    guarded::alone::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
    drop(ctx.wait_async());
    assert_eq!(fault_of(ctx.wait()).site.line, FIRST_LINE + 13);
    ctx.wait()
}

#[test]
fn the_tables_and_a_raw_pipeline_have_no_log() -> Result {
    let names = guarded::alone::ENTRY_POINT.bindings.iter().map(|binding| binding.name);
    assert_eq!(Vec::from_iter(names), ["settings"]);
    let ctx = &Context::new()?;
    let (pipeline, settings) = (guarded::alone::pipeline(ctx)?, settings(ctx, 1)?);
    let mut batch = ctx.batch();
    let mut pass = batch.encoder().begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline.raw());
    pass.set_bind_group(guarded::settings::GROUP, settings.raw(), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    batch.submit()?;
    ctx.wait()
}

#[test]
fn a_draw_reports_its_pixel_or_its_vertex() -> Result {
    let ctx = &Context::new()?;
    let target = Texture2d::builder(ctx, [4, 4], TextureFormat::Rgba8Unorm).zeroed()?;
    let builder = RenderPipeline::builder(ctx, drawn::cover::Shader, drawn::shade::Shader);
    let pipeline = builder.color(TextureFormat::Rgba8Unorm).build()?;
    let draw = |bad, pixel| {
        let mut batch = ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::BLACK)], None);
        pipeline.draw(&mut pass, &drawn::Bindings { bad, pixel }, (), Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()?;
        target.read::<[u8; 4]>()
    };
    assert_eq!(draw(9, [9, 9])?, [[255; 4]; 16]);
    assert_eq!(fault_of(draw(9, [3, 1])).site.thread.id, [3, 1, 0]);
    if ctx.device().features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE) {
        assert_eq!(fault_of(draw(2, [9, 9])).site.thread.id, [2, 0, 0]);
    } else {
        assert_eq!(draw(2, [9, 9])?, [[255; 4]; 16]);
    }
    Ok(())
}

/// The log has room for this many calls that print one number.
const ROOM: usize = ((1 << 18) - 8) / 2;

#[test]
fn printf_reaches_standard_output_and_counts_what_is_lost() -> Result {
    const NAME: &str = "api::log::printf_reaches_standard_output_and_counts_what_is_lost";
    // Only another process can see what this one prints.
    if std::env::var_os("PRINT_FROM_SHADERS").is_some() {
        let ctx = &Context::new()?;
        talk::greet::pipeline(ctx)?
            .dispatch_groups(&talk::greet::Bindings { number: -7 }, [1; 3])?;
        ctx.wait()?;
        talk::flood::pipeline(ctx)?.dispatch_groups(&(), [2100, 1, 1])?;
        return ctx.wait();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", NAME, "--nocapture"]).env("PRINT_FROM_SHADERS", "1");
    let text = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(
        text.contains("<-7  0.50, -7.00 ff 1>\n<1, 2, 3, 4, 5, -7>\n"),
        "{}",
        text.replace('~', "")
    );
    assert_eq!(text.matches('~').count(), ROOM);
    assert!(text.contains(&format!("~[{} more calls of printf did not fit", 2100 * 64 - ROOM)));
    Ok(())
}
