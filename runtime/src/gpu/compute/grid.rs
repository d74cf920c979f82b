//! The size of a dispatch.

use crate::gpu::Buffer;

/// How many workgroups a dispatch runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Grid<'a> {
    /// This many along each axis. A count past the device's limit is split into several dispatches,
    /// and the shader sees the ids that it would see in one.
    Groups([u32; 3]),
    /// As many as cover this many threads along each axis. The last ones may reach past the count,
    /// so the shader must check its id.
    Threads([u32; 3]),
    /// The counts are the first three elements of a buffer with the `INDIRECT` usage. If one of
    /// them exceeds a GPU's limit, nothing runs, and the context's next read or wait is an error.
    Indirect(&'a Buffer<u32>),
}

/// A box of workgroups that wgpu can dispatch at once.
#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    pub base: [u32; 3],
    pub groups: [u32; 3],
}

/// Covers `groups` with pieces of at most `limit` along each axis.
pub(super) fn split(groups: [u32; 3], limit: u32) -> impl Iterator<Item = Piece> {
    let bases = move |axis: usize| (0..groups[axis]).step_by(limit as usize);
    let bases =
        bases(2).flat_map(move |z| bases(1).flat_map(move |y| bases(0).map(move |x| [x, y, z])));
    bases.map(move |base| Piece {
        base,
        groups: [0, 1, 2].map(|axis| limit.min(groups[axis] - base[axis])),
    })
}
