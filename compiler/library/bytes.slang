// Byte-address buffers. Offsets are in bytes, and values have scalar layout.

[__intrinsic("byte_load")] internal T __byte_load<T, B>(B buffer, uint offset);
[__intrinsic("byte_store")] internal void __byte_store<T, B>(B buffer, uint offset, T value);

// An alignment is a promise that no code here needs, but slangc checks it.
[ForceInline] void __check_alignment(uint alignment)
{
    static_assert((alignment & (alignment - 1)) == 0, "an alignment must be a power of two");
}

extension ByteAddressBuffer
{
    /// The size in bytes.
    void GetDimensions(out uint size) { size = 4 * __length(this.__contents); }
    /// Reads a `uint`, or any plain data.
    [__intrinsic("byte_load")] uint Load(uint offset);
    [__intrinsic("byte_load")] T Load<T>(uint offset);
    /// Reads 2 `uint`s.
    [__intrinsic("byte_load")] uint2 Load2(uint offset);
    /// Reads 3 `uint`s.
    [__intrinsic("byte_load")] uint3 Load3(uint offset);
    /// Reads 4 `uint`s.
    [__intrinsic("byte_load")] uint4 Load4(uint offset);
}

extension ByteAddressBuffer
{
    /// `Load`, at an offset that is a multiple of `alignment`.
    [ForceInline] T LoadAligned<T>(uint offset, constexpr uint alignment = 0) { __check_alignment(alignment); return __byte_load<T>(this, offset); }
    /// `LoadAligned<uint2>`
    [ForceInline] uint2 Load2Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint2>(offset, alignment); }
    /// `LoadAligned<uint3>`
    [ForceInline] uint3 Load3Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint3>(offset, alignment); }
    /// `LoadAligned<uint4>`
    [ForceInline] uint4 Load4Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint4>(offset, alignment); }
}

extension RWByteAddressBuffer
{
    /// The size in bytes.
    void GetDimensions(out uint size) { size = 4 * __length(this.__contents); }
    /// Reads a `uint`, or any plain data.
    [__intrinsic("byte_load")] uint Load(uint offset);
    [__intrinsic("byte_load")] T Load<T>(uint offset);
    /// Reads 2 `uint`s.
    [__intrinsic("byte_load")] uint2 Load2(uint offset);
    /// Reads 3 `uint`s.
    [__intrinsic("byte_load")] uint3 Load3(uint offset);
    /// Reads 4 `uint`s.
    [__intrinsic("byte_load")] uint4 Load4(uint offset);
}

extension RWByteAddressBuffer
{
    /// `Load`, at an offset that is a multiple of `alignment`.
    [ForceInline] T LoadAligned<T>(uint offset, constexpr uint alignment = 0) { __check_alignment(alignment); return __byte_load<T>(this, offset); }
    /// `LoadAligned<uint2>`
    [ForceInline] uint2 Load2Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint2>(offset, alignment); }
    /// `LoadAligned<uint3>`
    [ForceInline] uint3 Load3Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint3>(offset, alignment); }
    /// `LoadAligned<uint4>`
    [ForceInline] uint4 Load4Aligned(uint offset, constexpr uint alignment = 0) { return LoadAligned<uint4>(offset, alignment); }
}

extension RWByteAddressBuffer
{
    /// Writes a `uint`, or any plain data.
    [__intrinsic("byte_store")] void Store(uint offset, uint value);
    [__intrinsic("byte_store")] void Store<T>(uint offset, T value);
    [ForceInline] void Store<T>(uint offset, T value, constexpr uint alignment) { __check_alignment(alignment); __byte_store(this, offset, value); }
    /// `Store`, at an offset that suits the type.
    [__intrinsic("byte_store")] void StoreAligned<T>(uint offset, T value);
}

extension RWByteAddressBuffer
{
    /// Writes 2 `uint`s.
    [ForceInline] void Store2(uint offset, uint2 value, constexpr uint alignment = 0) { Store<uint2>(offset, value, alignment); }
    /// `StoreAligned<uint2>`
    [__intrinsic("byte_store")] void Store2Aligned(uint offset, uint2 value);
    /// Writes 3 `uint`s.
    [ForceInline] void Store3(uint offset, uint3 value, constexpr uint alignment = 0) { Store<uint3>(offset, value, alignment); }
    /// `StoreAligned<uint3>`
    [__intrinsic("byte_store")] void Store3Aligned(uint offset, uint3 value);
    /// Writes 4 `uint`s.
    [ForceInline] void Store4(uint offset, uint4 value, constexpr uint alignment = 0) { Store<uint4>(offset, value, alignment); }
    /// `StoreAligned<uint4>`
    [__intrinsic("byte_store")] void Store4Aligned(uint offset, uint4 value);
}

extension RWByteAddressBuffer
{
    /// `InterlockedAdd` on a `uint`.
    void InterlockedAdd(uint offset, uint value) { __relaxed_add(this.__contents[offset >> 2], value); }
    void InterlockedAdd(uint offset, uint value, out uint original) { original = __relaxed_add(this.__contents[offset >> 2], value); }
    /// `InterlockedMin` on a `uint`.
    void InterlockedMin(uint offset, uint value) { __relaxed_min(this.__contents[offset >> 2], value); }
    void InterlockedMin(uint offset, uint value, out uint original) { original = __relaxed_min(this.__contents[offset >> 2], value); }
    /// `InterlockedMax` on a `uint`.
    void InterlockedMax(uint offset, uint value) { __relaxed_max(this.__contents[offset >> 2], value); }
    void InterlockedMax(uint offset, uint value, out uint original) { original = __relaxed_max(this.__contents[offset >> 2], value); }
    /// `InterlockedAnd` on a `uint`.
    void InterlockedAnd(uint offset, uint value) { __relaxed_and(this.__contents[offset >> 2], value); }
    void InterlockedAnd(uint offset, uint value, out uint original) { original = __relaxed_and(this.__contents[offset >> 2], value); }
    /// `InterlockedOr` on a `uint`.
    void InterlockedOr(uint offset, uint value) { __relaxed_or(this.__contents[offset >> 2], value); }
    void InterlockedOr(uint offset, uint value, out uint original) { original = __relaxed_or(this.__contents[offset >> 2], value); }
    /// `InterlockedXor` on a `uint`.
    void InterlockedXor(uint offset, uint value) { __relaxed_xor(this.__contents[offset >> 2], value); }
    void InterlockedXor(uint offset, uint value, out uint original) { original = __relaxed_xor(this.__contents[offset >> 2], value); }
    /// `InterlockedExchange` on a `uint`.
    void InterlockedExchange(uint offset, uint value) { __relaxed_exchange(this.__contents[offset >> 2], value); }
    void InterlockedExchange(uint offset, uint value, out uint original) { original = __relaxed_exchange(this.__contents[offset >> 2], value); }
    /// `InterlockedCompareExchange` on a `uint`.
    void InterlockedCompareExchange(uint offset, uint expected, uint value, out uint original) { original = __relaxed_compare_exchange(this.__contents[offset >> 2], expected, value); }
    /// `InterlockedCompareStore` on a `uint`.
    void InterlockedCompareStore(uint offset, uint expected, uint value) { __relaxed_compare_exchange(this.__contents[offset >> 2], expected, value); }
}

extension RWByteAddressBuffer
{
    /// Adds to a `float` atomically. It needs no feature of the device.
    void InterlockedAddF32(uint offset, float value, out float original)
    {
        uint seen = __relaxed_load<uint>(this.__contents[offset >> 2]);
        uint expected;
        do
        {
            expected = seen;
            InterlockedCompareExchange(offset, expected, asuint(asfloat(expected) + value), seen);
        } while (seen != expected);
        original = asfloat(seen);
    }
    void InterlockedAddF32(uint offset, float value) { float original; InterlockedAddF32(offset, value, original); }
    /// `InterlockedExchange` on a `float`.
    void InterlockedExchangeFloat(uint offset, float value, out float original) { original = asfloat(__relaxed_exchange(this.__contents[offset >> 2], asuint(value))); }
    /// `InterlockedCompareExchange` on the bits of a `float`.
    void InterlockedCompareExchangeFloatBitwise(uint offset, float expected, float value, out float original)
    {
        original = asfloat(__relaxed_compare_exchange(this.__contents[offset >> 2], asuint(expected), asuint(value)));
    }
    /// `InterlockedCompareStore` on the bits of a `float`.
    void InterlockedCompareStoreFloatBitwise(uint offset, float expected, float value) { InterlockedCompareStore(offset, asuint(expected), asuint(value)); }
}

extension RWByteAddressBuffer
{
    [__requires("wide_byte_atomics")] void InterlockedAdd64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedAdd64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedAddU64(uint offset, uint64_t value) { return __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedMin64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_min(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedMin64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_min(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedMinU64(uint offset, uint64_t value) { return __relaxed_min(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedMax64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_max(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedMax64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_max(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedMaxU64(uint offset, uint64_t value) { return __relaxed_max(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedAnd64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_and(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedAnd64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_and(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedAndU64(uint offset, uint64_t value) { return __relaxed_and(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedOr64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_or(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedOr64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_or(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedOrU64(uint offset, uint64_t value) { return __relaxed_or(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedXor64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_xor(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedXor64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_xor(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedXorU64(uint offset, uint64_t value) { return __relaxed_xor(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedExchange64<T : __BuiltinInt64Type>(uint offset, T value) { __relaxed_exchange(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedExchange64<T : __BuiltinInt64Type>(uint offset, T value, out T original) { original = __relaxed_exchange(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] uint64_t InterlockedExchangeU64(uint offset, uint64_t value) { return __relaxed_exchange(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedAddI64(uint offset, int64_t value) { __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedAddI64(uint offset, int64_t value, out int64_t original) { original = __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("wide_byte_atomics")] void InterlockedCompareExchange64<T : __BuiltinInt64Type>(uint offset, T expected, T value, out T original) { original = __relaxed_compare_exchange(this.__contents[offset >> 2], expected, value); }
    [__requires("wide_byte_atomics")] void InterlockedCompareExchangeU64(uint offset, uint64_t expected, uint64_t value, out uint64_t original) { original = __relaxed_compare_exchange(this.__contents[offset >> 2], expected, value); }
    [__requires("wide_byte_atomics")] void InterlockedCompareStore64<T : __BuiltinInt64Type>(uint offset, T expected, T value) { __relaxed_compare_exchange(this.__contents[offset >> 2], expected, value); }
    [__requires("half_atomics")] void InterlockedAddF16(uint offset, half value, out half original) { original = __add_to_half(this.__contents[offset >> 2], offset & 2, value); }
    [__requires("half_atomics")] void InterlockedAddF16Emulated(uint offset, half value, out half original) { InterlockedAddF16(offset, value, original); }
    [__requires("wide_byte_atomics")] void InterlockedAddF64(uint offset, double value, out double original) { original = __relaxed_add(this.__contents[offset >> 2], value); }
    [__requires("vendor_extensions")] uint _NvInterlockedAddFp16x2(uint offset, uint halves);
}
