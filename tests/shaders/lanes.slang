// `lanes_v1.bc` is this file as bytecode of version 1, which a later compiler cannot write again.
RWStructuredBuffer<uint> result;

[shader("compute")] [numthreads(40, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    uint4 odd = WaveActiveBallot(thread % 2 == 1);
    uint votes = uint(WaveActiveAnyTrue(thread == 3)) + 2 * uint(WaveActiveAllTrue(thread > 3));
    uint4 found = uint4(WaveGetLaneCount(), odd.x | odd.y, votes, WaveActiveSum(thread));
    if (WaveIsFirstLane())
        for (uint i = 0; i < 4; i++)
            result[4 * WaveGetWaveIndex() + i] = found[i];
}
