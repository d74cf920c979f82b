// Functions and types that need an extension of a device, or another kind of target.

[__requires("abort")] void abort<each T>(String pattern, expand each T values);
[__requires("abort")] void debugBreak();

[__requires("clock")] uint2 getRealtimeClock();
[__requires("clock")] uint getRealtimeClockLow();
[__requires("clock")] uint2 clock2x32ARB();

[__requires("half_atomics")] void InterlockedAddF16Emulated(Ptr<half> destination, half value, out half original);

[__requires("sparse_resources")] bool CheckAccessFullyMapped(uint status);

// What `spirv_asm`, `__intrinsic_asm` and a `__target_switch` without a case for us stand for.
[__requires("inline_assembly")] T __assembly<T>();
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

[__requires("cooperative_types")]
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

enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

namespace linalg
{
    enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }

    [__requires("cooperative_types")]
    struct CoopMat<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse>
    {
        __init();
        __init(T value);
        [mutating] void fill(T value);
        __subscript(int index) -> T { get; set; }
        This operator+(This other);
        This operator-(This other);
        This operator*(This other);
        This operator*(T factor);
        This operator/(This other);
    }
}
