#include "put.slangh"
groupshared uint rounds;
groupshared float level;

[shader("compute")] [numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    if (thread == 7) { rounds = 3; level = 1.5; }
    uint count = workgroupUniformLoad(rounds);
    for (uint round = 0; round < count; round++)
    {
        __atomic_add(rounds, 1u, MemoryOrder.Relaxed);
        GroupMemoryBarrierWithGroupSync();
    }
    if (thread != 0) return;
    put(count); put(rounds);                                        //= 3 27
    float before;
    InterlockedCompareExchangeFloatBitwise(level, 1.5, 4.0, before);
    InterlockedCompareStoreFloatBitwise(level, 1.5, 9.0);
    put(before); put(level);                                        //= 1.5 4.0
}
