//@ skip interpreter: it draws
#include "cover.slangh"

Texture2D<float> shadow;
SamplerComparisonState nearer;      //# nearer: Comparison
Texture2DArray layers;
TextureCube sky;
SamplerState smooth;                //# smooth: Filtering
RWStructuredBuffer<Atomic<uint>> covered;

struct Targets { float4 color : SV_Target0; float4 gathered : SV_Target1; }

[shader("fragment")]
Targets shade(Cover cover)
{
    let lit = shadow.SampleCmpLevelZero(nearer, float2(cover.u, 0.125), 0.1);
    let layer = layers.SampleBias(smooth, float3(cover.u, 0.5, 1), -1).z;
    let face = sky.SampleLevel(smooth, float3(0, 0, -1), 0).z;
    uint width, height;
    shadow.GetDimensions(width, height);
    covered[0].add(uint(cover.position.x));         //= covered: 6
    let fetched = layers.Load(int4(cover.position.x, 1, 0, 0)).x;
    return { float4(lit, layer, face, width + fetched), layers.GatherGreen(smooth, float3(0.5, 0.5, 0)) };
}
//= shade.0: 0.0 1.0 5.0 4.0  0.0 1.0 5.0 5.0  1.0 1.0 5.0 6.0  1.0 1.0 5.0 7.0
//= shade.1: 2.0 2.0 1.0 1.0
