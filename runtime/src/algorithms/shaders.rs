//! The Slang that several algorithms share.

crate::shader! {
    /// What the kernels agree on with the host.
    pub mod spans {
        /// The threads of each group. At this size, WebGPU's group memory holds elements of 116 bytes.
        public static const uint THREADS = 128;
        /// How many consecutive elements a thread takes at a time, where their order matters.
        public static const uint RUN = 16;
        public static const uint TILE = THREADS * RUN;

        /// The elements from `start` up to `end`.
        public struct Span {
            public uint start;
            public uint end;

            /// One thread's part of the tile that starts at `tile`.
            public Span run(uint tile, uint lane) {
                uint first = min(tile + lane * RUN, end);
                return Span(first, min(first + RUN, end));
            }
        }

        /// What one dispatch of a scan does.
        public enum ScanStep : uint { Totals, Inclusive, Exclusive }

        /// Its four words lie alike under every layout that an importer may choose.
        public struct Job {
            /// The length of the buffer.
            public uint capacity;
            /// Whether the device holds a count that may be lower.
            public bool isCounted;
            public uint groups;
            public ScanStep step;

            /// One group's share of the elements, which is whole tiles but for the last.
            public Span span(uint group, uint count) {
                uint length = isCounted ? min(count, capacity) : capacity;
                uint tiles = (length + TILE - 1) / TILE;
                uint share = (tiles + groups - 1) / groups * TILE;
                uint start = min(group * share, length);
                return Span(start, min(start + share, length));
            }
        }

        /// Turns the bits of a number into a key, so that keys are ordered as the numbers are.
        public struct Order {
            /// The bits to flip where the highest is clear.
            public uint ifClear;
            /// The bits to flip where the highest is set.
            public uint ifSet;

            public uint key(uint bits) { return bits ^ (int(bits) < 0 ? ifSet : ifClear); }
        }
    }

    /// A shader library of reductions and scans, for your own types and operators.
    ///
    /// Name an instance with `#[specialize(bounds = reduce<Box, Enclose>)]`, and give its pipeline
    /// to [`reduce`](fn@crate::algorithms::reduce) or [`scan`](fn@crate::algorithms::scan).
    pub mod operators {
        use super::spans;

        /// An associative operation on `T`.
        public interface IOperator<T> {
            /// The value that changes nothing when it is combined with another.
            static T identity();
            /// `left` stands for elements that come before those of `right`.
            static T combine(T left, T right);
            /// Whether the operands may change places, which makes a reduction faster.
            static bool commutes() { return false; }
        }

        /// Addition. Integers wrap around.
        public struct Add<T : IArithmetic> : IOperator<T> {
            public static T identity() { return T(0); }
            public static T combine(T left, T right) { return left + right; }
            public override static bool commutes() { return true; }
        }

        static const uint ROWS = 8;
        static const uint ROW = THREADS / ROWS;

        /// Combines the values of the threads before this one, and in `total` those of the whole
        /// group. All of the group's 128 threads must call it.
        ///
        /// This is a raking scan: a few threads each scan one row, so two barriers are enough.
        public T scanGroup<T, Op : IOperator<T>>(T value, uint lane, out T total) {
            static groupshared T prefixes[THREADS];
            static groupshared T rows[ROWS];
            prefixes[lane] = value;
            GroupMemoryBarrierWithGroupSync();
            if (lane < ROWS) {
                T sum = Op.identity();
                for (uint at = lane * ROW; at < (lane + 1) * ROW; at++) {
                    T next = prefixes[at];
                    prefixes[at] = sum;
                    sum = Op.combine(sum, next);
                }
                rows[lane] = sum;
            }
            GroupMemoryBarrierWithGroupSync();
            T before = Op.identity();
            total = Op.identity();
            for (uint row = 0; row < ROWS; row++) {
                if (row == lane / ROW) before = total;
                total = Op.combine(total, rows[row]);
            }
            return Op.combine(before, prefixes[lane]);
        }

        T foldRun<T, Op : IOperator<T>, Items : IArray<T>>(Items items, Span run) {
            T sum = Op.identity();
            for (uint at = run.start; at < run.end; at++) sum = Op.combine(sum, items[at]);
            return sum;
        }

        /// Combines all elements of a span, for every thread of the group.
        T foldSpan<T, Op : IOperator<T>, Items : IArray<T>>(Items items, Span span, uint lane) {
            T sum = Op.identity();
            T total;
            if (Op.commutes()) {
                // Neighbouring threads read neighbouring elements, which a GPU fetches together.
                uint tile = span.start;
                for (; tile + TILE <= span.end; tile += TILE) {
                    T part = Op.identity();
                    [ForceUnroll]
                    for (uint step = 0; step < RUN; step++)
                        part = Op.combine(part, items[tile + step * THREADS + lane]);
                    sum = Op.combine(sum, part);
                }
                for (uint at = tile + lane; at < span.end; at += THREADS)
                    sum = Op.combine(sum, items[at]);
                scanGroup<T, Op>(sum, lane, total);
                return total;
            }
            for (uint tile = span.start; tile < span.end; tile += TILE) {
                scanGroup<T, Op>(foldRun<T, Op>(items, span.run(tile, lane)), lane, total);
                sum = Op.combine(sum, total);
            }
            return sum;
        }

        /// Leaves the total of each group's span.
        [shader("compute")] [numthreads(THREADS, 1, 1)]
        public void reduce<T, Op : IOperator<T>>(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex,
            StructuredBuffer<T> items, RWStructuredBuffer<T> totals, ConstantBuffer<uint> count,
            uniform Job job)
        {
            T total = foldSpan<T, Op>(items, job.span(group.x, count), lane);
            if (lane == 0) totals[group.x] = total;
        }

        /// Leaves the total of each group's span, or scans each span in place. With several groups,
        /// `totals` then holds what comes before each.
        [shader("compute")] [numthreads(THREADS, 1, 1)]
        public void scan<T, Op : IOperator<T>>(
            uint3 group : SV_GroupID, uint lane : SV_GroupIndex,
            RWStructuredBuffer<T> items, RWStructuredBuffer<T> totals, ConstantBuffer<uint> count,
            uniform Job job)
        {
            Span span = job.span(group.x, count);
            if (job.step == ScanStep.Totals) {
                T total = foldSpan<T, Op>(items, span, lane);
                if (lane == 0) totals[group.x] = total;
                return;
            }
            T carry = job.groups > 1 ? totals[group.x] : Op.identity();
            for (uint tile = span.start; tile < span.end; tile += TILE) {
                Span run = span.run(tile, lane);
                T total;
                T sum = Op.combine(carry, scanGroup<T, Op>(foldRun<T, Op>(items, run), lane, total));
                for (uint at = run.start; at < run.end; at++) {
                    T next = Op.combine(sum, items[at]);
                    items[at] = job.step == ScanStep.Inclusive ? next : sum;
                    sum = next;
                }
                carry = Op.combine(carry, total);
            }
        }
    }

    #[types(float, int, uint)]
    #[specialize(sum = reduce<_, Add<_>>, prefix_sum = scan<_, Add<_>>)]
    pub mod sums {
        use super::operators;
    }
}
