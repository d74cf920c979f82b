// A Gaussian blur of 7 by 7 taps, which clamps at the edges.

static const int size = 1024;
static const int radius = 3;
static const uint3 groups = uint3(size / 16, size / 16, 1);
static const uint outputLength = size * size;
static const float weights[2 * radius + 1] = { 0.016, 0.094, 0.234, 0.312, 0.234, 0.094, 0.016 };

StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

[shader("compute")] [numthreads(16, 16, 1)]
void run(int2 id : SV_DispatchThreadID)
{
    float sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
        {
            int2 at = clamp(id + int2(x, y), 0, size - 1);
            sum += input[at.y * size + at.x] * weights[x + radius] * weights[y + radius];
        }
    output[id.y * size + id.x] = sum;
}
