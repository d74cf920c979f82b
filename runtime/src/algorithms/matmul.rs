//! Matrix multiplication, in which each thread keeps a block of the product in registers.
//!
//! A larger block loads fewer elements for each product, until the registers run out. Where that is
//! depends on the device, so the first large product times a few tilings.

use std::any::TypeId;
use std::time::Instant;

use half::f16;

use super::submit;
use crate::gpu::platform;
use crate::gpu::{Array2, Batch, Context, Error};

crate::shader! {
    #[types(float, half)]
    mod kernels {
        [SpecializationConstant] const uint threadsAcross = 16;
        [SpecializationConstant] const uint threadsDown = 8;
        /// The size of one thread's block.
        [SpecializationConstant] const uint rows = 4;
        [SpecializationConstant] const uint columns = 4;

        /// The largest block. A driver drops the code for the part that is not used.
        static const uint MOST_ROWS = 16;
        static const uint MOST_COLUMNS = 8;

        [shader("compute")] [numthreads(threadsAcross, threadsDown, 1)]
        void multiply<T : __BuiltinFloatingPointType>(
            uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID, Array2D<T> a, Array2D<T> b, RWArray2D<T> product)
        {
            // With one row of threads, the driver can see that all read the same elements of `a`.
            uint firstRow = (group.y * threadsDown + (threadsDown == 1 ? 0 : thread.y)) * rows;
            // A block's columns are spread out, so that neighbouring threads read neighbouring elements.
            uint firstColumn = group.x * threadsAcross * columns + thread.x;
            uint2 last = product.shape - 1;
            // A block that reaches past the edge repeats the last row or column, and drops it later.
            uint inA[MOST_ROWS];
            uint inB[MOST_COLUMNS];
            [ForceUnroll]
            for (uint row = 0; row < MOST_ROWS; row++) inA[row] = a.offsetOf(uint2(min(firstRow + row, last.x), 0));
            [ForceUnroll]
            for (uint column = 0; column < MOST_COLUMNS; column++)
                inB[column] = b.offsetOf(uint2(0, min(firstColumn + column * threadsAcross, last.y)));

            float sums[MOST_ROWS][MOST_COLUMNS] = {};
            uint depth = a.shape.y;
            uint2 strides = uint2(a.strides.y, b.strides.x);
            for (uint k = 0; k < depth; k++) {
                float across[MOST_COLUMNS] = {};
                [ForceUnroll]
                for (uint column = 0; column < MOST_COLUMNS; column++)
                    if (column < columns) across[column] = b.atOffset(inB[column] + k * strides.y).toFloat();
                [ForceUnroll]
                for (uint row = 0; row < MOST_ROWS; row++) {
                    if (row >= rows) continue;
                    float down = a.atOffset(inA[row] + k * strides.x).toFloat();
                    [ForceUnroll]
                    for (uint column = 0; column < MOST_COLUMNS; column++)
                        if (column < columns) sums[row][column] += down * across[column];
                }
            }

            [ForceUnroll]
            for (uint row = 0; row < MOST_ROWS; row++) {
                [ForceUnroll]
                for (uint column = 0; column < MOST_COLUMNS; column++) {
                    uint2 target = uint2(firstRow + row, firstColumn + column * threadsAcross);
                    if (row < rows && column < columns && product.contains(target)) product[target] = T(sums[row][column]);
                }
            }
        }
    }
}

use kernels::Constants as Tiling;

/// `f32` or `f16`. Products of `f16` need the feature `SHADER_F16`, and are summed in `f32`.
pub trait Float: kernels::Element {}

impl Float for f32 {}
impl Float for f16 {}

const WHAT: &str = "a matrix product";

/// The threads across and down, and the rows and columns of a block, of each tiling that is tried.
const TILINGS: [[u32; 4]; 4] = [[16, 8, 4, 4], [16, 8, 8, 4], [16, 8, 8, 8], [64, 1, 16, 8]];

/// The side of the square matrices on which the tilings are timed. A product with fewer
/// multiplications than theirs takes the default tiling.
const TRIAL_SIDE: usize = 512;

/// The matrix product `a × b`, as a new array. Either may be a view, such as a transposed one.
///
/// A context's first large product of each type times a few tilings, and waits for them.
pub fn matmul<T: Float>(a: &Array2<T>, b: &Array2<T>) -> Result<Array2<T>, Error> {
    let ctx = a.buffer().region().context();
    let product = ctx.array_zeroed([a.shape()[0], b.shape()[1]])?;
    submit(ctx, |batch| batch.matmul(a, b, &product))?;
    Ok(product)
}

impl Batch {
    /// Records a [`matmul`] into an array of a separate buffer.
    pub fn matmul<T: Float>(
        &mut self,
        a: &Array2<T>,
        b: &Array2<T>,
        product: &Array2<T>,
    ) -> Result<(), Error> {
        let ([rows, depth], [other_depth, columns]) = (a.shape(), b.shape());
        if depth != other_depth {
            let (a, b) = (a.shape(), b.shape());
            let problem = format!("needs as many columns in {a:?} as there are rows in {b:?}");
            return Err(Error::incompatible(WHAT, problem));
        }
        if product.shape() != [rows, columns] {
            let problem =
                format!("of the shape {:?} cannot go into {:?}", [rows, columns], product.shape());
            return Err(Error::incompatible(WHAT, problem));
        }
        let ctx = self.context();
        let is_large = rows.saturating_mul(columns).saturating_mul(depth) >= TRIAL_SIDE.pow(3);
        // A browser cannot wait for the trials, and the interpreter has no registers to run out of.
        let is_tuned = is_large && !platform::IS_WEB && !ctx.is_cpu();
        let tiling = if is_tuned { fastest_tiling::<T>(ctx)? } else { 0 };
        self.multiply(tiling, kernels::multiply::Bindings { a, b, product })
    }

    /// `tiling` is an index into [`TILINGS`].
    fn multiply<T: Float>(
        &mut self,
        tiling: usize,
        bindings: kernels::multiply::Bindings<'_, T>,
    ) -> Result<(), Error> {
        let [threads_across, threads_down, rows, columns] = TILINGS[tiling];
        let [height, width] = bindings.product.shape().map(|count| count as u32);
        let grid =
            [width.div_ceil(threads_across * columns), height.div_ceil(threads_down * rows), 1];
        let tiling = Tiling { threads_across, threads_down, rows, columns };
        let kernel = kernels::multiply::pipeline_with::<T>(self.context(), tiling)?;
        self.dispatch_groups(&kernel, &bindings, grid)
    }
}

/// The index of the fastest tiling, which the context remembers.
fn fastest_tiling<T: Float>(ctx: &Context) -> Result<usize, Error> {
    let kernel = TypeId::of::<kernels::multiply::Shader<T>>();
    if let Some(&known) = ctx.tunings().get(&kernel) {
        return Ok(known);
    }
    let factor = &ctx.array_zeroed::<T, 2>([TRIAL_SIDE; 2])?;
    let product = &ctx.array_zeroed([TRIAL_SIDE; 2])?;
    let bindings = kernels::multiply::Bindings { a: factor, b: factor, product };
    let mut times = Vec::new();
    // The first round also compiles the pipelines and waits for earlier work, so it never wins.
    for _ in 0..3 {
        for tiling in 0..TILINGS.len() {
            let start = Instant::now();
            submit(ctx, |batch| batch.multiply(tiling, bindings))?;
            ctx.wait_until_idle()?;
            times.push((start.elapsed(), tiling));
        }
    }
    let (_, fastest) = times.into_iter().min().expect("there are tilings");
    ctx.tunings().insert(kernel, fastest);
    Ok(fastest)
}
