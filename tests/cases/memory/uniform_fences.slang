// One thread decides, and all pass the fence.
//@ groups 4 1 1
globallycoherent RWStructuredBuffer<uint> partial;    //= partial: 1 2 3 4
RWStructuredBuffer<uint> state;                       //= state: 4 10
groupshared bool isLast;

[shader("compute")] [numthreads(64, 1, 1)]
void main(uint3 group : SV_GroupID, uint t : SV_GroupIndex)
{
    if (t == 0) partial[group.x] = group.x + 1;
    DeviceMemoryBarrier();
    if (t == 0) {
        uint finished;
        InterlockedAdd(state[0], 1, finished);
        isLast = finished == 3;
    }
    GroupMemoryBarrierWithGroupSync();
    if (isLast) {
        DeviceMemoryBarrier();
        if (t < 4) InterlockedAdd(state[1], partial[t]);
    }
}
