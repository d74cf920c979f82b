// A texel buffer is a storage buffer of tightly packed elements.
Buffer<float3> points;                                  //< points: 1.0 2.0 3.0 4.0 5.0 6.0
[format("rg32f")] RWBuffer<float2> pairs;               //= pairs: 5.0 6.0 0.0 9.0
RWBuffer<uint> counts;                                  //= counts: 2 4
RWBuffer<unorm float4> unused;

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    InterlockedAdd(counts[1], 1);
    if (thread > 0)
        return;
    pairs[0] = points.Load(1).yz;
    pairs[1].y += points[0].z * 3;
    uint count;
    points.GetDimensions(count);
    counts[0] = min(count, 2);
}
//@ skip vulkan: lavapipe has no writable texels of three channels
