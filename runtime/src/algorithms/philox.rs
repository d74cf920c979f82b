//! Counter-based random numbers, by Philox4x32-10 (Salmon et al., "Parallel random numbers: as easy
//! as 1, 2, 3", 2011).

use super::job::Plan;
use super::{Items, Number, submit};
use crate::gpu::{Batch, Error};

crate::shader! {
    /// A shader library of random numbers that need no state. They are not fit for cryptography.
    pub mod random {
        /// The high word of a product, without the 64-bit integers that some devices lack.
        uint multiplyHigh(uint a, uint b) {
            uint low = (a & 0xffff) * (b & 0xffff);
            uint middle = (a >> 16) * (b & 0xffff) + (low >> 16);
            uint other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
            return (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
        }

        /// Four random words, which depend on nothing but the counter and the key.
        public uint4 philox(uint4 counter, uint2 key) {
            const uint2 factors = uint2(0xD2511F53, 0xCD9E8D57);
            [ForceUnroll]
            for (uint step = 0; step < 10; step++) {
                counter = uint4(
                    multiplyHigh(factors.y, counter.z) ^ counter.y ^ key.x, factors.y * counter.z,
                    multiplyHigh(factors.x, counter.x) ^ counter.w ^ key.y, factors.x * counter.x);
                key += uint2(0x9E3779B9, 0xBB67AE85);
            }
            return counter;
        }

        /// A number from 0 up to, but not including, 1, from the high 24 bits of a word.
        public float unitFloat(uint bits) { return float(bits >> 8) * (1.0 / 16777216.0); }
    }

    mod kernels {
        use super::random;
        use crate::algorithms::shaders::spans;

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void fillRandom(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex,
            RWStructuredBuffer<uint> items, ConstantBuffer<uint> count,
            uniform Job job, uniform uint2 seed, uniform bool isFloat)
        {
            Span span = job.span(group.x, count);
            for (uint first = span.start + 4 * lane; first < span.end; first += 4 * THREADS) {
                uint4 words = philox(uint4(first / 4, 0, 0, 0), seed);
                [ForceUnroll]
                for (uint at = 0; at < 4; at++)
                    if (first + at < span.end) items[first + at] = isFloat ? asuint(unitFloat(words[at])) : words[at];
            }
        }
    }
}

/// Fills with integers of any value, or with floats from 0 up to, but not including, 1.
///
/// An element depends only on the seed and its index, so every device gives the same.
pub fn fill_random<'a, T: Number>(items: impl Into<Items<'a, T>>, seed: u64) -> Result<(), Error> {
    let items = items.into();
    submit(items.context(), |batch| batch.fill_random(items, seed))
}

impl Batch {
    /// Records a [`fill_random`].
    pub fn fill_random<'a, T: Number>(
        &mut self,
        items: impl Into<Items<'a, T>>,
        seed: u64,
    ) -> Result<(), Error> {
        let items = items.into();
        let plan = Plan::new(self, items)?;
        let bindings = kernels::Bindings {
            items: &items.buffer.cast()?,
            count: &plan.count,
            job: plan.job,
            seed: bytemuck::cast(seed),
            is_float: T::IS_FLOAT,
        };
        let kernel = kernels::fill_random::pipeline(self.context())?;
        self.dispatch_groups(&kernel, &bindings, plan.grid())
    }
}
