// A chain of blurs and a tone map.
#include "cover.slangh"

enum Curve { Reinhard, Filmic }

[SpecializationConstant] const bool hasThreshold = true;
[SpecializationConstant] const int radius = 4;

uniform float threshold;
uniform float strength;
uniform Curve curve;
Sampler2D source;
Sampler2D glow;
[format("r11f_g11f_b10f")] WTexture2D<float3> blurred;

float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }

float2 uvOf(Cover it, Sampler2D image)
{
    uint2 size;
    image.GetDimensions(size.x, size.y);
    return it.position.xy / size;
}

[shader("fragment")]
half4 shrink(Cover it) : SV_Target
{
    let uv = uvOf(it, source);
    float3 sum = source.Sample(uv).rgb * 4;
    sum += source.Sample(uv, int2(-1, -1)).rgb + source.Sample(uv, int2(1, -1)).rgb;
    sum += source.Sample(uv, int2(-1, 1)).rgb + source.Sample(uv, int2(1, 1)).rgb;
    if (hasThreshold)
        sum *= smoothstep(threshold, threshold * 2, luminance(sum / 8));
    return half4(half3(sum / 8), 1);
}

[shader("fragment")]
float4 compose(Cover it) : SV_Target
{
    let uv = uvOf(it, source);
    float3 color = lerp(source.Sample(uv).rgb, glow.SampleLevel(uv, 1).rgb, strength);
    switch (curve)
    {
    case Curve.Reinhard:
        color /= 1 + luminance(color);
        break;
    case Curve.Filmic:
        color = saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
        break;
    }
    return float4(pow(color, 1 / 2.2), 1);
}

groupshared float3 strip[64 + 2 * 16];

[shader("compute")] [numthreads(64, 1, 1)]
void blur(int2 pixel : SV_DispatchThreadID, int thread : SV_GroupIndex)
{
    for (int i = thread; i < 64 + 2 * radius; i += 64)
        strip[i] = source.Load(int3(max(pixel.x - thread + i - radius, 0), pixel.y, 0)).rgb;
    GroupMemoryBarrierWithGroupSync();
    float4 sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += float4(strip[thread + radius + i], 1) * exp(-2.0 * i * i / (radius * radius));
    blurred.Store(pixel, sum.rgb / sum.a);
}
//# blurred: Rg11b10Ufloat  //# blur: AdapterSpecificFormats  //# compose: portable
