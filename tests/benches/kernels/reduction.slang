// The sum of each block of values, by a tree in group memory.

static const uint block = 256;
static const uint outputLength = 16384;
static const uint3 groups = uint3(outputLength, 1, 1);

StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

groupshared float sums[block];

[shader("compute")] [numthreads(block, 1, 1)]
void run(uint id : SV_DispatchThreadID, uint group : SV_GroupID, uint lane : SV_GroupIndex)
{
    sums[lane] = input[id];
    for (uint reach = block / 2; reach > 0; reach /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (lane < reach)
            sums[lane] += sums[lane + reach];
    }
    if (lane == 0)
        output[group] = sums[0];
}
