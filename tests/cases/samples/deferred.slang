// A G-buffer, tiled light culling and a resolve of several samples, in the style of HLSL.
struct Light { float3 position; float radius; float3 color; };

[[vk::binding(0, 0)]] cbuffer Frame { float4x4 viewProjection; float4x4 unproject; uint lightCount; };
[[vk::binding(1, 0)]] StructuredBuffer<Light> lights;
[[vk::binding(0, 1)]] Texture2D diffuseMap;
[[vk::binding(1, 1)]] SamplerState diffuseSampler;
[[vk::binding(0, 2)]] Texture2D<float4> albedoBuffer;       //# albedoBuffer: filterable: false
[[vk::binding(1, 2)]] Texture2D<float2> normalBuffer;
[[vk::binding(2, 2)]] Texture2D<float> depthBuffer;
[[vk::binding(3, 2)]] [[vk::image_format("rgba16f")]] RWTexture2D<float4> lit;     //# lit: Write
[[vk::binding(4, 2)]] Texture2DMS<float4, 4> multisampled;

struct VSOutput
{
    float4 position : SV_Position;
    [[vk::location(0)]] float3 normal : NORMAL;
    [[vk::location(1)]] float2 uv : TEXCOORD0;
    [[vk::location(2)]] nointerpolation uint object : OBJECT;
};

struct GBuffer { float4 albedo : SV_Target0; float2 normal : SV_Target1; uint object : SV_Target2; };

[shader("vertex")]
void geometryVS(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0, float4x4 world : WORLD,
                uint instance : SV_InstanceID, out VSOutput output)
{
    output.position = mul(viewProjection, mul(world, float4(position, 1)));
    output.normal = mul((float3x3)world, normal);
    output.uv = uv;
    output.object = instance;
}

float2 fold(float2 v) { return (1.0 - abs(v.yx)) * select(v >= 0.0, 1.0, -1.0); }

[shader("fragment")]
GBuffer geometryPS(VSOutput input)
{
    GBuffer output;
    output.albedo = diffuseMap.Sample(diffuseSampler, input.uv);
    clip(output.albedo.a - 0.5);
    float3 n = input.normal / dot(abs(input.normal), 1.0);
    output.normal = n.z >= 0.0 ? n.xy : fold(n.xy);
    output.object = input.object;
    return output;
}

[shader("fragment")]
float3 resolvePS(float4 position : SV_Position) : SV_Target
{
    uint width, height, count;
    multisampled.GetDimensions(width, height, count);
    float3 sum = 0;
    for (uint i = 0; i < count; i++)
        sum += multisampled.Load(int2(position.xy), i).rgb;
    return sum / count;
}

groupshared uint nearest, farthest, visibleCount;
groupshared uint visible[256];

[shader("compute")] [numthreads(16, 16, 1)]
void lightCS(uint3 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex)
{
    if (thread == 0) { nearest = 0xffffffff; farthest = 0; visibleCount = 0; }
    GroupMemoryBarrierWithGroupSync();
    float2 size;
    lit.GetDimensions(size.x, size.y);
    float4 at = mul(unproject, float4((pixel.xy + 0.5) / size * 2 - 1, depthBuffer[pixel.xy], 1));
    at /= at.w;
    InterlockedMin(nearest, asuint(at.z));
    InterlockedMax(farthest, asuint(at.z));
    GroupMemoryBarrierWithGroupSync();
    for (uint i = thread; i < lightCount; i += 256)
    {
        Light light = lights[i];
        if (light.position.z + light.radius < asfloat(nearest) || light.position.z - light.radius > asfloat(farthest))
            continue;
        uint slot;
        InterlockedAdd(visibleCount, 1, slot);
        visible[slot] = i;
    }
    GroupMemoryBarrierWithGroupSync();
    float2 packed = normalBuffer.Load(int3(pixel.xy, 0));
    float3 normal = float3(packed, 1 - abs(packed.x) - abs(packed.y));
    if (normal.z < 0) normal.xy = fold(normal.xy);
    float3 color = 0;
    for (uint j = 0; j < visibleCount; j++)
    {
        float3 toLight = lights[visible[j]].position - at.xyz;
        color += lights[visible[j]].color * saturate(dot(normalize(normal), toLight)) * rcp(dot(toLight, toLight));
    }
    lit[pixel.xy] = float4(color * albedoBuffer[pixel.xy].rgb, 1);
}
//# lightCS: portable 16x16x1
