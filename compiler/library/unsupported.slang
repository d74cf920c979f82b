// Names that Slang has and wgpu cannot run.

[__unsupported("wgpu cannot stop a shader; write a flag to a buffer and return")] void abort<each T>(T arguments);
[__unsupported("wgpu cannot stop a shader; write a flag to a buffer and return")] void debugBreak<each T>(T arguments);

[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void getRealtimeClock<each T>(T arguments);
[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void getRealtimeClockLow<each T>(T arguments);
[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void clock2x32ARB<each T>(T arguments);

[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void AllMemoryBarrierWithWaveSync<each T>(T arguments);
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void GroupMemoryBarrierWithWaveSync<each T>(T arguments);
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void AllMemoryBarrierWithWaveMaskSync<each T>(T arguments);
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void GroupMemoryBarrierWithWaveMaskSync<each T>(T arguments);

[__unsupported("wgpu cannot compare and exchange a `float`; keep its bits in a `uint`")] void InterlockedCompareExchangeFloatBitwise<each T>(T arguments);
[__unsupported("wgpu cannot compare and exchange a `float`; keep its bits in a `uint`")] void InterlockedCompareStoreFloatBitwise<each T>(T arguments);

[__unsupported("wgpu has no 16-bit atomics; use `Atomic<float>`")] void InterlockedAddF16Emulated<each T>(T arguments);

[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void __getAddress<each T>(T arguments);
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void loadAligned<each T>(T arguments);
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void storeAligned<each T>(T arguments);

[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] struct ImmutablePtr {}
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] struct LayoutPtr {}
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] struct Ref {}

[__unsupported("tensors are for CUDA; use a `RWStructuredBuffer`")] struct TensorView {}
[__unsupported("tensors are for CUDA; use a `RWStructuredBuffer`")] struct DiffTensorView {}

[__unsupported("wgpu has no texture buffers; use a `ConstantBuffer`")] struct TextureBuffer {}

[__unsupported("wgpu cannot tell helper lanes from others")] void IsHelperLane<each T>(T arguments);

[__unsupported("wgpu has no sparse resources")] void CheckAccessFullyMapped<each T>(T arguments);

[__unsupported("wgpu cannot order fragments; use atomics")] void beginInvocationInterlock<each T>(T arguments);
[__unsupported("wgpu cannot order fragments; use atomics")] void endInvocationInterlock<each T>(T arguments);
[__unsupported("wgpu cannot order fragments; use atomics")] struct RasterizerOrderedStructuredBuffer {}
[__unsupported("wgpu cannot order fragments; use atomics")] struct RasterizerOrderedByteAddressBuffer {}
[__unsupported("wgpu cannot order fragments; use atomics")] struct RasterizerOrderedBuffer {}

[__unsupported("there are no ray-tracing pipelines; use a `RayQuery`")] void TraceRay<each T>(T arguments);

[__unsupported("wgpu takes no cooperative types from SPIR-V; use arrays, vectors and matrices")] struct CoopVec {}
[__unsupported("wgpu takes no cooperative types from SPIR-V; use arrays, vectors and matrices")] struct CoopMat {}

[__unsupported("wgpu lacks this floating-point type; use `half`")] struct BFloat16 {}
[__unsupported("wgpu lacks this floating-point type; use `half`")] struct FloatE4M3 {}
[__unsupported("wgpu lacks this floating-point type; use `half`")] struct FloatE5M2 {}

// The parameters of the stages that wgpu lacks. The other entry points of their file can be compiled.
struct InputPatch<T, let N : int> { T points[N]; __subscript(uint index) -> T { get { return points[index]; } } }
typealias OutputPatch<T, let N : int> = InputPatch<T, N>;
struct PointStream<T>
{
    [__unsupported("wgpu has no geometry stage; draw instances, or fill a buffer in a compute shader")] void Append(T vertex) { __unavailable<int>("wgpu has no geometry stage"); }
    [__unsupported("wgpu has no geometry stage; draw instances, or fill a buffer in a compute shader")] void RestartStrip() { __unavailable<int>("wgpu has no geometry stage"); }
}
typealias LineStream<T> = PointStream<T>;
typealias TriangleStream<T> = PointStream<T>;
