//! Generated modules that carry WGSL.

use inslang::texture::D2Array;
use inslang::wgpu::{TextureFormat, TextureUsages};
use inslang::{Context, Error, Texture};

use super::ctx;

inslang::shader! {
    #[target(wgsl)]
    mod only {
        [SpecializationConstant] const uint WIDTH = 2;
        RWStructuredBuffer<uint> target;

        // WGSL reserves both names.
        [shader("compute")] [numthreads(WIDTH, 1, 1)]
        void filter(uint i : SV_DispatchThreadID) { target[i] = WIDTH + i; }
    }

    #[target(spirv, wgsl)]
    mod both {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {}
    }

    mod tiled {
        [SpecializationConstant] const uint WIDTH = 2;
        groupshared uint tile[WIDTH];
        groupshared uint wider[WIDTH + 1];
        [SpecializationConstant] const uint GAIN = 10;
        RWStructuredBuffer<uint> target;

        // The ids bring in constants of the compiler's own.
        [shader("compute")] [numthreads(2, 1, 1)]
        void run(uint i : SV_DispatchThreadID, uint group : SV_GroupID) {
            tile[i % 2] = i;
            wider[i % 2] = group;
            GroupMemoryBarrierWithGroupSync();
            target[i] = GAIN * tile[1 - i % 2] + wider[0] + target.getCount();
        }
    }

    mod mixed {
        RWTexture2DArray<uint> counts;

        [shader("compute")] [numthreads(1, 1, 1)]
        void plain() {}

        [shader("compute")] [numthreads(8, 1, 1)]
        void count(uint i : SV_GroupIndex) {
            uint width, height, layers;
            counts.GetDimensions(width, height, layers);
            InterlockedAdd(counts[uint3(0, 0, i % layers)], 1);
        }
    }
}

#[test]
fn a_module_of_wgsl_alone_runs() -> Result<(), Error> {
    assert!(only::filter::ENTRY_POINT.spirv.is_empty());
    let target = ctx().buffer_zeroed::<u32>(4)?;
    let pipeline = only::filter::pipeline_with(ctx(), only::Constants { width: 3 })?;
    pipeline.dispatch_groups(&only::Bindings { target: &target }, [1, 1, 1])?;
    assert_eq!(target.read()?, [3, 4, 5, 0]);
    Ok(())
}

#[test]
fn an_array_of_a_specialized_length_goes_with_other_constants() -> Result<(), Error> {
    let target = &ctx().buffer_zeroed::<u32>(4)?;
    let pipeline = tiled::run::pipeline_with(ctx(), tiled::Constants { width: 3, gain: 100 })?;
    pipeline.dispatch_groups(&tiled::Bindings { target }, [2, 1, 1])?;
    assert_eq!(target.read()?, [104, 4, 305, 205]);
    Ok(())
}

#[test]
fn a_module_can_carry_both() {
    assert_eq!(both::run::SPIRV[0], 0x0723_0203);
    assert!(both::run::WGSL.contains("fn run()"));
}

#[test]
fn only_an_entry_point_that_needs_wgsl_gets_it() -> Result<(), Error> {
    needs!(TEXTURE_ATOMIC);
    assert_eq!(mixed::plain::ENTRY_POINT.wgsl, "");
    let texture = |usage| {
        Texture::<D2Array, u32>::builder(ctx(), [1, 1, 3], TextureFormat::R32Uint)
            .usage(usage)
            .zeroed()
    };
    let run = |counts| {
        mixed::count::pipeline(ctx())?.dispatch_groups(&mixed::Bindings { counts }, [1, 1, 1])
    };
    let counts = texture(TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC)?;
    run(&counts)?;
    assert_eq!(counts.read::<u32>()?, [3, 3, 2]);

    let unsuited = texture(TextureUsages::STORAGE_BINDING)?;
    assert!(run(&unsuited).unwrap_err().to_string().contains("STORAGE_ATOMIC"));
    Ok(())
}

#[test]
fn a_context_opens_and_reads_without_blocking_calls() -> Result<(), Error> {
    pollster::block_on(async {
        let ctx = Context::builder().build_async().await?;
        assert_eq!(ctx.buffer(&[1u32, 2])?.read_async().await?, [1, 2]);
        Ok(())
    })
}
