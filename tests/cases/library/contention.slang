//@ groups 4 1 1
RWStructuredBuffer<uint> totals;          //= totals: 8064 63 64 4
RWByteAddressBuffer bytes;                //= bytes: 128.0 256
groupshared uint partial;

[shader("compute")] [numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    if (thread == 0)
        partial = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(partial, thread);
    GroupMemoryBarrierWithGroupSync();
    if (thread == 0)
    {
        InterlockedAdd(totals[0], partial);
        totals[2] = WorkgroupSize().x;
        totals[3] = WorkgroupCount().x;
    }
    InterlockedMax(totals[1], thread);
    bytes.InterlockedAddF32(0, 0.5);
    bytes.InterlockedAdd(4, 1);
}
