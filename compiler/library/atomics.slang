// Atomic operations and barriers. Each operation that has a result gives the value from before it.

/// The types with atomic arithmetic. Of the floats, wgpu can only add and exchange `float`s, in buffers.
typealias IArithmeticAtomicable = IAtomicable;

/// The types with atomic bit operations.
[__scalars("int uint int64_t uint64_t")] interface IBitAtomicable {}

/// How an atomic operation orders other accesses. wgpu's atomics are relaxed, so any other order adds
/// an `AllMemoryBarrier`.
enum MemoryOrder { Relaxed = 0, Acquire = 1, Release = 2, AcquireRelease = 3, SeqCst = 4 }

[ForceInline] void __release(MemoryOrder order)
{
    if (order != MemoryOrder.Relaxed && order != MemoryOrder.Acquire)
        AllMemoryBarrier();
}

[ForceInline] T __acquire<T>(MemoryOrder order, T result)
{
    if (order != MemoryOrder.Relaxed && order != MemoryOrder.Release)
        AllMemoryBarrier();
    return result;
}

// `P` is a `T` or an `Atomic<T>`.
[__intrinsic("atomic_load")] internal T __relaxed_load<T, P>(__constref P place);
[__intrinsic("atomic_store")] internal void __relaxed_store<T, P>(__constref P place, T value);
[__intrinsic("atomic_compare_exchange")] internal T __relaxed_compare_exchange<T, P>(__constref P place, T expected, T value);
[__intrinsic("atomic_exchange")] internal T __relaxed_exchange<T, P>(__constref P place, T value);
[__intrinsic("atomic_add")] internal T __relaxed_add<T, P>(__constref P place, T value);
[__intrinsic("atomic_subtract")] internal T __relaxed_subtract<T, P>(__constref P place, T value);
[__intrinsic("atomic_min")] internal T __relaxed_min<T, P>(__constref P place, T value);
[__intrinsic("atomic_max")] internal T __relaxed_max<T, P>(__constref P place, T value);
[__intrinsic("atomic_and")] internal T __relaxed_and<T, P>(__constref P place, T value);
[__intrinsic("atomic_or")] internal T __relaxed_or<T, P>(__constref P place, T value);
[__intrinsic("atomic_xor")] internal T __relaxed_xor<T, P>(__constref P place, T value);

// Slang's own names for the operations on a plain variable.
[ForceInline] T __atomic_load<T : IAtomicable>(__ref T place, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_load<T>(place)); }
[ForceInline] void __atomic_store<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); __relaxed_store(place, T(value)); }
[ForceInline] T __atomic_exchange<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_exchange(place, T(value))); }
[ForceInline] T __atomic_add<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_add(place, T(value))); }
[ForceInline] T __atomic_sub<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_subtract(place, T(value))); }
[ForceInline] T __atomic_min<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_min(place, T(value))); }
[ForceInline] T __atomic_max<T : IAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_max(place, T(value))); }
[ForceInline] T __atomic_and<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_and(place, T(value))); }
[ForceInline] T __atomic_or<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_or(place, T(value))); }
[ForceInline] T __atomic_xor<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_xor(place, T(value))); }
[ForceInline] T __atomic_compare_exchange<T : IAtomicable, E : __BuiltinType, V : __BuiltinType>(__ref T place, E expected, V value, MemoryOrder success = MemoryOrder.Relaxed, MemoryOrder failure = MemoryOrder.Relaxed)
{
    __release(success);
    return __acquire(failure, __acquire(success, __relaxed_compare_exchange(place, T(expected), T(value))));
}

extension<T : IAtomicable> Atomic<T>
{
    /// Reads the value.
    [__ref] [ForceInline] T load(MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_load<T>(this)); }
    /// Writes the value.
    [__ref] [ForceInline] void store(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); __relaxed_store(this, value); }
    /// Replaces the value.
    [__ref] [ForceInline] T exchange(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_exchange(this, value)); }
    /// Replaces the value if it is `expected`.
    [__ref] [ForceInline] T compareExchange(T expected, T value, MemoryOrder success = MemoryOrder.Relaxed, MemoryOrder failure = MemoryOrder.Relaxed)
    {
        __release(success);
        return __acquire(failure, __acquire(success, __relaxed_compare_exchange(this, expected, value)));
    }
}

extension<T : IAtomicable> Atomic<T>
{
    /// Adds.
    [__ref] [ForceInline] T add(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_add(this, value)); }
    /// Subtracts.
    [__ref] [ForceInline] T sub(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_subtract(this, value)); }
    /// Keeps the lesser value.
    [__ref] [ForceInline] T min(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_min(this, value)); }
    /// Keeps the greater value.
    [__ref] [ForceInline] T max(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_max(this, value)); }
}

extension<T : IBitAtomicable> Atomic<T>
{
    /// Applies `&`.
    [__ref] [ForceInline] T and(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_and(this, value)); }
    /// Applies `|`.
    [__ref] [ForceInline] T or(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_or(this, value)); }
    /// Applies `^`.
    [__ref] [ForceInline] T xor(T value, MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_xor(this, value)); }
    /// Adds one.
    [__ref] [ForceInline] T increment(MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_add(this, T(1))); }
    /// Subtracts one.
    [__ref] [ForceInline] T decrement(MemoryOrder order = MemoryOrder.Relaxed) { __release(order); return __acquire(order, __relaxed_subtract(this, T(1))); }
}

extension<T : IAtomicable> Atomic<T>
{
    /// `add`, without a result.
    [__ref] [ForceInline] void reduceAdd(T value, MemoryOrder order = MemoryOrder.Relaxed) { add(value, order); }
    /// `sub`, without a result.
    [__ref] [ForceInline] void reduceSub(T value, MemoryOrder order = MemoryOrder.Relaxed) { sub(value, order); }
    /// `min`, without a result.
    [__ref] [ForceInline] void reduceMin(T value, MemoryOrder order = MemoryOrder.Relaxed) { min(value, order); }
    /// `max`, without a result.
    [__ref] [ForceInline] void reduceMax(T value, MemoryOrder order = MemoryOrder.Relaxed) { max(value, order); }
}

extension<T : IBitAtomicable> Atomic<T>
{
    /// `and`, without a result.
    [__ref] [ForceInline] void reduceAnd(T value, MemoryOrder order = MemoryOrder.Relaxed) { and(value, order); }
    /// `or`, without a result.
    [__ref] [ForceInline] void reduceOr(T value, MemoryOrder order = MemoryOrder.Relaxed) { or(value, order); }
    /// `xor`, without a result.
    [__ref] [ForceInline] void reduceXor(T value, MemoryOrder order = MemoryOrder.Relaxed) { xor(value, order); }
    /// `increment`, without a result.
    [__ref] [ForceInline] void reduceInc(MemoryOrder order = MemoryOrder.Relaxed) { increment(order); }
    /// `decrement`, without a result.
    [__ref] [ForceInline] void reduceDec(MemoryOrder order = MemoryOrder.Relaxed) { decrement(order); }
}

// As with plain variables, an assignment and a prefix give the new value.
T operator+= <T : IAtomicable, V : __BuiltinType>(__ref Atomic<T> atomic, V value) { return __relaxed_add(atomic, T(value)) + T(value); }
T operator-= <T : IAtomicable, V : __BuiltinType>(__ref Atomic<T> atomic, V value) { return __relaxed_subtract(atomic, T(value)) - T(value); }
T operator&= <T : IBitAtomicable, V : __BuiltinType>(__ref Atomic<T> atomic, V value) { return __relaxed_and(atomic, T(value)) & T(value); }
T operator|= <T : IBitAtomicable, V : __BuiltinType>(__ref Atomic<T> atomic, V value) { return __relaxed_or(atomic, T(value)) | T(value); }
T operator^= <T : IBitAtomicable, V : __BuiltinType>(__ref Atomic<T> atomic, V value) { return __relaxed_xor(atomic, T(value)) ^ T(value); }
T operator++ <T : IBitAtomicable>(__ref Atomic<T> atomic) { return __relaxed_add(atomic, T(1)) + T(1); }
T operator++ <T : IBitAtomicable>(__ref Atomic<T> atomic, int postfix) { return __relaxed_add(atomic, T(1)); }
T operator-- <T : IBitAtomicable>(__ref Atomic<T> atomic) { return __relaxed_subtract(atomic, T(1)) - T(1); }
T operator-- <T : IBitAtomicable>(__ref Atomic<T> atomic, int postfix) { return __relaxed_subtract(atomic, T(1)); }

/// Adds atomically, in a buffer or in group memory.
void InterlockedAdd<T : IArithmeticAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_add(place, T(value)); }
void InterlockedAdd<T : IArithmeticAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_add(place, T(value))); }

/// Keeps the lesser value atomically, in a buffer or in group memory.
void InterlockedMin<T : IArithmeticAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_min(place, T(value)); }
void InterlockedMin<T : IArithmeticAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_min(place, T(value))); }

/// Keeps the greater value atomically, in a buffer or in group memory.
void InterlockedMax<T : IArithmeticAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_max(place, T(value)); }
void InterlockedMax<T : IArithmeticAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_max(place, T(value))); }

/// Applies `&` atomically, in a buffer or in group memory.
void InterlockedAnd<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_and(place, T(value)); }
void InterlockedAnd<T : IBitAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_and(place, T(value))); }

/// Applies `|` atomically, in a buffer or in group memory.
void InterlockedOr<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_or(place, T(value)); }
void InterlockedOr<T : IBitAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_or(place, T(value))); }

/// Applies `^` atomically, in a buffer or in group memory.
void InterlockedXor<T : IBitAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_xor(place, T(value)); }
void InterlockedXor<T : IBitAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_xor(place, T(value))); }

/// Replaces the value atomically, in a buffer or in group memory.
void InterlockedExchange<T : IAtomicable, V : __BuiltinType>(__ref T place, V value) { __relaxed_exchange(place, T(value)); }
void InterlockedExchange<T : IAtomicable, V : __BuiltinType, O : __BuiltinType>(__ref T place, V value, out O original) { original = O(__relaxed_exchange(place, T(value))); }

/// Replaces the value atomically if it is `expected`.
void InterlockedCompareExchange<T : IBitAtomicable, E : __BuiltinType, V : __BuiltinType, O : __BuiltinType>(__ref T place, E expected, V value, out O original)
{
    original = O(__relaxed_compare_exchange(place, T(expected), T(value)));
}

/// `InterlockedCompareExchange`, without a result.
void InterlockedCompareStore<T : IBitAtomicable, E : __BuiltinType, V : __BuiltinType>(__ref T place, E expected, V value)
{
    __relaxed_compare_exchange(place, T(expected), T(value));
}

/// `InterlockedCompareExchange` on the bits of a `float`.
void InterlockedCompareExchangeFloatBitwise(__ref float place, float expected, float value, out float original) { original = __relaxed_compare_exchange(place, expected, value); }
void InterlockedCompareExchangeFloatBitwise(__ref float place, float expected, float value) { __relaxed_compare_exchange(place, expected, value); }
/// The same, without a result.
void InterlockedCompareStoreFloatBitwise(__ref float place, float expected, float value) { __relaxed_compare_exchange(place, expected, value); }

/// Waits for all threads of the group, and for their writes to group memory. All must reach it together.
[__intrinsic("group_barrier")] void GroupMemoryBarrierWithGroupSync();

/// Orders this thread's accesses to group memory. On Metal and the web it also waits for the group.
[__intrinsic("group_fence")] void GroupMemoryBarrier();

/// Waits for all threads of the group, and for their writes to buffers and textures. All must reach it together.
[__intrinsic("device_barrier")] void DeviceMemoryBarrierWithGroupSync();

/// Orders this thread's accesses to buffers and textures. On Metal and the web it also waits for the group.
[__intrinsic("device_fence")] void DeviceMemoryBarrier();

/// Waits for all threads of the group, and for their writes to all memory. All must reach it together.
[__intrinsic("all_barrier")] void AllMemoryBarrierWithGroupSync();

/// Orders this thread's accesses to all memory. On Metal and the web it also waits for the group.
[__intrinsic("all_fence")] void AllMemoryBarrier();

/// Waits for the active lanes of the wave, and for their writes to group memory. On Metal it waits for the group.
[__intrinsic("group_wave_barrier")] void GroupMemoryBarrierWithWaveSync();
void GroupMemoryBarrierWithWaveMaskSync(uint mask) { GroupMemoryBarrierWithWaveSync(); }

/// The same, for their writes to all memory.
[__intrinsic("all_wave_barrier")] void AllMemoryBarrierWithWaveSync();
void AllMemoryBarrierWithWaveMaskSync(uint mask) { AllMemoryBarrierWithWaveSync(); }

/// Reads group memory between two barriers, so that all threads get the same value. All must reach it together.
T workgroupUniformLoad<T>(__constref T place)
{
    GroupMemoryBarrierWithGroupSync();
    T value = place;
    GroupMemoryBarrierWithGroupSync();
    return value;
}

/// The `[numthreads]` of the entry point.
[__intrinsic("workgroup_size")] uint3 WorkgroupSize();

/// The number of groups in the dispatch.
[__intrinsic("workgroup_count")] uint3 WorkgroupCount();
