//! What compute passes and render passes have in common.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::ring::{Contents, Placed, Ring};
use crate::gpu::{Context, Error};

/// A wgpu pass of either kind, or the encoder of a bundle.
pub trait AnyPass {
    fn set_group(&mut self, set: u32, group: &wgpu::BindGroup, offsets: &[u32]);

    fn set_push_constants(&mut self, bytes: &[u8]);

    /// Stores so many values for a command, for as long as that may run. The result reuses the
    /// memory of `last`, and stays there.
    fn place<'p, 'v>(
        &self,
        ctx: &Context,
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error>;
}

macro_rules! passes {
    ($($pass:ty),*) => {$(
        impl AnyPass for $pass {
            #[inline(always)]
            fn set_group(&mut self, set: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(set, group, offsets);
            }

            #[inline(always)]
            fn set_push_constants(&mut self, bytes: &[u8]) {
                self.set_immediates(0, bytes);
            }

            #[inline]
            fn place<'p, 'v>(
                &self,
                ctx: &Context,
                count: usize,
                value: impl Fn(usize) -> Contents<'v>,
                last: &'p mut Option<Placed>,
            ) -> Result<&'p Placed, Error> {
                // wgpu drops the lease once the commands have run, or are dropped without running.
                let hold = |lease: Arc<()>| self.on_submitted_work_done(move || drop(lease));
                Ring::place(ctx, PassId::of(self), hold, count, value, last)
            }
        }
    )*};
}
passes!(wgpu::ComputePass<'_>, wgpu::RenderPass<'_>);

/// A ray-tracing pass cannot wait for its work itself, so it comes with its encoder.
#[cfg(not(feature = "wgpu-30"))]
impl AnyPass for (wgpu::RayTracingPass<'static>, &wgpu::CommandEncoder) {
    fn set_group(&mut self, set: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
        self.0.set_bind_group(set, group, offsets);
    }

    fn set_push_constants(&mut self, bytes: &[u8]) {
        self.0.set_immediates(0, bytes);
    }

    fn place<'p, 'v>(
        &self,
        ctx: &Context,
        count: usize,
        value: impl Fn(usize) -> Contents<'v>,
        last: &'p mut Option<Placed>,
    ) -> Result<&'p Placed, Error> {
        let hold = |lease: Arc<()>| self.1.on_submitted_work_done(move || drop(lease));
        Ring::place(ctx, None, hold, count, value, last)
    }
}

/// The serial number that wgpu gives a pass, and never gives again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PassId(u64);

impl PassId {
    /// wgpu shows the number only by hashing it. A pass of a custom back end hashes its address
    /// instead, which a later pass may have too, and so it has no id.
    #[inline]
    pub fn of(pass: &impl Hash) -> Option<Self> {
        let mut reader = IdReader(None);
        pass.hash(&mut reader);
        reader.0
    }
}

struct IdReader(Option<PassId>);

impl Hasher for IdReader {
    fn write_u64(&mut self, id: u64) {
        self.0 = Some(PassId(id));
    }

    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        unreachable!("`Hash::hash` only writes")
    }
}
