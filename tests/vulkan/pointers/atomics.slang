struct Counters { Atomic<uint> count; int lowest; uint64_t wide; Atomic<float> sum; uint coherent; }
//< memory: 0 0 0xffffffffl 0.5 0

[shader("compute")] [numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID, uniform Counters* counters)    //< uniforms: &0
{
    counters.count.add(id);
    InterlockedMin(counters.lowest, -int(id));
    InterlockedAdd(counters.wide, uint64_t(1));
    counters.sum.add(0.25);
}

[shader("compute")] [numthreads(1, 1, 1)]
void coherent(uniform Counters* counters)
{
    storeCoherent<4, MemoryScope.Device>(&counters.coherent, 7);
    counters.coherent = 1 + loadCoherent<4, MemoryScope.Device>(&counters.coherent);
}
//= memory: 496 -31 0x10000001fl 8.5 8
