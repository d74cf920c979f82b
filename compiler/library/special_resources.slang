// Resources whose every use needs a capability. Where no profile has that, the struct holds an ordinary resource that
// nothing reads, so that it takes its binding number.

[__requires("texture_buffers")]
struct TextureBuffer<T>
{
    StructuredBuffer<uint> elements;
    property T __pointee { get; }
}

/// A `Texture2DMS` that shaders read and write.
[__requires("multisampled_storage")]
struct RWTexture2DMS<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0>
{
    __Image<T, __Shape.D2Multisampled, __Class.ReadWrite> __image;

    T Load(int2 at, int sampleIndex, int2 offset = 0) { return __texel_load<T>(__image, at + reinterpret<int2>(offset), sampleIndex); }
    T Load(int2 at, int sampleIndex, int2 offset, out uint status) { return __load_resident<T>(__image, at + reinterpret<int2>(offset), sampleIndex, status); }
    void GetDimensions<U : __BuiltinArithmeticType>(out U width, out U height, out U samples)
    {
        let size = __texture_size(__image, 0);
        width = U(size.x);
        height = U(size.y);
        samples = U(__texture_samples(__image));
    }
    __subscript(uint2 at) -> T { get { return this[at, 0]; } [nonmutating] set { this[at, 0] = newValue; } }
    __subscript(uint2 at, int sampleIndex) -> T
    {
        get { return __texel_load<T>(__image, at, sampleIndex); }
        [nonmutating] set { __texel_store(__image, uint3(at, sampleIndex), newValue); }
    }
}

/// Layers of those.
[__requires("multisampled_storage")]
struct RWTexture2DMSArray<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0>
{
    __Image<T, __Shape.D2MultisampledArray, __Class.ReadWrite> __image;

    T Load(int3 at, int sampleIndex, int2 offset = 0) { return __texel_load<T>(__image, at + reinterpret<int3>(offset), sampleIndex); }
    T Load(int3 at, int sampleIndex, int2 offset, out uint status) { return __load_resident<T>(__image, at + reinterpret<int3>(offset), sampleIndex, status); }
    void GetDimensions<U : __BuiltinArithmeticType>(out U width, out U height, out U layers, out U samples)
    {
        let size = __texture_size(__image, 0);
        width = U(size.x);
        height = U(size.y);
        layers = U(size.z);
        samples = U(__texture_samples(__image));
    }
    __subscript(uint3 at) -> T { get { return this[at, 0]; } [nonmutating] set { this[at, 0] = newValue; } }
    __subscript(uint3 at, int sampleIndex) -> T
    {
        get { return __texel_load<T>(__image, at, sampleIndex); }
        [nonmutating] set { __texel_store(__image, uint4(at, sampleIndex), newValue); }
    }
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

void __order() { __order_fragments("RasterizerOrdered"); }

[__requires("fragment_interlock")]
struct RasterizerOrderedBuffer<T : ITexelElement>
{
    RWStructuredBuffer<T, ScalarDataLayout> __texels;

    T Load(int index) { return this[index]; }
    T Load(int index, out uint status) { status = 0; return this[index]; }
    void GetDimensions(out uint count) { count = __texels.getCount(); }
    __subscript(uint index) -> T { [__indirect] ref { __order(); return __texels[index]; } }
}

[__requires("fragment_interlock")]
struct RasterizerOrderedStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
{
    RWStructuredBuffer<T, L> elements;

    T Load(int index) { return this[index]; }
    void GetDimensions(out uint count, out uint stride) { elements.GetDimensions(count, stride); }
    __subscript(uint index) -> T { [__indirect] ref { __order(); return elements[index]; } }
}

[__requires("fragment_interlock")]
struct RasterizerOrderedByteAddressBuffer
{
    RWByteAddressBuffer elements;

    uint Load(uint offset) { return Load<uint>(offset); }
    uint2 Load2(uint offset) { return Load<uint2>(offset); }
    uint3 Load3(uint offset) { return Load<uint3>(offset); }
    uint4 Load4(uint offset) { return Load<uint4>(offset); }
    T Load<T>(uint offset) { __order(); return elements.Load<T>(offset); }
    void Store<T>(uint offset, T value) { __order(); elements.Store<T>(offset, value); }
    void Store2(uint offset, uint2 value) { Store(offset, value); }
    void Store3(uint offset, uint3 value) { Store(offset, value); }
    void Store4(uint offset, uint4 value) { Store(offset, value); }
    void GetDimensions(out uint size) { elements.GetDimensions(size); }
}

[__requires("fragment_interlock")]
struct __Ordered<T, let S : __Shape, let N : int> : __Texture<T, S, __Class.ReadWrite>, IOpaqueDescriptor
{
    T Load(vector<int, N> at) { __order(); return __texel_load<T>(__image, at, 0); }
    void Store(vector<uint, N> at, T value) { __order(); __texel_store(__image, at, value); }
    __subscript(vector<uint, N> at) -> T { get { return Load(vector<int, N>(at)); } [nonmutating] set { Store(at, newValue); } }
}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture1D<T : ITexelElement = float4> : __Ordered<T, __Shape.D1, 1> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture1DArray<T : ITexelElement = float4> : __Ordered<T, __Shape.D1Array, 2> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture2D<T : ITexelElement = float4> : __Ordered<T, __Shape.D2, 2> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture2DArray<T : ITexelElement = float4> : __Ordered<T, __Shape.D2Array, 3> {}
[__requires("fragment_interlock")] struct RasterizerOrderedTexture3D<T : ITexelElement = float4> : __Ordered<T, __Shape.D3, 3> {}
