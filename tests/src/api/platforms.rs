//! Contexts that take on the features and limits of another platform.

use inslang::wgpu::{self, Features, TextureFormat, TextureUsages};
use inslang::{
    Context, DepthTexture2d, Error, Platform, RenderPipeline, Sampler, Texture2d, Texture2dArray,
};

use super::{Result, assert_fails};

inslang::shader! {
    mod demanding {
        RWStructuredBuffer<float> cells;
        groupshared float tile[5000];

        [shader("compute")] [numthreads(1, 1, 1)]
        void scale(uniform float factor) { cells[0] *= factor; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void waves() { cells[0] = WaveActiveSum(cells[0]); }

        [shader("compute")] [numthreads(1, 1, 1)]
        void doubles() { cells[0] = float(double(cells[0]) / cells[1]); }

        [shader("compute")] [numthreads(1, 1, 1)]
        void tiled() { tile[uint(cells[0])] = 1; cells[0] = tile[uint(cells[1])]; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void pair(Texture2DArray<float> a, Texture2DArray<float> b) { cells[0] = 255 * (a.Load(0) - b.Load(0)); }

        [shader("vertex")]
        float4 place() : SV_Position { return 0; }

        [shader("fragment")]
        float4 shade() : SV_Target { return 0; }
    }

    mod images {
        [format("r8")] WTexture2D<float> narrow;
        [format("rg32f")] WTexture2D<float2> pairs;
        [format("r32f")] WTexture2D<float> floats;

        [shader("compute")] [numthreads(1, 1, 1)] void toNarrow() { narrow.Store(uint2(0), 1); }
        [shader("compute")] [numthreads(1, 1, 1)] void toPairs() { pairs.Store(uint2(0), float2(1)); }
        [shader("compute")] [numthreads(1, 1, 1)] void toFloats() { floats.Store(uint2(0), 1); }
    }

    mod crowded {
        ConstantBuffer<float> a, b, c, d, e, f, g, h, i, j, k, l;
        uniform float gain;
        RWStructuredBuffer<float> cells;
        float eleven() { return a + b + c + d + e + f + g + h + i + j + k; }

        [shader("compute")] [numthreads(1, 1, 1)] void plain() { cells[0] = eleven() + l; }
        [shader("compute")] [numthreads(1, 1, 1)] void fitting(uniform float x) { cells[0] = eleven() + x; }
        [shader("compute")] [numthreads(1, 1, 1)] void pushed(uniform float x) { cells[0] = eleven() + l + x; }
        [shader("compute")] [numthreads(1, 1, 1)] void global() { cells[0] = eleven() + l + gain; }
        [shader("compute")] [numthreads(1, 1, 1)] void large(uniform float4 x[20]) { cells[0] = x[19].x; }
        [shader("fragment")] float4 shade(uniform float x) : SV_Target { return eleven() + l + x; }
    }
}

#[test]
fn each_platform_refuses_what_it_lacks() -> Result {
    let expected = [
        (Platform::WebGpu, [false, false]),
        (Platform::Direct3d12Fxc, [false, true]),
        (Platform::Direct3d12Dxc, [true, true]),
        (Platform::Metal, [true, true]),
        (Platform::OpenGlEs, [false, false]),
    ];
    for (platform, [has_waves, has_memory]) in expected {
        let builder = Context::builder().platform(platform);
        let cpu = builder.clone().cpu().build()?;
        assert_eq!(demanding::waves::pipeline(&cpu).is_ok(), has_waves, "{platform:?}");
        assert_eq!(demanding::tiled::pipeline(&cpu).is_ok(), has_memory, "{platform:?}");

        for ctx in [builder.build()?, cpu] {
            assert_eq!(ctx.platform(), Some(platform));
            assert_fails(demanding::doubles::pipeline(&ctx), "lacks: SHADER_F64");
            let cells = &ctx.buffer(&[2.0])?;
            let bindings = demanding::scale::Bindings { cells, factor: 3.0 };
            demanding::scale::pipeline(&ctx)?.dispatch_groups(&bindings, [1; 3])?;
            pollster::block_on(ctx.wait_async())?;
            assert_eq!(cells.read()?, [6.0]);
        }
    }
    Ok(())
}

#[test]
fn views_are_sampled_rightly_or_refused_on_opengl() -> Result {
    let (ctx, format) = (super::ctx(), wgpu::TextureFormat::R8Unorm);
    let (texture, cells) =
        (Texture2dArray::builder(ctx, [2, 1, 2], format).mips(2).zeroed()?, &ctx.buffer(&[0.0])?);
    texture.write(&[9u8, 9, 5, 5])?;
    texture.mip(1)?.write(&[2u8, 2])?;
    for (b, difference) in [(&texture.mip(1)?, 7.0), (&texture.view(.., 1..)?, 4.0)] {
        let bindings = demanding::pair::Bindings { cells, a: &texture, b };
        let outcome = demanding::pair::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3]);
        if super::is_opengl() {
            assert_fails(outcome, "OpenGL cannot sample");
        } else {
            assert_eq!(outcome.and_then(|()| cells.read())?[0].round(), difference);
        }
    }
    Ok(())
}

#[test]
fn under_fxc_the_error_names_the_way_to_dxc() -> Result {
    let ctx = Context::builder().platform(Platform::Direct3d12Fxc).build()?;
    assert_fails(demanding::waves::pipeline(&ctx), "under FXC (inslang's feature `static-dxc`");
    assert_fails(demanding::doubles::pipeline(&ctx), "shader `doubles` needs wgpu features");
    Ok(())
}

#[test]
fn what_browsers_lack_is_an_error() -> Result {
    let builder = Context::builder().platform(Platform::WebGpu);
    assert_fails(builder.clone().features(Features::IMMEDIATES).build(), "lacks: IMMEDIATES");

    let ctx = builder.build()?;
    let sampler = Sampler::linear(&ctx, wgpu::AddressMode::ClampToBorder);
    assert!(matches!(sampler, Err(Error::MissingFeatures { .. })));
    let lines =
        wgpu::PrimitiveState { polygon_mode: wgpu::PolygonMode::Line, ..Default::default() };
    let builder = RenderPipeline::builder(&ctx, demanding::place::Shader, demanding::shade::Shader);
    let pipeline = builder.color(wgpu::TextureFormat::Rgba8Unorm).primitive(lines).build();
    assert_fails(pipeline, "lacks: POLYGON_MODE_LINE");
    Ok(())
}

#[test]
fn what_opengl_lacks_is_an_error() -> Result {
    let builder = Context::builder().platform(Platform::OpenGlEs);
    let gpu = &builder.clone().build()?;
    for ctx in [gpu, &builder.cpu().build()?] {
        let lacks = "which OpenGL lacks for storage textures";
        assert_fails(
            images::to_narrow::pipeline(ctx),
            &format!("`narrow` has the format R8Unorm, {lacks}"),
        );
        assert_fails(images::to_pairs::pipeline(ctx), lacks);
        images::to_floats::pipeline(ctx)?;
        let texture = |format| Texture2d::builder(ctx, [2, 2], format);
        let pairs = texture(TextureFormat::Rg32Float);
        assert_fails(pairs.usage(TextureUsages::STORAGE_BINDING).zeroed(), lacks);

        let floats = || texture(TextureFormat::R32Float);
        assert_eq!(floats().data(&[1f32; 4])?.read::<f32>()?, [1.0; 4]);
        assert_fails(floats().mipmapped().data(&[0f32; 4]), "give the mips with `data_with_mips`");
        floats().mipmapped().data_with_mips(Default::default(), &[0f32; 5])?;
        assert_fails(floats().usage(TextureUsages::RENDER_ATTACHMENT).zeroed(), "cannot draw to");

        let depths = DepthTexture2d::builder(ctx, [1, 1], TextureFormat::Depth16Unorm).zeroed()?;
        assert_fails(depths.read::<u16>(), "OpenGL cannot copy");
        assert_fails(depths.write(&[0u16]), "OpenGL cannot copy");
    }
    let builder = RenderPipeline::builder(gpu, demanding::place::Shader, demanding::shade::Shader);
    assert_fails(builder.color(TextureFormat::Rgba32Float).build(), "OpenGL cannot draw to");
    Ok(())
}

#[test]
fn plain_values_count_as_uniform_buffers() -> Result {
    let expected = "whose plain values take 1 of its uniform buffers, needs \
                    `max_uniform_buffers_per_shader_stage` to be 13, but the device's is 12";
    let builder = Context::builder().platform(Platform::WebGpu);
    let gpu = &builder.clone().build()?;
    for ctx in [gpu, &builder.cpu().build()?] {
        crowded::plain::pipeline(ctx)?;
        crowded::fitting::pipeline(ctx)?;
        assert!(matches!(crowded::pushed::pipeline(ctx), Err(Error::LimitExceeded { .. })));
        assert_fails(crowded::pushed::pipeline(ctx), expected);
        assert_fails(crowded::global::pipeline(ctx), expected);
    }
    let builder = RenderPipeline::builder(gpu, demanding::place::Shader, crowded::shade::Shader);
    assert_fails(builder.color(TextureFormat::Rgba8Unorm).build(), expected);
    Ok(())
}

#[test]
fn a_table_tells_whether_there_are_plain_values() {
    const {
        assert!(!crowded::plain::ENTRY_POINT.takes_plain_values());
        assert!(crowded::pushed::ENTRY_POINT.takes_plain_values());
        assert!(crowded::global::ENTRY_POINT.takes_plain_values());
        assert!(crowded::large::ENTRY_POINT.takes_plain_values());
    }
}
