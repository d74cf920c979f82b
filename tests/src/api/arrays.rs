//! Shaped arrays, and buffers with no element.

use inslang::cpu::{Checks, FaultKind};
use inslang::{Array, Context, Error, shader};

use super::{Result, assert_fails, ctx};

shader! {
    mod grids {
        struct Terrain { Array2D<int> heights; }
        ParameterBlock<Terrain> terrain;
        Array3D<int> layers;

        [shader("compute")] [numthreads(4, 4, 1)]
        void flatten(uint3 id : SV_DispatchThreadID, RWArray2D<int> sums) {
            if (!sums.contains(id.yx)) return;
            for (uint layer = 0; layer < layers.shape.x; layer++) sums[id.yx] += layers[layer, id.y, id.x];
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void peek(RWStructuredBuffer<int> seen, uniform uint2 at) { seen[0] = terrain.heights[at]; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void measure(RWStructuredBuffer<int> seen) { seen[0] = layers.shape.z; }
    }

    mod counts {
        struct Wide { float4 a; float4 b; }
        StructuredBuffer<Wide> wide;
        ByteAddressBuffer bytes;
        RWStructuredBuffer<uint> written;
        RWStructuredBuffer<uint> seen;

        [shader("compute")] [numthreads(1, 1, 1)]
        void count() {
            uint size;
            bytes.GetDimensions(size);
            seen[0] = wide.getCount();
            seen[1] = size;
            seen[2] = written.getCount();
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void stray() { written[0] = 99; }
    }
}

#[test]
fn views_give_their_shape_and_strides_to_the_shader() -> Result {
    for ctx in [ctx(), &Context::checked(Checks::default())?] {
        let layers = &ctx.array([2, 2, 3], &Vec::from_iter(1..=12))?;
        let whole = ctx.array_zeroed([4, 3])?;
        let sums = &whole.view([1..4, 1..3])?.transposed()?;
        let bindings = grids::flatten::Bindings { layers, sums };
        grids::flatten::pipeline(ctx)?.dispatch_threads(&bindings, [3, 2, 1])?;
        assert_eq!(sums.read()?, [8, 10, 12, 14, 16, 18]);
        assert_eq!(whole.read()?, [0, 0, 0, 0, 8, 14, 0, 10, 16, 0, 12, 18]);

        let (heights, seen) = (&layers.layer(1)?, &ctx.buffer(&[0])?);
        let terrain = &grids::terrain::Block::new(ctx, &grids::terrain::Members { heights })?;
        let bindings = grids::peek::Bindings { terrain, seen, at: [1, 0] };
        grids::peek::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(seen.read()?, [10]);
        let bindings = grids::measure::Bindings { layers, seen };
        grids::measure::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3])?;
        assert_eq!(seen.read()?, [3]);
    }
    Ok(())
}

#[test]
fn checked_mode_finds_an_index_past_a_row() -> Result {
    let ctx = &Context::checked(Checks::default())?;
    let (heights, seen) = (&ctx.array([2, 2], &[1, 2, 3, 4])?, &ctx.buffer(&[0])?);
    let terrain = &grids::terrain::Block::new(ctx, &grids::terrain::Members { heights })?;
    let bindings = grids::peek::Bindings { terrain, seen, at: [0, 2] };
    let outcome = grids::peek::pipeline(ctx)?.dispatch_groups(&bindings, [1; 3]);
    let Err(Error::Fault(fault)) = outcome else { panic!("{outcome:?}") };
    assert!(matches!(fault.kind, FaultKind::IndexOutOfRange { .. }));
    Ok(())
}

#[test]
fn a_shape_must_fit_its_buffer() -> Result {
    let numbers = ctx().buffer(&[1, 2, 3])?;
    assert_fails(Array::from_buffer(numbers.clone(), [2, 2]), "has 4 elements, but 3 were given");
    assert_fails(Array::with_strides(numbers.clone(), [2, 2], [2, 1]), "0..4 is outside");
    assert_fails(ctx().array_zeroed::<u32, 2>([usize::MAX, 2]), "max_buffer_size");
    let repeated = Array::with_strides(numbers, [2, 3], [0, 1])?;
    assert_eq!(repeated.read()?, [1, 2, 3, 1, 2, 3]);
    assert_eq!(repeated.slice(1, 3..)?.read()?, [0; 0]);
    assert_fails(repeated.slice(1, ..4), "outside axis 1 of an array");
    assert_fails(repeated.slice(2, ..), "outside the axes of an array");
    Ok(())
}

#[test]
fn an_empty_buffer_has_the_count_zero() -> Result {
    for ctx in [ctx(), &Context::cpu()?] {
        let (words, seen) = (ctx.buffer(&[1, 2, 3])?, &ctx.buffer(&[7; 3])?);
        let count = counts::count::pipeline(ctx)?;
        let none = counts::Bindings {
            wide: &ctx.buffer(&[])?,
            bytes: &words.slice(1..1)?,
            written: &words.slice(..0)?,
            seen,
        };
        count.dispatch_groups(&none, [1; 3])?;
        assert_eq!(seen.read()?, [0, 0, 0]);
        count.dispatch_groups(&counts::Bindings { written: &words, ..none }, [1; 3])?;
        assert_eq!(seen.read()?, [0, 0, 3]);
        counts::stray::pipeline(ctx)?.dispatch_groups(&none, [1; 3])?;
        assert_eq!(words.read()?, [1, 2, 3]);
    }
    Ok(())
}

#[test]
fn reads_fill_or_lend_memory() -> Result {
    let numbers = ctx().buffer(&[1u64, 2, 3])?;
    let mut last = [0; 2];
    numbers.slice(1..)?.read_into(&mut last)?;
    assert_eq!(last, [2, 3]);
    assert_fails(numbers.read_into(&mut last), "takes 24 bytes, but 16 were given");
    assert_eq!(numbers.read_with(|all| all.iter().sum::<u64>())?, 6);
    assert_eq!(pollster::block_on(numbers.read_with_async(<[u64]>::len))?, 3);
    // These start within a word.
    let halves = ctx().buffer(&[0u8, 1, 0, 2, 0])?.slice(1..)?.cast::<u16>()?;
    assert_eq!(halves.read_with(<[u16]>::to_vec)?, [1, 2]);
    Ok(())
}
