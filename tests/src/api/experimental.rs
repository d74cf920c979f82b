//! The runtime's side of ray queries and mesh shaders.

use inslang::texture::D2;
use inslang::wgpu::util::DispatchIndirectArgs;
use inslang::wgpu::{BufferUsages, Color, ExperimentalFeatures, Limits, TextureFormat};
use inslang::{
    AccelerationStructure, Buffer, Context, ContextBuilder, Draw, Error, Geometry, RenderPipeline,
    Texture,
};

use super::{assert_fails, ctx};

inslang::shader! {
    mod rays {
        struct World { RaytracingAccelerationStructure scene; }
        ParameterBlock<World> world;
        RWStructuredBuffer<float> distance;

        [shader("compute")] [numthreads(1, 1, 1)]
        void measure() {
            RayQuery<RAY_FLAG_NONE> query;
            query.TraceRayInline(world.scene, 0, 0xff, { float3(0.25, 0.25, 0), 0, float3(0, 0, 1), 9 });
            query.Proceed();
            distance[0] = query.CommittedRayT();
        }
    }

    mod dots {
        struct Dot { float4 at : SV_Position; uint value; }

        /// Each group gives a point in its own pixel of four.
        [shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("point")]
        void place(uint group : SV_GroupID, uniform uint first, OutputVertices<Dot, 1> dots, OutputIndices<uint, 1> points) {
            SetMeshOutputCounts(1, 1);
            dots[0] = { float4(0.5 * group - 0.75, 0, 0, 1), first + group };
            points[0] = 0;
        }

        [shader("fragment")]
        uint shade(Dot dot) : SV_Target { return dot.value; }
    }
}

fn experimental_builder() -> ContextBuilder {
    // SAFETY: at worst a test crashes.
    Context::builder().experimental(unsafe { ExperimentalFeatures::enabled() })
}

pub fn experimental_context() -> Result<Context, Error> {
    experimental_builder().build()
}

#[test]
fn a_default_context_says_how_to_get_them() {
    let advice = "`ContextBuilder::experimental`";
    assert_fails(rays::measure::pipeline(ctx()), advice);
    assert_fails(AccelerationStructure::new(ctx(), []), advice);
    assert_fails(
        RenderPipeline::builder(ctx(), dots::place::Shader, dots::shade::Shader).build(),
        advice,
    );
}

#[test]
#[ignore = "needs ray queries"]
fn a_block_holds_a_scene() -> Result<(), Error> {
    let ctx = &experimental_context()?;
    let measure = |instances: Vec<_>| {
        let (scene, distance) =
            (&AccelerationStructure::new(ctx, instances)?, &ctx.buffer(&[0f32])?);
        let world = &rays::world::Block::new(ctx, &rays::world::Members { scene })?;
        rays::measure::pipeline(ctx)?
            .dispatch_groups(&rays::Bindings { world, distance }, [1; 3])?;
        distance.read()
    };
    let positions = [[0.0, 0.0, 2.0], [1.0, 0.0, 2.0], [0.0, 1.0, 2.0]];
    let triangle = Geometry::triangles(&positions, &[[0, 1, 2]]).build(ctx)?;
    let unmoved = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    assert_eq!(measure(vec![AccelerationStructure::instance(&triangle, unmoved)])?, [2.0]);
    assert_eq!(measure(Vec::new())?, [9.0]);

    assert_fails(Geometry::triangles(&positions, &[[0, 1, 3]]).build(ctx), "the corner 3");
    assert_fails(Geometry::boxes(&[]).build(ctx), "has no shapes");
    Ok(())
}

#[test]
#[ignore = "needs mesh shaders"]
fn a_mesh_shader_draws_without_a_task_shader() -> Result<(), Error> {
    let (ctx, format) = (&experimental_context()?, TextureFormat::R32Uint);
    let pipeline = RenderPipeline::builder(ctx, dots::place::Shader, dots::shade::Shader)
        .color(format)
        .build()?;
    let pixels = |draw: Draw<'_>| {
        let (target, mut batch) =
            (Texture::<D2, u32>::builder(ctx, [4, 1], format).zeroed()?, ctx.batch());
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        pipeline.draw(&mut pass, &dots::Bindings { first: 5 }, (), draw)?;
        drop(pass);
        batch.submit()?;
        target.read::<u32>()
    };
    assert_eq!(pixels(Draw::groups([3, 1, 1]))?, [5, 6, 7, 0]);
    let draws = Buffer::builder(ctx)
        .usage(BufferUsages::INDIRECT)
        .data(&[DispatchIndirectArgs { x: 2, y: 1, z: 1 }])?;
    assert_eq!(pixels(Draw::groups_indirect(&draws))?, [5, 6, 0, 0]);

    assert_fails(pixels(Draw::vertices(0..3)), "needs `Draw::groups`");
    assert_fails(pixels(Draw::groups([1; 3]).instances(0..2)), "has no instances");
    assert_fails(pixels(Draw::groups([u32::MAX, 1, 1])), "max_mesh_workgroups_per_dimension");
    Ok(())
}

#[test]
#[ignore = "needs mesh shaders"]
fn an_indirect_draw_past_the_limits_is_reported() -> Result<(), Error> {
    // A low limit, so that the driver can run the draws all the same.
    let limits =
        Limits { max_mesh_workgroup_total_count: 5, ..experimental_context()?.device().limits() };
    let (ctx, format) = (&experimental_builder().limits(limits).build()?, TextureFormat::R32Uint);
    let pipeline = RenderPipeline::builder(ctx, dots::place::Shader, dots::shade::Shader);
    let pipeline = pipeline.color(format).build()?;
    let target = Texture::<D2, u32>::builder(ctx, [4, 1], format).zeroed()?;
    let counts = |x, y| [(5, 1), (x, y)].map(|(x, y)| DispatchIndirectArgs { x, y, z: 1 });
    let draws = Buffer::builder(ctx).usage(BufferUsages::INDIRECT).data(&counts(3, 2))?;
    let draw = |mut pass: inslang::wgpu::RenderPass<'_>| {
        pipeline.draw(&mut pass, &dots::Bindings { first: 5 }, (), Draw::groups_indirect(&draws))
    };

    let mut batch = ctx.batch();
    draw(batch.render_pass(&[target.cleared(Color::BLACK)], None).into_raw())?;
    batch.write(&draws, &counts(2, 2))?;
    batch.submit()?;
    assert_fails(target.read::<u32>(), "indirect draw of [3, 2, 1] groups of shader `place`");

    let in_own_pass = || {
        let mut encoder = ctx.device().create_command_encoder(&Default::default());
        draw(encoder.begin_render_pass(&inslang::wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target.cleared(Color::BLACK))],
            ..Default::default()
        }))?;
        ctx.queue().submit([encoder.finish()]);
        target.read::<u32>()
    };
    assert_eq!(in_own_pass()?, [5, 6, 7, 8]);
    draws.write(&counts(1, 6))?;
    assert_fails(in_own_pass(), "`max_mesh_workgroup_total_count` to be 6");
    Ok(())
}
