//! Entry points that stay generic in Rust, and those of a library that an importer specializes.

use inslang::bytemuck::Zeroable;
use inslang::{Context, shader};

use super::{Result, ctx};

shader! {
    #[types(float, int, uint)]
    mod numbers {
        struct Pair<T> { T low; T high; }
        [SpecializationConstant] const uint repeats = 1;

        [shader("compute")] [numthreads(2, 1, 1)]
        void scale<T : IArithmetic>(uint3 id : SV_DispatchThreadID, RWStructuredBuffer<T> items, uniform T factor) {
            for (uint at = 0; at < repeats; at++) items[id.x] = items[id.x] * factor;
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void split<T : __BuiltinArithmeticType>(
            StructuredBuffer<vector<T, 2>> both, RWStructuredBuffer<Pair<T>> pairs, uniform bool swaps)
        {
            pairs[0].low = both[0][swaps ? 1 : 0];
            pairs[0].high = both[0][swaps ? 0 : 1];
        }

        RWStructuredBuffer<uint> plain;

        [shader("compute")] [numthreads(1, 1, 1)]
        void mark() { plain[0] = 1; }
    }

    mod folds {
        public interface IStep<T> { static T next(T value); }

        [shader("compute")] [numthreads(N, 1, 1)]
        public void advance<T, Step : IStep<T>, let N : int>(uint lane : SV_GroupIndex, RWStructuredBuffer<T> items) {
            items[lane] = Step.next(items[lane]);
        }
    }

    #[types(Point, int2)]
    #[specialize(negate = advance<int, Negate, 3>, keep = advance<_, Keep<_>, 1>)]
    mod user {
        use super::folds;

        struct Point { float x; float y; }
        struct Negate : IStep<int> { static int next(int value) { return -value; } }
        struct Keep<T> : IStep<T> { static T next(T value) { return value; } }
    }
}

fn scale<T: numbers::Element>(ctx: &Context, values: [T; 2], factor: T) -> Result<Vec<T>> {
    let items = &ctx.buffer(&values)?;
    let twice = numbers::scale::pipeline_with::<T>(ctx, numbers::Constants { repeats: 2 })?;
    twice.dispatch_threads(&numbers::scale::Bindings { items, factor }, [2, 1, 1])?;
    items.read()
}

#[test]
fn one_generic_function_runs_each_listed_type() -> Result {
    for ctx in [ctx(), &Context::cpu()?] {
        assert_eq!(scale(ctx, [1.0, 4.0], 0.5)?, [0.25, 1.0]);
        assert_eq!(scale(ctx, [1, -4], -3)?, [9, -36]);
        assert_eq!(scale(ctx, [1u32, 4], 2)?, [4, 16]);
    }
    assert_eq!(numbers::scale::entry_point::<i32>().name, "scale<int>");
    Ok(())
}

#[test]
fn a_generic_struct_is_an_associated_type() -> Result {
    fn swap<T: numbers::Element>(both: [T; 2]) -> Result<T::SplitPairs> {
        let (both, pairs) = (&ctx().buffer(&[both])?, &ctx().buffer(&[Zeroable::zeroed()])?);
        let bindings = numbers::split::Bindings { both, pairs, swaps: true };
        numbers::split::pipeline::<T>(ctx())?.dispatch_groups(&bindings, [1; 3])?;
        Ok(pairs.read()?[0])
    }
    assert_eq!(swap([1.5f32, 2.5])?, numbers::PairFloat::new(2.5, 1.5));
    assert_eq!(swap([1i32, -2])?, numbers::PairInt::new(-2, 1));
    // The module's `Bindings` has only what the other entry points use.
    let plain = &ctx().buffer(&[0])?;
    numbers::mark::pipeline(ctx())?.dispatch_groups(&numbers::Bindings { plain }, [1; 3])?;
    assert_eq!(plain.read()?, [1]);
    Ok(())
}

#[test]
fn an_importer_specializes_a_librarys_entry_point() -> Result {
    let items = &ctx().buffer(&[1, 2, 3, 4])?;
    user::negate::pipeline(ctx())?.dispatch_groups(&user::negate::Bindings { items }, [1; 3])?;
    assert_eq!(items.read()?, [-1, -2, -3, 4]);

    let items = &ctx().buffer(&[user::Point::new(1.0, 2.0)])?;
    user::keep::pipeline(ctx())?.dispatch_groups(&user::keep::Bindings { items }, [1; 3])?;
    assert_eq!(items.read()?, [user::Point::new(1.0, 2.0)]);
    assert_eq!(user::keep::entry_point::<[i32; 2]>().name, "keep<int2>");
    Ok(())
}
