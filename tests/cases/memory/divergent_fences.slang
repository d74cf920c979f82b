// A fence is a barrier in WGSL, so each thread of the group must reach it.
RWStructuredBuffer<uint> data;
RWStructuredBuffer<Atomic<uint>> flags;
globallycoherent RWStructuredBuffer<uint> changing;

void publish(uint t) { data[t] = t; GroupMemoryBarrier(); }

[shader("compute")] [numthreads(64, 1, 1)]
void inLoop(uint t : SV_GroupIndex)
{
    for (uint i = 0; i < t / 32 * data[t]; i++)    //~ E0002 fence
        DeviceMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
}

[shader("compute")] [numthreads(64, 1, 1)]
void afterReturn(uint t : SV_GroupIndex)
{
    if (t > 3) return;                             //~ E0002 fence
    publish(t);
}

[shader("compute")] [numthreads(64, 1, 1)]
void ordered(uint t : SV_GroupIndex)
{
    if (t == 0) flags[0].store(1, MemoryOrder.Release);    //~ E0002 MemoryOrder
}

// The threads read one place, but each may see another value.
[shader("compute")] [numthreads(64, 1, 1)]
void watching()
{
    if (flags[0].load() == 1) AllMemoryBarrier();  //~ E0002 fence
    if (changing[0] == 1) AllMemoryBarrier();      //~ E0002 fence
}
