// Functions and types that need an extension of a device, or another kind of target.

[__intrinsic("abort")] internal void __abort<each T>(String pattern, expand each T values);
/// Stops the device, with a message for the host.
[__requires("abort")] void abort<each T>(String pattern, expand each T values) { __abort(pattern, expand each values); }
/// Stops in a debugger, if there is one.
[__requires("abort")] void debugBreak() { spirv_asm { %set = OpExtInstImport "NonSemantic.DebugBreak"; %unused:__void = OpExtInst %set 1 }; }
/// The low and the high word of the device's clock.
[__requires("clock")] uint2 getRealtimeClock() { return spirv_asm { result:$$uint2 = OpReadClockKHR Device }; }
/// Its low word.
[__requires("clock")] uint getRealtimeClockLow() { return getRealtimeClock().x; }
/// The same for a clock that only the threads of one wave share.
[__requires("clock")] uint2 clock2x32ARB() { return spirv_asm { result:$$uint2 = OpReadClockKHR Subgroup }; }
[__requires("clock")] uint64_t clockARB() { return bit_cast<uint64_t>(clock2x32ARB()); }
[__requires("half_atomics")] void InterlockedAddF16Emulated(Ptr<half> destination, half value, out half original)
{
    let address = destination.__address;
    original = __add_to_half(*Ptr<uint>(address & ~uint64_t(3)), uint(address & 2), value);
}
// Adds to the half that starts at this byte of the word, and gives what it was.
half __add_to_half(__ref uint word, uint offset, half value)
{
    uint seen = __relaxed_load<uint>(word);
    uint expected;
    do
    {
        expected = seen;
        let sum = half(f16tof32(expected >> 8 * offset)) + value;
        seen = __relaxed_compare_exchange(word, expected, bitfieldInsert(expected, f32tof16(float(sum)), 8 * offset, 16));
    } while (seen != expected);
    return half(f16tof32(seen >> 8 * offset));
}
/// Whether all that an access has read, by its `status`, was in memory.
[__requires("sparse_resources")] bool CheckAccessFullyMapped(uint status)
{
    return spirv_asm { OpCapability SparseResidency; result:$$bool = OpImageSparseTexelsResident $status };
}

// What `spirv_asm`, `__intrinsic_asm` and a `__target_switch` without a case for us stand for.
[__requires("inline_assembly")] T __spirv_assembly<T>(String text);
[__requires("target_intrinsics")] T __assembly<T>();
[__requires("other_targets")] T __missing_target_case<T>();

[__requires("small_floats")]
struct BFloat16
{
    uint16_t __bits;
    __init() {}
    __init(float value);
}

[__requires("small_floats")]
struct FloatE4M3
{
    uint8_t __bits;
    __init() {}
    __init(float value);
}

[__requires("small_floats")]
struct FloatE5M2
{
    uint8_t __bits;
    __init() {}
    __init(float value);
}

[__requires("vendor_extensions")]
struct CoopVec<T : __BuiltinArithmeticType, let N : int>
{
    __init();
    __init(T value);
    int getCount() { return N; }
    [mutating] void fill(T value);
    __subscript(int index) -> T { get; set; }
    This operator+(This other);
    This operator-(This other);
    This operator*(This other);
    This operator*(T factor);
    This operator/(This other);
}

// Invocation reordering.
[__requires("vendor_extensions")]
struct HitObject
{
    __init();
    static HitObject TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, RayDesc ray, inout P carried);
    static HitObject MakeMiss(uint miss, RayDesc ray);
    static HitObject MakeNop();
    static void Invoke<P>(RaytracingAccelerationStructure scene, HitObject hit, inout P carried);
    static void Invoke<P>(HitObject hit, inout P carried);
    bool IsHit();
    bool IsMiss();
    bool IsNop();
    RayDesc GetRayDesc();
    uint GetInstanceIndex();
    uint GetInstanceID();
    uint GetGeometryIndex();
    uint GetPrimitiveIndex();
    uint GetHitKind();
    uint GetShaderTableIndex();
    A GetAttributes<A>();
    float4x3 GetObjectToWorld();
    float4x3 GetWorldToObject();
    float3 GetWorldRayOrigin();
    float3 GetWorldRayDirection();
    float3 GetObjectRayOrigin();
    float3 GetObjectRayDirection();
    float GetRayTMin();
    float GetRayTCurrent();
    float GetCurrentTime();
    uint GetRayFlags();
    uint2 GetShaderRecordBufferHandle();
    [mutating] void SetShaderTableIndex(uint index);
}
[__requires("vendor_extensions")] void ReorderThread(uint hint, uint hintBits);
[__requires("vendor_extensions")] void ReorderThread(HitObject hit, uint hint = 0, uint hintBits = 0);

/// The threads that an operation concerns.
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }
