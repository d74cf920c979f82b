// Names that Slang has and wgpu cannot run.

[__unsupported("wgpu cannot print from a shader; write the values to a buffer")] void printf();

[__unsupported("wgpu cannot stop a shader; write a flag to a buffer and return")] void abort();
[__unsupported("wgpu cannot stop a shader; write a flag to a buffer and return")] void debugBreak();

[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void getRealtimeClock();
[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void getRealtimeClockLow();
[__unsupported("wgpu has no clock in shaders; use timestamp queries")] void clock2x32ARB();

[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void AllMemoryBarrierWithWaveSync();
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void GroupMemoryBarrierWithWaveSync();
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void AllMemoryBarrierWithWaveMaskSync();
[__unsupported("wgpu takes no barrier for one wave from SPIR-V; use `AllMemoryBarrierWithGroupSync`")] void GroupMemoryBarrierWithWaveMaskSync();

[__unsupported("wgpu cannot compare and exchange a `float`; keep its bits in a `uint`")] void InterlockedCompareExchangeFloatBitwise();
[__unsupported("wgpu cannot compare and exchange a `float`; keep its bits in a `uint`")] void InterlockedCompareStoreFloatBitwise();

[__unsupported("wgpu has no 16-bit atomics; use `Atomic<float>`")] void InterlockedAddF16Emulated();

[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void __getAddress();
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void loadAligned();
[__unsupported("wgpu has no pointers; index a `RWStructuredBuffer`, or pass `inout`")] void storeAligned();

[__unsupported("wgpu cannot tell helper lanes from others")] void IsHelperLane();

[__unsupported("wgpu has no sparse resources")] void CheckAccessFullyMapped();

[__unsupported("wgpu cannot order fragments; use atomics")] void beginInvocationInterlock();
[__unsupported("wgpu cannot order fragments; use atomics")] void endInvocationInterlock();
[__unsupported("wgpu cannot order fragments; use atomics")] struct RasterizerOrderedStructuredBuffer {}
[__unsupported("wgpu cannot order fragments; use atomics")] struct RasterizerOrderedByteAddressBuffer {}

[__unsupported("wgpu takes no ray tracing from SPIR-V; traverse your own structure in a compute shader")] void TraceRay();
[__unsupported("wgpu takes no ray tracing from SPIR-V; traverse your own structure in a compute shader")] struct RayQuery {}
[__unsupported("wgpu takes no ray tracing from SPIR-V; traverse your own structure in a compute shader")] struct RaytracingAccelerationStructure {}

[__unsupported("wgpu takes no mesh shaders from SPIR-V; use a vertex shader")] void DispatchMesh();
[__unsupported("wgpu takes no mesh shaders from SPIR-V; use a vertex shader")] void SetMeshOutputCounts();

[__unsupported("wgpu takes no cooperative types from SPIR-V; use arrays, vectors and matrices")] struct CoopVec {}
[__unsupported("wgpu takes no cooperative types from SPIR-V; use arrays, vectors and matrices")] struct CoopMat {}

[__unsupported("wgpu lacks this floating-point type; use `half`")] struct BFloat16 {}
[__unsupported("wgpu lacks this floating-point type; use `half`")] struct FloatE4M3 {}
[__unsupported("wgpu lacks this floating-point type; use `half`")] struct FloatE5M2 {}
