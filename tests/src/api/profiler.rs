//! The profiler names and orders what it times. How long anything takes is not tested.

use inslang::{Context, Profile, Profiler, Texture2d, shader, wgpu};

use super::{Result, assert_fails, ctx};

shader! {
    mod work {
        RWStructuredBuffer<uint> total;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add() { total[0] += 1; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void twice() { total[0] *= 2; }
    }
}

fn labels(profile: &Profile) -> Vec<&str> {
    profile.passes().iter().map(|pass| pass.label.as_str()).collect()
}

#[test]
fn a_closure_and_a_batch_are_timed_by_name() -> Result {
    needs!(TIMESTAMP_QUERY);
    for ctx in [ctx(), &Context::cpu()?] {
        let (add, twice) = (work::add::pipeline(ctx)?, work::twice::pipeline(ctx)?);
        let (profiler, total) = (Profiler::new(ctx)?, &ctx.buffer(&[0])?);
        let bindings = &work::Bindings { total };
        profiler.run(|| add.dispatch_groups(bindings, [1; 3]))?;
        add.dispatch_groups(bindings, [1; 3])?;

        let mut batch = ctx.batch();
        batch.profile(&profiler)?;
        batch.dispatch_groups(&twice, bindings, [1; 3])?;
        batch.dispatch_groups(&twice, bindings, [1; 3])?;
        batch.label("a \"last\"\nstep\\").dispatch_groups(&add, bindings, [1; 3])?;
        batch.submit()?;

        let profile = profiler.read()?;
        assert_eq!(total.read()?, [9]);
        assert_eq!(labels(&profile), ["add", "twice", "twice", "a \"last\"\nstep\\"]);
        let passes = profile.passes();
        assert!(passes.is_sorted_by_key(|pass| pass.start) && passes[0].start.is_zero());
        assert_eq!(profile.total("twice"), passes[1].duration + passes[2].duration);
        assert!(profile.to_string().contains("     2  twice\n"));
        let trace: serde_json::Value = serde_json::from_str(&profile.chrome_trace()).unwrap();
        assert_eq!(trace["traceEvents"][3]["name"], passes[3].label);
        assert_eq!(profiler.read()?.passes(), []);
    }
    Ok(())
}

#[test]
fn render_passes_are_timed_too() -> Result {
    needs!(TIMESTAMP_QUERY);
    let profiler = Profiler::new(ctx())?;
    let target = Texture2d::builder(ctx(), [4, 4], wgpu::TextureFormat::Rgba8Unorm).zeroed()?;
    profiler.run(|| {
        let mut batch = ctx().batch();
        drop(batch.render_pass(&[target.cleared(wgpu::Color::BLUE)], None));
        drop(batch.label("sky").render_pass(&[target.cleared(wgpu::Color::BLUE)], None));
        batch.submit()
    })?;
    assert_eq!(labels(&pollster::block_on(profiler.read_async())?), ["render pass", "sky"]);
    assert_fails(Context::cpu()?.batch().profile(&profiler), "belongs to another context");
    Ok(())
}
