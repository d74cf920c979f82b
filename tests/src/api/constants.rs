//! Specialization constants that size arrays, or are narrower or wider than a word.

use inslang::half::f16;
use inslang::{Context, shader};

use super::{Result, ctx};

shader! {
    mod tiled {
        [SpecializationConstant] const uint width = 2;
        [SpecializationConstant] const half gain = 1;
        [SpecializationConstant] const double offset = 0;
        groupshared uint tile[width][width];
        RWStructuredBuffer<float> sum;

        [shader("compute")] [numthreads(1, 1, 1)]
        void add() {
            for (uint i = 0; i < width * width; i++) tile[i / width][i % width] = i;
            uint total = 0;
            for (uint i = 0; i < width * width; i++) total += tile[i % width][i / width];
            sum[0] = float(total * float(gain) + offset);
        }
    }

    #[array_len(parts = 2)]
    mod gathered {
        StructuredBuffer<uint> parts[];
        RWStructuredBuffer<uint> picks;

        [shader("compute")] [numthreads(2, 1, 1)]
        void pick(uint thread : SV_GroupIndex) {
            picks[thread] = parts[NonUniformResourceIndex(thread)][1] + parts[0].getCount();
        }
    }
}

#[test]
fn a_constant_sizes_group_memory() -> Result {
    needs!(SHADER_F16, SHADER_F64);
    for ctx in [ctx(), &Context::builder().cpu().build()?] {
        let sum = &ctx.buffer_zeroed(1)?;
        let wider = tiled::Constants { width: 9, gain: f16::from_f32(0.5), offset: 0.25 };
        for (constants, expected) in [(tiled::Constants::default(), 6.0), (wider, 1620.25)] {
            let pipeline = tiled::add::pipeline_with(ctx, constants)?;
            pipeline.dispatch_groups(&tiled::Bindings { sum }, [1; 3])?;
            assert_eq!(sum.read()?, [expected]);
        }
    }
    Ok(())
}

#[test]
fn an_array_of_buffers_takes_its_length_from_the_option() -> Result {
    needs!(BUFFER_BINDING_ARRAY);
    let (first, second) = (ctx().buffer(&[1, 10, 2])?, ctx().buffer(&[3, 20])?);
    let picks = &ctx().buffer_zeroed(2)?;
    let bindings = gathered::Bindings { parts: [&first, &second], picks };
    gathered::pick::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(picks.read()?, [13, 23]);
    Ok(())
}
