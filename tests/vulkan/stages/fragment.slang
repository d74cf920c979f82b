[[vk::input_attachment_index(0)]] SubpassInput<float4> earlier;
Texture2D texture;
Texture2D<float> depths;
SamplerState sampler;
SamplerComparisonState comparison;

[shader("vertex")]
float4 place(uint id : SV_VertexID, out float x : X) : SV_Position
{
    let position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
    x = 2 * position.x + 2;
    return position;
}

[shader("fragment")]
float4 load() : SV_Target { return earlier.SubpassLoad() + 1; }
//= load.0: 1.0 1.0 1.0 1.0   2.0 1.0 1.0 1.0   3.0 1.0 1.0 1.0   4.0 1.0 1.0 1.0

[shader("fragment")]
float4 evaluate(float x : X, float2 place : SV_VulkanSamplePosition) : SV_Target
{
    return float4(EvaluateAttributeAtCentroid(x), EvaluateAttributeSnapped(x, int2(4, 0)), EvaluateAttributeAtSample(x, 0), place.x);
}
//= evaluate.0: 0.5 0.75 0.5 0.5   1.5 1.75 1.5 0.5

// Eight texels for each pixel ask for level 3, of which the texture has only level 1.
[shader("fragment")] [QuadDerivatives] [RequireFullQuads]
float4 levels(float x : X) : SV_Target
{
    let far = float2(2 * x, 0);
    return float4(texture.CalculateLevelOfDetail(sampler, far), texture.CalculateLevelOfDetailUnclamped(sampler, far),
        texture.Sample(sampler, 0.5, 0, 1.0).w, IsHelperLane());
}
//= levels.0: 1.0 3.0 1.0 0.0

[shader("fragment")]
float4 compare() : SV_Target
{
    let at = float2(0.125, 0.625);
    return float4(depths.SampleCmpBias(comparison, at, 0.5, 0), depths.SampleCmpBias(comparison, at, 0.6, 0),
        depths.SampleCmpGrad(comparison, at, 0.5, 0, 0), texture.SampleGrad(sampler, at, 0, 0, 0, 0.5).w);
}
//= compare.0: 1.0 0.0 1.0 0.5
