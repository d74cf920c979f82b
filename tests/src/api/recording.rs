//! Many draws in one pass: what a recorder keeps from one to the next, bundles, and timers.

use inslang::wgpu::util::DrawIndirectArgs;
use inslang::wgpu::{self, BufferUsages, Color, PrimitiveTopology, TextureFormat};
use inslang::{
    Buffer, BundleRecorder, ComputePipeline, Draw, DrawRecorder, FragmentShader, RenderPipeline,
    Texture2d, Uniform, UniformArray, VertexShader,
};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod gains { public struct Gain { public float factor; } public ParameterBlock<Gain> gain; }
    mod shifts { public struct Shift { public float by; } public ParameterBlock<Shift> shift; }

    /// Draws points on a row of four pixels.
    mod dots {
        use super::{gains, shifts};
        struct Object { float column; float level; }
        ConstantBuffer<Object> object;

        float4 at(float column) { return float4((column + 0.5) / 2 - 1, 0, 0, 1); }

        [shader("vertex")] float4 place() : SV_Position { return at(object.column); }
        [shader("fragment")] float shade() : SV_Target { return object.level * gain.factor; }
        [shader("fragment")] float negate() : SV_Target { return -gain.factor; }

        [shader("vertex")]
        float4 put(uint id : SV_VertexID, uniform float column) : SV_Position { return at(column + id); }
        [shader("fragment")]
        float paint(uniform float2x2 levels, uniform float more) : SV_Target { return levels[0][1] + more; }

        [shader("vertex")]
        float4 slide() : SV_Position { return at(shift.by * gain.factor); }
    }

    mod reversed {
        use super::{shifts, gains};
        [shader("fragment")] float shade() : SV_Target { return 10 * gain.factor + shift.by; }
    }

    mod lens { ConstantBuffer<float4> camera; [shader("vertex")] float4 place() : SV_Position { return camera; } }
    mod ink { ConstantBuffer<float> tint; [shader("fragment")] float shade() : SV_Target { return tint; } }

    mod count {
        RWStructuredBuffer<uint> total;
        [shader("compute")] [numthreads(1, 1, 1)] void run() { total[0] += 1; }
    }
}

const FORMAT: TextureFormat = TextureFormat::R32Float;

fn points<V: VertexShader, F: FragmentShader<V>>(v: V, f: F) -> Result<RenderPipeline<V, F>> {
    RenderPipeline::builder(ctx(), v, f)
        .topology(PrimitiveTopology::PointList)
        .color(FORMAT)
        .build()
}

fn point() -> Draw<'static> {
    Draw::vertices(0..1)
}

fn row(draw: impl FnOnce(&mut DrawRecorder) -> Result) -> Result<Vec<f32>> {
    let (target, mut batch) = (Texture2d::builder(ctx(), [4, 1], FORMAT).zeroed()?, ctx().batch());
    draw(&mut batch.render_pass(&[target.cleared(Color::BLACK)], None))?;
    batch.submit()?;
    target.read()
}

fn gain(factor: f32) -> Result<gains::gain::Block> {
    let data = &ctx().uniform(&gains::GainStd140::new(factor))?;
    gains::gain::Block::new(ctx(), &gains::gain::Members { data })
}

/// An object on each pixel, with the levels 1 to 4.
fn objects() -> Result<UniformArray<dots::Object>> {
    UniformArray::new(ctx(), &[0.0, 1.0, 2.0, 3.0].map(|at| dots::Object::new(at, at + 1.0)))
}

fn shaded<'a>(
    object: &'a Uniform<dots::Object>,
    gain: &'a gains::gain::Block,
) -> (dots::place::Bindings<'a>, dots::shade::Bindings<'a>) {
    (dots::place::Bindings { object }, dots::shade::Bindings { object, gain })
}

fn painted(column: f32, level: f32) -> (dots::put::Bindings, dots::paint::Bindings) {
    let levels = inslang::ColumnMajor::from_rows([[0.0, level], [-1.0, 0.0]]);
    (dots::put::Bindings { column }, dots::paint::Bindings { levels, more: 0.5 })
}

#[test]
fn each_draw_gets_its_own_element_of_an_array() -> Result {
    let (pipeline, objects) = (points(dots::place::Shader, dots::shade::Shader)?, objects()?);
    let gains = [gain(1.0)?, gain(10.0)?];
    let draw_all = |pass: &mut DrawRecorder| {
        for (index, object) in objects.iter().enumerate() {
            pipeline.draw(pass, &shaded(object, &gains[index / 2]), (), point())?;
        }
        Ok(())
    };
    assert_eq!(row(draw_all)?, [1.0, 2.0, 30.0, 40.0]);
    objects.write_at(1, &[dots::Object::new(1.0, 7.0)])?;
    assert_eq!(row(draw_all)?, [1.0, 7.0, 30.0, 40.0]);
    assert_eq!(objects.read()?[1].level, 7.0);
    assert_fails(objects.write(&[]), "takes 64 bytes, but 0 were given");
    assert_fails(objects.write_at(4, &[Default::default()]), "4..5 is outside");
    Ok(())
}

#[test]
fn state_is_right_after_another_pipeline_a_failure_and_a_call_to_wgpu() -> Result {
    let shade = points(dots::place::Shader, dots::shade::Shader)?;
    let negate = points(dots::place::Shader, dots::negate::Shader)?;
    let (objects, two, three) = (objects()?, &gain(2.0)?, &gain(3.0)?);
    let pixels = row(|pass| {
        shade.draw(pass, &shaded(&objects[0], two), (), point())?;
        let bindings = (shaded(&objects[1], two).0, dots::negate::Bindings { gain: two });
        negate.draw(pass, &bindings, (), point())?;

        let torn = (shaded(&objects[2], three).0, shaded(&objects[3], three).1);
        assert_fails(shade.draw(pass, &torn, (), point()), "`object` is given differently");
        shade.draw(pass, &shaded(&objects[2], three), (), point())?;

        pass.set_pipeline(negate.raw());
        pass.set_bind_group(dots::gain::GROUP, two.raw(), &[]);
        shade.draw(pass, &shaded(&objects[3], three), (), point())
    });
    assert_eq!(pixels?, [2.0, -2.0, 9.0, 12.0]);
    Ok(())
}

#[test]
fn both_stages_have_values_of_their_own_in_a_pass_of_the_application() -> Result {
    let pipeline = points(dots::put::Shader, dots::paint::Shader)?;
    let target = Texture2d::builder(ctx(), [4, 1], FORMAT).zeroed()?;
    let mut encoder = ctx().device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.cleared(Color::BLACK))],
        ..Default::default()
    });
    let mut recorder = DrawRecorder::new(ctx(), &mut pass);
    for (column, level) in [(0.0, 5.0), (1.0, 5.0), (2.0, 6.0)] {
        pipeline.draw(&mut recorder, &painted(column, level), (), point())?;
    }
    drop(recorder);
    pipeline.draw(&mut pass, &painted(3.0, 7.0), (), point())?;
    drop(pass);
    ctx().queue().submit([encoder.finish()]);
    assert_eq!(target.read::<f32>()?, [5.5, 5.5, 6.5, 7.5]);
    Ok(())
}

#[test]
fn prepared_bindings_outlive_what_they_were_made_from() -> Result {
    let pipeline = points(dots::place::Shader, dots::shade::Shader)?;
    let prepare = |object| pipeline.prepare(&shaded(object, &gain(2.0)?));
    let objects = objects()?;
    let prepared = objects.iter().map(prepare).collect::<Result<Vec<_>>>()?;
    drop(objects);
    let pixels =
        row(|pass| prepared.iter().try_for_each(|each| pipeline.draw(pass, each, (), point())));
    assert_eq!(pixels?, [2.0, 4.0, 6.0, 8.0]);
    Ok(())
}

#[test]
fn a_bundle_keeps_its_values_and_sees_later_writes() -> Result {
    let shade = points(dots::place::Shader, dots::shade::Shader)?;
    let (paint, objects) = (points(dots::put::Shader, dots::paint::Shader)?, objects()?);
    let descriptor = wgpu::RenderBundleEncoderDescriptor {
        color_formats: &[Some(FORMAT)],
        sample_count: 1,
        ..Default::default()
    };
    let mut recorder = BundleRecorder::new(ctx(), &descriptor)?;
    shade.draw(&mut recorder, &shaded(&objects[0], &gain(2.0)?), (), point())?;
    paint.draw(&mut recorder, &painted(1.0, 5.0), (), point())?;
    paint.draw(&mut recorder, &painted(2.0, 6.0), (), point())?;
    let bundle = recorder.finish()?;
    for level in [1.0, 4.0] {
        objects[0].write(&dots::Object::new(0.0, level))?;
        let pixels = row(|pass| {
            paint.draw(pass, &painted(3.0, 0.0), (), point())?;
            pass.execute_bundles([&bundle]);
            paint.draw(pass, &painted(3.0, level), (), point())
        });
        assert_eq!(pixels?, [2.0 * level, 5.5, 6.5, level + 0.5]);
    }

    #[cfg(not(feature = "wgpu-30"))]
    {
        let mut encoder = ctx().device().create_render_bundle_encoder(&descriptor);
        paint.draw(&mut encoder, &painted(1.0, 8.0), (), point())?;
        let bundle = encoder.finish(&Default::default());
        let pixels = row(|pass| {
            pass.execute_bundles([&bundle]);
            Ok(())
        });
        assert_eq!(pixels?, [0.0, 8.5, 0.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_buffer_says_how_many_indirect_draws_are_made() -> Result {
    needs!(MULTI_DRAW_INDIRECT_COUNT);
    let (pipeline, usage) =
        (points(dots::put::Shader, dots::paint::Shader)?, BufferUsages::INDIRECT);
    let one = DrawIndirectArgs { vertex_count: 1, instance_count: 1, ..Default::default() };
    let draws = [3, 1, 0].map(|first_vertex| DrawIndirectArgs { first_vertex, ..one });
    let draws = Buffer::builder(ctx()).usage(usage).data(&draws)?;
    let count = Buffer::builder(ctx()).usage(usage).data(&[2])?;
    let pixels = |draw| row(|pass| pipeline.draw(pass, &painted(0.0, 1.0), (), draw));
    assert_eq!(pixels(Draw::indirect(&draws).count(&count))?, [0.0, 1.5, 0.0, 1.5]);
    assert_fails(pixels(point().count(&count)), "a direct draw has no count");
    Ok(())
}

#[test]
fn stages_combine_whatever_the_order_of_their_imports() -> Result {
    assert_ne!(dots::gain::GROUP, reversed::gain::GROUP + 1);
    let data = &ctx().uniform(&shifts::ShiftStd140::new(1.0))?;
    let shift = &shifts::shift::Block::new(ctx(), &shifts::shift::Members { data })?;
    let (pipeline, gain) = (points(dots::slide::Shader, reversed::shade::Shader)?, &gain(2.0)?);
    let bindings = (dots::slide::Bindings { gain, shift }, reversed::Bindings { gain, shift });
    assert_eq!(row(|pass| pipeline.draw(pass, &bindings, (), point()))?, [0.0, 0.0, 21.0, 0.0]);

    // Here a block has the set of the other stage's loose uniform.
    let (pipeline, objects) = (points(dots::place::Shader, reversed::shade::Shader)?, objects()?);
    let bindings = (dots::place::Bindings { object: &objects[1] }, bindings.1);
    assert_eq!(row(|pass| pipeline.draw(pass, &bindings, (), point()))?, [0.0, 21.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_clash_between_stages_names_both_bindings() {
    assert_fails(
        points(lens::place::Shader, ink::shade::Shader),
        "binding `camera` of shader `place` and binding `tint` of shader `shade` are both at (0, 0)",
    );
}

#[test]
fn a_timer_gives_each_pass_with_its_label() -> Result {
    needs!(TIMESTAMP_QUERY);
    let (total, mut batch) = (&ctx().buffer(&[0])?, ctx().batch());
    let (run, bindings) = (count::run::pipeline(ctx())?, count::Bindings { total });
    let (target, timer) = (Texture2d::builder(ctx(), [4, 1], FORMAT).zeroed()?, batch.timer()?);
    // More passes than one set of queries holds.
    for round in 0..10 {
        batch.label(&format!("count {round}")).dispatch_groups(&run, &bindings, [1; 3])?;
        batch.dispatch_groups(&run, &bindings, [1; 3])?;
        batch.label("clear").render_pass(&[target.cleared(Color::BLACK)], None);
    }
    assert_fails(timer.read(), "until its batch is submitted");
    batch.submit()?;
    let times = timer.read()?;
    let expected = (0..10).flat_map(|round| [format!("count {round}"), "clear".into()]);
    assert!(times.iter().map(|time| time.label.clone()).eq(expected), "{times:?}");
    assert!(times.iter().any(|time| !time.duration.is_zero()), "{times:?}");
    assert_eq!(total.read()?, [20]);
    Ok(())
}

#[test]
fn a_compute_pipeline_takes_a_cache() -> Result {
    needs!(PIPELINE_CACHE);
    let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
    // SAFETY: the cache starts without data.
    let cache = unsafe { ctx().device().create_pipeline_cache(&descriptor) };
    let pipeline = ComputePipeline::builder(ctx(), count::run::Shader).cache(&cache).build()?;
    let total = &ctx().buffer(&[4])?;
    pipeline.dispatch_groups(&count::Bindings { total }, [1; 3])?;
    assert_eq!(total.read()?, [5]);
    Ok(())
}
