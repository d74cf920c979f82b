// Textures and samplers. In the bases, `N` counts a texture's coordinates with the layer, `D` counts
// them without it, and `L` counts those of `Load`, which end with the level.
//
// As in Slang, a sample count and a format may follow the texel type. The checker drops them.

/// The types that a texture can hold: scalars and vectors of up to 32 bits.
[__shapes("int8_t uint8_t int16_t uint16_t int uint half float")] interface ITexelElement {}

extension<T : ITexelElement> T
{
    /// The type of one channel.
    typealias Element = __ScalarOf<T>;
    /// The number of channels.
    static const int elementCount = sizeof(T) / sizeof(__ScalarOf<T>);
}

/// How a texture is filtered and wrapped.
[__builtin("sampler")] struct SamplerState {}
/// A sampler that compares depths.
[__builtin("comparison_sampler")] struct SamplerComparisonState {}

// In the order of `TextureShape` and `TextureClass` in the IR.
enum __Shape { D1, D1Array, D2, D2Array, D2Multisampled, D3, Cube, CubeArray, D2MultisampledArray }
enum __Class { Sampled, Depth, ReadWrite, WriteOnly }

[__builtin("texture")] struct __Image<T, let S : __Shape, let C : __Class> {}

[__intrinsic("sample")] internal T __sample<T, I, M, P, O>(I image, M sampler, P at, O offset);
[__intrinsic("sample_bias")] internal T __sample_bias<T, I, M, P, O>(I image, M sampler, P at, O offset, float bias);
[__intrinsic("sample_level")] internal T __sample_level<T, I, M, P, O>(I image, M sampler, P at, O offset, float level);
[__intrinsic("sample_gradient")] internal T __sample_gradient<T, I, M, P, O, G>(I image, M sampler, P at, O offset, G x, G y);
[__intrinsic("sample_compare")] internal float __sample_compare<I, M, P, O>(I image, M sampler, P at, O offset, float depth);
[__intrinsic("sample_compare_level")] internal float __sample_compare_level<I, M, P, O>(I image, M sampler, P at, O offset, float depth, float level);
[__intrinsic("gather")] internal T __gather<T, I, M, P, O>(I image, M sampler, P at, O offset, int component);
[__intrinsic("gather_compare")] internal float4 __gather_compare<I, M, P, O>(I image, M sampler, P at, O offset, float depth);
[__intrinsic("texel_load")] internal T __texel_load<T, I, P>(I image, P at, int levelOrSample);
[__intrinsic("texel_store")] internal void __texel_store<I, P, T>(I image, P at, T value);
[__intrinsic("texture_layers")] internal uint __texture_layers<I>(I image);
[__intrinsic("texture_size")] internal uint3 __texture_size<I>(I image, uint level);
[__intrinsic("texture_levels")] internal uint __texture_levels<I>(I image);
[__intrinsic("texture_samples")] internal uint __texture_samples<I>(I image);
[__requires("level_clamp")] internal void __clamp_level();
[__intrinsic("unavailable")] internal T __unavailable<T>(String why);

// The accesses that only Vulkan has. `R` is a texel, or a `__Resident` one.
struct __Resident<T> { uint status; T texel; }
T __unwrap<T>(__Resident<T> read, out uint status) { status = read.status; return read.texel; }
// As `SampleForm` in the IR reads it.
enum __Form : uint { Implicit, Bias, Level, Gradient, Compare, CompareBias, CompareLevel, CompareGradient }
[__intrinsic("sample_with")] internal R __sample_with<R, I, M, P, O>(I image, M sampler, P at, O offset, __Form form, float depth, float bias, float unused, float lowestLevel);
[__intrinsic("sample_at_level_with")] internal R __sample_at_level_with<R, I, M, P, O, G>(I image, M sampler, P at, O offset, __Form form, float depth, G x, G y, float lowestLevel);
[__intrinsic("texel_load_with_status")] internal __Resident<T> __texel_load_with_status<T, I, P>(I image, P at, int levelOrSample);
[__intrinsic("sampled_level")] internal float2 __sampled_level<I, M, P>(I image, M sampler, P at);

// Where a profile has no sparse resources, all of a texture is resident.
T __load_resident<T, I, P>(I image, P at, int levelOrSample, out uint status)
{
    if (__has("sparse_resources"))
        return __unwrap(__texel_load_with_status<T>(image, at, levelOrSample), status);
    status = 0;
    return __texel_load<T>(image, at, levelOrSample);
}

// One offset for each of the four texels.
vector<T, 4> __gather_each<T, I, M, P>(I image, M sampler, P at, int2 a, int2 b, int2 c, int2 d, int component)
{
    var texels = __gather<vector<T, 4>>(image, sampler, at, d, component);
    texels[0] = __gather<vector<T, 4>>(image, sampler, at, a, component)[3];
    texels[1] = __gather<vector<T, 4>>(image, sampler, at, b, component)[3];
    texels[2] = __gather<vector<T, 4>>(image, sampler, at, c, component)[3];
    return texels;
}

float4 __gather_compare_each<I, M, P>(I image, M sampler, P at, float depth, int2 a, int2 b, int2 c, int2 d)
{
    var texels = __gather_compare(image, sampler, at, d, depth);
    texels[0] = __gather_compare(image, sampler, at, a, depth)[3];
    texels[1] = __gather_compare(image, sampler, at, b, depth)[3];
    texels[2] = __gather_compare(image, sampler, at, c, depth)[3];
    return texels;
}

struct __Texture<T, let S : __Shape, let C : __Class>
{
    __Image<T, S, C> __image;

    // The width, then the height, the depth, the layers or the samples, as far as it has them.
    uint __extent(int count, int index, uint level)
    {
        let isArray = S == __Shape.D1Array || S == __Shape.D2Array || S == __Shape.CubeArray;
        let wanted = S == __Shape.D1 ? 1 : S == __Shape.D1Array || S == __Shape.D2 || S == __Shape.Cube ? 2 : 3;
        static_assert(count == wanted, "`GetDimensions` of this texture takes another number of arguments");
        if (isArray && index == count - 1)
            return __texture_layers(__image);
        if (S == __Shape.D2Multisampled && index == 2)
            return __texture_samples(__image);
        return __texture_size(__image, level)[index];
    }

    /// The size of the first level.
    void GetDimensions<U : __BuiltinArithmeticType>(out U width) { width = U(__extent(1, 0, 0)); }
    void GetDimensions<U : __BuiltinArithmeticType>(out U width, out U height) { width = U(__extent(2, 0, 0)); height = U(__extent(2, 1, 0)); }
    void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType>(out U width, out U height, out V depth)
    {
        width = U(__extent(3, 0, 0));
        height = U(__extent(3, 1, 0));
        depth = V(__extent(3, 2, 0));
    }
}

struct __Level<T, let S : __Shape, let C : __Class, let N : int>
{
    __Image<T, S, C> image;
    int level;
    __subscript(vector<uint, N> at) -> T { get { return __texel_load<T>(image, at, level); } }
}

struct __Levels<T, let S : __Shape, let C : __Class, let N : int>
{
    __Image<T, S, C> image;
    __subscript(uint level) -> __Level<T, S, C, N> { get { return { image, int(level) }; } }
}

struct __Mipmapped<T, let S : __Shape, let C : __Class, let N : int, let D : int, let L : int> : __Texture<T, S, C>
{
    /// The size of a level, and the number of levels.
    void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType>(uint level, out U width, out U height, out V levels)
    {
        width = U(__extent(2, 0, level));
        height = U(__extent(2, 1, level));
        levels = V(__texture_levels(__image));
    }
    void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType, W : __BuiltinArithmeticType>(uint level, out U width, out U height, out V depth, out W levels)
    {
        width = U(__extent(3, 0, level));
        height = U(__extent(3, 1, level));
        depth = V(__extent(3, 2, level));
        levels = W(__texture_levels(__image));
    }

    /// One texel, unfiltered. The last coordinate is the level.
    T Load(vector<int, L> at) { return __texel_load<T>(__image, reinterpret<vector<int, N>>(at), at[L - 1]); }
    T Load(vector<int, L> at, constexpr vector<int, D> offset) { return Load(at + reinterpret<vector<int, L>>(offset)); }
    T Load(vector<int, L> at, constexpr vector<int, D> offset, out uint status) { return __load_resident<T>(__image, reinterpret<vector<int, N>>(at) + reinterpret<vector<int, N>>(offset), at[L - 1], status); }
    /// One texel of the first level.
    __subscript(vector<uint, N> at) -> T { get { return __texel_load<T>(__image, at, 0); } }
    /// `mips[level][at]` is one texel of a level.
    property __Levels<T, S, C, N> mips { get { return { __image }; } }
}

struct __Separate<T, let S : __Shape, let C : __Class, let N : int, let D : int, let L : int> : __Mipmapped<T, S, C, N, D, L>, IOpaqueDescriptor
{
    /// Filters texels, at the level that the derivatives of the coordinates give.
    T Sample(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __sample<T>(__image, sampler, at, offset); }
    T Sample(SamplerState sampler, vector<float, N> at, vector<int, D> offset, float lowestLevel)
    {
        if (__has("level_clamp"))
            return __sample_with<T>(__image, sampler, at, offset, __Form.Implicit, 0.0, 0.0, 0.0, lowestLevel);
        if (lowestLevel > 0)
            __clamp_level();
        return Sample(sampler, at, offset);
    }
    /// The same, with a number added to the level.
    T SampleBias(SamplerState sampler, vector<float, N> at, float bias, vector<int, D> offset = 0) { return __sample_bias<T>(__image, sampler, at, offset, bias); }
    /// Filters texels at a level. Any stage can do this.
    T SampleLevel(SamplerState sampler, vector<float, N> at, float level, vector<int, D> offset = 0) { return __sample_level<T>(__image, sampler, at, offset, level); }
    /// Filters texels, at the level that these derivatives give.
    T SampleGrad(SamplerState sampler, vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset = 0) { return __sample_gradient<T>(__image, sampler, at, offset, x, y); }
    /// The filtered share of the texels that pass the sampler's comparison with a depth.
    float SampleCmp(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset = 0) { return __sample_compare(__image, sampler, at, offset, depth); }
    float SampleCmpLevelZero(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset = 0) { return __sample_compare_level(__image, sampler, at, offset, depth, 0.0); }
    float SampleCmpLevel(SamplerComparisonState sampler, vector<float, N> at, float depth, float level, vector<int, D> offset = 0) { return __sample_compare_level(__image, sampler, at, offset, depth, level); }
    /// One channel of the four texels that bilinear filtering would blend.
    vector<__ScalarOf<T>, 4> Gather(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 0); }
    vector<__ScalarOf<T>, 4> GatherRed(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 0); }
    vector<__ScalarOf<T>, 4> GatherGreen(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 1); }
    vector<__ScalarOf<T>, 4> GatherBlue(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 2); }
    vector<__ScalarOf<T>, 4> GatherAlpha(SamplerState sampler, vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 3); }
    vector<__ScalarOf<T>, 4> Gather(SamplerState sampler, vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 0); }
    vector<__ScalarOf<T>, 4> GatherRed(SamplerState sampler, vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 0); }
    vector<__ScalarOf<T>, 4> GatherGreen(SamplerState sampler, vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 1); }
    vector<__ScalarOf<T>, 4> GatherBlue(SamplerState sampler, vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 2); }
    vector<__ScalarOf<T>, 4> GatherAlpha(SamplerState sampler, vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 3); }
    /// Whether each of those texels passes the comparison.
    float4 GatherCmp(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset = 0) { return __gather_compare(__image, sampler, at, offset, depth); }
    float4 GatherCmp(SamplerComparisonState sampler, vector<float, N> at, float depth, int2 a, int2 b, int2 c, int2 d) { return __gather_compare_each(__image, sampler, at, depth, a, b, c, d); }
    float4 GatherCmpRed(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset = 0) { return __gather_compare(__image, sampler, at, offset, depth); }
    float4 GatherCmpRed(SamplerComparisonState sampler, vector<float, N> at, float depth, int2 a, int2 b, int2 c, int2 d) { return __gather_compare_each(__image, sampler, at, depth, a, b, c, d); }

    // Where a profile has no sparse resources, a status is always zero.
    T Sample(SamplerState sampler, vector<float, N> at, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<T>>(__image, sampler, at, offset, __Form.Implicit, 0.0, 0.0, 0.0, lowestLevel), status);
        status = 0;
        return Sample(sampler, at, offset, lowestLevel);
    }
    T SampleBias(SamplerState sampler, vector<float, N> at, float bias, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<T>>(__image, sampler, at, offset, __Form.Bias, 0.0, bias, 0.0, lowestLevel), status);
        status = 0;
        if (lowestLevel > 0)
            __clamp_level();
        return SampleBias(sampler, at, bias, offset);
    }
    T SampleLevel(SamplerState sampler, vector<float, N> at, float level, vector<int, D> offset, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<T>>(__image, sampler, at, offset, __Form.Level, 0.0, level, 0.0, 0.0), status);
        status = 0;
        return SampleLevel(sampler, at, level, offset);
    }
    T SampleGrad(SamplerState sampler, vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset, float lowestLevel)
    {
        if (__has("level_clamp"))
            return __sample_at_level_with<T>(__image, sampler, at, offset, __Form.Gradient, 0.0, x, y, lowestLevel);
        if (lowestLevel > 0)
            __clamp_level();
        return SampleGrad(sampler, at, x, y, offset);
    }
    T SampleGrad(SamplerState sampler, vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<T>>(__image, sampler, at, offset, __Form.Gradient, 0.0, x, y, lowestLevel), status);
        status = 0;
        return SampleGrad(sampler, at, x, y, offset, lowestLevel);
    }
    float SampleCmp(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<float>>(__image, sampler, at, offset, __Form.Compare, depth, 0.0, 0.0, lowestLevel), status);
        status = 0;
        if (lowestLevel > 0)
            __clamp_level();
        return SampleCmp(sampler, at, depth, offset);
    }
    float SampleCmpLevelZero(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<int, D> offset, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareLevel, depth, 0.0, 0.0, 0.0), status);
        status = 0;
        return SampleCmpLevelZero(sampler, at, depth, offset);
    }

    [__requires("level_queries")] float CalculateLevelOfDetail(SamplerState sampler, vector<float, D> at) { return __sampled_level(__image, sampler, at).x; }
    [__requires("level_queries")] float CalculateLevelOfDetail(SamplerComparisonState sampler, vector<float, D> at) { return __sampled_level(__image, sampler, at).x; }
    [__requires("level_queries")] float CalculateLevelOfDetailUnclamped(SamplerState sampler, vector<float, D> at) { return __sampled_level(__image, sampler, at).y; }
    [__requires("level_queries")] float CalculateLevelOfDetailUnclamped(SamplerComparisonState sampler, vector<float, D> at) { return __sampled_level(__image, sampler, at).y; }
    [__requires("biased_comparisons")] float SampleCmpBias(SamplerComparisonState sampler, vector<float, N> at, float depth, float bias, vector<int, D> offset = 0) { return __sample_with<float>(__image, sampler, at, offset, __Form.CompareBias, depth, bias, 0.0, 0.0); }
    [__requires("biased_comparisons")] float SampleCmpBias(SamplerComparisonState sampler, vector<float, N> at, float depth, float bias, vector<int, D> offset, out uint status) { return __unwrap(__sample_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareBias, depth, bias, 0.0, 0.0), status); }
    [__requires("biased_comparisons")] float SampleCmpGrad(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<float, D> x, vector<float, D> y, vector<int, D> offset = 0) { return __sample_at_level_with<float>(__image, sampler, at, offset, __Form.CompareGradient, depth, x, y, 0.0); }
    [__requires("biased_comparisons")] float SampleCmpGrad(SamplerComparisonState sampler, vector<float, N> at, float depth, vector<float, D> x, vector<float, D> y, vector<int, D> offset, out uint status) { return __unwrap(__sample_at_level_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareGradient, depth, x, y, 0.0), status); }
}

// The methods of `__Separate`, with a sampler of its own.
struct __Combined<T, M, let S : __Shape, let C : __Class, let N : int, let D : int, let L : int> : __Mipmapped<T, S, C, N, D, L>, IOpaqueDescriptor
{
    M sampler;

    /// Filters texels, at the level that the derivatives of the coordinates give.
    T Sample(vector<float, N> at, vector<int, D> offset = 0) { return __sample<T>(__image, sampler, at, offset); }
    T Sample(vector<float, N> at, vector<int, D> offset, float lowestLevel)
    {
        if (__has("level_clamp"))
            return __sample_with<T>(__image, sampler, at, offset, __Form.Implicit, 0.0, 0.0, 0.0, lowestLevel);
        if (lowestLevel > 0)
            __clamp_level();
        return Sample(at, offset);
    }
    /// The same, with a number added to the level.
    T SampleBias(vector<float, N> at, float bias, vector<int, D> offset = 0) { return __sample_bias<T>(__image, sampler, at, offset, bias); }
    /// Filters texels at a level. Any stage can do this.
    T SampleLevel(vector<float, N> at, float level, vector<int, D> offset = 0) { return __sample_level<T>(__image, sampler, at, offset, level); }
    /// Filters texels, at the level that these derivatives give.
    T SampleGrad(vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset = 0) { return __sample_gradient<T>(__image, sampler, at, offset, x, y); }
    /// The filtered share of the texels that pass the sampler's comparison with a depth.
    float SampleCmp(vector<float, N> at, float depth, vector<int, D> offset = 0) { return __sample_compare(__image, sampler, at, offset, depth); }
    float SampleCmpLevelZero(vector<float, N> at, float depth, vector<int, D> offset = 0) { return __sample_compare_level(__image, sampler, at, offset, depth, 0.0); }
    float SampleCmpLevel(vector<float, N> at, float depth, float level, vector<int, D> offset = 0) { return __sample_compare_level(__image, sampler, at, offset, depth, level); }
    /// One channel of the four texels that bilinear filtering would blend.
    vector<__ScalarOf<T>, 4> Gather(vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 0); }
    vector<__ScalarOf<T>, 4> GatherRed(vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 0); }
    vector<__ScalarOf<T>, 4> GatherGreen(vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 1); }
    vector<__ScalarOf<T>, 4> GatherBlue(vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 2); }
    vector<__ScalarOf<T>, 4> GatherAlpha(vector<float, N> at, vector<int, D> offset = 0) { return __gather<vector<__ScalarOf<T>, 4>>(__image, sampler, at, offset, 3); }
    vector<__ScalarOf<T>, 4> Gather(vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 0); }
    vector<__ScalarOf<T>, 4> GatherRed(vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 0); }
    vector<__ScalarOf<T>, 4> GatherGreen(vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 1); }
    vector<__ScalarOf<T>, 4> GatherBlue(vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 2); }
    vector<__ScalarOf<T>, 4> GatherAlpha(vector<float, N> at, int2 a, int2 b, int2 c, int2 d) { return __gather_each<__ScalarOf<T>>(__image, sampler, at, a, b, c, d, 3); }
    /// Whether each of those texels passes the comparison.
    float4 GatherCmp(vector<float, N> at, float depth, vector<int, D> offset = 0) { return __gather_compare(__image, sampler, at, offset, depth); }
    float4 GatherCmp(vector<float, N> at, float depth, int2 a, int2 b, int2 c, int2 d) { return __gather_compare_each(__image, sampler, at, depth, a, b, c, d); }
    float4 GatherCmpRed(vector<float, N> at, float depth, vector<int, D> offset = 0) { return __gather_compare(__image, sampler, at, offset, depth); }
    float4 GatherCmpRed(vector<float, N> at, float depth, int2 a, int2 b, int2 c, int2 d) { return __gather_compare_each(__image, sampler, at, depth, a, b, c, d); }

    // Where a profile has no sparse resources, a status is always zero.
    T Sample(vector<float, N> at, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<T>>(__image, sampler, at, offset, __Form.Implicit, 0.0, 0.0, 0.0, lowestLevel), status);
        status = 0;
        return Sample(at, offset, lowestLevel);
    }
    T SampleBias(vector<float, N> at, float bias, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<T>>(__image, sampler, at, offset, __Form.Bias, 0.0, bias, 0.0, lowestLevel), status);
        status = 0;
        if (lowestLevel > 0)
            __clamp_level();
        return SampleBias(at, bias, offset);
    }
    T SampleLevel(vector<float, N> at, float level, vector<int, D> offset, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<T>>(__image, sampler, at, offset, __Form.Level, 0.0, level, 0.0, 0.0), status);
        status = 0;
        return SampleLevel(at, level, offset);
    }
    T SampleGrad(vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset, float lowestLevel)
    {
        if (__has("level_clamp"))
            return __sample_at_level_with<T>(__image, sampler, at, offset, __Form.Gradient, 0.0, x, y, lowestLevel);
        if (lowestLevel > 0)
            __clamp_level();
        return SampleGrad(at, x, y, offset);
    }
    T SampleGrad(vector<float, N> at, vector<float, D> x, vector<float, D> y, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<T>>(__image, sampler, at, offset, __Form.Gradient, 0.0, x, y, lowestLevel), status);
        status = 0;
        return SampleGrad(at, x, y, offset, lowestLevel);
    }
    float SampleCmp(vector<float, N> at, float depth, vector<int, D> offset, float lowestLevel, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_with<__Resident<float>>(__image, sampler, at, offset, __Form.Compare, depth, 0.0, 0.0, lowestLevel), status);
        status = 0;
        if (lowestLevel > 0)
            __clamp_level();
        return SampleCmp(at, depth, offset);
    }
    float SampleCmpLevelZero(vector<float, N> at, float depth, vector<int, D> offset, out uint status)
    {
        if (__has("sparse_resources"))
            return __unwrap(__sample_at_level_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareLevel, depth, 0.0, 0.0, 0.0), status);
        status = 0;
        return SampleCmpLevelZero(at, depth, offset);
    }

    [__requires("level_queries")] float CalculateLevelOfDetail(vector<float, D> at) { return __sampled_level(__image, sampler, at).x; }
    [__requires("level_queries")] float CalculateLevelOfDetailUnclamped(vector<float, D> at) { return __sampled_level(__image, sampler, at).y; }
    [__requires("biased_comparisons")] float SampleCmpBias(vector<float, N> at, float depth, float bias, vector<int, D> offset = 0) { return __sample_with<float>(__image, sampler, at, offset, __Form.CompareBias, depth, bias, 0.0, 0.0); }
    [__requires("biased_comparisons")] float SampleCmpBias(vector<float, N> at, float depth, float bias, vector<int, D> offset, out uint status) { return __unwrap(__sample_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareBias, depth, bias, 0.0, 0.0), status); }
    [__requires("biased_comparisons")] float SampleCmpGrad(vector<float, N> at, float depth, vector<float, D> x, vector<float, D> y, vector<int, D> offset = 0) { return __sample_at_level_with<float>(__image, sampler, at, offset, __Form.CompareGradient, depth, x, y, 0.0); }
    [__requires("biased_comparisons")] float SampleCmpGrad(vector<float, N> at, float depth, vector<float, D> x, vector<float, D> y, vector<int, D> offset, out uint status) { return __unwrap(__sample_at_level_with<__Resident<float>>(__image, sampler, at, offset, __Form.CompareGradient, depth, x, y, 0.0), status); }
}

struct __Multisampled<T, let C : __Class> : __Texture<T, __Shape.D2Multisampled, C>, IOpaqueDescriptor
{
    /// One sample of one texel.
    T Load(int2 at, int sampleIndex, int2 offset = 0) { return __texel_load<T>(__image, at + offset, sampleIndex); }
    T Load(int3 atAndSample) { return Load(atAndSample.xy, atAndSample.z); }
    __subscript(uint2 at) -> T { get { return __texel_load<T>(__image, at, 0); } }
    __subscript(uint2 at, int sampleIndex) -> T { get { return __texel_load<T>(__image, at, sampleIndex); } }
    /// `sample[index][at]` is the same.
    property __Levels<T, __Shape.D2Multisampled, C, 2> sample { get { return { __image }; } }
    T Load(int2 at, int sampleIndex, int2 offset, out uint status) { return __load_resident<T>(__image, at + offset, sampleIndex, status); }
    [__requires("sample_queries")] float2 GetSamplePosition(int sampleIndex);
}

// wgpu binds no view of several multisampled layers, so the host gives a view of each. In Vulkan the array is
// one texture.
struct __MultisampledLayers<T, let C : __Class> : IOpaqueDescriptor
{
    __Image<T, __Shape.D2Multisampled, C> __image[];

    /// One sample of one texel. The last coordinate is the layer.
    T Load(int3 at, int sampleIndex, int2 offset = 0)
    {
        if (__has("multisampled_layers"))
            return __texel_load<T>(__image, at + int3(offset, 0), sampleIndex);
        return __texel_load<T>(__image[NonUniformResourceIndex(at.z)], at.xy + offset, sampleIndex);
    }
    T Load(int3 at, int sampleIndex, int2 offset, out uint status)
    {
        if (__has("sparse_resources"))
            return __load_resident<T>(__image, at + int3(offset, 0), sampleIndex, status);
        status = 0;
        return Load(at, sampleIndex, offset);
    }
    T Load(int4 atAndSample) { return Load(atAndSample.xyz, atAndSample.w); }
    __subscript(uint3 at) -> T { get { return Load(int3(at), 0); } }
    __subscript(uint3 at, int sampleIndex) -> T { get { return Load(int3(at), sampleIndex); } }
    /// `sample[index][at]` is the same.
    property __LayerSamples<T, C> sample { get { return { this }; } }
    /// The size and the number of samples. In wgpu, which does not tell `layers`, it is an error to use that.
    [ForceInline] void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType, W : __BuiltinArithmeticType>(out U width, out U height, out V layers, out W samples)
    {
        if (__has("multisampled_layers"))
        {
            let size = __texture_size(__image, 0);
            width = U(size.x);
            height = U(size.y);
            layers = V(size.z);
            samples = W(__texture_samples(__image));
            return;
        }
        let size = __texture_size(__image[0], 0);
        width = U(size.x);
        height = U(size.y);
        layers = __unavailable<V>("wgpu does not tell the number of multisampled layers; pass it in a uniform");
        samples = W(__texture_samples(__image[0]));
    }
    [__requires("sample_queries")] float2 GetSamplePosition(int sampleIndex);
}

struct __LayerSample<T, let C : __Class>
{
    __MultisampledLayers<T, C> texture;
    int index;
    __subscript(uint3 at) -> T { get { return texture[at, index]; } }
}

struct __LayerSamples<T, let C : __Class>
{
    __MultisampledLayers<T, C> texture;
    __subscript(uint index) -> __LayerSample<T, C> { get { return { texture, int(index) }; } }
}

[__intrinsic("atomic_add")] internal float __add_to_texel<T>(__ref T texel, float amount);

struct __ReadWrite<T, let S : __Shape, let N : int> : __Texture<T, S, __Class.ReadWrite>, IOpaqueDescriptor
{
    T Load(vector<int, N> at) { return __texel_load<T>(__image, at, 0); }
    T Load(vector<int, N> at, out uint status) { return __load_resident<T>(__image, at, 0, status); }
    [__requires("float_texture_atomics")] void InterlockedAddF32(vector<uint, N> at, float value, out float original) { original = InterlockedAddF32(at, value); }
    [__requires("float_texture_atomics")] float InterlockedAddF32(vector<uint, N> at, float value) { return __add_to_texel(this[at], value); }
    void Store(vector<uint, N> at, T value) { __texel_store(__image, at, value); }
    [__texel] __subscript(vector<uint, N> at) -> T
    {
        get { return __texel_load<T>(__image, at, 0); }
        [nonmutating] set { __texel_store(__image, at, newValue); }
    }
}

struct __WriteOnly<T, let S : __Shape, let N : int> : __Texture<T, S, __Class.WriteOnly>, IOpaqueDescriptor
{
    void Store(vector<uint, N> at, T value) { __texel_store(__image, at, value); }
    __subscript(vector<uint, N> at) -> T { [nonmutating] set { __texel_store(__image, at, newValue); } }
}

/// A row of texels.
struct Texture1D<T = float4> : __Separate<T, __Shape.D1, __Class.Sampled, 1, 1, 2>
{
    [OverloadRank(1)] void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType>(uint level, out U width, out V levels)
    {
        width = U(__extent(1, 0, level));
        levels = V(__texture_levels(__image));
    }
}
/// Layers of one row each; wgpu binds it as a 2D array.
struct Texture1DArray<T = float4> : __Separate<T, __Shape.D1Array, __Class.Sampled, 2, 1, 3> {}
/// An image.
struct Texture2D<T = float4> : __Separate<T, __Shape.D2, __Class.Sampled, 2, 2, 3> {}
/// Layers of images.
struct Texture2DArray<T = float4> : __Separate<T, __Shape.D2Array, __Class.Sampled, 3, 2, 4> {}
/// A volume.
struct Texture3D<T = float4> : __Separate<T, __Shape.D3, __Class.Sampled, 3, 3, 4> {}
/// Six faces, sampled by direction.
struct TextureCube<T = float4> : __Separate<T, __Shape.Cube, __Class.Sampled, 3, 3, 4> {}
/// Layers of cubes.
struct TextureCubeArray<T = float4> : __Separate<T, __Shape.CubeArray, __Class.Sampled, 4, 3, 4> {}
/// An image with several samples in each texel.
struct Texture2DMS<T = float4, let samples : int = 0> : __Multisampled<T, __Class.Sampled> {}
/// Layers of those; wgpu binds it as an array of textures, with a view of each layer.
struct Texture2DMSArray<T = float4, let samples : int = 0> : __MultisampledLayers<T, __Class.Sampled> {}

/// A `Texture1D` of depths; wgpu binds it as a 2D texture.
struct DepthTexture1D : __Separate<float, __Shape.D1, __Class.Depth, 1, 1, 2> {}
/// A `Texture1DArray` of depths.
struct DepthTexture1DArray : __Separate<float, __Shape.D1Array, __Class.Depth, 2, 1, 3> {}
/// A `Texture3D` of floats. wgpu cannot compare with it.
struct DepthTexture3D : __Separate<float, __Shape.D3, __Class.Sampled, 3, 3, 4> {}
/// A `Texture2D` of depths.
struct DepthTexture2D : __Separate<float, __Shape.D2, __Class.Depth, 2, 2, 3> {}
/// A `Texture2DArray` of depths.
struct DepthTexture2DArray : __Separate<float, __Shape.D2Array, __Class.Depth, 3, 2, 4> {}
/// A `TextureCube` of depths.
struct DepthTextureCube : __Separate<float, __Shape.Cube, __Class.Depth, 3, 3, 4> {}
/// A `TextureCubeArray` of depths.
struct DepthTextureCubeArray : __Separate<float, __Shape.CubeArray, __Class.Depth, 4, 3, 4> {}
/// A `Texture2DMS` of depths.
struct DepthTexture2DMS : __Multisampled<float, __Class.Depth> {}
/// A `Texture2DMSArray` of depths.
struct DepthTexture2DMSArray : __MultisampledLayers<float, __Class.Depth> {}

/// A `Texture1D` and its sampler.
struct Sampler1D<T = float4> : __Combined<T, SamplerState, __Shape.D1, __Class.Sampled, 1, 1, 2>
{
    [OverloadRank(1)] void GetDimensions<U : __BuiltinArithmeticType, V : __BuiltinArithmeticType>(uint level, out U width, out V levels)
    {
        width = U(__extent(1, 0, level));
        levels = V(__texture_levels(__image));
    }
}
/// A `Texture1DArray` and its sampler.
struct Sampler1DArray<T = float4> : __Combined<T, SamplerState, __Shape.D1Array, __Class.Sampled, 2, 1, 3> {}
/// A `Texture2D` and its sampler.
struct Sampler2D<T = float4> : __Combined<T, SamplerState, __Shape.D2, __Class.Sampled, 2, 2, 3> {}
/// A `Texture2DArray` and its sampler.
struct Sampler2DArray<T = float4> : __Combined<T, SamplerState, __Shape.D2Array, __Class.Sampled, 3, 2, 4> {}
/// A `Texture3D` and its sampler.
struct Sampler3D<T = float4> : __Combined<T, SamplerState, __Shape.D3, __Class.Sampled, 3, 3, 4> {}
/// A `TextureCube` and its sampler.
struct SamplerCube<T = float4> : __Combined<T, SamplerState, __Shape.Cube, __Class.Sampled, 3, 3, 4> {}
/// A `TextureCubeArray` and its sampler.
struct SamplerCubeArray<T = float4> : __Combined<T, SamplerState, __Shape.CubeArray, __Class.Sampled, 4, 3, 4> {}
/// A `DepthTexture1D` and its comparison sampler.
struct Sampler1DShadow : __Combined<float, SamplerComparisonState, __Shape.D1, __Class.Depth, 1, 1, 2> {}
/// A `DepthTexture1DArray` and its comparison sampler.
struct Sampler1DArrayShadow : __Combined<float, SamplerComparisonState, __Shape.D1Array, __Class.Depth, 2, 1, 3> {}
struct Sampler3DShadow : __Combined<float, SamplerComparisonState, __Shape.D3, __Class.Sampled, 3, 3, 4> {}
/// A `DepthTexture2D` and its comparison sampler.
struct Sampler2DShadow : __Combined<float, SamplerComparisonState, __Shape.D2, __Class.Depth, 2, 2, 3> {}
/// A `DepthTexture2DArray` and its comparison sampler.
struct Sampler2DArrayShadow : __Combined<float, SamplerComparisonState, __Shape.D2Array, __Class.Depth, 3, 2, 4> {}
/// A `DepthTextureCube` and its comparison sampler.
struct SamplerCubeShadow : __Combined<float, SamplerComparisonState, __Shape.Cube, __Class.Depth, 3, 3, 4> {}
/// A `DepthTextureCubeArray` and its comparison sampler.
struct SamplerCubeArrayShadow : __Combined<float, SamplerComparisonState, __Shape.CubeArray, __Class.Depth, 4, 3, 4> {}

// Nothing samples these, so they need no sampler.
typealias Sampler2DMS<T = float4, let samples : int = 0> = Texture2DMS<T, samples>;
typealias Sampler2DMSArray<T = float4, let samples : int = 0> = Texture2DMSArray<T, samples>;
typealias Sampler2DMSShadow = DepthTexture2DMS;
typealias Sampler2DMSArrayShadow = DepthTexture2DMSArray;
typealias RWSampler1D<T = float4> = RWTexture1D<T>;
typealias RWSampler1DArray<T = float4> = RWTexture1DArray<T>;
typealias RWSampler2D<T = float4> = RWTexture2D<T>;
typealias RWSampler2DArray<T = float4> = RWTexture2DArray<T>;
typealias RWSampler3D<T = float4> = RWTexture3D<T>;
typealias RWSampler2DMS<T = float4> = RWTexture2DMS<T>;
typealias RWSampler2DMSArray<T = float4> = RWTexture2DMSArray<T>;
typealias WSampler1D<T = float4> = WTexture1D<T>;
typealias WSampler1DArray<T = float4> = WTexture1DArray<T>;
typealias WSampler2D<T = float4> = WTexture2D<T>;
typealias WSampler2DArray<T = float4> = WTexture2DArray<T>;
typealias WSampler3D<T = float4> = WTexture3D<T>;
typealias RasterizerOrderedSampler1D<T = float4> = RasterizerOrderedTexture1D<T>;
typealias RasterizerOrderedSampler1DArray<T = float4> = RasterizerOrderedTexture1DArray<T>;
typealias RasterizerOrderedSampler2D<T = float4> = RasterizerOrderedTexture2D<T>;
typealias RasterizerOrderedSampler2DArray<T = float4> = RasterizerOrderedTexture2DArray<T>;
typealias RasterizerOrderedSampler3D<T = float4> = RasterizerOrderedTexture3D<T>;

/// A `Texture1D` that shaders read and write.
struct RWTexture1D<T = float4> : __ReadWrite<T, __Shape.D1, 1> {}
/// A `Texture1DArray` that shaders read and write.
struct RWTexture1DArray<T = float4> : __ReadWrite<T, __Shape.D1Array, 2> {}
/// A `Texture2D` that shaders read and write.
struct RWTexture2D<T = float4> : __ReadWrite<T, __Shape.D2, 2> {}
/// A `Texture2DArray` that shaders read and write.
struct RWTexture2DArray<T = float4> : __ReadWrite<T, __Shape.D2Array, 3> {}
/// A `Texture3D` that shaders read and write.
struct RWTexture3D<T = float4> : __ReadWrite<T, __Shape.D3, 3> {}
/// A `Texture1D` that shaders only write.
struct WTexture1D<T = float4> : __WriteOnly<T, __Shape.D1, 1> {}
/// A `Texture1DArray` that shaders only write.
struct WTexture1DArray<T = float4> : __WriteOnly<T, __Shape.D1Array, 2> {}
/// A `Texture2D` that shaders only write.
struct WTexture2D<T = float4> : __WriteOnly<T, __Shape.D2, 2> {}
/// A `Texture2DArray` that shaders only write.
struct WTexture2DArray<T = float4> : __WriteOnly<T, __Shape.D2Array, 3> {}
/// A `Texture3D` that shaders only write.
struct WTexture3D<T = float4> : __WriteOnly<T, __Shape.D3, 3> {}

interface __ITextureShape { static const int flavor; static const int dimensions; static const int planeDimensions; }
interface __ITextureShape1D2D3D : __ITextureShape {}
struct __Shape1D : __ITextureShape1D2D3D { static const int flavor = 1; static const int dimensions = 1; static const int planeDimensions = 1; }
struct __Shape2D : __ITextureShape1D2D3D { static const int flavor = 2; static const int dimensions = 2; static const int planeDimensions = 2; }
struct __Shape3D : __ITextureShape1D2D3D { static const int flavor = 3; static const int dimensions = 3; static const int planeDimensions = 3; }
struct __ShapeCube : __ITextureShape { static const int flavor = 4; static const int dimensions = 3; static const int planeDimensions = 2; }
struct __ShapeBuffer : __ITextureShape { static const int flavor = 5; static const int dimensions = 1; static const int planeDimensions = 1; }

// Slang's one type for all textures. The checker replaces it with a named type where the shape and the flags are
// known, so this struct only serves code that is generic over them.
struct _Texture<T, Shape : __ITextureShape, let isArray : int, let isMS : int, let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, let format : int>
    : __Separate<
        T,
        Shape.flavor == 4 ? (isArray != 0 ? __Shape.CubeArray : __Shape.Cube)
            : Shape.flavor == 3 ? __Shape.D3
            : Shape.flavor != 2 ? (isArray != 0 ? __Shape.D1Array : __Shape.D1)
            : isMS != 0 ? __Shape.D2Multisampled
            : isArray != 0 ? __Shape.D2Array : __Shape.D2,
        access == 2 ? __Class.WriteOnly : access != 0 ? __Class.ReadWrite : isShadow != 0 ? __Class.Depth : __Class.Sampled,
        Shape.dimensions + isArray, Shape.dimensions, Shape.dimensions + isArray + 1> {}

/// What an earlier subpass has left at this fragment's pixel.
struct SubpassInput<T = float4>
{
    __Image<T, __Shape.D2, __Class.Sampled> __attachment;
    [__requires("subpass_inputs")] T SubpassLoad() { __only_in("SubpassLoad", __FRAGMENT); return __texel_load<T>(__attachment, int2(0), 0); }
}
/// The same, with several samples.
struct SubpassInputMS<T = float4>
{
    __Image<T, __Shape.D2Multisampled, __Class.Sampled> __attachment;
    [__requires("subpass_inputs")] T SubpassLoad(int sampleIndex) { __only_in("SubpassLoad", __FRAGMENT); return __texel_load<T>(__attachment, int2(0), sampleIndex); }
}

/// `[wgpu::sample_type("filterable")]`, `"unfilterable"` or `"depth"` on a float texture.
[__AttributeUsage(_AttributeTargets.Var)] struct wgpu_sample_typeAttribute { String kind; }
/// `[wgpu::sampler("filtering")]` or `"non_filtering"` on a sampler.
[__AttributeUsage(_AttributeTargets.Var)] struct wgpu_samplerAttribute { String kind; }
/// `[wgpu::access("read")]`, `"write"` or `"read_write"` on a storage texture.
[__AttributeUsage(_AttributeTargets.Var)] struct wgpu_accessAttribute { String kind; }
/// `[wgpu::visibility("vertex, fragment")]` adds stages to those that use a binding.
[__AttributeUsage(_AttributeTargets.Var)] struct wgpu_visibilityAttribute { String stages; }
/// `[wgpu::per_primitive]` on an input of a fragment shader that a mesh shader gives for a whole primitive.
[__AttributeUsage(_AttributeTargets.Var)] [__per_primitive] struct wgpu_per_primitiveAttribute {}
