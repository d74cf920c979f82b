// The operand takes the type of the place, and so does the result.
#include "put.slangh"
groupshared uint tally;
RWStructuredBuffer<uint64_t> wide;    //< wide: 0x100000000l

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    __atomic_store(tally, 2);
    put(__atomic_add(tally, 1));                      //= 2
    put(__atomic_max(tally, -1, MemoryOrder.Relaxed));    //= 3
    put(__atomic_sub(tally, 1));                      //= 0xffffffff
    put(__atomic_compare_exchange(tally, -2, 6));     //= 0xfffffffe
    put(__atomic_load(tally));                        //= 6
    put(uint(__atomic_add(wide[0], 1) >> 32));        //= 1
}
