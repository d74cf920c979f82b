struct Tally { uint hits; int2 bounds; float total; }
RWStructuredBuffer<Tally> tally;        //= tally: 16 _ -7 7 14.0 _  16 _ -7 7 14.0 _
RWStructuredBuffer<Atomic<float>> peak; //= peak: 3.5
RWStructuredBuffer<Atomic<int64_t>> wide; //= wide: 34359738368l
RWStructuredBuffer<float> result;       //= 28.0 8.0
struct Shared { Atomic<uint> count; bool isSeen; }
groupshared Atomic<float> sum;
groupshared Shared state;

[shader("compute")] [numthreads(8, 1, 1)]
void main(int id : SV_GroupIndex)
{
    InterlockedAdd(tally[0].hits, 2);
    InterlockedMin(tally[0].bounds.x, -id);
    InterlockedMax(tally[0].bounds[1], id);
    InterlockedAdd(tally[0].total, id * 0.5);
    peak[0].max(id * 0.5);
    wide[0].add(1ll << 32);
    sum.add(id);
    state.count.increment();
    AllMemoryBarrierWithGroupSync();
    if (id == 0)
    {
        tally[1] = tally[0];
        result[0] = sum.load();
        result[1] = state.count.load();
    }
}
//# main: memory=32 ShaderFloat32Atomics ShaderInt64Atomics
//@ skip vulkan: `groupshared` memory does not start as zero
