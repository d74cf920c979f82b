// A box blur whose radius and size are inputs. Its loops with `<=` and with a stride are endless for
// some inputs, so they keep their counters.

static const uint threads = 256 * 64;

/// Its first value gives the radius and the size.
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

[shader("compute")] [numthreads(64, 1, 1)]
void run(uint id : SV_DispatchThreadID)
{
    int radius = 3 + int(input[0]), size = 512 + int(input[0]);
    for (int pixel = id; pixel < size * size; pixel += threads)
    {
        int2 middle = int2(pixel % size, pixel / size);
        float sum = 0;
        for (int y = -radius; y <= radius; y++)
            for (int x = -radius; x <= radius; x++)
            {
                int2 at = clamp(middle + int2(x, y), 0, size - 1);
                sum += input[at.y * size + at.x];
            }
        output[pixel] = sum;
    }
}
