//@ skip naga: it cannot read atomics on texels
//@ skip interpreter: it has no atomics on texels
[[vk::binding(0)]] RWTexture2D<uint> counts;            //# counts: Atomic
[[vk::binding(1)]] RWTexture2DArray<int> extremes;      //# count: TextureAtomics
[[vk::binding(2)]] RWStructuredBuffer<int> result;

void tally(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 2); }

[shader("compute")] [numthreads(8, 1, 1)]
void count(uint i : SV_GroupIndex)
{
    tally(counts, uint2(i % 2, 1));
    InterlockedOr(counts[uint2(2, 0)], 1 << i);
    InterlockedXor(counts[uint2(3, 0)], i + 1);
    InterlockedMax(counts[uint2(0, 2)], 0x80000000 - i);
    InterlockedMin(extremes[uint3(0, 0, 1)], 3 - int(i));
    InterlockedMax(extremes[uint3(1, 0, 1)], 3 - int(i));
}

[shader("compute")] [numthreads(1, 1, 1)]
void mask() { InterlockedAnd(counts[uint2(2, 0)], 0x3c); }

[shader("compute")] [numthreads(1, 1, 1)]
void show()
{
    result[0] = counts[uint2(1, 1)];                    //= 8
    result[1] = counts[uint2(2, 0)];                    //= 0x3c
    result[2] = counts[uint2(3, 0)];                    //= 8
    result[3] = counts[uint2(0, 2)];                    //= 0x80000000
    result[4] = extremes[uint3(0, 0, 1)];               //= -4
    result[5] = extremes[uint3(1, 0, 1)];               //= 3
}
