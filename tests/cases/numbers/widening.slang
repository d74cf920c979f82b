// A wider integer is filled with the sign of the source, whatever its own.
#include "put.slangh"
StructuredBuffer<uint> x;             //< x: 0xffffffff

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(uint(int64_t(x[0]) >> 32));       //= 0
    put(uint(uint64_t(int(x[0])) >> 32)); //= 0xffffffff
}
