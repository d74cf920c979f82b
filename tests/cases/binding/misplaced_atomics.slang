#include "put.slangh"
RWStructuredBuffer<Atomic<half>> small;
static uint own;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    InterlockedAdd(own, 1);     //~ E0605 writable buffer
    small[0].add(1);            //~ E0605 32 or 64 bits
    put(own);
}
