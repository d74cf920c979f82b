// The shapes that wgpu binds as something else.
#include "put.slangh"

DepthTexture1D row;                                     //# row: D2 Depth
DepthTexture1DArray rows;
Sampler1DShadow shadow;
DepthTexture3D volume;
SamplerComparisonState below;
[[vk::image_format("r11g11b10f")]] RWTexture2D<float3> packed;
[format("r64ui")] RWTexture2D<uint64_t> unused;
StructuredBuffer<int> at;                               //< at: 3

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(row[at[0]]);                                    //= 0.2
    put(rows[uint2(at[0], 1)]);                         //= 0.2
    // The tests' texture has four rows, so its middle lies between depths of 4/15 and 8/15.
    put(row.SampleCmpLevelZero(below, 0.125, 0.2));     //= 1.0
    put(shadow.SampleCmpLevelZero(0.125, 0.6));         //= 0.0
    put(volume[uint3(at[0], 0, 1)]);                    //= 3.0
    packed[uint2(1)] = float3(at[0], 0.5, 2);
    put(packed[uint2(1)]);                              //= 3.0 0.5 2.0
}
//@ skip vulkan: its 1D textures are not 2D ones there
