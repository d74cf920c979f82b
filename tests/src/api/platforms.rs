//! Contexts that take on the features and limits of another platform.

use inslang::wgpu::{self, Features};
use inslang::{Context, Error, Platform, RenderPipeline, Sampler, Texture2dArray};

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
    let is_opengl = ctx.device().adapter_info().backend == wgpu::Backend::Gl;
    for (b, difference) in [(&texture.mip(1)?, 7.0), (&texture.view(.., 1..)?, 4.0)] {
        let bindings = demanding::pair::Bindings { cells, a: &texture, b };
        let outcome = demanding::pair::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3]);
        if is_opengl {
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
