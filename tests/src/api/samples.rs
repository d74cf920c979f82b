//! Ordinary shader files, drawn with inputs that are simple enough to calculate the pixels.

use std::f32::consts::PI;

use glam::{Mat2, Mat4};
use inslang::texture::{Cube, D2, D2Array, Depth};
use inslang::wgpu::util::DrawIndirectArgs;
use inslang::wgpu::{self, AddressMode, Color, CompareFunction, TextureFormat as Format};
use inslang::{
    Buffer, ColumnMajor, ComparisonSampler, DepthTexture2d, Draw, NoFragment, RenderPipeline,
    Sampler, Texture, Texture2d, Texture2dArray, TextureCube,
};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    #[file = "cases/samples/pbr.slang"]
    mod pbr;
    #[file = "cases/samples/shadow_maps.slang"]
    mod shadows;
    #[file = "cases/samples/deferred.slang"]
    #[instance_buffer(Placement { world })]
    mod deferred;
    #[file = "cases/samples/skinning.slang"]
    #[vertex_buffer(Rest { joints: Uint8x4, weights: Unorm8x4, .. })]
    #[entry_points(place)]
    mod skinning;
    #[file = "cases/samples/bloom.slang"]
    #[include_dir = "cases/support"]
    mod bloom;
    #[file = "cases/samples/particles.slang"]
    mod particles;
    #[file = "cases/samples/text.slang"]
    mod text;
}

const HDR: Format = Format::Rgba32Float;
const DEPTH: Format = Format::Depth32Float;
const UP: [f32; 3] = [0.0, 0.0, 1.0];
/// Covers the target, at half the depth.
const COVER: [[f32; 3]; 3] = [[-1.0, -1.0, 0.5], [3.0, -1.0, 0.5], [-1.0, 3.0, 0.5]];

fn plain(texel: [u8; 4]) -> Result<Texture2d> {
    Texture2d::builder(ctx(), [1, 1], Format::Rgba8Unorm).data(&texel)
}

fn smooth() -> Result<Sampler> {
    Sampler::linear(ctx(), AddressMode::ClampToEdge)
}

/// Draws to a row of pixels that start as zero.
fn row(width: u32, draw: impl FnOnce(&mut wgpu::RenderPass) -> Result) -> Result<Vec<f32>> {
    let (target, mut batch) = (Texture2d::builder(ctx(), [width, 1], HDR).zeroed()?, ctx().batch());
    draw(&mut batch.render_pass(&[target.preserved()], None))?;
    batch.submit()?;
    target.read()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[[f32; 4]]) {
    let expected = expected.as_flattened();
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn physically_based_shading() -> Result {
    use pbr::{Bulb, Camera, Material, Scene, Sun, Vertex, material, place, scene, shade};

    let (white, smooth) = (&plain([255; 4])?, &smooth()?);
    let sky = &TextureCube::builder(ctx(), 1, Format::Rgba8Unorm).data(&[[0u8, 0, 255, 0]; 6])?;
    let camera = Camera::new(Mat4::IDENTITY, Mat4::IDENTITY, [0.0, 0.0, 5.0], 0.5);
    let members = scene::Members {
        data: &ctx().uniform(&Scene::new(camera, Sun::new([0.0, 0.0, -1.0], [3.0, 0.0, 0.0])))?,
        environment_irradiance: sky,
        environment_irradiance_sampler: smooth,
        environment_reflections: sky,
        environment_reflections_sampler: smooth,
        environment_integrals: white,
        environment_integrals_sampler: smooth,
        bulbs: &ctx().buffer(&[Bulb::new([0.0, 0.0, 2.5], 4.0, [0.0, 8.0, 0.0])])?,
    };
    let scene = &scene::Block::new(ctx(), &members)?;
    let data = &ctx().uniform(&Material::new([0.5, 0.5, 0.5, 1.0], 0.0, 1.0, 0.5, false))?;
    let members = material::Members {
        data,
        albedo: white,
        normals: white,
        metallic_roughness: white,
        smooth,
    };
    let material = &material::Block::new(ctx(), &members)?;

    let vertices =
        ctx().buffer(&COVER.map(|at| Vertex::new(at, UP, [1.0, 0.0, 0.0, 1.0], [0.0; 2])))?;
    let pipeline =
        RenderPipeline::builder(ctx(), place::Shader, shade::Shader).color(HDR).build()?;
    let bindings = pbr::Bindings { scene, material, model: Mat4::IDENTITY.into() };
    let found = row(1, |pass| pipeline.draw(pass, &bindings, &vertices, Draw::vertices(0..3)))?;

    let head_on = 0.96 * 0.5 / PI + 0.04 / (4.0 * PI);
    let light = [3.0 * head_on, 8.0 * (15.0 / 16.0) / 4.0 * head_on, 0.5 + 1.04];
    let [r, g, b] = light.map(|channel| 1.0 - (-0.5 * channel).exp());
    assert_close(&found, &[[r, g, b, 1.0]]);
    Ok(())
}

#[test]
fn shadows_in_layers_faces_and_arrays() -> Result {
    use shadows::{DepthVSInput, MainVSInput, PerFrame, PerObject, depth_vs, main_ps, main_vs};

    let cascades = Texture::<D2Array, Depth>::builder(ctx(), [8, 8, 4], DEPTH).zeroed()?;
    let lamp = Texture::<Cube, Depth>::builder(ctx(), 8, DEPTH).zeroed()?;
    let spot = || DepthTexture2d::builder(ctx(), [8, 8], DEPTH).zeroed();
    let frame = PerFrame {
        g_view_projection: Mat4::IDENTITY.into(),
        g_light_matrices: [Mat4::IDENTITY.into(); 4],
        g_splits: [0.5, 2.0, 3.0, 4.0],
        g_lamp_position: [0.0, 0.0, -5.0],
        g_lamp_range: 100.0,
    };
    let bindings = shadows::Bindings {
        per_frame: &ctx().uniform(&frame)?,
        per_object: &ctx().uniform(&PerObject::new(Mat4::IDENTITY))?,
        g_cascades: &cascades,
        g_lamp: &lamp,
        g_spots: [&spot()?, &spot()?],
        g_compare: &ComparisonSampler::linear(ctx(), CompareFunction::Less)?,
    };

    let left_half = [[0.0, -3.0, 0.25], [0.0, 3.0, 0.25], [-3.0, 0.0, 0.25]];
    let blocker = ctx().buffer(&left_half.map(DepthVSInput::new))?;
    let casting =
        RenderPipeline::builder(ctx(), depth_vs::Shader, NoFragment).depth(DEPTH).build()?;
    let (mut batch, second) = (ctx().batch(), cascades.layer(1)?);
    let draw = Draw::vertices(0..3).instances(1..2);
    casting.draw(
        &mut batch.render_pass(&[], Some(second.cleared(1.0))),
        &bindings,
        &blocker,
        draw,
    )?;
    for lit in [&lamp.layer(4)?, bindings.g_spots[1]] {
        batch.render_pass(&[], Some(lit.cleared(1.0)));
    }
    batch.submit()?;

    let floor = ctx().buffer(&COVER.map(MainVSInput::new))?;
    let shading =
        RenderPipeline::builder(ctx(), main_vs::Shader, main_ps::Shader).color(HDR).build()?;
    let found = row(2, |pass| shading.draw(pass, &bindings, &floor, Draw::vertices(0..3)))?;
    assert_close(&found, &[[2.0, 2.0, 2.0, 1.0], [3.0, 3.0, 3.0, 1.0]]);
    Ok(())
}

#[test]
fn a_g_buffer_is_lit_in_compute() -> Result {
    use deferred::{Frame, GeometryVSInput, Light, Placement, geometry_ps, geometry_vs, light_cs};

    let image = |format| Texture2d::builder(ctx(), [16, 16], format);
    let (albedo, normals) =
        (image(Format::Rgba8Unorm).zeroed()?, image(Format::Rg16Float).zeroed()?);
    let objects = Texture::<D2, u32>::builder(ctx(), [16, 16], Format::R32Uint).zeroed()?;
    let depth = DepthTexture2d::builder(ctx(), [16, 16], DEPTH).zeroed()?;
    let lit = image(Format::Rgba16Float).usage(wgpu::TextureUsages::STORAGE_BINDING).zeroed()?;
    let frame = &ctx().uniform(&Frame::new(Mat4::IDENTITY, Mat4::IDENTITY, 1))?;

    let builder = RenderPipeline::builder(ctx(), geometry_vs::Shader, geometry_ps::Shader);
    let formats = [albedo.format(), normals.format(), objects.format()];
    let pipeline = formats
        .into_iter()
        .fold(builder, |builder, format| builder.color(format))
        .depth(DEPTH)
        .build()?;
    let vertices = ctx().buffer(&COVER.map(|at| GeometryVSInput::new(at, UP, [0.0; 2])))?;
    let nearer = Mat4::from_translation([0.0, 0.0, -0.25].into());
    let placements = ctx().buffer(
        &[Mat4::IDENTITY, nearer].map(|matrix| Placement::new(matrix.to_cols_array_2d())),
    )?;
    let (diffuse_map, diffuse_sampler) = (&plain([255, 0, 51, 255])?, &smooth()?);
    let bindings =
        (geometry_vs::Bindings { frame }, geometry_ps::Bindings { diffuse_map, diffuse_sampler });

    let mut batch = ctx().batch();
    let targets = [albedo.preserved(), normals.preserved(), objects.cleared(Color::BLACK)];
    let mut pass = batch.render_pass(&targets, Some(depth.cleared(1.0)));
    let draw = Draw::vertices(0..3).instances(0..2);
    pipeline.draw(&mut pass, &bindings, (&vertices, &placements), draw)?;
    drop(pass);
    let bindings = light_cs::Bindings {
        frame,
        lights: &ctx().buffer(&[Light::new([0.0625, 0.0625, 2.25], 3.0, [8.0; 3])])?,
        albedo_buffer: &albedo,
        normal_buffer: &normals,
        depth_buffer: &depth.view(.., ..)?,
        lit: &lit,
    };
    batch.dispatch_groups(&light_cs::pipeline(ctx())?, &bindings, [1; 3])?;
    batch.submit()?;

    assert_eq!(objects.read::<u32>()?, [1; 256]);
    let middle = lit.read::<[half::f16; 4]>()?[8 * 16 + 8];
    assert_close(&middle.map(f32::from), &[[2.0, 0.0, 0.4, 1.0]]);
    Ok(())
}

#[test]
fn skinning_from_packed_attributes() -> Result {
    use skinning::{RestVertex, Skeleton, place};

    let moved = |x, z| {
        ColumnMajor::from_rows([[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, z]])
    };
    let mut skeleton =
        Skeleton { morph_weights: [0.0, 0.5, 0.0, 0.0].into(), ..Default::default() };
    (skeleton.joints[7], skeleton.joints[63]) = (moved(2.5, 0.0), moved(0.0, 0.5));
    let bindings = place::Bindings {
        skeleton: &ctx().uniform(&skeleton)?,
        morphs: &ctx().buffer(&[[[0.0, 0.0, 0.5]; 4]])?,
        view_projection: Mat4::IDENTITY.into(),
    };
    let rest = ctx().buffer(&[RestVertex::new([0.0; 3], [7, 63, 0, 0], [51, 204, 0, 0])])?;
    let builder = RenderPipeline::builder(ctx(), place::Shader, NoFragment).depth(DEPTH);
    let pipeline = builder.topology(wgpu::PrimitiveTopology::PointList).build()?;
    let (depth, mut batch) =
        (DepthTexture2d::builder(ctx(), [2, 2], DEPTH).zeroed()?, ctx().batch());
    let mut pass = batch.render_pass(&[], Some(depth.cleared(1.0)));
    pass.set_viewport(0.0, 0.0, 2.0, 1.0, 0.0, 1.0);
    pipeline.draw(&mut pass, &bindings, &rest, Draw::vertices(0..1))?;
    drop(pass);
    batch.submit()?;
    assert_close(&depth.read()?, &[[1.0, 0.25 + 0.8 * 0.5, 1.0, 1.0]]);
    Ok(())
}

#[test]
fn a_threshold_is_a_specialization_constant() -> Result {
    needs!(SHADER_F16);
    use bloom::{Constants, cover, shrink};

    let (grey, source_sampler) = (plain([51; 4])?, &smooth()?);
    let shrunk = |constants, source| {
        let builder = RenderPipeline::builder(ctx(), cover::Shader, shrink::Shader);
        let pipeline = builder.constants(constants).color(HDR).build()?;
        let (threshold, strength, curve) = (0.2 / 1.5, 0.0, bloom::Curve::FILMIC);
        let bindings = shrink::Bindings { threshold, strength, curve, source, source_sampler };
        row(1, |pass| pipeline.draw(pass, &((), bindings), (), Draw::vertices(0..3)))
    };
    assert_close(&shrunk(Constants::default(), &grey)?, &[[0.1, 0.1, 0.1, 1.0]]);
    let open = Constants { has_threshold: false, ..Default::default() };
    assert_close(&shrunk(open, &grey)?, &[[0.2, 0.2, 0.2, 1.0]]);

    let depths = DepthTexture2d::builder(ctx(), [1, 1], DEPTH).zeroed()?.view(.., ..)?;
    assert_fails(shrunk(open, &depths), "`[wgpu::sample_type(\"depth\")]`");
    Ok(())
}

#[test]
fn surviving_particles_are_drawn_indirectly() -> Result {
    needs!(max_storage_buffers_per_shader_stage >= 5);
    use particles::{Particle, View, expand, shade, simulate};

    let spark = |x, life| Particle::new([x, 0.0, 0.5], life, [0.0; 3], 0xff00_33ff);
    let (survivors, mut batch) = (&ctx().buffer_zeroed(2)?, ctx().batch());
    let draws = Buffer::builder(ctx()).usage(wgpu::BufferUsages::INDIRECT);
    let draws = draws.data(&[DrawIndirectArgs { vertex_count: 6, ..Default::default() }])?;
    let bindings = simulate::Bindings {
        particles: &ctx().buffer(&[spark(-0.5, 0.25), spark(0.5, 2.0)])?,
        dead: &ctx().buffer_zeroed(2)?,
        dead_counter: &ctx().buffer_zeroed(1)?,
        survivors,
        draw: &draws.cast()?,
        gravity: [0.0; 3],
        seconds: 0.5,
    };
    batch.dispatch_groups(&simulate::pipeline(ctx())?, &bindings, [1; 3])?;
    let scene_depth = &DepthTexture2d::builder(ctx(), [2, 1], DEPTH).zeroed()?;
    batch.render_pass(&[], Some(scene_depth.cleared(0.505)));
    batch.submit()?;

    let frames = Texture2dArray::builder(ctx(), [1, 1, 8], Format::Rgba8Unorm).zeroed()?;
    frames.layer(4)?.write(&[255u8; 4])?;
    let view = &ctx().uniform(&View::new(Mat4::IDENTITY, Mat4::IDENTITY, 0.5))?;
    let bindings = (
        expand::Bindings { view, drawn: survivors },
        shade::Bindings { frames: &frames, scene_depth, smooth: &smooth()? },
    );
    let pipeline =
        RenderPipeline::builder(ctx(), expand::Shader, shade::Shader).color(HDR).build()?;
    let found = row(2, |pass| pipeline.draw(pass, &bindings, (), Draw::indirect(&draws)))?;
    assert_close(&found, &[[0.0; 4], [0.5, 0.1, 0.0, 0.5]]);
    Ok(())
}

#[test]
fn glyphs_and_their_outlines() -> Result {
    use text::{Font, Glyph, Target, font, place, shade};

    let atlas =
        &Texture2d::builder(ctx(), [2, 1], Format::Rgba8Unorm).data(&[[255u8; 4], [102; 4]])?;
    let members =
        font::Members { data: &ctx().uniform(&Font::new(10.0))?, atlas, smooth: &smooth()? };
    let glyph = |x: u16| {
        Glyph::new([f32::from(x), 0.0], [1.0, 2.0], [x, 0, x + 1, 0], [255, 51, 0, 255], 2)
    };
    let bindings = text::Bindings {
        font: &font::Block::new(ctx(), &members)?,
        glyphs: &ctx().buffer(&[glyph(0), glyph(1)])?,
        target: Target::new(Mat2::IDENTITY, [-1.0; 2], [[0.0; 4], [0.0, 0.0, 1.0, 1.0]]),
    };
    let builder = RenderPipeline::builder(ctx(), place::Shader, shade::Shader).color(HDR);
    let pipeline = builder.topology(wgpu::PrimitiveTopology::TriangleStrip).build()?;
    let found =
        row(2, |pass| pipeline.draw(pass, &bindings, (), Draw::vertices(0..4).instances(0..2)))?;
    assert_close(&found, &[[1.0, 0.2, 0.0, 1.0], [0.0, 0.0, 0.5, 0.5]]);
    Ok(())
}
