//! The options that stand for slangc's flags on layouts, bindings and meanings.

use std::mem::offset_of;

use inslang::texture::D2;
use inslang::wgpu::{Color, TextureFormat};
use inslang::{Context, Draw, RenderPipeline, Texture, shader};

use super::{Result, ctx};

shader! {
    #[layout(dx)]
    #[binding_shift(b = 10, t = 20 in 0, u = 30)]
    mod packed {
        struct Settings { float a; float3 b; float d; float2 c; float3 e; float g; float f[2]; }
        struct Item { float a; float3 b; }
        ConstantBuffer<Settings> settings;
        StructuredBuffer<Item> items : register(t2);
        RWStructuredBuffer<float> results;

        [shader("compute")] [numthreads(1, 1, 1)]
        void pick() {
            results[0] = settings.b.z + settings.d + settings.e.y + settings.g + items[1].b.x;
        }
    }

    #[layout(gl)]
    #[language(hlsl, 2025)]
    #[disable_short_circuit]
    mod legacy {
        struct Item { uint a; uint2 b; }
        RWByteAddressBuffer words;
        static uint calls = 0;
        bool note() { calls++; return true; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            for (uint i = 0; i < 9; i++) {}
            for (uint i = 0; i < 3; i++) { if (note() || note()) {} }
            words.Store(0, Item(i, uint2(calls, __HLSL__)));
        }
    }

    #[layout(c)]
    mod padded {
        struct Inner { double wide; float narrow; }
        struct Outer { Inner inner; float last; }
        StructuredBuffer<Outer> outers;
        RWStructuredBuffer<float> results;

        [shader("compute")] [numthreads(1, 1, 1)]
        void pick() { results[0] = outers[0].last; }
    }

    #[invert_y]
    mod flipped {
        [shader("vertex")]
        float4 cover(uint id : SV_VertexID, out float height : HEIGHT) : SV_Position {
            height = (id * 2 & 2) * 2.0 - 1;
            return float4((id & 2) * 2.0 - 1, height, 0, 1);
        }

        [shader("fragment")]
        int paint(float height : HEIGHT) : SV_Target { return sign(height); }
    }
}

fn contexts() -> Result<[Context; 2]> {
    Ok([ctx().clone(), Context::builder().cpu().build()?])
}

#[test]
fn direct3d_packs_constants_and_shifts_move_bindings() -> Result {
    let offsets = [
        offset_of!(packed::Settings, b),
        offset_of!(packed::Settings, d),
        offset_of!(packed::Settings, e),
        offset_of!(packed::Settings, g),
    ];
    assert_eq!(offsets, [4, 16, 32, 44]);
    let numbers = packed::pick::ENTRY_POINT.bindings.iter().map(|binding| binding.binding);
    assert_eq!(Vec::from_iter(numbers), [10, 22, 30]);

    for ctx in &contexts()? {
        let settings = packed::Settings {
            b: [0.0, 0.0, 1.0],
            d: 2.0,
            e: [0.0, 4.0, 0.0],
            g: 8.0,
            ..Default::default()
        };
        let item = packed::Item { a: 0.0, b: [16.0, 0.0, 0.0] };
        let (items, results) = (&ctx.buffer(&[item; 2])?, &ctx.buffer_zeroed(1)?);
        let bindings = packed::Bindings { settings: &ctx.uniform(&settings)?, items, results };
        packed::pick::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(results.read()?, [31.0]);
    }
    Ok(())
}

#[test]
fn options_change_meanings_also_in_a_variant() -> Result {
    let program = legacy::variant().compile()?;
    for ctx in &contexts()? {
        for pipeline in
            [legacy::run::pipeline(ctx)?, legacy::run::Pipeline::from_program(ctx, &program, &())?]
        {
            let words = &ctx.buffer_zeroed::<u32>(4)?;
            pipeline.dispatch_groups(&legacy::Bindings { words }, [1; 3])?;
            assert_eq!(words.read()?, [3, 0, 6, 1]);
        }
    }
    Ok(())
}

#[test]
fn c_pads_the_end_of_a_struct() -> Result {
    needs!(SHADER_F64);
    assert_eq!(offset_of!(padded::Outer, last), 16);
    let outers = &ctx().buffer(&[padded::Outer { last: 5.0, ..Default::default() }])?;
    let results = &ctx().buffer_zeroed(1)?;
    padded::pick::pipeline(ctx())?
        .dispatch_groups(&padded::Bindings { outers, results }, [1; 3])?;
    assert_eq!(results.read()?, [5.0]);
    Ok(())
}

#[test]
fn an_inverted_picture_has_its_top_below() -> Result {
    let format = TextureFormat::R32Sint;
    let builder = RenderPipeline::builder(ctx(), flipped::cover::Shader, flipped::paint::Shader);
    let pipeline = builder.color(format).build()?;
    let target = Texture::<D2, i32>::builder(ctx(), [1, 2], format).zeroed()?;
    let mut batch = ctx().batch();
    let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
    pipeline.draw(&mut pass, &(), (), Draw::vertices(0..3))?;
    drop(pass);
    batch.submit()?;
    assert_eq!(target.read::<i32>()?, [-1, 1]);
    Ok(())
}
