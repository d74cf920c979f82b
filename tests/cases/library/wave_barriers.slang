RWStructuredBuffer<uint> result;        //= result: 10 0 30 20
groupshared uint notes[4];

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex)  //# main: SubgroupBarrier
{
    notes[thread] = thread;
    GroupMemoryBarrierWithWaveSync();
    result[thread] = notes[thread ^ 1];
    AllMemoryBarrierWithWaveSync();
    result[thread] *= 10;
}
