// How soon each point escapes, in a loop that threads leave at different times.

static const uint size = 1024;
static const uint limit = 256;
static const uint3 groups = uint3(size / 8, size / 8, 1);
static const uint outputLength = size * size;

/// Its first value shifts the picture a little.
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

[shader("compute")] [numthreads(8, 8, 1)]
void run(uint2 id : SV_DispatchThreadID)
{
    float2 c = float2(id) * (3.0 / size) - float2(2.1, 1.5) + input[0] / size, z = 0;
    uint steps = 0;
    for (; steps < limit && dot(z, z) < 4; steps++)
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    output[id.y * size + id.x] = float(steps) / limit;
}
