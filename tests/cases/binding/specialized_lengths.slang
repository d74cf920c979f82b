//@ skip naga: it reads only literal lengths, so wgpu gets WGSL
#include "put.slangh"
[[vk::constant_id(0)]] const int TILE = 4;
groupshared float tile[TILE];
groupshared uint square[TILE][TILE + 1];
groupshared uint counts[TILE * 2];

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    tile[thread] = thread * 1.5;
    for (int x = 0; x <= TILE; x++) square[thread][x] = 10 * thread + x;
    counts[thread * 2] = 0;
    counts[thread * 2 + 1] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[7], thread);
    GroupMemoryBarrierWithGroupSync();
    if (thread != 0) return;
    put(tile[TILE - 1]); put(square[2][TILE]); put(square[3][0]);   //= 4.5 24 30
    put(counts[7]);                                                 //= 6
}
