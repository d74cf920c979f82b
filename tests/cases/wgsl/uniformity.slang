// WGSL cannot prove that all threads read the same count, so they must agree on it.
RWStructuredBuffer<uint> result;
groupshared uint rounds;
groupshared uint sums[4];

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    if (i == 0)
        rounds = 2;
    sums[i] = i;
    GroupMemoryBarrierWithGroupSync();
    for (uint round = 0; round < rounds; round++)
    {
        let next = sums[(i + 1) % 4];
        GroupMemoryBarrierWithGroupSync();
        sums[i] += next;
        GroupMemoryBarrierWithGroupSync();
    }
    result[i] = sums[i];                                //= 4 8 8 4
}
