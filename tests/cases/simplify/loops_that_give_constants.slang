// A plain loop is unrolled where its counter must become a constant.
#include "put.slangh"
Texture2D picture;
SamplerState smooth;
static const int2 STEPS[2] = { int2(1, 0), int2(2, 3) };

int doubled(constexpr int n) { return 2 * n; }
float2 tap(int2 offset) { return picture.SampleLevel(smooth, float2(0.125), 0, offset).xy; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float2 sum = 0;
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 3; x++)
        {
            int2 offset = int2(x, y);
            sum += tap(offset);
        }
    put(sum);                                           //= 6.0 3.0
    for (int i = 0; i < 2; i++) put(tap(STEPS[i]));     //= 1.0 0.0 2.0 3.0
    for (int i = 1; i < 3; i++) put(doubled(i));        //= 2 4
}
