// The product of two square matrices, by tiles in group memory.

static const uint size = 512;
static const uint tile = 16;
static const uint3 groups = uint3(size / tile, size / tile, 1);
static const uint outputLength = size * size;

/// Both matrices, by rows.
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

groupshared float left[tile][tile];
groupshared float right[tile][tile];

[shader("compute")] [numthreads(tile, tile, 1)]
void run(uint2 id : SV_DispatchThreadID, uint2 local : SV_GroupThreadID)
{
    float sum = 0;
    for (uint start = 0; start < size; start += tile)
    {
        left[local.y][local.x] = input[id.y * size + start + local.x];
        right[local.y][local.x] = input[(size + start + local.y) * size + id.x];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < tile; k++)
            sum += left[local.y][k] * right[k][local.x];
        GroupMemoryBarrierWithGroupSync();
    }
    output[id.y * size + id.x] = sum;
}
