RWTexture2D<uint> counts;
RWTexture2D<float> heights;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    InterlockedExchange(counts[0], 1);                  //~ E0605 cannot exchange a texel
    InterlockedAdd(heights[0], 1);                      //~ E0609 one `int` or `uint`
}
