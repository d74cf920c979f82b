//! Render pipelines, vertex buffers and draws.

use inslang::table::{BindingKind, SampleType, Stages};
use inslang::wgpu::util::{DrawIndexedIndirectArgs, DrawIndirectArgs};
use inslang::wgpu::{self, TextureFormat as Format, VertexFormat};
use inslang::{Buffer, DepthTexture2d, Draw, NoFragment, RenderPipeline, Texture2d};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    /// Draws points on a row of four pixels.
    #[vertex_buffer(Dot { tint: Unorm8x4, .. })]
    #[instance_buffer(Shift { by })]
    mod dots {
        struct Dot { float column : COLUMN; uint id : SV_VertexID; float4 tint : COLOR; }
        struct Varyings { float4 at : SV_Position; float4 tint : COLOR; }
        [SpecializationConstant] const float alpha = 1;
        ConstantBuffer<float> depth;
        Texture2D<float> shades;

        float height() { return depth; }

        [shader("vertex")]
        Varyings place(Dot dot, float by : SHIFT) {
            return { float4((dot.column + by + 0.5) / 2 - 1, 0, height(), 1), dot.tint };
        }

        [shader("fragment")]
        float4 paint(Varyings input) : SV_Target { return float4(input.tint.rgb, alpha); }

        [shader("fragment")]
        float4 shade(Varyings input) : SV_Target { return shades.Load(int3(0)) + depth; }
    }

    #[entry_points(VSMain: vertex, PSMain: pixel)]
    mod eyes {
        struct Out { float4 at : SV_POSITION; float both[2] : TEXCOORD; }

        Out VSMain(uint corner : SV_VertexID, uint view : SV_ViewID) {
            return { float4(float2(corner & 1, corner >> 1) * 4 - 1, 0, 1), { 10, view } };
        }

        float PSMain(float base : texcoord0, float view : TEXCOORD1) : SV_Target { return base + view; }
    }
}

type Painter<F> = RenderPipeline<dots::place::Shader, F>;

fn points<F: inslang::FragmentShader<dots::place::Shader>>(
    fragment: F,
) -> inslang::RenderPipelineBuilder<'static, dots::place::Shader, F> {
    Painter::builder(ctx(), dots::place::Shader, fragment)
        .topology(wgpu::PrimitiveTopology::PointList)
}

fn geometry() -> Result<(Buffer<dots::Dot>, Buffer<dots::Shift>)> {
    let dots = [dots::Dot::new(0.0, [10, 0, 0, 0]), dots::Dot::new(1.0, [20, 0, 0, 0])];
    Ok((ctx().buffer(&dots)?, ctx().buffer(&[0.0, 2.0].map(dots::Shift::new))?))
}

fn paint(pipeline: &Painter<dots::paint::Shader>, draw: Draw) -> Result<Vec<[u8; 4]>> {
    let target = Texture2d::builder(ctx(), [4, 1], Format::Rgba8Unorm).zeroed()?;
    let ((dots, shifts), depth, mut batch) = (geometry()?, ctx().uniform(&0.5)?, ctx().batch());
    let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::TRANSPARENT)], None);
    pipeline.draw(
        &mut pass,
        &(dots::place::Bindings { depth: &depth }, ()),
        (&dots, &shifts),
        draw,
    )?;
    drop(pass);
    batch.submit()?;
    target.read()
}

#[test]
fn every_kind_of_draw() -> Result {
    let pipeline = points(dots::paint::Shader).color(Format::Rgba8Unorm).build()?;
    let reds = |draw| {
        paint(&pipeline, draw).map(|row| row.iter().map(|pixel| pixel[0]).collect::<Vec<_>>())
    };
    let indices = ctx().buffer(&[1u16, 0, 1])?;
    let first = indices.slice(1..2)?;
    assert_eq!(reds(Draw::vertices(0..2))?, [10, 20, 0, 0]);
    assert_eq!(reds(Draw::vertices(1..2).instances(0..2))?, [0, 20, 0, 20]);
    assert_eq!(reds(Draw::indexed(&first).instances(1..2))?, [0, 0, 10, 0]);
    assert_eq!(reds(Draw::indexed(&first).base_vertex(1))?, [0, 20, 0, 0]);

    let indirect = wgpu::BufferUsages::INDIRECT;
    let one = DrawIndirectArgs { vertex_count: 1, instance_count: 1, ..Default::default() };
    let two = DrawIndirectArgs { first_vertex: 1, instance_count: 2, ..one };
    let draws = Buffer::builder(ctx()).usage(indirect).data(&[one, two])?;
    assert_eq!(reds(Draw::indirect(&draws))?, [10, 20, 0, 20]);
    let none = draws.slice(1..1)?;
    assert_eq!(reds(Draw::indirect(&none))?, [0; 4]);
    let one = DrawIndexedIndirectArgs { index_count: 1, instance_count: 1, ..Default::default() };
    let draws = Buffer::builder(ctx()).usage(indirect).data(&[one])?;
    assert_eq!(reds(Draw::indexed_indirect(&indices, &draws))?, [0, 20, 0, 0]);

    assert_fails(reds(Draw::vertices(0..3)), "vertex buffer `Dot` needs at least 24 bytes");
    assert_fails(reds(Draw::vertices(0..1).instances(0..3)), "vertex buffer `Shift`");
    Ok(())
}

#[test]
fn constants_blending_and_a_wrong_target() -> Result {
    let builder = points(dots::paint::Shader).constants(dots::Constants { alpha: 0.2 });
    let faint =
        builder.color(Format::Rgba8Unorm).blend(wgpu::BlendState::ALPHA_BLENDING).build()?;
    assert_eq!(paint(&faint, Draw::vertices(1..2))?[1], [4, 0, 0, 51]);
    let other = points(dots::paint::Shader).color(Format::Rgba16Float).build()?;
    assert_fails(paint(&other, Draw::vertices(0..1)), "Rgba16Float");
    Ok(())
}

#[test]
fn a_depth_pass_feeds_a_colour_pass() -> Result {
    let map = DepthTexture2d::builder(ctx(), [4, 1], Format::Depth32Float).zeroed()?;
    let target = Texture2d::builder(ctx(), [4, 1], Format::R32Float).zeroed()?;
    let depth_only = points(NoFragment).depth(Format::Depth32Float).build()?;
    let shade = points(dots::shade::Shader).color(Format::R32Float).build()?;
    let ((dots, shifts), depth, shades) = (geometry()?, ctx().uniform(&0.25)?, map.view(.., ..)?);
    let (all, buffers) = (dots::Bindings { depth: &depth, shades: &shades }, (&dots, &shifts));

    let mut batch = ctx().batch();
    depth_only.draw(
        &mut batch.render_pass(&[], Some(map.cleared(1.0))),
        &all,
        buffers,
        Draw::vertices(0..1),
    )?;
    let mut pass = batch.render_pass(&[target.preserved()], None);
    shade.draw(&mut pass, &all, buffers, Draw::vertices(1..2))?;
    let split = (all, dots::Bindings { depth: &ctx().uniform(&0.0)?, ..all });
    assert_fails(
        shade.draw(&mut pass, &split, buffers, Draw::vertices(0..1)),
        "`depth` is given differently",
    );
    drop(pass);
    batch.submit()?;
    assert_eq!(map.read::<f32>()?, [0.25, 1.0, 1.0, 1.0]);
    assert_eq!(target.read::<f32>()?, [0.0, 0.5, 0.0, 0.0]);
    Ok(())
}

#[test]
fn the_tables_give_layouts_and_visibility() {
    let [dot, shift] = dots::place::VERTEX_BUFFERS else { panic!("expected two buffers") };
    let attributes = dot
        .attributes
        .iter()
        .map(|attribute| (attribute.shader_location, attribute.format, attribute.offset));
    let expected = [(0, VertexFormat::Float32, 0), (1, VertexFormat::Unorm8x4, 4)];
    assert_eq!((attributes.collect::<Vec<_>>(), dot.array_stride), (expected.to_vec(), 8));
    assert_eq!(shift.step_mode, wgpu::VertexStepMode::Instance);

    let [depth, shades] = dots::BINDINGS else { panic!("expected two bindings") };
    assert_eq!(depth.visibility, Stages::VERTEX.union(Stages::FRAGMENT));
    assert_eq!(shades.visibility, Stages::FRAGMENT);
    let unfilterable = SampleType::Float { filterable: false };
    assert!(
        matches!(shades.kind, BindingKind::Texture { sample_type, .. } if sample_type == unfilterable)
    );
}

#[test]
fn one_draw_fills_two_views() -> Result {
    needs!(MULTIVIEW);
    let (both, mut batch) = (std::num::NonZeroU32::new(0b11).unwrap(), ctx().batch());
    let layers = inslang::Texture2dArray::builder(ctx(), [1, 1, 2], Format::R32Float).zeroed()?;
    let builder = RenderPipeline::builder(ctx(), eyes::vs_main::Shader, eyes::ps_main::Shader);
    let pipeline = builder.color(Format::R32Float).multiview(both).build()?;
    let mut pass = batch.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(layers.preserved())],
        multiview_mask: Some(both),
        ..Default::default()
    });
    pipeline.draw(&mut pass, &(), (), Draw::vertices(0..3))?;
    drop(pass);
    batch.submit()?;
    assert_eq!(layers.read::<f32>()?, [10.0, 11.0]);
    Ok(())
}

#[test]
fn a_compressed_texture_takes_all_its_mips_in_either_order() -> Result {
    use inslang::wgpu::util::TextureDataOrder::{LayerMajor, MipMajor};
    needs!(TEXTURE_COMPRESSION_BC);
    let format = inslang::wgpu::TextureFormat::Bc1RgbaUnorm;
    let builder = || inslang::Texture2dArray::builder(ctx(), [8, 8, 2], format).mipmapped();
    // Each layer has four blocks, and then one for each of three mips.
    let blocks = Vec::from_iter(0..14u64);
    for (order, expected) in [(LayerMajor, [12, 7]), (MipMajor, [11, 4])] {
        let texture = builder().data_with_mips(order, &blocks)?;
        let first = |mip| Ok(texture.mip(mip)?.layer(1)?.read::<u64>()?[0]);
        assert_eq!([2, 0].map(first).into_iter().collect::<Result<Vec<_>>>()?, expected);
    }
    assert_fails(builder().data_with_mips(MipMajor, &blocks[1..]), "takes 112 bytes");
    Ok(())
}
