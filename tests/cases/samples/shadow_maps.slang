// Cascaded and point shadows, in the style of HLSL.
#define CASCADES 4

cbuffer PerFrame : register(b0)
{
    matrix g_viewProjection;
    matrix g_lightMatrices[CASCADES];
    float4 g_splits;
    float3 g_lampPosition;
    float  g_lampRange;
};

cbuffer PerObject : register(b1) { row_major float4x4 g_world; };

Texture2DArray<float>  g_cascades  : register(t2);     //# g_cascades: Depth D2Array
TextureCube<float>     g_lamp      : register(t3);     //# g_lamp: Depth Cube
Texture2D              g_spots[2]  : register(t4);     //# g_spots.1: Depth
SamplerComparisonState g_compare   : register(s5);

static const float2 POISSON[4] = { float2(-0.94, -0.4), float2(0.95, -0.77), float2(-0.09, -0.93), float2(0.34, 0.29) };

[shader("vertex")]
float4 DepthVS(float3 position : POSITION, uint cascade : SV_InstanceID) : SV_POSITION
{
    return mul(mul(float4(position, 1.0f), g_world), g_lightMatrices[cascade]);
}

struct PSInput
{
    float4 position : SV_POSITION;
    float3 world    : TEXCOORD0;
    float  depth    : TEXCOORD1;
};

[shader("vertex")]
PSInput MainVS(in float3 position : POSITION)
{
    PSInput output = (PSInput)0;
    output.world = mul(float4(position, 1.0f), g_world).xyz;
    output.position = mul(float4(output.world, 1.0f), g_viewProjection);
    output.depth = output.position.w;
    return output;
}

float Filter(Texture2D map, SamplerComparisonState compare, float3 at)
{
    float width, height;
    map.GetDimensions(width, height);
    float sum = 0.0f;
    for (int i = 0; i < 4; ++i)
        sum += map.SampleCmpLevelZero(compare, at.xy + POISSON[i] / float2(width, height), at.z).r;
    return sum / 4.0f;
}

[shader("pixel")]
float4 MainPS(PSInput input) : SV_TARGET
{
    uint cascade = (uint)dot(float4(input.depth > g_splits), 1.0f);
    float4 at = mul(float4(input.world, 1.0f), g_lightMatrices[min(cascade, CASCADES - 1)]);
    at.xyz /= at.w;
    at.xy = at.xy * float2(0.5f, -0.5f) + 0.5f;

    float sun = 0.0f;
    [unroll] for (int y = -1; y <= 1; ++y)
        [unroll] for (int x = -1; x <= 1; ++x)
            sun += g_cascades.SampleCmpLevelZero(g_compare, float3(at.xy, cascade), at.z, int2(x, y));

    float3 fromLamp = input.world - g_lampPosition;
    float light = sun / 9.0f + g_lamp.SampleCmp(g_compare, fromLamp, length(fromLamp) / g_lampRange);
    [loop] for (uint spot = 0; spot < 2; spot++)
        light += Filter(g_spots[spot], g_compare, at.xyz);
    return float4(light.xxx, 1.0f);
}
//# MainPS: portable
