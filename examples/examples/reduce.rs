//! One reduction, generic over its operator and element type. `#[specialize]` names the instances.

use inslang::bytemuck::Pod;
use inslang::{Buffer, Context, Error};

inslang::shader! {
    #[specialize(sum = reduce<float, Sum<float>>, product = reduce<uint, Product<uint>>, bounds = reduce<Box, Union>)]
    mod fold {
        /// An associative operation.
        interface IOperator<T> {
            static T combine(T a, T b);
        }

        struct Sum<T : IArithmetic> : IOperator<T> {
            static T combine(T a, T b) { return a + b; }
        }

        struct Product<T : IArithmetic> : IOperator<T> {
            static T combine(T a, T b) { return a * b; }
        }

        struct Box { float2 low; float2 high; }

        struct Union : IOperator<Box> {
            static Box combine(Box a, Box b) { return { min(a.low, b.low), max(a.high, b.high) }; }
        }

        /// How many elements one thread combines.
        static const uint span = 32;

        [shader("compute")] [numthreads(64, 1, 1)]
        void reduce<T, Op : IOperator<T>>(
            uint3 id : SV_DispatchThreadID,
            StructuredBuffer<T> input,
            RWStructuredBuffer<T> output
        ) {
            if (id.x >= output.getCount()) return;
            uint start = id.x * span, end = min(start + span, input.getCount());
            T result = input[start];
            for (uint at = start + 1; at < end; at++)
                result = Op.combine(result, input[at]);
            output[id.x] = result;
        }
    }
}

/// Runs `pass` from each buffer into a shorter one, until one element is left.
fn reduce<T: Pod>(
    ctx: &Context,
    elements: &[T],
    pass: impl Fn(&Buffer<T>, &Buffer<T>, [u32; 3]) -> Result<(), Error>,
) -> Result<T, Error> {
    let mut input = ctx.buffer(elements)?;
    while input.len() > 1 {
        let output = ctx.buffer_zeroed(input.len().div_ceil(fold::SPAN as usize))?;
        pass(&input, &output, [output.len() as u32, 1, 1])?;
        input = output;
    }
    Ok(input.read()?[0])
}

fn main() -> Result<(), Error> {
    let ctx = &Context::new()?;

    // Small whole numbers, whose sum is exact in any order.
    let floats: Vec<f32> = (0..50_000).map(|at| (at % 17) as f32).collect();
    let sum = reduce(ctx, &floats, |input, output, threads| {
        fold::sum::pipeline(ctx)?.dispatch_threads(&fold::sum::Bindings { input, output }, threads)
    })?;
    assert_eq!(sum, floats.iter().sum::<f32>());

    let odd: Vec<u32> = (0..50_000).map(|at| 2 * at + 1).collect();
    let product = reduce(ctx, &odd, |input, output, threads| {
        fold::product::pipeline(ctx)?
            .dispatch_threads(&fold::product::Bindings { input, output }, threads)
    })?;
    assert_eq!(product, odd.iter().fold(1, |product, &factor| factor.wrapping_mul(product)));

    let points: Vec<_> =
        (0..50_000).map(|at| glam::Vec2::from_angle(at as f32) * at as f32).collect();
    let boxes: Vec<_> = points.iter().map(|&point| fold::Box::new(point, point)).collect();
    let bounds = reduce(ctx, &boxes, |input, output, threads| {
        fold::bounds::pipeline(ctx)?
            .dispatch_threads(&fold::bounds::Bindings { input, output }, threads)
    })?;
    let extreme = |pick| points.iter().copied().fold(points[0], pick);
    assert_eq!(
        bounds,
        fold::Box::new(extreme(glam::Vec2::min as fn(_, _) -> _), extreme(glam::Vec2::max))
    );

    println!("as on the CPU: sum {sum}, product {product} (wrapped), bounds {bounds:?}");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
