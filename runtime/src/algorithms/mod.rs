//! Reductions, scans, sorting and other parallel algorithms, each in one call.
//!
//! ```
//! use inslang::algorithms::{sort, sum};
//!
//! # fn main() -> Result<(), inslang::Error> {
//! let ctx = inslang::Context::new()?;
//! let numbers = ctx.buffer(&[3.0f32, -1.0, 2.5])?;
//! sort(&numbers)?;
//! assert_eq!(numbers.read()?, [-1.0, 2.5, 3.0]);
//! assert_eq!(sum(&numbers)?, 4.5);
//! # Ok(()) }
//! ```
//!
//! Each function submits its work. One that returns a number also waits for it, which a browser
//! does not allow. [`Batch`] has a method of the same name, which records the work
//! and leaves the result on the device.
//!
//! No kernel uses waves or waits for another group, so they run on every platform.

mod compact;
mod extremes;
mod histogram;
mod items;
mod job;
mod matmul;
mod number;
mod philox;
mod reduce;
mod scan;
mod scratch;
mod shaders;
mod sort;
mod transpose;

pub use compact::compact;
pub use extremes::{argmax, argmin, max, min};
pub use histogram::histogram;
pub use items::Items;
pub use matmul::{Float, matmul};
pub use number::Number;
pub use philox::{fill_random, random};
pub use reduce::{reduce, sum};
pub use scan::{Scan, exclusive_scan, inclusive_scan, scan};
pub use shaders::operators;
pub use sort::{sort, sort_by_key};
pub use transpose::transpose;

use bytemuck::Pod;

use crate::gpu::{Batch, Buffer, Context, Error};

/// Submits what `record` puts in a new batch.
fn submit(
    ctx: &Context,
    record: impl FnOnce(&mut Batch) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut batch = ctx.batch();
    record(&mut batch)?;
    batch.submit()
}

/// Submits what `record` puts in a new batch, and reads the one value that it leaves in a buffer.
fn evaluate<T: Pod>(
    ctx: &Context,
    record: impl FnOnce(&mut Batch, &Buffer<T>) -> Result<(), Error>,
) -> Result<T, Error> {
    let result = ctx.buffer_zeroed(1)?;
    submit(ctx, |batch| record(batch, &result))?;
    result.read_with(|values| values[0])
}

/// The number of words in a `T`, for kernels that move any type as words.
fn words_in<T>(what: &str) -> Result<u32, Error> {
    if !size_of::<T>().is_multiple_of(4) {
        let problem = format!("moves whole words, but an element has {} bytes", size_of::<T>());
        return Err(Error::incompatible(what, problem));
    }
    Ok((size_of::<T>() / 4) as u32)
}
