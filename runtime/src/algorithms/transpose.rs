//! Transposition through a tile of group memory, so that reads and writes both run along rows.

use std::any::TypeId;

use bytemuck::Pod;
use half::f16;

use super::{submit, words_in};
use crate::gpu::{Array2, Batch, Error};

crate::shader! {
    #[types(uint, half)]
    mod kernels {
        static const uint SIDE = 32;
        static const uint STEP = 4;

        /// Each layer holds one part of every element.
        [shader("compute")] [numthreads(SIDE, STEP, 1)]
        void transposeTiles<T>(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID, Array3D<T> from, RWArray3D<T> to) {
            // The spare column puts the elements of one column in different banks.
            static groupshared T tile[SIDE * (SIDE + 1)];
            uint2 corner = group.xy * SIDE;
            for (uint row = thread.y; row < SIDE; row += STEP) {
                uint3 source = uint3(group.z, corner.y + row, corner.x + thread.x);
                if (from.contains(source)) tile[row * (SIDE + 1) + thread.x] = from[source];
            }
            GroupMemoryBarrierWithGroupSync();
            for (uint row = thread.y; row < SIDE; row += STEP) {
                uint3 target = uint3(group.z, corner.x + row, corner.y + thread.x);
                if (to.contains(target)) to[target] = tile[thread.x * (SIDE + 1) + row];
            }
        }
    }
}

const WHAT: &str = "a transposition";

/// A new array whose rows are the columns of this one. `T` is `f16`, or any type of whole words.
///
/// [`Array::transposed`](crate::Array::transposed) gives a view instead, and moves nothing.
pub fn transpose<T: Pod>(from: &Array2<T>) -> Result<Array2<T>, Error> {
    let (ctx, [rows, columns]) = (from.buffer().region().context(), from.shape());
    let to = ctx.array_zeroed([columns, rows])?;
    submit(ctx, |batch| batch.transpose(from, &to))?;
    Ok(to)
}

impl Batch {
    /// Records a [`transpose`] into an array of a separate buffer.
    pub fn transpose<T: Pod>(&mut self, from: &Array2<T>, to: &Array2<T>) -> Result<(), Error> {
        let [rows, columns] = from.shape();
        if to.shape() != [columns, rows] {
            let problem =
                format!("of the shape {:?} cannot go into {:?}", from.shape(), to.shape());
            return Err(Error::incompatible(WHAT, problem));
        }
        if TypeId::of::<T>() == TypeId::of::<f16>() {
            return self.transpose_parts::<T, f16>(from, to);
        }
        words_in::<T>(WHAT)?;
        self.transpose_parts::<T, u32>(from, to)
    }

    fn transpose_parts<T: Pod, Part: kernels::Element>(
        &mut self,
        from: &Array2<T>,
        to: &Array2<T>,
    ) -> Result<(), Error> {
        let (from, to) = (&from.parts::<Part>()?, &to.parts()?);
        let [parts, rows, columns] = from.shape().map(|count| count as u32);
        let grid = [columns.div_ceil(kernels::SIDE), rows.div_ceil(kernels::SIDE), parts];
        let kernel = kernels::transpose_tiles::pipeline::<Part>(self.context())?;
        self.dispatch_groups(&kernel, &kernels::transpose_tiles::Bindings { from, to }, grid)
    }
}
