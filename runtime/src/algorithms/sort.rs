//! A least-significant-digit radix sort, which is stable.
//!
//! Each pass counts the digits of each span, scans the counts, and moves the keys. Every thread has
//! a counter of its own for each digit, so ranking needs neither waves nor atomics.

use bytemuck::Pod;

use super::job::Plan;
use super::scratch::Scratch;
use super::shaders::spans::Order;
use super::shaders::sums;
use super::{Items, Number, submit, words_in};
use crate::gpu::{Batch, Buffer, Error};

crate::shader! {
    mod kernels {
        use crate::algorithms::shaders::{operators, spans};

        static const uint DIGIT_BITS = 4;
        static const uint DIGITS = 1 << DIGIT_BITS;
        /// How many threads share the counters of one digit when they are scanned.
        static const uint TEAM = THREADS / DIGITS;

        struct Pass {
            Order order;
            uint shift;

            uint counterOf(uint bits, uint lane) { return (order.key(bits) >> shift) % DIGITS * THREADS + lane; }
        }

        StructuredBuffer<uint> keys;
        RWStructuredBuffer<uint> sortedKeys;
        StructuredBuffer<uint> values;
        RWStructuredBuffer<uint> sortedValues;
        /// For each digit and then each group, the count of keys, and later where the first goes.
        RWStructuredBuffer<uint> offsets;
        ConstantBuffer<uint> count;

        /// For each digit and then each thread, the count of keys, and later where the next goes.
        groupshared uint counters[DIGITS * THREADS];
        /// For each digit, where the next tile's first key goes.
        groupshared uint targets[DIGITS];
        /// For each digit, how many keys of the tile have a lower one.
        groupshared uint lower[DIGITS];

        void clearCounters(uint lane) {
            [ForceUnroll]
            for (uint digit = 0; digit < DIGITS; digit++) counters[digit * THREADS + lane] = 0;
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void countDigits(uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform Pass pass) {
            Span span = job.span(group.x, count);
            clearCounters(lane);
            for (uint at = span.start + lane; at < span.end; at += THREADS) counters[pass.counterOf(keys[at], lane)]++;
            GroupMemoryBarrierWithGroupSync();
            if (lane < DIGITS) {
                uint total = 0;
                for (uint thread = 0; thread < THREADS; thread++) total += counters[lane * THREADS + thread];
                offsets[lane * job.groups + group.x] = total;
            }
        }

        /// Turns each count into the place of that thread's first key with that digit.
        void placeCounters(uint lane) {
            uint digit = lane / TEAM;
            uint own = 0;
            for (uint at = 0; at < DIGITS; at++) own += counters[lane * DIGITS + at];
            uint total;
            uint before = scanGroup<uint, Add<uint>>(own, lane, total);
            if (lane % TEAM == 0) lower[digit] = before;
            GroupMemoryBarrierWithGroupSync();
            uint place = targets[digit] + before - lower[digit];
            for (uint at = 0; at < DIGITS; at++) {
                uint counted = counters[lane * DIGITS + at];
                counters[lane * DIGITS + at] = place;
                place += counted;
            }
            GroupMemoryBarrierWithGroupSync();
            if (lane % TEAM == TEAM - 1) targets[digit] = place;
        }

        void move<let hasKeys : bool, let hasValues : bool>(uint group, uint lane, Job job, Pass pass, uint words) {
            Span span = job.span(group, count);
            if (lane < DIGITS) targets[lane] = offsets[lane * job.groups + group];
            for (uint tile = span.start; tile < span.end; tile += TILE) {
                Span run = span.run(tile, lane);
                clearCounters(lane);
                for (uint at = run.start; at < run.end; at++) counters[pass.counterOf(keys[at], lane)]++;
                GroupMemoryBarrierWithGroupSync();
                placeCounters(lane);
                for (uint at = run.start; at < run.end; at++) {
                    uint bits = keys[at];
                    uint target = counters[pass.counterOf(bits, lane)]++;
                    if (hasKeys) sortedKeys[target] = bits;
                    if (hasValues)
                        for (uint word = 0; word < words; word++)
                            sortedValues[target * words + word] = values[at * words + word];
                }
            }
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void moveKeys(uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform Pass pass) {
            move<true, false>(group.x, lane, job, pass, 0);
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void movePairs(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform Pass pass, uniform uint words)
        {
            move<true, true>(group.x, lane, job, pass, words);
        }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void moveValues(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex, uniform Job job, uniform Pass pass, uniform uint words)
        {
            move<false, true>(group.x, lane, job, pass, words);
        }
    }
}

/// Sorts in place, in ascending order. Floats are ordered as by [`f32::total_cmp`].
pub fn sort<'a, K: Number>(keys: impl Into<Items<'a, K>>) -> Result<(), Error> {
    let keys = keys.into();
    submit(keys.context(), |batch| batch.sort(keys))
}

/// Like [`sort`], and moves each value with its key. Values with equal keys keep their order.
pub fn sort_by_key<'a, K: Number, V: Pod>(
    keys: impl Into<Items<'a, K>>,
    values: &Buffer<V>,
) -> Result<(), Error> {
    let keys = keys.into();
    submit(keys.context(), |batch| batch.sort_by_key(keys, values))
}

/// The values of a sort, as words.
struct Values {
    buffer: Buffer<u32>,
    words_each: u32,
}

impl Batch {
    /// Records a [`sort`].
    pub fn sort<'a, K: Number>(&mut self, keys: impl Into<Items<'a, K>>) -> Result<(), Error> {
        self.radix_sort(keys.into(), None)
    }

    /// Records a [`sort_by_key`].
    pub fn sort_by_key<'a, K: Number, V: Pod>(
        &mut self,
        keys: impl Into<Items<'a, K>>,
        values: &Buffer<V>,
    ) -> Result<(), Error> {
        let (keys, words_each) = (keys.into(), words_in::<V>("a sort")?);
        if values.len() != keys.buffer.len() {
            let problem = format!("has {} keys, but {} values", keys.buffer.len(), values.len());
            return Err(Error::incompatible("a sort", problem));
        }
        self.radix_sort(keys, Some(Values { buffer: values.cast()?, words_each }))
    }

    fn radix_sort<K: Number>(
        &mut self,
        keys: Items<'_, K>,
        values: Option<Values>,
    ) -> Result<(), Error> {
        let (ctx, plan) = (&self.context().clone(), Plan::new(self, keys)?);
        let counts = kernels::DIGITS * plan.job.groups;
        let offsets = Scratch::new(ctx, counts as usize)?;
        let spare_keys = Scratch::new(ctx, keys.buffer.len())?;
        let spare_values = Scratch::new(ctx, values.as_ref().map_or(0, |all| all.buffer.len()))?;
        let own_keys = keys.buffer.cast()?;
        let own_values = values.as_ref().map_or(&*spare_values, |values| &values.buffer);
        let (count, scan) =
            (kernels::count_digits::pipeline(ctx)?, sums::prefix_sum::pipeline::<u32>(ctx)?);
        // OpenGL ES promises only four storage buffers, which is one too few.
        let can_move_pairs = ctx.limits().max_storage_buffers_per_shader_stage
            >= kernels::move_pairs::LIMITS.max_storage_buffers_per_shader_stage;

        // The number of passes is even, so the last one writes to the user's buffers.
        let (mut from, mut to) = ((&own_keys, own_values), (&*spare_keys, &*spare_values));
        for shift in (0..u32::BITS).step_by(kernels::DIGIT_BITS as usize) {
            let ((keys, unsorted_values), (sorted_keys, sorted_values)) = (from, to);
            let bindings = kernels::Bindings {
                keys,
                sorted_keys,
                values: unsorted_values,
                sorted_values,
                offsets: &offsets,
                count: &plan.count,
                job: plan.job,
                pass: kernels::Pass::new(Order::ascending::<K>(), shift),
                words: values.as_ref().map_or(0, |values| values.words_each),
            };
            self.dispatch_groups(&count, &bindings, plan.grid())?;
            self.scan_totals(&scan, &plan, &offsets, counts)?;
            if values.is_some() && can_move_pairs {
                self.dispatch_groups(&kernels::move_pairs::pipeline(ctx)?, &bindings, plan.grid())?;
            } else {
                if values.is_some() {
                    self.dispatch_groups(
                        &kernels::move_values::pipeline(ctx)?,
                        &bindings,
                        plan.grid(),
                    )?;
                }
                self.dispatch_groups(&kernels::move_keys::pipeline(ctx)?, &bindings, plan.grid())?;
            }
            (from, to) = (to, from);
        }
        Ok(())
    }
}
