//! The lengths of buffers whose elements do not fill whole words.

use inslang::half::f16;
use inslang::texture::D2;
use inslang::wgpu::{BufferUsages, Color, TextureFormat};
use inslang::{Block, Buffer, Context, Draw, RenderPipeline, TailBuffer, Texture, shader};

use super::{Result, assert_fails, ctx};

shader! {
    #[define(COUNTS = 0)]
    mod narrow {
        struct Rgb { uint8_t r; uint8_t g; uint8_t b; }
        struct Six { half a; half b; half c; }
        struct Text { uint16_t tag; uint8_t letters[]; }
        struct Inputs { StructuredBuffer<int16_t> shorts; }

        [[vk::constant_id(65532)]] const uint added = 0;
        StructuredBuffer<half> halves;
        RWStructuredBuffer<uint8_t> bytes;
        StructuredBuffer<Rgb> colours;
        StructuredBuffer<Six> sixes;
        GLSLShaderStorageBuffer<Text> text;
        ParameterBlock<Inputs> inputs;
        RWStructuredBuffer<float> results;

        [shader("compute")] [numthreads(1, 1, 1)]
        void mean() {
            float sum = 0;
            for (int i = 0; i < halves.getCount(); i++) sum += float(halves[i]);
            results[0] = sum / halves.getCount();
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void count() {
            uint len, stride;
            bytes.GetDimensions(len, stride);
            results[0] = len + added;
            results[1] = colours.getCount();
            results[2] = sixes.getCount();
            results[3] = text.letters.getCount();
            results[4] = inputs.shorts.getCount();
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void tally(uint3 group : SV_GroupID) {
            if (group.x == 0 || group.x == 65535) results[group.x % 2] += halves.getCount();
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void first() { results[0] = COUNTS != 0 ? halves.getCount() : float(halves[0]) + sixes.getCount(); }

        [shader("vertex")]
        float4 cover(uint id : SV_VertexID, out int count : COUNT) : SV_Position {
            count = halves.getCount();
            return float4((id & 2) * 2.0 - 1, (id * 2 & 2) * 2.0 - 1, 0, 1);
        }

        [shader("fragment")]
        int paint(int count : COUNT) : SV_Target { return 10 * count + colours.getCount(); }
    }

    #[target(wgsl)]
    mod as_wgsl {
        StructuredBuffer<half> halves;
        StructuredBuffer<uint8_t> bytes;
        RWStructuredBuffer<int> results;

        [shader("compute")] [numthreads(1, 1, 1)]
        void count() { results[0] = 10 * halves.getCount() + bytes.getCount(); }
    }
}

fn contexts() -> Result<[Context; 2]> {
    Ok([ctx().clone(), Context::cpu()?])
}

#[test]
fn the_mean_of_three_halves_is_right_also_in_a_slice() -> Result {
    needs!(SHADER_F16);
    for ctx in contexts()? {
        let mut values = vec![f16::ONE; 128];
        values.extend([2.0, 4.0, 6.0].map(f16::from_f32));
        for halves in [&ctx.buffer(&values[128..])?, &ctx.buffer(&values)?.slice(128..)?] {
            let results = &ctx.buffer_zeroed(1)?;
            let bindings = narrow::mean::Bindings { halves, results };
            narrow::mean::pipeline(&ctx)?.dispatch_groups(&bindings, [1; 3])?;
            assert_eq!(results.read()?, [4.0]);
        }
    }
    Ok(())
}

#[test]
fn every_stride_and_kind_of_binding_is_exact() -> Result {
    needs!(SHADER_F16);
    for (ctx, len) in contexts()?.iter().flat_map(|ctx| (1..=5).map(move |len| (ctx, len))) {
        let shorts = &ctx.buffer_zeroed(len)?;
        let bindings = narrow::count::Bindings {
            bytes: &ctx.buffer_zeroed(len)?,
            colours: &ctx.buffer_zeroed(len)?,
            sixes: &ctx.buffer_zeroed(len)?,
            text: &TailBuffer::builder(ctx).zeroed(len)?,
            inputs: &Block::new(ctx, &narrow::inputs::Members { shorts })?,
            results: &ctx.buffer_zeroed(5)?,
        };
        narrow::count::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(bindings.results.read()?, [len as f32; 5]);

        let (halves, bytes) = (&ctx.buffer_zeroed(len)?, &ctx.buffer_zeroed(len)?);
        let bindings = as_wgsl::Bindings { halves, bytes, results: &ctx.buffer_zeroed(1)? };
        as_wgsl::count::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(bindings.results.read()?, [11 * len as i32]);
    }
    Ok(())
}

#[test]
fn repeated_split_and_indirect_dispatches_are_exact() -> Result {
    needs!(SHADER_F16);
    for ctx in contexts()? {
        let (pipeline, results) = (narrow::tally::pipeline(&ctx)?, &ctx.buffer_zeroed(2)?);
        let (odd, even) = (ctx.buffer_zeroed(3)?, ctx.buffer_zeroed(10)?);
        let [odd, even] = [&odd, &even].map(|halves| narrow::tally::Bindings { halves, results });
        let one = Buffer::builder(&ctx).usage(BufferUsages::INDIRECT).data(&[1, 1, 1])?;
        let mut batch = ctx.batch();
        for bindings in [&odd, &even, &odd, &odd, &even] {
            batch.dispatch_groups(&pipeline, bindings, [1; 3])?;
        }
        batch.dispatch_indirect(&pipeline, &odd, &one)?;
        batch.dispatch_groups(&pipeline, &odd, [65536, 1, 1])?;
        batch.submit()?;
        assert_eq!(results.read()?, [35.0, 3.0]);
    }
    Ok(())
}

#[test]
fn both_stages_of_a_draw_are_exact() -> Result {
    needs!(SHADER_F16);
    let format = TextureFormat::R32Sint;
    let builder = RenderPipeline::builder(ctx(), narrow::cover::Shader, narrow::paint::Shader);
    let pipeline = builder.color(format).build()?;
    let target = Texture::<D2, i32>::builder(ctx(), [1, 1], format).zeroed()?;
    for (first, second) in [(3, 1), (4, 4), (3, 1), (2, 5)] {
        let (halves, colours) = (&ctx().buffer_zeroed(first)?, &ctx().buffer_zeroed(second)?);
        let bindings = (narrow::cover::Bindings { halves }, narrow::paint::Bindings { colours });
        let mut batch = ctx().batch();
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        pipeline.draw(&mut pass, &bindings, (), Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()?;
        assert_eq!(target.read::<i32>()?, [(10 * first + second) as i32]);
    }
    Ok(())
}

#[test]
fn only_code_that_asks_has_a_constant() -> Result {
    needs!(SHADER_F16);
    // Only the buffer of sixes is counted, and not that of halves.
    assert_eq!(narrow::first::ENTRY_POINT.padding_constants.len(), 1);
    let program = narrow::variant().define("COUNTS", 1).compile()?;
    for ctx in contexts()? {
        let pipeline = narrow::first::Pipeline::from_program(&ctx, &program, &Default::default())?;
        let (halves, sixes) = (&ctx.buffer_zeroed(3)?, &ctx.buffer_zeroed(1)?);
        let bindings = narrow::first::Bindings { halves, sixes, results: &ctx.buffer_zeroed(1)? };
        pipeline.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(bindings.results.read()?, [3.0]);
    }
    Ok(())
}

#[test]
fn a_wrapped_pipeline_refuses_a_buffer_that_it_would_miscount() -> Result {
    needs!(SHADER_F16);
    let raw = narrow::mean::pipeline(ctx())?.raw().clone();
    let (pipeline, results) =
        (narrow::mean::Pipeline::from_wgpu(ctx(), raw)?, &ctx().buffer_zeroed(1)?);
    let run = |len| {
        let halves = &ctx().buffer(&vec![f16::ONE; len])?;
        pipeline.dispatch_groups(&narrow::mean::Bindings { halves, results }, [1; 3])
    };
    assert_fails(run(3), "ends within a word");
    run(4)?;
    assert_eq!(results.read()?, [1.0]);
    Ok(())
}
