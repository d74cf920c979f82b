#include "put.slangh"
RWTexture2D<uint> counts;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint original;
    InterlockedAdd(counts[0], 1, original);             //~ E0002 do not give the original value
    put(original);
}
