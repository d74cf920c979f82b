//! inslang's sum and matrix product beside CubeCL's, on the same adapter, with the results compared.
//!
//! ```sh
//! cargo run --manifest-path peers/cubecl/Cargo.toml               # both check bounds and loops
//! cargo run --manifest-path peers/cubecl/Cargo.toml -- unchecked  # CubeCL's library checks neither
//! ```

use std::error::Error;
use std::time::{Duration, Instant};

use cubecl::config::compilation::BoundsCheckMode;
use cubecl::config::{CubeClRuntimeConfig, RuntimeConfig};
use cubecl::prelude::*;
use cubecl::std::tensor::TensorHandle;
use cubek_matmul::definition::MatmulElems;
use cubek_matmul::multi_level::Strategy as Levels;
use cubek_matmul::strategy::Strategy;
use cubek_reduce::components::instructions::ReduceOperationConfig;
use cubek_reduce::launch::{RoutineStrategy, VectorizationStrategy};
use cubek_reduce::routines::BlueprintStrategy::Inferred;
use cubek_reduce::routines::cube::CubeStrategy;
use cubek_reduce::routines::plane::PlaneStrategy;
use cubek_reduce::routines::unit::UnitStrategy;
use cubek_reduce::{ReduceDtypes, ReduceStrategy};
use cubek_std::InputBinding;
use inslang::{Context, algorithms, bytemuck};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SUM_SIDE: usize = 4096;
const PRODUCT_SIDE: usize = 1024;

fn main() -> Result {
    let mut config = CubeClRuntimeConfig::default();
    if std::env::args().all(|word| word != "unchecked") {
        config.compilation.check_mode = BoundsCheckMode::Enforce;
    }
    CubeClRuntimeConfig::set(config);
    let (ctx, client) = (Context::new()?, cubecl::Device::default().client());
    println!("{ctx:?}");
    sums(&ctx, &client)?;
    products(&ctx, &client)
}

/// Prints the least time of some rounds, of which the first also compiles, and gives the result.
fn time<T>(name: &str, mut run: impl FnMut() -> Result<T>) -> Result<T> {
    let (mut least, mut result) = (Duration::MAX, run()?);
    for _ in 0..5 {
        let start = Instant::now();
        result = run()?;
        least = least.min(start.elapsed());
    }
    println!("| {name} | {least:.1?} |");
    Ok(result)
}

/// Small whole numbers, whose sums are exact in any order.
fn numbers(len: usize) -> Vec<f32> {
    (0..len as u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 16) as f32 % 3.0 - 1.0).collect()
}

fn tensor(client: &Client, shape: [usize; 2], values: &[f32]) -> TensorHandle {
    let handle = client.create_from_slice(bytemuck::cast_slice(values));
    TensorHandle::new_contiguous(shape.to_vec(), handle, f32::elem_type_native())
}

fn read(client: &Client, tensor: &TensorHandle) -> Result<Vec<f32>> {
    Ok(bytemuck::pod_collect_to_vec(&client.read_one(tensor.handle.clone())?[..]))
}

/// CubeCL reduces along one axis, so its sum takes the rows first and then their totals.
fn sums(ctx: &Context, client: &Client) -> Result {
    let values = numbers(SUM_SIDE * SUM_SIDE);
    let buffer = ctx.buffer(&values)?;
    let expected = time("inslang `sum`", || Ok(algorithms::sum(&buffer)?))?;

    let all = tensor(client, [SUM_SIDE; 2], &values);
    let (rows, total) =
        (tensor(client, [SUM_SIDE, 1], &[0.0; SUM_SIDE]), tensor(client, [1, 1], &[0.0]));
    let float = f32::elem_type_native();
    for (name, routine) in [
        ("a unit", RoutineStrategy::Unit(Inferred(UnitStrategy))),
        ("a plane", RoutineStrategy::Plane(Inferred(PlaneStrategy { independent: true }))),
        ("a cube", RoutineStrategy::Cube(Inferred(CubeStrategy { use_planes: true }))),
    ] {
        let strategy = ReduceStrategy {
            routine,
            vectorization: VectorizationStrategy { parallel_output_vectorization: false },
            autotune_level: Default::default(),
        };
        let reduce = |from: &TensorHandle, to: &TensorHandle, axis| {
            let (from, to) = (from.clone().binding(), to.clone().binding());
            let types = ReduceDtypes { input: float, output: float, accumulation: float };
            cubek_reduce::reduce(
                client,
                from,
                to,
                axis,
                strategy.clone(),
                ReduceOperationConfig::Sum,
                types,
            )
        };
        let sum = time(&format!("CubeCL `reduce`, {name} for each row"), || {
            reduce(&all, &rows, 1)?;
            reduce(&rows, &total, 0)?;
            read(client, &total)
        });
        match sum {
            Ok(sum) => assert_eq!(sum, [expected]),
            Err(error) => println!("| CubeCL `reduce`, {name} for each row | {error} |"),
        }
    }
    Ok(())
}

fn products(ctx: &Context, client: &Client) -> Result {
    let (shape, values) = ([PRODUCT_SIDE; 2], numbers(PRODUCT_SIDE * PRODUCT_SIDE));
    let (factor, product) = (ctx.array(shape, &values)?, ctx.array_zeroed(shape)?);
    time("inslang `matmul`", || {
        let mut batch = ctx.batch();
        batch.matmul(&factor, &factor, &product)?;
        batch.submit()?;
        Ok(ctx.wait()?)
    })?;
    let expected = product.buffer().read()?;

    let (factor, float) = (tensor(client, shape, &values), f32::elem_type_native());
    for strategy in [Strategy::Auto, Levels::DoubleUnit(Default::default()).into()] {
        let product = tensor(client, shape, &values);
        let input = || InputBinding::Normal(factor.clone().binding(), float);
        time(&format!("CubeCL `{strategy}`"), || {
            let (output, types) =
                (product.clone().binding(), &mut MatmulElems::from_single_dtype(float));
            cubek_matmul::launch::launch_ref(&strategy, client, input(), input(), output, types)
                .map_err(|error| format!("{error:?}"))?;
            Ok(pollster::block_on(client.sync())?)
        })?;
        assert!(read(client, &product)? == expected, "the products differ");
    }
    Ok(())
}
