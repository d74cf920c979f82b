// Resources whose every use needs a capability. Each holds an ordinary resource that nothing reads, so that it takes
// its binding number.

[__requires("texture_buffers")]
struct TextureBuffer<T>
{
    StructuredBuffer<uint> elements;
    property T __pointee { get; }
}

[__requires("multisampled_storage")]
struct RWTexture2DMS<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0>
{
    __Image<float4, __Shape.D2, __Class.ReadWrite> __image;
    T Load(int2 at, int sampleIndex, int2 offset = 0);
    T Load(int2 at, int sampleIndex, int2 offset, out uint status);
    void GetDimensions<U : __BuiltinArithmeticType>(out U width, out U height, out U samples);
    __subscript(uint2 at) -> T { get; [nonmutating] set; }
    __subscript(uint2 at, int sampleIndex) -> T { get; [nonmutating] set; }
}

[__requires("multisampled_storage")]
struct RWTexture2DMSArray<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0>
{
    __Image<float4, __Shape.D2, __Class.ReadWrite> __image;
    T Load(int3 at, int sampleIndex, int2 offset = 0);
    T Load(int3 at, int sampleIndex, int2 offset, out uint status);
    void GetDimensions<U : __BuiltinArithmeticType>(out U width, out U height, out U layers, out U samples);
    __subscript(uint3 at) -> T { get; [nonmutating] set; }
    __subscript(uint3 at, int sampleIndex) -> T { get; [nonmutating] set; }
}

struct SAMPLER_FEEDBACK_MIN_MIP {}
struct SAMPLER_FEEDBACK_MIP_REGION_USED {}

[__requires("sampler_feedback")]
struct FeedbackTexture2D<T, let sampleCount : int = 0, let format : int = 0>
{
    __Image<float4, __Shape.D2, __Class.ReadWrite> __image;
    void WriteSamplerFeedback<S>(Texture2D<S> texture, SamplerState sampler, float2 at, float lowestLevel = 0);
    void WriteSamplerFeedbackBias<S>(Texture2D<S> texture, SamplerState sampler, float2 at, float bias, float lowestLevel = 0);
    void WriteSamplerFeedbackGrad<S>(Texture2D<S> texture, SamplerState sampler, float2 at, float2 x, float2 y, float lowestLevel = 0);
    void WriteSamplerFeedbackLevel<S>(Texture2D<S> texture, SamplerState sampler, float2 at, float level);
}

[__requires("sampler_feedback")]
struct FeedbackTexture2DArray<T, let sampleCount : int = 0, let format : int = 0>
{
    __Image<float4, __Shape.D2Array, __Class.ReadWrite> __image;
    void WriteSamplerFeedback<S>(Texture2DArray<S> texture, SamplerState sampler, float3 at, float lowestLevel = 0);
    void WriteSamplerFeedbackBias<S>(Texture2DArray<S> texture, SamplerState sampler, float3 at, float bias, float lowestLevel = 0);
    void WriteSamplerFeedbackGrad<S>(Texture2DArray<S> texture, SamplerState sampler, float3 at, float2 x, float2 y, float lowestLevel = 0);
    void WriteSamplerFeedbackLevel<S>(Texture2DArray<S> texture, SamplerState sampler, float3 at, float level);
}

[__requires("fragment_interlock")]
struct RasterizerOrderedBuffer<T : ITexelElement>
{
    RWStructuredBuffer<T, ScalarDataLayout> __texels;
    T Load(int index);
    T Load(int index, out uint status);
    void GetDimensions(out uint count);
    __subscript(uint index) -> T { get; [nonmutating] set; }
}

[__requires("fragment_interlock")]
struct RasterizerOrderedStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
{
    RWStructuredBuffer<T, L> elements;
    T Load(int index);
    void GetDimensions(out uint count, out uint stride);
    __subscript(uint index) -> T { get; [nonmutating] set; }
}

[__requires("fragment_interlock")]
struct RasterizerOrderedByteAddressBuffer
{
    RWByteAddressBuffer elements;
    uint Load(uint offset);
    uint2 Load2(uint offset);
    uint3 Load3(uint offset);
    uint4 Load4(uint offset);
    T Load<T>(uint offset);
    void Store<T>(uint offset, T value);
    void Store2(uint offset, uint2 value);
    void Store3(uint offset, uint3 value);
    void Store4(uint offset, uint4 value);
    void GetDimensions(out uint size);
}

[__requires("fragment_interlock")]
struct __Ordered<T, let S : __Shape, let N : int> : __Texture<T, S, __Class.ReadWrite>, IOpaqueDescriptor
{
    T Load(vector<int, N> at);
    __subscript(vector<uint, N> at) -> T { get; [nonmutating] set; }
}

[__requires("fragment_interlock")] struct RasterizerOrderedTexture1D<T : ITexelElement = float4> : __Ordered<T, __Shape.D1, 1> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture1DArray<T : ITexelElement = float4> : __Ordered<T, __Shape.D1Array, 2> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture2D<T : ITexelElement = float4> : __Ordered<T, __Shape.D2, 2> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture2DArray<T : ITexelElement = float4> : __Ordered<T, __Shape.D2Array, 3> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture3D<T : ITexelElement = float4> : __Ordered<T, __Shape.D3, 3> {}
