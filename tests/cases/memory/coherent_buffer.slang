// The last group to finish adds up what the others wrote.
//@ groups 4 1 1
globallycoherent RWStructuredBuffer<uint> partial;    //= partial: 1 2 3 4
RWStructuredBuffer<uint> state;                       //= state: 4 10

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID)                   //# main: CoherentMemory
{
    partial[group.x] = group.x + 1;
    DeviceMemoryBarrier();
    uint finished;
    InterlockedAdd(state[0], 1, finished);
    if (finished == 3) {
        DeviceMemoryBarrier();
        state[1] = partial[0] + partial[1] + partial[2] + partial[3];
    }
}
